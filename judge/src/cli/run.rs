//! `judge run`.

use super::flags::{Overrides, Running, Selection, verdict_flags};
use super::interrupt::Interrupt;
use super::keyboard::Keyboard;
use super::output::Outputs;
use super::status::Status;
use super::{events, pasted, watch};
use crate::commands::run::Options;
use crate::commands::{self, NamedProgram, OnRead, Share};
use crate::commands::{Setup, StatementUse};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::model::{Data, Report};
use crate::report;
use clap::ArgMatches;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  judge run sol.cpp                      judge on the cases in this folder
  judge run sol.cpp --watch              ... and rerun on every save
  judge run sol.cpp -t 2                 show all of one case
  judge run sol.cpp --input -            run once on an input that you type
  judge run a.py b.cpp -t 'sample/*'     compare two programs on some of the cases
  judge run --cmd 'lua sol.lua'          judge any command
  judge run sol.cpp --against brute.py   take the answers from another program
  judge run sol.cpp -p problem.zip       judge on a Kattis or Polygon package";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A source file, a folder of sources, a Cargo project or an executable [default: each problem's reference]
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// Judge a command line; it is split into words, not run by a shell
    #[arg(long = "cmd", value_name = "COMMAND")]
    commands: Vec<String>,
    /// The programs' language, if the file name does not determine it; see `judge doctor`
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// The binary to judge, in a Cargo project with several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Show each case's input, output and standard error in full, even if it passes
    #[arg(short, long)]
    verbose: bool,
    /// Run once on this input and show the output; with `-` you type it, or play the interactor
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tests", "failed", "shard"])]
    input: Option<PathBuf>,
    /// Run only the cases that the program failed last time
    #[arg(long, conflicts_with_all = ["tests", "shard"])]
    failed: bool,
    /// Take the expected output from this program
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    /// Skip the cases after a program's first failure
    #[arg(long)]
    fail_fast: bool,
    /// Run again whenever a source or a case is saved
    #[arg(long)]
    watch: bool,
    /// Build C and C++ with sanitizers and Rust with overflow checks, and allow more time and memory
    #[arg(long)]
    debug: bool,
    /// Use case files byte for byte, even with CRLF, a byte-order mark, UTF-16 or no final newline
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    /// Do part I of N of the work; `judge report` merges the parts' --json files
    #[arg(long, value_name = "I/N", conflicts_with = "watch", help_heading = "Running")]
    shard: Option<Share>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(args: &Args, typed: &ArgMatches, interrupt: &Arc<Interrupt>) -> Result<Status, Error> {
    args.outputs.check()?;
    if let Some(report) = play(args, interrupt.token())? {
        return args.outputs.deliver(report);
    }
    let options = Options {
        programs: if args.programs.is_empty() && args.bin.is_some() { vec![".".into()] } else { args.programs.clone() },
        bin: args.bin.clone(),
        input: args.input.as_deref().map(|path| read_input(path, args.raw)).transpose()?,
        failed: args.failed,
        verbose: args.verbose,
        commands: args.commands.clone(),
        language: args.lang.clone(),
        against: args.against.clone(),
        fail_fast: args.fail_fast,
        debug: args.debug,
        raw: args.raw,
        strict: args.outputs.strict,
        shard: args.shard,
        verdict_flags: verdict_flags(typed, &["lang", "against", "debug", "raw", "sandbox", "all"]),
    };
    let run_once = |cancel, on_read: OnRead<'_>| {
        let mut shown = None;
        let (setup, progress) = args.running.setup_and_progress(&args.selection, args.overrides.settings(), cancel);
        let setup = Setup { statement_use: StatementUse::Comparison, ..setup };
        let report = commands::run::run(&setup, &options, on_read, &mut |early| {
            events::send_results(&early);
            shown = progress.suspend(|| args.outputs.show(|out| report::terminal(&early, out))).ok().map(|()| early);
        });
        drop((setup, progress));
        let report = report?;
        let Some(shown) = shown else { return args.outputs.deliver(report) };
        args.outputs.show(|out| report::diagnoses(&shown, &report, out))?;
        args.outputs.save(report)
    };
    if !args.watch {
        return run_once(interrupt.token(), &mut drop);
    }
    let in_commands = args.commands.iter().flat_map(|line| NamedProgram::command(line)).map(|program| program.file);
    let reports = args.outputs.files().map(|(path, _)| path.to_owned()).collect();
    watch::watch(args.programs.iter().cloned().chain(in_commands).collect(), reports, interrupt, run_once)
}

/// Runs one program while its input is typed. `None` if the options or the problem need the whole input first.
fn play(args: &Args, cancel: Cancel) -> Result<Option<Report>, Error> {
    let is_reported = events::are_wanted() || args.outputs.files().next().is_some();
    let needs_whole_input = args.watch || args.raw || args.against.is_some() || is_reported;
    let program = match (&args.programs[..], &args.commands[..]) {
        _ if needs_whole_input || !args.input.as_deref().is_some_and(pasted::is_stdin) => return Ok(None),
        ([path], []) => NamedProgram::path(path, args.lang.as_deref())?.with_bin(args.bin.as_deref())?,
        ([], [line]) => NamedProgram::command(line)?,
        _ => return Ok(None),
    };
    let (setup, progress) = args.running.setup_and_progress(&args.selection, args.overrides.settings(), cancel);
    let setup = Setup { statement_use: StatementUse::Comparison, ..setup };
    commands::play::play(&setup, &program, args.debug, |is_interactive| Keyboard::new(&progress, is_interactive))
}

/// A file is read for each run, so that `--watch` sees it change. A pipe can be read only once.
fn read_input(path: &Path, raw: bool) -> Result<(String, Data), Error> {
    Ok(match (pasted::is_stdin(path), path.display().to_string()) {
        (false, name) if path.is_file() => (name, Data::File(path.to_owned())),
        _ => ("stdin".to_owned(), Data::Bytes(pasted::read(path, "input", raw)?.into())),
    })
}
