//! `--watch`: on every save, cancel the current run and start a new one.

use super::events;
use super::interrupt::Interrupt;
use super::output::{self, print_error};
use super::status::Status;
use crate::commands::OnRead;
use crate::error::{Error, IoContext};
use crate::exec::process::{Cancel, place_of};
use crate::model::is_hidden_or_backup;
use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, SystemTime};

/// Saving a file causes several events. A run starts once there have been none for this long.
const QUIET: Duration = Duration::from_millis(60);

/// `work` tells its argument of the paths that it reads, which are then watched too. `reports` are the files that it writes.
pub fn watch(
    mut read: BTreeSet<PathBuf>,
    reports: Vec<PathBuf>,
    interrupt: &Arc<Interrupt>,
    work: impl Fn(Cancel, OnRead<'_>) -> Result<Status, Error>,
) -> Result<Status, Error> {
    let watched = Arc::new(Mutex::new(BTreeSet::new()));
    let (saved, saves) = mpsc::channel();
    let reports: Vec<_> = reports.iter().map(|path| place_of(path)).collect();
    let on_event = {
        let (watched, interrupt) = (watched.clone(), interrupt.clone());
        move |event: notify::Result<notify::Event>| {
            let matters = |path: &PathBuf| !reports.contains(path) && is_watched(path, &watched.lock().unwrap());
            if event.is_ok_and(|event| is_change(event.kind) && event.paths.iter().any(matters)) {
                let _ = saved.send(());
                interrupt.cancel_current();
            }
        }
    };
    let mut watcher =
        notify::recommended_watcher(on_event).map_err(std::io::Error::other).context(|| "watch files".into())?;
    let mut folders = BTreeSet::new();
    // Returns whether any folder is newly watched.
    let mut follow = |read: &BTreeSet<PathBuf>| {
        let folders_before = folders.len();
        // Also watch a link's target, because that is the file that gets saved.
        for path in read.iter().flat_map(|path| [Some(place_of(path)), path.canonicalize().ok()]).flatten() {
            if watched.lock().unwrap().insert(path.clone()) {
                // Watch a file's folder, because many editors save by renaming a new file over the old one.
                let is_folder = path.is_dir();
                let folder = if is_folder { &path } else { path.parent().unwrap_or(&path) };
                let covered = folder.ancestors().any(|above| folders.contains(&(above.to_owned(), true)));
                if !covered && folders.insert((folder.to_owned(), is_folder)) {
                    let depth = if is_folder { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
                    let _ = watcher.watch(folder, depth);
                }
            }
        }
        folders.len() > folders_before
    };
    loop {
        follow(&read);
        let cancel = interrupt.token();
        if std::io::stdout().is_terminal() && !events::are_wanted() {
            output::print(|_| {
                std::io::Write::write_all(&mut std::io::stdout(), b"\x1b[2J\x1b[H")
                    .and_then(|()| std::io::Write::flush(&mut std::io::stdout()))
            })?;
        }
        let started = SystemTime::now();
        let outcome = work(cancel.clone(), &mut |paths| {
            read.extend(paths);
            // A file that was saved before its folder was watched has given no event.
            if follow(&read) && read.iter().any(|file| was_saved_since(file, started)) {
                cancel.trigger();
            }
        });
        if !cancel.is_triggered() {
            outcome.unwrap_or_else(print_error);
            eprintln!("watching for changes; press Ctrl-C to stop");
        }
        while !cancel.is_triggered() && saves.recv_timeout(QUIET).is_err() {}
        while saves.recv_timeout(QUIET).is_ok() {}
        if interrupt.was_received() {
            return Ok(Status::Interrupted);
        }
        events::start_again();
    }
}

fn was_saved_since(file: &Path, time: SystemTime) -> bool {
    file.metadata().is_ok_and(|it| it.is_file() && it.modified().is_ok_and(|saved| saved >= time))
}

fn is_change(kind: EventKind) -> bool {
    match kind {
        EventKind::Access(access) => access == AccessKind::Close(AccessMode::Write),
        EventKind::Modify(ModifyKind::Metadata(_)) => false,
        _ => true,
    }
}

/// Inside a watched folder, ignores editors' temporary files, build output and logs (our output may go to one).
fn is_watched(path: &Path, watched: &BTreeSet<PathBuf>) -> bool {
    let is_ignored = |name: &std::ffi::OsStr| {
        let name = name.to_string_lossy();
        // Vim tests whether it may write by making a file named 4913.
        is_hidden_or_backup(&name) || name.ends_with(".log") || ["target", "4913"].contains(&&*name)
    };
    let is_ours = ["/proc/self/fd/1", "/proc/self/fd/2"]
        .iter()
        .any(|stream| std::fs::read_link(stream).is_ok_and(|file| file == path))
        || crate::exec::cache::Cache::location().is_some_and(|cache| path.starts_with(place_of(&cache)));
    !is_ours && watched.iter().any(|root| path.strip_prefix(root).is_ok_and(|below| !below.iter().any(is_ignored)))
}
