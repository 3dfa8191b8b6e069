//! Looks for an input that makes a predicate true, and shrinks it.

mod guess;
mod layout;
mod list;
mod shrink;
mod simplify;
mod vary;
