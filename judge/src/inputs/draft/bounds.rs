//! The constant bounds of a draft, and those that the cases suggest.

use super::cases::Cases;
use super::claim::{Source, Term};
use super::types::Type;
use crate::inputs::range::Range;
use crate::inputs::spec::{Kind, VarId, show_number};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Lower,
    Upper,
}

#[derive(Clone, Copy)]
pub struct Bound {
    pub value: Option<i128>,
    pub source: Source,
}

impl Bound {
    pub const IMPLIED: Self = Self { value: None, source: Source::Implied };

    fn guess(value: Option<i128>) -> Self {
        Self { value, source: Source::Guess }
    }

    pub fn is_guess(self) -> bool {
        self.source == Source::Guess
    }
}

/// The bounds of a variable, or of a total such as `sum(n)`. All values are in units of the last decimal place.
#[derive(Clone)]
pub struct Bounds {
    pub term: Term,
    pub places: u32,
    /// The values in the cases. It is empty for a total.
    pub seen: Range,
    pub lower: Bound,
    pub upper: Bound,
    pub is_size: bool,
    pub is_repeated: bool,
}

impl Bounds {
    /// Each variable within the values that the cases have, and then the totals, which have no bounds yet.
    pub fn as_seen(cases: &Cases, types: &[Type]) -> Vec<Self> {
        let has_fixed_length = |var: VarId| types.iter().any(|own| own.var == var && !own.has_free_length());
        let vars = cases.named().into_iter().filter(|&var| !cases.spec.is_text(var) || !has_fixed_length(var));
        let is_size = |var: VarId| cases.spec.is_size(var) || types.iter().any(|own| own.length_var() == Some(var));
        let mut all: Vec<_> = vars.map(|var| Self::of_var(var, cases, is_size(var))).collect();
        all.extend(totals(cases, &all).into_iter().map(Self::of_total));
        all
    }

    pub fn of_var(var: VarId, cases: &Cases, is_size: bool) -> Self {
        let seen = cases.seen(var);
        let range = if seen.is_empty() { Range::new(0, 1) } else { seen };
        Self {
            term: Term::Value(var),
            places: if let Kind::Number { places, .. } = cases.spec.vars[var].kind { places } else { 0 },
            seen,
            lower: Bound::guess(Some(range.lo)),
            upper: Bound::guess(Some(range.hi)),
            is_size,
            is_repeated: cases.is_repeated(var),
        }
    }

    pub fn of_total(term: Term) -> Self {
        let (lower, upper) = (Bound::guess(None), Bound::guess(None));
        Self { term, places: 0, seen: Range::EMPTY, lower, upper, is_size: true, is_repeated: false }
    }

    pub fn is_total(&self) -> bool {
        self.term.as_var().is_none()
    }

    pub fn is_guessed(&self) -> bool {
        self.lower.source == Source::Guess && self.upper.source == Source::Guess
    }

    pub fn side(&mut self, side: Side) -> &mut Bound {
        match side {
            Side::Lower => &mut self.lower,
            Side::Upper => &mut self.upper,
        }
    }

    pub fn set(&mut self, range: Range) {
        (self.lower.value, self.upper.value) = (Some(range.lo), Some(range.hi));
    }

    /// The value 1, in units of the last place.
    pub fn one(&self) -> i128 {
        10i128.pow(self.places)
    }

    /// The bounds to use when nothing but the cases is known.
    pub fn rounded(&self) -> Range {
        let (one, Range { lo, hi }) = (self.one(), self.seen);
        let far = round_up(hi.max(-lo).max(one));
        match (lo, hi) {
            _ if self.seen.is_empty() => Range::new(0, 10 * one),
            (0, 1) if !self.is_size => Range::new(0, 1),
            // A lone -1 usually stands for "none".
            (-1, 2..) => Range::new(-1, round_up(hi)),
            (..0, _) => Range::new(-far, far),
            _ => Range::new(if lo >= one { one } else { 0 }, far),
        }
    }

    /// A value as a setter would type it.
    pub fn show(&self, value: i128) -> String {
        let plain = show_number(value, 0, self.places);
        let digits = plain.trim_end_matches('0');
        let zeros = plain.len() - digits.len();
        if zeros >= 4 && digits.trim_start_matches('-').len() == 1 { format!("{digits}e{zeros}") } else { plain }
    }

    /// The values in the cases, as in "3 to 5".
    pub fn show_seen(&self) -> String {
        match self.seen.value() {
            Some(only) => self.show(only),
            None => format!("{} to {}", self.show(self.seen.lo), self.show(self.seen.hi)),
        }
    }
}

/// The next of 1, 2 and 5 times a power of ten. A small number is more likely a sample's than a limit, so it gets more room.
pub fn round_up(value: i128) -> i128 {
    let steps = if value < 100 { &[1][..] } else { &[1, 2, 5] };
    let mut round_numbers = (1..37).flat_map(|power| steps.iter().map(move |step| step * 10i128.pow(power)));
    round_numbers.find(|&round| round >= value).unwrap_or(value)
}

/// The totals that problems often bound: the cells of a grid, and a size summed over the tests.
fn totals(cases: &Cases, bounds: &[Bounds]) -> Vec<Term> {
    let spec = &cases.spec;
    let vars: Vec<_> = bounds.iter().filter_map(|own| own.term.as_var()).collect();
    let counted_by = |var: VarId| spec.scopes.iter().position(|scope| scope.count.mentions(var));
    let is_grid = |height: VarId, width: VarId| match (counted_by(height), counted_by(width)) {
        (Some(rows), Some(columns)) => rows != columns && spec.encloses(rows, columns),
        (Some(rows), None) => spec.vars_of(rows).any(|var| spec.is_text(var)),
        (None, _) => false,
    };
    let mut totals = Vec::new();
    for (at, &var) in vars.iter().enumerate() {
        let earlier_in_row: Vec<_> = vars[..at].iter().copied().filter(|&other| cases.are_beside(var, other)).collect();
        let heights = earlier_in_row.iter().filter(|&&height| is_grid(height, var));
        totals.extend(heights.map(|&height| Term::Product(height, var)));
        // The first value of a test may be a size that counts nothing, such as the number of vertices.
        let starts_a_test = earlier_in_row.is_empty() && spec.children(spec.vars[var].scope).next().is_some();
        if cases.is_repeated(var) && (bounds[at].is_size || starts_a_test) {
            totals.push(Term::Sum(var));
        }
    }
    totals
}
