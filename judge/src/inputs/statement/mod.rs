//! Reads a problem's statement, in English.
//!
//! `document` turns a file or a paste into sentences in one notation. `grammar` reads what they say about the input,
//! and `output` what they promise about judging an output.

mod document;
mod formulas;
mod grammar;
mod outline;
mod output;
mod passage;
mod syntax;

pub use document::{Document, Markup, Section, Sentence};
pub use formulas::{Formula, formulas, mismatches};
pub use grammar::{Fact, Reading, Unread, constraints_in, reading};
pub use outline::{Count, Kind, Line, Outline};
pub use output::{OutputPromises, Strictness, Tolerance};
pub use passage::Citation;
