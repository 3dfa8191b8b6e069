use crate::model::{Finding, Problem, Severity};
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a problem or a configuration cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Error {
    path: PathBuf,
    line: Option<u64>,
    message: String,
    help: Option<String>,
}

impl Error {
    pub(super) fn new(path: &Path, message: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line: None, message: message.into(), help: None }
    }

    pub(super) fn io(path: &Path, error: &io::Error) -> Self {
        Self::new(path, format!("cannot be read: {error}"))
    }

    pub(super) fn at_line(self, line: Option<u64>) -> Self {
        Self { line, ..self }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Another error at the same place.
    pub(super) fn reworded(&self, message: impl Into<String>) -> Self {
        Self::new(&self.path, message).at_line(self.line)
    }

    /// Suggests the nearest of `known` for `word`, or else lists them.
    pub(super) fn suggest(self, word: &str, known: &[&str]) -> Self {
        match nearest(word, known) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self.help(format!("the choices are {}", known.join(", "))),
        }
    }

    pub fn finding(&self, problem: &str) -> Finding {
        self.as_finding(Severity::Error, Finding::UNREADABLE_PROBLEM, problem)
    }

    /// Records this as something that the loader went on from.
    pub(super) fn warn(&self, code: &str, problem: &mut Problem) {
        problem.findings.push(self.as_finding(Severity::Warning, code, &problem.name));
    }

    /// Like `warn`, for what is no fault of the problem.
    pub(super) fn note(&self, code: &str, problem: &mut Problem) {
        problem.findings.push(self.as_finding(Severity::Note, code, &problem.name));
    }

    /// With the files of a zip named as the user knows them.
    pub(super) fn shown(mut self, problem: &Problem) -> Self {
        if let Some((zip, folder)) = &problem.archive {
            self.message = self.message.replace(&*folder.to_string_lossy(), &zip.to_string_lossy());
        }
        Self { path: problem.shown(&self.path), ..self }
    }

    fn as_finding(&self, severity: Severity, code: &str, problem: &str) -> Finding {
        let finding = Finding::new(severity, code, problem, &self.path, &self.message);
        Finding { line: self.line, help: self.help.clone(), ..finding }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.path.display(), self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

/// The one of `known` that `word` is probably a slip for.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(100).collect();
    let scored = known.iter().map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), *name));
    scored.filter(|(likeness, _)| *likeness > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// The line, from 1, that holds this byte.
pub fn line_at(text: &str, offset: usize) -> u64 {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() as u64 + 1
}
