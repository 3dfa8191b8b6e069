//! One pass of a case: the program runs, and its output is checked.

use super::checking::{CheckerSpace, compare_output};
use super::interaction::{Side, Transcript, interact};
use super::measurement::{Pass, RunLimits};
use super::{Content, Execution, verdict};
use crate::error::{Error, IoContext};
use crate::exec::compile::Program;
use crate::exec::process::{End, Folder, Launch, RunStats, Worker, tree_size};
use crate::judging::checker::{self, CheckResult, Checker, Remark};
use crate::judging::compare::Mismatch;
use crate::model::{Cause, Problem, TestCase, Verdict, show_duration};

/// A finished pass, with the data that its evidence is taken from.
pub struct PassRun {
    pub execution: Execution,
    pub outcome: CheckResult,
    pub interactor_hung: bool,
    pub mismatch: Option<Mismatch>,
    pub transcript: Option<Transcript>,
    /// The problem names an output file, and the program did not write it.
    pub output_file_missing: bool,
    /// The names in its working folder, if it printed nothing.
    pub files_left: Vec<String>,
}

impl PassRun {
    pub fn new(execution: Execution, outcome: CheckResult) -> Self {
        Self {
            execution,
            outcome,
            interactor_hung: false,
            mismatch: None,
            transcript: None,
            output_file_missing: false,
            files_left: Vec::new(),
        }
    }

    pub fn record(&self) -> Pass {
        Pass { usage: self.execution.usage(), outcome: self.outcome.clone(), interactor_hung: self.interactor_hung }
    }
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
        let folder = worker.folder()?;
        let side = Side { worker, launch: self.launch(program, limits, &folder, input)?, folder: &folder };
        match self.interactor.zip(self.space.as_ref()) {
            Some((interactor, space)) => {
                space.write_case(input, answer)?;
                self.run_interactive(program, limits, side, interactor, space)
            }
            None => self.run_batch(program, limits, side, input),
        }
    }

    /// Fills the program's working folder, and says how to start it there.
    pub fn launch(
        &self,
        program: &Program,
        limits: RunLimits,
        folder: &Folder,
        input: &mut Content,
    ) -> Result<Launch, Error> {
        let settings = &self.case.settings;
        let has_own_files = program.copy_files_into(folder, self.problem.io.output.as_deref().as_slice())?;
        settings.files.iter().try_for_each(|files| folder.copy_from(files))?;
        let named_input = self.problem.io.input.as_ref().filter(|_| self.interactor.is_none());
        named_input.map(|name| input.copy_into(folder, name)).transpose()?;
        if self.problem.conventions.forbids_writing {
            let output = self.problem.io.output.as_deref();
            folder.make_read_only(output).context(|| "make the working folder read-only".into())?;
        }
        let mut launch = Launch { bounds: limits.bounds(), ..program.launch(&settings.args, limits.limits) };
        if has_own_files || named_input.is_some() || !settings.files.is_empty() {
            launch.bounds.disk += tree_size(folder.outside());
        }
        Ok(launch)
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
            let (printed, ignored_input) = (execution.output_size, execution.ignored_input);
            output_file_missing = file.is_none();
            execution = Execution::with_output(execution.stats, file.map_or_else(Content::empty, Into::into))?;
            (execution.output_size, execution.ignored_input) = (execution.output_size.max(printed), ignored_input);
        }
        let outcome = execution.failure(program, limits.limits).unwrap_or(CheckResult::new(Verdict::Unchecked, ""));
        let entries = (execution.output_size == 0).then(|| side.folder.outside().read_dir().ok()).flatten();
        let files_left =
            entries.into_iter().flatten().flatten().take(20).flat_map(|it| it.file_name().into_string()).collect();
        Ok(PassRun { output_file_missing, files_left, ..PassRun::new(execution, outcome) })
    }

    fn run_interactive(
        &self,
        program: &Program,
        limits: RunLimits,
        side: Side<'_>,
        interactor: &Checker,
        space @ CheckerSpace { worker, folder, .. }: &CheckerSpace<'_>,
    ) -> Result<PassRun, Error> {
        let mut launch = space.launch(interactor)?;
        // When both wait, the program must be stopped first.
        launch.bounds.cpu += side.launch.bounds.cpu;
        launch.bounds.wall += side.launch.bounds.wall;
        let read_result = |stats: &RunStats| {
            let result = interactor.read_result(stats, "", folder)?;
            let hides_verdict = interactor.remark(&result, stats, "") == Remark::Verdict;
            Ok(if hides_verdict { interactor.other_protocol(stats, "") } else { result })
        };
        let ended = interact(side, Side { worker, launch, folder }, limits.in_full, read_result)?;
        interactor.program.check_intact()?;
        let is_endless = ended.is_endless();
        let written = folder.open(checker::OUTPUT).context(|| "read the interactor's output".into())?;
        let output = written.map_or_else(Content::empty, Into::into);
        let execution = Execution {
            stats: ended.program,
            output,
            output_size: ended.transcript.program_bytes,
            ignored_input: false,
        };
        let interactor_hung = matches!(ended.interactor.end, End::Stopped(_)) && !is_endless;
        let outcome = if is_endless {
            let message = format!("was still asking the interactor after {}", show_duration(ended.interactor.wall));
            CheckResult::new(Verdict::TimeLimit, message).with_cause(Cause::Endless)
        } else {
            let failure = execution.failure(program, limits.limits);
            verdict::of_interaction(failure, ended.result, interactor_hung, ended.interactor.input_closed)
        };
        Ok(PassRun { interactor_hung, transcript: Some(ended.transcript), ..PassRun::new(execution, outcome) })
    }

    pub fn check(
        &self,
        input: &mut Content,
        answer: Option<&mut Content>,
        output: &mut Content,
    ) -> Result<(CheckResult, Option<Mismatch>), Error> {
        match &self.space {
            Some(space) => Ok((space.check(input, answer, output)?, None)),
            None => compare_output(self.case, answer, output),
        }
    }
}
