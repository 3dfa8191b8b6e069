//! Chooses the sandbox level, and keeps a pool of workers.

use super::connection::{Connection, Worker};
use super::machine::{host_caps, machine_name};
use super::{Cancel, Level, Secrets};
use crate::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Paths that every program may read, except for any secrets in them.
const SYSTEM_PATHS: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    // Debian keeps the list of Haskell's libraries here.
    "/var/lib/ghc",
    "/nix/store",
    "/gnu/store",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/dev/urandom",
    "/dev/random",
    "/dev/zero",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SandboxMode {
    #[default]
    Auto,
    Require,
    Off,
}

/// Provides workers, and keeps the idle ones for reuse.
pub struct Runner {
    sandbox: SandboxMode,
    level: Level,
    fallback_reason: Option<String>,
    /// Why no program of a package may run.
    package_refusal: Option<String>,
    secrets: Secrets,
    readable: Vec<PathBuf>,
    also_readable: Vec<PathBuf>,
    cancel: Cancel,
    idle: Mutex<Vec<Connection>>,
}

impl Runner {
    /// Finds the best level by starting a worker at each in turn.
    pub fn new(
        sandbox: SandboxMode,
        secrets: Secrets,
        also_readable: &[PathBuf],
        cancel: Cancel,
    ) -> Result<Self, Error> {
        let readable =
            secrets.allowed_paths(SYSTEM_PATHS.iter().map(PathBuf::from).chain(also_readable.iter().cloned()));
        let level = if sandbox == SandboxMode::Off { Level::Basic } else { Level::Full };
        let mut runner = Self {
            sandbox,
            level,
            fallback_reason: None,
            package_refusal: None,
            secrets,
            readable,
            also_readable: also_readable.to_vec(),
            cancel,
            idle: Mutex::default(),
        };
        loop {
            match runner.connect(runner.level, &[]) {
                Ok(connection) => {
                    runner.idle.get_mut().unwrap().push(connection);
                    return Ok(runner);
                }
                Err(Error::Worker(reason)) if sandbox == SandboxMode::Require => {
                    return Err(Error::SandboxRequired(reason));
                }
                Err(Error::Worker(reason)) if runner.level != Level::Basic => {
                    runner.level = if runner.level == Level::Full { Level::Partial } else { Level::Basic };
                    runner.fallback_reason = Some(reason);
                }
                Err(error) => return Err(error),
            }
        }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// Why the sandbox level is lower than requested.
    pub fn fallback_reason(&self) -> Option<&str> {
        self.fallback_reason.as_deref()
    }

    pub fn refuse_packages(&mut self, why: String) {
        self.package_refusal = Some(why);
    }

    pub fn check_may_run_package(&self) -> Result<(), Error> {
        self.package_refusal.clone().map_or(Ok(()), |why| Err(Error::Usage(why)))
    }

    /// Everything that could change the result of the same run: the machine, the sandbox and the judge's own build.
    pub fn conditions(&self) -> String {
        let judge =
            std::env::current_exe().and_then(std::fs::metadata).ok().map(|file| (file.len(), file.modified().ok()));
        let sandbox = (self.level, self.sandbox == SandboxMode::Off, &self.also_readable);
        format!("{:?}", (machine_name(), host_caps(), sandbox, judge))
    }

    /// The paths of `sandbox_read`.
    pub fn also_readable(&self) -> &[PathBuf] {
        &self.also_readable
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    pub fn worker(&self) -> Result<Worker<'_>, Error> {
        let idle = self.idle.lock().unwrap().pop();
        let connection = idle.map_or_else(|| self.connect(self.level, &[]), Ok)?;
        Ok(self.resume(connection))
    }

    /// A worker that returns to the pool on drop.
    pub(super) fn resume(&self, connection: Connection) -> Worker<'_> {
        Worker::new(connection, &self.cancel, Some(&self.idle))
    }

    /// A new, unpooled worker whose programs may also write to `folder`.
    pub fn worker_with_writable(&self, folder: &Path) -> Result<Worker<'_>, Error> {
        Ok(Worker::new(self.connect(self.level, &[folder])?, &self.cancel, None))
    }

    /// A worker with the user's environment and no sandbox, for the user's own tools.
    pub fn unsandboxed_worker(&self) -> Result<Worker<'_>, Error> {
        let connection = Connection::open(Level::Basic, true, &[], &[], &self.cancel)?;
        Ok(Worker::new(connection, &self.cancel, None))
    }

    fn connect(&self, level: Level, writable: &[&Path]) -> Result<Connection, Error> {
        Connection::open(level, self.sandbox == SandboxMode::Off, &self.readable, writable, &self.cancel)
    }
}
