//! Which files a program may touch, through Landlock.

use super::checked;
use crate::exec::process::protocol::Setup;
use landlock::{ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope};
use rustix::fs::{Mode, OFlags};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

/// The newest rules that we ask for; an older kernel enforces those that it knows.
const RULES: ABI = ABI::V6;

struct Grant {
    file: OwnedFd,
    access: BitFlags<AccessFs>,
}

impl Grant {
    /// What does not exist needs no rule.
    fn open(path: &Path, access: BitFlags<AccessFs>) -> io::Result<Option<Self>> {
        use rustix::io::Errno;
        match rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            Ok(file) => Ok(Some(Self { file, access })),
            Err(Errno::NOENT | Errno::ACCESS) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    fn read(path: &Path) -> io::Result<Option<Self>> {
        Self::open(path, AccessFs::from_read(RULES))
    }

    fn write(path: &Path) -> io::Result<Option<Self>> {
        Self::open(path, AccessFs::from_all(RULES) & !(AccessFs::MakeBlock | AccessFs::MakeChar))
    }
}

/// What all of a worker's programs are granted.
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
            .handle_access(AccessFs::from_all(RULES))
            .and_then(|ruleset| ruleset.scope(Scope::from_all(RULES)))
            .and_then(Ruleset::create)
            .map_err(io::Error::other)?;
        let mut add = |grant: &Grant| {
            (&mut ruleset).add_rule(PathBeneath::new(&grant.file, grant.access)).map(drop).map_err(io::Error::other)
        };
        self.0.iter().try_for_each(&mut add)?;
        for grant in readable.map(Grant::read).chain(writable.map(Grant::write)).filter_map(Result::transpose) {
            add(&grant?)?;
        }
        Option::from(ruleset).ok_or_else(|| io::Error::other("the kernel has no Landlock"))
    }
}

pub fn enforce(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes no pointers. The library's own form of it would consume memory shared with the worker.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
}

/// A program that could not write for lack of space is not at fault.
pub fn check_free_space(folder: &Path) -> io::Result<()> {
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_blocks > 0 && disk.f_bavail == 0 => Err(io::Error::other(format!(
            "the disk that holds {} is full; free some space or set TMPDIR",
            folder.display()
        ))),
        _ => Ok(()),
    }
}
