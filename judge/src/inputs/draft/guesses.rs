//! The types, bounds and relations that all cases keep.

use super::outline::{Seen, integer};
use super::sketch::{Basis, Limits, Relation, Type};
use crate::inputs::parse::extend;
use crate::inputs::range::Range;
use crate::inputs::spec::{ByteSet, Expr, Kind, ROOT, Spec, VarId};
use crate::inputs::validate::holds;
use crate::inputs::values::Values;
use std::collections::BTreeSet;

/// Relations are looked for among this many names.
const MAX_RELATED: usize = 24;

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
    fn named(&self) -> Vec<VarId> {
        let is_named =
            |var: &VarId| matches!(self.spec.vars[*var].kind, Kind::Number { .. } | Kind::Text { .. } | Kind::Count);
        (0..self.spec.vars.len()).filter(is_named).collect()
    }

    fn name(&self, var: VarId) -> &str {
        &self.spec.vars[var].name
    }

    fn values(&self, var: VarId) -> impl Iterator<Item = i128> {
        self.cases.iter().flat_map(move |values| values.column(var).map(|(_, value)| value))
    }

    fn seen(&self, var: VarId) -> Range {
        self.values(var).map(Range::point).reduce(Range::hull).unwrap_or(Range::EMPTY)
    }

    fn texts(&self, var: VarId) -> impl Iterator<Item = &[u8]> {
        self.cases.iter().flat_map(move |values| values.column(var).map(move |(row, _)| values.text(var, row)))
    }

    fn holds(&mut self, constraint: &str) -> bool {
        extend(self.spec, constraint).is_ok_and(|spec| self.cases.iter_mut().all(|values| holds(&spec, values)))
    }

    /// The integers that a variable's bound may use: those of its own row, and of the rows around it.
    fn in_reach(&self, var: VarId) -> Vec<VarId> {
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
            && lengths.last().is_some_and(|&it| it >= 4)
            && self.seen(var).lo >= 0
            && !is_round
            && (is_binary || (lengths.last() >= Some(&5) && counts.any(|it| it == lengths)))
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
            return (of(vec![format!("{}[1-9][0-9]*|0", if set.contains(b'-') { "-?" } else { "" })], 0), true);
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
        // Few different letters among many are an alphabet, and many are a sample of a larger one.
        let is_sample = set.bytes().len() > 5 || self.values(var).sum::<i128>() < 4 * set.bytes().len() as i128;
        let mut lengths: Vec<_> = self.in_reach(var).into_iter().rev().map(|it| self.name(it).to_owned()).collect();
        lengths.extend(self.seen(var).value().filter(|&it| count > 2 || it == 1).map(|it| it.to_string()));
        let length = lengths.into_iter().find(|length| self.holds(&format!("len({name}) == {length}")));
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

    /// Adds the first of `choices` that all cases keep, and returns it.
    fn first(
        &mut self,
        choices: &[String],
        bounded: Option<VarId>,
        is_likely: bool,
        found: &mut Vec<Relation>,
    ) -> Option<usize> {
        let at = choices.iter().position(|choice| self.holds(choice))?;
        let bounded = bounded.map(|var| self.name(var).to_owned());
        // If the validator refutes the strongest, the others may still hold.
        for (later, text) in choices[at..].iter().enumerate().filter(|(_, choice)| self.holds(choice)) {
            let bounded = bounded.clone().filter(|name| text.starts_with(&format!("{name} <")));
            found.push(Relation {
                text: text.clone(),
                premise: String::new(),
                bounded,
                is_likely: is_likely && later == 0,
                basis: Basis::Guess,
            });
        }
        Some(at)
    }

    pub fn relations(&mut self) -> Vec<Relation> {
        let (spec, mut found) = (self.spec, Vec::new());
        let named: Vec<_> =
            self.named().into_iter().take(MAX_RELATED).filter(|&var| !self.seen(var).is_empty()).collect();
        for &var in &named {
            match spec.vars[var].kind {
                Kind::Number { places: 0, .. } => {
                    self.upper_bounds(var, &mut found);
                    self.first(&[format!("prime({})", self.name(var))], None, false, &mut found);
                }
                Kind::Text { .. } => self.of_text(var, &named, &mut found),
                _ => continue,
            }
            if spec.vars[var].scope != ROOT && spec.vars[var].branch.is_none() {
                self.of_column(var, &mut found);
            }
        }
        for pair in named.windows(2).filter(|pair| pair.iter().all(|&it| spec.vars[it].kind == Kind::INTEGER)) {
            let [a, b] = [&spec.vars[pair[0]], &spec.vars[pair[1]]];
            if a.scope == b.scope
                && a.scope != ROOT
                && a.branch.or(b.branch).is_none()
                && !spec.is_size(pair[0])
                && !self.is_weight(pair[1])
            {
                self.of_pairs([pair[0], pair[1]], &mut found);
            }
        }
        found
    }

    fn upper_bounds(&mut self, var: VarId, found: &mut Vec<Relation>) {
        let (spec, count, name) = (self.spec, self.values(var).count(), self.name(var).to_owned());
        for other in self.in_reach(var) {
            let (limit, is_beside) = (self.name(other).to_owned(), spec.vars[other].scope == spec.vars[var].scope);
            let is_record =
                is_beside && spec.children(spec.vars[var].scope).next().is_none() && spec.vars[var].scope != ROOT;
            let comes_near = 2 * self.seen(var).hi + 1 >= self.seen(other).hi;
            // Labels are bounded by the first count that fits, and rarely by the number of their own rows.
            let is_first = !found.iter().any(|it| it.is_likely && it.bounded.as_ref() == Some(&name));
            let counts_own_rows = spec.scopes[spec.vars[var].scope].count == Expr::Var(other)
                && other > 0
                && spec.vars[other - 1].scope == spec.vars[other].scope;
            let counts_tests =
                spec.chain(spec.vars[var].scope).skip(1).any(|it| spec.scopes[it].count == Expr::Var(other));
            let is_likely = match (is_record, is_beside) {
                (true, _) => {
                    count >= 4
                        && other == var + 1
                        && 4 * self.seen(var).hi >= self.seen(other).hi
                        && !self.is_weight(other)
                }
                (_, true) => count >= 2 && other < var && spec.is_size(other) && !spec.is_size(var),
                _ => {
                    count >= 3
                        && comes_near
                        && is_first
                        && !counts_own_rows
                        && !counts_tests
                        && self.seen(var).lo >= -1
                        && !spec.is_size(var)
                }
            };
            let mut choices = vec![format!("{name} < {limit}"), format!("{name} <= {limit}")];
            choices.extend((is_beside && other > var).then(|| format!("{name} != {limit}")));
            // A strict bound on labels needs evidence that they count from 0.
            let is_strict_likely = if is_record { count >= 8 } else { !is_beside && self.has_zero_label(other) };
            let start = found.len();
            match self.first(&choices, Some(var), is_likely, found) {
                Some(0) if !is_strict_likely => {
                    (found[start].is_likely, found[start + 1].is_likely) = (false, is_likely)
                }
                Some(2) => {
                    found[start].is_likely =
                        is_likely && count >= 8 && self.seen(var).hi.max(self.seen(other).hi) <= count as i128
                }
                _ => {}
            }
        }
    }

    /// Whether it follows two values that are likely a pair already.
    fn is_weight(&self, var: VarId) -> bool {
        let own = &self.spec.vars[var];
        self.spec.vars[..var].iter().filter(|it| it.scope == own.scope && it.branch == own.branch).count() % 2 == 0
    }

    /// Whether some value below `size` that stays under it is 0.
    fn has_zero_label(&self, size: VarId) -> bool {
        let is_below = |&var: &VarId| {
            self.spec.vars[var].scope != self.spec.vars[size].scope && self.in_reach(var).contains(&size)
        };
        self.named()
            .into_iter()
            .filter(is_below)
            .any(|var| self.seen(var).lo == 0 && self.seen(var).hi < self.seen(size).hi)
    }

    fn of_text(&mut self, var: VarId, named: &[VarId], found: &mut Vec<Relation>) {
        let (name, letters) = (self.name(var).to_owned(), ByteSet::of(self.texts(var).flatten().copied()).bytes());
        if letters.len() <= 6 && self.values(var).sum::<i128>() >= 12 {
            for letter in letters.into_iter().filter(|&it| it.is_ascii_graphic() && !b"\"\\".contains(&it)) {
                self.first(
                    &[format!("count({name}, \"{}\") == 1", letter as char)],
                    None,
                    self.cases.len() > 1 || letter.is_ascii_uppercase(),
                    found,
                );
            }
        }
        let is_beside = |&&other: &&VarId| {
            other != var && self.spec.is_text(other) && self.spec.vars[other].scope == self.spec.vars[var].scope
        };
        for other in named.iter().filter(is_beside).map(|&it| self.name(it).to_owned()).collect::<Vec<_>>() {
            self.first(&[format!("len({name}) <= len({other})")], None, false, found);
        }
    }

    /// Order and distinctness within a run.
    fn of_column(&mut self, var: VarId, found: &mut Vec<Relation>) {
        let (spec, name) = (self.spec, self.name(var).to_owned());
        let (count, seen) = (self.values(var).count() as i128, self.seen(var));
        let runs = self
            .cases
            .iter()
            .map(|values| values.runs(spec.vars[var].scope).filter(|run| !run.is_empty()).count() as i128)
            .sum::<i128>();
        let (steps, is_array) = (count - runs, spec.vars_of(spec.vars[var].scope).count() == 1);
        if spec.vars[var].kind == Kind::INTEGER {
            if (0..=1).contains(&seen.lo) && self.holds(&format!("{} <= {name}; permutation({name})", seen.lo)) {
                let text = format!("permutation({name})");
                found.push(Relation {
                    text,
                    premise: format!("{} <= {name}; ", seen.lo),
                    bounded: Some(name.clone()),
                    is_likely: steps >= 3,
                    basis: Basis::Guess,
                });
            }
            let parents = [format!("{name} < index({name})"), format!("{name} <= index({name})")];
            let is_tree_sized = matches!(&spec.scopes[spec.vars[var].scope].count, Expr::Binary(..));
            self.first(&parents, Some(var), count >= 3 && is_tree_sized && is_array && seen.lo >= 0, found);
            if !spec.is_size(var) {
                // As in the coefficients of a polynomial.
                let count = format!("count({name})");
                for (index, value) in [("1", "== 0"), ("1", "== 1"), ("1", "!= 0"), (&count, "!= 0")] {
                    self.first(&[format!("if index({name}) == {index}: {name} {value}")], None, false, found);
                }
            }
        }
        if !spec.is_text(var) {
            let rising = [format!("increasing({name})"), format!("sorted({name})")];
            self.first(
                &rising,
                None,
                steps >= if is_array { 7 } else { 9 }
                    && seen.width() > count / runs
                    && self.seen(var).hi > count / runs + 2,
                found,
            );
        }
        self.first(
            &[format!("distinct({name})")],
            None,
            steps >= 8 && seen.width() < 2 * count / runs && !spec.is_text(var),
            found,
        );
    }

    /// Two neighbours in a row, as the ends of an edge or as a point.
    fn of_pairs(&mut self, [from, to]: [VarId; 2], found: &mut Vec<Relation>) {
        let (u, v, count) = (self.name(from).to_owned(), self.name(to).to_owned(), self.values(from).count());
        let lowest = self.seen(from).lo.min(self.seen(to).lo);
        let is_outside = |&it: &VarId| self.spec.vars[it].scope != self.spec.vars[from].scope;
        let sizes: Vec<_> =
            self.in_reach(from).into_iter().filter(is_outside).map(|it| self.name(it).to_owned()).collect();
        let first = lowest.min(1);
        let is_range = |guesser: &mut Self, n: &str| guesser.holds(&format!("{u}, {v} < {n} + {first}"));
        // The nearest header names the vertices, and in it the first number does.
        let innermost = sizes.iter().filter_map(|it| self.spec.find(it)).map(|it| self.spec.vars[it].scope).max();
        let sizes: Vec<_> =
            sizes.into_iter().filter(|it| self.spec.find(it).map(|it| self.spec.vars[it].scope) == innermost).collect();
        if let Some(n) = sizes.into_iter().find(|n| lowest >= 0 && is_range(self, n)) {
            let is_own_count =
                self.spec.find(&n).is_some_and(|n| self.spec.scopes[self.spec.vars[from].scope].count == Expr::Var(n));
            for (property, is_likely) in
                [("tree", count >= 2), ("simple", count >= 6), ("connected", count >= 6), ("acyclic", false)]
            {
                let text = format!("{property}({n}, {u}, {v})");
                let is_tree = found.last().is_some_and(|it| it.text == format!("tree({n}, {u}, {v})"));
                let is_tree_sized = matches!(self.spec.scopes[self.spec.vars[from].scope].count, Expr::Binary(..));
                if self.holds(&format!("{first} <= {u}, {v}; {text}"))
                    && (property != "tree" || is_tree_sized)
                    && !is_tree
                {
                    found.push(Relation {
                        text,
                        premise: format!("{first} <= {u}, {v}; "),
                        bounded: None,
                        is_likely: is_likely && !is_own_count,
                        basis: Basis::Guess,
                    });
                }
            }
        }
        // Samples list the edges of a graph in the order in which they were drawn, and their weights are small.
        if found.iter().any(|it| it.is_likely && it.text.ends_with(&format!(", {u}, {v})"))) {
            let row: Vec<_> = self.spec.vars_of(self.spec.vars[from].scope).map(|var| self.name(var)).collect();
            for relation in found.iter_mut() {
                let is_of_column = row.iter().any(|name| relation.text.contains(&format!("({name})")));
                let is_of_weight =
                    relation.bounded.as_deref().is_some_and(|it| row.contains(&it) && it != u && it != v);
                relation.is_likely &= !is_of_column && !is_of_weight;
            }
        }
        self.first(&[format!("distinct({u}, {v})")], None, false, found);
    }
}
