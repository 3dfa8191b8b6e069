//! The workflows. Each goes from plain options to a `Report`, and prints nothing.

pub mod audit;
pub mod generate;
pub mod search;
pub mod shard;
pub mod stress;
pub mod verify;
