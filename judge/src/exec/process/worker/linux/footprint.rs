//! Keeps the worker small: a program's reported peak memory is never less than the size of the process that started it.

use std::ffi::c_void;
use std::ops::Range;

/// Releases the pages of code that only the set-up needed. The rest is paged back in a little at a time.
pub fn shrink() {
    let step = 4 * rustix::param::page_size();
    for mapping in unchanged_file_mappings() {
        // One page fault can map megabytes, but stops at the end of a mapping. Giving alternate ranges different advice
        // splits the mapping into small ones.
        for start in (mapping.start..mapping.end.saturating_sub(step)).step_by(2 * step) {
            advise(start..start + step, libc::MADV_RANDOM);
        }
        advise(mapping, libc::MADV_DONTNEED);
    }
    // Resets the recorded peak to the current size.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

fn advise(range: Range<usize>, advice: i32) {
    // SAFETY: the range is a read-only copy of a file, which the kernel reads again on demand.
    unsafe { libc::madvise(range.start as *mut c_void, range.len(), advice) };
}

/// Read-only file mappings, except those that the loader wrote to before making them read-only.
fn unchanged_file_mappings() -> Vec<Range<usize>> {
    let smaps = std::fs::read_to_string("/proc/self/smaps").unwrap_or_default();
    let mappings = smaps.split_inclusive("VmFlags:").filter(|text| {
        ["Anonymous", "Swap"].iter().all(|name| crate::exec::process::machine::field(text, name) == Some("0 kB"))
    });
    let range = |text: &str| {
        let header = text.lines().find(|line| line.contains(" r-") && line.contains(" /"))?;
        let (start, end) = header.split(' ').next()?.split_once('-')?;
        Some(usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?)
    };
    mappings.filter_map(range).collect()
}
