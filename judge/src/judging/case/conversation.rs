//! A program and the user, who types its input while it runs.

use super::evidence::Explainer;
use super::interaction::Side;
use super::measurement::{Measurement, RunLimits};
use super::run::PassRun;
use super::{CaseJudge, Content, Execution};
use crate::error::{Error, IoContext};
use crate::exec::compile::Program;
use crate::exec::process::RunStats;
use crate::judging::checker::CheckResult;
use crate::model::{TestCase, Verdict};
use std::io::{PipeWriter, Read};
use std::time::Duration;

/// The user may think for as long as this.
const PATIENCE: Duration = Duration::from_secs(24 * 3600);

pub trait Player {
    /// The program has started. What is written to `input` reaches it, and dropping that ends its input.
    fn start(&mut self, input: PipeWriter);

    /// The program has printed this.
    fn hear(&mut self, output: &[u8]);

    /// The program has ended. Returns all that it was sent.
    fn finish(&mut self) -> Result<Vec<u8>, Error>;
}

impl CaseJudge<'_> {
    /// Of `case`, only the settings are used. Also returns the input that the player gave.
    pub fn converse(
        &self,
        program: &Program,
        case: &TestCase,
        limits: RunLimits,
        player: &mut dyn Player,
    ) -> Result<(Measurement, Vec<u8>), Error> {
        let (worker, run) = (self.runner.worker()?, self.start(case)?);
        let folder = worker.folder()?;
        let mut launch = run.launch(program, limits, &folder, &mut Content::empty())?;
        launch.bounds.wall = PATIENCE;
        let (mut from_program, to_program) = Side { worker: &worker, launch, folder: &folder }.start(None)?;
        player.start(to_program);
        let (mut chunk, mut output_size) = (vec![0; 64 * 1024], 0);
        while let Ok(length @ 1..) = from_program.read(&mut chunk) {
            player.hear(&chunk[..length]);
            output_size += length as u64;
            if output_size > limits.limits.output {
                worker.stop();
            }
        }
        // Waiting for the user is no fault of the program's.
        let stats = RunStats { asleep: Duration::ZERO, ..worker.finish()? };
        let typed = player.finish()?;
        let execution = Execution { stats, output: Content::empty(), output_size, ignored_input: false };
        let outcome = execution.failure(program, limits.limits).unwrap_or(CheckResult::new(Verdict::Unchecked, ""));
        let mut pass = PassRun::new(execution, outcome);
        let explainer = Explainer { run: &run, program, limits, sandbox: self.runner.level(), keeps_texts: false };
        let evidence = explainer.explain(&mut pass, &mut Content::of_bytes(typed.clone()), None);
        let mut evidence = evidence.context(|| "read the evidence".into())?;
        // The player has seen it already.
        evidence.detail.output = None;
        Ok((Measurement { passes: vec![pass.record()], evidence: Some(Box::new(evidence)) }, typed))
    }
}
