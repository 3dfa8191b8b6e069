//! Verdicts and scores, as a pure fold over the group tree.

mod fold;
mod grader;
mod moot;

pub use fold::{Grade, grade};
pub use moot::moot_after;
