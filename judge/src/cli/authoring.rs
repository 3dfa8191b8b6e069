//! `judge gen` and `judge new`.

use super::flags::{Running, Selection};
use super::output::{self, Outputs};
use super::session::Session;
use super::{Error, Status};
use crate::commands::generate::{self, Mode, Scaffold, ScaffoldError};
use crate::exec::process::Cancel;
use crate::formats::{self, Settings};
use crate::model::{NotChecked, Report, Workflow};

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
    /// Also overwrite files that were edited, or that gen did not make
    #[arg(long, conflicts_with = "check")]
    force: bool,
    /// A problem of the workspace, a folder with a problem.toml, or a folder of those
    #[arg(short, long = "problem", value_name = "NAME|PATH")]
    problems: Vec<String>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn generate(args: &GenArgs, cancel: Cancel) -> Result<Status, Error> {
    args.outputs.check()?;
    let mut session = Session::open()?;
    let locations = formats::locate(&args.problems, &[])?;
    let mut loaded = session.load(&locations, &Settings::default(), &Selection::default())?;
    if let Some((_, error)) = loaded.broken.pop_if(|_| locations.len() == 1) {
        return Err(error.into());
    }
    let engine = session.engine(&args.running, cancel)?;
    let mode = match (args.check, args.force) {
        (true, _) => Mode::Check,
        (_, true) => Mode::Force,
        _ => Mode::Write,
    };
    let mut report = Report::new(Workflow::Gen);
    for (problem, error) in loaded.broken {
        report.not_checked.push(NotChecked { problem, what: "the problem".into(), why: error.to_string() });
    }
    for problem in &loaded.problems {
        generate::generate(&engine, problem, mode, session.scratch(), &mut report)?;
    }
    if is_idle(&report) && report.not_checked.is_empty() {
        report
            .notes
            .push("there is nothing to generate: no case is under [generated], and none lacks an answer".into());
    }
    session.conclude(&engine, &mut report);
    args.outputs.deliver(&report)
}

fn is_idle(report: &Report) -> bool {
    report.files.is_empty() && report.findings.iter().all(|it| it.severity != crate::model::Severity::Error)
}

/// The exit status, before findings are counted.
pub fn status(report: &Report) -> Status {
    if is_idle(report) || !report.not_checked.is_empty() { Status::CouldNotJudge } else { Status::Passed }
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// The problem's folder: problems/NAME in a workspace, and NAME anywhere else
    name: String,
}

pub fn new(args: &NewArgs) -> Result<Status, Error> {
    let refusal = |error: ScaffoldError| Error::Usage(error.to_string());
    let scaffold = Scaffold::new(&args.name).map_err(refusal)?;
    scaffold.write().map_err(refusal)?;
    let (name, root, data) = (&args.name, scaffold.root.display(), scaffold.data.display());
    output::print(|out| {
        writeln!(out, "Wrote a small problem to {root}, with its cases in {data}. Make it yours, then:\n")?;
        writeln!(out, "  judge gen -p {name}      write the generated cases and missing answers")?;
        writeln!(out, "  judge verify -p {name}   check the data, the validator and the submissions")
    })?;
    Ok(Status::Passed)
}
