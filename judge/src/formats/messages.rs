//! How readers turn a `FileError` into a finding, and suggest a correction.

use crate::error::FileError;
use crate::model::{Code, Finding, Package, Paths, Severity, nearest};

impl FileError {
    /// Another error at the same location.
    pub(super) fn with_message(&self, message: impl Into<String>) -> Self {
        Self::new(&self.path, message).at_line(self.line)
    }

    /// Suggests the nearest of `known` for `word`, or else lists them.
    pub fn suggest(self, word: &str, known: &[&str]) -> Self {
        match nearest(word, known) {
            Some(near) => self.with_help(format!("did you mean `{near}`?")),
            None => self.with_help(format!("the choices are {}", known.join(", "))),
        }
    }

    pub fn finding(&self, code: Code, problem: &str) -> Finding {
        let finding = Finding::new(code, problem, &self.path, &self.message).at_line(self.line);
        Finding { help: self.help.clone().or(finding.help), ..finding }
    }

    /// Records a problem with the package that does not stop the reader.
    pub(super) fn warn(self, code: Code, package: &mut Package) {
        self.record(code, Severity::Warning, package);
    }

    /// Like `warn`, for something that is not a fault of the problem.
    pub(super) fn note(self, code: Code, package: &mut Package) {
        self.record(code, Severity::Note, package);
    }

    /// For a key that has no effect. Only a slip for one of `known` is a fault, because the format's keys may grow.
    pub(super) fn unknown_key(self, key: &str, known: &[&str], package: &mut Package) {
        match near_miss(key, known) {
            Some(near) => self.with_help(format!("did you mean `{near}`?")).warn(Code::UnknownKey, package),
            None => self.note(Code::UnknownKey, package),
        }
    }

    pub(super) fn record(self, code: Code, severity: Severity, package: &mut Package) {
        let finding = self.shown(&package.paths).finding(code, &package.name).with_severity(severity);
        // A setting that many cases inherit is read for each.
        if finding.line.is_none() || !package.findings.contains(&finding) {
            package.findings.push(finding);
        }
    }

    /// Replaces the path of an unpacked file with its path inside the zip.
    pub fn shown(mut self, paths: &Paths) -> Self {
        if let Some(archive) = &paths.archive {
            self.message = self.message.replace(&*archive.unpacked.to_string_lossy(), &archive.zip.to_string_lossy());
        }
        Self { path: paths.shown(&self.path), ..self }
    }
}

/// The entry of `known` that `name` equals but for letter case, separators, an added `.txt` or a slip of the hand.
pub fn near_miss<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let letters = |name: &str| name.to_lowercase().trim_end_matches(".txt").replace(['_', '-', '.', ' '], "");
    let (name, mut close) = (letters(name), Vec::new());
    for (other, spelling) in known.iter().map(|other| (*other, letters(other))) {
        let allowed = (spelling.len() + 2) / 9;
        if name.len().abs_diff(spelling.len()) <= allowed {
            close.extend(Some((strsim::damerau_levenshtein(&name, &spelling), other)).filter(|it| it.0 <= allowed));
        }
    }
    close.into_iter().min_by_key(|(distance, _)| *distance).map(|(_, other)| other)
}

/// Names a non-ASCII space or quote in one of these lines. Text from a web page or a word processor may have them.
pub fn with_lookalike(error: FileError, text: &str, lines: impl IntoIterator<Item = u64>) -> FileError {
    let is_lookalike = |c: &char| !c.is_ascii() && (c.is_whitespace() || "“”‘’".contains(*c));
    let find = |line: u64| Some((line, text.lines().nth((line as usize).checked_sub(1)?)?.chars().find(is_lookalike)?));
    match lines.into_iter().find_map(find) {
        Some((line, c)) => {
            error.with_help(format!("line {line} contains U+{:04X}; replace it with a plain space or quote", c as u32))
        }
        None => error,
    }
}
