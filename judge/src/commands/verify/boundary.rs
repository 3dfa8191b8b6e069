//! Holds the validator programs against the spec, on inputs just inside and just outside its constraints.

use crate::engine::{ProblemContext, Rejection, ValidationMode};
use crate::error::Error;
use crate::inputs::probe::{avoiding, bounds, inputs_outside, probe_shape};
use crate::inputs::{Constraint, Size, Spec, generate, quoted};
use crate::judging::case::Content;
use crate::model::{CaseSettings, TestCase};
use serde::{Deserialize, Serialize};

/// How many inputs must agree before a bound is blamed.
const SEEDS: u64 = 4;
const MAX_SETTINGS: usize = 8;

/// An input on which the programs and the spec disagree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Disagreement {
    /// The start of the input, in quotes.
    pub input: String,
    /// Why the spec or the program rejects it.
    pub message: String,
    /// The program that rejects it.
    pub validator: Option<usize>,
}

pub struct Prober<'a> {
    context: &'a ProblemContext<'a>,
    /// Without its groups, whose bounds a program need not know.
    pub spec: Spec,
    /// Arguments may narrow a validator's bounds, so an input counts as accepted if it is under any of them.
    settings: Vec<&'a CaseSettings>,
    /// The bounds that no valid case has shown the programs to accept, each with its distance from the cases.
    pub unreached: Vec<(usize, i128)>,
}

/// The settings of these cases that differ in the validators' arguments, from the last case backwards.
pub fn distinct_settings<'a>(cases: impl DoubleEndedIterator<Item = &'a TestCase>) -> Vec<&'a CaseSettings> {
    let mut settings: Vec<&CaseSettings> = Vec::new();
    for case in cases.rev() {
        if settings.len() < MAX_SETTINGS && settings.iter().all(|it| it.validator_args != case.settings.validator_args)
        {
            settings.push(&case.settings);
        }
    }
    settings
}

/// Why the programs reject an input, unless they accept it under one of these settings.
pub fn rejection(
    context: &ProblemContext<'_>,
    input: &[u8],
    settings: &[&CaseSettings],
) -> Result<Option<Rejection>, Error> {
    let mut first = None;
    for settings in settings {
        match context.validate(&mut Content::of_bytes(input), settings, ValidationMode::Probe)? {
            None => return Ok(None),
            rejection => first = first.or(rejection),
        }
    }
    Ok(first)
}

impl<'a> Prober<'a> {
    pub fn new(context: &'a ProblemContext<'a>, spec: &Spec, unreached: Vec<(usize, i128)>) -> Self {
        Self { context, spec: spec.select(&[]), settings: distinct_settings(context.problem.cases.iter()), unreached }
    }

    /// An input that breaks the constraint, and that the programs accept.
    pub fn lax(&self, constraint: &Constraint) -> Result<Option<Disagreement>, Error> {
        self.context.remembered(&format!("outside {}", constraint.id), &self.settings, || {
            for (input, fault) in inputs_outside(&self.spec, constraint) {
                if rejection(self.context, &input, &self.settings)?.is_none() {
                    return Ok(Some(Disagreement { input: quoted(&input), message: fault.message, validator: None }));
                }
            }
            Ok(None)
        })
    }

    fn refusals(
        &self,
        input_for: impl Fn(u64) -> Option<Vec<u8>>,
    ) -> impl Iterator<Item = Result<Option<Disagreement>, Error>> {
        (1..=SEEDS).map_while(input_for).map(|input| {
            let invalid = rejection(self.context, &input, &self.settings)?.filter(Rejection::is_invalid);
            Ok(invalid.map(|it| Disagreement {
                input: quoted(&input),
                message: it.message,
                validator: Some(it.validator),
            }))
        })
    }

    /// A legal input, away from the unreached bounds, that a program refuses. Then it checks more than the spec says.
    pub fn strict_inside(&self) -> Result<Option<Disagreement>, Error> {
        self.context.remembered(&format!("inside {:?}", self.unreached), &self.settings, || {
            let spec = avoiding(&self.spec, &self.unreached);
            let small = |seed| generate(&spec, probe_shape(Size::Within(3)), seed).ok();
            let more = |seed| small(seed + SEEDS);
            self.refusals(small).chain(self.refusals(more)).find_map(Result::transpose).transpose()
        })
    }

    /// A legal input at this bound, if a program refuses every such input that was tried, and no other.
    pub fn strict_at(&self, id: usize) -> Result<Option<Disagreement>, Error> {
        self.context.remembered(&format!("at {id} of {:?}", self.unreached), &self.settings, || {
            if self.strict_inside()?.is_some() {
                return Ok(None);
            }
            let others: Vec<_> = self.unreached.iter().copied().filter(|&(other, _)| other != id).collect();
            let Some(bound) = bounds(&self.spec).find(|it| it.constraint.id == id) else { return Ok(None) };
            // Some bounds can only be reached together, as `n <= 1e5` and `sum(n) <= 1e5` are.
            let alone = avoiding(&self.spec, &others);
            let input_for = |seed| bound.input_at(&alone, seed).or_else(|| bound.input_at(&self.spec, seed));
            let refusals: Option<Vec<_>> =
                self.refusals(input_for).map(Result::transpose).collect::<Option<Result<_, _>>>().transpose()?;
            Ok(refusals.and_then(|all| all.into_iter().next()))
        })
    }
}
