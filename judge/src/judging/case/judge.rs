//! Runs a program on a case, through all its passes.

use super::checking::{CheckerSpace, needs_answer};
use super::evidence::Explainer;
use super::measurement::{Measurement, RunLimits};
use super::run::{CaseRun, PassRun};
use super::{Content, Normalize, classify};
use crate::error::{Error, IoContext};
use crate::exec::compile::Program;
use crate::exec::process::Runner;
use crate::judging::checker::{CheckResult, Checker};
use crate::model::{CaseResult, CompareMode, Data, Limits, Problem, Protocol, TestCase, Verdict};
use crate::text::TextIssues;
use std::path::Path;
use std::time::Duration;

/// The built programs of a problem's `Kind`.
#[derive(Clone, Debug, Default)]
pub struct Checkers {
    pub checkers: Vec<Checker>,
    pub interactor: Option<Checker>,
}

impl Checkers {
    pub fn all(&self) -> impl Iterator<Item = &Checker> {
        self.interactor.iter().chain(&self.checkers)
    }

    pub fn are_unchanged(&self) -> bool {
        self.all().all(|checker| checker.program.is_unchanged())
    }
}

/// What a trusted program gave for a case.
pub struct Solution {
    pub output: Content,
    pub cpu: Duration,
}

#[derive(Clone, Copy)]
pub struct CaseJudge<'a> {
    pub runner: &'a Runner,
    pub problem: &'a Problem,
    pub checkers: &'a Checkers,
    /// Use case files byte for byte.
    pub raw: bool,
    /// The evidence of a case includes its `Texts`.
    pub keeps_texts: bool,
    /// Called for each file that had to be normalized.
    pub on_normalized: &'a (dyn Fn(&Path, TextIssues) + Sync),
}

impl<'a> CaseJudge<'a> {
    /// The output is checked even if the program was late, so that the measurement also serves a higher time limit.
    /// With `explain`, a case that does not pass gets its evidence.
    pub fn measure(
        &self,
        program: &Program,
        case: &TestCase,
        limits: RunLimits,
        explain: bool,
    ) -> Result<Measurement, Error> {
        let (worker, run) = (self.runner.worker()?, self.start(case)?);
        let (mut input, mut answer) = (self.input(case)?, self.answer(case)?);
        let mut measurement = Measurement { passes: Vec::with_capacity(1), evidence: None };
        loop {
            let mut pass = run.execute(program, limits, &worker, &mut input, answer.as_mut())?;
            check(&run, program, &mut pass, &mut input, answer.as_mut())?;
            if pass.outcome.verdict != Verdict::Accepted {
                program.check_intact()?;
            }
            let next_input = next_input(&run, &mut pass.outcome, measurement.passes.len() + 1)?;
            if next_input.is_none() {
                require_score(&run, &mut pass.outcome);
            }
            measurement.passes.push(pass.record());
            if let Some(next_input) = next_input {
                input = next_input;
                continue;
            }
            if explain
                && (limits.in_full.is_some() || classify(&measurement, limits.limits).verdict != Verdict::Accepted)
            {
                let (sandbox, keeps_texts) = (self.runner.level(), self.keeps_texts);
                let explainer = Explainer { run: &run, program, limits, sandbox, keeps_texts };
                let evidence = explainer.explain(&mut pass, &mut input, answer.as_mut());
                measurement.evidence = Some(Box::new(evidence.context(|| "read the evidence".into())?));
            }
            return Ok(measurement);
        }
    }

    /// The output of a trusted program, or the file that a testlib interactor writes for the checker.
    /// If the program fails, the inner error says how.
    pub fn solve(
        &self,
        program: &Program,
        case: &TestCase,
        limits: Limits,
    ) -> Result<Result<Solution, CaseResult>, Error> {
        let (worker, run) = (self.runner.worker()?, self.start(case)?);
        let mut pass = run.execute(program, RunLimits::new(limits), &worker, &mut self.input(case)?, None)?;
        program.check_intact()?;
        if let Some(name) = self.problem.io.output.as_ref().filter(|_| pass.output_file_missing)
            && !pass.outcome.verdict.is_failure()
        {
            pass.outcome = CheckResult::new(Verdict::WrongAnswer, format!("it did not write {name}"));
        }
        let result = classify(&Measurement { passes: vec![pass.record()], evidence: None }, limits);
        Ok(if result.verdict.is_failure() {
            Err(result)
        } else {
            Ok(Solution { output: pass.execution.output, cpu: result.cpu() })
        })
    }

    /// Checks a stored output. Only for a problem that `Kind::checks_output_files`.
    pub fn check_output(&self, case: &TestCase, output: &Data) -> Result<CheckResult, Error> {
        let mut output = Content::open(output, self.normalization(false))?.0;
        Ok(self.start(case)?.check(&mut self.input(case)?, self.answer(case)?.as_mut(), &mut output)?.0)
    }

    /// A case's input, as a program gets it.
    pub fn input(&self, case: &TestCase) -> Result<Content, Error> {
        self.open(&case.input, self.normalization(true))
    }

