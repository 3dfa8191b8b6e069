//! The lines and the values of the input, as the statement lists them. The samples settle what this leaves open.

mod count;
mod format_block;
mod kinds;
mod prose;
mod queries;

pub use count::Count;

use super::document::Document;
use super::passage::{Citation, Passages};
use super::syntax::{Name, Term};
use std::ops::Range;

/// An outline with more values is cut off there.
const MAX_VALUES: usize = 60;
/// The keywords of a spec.
const RESERVED: [&str; 10] = ["repeat", "until", "either", "where", "group", "is", "if", "and", "or", "whitespace"];

#[derive(Default)]
pub struct Outline {
    pub values: Vec<Value>,
    pub lines: Vec<Line>,
    /// The statement speaks of several tests in one input.
    pub has_tests: bool,
    /// Every name in the sections on the input, in lower case and without its subscript.
    mentioned: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Unknown,
    Integer,
    /// With the most decimal places, if they are stated.
    Real(Option<u32>),
    /// A string, or an integer that is too long for a spec.
    Text,
}

pub struct Value {
    /// Its name in a draft.
    pub name: String,
    /// Its name in the statement, if it has one.
    pub(super) written: Option<Name>,
    pub kind: Kind,
    /// How many of it the line has, if it is an array.
    pub count: Option<Count>,
    /// How many characters it has. They may turn out to have spaces between them.
    pub length: Option<Count>,
    /// The statement says nothing of what its line has, so the line may have more values than this one.
    pub is_undescribed: bool,
    /// The n of "a string of length n", if the input has no n.
    pub(super) length_name: Option<Name>,
    /// It is a string only because it has too many digits for a number.
    pub(super) is_long_integer: bool,
    /// A format block shows a list of it in each row.
    is_listed_in_rows: bool,
    /// It is called a character, and not a string.
    pub(super) is_character: bool,
    /// The index of the first element, which is 2 for `p_2, ..., p_n`.
    pub(super) first_index: i128,
    /// The passage that introduces it, and the byte of its sentence at which that happens.
    pub(super) passage: usize,
    pub(super) position: usize,
}

pub struct Line {
    /// Indices of `Outline::values`.
    pub values: Range<usize>,
    /// How often the line comes. Consecutive lines with a `lead` are the alternatives of one block.
    pub repeats: Option<Count>,
    /// The fixed first word of a type of query.
    pub lead: Option<String>,
    pub citation: Citation,
}

impl Value {
    /// Whether it is written like `a_i`, which shows that there are many of it.
    pub fn has_index(&self) -> bool {
        self.written.as_ref().is_some_and(Name::is_of_any_element)
    }

    /// Whether the statement allows that it is an array, although it gives no count.
    pub fn may_be_array(&self) -> bool {
        let has_index = self.written.as_ref().is_some_and(|name| name.subscript.starts_with(char::is_alphabetic));
        self.kind != Kind::Text && (self.count.is_some() || has_index || self.written.is_none())
    }
}

impl Outline {
    pub fn of(document: &Document) -> Self {
        Self::of_passages(&Passages::of(document))
    }

    pub(super) fn of_passages(passages: &Passages) -> Self {
        let mut outline = format_block::read(passages).unwrap_or_else(|| prose::read(passages));
        outline.values.truncate(MAX_VALUES);
        outline.lines.retain(|line| line.values.end <= MAX_VALUES);
        kinds::refine(&mut outline, passages);
        outline.name_values(passages);
        outline
    }

    pub fn line_of(&self, value: usize) -> Option<&Line> {
        self.lines.iter().find(|line| line.values.contains(&value))
    }

    /// Whether one test has many of a value.
    pub fn is_repeated(&self, value: usize) -> bool {
        self.values[value].count.is_some() || self.line_of(value).is_some_and(|line| line.repeats.is_some())
    }

    /// Whether a value has an array in each row of a block, with another count than the block's or two indices.
    pub fn is_matrix(&self, value: usize) -> bool {
        let (own, rows) = (&self.values[value], self.line_of(value).and_then(|line| line.repeats.as_ref()));
        own.count.is_some() && rows.is_some() && (own.count.as_ref() != rows || own.is_listed_in_rows)
    }

    /// The values that a name can stand for, in order. `a_i` and `a_1` are both of the array `a`.
    pub(super) fn called(&self, name: &Name) -> Vec<usize> {
        let matching = |fits: &dyn Fn(usize, &Name) -> bool| {
            let is_it = |&value: &usize| {
                self.values[value].written.as_ref().is_some_and(|own| own.base == name.base && fits(value, own))
            };
            Vec::from_iter((0..self.values.len()).filter(is_it))
        };
        let has_index = |value: usize| self.is_repeated(value) || self.values[value].kind == Kind::Text;
        let tiers = [
            matching(&|_, own| own.subscript == name.subscript),
            matching(&|value, own| has_index(value) && own.digits() == name.digits()),
            matching(&|value, own| has_index(value) && own.digits().is_empty()),
            // Inside a block of tests, `n` and `n_i` are the same.
            matching(&|_, own| {
                [&own.subscript, &name.subscript].iter().all(|index| ["", "i", "j"].contains(&index.as_str()))
            }),
        ];
        tiers.into_iter().find(|values| !values.is_empty()).unwrap_or_default()
    }

