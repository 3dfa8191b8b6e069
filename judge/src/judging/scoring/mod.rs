//! Pure functions of results: verdicts and scores, labels, and the time limit.

mod fold;
mod grader;
mod label;
mod skipping;
#[cfg(test)]
mod tests;
mod timing;

pub use fold::grade;
pub use grader::{NO_GRADER, RunGrader};
pub use label::{Unmet, is_partial, is_perfect, unmet};
pub use skipping::Skippable;
pub use timing::{RequiredTime, is_clearly_slow, limit_for, required_time, slowest_timeouts};
