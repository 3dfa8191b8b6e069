//! `judge stress` and `judge audit`.

use super::flags::{Overrides, ProblemSource, Running, Selection, verdict_flags};
use super::interrupt::Interrupt;
use super::output::Outputs;
use super::status::Status;
use super::watch;
use crate::commands::command_line;
use crate::commands::search::Options;
use crate::commands::stress::Aim;
use crate::commands::{self, NamedProgram, OnRead, Setup, StatementUse};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::model::{Counterexample, Settings, Source, Stress, Verdict, parse_duration, split_words};
use clap::ArgMatches;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const STRESS_EXAMPLES: &str = "\
Examples:
  judge stress sol.cpp                         compare it with brute.py or the like, if that is beside it
  judge stress sol.cpp --against other.py      ... or with another trusted solution
  judge stress sol.cpp --debug                 find memory errors and overflows too
  judge stress sol.cpp --where 'n <= 2e5; k >= 2'
                                               correct or narrow what it has guessed or read
  judge stress sol.cpp --slowest               find the input that takes longest
  judge stress sol.cpp --generator 'gen.py 20' --save .
                                               use your own generator, and keep the input as a case";

const AUDIT_EXAMPLES: &str = "\
Examples:
  judge audit                                 which bugs would this problem's cases miss?
  judge audit --duration 10m --save new       search longer, and write cases that close the gaps
  judge audit -t 'sample/*'                   audit some of the cases
  judge audit --save data/secret              add the new cases to the data, each in its subtask
  judge audit --against sol.py                in a plain folder of cases";

#[derive(clap::Args)]
#[command(after_help = STRESS_EXAMPLES, mut_arg("tests", |tests| tests.hide(true)))]
pub struct StressArgs {
    /// A source file, a folder of sources, a Cargo project or an executable
    #[arg(value_name = "PROGRAM", required_unless_present = "command", conflicts_with = "command")]
    program: Option<PathBuf>,
    /// Judge a command line; it is split into words, not run by a shell
    #[arg(long = "cmd", value_name = "COMMAND")]
    command: Option<String>,
    /// The program's language, if the file name does not determine it; see `judge doctor`
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// The binary to judge, in a Cargo project with several
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    bin: Option<String>,
    /// Search for the input that takes longest, and show its time against the limit
    #[arg(long)]
    slowest: bool,
    /// Search with sanitizers in C and C++, and with overflow checks in Rust
    #[arg(long, conflicts_with = "slowest")]
    debug: bool,
    /// Search again whenever a source or a case is saved
    #[arg(long, conflicts_with = "save")]
    watch: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(after_help = AUDIT_EXAMPLES)]
