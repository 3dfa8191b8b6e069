//! Finds the lines of the user's files that a compiler or a crashed program names.

use super::access::Access;
use super::gather::absolute;
use super::language::Language;
use super::plan::{with_real_name, without_dots};
use super::{BuildContext, Compiler};
use crate::model::{Origin, Pattern, Source};
use regex::Captures;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The path is absolute.
    pub file: PathBuf,
    pub line: u64,
}

/// A program is built from copies, which may have other names. This leads back to the originals.
pub struct SourceMap {
    language: Arc<Language>,
    files: Vec<BuiltFile>,
}

struct BuiltFile {
    name: PathBuf,
    original: PathBuf,
}

impl Compiler {
    /// `None` for a program with no sources in a known language.
    pub fn source_map(&self, source: &Source, context: &BuildContext) -> Option<SourceMap> {
        let access = &Access::new(source, context);
        let (path, project) = match &source.origin {
            Origin::Path(path) => (path, self.cargo_target(source, path, access).ok()?),
            Origin::Cargo { project, bin } => (project, Some((project.clone(), Some(bin.clone())))),
            Origin::Edited { .. } | Origin::Command(_) => return None,
        };
        if let Some((project, bin)) = project {
            let files = self.cargo_files(&project, bin.as_deref(), access).ok()?;
            let files = files.iter().map(|file| BuiltFile { name: absolute(file), original: absolute(file) }).collect();
            return Some(SourceMap { language: self.languages.named("rust")?.clone(), files });
        }
        let language = self.language_of(source, path, context).ok()??;
        let plan = self.plan(source, path, Some(&language), context).ok()?;
        let mut originals = Vec::from_iter(&plan.originals);
        // A source comes before a header with the same name.
        originals.sort_by_key(|(name, _)| !plan.sources.contains(name));
        let built_file = |(name, original): (&PathBuf, &PathBuf)| BuiltFile {
            name: with_real_name(name.to_string_lossy().into_owned(), plan.real_name.as_deref()).into(),
            original: original.clone(),
        };
        Some(SourceMap { language, files: originals.into_iter().map(built_file).collect() })
    }
}

impl SourceMap {
    /// The errors of a compiler's message that are in the user's files, each with its text.
    pub fn errors(&self, message: &str) -> Vec<(Place, String)> {
        let located = matches(&self.language.entry.error_places, message).into_iter().filter_map(|groups| {
            let words = groups.name("text").map_or("", |text| text.as_str()).split_whitespace();
            Some((self.place_in(&groups)?, Vec::from_iter(words).join(" ")))
        });
        located.collect()
    }

    /// The place and the text of one of `Program::warnings`, which are written as `file:line: text`.
    pub fn warning<'w>(&self, warning: &'w str) -> Option<(Place, &'w str)> {
        warning.match_indices(": ").find_map(|(at, separator)| {
            let (name, line) = warning[..at].rsplit_once(':')?;
            Some((self.place(name, line)?, &warning[at + separator.len()..]))
        })
    }

    /// The innermost call in the user's files, in what a runtime or a sanitizer has written to standard error.
    pub fn crash(&self, stderr: &str) -> Option<Place> {
        let calls = matches(&self.language.entry.crash_places, stderr);
        let mut places = calls.iter().filter_map(|groups| self.place_in(groups));
        if self.language.entry.innermost_call_last == Some(true) { places.next_back() } else { places.next() }
    }

    fn place_in(&self, groups: &Captures<'_>) -> Option<Place> {
        self.place(groups.name("file")?.as_str(), groups.name("line")?.as_str())
    }

    fn place(&self, name: &str, line: &str) -> Option<Place> {
        Some(Place { file: self.original(name)?.to_owned(), line: line.parse().ok().filter(|&line| line > 0)? })
    }

    /// Tools name a file by its path in the build, by the end of that, or together with the folder that it was built in.
    fn original(&self, name: &str) -> Option<&Path> {
        let name = without_dots(Path::new(name));
        // The folder of a build is gone by now, so a file that exists is either an original or one of the system's.
        if name.is_absolute() && name.exists() {
            return self.files.iter().map(|file| file.original.as_path()).find(|original| *original == name);
        }
        let exact = self.files.iter().find(|file| file.name == name);
        let partial = || self.files.iter().find(|file| file.name.ends_with(&name) || name.ends_with(&file.name));
        exact.or_else(partial).map(|file| file.original.as_path())
    }
}

/// The matches of all these patterns, in the order of the text.
fn matches<'t>(patterns: &Option<Vec<Pattern>>, text: &'t str) -> Vec<Captures<'t>> {
    let mut all = Vec::from_iter(patterns.iter().flatten().flat_map(|pattern| pattern.regex().captures_iter(text)));
    all.sort_by_key(|groups| groups.get_match().start());
    all
}
