//! The reference solutions. Each module has the method that the original problem asked for, and a `solve` function for
//! the text format in the problem's statement.

#![warn(missing_docs)]

pub mod bingo;
pub mod crossword;
mod input;

pub use input::InputError;
