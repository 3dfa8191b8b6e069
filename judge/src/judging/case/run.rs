//! One pass of a case: the program runs, and its output is checked.

use super::interaction::{Side, Transcript, interact};
use super::measurement::{Pass, RunLimits};
use super::{Content, Execution, verdict};
use crate::error::{Error, IoContext};
use crate::exec::compile::Program;
use crate::exec::process::{End, Folder, Launch, Worker, copy_tree, tree_size};
use crate::judging::checker::{self, CheckResult, Checker};
use crate::judging::compare::{Mismatch, compare};
use crate::model::{Problem, TestCase, Verdict};

/// A finished pass, with the data that its evidence is taken from.
pub struct PassRun {
    pub execution: Execution,
    pub outcome: CheckResult,
    pub interactor_hung: bool,
    pub mismatch: Option<Mismatch>,
    pub transcript: Option<Transcript>,
    /// The problem names an output file, and the program did not write it.
    pub output_file_missing: bool,
}

impl PassRun {
    fn new(execution: Execution, outcome: CheckResult) -> Self {
        Self {
            execution,
            outcome,
            interactor_hung: false,
            mismatch: None,
            transcript: None,
            output_file_missing: false,
        }
    }

    pub fn record(&self) -> Pass {
        Pass { usage: self.execution.usage(), outcome: self.outcome.clone(), interactor_hung: self.interactor_hung }
    }
}

/// Where the checkers and the interactor run. A worker of their own keeps the answer out of the program's namespace.
pub struct CheckerSpace<'a> {
    pub folder: Folder,
    pub worker: Worker<'a>,
}

/// What stays the same through the passes of a case.
pub struct CaseRun<'a> {
    pub problem: &'a Problem,
    pub case: &'a TestCase,
    pub checkers: &'a [Checker],
    pub interactor: Option<&'a Checker>,
    /// `None` if the output is only compared.
    pub space: Option<CheckerSpace<'a>>,
}

