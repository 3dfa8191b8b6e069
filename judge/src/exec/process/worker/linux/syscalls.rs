//! Blocks the system calls that neither namespaces nor Landlock make safe.

use crate::exec::process::Level;
use libc::c_long;
use seccompiler::SeccompCmpOp::{self, MaskedEq, Ne};
use seccompiler::{BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule};
use std::collections::BTreeMap;

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

// Newer than the C library's tables, and the same on every architecture.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

/// Sockets, and calls that store state where the next program could find it.
const DENIED: &[c_long] = &[
    libc::SYS_socket,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
];

/// Changes to a file's attributes, which only a read-only mount can confine to the working folder.
const DENIED_WITHOUT_MOUNTS: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_truncate,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
    FILE_SETATTR,
];

#[cfg(target_arch = "x86_64")]
const LEGACY_ATTRIBUTE_CALLS: &[c_long] =
    &[libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const LEGACY_ATTRIBUTE_CALLS: &[c_long] = &[];

/// Each with the index of its argument for the flags.
const OPENING_CALLS: &[(c_long, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// These could bypass this filter or hide memory use. They fail with `ENOSYS`, so that libraries use a fallback.
const REPORTED_UNSUPPORTED: &[c_long] =
    &[libc::SYS_clone3, libc::SYS_openat2, libc::SYS_io_uring_setup, libc::SYS_memfd_create, libc::SYS_memfd_secret];

/// Installs the filter in the worker; its programs inherit it.
pub fn filter(level: Level) -> Result<(), seccompiler::Error> {
    let always = |calls: &[c_long]| calls.iter().map(|&call| (call, Vec::new())).collect::<Rules>();
    let when = |argument, test: SeccompCmpOp, value: i32| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value as u64)?])
    };
    let mut denied = always(DENIED);
    // One end of a datagram pair can still send to any named socket. Unix sockets treat "raw" as datagram.
    let kinds = [libc::SOCK_DGRAM, libc::SOCK_RAW].map(|kind| when(1, MaskedEq(0xf), kind));
    denied.insert(libc::SYS_socketpair, kinds.into_iter().collect::<Result<_, _>>()?);
    denied.insert(libc::SYS_clone, vec![when(0, MaskedEq(libc::CLONE_NEWUSER as u64), libc::CLONE_NEWUSER)?]);
    // Deny access to another process's limits: the next program would inherit changes to the worker's.
    denied.insert(libc::SYS_prlimit64, vec![when(0, Ne, 0)?]);
    if level == Level::Partial {
        denied.extend(always(DENIED_WITHOUT_MOUNTS).into_iter().chain(always(LEGACY_ATTRIBUTE_CALLS)));
        // The requests that write a file's attributes, such as FS_IOC_SETFLAGS and FS_IOC_FSSETXATTR, by their families.
        const WRITE: i32 = 1 << 30;
        let families = b"fvX".map(|family| when(1, MaskedEq((WRITE | 0xff00) as u64), WRITE | i32::from(family) << 8));
        denied.insert(libc::SYS_ioctl, families.into_iter().collect::<Result<_, _>>()?);
        // Before Linux 6.2, Landlock lets a program empty a file that it may only read, by opening it with O_TRUNC.
        let mask = MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64);
        for &(call, flags) in OPENING_CALLS {
            let modes = [libc::O_RDONLY, libc::O_ACCMODE].map(|mode| when(flags, mask.clone(), mode | libc::O_TRUNC));
            denied.insert(call, modes.into_iter().collect::<Result<_, _>>()?);
        }
    }
    install(denied, libc::EPERM)?;
    install(always(REPORTED_UNSUPPORTED), libc::ENOSYS)
}

fn install(mut rules: Rules, errno: i32) -> Result<(), seccompiler::Error> {
    if cfg!(target_arch = "x86_64") {
        // The x32 interface offers the same calls under other numbers.
        rules.extend(rules.clone().into_keys().map(|call| (call | 0x4000_0000, Vec::new())));
    }
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Errno(errno as u32), architecture)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}
