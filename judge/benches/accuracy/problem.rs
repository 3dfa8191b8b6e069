//! Reads a folder of problems. Each problem is a subfolder with these entries, and any others are ignored:
//!
//! | entry | |
//! | --- | --- |
//! | `samples/` | The cases that every search is given |
//! | `right/` | Right programs. The first by name is trusted, and a failure of any other is a false alarm. |
//! | `wrong/` | Wrong programs that pass the samples |
//! | `input.spec`, `statement.*` | Optional, and given to a search only under `--give` |
//! | `legal.spec`, `legal.*` | An optional spec and validator that say whether an input is legal. No search sees them. |

use crate::{Extra, Result};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Problem {
    pub name: String,
    pub folder: PathBuf,
    pub trusted: PathBuf,
    pub legal_spec: Option<PathBuf>,
    pub legal_validator: Option<PathBuf>,
    samples: Vec<PathBuf>,
    other_right: Vec<PathBuf>,
    wrong: Vec<PathBuf>,
    spec: Option<PathBuf>,
    statement: Option<PathBuf>,
}

/// What the program under test is known to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Right,
    Wrong,
}

/// The problems whose name contains one of `names`, or all of them if there are no names.
pub fn read_all(folder: &Path, names: &[String]) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for subfolder in entries(&std::path::absolute(folder)?)? {
        let name = file_name(&subfolder);
        let is_wanted = names.is_empty() || names.iter().any(|wanted| name.contains(wanted));
        if subfolder.is_dir() && is_wanted {
            problems.push(Problem::read(subfolder)?);
        }
    }
    Ok(problems)
}

impl Problem {
    fn read(folder: PathBuf) -> Result<Self> {
        let right = entries(&folder.join("right"))?;
        let Some((trusted, other_right)) = right.split_first() else {
            return Err(format!("{} has no right program", folder.display()).into());
        };
        let wrong_folder = folder.join("wrong");
        let wrong = if wrong_folder.exists() { entries(&wrong_folder)? } else { Vec::new() };
        let files = entries(&folder)?;
        let find = |is_wanted: fn(&str) -> bool| files.iter().find(|file| is_wanted(&file_name(file))).cloned();
        Ok(Self {
            name: file_name(&folder),
            trusted: trusted.clone(),
            legal_spec: find(|name| name == "legal.spec"),
            legal_validator: find(|name| name.starts_with("legal.") && name != "legal.spec"),
            samples: entries(&folder.join("samples"))?,
            other_right: other_right.to_vec(),
            wrong,
            spec: find(|name| name == "input.spec"),
            statement: find(|name| name.starts_with("statement.")),
            folder,
        })
    }

    pub fn programs_to_search(&self) -> impl Iterator<Item = (&Path, Role)> {
        let wrong = self.wrong.iter().map(|program| (program.as_path(), Role::Wrong));
        let right = self.other_right.iter().map(|program| (program.as_path(), Role::Right));
        wrong.chain(right)
    }

    /// Copies the samples and the extras, so that a search in `destination` can find nothing else.
    pub fn copy_given_files(&self, extras: &[Extra], destination: &Path) -> Result<()> {
        let mut files: Vec<_> = self.samples.iter().collect();
        for extra in extras {
            files.push(match extra {
                Extra::Spec => self.spec.as_ref().ok_or("there is no input.spec to give")?,
                Extra::Statement => self.statement.as_ref().ok_or("there is no statement to give")?,
            });
        }
        for file in files {
            fs::copy(file, destination.join(file_name(file)))?;
        }
        Ok(())
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The entries of a folder in the order of their names, without hidden ones.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        paths.push(entry?.path());
    }
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}
