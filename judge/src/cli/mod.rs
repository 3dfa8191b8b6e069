//! The command line: arguments, settings and the exit status.

mod authoring;
mod bundle;
mod events;
mod flags;
mod interrupt;
mod keyboard;
mod merge;
mod output;
mod pasted;
mod publish;
mod round;
mod run;
mod search;
mod spec;
mod status;
mod verify;
mod watch;

use crate::commands::list::Listed;
use crate::commands::{NamedProgram, Setup, StatementUse};
use crate::error::{Error, IoContext};
use crate::exec::process::{self, Cancel};
use crate::model::{Role, Settings, show_size};
use crate::report::StreamEvent;
use crate::{commands, report};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use flags::{Overrides, Running, Selection};
use output::{print, print_error};
use status::Status;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  judge run sol.cpp                 judge a program on the cases in this folder
  judge run sol.cpp -p contest/a    ... or on a package, a zip or another folder
  judge listen                      take a contest's samples from the browser
  judge stress sol.cpp              search for a small input that it fails
  judge bundle sol.cpp --copy       copy the one file to submit
  judge verify                      check a problem's data, validators and submissions

Exit status: 0 everything passed, 1 something failed, 2 could not judge, 130 interrupted.";

/// A local judge for competitive programming
#[derive(Parser)]
#[command(name = "judge", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON event a line, for an editor
    #[arg(long, global = true, help_heading = "For editors")]
    events: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Judge programs on the cases, and show what differs
    Run(run::Args),
    /// Show the problems, cases, limits and comparison that `run` would use
    List {
        /// The program whose name and folder choose the problem and the cases
        #[arg(value_name = "PROGRAM")]
        program: Option<PathBuf>,
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        overrides: Overrides,
    },
    /// Receive problems and contests from the Competitive Companion browser extension
    Listen(round::ListenArgs),
    /// Save a pasted case or statement, or start a checker or an interactor
    Add(round::AddArgs),
    /// Make the one file to submit, with your library inlined, and check it on the cases
    Bundle(bundle::Args),
    /// Check a problem's data, validators and labelled submissions
    Verify(verify::Args),
    /// Write the generated cases and their answers
    Gen(authoring::GenArgs),
    /// Search for an input that a program fails, and shrink it
    Stress(search::StressArgs),
    /// Find the bugs that the test data would miss
    Audit(search::AuditArgs),
    /// Draft an input spec from the cases
    Spec(spec::Args),
    /// Start a small problem that already passes `verify`
    New(authoring::NewArgs),
    /// Render the statements as one HTML page or PDF
    Statement(publish::StatementArgs),
    /// Write DOMjudge or Kattis packages, and check that they judge as their source does
    Export(publish::ExportArgs),
    /// Merge saved results and render them
    Report(merge::Args),
    /// Show the toolchains, the sandbox level and the cache
    Doctor,
    /// Empty the cache
    Clean,
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
    /// Write the man pages
    Man {
        /// Where to write them, such as ~/.local/share/man/man1
        folder: PathBuf,
    },
}

pub fn main() -> ExitCode {
    let status = match Cli::command().try_get_matches() {
        Ok(matches) => carry_out(&matches),
        // An editor can then tell a mistake in its arguments from a judge that is too old to have events.
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "--events") => {
            events::start();
            print_error(Error::Usage(error.to_string().trim_start_matches("error: ").trim_end().to_owned()))
        }
        Err(error) => error.exit(),
    };
    events::end(status as u8);
    ExitCode::from(status as u8)
}

fn carry_out(matches: &ArgMatches) -> Status {
    let cli = Cli::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    let interrupt = interrupt::Interrupt::install();
    if cli.events {
        events::start();
    }
    if let Err(error) = process::raise_open_file_limit() {
        return print_error(error);
    }
    let typed = matches.subcommand().map_or(matches, |(_, typed)| typed);
    let outcome = match &cli.command {
        Command::Run(args) => run::run(args, typed, &interrupt),
        Command::List { program, selection, overrides } => {
            list(program.as_deref(), selection, overrides, interrupt.token())
        }
        Command::Listen(args) => round::listen(args, &interrupt.token()),
        Command::Add(args) => round::add(args, &interrupt.token()),
        Command::Bundle(args) => bundle::bundle(args, interrupt.token()),
        Command::Verify(args) => verify::verify(args, interrupt.token()),
        Command::Gen(args) => authoring::generate(args, interrupt.token()),
        Command::Stress(args) => search::stress(args, typed, &interrupt),
        Command::Audit(args) => search::audit(args, interrupt.token()),
        Command::Spec(args) => spec::spec(args, interrupt.token()),
        Command::New(args) => authoring::new(args, interrupt.token()),
        Command::Statement(args) => publish::statement(args, interrupt.token()),
        Command::Export(args) => publish::export(args, interrupt.token()),
        Command::Report(args) => merge::report(args),
        Command::Doctor => doctor(interrupt.token()),
        Command::Clean => clean(),
        Command::Completions { shell } => completions(*shell),
        Command::Man { folder } => man(folder),
    };
    if interrupt.was_received() { Status::Interrupted } else { outcome.unwrap_or_else(print_error) }
}

fn list(program: Option<&Path>, selection: &Selection, overrides: &Overrides, cancel: Cancel) -> Result<Status, Error> {
    let setup = Running::default().setup(selection, overrides.settings(), cancel);
    let setup = Setup { statement_use: StatementUse::Comparison, roles: Role::ALL.into(), ..setup };
    let program = program.map(|path| NamedProgram::path(path, None)).transpose()?;
    let Listed { loaded, statement_notes, solution } = commands::list::list(&setup, program.as_ref())?;
    if events::are_wanted() {
        commands::list::case_lists(&loaded).for_each(|list| events::send(StreamEvent::Cases(&list)));
        solution.iter().for_each(|solution| events::send(StreamEvent::Solution(solution)));
    }
    let problems = loaded.selected(&setup);
    print(|out| report::list(&problems, out))?;
    print(|out| report::notes(loaded.choices.iter().flat_map(|choice| &choice.notes).chain(&statement_notes), out))?;
    let status = if problems.iter().any(|it| it.cases.is_empty()) { Status::CouldNotJudge } else { Status::Passed };
    Ok(loaded.unreadable.iter().map(|(_, error)| print_error(error.clone().into())).fold(status, Status::max))
}

fn doctor(cancel: Cancel) -> Result<Status, Error> {
    let diagnosis =
        commands::doctor::doctor(&Running::default().setup(&Selection::default(), Settings::default(), cancel))?;
    print(|out| report::doctor(&diagnosis, out))?;
    Ok(Status::Passed)
}

fn clean() -> Result<Status, Error> {
    let (location, freed) = commands::doctor::clean()?;
    print(|out| writeln!(out, "freed {} in {}", show_size(freed), location.display()))?;
    Ok(Status::Passed)
}

fn completions(shell: clap_complete::Shell) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
    print(|out| out.write_all(&script))?;
    Ok(Status::Passed)
}

fn man(folder: &Path) -> Result<Status, Error> {
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
    written.context(|| format!("write the man pages in {}", folder.display()))?;
    print(|out| writeln!(out, "wrote the man pages in {}", folder.display()))?;
    Ok(Status::Passed)
}
