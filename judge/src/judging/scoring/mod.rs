//! Verdicts and scores, as a pure fold over the group tree.

mod fold;
mod grader;
mod label;
mod skipping;
#[cfg(test)]
mod tests;

pub use fold::grade;
pub use label::{Unmet, derive_time_limit, is_partial, is_perfect, time_bounds, unmet};
pub use skipping::skippable_after;
