//! The language table: the built-in entries, changed and extended by the user's.

use crate::error::Error;
use crate::model::{LanguageEntry, Pattern, Words};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug)]
pub struct Language {
    pub name: String,
    pub entry: LanguageEntry,
}

/// The user's entries come last, and take priority when two languages have the same extension.
pub struct Languages {
    all: Vec<Arc<Language>>,
    /// Without the user's changes.
    built_in: Vec<Arc<Language>>,
}

type Table = BTreeMap<String, LanguageEntry>;

impl Languages {
    pub fn new(changes: &[(PathBuf, Table)]) -> Result<Self, Error> {
        let table = toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid");
        let built_in = Self::resolve(&table, &[])?;
        Ok(Self { all: if changes.is_empty() { built_in.clone() } else { Self::resolve(&table, changes)? }, built_in })
    }

    fn resolve(built_in: &Table, changes: &[(PathBuf, Table)]) -> Result<Vec<Arc<Language>>, Error> {
        let mut entries: Vec<_> =
            built_in.clone().into_iter().map(|(name, entry)| (name, entry, Path::new(""))).collect();
        for (file, table) in changes {
            for (name, change) in table {
                let old = entries.iter().position(|(other, ..)| other == name).map(|at| entries.remove(at).1);
                entries.push((name.clone(), change.clone().over(old.unwrap_or_default()), file));
            }
        }
        let resolve = |(name, own, file): &(String, LanguageEntry, &Path)| {
            let error = |message: String| Error::Usage(format!("{}: [languages.{name}] {message}", file.display()));
            let (mut entry, mut like) = (own.clone(), own.like.as_ref());
            for _ in 0..entries.len() {
                let Some(parent) = like else { break };
                let missing =
                    || error(format!("has `like = \"{parent}\"`, which is not a known language; see `judge doctor`"));
                let (_, base, _) = entries.iter().find(|(other, ..)| other == parent).ok_or_else(missing)?;
                like = base.like.as_ref();
                let mut base = base.clone();
                if entry.compile.is_some() {
                    // They are for another compiler.
                    (base.flags, base.include_folders) = (None, None);
                }
                // The keys that identify a language are not inherited.
                entry = entry.over(LanguageEntry {
                    title: None,
                    aliases: None,
                    extensions: None,
                    first_line: None,
                    ..base
                });
            }
            if words(&entry.run).is_empty() {
                let known = built_in.keys().cloned().collect::<Vec<_>>().join(", ");
                return Err(error(format!("needs a `run` command; the built-in languages are {known}")));
            }
            Ok(Arc::new(Language { name: name.clone(), entry }))
        };
        entries.iter().map(resolve).collect()
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.all
    }

    pub fn built_in(&self) -> &[Arc<Language>] {
        &self.built_in
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        self.all.iter().rev().find(|language| language.names().any(|own| own.eq_ignore_ascii_case(name)))
    }

    /// Looks up by extension, ignoring case unless it distinguishes two languages, as with `.c` and `.C`.
    pub fn of_file(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = path.extension()?.to_str()?;
        let find =
            |wanted: &str| self.all.iter().rev().find(|it| list(&it.entry.extensions).iter().any(|own| own == wanted));
        find(extension).or_else(|| find(&extension.to_ascii_lowercase()))
    }

    /// The other forms of `language`, such as PyPy for Python.
    pub fn variants<'a>(&'a self, language: &'a Language) -> impl Iterator<Item = &'a Arc<Language>> {
        self.all.iter().filter(|other| other.entry.like.as_ref() == Some(&language.name))
    }

    /// The language whose files and drivers `language` uses: itself, unless it has no extensions of its own.
    pub fn family<'a>(&'a self, language: &'a Arc<Language>) -> &'a Arc<Language> {
        let parent = language.entry.like.as_deref().and_then(|parent| self.named(parent));
        parent.filter(|_| list(&language.entry.extensions).is_empty()).unwrap_or(language)
    }
}

