use std::fs::File;
use std::io;

/// An anonymous file, in memory if the system supports that.
pub fn anonymous_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    return Ok(rustix::fs::memfd_create(c"judge", rustix::fs::MemfdFlags::CLOEXEC)?.into());
    #[cfg(not(target_os = "linux"))]
    return tempfile::tempfile();
}
