//! `judge statement` and `judge export`.

use super::flags::{ProblemSource, Running, Selection};
use super::output::{Outputs, print};
use super::status::Status;
use crate::commands::export::{self, Options};
use crate::commands::statement::{self, Output, ProblemSet};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::formats::export::Target;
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
    #[command(flatten)]
    source: ProblemSource,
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
    let ProblemSet { lineup, sheets, mut report } = statement::statement(
        &args.source.choose_package(args.running.setup(&selection, Settings::default(), cancel.clone())),
        args.language.as_deref(),
    )?;
    let rendered = sheets.iter().filter(|sheet| !sheet.parts.is_empty()).count();
    if rendered > 0 {
        let page = report::problem_set((!lineup.is_single).then_some(&lineup), &sheets);
        report.findings.extend(output.missing_font(&page));
        output.write(&page, &cancel)?;
    }
    // Each warning is something that a contestant would see.
    let report = Report { strict: true, ..report };
    print(|out| report::statements(&report, [rendered, sheets.len()], &args.output, out))?;
    Ok(if rendered == 0 { Status::CouldNotJudge } else { Status::of(&report) })
}

const EXPORT_EXAMPLES: &str = "\
Examples:
  judge export --format domjudge -o dist           a zip for each problem here, contest.yaml and problems.yaml
  judge export --format kattis -p sum -o sum.zip   one problem as a zip; any other name gives a folder
  judge export --format cms -p sum -o tasks/sum    a task for cmsImportTask";

#[derive(clap::Args)]
#[command(after_help = EXPORT_EXAMPLES)]
pub struct ExportArgs {
    #[command(flatten)]
    source: ProblemSource,
    /// The judge that gets the packages: DOMjudge 8.3 and 9.0, or only a later one; Kattis 2025-09; CMS 1.5
    #[arg(long, value_parser = Target::NAMES)]
    format: String,
    /// The zip or the folder to write; it replaces only an earlier export
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// A problem in the workspace, a package (folder or zip), or a folder of packages
    #[arg(short, long = "problem", value_name = "NAME|PATH")]
    problems: Vec<String>,
    /// Write a contest's packages as folders, not zips
    #[arg(long)]
    folders: bool,
    /// Export even if `verify` finds errors in the source
    #[arg(long)]
    allow_errors: bool,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn export(args: &ExportArgs, cancel: Cancel) -> Result<Status, Error> {
    args.outputs.check()?;
    let selection = Selection { problems: args.problems.clone(), ..Selection::default() };
    let options = Options {
        target: &Target::named(&args.format),
        output: &args.output,
        folders: args.folders,
        allow_errors: args.allow_errors,
        strict: args.outputs.strict,
        render: |sheet| report::problem_set(None, std::slice::from_ref(sheet)),
    };
    let setup = args.source.choose_package(args.running.setup(&selection, Settings::default(), cancel));
    let report = export::export(&setup, &options)?;
    drop(setup);
    args.outputs.deliver(report)
}
