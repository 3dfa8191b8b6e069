//! Builds a string that matches a pattern.

use crate::inputs::choice::{Chooser, Order, Position, Random, Shape, Slot};
use crate::inputs::range::Range;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{ByteSet, Expr, Op, Pattern, VarId};

/// The most repetitions of a part that may be empty.
const MAX_EMPTY_REPEATS: i128 = 1000;
/// How many repetitions may write nothing: this many in an input, and so many more for each string and each letter.
const IDLE_REPEATS: usize = 200_000;
const IDLE_REPEATS_PER_LETTER: usize = 50;

pub struct StringMaker<'a, 'b> {
    pub solver: &'a Solver<'b>,
    pub random: &'a mut Random,
    pub chooser: &'a mut dyn Chooser,
    pub allowance: &'a mut Allowance,
    pub var: VarId,
    pub shape: Shape,
    /// The letters that all the string's patterns allow.
    pub allowed: ByteSet,
    pub seed: u64,
}

/// The limits on the strings of one input. Nested repeats multiply, so a short pattern can ask for endless work.
#[derive(Clone, Copy)]
pub struct Allowance {
    max_length: usize,
    idle_repeats: usize,
}

/// A part of the pattern has no match that fits in an input.
pub struct TooLong;

impl Allowance {
    pub fn new(max_length: usize) -> Self {
        Self { max_length, idle_repeats: IDLE_REPEATS }
    }
}

fn counts(solver: &Solver, min: &Expr, max: Option<&Expr>) -> Range {
    let range = |expr| solver.range(expr).unwrap_or(Range::COUNTS);
    Range::COUNTS.meet(Range::new(range(min).lo, max.map_or(i128::MAX, |max| range(max).hi)))
}

pub fn lengths(solver: &Solver, pattern: &Pattern) -> Range {
    match pattern {
        Pattern::Class(_) => Range::point(1),
        Pattern::Literal(text) => Range::point(text.len() as i128),
        Pattern::Sequence(parts) => total_length(solver, parts),
        Pattern::Choice(parts) => {
            parts.iter().map(|part| lengths(solver, part)).reduce(Range::hull).unwrap_or(Range::EMPTY)
        }
        Pattern::Repeat { inner, min, max } => counts(solver, min, max.as_ref()).apply(Op::Mul, lengths(solver, inner)),
    }
}

fn total_length(solver: &Solver, parts: &[Pattern]) -> Range {
    parts.iter().fold(Range::point(0), |total, part| total.apply(Op::Add, lengths(solver, part)))
}

