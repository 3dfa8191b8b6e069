//! The pool, the order of work, stopping, reruns and progress. Every workflow builds, runs and checks through here.

mod context;
mod pool;
pub mod prepare;
mod rerun;
mod submission;
mod tools;

pub use context::ProblemContext;
pub use pool::Engine;
pub use rerun::RerunPolicy;
pub use submission::{Policy, SubmissionRun};
pub use tools::Rejection;
