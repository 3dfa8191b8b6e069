//! The exit status. Where two apply, the higher wins.

use crate::model::{Report, Run, Severity, Verdict, Workflow};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    CouldNotJudge = 2,
    Interrupted = 130,
}

impl Status {
    /// From the report alone, so that a saved one gives the same.
    pub fn of(report: &Report) -> Self {
        let counts = |severity| severity == Severity::Error || (report.strict && severity == Severity::Warning);
        let findings =
            if report.findings.iter().any(|finding| counts(finding.severity)) { Self::Failed } else { Self::Passed };
        let own = match report.command {
            _ if report.shard.is_some() => Self::of_shard(report),
            Workflow::Run if !report.not_checked.is_empty() => Self::CouldNotJudge,
            Workflow::Run => report.runs.iter().map(Self::of_run).max().unwrap_or(Self::CouldNotJudge),
            Workflow::Verify => super::verify::status(report),
            Workflow::Gen => super::authoring::status(report),
            Workflow::Stress | Workflow::Audit => super::search::status(report),
        };
        own.max(findings)
    }

    /// A shard answers only for its own part, and having none is no fault.
    fn of_shard(report: &Report) -> Self {
        if report.command == Workflow::Verify {
            let has_error = report.findings.iter().any(|finding| finding.severity == Severity::Error);
            return if has_error { super::verify::status(report) } else { Self::Passed };
        }
        let unjudged = report.not_checked.iter().any(|it| it.what != crate::commands::shard::THE_REST);
        let failed = |run: &&Run| run.verdict != Verdict::Skipped || run.message.is_some();
        let worst = report.runs.iter().filter(failed).map(Self::of_run).max().unwrap_or(Self::Passed);
        if unjudged { Self::CouldNotJudge } else { worst }
    }

    fn of_run(run: &Run) -> Self {
        match run.verdict {
            _ if run.cases.iter().any(|case| case.verdict == Verdict::JudgeError) => Self::CouldNotJudge,
            Verdict::JudgeError | Verdict::Unchecked | Verdict::Skipped => Self::CouldNotJudge,
            _ if crate::judging::scoring::is_perfect(run) => Self::Passed,
            _ => Self::Failed,
        }
    }
}
