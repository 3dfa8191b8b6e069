//! Starting, limiting, measuring and sandboxing processes. Reports measurements, not verdicts.
//!
//! Programs are started by workers: small, long-lived copies of the judge's own binary. A child of the judge itself
//! would be slow to fork and would inherit the judge's size as its peak memory.

mod anonymous_file;
mod cancel;
mod channel;
mod connection;
mod folder;
mod machine;
mod protocol;
mod runner;
mod scratch;
mod secrets;
mod server;
mod worker;

pub use anonymous_file::anonymous_file;
pub use cancel::Cancel;
pub use connection::Worker;
pub use folder::{Folder, copy_tree, remove_tree, tree_size, visible_entries};
pub use machine::{caps_below, default_jobs, raise_open_file_limit};
pub use protocol::{Bounds, End, Input, Launch, Level, MAX_TASKS, RunStats, Stop, signal_name};
pub use runner::{Runner, SandboxMode};
pub use scratch::Scratch;
pub use secrets::{Secrets, place_of, real};
pub use server::{Server, ServerEnd, ServerReply, ServerRequest};
pub use worker::serve_if_worker;
