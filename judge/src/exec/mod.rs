//! Building and running programs, and the cache. Does not decide verdicts.

pub mod cache;
pub mod compile;
#[allow(unsafe_code)]
pub mod process;
