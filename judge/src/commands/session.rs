//! From the options that commands share to loaded problems and a running engine.

use super::named::is_same_file;
use crate::engine::{Engine, Observer};
use crate::error::{Error, FileError, IoContext};
use crate::exec::cache::{self, Cache};
use crate::exec::compile::Languages;
use crate::exec::process::{self, Cancel, Level, Runner, SandboxMode, Secrets};
use crate::formats::{self, Config, Location};
use crate::model::{
    CaseSettings, Data, GroupRules, Limits, Problem, Report, Settings, TestCase, TestGroup, Workflow, listed,
    milliseconds,
};
use globset::{GlobBuilder, GlobSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub struct Setup {
    /// The values of `-p`.
    pub problems: Vec<String>,
    /// The values of `-t`.
    pub tests: Vec<String>,
    pub flags: Settings,
    pub jobs: Option<usize>,
    pub no_cache: bool,
    pub sandbox: SandboxMode,
    pub cancel: Cancel,
    pub observer: Observer,
}

/// The problems that could be read, and why the others could not.
#[derive(Default)]
pub struct Loaded {
    pub problems: Vec<Problem>,
    pub unreadable: Vec<(String, FileError)>,
}

/// The problems that a command would use, for `judge list`. The files of a zip are gone when it returns.
pub fn load(setup: &Setup) -> Result<Loaded, Error> {
    let session = Session::open(setup)?;
    session.load(&session.locate(&[])?)
}

pub struct Session<'a> {
    pub setup: &'a Setup,
    pub config: Config,
    pub started: Instant,
    /// For unpacked zips, generated cases and computed answers.
    scratch: TempDir,
    notes: Vec<String>,
    /// The largest of the problems' output limits.
    max_output: u64,
}

impl<'a> Session<'a> {
    pub fn open(setup: &'a Setup) -> Result<Self, Error> {
        let started = Instant::now();
        let config = formats::read_config(Path::new("."))?;
        let scratch = TempDir::with_prefix("judge-")
            .context(|| format!("make a folder in {} (TMPDIR)", std::env::temp_dir().display()))?;
        Ok(Self { setup, notes: config.notes.clone(), config, started, scratch, max_output: 0 })
    }

    /// The problems that `-p` names, or else those that the current folder and these programs point to.
    pub fn locate(&self, programs: &[PathBuf]) -> Result<Vec<Location>, Error> {
        Ok(formats::locate(&self.setup.problems, programs)?)
    }

    /// Leaves out a problem in which `-t` selects no case.
    pub fn load(&self, locations: &[Location]) -> Result<Loaded, Error> {
        let Setup { flags, tests, .. } = self.setup;
        flags.programs().try_for_each(|source| super::named::check_exists(&source.path()))?;
        let patterns = tests.iter().map(|text| CasePattern::new(text)).collect::<Result<Vec<_>, _>>()?;
        let is_selected = |case: &TestCase| patterns.is_empty() || patterns.iter().any(|it| it.matches(case));
        let mut loaded = Loaded::default();
        for location in locations {
            let package = formats::read(location, &self.config, self.scratch.path());
            match package.and_then(|package| formats::resolve(package, &self.config, flags, is_selected)) {
                Ok(mut problem) => {
                    patterns.iter().for_each(|pattern| pattern.add_file_to(&mut problem));
                    loaded.problems.push(problem);
                }
                Err(error) => loaded.unreadable.push((location.name.clone(), error)),
            }
        }
        if !loaded.problems.is_empty() {
            patterns.iter().try_for_each(|pattern| pattern.check_matches_some(&loaded.problems))?;
        }
        Ok(loaded)
    }

    /// An engine whose sandbox hides the cases of these problems.
    pub fn engine(&mut self, problems: &[Problem]) -> Result<Engine, Error> {
        let Setup { jobs, sandbox, cancel, observer, .. } = self.setup;
        let languages = Languages::new(&self.config.languages).map_err(|error| Error::Usage(error.to_string()))?;
        let cache = self.cache()?;
        let mut secrets = Secrets::default();
        secrets.add_folder(self.scratch.path());
        secrets.add_folder(cache.root());
        problems.iter().for_each(|problem| secrets.add_problem(problem));
        let runner = Runner::new(*sandbox, secrets, &self.config.sandbox_read, cancel.clone())?;
        self.notes.extend(sandbox_note(&runner).filter(|_| *sandbox == SandboxMode::Auto));
        let memory = problems.iter().map(|problem| problem.memory_limit).max().unwrap_or(Limits::default().memory);
        self.max_output = problems.iter().map(|problem| problem.output_limit).max().unwrap_or(0);
        let jobs = jobs.or(self.config.jobs).unwrap_or_else(|| process::default_jobs(memory));
        Engine::new(runner, cache, languages, self.scratch.path(), jobs, observer.clone())
    }

