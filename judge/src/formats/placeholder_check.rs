//! Looks for placeholders among the files that a problem uses.

use super::placeholder::Placeholder;
use super::walk;
use crate::error::FileError;
use crate::model::{Format, Origin, Package, Source, TestCase};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// No verdict is right if a case or a checker is a placeholder, so that is an error. Any other program just fails.
/// `unselected` has the cases that are run although `-t` left them out.
pub fn check(unselected: &[TestCase], package: &mut Package) -> Result<(), FileError> {
    let find = if package.format == Format::Plain { Placeholder::unless_tiny } else { Placeholder::at };
    let declared = &package.validation_cases;
    let cases = package.cases.iter().chain(unselected).chain(declared.iter().map(|it| &it.case));
    let mut others: Vec<_> = package.kind.programs().flat_map(|checker| program_files(&checker.source)).collect();
    others.extend(cases.clone().flat_map(|case| &case.settings.files).flat_map(|path| files_at(path)));
    if let Some(drivers) = &package.programs.drivers {
        others.extend(files_at(&drivers.folder).into_iter().filter(|file| drivers.has(file)));
    }
    others.extend(declared.iter().filter_map(|it| it.kind.output()).filter_map(|(output, _)| output.path().cloned()));
    for path in cases.flat_map(TestCase::files).chain(&others) {
        find(path).map_or(Ok(()), |placeholder| Err(placeholder.error(path)))?;
    }
    let programs: BTreeSet<_> = package.sources().flat_map(program_files).collect();
    for (path, placeholder) in programs.iter().filter_map(|path| Some((path, Placeholder::at(path)?))) {
        placeholder.error(path).warn(placeholder.code(), package);
    }
    Ok(())
}

fn program_files(source: &Source) -> Vec<PathBuf> {
    match &source.origin {
        // A Cargo project may be a whole repository.
        Origin::Path(path) if !path.join("Cargo.toml").exists() => {
            source.resources.iter().chain([path]).flat_map(|path| files_at(path)).collect()
        }
        _ => Vec::new(),
    }
}

fn files_at(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => walk::list(path, |_| None, None).unwrap_or_default().files.into_iter().map(|file| file.path).collect(),
        false => vec![path.to_owned()],
    }
}
