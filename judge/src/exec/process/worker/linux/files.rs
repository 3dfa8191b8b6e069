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

/// A rule. Its file must stay open for as long as the rule is used: a file system such as 9P, through which WSL2 mounts
/// the Windows drives, forgets an inode when it is closed, and the rule is bound to that inode.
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
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => Ok(None),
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
    /// Most runs can reuse it.
    last: Option<Created>,
}

/// A ruleset, and what it adds to the common rules.
struct Created {
    ruleset: Rc<OwnedFd>,
    /// Of the readable and of the writable paths.
    inodes: [Vec<Inode>; 2],
    _open: Vec<Grant>,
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
        let known = self.last.take().filter(|last| last.inodes == inodes);
        let created = known.map_or_else(|| self.create(readable, writable, inodes), Ok)?;
        Ok(self.last.insert(created).ruleset.clone())
    }

    fn create(&self, readable: &[&Path], writable: &[&Path], inodes: [Vec<Inode>; 2]) -> io::Result<Created> {
        let own = readable.iter().copied().map(Grant::read).chain(writable.iter().copied().map(Grant::write));
        let own: Vec<_> = own.filter_map(Result::transpose).collect::<io::Result<_>>()?;
        let mut ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(LANDLOCK_ABI))
            .and_then(|ruleset| ruleset.scope(Scope::from_all(LANDLOCK_ABI)))
            .and_then(Ruleset::create)
            .map_err(io::Error::other)?;
        for grant in self.common.iter().chain(&own) {
            (&mut ruleset).add_rule(PathBeneath::new(&grant.file, grant.access)).map_err(io::Error::other)?;
        }
        let ruleset: Option<OwnedFd> = ruleset.into();
        let ruleset = ruleset.ok_or_else(|| io::Error::other("the kernel does not support Landlock"))?;
        Ok(Created { ruleset: Rc::new(ruleset), inodes, _open: own })
    }
}

pub fn enforce(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes no pointers. The library's wrapper is not used because it would free memory that
    // is shared with the worker.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
}
