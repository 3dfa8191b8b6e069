//! Problem-independent edits of an input: shrinking and random variation. These are pure functions on bytes.

mod guess;
mod layout;
mod list;
mod shrink;
mod simplify;
mod vary;

pub use shrink::{Budget, shrink};
pub use vary::vary;
