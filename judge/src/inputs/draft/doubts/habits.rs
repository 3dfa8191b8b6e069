//! What all samples happen to do, where a hidden guarantee often shows. A habit is too weak to be a line of a draft or
//! to be put to a validator, but an input that breaks one is doubtful.

use crate::inputs::draft::cases::{Cases, MAX_RELATED, range_of};
use crate::inputs::spec::{ByteSet, Expr, Op, VarId};
use std::collections::BTreeSet;

/// Cases of more than this size together are no samples, and are slow to look through.
const MAX_BYTES: usize = 1 << 20;
/// Among more numbers in one row, some sum or ratio always holds by chance.
const MAX_PARAMETERS: usize = 4;
/// An array that always has the same few values may be several numbers with different meanings.
const MAX_POSITIONS: usize = 8;
/// Strings of at most this many different letters, and at least this many letters in all, are cells of a few kinds.
const MAX_KINDS: usize = 6;
const MIN_CELLS: i128 = 12;

/// A constraint that the cases may keep. The caller checks that they do.
pub struct Habit {
    pub constraint: String,
    /// Words that finish "check that the statement allows ...".
    pub question: String,
    pub vars: Vec<VarId>,
}

pub fn candidates(cases: &Cases) -> Vec<Habit> {
    if cases.inputs.iter().map(|input| input.len()).sum::<usize>() > MAX_BYTES {
        return Vec::new();
    }
    let is_shown = |&var: &VarId| !cases.seen(var).is_empty() && cases.spec.vars[var].branch.is_none();
    let vars: Vec<_> = cases.named().into_iter().take(MAX_RELATED).filter(is_shown).collect();
    let mut finder = Finder { cases, found: Vec::new() };
    for &var in &vars {
        if cases.spec.is_text(var) {
            finder.letters(var);
        }
        if cases.is_column(var) {
            finder.ends(var);
            finder.positions(var);
            finder.not_all_zero(var);
        }
    }
    let is_parameter = |&var: &VarId| cases.is_integer(var) && !cases.is_column(var) && !cases.spec.is_size(var);
    let parameters: Vec<_> = vars.into_iter().filter(is_parameter).collect();
    for row in parameters.chunk_by(|&first, &second| cases.are_beside(first, second)) {
        if row.len() <= MAX_PARAMETERS {
            finder.parameters(row);
        }
    }
    finder.found
}

struct Finder<'a> {
    cases: &'a Cases<'a>,
    found: Vec<Habit>,
}

