//! Reads a problem's statement, in English.
//!
//! `document` turns a file or a paste into sentences in one notation. `grammar` reads what they say about the input,
//! and `output` what they promise about judging an output. `scoring` reads the list of subtasks, and `promises` holds a
//! reading against a spec.

mod document;
mod grammar;
mod outline;
mod output;
mod passage;
mod promises;
mod scoring;
mod syntax;

pub use document::{Document, Markup, Section, Sentence};
pub use grammar::{Fact, Reading, Unread, constraints_in, reading};
pub use outline::{Count, Kind, Line, Outline};
pub use output::{OutputPromises, Strictness, Tolerance};
pub use passage::Citation;
pub use promises::{Promise, are_rivals, follows, narrower, promises};
pub use scoring::{Row, scoring_rows, without_subtasks};
