//! Tests through the real binary, with real processes. One crate, so that they link once.

mod accuracy;
mod agreement;
mod audit;
mod authoring;
mod builds;
mod checkers;
mod comparing;
mod config;
mod discovery;
mod docs;
mod encodings;
mod export;
mod hints;
mod interaction;
mod languages;
mod layers;
mod limits;
mod load;
mod packages;
mod promises;
mod release;
mod reports;
mod round;
mod running;
#[cfg(target_os = "linux")]
mod sandbox;
mod shards;
mod snapshots;
mod spec;
mod staleness;
mod statement;
mod stress;
mod support;
mod verify;
mod watch;
mod writes;
