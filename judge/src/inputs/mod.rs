//! Edits of an input that know nothing of the problem: shrinking and random variation. Pure: bytes in, bytes out.

mod guess;
mod layout;
mod list;
mod shrink;
mod simplify;
mod vary;

pub use shrink::{Budget, shrink};
pub use vary::vary;
