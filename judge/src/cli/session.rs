//! From settings to loaded problems and a running engine.

use super::Error;
use super::flags::{Running, Selection};
use crate::engine::Engine;
use crate::error::IoContext;
use crate::exec::cache::{self, Cache};
use crate::exec::compile::Languages;
use crate::exec::process::{self, Cancel, Level, Runner, SandboxMode, Secrets};
use crate::formats::{self, Config, Location, Settings};
use crate::model::{Limits, Origin, Problem, Report, Source};
use crate::report::Progress;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;
use tempfile::TempDir;

pub struct Session {
    pub config: Config,
    /// Lasts as long as the command: for unpacked zips, generated cases and computed answers.
    scratch: TempDir,
    secrets: Secrets,
    largest_memory: u64,
    notes: Vec<String>,
    progress: Arc<Progress>,
    started: Instant,
}

/// The problems that could be read, narrowed to the chosen cases, and why the others could not.
pub struct Loaded {
    pub problems: Vec<Problem>,
    pub broken: Vec<(String, formats::Error)>,
}

impl Session {
    pub fn open() -> Result<Self, Error> {
        let started = Instant::now();
        let config = formats::read_config(Path::new("."))?;
        let scratch = TempDir::with_prefix("judge-")
            .context(|| format!("make a folder in {} (TMPDIR)", std::env::temp_dir().display()))?;
        let mut secrets = Secrets::default();
        secrets.add_folder(scratch.path());
        Ok(Self {
            config,
            scratch,
            secrets,
            largest_memory: 0,
            notes: Vec::new(),
            progress: Arc::new(Progress::new()),
            started,
        })
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn load(&mut self, locations: &[Location], flags: &Settings, selection: &Selection) -> Result<Loaded, Error> {
        for source in [&flags.checker, &flags.interactor, &flags.generator, &flags.validator].into_iter().flatten() {
            must_exist(&source.path())?;
        }
        let mut loaded = Loaded { problems: Vec::new(), broken: Vec::new() };
        for location in locations {
            match formats::load(location, &self.config.defaults, flags, self.scratch.path()) {
                Ok(problem) => {
                    self.secrets.add_problem(&problem);
                    self.largest_memory = self.largest_memory.max(problem.limits.memory);
                    loaded.problems.push(problem);
                }
                Err(error) => loaded.broken.push((location.name.clone(), error)),
            }
        }
        if !selection.tests.is_empty() && !loaded.problems.is_empty() {
            narrow(&mut loaded.problems, &selection.tests)?;
        }
        Ok(loaded)
    }

    /// Call this after `load`, so that the sandbox hides the cases.
    pub fn engine(&mut self, running: &Running, cancel: Cancel) -> Result<Engine, Error> {
        let languages = Languages::new(&self.config.languages)?;
        let cache = self.cache(running.no_cache)?;
        self.secrets.add_folder(cache.root());
        let runner =
            Runner::new(running.sandbox, std::mem::take(&mut self.secrets), &self.config.sandbox_read, cancel)?;
        self.notes.extend(sandbox_note(&runner).filter(|_| running.sandbox == SandboxMode::Auto));
        let memory = if self.largest_memory == 0 { Limits::default().memory } else { self.largest_memory };
        let jobs = running.jobs.map(usize::from).or(self.config.jobs).unwrap_or_else(|| process::default_jobs(memory));
        let progress = self.progress.clone();
        Ok(Engine::new(runner, cache, languages, jobs, Arc::new(move |event| progress.observe(event)))?)
    }

    fn cache(&mut self, unwanted: bool) -> Result<Cache, Error> {
        let size = self.config.cache_size.unwrap_or(cache::DEFAULT_SIZE);
        if let Some(location) = Cache::location().filter(|_| !unwanted) {
            match Cache::open(&location, size) {
                Ok(cache) => return Ok(cache),
                Err(error) => self.notes.push(format!(
                    "nothing is cached, because {} cannot be written ({error}); set JUDGE_CACHE_DIR",
                    location.display()
                )),
            }
        }
        Ok(Cache::temporary(size)?)
    }

    /// Clears the progress bar, and adds the session's remarks and time to the report.
    pub fn conclude(&self, engine: &Engine, report: &mut Report) {
        self.progress.clear();
        report.notes.splice(0..0, self.notes.iter().cloned().chain(engine.normalizing_note()));
        report.wall_ms = self.started.elapsed().as_micros() as f64 / 1000.0;
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.progress.clear();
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
    Some(format!("the sandbox is only {} here ({}): {exposed}", runner.level().name(), runner.shortfall()?))
}

/// A program named on the command line, called as it was typed.
pub fn program(path: &Path, language: Option<&String>) -> Result<Source, Error> {
    must_exist(path)?;
    Ok(Source { language: language.cloned(), ..Source::new(path.display().to_string(), Origin::Path(path.to_owned())) })
}

/// The program of `--cmd`, and the words of it that may name its problem.
pub fn command(line: &str) -> Result<(Source, Vec<PathBuf>), Error> {
    let words = shlex::split(line).filter(|words| !words.is_empty());
    let words =
        words.ok_or_else(|| Error::Usage(format!("--cmd `{line}` is empty, or has a quote that is not closed")))?;
    let files = words.iter().map(PathBuf::from).rfind(|word| word.is_file()).unwrap_or_else(|| words[0].clone().into());
    Ok((Source::new(line, Origin::Command(words)), vec![files]))
}

fn must_exist(path: &Path) -> Result<(), Error> {
    Ok(path.metadata().map(drop).context(|| format!("read the program {}", path.display()))?)
}

/// A pattern that matches nothing is an error: it is more likely a typo than a wish to check less.
fn narrow(problems: &mut Vec<Problem>, patterns: &[String]) -> Result<(), Error> {
    let mut wanted = Vec::new();
    for pattern in patterns {
        let glob = glob(pattern).map_err(|error| Error::Usage(format!("-t {pattern}: {}", error.kind())))?;
        let names = || problems.iter().flat_map(|problem| &problem.cases).map(|case| case.name.as_str());
        if !names().any(|name| name == pattern || glob.is_match(name)) {
            let some = names().take(3).collect::<Vec<_>>().join(", ");
            return Err(Error::Usage(format!(
                "no case matches -t {pattern}; `judge list` shows their names, such as {some}"
            )));
        }
        wanted.push((pattern, glob));
    }
    for problem in problems.iter_mut() {
        problem.retain_cases(|case| {
            wanted.iter().any(|(pattern, glob)| case.name == **pattern || glob.is_match(&case.name))
        });
    }
    problems.retain(|problem| !problem.cases.is_empty());
    Ok(())
}

/// A group's name stands for its cases too.
fn glob(pattern: &str) -> Result<GlobSet, globset::Error> {
    let below = format!("{}/*", pattern.trim_end_matches('/'));
    GlobSetBuilder::new().add(GlobBuilder::new(pattern).build()?).add(GlobBuilder::new(&below).build()?).build()
}
