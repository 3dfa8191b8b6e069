//! Puts inputs to the problem's own validator, and learns from its verdicts which of a draft's relations are real.
//!
//! A draft starts with the likely relations. One that an accepted input breaks is refuted. Another that all cases keep
//! is added when it explains a rejection.

use super::sketch::{Basis, Relation, Sketch};
use crate::inputs::generate::{Size, generate, generate_varied};
use crate::inputs::parse::extend;
use crate::inputs::probe::{inputs_outside, probe_shape};
use crate::inputs::spec::Spec;
use crate::inputs::validate::{holds, read};

/// How many small inputs show whether a draft is right.
pub const TRIALS: usize = 12;
const MAX_REPAIRS: usize = 8;
/// After this many inputs without a verdict, the time is up.
const MAX_SILENCES: usize = 12;
/// Larger inputs are too costly to check every relation on.
const MAX_LEARNED_BYTES: usize = 10_000;

/// Whether the validator accepts an input. `None` if it gave no verdict, or there is no time left.
pub type Oracle<'a> = &'a mut dyn FnMut(&[u8]) -> Option<bool>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    /// The draft's other constraints exclude the input.
    Implied,
    Unknown,
    Rejected,
    Accepted,
}

pub struct Asker<'a, 'b> {
    pub sketch: &'a mut Sketch,
    /// The layout and the types alone.
    plain: &'a Spec,
    oracle: Oracle<'b>,
    /// How often in a row the oracle gave no verdict.
    silences: usize,
    /// The validator has a rule that the draft lacks, so one rejection proves little.
    pub has_unknown_rule: bool,
}

impl<'a, 'b> Asker<'a, 'b> {
    pub fn new(sketch: &'a mut Sketch, plain: &'a Spec, oracle: Oracle<'b>) -> Self {
        Self { sketch, plain, oracle, silences: 0, has_unknown_rule: false }
    }

    pub fn is_over(&self) -> bool {
        self.silences > MAX_SILENCES
    }

    fn breaks(&self, input: &[u8], relation: &Relation) -> bool {
        let spec = extend(self.plain, &format!("{}{}", relation.premise, relation.text));
        spec.ok().zip(read(self.plain, input)).is_some_and(|(spec, mut values)| !holds(&spec, &mut values))
    }

    pub fn ask(&mut self, input: &[u8]) -> Answer {
        let verdict = (self.oracle)(input);
        self.silences = if verdict.is_none() { self.silences + 1 } else { 0 };
        if verdict == Some(true) && input.len() <= MAX_LEARNED_BYTES {
            let kept =
                |relations: &[Relation]| relations.iter().filter(|it| !self.breaks(input, it)).cloned().collect();
            (self.sketch.relations, self.sketch.spare) = (kept(&self.sketch.relations), kept(&self.sketch.spare));
            self.sketch.restore_upper_limits();
        }
        verdict.map_or(Answer::Unknown, |accepts| if accepts { Answer::Accepted } else { Answer::Rejected })
    }

    pub fn small_inputs(sketch: &Sketch, count: usize, extra: i128) -> Vec<Vec<u8>> {
        let Some(spec) = sketch.spec() else { return Vec::new() };
        let shape = probe_shape(Size::Within(extra));
        let draw =
            |seed| if seed % 2 == 0 { generate(&spec, shape, seed) } else { generate_varied(&spec, shape, seed) };
        (0..count as u64).map_while(|seed| draw(seed).ok()).collect()
    }

