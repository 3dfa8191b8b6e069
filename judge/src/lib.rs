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
mod shard;
mod stress;
mod text;
mod trial;
mod verify;

/// Runs the `judge` command with this process's arguments.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    process::serve_if_worker();
    cli::main()
}
