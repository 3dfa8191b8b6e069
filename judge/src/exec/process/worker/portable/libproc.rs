//! The processes of a group on macOS.

use crate::exec::process::MAX_TASKS;
use crate::exec::process::worker::Sample;
use rustix::process::Pid;
use std::time::Duration;

pub fn members(group: Pid) -> impl Iterator<Item = Sample> {
    let mut pids: [libc::pid_t; 2 * MAX_TASKS as usize] = [0; _];
    // SAFETY: the call writes at most the given number of bytes.
    unsafe { libc::proc_listpgrppids(group.as_raw_pid(), pids.as_mut_ptr().cast(), size_of_val(&pids) as i32) };
    pids.into_iter().filter(|&pid| pid > 0).filter_map(sample)
}

fn sample(pid: libc::pid_t) -> Option<Sample> {
    const SIZE: i32 = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: it is plain data, and the call writes at most its size.
    let task = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        (libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), SIZE) == SIZE).then_some(task)?
    };
    Some(Sample {
        cpu: duration(task.pti_total_user + task.pti_total_system)?,
        memory: task.pti_resident_size,
        tasks: task.pti_threadnum as u64,
        runnable: task.pti_numrunning > 0,
        ..Sample::default()
    })
}

/// A tick is a nanosecond on Intel, and about 42 on Apple silicon.
#[expect(deprecated, reason = "libc would have us add the mach2 crate for this one call")]
fn duration(ticks: u64) -> Option<Duration> {
    let mut base = libc::mach_timebase_info { numer: 0, denom: 0 };
    // SAFETY: the pointer is valid for the call.
    unsafe { libc::mach_timebase_info(&mut base) };
    ticks.saturating_mul(base.numer.into()).checked_div(base.denom.into()).map(Duration::from_nanos)
}
