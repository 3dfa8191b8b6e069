//! The words that say what kind of values a line has, and how many: "n distinct integers", "a string".

use super::Reader;
use crate::inputs::statement::outline::{Count, Kind};
use crate::inputs::statement::syntax::{Found, Phrase, Piece, Term, pattern};
use std::ops::Range;

/// A noun that counts more values than this, such as "five integers", is an array unless they get names.
const MAX_UNNAMED: usize = 3;
/// A noun that counts more values than this is an array in any case.
const MAX_NAMED: usize = 12;

const ADJECTIVES: &str = "space|separated|single|given|distinct|positive|lowercase|uppercase|latin|english|binary|decimal\
    |natural|even|odd|prime|integer|non[a-z]+|more|other|(?<real>real|floating point|fractional)|(?<pairs>pairs of)";
const HEADS: [&str; 4] = [
    "(?<integers>integer (numbers?|values?)|integers?)",
    "numbers?|values?|elements|coordinates|reals?",
    r"(?<strings>strings?|words?|names?|text|sequence of ([a-z]+ ){0,3}(characters|letters|digits|brackets))",
    "(?<letters>characters?|letters?|digits?|symbol)",
];

pub struct Noun<'a> {
    /// The indices of its pieces in the phrase.
    pub place: Range<usize>,
    /// The byte of the sentence at which it starts.
    position: usize,
    kind: Kind,
    /// It is `None` for "one", and if there is no number.
    count: Option<&'a Term>,
    /// It counts the characters of one string.
    is_letters: bool,
    is_plural: bool,
    /// "A pair of integers" is two values, and "n pairs of integers" is n rows of two.
    is_pair: bool,
    is_rows_of_pairs: bool,
}

pub struct NounContext<'a> {
    /// The words between the marker and the noun.
    pub before: Phrase<'a>,
    /// Values have been listed since the marker.
    pub follows_values: bool,
    pub is_in_description: bool,
}

impl<'a> Noun<'a> {
    pub fn find_all(phrase: &Phrase<'a>) -> Vec<Self> {
        let noun = pattern!(format!(
            "((?<count>[CNT]) |(?<pair>pairs? of) )?(({ADJECTIVES}) (, |or )?)*({})",
            HEADS.join("|")
        ));
        phrase.find_all(noun).iter().map(Self::new).collect()
    }

    fn new(found: &Found<'a>) -> Self {
        let kind = if found.has("strings") || found.has("letters") {
            Kind::Text
        } else if found.has("real") {
            Kind::Real(None)
        } else if found.has("integers") {
            Kind::Integer
        } else {
            Kind::Unknown
        };
        Self {
            place: found.place.clone(),
            position: found.pieces[0].span.start,
            kind,
            count: found.group("count").and_then(Piece::term).filter(|count| count.integer() != Some(1)),
            is_letters: found.has("letters"),
            is_plural: found.pieces[found.pieces.len() - 1].label().ends_with('s'),
            is_pair: found.has("pair") || found.has("pairs"),
            is_rows_of_pairs: found.has("pairs"),
        }
    }
}

impl NounContext<'_> {
    /// In "at most 100 letters", the number is not the length.
    fn makes_count_a_bound(&self) -> bool {
        self.before.has(pattern!("(atmost|to|and|atleast|below|between)$"))
    }
}

