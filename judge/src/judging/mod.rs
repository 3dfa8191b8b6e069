//! One program on one case, and the score of many cases.

pub mod case;
pub mod checker;
pub mod compare;
pub mod scoring;