pub struct AuditArgs {
    #[command(flatten)]
    source: ProblemSource,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Searching")]
struct Common {
    /// The trusted solution [default: the problem's reference, or for stress brute.* beside the source]
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    /// Prints one input, and gets a seed after any arguments given here, as in 'gen.py 20'
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    /// Reads an input, and accepts it with exit status 0 or 42
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// The input spec [default: the problem's input.spec]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Constraints on the input, in place of the guesses for their names, as in 'n <= 2e5; k >= 2'
    #[arg(long = "where", value_name = "CONSTRAINTS", allow_hyphen_values = true)]
    constraints: Vec<String>,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to search [default: 30s for stress, after its builds; 1m per problem for audit]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Write the cases found, with answers, to this folder; nothing is overwritten
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn stress(args: &StressArgs, typed: &ArgMatches, interrupt: &Arc<Interrupt>) -> Result<Status, Error> {
    let common = &args.common;
    common.outputs.check()?;
    let program = match (&args.program, &args.command) {
        (Some(path), _) => NamedProgram::path(path, args.lang.as_deref())?.with_bin(args.bin.as_deref())?,
        (None, line) => NamedProgram::command(line.as_deref().unwrap_or_default())?,
    };
    let aim = match (args.slowest, args.debug) {
        (true, _) => Aim::Slowest,
        (_, true) => Aim::SanitizedFailure,
        _ => Aim::Failure,
    };
    let search_once = |cancel, on_read: OnRead<'_>| {
        let mut report = commands::stress::stress(&common.setup(cancel), &program, &common.options(), aim, on_read)?;
        report
            .stress
            .iter_mut()
            .flat_map(Stress::found_mut)
            .for_each(|found| add_commands(found, args, &program, typed));
        common.outputs.deliver(report)
    };
    if !args.watch {
        return search_once(interrupt.token(), &mut drop);
    }
    let reports = common.outputs.files().map(|(path, _)| path.to_owned()).collect();
    watch::watch([program.file.clone()].into(), reports, interrupt, search_once)
}

/// Adds the commands that judge the input again, find it again, and settle a doubt about it.
fn add_commands(found: &mut Counterexample, args: &StressArgs, program: &NamedProgram, typed: &ArgMatches) {
    let mut run: Vec<OsString> = vec!["judge".into(), "run".into()];
    run.extend(program.words.clone());
    run.extend(args.common.selection.problems.iter().flat_map(|problem| ["-p".into(), problem.into()]));
    run.extend(verdict_flags(typed, &["lang", "sandbox"]).into_iter().map(Into::into));
    // A limit was exceeded by the ordinary build, and `run --debug` would allow more.
    let has_exceeded_limit = matches!(found.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
    run.extend((args.debug && !has_exceeded_limit).then(|| "--debug".into()));
    let mut rerun = vec![command_line::join(&run)];
    // An input outside the data gets the settings of the case that is selected with it.
    rerun.extend(found.judged_like.as_deref().map(command_line::case_option));
    rerun.extend(found.case.path.as_ref().map(|path| format!("-t {}", command_line::join([path]))));
    found.rerun = Some(rerun.join(" "));
    found.again = Some(again_with("--seed", &found.seed.to_string()));
    found.settle = found.settling.as_ref().map(|constraints| again_with("--where", constraints));
}

pub fn audit(AuditArgs { source, common }: &AuditArgs, cancel: Cancel) -> Result<Status, Error> {
    common.outputs.check()?;
    let report = commands::audit::audit(&source.choose(common.setup(cancel)), &common.options())?;
    common.outputs.deliver(report)
}

impl Common {
    fn setup(&self, cancel: Cancel) -> Setup {
        let flags = Settings {
            generator: self.generator().map(|(path, _)| Source::at(path)),
            validator: self.validator.clone().map(Source::at),
            spec: self.spec.clone().map(Source::at),
            ..self.overrides.settings()
        };
        Setup { statement_use: StatementUse::Everything, ..self.running.setup(&self.selection, flags, cancel) }
    }

    fn options(&self) -> Options {
        Options {
            against: self.against.clone(),
            generator_args: self.generator().map(|(_, args)| args).unwrap_or_default(),
            where_texts: self.constraints.clone(),
            seed: self.seed,
            duration: self.duration,
            save: self.save.clone(),
        }
    }

    /// The program and its arguments. A file's name may have spaces, so that is tried first.
    fn generator(&self) -> Option<(PathBuf, Vec<String>)> {
        let given = self.generator.as_ref()?;
        let words = given.to_str().filter(|_| !given.exists()).and_then(split_words).unwrap_or_default();
        Some(words.split_first().map_or((given.clone(), Vec::new()), |(path, args)| (path.into(), args.to_vec())))
    }
}

/// The original command line, with one more option, and without its seed, `--watch`, `--events` and the options that write files.
fn again_with(option: &str, value: &str) -> String {
    let mut typed = std::env::args_os().skip(1);
    let mut words = vec![OsString::from("judge")];
    while let Some(word) = typed.next() {
        let text = word.to_string_lossy();
        match text.split('=').next() {
            Some("--seed" | "--save" | "--json" | "--junit" | "--html") if text.contains('=') => {}
            Some("--seed" | "--save" | "--json" | "--junit" | "--html") => _ = typed.next(),
            Some("--watch" | "--events") => {}
            _ => words.push(word),
        }
    }
    let options_end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(options_end..options_end, [option.into(), value.into()]);
    command_line::join(words)
}
