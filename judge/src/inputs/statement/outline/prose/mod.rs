//! Reads sentences such as "each of the next m lines contains two integers u and v".
//!
//! One of the `markers`, such as "the next m lines", announces where values are. One of the `nouns`, such as "two
//! integers", adds values with no names, and the `names` that follow are given to those. `branches` adds the types of query.

mod branches;
mod markers;
mod names;
mod nouns;

use super::queries::Queries;
use super::{Count, Line, Outline};
use crate::inputs::statement::document::Section;
use crate::inputs::statement::passage::{DESCRIPTION, Passage, Passages};
use crate::inputs::statement::syntax::{Name, Phrase, pattern};
use nouns::{Noun, NounContext};

/// With one of these, a sentence that has no marker starts a new line.
const INTRODUCTIONS: [&str; 3] = [
    "^(then|next|after that|finally|this is followed)( ,)?",
    "(test|set|query) (contains|consists|is|starts|begins)",
    "^you are given|^given|^input|^(for|in) (each|every) test ,",
];
/// With one of these, a sentence that has no marker describes the lines that the last one has announced.
const CONTINUATIONS: [&str; 3] = [
    "contains?|consists? of|describes|are given|form|format|:",
    "(described|given|represented|specified|defined) (by|as|with)",
    "(starts?|begins?) (with|from)",
];
/// A name after one of these words is being introduced.
const BEFORE_NAMES: [&str; 11] = [
    "contains",
    "contain",
    "containing",
    "each",
    "as",
    "describes",
    "array",
    "sequence",
    "permutation",
    "form",
    "format",
];

struct Reader<'a> {
    passages: &'a Passages<'a>,
    outline: Outline,
    /// The names that some formula of the statement bounds.
    bounded: Vec<&'a Name>,
    queries: Queries,
    /// The index of the passage that is being read.
    index: usize,
    announced: Option<Announcement>,
    /// The first value that the last noun has added.
    noun_start: usize,
}

/// Lines that a marker has spoken of, and of which no value has come yet.
struct Announcement {
    /// It is `None` for a single line.
    repeats: Option<Count>,
    passage: usize,
}

pub fn read(passages: &Passages) -> Outline {
    let mut reader = Reader {
        passages,
        outline: Outline::default(),
        bounded: passages.all.iter().flat_map(Passage::bounded_names).collect(),
        queries: Queries::find(passages),
        index: 0,
        announced: None,
        noun_start: 0,
    };
    for (index, passage) in passages.all.iter().enumerate().filter(|(_, passage)| passage.section == Section::Input) {
        reader.index = index;
        reader.read_sentence(passage);
    }
    reader.end_noun();
    reader.end_announced_line();
    reader.outline
}

impl<'a> Reader<'a> {
    fn read_sentence(&mut self, passage: &'a Passage) {
        let whole = passage.whole();
        self.outline.has_tests |= whole.has(pattern!("test|each (set|query|case)"));
        let (main, _) = whole.split_asides();
        if self.queries.0.iter().any(|query| query.passage == self.index) {
            return self.read_forms_of_queries(&main);
        }
        // "If the ith letter of the second line is L" explains a line that has been listed.
        let explains = self.announced.is_none() && whole.has(pattern!("^(if|otherwise|for example|note|please)"));
        if whole.has(pattern!("^guaranteed")) || self.read_conditional_query(&main) || explains {
            return;
        }
        let markers = markers::find(&main);
        let unmarked = main.part(0..markers.first().map_or(main.pieces.len(), |marker| marker.place.start));
        if markers.is_empty() || unmarked.has(pattern!("given|follows?|contains?|consists?")) {
            self.read_unmarked(&unmarked);
        }
        for (at, marker) in markers.iter().enumerate() {
            self.follow_marker(marker, &main, at == 0);
            let end = markers.get(at + 1).map_or(main.pieces.len(), |next| next.place.start);
            self.read_values(&main.part(marker.place.end..end));
        }
        self.take_names_from_formulas(&whole);
    }

