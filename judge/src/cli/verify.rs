//! `judge verify`.

use super::events;
use super::flags::{Overrides, ProblemSource, Running, Selection};
use super::output::Outputs;
use super::status::Status;
use crate::commands::verify::{self, Options};
use crate::commands::{Setup, Share, StatementUse};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::model::{Settings, Source};
use crate::report::VerifyStream;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  judge verify                         check the problem in this folder, or all problems in a workspace
  judge verify -p contest --strict     check every package of a contest, and fail on warnings too
  judge verify -p tests --validator v.py    check a plain folder of cases
  judge verify --html report.html      save the full result matrix as an HTML page";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: ProblemSource,
    /// Check the inputs with this program instead of the problem's validator; exit code 0 or 42 means valid
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// The input spec [default: the problem's input.spec]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Skip the remaining cases of a submission that has timed out twice, and list them as not checked
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    /// Do part I of N of the work; `judge report` merges the parts' --json files
    #[arg(long, value_name = "I/N", help_heading = "Running")]
    shard: Option<Share>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn verify(args: &Args, cancel: Cancel) -> Result<Status, Error> {
    args.outputs.check()?;
    let flags = Settings {
        validator: args.validator.clone().map(Source::at),
        spec: args.spec.clone().map(Source::at),
        ..args.overrides.settings()
    };
    let options = Options { share: args.shard, strict: args.outputs.strict, quick: args.quick };
    let mut shown = VerifyStream::default();
    let (setup, progress) = args.running.setup_and_progress(&args.selection, flags, cancel);
    let setup = Setup { statement_use: StatementUse::Everything, ..args.source.choose(setup) };
    let report = verify::verify(&setup, options, &mut |problem| {
        events::send_results(problem);
        // If standard output cannot be written, the summary fails too, and reports that.
        let _ = progress.suspend(|| args.outputs.show(|out| shown.problem(problem, out)));
    });
    drop((setup, progress));
    let report = report?;
    args.outputs.show(|out| shown.finish(&report, out))?;
    args.outputs.save(report)
}