    /// A case's answer, as the comparison or the checker gets it.
    pub fn answer(&self, case: &TestCase) -> Result<Option<Content>, Error> {
        let is_exact = case.settings.comparison.mode == CompareMode::Exact && self.checkers.checkers.is_empty();
        let normalize = if case.answered_by.is_some() { Normalize::Nothing } else { self.normalization(!is_exact) };
        case.answer.as_ref().map(|answer| self.open(answer, normalize)).transpose()
    }

    fn normalization(&self, wanted: bool) -> Normalize {
        if wanted && !self.raw { Normalize::All } else { Normalize::as_saved(self.problem) }
    }

    fn open(&self, data: &Data, normalize: Normalize) -> Result<Content, Error> {
        let (content, mut issues) = Content::open(data, normalize)?;
        issues.crlf &= !self.problem.conventions.crlf_is_normal;
        if let Some(path) = data.path().filter(|_| !issues.is_clean()) {
            (self.on_normalized)(&self.problem.paths.shown(path), issues);
        }
        Ok(content)
    }

    pub(super) fn start(&self, case: &'a TestCase) -> Result<CaseRun<'a>, Error> {
        let (problem, Checkers { checkers, interactor }, mut space) = (self.problem, self.checkers, None);
        if !problem.kind.is_compared() {
            let worker = self.runner.worker()?;
            space = Some(CheckerSpace { folder: worker.folder()?, worker, problem, case, checkers });
        }
        Ok(CaseRun { problem, case, checkers, interactor: interactor.as_ref(), space })
    }
}

/// Checks the output of a pass, unless the run has failed or the interactor decides alone.
fn check(
    run: &CaseRun<'_>,
    program: &Program,
    pass: &mut PassRun,
    input: &mut Content,
    answer: Option<&mut Content>,
) -> Result<(), Error> {
    let was_answer_read = || run.space.as_ref().is_some_and(CheckerSpace::was_answer_read);
    let is_interactors_verdict = matches!(pass.outcome.verdict, Verdict::Accepted | Verdict::WrongAnswer);
    if run.interactor.is_some() && answer.is_none() && is_interactors_verdict && was_answer_read() {
        pass.outcome = needs_answer("interactor");
        return Ok(());
    }
    if pass.outcome.verdict.is_failure() && run.problem.conventions.checks_failed_runs && run.interactor.is_none() {
        let (result, _) = run.check(input, answer, &mut pass.execution.output)?;
        if result.verdict == Verdict::JudgeError {
            pass.outcome = result;
        }
        return Ok(());
    }
    if pass.outcome.verdict.is_failure() || (run.interactor.is_some() && run.checkers.is_empty()) {
        return Ok(());
    }
    let is_own_answer =
        run.interactor.is_none() && run.case.answered_by.as_ref().is_some_and(|source| program.is_built_from(source));
    let unchecked = CheckResult::new(Verdict::Unchecked, "the only answer is this program's own output");
    if is_own_answer && run.space.is_none() {
        pass.outcome = unchecked;
        return Ok(());
    }
    let output = &mut pass.execution.output;
    let (mut result, mismatch) = run.check(input, answer, output)?;
    // A checker may reject the output that the answer came from, but agreement with that answer proves nothing.
    if is_own_answer
        && result.verdict == Verdict::Accepted
        && (was_answer_read() || run.check(input, None, output)?.0.verdict != Verdict::Accepted)
    {
        result = unchecked;
    }
    (pass.outcome, pass.mismatch) = (result.after(&pass.outcome), mismatch);
    Ok(())
}

fn require_score(run: &CaseRun<'_>, outcome: &mut CheckResult) {
    if let Some(checker) = run.checkers.last().or(run.interactor).filter(|it| it.protocol == Protocol::Kattis)
        && run.problem.conventions.needs_score
        && outcome.verdict == Verdict::Accepted
        && outcome.points.is_none()
    {
        *outcome = checker.judge_error("wrote no score.txt, which `validation: custom score` requires");
    }
}

/// The input that the checker wrote for another pass. It is a `JE` if it also rejected the output, or no pass is left.
fn next_input(run: &CaseRun<'_>, outcome: &mut CheckResult, passes_done: usize) -> Result<Option<Content>, Error> {
    let (Some(max_passes), Some(space), Some(checker)) =
        (run.problem.kind.max_passes(), &run.space, run.checkers.last().or(run.interactor))
    else {
        return Ok(None);
    };
    let Some(input) = Checker::next_pass(&space.folder)? else { return Ok(None) };
    let fault = match outcome.verdict {
        Verdict::Accepted if passes_done < max_passes as usize => return Ok(Some(input.into())),
        Verdict::Accepted => "the checker asks for more passes than the problem allows",
        Verdict::WrongAnswer => "the checker rejected the output, but also wrote nextpass.in",
        _ => return Ok(None),
    };
    *outcome = CheckResult::judge_error(checker.role, fault);
    Ok(None)
}
