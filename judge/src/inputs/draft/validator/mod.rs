//! Corrects a draft by putting inputs to the problem's own validator.

mod bounds;
mod relations;

use super::bounds::{Bounds, Side};
use super::cases::Cases;
use super::claim::{Claim, Source};
use super::constraints::{Constraints, TRIALS, small_inputs};
use super::naming;
use super::stated::{self, Stated};
use crate::inputs::parse::extend;
use crate::inputs::spec::Spec;
use crate::inputs::statement::{Document, reading};
use crate::inputs::validate::{holds, read};

/// After this many inputs in a row without a verdict, the time is up.
const MAX_SILENCES: usize = 12;
/// Larger inputs are too costly to check every relation on.
const MAX_LEARNED_BYTES: usize = 10_000;

/// Whether the validator accepts an input. `None` if it gave no verdict, or there is no time left.
pub type Oracle<'a> = &'a mut dyn FnMut(&[u8]) -> Option<bool>;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Keeping,
    /// Bounds are wanted even where the validator's rejections have a reason that the draft lacks.
    Search,
}

pub struct Learnt<'a> {
    pub cases: Cases<'a>,
    pub constraints: Constraints,
    pub stated: Stated,
    /// How many of `TRIALS` small inputs of the draft the validator accepts.
    pub accepted: usize,
    pub has_unknown_rule: bool,
    /// The time ran out.
    pub was_cut_short: bool,
}

/// What came of asking about some inputs, from the least informative.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    /// The draft's other constraints exclude such inputs.
    Implied,
    Unknown,
    Rejected,
    Accepted,
}

struct Asker<'a, 'b> {
    cases: &'a Cases<'a>,
    constraints: &'a mut Constraints,
    /// It reads every input that is asked about.
    reader: Spec,
    oracle: Oracle<'b>,
    /// How often in a row the oracle gave no verdict.
    silences: usize,
    /// The validator has a rule that the draft lacks, so one rejection proves little.
    has_unknown_rule: bool,
}

pub fn learn<'a>(
    inputs: &[&'a [u8]],
    document: Option<&Document>,
    oracle: Oracle,
    purpose: Purpose,
) -> Option<Learnt<'a>> {
    let (mut cases, mut constraints) = most_accepted(naming::candidates(inputs, document).into_iter(), oracle)?;
    let mut asker = Asker::new(&cases, &mut constraints, oracle)?;
    let accepted = asker.correct();
    let was_cut_short = asker.silences > 0;
    // If the validator rejects inputs for a reason that the draft lacks, it has shown no bound.
    if constraints.bounds.iter().all(Bounds::is_guessed) {
        constraints.round();
    }
    let reading = document.map(|document| reading(document, &cases.spec)).unwrap_or_default();
    let stated = stated::add_facts(&mut constraints, &mut cases, reading);
    if !constraints.has_source(Source::Validator) {
        stated::demote_guessed_limits(&mut constraints);
    }
    let has_unknown_rule = accepted < TRIALS && !was_cut_short;
    if has_unknown_rule && purpose == Purpose::Search {
        Asker::new(&cases, &mut constraints, oracle)?.find_bounds_despite_rejections();
    }
    Some(Learnt { cases, constraints, stated, accepted, has_unknown_rule, was_cut_short })
}

/// The validator tells the layouts apart, on inputs whose sizes differ from those of the cases.
fn most_accepted<'a>(layouts: impl Iterator<Item = Cases<'a>>, oracle: Oracle) -> Option<(Cases<'a>, Constraints)> {
    let (mut best, mut best_score) = (None, 0);
    for mut cases in layouts {
        let mut constraints = Constraints::as_seen(&mut cases);
        let mut asker = Asker::new(&cases, &mut constraints, oracle)?;
        let accepted_as_seen = asker.repair();
        asker.widen_sizes();
        let accepted_widened = asker.repair();
        let mut sizes = constraints.bounds.iter().filter(|bounds| bounds.is_size && !bounds.is_total());
        let can_all_grow = sizes.all(|size| size.upper.value > Some(size.seen.hi));
        let score = accepted_as_seen + accepted_widened + if can_all_grow { TRIALS } else { 0 };
        // A costlier layout must do much better, since a few more inputs may be accepted by chance.
        if best.is_none() || score >= best_score + TRIALS {
            (best, best_score) = (Some((cases, constraints)), score);
        }
        if score == 3 * TRIALS {
            break;
        }
    }
    best
}

impl<'a, 'b> Asker<'a, 'b> {
    fn new(cases: &'a Cases<'a>, constraints: &'a mut Constraints, oracle: Oracle<'b>) -> Option<Self> {
        let reader = constraints.reader(cases)?;
        Some(Self { cases, constraints, reader, oracle, silences: 0, has_unknown_rule: false })
    }

    /// Returns how many of `TRIALS` inputs of the corrected draft are accepted.
    fn correct(&mut self) -> usize {
        if self.repair() == TRIALS {
            // The true bounds allow more violations than those of the cases, so there is a second round.
            for is_first_round in [true, false] {
                self.test_relations();
                self.find_bounds(Side::Lower);
                self.test_relations();
                if is_first_round {
                    self.widen_types();
                }
                self.repair();
                self.find_bounds(Side::Upper);
            }
        }
        self.repair()
    }

    fn is_over(&self) -> bool {
        self.silences > MAX_SILENCES
    }

    /// An input that is accepted refutes each relation that it breaks.
    fn ask(&mut self, input: &[u8]) -> Answer {
        let Some(is_accepted) = (self.oracle)(input) else {
            self.silences += 1;
            return Answer::Unknown;
        };
        self.silences = 0;
        if is_accepted && input.len() <= MAX_LEARNED_BYTES {
            self.constraints.relations.retain(|relation| !breaks(&self.reader, input, &relation.claim));
        }
        if is_accepted { Answer::Accepted } else { Answer::Rejected }
    }

    fn accepts_all(&mut self, inputs: &[Vec<u8>]) -> bool {
        inputs.iter().all(|input| self.ask(input) == Answer::Accepted)
    }

    /// Widens each alphabet and each number of places that the validator allows.
    fn widen_types(&mut self) {
        for at in 0..self.constraints.types.len() {
            let mut wider = self.constraints.clone();
            let widest = wider.types[at].forms.len() - 1;
            wider.types[at].chosen = widest;
            if widest > 0 && self.accepts_all(&small_inputs(&wider, self.cases, TRIALS, 30)) {
                let own = &mut self.constraints.types[at];
                (own.chosen, own.source) = (widest, Source::Validator);
            }
        }
    }
}

fn breaks(reader: &Spec, input: &[u8], claim: &Claim) -> bool {
    let spec = extend(reader, &claim.standalone_text(reader)).ok();
    spec.zip(read(reader, input)).is_some_and(|(spec, mut values)| !holds(&spec, &mut values))
}
