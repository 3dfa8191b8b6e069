//! Searches for the true bounds of a draft, by asking the validator about inputs that reach further and further.

use super::ask::{Answer, Asker, TRIALS};
use super::sketch::{Basis, Limits, Relation, Sketch};
use crate::inputs::generate::{GenerateError, Shape, Size, Style, generate};
use crate::inputs::parse::extend;
use crate::inputs::probe::{probe_shape, somewhere};
use crate::inputs::spec::{Spec, show_number};

/// A value that is accepted up to here has no bound.
const FAR: i128 = 10i128.pow(20);
/// How far beyond the cases the sizes are widened before the relations are tested.
const NEARBY: i128 = 4;
/// A larger input that is rejected is not tried again in another form.
const MAX_RETRIED_BYTES: usize = 100_000;

/// The number strictly between the two that a setter would most likely choose.
fn roundest(low: i128, high: i128) -> i128 {
    let power_of_two = 1 << (high - 1).max(1).ilog2();
    let is_near = |it: &i128| low < *it && *it < high && high - low <= high / 4;
    let units = (0..=high.abs().max(low.abs()).max(1).ilog10()).rev().map(|power| 10i128.pow(power));
    let mut multiples = units.map(|unit| (unit, low.div_euclid(unit) + 1, (high - 1).div_euclid(unit)));
    let decimal =
        multiples.find(|(_, first, last)| first <= last).map(|(unit, first, last)| unit * (first + last).div_euclid(2));
    [power_of_two, power_of_two - 1].into_iter().find(is_near).or(decimal).unwrap_or(low + 1)
}

/// The spec for inputs in which some row meets `comparison`.
fn pinned(spec: &Spec, comparison: &str) -> Option<Spec> {
    let mut extended = extend(spec, comparison).ok()?;
    let pin = extended.constraints.pop()?;
    Some(somewhere(extended, &pin, pin.comparison()?.clone()))
}

impl Asker<'_, '_> {
    /// Sizes that are equal in the cases cannot be told apart until they vary.
    pub fn widen_sizes(&mut self) {
        for at in 0..self.sketch.limits.len() {
            let limits = &self.sketch.limits[at];
            let Some(wider) = limits.values[1].filter(|_| limits.is_size).map(|hi| hi + NEARBY) else { continue };
            if self.reaching(at, 1, wider) == Answer::Accepted {
                self.sketch.limits[at].values[1] = Some(wider);
            }
        }
    }

    /// Tests the relations of the draft and the spare ones, the last first.
    pub fn test_relations(&mut self) {
        let mut all = [self.sketch.relations.clone(), self.sketch.spare.clone()].concat();
        all.sort_by_key(|it| {
            std::cmp::Reverse(self.sketch.limits.iter().position(|own| it.bounded.as_ref() == Some(&own.subject)))
        });
        for relation in all.into_iter().filter(|it| it.basis == Basis::Guess) {
            let find = |list: &[Relation]| list.iter().position(|it| it.text == relation.text);
            if find(&self.sketch.relations).or(find(&self.sketch.spare)).is_none() || self.is_over() {
                continue;
            }
            let count = self.sketch.relations.len();
            let answer = self.test(&relation);
            // A refuted relation may have hidden a real one, whose absence would be the reason for later rejections.
            if self.sketch.relations.len() < count && self.repair() < TRIALS {
                return;
            } else if answer != Answer::Rejected {
                continue;
            }
            if let Some(at) = find(&self.sketch.relations) {
                self.sketch.relations[at].basis = Basis::Validator;
            } else if let Some(at) = find(&self.sketch.spare) {
                // A constant may be the real reason for the rejection. Then the subject cannot grow with the relation.
                let before = self.sketch.clone();
                self.sketch.adopt(at, Basis::Validator);
                let subject = self.sketch.limits.iter().position(|it| relation.bounded.as_ref() == Some(&it.subject));
                if subject
                    .is_some_and(|at| self.reaching(at, 1, self.sketch.limits[at].seen.hi + 2) != Answer::Accepted)
                {
                    *self.sketch = before;
                }
            }
        }
    }

    /// For a draft of which the validator rejects some inputs. The bounds found may be too narrow.
    pub fn find_limits_despite_rejections(&mut self) {
        self.has_unknown_rule = true;
        self.adopt_unrefuted();
        let is_guessed = |it: &&mut Limits| !it.is_compound && !it.seen.is_empty() && it.bases == [Basis::Guess; 2];
        self.sketch.limits.iter_mut().filter(is_guessed).for_each(|it| it.values = [it.seen.lo, it.seen.hi].map(Some));
        self.sketch.restore_upper_limits();
        [1, 0].into_iter().for_each(|side| self.find_limits(side));
        // The wider values refute more relations, and leave more room for large inputs that keep the unknown rule.
        for relation in self.sketch.relations.clone() {
            self.test(&relation);
        }
        let is_bounded = |it: &&mut Limits| !it.is_compound && it.values.iter().all(Option::is_some);
        self.sketch.limits.iter_mut().filter(is_bounded).for_each(|it| it.bases = [Basis::Guess; 2]);
        [1, 0, 1].into_iter().for_each(|side| self.find_limits(side));
    }

    /// `side` is 0 for the lower bounds. Those of rows come first, since they limit the sizes above them.
    pub fn find_limits(&mut self, side: usize) {
        let count = self.sketch.limits.len();
        (0..count).for_each(|at| self.find_limit(if side == 0 { count - 1 - at } else { at }, side));
    }

