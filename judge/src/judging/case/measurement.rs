//! The record of a run, which does not depend on the time limit.

use crate::exec::process::{Bounds, End, RunStats};
use crate::judging::checker::CheckResult;
use crate::model::{CaseResult, Detail, Limits, Text, Verdict};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// By default a program runs to this multiple of its time limit, which tells a near miss from an endless loop.
const OVERRUN: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunLimits {
    /// The limits that decide the verdict.
    pub limits: Limits,
    /// The CPU time at which the program is stopped.
    pub stop_at: Duration,
    /// Run the program again, alone, if parallel load may have decided the verdict.
    pub may_rerun: bool,
    /// Keep this many bytes of each text of a run, even of one that passes.
    pub in_full: Option<usize>,
}

impl RunLimits {
    pub fn new(limits: Limits) -> Self {
        Self::with_overrun(limits, OVERRUN)
    }

    /// Stops the program at this multiple of its time limit.
    pub fn with_overrun(limits: Limits, factor: f64) -> Self {
        Self { limits, stop_at: limits.time.mul_f64(factor), may_rerun: true, in_full: None }
    }

    /// One run that is stopped at the time limit, where a narrow timeout does not matter.
    pub fn quick(limits: Limits) -> Self {
        Self { limits, stop_at: limits.time, may_rerun: false, in_full: None }
    }

    pub(super) fn bounds(self) -> Bounds {
        let bounds = Bounds::of(Limits { time: self.stop_at, ..self.limits });
        let stderr = self.in_full.unwrap_or(bounds.stderr);
        Bounds { wall: bounds.wall.max(elapsed_limit(self.limits)), stderr, ..bounds }
    }
}

/// The limit on `Usage::elapsed`. It follows from the time limit alone, wherever the program is stopped.
pub(super) fn elapsed_limit(limits: Limits) -> Duration {
    Bounds::of(Limits { time: limits.time.mul_f64(OVERRUN), ..limits }).wall
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    /// One, unless the problem is multi-pass.
    pub(super) passes: Vec<Pass>,
    /// For the last pass.
    pub(super) evidence: Option<Box<Evidence>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pass {
    pub usage: Usage,
    /// The result if the program was in time.
    pub outcome: CheckResult,
    /// The interactor had to be stopped, so the program may have been waiting for it.
    pub interactor_hung: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Usage {
    pub end: End,
    pub cpu: Duration,
    pub wall: Duration,
    /// Time spent computing or asleep. Unlike `wall`, it does not grow with the machine's load.
    pub elapsed: Duration,
    pub memory: u64,
    pub output_size: u64,
}

impl Usage {
    pub fn new(stats: &RunStats, output_size: u64) -> Self {
        let RunStats { end, cpu, wall, asleep, memory, .. } = *stats;
        Self { end, cpu, wall, elapsed: wall.min(cpu + asleep), memory, output_size }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Evidence {
    pub detail: Detail,
    /// For `Pass::outcome`.
    pub hint: Option<String>,
    pub hint_is_from_sanitizer: bool,
    /// For a timeout while waiting.
    pub waiting_hint: Option<String>,
    /// For a timeout while computing.
    pub slowness_hint: Option<String>,
}

impl Measurement {
    /// How the program's last pass ended.
    pub fn end(&self) -> End {
        self.passes.last().expect("a measurement has a pass").usage.end
    }

    pub fn has_judge_error(&self) -> bool {
        self.passes.iter().any(|pass| pass.outcome.verdict == Verdict::JudgeError)
    }

    pub fn sanitizer_report(&self) -> Option<SanitizerReport> {
        let evidence = self.evidence.as_ref().filter(|evidence| evidence.hint_is_from_sanitizer)?;
        let stderr = evidence.detail.texts.as_ref().and_then(|texts| texts.stderr.clone());
        Some(SanitizerReport { hint: evidence.hint.clone()?, stderr })
    }
}

pub struct SanitizerReport {
    hint: String,
    /// It is kept only where `Texts` are.
    stderr: Option<Text>,
}

impl SanitizerReport {
    /// Adds this to the result of the ordinary run, which has crashed on the same case.
    pub fn explain(self, result: &mut CaseResult) {
        result.hint = Some(self.hint);
        if let Some(texts) = result.detail.as_mut().and_then(|detail| detail.texts.as_mut()) {
            Arc::make_mut(texts).sanitizer = self.stderr;
        }
    }
}
