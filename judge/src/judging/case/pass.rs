//! One pass of a case: the program runs, and its output is ruled on.

use super::interaction::{Side, Transcript, interact};
use super::{CaseJudge, Content, Execution, RunLimits, verdict};
use crate::error::{Error, IoContext};
use crate::exec::compile::Program;
use crate::exec::process::{Bounds, Folder, Launch, Worker, copy_tree, tree_size};
use crate::judging::checker::{self, CheckResult, Checker};
use crate::judging::compare::{Mismatch, compare};
use crate::model::{Limits, TestCase, Verdict};
use std::io::Cursor;

pub struct Pass {
    pub execution: Execution,
    pub ruling: CheckResult,
    pub mismatch: Option<Mismatch>,
    pub transcript: Option<Transcript>,
    /// The problem names an output file, and the program did not write it.
    pub output_file_missing: bool,
}

/// What stays the same through the passes of a case.
pub struct CaseRun<'a> {
    pub case_judge: &'a CaseJudge<'a>,
    pub program: &'a Program,
    pub case: &'a TestCase,
    pub terms: RunLimits,
    pub worker: &'a Worker<'a>,
    /// The worker and the folder of the checkers and the interactor, if there are any.
    pub bench: Option<(&'a Worker<'a>, &'a Folder)>,
}

impl CaseRun<'_> {
    /// Leaves the output unchecked, unless an interactor has ruled on it.
    pub fn play(&self, input: &mut Content, answer: Option<&mut Content>) -> Result<Pass, Error> {
        let folder = self.worker.folder()?;
        for files in &self.case.settings.files {
            copy_tree(files, folder.outside()).context(|| format!("copy {}", files.display()))?;
        }
        let named_input = self.case_judge.problem.input_file.as_ref().filter(|_| self.case_judge.interactor.is_none());
        named_input.map(|name| input.copy_into(&folder, name)).transpose()?;
        let mut launch = self.program.launch(&self.case.settings.args, self.terms.limits);
        launch.bounds = Bounds::of(Limits { time: self.terms.stop_at, ..self.terms.limits });
        if named_input.is_some() || !self.case.settings.files.is_empty() {
            launch.bounds.disk += tree_size(folder.outside());
        }
        match (&self.case_judge.interactor, self.bench) {
            (Some(interactor), Some(bench)) => self.converse(launch, &folder, interactor, bench, input, answer),
            _ => self.batch(launch, &folder, input),
        }
    }

    fn batch(&self, launch: Launch, folder: &Folder, input: &mut Content) -> Result<Pass, Error> {
        let problem = self.case_judge.problem;
        let stdin = if problem.input_file.is_some() { &mut Content::empty() } else { input };
        let mut execution = Execution::run(self.worker, launch, folder, stdin)?;
        let mut output_file_missing = false;
        if let Some(name) = &problem.output_file {
            let file = folder.open(name).context(|| format!("read the program's {name}"))?;
            let printed = execution.output_size;
            output_file_missing = file.is_none();
            execution = Execution::with_output(execution.stats, file.map_or_else(Content::empty, Into::into))?;
            execution.output_size = execution.output_size.max(printed);
        }
        let ruling = execution
            .fault(self.program, self.terms.limits)
            .unwrap_or_else(|| CheckResult::new(Verdict::Unchecked, ""));
        Ok(Pass { execution, ruling, mismatch: None, transcript: None, output_file_missing })
    }

    fn converse(
        &self,
        launch: Launch,
        folder: &Folder,
        interactor: &Checker,
        (worker, bench): (&Worker<'_>, &Folder),
        input: &mut Content,
        answer: Option<&mut Content>,
    ) -> Result<Pass, Error> {
        lay_out(bench, input, answer)?;

        let mut theirs = interactor.launch(
            bench,
            &self.case.settings.checker_args,
            self.case_judge.problem.tool_limits.unwrap_or(Limits::TOOL),
        )?;
        // When both wait, it has to outlast the program.
        theirs.bounds.cpu += self.terms.stop_at;
        theirs.bounds.wall += launch.bounds.wall;
        let sides = (Side { worker: self.worker, launch, folder }, Side { worker, launch: theirs, folder: bench });
        let talk = interact(sides.0, sides.1, |stats| interactor.ruling(stats, "", bench))?;
        let left = bench.open(checker::OUTPUT).context(|| "read the interactor's output".into())?;
        let output = left.map_or_else(Content::empty, Into::into);
        let execution = Execution { stats: talk.program, output, output_size: talk.transcript.program_bytes };
        let fault = execution.fault(self.program, self.terms.limits);
        let ruling = verdict::of_interaction(fault, talk.ruling, talk.interactor.end, talk.interactor.hung_up);
        Ok(Pass { execution, ruling, mismatch: None, transcript: Some(talk.transcript), output_file_missing: false })
    }
}

