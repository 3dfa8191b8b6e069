//! Matches phrasings on a row of pieces.

use super::piece::Piece;
use super::term::Name;
use regex::bytes::{Regex, RegexBuilder};
use std::ops::Range;

/// A regular expression over the labels of pieces, with one space between them. It matches whole pieces only.
pub struct Pattern(Regex);

/// A `Pattern` that is compiled when it is first used.
macro_rules! pattern {
    ($phrasing:expr) => {{
        static PATTERN: std::sync::LazyLock<$crate::inputs::statement::syntax::Pattern> =
            std::sync::LazyLock::new(|| $crate::inputs::statement::syntax::Pattern::new(&$phrasing));
        &*PATTERN
    }};
}
pub(in crate::inputs::statement) use pattern;

impl Pattern {
    pub fn new(phrasing: &str) -> Self {
        let whole_pieces = format!("(?:^| )(?<whole>{phrasing})(?: |$)");
        Self(RegexBuilder::new(&whole_pieces).unicode(false).build().expect("a valid regular expression"))
    }
}

/// Some pieces of a sentence, in order.
#[derive(Clone, Default)]
pub struct Phrase<'a> {
    pub pieces: Vec<&'a Piece>,
    labels: String,
}

/// A match of a pattern.
pub struct Found<'a> {
    /// The indices of its pieces in the phrase.
    pub place: Range<usize>,
    pub pieces: Vec<&'a Piece>,
    groups: Vec<(&'static str, Vec<&'a Piece>)>,
}

impl<'a> Phrase<'a> {
    pub fn of(pieces: impl IntoIterator<Item = &'a Piece>) -> Self {
        let pieces: Vec<_> = pieces.into_iter().collect();
        let labels = Vec::from_iter(pieces.iter().map(|piece| piece.label())).join(" ");
        Self { pieces, labels }
    }

    pub fn part(&self, place: Range<usize>) -> Self {
        Self::of(self.pieces[place].iter().copied())
    }

    pub fn before(&self, found: &Found) -> Self {
        self.part(0..found.place.start)
    }

    pub fn after(&self, found: &Found) -> Self {
        self.part(found.place.end..self.pieces.len())
    }

    /// The phrase without what is in parentheses, and each part that is.
    pub fn split_asides(&self) -> (Self, Vec<Self>) {
        let (mut main, mut asides, mut depth) = (Vec::new(), Vec::<Vec<&Piece>>::new(), 0);
        for (at, &piece) in self.pieces.iter().enumerate() {
            let is_closed = || self.pieces[at..].iter().any(|later| later.label() == ")");
            match (piece.label(), asides.last_mut()) {
                ("(", _) if depth == 0 && is_closed() => {
                    depth = 1;
                    asides.push(Vec::new());
                }
                (")", _) if depth == 1 => depth = 0,
                (label, Some(aside)) if depth > 0 => {
                    depth += i32::from(label == "(") - i32::from(label == ")");
                    aside.push(piece);
                }
                _ => main.push(piece),
            }
        }
        (Self::of(main), asides.into_iter().map(Self::of).collect())
    }

    pub fn has(&self, pattern: &Pattern) -> bool {
        pattern.0.is_match(self.labels.as_bytes())
    }

    pub fn find(&self, pattern: &'static Pattern) -> Option<Found<'a>> {
        self.find_all(pattern).into_iter().next()
    }

    pub fn find_all(&self, pattern: &'static Pattern) -> Vec<Found<'a>> {
        let mut all = Vec::new();
        let mut start = 0;
        while let Some(captures) = pattern.0.captures_at(self.labels.as_bytes(), start) {
            let Some(whole) = captures.name("whole").filter(|whole| !whole.is_empty()) else { break };
            let group = |name| Some((name, self.pieces[self.place_of(captures.name(name)?.range())].to_vec()));
            let groups = pattern.0.capture_names().flatten().filter_map(group).collect();
            let place = self.place_of(whole.range());
            all.push(Found { pieces: self.pieces[place.clone()].to_vec(), place, groups });
            start = whole.end();
        }
        all
    }

    fn place_of(&self, bytes: Range<usize>) -> Range<usize> {
        let text = &self.labels[bytes.clone()];
        let first = self.labels[..bytes.end - text.trim_start().len()].matches(' ').count();
        first..first + text.split_whitespace().count()
    }

    /// The bytes of the sentence that it covers.
    pub fn span(&self) -> Range<usize> {
        self.pieces.first().zip(self.pieces.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end)
    }
}

impl<'a> Found<'a> {
    /// The first piece of a named group, if the group took part in the match.
    pub fn group(&self, name: &str) -> Option<&'a Piece> {
        self.groups.iter().find(|(own, _)| *own == name)?.1.first().copied()
    }

    pub fn has(&self, name: &str) -> bool {
        self.group(name).is_some()
    }

    pub fn names(&self) -> Vec<&'a Name> {
        self.pieces.iter().flat_map(|piece| piece.names()).collect()
    }

    pub fn mark_read(&self) {
        self.pieces.iter().for_each(|piece| piece.mark_read());
    }
}
