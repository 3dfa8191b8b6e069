//! Mutants of a solution: copies of its source, each with one small bug. This builds and runs nothing.
//!
//! `rules` lists the changes to a source. To save builds, `site` finds the code to copy for each change, and `schema`
//! writes all the copies into one source, behind switches. `constants` reads a source's constants with the same parser.

mod change;
mod constants;
#[cfg(test)]
mod equivalence;
mod java_flow;
mod rules;
mod schema;
mod site;
mod syntax;

pub use change::Change;
pub use constants::hints;
pub use rules::{NARROWED, changes};
pub use schema::{Schema, VARIABLE, switchable_mutants};
pub use syntax::{Syntax, ancestors, field_text, is_docstring, text_of};
