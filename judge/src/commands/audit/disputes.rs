//! Judges the accepted submissions, unmutated, on new inputs. A failure there is a real bug that the data lets pass,
//! and a different answer puts the trusted one in doubt.

use super::failure::Failure;
use crate::commands::named::{is_same_file, unlabelled_reference};
use crate::exec::compile::Program;
use crate::inputs::Budget;
use crate::model::{CaseResult, Event, NotChecked, Source, Verdict};
use crate::search::{InputSpace, Jury, NewCase, SMALL, SearchError, Solved, Subtask};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub struct Disputes<'a> {
    jury: &'a Jury<'a>,
    pub accepted: Vec<Accepted<'a>>,
    /// By the name of a program, the smallest legal input that it fails.
    failures: Mutex<BTreeMap<String, Failure>>,
    /// The cases on which the accepted submissions were compared, by the hashes of their inputs.
    compared: Mutex<HashMap<blake3::Hash, Vec<Compared>>>,
}

struct Compared {
    subtask: Arc<Subtask>,
    agreement: Agreement,
}

pub struct Accepted<'a> {
    pub source: &'a Source,
    pub program: Arc<Program>,
}

/// What the accepted submissions did on one case.
#[derive(Clone, Default)]
pub struct Agreement {
    /// One of them gave another answer than the trusted solution, or crashed. So the answer or the input may be wrong.
    pub is_contested: bool,
    /// The time of each. One that has timed out before is not run, and has none.
    pub times: Vec<Option<Duration>>,
}

impl<'a> Disputes<'a> {
    /// Builds the accepted submissions. The reference counts as one, as it does in `verify`.
    pub fn new(jury: &'a Jury<'a>, not_checked: &mut Vec<NotChecked>) -> Result<Self, SearchError> {
        let reference = unlabelled_reference(jury.problem);
        let sources: Vec<_> = reference.into_iter().chain(jury.problem.programs.accepted()).collect();
        let builds = jury.engine.each(sources.len(), |index| {
            jury.engine.observe(Event::Status(format!("building {}", sources[index].name)));
            jury.context.build_solution(sources[index])
        })?;
        let mut accepted = Vec::new();
        for (source, build) in sources.into_iter().zip(builds) {
            match build {
                Ok(program) => accepted.push(Accepted { source, program }),
                Err(why) => not_checked.push(NotChecked::new(
                    &jury.problem.name,
                    &source.name,
                    format!("it cannot be built: {why}"),
                )),
            }
        }
        Ok(Self { jury, accepted, failures: Mutex::default(), compared: Mutex::default() })
    }

    /// `None` if the accepted submissions have not been compared on this case.
    pub fn agreement_on(&self, case: &NewCase) -> Option<Agreement> {
        let compared = self.compared.lock().unwrap();
        let mut with_this_input = compared.get(&blake3::hash(&case.input))?.iter();
        with_this_input.find(|old| old.subtask.is_judged_like(&case.subtask)).map(|old| old.agreement.clone())
    }

    /// On how many inputs the accepted submissions were compared.
    pub fn compared_inputs(&self) -> usize {
        self.compared.lock().unwrap().len()
    }

    /// Judges the accepted submissions on a case, unless that has been done.
    pub fn compare(&self, case: &NewCase) -> Result<Agreement, SearchError> {
        if let Some(agreement) = self.agreement_on(case) {
            return Ok(agreement);
        }
        let mut agreement = Agreement::default();
        for Accepted { source, program } in &self.accepted {
            if self.would_time_out_again(source, case) {
                agreement.times.push(None);
                continue;
            }
            let result = self.jury.judge(program, case)?;
            agreement.is_contested |= matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
            agreement.times.push(Some(result.cpu()));
            self.record(source, case, result);
        }
        let compared = Compared { subtask: case.subtask.clone(), agreement: agreement.clone() };
        self.compared.lock().unwrap().entry(blake3::hash(&case.input)).or_default().push(compared);
        Ok(agreement)
    }

    /// Records a crash of the trusted solution, and returns whether the input may be legal. Under a guessed format, an
    /// input that it cannot solve is probably not.
    pub fn note_trusted(&self, solved: &Solved, space: &InputSpace) -> bool {
        let may_be_legal = solved.unsolved.is_none() || space.is_validated();
        if may_be_legal && let Some((trusted, crash)) = self.jury.trusted.as_ref().zip(solved.failure()) {
            self.record(trusted.source, &solved.case, crash.clone());
        }
        may_be_legal
    }

    /// A program that has timed out on a large input would cost its whole limit on every other one.
    fn would_time_out_again(&self, source: &Source, case: &NewCase) -> bool {
        let failures = self.failures.lock().unwrap();
        let timeout = failures.get(&source.name).filter(|failure| failure.result.verdict == Verdict::TimeLimit);
        case.input.len() > SMALL && timeout.is_some_and(|failure| failure.case.input.len() <= 2 * case.input.len())
    }

    /// Takes any result of an unmutated program.
    pub fn record(&self, program: &Source, case: &NewCase, result: CaseResult) {
        if !result.verdict.is_failure() || result.verdict == Verdict::JudgeError {
            return;
        }
        let name = self.name_of(program);
        let mut failures = self.failures.lock().unwrap();
        if failures.get(name).is_none_or(|old| case.input.len() < old.case.input.len()) {
            failures.insert(name.to_owned(), Failure { case: case.clone(), result });
        }
    }

    /// The trusted solution may be an accepted submission under another name, and must be reported only once.
    fn name_of<'s>(&'s self, program: &'s Source) -> &'s str {
        let mut sources = self.accepted.iter().map(|accepted| accepted.source);
        &sources.find(|source| is_same_file(&source.path(), &program.path())).unwrap_or(program).name
    }

    pub fn forget(&self, programs: &[&Source]) {
        self.failures.lock().unwrap().retain(|name, _| programs.iter().all(|source| self.name_of(source) != name));
    }

    pub fn failures(&self) -> BTreeMap<String, Failure> {
        self.failures.lock().unwrap().clone()
    }

    /// Shares the time among the failing inputs.
    pub fn shrink(&self, space: &InputSpace, deadline: Instant) -> Result<(), SearchError> {
        let mut failures = self.failures();
        failures.retain(|_, failure| failure.is_worth_shrinking());
        for (failures_left, (name, failure)) in (1..=failures.len() as u32).rev().zip(failures) {
            let Some(program) = self.program_named(&name) else { continue };
            let time = (deadline - Instant::now()) / failures_left;
            let budget = Budget { deadline: Instant::now() + time, lowering_time: time };
            if let Some(smaller) = failure.shrunk(program, self.jury, space, budget)? {
                self.failures.lock().unwrap().insert(name, smaller);
            }
        }
        Ok(())
    }

    fn program_named(&self, name: &str) -> Option<&Arc<Program>> {
        let accepted = self.accepted.iter().map(|accepted| (accepted.source, &accepted.program));
        let trusted = self.jury.trusted.iter().map(|trusted| (trusted.source, &trusted.program));
        accepted.chain(trusted).find(|(source, _)| source.name == name).map(|(_, program)| program)
    }
}
