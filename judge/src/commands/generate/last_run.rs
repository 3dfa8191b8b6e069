//! Repeats the report of the last `gen` if no file has changed since, without reading a package or starting the sandbox.

use super::record;
use crate::commands::session::Session;
use crate::exec::cache::{Cache, Digest, Key, Stamp};
use crate::exec::process::visible_entries;
use crate::formats::Location;
use crate::model::{Code, Data, FileState, Problem, Report, milliseconds};
use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// With more files and folders than this, nothing is stored.
const MAX_PATHS: usize = 100_000;
/// The clock of the files' change times lags by up to one kernel tick.
const TICK: Duration = Duration::from_millis(10);

pub struct LastRun {
    cache: Cache,
    key: Digest,
    started: SystemTime,
}

impl LastRun {
    pub fn new(session: &Session, locations: &[Location]) -> Option<Self> {
        let command = (std::env::current_dir().ok()?, locations, &session.setup.flags, &session.config.files);
        let key = Key::new("last gen").value(&command).digest();
        Some(Self { cache: session.lasting_cache()?, key, started: SystemTime::now() - session.started.elapsed() })
    }

    pub fn report(&self, session: &Session) -> Option<Report> {
        let stored = self.cache.get_value(&self.key)?;
        let (paths, stamp, report): (Vec<PathBuf>, Stamp, Report) = serde_json::from_slice(&stored).ok()?;
        let is_current = Stamp::of(paths) == stamp;
        is_current.then(|| Report { wall_ms: milliseconds(session.started.elapsed()), ..report })
    }

    /// Only a run that left every file up to date is stored. `sources` are those of the programs and the settings.
    pub fn store(&self, problems: &[Problem], sources: BTreeSet<PathBuf>, report: &Report) -> Option<()> {
        let is_repaired = report.findings.iter().any(|finding| finding.code == Code::DamagedRecord);
        // Only Cargo knows the files of the crates that a project depends on.
        let uses_cargo = sources.iter().any(|file| file.ends_with("Cargo.toml"));
        if report.has_error() || is_repaired || uses_cargo || report.files.is_empty() || !report.not_checked.is_empty()
        {
            return None;
        }
        let mut report = report.clone();
        report.files.retain(|file| file.state != FileState::Removed);
        report.files.iter_mut().for_each(|file| file.state = FileState::Unchanged);
        let records = problems.iter().map(|problem| problem.paths.in_data(record::FILE));
        let outputs = report.files.iter().map(|file| PathBuf::from(&file.path)).chain(records);
        let outputs: BTreeSet<_> = outputs.flat_map(std::path::absolute).collect();

        let others = problems.iter().flat_map(paths_of).chain(sources).chain(std::env::current_exe());
        let others: Vec<_> = others.take(MAX_PATHS).collect();
        let paths: BTreeSet<_> = others.iter().flat_map(std::path::absolute).chain(outputs.clone()).collect();
        let stamp = Stamp::of(&paths);
        if others.len() == MAX_PATHS || paths.difference(&outputs).any(|path| self.may_have_changed(path)) {
            return None;
        }
        self.cache.put_value(&self.key, &serde_json::to_vec(&(paths, stamp, report)).ok()?);
        Some(())
    }

    /// Whether a file was edited while this command ran.
    fn may_have_changed(&self, path: &Path) -> bool {
        let Some(file) = path.metadata().ok().filter(|it| it.is_file()) else { return false };
        SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32) + TICK
            >= self.started
    }
}

/// A folder's change time shows that a file was added to it.
fn paths_of(problem: &Problem) -> impl Iterator<Item = PathBuf> {
    let folders = [&problem.paths.root, &problem.paths.data].map(|folder| Path::new(".").join(folder));
    let below = folders.into_iter().flat_map(|folder| visible_entries(&folder).chain([folder]));
    let copied = problem.generated.iter().flat_map(|case| case.files.values()).filter_map(Data::path).cloned();
    below.chain(copied).chain(problem.programs.spec.iter().map(|spec| spec.source.path()))
}
