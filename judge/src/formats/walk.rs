//! Lists the files below a folder, following links.

use super::guard::PathGuard;
use super::paths;
use crate::error::FileError;
use crate::model::{Code, Ignored, Package, is_hidden_or_backup};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub const MAX_FILES: usize = 1_000_000;
pub const MAX_DEPTH: usize = 32;

#[derive(Clone)]
pub struct File {
    pub path: PathBuf,
    /// Why it cannot be read as a file, if it cannot.
    pub fault: Option<&'static str>,
}

impl File {
    pub fn usable(&self) -> Result<PathBuf, FileError> {
        match self.fault {
            None => Ok(self.path.clone()),
            Some(fault) => {
                Err(FileError::new(&self.path, format!("is {fault}")).with_help("make it a regular file, or remove it"))
            }
        }
    }
}

/// The files below a folder, unsorted.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<File>,
    pub folders: Vec<PathBuf>,
    pub ignored: Vec<Ignored>,
}

/// `skip` takes a subfolder's relative path, and returns the reason to leave it out, if any.
pub fn list(
    folder: &Path,
    skip: impl Fn(&Path) -> Option<&'static str>,
    guard: Option<&PathGuard>,
) -> Result<Listing, FileError> {
    let mut listing = Listing::default();
    let mut walk = WalkDir::new(folder).follow_links(true).min_depth(1).into_iter();
    let tidy = |path: &Path| paths::join(folder, path.strip_prefix(folder).unwrap_or(path));
    let check = |path: &Path| guard.map_or(Ok(()), |guard| guard.check(path));
    check(folder)?;
    for seen in 0.. {
        let Some(entry) = walk.next() else { break };
        if seen >= MAX_FILES {
            return Err(FileError::new(folder, format!("contains more than {MAX_FILES} files"))
                .with_help("name a smaller folder with -p"));
        }
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = tidy(error.path().unwrap_or(folder));
                if !is_hidden_or_backup(&paths::name_of(&path)) {
                    listing.files.push(File { fault: Some(fault_of(&path, &error)?), path });
                }
                continue;
            }
        };
        let (path, kind) = (tidy(entry.path()), entry.file_type());
        let hidden = is_hidden_or_backup(&entry.file_name().to_string_lossy()).then_some("hidden, or a backup");
        if let Some(reason) = hidden.or_else(|| kind.is_dir().then(|| skip(entry.relative_path())).flatten()) {
            if kind.is_dir() {
                walk.skip_current_dir();
            }
            listing.ignored.push(Ignored { path, reason: reason.to_owned() });
            continue;
        }
        if entry.path_is_symlink() {
            check(&path)?;
        }
        if !kind.is_dir() {
            listing.files.push(File { path, fault: (!kind.is_file()).then_some("a pipe, a socket or a device") });
        } else if entry.depth() > MAX_DEPTH {
            return Err(FileError::new(&path, format!("is more than {MAX_DEPTH} folders deep")));
        } else {
            listing.folders.push(path);
        }
    }
    Ok(listing)
}

fn fault_of(path: &Path, error: &walkdir::Error) -> Result<&'static str, FileError> {
    match path.metadata() {
        _ if error.loop_ancestor().is_some() => Ok("a link loop"),
        Err(why) if why.raw_os_error() == Some(libc::ELOOP) => Ok("a link loop"),
        Err(_) if path.is_symlink() => Ok("a dangling link"),
        _ => Err(error
            .io_error()
            .map_or_else(|| FileError::new(path, error.to_string()), |why| FileError::io(path, why))),
    }
}

/// Records a file that does not belong to any case.
pub fn ignore(file: File, reason: &str, package: &mut Package) {
    if let Some(fault) = file.fault {
        FileError::new(&file.path, format!("is {fault}, and was left out")).warn(Code::UnreadableFile, package);
    }
    package.ignored.push(Ignored { path: file.path, reason: file.fault.unwrap_or(reason).to_owned() });
}

pub fn orphan(file: File, package: &mut Package) {
    FileError::new(&file.path, "this answer has no input").warn(Code::OrphanAnswer, package);
    package.ignored.push(Ignored { path: file.path, reason: "an answer with no input".to_owned() });
}
