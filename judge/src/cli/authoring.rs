//! `judge gen` and `judge new`.

use super::flags::{ProblemSource, Running, Selection, choice};
use super::output::{self, Outputs};
use super::status::Status;
use crate::commands::generate::{self, Mode, Scaffold, Template};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::model::{Settings, Source};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  judge gen                write the cases that the problem describes, and any missing answers
  judge gen -t secret/big  generate only these cases again
  judge gen --check        fail unless the files on disk are what `judge gen` would write";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct GenArgs {
    #[command(flatten)]
    source: ProblemSource,
    /// Only compare, and change nothing
    #[arg(long)]
    check: bool,
    /// Also overwrite files that were edited, or that gen did not write
    #[arg(long, conflicts_with = "check")]
    force: bool,
    /// A problem in the workspace, a problem's folder in any format, or a folder of those
    #[arg(short, long = "problem", value_name = "NAME|PATH")]
    problems: Vec<String>,
    /// Only the cases whose name matches, such as 3, a or 'secret/big*'; they are generated even if nothing has changed
    #[arg(short, long = "test", value_name = "GLOB")]
    tests: Vec<String>,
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
    let setup = args.source.choose_package(args.running.setup(&selection, flags, cancel));
    let report = generate::generate(&setup, &args.tests, mode)?;
    drop(setup);
    args.outputs.deliver(report)
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// The problem's folder: problems/NAME in a workspace, and NAME anywhere else
    name: String,
    /// The language of its programs
    #[arg(long, value_name = "LANGUAGE", default_value = "python", value_parser = choice(&[("python", ".py"), ("cpp", ".cpp")]))]
    lang: &'static str,
    /// Several outputs are right, and a checker decides
    #[arg(long)]
    checker: bool,
    /// Programs talk to an interactor
    #[arg(long, conflicts_with = "checker")]
    interactor: bool,
    /// Solutions are functions, which a grader calls
    #[arg(long, conflicts_with_all = ["checker", "interactor"])]
    grader: bool,
    /// Two groups of cases, each with its own points
    #[arg(long)]
    subtasks: bool,
}

pub fn new(args: &NewArgs, cancel: Cancel) -> Result<Status, Error> {
    let scaffold = Scaffold::new(&args.name)?;
    scaffold.write(Template {
        extension: args.lang,
        has_checker: args.checker,
        has_interactor: args.interactor,
        has_grader: args.grader,
        has_subtasks: args.subtasks,
    })?;
    let (name, root, data) = (&args.name, scaffold.root.display(), scaffold.data.display());
    let selection = Selection { problems: vec![format!("./{root}")], ..Selection::default() };
    let mut setup = Running::default().setup(&selection, Settings::default(), cancel);
    // Its programs are our own.
    setup.is_trusted = true;
    let generated = generate::generate(&setup, &[], Mode::Write);
    drop(setup);
    output::print(|out| {
        writeln!(out, "Wrote a small problem to {root}, with its cases in {data}. Edit it, then run:\n")?;
        writeln!(out, "  judge gen -p {name}      write the generated cases and missing answers")?;
        writeln!(out, "  judge verify -p {name}   check the data, the spec and the submissions")?;
        if !generated.is_ok_and(|report| Status::of(&report) == Status::Passed) {
            writeln!(out, "\nIts generated cases could not be written yet; `judge gen` says why.")?;
        }
        Ok(())
    })?;
    Ok(Status::Passed)
}
