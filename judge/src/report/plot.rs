//! The geometry of the HTML report's plot of run times and the time limit.

use crate::model::{Run, Verdict};
use std::collections::BTreeSet;

/// The plot's width in its own units, which are tenths of a percent.
const WIDTH: f64 = 1000.0;

pub struct Plot {
    /// The time at the right edge.
    span_ms: f64,
}

impl Plot {
    /// Wide enough for every limit and every time, up to four times the limit.
    pub fn of(runs: &[&Run]) -> Self {
        let limit = runs.iter().map(|run| run.time_limit_ms).fold(1.0, f64::max);
        let slowest = runs.iter().flat_map(|run| &run.cases).map(|case| case.cpu_ms).fold(0.0, f64::max);
        Self { span_ms: (1.02 * slowest).clamp(1.1 * limit, 4.0 * limit) }
    }

    pub fn limit(&self, run: &Run) -> u32 {
        self.x(run.time_limit_ms)
    }

    /// Axis ticks at round times, each with its position in percent.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let unit = 10_f64.powf((self.span_ms / 6.0).log10().floor());
        let step = unit * [1.0, 2.0, 5.0].into_iter().find(|step| self.span_ms / (step * unit) <= 6.0).unwrap_or(10.0);
        let times = (0..=6).map(|at| f64::from(at) * step).filter(|&ms| ms < 0.95 * self.span_ms);
        times.map(|ms| (f64::from(self.x(ms)) / 10.0, format!("{} s", (ms * 10.0).round() / 10_000.0))).collect()
    }

    /// An SVG path with a dot for each case that did not fail.
    pub fn dots(&self, run: &Run) -> String {
        self.places(run, |verdict| !verdict.is_failure()).iter().map(|x| format!("M{x} 10h0")).collect()
    }

    /// An SVG path with a bar for each case that failed.
    pub fn bars(&self, run: &Run) -> String {
        self.places(run, Verdict::is_failure).iter().map(|x| format!("M{x} 4v12")).collect()
    }

    fn places(&self, run: &Run, wanted: fn(Verdict) -> bool) -> BTreeSet<u32> {
        let cases = run.cases.iter().filter(|case| case.verdict != Verdict::Skipped && wanted(case.verdict));
        cases.map(|case| self.x(case.cpu_ms)).collect()
    }

    fn x(&self, ms: f64) -> u32 {
        (WIDTH * ms / self.span_ms).round().min(WIDTH) as u32
    }
}
