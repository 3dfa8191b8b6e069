//! Checks an output: with the problem's checkers, or else by comparing it with the answer.

use super::{Content, Execution};
use crate::error::{Error, IoContext};
use crate::exec::process::{End, Folder, Launch, RunStats, Worker};
use crate::judging::checker::{self, CheckResult, Checker, Remark};
use crate::judging::compare::{Mismatch, compare};
use crate::model::{Cause, Problem, TestCase, Verdict};
use std::fs::{File, FileTimes};
use std::time::UNIX_EPOCH;

/// Where the checkers and the interactor run. A worker of their own keeps the answer out of the program's namespace.
pub struct CheckerSpace<'a> {
    pub folder: Folder,
    pub worker: Worker<'a>,
    pub problem: &'a Problem,
    pub case: &'a TestCase,
    pub checkers: &'a [Checker],
}

pub fn compare_output(
    case: &TestCase,
    answer: Option<&mut Content>,
    output: &mut Content,
) -> Result<(CheckResult, Option<Mismatch>), Error> {
    let Some(answer) = answer else {
        return Ok((CheckResult::new(Verdict::Unchecked, "there is no answer to compare with"), None));
    };
    Ok(match compare(&case.settings.comparison, answer, output).context(|| "compare the output".into())? {
        Some(mismatch) if case.settings.comparison.several_answers => {
            let result = CheckResult::new(Verdict::Unchecked, format!("it may be another right answer; {mismatch}"));
            (result.with_cause(Cause::SeveralAnswers), Some(mismatch))
        }
        Some(mismatch) => (CheckResult::new(Verdict::WrongAnswer, mismatch.to_string()), Some(mismatch)),
        None => (CheckResult::new(Verdict::Accepted, ""), None),
    })
}

pub fn needs_answer(role: &str) -> CheckResult {
    CheckResult::new(Verdict::Unchecked, format!("the {role} needs an answer, and there is none"))
}

/// Outputs that are probably well-formed and wrong.
fn with_other_last_token(output: &[u8]) -> [Vec<u8>; 2] {
    let text = output.trim_ascii_end();
    let (front, token) = text.split_at(text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |at| at + 1));
    let mut changed = token.to_vec();
    if let Some(first) = changed.iter_mut().find(|byte| byte.is_ascii_alphanumeric()) {
        *first = if b"9zZ".contains(first) { *first - 1 } else { *first + 1 };
    }
    [&changed[..], b"0"].map(|token| [front, token, b"\n"].concat())
}

impl CheckerSpace<'_> {
    /// With no answer, the result counts only if the checker does not use the empty file that it gets instead.
    pub fn check(
        &self,
        input: &mut Content,
        answer: Option<&mut Content>,
        output: &mut Content,
    ) -> Result<CheckResult, Error> {
        let has_answer = answer.is_some();
        self.write_case(input, answer)?;
        let result = self.run_checkers(output)?;
        if has_answer {
            return Ok(result);
        }
        let mut uses_answer = self.was_answer_read();
        // A checker may look only at the file's size, and some file systems do not record reads.
        if !uses_answer && self.problem.kind.max_passes().is_none() {
            let is_accepted = result.verdict == Verdict::Accepted;
            let other = if is_accepted { &mut Content::of_bytes(*b"no answer\n") } else { &mut *output };
            self.write_answer(other)?;
            uses_answer = self.run_checkers(output)?.verdict != result.verdict || self.was_answer_read();
        }
        Ok(if uses_answer { needs_answer("checker") } else { result })
    }

    pub fn write_case(&self, input: &mut Content, answer: Option<&mut Content>) -> Result<(), Error> {
        input.copy_into(&self.folder, checker::INPUT)?;
        self.write_answer(answer.unwrap_or(&mut Content::empty()))
    }

    fn write_answer(&self, answer: &mut Content) -> Result<(), Error> {
        let write = |mut file: File| {
            answer.copy_to(&mut file)?;
            file.set_times(FileTimes::new().set_accessed(UNIX_EPOCH))
        };
        self.folder.create(checker::ANSWER).and_then(write).context(|| "write the answer for the checker".into())
    }

    /// Opening the file does not count: testlib always does that.
    pub fn was_answer_read(&self) -> bool {
        let accessed = self.folder.outside().join(checker::ANSWER).symlink_metadata().and_then(|file| file.accessed());
        accessed.ok() != Some(UNIX_EPOCH)
    }

    /// Every checker must accept.
    fn run_checkers(&self, output: &mut Content) -> Result<CheckResult, Error> {
        let mut result = CheckResult::new(Verdict::Unchecked, "");
        for checker in self.checkers {
            let (stats, stdout) = self.run(checker, output)?;
            let own = checker.read_result(&stats, &stdout, &self.folder)?;
            result = match self.is_exit_code_trusted(checker, checker.remark(&own, &stats, &stdout), output)? {
                true => own.after(&result),
                false => checker.other_protocol(&stats, &stdout),
            };
            if result.verdict != Verdict::Accepted {
                break;
            }
        }
        Ok(result)
    }

    /// A checker that exits with 0 and prints something may always do so. It must show that it can reject.
    fn is_exit_code_trusted(&self, checker: &Checker, remark: Remark, output: &mut Content) -> Result<bool, Error> {
        // After an interaction the checker may have nothing left to check.
        if remark == Remark::Accepting || !self.problem.kind.checks_output_files() {
            return Ok(remark != Remark::Verdict);
        }
        let mut exited_with_0 = false;
        let mut rejects = |wrong: Vec<u8>| {
            let (stats, stdout) = self.run(checker, &mut Content::of_bytes(wrong))?;
            exited_with_0 |= stats.end == End::Exited(0);
            let verdict = checker.read_result(&stats, &stdout, &self.folder)?.verdict;
            Ok::<_, Error>(verdict == Verdict::WrongAnswer && stats.end != End::Exited(0))
        };
        for wrong in with_other_last_token(&output.bytes(u64::MAX)?) {
            if rejects(wrong)? {
                return Ok(true);
            }
        }
        // A checker that prints its verdict may still fail on what it cannot parse.
        Ok(remark == Remark::Unclear && (rejects(checker::JUNK.into())? || !exited_with_0))
    }

    fn run(&self, checker: &Checker, output: &mut Content) -> Result<(RunStats, String), Error> {
        output.copy_into(&self.folder, checker::OUTPUT)?;
        let mut run = Execution::run(&self.worker, self.launch(checker)?, &self.folder, output)?;
        checker.program.check_intact()?;
        let stdout = String::from_utf8_lossy(&run.output.bytes(16 * 1024)?).into_owned();
        Ok((run.stats, stdout))
    }

    pub fn launch(&self, checker: &Checker) -> Result<Launch, Error> {
        checker.launch(&self.folder, &self.case.settings.checker_args, self.problem.conventions.checker_limits)
    }
}
