//! Tests through the real binary, with real processes. One crate, so that they link once.

mod audit;
mod authoring;
mod comparing;
mod config;
mod discovery;
mod packages;
mod reports;
mod shards;
mod stress;
mod support;
mod verify;
