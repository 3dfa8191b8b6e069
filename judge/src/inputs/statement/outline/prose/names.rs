//! Finds the names that a sentence introduces, among all those that it mentions.

use super::Reader;
use crate::inputs::statement::outline::{Count, Kind, Value};
use crate::inputs::statement::syntax::{Name, Phrase, Piece, Term, pattern};

impl<'a> Reader<'a> {
    /// Takes the names of a piece that are new values, and returns whether there were any. `first_value` is the first
    /// since the last marker.
    pub(super) fn take_names(&mut self, piece: &'a Piece, is_listing: bool, first_value: usize) -> bool {
        let mut is_any_taken = false;
        for name in introduced_by(piece) {
            let namesakes = self.outline.called(name);
            let is_on_this_line = |value: &usize| {
                self.announced.is_none() && self.last_line().is_some_and(|line| line.values.contains(value))
            };
            if let Some(&value) = namesakes.iter().rfind(|value| is_on_this_line(value)) {
                self.take_count(value, piece);
                continue;
            }
            let is_new = if namesakes.is_empty() {
                !self.is_family(name) && (is_listing || self.is_bounded(name) || self.is_awaited(piece))
            } else {
                // A name may come again in a later block, as `x_j` does after `x_i`.
                let follows_noun = self.outline.values.len() > first_value;
                is_listing && follows_noun && (self.awaits_name() || self.follows_first_name_of_row(first_value))
            };
            if is_new {
                self.add_name(name, piece);
                is_any_taken = true;
            }
        }
        is_any_taken
    }

    /// A form such as `"x_i y_i"` lists the names of a line. Returns whether the piece is one.
    pub(super) fn take_quoted_names(&mut self, piece: &Piece, first_value: usize) -> bool {
        let as_name = |word: &str| {
            let (base, subscript) = word.split_once('_').unwrap_or((word, ""));
            let is_name =
                base.starts_with(char::is_alphabetic) && base.bytes().all(|byte| byte.is_ascii_alphanumeric());
            is_name.then(|| Name { base: base.into(), subscript: subscript.replace(['{', '}'], "") })
        };
        let names: Option<Vec<Name>> = piece.quoted().unwrap_or_default().split_whitespace().map(as_name).collect();
        let is_mathematical = |name: &Name| self.is_bounded(name) || !name.subscript.is_empty();
        let Some(names) = names.filter(|names| names.len() > 1 && names.iter().any(is_mathematical)) else {
            return false;
        };
        let are_new = names.iter().all(|name| self.outline.called(name).is_empty());
        if self.announced.is_some() || (are_new && (self.has_unnamed() || self.outline.values.len() > first_value)) {
            names.iter().for_each(|name| self.add_name(name, piece));
        }
        true
    }

    /// In "n integers (1 <= a_i <= 9)" and "a_i = 0 if it is red", only a formula has the name.
    pub(super) fn take_names_from_formulas(&mut self, sentence: &Phrase<'a>) {
        for &piece in &sentence.pieces {
            for name in piece.formula().iter().flat_map(|formula| formula.subjects()).filter_map(Term::as_name) {
                let is_length = self.outline.values.iter().any(|value| value.length_name.as_ref() == Some(name));
                let is_new = self.outline.called(name).is_empty() && !name.is_index() && !is_length;
                let awaits_number =
                    self.awaits_name() && self.outline.values.last().is_some_and(|last| last.kind != Kind::Text);
                if is_new && awaits_number {
                    self.add_name(name, piece);
                }
            }
        }
    }

    /// In "a string s of length n", an n that is not in the input is a name for the length. Returns whether it is.
    pub(super) fn take_length_name(&mut self, piece: &Piece, before: &Phrase) -> bool {
        let is_length =
            self.announced.is_none() && before.has(pattern!("(of|with|has|its) (the )?(length|size)( of| is)?$"));
        let name = self.unknown_name(piece.term()).filter(|_| is_length);
        let string = self.outline.values.last_mut().filter(|last| last.kind == Kind::Text);
        let Some((string, name)) = string.zip(name) else { return false };
        string.length_name = Some(name);
        true
    }

    /// The term, if it is a name that no value has.
    pub(super) fn unknown_name(&self, term: Option<&Term>) -> Option<Name> {
        term?.as_name().filter(|name| self.outline.called(name).is_empty()).cloned()
    }

    pub(super) fn has_new_name(&self, phrase: &Phrase) -> bool {
        let mut names = phrase.pieces.iter().flat_map(|piece| introduced_by(piece));
        names.any(|name| self.outline.called(name).is_empty() && self.is_bounded(name))
    }

    /// Whether the sentence mentions a name that no value has, and bounds it.
    pub(super) fn bounds_new_name(&self, phrase: &Phrase) -> bool {
        let is_new = |piece: &Piece| {
            self.unknown_name(piece.term()).is_some_and(|name| !name.is_index() && !self.is_family(&name))
        };
        phrase.pieces.iter().any(|piece| is_new(piece) && self.is_bounded_here(piece))
    }