    fn cache(&mut self) -> Result<Cache, Error> {
        let size = self.config.cache_size.unwrap_or(cache::DEFAULT_SIZE);
        if let Some(location) = Cache::location().filter(|_| !self.setup.no_cache) {
            match Cache::open(&location, size) {
                Ok(cache) => return Ok(cache),
                Err(error) => self.notes.push(format!(
                    "nothing is cached, because {} cannot be written ({error}); set JUDGE_CACHE_DIR",
                    location.display()
                )),
            }
        }
        Cache::temporary(size)
    }

    /// Adds the session's notes and time to a report.
    pub fn finish(&self, engine: &Engine, report: Report) -> Report {
        // Under `verify`, each normalized file has a finding of its own.
        let normalized = engine.normalization_note().filter(|_| report.command != Workflow::Verify);
        let notes = self.notes.iter().cloned().chain(normalized).chain(self.host_note(&report)).chain(report.notes);
        Report { notes: notes.collect(), wall_ms: milliseconds(self.started.elapsed()), ..report }
    }

    /// Names the limits of the host that may have caused a failure.
    fn host_note(&self, report: &Report) -> Option<String> {
        let failed = report.runs.iter().filter(|run| run.verdict.is_failure());
        let time = failed.clone().map(|run| Duration::from_secs_f64(run.time_limit_ms / 1000.0)).max()?;
        let memory = failed.map(|run| run.memory_limit_kib * 1024).max()?;
        let caps = process::caps_below(Limits { time, memory, output: self.max_output });
        let consequence = "so a program may fail here that is within the problem's limits";
        (!caps.is_empty()).then(|| format!("this shell or machine limits {}, {consequence}", listed(caps)))
    }
}

impl Loaded {
    /// The problems in which `-t` selects a case, if it was given.
    pub fn selected(&self, setup: &Setup) -> Vec<&Problem> {
        self.problems.iter().filter(|problem| setup.tests.is_empty() || !problem.cases.is_empty()).collect()
    }
}

pub fn sandbox_note(runner: &Runner) -> Option<String> {
    let exposed = match runner.level() {
        Level::Full => return None,
        Level::Partial => "programs can see other processes, and cannot chmod even their own files",
        Level::Basic => {
            "programs are limited but NOT contained: they can read the answers, change your files and use the network"
        }
    };
    Some(format!("the sandbox is only {} here ({}): {exposed}", runner.level().name(), runner.fallback_reason()?))
}

/// One value of `-t`: a case's name, a glob, a group's name, which stands for its cases, or the path of an `.in` file.
struct CasePattern<'a> {
    text: &'a str,
    globs: GlobSet,
    file: Option<&'a Path>,
}

impl<'a> CasePattern<'a> {
    fn new(text: &'a str) -> Result<Self, Error> {
        let below = format!("{}/*", text.trim_end_matches('/'));
        let build = || GlobSet::new([GlobBuilder::new(text).build()?, GlobBuilder::new(&below).build()?]);
        let globs = build().map_err(|error| Error::Usage(format!("-t {text}: {}", error.kind())))?;
        Ok(Self { text, globs, file: Some(Path::new(text)).filter(|it| text.ends_with(".in") && it.is_file()) })
    }

    fn matches(&self, case: &TestCase) -> bool {
        let is_its_file = |file| case.input.path().is_some_and(|own| is_same_file(own, file));
        case.name == self.text || self.globs.is_match(&case.name) || self.file.is_some_and(is_its_file)
    }

    /// A file that is not in the data, such as an input that a search found, becomes a case outside all groups.
    fn add_file_to(&self, problem: &mut Problem) {
        let Some(file) = self.file.filter(|_| !problem.cases.iter().any(|case| self.matches(case))) else { return };
        let last = problem.unselected.last().map_or(problem.last_settings(), |case| &case.settings);
        let settings = CaseSettings { groups: Vec::new(), ..last.clone() };
        let answer = Some(file.with_extension("ans")).filter(|it| it.is_file()).map(Data::File);
        let own = TestGroup::of_cases("", problem.cases.len()..problem.cases.len() + 1, GroupRules::default());
        problem.scoring.root.rules = GroupRules::default();
        problem.scoring.root.members.push(own.into());
        problem.cases.push(TestCase { answer, ..TestCase::new(self.text, Data::File(file.into()), settings.into()) });
    }

    /// A pattern that matches nothing is more likely a typo than a wish to check less.
    fn check_matches_some(&self, problems: &[Problem]) -> Result<(), Error> {
        let cases = || problems.iter().flat_map(|problem| problem.cases.iter().chain(&problem.unselected));
        if cases().any(|case| self.matches(case)) {
            return Ok(());
        }
        let examples = cases().take(3).map(|case| case.name.as_str()).collect::<Vec<_>>().join(", ");
        Err(Error::Usage(format!(
            "no case matches -t {}; `judge list` shows their names, such as {examples}",
            self.text
        )))
    }
}

/// For a command that works on one problem.
pub fn only(locations: &[Location]) -> Result<&Location, Error> {
    let [only] = locations else {
        let names: Vec<_> = locations.iter().map(|location| location.name.as_str()).collect();
        return Err(Error::Usage(format!("choose one problem with -p: {}", names.join(", "))));
    };
    Ok(only)
}
