//! Restricts which files a program may access, using Landlock.

use super::checked;
use crate::exec::process::protocol::Setup;
use landlock::{ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope};
use rustix::fs::{Mode, OFlags};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

/// The newest Landlock version that we request. An older kernel enforces the rules that it supports.
const LANDLOCK_ABI: ABI = ABI::V6;

struct Grant {
    file: OwnedFd,
    access: BitFlags<AccessFs>,
}

impl Grant {
    /// Returns `None` for a missing or inaccessible path, which needs no rule.
    fn open(path: &Path, access: BitFlags<AccessFs>) -> io::Result<Option<Self>> {
        use rustix::io::Errno;
        match rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            Ok(file) => Ok(Some(Self { file, access })),
            Err(Errno::NOENT | Errno::ACCESS) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    fn read(path: &Path) -> io::Result<Option<Self>> {
        Self::open(path, AccessFs::from_read(LANDLOCK_ABI))
    }

    fn write(path: &Path) -> io::Result<Option<Self>> {
        Self::open(path, AccessFs::from_all(LANDLOCK_ABI) & !(AccessFs::MakeBlock | AccessFs::MakeChar))
    }
}

/// The file access that all of a worker's programs get.
pub struct Grants(Vec<Grant>);

impl Grants {
    pub fn new(setup: &Setup) -> io::Result<Self> {
        let readable = setup.readable.iter().map(Path::new).chain([Path::new("/proc")]).map(Grant::read);
        let writable = setup.writable.iter().map(Path::new).chain([Path::new("/dev/null")]).map(Grant::write);
        let grants = Self(readable.chain(writable).filter_map(Result::transpose).collect::<io::Result<_>>()?);
        grants.ruleset([].into_iter(), [].into_iter())?;
        Ok(grants)
    }

    pub fn ruleset<'a>(
        &self,
        readable: impl Iterator<Item = &'a Path>,
        writable: impl Iterator<Item = &'a Path>,
    ) -> io::Result<OwnedFd> {
        let mut ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(LANDLOCK_ABI))
            .and_then(|ruleset| ruleset.scope(Scope::from_all(LANDLOCK_ABI)))
            .and_then(Ruleset::create)
            .map_err(io::Error::other)?;
        let mut add = |grant: &Grant| {
            (&mut ruleset).add_rule(PathBeneath::new(&grant.file, grant.access)).map(drop).map_err(io::Error::other)
        };
        self.0.iter().try_for_each(&mut add)?;
        for grant in readable.map(Grant::read).chain(writable.map(Grant::write)).filter_map(Result::transpose) {
            add(&grant?)?;
        }
        Option::from(ruleset).ok_or_else(|| io::Error::other("the kernel does not support Landlock"))
    }
}

pub fn enforce(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes no pointers. The library's wrapper is not used because it would free memory that
    // is shared with the worker.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
}

/// Fails if the disk is full, because a failed write is then not the program's fault.
pub fn check_free_space(folder: &Path) -> io::Result<()> {
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_blocks > 0 && disk.f_bavail == 0 => Err(io::Error::other(format!(
            "the disk that contains {} is full; free some space or set TMPDIR",
            folder.display()
        ))),
        _ => Ok(()),
    }
}
