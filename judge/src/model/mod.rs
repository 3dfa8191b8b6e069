//! The values that every other module speaks in. No I/O.

mod comparison;
mod event;
mod expectation;
mod finding;
mod group;
mod language;
mod limits;
mod listing;
mod paths;
mod problem;
mod program;
mod results;
mod search;
mod verdict;

pub use comparison::*;
pub use event::*;
pub use expectation::*;
pub use finding::*;
pub use group::*;
pub use language::*;
pub use limits::*;
pub use listing::*;
pub use paths::*;
pub use problem::*;
pub use program::*;
pub use results::*;
pub use search::*;
pub use verdict::*;
