//! Starting, limiting, measuring and containing processes. Reports facts and knows no verdicts.
//!
//! Programs are started by workers: small, long-lived copies of the judge's own binary. A child of the judge itself
//! would be slow to fork and would inherit the judge's size as its peak memory.

mod blob;
mod cancel;
mod channel;
mod connection;
mod folder;
mod machine;
mod protocol;
mod runner;
mod secrets;
mod worker;

pub use blob::blob;
pub use cancel::Cancel;
pub use connection::Worker;
pub use folder::{Folder, copy_tree, remove_tree, tree_size};
pub use machine::{default_jobs, raise_open_file_limit};
pub use protocol::{Bounds, End, Facts, Input, Launch, Level, MAX_TASKS, Stop};
pub use runner::{Runner, Sandbox};
pub use secrets::Secrets;
pub use worker::serve_if_worker;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("interrupted")]
    Cancelled,
    #[error("the judge's worker process died")]
    WorkerDied,
    #[error("{0}")]
    Worker(String),
    #[error("--sandbox require: the full sandbox is not available here ({0}); --sandbox auto uses what there is")]
    SandboxRequired(String),
    #[error("{0}")]
    Io(String),
}

/// Says what an I/O error interrupted: `.doing(|| "read x".into())` gives "cannot read x: ...".
pub trait Doing<T> {
    fn doing(self, what: impl FnOnce() -> String) -> Result<T, Error>;
}

impl<T, E: Into<std::io::Error>> Doing<T> for Result<T, E> {
    fn doing(self, what: impl FnOnce() -> String) -> Result<T, Error> {
        self.map_err(|error| Error::Io(format!("cannot {}: {}", what(), error.into())))
    }
}
