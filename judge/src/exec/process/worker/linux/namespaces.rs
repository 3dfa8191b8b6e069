//! A private, read-only view of the machine, with no network and no other processes.

use super::{checked, fork_with_supervisor, step};
use crate::exec::process::folder::TmpfsFolder;
use crate::exec::process::protocol::Setup;
use crate::exec::process::worker::spawn::lower_limit;
use crate::exec::process::{MAX_TASKS, remove_tree};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change, unmount,
};
use rustix::process::{Resource, getegid, geteuid};
use std::ffi::{CStr, CString};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

const SHARED_MEMORY: &str = "/dev/shm";

pub struct Namespaces {
    scratch: File,
    /// A private `/dev/shm`, for semaphores such as those of Python's `multiprocessing`.
    shared_memory: Option<TmpfsFolder>,
}

impl Namespaces {
    /// Returns in a new process, which is PID 1 of the namespace.
    pub fn enter(setup: &Setup) -> io::Result<Self> {
        step("create user namespaces", unshare())?;
        fork_with_supervisor(setup)?;
        let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
        step("make mounts private", mount_change("/", private))?;
        step("make the file system read-only", set_read_only(Path::new("/"), true))?;
        step(
            "mount /proc",
            mount("proc", "/proc", "proc", MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC, None),
        )?;
        step("limit processes", limit_processes())?;

        for folder in setup.writable.iter().map(Path::new) {
            step("mount a writable folder", mount_bind_recursive(folder, folder))?;
            step("mount a writable folder", set_read_only(folder, false))?;
        }
        let scratch = Path::new(&setup.scratch);
        let scratch_mount = step("mount a working folder", mount_tmpfs(scratch, c"size=2g,nr_inodes=100k,mode=700"))?;
        let mut in_use = setup.writable.iter().chain(&setup.readable).map(Path::new).chain([scratch]);
        let shared_memory = match in_use.any(|path| path.starts_with(SHARED_MEMORY)) {
            true => None,
            false => mount_tmpfs(Path::new(SHARED_MEMORY), c"size=64m,nr_inodes=1k,mode=700").ok().map(TmpfsFolder),
        };
        let mut namespaces = Self { scratch: scratch_mount, shared_memory };
        namespaces.reset()?;
        Ok(namespaces)
    }

    /// Must be the last step, because the set-up writes to `/proc`.
    pub fn make_proc_read_only(&self) -> io::Result<()> {
        step("make /proc read-only", set_read_only(Path::new("/proc"), true))
    }

    /// The private `/dev/shm`. It is unmounted permanently if it hides a path that a program needs.
    pub fn shared_memory(&mut self, needed: &[&Path]) -> Option<&'static Path> {
        if needed.iter().any(|path| path.starts_with(SHARED_MEMORY)) && self.shared_memory.take().is_some() {
            let _ = unmount(SHARED_MEMORY, UnmountFlags::DETACH);
        }
        self.shared_memory.is_some().then_some(Path::new(SHARED_MEMORY))
    }

    pub fn reset(&mut self) -> io::Result<()> {
        self.scratch.set_permissions(Permissions::from_mode(0o700))?;
        let Some(shared) = self.shared_memory.as_ref().filter(|it| !it.is_unused()) else { return Ok(()) };
        shared.0.set_permissions(Permissions::from_mode(0o700))?;
        for entry in fs::read_dir(SHARED_MEMORY)? {
            let path = entry?.path();
            fs::remove_file(&path).or_else(|_| remove_tree(&path))?;
        }
        shared.mark_unused()
    }
}

fn unshare() -> io::Result<()> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    let kinds = libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWNET | libc::CLONE_NEWIPC;
    // SAFETY: none of these flags affects memory or descriptors.
    checked(unsafe { libc::unshare(kinds) })?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
}

/// Makes `fork` fail slightly above the task count at which sampling stops the program.
fn limit_processes() -> io::Result<()> {
    const MARGIN: u64 = 32;
    // After wrapping around, process IDs start from this number.
    const FIRST_PID: u64 = 300;
    lower_limit(Resource::Nproc, MAX_TASKS + MARGIN)?;
    // Root is exempt from that limit, so also limit the range of process IDs. Before Linux 6.14, `pid_max` applies to
    // the whole host and must not be changed.
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    if version[..] >= [6, 14][..] {
        let _ = fs::write("/proc/sys/kernel/pid_max", (FIRST_PID + MAX_TASKS + MARGIN).to_string());
        let _ = fs::write("/proc/sys/kernel/ns_last_pid", FIRST_PID.to_string());
    }
    Ok(())
}

fn set_read_only(root: &Path, read_only: bool) -> io::Result<()> {
    let (attr_set, attr_clr) = if read_only { (libc::MOUNT_ATTR_RDONLY, 0) } else { (0, libc::MOUNT_ATTR_RDONLY) };
    let change = libc::mount_attr { attr_set, attr_clr, propagation: 0, userns_fd: 0 };
    let root = CString::new(root.as_os_str().as_bytes())?;
    // SAFETY: the path and the structure outlive the call.
    checked(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            root.as_ptr(),
            libc::AT_RECURSIVE,
            &change,
            size_of_val(&change),
        )
    })
}

fn mount_tmpfs(at: &Path, options: &CStr) -> io::Result<File> {
    mount("tmpfs", at, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, options)?;
    File::open(at)
}
