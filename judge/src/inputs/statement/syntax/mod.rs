//! A sentence as a row of words and mathematics, on which phrasings can be matched.
//!
//! `tokens` are grouped into `term`s and `formula`s. Each of those, and each remaining word, is a `Piece` of a `Phrase`.
//! A `Pattern` is a regular expression over the pieces, in which a capital letter stands for mathematics: `C` for a
//! constant, `N` for a name, `T` for another term, `L` for a list with dots, `F` for a formula and `Q` for quoted text.
//! Words are in lower case, and `synonyms` gives those that mean the same one spelling, such as `atmost`.

mod formula;
mod grouping;
mod phrase;
mod piece;
mod synonyms;
mod term;
mod tokens;
mod vocabulary;

pub use formula::{Formula, Relation};
pub use grouping::pieces;
pub(super) use phrase::pattern;
pub use phrase::{Found, Pattern, Phrase};
pub use piece::Piece;
pub use term::{Name, Term};
pub use vocabulary::Vocabulary;
