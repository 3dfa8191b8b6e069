//! From the options that commands share to loaded problems and a running engine.

use super::named::NamedProgram;
use super::selection::CasePattern;
use super::statement_text::{self, StatementUse};
use crate::engine::{Engine, Observer};
use crate::error::{Error, FileError, IoContext};
use crate::exec::cache::{self, Cache};
use crate::exec::compile::{Languages, local_selector};
use crate::exec::process::{self, Cancel, Level, Runner, SandboxMode, Scratch, Secrets};
use crate::formats::{self, Config, Location};
use crate::model::{
    Choice, LanguageLimits, Limits, Lineup, Package, Problem, Report, Role, Settings, Territory, TestCase, Workflow,
    listed, milliseconds,
};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub struct Setup {
    /// The values of `-p`.
    pub problems: Vec<String>,
    /// A source that only chooses the problem, for a command that judges no program of the user's.
    pub source: Option<PathBuf>,
    /// The programs to look for beside a source.
    pub roles: Vec<Role>,
    /// The values of `-t`.
    pub tests: Vec<String>,
    /// `--all`: no case is left out for being another problem's.
    pub all: bool,
    pub flags: Settings,
    pub statement_use: StatementUse,
    pub jobs: Option<usize>,
    pub no_cache: bool,
    pub sandbox: SandboxMode,
    /// The problem's programs may run even where they cannot be contained.
    pub is_trusted: bool,
    pub cancel: Cancel,
    pub observer: Observer,
}

/// Is told of the files and folders that a result depends on, as soon as they are known.
pub type OnRead<'a> = &'a mut dyn FnMut(Vec<PathBuf>);

/// The problems that could be read, and why the others could not.
#[derive(Default)]
pub struct Loaded {
    pub problems: Vec<Problem>,
    pub unreadable: Vec<(String, FileError)>,
    /// One for each of `problems`.
    pub choices: Vec<Choice>,
}

pub struct Session<'a> {
    pub setup: &'a Setup,
    pub config: Config,
    pub started: Instant,
    /// For unpacked zips, generated cases and computed answers.
    scratch: Scratch,
    notes: Vec<String>,
    /// Why a statement is not used, for a command that has no report to say so.
    pub statement_notes: Vec<String>,
    /// The largest of the problems' output limits.
    max_output: u64,
    /// They are looked for while the problems are read.
    system_secrets: Option<JoinHandle<Secrets>>,
}

impl<'a> Session<'a> {
    pub fn open(setup: &'a Setup) -> Result<Self, Error> {
        let started = Instant::now();
        let config = formats::read_config(Path::new("."))?;
        let temp = std::env::temp_dir();
        Scratch::remove_abandoned(&temp, |_| {});
        let scratch = Scratch::new_in(&temp).context(|| format!("make a folder in {} (TMPDIR)", temp.display()))?;
        let is_sandboxed = setup.sandbox != SandboxMode::Off;
        let system_secrets = is_sandboxed.then(|| thread::Builder::new().spawn(Secrets::of_system).ok()).flatten();
        Ok(Self {
            setup,
            notes: Vec::new(),
            statement_notes: Vec::new(),
            config,
            started,
            scratch,
            max_output: 0,
            system_secrets,
        })
    }

    /// The problems that `-p` names, or else those that the current folder and these programs point to.
    pub fn locate(&self, programs: &[PathBuf]) -> Result<Vec<Location>, Error> {
        let Setup { problems, source, roles, all, .. } = self.setup;
        let mut locations = match source {
            Some(source) if programs.is_empty() => {
                super::named::check_exists(source)?;
                formats::locate_by_source(problems, source)?
            }
            _ => formats::locate(problems, programs)?,
        };
        for Location { focus, .. } in &mut locations {
            (focus.wants_all, focus.roles) = (*all, roles.clone());
        }
        Ok(locations)
    }

    pub fn read(&self, location: &Location) -> Result<Package, FileError> {
        formats::read(location, &self.config, self.scratch.path())
    }

    pub fn load(&mut self, locations: &[Location]) -> Result<Loaded, Error> {
        self.load_only(locations, |_| None)
    }

    /// The one problem that a program, or else the options, choose.
    pub fn load_one(&mut self, program: Option<&NamedProgram>) -> Result<(Problem, Choice), Error> {
        let locations = self.locate(program.map(|it| it.file.clone()).as_slice())?;
        let mut loaded = self.load(std::slice::from_ref(only(&locations)?))?;
        match loaded.unreadable.pop() {
            Some((_, error)) => Err(error.into()),
            None => Ok((loaded.problems.remove(0), loaded.choices.remove(0))),
        }
    }

