//! Naming, listing and reading the small files of a problem.

use super::placeholder::Placeholder;
use crate::error::FileError;
use crate::model::{MIB, is_hidden_or_backup, show_size};
use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

pub const MANIFEST_SIZE: u64 = MIB;

/// An existing path with the links in its parent folders resolved, relative to the current folder if in or near it.
pub fn simplify(path: &Path) -> PathBuf {
    let full = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => or_dot(folder).canonicalize().map(|folder| folder.join(name)),
        _ => or_dot(path).canonicalize(),
    };
    let (Ok(full), Ok(here)) = (full, std::env::current_dir()) else { return path.to_owned() };
    let near =
        here.ancestors().take(4).take_while(|base| base.parent().is_some()).enumerate().find_map(|(up, base)| {
            let below = full.strip_prefix(base).ok()?;
            Some(std::iter::repeat_n(Component::ParentDir, up).chain(below.components()).collect::<PathBuf>())
        });
    near.map_or(full, |relative| or_dot(&relative).to_owned())
}

/// The full path, if it starts with `~/`.
pub fn expand_home(written: &str) -> Option<PathBuf> {
    written.strip_prefix("~/").and_then(|below| Some(dirs::home_dir()?.join(below)))
}

/// The canonical path. An empty one is the current folder.
pub fn real(path: &Path) -> Option<PathBuf> {
    or_dot(path).canonicalize().ok()
}

pub fn or_dot(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

/// Like `Path::join`, but with no `./` in front.
pub fn join(folder: &Path, name: impl AsRef<Path>) -> PathBuf {
    if folder == Path::new(".") { name.as_ref().to_owned() } else { folder.join(name) }
}

pub fn name_of(path: &Path) -> String {
    text_of(path.file_name().unwrap_or(path.as_os_str()))
}

/// A name that is not UTF-8 is escaped, so that two such names stay different.
pub fn text_of(name: &OsStr) -> String {
    name.to_str().map_or_else(|| name.as_encoded_bytes().escape_ascii().to_string(), str::to_owned)
}

/// A folder's entries in byte order, without hidden files and backups. A missing folder has no entries.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    Ok(entries(folder)?.into_iter().filter(|path| !is_hidden_or_backup(&name_of(path))).collect())
}

/// The `children` of a file's folder, with paths like its own.
pub fn files_beside(file: &Path) -> Vec<PathBuf> {
    let all = children(or_dot(&file.with_file_name(""))).unwrap_or_default();
    all.iter().filter_map(|other| Some(file.with_file_name(other.file_name()?))).collect()
}

/// Like `children`, with nothing left out.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let names = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = names.map_err(|error| FileError::io(folder, &error))?;

    names.sort();
    Ok(names.into_iter().map(|name| join(folder, name)).collect())
}

/// Whether the path exists, even as a dangling link.
pub fn present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Reads a file that is parsed or shown, as clean text.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String, FileError> {
    crate::text::decode(path, &read_bytes(path, max_bytes)?)
}

/// Reads a file in any encoding, such as a source, only to look for ASCII words in it.
pub fn read_for_searching(path: &Path, max_bytes: u64) -> Result<String, FileError> {
    Ok(crate::text::for_searching(&read_bytes(path, max_bytes)?))
}

fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, FileError> {
    let metadata = path.metadata().map_err(|error| FileError::io(path, &error))?;
    if !metadata.is_file() {
        return Err(FileError::new(path, "is not a regular file"));
    }
    if let Some(placeholder) = Placeholder::at(path) {
        return Err(placeholder.error(path));
    }
    if metadata.len() > max_bytes {
        return Err(FileError::new(path, format!("is larger than the limit of {}", show_size(max_bytes))));
    }
    fs::read(path).map_err(|error| FileError::io(path, &error))
}

/// Whether the file is a compiled program. Its name may look like an answer's, as with `a.out`.
pub fn is_binary_program(path: &Path) -> bool {
    use std::io::Read;
    let mut magic = [0; 4];
    path.is_file()
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"\xca\xfe\xba\xbe" | b"MZ\x90\0")
}

/// Natural sort order: `2` before `10`, and a folder's files together.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit()).map(|piece| match piece[0] {
            b'0'..=b'9' => {
                let digits = &piece[piece.iter().take_while(|digit| **digit == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            b'/' => (0, 0, &[][..]),
            other => (other.to_ascii_lowercase(), 0, &[][..]),
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_ordered_by_value_at_any_length() {
        let ordered =
            ["01", "1", "2", "10", "99999999999999999999998", "99999999999999999999999", "a/9", "a-1", "B2", "b10"];
        for (i, a) in ordered.iter().enumerate() {
            for (j, b) in ordered.iter().enumerate() {
                assert_eq!(natural_order(a, b), i.cmp(&j), "{a} and {b}");
            }
        }
    }
}