    /// Adds relations until small inputs are accepted, and returns how many of `TRIALS` are.
    pub fn repair(&mut self) -> usize {
        let (mut adopted, mut first_count) = (Vec::new(), None);
        loop {
            let inputs = Self::small_inputs(self.sketch, TRIALS, 6);
            let rejected: Vec<_> = inputs.iter().filter(|input| self.ask(input) != Answer::Accepted).collect();
            let unrepaired = *first_count.get_or_insert(inputs.len() - rejected.len());
            // Of equal explanations the last is the weakest.
            let explained =
                self.sketch.spare.iter().map(|it| rejected.iter().filter(|input| self.breaks(input, it)).count());
            let best =
                explained.enumerate().max_by_key(|&(at, count)| (count, self.sketch.spare[at].bounded.is_some()));
            match best.filter(|&(_, count)| count > 0 && adopted.len() < MAX_REPAIRS && !self.is_over()) {
                Some((at, _)) => {
                    adopted.push(self.sketch.spare[at].text.clone());
                    self.sketch.adopt(at, Basis::Guess);
                }
                None if rejected.is_empty() && inputs.len() == TRIALS => return TRIALS,
                None => {
                    // They did not explain the rejections after all.
                    let (spare, kept) = self.sketch.relations.drain(..).partition(|it| adopted.contains(&it.text));
                    (self.sketch.relations, self.sketch.spare) = (kept, [spare, self.sketch.spare.clone()].concat());
                    self.sketch.restore_upper_limits();
                    return unrepaired;
                }
            }
        }
    }

    /// Adopts each relation that no accepted input breaks.
    pub fn adopt_unrefuted(&mut self) {
        for input in Self::small_inputs(self.sketch, 3 * TRIALS, 2) {
            self.ask(&input);
        }
        while !self.sketch.spare.is_empty() && !self.is_over() {
            self.sketch.adopt(0, Basis::Guess);
        }
    }

    /// Widens each alphabet and each number of places that the validator allows.
    pub fn widen_types(&mut self) {
        for at in 0..self.sketch.types.len() {
            let mut wider = self.sketch.clone();
            wider.types[at].chosen = wider.types[at].forms.len() - 1;
            if wider.types[at].chosen > 0
                && Self::small_inputs(&wider, TRIALS, 30).iter().all(|it| self.ask(it) == Answer::Accepted)
            {
                (self.sketch.types[at].chosen, self.sketch.types[at].basis) =
                    (wider.types[at].chosen, Basis::Validator);
            }
        }
    }

    /// Asks about inputs that break one relation of the draft. If one is accepted, the relation is gone.
    pub fn test(&mut self, relation: &Relation) -> Answer {
        let mut without = self.sketch.clone();
        without.relations.retain(|it| it.text != relation.text);
        // Its subject must stay within the other names that may bound it, or they would be the reason for a rejection.
        let limit = |it: &Relation| it.text.rsplit(' ').next().map(str::to_owned);
        let is_other_bound =
            |it: &&Relation| it.bounded.is_some() && it.bounded == relation.bounded && limit(it) != limit(relation);
        let others: Vec<_> =
            self.sketch.spare.iter().filter(is_other_bound).filter(|it| it.text.contains(" <")).cloned().collect();
        let mut within = without.clone();
        within.relations.extend(others);
        let mut random = Self::small_inputs(within.restore_upper_limits(), 4, 6);
        random.extend(Self::small_inputs(without.clone().restore_upper_limits(), 4, 6));
        for limits in without.limits.iter_mut().filter(|it| it.bases[1] == Basis::Guess) {
            limits.values[1] = limits.values[1].filter(|_| relation.bounded.as_ref() != Some(&limits.subject));
        }
        let with = without.spec().and_then(|spec| Some((spec.constraints.len(), extend(&spec, &relation.text).ok()?)));
        let nearest = with.map(|(own, spec)| inputs_outside(&spec, &spec.constraints[own])).unwrap_or_default();
        let mut answer = Answer::Implied;
        for input in nearest.into_iter().map(|(input, _)| input).chain(random) {
            if answer != Answer::Accepted && self.breaks(&input, relation) {
                answer = answer.max(self.ask(&input));
            }
        }
        // A rejection proves nothing if inputs that keep the relation are rejected too.
        let is_sound = |asker: &mut Self| {
            Self::small_inputs(asker.sketch, 3, 3).iter().all(|it| asker.ask(it) == Answer::Accepted)
        };
        if answer == Answer::Rejected && !is_sound(self) { Answer::Unknown } else { answer }
    }
}
