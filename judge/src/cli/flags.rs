//! The options that several commands share.

use super::events;
use crate::commands::{Setup, StatementUse};
use crate::engine::Observer;
use crate::exec::process::{Cancel, SandboxMode};
use crate::formats::{expand_home, parse_file_name, parse_tolerance};
use crate::model::{CompareMode, Preprocessing, Protocol, Role, Settings, Source, parse_duration, parse_size};
use crate::report::Progress;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Problem and cases")]
pub struct Selection {
    /// A problem in the workspace, a package (folder or zip), a folder of packages, or a plain folder of cases
    #[arg(short, long = "problem", value_name = "NAME|PATH")]
    pub problems: Vec<String>,
    /// Only the cases whose name matches, such as 3, a or 'sample/*'; or the path of an input
    #[arg(short, long = "test", value_name = "GLOB")]
    pub tests: Vec<String>,
    /// In a folder with several problems, also use the cases of the others
    #[arg(long)]
    pub all: bool,
}

// For the commands that judge no program of the user's.
#[derive(clap::Args)]
pub struct ProblemSource {
    /// A source whose name or folder chooses the problem
    #[arg(value_name = "SOURCE", help_heading = None::<&str>)]
    pub source: Option<PathBuf>,
}

impl ProblemSource {
    pub fn choose(&self, setup: Setup) -> Setup {
        Setup { source: self.source.clone(), ..setup }
    }

    /// For a command that works on what the problem's own files say, and so uses nothing that is only beside the source.
    pub fn choose_package(&self, setup: Setup) -> Setup {
        Setup { roles: Vec::new(), ..self.choose(setup) }
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Limits and checking")]
pub struct Overrides {
    /// CPU time, such as 1.5s or 500ms [plain folders: 2s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Memory, such as 256M or 1G [plain folders: 1024M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Size of the output [plain folders: 64M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<u64>,
    /// `tokens` ignores all whitespace, `lines` only line ends and trailing spaces, `exact` nothing
    #[arg(long, value_name = "MODE", value_parser = choice(CompareMode::NAMES))]
    compare: Option<CompareMode>,
    /// Ignore differences in letter case
    #[arg(long)]
    ignore_case: bool,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "EPS", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Accept numbers within this absolute error
    #[arg(long, value_name = "EPS", value_parser = parse_tolerance)]
    abs_tolerance: Option<f64>,
    /// Accept numbers within this relative error
    #[arg(long, value_name = "EPS", value_parser = parse_tolerance)]
    rel_tolerance: Option<f64>,
    /// The checker that decides whether an output is correct
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<PathBuf>,
    /// The interactor that programs communicate with
    #[arg(long, value_name = "PROGRAM")]
    interactor: Option<PathBuf>,
    /// How the checker or interactor is called [default: testlib]
    #[arg(long, value_parser = choice(Protocol::NAMES))]
    protocol: Option<Protocol>,
    /// The problem's statement [default: statement.txt, .md, .html, .tex or .pdf beside the cases]
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Programs read this file, not standard input
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    input_file: Option<String>,
    /// Programs write this file, not standard output
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    output_file: Option<String>,
    /// Define a macro in C and C++ solutions
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", value_parser = parse_macro, help_heading = "Building")]
    define: Vec<String>,
    /// Undefine a macro; -U ONLINE_JUDGE works in every language
    #[arg(short = 'U', long, value_name = "NAME", value_parser = parse_macro, help_heading = "Building")]
    undefine: Vec<String>,
    /// Look for the headers of C and C++ solutions in this folder
    #[arg(short = 'I', long, value_name = "DIR", value_parser = parse_folder, help_heading = "Building")]
    include: Vec<PathBuf>,
}

fn parse_macro(text: &str) -> Result<String, &'static str> {
    let is_named = text.starts_with(|c: char| c.is_alphabetic() || c == '_');
    is_named.then(|| text.to_owned()).ok_or("a macro's name starts with a letter, as in LOCAL")
}

fn parse_folder(text: &str) -> Result<PathBuf, &'static str> {
    // A shell does not expand the `~` of `-I~/library`.
    Some(expand_home(text).unwrap_or_else(|| text.into())).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

impl Overrides {
    pub fn settings(&self) -> Settings {
        Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            ignore_case: self.ignore_case.then_some(true),
            abs_tolerance: self.abs_tolerance.or(self.tolerance),
            rel_tolerance: self.rel_tolerance.or(self.tolerance),
            checker: self.checker.clone().map(Source::at),
            interactor: self.interactor.clone().map(Source::at),
            protocol: self.protocol,
            statement: self.statement.clone(),
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            preprocessing: Preprocessing {
                define: self.define.clone(),
                undefine: self.undefine.clone(),
                include: self.include.clone(),
            },
            ..Settings::default()
        }
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// How many cases run in parallel [default: one per core, limited by free memory]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Do not read or write the cache
    #[arg(long)]
    pub no_cache: bool,
    /// `auto` uses the best available level, `require` fails unless the full sandbox is available
    #[arg(long, value_name = "MODE", default_value = "auto", value_parser = choice(&[("auto", SandboxMode::Auto), ("require", SandboxMode::Require), ("off", SandboxMode::Off)]))]
    pub sandbox: SandboxMode,
}

impl Running {
    /// The progress bar is cleared when the result is dropped.
    pub fn setup(&self, selection: &Selection, flags: Settings, cancel: Cancel) -> Setup {
        self.setup_and_progress(selection, flags, cancel).0
    }

    pub fn setup_and_progress(&self, selection: &Selection, flags: Settings, cancel: Cancel) -> (Setup, Arc<Progress>) {
        let progress = Arc::new(Progress::new());
        let bar = progress.clone();
        let observer = match events::are_wanted() {
            true => Observer { notify: Arc::new(events::observe), wants_results: true },
            false => Observer { notify: Arc::new(move |event| bar.observe(event)), wants_results: false },
        };
        let setup = Setup {
            problems: selection.problems.clone(),
            source: None,
            roles: Role::JUDGING.into(),
            tests: selection.tests.clone(),
            all: selection.all,
            flags,
            statement_use: StatementUse::None,
            jobs: self.jobs.map(usize::from),
            no_cache: self.no_cache,
            sandbox: self.sandbox,
            is_trusted: self.sandbox == SandboxMode::Off,
            cancel,
            observer,
        };
        (setup, progress)
    }
}

pub fn choice<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(choices.iter().map(|(name, _)| name));
    names.try_map(move |given| {
        choices.iter().find(|(name, _)| *name == given).map(|(_, value)| *value).ok_or("unknown choice")
    })
}

/// The options given on the command line that can change a verdict: those of `Overrides`, and `others`.
pub fn verdict_flags(typed: &clap::ArgMatches, others: &[&str]) -> Vec<String> {
    let overrides = <Overrides as clap::Args>::augment_args(clap::Command::new(""));
    let ids = overrides.get_arguments().map(|argument| argument.get_id().as_str());
    let ids = ids.chain(others.iter().copied());
    let mut words = Vec::new();
    for id in ids.filter(|id| typed.value_source(id) == Some(clap::parser::ValueSource::CommandLine)) {
        for value in typed.get_raw(id).into_iter().flatten() {
            words.push(format!("--{}", id.replace('_', "-")));
            words.extend(typed.try_get_one::<bool>(id).is_err().then(|| value.to_string_lossy().into_owned()));
        }
    }
    words
}
