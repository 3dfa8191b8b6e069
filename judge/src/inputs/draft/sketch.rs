//! A draft while it is worked on, and its text.

use super::outline::{Count, Part, Row, Slot};
use crate::inputs::parse::parse;
use crate::inputs::range::Range;
use crate::inputs::spec::{Spec, show_number};

/// Why a draft has a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Guess,
    Statement,
    /// The validator accepts all up to it, and other constraints exclude the rest.
    Implied,
    Validator,
}

#[derive(Clone)]
pub struct Sketch {
    pub parts: Vec<Part>,
    /// By slot.
    pub names: Vec<String>,
    pub is_loose: bool,
    pub types: Vec<Type>,
    pub limits: Vec<Limits>,
    pub relations: Vec<Relation>,
    /// All cases keep these too, but that may be chance.
    pub spare: Vec<Relation>,
}

/// An `is` line.
#[derive(Clone)]
pub struct Type {
    pub name: String,
    /// From the narrowest, which the cases prove, to the widest that is plausible.
    pub forms: Vec<String>,
    pub chosen: usize,
    /// The form to choose when nothing but the cases is known.
    pub likely: usize,
    pub basis: Basis,
}

/// The constant bounds of a name, or of an expression such as `sum(n)`.
#[derive(Clone)]
pub struct Limits {
    pub subject: String,
    pub places: u32,
    pub seen: Range,
    /// The lower and the upper one.
    pub values: [Option<i128>; 2],
    pub bases: [Basis; 2],
    pub is_size: bool,
    pub is_repeated: bool,
    /// A sum or a product, which has no bound unless the validator shows one.
    pub is_compound: bool,
}

#[derive(Clone)]
pub struct Relation {
    pub text: String,
    /// The lower bounds that give it its meaning, each followed by `;`.
    pub premise: String,
    /// For an upper bound, its subject.
    pub bounded: Option<String>,
    /// The cases could hardly all keep it by chance.
    pub is_likely: bool,
    /// The probability that the problem has this rule. Until `chance::weigh`, it ignores the cases.
    pub probability: f64,
    pub basis: Basis,
}

/// As a setter would type it.
pub fn show(value: i128, places: u32) -> String {
    let plain = show_number(value, 0, places);
    let digits = plain.trim_end_matches('0');
    let zeros = plain.len() - digits.len();
    if zeros >= 4 && digits.trim_start_matches('-').len() == 1 { format!("{digits}e{zeros}") } else { plain }
}

impl Sketch {
    pub fn spec(&self) -> Option<Spec> {
        parse(&self.text(), &Default::default()).ok()
    }

    pub fn has_upper_relation(&self, subject: &str) -> bool {
        self.relations.iter().any(|it| it.bounded.as_deref() == Some(subject))
    }

    /// A name has a guessed upper limit only while no relation bounds it.
    pub fn restore_upper_limits(&mut self) -> &Self {
        for at in 0..self.limits.len() {
            let (has_relation, limits) = (self.has_upper_relation(&self.limits[at].subject), &mut self.limits[at]);
            if limits.bases[1] == Basis::Guess && !limits.is_compound {
                limits.values[1] =
                    limits.values[1].or(Some(limits.seen.hi)).filter(|_| !has_relation || limits.is_size);
            }
        }
        self
    }

    pub fn adopt(&mut self, spare: usize, basis: Basis) {
        self.relations.push(Relation { basis, ..self.spare.remove(spare) });
        self.restore_upper_limits();
    }

    pub fn text(&self) -> String {
        let mut lines = Vec::new();
        self.layout(&self.parts, "", &mut lines);
        let constraints = self.constraints();
        let width = constraints.iter().map(|(text, _)| text.len()).filter(|&it| it <= 40).max().unwrap_or(0);
        lines.extend((!constraints.is_empty()).then(|| "where".to_owned()));
        lines.extend(constraints.iter().map(|(text, comment)| match comment.is_empty() {
            true => format!("    {text}"),
            false => format!("    {text:width$}  # {comment}"),
        }));
        lines.join("\n") + "\n"
    }

