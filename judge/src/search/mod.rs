//! The search for new inputs, which `stress`, `stress --slowest` and `audit` share.
//!
//! There is one loop, in `explorer`. In each of its steps:
//!
//! 1. the `planner` asks the `schedule` for one of the `sources`, such as the user's generator, the spec, or an edit of an earlier input;
//! 2. the source proposes an input, from what `space` knows about the problem's inputs;
//! 3. the `jury` validates it, which makes it a `NewCase` of a `subtask`;
//! 4. the command runs its programs on that case, and its `Goal` scores what they did;
//! 5. the `corpus` keeps the input for later edits if it showed a rare `behaviour`, and the schedule charges the source
//!    for the work and rewards it for a discovery. The `climber` keeps the designs of the inputs that took longest.
//!
//! Afterwards, `shrink` makes a case smaller while it keeps a property.

mod behaviour;
mod case;
mod climber;
mod corpus;
mod error;
mod explorer;
mod generators;
mod history;
mod jury;
pub mod parallel;
mod planner;
mod points;
mod schedule;
mod screening;
mod shrink;
mod sources;
mod space;
mod subtask;
mod trusted;

pub use behaviour::{AnswerKind, Behaviour};
pub use case::{NewCase, SMALL};
pub use error::SearchError;
pub use explorer::{Explorer, Goal, Score};
pub use generators::SeedFault;
pub use jury::{CLEARLY_LATE, Jury};
pub use planner::horizon;
pub use points::shortfall;
pub use shrink::shrink;
pub use sources::{InputSource, Proposal, Repertoire, Sources};
pub use space::{Authority, InputSpace};
pub use subtask::{Subtask, are_judged_alike};
pub use trusted::{Patience, Solved};
