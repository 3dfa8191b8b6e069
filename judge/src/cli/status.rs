//! The exit status. Where two apply, the higher wins.

use crate::judging::scoring::is_perfect;
use crate::model::{Audit, Report, Run, Severity, Verdict, Workflow};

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
        let severities = report.findings.iter().map(|finding| match finding.severity {
            _ if finding.code.prevents_judging() => Self::CouldNotJudge,
            Severity::Error => Self::Failed,
            Severity::Warning if report.strict => Self::Failed,
            Severity::Warning | Severity::Note => Self::Passed,
        });
        let own = match report.command {
            Workflow::Run => Self::of_runs(report),
            Workflow::Verify => Self::of_verification(report),
            Workflow::Gen if report.generated_nothing() || !report.not_checked.is_empty() => Self::CouldNotJudge,
            Workflow::Gen | Workflow::Statement | Workflow::Export => Self::Passed,
            Workflow::Stress | Workflow::Audit => Self::of_search(report),
        };
        let unchecked = if report.strict && report.has_unchecked_part() { Self::Failed } else { Self::Passed };
        severities.fold(own.max(unchecked), Self::max)
    }

    fn of_runs(report: &Report) -> Self {
        if report.has_unchecked_part() {
            return Self::CouldNotJudge;
        }
        if report.shard.is_none() {
            let of_run = |run: &Run| match run.verdict {
                Verdict::Unchecked if run.has_other_answer() => Self::CouldNotJudge,
                Verdict::Unchecked if report.output_only && !report.strict => Self::Passed,
                _ => Self::of_run(run),
            };
            return report.runs.iter().map(of_run).max().unwrap_or(Self::CouldNotJudge);
        }
        // A shard is responsible only for its own part, which may be empty.
        let failed = report.runs.iter().filter(|run| run.verdict != Verdict::Skipped || run.message.is_some());
        failed.map(Self::of_run).max().unwrap_or(Self::Passed)
    }

    fn of_run(run: &Run) -> Self {
        match run.verdict {
            _ if run.has_judge_error() => Self::CouldNotJudge,
            Verdict::Unchecked | Verdict::Skipped => Self::CouldNotJudge,
            _ if is_perfect(run) => Self::Passed,
            _ => Self::Failed,
        }
    }

    fn of_verification(report: &Report) -> Self {
        // In a shard, a `JE` with no error may be on an invalid input that another shard reports.
        let has_judge_error =
            report.runs.iter().any(Run::has_judge_error) && (report.shard.is_none() || report.has_error());
        if has_judge_error || report.verified_nothing() { Self::CouldNotJudge } else { Self::Passed }
    }

    fn of_search(report: &Report) -> Self {
        if report.not_checked.iter().any(|entry| entry.kind.is_some()) {
            return Self::CouldNotJudge;
        }
        let runs = report.runs.iter().map(|run| match run.verdict {
            Verdict::Accepted => Self::Passed,
            Verdict::Unchecked
                if run.message.is_none() && report.stress.iter().any(|stress| stress.slowest.is_some()) =>
            {
                Self::Passed
            }
            Verdict::Unchecked | Verdict::Skipped => Self::CouldNotJudge,
            _ => Self::Failed,
        });
        runs.chain(report.audits.iter().map(Self::of_audit)).max().unwrap_or(Self::CouldNotJudge)
    }

    fn of_audit(audit: &Audit) -> Self {
        // Survivors that were tried on no new input prove nothing.
        let has_searched = !audit.gaps.is_empty() || !audit.undecided.is_empty() || audit.unsearched == 0;
        if audit.has_proven_dispute() || audit.rejections().next().is_some() {
            Self::Failed
        } else if audit.judged() > 0 && has_searched && audit.disputes.is_empty() {
            Self::Passed
        } else {
            Self::CouldNotJudge
        }
    }
}
