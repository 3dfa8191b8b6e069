//! Finds problems and reads them, whatever their format. Nothing here runs a program or writes into a package.

mod archive;
mod config;
mod error;
mod format;
mod guard;
mod kattis;
mod labels;
mod locate;
mod markers;
mod native;
mod pairing;
mod paths;
mod polygon;
mod settings;
mod subtasks;
mod tag;
#[cfg(test)]
mod tests;
mod toml_file;
mod walk;

pub use config::{Config, read_config};
pub use error::Error;
pub use locate::{Location, is_workspace, locate};
pub use settings::{Settings, parse_file_name, parse_tolerance};

use crate::model::{Problem, Source};
use format::Format;
use guard::PathGuard;
use std::path::Path;

/// Reads a problem, with `flags` over its own settings over `defaults`. A zip is unpacked below `scratch`.
pub fn load(at: &Location, defaults: &Settings, flags: &Settings, scratch: &Path) -> Result<Problem, Error> {
    let mut problem = Problem { name: at.name.clone(), root: at.path.clone(), ..Problem::default() };
    let loaded = read(&mut problem, defaults, flags, scratch);
    loaded.map_err(|error| error.shown(&problem))?;
    flags.check_fit(&mut problem).map_err(|error| error.shown(&problem))?;
    let mut findings = std::mem::take(&mut problem.findings);
    for finding in &mut findings {
        finding.path = problem.shown(Path::new(&finding.path)).display().to_string();
    }
    Ok(Problem { findings, ..problem })
}

fn read(problem: &mut Problem, defaults: &Settings, flags: &Settings, scratch: &Path) -> Result<(), Error> {
    let own_folder = || {
        let folder = tempfile::tempdir_in(scratch).and_then(|folder| folder.keep().canonicalize());
        folder.map_err(|error| Error::new(scratch, format!("cannot be written: {error}")))
    };
    let guard = PathGuard::around(&problem.root, &defaults.link_targets);
    match Format::of(&problem.root) {
        Format::Native => return native::load(problem, defaults, flags),
        Format::Plain => return native::load_plain(problem, defaults, flags),
        Format::Kattis => kattis::load(problem, defaults, &guard)?,
        Format::Polygon => polygon::load(problem, defaults, &guard, &own_folder()?)?,
        Format::Zip => {
            let (zip, folder) = (problem.root.clone(), own_folder()?);
            problem.archive = Some((zip.clone(), folder.clone()));
            problem.root = archive::unpack(&zip, &folder)?;
            read(problem, defaults, flags, scratch)?;
            return stay_inside(problem, &folder, &[defaults, flags]);
        }
    }
    flags.apply(problem);
    Ok(())
}

/// Our own manifests may name any path, but not from inside a zip. The programs that the user chose are exempt.
fn stay_inside(problem: &Problem, folder: &Path, chosen: &[&Settings]) -> Result<(), Error> {
    if !matches!(Format::of(&problem.root), Format::Native | Format::Plain) {
        return Ok(());
    }
    let is_chosen = |source: &&Source| {
        chosen
            .iter()
            .flat_map(|it| [&it.checker, &it.interactor, &it.generator, &it.validator])
            .flatten()
            .any(|own| own == *source)
    };
    let arbiters = problem.arbiters().map(|arbiter| &arbiter.source);
    let validators = problem.validators.iter().map(|validator| &validator.source);
    let programs = arbiters.chain(validators).chain(&problem.generator).chain(&problem.reference);
    let mut paths = programs.filter(|source| !is_chosen(source)).map(Source::path).chain([problem.data.clone()]);
    match paths.find(|path| !path.canonicalize().is_ok_and(|real| real.starts_with(folder))) {
        Some(path) => {
            Err(Error::new(&problem.root, format!("its settings name {}, which is outside the zip", path.display()))
                .help("if you trust it, unpack it and judge the folder"))
        }
        None => Ok(()),
    }
}
