//! What all the programs of a `problem.toml` problem are built with: its constants and its folders of headers.

use crate::error::FileError;
use crate::formats::paths::{self, MANIFEST_SIZE};
use crate::formats::toml_file::{self, Entry};
use crate::model::{Source, with_constants};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MAX_CONSTANTS: usize = 1000;

#[derive(Default)]
pub struct Common {
    pub constants: BTreeMap<String, String>,
    pub include: Vec<PathBuf>,
}

impl Common {
    pub fn read(manifest: &Path) -> Result<Self, FileError> {
        let mut common = Self { include: Vec::from_iter(workspace_headers(manifest)), ..Self::default() };
        toml_file::read(manifest, |entry| match entry.key {
            "constants" => common.read_constants(entry),
            "include" => {
                let folder = |name: &String| {
                    let missing = || entry.error(format!("`include`: there is no folder `{name}`"));
                    Some(entry.resolve(name)).filter(|path| path.is_dir()).ok_or_else(missing)
                };
                common.include = entry.strings()?.iter().map(folder).collect::<Result<_, _>>()?;
                Ok(())
            }
            _ => Ok(()),
        })?;
        Ok(common)
    }

    fn read_constants(&mut self, table: &Entry) -> Result<(), FileError> {
        for entry in table.table()? {
            let is_name = entry.key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_name || !entry.key.starts_with(|c: char| !c.is_ascii_digit()) {
                let help = "use ASCII letters, digits and `_`, and no digit first";
                return Err(entry.error(format!("{:?} is not a name for a constant", entry.key)).with_help(help));
            }
            self.constants.insert(entry.key.to_owned(), entry.scalar()?);
        }
        let longest = self.constants.values().map(String::len).max().unwrap_or(0) as u64;
        if self.constants.len() > MAX_CONSTANTS || longest > MANIFEST_SIZE / 1024 {
            return Err(table.error(format!("there may be {MAX_CONSTANTS} constants, of up to 1 KiB each")));
        }
        Ok(())
    }

    pub fn add_to(&self, source: &mut Source) {
        (source.constants, source.include) = (self.constants.clone(), self.include.clone());
    }

    pub fn program(&self, entry: &Entry) -> Result<Source, FileError> {
        let mut source = entry.program()?;
        self.add_to(&mut source);
        Ok(source)
    }

    /// The words of a line of arguments, with the constants substituted.
    pub fn words(&self, line: &str, at: &Entry) -> Result<Vec<String>, FileError> {
        at.words(&with_constants(line, &self.constants).map_err(|why| at.error(why))?)
    }
}

/// `include/` beside the `problems` folder that the problem is in.
fn workspace_headers(manifest: &Path) -> Option<PathBuf> {
    let root = paths::real(manifest.parent()?)?;
    let folder = root.parent().filter(|it| it.ends_with("problems"))?.with_file_name("include");
    folder.is_dir().then(|| paths::simplify(&folder))
}
