//! The excerpts and hints that explain a case that did not pass.

use super::measurement::{Evidence, RunLimits};
use super::run::{CaseRun, PassRun};
use super::{Content, hint};
use crate::exec::compile::Program;
use crate::exec::process::Level;
use crate::judging::compare::{self, ColouredText};
use crate::model::{Detail, Texts, Verdict};
use std::io;
use std::sync::Arc;

const STDERR_LINES: usize = 8;
/// How much of each text an editor gets. It is small, since hundreds of cases may fail.
const KEPT_BYTES: usize = 32 * 1024;

pub struct Explainer<'a> {
    pub run: &'a CaseRun<'a>,
    pub program: &'a Program,
    pub limits: RunLimits,
    pub sandbox: Level,
    pub keeps_texts: bool,
}

impl Explainer<'_> {
    pub fn explain(
        &self,
        pass: &mut PassRun,
        input: &mut Content,
        mut answer: Option<&mut Content>,
    ) -> io::Result<Evidence> {
        let coloured = ColouredText::read(&pass.execution.stderr(self.program));
        let stderr = &coloured.plain;
        let mut evidence = self.hints(pass, stderr, input.size()? > 0);
        let in_full = self.limits.in_full;
        let excerpt = |text: &mut Content| match in_full {
            Some(max) => compare::whole(text.start()?, max),
            None => compare::head(text.start()?),
        };
        evidence.detail = Detail {
            in_full: in_full.is_some(),
            input: excerpt(input)?,
            stderr: (!stderr.is_empty()).then(|| coloured.excerpt(in_full, STDERR_LINES)),
            transcript: pass.transcript.as_ref().map(|transcript| transcript.excerpt()),
            ..Detail::default()
        };
        if self.keeps_texts {
            evidence.detail.texts = Some(Arc::new(self.texts(pass, input, answer.as_deref_mut(), stderr)?));
        }
        let has_output =
            pass.execution.output_size > 0 || pass.outcome.verdict == Verdict::Unchecked || in_full.is_some();
        let output = &mut pass.execution.output;
        if pass.transcript.is_none() && has_output {
            evidence.detail.output = Some(excerpt(output)?);
        }
        if let (Some(mismatch), Some(answer)) = (&pass.mismatch, answer.as_deref_mut()) {
            let rule = &self.run.case.settings.comparison;
            evidence.detail.diff = Some(compare::diff(rule, mismatch, answer, output)?);
            evidence.detail.answer = in_full.map(|_| excerpt(answer)).transpose()?;
            if evidence.hint.is_none() {
                evidence.hint =
                    compare::hint(rule, mismatch, answer, output)?.map(|hint| hint.worded(&self.run.problem.paths));
            }
        }
        if matches!(pass.outcome.verdict, Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::JudgeError) {
            let mut pasted = hint::pasted_text("the input", input)?;
            // The comparison has its own, tested hint on the answer. A checker cannot give that.
            if let Some(answer) = answer.filter(|_| pasted.is_none() && self.run.space.is_some()) {
                pasted = hint::pasted_text("the answer", answer)?;
            }
            evidence.hint = pasted.into_iter().chain(evidence.hint).reduce(|cause, other| format!("{cause}; {other}"));
        }
        Ok(evidence)
    }

    fn texts(
        &self,
        pass: &mut PassRun,
        input: &mut Content,
        answer: Option<&mut Content>,
        stderr: &str,
    ) -> io::Result<Texts> {
        let max = self.limits.in_full.unwrap_or(KEPT_BYTES);
        let start = |content: &mut Content| compare::text_start(content.start()?, max);
        let has_output = pass.transcript.is_none();
        Ok(Texts {
            input: start(input)?,
            answer: answer.filter(|_| has_output).map(start).transpose()?,
            output: has_output.then(|| start(&mut pass.execution.output)).transpose()?,
            stderr: (!stderr.is_empty()).then(|| compare::text_end(stderr.as_bytes(), max)),
            sanitizer: None,
        })
    }

    fn hints(&self, pass: &PassRun, stderr: &str, has_input: bool) -> Evidence {
        // What explains a wrong answer also explains a difference that could not be checked.
        let verdict = if pass.mismatch.is_some() { Verdict::WrongAnswer } else { pass.outcome.verdict };
        let stats = &pass.execution.stats;
        let denial = self.sandbox.denial_in(stderr);
        let waiting_hint = match &pass.transcript {
            Some(transcript) => transcript
                .suggests_unflushed_output()
                .then_some("it was waiting, not computing; flush the output after every line"),
            None => denial.or(Some("it was asleep or blocked, not computing: a sleep or a deadlock")),
        };
        let mut evidence = Evidence {
            waiting_hint: waiting_hint.map(str::to_owned),
            slowness_hint: hint::debug_output(stats),
            ..Evidence::default()
        };
        let missing_file = self.run.problem.io.output.as_ref().filter(|_| pass.output_file_missing);
        let exception =
            self.program.language.as_ref().filter(|_| !stderr.is_empty()).and_then(|it| it.exception(stderr));
        // Pascal reports a missing file as its error 2.
        let may_be_about_files =
            exception.as_ref().is_none_or(|it| it.to_lowercase().contains("file") || it.ends_with("error 2"));
        let files =
            (verdict != Verdict::Accepted && may_be_about_files).then(|| self.named_files(pass, has_input)).flatten();
        evidence.hint = if let (Verdict::WrongAnswer, Some(name)) = (verdict, missing_file) {
            Some(format!("this problem's output goes to the file {name}, which the program did not write"))
        } else if let Some(denial) = denial.filter(|_| verdict.is_failure()) {
            Some(denial.to_owned())
        } else if verdict == Verdict::RuntimeError
            && let Some(report) = hint::sanitizer(stderr, &self.program.source_names)
        {
            // An open that failed may crash anywhere.
            evidence.hint_is_from_sanitizer = true;
            Some(files.into_iter().fold(report, |report, files| format!("{report}; {files}")))
        } else if files.is_some() {
            files
        } else if let Some(exception) = exception.filter(|_| verdict == Verdict::WrongAnswer) {
            let lead = if stderr.contains("thread") { "a thread ended with" } else { "standard error shows" };
            Some(format!("{lead} {}", compare::clip(&compare::visible(exception.as_bytes()), 300)))
        } else {
            hint::of_end(verdict, stats, self.limits.limits)
        };
        evidence
    }

    fn named_files(&self, pass: &PassRun, has_input: bool) -> Option<String> {
        let io = &self.run.problem.io;
        let ignored_input = pass.execution.ignored_input && has_input && io.input.is_none();
        let written = if io.output.is_none() { &pass.files_left[..] } else { &[] };
        let hint = (ignored_input || !written.is_empty())
            .then(|| hint::named_files(self.program, written, ignored_input))??;
        Some(hint.worded(&self.run.problem.paths))
    }
}
