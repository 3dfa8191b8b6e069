//! An export carries a digest of its own content, so one that was edited or added to is not replaced.

use crate::formats::EXPORT_MARK as MARK;
use crate::formats::lineup::PROBLEMS;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub const DIGEST_LENGTH: usize = 64;

/// Of all the bytes before the digest, which ends the zip's comment and so the file; and where those end.
pub fn digest_of_zip(file: &mut File) -> io::Result<(String, u64)> {
    let length = file.metadata()?.len().saturating_sub(DIGEST_LENGTH as u64);
    file.rewind()?;
    Ok((blake3::Hasher::new().update_reader(file.take(length))?.finalize().to_string(), length))
}

pub fn is_unchanged_zip(path: &Path) -> io::Result<bool> {
    let (mut file, mut stated) = (File::open(path)?, String::new());
    let (digest, _) = digest_of_zip(&mut file)?;
    file.read_to_string(&mut stated).map(|_| stated == digest)
}

fn manifest_of(folder: &Path) -> PathBuf {
    let mut others = [PROBLEMS, "task.yaml"].map(|name| folder.join(name)).into_iter();
    others.find(|path| path.exists()).unwrap_or(folder.join("problem.yaml"))
}

/// `body` is the manifest without its mark.
fn mark_of(folder: &Path, body: &str) -> io::Result<String> {
    let (mut all, manifest) = (blake3::Hasher::new(), manifest_of(folder));
    all.update(body.as_bytes());
    for entry in entries(folder) {
        let (name, entry) = entry?;
        all.update(name.as_bytes()).update(b"\0");
        if entry.file_type().is_file() && entry.path() != manifest {
            all.update(blake3::Hasher::new().update_reader(File::open(entry.path())?)?.finalize().as_bytes());
        }
    }
    Ok(format!("{MARK}{}", all.finalize()))
}

pub fn mark_folder(folder: &Path) -> io::Result<()> {
    let body = fs::read_to_string(manifest_of(folder))?;
    fs::write(manifest_of(folder), format!("{}\n{body}", mark_of(folder, &body)?))
}

pub fn is_unchanged_folder(folder: &Path) -> io::Result<bool> {
    if folder.read_dir()?.next().is_none() {
        return Ok(true);
    }
    let text = fs::read_to_string(manifest_of(folder))?;
    let Some((mark, body)) = text.split_once('\n').filter(|_| text.starts_with(MARK)) else { return Ok(false) };
    Ok(mark == mark_of(folder, body)?)
}

/// In a fixed order.
pub fn entries(folder: &Path) -> impl Iterator<Item = io::Result<(String, walkdir::DirEntry)>> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    walk.map(|entry| entry.map(|it| (it.relative_path().to_string_lossy().into_owned(), it)).map_err(io::Error::from))
}
