//! Verdicts that parallel load cannot change.

use super::Engine;
use crate::error::Error;
use crate::exec::compile::Program;
use crate::exec::process::{End, Stop};
use crate::judging::case::{CaseJudge, RunLimits, Trial};
use crate::model::{CaseResult, TestCase, Verdict};
use std::sync::Mutex;

/// The shares of the time limit between which shared cores and caches could have decided the verdict.
const NEAR: std::ops::Range<f64> = 0.9..1.5;

/// Judges one program's cases, and runs again, alone, those that load may have swayed.
#[derive(Default)]
pub struct RerunPolicy {
    /// How it ended when alone. An endless loop, or a deadlock, pays for one rerun and no more.
    confirmed: Mutex<Vec<End>>,
}

impl RerunPolicy {
    /// A failure of the judge on this case is its `JE`.
    pub fn judge(
        &self,
        engine: &Engine,
        case_judge: &CaseJudge<'_>,
        program: &Program,
        case: &TestCase,
        terms: RunLimits,
    ) -> Result<CaseResult, Error> {
        let trials = || {
            let first = engine.sharing(|| case_judge.judge(program, case, terms))?;
            let had_company = engine.jobs() > 1 || first.end == End::Stopped(Stop::Starved);
            if !(had_company && self.is_doubtful(&first, terms)) {
                return Ok(first.result);
            }
            let _alone = engine.cores.write().unwrap();
            // Another case may have settled it during the wait.
            if !self.is_doubtful(&first, terms) {
                return Ok(first.result);
            }
            let second = case_judge.judge(program, case, terms)?;
            self.confirmed.lock().unwrap().push(second.end);
            Ok(CaseResult { rerun_alone: true, ..second.result })
        };
        trials().or_else(|error| match error {
            Error::Cancelled => Err(error),
            _ => Ok(CaseResult {
                name: case.name.clone(),
                verdict: Verdict::JudgeError,
                message: error.to_string(),
                ..CaseResult::default()
            }),
        })
    }

    fn is_doubtful(&self, trial: &Trial, terms: RunLimits) -> bool {
        let share = trial.result.cpu_ms / 1000.0 / terms.limits.time.as_secs_f64();
        match trial.end {
            _ if share >= NEAR.end => false,
            End::Stopped(Stop::Starved) => true,
            End::Stopped(Stop::Cpu | Stop::Wall) => {
                trial.result.verdict == Verdict::TimeLimit && !self.confirmed.lock().unwrap().contains(&trial.end)
            }
            _ => NEAR.contains(&share),
        }
    }
}
