//! One program on one case, batch or interactive.

mod content;
mod evidence;
mod execution;
mod hint;
mod interaction;
mod pass;
mod verdict;

pub use content::{Content, Mend};
pub use execution::Execution;
pub use hint::SANITIZED;

use crate::checker::{Checker, Ruling};
use crate::compile::Program;
use crate::model::{CaseResult, CompareMode, Data, Limits, Problem, TestCase, Verdict};
use crate::process::{Doing, End, Error, Runner};
use crate::text::Quirks;
use pass::{Hearing, Pass};
use std::path::Path;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    /// What the verdict is measured against.
    pub limits: Limits,
    /// The CPU time at which the program is stopped.
    pub stop_at: Duration,
    /// Whether a case that does not pass gets a hint and its evidence.
    pub explain: bool,
}

impl Terms {
    /// Runs a little past the limit, which tells a near miss from an endless loop.
    pub fn of(limits: Limits) -> Self {
        Self { limits, stop_at: limits.time.mul_f64(1.2), explain: true }
    }
}

pub struct Trial {
    pub result: CaseResult,
    pub end: End,
}

/// A problem with its checkers built.
pub struct Referee<'a> {
    pub runner: &'a Runner,
    pub problem: &'a Problem,
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
    /// Use case files byte for byte.
    pub raw: bool,
    /// Told of each file that is read as if it were clean.
    pub on_mended: &'a (dyn Fn(&Path, Quirks) + Sync),
}

impl Referee<'_> {
    pub fn judge(&self, program: &Program, case: &TestCase, terms: Terms) -> Result<Trial, Error> {
        self.hear(program, case, terms, |hearing| {
            let (mut input, mut answer) = (self.input(case)?, self.answer(case)?);
            let mut passes_left = self.problem.passes;
            let mut worst = CaseResult::default();
            loop {
                let mut pass = hearing.play(&mut input, answer.as_mut())?;
                self.check(hearing, &mut pass, &mut input, answer.as_mut())?;
                let next =
                    hearing.bench.filter(|_| passes_left.is_some()).map(|(_, folder)| Checker::next_pass(folder));
                let next = next.transpose()?.flatten().filter(|_| allows_next_pass(&mut pass.ruling, &mut passes_left));
                let mut result = hearing.result(&pass);
                result.cpu_ms = result.cpu_ms.max(worst.cpu_ms);
                result.wall_ms = result.wall_ms.max(worst.wall_ms);
                result.memory_kib = result.memory_kib.max(worst.memory_kib);
                if let Some(next) = next {
                    (input, worst) = (next.into(), result);
                    continue;
                }
                if terms.explain && result.verdict != Verdict::Accepted {
                    hearing
                        .explain(&mut result, &mut pass, &mut input, answer.as_mut())
                        .doing(|| "read the evidence".into())?;
                }
                return Ok(Trial { result, end: pass.execution.facts.end });
            }
        })
    }

    /// What a trusted program makes of a case: its output, or what a testlib interactor leaves for the checker.
    /// If the program fails, the result says how.
    pub fn solve(
        &self,
        program: &Program,
        case: &TestCase,
        terms: Terms,
    ) -> Result<Result<Content, CaseResult>, Error> {
        self.hear(program, case, terms, |hearing| {
            let mut input = self.input(case)?;
            let mut pass = hearing.play(&mut input, None)?;
            if let (true, Some(name)) =
                (pass.output_file_missing && !pass.ruling.verdict.is_failure(), &self.problem.output_file)
            {
                pass.ruling = Ruling::new(Verdict::WrongAnswer, format!("it did not write {name}"));
            }
            if !pass.ruling.verdict.is_failure() {
                return Ok(Ok(pass.execution.output));
            }
            let mut result = hearing.result(&pass);
            hearing.explain(&mut result, &mut pass, &mut input, None).doing(|| "read the evidence".into())?;
            Ok(Err(result))
        })
    }

    /// Rules on an output that no program has just made. Not for interactive problems.
    pub fn check_output(&self, case: &TestCase, output: &Data) -> Result<Ruling, Error> {
        let worker = self.runner.worker()?;
        let folder = worker.folder()?;
        let bench = (!self.checkers.is_empty()).then_some((&worker, &folder));
        let mut output = Content::open(output, self.mend(false))?.0;
        Ok(self.rule(case, bench, &mut self.input(case)?, self.answer(case)?.as_mut(), &mut output)?.0)
    }

    pub fn input(&self, case: &TestCase) -> Result<Content, Error> {
        self.open(&case.input, self.mend(true))
    }

    fn answer(&self, case: &TestCase) -> Result<Option<Content>, Error> {
        let bytes_count = case.settings.comparison.mode == CompareMode::Exact && self.checkers.is_empty();
        let mend = if case.answered_by.is_some() { Mend::Nothing } else { self.mend(!bytes_count) };
        case.answer.as_ref().map(|answer| self.open(answer, mend)).transpose()
    }

    fn mend(&self, wanted: bool) -> Mend {
        match (wanted && !self.raw, self.problem.crlf_is_normal) {
            (true, _) => Mend::All,
            (false, true) => Mend::Crlf,
            (false, false) => Mend::Nothing,
        }
    }

    fn open(&self, data: &Data, mend: Mend) -> Result<Content, Error> {
        let (content, mut quirks) = Content::open(data, mend)?;
        quirks.crlf &= !self.problem.crlf_is_normal;
        if let (Data::File(path), false) = (data, quirks.is_clean()) {
            (self.on_mended)(&self.problem.shown(path), quirks);
        }
        Ok(content)
    }

    fn hear<T>(
        &self,
        program: &Program,
        case: &TestCase,
        terms: Terms,
        hear: impl FnOnce(&Hearing<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let worker = self.runner.worker()?;
        // A worker of their own keeps the answer out of the program's namespace altogether.
        let second =
            (self.interactor.is_some() || !self.checkers.is_empty()).then(|| self.runner.worker()).transpose()?;
        let folder = second.as_ref().map(|second| second.folder()).transpose()?;
        hear(&Hearing {
            referee: self,
            program,
            case,
            terms,
            worker: &worker,
            bench: second.as_ref().zip(folder.as_ref()),
        })
    }

    fn check(
        &self,
        hearing: &Hearing<'_>,
        pass: &mut Pass,
        input: &mut Content,
        answer: Option<&mut Content>,
    ) -> Result<(), Error> {
        let case = hearing.case;
        if pass.ruling.verdict.is_failure() || (self.interactor.is_some() && self.checkers.is_empty()) {
            return Ok(());
        }
        let is_own_answer = case.answered_by.as_ref().is_some_and(|source| hearing.program.is_made_from(source));
        if is_own_answer && self.interactor.is_none() {
            pass.ruling = Ruling::new(Verdict::Unchecked, "the only answer is this program's own output");
        } else {
            (pass.ruling, pass.mismatch) = self.rule(case, hearing.bench, input, answer, &mut pass.execution.output)?;
        }
        Ok(())
    }
}

/// The checker has left the input of another pass. It is at fault if it has also rejected, or is out of passes.
fn allows_next_pass(ruling: &mut Ruling, passes_left: &mut Option<u32>) -> bool {
    *passes_left = passes_left.map(|left| left.saturating_sub(1));
    match (ruling.verdict, *passes_left) {
        (Verdict::Accepted, Some(1..)) => return true,
        (Verdict::Accepted, _) => *ruling = Ruling::broken("the checker asks for more passes than the problem allows"),
        (Verdict::WrongAnswer, _) => *ruling = Ruling::broken("the checker rejected the output, yet wrote nextpass.in"),
        _ => {}
    }
    false
}
