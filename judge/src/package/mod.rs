//! Finds problems and reads them, whatever their format. Nothing here runs a program or writes into a package.

mod config;
mod error;
mod format;
mod labels;
mod locate;
mod markers;
mod native;
mod pairing;
mod paths;
mod settings;
mod subtasks;
mod toml_file;
mod walk;

pub use config::{Config, read_config};
pub use error::Error;
pub use locate::{Location, locate};
pub use settings::{Settings, parse_tolerance};

use crate::model::Problem;
use format::Format;
use std::path::Path;

/// Reads a problem, with `flags` over its own settings over `defaults`. A zip is unpacked below `scratch`.
pub fn load(at: &Location, defaults: &Settings, flags: &Settings, _scratch: &Path) -> Result<Problem, Error> {
    let mut problem = Problem { name: at.name.clone(), root: at.path.clone(), ..Problem::default() };
    match Format::of(&at.path) {
        Format::Native => native::load(&mut problem, defaults, flags)?,
        Format::Plain => native::load_plain(&mut problem, defaults, flags)?,
        Format::Kattis | Format::Polygon | Format::Zip => {
            return Err(Error::new(&at.path, "this format is not read yet"));
        }
    }
    flags.warn_if_idle(&mut problem);
    Ok(problem)
}
