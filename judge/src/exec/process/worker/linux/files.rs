//! Restricts which files a program may access, using Landlock.

use super::checked;
use crate::exec::process::protocol::Setup;
use landlock::{ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope};
use rustix::fs::{Mode, OFlags};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::rc::Rc;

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
pub struct Grants {
    common: Vec<Grant>,
    /// The last ruleset, which most runs can reuse, and the files that it adds.
    last: Option<(Rc<OwnedFd>, [Vec<Inode>; 2])>,
}

/// A rule is bound to an inode, not to a path.
type Inode = Option<(u64, u64)>;

impl Grants {
    pub fn new(setup: &Setup) -> io::Result<Self> {
        let readable = setup.readable.iter().map(Path::new).chain([Path::new("/proc")]).map(Grant::read);
        let writable = setup.writable.iter().map(Path::new).chain([Path::new("/dev/null")]).map(Grant::write);
        let common = readable.chain(writable).filter_map(Result::transpose).collect::<io::Result<_>>()?;
        let mut grants = Self { common, last: None };
        grants.ruleset(&[], &[])?;
        Ok(grants)
    }

    pub fn ruleset(&mut self, readable: &[&Path], writable: &[&Path]) -> io::Result<Rc<OwnedFd>> {
        let inode = |path: &&Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
        let inodes = [readable, writable].map(|paths| paths.iter().map(inode).collect());
        let known = self.last.take().filter(|(_, granted)| *granted == inodes).map(|(ruleset, _)| ruleset);
        let ruleset = known.map_or_else(|| self.create(readable, writable).map(Rc::new), Ok)?;
        self.last = Some((ruleset.clone(), inodes));
        Ok(ruleset)
    }

    fn create(&self, readable: &[&Path], writable: &[&Path]) -> io::Result<OwnedFd> {
        let mut ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(LANDLOCK_ABI))
            .and_then(|ruleset| ruleset.scope(Scope::from_all(LANDLOCK_ABI)))
            .and_then(Ruleset::create)
            .map_err(io::Error::other)?;
        let mut add = |grant: &Grant| {
            (&mut ruleset).add_rule(PathBeneath::new(&grant.file, grant.access)).map(drop).map_err(io::Error::other)
        };
        self.common.iter().try_for_each(&mut add)?;
        let (readable, writable) = (readable.iter().copied(), writable.iter().copied());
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
