//! Mutants of a solution: copies of its source, each with one small bug. Sources go in and sources come out; this
//! builds and runs nothing.

mod change;
mod constants;
#[cfg(test)]
mod equivalence;
mod mutate;
mod rules;
mod schema;
mod site;
mod syntax;

pub use change::Change;
pub use constants::hints;
pub use mutate::changes;
pub use rules::NARROWED;
pub use schema::{Schema, VARIABLE, within_budget};
pub use site::sites;
pub use syntax::Syntax;
