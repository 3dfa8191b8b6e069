//! The types and the bounds that the cases suggest.

use super::outline::{Seen, integer};
use super::sketch::{Basis, Limits, Type};
use crate::inputs::parse::extend;
use crate::inputs::range::Range;
use crate::inputs::spec::{ByteSet, Kind, ROOT, Spec, VarId};
use crate::inputs::validate::holds;
use crate::inputs::values::Values;
use std::collections::BTreeSet;

/// Relations are looked for among this many names.
pub const MAX_RELATED: usize = 24;
const MAX_FIXED_LENGTH: usize = 12;

pub struct Guesser<'a> {
    /// The layout and the types alone.
    pub spec: &'a Spec,
    pub cases: &'a mut [Values],
}

/// The `is` line that reads a slot's words, if it needs one.
pub fn plain_type(name: &str, seen: Seen) -> Option<Type> {
    let forms = match seen.places {
        _ if seen.text || seen.digits => vec!["any()".into()],
        Some([least, most]) if least == most && !seen.integer => {
            vec![format!("real({least}, {most})"), format!("real({most})")]
        }
        Some([_, most]) => vec![format!("real({most})")],
        None => return None,
    };
    Some(Type { name: name.into(), chosen: 0, likely: forms.len() - 1, forms, basis: Basis::Guess })
}

fn class(set: ByteSet) -> String {
    let (mut text, mut rest) = (String::new(), set);
    for (first, last) in [(b'a', b'z'), (b'A', b'Z'), (b'0', b'9')] {
        let whole = ByteSet::of(first..=last).0;
        if rest.0 & whole == whole {
            (text, rest.0) = (format!("{text}{}-{}", first as char, last as char), rest.0 & !whole);
        }
    }
    let escaped = |byte: u8| format!("{}{}", if b"\\]^-[".contains(&byte) { "\\" } else { "" }, byte as char);
    format!("[{text}{}]", rest.bytes().into_iter().map(escaped).collect::<String>())
}

/// The next of 1, 2 and 5 times a power of ten. A small number is more likely a sample's than a limit, so it gets more room.
fn round_up(value: i128) -> i128 {
    let steps = if value < 100 { &[1][..] } else { &[1, 2, 5] };
    let mut round = (1..37).flat_map(|power| steps.iter().map(move |step| step * 10i128.pow(power)));
    round.find(|&it| it >= value).unwrap_or(value)
}

impl Limits {
    /// The bounds to use when nothing but the cases is known.
    pub fn guessed(&self) -> [i128; 2] {
        let (one, Range { lo, hi }) = (10i128.pow(self.places), self.seen);
        match (lo, hi) {
            _ if self.seen.is_empty() => [0, 10 * one],
            (0, 1) if !self.is_size => [0, 1],
            (-1, _) if hi > 1 => [-1, round_up(hi)],
            (..0, _) => [-round_up(hi.max(-lo).max(one)), round_up(hi.max(-lo).max(one))],
            _ => [if lo >= one { one } else { 0 }, round_up(hi.max(one))],
        }
    }
}

