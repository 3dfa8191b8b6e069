//! Further runs that explain a failure of a program that the user named. None of them changes a verdict.

use super::submission::{Purpose, SubmissionRun, with_sanitizers};
use crate::error::Error;
use crate::exec::compile::Program;
use crate::inputs::multitest;
use crate::judging::case::{Content, Normalize, SanitizerReport};
use crate::judging::compare::{head, texts_match};
use crate::model::{Cause, Data, Event, FailedTest, Limits, MIB, Run, TestCase, Verdict};

/// The largest input, answer and output in which the failed test is looked for.
const MAX_BYTES: u64 = MIB;
/// A slower case would take too long to run again.
const MAX_CPU_MS: f64 = 500.0;
/// As many as the terminal shows in full.
const MAX_CASES: usize = 3;

impl SubmissionRun<'_> {
    /// The first case that ended with a signal, if sanitizers could tell why.
    pub fn crash_to_diagnose(&self, run: &Run) -> Result<Option<usize>, Error> {
        let has_sanitizers = self.store()?.is_some_and(|it| it.program.debug_flags().join(" ").contains("sanitize"));
        let crashed = run.cases.iter().position(|case| case.cause == Some(Cause::Signal));
        Ok(crashed.filter(|_| self.purpose == Purpose::Named && has_sanitizers))
    }

    /// What the sanitizers report on a case.
    pub fn diagnose_crash(&self, case: &TestCase, limits: Limits) -> Result<Option<SanitizerReport>, Error> {
        let context = self.cases.context;
        context.engine.observe(Event::Status("rebuilding with sanitizers, to find the line of the crash".into()));
        let measure = |program: &Program| {
            let judge = context.case_judge()?;
            context.engine.run_shared(|| judge.measure(program, case, with_sanitizers(limits), true))
        };
        let program = context.build_for_debugging(self.source).ok().and_then(Result::ok);
        let report = program.and_then(|program| measure(&program).ok()?.sanitizer_report());
        context.engine.check_cancelled().map(|()| report)
    }

    /// For the first wrong answers, finds which of an input's tests failed.
    pub fn find_failed_tests(&self, run: &mut Run, limits: Limits) -> Result<(), Error> {
        let Some(store) = self.store()?.filter(|_| self.cases.context.problem.kind.is_compared()) else {
            return Ok(());
        };
        let failed = run.cases.iter_mut().zip(self.cases.all()).filter(|(it, _)| it.verdict.is_failure());
        for (result, case) in failed.take(MAX_CASES) {
            if let Some(detail) =
                result.detail.as_mut().filter(|_| result.verdict == Verdict::WrongAnswer && result.cpu_ms < MAX_CPU_MS)
            {
                detail.failed_test = self.failed_test(&store.program, case, limits);
            }
        }
        self.cases.context.engine.check_cancelled()
    }

    /// The parts of the input count as tests only if the program prints the same for each of several when it is alone.
    fn failed_test(&self, program: &Program, case: &TestCase, limits: Limits) -> Option<FailedTest> {
        let (context, open) = (self.cases.context, |data| text_of(Content::open(data, Normalize::All).ok()?.0));
        let output_for = |input: &str| {
            let (case, judge) =
                (TestCase { input: Data::Bytes(input.as_bytes().into()), ..case.clone() }, context.case_judge().ok()?);
            text_of(context.engine.run_shared(|| judge.solve(program, &case, limits)).ok()?.ok()?.output)
        };
        let input = open(&case.input)?;
        let lines: Vec<_> = input.lines().collect();
        let tests = multitest::split(&lines)?;
        let expected = outputs(&open(case.answer.as_ref()?)?, tests.len())?;
        let got = outputs(&output_for(&input)?, tests.len())?;
        let is_same = |a: &str, b: &str| texts_match(&case.settings.comparison, a.as_bytes(), b.as_bytes());
        let failed = (0..tests.len()).find(|&at| !is_same(&expected[at], &got[at]))?;
        let text = |at: usize| lines[tests[at].clone()].join("\n") + "\n";
        let alone = |at: usize| outputs(&output_for(&format!("1\n{}", text(at)))?, 1)?.pop();

        let mut others = vec![0, 1, failed.saturating_sub(1), tests.len() - 1];
        others.sort_unstable();
        others.dedup();
        others.retain(|&at| at != failed);
        let is_independent =
            |&at: &usize| alone(at).is_some_and(|it| is_same(&expected[at], &it) || is_same(&got[at], &it));
        others.iter().all(is_independent).then_some(())?;
        let own = alone(failed)?;
        // The first part of any input gives the same alone, so that proves nothing.
        (others.iter().any(|&at| at > 0) || is_same(&got[failed], &own)).then_some(FailedTest {
            number: failed + 1,
            of: tests.len(),
            line: tests[failed].start + 1,
            input: head(text(failed).as_bytes()).ok()?,
            passes_alone: is_same(&expected[failed], &own),
        })
    }
}

fn text_of(mut content: Content) -> Option<String> {
    String::from_utf8(content.bytes(MAX_BYTES + 1).ok()?).ok().filter(|text| text.len() as u64 <= MAX_BYTES)
}

/// The output of each test, if all have the same number of lines. `Case #3:` loses its number.
fn outputs(text: &str, tests: usize) -> Option<Vec<String>> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let lines: Vec<_> = lines
        .map(|line| line.strip_prefix("Case ").and_then(|it| it.split_once(':')).map_or(line, |it| it.1))
        .collect();
    let each = Some(lines.len() / tests).filter(|each| *each > 0 && lines.len().is_multiple_of(tests))?;
    Some(lines.chunks(each).map(|lines| lines.join("\n")).collect())
}