    fn layout(&self, parts: &[Part], indent: &str, lines: &mut Vec<String>) {
        let deeper = format!("{indent}    ");
        for part in parts {
            match part {
                Part::Line(row) => lines.push(format!("{indent}{}", self.row(row))),
                Part::Either(rows) => {
                    lines.push(format!("{indent}either:"));
                    lines.extend(rows.iter().map(|row| format!("{deeper}{}", self.row(row))));
                }
                Part::Repeat(count, body) => {
                    lines.push(format!("{indent}{}:", format!("repeat {}", self.count(count)).trim_end()));
                    self.layout(body, &deeper, lines);
                }
            }
        }
    }

    fn row(&self, row: &Row) -> String {
        let array = row.array.as_ref().map(|count| format!("{}[{}]", self.names[row.values.end], self.count(count)));
        let lead = row.lead.as_ref().map(|lead| format!("\"{lead}\""));
        let items: Vec<_> =
            lead.into_iter().chain(self.names[row.values.clone()].iter().cloned()).chain(array).collect();
        if items.is_empty() { "\"\"".into() } else { items.join(" ") }
    }

    fn count(&self, count: &Count) -> String {
        let name = |slot: &Slot| &self.names[*slot];
        match count {
            Count::Of(slot, 0) => name(slot).clone(),
            Count::Of(slot, offset) => {
                format!("{} {} {}", name(slot), if *offset < 0 { '-' } else { '+' }, offset.abs())
            }
            Count::Twice(slot) => format!("2 * {}", name(slot)),
            Count::PowerOfTwo(slot) => format!("2^{}", name(slot)),
            Count::Product(a, b) => format!("{} * {}", name(a), name(b)),
            Count::Fixed(count) => count.to_string(),
            Count::Open => String::new(),
            Count::Until(end) => format!("until \"{end}\""),
        }
    }

    /// Each with its comment.
    fn constraints(&self) -> Vec<(String, String)> {
        let comment = |basis| match basis {
            Basis::Guess => "guess".to_owned(),
            Basis::Statement => "from the statement".to_owned(),
            Basis::Implied | Basis::Validator => String::new(),
        };
        let mut lines = Vec::from_iter(self.is_loose.then(|| {
            ("whitespace is loose".to_owned(), "some cases have extra spaces or line ends, or lack the last".to_owned())
        }));
        lines
            .extend(self.types.iter().map(|it| (format!("{} is {}", it.name, it.forms[it.chosen]), comment(it.basis))));
        let mut relations: Vec<&Relation> = self.relations.iter().collect();
        for Limits { subject, places, seen, values: [lo, hi], bases, .. } in &self.limits {
            // Without a constant, a relation ends the chain: `1 <= u <= n`.
            let is_own = |it: &&Relation| hi.is_none() && it.text.starts_with(&format!("{subject} <"));
            let relation = relations.iter().position(is_own).map(|at| relations.remove(at));
            let upper =
                relation.map(|it| it.text.clone()).or(hi.map(|hi| format!("{subject} <= {}", show(hi, *places))));
            let text = match (lo.map(|lo| show(lo, *places)), &upper) {
                (Some(value), _) if lo == hi => format!("{subject} == {value}"),
                (Some(lo), upper) => format!("{lo} <= {}", upper.as_ref().unwrap_or(subject)),
                (None, Some(upper)) => upper.clone(),
                (None, None) => continue,
            };
            let basis = [lo.map(|_| bases[0]), relation.map(|it| it.basis).or(hi.map(|_| bases[1]))]
                .into_iter()
                .flatten()
                .min();
            let cases = match seen.value() {
                _ if seen.is_empty() => String::new(),
                Some(only) => format!("; the cases have {}", show(only, *places)),
                None => format!("; the cases have {} to {}", show(seen.lo, *places), show(seen.hi, *places)),
            };
            lines.push((
                text,
                if basis == Some(Basis::Guess) {
                    format!("guess{cases}")
                } else {
                    basis.map(comment).unwrap_or_default()
                },
            ));
        }
        lines.extend(relations.into_iter().map(|it| (it.text.clone(), comment(it.basis))));
        lines
    }
}
