//! For the unit tests that need a compiler.

use std::io::Write;
use std::process::Command;

/// Whether `tool` is installed. If not, the test is skipped, which is a failure in CI.
pub fn have(tool: &str) -> bool {
    let is_installed = Command::new(tool).arg("--version").output().is_ok_and(|output| output.status.success());
    if !is_installed {
        assert!(std::env::var_os("CI").is_none(), "`{tool}` is not installed, and tests must not be skipped in CI");
        // Written directly, because the test harness hides `eprintln!` output from a passing test.
        std::io::stderr().write_all(format!("SKIPPED: `{tool}` is not installed\n").as_bytes()).unwrap();
    }
    is_installed
}