    /// `only` may give the names of the cases to use in a package, as `-t` does.
    pub fn load_only(
        &mut self,
        locations: &[Location],
        mut only: impl FnMut(&Package) -> Option<HashSet<String>>,
    ) -> Result<Loaded, Error> {
        let Setup { flags, tests, statement_use, cancel, .. } = self.setup;
        if flags.statement.is_some() && locations.len() > 1 {
            return Err(Error::Usage("--statement is for one problem; choose it with -p".into()));
        }
        flags.programs().try_for_each(|source| super::named::check_exists(&source.path()))?;
        let mut patterns = tests.iter().map(|text| CasePattern::new(text)).collect::<Result<Vec<_>, _>>()?;
        let mut loaded = Loaded::default();
        for location in locations {
            let mut package = self.read(location);
            if let Ok(package) = &mut package {
                let notes = statement_text::attach(package, flags.statement.as_deref(), *statement_use, cancel)?;
                self.notes.extend(notes.clone());
                self.statement_notes.extend(notes);
            }
            let resolved = package.and_then(|mut package| {
                let selected = match patterns.is_empty() {
                    true => only(&package),
                    false => Some(patterns.iter_mut().flat_map(|pattern| pattern.select(&package)).collect()),
                };
                let mut choice = std::mem::take(&mut package.choice);
                if selected.is_some() {
                    choice.notes.clear();
                }
                let is_selected = |case: &TestCase| match &selected {
                    Some(names) => names.contains(&case.name),
                    None => !choice.left_out.contains(&case.name),
                };
                Ok((formats::resolve(package, &self.config, flags, is_selected)?, choice))
            });
            match resolved {
                Ok((mut problem, choice)) => {
                    patterns.iter_mut().for_each(|pattern| pattern.add_file_to(&mut problem));
                    self.notes.extend(choice.notes.clone());
                    loaded.problems.push(problem);
                    loaded.choices.push(choice);
                }
                Err(error) => loaded.unreadable.push((location.name.clone(), error)),
            }
        }
        if !loaded.problems.is_empty() {
            patterns.iter().try_for_each(|pattern| pattern.check_matched(&loaded.problems))?;
        }
        Ok(loaded)
    }

    /// The problems of a contest in its order, as their own files describe them: without the settings of `judge.toml`.
    pub fn load_lineup(&mut self, is_wanted: fn(&TestCase) -> bool) -> Result<(Lineup, Vec<Problem>), Error> {
        let locations = self.locate(&[])?;
        let lineup = formats::lineup::read(&locations)?;
        let is_listed = |at: &usize| lineup.entries.iter().any(|entry| entry.problem == *at);
        let unlisted: Vec<_> = (0..locations.len()).filter(|at| !is_listed(at)).map(|at| &locations[at].name).collect();
        if !unlisted.is_empty() {
            let list = lineup.list.as_deref().and_then(Path::file_name).unwrap_or_default().display();
            self.notes.push(format!("left out, because {list} does not list them: {}", listed(unlisted)));
        }
        if self.config.drop_problem_settings() {
            self.notes.push("the limits and the checking of judge.toml are not used; state them in the problem".into());
        }
        let wanted =
            |it: &Package| Some(it.cases.iter().filter(|it| is_wanted(it)).map(|it| it.name.clone()).collect());
        let locations = formats::lineup::in_order(&lineup, &locations);
        let Loaded { problems, unreadable, .. } = self.load_only(&locations, wanted)?;
        unreadable.into_iter().next().map_or(Ok((lineup, problems)), |(_, error)| Err(error.into()))
    }

    /// An engine whose sandbox hides the cases of these problems.
    pub fn engine(&mut self, problems: &[Problem]) -> Result<Engine, Error> {
        let Setup { jobs, observer, .. } = self.setup;
        let languages = Languages::new(&self.config.languages)?;
        problems
            .iter()
            .flat_map(|problem| &problem.language_limits)
            .try_for_each(|it| check_language(it, &languages))?;
        let cache = self.cache()?;
        let mut secrets = match self.system_secrets.take().and_then(|search| search.join().ok()) {
            Some(found) => found,
            None if self.setup.sandbox == SandboxMode::Off => Secrets::default(),
            None => Secrets::of_system(),
        };
        secrets.add_folder(self.scratch.path());
        secrets.add_folder(cache.root());
        problems.iter().for_each(|problem| secrets.add_problem(problem));
        let runner = self.runner(secrets, problems)?;
        // A command may need a second engine.
        let mut seen = HashSet::new();
        self.notes.retain(|note| seen.insert(note.clone()));
        let memory = problems.iter().map(|problem| problem.memory_limit).max().unwrap_or(Limits::default().memory);
        self.max_output = problems.iter().map(|problem| problem.output_limit).max().unwrap_or(0);
        let jobs = jobs.or(self.config.jobs).unwrap_or_else(|| process::default_jobs(memory));
        Engine::new(runner, cache, languages, self.scratch.path(), jobs, observer.clone())
    }

