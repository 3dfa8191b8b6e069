//! Why the judge could not do its job. A wrong answer or a compile error is a value, never an `Error`.

use std::io;
use std::sync::Arc;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The command cannot work as it was given. The message says what to change.
    #[error("{0}")]
    Usage(String),
    #[error("interrupted")]
    Cancelled,
    #[error("the judge's worker process died")]
    WorkerDied,
    #[error("{0}")]
    Worker(String),
    #[error("--sandbox require: the full sandbox is not available here ({0}); --sandbox auto uses what there is")]
    SandboxRequired(String),
    #[error("the machine is too busy to time this case")]
    MachineBusy,
    #[error("cannot {action}: {source}")]
    Io { action: String, source: Arc<io::Error> },
}

/// Adds the action that failed to an I/O error: `.context(|| "read x".into())` gives "cannot read x: ...".
pub trait IoContext<T> {
    fn context(self, action: impl FnOnce() -> String) -> Result<T, Error>;
}

impl<T, E: Into<io::Error>> IoContext<T> for Result<T, E> {
    fn context(self, action: impl FnOnce() -> String) -> Result<T, Error> {
        self.map_err(|error| Error::Io { action: action(), source: Arc::new(error.into()) })
    }
}
