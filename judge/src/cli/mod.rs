//! The command line: arguments, settings and the exit status.

mod authoring;
mod doctor;
mod flags;
mod interrupt;
mod list;
mod merge;
mod output;
mod run;
mod search;
mod session;
mod status;
mod verify;
mod watch;

use crate::engine::prepare;
use crate::exec::{compile, process};
use crate::{formats, report};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use status::Status;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  judge run sol.cpp                 judge a program on the cases in this folder
  judge run sol.cpp -p contest/a    ... or on a package, a zip or another folder
  judge stress sol.cpp              search for a small input that it fails
  judge verify                      check a problem's data, validators and submissions

Exit status: 0 all is well, 1 something failed, 2 could not judge, 130 interrupted.";

/// A local judge for competitive programming
#[derive(Parser)]
#[command(name = "judge", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge programs on the cases, and show what differs
    Run(run::Args),
    /// Show the problems, cases, limits and comparison that `run` would use
    List(list::Args),
    /// Check a problem's data, validators and labelled submissions
    Verify(verify::Args),
    /// Write the generated cases and their answers
    Gen(authoring::GenArgs),
    /// Search for an input that a program fails, and shrink it
    Stress(search::StressArgs),
    /// Find the bugs that the test data would let through
    Audit(search::AuditArgs),
    /// Start a small problem that already passes `verify`
    New(authoring::NewArgs),
    /// Merge saved results and render them
    Report(merge::Args),
    /// Show the toolchains, the sandbox level and the cache
    Doctor,
    /// Empty the cache
    Clean,
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
}

/// The judge could not do its job.
#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Package(#[from] formats::Error),
    #[error(transparent)]
    Languages(#[from] compile::TableError),
    #[error(transparent)]
    Process(#[from] crate::error::Error),
    #[error(transparent)]
    Prepare(#[from] prepare::Error),
    #[error(transparent)]
    Merge(#[from] crate::commands::shard::Error),
}

pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Err(error) = process::raise_open_file_limit() {
        return ExitCode::from(complain(error.into()) as u8);
    }
    let interrupt = interrupt::Interrupt::install();
    let outcome = match &cli.command {
        Command::Run(args) => run::run(args, matches.subcommand_matches("run").unwrap_or(&matches), &interrupt),
        Command::List(args) => list::list(args),
        Command::Verify(args) => verify::verify(args, interrupt.token()),
        Command::Gen(args) => authoring::generate(args, interrupt.token()),
        Command::Stress(args) => search::stress(args, interrupt.token()),
        Command::Audit(args) => search::audit(args, interrupt.token()),
        Command::New(args) => authoring::new(args),
        Command::Report(args) => merge::report(args),
        Command::Doctor => doctor::doctor(interrupt.token()),
        Command::Clean => doctor::clean(),
        Command::Completions { shell } => completions(*shell),
    };
    let status = if interrupt.has_come() { Status::Interrupted } else { outcome.unwrap_or_else(complain) };
    ExitCode::from(status as u8)
}

fn complain(error: Error) -> Status {
    let _ = report::error(&error.to_string(), &mut anstream::stderr());
    Status::CouldNotJudge
}

fn completions(shell: clap_complete::Shell) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
    output::print(|out| out.write_all(&script))?;
    Ok(Status::Passed)
}
