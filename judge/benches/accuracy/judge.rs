//! Runs one binary of the judge, and reads its JSON report.

use crate::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub struct Judge {
    binary: PathBuf,
    /// Holds a cache of its own and no settings, so that neither the user nor another binary affects a result.
    home: TempDir,
}

impl Judge {
    pub fn new(binary: &Path) -> Result<Self> {
        let binary = binary.canonicalize().map_err(|error| format!("{}: {error}", binary.display()))?;
        Ok(Self { binary, home: TempDir::with_prefix("judge-accuracy-")? })
    }

    pub fn command(&self, subcommand: &str, folder: &Path) -> Command {
        let mut command = Command::new(&self.binary);
        command.args([subcommand, "--json", "-"]).current_dir(folder).stdin(Stdio::null());
        command.env("JUDGE_CACHE_DIR", self.home.path().join("cache"));
        command.env("XDG_CONFIG_HOME", self.home.path().join("config"));
        command
    }
}

pub struct Report {
    pub json: Value,
    pub has_passed: bool,
}

impl Report {
    /// Runs the command. If it prints no report, the error is what it said instead.
    pub fn of(command: &mut Command) -> Result<Self> {
        let output = command.output()?;
        match serde_json::from_slice(&output.stdout) {
            Ok(json) => Ok(Self { json, has_passed: output.status.success() }),
            Err(_) => Err(format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr).trim()).into()),
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Value> {
        self.json["findings"].as_array().into_iter().flatten()
    }
}
