//! Runs programs for the commands: the pool, a problem's own programs, the store of measured runs and the time limit.

mod bounds_log;
mod cases;
mod context;
mod diagnosis;
mod drafting;
mod generation;
mod hashes;
mod junk;
mod keys;
mod overlap;
mod pool;
mod queue;
mod rerun;
mod spec;
mod store;
mod submission;
pub mod time_limit;
mod tools;
mod validation;
mod warm;

pub use bounds_log::LoggedBound;
pub use cases::{Answers, CaseSet};
pub use context::{ProblemContext, Reuse};
pub use pool::{Engine, Observer};
pub use queue::{Job, Queue, StopRule};
pub use rerun::NEAR_LIMIT;
pub use store::RunStore;
pub use submission::{Purpose, SubmissionRun, with_sanitizers};
pub use validation::{Rejection, RejectionKind, ValidationMode};
pub use warm::{MAX_WARM_INPUT, WarmRequest, WarmRuns};