impl CaseRun<'_> {
    /// Leaves the output unchecked, unless there is an interactor.
    pub fn execute(
        &self,
        program: &Program,
        limits: RunLimits,
        worker: &Worker<'_>,
        input: &mut Content,
        answer: Option<&mut Content>,
    ) -> Result<PassRun, Error> {
        let (folder, settings) = (worker.folder()?, &self.case.settings);
        for files in &settings.files {
            copy_tree(files, folder.outside()).context(|| format!("copy {}", files.display()))?;
        }
        let named_input = self.problem.io.input.as_ref().filter(|_| self.interactor.is_none());
        named_input.map(|name| input.copy_into(&folder, name)).transpose()?;
        let mut launch = Launch { bounds: limits.bounds(), ..program.launch(&settings.args, limits.limits) };
        if named_input.is_some() || !settings.files.is_empty() {
            launch.bounds.disk += tree_size(folder.outside());
        }
        let side = Side { worker, launch, folder: &folder };
        match self.interactor.zip(self.space.as_ref()) {
            Some((interactor, space)) => {
                write_case_files(&space.folder, input, answer)?;
                self.run_interactive(program, limits, side, interactor, space)
            }
            None => self.run_batch(program, limits, side, input),
        }
    }

    fn run_batch(
        &self,
        program: &Program,
        limits: RunLimits,
        side: Side<'_>,
        input: &mut Content,
    ) -> Result<PassRun, Error> {
        let io = &self.problem.io;
        let stdin = if io.input.is_some() { &mut Content::empty() } else { input };
        let mut execution = Execution::run(side.worker, side.launch, side.folder, stdin)?;
        let mut output_file_missing = false;
        if let Some(name) = &io.output {
            let file = side.folder.open(name).context(|| format!("read the program's {name}"))?;
            let printed = execution.output_size;
            output_file_missing = file.is_none();
            execution = Execution::with_output(execution.stats, file.map_or_else(Content::empty, Into::into))?;
            execution.output_size = execution.output_size.max(printed);
        }
        let outcome = execution.failure(program, limits.limits).unwrap_or(CheckResult::new(Verdict::Unchecked, ""));
        Ok(PassRun { output_file_missing, ..PassRun::new(execution, outcome) })
    }

    fn run_interactive(
        &self,
        program: &Program,
        limits: RunLimits,
        side: Side<'_>,
        interactor: &Checker,
        CheckerSpace { worker, folder }: &CheckerSpace<'_>,
    ) -> Result<PassRun, Error> {
        let mut launch = self.launch(interactor, folder)?;
        // When both wait, the program must be stopped first.
        launch.bounds.cpu += side.launch.bounds.cpu;
        launch.bounds.wall += side.launch.bounds.wall;
        let ended = interact(side, Side { worker, launch, folder }, |stats| interactor.read_result(stats, "", folder))?;
        let written = folder.open(checker::OUTPUT).context(|| "read the interactor's output".into())?;
        let output = written.map_or_else(Content::empty, Into::into);
        let execution = Execution { stats: ended.program, output, output_size: ended.transcript.program_bytes };
        let interactor_hung = matches!(ended.interactor.end, End::Stopped(_));
        let failure = execution.failure(program, limits.limits);
        let outcome = verdict::of_interaction(failure, ended.result, interactor_hung, ended.interactor.input_closed);
        Ok(PassRun { interactor_hung, transcript: Some(ended.transcript), ..PassRun::new(execution, outcome) })
    }

    /// Checks an output with the checkers if there are any, and otherwise compares it with the answer.
    pub fn check(
        &self,
        input: &mut Content,
        answer: Option<&mut Content>,
        output: &mut Content,
    ) -> Result<(CheckResult, Option<Mismatch>), Error> {
        let Some(space) = &self.space else { return self.compare(answer, output) };
        let has_answer = answer.is_some();
        write_case_files(&space.folder, input, answer)?;
        output.copy_into(&space.folder, checker::OUTPUT)?;
        let result = self.run_checkers(space, output)?;
        if !has_answer && self.problem.kind.max_passes().is_none() {
            // The checker was given an empty answer. Its result counts only if a very different answer gives the same.
            let is_accepted = result.verdict == Verdict::Accepted;
            let other = if is_accepted { &mut Content::of_bytes(*b"no answer\n") } else { &mut *output };
            other.copy_into(&space.folder, checker::ANSWER)?;
            if self.run_checkers(space, output)?.verdict != result.verdict {
                return Ok((
                    CheckResult::new(Verdict::Unchecked, "the checker needs an answer, and there is none"),
                    None,
                ));
            }
        }
        Ok((result, None))
    }

    fn compare(
        &self,
        answer: Option<&mut Content>,
        output: &mut Content,
    ) -> Result<(CheckResult, Option<Mismatch>), Error> {
        let Some(answer) = answer else {
            return Ok((CheckResult::new(Verdict::Unchecked, "there is no answer to compare with"), None));
        };
        Ok(match compare(&self.case.settings.comparison, answer, output).context(|| "compare the output".into())? {
            Some(mismatch) => (CheckResult::new(Verdict::WrongAnswer, mismatch.to_string()), Some(mismatch)),
            None => (CheckResult::new(Verdict::Accepted, ""), None),
        })
    }

    /// Every checker must accept.
    fn run_checkers(&self, space: &CheckerSpace<'_>, output: &mut Content) -> Result<CheckResult, Error> {
        let mut result = CheckResult::new(Verdict::Unchecked, "");
        for checker in self.checkers {
            let mut run = Execution::run(&space.worker, self.launch(checker, &space.folder)?, &space.folder, output)?;
            let stdout = run.output.bytes(16 * 1024)?;
            result = checker.read_result(&run.stats, &String::from_utf8_lossy(&stdout), &space.folder)?;
            if result.verdict != Verdict::Accepted {
                break;
            }
        }
        Ok(result)
    }

    fn launch(&self, checker: &Checker, folder: &Folder) -> Result<Launch, Error> {
        checker.launch(folder, &self.case.settings.checker_args, self.problem.conventions.checker_limits)
    }
}

fn write_case_files(folder: &Folder, input: &mut Content, answer: Option<&mut Content>) -> Result<(), Error> {
    input.copy_into(folder, checker::INPUT)?;
    answer.unwrap_or(&mut Content::empty()).copy_into(folder, checker::ANSWER)
}
