//! Adding files among the user's.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Not even a dangling link has this name.
pub fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

/// Replaces no file, and leaves no half-written one behind.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::File::create_new(path)?.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path))
}
