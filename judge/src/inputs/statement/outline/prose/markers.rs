//! The words that say on which lines the next values are.

use super::{Announcement, Reader};
use crate::inputs::statement::outline::Count;
use crate::inputs::statement::syntax::{Found, Phrase, pattern};

/// A marker has the number of its lines in one of `COUNTS`, or starts a `new` single line, or else it is about the same
/// lines as the marker before.
const MARKERS: [&str; 10] = [
    "(?<lines>[CNT]) ((more|subsequent|following|next|input|other|nonempty|additional|separate) )?(lines|rows)( each)?",
    "(next|following|follows?|followed by) (?<strings>[NT]) (line|strings? ,)",
    "(?<things>[NT]) ([a-z]+ ){1,2}follows?",
    "follows? (the )?(descriptions? of )?(the )?(?<followers>[NT]) (queries|operations|descriptions|test|blocks|events|requests|edges)",
    "(each|every|ith|this|such|these|those|following|next)( [a-z]+){0,3} lines",
    "(each|every|ith|this|such|that)( of the input| such| input| following| next)? line",
    "(each|ith)( line| C)? of (them|these|those|which)",
    "(?<new>(first|second|third|fourth|fifth|sixth|next|last|only|single|following|final|C|a|another) (input )?([a-z]+ )?line",
    "(first|second|third|next) (string )?contains|in the (first|second|third|next) strings?",
    "^(the )?input( data| file)? (contains?|consists?|is|will|has|begins|starts))",
];
const COUNTS: [&str; 4] = ["lines", "strings", "things", "followers"];

pub fn find<'a>(phrase: &Phrase<'a>) -> Vec<Found<'a>> {
    phrase.find_all(pattern!(MARKERS.join("|")))
}

impl Reader<'_> {
    pub(super) fn follow_marker(&mut self, marker: &Found, sentence: &Phrase, is_first: bool) {
        let (before, after) = (sentence.before(marker), sentence.after(marker));
        // A description may mention lines too: "-- the number of words in the next line".
        let is_in_description = !is_first && self.announced.is_none() && before.has(pattern!("(--|where)( [^;,]+)*$"));
        if is_in_description && !after.has(pattern!("^(contains?|containing|follows?)")) {
            return;
        }
        match COUNTS.iter().find_map(|group| marker.group(group)?.term()) {
            Some(count) if count.integer() == Some(1) => self.announce_single_line(),
            Some(count) => self.announce_block(self.outline.count(count), &before),
            None if marker.has("new") => self.announce_next_line(&Phrase::of(marker.pieces.clone())),
            None if self.outline.lines.is_empty() || self.is_only_test_count() => self.announce_single_line(),
            None => {}
        }
    }

    fn announce_block(&mut self, count: Count, before: &Phrase) {
        let repeats = Some(count);
        // "Each of these n lines" speaks of the lines that have been listed or announced.
        let is_listed = self.last_line().is_some_and(|line| line.repeats == repeats)
            && before.has(pattern!("(these|those|of the)$"));
        let is_announced = self.announced.as_ref().is_some_and(|announced| announced.repeats == repeats);
        if !is_listed && !is_announced {
            self.end_announced_line();
            self.announced = Some(Announcement { repeats, passage: self.index });
        }
    }

    fn announce_next_line(&mut self, marker: &Phrase) {
        // "Each on a separate line" and "in one line" do not end a block.
        if marker.has(pattern!("^(a|C|single)")) {
            return self.announce_single_line();
        }
        // "The first line" describes the lines that have been announced, and "the next line" comes after them.
        if !marker.has(pattern!("first|only|single|input (contains?|consists?)")) {
            self.end_announced_line();
        }
        self.announced = Some(Announcement { repeats: None, passage: self.index });
    }

    /// It changes nothing if lines have been announced already.
    pub(super) fn announce_single_line(&mut self) {
        self.announced.get_or_insert(Announcement { repeats: None, passage: self.index });
    }

    /// Lines that have been announced and never described are the queries of the legend, or else left to the samples.
    pub(super) fn end_announced_line(&mut self) {
        let is_block = self.announced.as_ref().is_some_and(|announced| announced.repeats.is_some());
        if is_block && self.queries.0.first().is_some_and(|query| self.passages.all[query.passage].is_legend()) {
            self.add_queries();
        }
        if let Some(passage) = self.announced.as_ref().map(|announced| announced.passage) {
            let current = std::mem::replace(&mut self.index, passage);
            self.start_line();
            self.outline.add_value(passage, 0).is_undescribed = true;
            self.index = current;
        }
    }

    /// After the number of tests, "each line" can only be a new one.
    fn is_only_test_count(&self) -> bool {
        self.outline.values.len() == 1 && self.outline.lines[0].repeats.is_none() && !self.has_unnamed()
    }
}
