//! Searches for the true bounds of a draft, by asking the validator about inputs that reach further and further.

use super::{Answer, Asker};
use crate::inputs::draft::bounds::{Bound, Bounds, Side};
use crate::inputs::draft::claim::{Claim, Source, Term};
use crate::inputs::draft::constraints::Constraints;
use crate::inputs::generate::{GenerateError, Shape, Size, Style, generate};
use crate::inputs::parse::extend;
use crate::inputs::probe::{probe_shape, somewhere};
use crate::inputs::spec::{Spec, show_number};

/// A value that is accepted up to here has no bound.
const UNBOUNDED: i128 = 10i128.pow(20);
/// How far beyond the cases the sizes are widened before the relations are tested.
const NEARBY: i128 = 4;
/// An input with a larger size takes long to make.
const LARGE_SIZE: i128 = 1000;
/// A larger input that is rejected is not tried again in another form.
const MAX_RETRIED_BYTES: usize = 100_000;

impl Asker<'_, '_> {
    /// Sizes that are equal in the cases cannot be told apart until they vary.
    pub fn widen_sizes(&mut self) {
        for at in 0..self.constraints.bounds.len() {
            let bounds = &self.constraints.bounds[at];
            let Some(wider) = bounds.upper.value.filter(|_| bounds.is_size).map(|hi| hi + NEARBY) else { continue };
            if self.ask_about_value(at, Side::Upper, wider) == Answer::Accepted {
                self.constraints.bounds[at].upper.value = Some(wider);
            }
        }
    }

    /// For a draft of which the validator rejects some inputs. The bounds found may be too narrow.
    pub fn find_bounds_despite_rejections(&mut self) {
        self.has_unknown_rule = true;
        self.adopt_unrefuted();
        for bounds in self.constraints.bounds.iter_mut().filter(|bounds| bounds.is_guessed() && !bounds.seen.is_empty())
        {
            bounds.set(bounds.seen);
        }
        self.find_bounds(Side::Upper);
        self.find_bounds(Side::Lower);
        // The wider values refute more relations, and leave more room for large inputs that keep the unknown rule.
        for claim in Vec::from_iter(self.constraints.adopted().map(|relation| relation.claim.clone())) {
            self.test(&claim);
        }
        for bounds in &mut self.constraints.bounds {
            if bounds.lower.value.is_some() && bounds.upper.value.is_some() {
                (bounds.lower.source, bounds.upper.source) = (Source::Guess, Source::Guess);
            }
        }
        for side in [Side::Upper, Side::Lower, Side::Upper] {
            self.find_bounds(side);
        }
    }

    /// The lower bounds of rows come first, since they limit the sizes above them.
    pub fn find_bounds(&mut self, side: Side) {
        let count = self.constraints.bounds.len();
        for step in 0..count {
            let at = if side == Side::Lower { count - 1 - step } else { step };
            if let Some(bound) = self.find_bound(at, side) {
                *self.constraints.bounds[at].side(side) = bound;
            }
        }
    }

    /// Returns `None` if there is nothing to learn, or nothing was learnt.
    fn find_bound(&mut self, at: usize, side: Side) -> Option<Bound> {
        let mut bounds = self.constraints.bounds[at].clone();
        let upper = self.constraints.upper(&bounds);
        // A repeated value that another name bounds, such as a vertex, has no constant of its own.
        let is_label = upper.is_none() && bounds.is_repeated && !bounds.is_size;
        let start = match side {
            _ if bounds.side(side).source == Source::Validator => return None,
            Side::Lower => bounds.lower.value?,
            Side::Upper if is_label => return None,
            Side::Upper if bounds.is_total() => self.largest_part(&bounds.term),
            Side::Upper => upper.unwrap_or(bounds.seen.hi),
        };
        let (furthest, obstacle) = self.furthest_accepted(at, side, start);
        let is_limited_otherwise =
            side == Side::Upper && !bounds.is_size && self.constraints.has_upper_relation(&bounds.term);
        let (value, source) = match obstacle {
            None => (None, Source::Validator),
            Some(Answer::Rejected) => (Some(furthest), Source::Validator),
            Some(_) if bounds.is_total() => (None, Source::Guess),
            Some(_) if is_limited_otherwise => (Some(bounds.seen.hi), Source::Guess),
            Some(Answer::Implied) if !self.skips_values(&bounds) => (Some(furthest), Source::Implied),
            Some(_) => (Some(furthest), Source::Guess),
        };
        Some(Bound { value, source })
    }

    /// Whether a variable is like an even one, whose next value may be excluded although later ones are not.
    fn skips_values(&self, bounds: &Bounds) -> bool {
        self.constraints.adopted().any(|relation| match relation.claim {
            Claim::Prime(var) | Claim::Remainder { var, .. } => bounds.term == Term::Value(var),
            _ => false,
        })
    }

    /// The largest upper bound of the variables of a total.
    fn largest_part(&self, total: &Term) -> i128 {
        let parts = match *total {
            Term::Sum(var) => vec![var],
            Term::Product(first, second) => vec![first, second],
            _ => Vec::new(),
        };
        let uppers = parts.into_iter().filter_map(|var| self.constraints.upper(self.constraints.bounds_of(var)?));
        uppers.max().unwrap_or(1)
    }

