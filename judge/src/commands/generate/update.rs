//! Compares the new files with those on disk. Only this module changes them, and only the ones that `gen` wrote.

use super::record::{self, Record, RecordError, digest};
use crate::error::{Error, IoContext};
use crate::exec::cache::Digest;
use crate::model::{Code, FileState, Finding, Format, GeneratedFile, NotChecked, Problem, Report};
use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Check,
    Write,
    /// Also overwrite files that `gen` did not write, or that were edited since.
    Force,
}

/// The new content for `path`.
pub struct NewFile {
    pub path: PathBuf,
    pub scratch: PathBuf,
    pub digest: Digest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum DiskState {
    Same,
    Missing,
    /// Unchanged since `gen` wrote it, but `gen` now generates different content.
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
    /// `None` if the problem must not be changed. The reason is added to the report.
    pub fn open(problem: &'a Problem, mode: Mode, report: &'a mut Report) -> Option<Self> {
        let mut update = Self { problem, mode, report, saved: None, record: Record::default() };
        if problem.paths.archive.is_some() || problem.format != Format::Native {
            let place = problem.paths.shown(&problem.paths.root);
            update.skip_problem(format!(
                "{} is not a folder with a problem.toml; `judge new` creates one",
                place.display()
            ));
            return None;
        }
        let path = Record::path_of(problem, record::FILE);
        match Record::read(&path) {
            Ok(record) => (update.saved, update.record) = (Some(record.clone()), record),
            Err(RecordError::Newer(version)) => {
                update.skip_problem(format!("{} has version {version}; install a newer judge", path.display()));
                return None;
            }
            Err(RecordError::Damaged { why, line }) => {
                let message = format!("is damaged ({why}), so gen does not know which files it wrote");
                update.add_finding(problem.finding(Code::DamagedRecord, &path, message).at_line(line));
            }
        }
        Some(update)
    }

    pub fn add_finding(&mut self, finding: Finding) {
        if !self.report.findings.contains(&finding) {
            self.report.findings.push(finding);
        }
    }

    pub fn skip_problem(&mut self, why: String) {
        let what = format!("the generated files of {}", self.problem.name);
        self.report.not_checked.push(NotChecked::new(&self.problem.name, what, why));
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

    /// Writes all of one case's files or none, so that an answer is never written beside a different input.
    pub fn place(&mut self, files: &[NewFile]) -> Result<(), Error> {
        let found = files.iter().map(|made| self.inspect(made)).collect::<Result<Vec<_>, _>>()?;
        let is_users = |found: &DiskState| matches!(found, DiskState::Edited | DiskState::Foreign);
        let writes = self.mode == Mode::Force || (self.mode == Mode::Write && !found.iter().any(is_users));
        for (made, found) in files.iter().zip(found) {
            let state = match found {
                DiskState::Same => FileState::Unchanged,
                _ if writes => {
                    let written = File::open(&made.scratch).and_then(|content| write(&made.path, content));
                    written.context(|| format!("write {}", made.path.display()))?;
                    FileState::Written
                }
                _ if self.mode == Mode::Check || is_users(&found) => {
                    self.report_difference(made, found);
                    continue;
                }
                _ => continue,
            };
            self.record.0.insert(Record::name_of(self.problem, &made.path), made.digest);
            self.list_file(&made.path, state);
        }
        Ok(())
    }

    fn inspect(&self, made: &NewFile) -> Result<DiskState, Error> {
        Ok(match (digest_at(&made.path)?, self.recorded(&made.path)) {
            (None, _) if made.path.symlink_metadata().is_err() => DiskState::Missing,
            (Some(found), _) if found == made.digest => DiskState::Same,
            (Some(found), Some(recorded)) if found == recorded => DiskState::Stale,
            (_, Some(_)) => DiskState::Edited,
            (_, None) => DiskState::Foreign,
        })
    }

    fn report_difference(&mut self, made: &NewFile, found: DiskState) {
        let finding = |code, message| self.problem.finding(code, &made.path, message);
        self.add_finding(match found {
            DiskState::Same => return,
            DiskState::Missing => finding(Code::MissingFile, "has not been generated"),
            DiskState::Stale => finding(Code::StaleFile, "is out of date"),
            _ if differs_in_line_ends(made) => {
                finding(Code::EditedFile, "differs from the generated file only in its line ends or encoding")
                    .with_help(
                        "`judge gen --force` overwrites it; `-text` in .gitattributes keeps Git from converting it",
                    )
            }
            DiskState::Edited => finding(Code::EditedFile, "was edited after gen wrote it"),
            DiskState::Foreign => {
                finding(Code::ForeignFile, "differs from the generated file, and gen has no record of writing it")
            }
        });
    }

    /// Removes the recorded files that are not in `kept`. An edited file stays on disk, and `gen` stops tracking it.
    pub fn remove_obsolete(&mut self, kept: &HashSet<PathBuf>) -> Result<(), Error> {
        for name in self.record.0.keys().cloned().collect::<Vec<_>>() {
            let path = Record::path_of(self.problem, &name);
            if kept.contains(&path) {
                continue;
            }
            match self.is_own(&path)? {
                true if self.mode == Mode::Check => {
                    let message = "was generated for a case that the problem no longer has";
                    self.add_finding(self.problem.finding(Code::ObsoleteFile, &path, message));
                    continue;
                }
                true => {
                    fs::remove_file(&path).context(|| format!("remove {}", path.display()))?;
                    self.list_file(&path, FileState::Removed);
                }
                false => {}
            }
            self.record.0.remove(&name);
        }
        Ok(())
    }

    fn list_file(&mut self, path: &Path, state: FileState) {
        let (problem, path) = (self.problem.name.clone(), path.display().to_string());
        self.report.files.push(GeneratedFile { problem, path, state });
    }

    /// Saves the record.
    pub fn close(mut self) -> Result<(), Error> {
        let path = Record::path_of(self.problem, record::FILE);
        match &self.saved {
            Some(saved) if *saved == self.record => {}
            Some(_) if self.mode == Mode::Check => {
                let message = "is missing or out of date, so gen may mistake its own files for yours";
                self.add_finding(self.problem.finding(Code::StaleRecord, &path, message));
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

fn differs_in_line_ends(made: &NewFile) -> bool {
    let clean = || {
        let mut hasher = blake3::Hasher::new();
        crate::text::TextIssues::of(File::open(&made.path)?)?.normalize(File::open(&made.path)?, &mut hasher)?;
        io::Result::Ok(hasher.finalize())
    };
    made.path.is_file() && clean().is_ok_and(|clean| clean == made.digest)
}

/// Writes atomically. A link at `path` is replaced, not followed.
fn write(path: &Path, mut content: impl Read) -> io::Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    io::copy(&mut content, file.as_file_mut())?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
