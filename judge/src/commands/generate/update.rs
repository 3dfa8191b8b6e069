//! Compares the new files with those on disk. Only this module changes them, and only the ones that `gen` wrote.

use super::disk::{Files, NewFile, digest_at, has_digest, link_digest_at};
use super::record::{self, Record, RecordError};
use super::targets::Target;
use crate::commands::files::{self, Draft};
use crate::error::{Error, IoContext};
use crate::exec::cache::Digest;
use crate::judging::case::Normalize;
use crate::model::{Code, FileState, Finding, Format, GeneratedFile, INPUT, NotChecked, Problem, Report};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Check,
    Write,
    /// Also overwrite files that `gen` did not write, or that were edited since.
    Force,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum DiskState {
    /// With the digest to record.
    Same(Digest),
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
        if problem.paths.archive.is_some() || problem.format == Format::Plain {
            let place = problem.paths.shown(&problem.paths.root);
            update.skip_problem(format!(
                "{} is not a folder with a problem.toml or with a package; `judge new` creates one",
                place.display()
            ));
            return None;
        }
        let of_generators = problem.findings.iter().filter(|finding| finding.path.ends_with("generators.yaml"));
        of_generators.for_each(|finding| update.add_finding(finding.clone()));
        if problem.findings.iter().any(|finding| finding.code == Code::UnreadableGenerators) {
            update.skip_problem("generators.yaml cannot be read".into());
            return None;
        }
        let path = problem.paths.in_data(record::FILE);
        if mode != Mode::Check {
            let described = problem.generated.iter().map(|case| problem.paths.in_data(&case.path(INPUT)));
            let stored = problem.cases.iter().flat_map(|case| case.files().cloned());
            let folders: HashSet<_> =
                described.chain(stored).chain([path.clone()]).map(|it| it.with_file_name("")).collect();
            folders.iter().for_each(|folder| files::remove_leftovers(folder));
        }
        match Record::read(&path) {
            Ok(record) => {
                let mut pending = record.pending.clone();
                pending.retain(|name, digest| has_digest(&problem.paths.in_data(name), *digest).unwrap_or(false));
                update.record.files = record.files.clone().into_iter().chain(pending).collect();
                update.saved = Some(record);
            }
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

    pub fn only_checks(&self) -> bool {
        self.mode == Mode::Check
    }

    pub fn is_recorded(&self, path: &Path) -> bool {
        self.recorded(path).is_some()
    }

    /// Whether `gen` made this file, and it has not changed since.
    pub fn is_own(&self, path: &Path) -> Result<bool, Error> {
        self.recorded(path).map_or(Ok(false), |digest| has_digest(path, digest))
    }

    fn recorded(&self, path: &Path) -> Option<Digest> {
        self.record.files.get(&Record::name_of(self.problem, path)).copied()
    }

    /// For files that are known to be on disk. Returns whether the record has them too, and then lists them.
    pub fn keep(&mut self, target: &Target, files: &Files) -> bool {
        let is_recorded = |it: &NewFile| [it.digest, it.recorded_digest()].map(Some).contains(&self.recorded(&it.path));
        let are_recorded = files.values().all(is_recorded);
        files
            .values()
            .filter(|_| are_recorded)
            .for_each(|it| self.list_file(Some(target), &it.path, FileState::Unchanged));
        are_recorded
    }

    /// Saves the digests of files before they are written, so that a `gen` that is killed knows them later.
    pub fn announce<'f>(&mut self, files: impl Iterator<Item = &'f NewFile>) -> Result<(), Error> {
        let new = files.filter(|it| self.recorded(&it.path) != Some(it.recorded_digest()));
        let pending = new.map(|it| (Record::name_of(self.problem, &it.path), it.recorded_digest())).collect();
        let record = Record { pending, ..self.record.clone() };
        if self.only_checks() || record.pending.is_empty() { Ok(()) } else { self.save(record) }
    }

    /// Writes all of one case's files or none, so that an answer is never written beside a different input.
    /// Returns whether all are in place.
    pub fn place(&mut self, target: &Target, files: &Files) -> Result<bool, Error> {
        let found = files.values().map(|made| self.inspect(made)).collect::<Result<Vec<_>, _>>()?;
        let is_users = |found: &DiskState| matches!(found, DiskState::Edited | DiskState::Foreign);
        let writes = self.mode == Mode::Force || (self.mode == Mode::Write && !found.iter().any(is_users));
        let mut all: Vec<_> = files.values().zip(found.iter().copied()).collect();
        // The input comes first, because a difference in it explains the others, and because it is what makes a case count.
        all.sort_by_key(|(made, _)| made.path != target.path(INPUT));
        if writes {
            let mut draft = Draft::default();
            let mut changed = all.iter().filter(|(_, found)| !matches!(found, DiskState::Same(_)));
            changed.try_for_each(|(made, _)| made.add_to(&mut draft))?;
            draft.replace().context(|| format!("write {}", target.path(INPUT).display()))?;
        }
        for (made, found) in all {
            let (state, digest) = match found {
                DiskState::Same(digest) => (FileState::Unchanged, digest),
                _ if writes => (FileState::Written, made.recorded_digest()),
                _ if self.only_checks() || is_users(&found) => {
                    self.report_difference(made, found);
                    continue;
                }
                _ => continue,
            };
            self.record.files.insert(Record::name_of(self.problem, &made.path), digest);
            self.list_file(Some(target), &made.path, state);
        }
        Ok(writes || found.iter().all(|found| matches!(found, DiskState::Same(_))))
    }

    /// A copy is as good as a link.
    fn inspect(&self, made: &NewFile) -> Result<DiskState, Error> {
        let recorded = self.recorded(&made.path);
        match link_digest_at(&made.path) {
            Some(link) if link == made.recorded_digest() => return Ok(DiskState::Same(link)),
            Some(link) if Some(link) == recorded => return Ok(DiskState::Stale),
            _ => {}
        }
        Ok(match (digest_at(&made.path)?, recorded) {
            (None, _) if made.path.symlink_metadata().is_err() => DiskState::Missing,
            (Some(found), _) if found == made.digest => DiskState::Same(found),
            (Some(found), _) if self.problem.conventions.crlf_is_normal && made.equals_stored(Normalize::Crlf) => {
                DiskState::Same(found)
            }
            (Some(found), Some(recorded)) if found == recorded => DiskState::Stale,
            (_, Some(_)) => DiskState::Edited,
            (_, None) => DiskState::Foreign,
        })
    }

    fn report_difference(&mut self, made: &NewFile, found: DiskState) {
        let finding = |code, message| self.problem.finding(code, &made.path, message);
        self.add_finding(match found {
            DiskState::Same(_) => return,
            DiskState::Missing => finding(Code::MissingFile, "has not been generated"),
            DiskState::Stale => finding(Code::StaleFile, "is out of date"),
            _ if made.equals_stored(Normalize::All) => {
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
        let mut obsolete = Vec::new();
        // All are inspected first, because one may be a link to another.
        for name in self.record.files.keys() {
            let path = self.problem.paths.in_data(name);
            if !kept.contains(&path) {
                obsolete.push((name.clone(), self.is_own(&path)?, path));
            }
        }
        for (name, is_own, path) in obsolete {
            if is_own && self.only_checks() {
                let message = "was generated for a case that the problem no longer has";
                self.add_finding(self.problem.finding(Code::ObsoleteFile, &path, message));
                continue;
            } else if is_own {
                fs::remove_file(&path).context(|| format!("remove {}", path.display()))?;
                self.list_file(None, &path, FileState::Removed);
                // An empty folder would still be a group. Only such a folder can be removed.
                let folders = path.ancestors().take(Path::new(&name).iter().count()).skip(1);
                folders.for_each(|folder| _ = fs::remove_dir(folder));
            }
            self.record.files.remove(&name);
        }
        Ok(())
    }

    fn list_file(&mut self, target: Option<&Target>, path: &Path, state: FileState) {
        let case = target.filter(|it| it.case.input().or(it.stored_input.as_ref()).is_some());
        self.report.files.push(GeneratedFile {
            problem: self.problem.name.clone(),
            path: path.display().to_string(),
            state,
            case: case.map(|it| it.case.name.clone()),
            bytes: path.symlink_metadata().ok().filter(|it| it.is_file()).map_or(0, |it| it.len()),
        });
    }

    /// Saves the record.
    pub fn close(mut self) -> Result<(), Error> {
        match &self.saved {
            Some(saved) if *saved == self.record => {}
            Some(_) if self.only_checks() => {
                let path = self.problem.paths.in_data(record::FILE);
                let message = "is missing or out of date, so gen may mistake its own files for yours";
                self.add_finding(self.problem.finding(Code::StaleRecord, &path, message));
            }
            None if self.only_checks() || self.record.files.is_empty() => {}
            _ => self.save(self.record.clone())?,
        }
        Ok(())
    }

    fn save(&mut self, record: Record) -> Result<(), Error> {
        let path = self.problem.paths.in_data(record::FILE);
        let written = record.text().and_then(|text| files::replace(&path, text.as_bytes()));
        self.saved = Some(record);
        written.context(|| format!("write {}", path.display()))
    }
}
