//! Unpacks a zip without letting it write, or link to, anything outside its own folder.

use super::detect::{Layout, MANIFESTS};
use super::paths;
use super::placeholder::Placeholder;
use super::walk::{MAX_DEPTH, MAX_FILES};
use crate::error::FileError;
use crate::model::{MIB, show_size};
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Component, Path, PathBuf};
use zip::ZipArchive;

const MAX_BYTES: u64 = 4096 * MIB;

fn open(zip: &Path) -> Result<ZipArchive<BufReader<File>>, FileError> {
    let file = File::open(zip).map_err(|error| FileError::io(zip, &error))?;
    ZipArchive::new(BufReader::new(file)).map_err(|error| match Placeholder::at(zip) {
        Some(placeholder) => placeholder.error(zip),
        None => FileError::new(zip, format!("is not a folder or a readable zip ({error})")).with_help(
            match is_archive(zip) {
                true => "unpack it or download it again; if it is not a problem, move it out of the contest's folder",
                false => "-p takes a problem, not a program or a case",
            },
        ),
    })
}

/// What a file in a contest's folder is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Package,
    /// A zip that cannot be opened, and so may be a package.
    Unreadable,
    OtherZip,
    NotZip,
}

pub fn kind_of(path: &Path) -> FileKind {
    let is_manifest = |name: &str| MANIFESTS.iter().any(|(file, _)| name.rsplit(['/', '\\']).next() == Some(file));
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "zip" | "kpp" => match open(path) {
            Ok(archive) if archive.file_names().flatten().any(|name| is_manifest(&name)) => FileKind::Package,
            Ok(_) => FileKind::OtherZip,
            Err(_) => FileKind::Unreadable,
        },
        _ => FileKind::NotZip,
    }
}

pub fn is_archive(path: &Path) -> bool {
    let name = paths::name_of(path).to_lowercase();
    name.contains(".tar.") || [".zip", ".kpp", ".tar", ".tgz", ".7z", ".rar"].iter().any(|end| name.ends_with(end))
}

/// Unpacks into the empty folder `into`, and returns the problem's folder there.
pub fn unpack(zip: &Path, into: &Path) -> Result<PathBuf, FileError> {
    let mut archive = open(zip)?;
    if archive.len() > MAX_FILES {
        return Err(FileError::new(zip, format!("contains more than {MAX_FILES} files")));
    }
    let damaged = |error: zip::result::ZipError| FileError::new(zip, format!("cannot be unpacked: {error}"));
    if count_entries(zip, archive.central_directory_start()).is_ok_and(|count| count > archive.len()) {
        return Err(FileError::new(zip, "has two entries with the same name").with_help("make it again, in a new file"));
    }
    let mut size = 0u64;
    for index in 0..archive.len() {
        size = size.saturating_add(archive.by_index_raw(index).map_err(damaged)?.size());
    }
    if size > MAX_BYTES {
        return Err(FileError::new(
            zip,
            format!("expands to {}, which exceeds the limit of {}", show_size(size), show_size(MAX_BYTES)),
        ));
    }
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        let written = entry.name().map_err(damaged)?.replace('\\', "/");
        let name = confined(Path::new(&written))
            .ok_or_else(|| FileError::new(zip, format!("the entry {written:?} points outside the package")))?;
        if name.components().count() > MAX_DEPTH {
            return Err(FileError::new(zip, format!("the entry {written:?} is more than {MAX_DEPTH} folders deep")));
        }
        let path = into.join(&name);
        let failed = |error: io::Error| FileError::new(&zip.join(&name), format!("cannot be unpacked: {error}"));
        if written.ends_with('/') || name.as_os_str().is_empty() {
            fs::create_dir_all(&path).map_err(failed)?;
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(into)).map_err(failed)?;
        if entry.is_symlink() {
            let mut target = String::new();
            entry.take(4096).read_to_string(&mut target).map_err(failed)?;
            links.push((name, target));
        } else {
            let runnable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0)
                || name.ends_with("build")
                || name.ends_with("run");
            let size = entry.size();
            write(&mut entry, size, &path, if runnable { 0o755 } else { 0o644 }).map_err(failed)?;
        }
    }
    // Links come last, so that nothing is written through one.
    for (name, target) in &links {
        if confined(&name.with_file_name(target)).is_none() {
            return Err(FileError::new(
                &zip.join(name),
                format!("is a link that points outside the package, to {target}"),
            ));
        }
        symlink(target, into.join(name))
            .map_err(|error| FileError::new(&zip.join(name), format!("cannot be unpacked: {error}")))?;
    }
    let guard = super::guard::PathGuard::without_project(into, &[]);
    links.iter().try_for_each(|(name, _)| guard.check(&into.join(name)))?;
    problem_folder(zip, into)
}

/// The library keeps only the last entry of each name, so this counts the records of the zip's directory.
fn count_entries(zip: &Path, start: u64) -> io::Result<usize> {
    let (mut file, mut record, mut count) = (BufReader::new(File::open(zip)?), [0; 46], 0);
    file.seek(SeekFrom::Start(start))?;
    while file.read_exact(&mut record).is_ok() && record.starts_with(b"PK\x01\x02") {
        let lengths = [28, 30, 32].map(|at| i64::from(u16::from_le_bytes([record[at], record[at + 1]])));
        file.seek_relative(lengths.iter().sum())?;
        count += 1;
    }
    Ok(count)
}

fn write(entry: &mut impl Read, size: u64, path: &Path, mode: u32) -> io::Result<()> {
    let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    if io::copy(&mut entry.take(size + 1), &mut file)? > size {
        return Err(io::Error::other("it is larger than the zip says"));
    }
    Ok(())
}

/// The path without `.` and `..`, or `None` if it is absolute or escapes its base folder.
fn confined(path: &Path) -> Option<PathBuf> {
    let mut below = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => below.push(name),
            Component::CurDir => {}
            Component::ParentDir if below.pop() => {}
            _ => return None,
        }
    }
    Some(below)
}

/// Enters the single top-level folder that many zips have.
fn problem_folder(zip: &Path, folder: &Path) -> Result<PathBuf, FileError> {
    if Layout::of(folder) != Layout::Plain {
        return Ok(folder.to_owned());
    }
    let inside = paths::children(folder)?;
    let packages: Vec<_> = inside.iter().filter(|path| path.is_dir() && Layout::of(path) != Layout::Plain).collect();
    match (&packages[..], &inside[..]) {
        ([only], _) => Ok(only.to_path_buf()),
        ([], [only]) if only.is_dir() && !only.is_symlink() => problem_folder(zip, only),
        ([], _) => Ok(folder.to_owned()),
        _ => Err(FileError::new(zip, "contains several problems").with_help("unpack it, and give -p the folder")),
    }
}
