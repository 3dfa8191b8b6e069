//! The pool, the order of work, stopping, reruns and progress. Every workflow builds, runs and checks through here.

mod attempt;
mod docket;
mod engine;
mod steady;
mod tools;

pub use attempt::{Attempt, Policy};
pub use docket::Docket;
pub use engine::Engine;
pub use steady::Steady;
pub use tools::Rejection;
