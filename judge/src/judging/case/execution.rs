//! One run of one program, before anything is checked.

use super::Content;
use super::measurement::Usage;
use super::verdict::{RuntimeReport, failure, timeout};
use crate::error::{Error, IoContext};
use crate::exec::compile::Program;
use crate::exec::process::{End, Folder, Input, Launch, RunStats, Worker, anonymous_file};
use crate::judging::checker::CheckResult;
use crate::judging::compare::{clip, visible};
use crate::model::Limits;
use std::os::fd::AsFd;

pub struct Execution {
    pub stats: RunStats,
    pub output: Content,
    pub output_size: u64,
    /// It read nothing from the descriptor of its standard input. This is not known of a large input.
    pub ignored_input: bool,
}

impl Execution {
    pub fn run(worker: &Worker<'_>, launch: Launch, folder: &Folder, input: &mut Content) -> Result<Self, Error> {
        let output = anonymous_file().context(|| "make a buffer for the output".into())?;
        let (stats, ignored_input) = input.as_input(|input| {
            let descriptor = if let Input::Open(descriptor) = input { Some(descriptor) } else { None };
            worker.start(launch, folder, input, output.as_fd(), None)?;
            Ok((worker.finish()?, descriptor.is_some_and(|it| rustix::fs::tell(it) == Ok(0))))
        })?;
        Ok(Self { ignored_input, ..Self::with_output(stats, output.into())? })
    }

    pub(super) fn with_output(stats: RunStats, mut output: Content) -> Result<Self, Error> {
        Ok(Self {
            stats,
            output_size: output.size().context(|| "measure the output".into())?,
            output,
            ignored_input: false,
        })
    }

    pub(super) fn usage(&self) -> Usage {
        Usage::new(&self.stats, self.output_size)
    }

    /// How the run failed, whatever the time limit is.
    pub(super) fn failure(&self, program: &Program, limits: Limits) -> Option<CheckResult> {
        let mut runtime = RuntimeReport::default();
        if let Some(language) = program.language.as_ref().filter(|_| self.stats.end != End::Exited(0)) {
            let stderr = self.stderr(program);
            runtime.exception = language.exception(&stderr).map(|exception| clip(&visible(exception.as_bytes()), 300));
            runtime.out_of_memory = language.ran_out_of_memory(&stderr);
        }
        failure(&self.usage(), &runtime, limits)
    }

    /// How a generator or a grader failed, if it did.
    pub fn tool_failure(&self, program: &Program, limits: Limits) -> Option<String> {
        timeout(&self.usage(), limits).or_else(|| self.failure(program, limits)).map(|failure| failure.message)
    }

    /// Names the program's files as the user knows them.
    pub fn stderr(&self, program: &Program) -> String {
        program.shown(&String::from_utf8_lossy(&self.stats.stderr))
    }
}
