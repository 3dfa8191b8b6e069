//! The input spec as a validator, a generator and a guide for edits, and drafts of it. All of this is pure.

mod attacks;
mod choice;
pub mod cpp;
mod design;
mod divisors;
pub mod draft;
mod edit;
mod extent;
mod generate;
mod hints;
mod mix;
pub mod multitest;
mod parse;
mod plane;
pub mod probe;
mod range;
mod solver;
mod spec;
pub mod statement;
mod structures;
#[cfg(test)]
mod tests;
mod validate;
mod values;

pub use choice::Attack;
pub use design::{Design, Designer, Scale};
pub use edit::{Budget, Guide, shrink, vary};
pub use extent::Extent;
pub use generate::{GenerateError, Random, Shape, Size, generate};
pub use hints::Hints;
pub use mix::{Boundary, Mix};
pub use parse::{extend, parse};
pub use spec::{Constraint, Spec};
pub use validate::{Closest, Measures, measure, quoted, validate};
