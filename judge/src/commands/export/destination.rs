//! Saves an export beside its destination, and then puts it in place of an earlier one.

use super::mark::{DIGEST_LENGTH, digest_of_zip, entries, is_unchanged_folder, is_unchanged_zip, mark_folder};
use crate::commands::files::{Draft, lock_folders, remove_leftovers};
use crate::error::{Error, IoContext};
use crate::exec::process::Cancel;
use crate::formats::export::Entry;
use crate::formats::{EXPORT_MARK as MARK, is_exported_contest};
use crate::text::TextIssues;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub struct Destination {
    path: PathBuf,
    draft: Draft,
    /// Where the export is until `replace`.
    pub staged: PathBuf,
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip") || end.eq_ignore_ascii_case("kpp"))
}

impl Destination {
    /// Fails if something else is there.
    pub fn check(path: &Path) -> Result<(), Error> {
        remove_leftovers(&path.with_file_name(""));
        let is_free = match path.metadata() {
            Err(_) => !path.is_symlink(),
            Ok(file) if file.is_dir() => is_unchanged_folder(path).unwrap_or(false),
            Ok(file) => file.is_file() && is_unchanged_zip(path).unwrap_or(false),
        };
        let fault = "it is not an earlier export, or it has changed since; remove it, or give another name";
        if is_free { Ok(()) } else { Err(Error::Usage(format!("cannot write {}: {fault}", path.display()))) }
    }

    /// One problem would replace the whole contest, or disagree with its `problems.yaml`.
    pub fn check_outside_contest(path: &Path) -> Result<(), Error> {
        if !path.ancestors().take(2).any(is_exported_contest) {
            return Ok(());
        }
        let fault =
            "one problem cannot go into a contest's export; export the whole contest again, or give another name";
        Err(Error::Usage(format!("cannot write {}: {fault}", path.display())))
    }

    pub fn new(path: &Path) -> Result<Self, Error> {
        let open = || {
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let mut draft = Draft::default();
            io::Result::Ok(Self { staged: draft.add(&path)?, draft, path })
        };
        open().context(|| format!("write {}", path.display()))
    }

    /// Writes a package as a folder, or as a zip with its files below `top`. Returns its size.
    pub fn save(&self, files: &BTreeMap<String, Entry>, path: &Path, top: &str) -> Result<u64, Error> {
        if !is_zip(path) {
            let size = write_folder(files, path)?;
            return mark_folder(path).map(|()| size).context(|| format!("write {}", self.path.display()));
        }
        let action = || format!("write {}", self.path.display());
        let loose = TempDir::new_in(self.staged.with_file_name("")).context(action)?;
        write_folder(files, &loose.path().join(top))?;
        write_zip(loose.path(), path).context(action)
    }

    pub fn replace(self, cancel: &Cancel) -> Result<(), Error> {
        let _lock = lock_folders(self.path.parent(), cancel)?;
        Self::check(&self.path)?;
        self.draft.replace().context(|| format!("write {}", self.path.display()))
    }
}

fn write_folder(files: &BTreeMap<String, Entry>, folder: &Path) -> Result<u64, Error> {
    let write = |path: &Path, entry: &Entry| {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let is_program = |from: &Path| from.metadata().is_ok_and(|file| file.permissions().mode() & 0o100 != 0);
        let is_script = matches!(entry, Entry::Script(_)) || matches!(entry, Entry::Copy(from) if is_program(from));
        let mut file =
            File::options().write(true).create_new(true).mode(if is_script { 0o777 } else { 0o666 }).open(path)?;
        match entry {
            Entry::Bytes(bytes) | Entry::Script(bytes) => io::copy(&mut &bytes[..], &mut file).map(drop),
            Entry::Copy(from) => io::copy(&mut File::open(from)?, &mut file).map(drop),
            Entry::Text(from) => TextIssues::of(File::open(from)?)?.normalize(File::open(from)?, &file),
        }?;
        file.stream_position()
    };
    files.iter().map(|(name, entry)| write(&folder.join(name), entry).context(|| format!("export {name}"))).sum()
}

/// DOMjudge finds a submission of several files by the entry of its folder.
fn write_zip(folder: &Path, path: &Path) -> io::Result<u64> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut zip =
        zip::ZipWriter::new(io::BufWriter::new(File::options().read(true).write(true).create_new(true).open(path)?));
    for entry in entries(folder) {
        let (name, entry) = entry?;
        let file = fs::metadata(entry.path())?;
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        let options = options.unix_permissions(if file.permissions().mode() & 0o100 != 0 { 0o755 } else { 0o644 });
        if file.is_dir() {
            zip.add_directory(name, options)?;
        } else {
            zip.start_file(name, options.large_file(file.len() >= u32::MAX.into()))?;
            io::copy(&mut File::open(entry.path())?, &mut zip)?;
        }
    }
    zip.set_comment(format!("{MARK}{}", "0".repeat(DIGEST_LENGTH)))?;
    let mut file = zip.finish()?.into_inner()?;
    let (digest, place) = digest_of_zip(&mut file)?;
    file.write_all_at(digest.as_bytes(), place).map(|()| place + DIGEST_LENGTH as u64)
}
