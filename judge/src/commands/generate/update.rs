//! Holds what was made against the files on disk. Only this changes them, and only those that are `gen`'s own.

use super::record::{self, Record, Unusable, digest};
use crate::error::{Error, IoContext};
use crate::exec::cache::Digest;
use crate::model::{FileState, Finding, GeneratedFile, NotChecked, Problem, Report, Severity};
use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Check,
    Write,
    /// Also over files that `gen` did not make, or that were edited since.
    Force,
}

/// What belongs at `path`.
pub struct Made {
    pub path: PathBuf,
    pub scratch: TempPath,
    pub digest: Digest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Found {
    Same,
    Missing,
    /// As `gen` left it, but no longer what it makes.
    Stale,
    Edited,
    Foreign,
}

pub struct Update<'a> {
    problem: &'a Problem,
    mode: Mode,
    report: &'a mut Report,
    /// `None` if it is damaged.
    saved: Option<Record>,
    record: Record,
}

impl<'a> Update<'a> {
    /// `None` if the problem is not one to touch, which the report then says.
    pub fn open(problem: &'a Problem, mode: Mode, report: &'a mut Report) -> Option<Self> {
        let mut update = Self { problem, mode, report, saved: None, record: Record::default() };
        if problem.archive.is_some() || !problem.root.join("problem.toml").is_file() {
            let place = problem.shown(&problem.root);
            update.give_up(format!("{} is not a folder with a problem.toml; `judge new` starts one", place.display()));
            return None;
        }
        let path = Record::path_of(problem, record::FILE);
        match Record::read(&path) {
            Ok(record) => (update.saved, update.record) = (Some(record.clone()), record),
            Err(Unusable::Newer(version)) => {
                update.give_up(format!("{} has version {version}; install a newer judge", path.display()));
                return None;
            }
            Err(Unusable::Damaged { why, line }) => {
                let message = format!("is damaged ({why}), so no file counts as made by gen");
                let finding = Finding::new(Severity::Warning, "damaged-record", &problem.name, &path, message);
                let help = "restore it, or let `judge gen` start a new one with the files that are up to date";
                update.find(finding.at_line(line).help(help));
            }
        }
        Some(update)
    }

    pub fn find(&mut self, finding: Finding) {
        if !self.report.findings.contains(&finding) {
            self.report.findings.push(finding);
        }
    }

    pub fn give_up(&mut self, why: String) {
        let what = format!("the generated files of {}", self.problem.name);
        self.report.not_checked.push(NotChecked { problem: self.problem.name.clone(), what, why });
    }

    pub fn is_recorded(&self, path: &Path) -> bool {
        self.recorded(path).is_some()
    }

    /// Whether `gen` made this file, and it has not changed since.
    pub fn is_own(&self, path: &Path) -> Result<bool, Error> {
        Ok(self.is_recorded(path) && digest_at(path)? == self.recorded(path))
    }

    fn recorded(&self, path: &Path) -> Option<Digest> {
        self.record.0.get(&Record::name_of(self.problem, path)).copied()
    }

    /// Places all of one case's files or none, so that an answer never lands beside another input.
    pub fn place(&mut self, files: &[Made]) -> Result<(), Error> {
        let found = files.iter().map(|made| self.inspect(made)).collect::<Result<Vec<_>, _>>()?;
        let is_users = |found: &Found| matches!(found, Found::Edited | Found::Foreign);
        let writes = self.mode == Mode::Force || (self.mode == Mode::Write && !found.iter().any(is_users));
        for (made, found) in files.iter().zip(found) {
            let state = match found {
                Found::Same => FileState::Unchanged,
                _ if writes => {
                    let written = File::open(&made.scratch).and_then(|content| write(&made.path, content));
                    written.context(|| format!("write {}", made.path.display()))?;
                    FileState::Written
                }
                _ if self.mode == Mode::Check || is_users(&found) => {
                    self.complain(made, found);
                    continue;
                }
                _ => continue,
            };
            self.record.0.insert(Record::name_of(self.problem, &made.path), made.digest);
            self.note(&made.path, state);
        }
        Ok(())
    }

