//! The `judge` command. The library exists for its binary; `docs/architecture.md` describes the modules.

#![deny(unsafe_code)]

mod cli;
mod commands;
mod engine;
mod error;
mod exec;
mod formats;
mod inputs;
mod judging;
mod model;
mod mutation;
mod report;
mod search;
#[cfg(test)]
mod test_support;
mod text;

/// Runs the `judge` command with this process's arguments.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    exec::process::serve_if_worker();
    cli::main()
}
