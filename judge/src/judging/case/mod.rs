//! One program on one case.
//!
//! `CaseJudge` runs the program and checks its output, which gives a `Measurement`. `classify` is the only way from a
//! measurement to a verdict.

mod checking;
mod content;
mod conversation;
mod evidence;
mod execution;
mod hint;
mod interaction;
mod judge;
mod measurement;
mod run;
mod verdict;

pub use content::{Content, Normalize, data_size};
pub use conversation::Player;
pub use execution::Execution;
pub use judge::{CaseJudge, Checkers, Solution};
pub use measurement::{Measurement, RunLimits, SanitizerReport};
pub use verdict::classify;
