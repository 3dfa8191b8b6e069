//! One change to a source file.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// The kind of bug, as reports name it.
    pub kind: &'static str,
    /// The bytes of the source that are replaced.
    pub span: Range<usize>,
    pub replacement: String,
}

impl Change {
    pub fn apply(&self, source: &str) -> String {
        self.apply_within(source, 0..source.len())
    }

    /// Returns the changed text of a part of the source that contains the change.
    pub fn apply_within(&self, source: &str, part: Range<usize>) -> String {
        [&source[part.start..self.span.start], &self.replacement, &source[self.span.end..part.end]].concat()
    }

    /// The line number, counted from 1.
    pub fn line(&self, source: &str) -> u64 {
        source[..self.span.start].matches('\n').count() as u64 + 1
    }

    /// The line before and after the change, trimmed. A long line is shortened to the part around the change.
    pub fn diff(&self, source: &str) -> [String; 2] {
        const CONTEXT: usize = 60;
        let left = source[..self.span.start].rsplit('\n').next().unwrap_or_default().trim_start();
        let right = source[self.span.end..].split('\n').next().unwrap_or_default().trim_end();
        let left = match left.char_indices().nth_back(CONTEXT) {
            Some((at, _)) => format!("…{}", &left[at..]),
            None => left.to_owned(),
        };
        let right = match right.char_indices().nth(CONTEXT) {
            Some((at, _)) => format!("{}…", &right[..at]),
            None => right.to_owned(),
        };
        [&source[self.span.clone()], &self.replacement].map(|middle| format!("{left}{middle}{right}"))
    }
}
