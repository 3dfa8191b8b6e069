//! Why the judge could not do its job. A wrong answer or a compile error is a value, never an `Error`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The command cannot work as it was given. The message says what to change.
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    File(#[from] FileError),
    /// One of the problem's own programs, or the trusted solution, is at fault.
    #[error("{message}")]
    Program { path: PathBuf, message: String },
    #[error("interrupted")]
    Cancelled,
    #[error("the judge's worker process died")]
    WorkerDied,
    #[error("{0}")]
    Worker(String),
    #[error("--sandbox require: the full sandbox is not available here ({0}); --sandbox auto uses what there is")]
    SandboxRequired(String),
    #[error("the build of {0} was changed or removed in the cache while it ran; run the command again")]
    CacheChanged(String),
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

/// A fault in a file of a package or of the user's settings.
#[derive(Clone, Debug, thiserror::Error)]
pub struct FileError {
    pub path: PathBuf,
    pub line: Option<u64>,
    pub message: String,
    pub help: Option<String>,
}

impl FileError {
    pub fn new(path: &Path, message: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line: None, message: message.into(), help: None }
    }

    pub fn io(path: &Path, error: &io::Error) -> Self {
        Self::new(path, format!("cannot be read: {error}"))
    }

    pub fn at_line(self, line: Option<u64>) -> Self {
        Self { line, ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.path.display(), self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}