    /// A name like `wanted` that the statement does not use, and that is not `taken`.
    pub fn unused_name(&self, wanted: &str, taken: &[String]) -> String {
        let is_free = |name: &String| {
            !self.mentioned.contains(name)
                && !taken.contains(name)
                && self.values.iter().all(|value| !value.name.eq_ignore_ascii_case(name))
        };
        let others = "b c d e f g h".split(' ').map(String::from).chain((1..).map(|number| format!("value{number}")));
        [wanted.to_owned()].into_iter().chain(others).find(is_free).unwrap_or_default()
    }

    /// Starts a line that has no values yet.
    fn add_line(&mut self, repeats: Option<Count>, lead: Option<String>, citation: Citation) {
        self.lines.push(Line { values: self.values.len()..self.values.len(), repeats, lead, citation });
    }

    /// Adds a value to the last line, and returns it.
    fn add_value(&mut self, passage: usize, position: usize) -> &mut Value {
        if let Some(line) = self.lines.last_mut() {
            line.values.end += 1;
        }
        let name = String::new();
        let value = Value {
            name,
            written: None,
            kind: Kind::Unknown,
            count: None,
            length: None,
            is_undescribed: false,
            length_name: None,
            is_long_integer: false,
            is_listed_in_rows: false,
            is_character: false,
            first_index: 1,
            passage,
            position,
        };
        self.values.push(value);
        self.values.last_mut().expect("a value was just added")
    }

    /// Drops the values of the last line from this one on.
    fn truncate(&mut self, first_dropped: usize) {
        self.values.truncate(first_dropped);
        if let Some(line) = self.lines.last_mut() {
            line.values.end = first_dropped;
        }
    }

    fn count(&self, term: &Term) -> Count {
        Count::of(term, &|name| self.called(name).last().copied())
    }

    /// Gives each value a name that is legal in a spec. Only the alternatives of one block share names.
    fn name_values(&mut self, passages: &Passages) {
        self.mentioned = (passages.all.iter().filter(|passage| !passage.is_legend()))
            .flat_map(|passage| passage.whole().pieces.into_iter().flat_map(|piece| piece.names()))
            .map(|name| name.base.to_lowercase())
            .collect();
        for value in 0..self.values.len() {
            let is_alternative = |other: usize| self.line_of(other).is_some_and(|line| line.lead.is_some());
            let may_share = |other: usize| {
                let is_plain = |value: usize| self.values[value].count.is_none();
                let is_on_other_line = self.line_of(value).is_some_and(|line| !line.values.contains(&other));
                (other..=value).all(is_alternative)
                    && is_on_other_line
                    && is_plain(value)
                    && is_plain(other)
                    && (self.values[value].kind == Kind::Text) == (self.values[other].kind == Kind::Text)
            };
            let is_free = |name: &String| {
                !RESERVED.contains(&name.as_str())
                    && (0..value).all(|other| self.values[other].name != *name || may_share(other))
            };
            let own = &self.values[value];
            let choices: Vec<String> = match &own.written {
                Some(written) => vec![self.spelling(value, written)],
                None => {
                    let usual = match own.kind {
                        Kind::Text => "s t w",
                        _ if own.count.is_some() || own.is_undescribed => "a b c e f",
                        _ if self.is_repeated(value) => "x y z w",
                        _ => "n m k x y z",
                    };
                    usual.split(' ').map(String::from).filter(|name| !self.mentioned.contains(name)).collect()
                }
            };
            let stem = choices.first().cloned().unwrap_or("value".into());
            let numbered = (2..).map(|number| format!("{stem}_{number}"));
            self.values[value].name = choices.into_iter().chain(numbered).find(is_free).unwrap_or_default();
        }
    }

    /// `a` for `a_i`, `x1` for `x_1`, and `x_s` for a single value `x_s`.
    fn spelling(&self, value: usize, written: &Name) -> String {
        let base = written.base.replace('\'', "p");
        let has_namesake = self
            .values
            .iter()
            .filter_map(|other| other.written.as_ref())
            .any(|other| other.base == written.base && other.subscript != written.subscript);
        let is_label = written.subscript.chars().all(|letter| letter.is_ascii_alphabetic())
            && !["", "i", "j", "ij"].contains(&written.subscript.as_str());
        if is_label && (has_namesake || !self.is_repeated(value)) {
            format!("{base}_{}", written.subscript)
        } else {
            base + &written.digits()
        }
    }
}