    fn runner(&mut self, secrets: Secrets, problems: &[Problem]) -> Result<Runner, Error> {
        let Setup { sandbox, is_trusted, cancel, .. } = self.setup;
        let (readable, note) = self.config.sandbox_read_for(problems);
        let mut runner = Runner::new(*sandbox, secrets, &readable, cancel.clone())?;
        self.notes.extend(note.into_iter().chain(sandbox_note(&runner).filter(|_| *sandbox == SandboxMode::Auto)));
        if runner.level() == Level::Basic && !is_trusted && !self.config.trusts_packages {
            runner.refuse_packages(format!(
                "a package's programs cannot be contained here ({}), so they could read and change your files; if you \
                 trust this package, add --sandbox off, or to trust every package, write `trust_packages = true` at the top of {}",
                runner.fallback_reason().unwrap_or_default(),
                formats::own_config_file().unwrap_or_default().display()
            ));
            if problems.iter().any(|problem| self.chooses_tools(&problem.paths.territory)) {
                runner.check_may_run_package()?;
            }
        }
        Ok(runner)
    }

    /// Whether a package's files say which compilers run. Any program can be named as one, even for the user's own source.
    fn chooses_tools(&self, territory: &Territory) -> bool {
        let settings = self.config.file_around(territory);
        let has_languages = self.config.languages.iter().any(|(file, _)| Some(file.as_path()) == settings);
        let has_selector =
            local_selector(None).is_some_and(|file| territory.may_have_brought(&file.with_file_name("")));
        territory.is_foreign && (has_languages || has_selector)
    }

    /// For values that depend on no run. `None` if there is no lasting cache.
    pub fn lasting_cache(&self) -> Option<Cache> {
        let location = Cache::location().filter(|_| !self.setup.no_cache)?;
        Cache::open(&location, self.config.cache_size.unwrap_or(cache::DEFAULT_SIZE)).ok()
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
        // The speed of a build matters only to someone who is editing the source.
        let is_edit_loop = matches!(report.command, Workflow::Run | Workflow::Stress);
        let slow_builds = engine.compiler.slow_build_notes().into_iter().filter(|_| is_edit_loop);
        let notes = self.notes.iter().cloned().chain(normalized).chain(slow_builds);
        let notes = notes.chain(self.host_note(&report)).chain(report.notes);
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
    /// The files and folders that hold the problems.
    pub fn paths(&self) -> Vec<PathBuf> {
        let statements = self.problems.iter().flat_map(|problem| &problem.metadata.texts).map(|it| it.path.clone());
        let specs = self.problems.iter().flat_map(|problem| &problem.programs.spec).map(|spec| spec.source.path());
        let data = self.problems.iter().map(|problem| problem.paths.data.clone());
        data.chain(statements).chain(specs).chain(self.choices.iter().flat_map(|choice| choice.saved.clone())).collect()
    }

    /// The problems in which `-t` selects a case, if it was given.
    pub fn selected(&self, setup: &Setup) -> Vec<&Problem> {
        self.problems.iter().filter(|problem| setup.tests.is_empty() || !problem.cases.is_empty()).collect()
    }
}

fn check_language(LanguageLimits { language, place, .. }: &LanguageLimits, known: &Languages) -> Result<(), FileError> {
    let unknown = || {
        let error = FileError::new(Path::new(&place.0), format!("there is no language `{language}`")).at_line(place.1);
        let names: Vec<_> = known.all().iter().flat_map(|it| it.names()).collect();
        error.suggest(language, &names)
    };
    known.named(language).map(drop).ok_or_else(unknown)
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

/// For a command that works on one problem.
pub fn only(locations: &[Location]) -> Result<&Location, Error> {
    let [only] = locations else {
        let names: Vec<_> = locations.iter().map(|location| location.name.as_str()).collect();
        return Err(Error::Usage(format!("choose one problem with -p: {}", names.join(", "))));
    };
    Ok(only)
}
