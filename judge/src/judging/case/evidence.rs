//! Turns a finished pass into a result that says why.

use super::pass::{CaseRun, Pass};
use super::{Content, hint};
use crate::exec::process::{End, Stop};
use crate::judging::compare;
use crate::model::{CaseResult, Data, Detail, Verdict};
use std::io;
use std::time::Duration;

const STDERR_LINES: usize = 8;

impl CaseRun<'_> {
    pub fn result(&self, pass: &Pass) -> CaseResult {
        let (stats, ruling) = (&pass.execution.stats, &pass.ruling);
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        let passed = ruling.verdict == Verdict::Accepted;
        CaseResult {
            name: self.case.name.clone(),
            verdict: ruling.verdict,
            cpu_ms: milliseconds(stats.cpu),
            wall_ms: milliseconds(stats.wall),
            memory_kib: stats.memory / 1024,
            message: match (ruling.verdict, ruling.message.is_empty()) {
                (Verdict::WrongAnswer, true) => "rejected, with no message".into(),
                _ => ruling.message.clone(),
            },
            hint: passed.then(|| hint::near_limit(stats, pass.execution.output_size, self.terms.limits)).flatten(),
            points: ruling.points,
            ..CaseResult::default()
        }
    }

    /// Adds the hint and the evidence for a case that did not pass.
    pub fn explain(
        &self,
        result: &mut CaseResult,
        pass: &mut Pass,
        input: &mut Content,
        answer: Option<&mut Content>,
    ) -> io::Result<()> {
        let (problem, rule) = (self.case_judge.problem, &self.case.settings.comparison);
        let stderr = pass.execution.stderr(self.program);
        let mut detail = Detail {
            input_path: match &self.case.input {
                Data::File(path) => Some(problem.shown(path).display().to_string()),
                _ => None,
            },
            input: compare::head(input.start()?)?,
            stderr: (!stderr.is_empty()).then(|| compare::tail(stderr.as_bytes(), STDERR_LINES)),
            transcript: pass.transcript.as_ref().map(|transcript| transcript.excerpt()),
            ..Detail::default()
        };
        result.hint = self.hint(pass);
        let output = &mut pass.execution.output;
        if let (Some(mismatch), Some(answer)) = (&pass.mismatch, answer) {
            detail.diff = Some(compare::diff(rule, mismatch, answer, output)?);
            if result.hint.is_none() {
                result.hint = compare::hint(rule, mismatch, answer, output)?;
            }
        } else if pass.transcript.is_none() && (pass.execution.output_size > 0 || result.verdict == Verdict::Unchecked)
        {
            detail.output = Some(compare::head(output.start()?)?);
        }
        result.detail = Some(Box::new(detail));
        Ok(())
    }

    fn hint(&self, pass: &Pass) -> Option<String> {
        let (verdict, stats) = (pass.ruling.verdict, &pass.execution.stats);
        if let (Verdict::WrongAnswer, true, Some(name)) =
            (verdict, pass.output_file_missing, &self.case_judge.problem.output_file)
        {
            return Some(format!("this problem's output goes to the file {name}, which the program did not write"));
        }
        if let (Verdict::TimeLimit, End::Stopped(Stop::Wall), Some(transcript)) = (verdict, stats.end, &pass.transcript)
        {
            return transcript
                .suggests_unflushed_output()
                .then(|| "it was waiting, not computing; flush the output after every line".into());
        }
        let denial = self.case_judge.runner.level().denial_in(&String::from_utf8_lossy(&stats.stderr));
        denial
            .filter(|_| verdict.is_failure())
            .map(str::to_owned)
            .or_else(|| hint::of_end(verdict, stats, self.program, self.terms.limits))
    }
}
