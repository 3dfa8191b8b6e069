//! Finds out whether a problem's checker or interactor accepts junk, in which case its acceptance proves nothing.

use super::ProblemContext;
use super::keys::{CaseKey, judging_key};
use crate::error::Error;
use crate::judging::case::{Content, Normalize, RunLimits, classify, data_size};
use crate::judging::checker::{CheckResult, JUNK};
use crate::model::{Code, Data, Finding, Limits, MIB, Origin, Points, Severity, Source, TestCase, Verdict};

/// Junk may pass a case by chance, such as one where any word but `YES` will do. So it must pass up to this many.
const MAX_CASES: usize = 20;
/// A larger answer is not made into junk of its own shape.
const MAX_ANSWER_BYTES: u64 = MIB;
/// Junk that a checker can parse.
const JUNK_NUMBER: &str = "-918273645";

impl ProblemContext<'_> {
    /// A `lax-checker` error if junk passes all of these cases that it is tried on. The checkers must have been built.
    pub fn junk_finding<'c>(
        &self,
        cases: impl IntoIterator<Item = &'c TestCase>,
        limits: Limits,
    ) -> Result<Option<Finding>, Error> {
        let kind = &self.problem.kind;
        let Some(deciding) = kind.interactor().or(kind.checkers().last()) else { return Ok(None) };
        // Where the answer is empty, a sound checker may have no reason to read the output.
        let is_blank = |answer: &Data| start_of(answer, 64).is_ok_and(|start| start.trim_ascii().is_empty());
        let expects_output =
            |case: &&TestCase| !kind.checks_output_files() || !case.answer.as_ref().is_some_and(is_blank);
        let mut cases: Vec<_> = cases.into_iter().filter(|case| case.input.recipe().is_none()).collect();
        cases.sort_by_cached_key(|case| data_size(&case.input));
        let mut passed = 0;
        for case in cases.into_iter().filter(expects_output).take(MAX_CASES) {
            match self.junk_verdict(case, limits)? {
                Verdict::Accepted => passed += 1,
                Verdict::Unchecked => {}
                _ => return Ok(None),
            }
        }
        let finding =
            self.problem.finding(Code::LaxChecker, &deciding.source.path(), "accepts junk, so it checks nothing");
        let help = "make it reject a wrong output, with the exit status that its protocol asks for";
        Ok((passed > 0).then(|| finding.with_severity(Severity::Error).with_help(help)))
    }

    /// Even a `JE` is cached, because a checker that hangs on junk would otherwise delay every run.
    fn junk_verdict(&self, case: &TestCase, limits: Limits) -> Result<Verdict, Error> {
        let (judge, case_key) = (self.case_judge()?, CaseKey::of(case)?);
        let key = judging_key("junk", &judge).value(&case_key.digest).digest();
        if let Some(verdict) = self.engine.read_cached(&key) {
            return Ok(verdict);
        }
        let verdict = match self.problem.kind.checks_output_files() {
            true => self.check_junk(case)?,
            false => self.judge_junk_program(case, limits)?,
        };
        if case_key.is_current(case) && judge.checkers.are_unchanged() {
            self.engine.write_cached(&key, &verdict);
        }
        Ok(verdict)
    }

    fn check_junk(&self, case: &TestCase) -> Result<Verdict, Error> {
        let judge = self.case_judge()?;
        let check = |output: &Data| self.engine.run_shared(|| judge.check_output(case, output));
        let mut result = check(&Data::of_text(JUNK))?;
        let answer = case.answer.as_ref().filter(|answer| data_size(answer) <= Some(MAX_ANSWER_BYTES));
        // A checker that crashes on what it cannot parse has not shown that it can reject anything.
        if let Some(answer) = answer.filter(|_| result.verdict == Verdict::JudgeError) {
            result = check(&Data::Bytes(junk_in_the_shape_of(&start_of(answer, MAX_ANSWER_BYTES)?).into()))?;
        }
        if result.verdict == Verdict::Accepted {
            for output in likely_mistakes(&start_of(&case.input, MAX_ANSWER_BYTES)?) {
                if check(&Data::Bytes(output.into()))?.verdict == Verdict::WrongAnswer {
                    return Ok(Verdict::WrongAnswer);
                }
            }
        }
        // Junk may be a valid output that earns little. It must not earn as much as the answer.
        Ok(match result {
            CheckResult { verdict: Verdict::Accepted, points: Some(points), .. } => {
                let (Points::Score(value) | Points::Fraction(value)) = points;
                let of_answer = answer.map(check).transpose()?.and_then(|result| result.points);
                if value > 0.0 && of_answer == Some(points) { Verdict::Accepted } else { Verdict::WrongAnswer }
            }
            other => other.verdict,
        })
    }

    /// For an interaction or several passes, where no output can be checked on its own.
    fn judge_junk_program(&self, case: &TestCase, limits: Limits) -> Result<Verdict, Error> {
        let judge = self.case_judge()?;
        let verdict_on = |text: String| {
            let command = Origin::Command(vec!["printf".into(), "%s".into(), text]);
            let Ok(program) = self.build_tool(&Source::new("junk", command).of_user())? else {
                return Ok(Verdict::Unchecked);
            };
            let measure = || judge.measure(&program, case, RunLimits::quick(limits), false);
            let result = classify(&self.engine.run_shared(measure)?, limits);
            // Junk may be a valid play that earns little, and there is no answer to compare its points with.
            Ok(if result.points.is_some() { Verdict::Unchecked } else { result.verdict })
        };
        // As for a checker, a crash is no rejection. The lines fit into a pipe, so the program never has to wait.
        match verdict_on(JUNK.into())? {
            Verdict::JudgeError => verdict_on(format!("{JUNK_NUMBER}\n").repeat(1000)),
            verdict => Ok(verdict),
        }
    }
}

fn start_of(data: &Data, max_bytes: u64) -> Result<Vec<u8>, Error> {
    Content::open(data, Normalize::All)?.0.bytes(max_bytes)
}

/// Some problems take nearly any output, such as a word or a number that is not in the input, or anything but `YES`.
/// Their checkers show on one of these outputs that they check something.
fn likely_mistakes(input: &[u8]) -> [Vec<u8>; 2] {
    let last_token = input.trim_ascii_end().rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    [[last_token, b"\n"].concat(), b"YES\n".to_vec()]
}

/// The answer with every token replaced by the same number.
fn junk_in_the_shape_of(answer: &[u8]) -> Vec<u8> {
    let runs = answer.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
    runs.flat_map(|run| if run[0].is_ascii_whitespace() { run } else { JUNK_NUMBER.as_bytes() }).copied().collect()
}
