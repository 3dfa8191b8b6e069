//! Small text files that Git leaves in place of the real ones.

use crate::error::FileError;
use crate::model::Code;
use std::path::Path;

const LFS_START: &str = "version https://git-lfs.github.com/spec/";
const MAX_BYTES: u64 = 1024;

pub enum Placeholder {
    LfsPointer,
    /// A link that was checked out as a file with its target in it.
    Link(String),
}

impl Placeholder {
    pub fn at(path: &Path) -> Option<Self> {
        Self::of_at_least(1, path)
    }

    /// Opens no file that is too small for an LFS pointer, because a plain folder may have a great many.
    pub fn unless_tiny(path: &Path) -> Option<Self> {
        Self::of_at_least(LFS_START.len() as u64, path)
    }

    fn of_at_least(bytes: u64, path: &Path) -> Option<Self> {
        path.metadata().ok().filter(|file| file.is_file() && (bytes..=MAX_BYTES).contains(&file.len()))?;
        let text = std::fs::read_to_string(path).ok()?;
        if text.starts_with(LFS_START) {
            return Some(Self::LfsPointer);
        }
        // Git adds no newline. A word such as `sample` could be a real input, so a target must look like a path.
        let (target, extension) = (Path::new(&text), path.extension());
        let is_path = target.is_relative() && target.file_name().is_some() && !text.contains(char::is_control);
        let is_alike = extension.is_some() && target.extension() == extension;
        let is_link = match path.with_file_name(target).exists() {
            true => is_alike || text.contains('/'),
            false => is_alike && text.starts_with("../"),
        };
        (is_path && is_link).then_some(Self::Link(text))
    }

    pub fn code(&self) -> Code {
        match self {
            Self::LfsPointer => Code::UnreadableFile,
            Self::Link(_) => Code::LinkAsText,
        }
    }

    pub fn error(&self, path: &Path) -> FileError {
        match self {
            Self::LfsPointer => {
                FileError::new(path, "is a Git LFS pointer, not the real file").with_help("run `git lfs pull`")
            }
            Self::Link(target) => FileError::new(path, format!("is a link to {target} that was checked out as text"))
                .with_help(Code::LinkAsText.help().unwrap_or_default()),
        }
    }
}