impl<'a> Finder<'a> {
    fn name(&self, var: VarId) -> &'a str {
        &self.cases.spec.vars[var].name
    }

    fn add(&mut self, constraint: String, question: String, vars: &[VarId]) {
        self.found.push(Habit { constraint, question, vars: vars.into() });
    }

    /// A statement may promise at least one cell of a kind, or a number with no leading zero.
    fn letters(&mut self, var: VarId) {
        let (name, letters) = (self.name(var), ByteSet::of(self.cases.texts(var).flatten().copied()).bytes());
        if letters.len() <= MAX_KINDS && self.cases.values(var).sum::<i128>() >= MIN_CELLS {
            for letter in letters.iter().filter(|letter| letter.is_ascii_graphic() && !b"\"\\".contains(letter)) {
                let letter = char::from(*letter);
                self.add(format!("count({name}, \"{letter}\") >= 1"), format!("no \"{letter}\" in {name}"), &[var]);
            }
        }
        if letters.contains(&b'0') && letters.iter().all(u8::is_ascii_digit) {
            let digits = String::from_utf8_lossy(&letters);
            let constraint = format!("{name} is [{}][{digits}]*", digits.replace('0', ""));
            self.add(constraint, format!("a leading zero in {name}"), &[var]);
        }
    }

    /// A list often has to start or end in a certain state.
    fn ends(&mut self, var: VarId) {
        let (cases, name) = (self.cases, self.name(var));
        let runs: Vec<Vec<String>> = if cases.spec.is_text(var) {
            cases.by_run(var, cases.texts(var).map(|text| format!("{:?}", String::from_utf8_lossy(text))))
        } else if cases.is_integer(var) {
            cases.by_run(var, cases.values(var).map(|value| value.to_string()))
        } else {
            return;
        };
        let different = runs.iter().flatten().collect::<BTreeSet<_>>().len();
        // The first edge of a sample is nearly always at vertex 1, so in a record only a zero says anything.
        let is_telling = |value: &str| value == "0" || (runs.len() > 1 && self.cases.is_array(var));
        let first = runs.first().and_then(|run| run.first()).map(|value| ("first", "1".to_owned(), value));
        let last = runs.first().and_then(|run| run.last()).zip(self.last_index(var));
        for (end, index, value) in first.into_iter().chain(last.map(|(value, index)| ("last", index, value))) {
            if different > 1 && is_telling(value) {
                let constraint = format!("if index({name}) == {index}: {name} == {value}");
                let question = format!("a {end} {name} other than {value}");
                self.found.push(Habit { constraint, question, vars: vec![var] });
            }
        }
    }

    fn last_index(&self, var: VarId) -> Option<String> {
        match &self.cases.spec.scopes[self.cases.spec.vars[var].scope].count {
            Expr::Const(count) => Some(count.to_string()),
            Expr::Var(count) => Some(self.name(*count).into()),
            Expr::Binary(op @ (Op::Add | Op::Sub), sides) => {
                let sign = if *op == Op::Add { '+' } else { '-' };
                Some(format!("{} {sign} {}", self.name(sides[0].as_var()?), sides[1].as_const()?))
            }
            _ => None,
        }
    }

    fn positions(&mut self, var: VarId) {
        let (name, runs) = (self.name(var), self.cases.by_run(var, self.cases.values(var)));
        let length = runs.first().map_or(0, Vec::len);
        let is_fixed = runs.len() > 1 && runs.iter().all(|run| run.len() == length);
        if !is_fixed || length > MAX_POSITIONS || !self.cases.is_integer(var) || !self.cases.is_array(var) {
            return;
        }
        for position in 1..=length {
            let seen = range_of(runs.iter().map(|run| run[position - 1]));
            let constraint = format!("if index({name}) == {position}: {} <= {name} <= {}", seen.lo, seen.hi);
            let question = format!("this value {position} of {name} (the samples have {} to {})", seen.lo, seen.hi);
            self.add(constraint, question, &[var]);
        }
    }

    fn not_all_zero(&mut self, var: VarId) {
        let name = self.name(var);
        if self.cases.is_integer(var) && self.cases.seen(var).lo == 0 {
            self.add(format!("sum({name}) >= 1"), format!("only zeros in {name}"), &[var]);
        }
    }

    /// Numbers of one row often bound each other by a multiple, a sum or a product.
    fn parameters(&mut self, row: &[VarId]) {
        let pairs = row.iter().flat_map(|&first| row.iter().map(move |&second| [first, second]));
        for [first, second] in pairs.filter(|[first, second]| first != second) {
            self.multiples(first, second);
            let seen = [first, second].map(|var| self.cases.seen(var));
            if first > second || seen.iter().any(|range| range.lo < 0) {
                continue;
            }
            let [x, y] = [first, second].map(|var| self.name(var));
            if seen.iter().all(|range| range.lo == 0) {
                self.add(format!("{x} + {y} >= 1"), format!("{x} = {y} = 0"), &[first, second]);
            }
            for &third in row.iter().filter(|third| ![first, second].contains(third)) {
                let (z, limit, vars) = (self.name(third), self.cases.seen(third), [first, second, third]);
                if seen[0].hi.saturating_add(seen[1].hi) > limit.lo {
                    self.add(format!("{x} + {y} <= {z}"), format!("{x} + {y} greater than {z}"), &vars);
                }
                if limit.hi > seen[0].lo.saturating_mul(seen[1].lo) {
                    self.add(format!("{z} <= {x} * {y}"), format!("{z} greater than {x} * {y}"), &vars);
                }
            }
        }
    }

    /// The whole multiples of `unit` between which `var` stays, unless their ranges already say that.
    fn multiples(&mut self, var: VarId, unit: VarId) {
        let [seen, units] = [var, unit].map(|var| self.cases.seen(var));
        if seen.lo < 1 || units.lo < 1 {
            return;
        }
        let rows = || self.cases.values(var).zip(self.cases.values(unit));
        let least = rows().map(|(value, unit)| value / unit).min().unwrap_or(0);
        let most = rows().map(|(value, unit)| (value - 1) / unit + 1).max().unwrap_or(0);
        let [x, y] = [var, unit].map(|var| self.name(var));
        if least > 1 && least.saturating_mul(units.hi) > seen.lo {
            self.add(format!("{least} * {y} <= {x}"), format!("{x} less than {least} * {y}"), &[var, unit]);
        }
        if most > 1 && most.saturating_mul(units.lo) < seen.hi {
            self.add(format!("{x} <= {most} * {y}"), format!("{x} greater than {most} * {y}"), &[var, unit]);
        }
    }
}
