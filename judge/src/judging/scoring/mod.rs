//! Pure functions of results: verdicts and scores, labels, and the time limit.

mod fold;
mod grader;
mod label;
mod skipping;
#[cfg(test)]
mod tests;
mod timing;

pub use fold::{SCORE_SLACK, grade};
pub use grader::{NO_GRADER, RunGrader};
pub use label::{Unmet, is_partial, is_perfect, unmet};
pub use skipping::{Skippable, left_without_points};
pub use timing::{RequiredTime, is_clearly_slow, limit_for, required_time, slowest_timeouts};
