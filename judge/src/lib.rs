//! The `judge` command. The library exists for its binary; `docs/architecture.md` describes the modules.

#![deny(unsafe_code)]

mod audit;
mod cache;
mod checker;
mod cli;
mod compare;
mod compile;
mod generate;
mod model;
mod package;
mod prepare;
#[allow(unsafe_code)]
mod process;
mod report;
mod schedule;
mod scoring;
mod search;
mod stress;
mod text;
mod trial;
mod verify;
