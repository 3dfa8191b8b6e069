//! The workflows. Each goes from plain options to a result, and prints nothing.

pub mod add;
pub mod add_program;
pub mod add_statement;
pub mod audit;
pub mod bundle;
pub mod command_line;
mod diagnostics;
pub mod doctor;
pub mod export;
pub mod files;
pub mod generate;
pub mod list;
pub mod listen;
pub mod merge;
mod named;
pub mod play;
pub mod run;
pub mod search;
mod selection;
mod session;
mod shard;
pub mod spec;
pub mod statement;
mod statement_text;
pub mod stress;
pub mod verify;

pub use named::NamedProgram;
pub use session::{OnRead, Setup};
pub use shard::Share;
pub use statement_text::StatementUse;
