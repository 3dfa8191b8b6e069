//! What a search knows of a problem's inputs: its spec, or else a draft from its cases.

use super::searcher::{Search, SearchError};
use crate::commands::spec::{ask_validators, statement_formulas};
use crate::inputs::draft::{Departure, Draft, Oracle};
use crate::inputs::{Guide, Hints, Spec};
use crate::judging::case::data_size;
use crate::model::{DraftedSpec, Event, MIB, Origin, Source, TestCase};
use std::sync::Arc;
use std::time::Instant;

/// How many of the problem's cases are drafted from and edited, and their largest size.
const MAX_CASES: usize = 200;
const MAX_CASE_BYTES: u64 = MIB;
/// How many of them help to guess the layout for edits.
const GUIDING_CASES: usize = 8;
const MAX_SOURCE_BYTES: u64 = MIB / 4;

/// What a search is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Failure,
    Slowness,
    /// New cases for the problem, which must be legal.
    Data,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Reach {
    Near,
    Likely,
    FewerRules,
    Larger,
}

pub struct Format<'a> {
    /// The smallest first, each with its input.
    pub cases: Vec<(&'a TestCase, Arc<[u8]>)>,
    pub hints: Hints,
    pub basis: Basis,
}

pub enum Basis {
    /// The problem's own, with the groups of the new inputs.
    Spec(Spec),
    /// A validator decides what is legal. If the cases show a structure, there may be a draft that it has corrected.
    Validator(Option<Box<Draft>>),
    /// Nothing can tell what is legal.
    Guess(Box<Draft>),
    /// The same, but the generator's inputs are taken to be.
    Generator,
}

impl<'a> Format<'a> {
    /// A validator is asked about a draft until `deadline`. `solution` adds its constants to those of the problem's own.
    pub fn of(
        search: &Search<'a>,
        solution: Option<&Source>,
        goal: Goal,
        deadline: Instant,
    ) -> Result<Self, SearchError> {
        let (problem, programs) = (search.problem, &search.problem.programs);
        let mut stored: Vec<_> =
            problem.cases.iter().filter_map(|case| Some((data_size(&case.input)?, case))).collect();
        stored.sort_by_key(|(size, _)| *size);
        let mut cases = Vec::new();
        for (_, case) in stored.into_iter().take(MAX_CASES) {
            cases.extend(search.read(case, MAX_CASE_BYTES)?.map(|input| (case, input)));
        }
        let inputs: Vec<&[u8]> = cases.iter().map(|(_, input)| &input[..]).collect();
        let has_generator = programs.generator.is_some() || (inputs.is_empty() && !programs.stress.is_empty());
        let basis = match search.context.spec()? {
            Some(spec) => Basis::Spec(spec.select(&search.settings.groups)),
            None if programs.validators.is_empty() && has_generator => Basis::Generator,
            // Only an audit needs the bounds besides a generator's inputs.
            None if has_generator && (goal != Goal::Data || inputs.is_empty()) => Basis::Validator(None),
            None if inputs.is_empty() => return Err(no_inputs(search, "has no sample to guess the format from")),
            None if programs.validators.is_empty() => {
                search.engine.observe(Event::Status("guessing the input format".into()));
                let guess = Draft::from_samples(&inputs, &statement_formulas(problem));
                Basis::Guess(guess.ok_or_else(|| no_inputs(search, "has cases whose format cannot be guessed"))?.into())
            }
            None => {
                let learn =
                    |oracle: Oracle| Draft::from_validator(&inputs, &statement_formulas(problem), oracle).map(Box::new);
                Basis::Validator(ask_validators(search.context, &search.settings, deadline, learn)?)
            }
        };
        let trusted = search.trusted.as_ref().map(|it| it.source);
        let texts: Vec<_> =
            solution.into_iter().chain(trusted).chain(programs.accepted()).filter_map(text_of).collect();
        Ok(Self {
            cases,
            hints: crate::mutation::hints(texts.iter().map(|(path, text)| (*path, text.as_str()))),
            basis,
        })
    }

    /// The spec to generate from.
    pub fn spec(&self, reach: Reach) -> Option<&Spec> {
        match &self.basis {
            Basis::Spec(spec) => Some(spec),
            Basis::Validator(Some(draft)) if reach == Reach::Larger => draft.reaches().get(1).map(|reach| &reach.spec),
            Basis::Validator(Some(draft)) => Some(draft.spec()),
            Basis::Guess(guess) => {
                guess.reaches().get(reach as usize).or(guess.reaches().last()).map(|reach| &reach.spec)
            }
            Basis::Validator(None) | Basis::Generator => None,
        }
    }

    /// Whether a spec or a validator has checked each input.
    pub fn is_checked(&self) -> bool {
        matches!(self.basis, Basis::Spec(_) | Basis::Validator(_))
    }

    pub fn drafted(&self) -> Option<DraftedSpec> {
        let text = match &self.basis {
            Basis::Validator(Some(draft)) => &draft.text,
            Basis::Guess(guess) => &guess.text,
            _ => return None,
        };
        Some(DraftedSpec {
            text: text.clone(),
            cases: self.cases.len() as u64,
            is_validated: self.is_checked(),
            is_from_generator: false,
        })
    }

    pub fn departure(&self, input: &[u8]) -> Departure {
        if let Basis::Guess(guess) = &self.basis { guess.departure(input) } else { Departure::default() }
    }

    /// For edits of any input, or for shrinking one. `None` if an edit could be illegal for all that is known.
    pub fn guide(&self, to_shrink: Option<&[u8]>) -> Option<Guide> {
        Some(match (&self.basis, to_shrink) {
            (Basis::Spec(spec), _) => Guide::exact(spec.clone()),
            (Basis::Guess(guess), Some(input)) => Guide::exact(guess.around(input)),
            (Basis::Guess(guess), None) => Guide::exact(guess.spec().clone()),
            (Basis::Validator(draft), _) => {
                let cases = self.cases.iter().take(GUIDING_CASES).map(|(_, input)| &input[..]);
                Guide::guessed(&Vec::from_iter(cases.chain(to_shrink)))
                    .preferring(draft.as_ref().map(|it| it.spec().clone()))
            }
            (Basis::Generator, _) => return None,
        })
    }
}

fn no_inputs(search: &Search, why: &str) -> SearchError {
    let help = "add samples such as 1.in, describe the input in input.spec, or name a --generator, which gets a seed as its last argument";
    SearchError::unsupported(search.problem, &format!("{why}; {help}"))
}

fn text_of(source: &Source) -> Option<(&std::path::Path, String)> {
    let Origin::Path(path) = &source.origin else { return None };
    path.metadata().ok().filter(|it| it.is_file() && it.len() <= MAX_SOURCE_BYTES)?;
    Some((path, crate::text::for_searching(&std::fs::read(path).ok()?)))
}