impl CaseJudge<'_> {
    /// Rules on an output, by the checkers if there are any, else by comparing it with the answer.
    pub(super) fn rule(
        &self,
        case: &TestCase,
        bench: Option<(&Worker<'_>, &Folder)>,
        input: &mut Content,
        answer: Option<&mut Content>,
        output: &mut Content,
    ) -> Result<(CheckResult, Option<Mismatch>), Error> {
        let Some((worker, folder)) = bench else {
            let Some(answer) = answer else {
                return Ok((CheckResult::new(Verdict::Unchecked, "there is no answer to compare with"), None));
            };
            return Ok(
                match compare(&case.settings.comparison, answer, output).context(|| "compare the output".into())? {
                    Some(mismatch) => (CheckResult::new(Verdict::WrongAnswer, mismatch.to_string()), Some(mismatch)),
                    None => (CheckResult::new(Verdict::Accepted, ""), None),
                },
            );
        };
        let has_answer = answer.is_some();
        lay_out(folder, input, answer)?;
        output.copy_into(folder, checker::OUTPUT)?;
        let ruling = self.consult(case, worker, folder, output)?;
        if !has_answer && self.problem.passes.is_none() {
            // The checker was given an empty answer. Its ruling stands only if a very different answer does not change it.
            let is_accepted = ruling.verdict == Verdict::Accepted;
            let other =
                if is_accepted { &mut Content::Memory(Cursor::new(b"no answer\n"[..].into())) } else { &mut *output };
            other.copy_into(folder, checker::ANSWER)?;
            if self.consult(case, worker, folder, output)?.verdict != ruling.verdict {
                return Ok((
                    CheckResult::new(Verdict::Unchecked, "the checker needs an answer, and there is none"),
                    None,
                ));
            }
        }
        Ok((ruling, None))
    }

    /// Every checker must accept.
    fn consult(
        &self,
        case: &TestCase,
        worker: &Worker<'_>,
        folder: &Folder,
        output: &mut Content,
    ) -> Result<CheckResult, Error> {
        let mut ruling = CheckResult::new(Verdict::Unchecked, "");
        for checker in &self.checkers {
            let launch = checker.launch(
                folder,
                &case.settings.checker_args,
                self.problem.tool_limits.unwrap_or(Limits::TOOL),
            )?;
            let mut run = Execution::run(worker, launch, folder, output)?;
            ruling = checker.ruling(&run.stats, &String::from_utf8_lossy(&run.output.bytes(16 * 1024)?), folder)?;
            if ruling.verdict != Verdict::Accepted {
                break;
            }
        }
        Ok(ruling)
    }
}

fn lay_out(folder: &Folder, input: &mut Content, answer: Option<&mut Content>) -> Result<(), Error> {
    input.copy_into(folder, checker::INPUT)?;
    answer.unwrap_or(&mut Content::empty()).copy_into(folder, checker::ANSWER)
}
