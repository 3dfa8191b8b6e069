//! Replaces the C library's `rename` with one that copies a file if it cannot be moved to another folder.

use std::ffi::{CStr, OsStr};
use std::os::raw::{c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::{fs, io};

const AT_FDCWD: c_int = -100;
const EXDEV: i32 = 18;

extern "C" {
    fn renameat(from_folder: c_int, from: *const c_char, to_folder: c_int, to: *const c_char) -> c_int;
}

/// # Safety
///
/// Both arguments must be C strings.
#[no_mangle]
pub unsafe extern "C" fn rename(from: *const c_char, to: *const c_char) -> c_int {
    let status = renameat(AT_FDCWD, from, AT_FDCWD, to);
    if status == 0 || io::Error::last_os_error().raw_os_error() != Some(EXDEV) {
        return status;
    }
    let [from, to] = [from, to].map(|path| OsStr::from_bytes(CStr::from_ptr(path).to_bytes()));
    copy_and_remove(from, to).map_or(-1, |()| 0)
}

/// `fs::copy` would call `chmod`, which the partial sandbox denies.
fn copy_and_remove(from: &OsStr, to: &OsStr) -> io::Result<()> {
    let mut old = fs::File::open(from)?;
    let _ = fs::remove_file(to);
    let mode = old.metadata()?.permissions().mode();
    io::copy(&mut old, &mut fs::OpenOptions::new().write(true).create_new(true).mode(mode).open(to)?)?;
    fs::remove_file(from)
}
