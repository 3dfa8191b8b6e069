//! One program on one case, batch or interactive.

mod content;
mod evidence;
mod execution;
mod hint;
mod interaction;
mod pass;
mod verdict;

pub use content::{Content, Normalize};
pub use execution::Execution;
pub use hint::SANITIZED;

use crate::error::{Error, IoContext};
use crate::exec::compile::Program;
use crate::exec::process::{End, Runner};
use crate::judging::checker::{CheckResult, Checker};
use crate::model::{CaseResult, CompareMode, Data, Limits, Problem, TestCase, Verdict};
use crate::text::TextIssues;
use pass::{CaseRun, Pass};
use std::path::Path;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunLimits {
    /// What the verdict is measured against.
    pub limits: Limits,
    /// The CPU time at which the program is stopped.
    pub stop_at: Duration,
    /// Whether a case that does not pass gets a hint and its evidence.
    pub explain: bool,
}

impl RunLimits {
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
pub struct CaseJudge<'a> {
    pub runner: &'a Runner,
    pub problem: &'a Problem,
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
    /// Use case files byte for byte.
    pub raw: bool,
    /// Told of each file that is read as if it were clean.
    pub on_normalized: &'a (dyn Fn(&Path, TextIssues) + Sync),
}

impl CaseJudge<'_> {
    pub fn judge(&self, program: &Program, case: &TestCase, terms: RunLimits) -> Result<Trial, Error> {
        self.hear(program, case, terms, |case_run| {
            let (mut input, mut answer) = (self.input(case)?, self.answer(case)?);
            let mut passes_left = self.problem.passes;
            let mut worst = CaseResult::default();
            loop {
                let mut pass = case_run.play(&mut input, answer.as_mut())?;
                self.check(case_run, &mut pass, &mut input, answer.as_mut())?;
                let next =
                    case_run.bench.filter(|_| passes_left.is_some()).map(|(_, folder)| Checker::next_pass(folder));
                let next = next.transpose()?.flatten().filter(|_| allows_next_pass(&mut pass.ruling, &mut passes_left));
                let mut result = case_run.result(&pass);
                result.cpu_ms = result.cpu_ms.max(worst.cpu_ms);
                result.wall_ms = result.wall_ms.max(worst.wall_ms);
                result.memory_kib = result.memory_kib.max(worst.memory_kib);
                if let Some(next) = next {
                    (input, worst) = (next.into(), result);
                    continue;
                }
                if terms.explain && result.verdict != Verdict::Accepted {
                    case_run
                        .explain(&mut result, &mut pass, &mut input, answer.as_mut())
                        .context(|| "read the evidence".into())?;
                }
                return Ok(Trial { result, end: pass.execution.stats.end });
            }
        })
    }

    /// What a trusted program makes of a case: its output, or what a testlib interactor leaves for the checker.
    /// If the program fails, the result says how.
    pub fn solve(
        &self,
        program: &Program,
        case: &TestCase,
        terms: RunLimits,
    ) -> Result<Result<Content, CaseResult>, Error> {
        self.hear(program, case, terms, |case_run| {
            let mut input = self.input(case)?;
            let mut pass = case_run.play(&mut input, None)?;
            if let (true, Some(name)) =
                (pass.output_file_missing && !pass.ruling.verdict.is_failure(), &self.problem.output_file)
            {
                pass.ruling = CheckResult::new(Verdict::WrongAnswer, format!("it did not write {name}"));
            }
            if !pass.ruling.verdict.is_failure() {
                return Ok(Ok(pass.execution.output));
            }
            let mut result = case_run.result(&pass);
            case_run.explain(&mut result, &mut pass, &mut input, None).context(|| "read the evidence".into())?;
            Ok(Err(result))
        })
    }

    /// Rules on an output that no program has just made. Not for interactive problems.
    pub fn check_output(&self, case: &TestCase, output: &Data) -> Result<CheckResult, Error> {
        let worker = self.runner.worker()?;
        let folder = worker.folder()?;
        let bench = (!self.checkers.is_empty()).then_some((&worker, &folder));
        let mut output = Content::open(output, self.normalize(false))?.0;
        Ok(self.rule(case, bench, &mut self.input(case)?, self.answer(case)?.as_mut(), &mut output)?.0)
    }

    pub fn input(&self, case: &TestCase) -> Result<Content, Error> {
        self.open(&case.input, self.normalize(true))
    }

    fn answer(&self, case: &TestCase) -> Result<Option<Content>, Error> {
        let bytes_count = case.settings.comparison.mode == CompareMode::Exact && self.checkers.is_empty();
        let normalize = if case.answered_by.is_some() { Normalize::Nothing } else { self.normalize(!bytes_count) };
        case.answer.as_ref().map(|answer| self.open(answer, normalize)).transpose()
    }

    fn normalize(&self, wanted: bool) -> Normalize {
        match (wanted && !self.raw, self.problem.crlf_is_normal) {
            (true, _) => Normalize::All,
            (false, true) => Normalize::Crlf,
            (false, false) => Normalize::Nothing,
        }
    }

    fn open(&self, data: &Data, normalize: Normalize) -> Result<Content, Error> {
        let (content, mut issues) = Content::open(data, normalize)?;
        issues.crlf &= !self.problem.crlf_is_normal;
        if let (Data::File(path), false) = (data, issues.is_clean()) {
            (self.on_normalized)(&self.problem.shown(path), issues);
        }
        Ok(content)
    }

    fn hear<T>(
        &self,
        program: &Program,
        case: &TestCase,
        terms: RunLimits,
        hear: impl FnOnce(&CaseRun<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let worker = self.runner.worker()?;
        // A worker of their own keeps the answer out of the program's namespace altogether.
        let second =
            (self.interactor.is_some() || !self.checkers.is_empty()).then(|| self.runner.worker()).transpose()?;
        let folder = second.as_ref().map(|second| second.folder()).transpose()?;
        hear(&CaseRun {
            case_judge: self,
            program,
            case,
            terms,
            worker: &worker,
            bench: second.as_ref().zip(folder.as_ref()),
        })
    }

    fn check(
        &self,
        case_run: &CaseRun<'_>,
        pass: &mut Pass,
        input: &mut Content,
        answer: Option<&mut Content>,
    ) -> Result<(), Error> {
        let case = case_run.case;
        if pass.ruling.verdict.is_failure() || (self.interactor.is_some() && self.checkers.is_empty()) {
            return Ok(());
        }
        let is_own_answer = case.answered_by.as_ref().is_some_and(|source| case_run.program.is_made_from(source));
        if is_own_answer && self.interactor.is_none() {
            pass.ruling = CheckResult::new(Verdict::Unchecked, "the only answer is this program's own output");
        } else {
            (pass.ruling, pass.mismatch) =
                self.rule(case, case_run.bench, input, answer, &mut pass.execution.output)?;
        }
        Ok(())
    }
}

/// The checker has left the input of another pass. It is at fault if it has also rejected, or is out of passes.
fn allows_next_pass(ruling: &mut CheckResult, passes_left: &mut Option<u32>) -> bool {
    *passes_left = passes_left.map(|left| left.saturating_sub(1));
    match (ruling.verdict, *passes_left) {
        (Verdict::Accepted, Some(1..)) => return true,
        (Verdict::Accepted, _) => {
            *ruling = CheckResult::broken("the checker asks for more passes than the problem allows")
        }
        (Verdict::WrongAnswer, _) => {
            *ruling = CheckResult::broken("the checker rejected the output, yet wrote nextpass.in")
        }
        _ => {}
    }
    false
}