impl Reader<'_> {
    /// Returns whether the noun stands for values of the input, whose names may follow.
    pub(super) fn read_noun(&mut self, noun: &Noun, context: &NounContext) -> bool {
        let count = noun.count.map(|count| self.outline.count(count));
        if self.continues_row(noun, count.as_ref(), context) {
            self.announced = None;
        } else if !self.is_first_on_line(context) && !self.is_further_on_line(noun, context) {
            if context.follows_values {
                self.refine_last_value(noun, count, context);
            }
            return context.follows_values && !context.is_in_description;
        }
        self.add_values(noun, count, context);
        true
    }

    /// The k of "then k integers follow" may be in each row of a block, and the integers then continue that row.
    fn continues_row(&self, noun: &Noun, count: Option<&Count>, context: &NounContext) -> bool {
        let Some(line) = self.last_line() else { return false };
        let is_counted_by_last = line.values.clone().last().is_some_and(|last| count == Some(&Count::of_value(last)));
        let is_new_block = self.announced.as_ref().is_some_and(|announced| announced.repeats.is_some());
        is_counted_by_last && (line.repeats.is_some() || context.follows_values) && !noun.is_letters && !is_new_block
    }

    fn is_first_on_line(&self, context: &NounContext) -> bool {
        self.announced.is_some() && !(context.is_in_description && context.follows_values)
    }

    /// Whether a noun adds to the list, as in "and a string", and does not describe it, as in "and the number of days".
    fn is_further_on_line(&self, noun: &Noun, context: &NounContext) -> bool {
        let before = &context.before;
        let is_joined = before.has(pattern!("(and|then|followed by|follows?|,)( (a|an|the|then|exactly|also))*$"));
        let is_bare_integer = noun.kind == Kind::Integer && noun.place.len() == 1;
        let is_definite = noun.count.is_none() && !is_bare_integer && before.has(pattern!("(the|,)$"));
        let ends_description =
            noun.kind == Kind::Integer && before.has(pattern!(r"(then|followed by|follows?)( \w+)?$|and an?$"));
        // In "a string of letters and digits", the digits are no further value.
        let is_same_string = noun.is_letters && self.outline.values.last().is_some_and(|last| last.kind == Kind::Text);
        context.follows_values
            && is_joined
            && !is_definite
            && !is_same_string
            && (!context.is_in_description || ends_description)
    }

    /// "A string s of n letters" and "an array a of n integers" say more about the value before the noun.
    fn refine_last_value(&mut self, noun: &Noun, count: Option<Count>, context: &NounContext) {
        let length_name = self.unknown_name(noun.count);
        let Some(last) = self.outline.values.last_mut() else { return };
        let is_open = last.kind == Kind::Unknown && !context.is_in_description;
        let may_be_string = last.kind != Kind::Integer && last.count.is_none();
        match count {
            // This is "a string containing an integer".
            None if noun.kind == Kind::Integer
                && last.written.is_none()
                && context.before.has(pattern!("containing( an?)?$")) =>
            {
                last.kind = Kind::Integer;
            }
            Some(length) if noun.is_letters && may_be_string && !context.makes_count_a_bound() => {
                (last.kind, last.length, last.length_name) = (Kind::Text, Some(length), length_name);
            }
            Some(count) if is_open && last.count.is_none() && count.constant().is_none() => last.count = Some(count),
            _ if is_open && noun.kind == Kind::Text && !noun.is_letters => last.kind = Kind::Text,
            _ => {}
        }
    }

    fn add_values(&mut self, noun: &Noun, count: Option<Count>, context: &NounContext) {
        self.end_noun();
        self.start_line();
        self.noun_start = self.outline.values.len();
        let copies = match count.as_ref().and_then(Count::constant) {
            _ if noun.is_letters => 1,
            _ if noun.is_pair => 2,
            Some(copies @ 1..=MAX_NAMED) => copies,
            _ => 1,
        };
        if noun.is_rows_of_pairs
            && let Some(line) = self.outline.lines.last_mut().filter(|line| line.repeats.is_none())
        {
            line.repeats.clone_from(&count);
        }
        let length_name = self.unknown_name(noun.count);
        for _ in 0..copies {
            let value = self.outline.add_value(self.index, noun.position);
            value.kind = noun.kind;
            if noun.is_letters {
                let is_one_of_many = noun.is_plural || context.before.has(pattern!("(ith|each|every|first)$"));
                value.is_character = count.is_none() && !is_one_of_many;
                value.length = count.clone().filter(|_| !context.makes_count_a_bound());
                value.length_name.clone_from(&length_name);
            } else if copies == 1 {
                value.count.clone_from(&count);
            }
        }
    }

    /// Turns "five integers a_i", and many values with no names, into one array.
    pub(super) fn end_noun(&mut self) {
        let values = &self.outline.values[self.noun_start..];
        let [first, others @ ..] = values else { return };
        let is_indexed = first.written.as_ref().is_some_and(|name| name.subscript.starts_with(char::is_alphabetic));
        let is_array = is_indexed || (first.written.is_none() && values.len() > MAX_UNNAMED);
        if is_array && !others.is_empty() && others.iter().all(|other| other.written.is_none()) {
            self.outline.values[self.noun_start].count = Some(Count::Linear(Vec::new(), values.len() as i128));
            self.outline.truncate(self.noun_start + 1);
        }
    }
}