    fn is_bounded(&self, name: &Name) -> bool {
        let is_it =
            |bounded: &&Name| bounded.base == name.base && bounded.subscript.is_empty() == name.subscript.is_empty();
        !name.is_index() && self.bounded.iter().any(is_it)
    }

    /// Whether a formula of this very sentence bounds a name of the piece.
    pub(super) fn is_bounded_here(&self, piece: &Piece) -> bool {
        let bounded = self.passages.all[self.index].bounded_names();
        introduced_by(piece).iter().any(|name| bounded.iter().any(|own| own.base == name.base))
    }

    /// Whether a piece has a subscript, while a value still lacks its name, as in "n integers, of which the ith is a_i".
    pub(super) fn is_awaited(&self, piece: &Piece) -> bool {
        self.awaits_name() && piece.term().and_then(Term::as_name).is_some_and(|name| !name.subscript.is_empty())
    }

    /// "m_1, m_2 and m_3, where m_i is" names no fourth value.
    fn is_family(&self, name: &Name) -> bool {
        let mut written = self.outline.values.iter().filter_map(|value| value.written.as_ref());
        name.is_of_any_element()
            && !self.has_unnamed()
            && written.any(|own| own.base == name.base && !own.digits().is_empty())
    }

    /// A noun with no number, as in "integers x and y", has added only one value.
    fn follows_first_name_of_row(&self, first_value: usize) -> bool {
        let is_only_value = self.outline.values.len() == self.noun_start + 1 && self.noun_start >= first_value;
        is_only_value && self.last_line().is_some_and(|line| line.repeats.is_some())
    }

    fn add_name(&mut self, name: &Name, piece: &Piece) {
        // The elements of an array may be listed without dots, or in a chain of inequalities.
        let is_its_array =
            |last: &&mut Value| last.count.is_some() && last.written.as_ref().is_some_and(|own| own.base == name.base);
        if self.announced.is_none()
            && !self.has_unnamed()
            && let Some(array) = self.outline.values.last_mut().filter(is_its_array)
        {
            array.written = Some(name.generic());
            return;
        }
        self.start_line();
        let unnamed =
            (self.noun_start..self.outline.values.len()).find(|&value| self.outline.values[value].written.is_none());
        let index = unnamed.unwrap_or_else(|| self.add_uncounted_value(name, piece));
        let value = &mut self.outline.values[index];
        (value.written, value.is_undescribed) = (Some(name.clone()), false);
        if value.passage == self.index {
            value.position = piece.span.start;
        }
        self.take_count(index, piece);
    }

    /// Adds a value for a name that no noun has counted, and returns its index.
    fn add_uncounted_value(&mut self, name: &Name, piece: &Piece) -> usize {
        let of_noun = &mut self.outline.values[self.noun_start..];
        let kind = of_noun.last().map(|last| last.kind).filter(|kind| *kind != Kind::Text);
        // "Then follow m integers u_i, v_i" has a row for each index, and not an array for each name.
        if let ([array], Some(line)) = (of_noun, self.outline.lines.last_mut())
            && line.repeats.is_none()
            && line.values.len() == 1
            && piece.label() == "N"
            && !name.subscript.is_empty()
        {
            line.repeats = array.count.take();
        }
        self.outline.add_value(self.index, piece.span.start).kind = kind.unwrap_or(Kind::Unknown);
        self.outline.values.len() - 1
    }

    /// A list with dots gives the count of an array or the length of a string, unless its noun has.
    fn take_count(&mut self, index: usize, piece: &Piece) {
        let Some(Term::List(list)) = piece.term() else { return };
        let count = list.count.as_ref().map_or(Count::Unknown, |count| self.outline.count(count));
        // "Five integers a_1, ..., a_5" are one array.
        if index >= self.noun_start && self.outline.values[index + 1..].iter().all(|later| later.written.is_none()) {
            self.outline.truncate(index + 1);
        }
        let has_one_index = list.first.subscript.len() == 1;
        let is_one_per_row =
            has_one_index && self.last_line().is_some_and(|line| line.repeats.as_ref() == Some(&count));
        let length_name = self.unknown_name(list.count.as_deref());
        let value = &mut self.outline.values[index];
        value.first_index = list.first_index;
        if value.count.is_none() && is_one_per_row {
            return;
        }
        let lists_characters = value.length.is_some() || list.is_joined || count == Count::Unknown;
        if value.kind == Kind::Text && value.count.is_none() && lists_characters {
            value.length_name = length_name;
            value.length.get_or_insert(count);
        } else if value.count.as_ref().is_none_or(|known| *known == Count::Unknown) {
            value.count = Some(count);
        }
    }
}

/// The names that a piece can introduce: those of a name, a list or a pair, or the subjects of a formula.
fn introduced_by(piece: &Piece) -> Vec<&Name> {
    match (piece.term(), piece.formula()) {
        (Some(Term::Tuple(parts)), _) => parts.iter().filter_map(Term::as_name).collect(),
        (Some(term), _) => term.as_name().into_iter().collect(),
        (_, Some(formula)) if !formula.is_equation() => {
            formula.subjects().into_iter().filter_map(Term::as_name).collect()
        }
        _ => Vec::new(),
    }
}
