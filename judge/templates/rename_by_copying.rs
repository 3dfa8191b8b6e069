//! Replaces the C library's `rename` and `linkat` with versions that copy a file if it cannot go to another folder.

use std::ffi::{CStr, OsStr};
use std::os::raw::{c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::{fs, io};

const AT_FDCWD: c_int = -100;
const EXDEV: i32 = 18;

/// For `dlsym`: the definition that this library hides.
const RTLD_NEXT: isize = -1;

type LinkAt = unsafe extern "C" fn(c_int, *const c_char, c_int, *const c_char, c_int) -> c_int;

extern "C" {
    fn renameat(from_folder: c_int, from: *const c_char, to_folder: c_int, to: *const c_char) -> c_int;
    fn dlsym(library: isize, name: *const c_char) -> LinkAt;
}

/// # Safety
///
/// Both arguments must be C strings.
#[no_mangle]
pub unsafe extern "C" fn rename(from: *const c_char, to: *const c_char) -> c_int {
    let status = renameat(AT_FDCWD, from, AT_FDCWD, to);
    if !was_denied(status) {
        return status;
    }
    let _ = fs::remove_file(path(to));
    copy(path(from), path(to)).and_then(|()| fs::remove_file(path(from))).map_or(-1, |()| 0)
}

/// # Safety
///
/// Both paths must be C strings.
#[no_mangle]
pub unsafe extern "C" fn linkat(
    from_folder: c_int,
    from: *const c_char,
    to_folder: c_int,
    to: *const c_char,
    flags: c_int,
) -> c_int {
    let status = dlsym(RTLD_NEXT, c"linkat".as_ptr())(from_folder, from, to_folder, to, flags);
    if !was_denied(status) || [from_folder, to_folder] != [AT_FDCWD; 2] {
        return status;
    }
    copy(path(from), path(to)).map_or(-1, |()| 0)
}

fn was_denied(status: c_int) -> bool {
    status != 0 && io::Error::last_os_error().raw_os_error() == Some(EXDEV)
}

unsafe fn path<'a>(text: *const c_char) -> &'a OsStr {
    OsStr::from_bytes(CStr::from_ptr(text).to_bytes())
}

/// `fs::copy` would call `chmod`, which the partial sandbox denies.
fn copy(from: &OsStr, to: &OsStr) -> io::Result<()> {
    let mut old = fs::File::open(from)?;
    let mode = old.metadata()?.permissions().mode();
    io::copy(&mut old, &mut fs::OpenOptions::new().write(true).create_new(true).mode(mode).open(to)?).map(drop)
}
