//! Building and running programs, and the cache. Knows no verdicts.

pub mod cache;
pub mod compile;
#[allow(unsafe_code)]
pub mod process;
