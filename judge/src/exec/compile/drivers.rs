//! Adds a problem's driver to a solution.

use super::directives::compiled_code;
use super::flags::commands;
use super::gather::{Files, SourceFiles, absolute, import_names, to_clean_text};
use super::language::{Language, pattern};
use super::plan::{Plan, relative};
use super::{BuildContext, BuildError, Compiler};
use crate::model::{DriverKind, Drivers, Source, is_named_grader, option_values, substitute};
use crate::text::{SourceText, for_searching};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

impl Compiler {
    /// `family` is the language whose drivers `language` uses.
    pub(super) fn add_drivers(
        &self,
        plan: &mut Plan,
        source: &Source,
        [language, family]: [&Language; 2],
        context: &BuildContext,
    ) -> Result<(), BuildError> {
        let Some(drivers) = &context.drivers else { return Ok(()) };
        let places = places_of(drivers, language, family);
        let lacks_driver = || format!("{} has no driver for {}", drivers.folder.display(), family.title());
        if places.is_empty() && drivers.is_mandatory() {
            return Err(BuildError::Unavailable(format!("the problem asks for a function, and {}", lacks_driver())));
        }
        if drivers.kind == DriverKind::Optional {
            let (compile, _) = commands(language, source, context);
            let is_whole = has_entry_point(plan, family, &compile);
            let hint = match (places.first().and_then(|place| place.file_name()), is_whole) {
                (Some(name), true) => Some(format!(
                    "it has an entry point of its own, so the driver in {} was not used",
                    drivers.folder.join(name).display()
                )),
                (None, false) => Some(format!("it has no entry point, and {}", lacks_driver())),
                _ => None,
            };
            plan.hint = plan.hint.take().or(hint);
            if is_whole {
                return Ok(());
            }
        }
        if places.is_empty() {
            return Ok(());
        }
        let added = self.read_drivers(&places)?;
        match &drivers.kind {
            DriverKind::Included => plan.opens_files = true,
            DriverKind::Grader { task } => name_as_on_cms(plan, family, task, &added),
            DriverKind::Mandatory => name_as_module(plan, family),
            DriverKind::Optional => {}
        }
        if drivers.kind != DriverKind::Included {
            make_room(plan, family, &added);
        }
        if drivers.is_mandatory() {
            plan.starts_in_driver = true;
            let hint = format!("it is built with the problem's driver in {}", drivers.folder.display());
            plan.hint.get_or_insert(hint + ", which calls it; leave out your own entry point");
        }
        let solution = plan.sources.first().map(|first| ("solution".to_owned(), first.display().to_string()));
        // CMS builds a grader as it is written.
        let values = match drivers.is_grader() {
            true => BTreeMap::new(),
            false => BTreeMap::from_iter(solution.into_iter().chain(context.constants.clone())),
        };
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

    /// The files of an earlier place replace those of a later one.
    pub(super) fn read_drivers(&self, places: &[PathBuf]) -> Result<Files, BuildError> {
        let mut files = Files::new();
        for place in places.iter().rev() {
            let mut gathered = SourceFiles::new(self.runner.secrets());
            gathered.add_folder(place)?;
            self.depends_on([place.clone()]);
            let folder = if place.is_dir() { place } else { place.parent().unwrap_or(place) };
            files.extend(gathered.files.into_iter().map(|(path, content)| (relative(&path, folder), content)));
        }
        Ok(files)
    }
}

/// The folders and files that a solution in this language gets. Empty if the language has no driver.
pub(super) fn places_of(drivers: &Drivers, language: &Language, family: &Language) -> Vec<PathBuf> {
    let names = language.names().chain(family.names()).chain(["default"]);
    let folders = names.map(|name| absolute(&drivers.folder.join(name))).filter(|folder| folder.is_dir());
    match drivers.kind {
        DriverKind::Included => folders.collect(),
        DriverKind::Optional | DriverKind::Mandatory => folders.take(1).collect(),
        DriverKind::Grader { .. } => {
            let entries = drivers.folder.read_dir().into_iter().flatten().flatten();
            let mut files: Vec<_> = entries.map(|entry| drivers.folder.join(entry.file_name())).collect();
            files.retain(|file| drivers.has(file) && file.is_file());
            files.sort();
            let (graders, headers): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| is_named_grader(file));
            // The extension is compared as it is written, since `grader.c` is not a grader for C++.
            let mut extensions = family.entry.extensions.iter().flatten();
            let has_extension = |file: &PathBuf, wanted: &str| file.extension().is_some_and(|own| own == wanted);
            let Some(grader) = extensions.find_map(|end| graders.iter().find(|file| has_extension(file, end))) else {
                return Vec::new();
            };
            let headers = headers.iter().filter(|header| family.is_importable(header));
            headers.chain([grader]).map(|file| absolute(file)).collect()
        }
    }
}

/// An entry point that the preprocessor removes, such as one under `#ifdef LOCAL`, does not count.
fn has_entry_point(plan: &Plan, family: &Language, compile: &[String]) -> bool {
    let defined: Vec<_> = option_values(&["-D"], compile.iter()).collect();
    let is_code = |path: &PathBuf| plan.sources.contains(path) || family.entry.headers.is_some();
    plan.files.iter().filter(|(path, _)| is_code(path)).any(|(path, content)| {
        if !family.has_preprocessor() {
            return family.has_entry_point(&for_searching(content));
        }
        let others = plan.files.iter().filter(|(other, _)| *other != path).map(|(_, content)| &content[..]);
        family.has_entry_point(&compiled_code(content, &defined, others))
    })
}

/// Gives a solution of one file this stem.
fn name_after(plan: &mut Plan, stem: &str) {
    if let [only] = &plan.sources[..] {
        plan.rename(0, only.with_file_name(stem).with_added_extension(only.extension().unwrap_or_default()));
    }
}

/// CMS names a solution after the task. In C and C++ that matters only to a grader that includes the file, so
/// otherwise the compiler's messages keep the user's name for it.
fn name_as_on_cms(plan: &mut Plan, family: &Language, task: &str, added: &Files) {
    let is_task =
        |name: String| Path::new(&name).file_stem().is_some_and(|stem| stem == task) && family.is_source(name.as_ref());
    let includes_solution = || added.values().flat_map(|content| import_names(family, content)).any(is_task);
    if !family.has_preprocessor() || includes_solution() {
        name_after(plan, task);
    }
}

/// A driver could not import `v1.2.py`, and would get the standard module for `random.py`.
fn name_as_module(plan: &mut Plan, family: &Language) {
    // Java has named the file after its class, and a driver in C or C++ is linked with it.
    let is_module = pattern(&family.entry.names_file).is_none() && !family.has_preprocessor();
    let has_dot = |path: &Path| path.file_stem().is_some_and(|stem| stem.as_encoded_bytes().contains(&b'.'));
    if is_module && plan.sources.iter().any(|source| has_dot(source) || family.dislikes_name(source)) {
        name_after(plan, "my_solution");
    }
}

/// Changes a solution of one file so that it can stand beside the `added` files.
fn make_room(plan: &mut Plan, family: &Language, added: &Files) {
    let [only] = &plan.sources[..] else { return };
    // A driver in the default package cannot see a class in another.
    if let Some(line) = pattern(&family.entry.package_line).map(|line| line.regex())
        && !added.values().any(|content| line.is_match(&for_searching(content)))
        && let Some(content) = plan.files.get_mut(only)
    {
        let source = SourceText::new(content);
        *content = source.encode(&line.replace(&source.text, ""));
    }
    if added.contains_key(only) {
        plan.rename(0, format!("my_{}", only.display()).into());
    }
}
