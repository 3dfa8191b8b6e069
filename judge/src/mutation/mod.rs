//! Mutants of a solution: copies of its source, each with one small bug. Sources go in and sources come out; this
//! builds and runs nothing.

mod change;
#[cfg(test)]
mod equivalence;
mod mutate;
mod rules;
mod schema;
mod site;

pub use change::{Change, Syntax};
pub use mutate::changes;
pub use rules::NARROWED;
pub use schema::{Schema, VARIABLE, within_budget};
pub use site::sites;
