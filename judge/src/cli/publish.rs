//! `judge statement`.

use super::flags::{Running, Selection};
use super::output::print;
use super::status::Status;
use crate::commands::statement::{self, Output, ProblemSet};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::model::{Report, Settings};
use crate::report;
use std::path::PathBuf;

const STATEMENT_EXAMPLES: &str = "\
Examples:
  judge statement -o set.pdf           the problems in this folder, in the order of problems.yaml
  judge statement -p sum -o sum.html   one problem, with no cover";

#[derive(clap::Args)]
#[command(after_help = STATEMENT_EXAMPLES)]
pub struct StatementArgs {
    /// The .html file to write, or the .pdf, which needs Chromium
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// A problem in the workspace, a package (folder or zip), or a folder of packages
    #[arg(short, long = "problem", value_name = "NAME|PATH")]
    problems: Vec<String>,
    /// The language of the statements, such as sv [default: English, or else the first]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    #[command(flatten)]
    running: Running,
}

pub fn statement(args: &StatementArgs, cancel: Cancel) -> Result<Status, Error> {
    let output = Output::new(&args.output)?;
    let selection = Selection { problems: args.problems.clone(), ..Selection::default() };
    let ProblemSet { lineup, sheets, report } = statement::statement(
        &args.running.setup(&selection, Settings::default(), cancel.clone()),
        args.language.as_deref(),
    )?;
    let rendered = sheets.iter().filter(|sheet| !sheet.parts.is_empty()).count();
    if rendered > 0 {
        output.write(&report::problem_set((!lineup.is_single).then_some(&lineup), &sheets), &cancel)?;
    }
    // Each warning is something that a contestant would see.
    let report = Report { strict: true, ..report };
    print(|out| report::statements(&report, [rendered, sheets.len()], &args.output, out))?;
    Ok(if rendered == 0 { Status::CouldNotJudge } else { Status::of(&report) })
}
