//! `judge verify`.

use super::flags::{Overrides, Running, Selection};
use super::output::Outputs;
use super::session::Session;
use super::{Error, Status};
use crate::commands::shard::{Fingerprints, Share, VerifyShard};
use crate::commands::verify::{assemble, gather, toolchains};
use crate::exec::process::Cancel;
use crate::formats::{self, Settings};
use crate::model::{Finding, Report, Source, Verdict};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  judge verify                         check the problem in this folder, or all of a workspace
  judge verify -p contest --strict     check every package of a contest, and fail on warnings too
  judge verify -p tests --validator v.py    check a plain folder of cases
  judge verify --html report.html      keep the whole matrix as a page";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Check the inputs with this program, in place of the problem's own; it accepts with exit code 0 or 42
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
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
    let mut session = Session::open()?;
    let locations = formats::locate(&args.selection.problems, &[])?;
    let flags = Settings { validator: args.validator.clone().map(Source::at), ..args.overrides.settings() };
    let loaded = session.load(&locations, &flags, &args.selection)?;
    let engine = session.engine(&args.running, cancel)?;
    let broken: Vec<_> = loaded.broken.iter().map(|(name, error)| error.finding(name)).collect();
    let mut report = if let Some(share) = args.shard {
        let mut prints =
            Fingerprints::new(&[("--strict", args.outputs.strict)], locations.len(), loaded.problems.len());
        loaded.problems.iter().try_for_each(|problem| prints.add_package(&engine, problem))?;
        let shard = VerifyShard::new(share, prints, &loaded.problems);
        let toolchains = toolchains(&engine, &loaded.problems)?;
        let gathered = gather(&engine, session.scratch(), loaded.problems, &|problem, unit| shard.has(problem, unit))?;
        shard.wrap(gathered, broken, toolchains)?
    } else {
        let mut report = assemble(gather(&engine, session.scratch(), loaded.problems, &|_, _| true)?);
        report.findings.extend(broken);
        report
    };
    session.conclude(&engine, &mut report);
    // Each file that was read as if it were clean has a finding of its own.
    let mended = engine.normalizing_note();
    report.notes.retain(|note| Some(note) != mended.as_ref());
    args.outputs.deliver(&report)
}

/// The exit status, before findings are counted.
pub fn status(report: &Report) -> Status {
    let unjudged = [Finding::UNREADABLE_PROBLEM, Finding::NO_CASES, Finding::JUDGE_ERROR];
    let mut verdicts =
        report.runs.iter().flat_map(|run| run.cases.iter().map(|case| case.verdict).chain([run.verdict]));
    let failed = report.findings.iter().any(|finding| unjudged.contains(&&*finding.code));
    if failed || report.verified_nothing() || verdicts.any(|verdict| verdict == Verdict::JudgeError) {
        Status::CouldNotJudge
    } else {
        Status::Passed
    }
}