impl StringMaker<'_, '_> {
    /// An alternative of a choice that can have one of these lengths, or any other pattern itself.
    pub fn alternative<'p>(&mut self, pattern: &'p Pattern, wanted: Range) -> &'p Pattern {
        let Pattern::Choice(parts) = pattern else { return pattern };
        let fitting: Vec<_> = parts.iter().filter(|part| !lengths(self.solver, part).meet(wanted).is_empty()).collect();
        if fitting.is_empty() { &parts[self.random.below(parts.len())] } else { self.random.choose(&fitting) }
    }

    /// A match, with this length if it finds one.
    pub fn make(&mut self, pattern: &Pattern, length: i128) -> Result<Vec<u8>, TooLong> {
        let mut text = Vec::new();
        self.allowance.idle_repeats += IDLE_REPEATS_PER_LETTER * (length as usize + 1);
        self.append(pattern, length, &mut text).map(|()| text)
    }

    fn append(&mut self, pattern: &Pattern, length: i128, text: &mut Vec<u8>) -> Result<(), TooLong> {
        match pattern {
            Pattern::Class(set) => self.letters(*set, 1, text),
            Pattern::Literal(literal) => text.extend(literal.bytes()),
            Pattern::Choice(_) => {
                let chosen = self.alternative(pattern, Range::point(length));
                self.append(chosen, length, text)?;
            }
            Pattern::Sequence(parts) => {
                let end = text.len() as i128 + length;
                for (at, part) in parts.iter().enumerate() {
                    self.append_part(part, end, total_length(self.solver, &parts[at + 1..]), text)?;
                }
            }
            Pattern::Repeat { inner, min, max } => {
                self.repeat(inner, counts(self.solver, min, max.as_ref()), length, text)?;
            }
        }
        Ok(())
    }

    fn repeat(&mut self, inner: &Pattern, counts: Range, length: i128, text: &mut Vec<u8>) -> Result<(), TooLong> {
        let (each, end) = (lengths(self.solver, inner), text.len() as i128 + length);
        let most = if each.lo > 0 { length / each.lo } else { length.min(MAX_EMPTY_REPEATS) };
        let least = (length.max(1) - 1) / each.hi.max(1) + i128::from(length > 0);
        let count = counts.clamp(self.random.within(Range::new(least.min(most), most).prefer(counts)));
        if count.saturating_mul(each.lo) > self.allowance.max_length as i128 - text.len() as i128 {
            return Err(TooLong);
        }
        if let Pattern::Class(set) = *inner {
            self.letters(set, count as usize, text);
            return Ok(());
        }
        let count = if each.lo > 0 { count } else { count.min(MAX_EMPTY_REPEATS.max(least)) };
        for left in (0..count).rev() {
            let before = text.len();
            self.append_part(inner, end, each.apply(Op::Mul, Range::point(left)), text)?;
            if text.len() == before {
                // This repetition was empty, so all the others may be too.
                let Some(remaining) = self.allowance.idle_repeats.checked_sub(1) else { break };
                self.allowance.idle_repeats = remaining;
            }
        }
        Ok(())
    }

    /// Appends a part after which the text can reach `end` with a length in `rest`.
    fn append_part(&mut self, part: &Pattern, end: i128, rest: Range, text: &mut Vec<u8>) -> Result<(), TooLong> {
        let (own, fitting) = (lengths(self.solver, part), Range::point(end - text.len() as i128).apply(Op::Sub, rest));
        let length = self.random.within(Range::new(own.clamp(fitting.lo), own.clamp(fitting.hi.max(fitting.lo))));
        self.append(part, length, text)
    }

    fn letters(&mut self, set: ByteSet, count: usize, text: &mut Vec<u8>) {
        let letters = Some(ByteSet(set.0 & self.allowed.0)).filter(|common| common.0 != 0).unwrap_or(set).bytes();
        let (range, start) = (Range::new(0, letters.len() as i128 - 1), text.len());
        for index in 0..count {
            let at = Position { index, count, seed: self.seed };
            let slot = Slot { var: self.var, style: self.shape.style, range, at };
            text.push(letters[self.chooser.letter(slot, self.random) as usize]);
        }
        if let Some(order) = self.shape.order {
            text[start..].sort_unstable_by_key(|&letter| if order == Order::Rising { letter } else { !letter });
        }
    }

    /// Replaces letters at random until `wanted` of them are in `set`. It avoids the letters in `settled`.
    pub fn set_occurrences(&mut self, text: &mut [u8], set: ByteSet, wanted: i128, settled: ByteSet) {
        let (have, free) = (set.count_in(text), ByteSet(self.allowed.0 & !settled.0));
        let replacements = ByteSet(if have < wanted { set.0 & free.0 } else { free.0 & !set.0 }).bytes();
        if have == wanted || replacements.is_empty() {
            return;
        }
        let is_replaceable = |letter: u8| !settled.contains(letter) && set.contains(letter) == (have > wanted);
        let mut places: Vec<_> = (0..text.len()).filter(|&at| is_replaceable(text[at])).collect();
        self.random.shuffle(&mut places);
        for at in places.into_iter().take(have.abs_diff(wanted) as usize) {
            text[at] = self.random.choose(&replacements);
        }
    }
}