impl Language {
    pub fn title(&self) -> &str {
        self.entry.title.as_deref().unwrap_or(&self.name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(list(&self.entry.aliases)).map(String::as_str)
    }

    pub fn is_source(&self, path: &Path) -> bool {
        has_extension(path, list(&self.entry.extensions))
    }

    /// Whether its extension lets a source import this file.
    pub fn is_importable(&self, path: &Path) -> bool {
        self.is_source(path) || has_extension(path, list(&self.entry.headers))
    }

    pub fn has_preprocessor(&self) -> bool {
        self.entry.preprocessor == Some(true)
    }

    /// Whether the file may be a header with no extension, such as `atcoder/all`.
    pub fn is_bare_header(&self, path: &Path) -> bool {
        self.has_preprocessor() && path.extension().is_none()
    }

    pub fn is_standard_module(&self, name: &str) -> bool {
        words(&self.entry.standard_modules).iter().any(|module| module == name)
    }

    /// The top-level names of the modules that a source imports, apart from the standard ones.
    pub fn other_modules(&self, text: &str) -> Vec<String> {
        let Some(modules) = pattern(&self.entry.modules) else { return Vec::new() };
        let code = self.code(text);
        let items = modules.captures(&code).flat_map(|list| list.split(','));
        let names = items.filter_map(|item| item.trim().split([' ', '.', '/', ':']).next());
        names.filter(|name| !name.is_empty() && !self.is_standard_module(name)).map(str::to_owned).collect()
    }

    /// Whether the toolchain may fail on a source with this file name, or import it in place of a standard module.
    pub fn dislikes_name(&self, path: &Path) -> bool {
        let Some((name, stem)) = path.file_name().and_then(OsStr::to_str).zip(path.file_stem()) else { return true };
        !name.chars().all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c))
            || self.is_standard_module(&stem.to_string_lossy())
            || pattern(&self.entry.reserved_names).is_some_and(|reserved| reserved.regex().is_match(name))
    }

    /// The text without comments and strings.
    pub fn code<'t>(&self, text: &'t str) -> Cow<'t, str> {
        pattern(&self.entry.trivia).map_or(text.into(), |trivia| trivia.regex().replace_all(text, " "))
    }

    pub fn has_entry_point(&self, text: &str) -> bool {
        pattern(&self.entry.entry).is_none_or(|entry| entry.regex().is_match(&self.code(text)))
    }

    /// The uncaught exception that standard error reports, on one line.
    pub fn exception(&self, stderr: &str) -> Option<String> {
        let found = pattern(&self.entry.exception)?.captures(stderr).last()?;
        Some(found.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub fn ran_out_of_memory(&self, stderr: &str) -> bool {
        pattern(&self.entry.out_of_memory).is_some_and(|pattern| pattern.regex().is_match(stderr))
    }
}

/// An empty value disables an inherited one.
pub fn pattern(value: &Option<Pattern>) -> Option<&Pattern> {
    value.as_ref().filter(|pattern| !pattern.as_str().is_empty())
}

pub fn words(value: &Option<Words>) -> &[String] {
    value.as_ref().map_or(&[], |words| &words.0)
}

pub fn list(value: &Option<Vec<String>>) -> &[String] {
    value.as_deref().unwrap_or_default()
}

fn has_extension(path: &Path, extensions: &[String]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_pattern_compiles() {
        for language in Languages::new(&[]).unwrap().all() {
            let it = &language.entry;
            let all = [
                &it.first_line,
                &it.static_unless,
                &it.warm_unless,
                &it.imports,
                &it.modules,
                &it.reserved_names,
                &it.trivia,
                &it.entry,
                &it.names_file,
                &it.package_line,
                &it.warning,
                &it.exception,
                &it.out_of_memory,
            ];
            for pattern in all.into_iter().flatten() {
                assert_eq!(pattern.regex().as_str(), pattern.as_str(), "{}", language.name);
            }
        }
    }

    #[test]
    fn modules_outside_the_standard_library_are_found() {
        let languages = Languages::new(&[]).unwrap();
        for (name, text, expected) in [
            ("python", "import sys, os.path as p\nfrom math import gcd, pi\nfrom . import a\n# import b\n", ""),
            ("python", "import re, numpy as np; import a.b\ntry: from c.d import e\n", "numpy a c"),
            ("python", "__import__('a')\n", "__import__"),
            ("js", "require('fs'); require('node:os'); require('./a'); import b from \"c/d\"", "c"),
        ] {
            assert_eq!(languages.named(name).unwrap().other_modules(text).join(" "), expected, "{text}");
        }
    }

    #[test]
    fn entry_points_are_found_in_code_only() {
        let languages = Languages::new(&[]).unwrap();
        for (name, text, expected) in [
            ("cpp", "signed main() {}", true),
            ("cpp", "// int main()\nchar q = '\"'; auto s = \"main()\"; int domain;", false),
            ("java", "class A { public static void main (String[] a) {} }", true),
            ("java", "class A { /* void main( */ }", false),
            ("python", "def f():\n    print(1)\nf()\n", true),
            ("python", "n = int(input())\n", true),
            ("python", "if __name__ == '__main__':\n    go()\n", true),
            (
                "python",
                "'''\nfor example\n'''\nimport sys\nsys.setrecursionlimit(9)\nN = len('ab')\nclass A:\n    pass\n",
                false,
            ),
        ] {
            assert_eq!(languages.named(name).unwrap().has_entry_point(text), expected, "{text}");
        }
    }
}
