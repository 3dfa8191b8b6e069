//! Keeps the cache within its bound, least recently used first.

use super::Cache;
use crate::exec::process::tree_size;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;

/// A running total, so that the cache is measured only when it may be over its bound.
const TOTAL: &str = "total";

impl Cache {
    /// Removes all that no judge is using, and returns how many bytes that freed.
    pub fn clear(&self) -> io::Result<u64> {
        let before = self.size();
        self.settle(|_| self.shrink_to(0))?;
        Ok(before.saturating_sub(self.size()))
    }

    pub(super) fn grew_by(&self, bytes: u64) {
        // Going well under the bound makes the next measuring a long way off.
        let _ = self.settle(|total| match total.map(|total| total.saturating_add(bytes)) {
            Some(total) if total <= self.bound => Ok(total),
            Some(_) => self.shrink_to(self.bound / 4 * 3),
            None => self.shrink_to(self.bound),
        });
    }

    fn settle(&self, change: impl FnOnce(Option<u64>) -> io::Result<u64>) -> io::Result<()> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(self.root.join(TOTAL))?;
        file.lock()?;
        let mut stored = [0; size_of::<u64>()];
        let total = file.read_exact_at(&mut stored, 0).ok().map(|()| u64::from_le_bytes(stored));
        file.write_all_at(&change(total)?.to_le_bytes(), 0)
    }

    fn shrink_to(&self, goal: u64) -> io::Result<u64> {
        let entries = fs::read_dir(&self.root)?.flatten().filter(|entry| entry.file_name() != TOTAL);
        let mut entries: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, tree_size(&entry.path()), entry.path())))
            .collect();
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        for (used, size, path) in entries {
            // A draft is locked only a moment after it is made.
            let is_draft = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"draft-"));
            if total <= goal || (is_draft && goal > 0 && used.elapsed().is_ok_and(|age| age.as_secs() < 10)) {
                continue;
            }
            let lock = File::open(&path).ok().filter(|entry| entry.try_lock().is_ok());
            if lock.is_some() && self.discard(&path).is_ok() {
                total -= size;
            }
        }
        Ok(total)
    }
}
