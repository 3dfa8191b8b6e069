//! Finds problems and reads them. Nothing here runs a program or writes into a package.
//!
//! `locate` finds the problems, `read` gives the `Package` of each, and `resolve` applies the user's settings to it.

mod archive;
mod config;
mod detect;
mod guard;
mod kattis;
mod labels;
mod locate;
mod markers;
mod messages;
mod native;
mod pairing;
mod paths;
mod polygon;
mod resolve;
mod settings;
mod statements;
mod submissions;
mod subtasks;
mod tag;
#[cfg(test)]
mod tests;
mod toml_file;
mod walk;

pub use config::{Config, read_config};
pub use locate::{Location, is_workspace, locate};
pub use resolve::resolve;
pub use settings::{parse_file_name, parse_tolerance};

use crate::error::FileError;
use crate::model::{Archive, Package, Paths, Source};
use detect::Layout;
use guard::PathGuard;
use std::path::{Path, PathBuf};

/// Reads a package, whose links may also lead into `link_targets`. A zip is unpacked below `scratch`.
pub fn read(at: &Location, link_targets: &[PathBuf], scratch: &Path) -> Result<Package, FileError> {
    let paths = Paths { root: at.path.clone(), ..Paths::default() };
    let mut package = Package { name: at.name.clone(), paths, ..Package::default() };
    read_into(&mut package, link_targets, scratch).map_err(|error| error.shown(&package.paths))?;
    Ok(package)
}

fn read_into(package: &mut Package, link_targets: &[PathBuf], scratch: &Path) -> Result<(), FileError> {
    let new_folder = || {
        let folder = tempfile::tempdir_in(scratch).and_then(|folder| folder.keep().canonicalize());
        folder.map_err(|error| FileError::new(scratch, format!("cannot be written: {error}")))
    };
    let guard = PathGuard::around(&package.paths.root, link_targets);
    match Layout::of(&package.paths.root) {
        Layout::Native => native::read(package, &guard),
        Layout::Plain => native::read_plain(package, &guard),
        Layout::Kattis => kattis::read(package, &guard),
        Layout::Polygon => polygon::read(package, &guard, &new_folder()?),
        Layout::Zip => {
            let (zip, unpacked) = (package.paths.root.clone(), new_folder()?);
            package.paths.archive = Some(Archive { zip: zip.clone(), unpacked: unpacked.clone() });
            package.paths.root = archive::unpack(&zip, &unpacked)?;
            read_into(package, link_targets, scratch)?;
            check_inside_zip(package, &unpacked)
        }
    }
}

/// Our own manifests may name any path, but not from inside a zip.
fn check_inside_zip(package: &Package, unpacked: &Path) -> Result<(), FileError> {
    if !package.format.is_native() {
        return Ok(());
    }
    let programs = package.stated.programs().chain(&package.programs.reference);
    let mut paths = programs.map(Source::path).chain([package.paths.data.clone()]);
    match paths.find(|path| !path.canonicalize().is_ok_and(|real| real.starts_with(unpacked))) {
        Some(path) => {
            let message = format!("its settings name {}, which is outside the zip", path.display());
            Err(FileError::new(&package.paths.root, message)
                .with_help("if you trust it, unpack it and judge the folder"))
        }
        None => Ok(()),
    }
}
