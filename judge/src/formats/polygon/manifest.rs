//! `problem.xml`, and the files that it names.

use super::xml::Element;
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::paths;
use crate::model::{Metadata, Statement};
use std::path::{Component, Path, PathBuf};

pub struct Manifest<'a> {
    pub root: PathBuf,
    pub xml: Element<'a>,
    pub guard: &'a PathGuard,
}

impl Manifest<'_> {
    pub fn path(&self, written: &str, at: Element) -> Result<PathBuf, FileError> {
        let written = written.replace('\\', "/");
        if !Path::new(&written).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(at.error(format!("`{written}` points outside the package")));
        }
        let path = paths::join(&self.root, written);
        self.guard.check(&path)?;
        Ok(path)
    }

    pub fn file(&self, written: &str, at: Element) -> Result<PathBuf, FileError> {
        let missing = || at.error(format!("`{written}` is not a file of the package"));
        Some(self.path(written, at)?).filter(|path| path.is_file()).ok_or_else(missing)
    }

    /// A statement whose file is missing is skipped.
    pub fn metadata(&self) -> Metadata {
        let owned = |element: Element, name| element.get(name).map(str::to_owned);
        let title = |name| Some((owned(name, "language").unwrap_or_default(), owned(name, "value")?));
        let statement = |element| {
            Some(Statement {
                language: owned(element, "language"),
                path: self.file(element.get("path")?, element).ok()?,
            })
        };
        Metadata {
            titles: self.xml.all("names/name").into_iter().filter_map(title).collect(),
            version: owned(self.xml, "revision"),
            keywords: self.xml.all("tags/tag").into_iter().filter_map(|tag| owned(tag, "value")).collect(),
            statements: self.xml.all("statements/statement").into_iter().filter_map(statement).collect(),
            ..Metadata::default()
        }
    }
}