    fn inspect(&self, made: &Made) -> Result<Found, Error> {
        Ok(match (digest_at(&made.path)?, self.recorded(&made.path)) {
            (None, _) if made.path.symlink_metadata().is_err() => Found::Missing,
            (Some(found), _) if found == made.digest => Found::Same,
            (Some(found), Some(recorded)) if found == recorded => Found::Stale,
            (_, Some(_)) => Found::Edited,
            (_, None) => Found::Foreign,
        })
    }

    fn complain(&mut self, made: &Made, found: Found) {
        let (code, message, help) = match found {
            Found::Same => return,
            Found::Missing => ("missing-file", "has not been generated", "run `judge gen`"),
            Found::Stale => ("stale-file", "is no longer what gen makes", "run `judge gen`"),
            _ if differs_in_line_ends(made) => (
                "edited-file",
                "differs from what gen makes only in its line ends or encoding",
                "`judge gen --force` overwrites it; `-text` in .gitattributes keeps Git from converting it",
            ),
            Found::Edited => (
                "edited-file",
                "was edited after gen made it",
                "to keep it, give the case's files another name; `judge gen --force` overwrites it",
            ),
            Found::Foreign => (
                "foreign-file",
                "is not what gen makes, and gen has no record of having made it",
                "to keep it, give the case's files another name; `judge gen --force` overwrites it",
            ),
        };
        self.find(Finding::new(Severity::Error, code, &self.problem.name, &made.path, message).help(help));
    }

    /// Removes the recorded files that are not `kept`. One that was edited stays, and is the user's from now on.
    pub fn sweep(&mut self, kept: &HashSet<PathBuf>) -> Result<(), Error> {
        for name in self.record.0.keys().cloned().collect::<Vec<_>>() {
            let path = Record::path_of(self.problem, &name);
            if kept.contains(&path) {
                continue;
            }
            match self.is_own(&path)? {
                true if self.mode == Mode::Check => {
                    let message = "was made by gen for a case that the problem no longer has";
                    let finding = Finding::new(Severity::Error, "obsolete-file", &self.problem.name, &path, message);
                    self.find(finding.help("run `judge gen`, which removes it"));
                    continue;
                }
                true => {
                    fs::remove_file(&path).context(|| format!("remove {}", path.display()))?;
                    self.note(&path, FileState::Removed);
                }
                false => {}
            }
            self.record.0.remove(&name);
        }
        Ok(())
    }

    fn note(&mut self, path: &Path, state: FileState) {
        let (problem, path) = (self.problem.name.clone(), path.display().to_string());
        self.report.files.push(GeneratedFile { problem, path, state });
    }

    /// Saves the record.
    pub fn close(mut self) -> Result<(), Error> {
        let path = Record::path_of(self.problem, record::FILE);
        match &self.saved {
            Some(saved) if *saved == self.record => {}
            Some(_) if self.mode == Mode::Check => {
                let message = "is missing or out of date, so gen may take its own files for yours";
                let finding = Finding::new(Severity::Warning, "stale-record", &self.problem.name, &path, message);
                self.find(finding.help("run `judge gen`, and commit this file"));
            }
            None if self.mode == Mode::Check || self.record.0.is_empty() => {}
            _ => {
                let written = self.record.text().and_then(|text| write(&path, text.as_bytes()));
                written.context(|| format!("write {}", path.display()))?;
            }
        }
        Ok(())
    }
}

/// `None` unless there is a regular file.
pub fn digest_at(path: &Path) -> Result<Option<Digest>, Error> {
    path.is_file().then(|| File::open(path).and_then(digest)).transpose().context(|| format!("read {}", path.display()))
}

fn differs_in_line_ends(made: &Made) -> bool {
    let clean = || {
        let mut hasher = blake3::Hasher::new();
        crate::text::TextIssues::of(File::open(&made.path)?)?.normalize(File::open(&made.path)?, &mut hasher)?;
        io::Result::Ok(hasher.finalize())
    };
    made.path.is_file() && clean().is_ok_and(|clean| clean == made.digest)
}

/// Whole or not at all. A link at `path` is replaced, not written through.
fn write(path: &Path, mut content: impl Read) -> io::Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    io::copy(&mut content, file.as_file_mut())?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