    /// A sentence with no marker may still list values: "Then follow n integers".
    fn read_unmarked(&mut self, phrase: &Phrase<'a>) {
        let lists_values = !Noun::find_all(phrase).is_empty() || self.has_new_name(phrase);
        let is_remark = phrase.has(pattern!("^(then )?the (sum|total|ith)"));
        let is_first = self.outline.lines.is_empty() && phrase.has(pattern!("^(an?|C)"));
        if let Some(verb) = phrase.find(pattern!(INTRODUCTIONS.join("|"))).filter(|_| lists_values && !is_remark) {
            self.announce_single_line();
            self.read_values(&phrase.after(&verb));
        } else if self.announced.is_some() {
            if let Some(verb) = phrase.find(pattern!(CONTINUATIONS.join("|"))) {
                self.read_values(&phrase.after(&verb));
            }
        } else if is_first && lists_values {
            self.announce_single_line();
            self.read_values(phrase);
        } else if self.has_unnamed() {
            self.read_values(phrase);
        } else if let Some(verb) =
            phrase.find(pattern!("has|have|contains?|is|are")).filter(|_| self.bounds_new_name(phrase))
        {
            self.announce_single_line();
            self.read_values(&phrase.after(&verb));
        }
    }

    /// Reads what follows a marker.
    fn read_values(&mut self, phrase: &Phrase<'a>) {
        let nouns = Noun::find_all(phrase);
        let description = phrase.find(pattern!(DESCRIPTION)).map_or(usize::MAX, |found| found.place.start);
        let first_value = self.outline.values.len();
        // A name is being introduced if it comes right after a noun, a verb or another such name.
        let mut is_listing = true;
        let mut at = 0;
        while let Some(&piece) = phrase.pieces.get(at) {
            let before = phrase.part(0..at);
            let is_in_description = at >= description;
            // In "the ith number", the noun is one of the values that have been listed.
            let is_element = self.announced.is_none() && before.has(pattern!("ith$"));
            if let Some(noun) = nouns.iter().find(|noun| noun.place.start == at && !is_element) {
                let follows_values = self.outline.values.len() > first_value;
                is_listing = self.read_noun(noun, &NounContext { before, follows_values, is_in_description });
                at = noun.place.end;
                continue;
            }
            let is_count = phrase.part(at..phrase.pieces.len()).has(pattern!("^[NT] (pairs|lines|columns|rows)"));
            let may_be_value =
                !is_count && (!is_in_description || self.is_bounded_here(piece) || self.is_awaited(piece));
            is_listing = match piece.label() {
                _ if self.take_length_name(piece, &before) => is_listing,
                "Q" => self.take_quoted_names(piece, first_value),
                "N" | "L" | "T" | "F" if is_listing || may_be_value => self.take_names(piece, is_listing, first_value),
                "," | "and" | ":" | "?" | "--" | "-" => is_listing,
                word => BEFORE_NAMES.contains(&word) && !is_in_description,
            };
            at += 1;
        }
    }

    /// Makes the announced lines, if there are any, those that values are added to.
    fn start_line(&mut self) {
        let first = self.outline.lines.is_empty().then_some(Announcement { repeats: None, passage: self.index });
        if let Some(Announcement { repeats, .. }) = self.announced.take().or(first) {
            self.end_noun();
            self.noun_start = self.outline.values.len();
            self.outline.add_line(repeats, None, self.passages.all[self.index].cite_all());
        }
    }

    fn last_line(&self) -> Option<&Line> {
        self.outline.lines.last()
    }

    /// Whether the last noun has added a value that still lacks a name.
    fn has_unnamed(&self) -> bool {
        self.outline.values[self.noun_start..].iter().any(|value| value.written.is_none() && !value.is_undescribed)
    }

    /// Whether the next name belongs to a value that exists already.
    fn awaits_name(&self) -> bool {
        self.announced.is_none() && self.has_unnamed()
    }
}
