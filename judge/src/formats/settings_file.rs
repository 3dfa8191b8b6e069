//! Where a hint tells the user to write a setting.

use super::config::{self, Config};
use super::paths;
use crate::model::{Format, Package};
use std::path::Path;

/// The file in which a line changes this problem's settings, in words. A published package has none.
pub fn describe(package: &Package, config: &Config) -> Option<String> {
    match package.format {
        _ if package.paths.archive.is_some() => None,
        Format::Native => Some(paths::join(&package.paths.root, "problem.toml").display().to_string()),
        Format::Plain => Some(of_plain_folder(package, config)),
        _ => None,
    }
}

fn of_plain_folder(package: &Package, config: &Config) -> String {
    let choice = &package.choice;
    let unshared = package.paths.beside.as_ref().filter(|beside| !beside.is_shared).map(|beside| &beside.folder);
    let subfolder = unshared.filter(|_| choice.has_several_problems && !choice.own.is_empty());
    let file = paths::join(subfolder.unwrap_or(&package.paths.root), config::FILE);
    let words = match &config.nearest {
        // Only the nearest file is read, so a new one in the current folder would hide the one above.
        Some(above) if file == Path::new(config::FILE) && *above != file => {
            format!("a copy of {} in this folder", above.display())
        }
        _ => file.display().to_string(),
    };
    if choice.has_several_problems && subfolder.is_none() {
        format!("{words}, which is for all the problems here")
    } else {
        words
    }
}
