//! Keeps the cache within its size limit by evicting the least recently used entries.

use super::Cache;
use crate::exec::process::tree_size;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;

/// The file with a running total of the size, so that the cache is measured only when it may exceed its limit.
const TOTAL_FILE: &str = "total";

impl Cache {
    /// Removes every entry that no judge is using, and returns the number of bytes freed.
    pub fn clear(&self) -> io::Result<u64> {
        let before = self.size();
        self.update_total(|_| self.shrink_to(0))?;
        Ok(before.saturating_sub(self.size()))
    }

    pub(super) fn record_growth(&self, bytes: u64) {
        // Shrink to well below the limit, so that the cache need not be measured again soon.
        let _ = self.update_total(|total| match total.map(|total| total.saturating_add(bytes)) {
            Some(total) if total <= self.max_size => Ok(total),
            Some(_) => self.shrink_to(self.max_size / 4 * 3),
            None => self.shrink_to(self.max_size),
        });
    }

    fn update_total(&self, change: impl FnOnce(Option<u64>) -> io::Result<u64>) -> io::Result<()> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(self.root.join(TOTAL_FILE))?;
        file.lock()?;
        let mut stored = [0; size_of::<u64>()];
        let total = file.read_exact_at(&mut stored, 0).ok().map(|()| u64::from_le_bytes(stored));
        file.write_all_at(&change(total)?.to_le_bytes(), 0)
    }

    fn shrink_to(&self, target_size: u64) -> io::Result<u64> {
        let entries = fs::read_dir(&self.root)?.flatten().filter(|entry| entry.file_name() != TOTAL_FILE);
        let mut entries: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, tree_size(&entry.path()), entry.path())))
            .collect();
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        for (last_used, size, path) in entries {
            // Keep recent drafts: there is a short delay between creating a draft and locking it.
            let is_draft = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"draft-"));
            if total <= target_size
                || (is_draft && target_size > 0 && last_used.elapsed().is_ok_and(|age| age.as_secs() < 10))
            {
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
