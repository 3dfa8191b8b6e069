//! Reads a problem's statement, in English.
//!
//! 1. `document` turns a file or a paste into sentences in one notation.
//! 2. `passage` picks those that may be about the input, and `syntax` tells their words from their mathematics.
//! 3. `outline` reads which lines and values the input has. A draft fits that to the samples, which gives a spec.
//! 4. `grammar` reads what the sentences promise about the values of a spec, and notes what it does not understand.
//!
//! `output` reads how an output is judged, and `scoring` the subtasks. `promises` holds a reading against a spec.

mod document;
mod grammar;
mod matching;
mod outline;
mod output;
mod passage;
mod promises;
mod scoring;
mod subtasks;
mod syntax;

pub use document::{Document, Markup, Sentence};
pub use grammar::{Fact, Reading, Unread, reading};
pub use outline::{Count, Kind, Line, Outline};
pub use output::{OutputPromises, Strictness, Tolerance};
pub use passage::Citation;
pub use promises::{Promise, are_rivals, follows, narrower, promises};
pub use scoring::{Row, scoring_rows};
