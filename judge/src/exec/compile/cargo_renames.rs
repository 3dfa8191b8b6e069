//! Lets Cargo build a library before Linux 5.19, where Landlock denies every rename and link between two folders.
//!
//! `rustc` writes a library in a temporary folder and then renames it, and Cargo links the binary into its place. A
//! preloaded library makes those copies instead. It runs inside the sandbox, so it allows nothing that the build could not do itself.

use super::BuildFailure;
use super::diagnostics::check;
use super::program::Environment;
use super::toolchain::Tool;
use crate::error::IoContext;
use crate::exec::process::Worker;
use crate::model::Limits;
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

const SOURCE: &str = include_str!("../../../templates/rename_by_copying.rs");
const LIBRARY: &str = "rename_by_copying.so";

/// Whether a build has failed with `EXDEV`, which is how Landlock denies such a rename. For a link, Cargo makes a copy
/// of its own, whose `chmod` the partial sandbox denies.
pub fn were_denied(message: &str) -> bool {
    message.contains(&format!("(os error {})", libc::EXDEV)) || message.contains("failed to link or copy")
}

/// Builds the library into Cargo's folder in the cache, where it stays for later builds.
pub fn install(
    worker: &Worker<'_>,
    rustc: &Tool,
    environment: &Environment,
    target: &Path,
) -> Result<(), BuildFailure> {
    let folder = worker.folder()?;
    let written = folder.create("rename.rs").and_then(|mut file| file.write_all(SOURCE.as_bytes()));
    written.context(|| "write a helper for Cargo".into())?;
    let words = ["--edition=2021", "--crate-type=cdylib", "-Cstrip=debuginfo", "-O", "rename.rs", "-o", LIBRARY];
    let argv = [rustc.path.clone().into()].into_iter().chain(words.map(OsString::from)).collect();
    let (stats, stdout) = worker.run_and_capture(environment.launch(argv, Limits::BUILD), &folder)?;
    check(&stats, &stdout, &folder, Limits::BUILD)?;
    // Neither file is opened through a link, because a build may have left one in either place.
    let copy = || {
        let _ = std::fs::remove_file(target.join(LIBRARY));
        let mut built = folder.open(LIBRARY)?.ok_or(std::io::ErrorKind::NotFound)?;
        std::io::copy(&mut built, &mut std::fs::File::create_new(target.join(LIBRARY))?)
    };
    Ok(copy().map(drop).context(|| format!("write {}", target.join(LIBRARY).display()))?)
}

/// The variable that preloads the library, once it is installed.
pub fn variable(target: &Path) -> Option<(OsString, OsString)> {
    Some(target.join(LIBRARY)).filter(|library| library.is_file()).map(|library| ("LD_PRELOAD".into(), library.into()))
}
