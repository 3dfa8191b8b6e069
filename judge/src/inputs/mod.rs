//! The input spec as a validator, a generator and a guide for edits, and drafts of it. All of this is pure.

pub mod cpp;
pub mod draft;
mod generate;
mod hints;
mod mix;
pub mod multitest;
mod parse;
pub mod probe;
mod range;
mod shrink;
mod simplify;
mod solver;
mod spec;
pub mod statement;
mod structure;
#[cfg(test)]
mod tests;
mod tokens;
mod validate;
mod values;
mod vary;

pub use generate::{GenerateError, Random, Shape, Size, generate};
pub use hints::Hints;
pub use mix::{Boundary, Mix};
pub use parse::{extend, parse};
pub use shrink::{Budget, shrink};
pub use spec::{Constraint, Spec};
pub use structure::Guide;
pub use validate::{Closest, quoted, validate};
pub use vary::vary;
