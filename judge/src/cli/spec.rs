//! `judge spec`.

use super::flags::{ProblemSource, Running, Selection};
use super::output::{print, print_aside};
use super::status::Status;
use crate::commands::{self, Setup, StatementUse};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::model::{Settings, Source, parse_duration};
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  judge spec                            print a draft for the cases in this folder
  judge spec --write                    ... and save it as input.spec
  judge spec -p contest/a -t 'sample/*' draft from some cases of a package";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: ProblemSource,
    /// Save the draft as input.spec in the problem's folder; nothing is overwritten
    #[arg(long)]
    write: bool,
    /// The same as SOURCE
    #[arg(long = "for", value_name = "SOURCE", conflicts_with = "source")]
    for_source: Option<PathBuf>,
    /// Constraints on the input, in place of the guesses for their names, as in 'n <= 2e5; k >= 2'
    #[arg(long = "where", value_name = "CONSTRAINTS", allow_hyphen_values = true)]
    constraints: Vec<String>,
    /// The problem's statement [default: statement.txt, .md, .html, .tex or .pdf beside the cases]
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Ask this program for the true bounds, instead of the problem's validator
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// How long the validator may be asked
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "2m")]
    duration: Duration,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    running: Running,
}

pub fn spec(args: &Args, cancel: Cancel) -> Result<Status, Error> {
    let flags = Settings {
        validator: args.validator.clone().map(Source::at),
        statement: args.statement.clone(),
        ..Settings::default()
    };
    let setup = args.running.setup(&args.selection, flags, cancel);
    let source = args.source.source.clone().or(args.for_source.clone());
    let setup = Setup { source, statement_use: StatementUse::Everything, ..setup };
    let drafted = commands::spec::spec(&setup, &args.constraints, args.duration, args.write)?;
    // Standard output has only the spec, so that it can be redirected.
    print(|out| out.write_all(drafted.text.as_bytes()))?;
    let next = drafted.next_command;
    let written =
        drafted.written.map(|path| format!("wrote {}; correct its guesses, then run `{next}`", path.display()));
    print_aside(|out| crate::report::notes(drafted.notes.iter().chain(&written), out));
    Ok(if drafted.has_structure { Status::Passed } else { Status::Failed })
}
