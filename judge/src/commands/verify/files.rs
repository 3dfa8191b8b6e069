//! The bytes of the case files: how they were saved, and which are copies.

use super::diagnostics::Diagnostics;
use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Key};
use crate::judging::case::{Content, Normalize};
use crate::model::{Data, Problem, Severity, TestCase};
use crate::text::{Encoding, TextIssues};
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

#[derive(Clone, Debug)]
pub struct Survey {
    /// Of the clean text.
    pub digest: Digest,
    pub issues: TextIssues,
    /// The first line that ends in a space or a tab.
    trailing_space: Option<u64>,
}

impl Survey {
    /// Also gives the file as clean text.
    pub fn of(problem: &Problem, data: &Data) -> Result<(Self, Content), Error> {
        let (mut clean, mut issues) = Content::open(data, Normalize::All)?;
        issues.crlf &= !problem.crlf_is_normal;
        let mut read = || {
            let digest = Key::new("file").content(clean.start()?)?.digest();
            Ok::<_, io::Error>(Self { digest, issues, trailing_space: trailing_space(clean.start()?)? })
        };
        Ok((read().context(|| "read a case".into())?, clean))
    }

    /// `harm` says who cannot read the file as it is, which makes that an error.
    pub fn report_quirks(&self, diagnostics: &mut Diagnostics<'_>, path: &Path, harm: Option<&str>) {
        let TextIssues { encoding, crlf, bare_cr, .. } = self.issues;
        let (code, help) = match encoding {
            _ if self.issues.is_clean() => return,
            Encoding::Plain if crlf || bare_cr => ("line-ends", "save it with LF line ends"),
            Encoding::Plain => ("no-final-newline", "end its last line with a newline"),
            _ => ("encoding", "save it as UTF-8 with no byte-order mark, and with LF line ends"),
        };
        let is_grave = harm.is_some() || encoding != Encoding::Plain || bare_cr;
        let harm = harm.map(|harm| format!(", and for that {harm}")).unwrap_or_default();
        let message = format!("is saved with {}{harm}", self.issues.names().join(", "));
        diagnostics.add(if is_grave { Severity::Error } else { Severity::Warning }, code, path, message, help);
    }

    pub fn report_spaces(&self, diagnostics: &mut Diagnostics<'_>, path: &Path) {
        if self.trailing_space.is_some() {
            let (message, help) = ("has a space or a tab at the end of a line", "remove it");
            diagnostics.add(Severity::Warning, "trailing-space", path, message, help).line = self.trailing_space;
        }
    }
}

/// None in a binary file.
fn trailing_space(text: impl Read) -> io::Result<Option<u64>> {
    let mut text = BufReader::with_capacity(64 * 1024, text);
    let (mut line, mut last, mut found) = (1, b'\n', None);
    loop {
        let chunk = text.fill_buf()?;
        let Some(&end) = chunk.last() else { return Ok(found) };
        for at in memchr::memchr2_iter(b'\n', 0, chunk) {
            if chunk[at] == 0 {
                return Ok(None);
            }
            let before = at.checked_sub(1).map_or(last, |before| chunk[before]);
            found = found.or(matches!(before, b' ' | b'\t').then_some(line));
            line += 1;
        }
        let length = chunk.len();
        text.consume(length);
        last = end;
    }
}

/// Takes each case with the digests of its input and its answer.
pub fn duplicates<'a>(
    diagnostics: &mut Diagnostics<'_>,
    cases: impl Iterator<Item = (&'a TestCase, Digest, Option<Digest>)>,
) {
    let problem = diagnostics.problem;
    // An interactor or a checker may keep half of a case in its answer.
    let answer_counts = problem.interactor.is_some() || problem.passes.is_some();
    let mut seen: HashMap<_, Vec<&TestCase>> = HashMap::new();
    for (case, input, answer) in cases {
        let own = &case.settings;
        let alike = seen.entry((input, answer.filter(|_| answer_counts), &own.args, &own.files)).or_default();
        if let Some(earlier) = alike.iter().find(|earlier| !is_deliberate(problem, earlier, case)) {
            let message = format!("is the same input as {}", earlier.name);
            let help = "remove it or change it; to use one case in two groups, make it a link";
            diagnostics.add(Severity::Warning, "duplicate-input", &diagnostics.input_of(case), message, help);
        }
        alike.push(case);
    }
}

/// Where groups are scored, each needs its own copy of a case, and a zip has no other way to share one.
fn is_deliberate(problem: &Problem, a: &TestCase, b: &TestCase) -> bool {
    let folder = |case: &TestCase| Path::new(&case.name).parent().map(Path::to_owned);
    let identity = |case: &TestCase| match &case.input {
        Data::File(path) => path.metadata().ok().map(|file| (file.dev(), file.ino())),
        _ => None,
    };
    let is_link = folder(a) != folder(b) && identity(a).is_some() && identity(a) == identity(b);
    let is_scored = problem.groups.is_scored() || !problem.unchosen.is_empty();
    is_link || (is_scored && (folder(a) != folder(b) || group_of(problem, a) != group_of(problem, b)))
}

/// Where the innermost group that holds a case starts and ends.
fn group_of(problem: &Problem, case: &TestCase) -> Option<std::ops::Range<usize>> {
    let index = problem.cases.iter().position(|other| other.name == case.name)?;
    let mut group = &problem.groups;
    while let Some(inner) = group.subgroups().find(|inner| inner.span().contains(&index)) {
        group = inner;
    }
    Some(group.span())
}

#[cfg(test)]
mod tests {
    use super::trailing_space;

    #[test]
    fn a_trailing_space_is_found_on_its_line_across_chunks() {
        let line = |text: &str| trailing_space(text.as_bytes()).unwrap();
        assert_eq!(line("1 2\n\n3\n"), None);
        assert_eq!(line("1\n2\t\n3 \n"), Some(2));
        assert_eq!(line(&format!("1\n{} \n", "a".repeat(64 * 1024 - 3))), Some(2));
        assert_eq!(line("1 \n\0"), None);
    }
}
