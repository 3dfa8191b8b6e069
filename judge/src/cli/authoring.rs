//! `judge gen` and `judge new`.

use super::flags::{Running, Selection};
use super::output::{self, Outputs};
use super::status::Status;
use crate::commands::generate::{self, Mode, Scaffold, ScaffoldError};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::model::{Settings, Source};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  judge gen           write the cases under [generated] in problem.toml, and any missing answers
  judge gen --check   fail unless the files on disk are what `judge gen` would write";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct GenArgs {
    /// Only compare, and change nothing
    #[arg(long)]
    check: bool,
    /// Also overwrite files that were edited, or that gen did not write
    #[arg(long, conflicts_with = "check")]
    force: bool,
    /// A problem in the workspace, a folder with a problem.toml, or a folder of such problems
    #[arg(short, long = "problem", value_name = "NAME|PATH")]
    problems: Vec<String>,
    /// The input spec [default: the problem's input.spec]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn generate(args: &GenArgs, cancel: Cancel) -> Result<Status, Error> {
    args.outputs.check()?;
    let mode = match (args.check, args.force) {
        (true, _) => Mode::Check,
        (_, true) => Mode::Force,
        _ => Mode::Write,
    };
    let selection = Selection { problems: args.problems.clone(), ..Selection::default() };
    let flags = Settings { spec: args.spec.clone().map(Source::at), ..Settings::default() };
    let report = generate::generate(&args.running.setup(&selection, flags, cancel), mode)?;
    args.outputs.deliver(report)
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// The problem's folder: problems/NAME in a workspace, and NAME anywhere else
    name: String,
}

pub fn new(args: &NewArgs) -> Result<Status, Error> {
    let usage = |error: ScaffoldError| Error::Usage(error.to_string());
    let scaffold = Scaffold::new(&args.name).map_err(usage)?;
    scaffold.write().map_err(usage)?;
    let (name, root, data) = (&args.name, scaffold.root.display(), scaffold.data.display());
    output::print(|out| {
        writeln!(out, "Wrote a small problem to {root}, with its cases in {data}. Edit it, then run:\n")?;
        writeln!(out, "  judge gen -p {name}      write the generated cases and missing answers")?;
        writeln!(out, "  judge verify -p {name}   check the data, the spec and the submissions")
    })?;
    Ok(Status::Passed)
}
