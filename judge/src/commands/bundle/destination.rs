//! The file that `bundle -o` writes. Nothing that the user has written there is lost.

use super::Bundled;
use crate::commands::files;
use crate::commands::named::is_same_file;
use crate::commands::session::{Session, Setup};
use crate::error::{Error, IoContext};
use crate::exec::cache::Key;
use crate::exec::process::real;
use std::path::{Path, PathBuf};

/// Returns where the old file is now, if there was one that is not an earlier bundle.
pub fn write(target: &Path, setup: &Setup, bundled: &Bundled) -> Result<Option<PathBuf>, Error> {
    let (shown, code) = (target.display(), &bundled.file.code);
    if target.exists() && !target.is_file() {
        return Err(Error::Usage(format!("-o {shown} is not a file; leave -o out to print the bundle")));
    } else if bundled.files_read.iter().any(|read| is_same_file(read, target)) {
        return Err(Error::Usage(format!("-o {shown} would replace a file that is needed here; give another name")));
    }
    // The cache knows the earlier bundles by their content, so one that the user has edited counts as the user's.
    let cache = Session::open(setup)?.lasting_cache();
    let key_of = |content: &[u8]| Key::new("bundle").bytes(content).digest();
    let is_bundle = |old: &[u8]| old == code || cache.as_ref().is_some_and(|it| it.get_value(&key_of(old)).is_some());
    let path = real(target).unwrap_or(target.to_owned());
    let old = path.exists().then(|| std::fs::read(&path)).transpose().context(|| format!("read {shown}"))?;
    let backup = old.filter(|old| !old.is_empty() && !is_bundle(old)).map(|old| files::back_up(target, &old));
    let backup = backup.transpose().context(|| format!("keep a copy of {shown}"))?;
    files::replace(&path, code).context(|| format!("write {shown}"))?;
    cache.iter().for_each(|cache| cache.put_value(&key_of(code), b""));
    Ok(backup)
}