impl Guesser<'_> {
    pub fn named(&self) -> Vec<VarId> {
        let is_named =
            |var: &VarId| matches!(self.spec.vars[*var].kind, Kind::Number { .. } | Kind::Text { .. } | Kind::Count);
        (0..self.spec.vars.len()).filter(is_named).collect()
    }

    pub fn name(&self, var: VarId) -> &str {
        &self.spec.vars[var].name
    }

    pub fn values(&self, var: VarId) -> impl Iterator<Item = i128> {
        self.cases.iter().flat_map(move |values| values.column(var).map(|(_, value)| value))
    }

    pub fn seen(&self, var: VarId) -> Range {
        self.values(var).map(Range::point).reduce(Range::hull).unwrap_or(Range::EMPTY)
    }

    pub fn texts(&self, var: VarId) -> impl Iterator<Item = &[u8]> {
        self.cases.iter().flat_map(move |values| values.column(var).map(move |(row, _)| values.text(var, row)))
    }

    pub fn holds(&mut self, constraint: &str) -> bool {
        extend(self.spec, constraint).is_ok_and(|spec| self.cases.iter_mut().all(|values| holds(&spec, values)))
    }

    /// The integers that a variable's bound may use: those of its own row, and of the rows around it.
    pub fn in_reach(&self, var: VarId) -> Vec<VarId> {
        let own = &self.spec.vars[var];
        let is_in_reach = |&other: &VarId| {
            let about = &self.spec.vars[other];
            let shares_a_line = about.branch.is_none() || about.branch == own.branch;
            other != var && about.kind == Kind::INTEGER && shares_a_line && self.spec.encloses(about.scope, own.scope)
        };
        self.named().into_iter().take(MAX_RELATED).filter(is_in_reach).collect()
    }

    /// Integers that are more likely strings of digits: long ones of 0 and 1, and those as long as a count says.
    pub fn is_digit_string(&self, var: VarId) -> bool {
        let lengths: BTreeSet<_> = self.values(var).map(|it| it.to_string().len() as i128).collect();
        let is_binary = self.values(var).all(|it| it.to_string().bytes().all(|digit| matches!(digit, b'0' | b'1')));
        let is_round = self.values(var).all(|it| it < 10 || it % 10 == 0 && it.to_string().matches('1').count() == 1);
        let counts = self.in_reach(var).into_iter().filter(|&other| other < var);
        let mut counts = counts.map(|other| self.values(other).collect::<BTreeSet<_>>());
        !self.spec.is_size(var)
            && self.spec.vars[var].kind == Kind::INTEGER
            && self.seen(var).lo >= 0
            && match (is_binary, counts.any(|it| it == lengths)) {
                (true, true) => lengths.last() >= Some(&2) && (!is_round || lengths.len() > 1),
                (true, false) => lengths.last() >= Some(&4) && !is_round,
                (false, is_counted) => is_counted && lengths.last() >= Some(&5),
            }
    }

    /// A pattern for a string, and whether its length is free.
    pub fn pattern(&mut self, var: VarId) -> (Type, bool) {
        let (name, count) = (self.name(var).to_owned(), self.texts(var).count());
        let set = ByteSet::of(self.texts(var).flatten().copied());
        let words: BTreeSet<_> = self.texts(var).take(1000).collect();
        let is_big_number =
            |text: &[u8]| integer(&text[..text.len().min(19)]).is_some() && text[1..].iter().all(u8::is_ascii_digit);
        let of =
            |forms: Vec<String>, likely| Type { name: name.clone(), forms, chosen: 0, likely, basis: Basis::Guess };
        if count == 0 || !self.texts(var).flatten().all(u8::is_ascii_graphic) {
            return (of(vec!["any()".into()], 0), true);
        } else if self.texts(var).all(is_big_number) && set.bytes().len() > 3 {
            let (sign, has_zero) = (if set.contains(b'-') { "-?" } else { "" }, self.texts(var).any(|it| it == b"0"));
            let forms = ["", "|0"].map(|zero| format!("{sign}[1-9][0-9]*{zero}"));
            return (of(forms[usize::from(has_zero || set.contains(b'-'))..].into(), 0), true);
        }
        let are_keywords = words.iter().all(|word| word.len() > 1 && word.iter().all(u8::is_ascii_alphabetic));
        if are_keywords && words.len() <= 4 && (3 * words.len()..=1000).contains(&count) && words.len() > 1 {
            return (
                of(vec![words.iter().map(|it| String::from_utf8_lossy(it)).collect::<Vec<_>>().join("|")], 0),
                false,
            );
        }
        let families = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'].map(ByteSet::of);
        let wide = ByteSet(families.iter().filter(|it| it.0 & set.0 != 0).fold(set.0, |all, it| all | it.0));
        // As in `12:30` or `A7`, where each position has its own kind of character.
        let kinds = |text: &[u8]| -> Vec<ByteSet> {
            let kind = |&byte: &u8| families.into_iter().find(|it| it.contains(byte)).unwrap_or(ByteSet::of([byte]));
            text.iter().map(kind).collect()
        };
        let first = self.texts(var).next().map(kinds).unwrap_or_default();
        let has_family = first.iter().any(|it| families.contains(it));
        let is_mixed = has_family && first.iter().any(|it| *it != first[0]) && first.len() <= MAX_FIXED_LENGTH;
        if is_mixed && words.len() > 1 && self.texts(var).all(|text| kinds(text) == first) {
            let at = |at: usize| ByteSet::of(self.texts(var).map(|text| text[at]));
            let forms = [(0..first.len()).map(at).collect(), first].map(|it| it.into_iter().map(class).collect());
            return (of(forms.into(), 1), false);
        }
        // Few different letters among many are an alphabet, and many are a sample of a larger one.
        let repeats = if self.seen(var).hi == 1 { 2 } else { 4 };
        let is_sample = set.bytes().len() > 5 || self.values(var).sum::<i128>() < repeats * set.bytes().len() as i128;
        let mut lengths: Vec<_> = self.in_reach(var).into_iter().rev().map(|it| self.name(it).to_owned()).collect();
        lengths.extend(self.seen(var).value().filter(|&it| count > 2 || it == 1).map(|it| it.to_string()));
        let length = lengths.into_iter().find(|length| self.holds(&format!("len({name}) == {length}")));
        if let Some(length) = &length
            && let Some(form) = self.with_diagonal(var, length)
        {
            return (of(vec![form, format!("{}{{{length}}}", class(set))], 0), false);
        }
        let repeat =
            length.as_ref().map_or(if self.seen(var).lo == 0 { "*" } else { "+" }.into(), |it| format!("{{{it}}}"));
        let mut forms: Vec<_> = [set, wide].map(|it| format!("{}{}", class(it), repeat.trim_end_matches("{1}"))).into();
        forms.dedup();
        let chosen = if is_sample && set.bytes().iter().any(u8::is_ascii_alphabetic) || set.bytes().len() > 5 {
            forms.len() - 1
        } else {
            0
        };
        (of(forms, chosen), length.is_none())
    }

    /// The pattern of an adjacency matrix, if chance does not explain the one letter on its diagonal.
    fn with_diagonal(&mut self, var: VarId, size: &str) -> Option<String> {
        let (name, letter) = (self.name(var).to_owned(), *self.texts(var).next()?.first()?);
        let letters: Vec<_> = self.texts(var).flatten().copied().collect();
        let (rows, copies) = (self.texts(var).count(), letters.iter().filter(|&&it| it == letter).count());
        let others = class(ByteSet::of(letters.iter().copied().filter(|&it| it != letter || copies > rows)));
        let form =
            format!("{others}{{index({name})-1}}{}{others}{{{size}-index({name})}}", class(ByteSet::of([letter])));
        let chance = (copies as f64 / letters.len() as f64).powf(rows as f64 - 1.0);
        let is_significant = chance < 0.02 || (copies == rows && rows > 2);
        (is_significant && self.holds(&format!("{name} is {form}; count({name}) == {size}"))).then_some(form)
    }

    /// With the values seen as the bounds. `free` has the strings whose length is not fixed.
    pub fn limits(&self, free: &[VarId]) -> Vec<Limits> {
        let (mut limits, mut compound, spec) = (Vec::new(), Vec::new(), self.spec);
        let mut subjects: Vec<(VarId, String)> = Vec::new();
        for var in self.named().into_iter().filter(|&var| !spec.is_text(var) || free.contains(&var)) {
            let subject =
                if spec.is_text(var) { format!("len({})", self.name(var)) } else { self.name(var).to_owned() };
            let places = if let Kind::Number { places, .. } = spec.vars[var].kind { places } else { 0 };
            let (seen, is_size) = (self.seen(var), spec.is_size(var));
            let values = if seen.is_empty() { [0, 1] } else { [seen.lo, seen.hi] }.map(Some);
            limits.push(Limits {
                subject: subject.clone(),
                places,
                seen,
                values,
                bases: [Basis::Guess; 2],
                is_size,
                is_repeated: spec.vars[var].scope != ROOT,
                is_compound: false,
            });
            let counts = |var: VarId| spec.scopes.iter().position(|scope| scope.count.mentions(var));
            let is_outside = |outer: &&(VarId, String)| {
                let (is_beside, own) = (spec.vars[outer.0].scope == spec.vars[var].scope, counts(var));
                let is_nested = |outer| own.is_some_and(|own| own != outer && spec.encloses(outer, own));
                is_beside
                    && counts(outer.0).is_some_and(|outer| {
                        is_nested(outer) || (own.is_none() && spec.vars_of(outer).any(|it| spec.is_text(it)))
                    })
            };
            compound.extend(subjects.iter().filter(is_outside).map(|(_, outer)| format!("{outer} * {subject}")));
            let is_in_tests = spec.vars[var].scope != ROOT
                && (is_size
                    || spec.children(spec.vars[var].scope).next().is_some()
                        && !subjects.iter().any(|(it, _)| spec.vars[*it].scope == spec.vars[var].scope));
            compound.extend(is_in_tests.then(|| format!("sum({subject})")));
            subjects.push((var, subject));
        }
        let unbounded = |subject| Limits {
            subject,
            places: 0,
            seen: Range::EMPTY,
            values: [None; 2],
            bases: [Basis::Guess; 2],
            is_size: true,
            is_repeated: false,
            is_compound: true,
        };
        limits.into_iter().chain(compound.into_iter().map(unbounded)).collect()
    }
}