    fn find_limit(&mut self, at: usize, side: usize) {
        let limits = self.sketch.limits[at].clone();
        // A repeated value that another name bounds, such as a vertex, has no constant of its own.
        let is_label = side == 1 && limits.values[1].is_none() && limits.is_repeated && !limits.is_size;
        if limits.bases[side] == Basis::Validator || (limits.is_compound && side == 0) || is_label {
            return;
        }
        // The search runs upwards, on negated values for a lower bound.
        let sign = [-1, 1][side];
        let parts = self.sketch.limits.iter().filter(|it| {
            !it.is_compound
                && limits
                    .subject
                    .split([' ', '(', ')'])
                    .any(|word| it.subject == word || it.subject == format!("len({word})"))
        });
        let mut accepted = match limits.values[side] {
            _ if limits.is_compound => parts.filter_map(|it| it.values[1]).max().unwrap_or(1),
            Some(value) => sign * value,
            None => limits.seen.hi,
        };
        // After a round number, its neighbour shows whether that is the bound.
        let (mut beyond, mut is_round): (Option<(i128, Answer)>, bool) = (None, true);
        while beyond.is_none_or(|(value, _)| value > accepted + 1) && accepted < FAR * 10i128.pow(limits.places.min(12))
        {
            let next = match beyond {
                _ if is_round => accepted + 1,
                None if accepted < 0 => (-10i128.pow(limits.places)).max(accepted + 1),
                None => 10i128.pow(accepted.checked_ilog10().map_or(0, |it| it + 1)),
                Some((rejected, _)) => roundest(accepted, rejected),
            };
            match self.reaching(at, side, sign * next) {
                Answer::Accepted => (is_round, accepted) = (!is_round && beyond.is_some(), next),
                // Nothing more is learnt from inputs that take long to make and cannot be asked about.
                Answer::Unknown if accepted >= 1000 || limits.is_compound => {
                    (beyond, is_round) = (Some((accepted + 1, Answer::Unknown)), false)
                }
                other => (is_round, beyond) = (false, Some((next, other))),
            }
        }
        let (has_relation, limits) = (self.sketch.has_upper_relation(&limits.subject), &mut self.sketch.limits[at]);
        (limits.values[side], limits.bases[side]) = match beyond.map(|(_, answer)| answer) {
            None => (None, Basis::Validator),
            Some(Answer::Rejected) => (Some(sign * accepted), Basis::Validator),
            Some(_) if side == 1 && (has_relation || limits.is_compound) && !limits.is_size => (None, Basis::Guess),
            Some(_) if limits.is_compound => (None, Basis::Guess),
            Some(Answer::Implied) => (Some(sign * accepted), Basis::Implied),
            Some(_) => (Some(sign * accepted), Basis::Guess),
        };
    }

    /// Asks about an input in which the subject reaches `value`.
    fn reaching(&mut self, at: usize, side: usize, value: i128) -> Answer {
        let limits = &self.sketch.limits[at];
        let pin = format!("{} {} {}", limits.subject, ["<=", ">="][side], show_number(value, 0, limits.places));
        let mut own = self.sketch.clone();
        own.limits[at].values[side] = Some(value);
        let smallest = Shape { style: Style::Min, ..probe_shape(Size::Within(0)) };
        let mut answer = Answer::Implied;
        let first = if side == 1 { loosened(&own, at, side, value) } else { own.clone() };
        let mut tries = vec![(first, smallest), (own.clone(), probe_shape(Size::Within(2)))];
        if self.has_unknown_rule {
            tries.insert(0, (sparse(&own, at), Shape { style: Style::Consecutive, ..smallest }));
        }
        let last = (loosened(&own, at, side, value), smallest);
        for (is_last, (sketch, shape)) in tries.into_iter().map(|it| (false, it)).chain([(true, last)]) {
            if self.is_over() {
                return Answer::Unknown;
            } else if is_last && answer != Answer::Implied {
                break;
            }
            match sketch.spec().and_then(|spec| pinned(&spec, &pin)).map(|spec| generate(&spec, shape, 1)) {
                Some(Ok(input)) => {
                    answer = answer.max(self.ask(&input));
                    if answer == Answer::Accepted || input.len() > MAX_RETRIED_BYTES {
                        break;
                    }
                }
                Some(Err(GenerateError::TooLarge)) => return Answer::Unknown,
                Some(Err(GenerateError::NotFound(_))) if value > 1000 && self.sketch.limits[at].is_size => {
                    return Answer::Unknown;
                }
                _ => {}
            }
        }
        answer
    }
}

/// Without the limits that only the cases suggest, and that may keep one subject from `value`.
fn loosened(sketch: &Sketch, at: usize, side: usize, value: i128) -> Sketch {
    let mut sketch = sketch.clone();
    for (other, limits) in sketch.limits.iter_mut().enumerate() {
        match side {
            1 if other == at || limits.bases[1] != Basis::Validator => limits.values[1] = None,
            0 if other != at && limits.bases[0] != Basis::Validator => {
                limits.values[0] = limits.values[0].map(|lo| lo.min(value + 1))
            }
            _ => {}
        }
    }
    sketch
}

/// Most rules that a draft lacks forbid some repetition or overlap. So this has few rows, and wide ranges for them.
fn sparse(sketch: &Sketch, at: usize) -> Sketch {
    let mut sketch = sketch.clone();
    for (_, limits) in sketch.limits.iter_mut().enumerate().filter(|(other, it)| *other != at && !it.is_compound) {
        match limits.values {
            [Some(lo), Some(hi)] if limits.is_size => limits.values[1] = Some(lo.max(1).min(hi)),
            [_, Some(hi)] if !limits.is_repeated => limits.values[0] = Some(hi),
            _ => {}
        }
    }
    sketch
}
