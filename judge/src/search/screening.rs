//! Warm runs for a search. They pick out the few inputs that deserve ordinary runs, and nothing that they give may be
//! reported or saved.

use super::case::NewCase;
use super::error::SearchError;
use super::jury::Jury;
use super::trusted::{Solved, Unsolved};
use crate::engine::{MAX_WARM_INPUT, WarmRequest};
use crate::exec::compile::Program;
use crate::exec::process::{ServerEnd, ServerReply};
use crate::judging::checker::CheckResult;
use crate::model::{CaseResult, Data, GeneratorOutput, Limits, Recipe, TestCase, Verdict, milliseconds};
use std::sync::Arc;
use std::time::Duration;

/// Where an ordinary run follows a late one, the warm run is stopped after this long. That covers a JVM's first run.
const GIVE_UP_AFTER: Duration = Duration::from_millis(400);

impl Jury<'_> {
    /// Like `judge`, but a result with no failure may be from a warm run. So its time is only an estimate.
    pub fn screen(&self, program: &Arc<Program>, case: &NewCase) -> Result<CaseResult, SearchError> {
        self.unless_cleared(program, &case.to_test_case(), || self.judge(program, case))
    }

    /// Like `screen`, but an output that earns too few points is still accepted.
    pub fn screen_ignoring_points(&self, program: &Arc<Program>, case: &TestCase) -> Result<CaseResult, SearchError> {
        self.unless_cleared(program, case, || self.judge_ignoring_points(program, case))
    }

    fn unless_cleared(
        &self,
        program: &Arc<Program>,
        case: &TestCase,
        judge: impl FnOnce() -> Result<CaseResult, SearchError>,
    ) -> Result<CaseResult, SearchError> {
        let Some(warm) = self.judge_warm(program, case)? else { return judge() };
        if !warm.verdict.is_failure() && !warm.is_other_answer() {
            return Ok(warm);
        }
        let ordinary = judge()?;
        if ordinary.verdict != warm.verdict {
            self.warm.retire(program);
        }
        Ok(ordinary)
    }

    /// The result of a warm run that has ended by itself, if there is one.
    pub fn judge_warm(&self, program: &Arc<Program>, case: &TestCase) -> Result<Option<CaseResult>, SearchError> {
        let reply = self.run_warm(program, case, self.limits_of(program), GIVE_UP_AFTER)?;
        self.unless_late(program, reply).map_or(Ok(None), |reply| self.check_reply(case, reply))
    }

    /// The result of a warm run that is stopped at `time`, if there is one.
    pub fn glance_warm(
        &self,
        program: &Arc<Program>,
        case: &TestCase,
        time: Duration,
    ) -> Result<Option<CaseResult>, SearchError> {
        let limits = self.limits_of(program);
        if time >= limits.time {
            // Only an ordinary run can show that the real limit is exceeded.
            return self.judge_warm(program, case);
        }
        self.run_warm(program, case, limits, time)?.map_or(Ok(None), |reply| self.check_reply(case, reply))
    }

    /// The answer or the crash of a warm run of the trusted solution, if there is one.
    pub fn solve_warm(&self, case: &NewCase) -> Result<Option<Solved>, SearchError> {
        let Some(program) = self.trusted.as_ref().map(|trusted| &trusted.program) else { return Ok(None) };
        let reply = self.run_warm(program, &case.to_test_case(), self.trusted_limits(program), GIVE_UP_AFTER)?;
        let Some(ServerReply { end, output, cpu, .. }) = self.unless_late(program, reply) else { return Ok(None) };
        Ok(Some(if end == ServerEnd::Finished {
            Solved { case: NewCase { answer: Some(output.into()), ..case.clone() }, unsolved: None, cpu }
        } else {
            let crash = CaseResult { verdict: Verdict::RuntimeError, ..CaseResult::default() };
            Solved { case: case.clone(), unsolved: Some(Unsolved::Failed(crash)), cpu }
        }))
    }

    /// What a generator prints in a warm run, if there is one and it finishes.
    pub(super) fn generate_warm(&self, recipe: &Recipe) -> Result<Option<Vec<u8>>, SearchError> {
        if recipe.from_spec.is_some() || recipe.output != GeneratorOutput::Stdout {
            return Ok(None);
        }
        let Ok(program) = &self.context.build_generator(&recipe.generator)? else { return Ok(None) };
        let limits = Limits { time: self.problem.conventions.generator_time, ..Limits::TOOL };
        let (input, args) = (&Arc::default(), &recipe.arguments());
        let reply =
            self.warm.run(self.context, WarmRequest { program, input, args, limits, stop_at: GIVE_UP_AFTER })?;
        let finished = self.unless_late(program, reply).filter(|reply| reply.end == ServerEnd::Finished);
        Ok(finished.map(|reply| reply.output))
    }

    /// Gives the trusted solution only ordinary runs from now on.
    pub fn retire_warm_trusted(&self) {
        self.trusted.iter().for_each(|trusted| self.warm.retire(&trusted.program));
    }

    fn run_warm(
        &self,
        program: &Arc<Program>,
        case: &TestCase,
        limits: Limits,
        stop_at: Duration,
    ) -> Result<Option<ServerReply>, SearchError> {
        let (problem, settings) = (self.problem, &case.settings);
        let uses_files = problem.io.input.is_some() || problem.io.output.is_some() || !settings.files.is_empty();
        let is_plain = problem.kind.checks_output_files() && !problem.conventions.needs_score && !uses_files;
        if !program.has_server() || !is_plain {
            return Ok(None);
        }
        let input = &self.context.case_judge()?.input(case)?.bytes(MAX_WARM_INPUT + 1)?.into();
        Ok(self.warm.run(self.context, WarmRequest { program, input, args: &settings.args, limits, stop_at })?)
    }

    fn unless_late(&self, program: &Program, reply: Option<ServerReply>) -> Option<ServerReply> {
        if let Some(ServerReply { end: ServerEnd::Late, cpu, .. }) = reply {
            self.warm.add_waste(program, cpu);
            return None;
        }
        reply
    }

    /// `None` if the checker fails or gives points, which only an ordinary result accounts for.
    fn check_reply(&self, case: &TestCase, reply: ServerReply) -> Result<Option<CaseResult>, SearchError> {
        let CheckResult { verdict, cause, points, .. } = match reply.end {
            ServerEnd::Finished => self.context.check_afresh(case, &Data::Bytes(reply.output.into()))?,
            ServerEnd::Crashed => CheckResult::new(Verdict::RuntimeError, ""),
            ServerEnd::Late => CheckResult::new(Verdict::TimeLimit, ""),
        };
        let (cpu_ms, memory_kib) = (milliseconds(reply.cpu), reply.memory / 1024);
        let result = CaseResult { verdict, cause, cpu_ms, memory_kib, ..CaseResult::default() };
        Ok((verdict != Verdict::JudgeError && points.is_none()).then_some(result))
    }
}
