//! Adds a problem's driver to a solution that has no entry point.

use super::gather::{Files, SourceFiles, absolute, substitute, to_clean_text};
use super::language::{Language, pattern};
use super::plan::{Plan, relative};
use super::{BuildContext, BuildError, Compiler};
use crate::text::{SourceText, for_searching};
use std::collections::BTreeMap;
use std::path::PathBuf;

impl Compiler {
    pub(super) fn add_drivers(
        &self,
        plan: &mut Plan,
        language: &Language,
        family: &Language,
        context: &BuildContext,
    ) -> Result<(), BuildError> {
        let Some(drivers) = &context.drivers else { return Ok(()) };
        let names = language.names().chain(family.names()).chain(["default"]);
        let folders = names.map(|name| absolute(&drivers.folder.join(name))).filter(|folder| folder.is_dir());
        let folders: Vec<_> = folders.take(if drivers.always { usize::MAX } else { 1 }).collect();
        let has_entry_point = |(path, content): (&PathBuf, &Vec<u8>)| {
            (plan.sources.contains(path) || family.entry.headers.is_some())
                && family.has_entry_point(&for_searching(content))
        };
        let is_whole = !drivers.always && plan.files.iter().any(has_entry_point);
        if folders.is_empty() || is_whole {
            let unused = match (folders.first().and_then(|it| it.file_name()), is_whole) {
                (Some(name), _) => Some(format!(
                    "it has an entry point of its own, so the driver in {} was not used",
                    drivers.folder.join(name).display()
                )),
                (None, false) if !drivers.always => Some(format!(
                    "it has no entry point, and {} has no driver for {}",
                    drivers.folder.display(),
                    family.title()
                )),
                (None, _) => None,
            };
            plan.hint = plan.hint.take().or(unused);
            return Ok(());
        }
        // A language's own files replace the default ones.
        let mut added = Files::new();
        for folder in folders.iter().rev() {
            let mut gathered = SourceFiles::new(self.runner.secrets());
            gathered.add_folder(folder)?;
            self.depends_on([folder.clone()]);
            added.extend(gathered.files.into_iter().map(|(path, content)| (relative(&path, folder), content)));
        }
        plan.opens_files |= drivers.always;
        // A driver in the default package cannot see a class in another.
        if let Some(line) = pattern(&family.entry.package_line).map(|it| it.regex()).filter(|_| !drivers.always)
            && !added.values().any(|content| line.is_match(&for_searching(content)))
            && let [only] = &plan.sources[..]
            && let Some(content) = plan.files.get_mut(only)
        {
            let source = SourceText::new(content);
            *content = source.encode(&line.replace(&source.text, ""));
        }
        if let [only] = &plan.sources[..]
            && !drivers.always
            && added.contains_key(only)
        {
            plan.rename(0, format!("my_{}", only.display()).into());
        }
        let solution = plan.sources.first().map(|first| ("solution".to_owned(), first.display().to_string()));
        let values = BTreeMap::from_iter(solution.into_iter().chain(context.constants.clone()));
        for (path, mut content) in added {
            if family.is_importable(&path) {
                to_clean_text(&mut content);
            }
            substitute(&mut content, &values);
            if family.is_source(&path) && !plan.sources.contains(&path) {
                plan.sources.push(path.clone());
            }
            plan.drivers.push(path.clone());
            plan.files.insert(path, content);
        }
        Ok(())
    }
}
