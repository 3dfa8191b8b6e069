//! Edits of an input. Each one reads the input by a spec, changes its values, and writes them again.

mod guide;
mod lists;
mod mend;
mod numbers;
mod sets;
mod shrink;
mod simplify;
mod spacing;
mod vary;

pub use guide::Guide;
pub use shrink::{Budget, shrink};
pub use vary::vary;
