//! `judge stress` and `judge audit`.

use super::flags::{Overrides, Running, Selection};
use super::output::Outputs;
use super::status::Status;
use crate::commands::search::Options;
use crate::commands::{self, NamedProgram, Setup};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::model::{Settings, Source, parse_duration};
use std::path::PathBuf;
use std::time::Duration;

const STRESS_EXAMPLES: &str = "\
Examples:
  judge stress sol.cpp                                       in a problem that has a generator or a spec
  judge stress sol.cpp --generator gen.py --against slow.py  in any folder
  judge stress sol.cpp --generator gen.py --against slow.py --validator valid.py --save .
                                                             ... shrink the input, and keep it as a case";

const AUDIT_EXAMPLES: &str = "\
Examples:
  judge audit                                 which bugs would this problem's cases miss?
  judge audit --duration 10m --save new       search longer, and write cases that close the gaps
  judge audit -t 'sample/*'                   audit some of the cases
  judge audit --against sol.py --validator valid.py --generator gen.py
                                              in a plain folder of cases";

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
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(after_help = AUDIT_EXAMPLES)]
pub struct AuditArgs {
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Searching")]
struct Common {
    /// The trusted solution [default: the problem's reference]
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    /// Prints one input, and gets a seed as its last argument
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    /// Reads an input, and accepts it with exit status 0 or 42; without one or a spec, inputs are never edited
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// The input spec [default: the problem's input.spec]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long the whole command may take [default: 30s for stress, 1m per problem for audit]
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

pub fn stress(args: &StressArgs, cancel: Cancel) -> Result<Status, Error> {
    let common = &args.common;
    common.outputs.check()?;
    let program = match (&args.program, &args.command) {
        (Some(path), _) => NamedProgram::path(path, args.lang.as_deref())?,
        (None, line) => NamedProgram::command(line.as_deref().unwrap_or_default())?,
    };
    let mut report = commands::stress::stress(&common.setup(cancel), &program, &common.options())?;
    for found in report.stress.iter_mut().filter_map(|stress| stress.counterexample.as_mut()) {
        found.again = again(found.seed);
    }
    common.outputs.deliver(report)
}

pub fn audit(AuditArgs { common }: &AuditArgs, cancel: Cancel) -> Result<Status, Error> {
    common.outputs.check()?;
    let report = commands::audit::audit(&common.setup(cancel), &common.options())?;
    common.outputs.deliver(report)
}

impl Common {
    fn setup(&self, cancel: Cancel) -> Setup {
        let flags = Settings {
            generator: self.generator.clone().map(Source::at),
            validator: self.validator.clone().map(Source::at),
            spec: self.spec.clone().map(Source::at),
            ..self.overrides.settings()
        };
        self.running.setup(&self.selection, flags, cancel)
    }

    fn options(&self) -> Options {
        Options { against: self.against.clone(), seed: self.seed, duration: self.duration, save: self.save.clone() }
    }
}

/// The original command line, with another seed and without the options that write files.
fn again(seed: u64) -> Option<String> {
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut words = Vec::new();
    while let Some(word) = typed.next() {
        match word.split('=').next() {
            Some("--seed" | "--save" | "--json" | "--junit" | "--html") if word.contains('=') => {}
            Some("--seed" | "--save" | "--json" | "--junit" | "--html") => _ = typed.next(),
            _ => words.push(word),
        }
    }
    let options_end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(options_end..options_end, ["--seed".into(), seed.to_string()]);
    shlex::try_join(["judge"].into_iter().chain(words.iter().map(String::as_str))).ok()
}
