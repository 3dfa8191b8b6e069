//! Each case's files, and what the validators say of its input.

use super::diagnostics::{Diagnostics, gist, unavailable};
use super::files::Survey;
use crate::engine::{Engine, Rejection};
use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Key};
use crate::exec::compile::BuildError;
use crate::exec::process::Stop;
use crate::judging::case::{Content, Normalize};
use crate::model::{Limits, Problem, Severity, TestCase, listed};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// After this many inputs on which it had to be stopped, a validator gets no more.
const MAX_STOPS: usize = 2;

pub struct Validators<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    stops: Vec<AtomicUsize>,
}

#[derive(Clone, Debug)]
pub struct Inspection {
    pub input: Survey,
    pub answer: Option<Survey>,
    /// Of the input as clean text, by validator.
    rejections: Vec<Option<Rejection>>,
    /// The validator that rejects the input only for how it was saved.
    pub strict_validator: Option<usize>,
}

impl Inspection {
    pub fn is_rejected(&self) -> bool {
        self.rejections.iter().flatten().any(|rejection| !rejection.undecided)
    }

    pub fn is_valid(&self) -> bool {
        self.rejections.iter().all(Option::is_none)
    }
}

impl<'a> Validators<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Self {
        Self { engine, problem, stops: problem.validators.iter().map(|_| AtomicUsize::new(0)).collect() }
    }

    /// Whether there are validators, and all are built.
    pub fn are_ready(&self) -> Result<bool, Error> {
        let builds = self.problem.validators.iter().map(|it| Ok(self.engine.build_tool(&it.source)?.is_ok()));
        Ok(!self.stops.is_empty() && !builds.collect::<Result<Vec<_>, Error>>()?.contains(&false))
    }

    pub fn inspect(&self, case: &TestCase) -> Result<Inspection, Error> {
        let (input, mut clean) = Survey::of(self.problem, &case.input)?;
        let answer = case.answer.as_ref().filter(|_| case.answered_by.is_none());
        let answer = answer.map(|answer| Survey::of(self.problem, answer)).transpose()?.map(|(survey, _)| survey);
        let all = (0..self.stops.len()).map(|which| self.ask(which, case, &mut clean, input.digest, None));
        let mut inspection =
            Inspection { rejections: all.collect::<Result<_, _>>()?, input, answer, strict_validator: None };
        if !inspection.input.issues.is_clean() && inspection.is_valid() {
            let saved = self.first_rejection(case, &mut as_saved(self.problem, case)?, None)?;
            inspection.strict_validator = saved.filter(|(_, rejection)| !rejection.undecided).map(|(which, _)| which);
        }
        Ok(inspection)
    }

    /// Validates `input` with the arguments of `case`.
    pub fn first_rejection(
        &self,
        case: &TestCase,
        input: &mut Content,
        limits: Option<Limits>,
    ) -> Result<Option<(usize, Rejection)>, Error> {
        let digest = input.start().and_then(|all| Key::new("file").content(all));
        let digest = digest.context(|| format!("read case {}", case.name))?.digest();
        for which in 0..self.stops.len() {
            if let Some(rejection) = self.ask(which, case, input, digest, limits)? {
                return Ok(Some((which, rejection)));
            }
        }
        Ok(None)
    }

    /// A validator that is not built rejects nothing. With `limits`, being stopped is an answer like any other.
    fn ask(
        &self,
        which: usize,
        case: &TestCase,
        input: &mut Content,
        digest: Digest,
        limits: Option<Limits>,
    ) -> Result<Option<Rejection>, Error> {
        let (engine, validator) = (self.engine, &self.problem.validators[which]);
        let Ok(program) = engine.build_tool(&validator.source)? else { return Ok(None) };
        let args = case.settings.validator_args.get(which).map_or(&[][..], Vec::as_slice);
        let key = Key::new("validation").value(&(program.digest, validator.only_42, args, digest, limits)).digest();
        if let Some(known) = engine.recall(&key) {
            return Ok(known);
        }
        let rejection = match limits {
            Some(limits) => engine.validate_within(limits, validator, &program, args, input)?,
            None if self.stops[which].load(Relaxed) >= MAX_STOPS => {
                Some(Rejection { message: String::new(), line: None, undecided: true, stop: None })
            }
            None => engine.validate(validator, &program, args, input)?,
        };
        match &rejection {
            Some(Rejection { stop: Some(_), .. }) if limits.is_none() => _ = self.stops[which].fetch_add(1, Relaxed),
            Some(Rejection { undecided: true, .. }) if limits.is_none() => {}
            // The clock says more of the machine than of the validator.
            Some(Rejection { stop: Some(Stop::Wall | Stop::Starved), .. }) => {}
            _ => engine.remember(&key, &rejection),
        }
        Ok(rejection)
    }

    /// Takes the cases that could be read, by index, and gives those whose input is invalid.
    pub fn report(
        &self,
        diagnostics: &mut Diagnostics<'_>,
        cases: &[(usize, &Inspection)],
    ) -> Result<BTreeSet<usize>, Error> {
        let (problem, mut invalid) = (self.problem, BTreeSet::new());
        if problem.validators.is_empty() {
            diagnostics.skip("the inputs", "there is no input validator; add one, or name one with --validator");
        }
        for (which, validator) in problem.validators.iter().enumerate() {
            let (name, path) = (&validator.source.name, validator.source.path());
            let said = cases.iter().filter_map(|(index, seen)| Some((*index, seen.rejections[which].as_ref()?)));
            let (stopped, rejected): (Vec<_>, Vec<_>) = said.partition(|(_, rejection)| rejection.undecided);
            let build = self.engine.build_tool(&validator.source)?;
            if build.is_ok() {
                diagnostics.validated = diagnostics.validated.max((cases.len() - stopped.len()) as u64);
            }
            match build {
                Err(BuildError::Unavailable(why)) => {
                    diagnostics.skip(format!("the inputs, by {name}"), unavailable(&why))
                }
                Err(BuildError::Rejected(why)) => {
                    let message = format!("does not compile, and so has checked no input: {}", gist(&why));
                    diagnostics.add(Severity::Error, "broken-validator", &path, message, "mend the validator");
                }
                Ok(_) if rejected.len() == problem.cases.len() && rejected.len() > 1 && problem.unchosen.is_empty() => {
                    let (index, first) = rejected[0];
                    let message =
                        format!("rejects every input; of {} it says: {}", problem.cases[index].name, first.message);
                    let help = "mend the validator, unless all the inputs share one fault";
                    diagnostics.add(Severity::Error, "broken-validator", &path, message, help);
                    continue;
                }
                Ok(_) => {}
            }
            if let Some((_, first)) = stopped.iter().find(|(_, rejection)| !rejection.message.is_empty()) {
                let names = listed(stopped.iter().map(|(index, _)| &problem.cases[*index].name));
                let message = format!("gave no verdict on {names}: {}", first.message);
                diagnostics.add(
                    Severity::Error,
                    "broken-validator",
                    &path,
                    message,
                    "find why it crashes or hangs, or make it faster",
                );
            }
            for (index, rejection) in rejected.into_iter().filter(|(index, _)| invalid.insert(*index)) {
                let (input, message) = (diagnostics.input_of(&problem.cases[index]), &rejection.message);
                let help = "mend the input, or the validator if the statement allows it";
                diagnostics
                    .add(Severity::Error, "invalid-input", &input, format!("{name} rejects it: {message}"), help)
                    .line = rejection.line;
            }
        }
        Ok(invalid)
    }
}

pub fn as_saved(problem: &Problem, case: &TestCase) -> Result<Content, Error> {
    Ok(Content::open(&case.input, if problem.crlf_is_normal { Normalize::Crlf } else { Normalize::Nothing })?.0)
}