    /// Searches outwards from a value that is accepted. Returns the furthest such value, and the answer for the one
    /// after it, which is `None` if the term has no bound.
    fn furthest_accepted(&mut self, at: usize, side: Side, start: i128) -> (i128, Option<Answer>) {
        let (places, is_total) = (self.constraints.bounds[at].places, self.constraints.bounds[at].is_total());
        // The search runs upwards, on negated values for a lower bound.
        let sign = if side == Side::Lower { -1 } else { 1 };
        let mut accepted = sign * start;
        let mut obstacle: Option<(i128, Answer)> = None;
        // After a round number, its neighbour shows whether that is the bound.
        let mut tries_neighbour = true;
        while obstacle.is_none_or(|(value, _)| value > accepted + 1)
            && accepted < UNBOUNDED * 10i128.pow(places.min(12))
        {
            let next = match obstacle {
                _ if tries_neighbour => accepted + 1,
                None if accepted < 0 => (-10i128.pow(places)).max(accepted + 1),
                None => 10i128.pow(accepted.checked_ilog10().map_or(0, |power| power + 1)),
                Some((refused, _)) => roundest(accepted, refused),
            };
            let answer = self.ask_about_value(at, side, sign * next);
            tries_neighbour = answer == Answer::Accepted && !tries_neighbour && obstacle.is_some();
            match answer {
                Answer::Accepted => accepted = next,
                // Nothing more is learnt from inputs that take long to make and cannot be asked about.
                Answer::Unknown if accepted >= LARGE_SIZE || is_total => obstacle = Some((accepted + 1, answer)),
                _ => obstacle = Some((next, answer)),
            }
        }
        (sign * accepted, obstacle.map(|(_, answer)| answer))
    }

    /// Asks about inputs in which the term of some bounds reaches `value`.
    pub fn ask_about_value(&mut self, at: usize, side: Side, value: i128) -> Answer {
        let bounds = self.constraints.bounds[at].clone();
        let operator = if side == Side::Lower { "<=" } else { ">=" };
        let goal = format!("{} {operator} {}", bounds.term.text(&self.reader), show_number(value, 0, bounds.places));
        let mut moved = self.constraints.clone();
        // A guess would give way to a relation, and this bound must not.
        *moved.bounds[at].side(side) = Bound { value: Some(value), source: Source::Implied };
        let loose = loosened(&moved, at, side, value);
        let smallest = Shape { style: Style::Min, ..probe_shape(Size::Within(0)) };

        let mut attempts = Vec::new();
        if self.has_unknown_rule {
            attempts.push((sparse(&moved, at), Shape { style: Style::Consecutive, ..smallest }));
        }
        attempts.push((if side == Side::Upper { loose.clone() } else { moved.clone() }, smallest));
        attempts.push((moved, probe_shape(Size::Within(2))));
        let last_resort = attempts.len();
        attempts.push((loose, smallest));

        let mut answer = Answer::Implied;
        for (number, (constraints, shape)) in attempts.into_iter().enumerate() {
            if self.is_over() {
                return Answer::Unknown;
            } else if number == last_resort && answer != Answer::Implied {
                break;
            }
            let Some(spec) = constraints.spec(self.cases).and_then(|spec| reaching(&spec, &goal)) else { continue };
            match generate(&spec, shape, 1) {
                Ok(input) => {
                    answer = answer.max(self.ask(&input));
                    if answer == Answer::Accepted || input.len() > MAX_RETRIED_BYTES {
                        break;
                    }
                }
                Err(GenerateError::TooLarge) => return Answer::Unknown,
                Err(GenerateError::NotFound(_)) if value > LARGE_SIZE && bounds.is_size => return Answer::Unknown,
                Err(_) => {}
            }
        }
        answer
    }
}

/// The number strictly between the two that a setter would most likely choose.
fn roundest(low: i128, high: i128) -> i128 {
    let power_of_two = 1 << (high - 1).max(1).ilog2();
    let is_narrow = high - low <= high / 4;
    let binary =
        [power_of_two, power_of_two - 1].into_iter().find(|&number| is_narrow && low < number && number < high);
    let mut units = (0..=high.abs().max(low.abs()).max(1).ilog10()).rev().map(|power| 10i128.pow(power));
    let decimal = units.find_map(|unit| {
        let (first, last) = (low.div_euclid(unit) + 1, (high - 1).div_euclid(unit));
        (first <= last).then(|| unit * (first + last).div_euclid(2))
    });
    binary.or(decimal).unwrap_or(low + 1)
}

/// The spec for inputs in which some row meets the comparison `goal`.
fn reaching(spec: &Spec, goal: &str) -> Option<Spec> {
    let mut extended = extend(spec, goal).ok()?;
    let goal = extended.constraints.pop()?;
    Some(somewhere(extended, &goal, goal.comparison()?.clone()))
}

/// The constraints without the bounds that only the cases suggest, and that may keep one term from `value`.
fn loosened(constraints: &Constraints, at: usize, side: Side, value: i128) -> Constraints {
    let mut loose = constraints.clone();
    for (other, bounds) in loose.bounds.iter_mut().enumerate() {
        let is_confirmed = bounds.side(side).source == Source::Validator;
        match side {
            Side::Upper if !is_confirmed => bounds.upper.value = None,
            Side::Lower if !is_confirmed && other != at => {
                bounds.lower.value = bounds.lower.value.map(|lo| lo.min(value + 1))
            }
            _ => {}
        }
    }
    loose
}

/// Most rules that a draft lacks forbid some repetition or overlap. So this has few rows, and wide ranges for them.
fn sparse(constraints: &Constraints, at: usize) -> Constraints {
    let mut sparse = constraints.clone();
    for (other, bounds) in sparse.bounds.iter_mut().enumerate() {
        match (bounds.lower.value, constraints.upper(bounds)) {
            _ if other == at || bounds.is_total() => {}
            (Some(lo), Some(hi)) if bounds.is_size => bounds.upper.value = Some(lo.max(1).min(hi)),
            (_, Some(hi)) if !bounds.is_repeated => bounds.lower.value = Some(hi),
            _ => {}
        }
    }
    sparse
}
