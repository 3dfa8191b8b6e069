//! Runs the programs of each problem, and explains their failures.

use super::options::Options;
use super::rule::RunRule;
use super::shard::{self, Part};
use super::targets::Entry;
use crate::commands::diagnostics;
use crate::commands::shard::Assignment;
use crate::engine::{Answers, CaseSet, Engine, Job, ProblemContext, Purpose, Queue, SubmissionRun, time_limit};
use crate::error::Error;
use crate::judging::case::RunLimits;
use crate::model::{
    CaseResult, Code, Event, Finding, Limits, NotChecked, Problem, Run, Severity, Source, TimeLimit, Verdict,
};
use std::path::Path;
use std::sync::OnceLock;

/// One problem, with what is to be judged on it.
pub struct Plan<'a> {
    pub context: ProblemContext<'a>,
    pub entries: Vec<Entry>,
    pub against: Option<Source>,
    pub assignment: Assignment,
    /// As in `RunLimits`.
    pub in_full: Option<usize>,
}

struct Prepared<'a> {
    plan: &'a Plan<'a>,
    cases: CaseSet<'a>,
    limits: Limits,
    findings: Vec<Finding>,
    /// The cases of this shard, if the problem is split.
    own_cases: Option<Vec<bool>>,
    junk_finding: OnceLock<Result<Option<Finding>, Error>>,
}

impl Prepared<'_> {
    /// The finding that the checker accepts junk, if it does. It is tried when the first case passes.
    fn junk_finding(&self) -> Result<Option<Finding>, Error> {
        let context = &self.plan.context;
        let cases = self.cases.all().iter().chain(&context.problem.unselected);
        self.junk_finding.get_or_init(|| context.junk_finding(cases, self.limits)).clone()
    }

    /// Shows a result before its run has ended, unless it may yet change.
    fn announce(&self, source: &Source, result: &CaseResult) -> Result<(), Error> {
        let ProblemContext { engine, problem, .. } = self.plan.context;
        let needs_points = problem.scoring.is_scored() && !problem.kind.is_compared();
        let may_change = result.verdict == Verdict::Accepted
            && (result.points.is_some() || needs_points || self.junk_finding()?.is_some());
        if !may_change {
            let (problem, program) = (problem.name.clone(), source.name.clone());
            engine.observe(Event::Judged { problem, program, result: Box::new(result.clone()) });
        }
        Ok(())
    }
}

/// One entry of one problem.
struct Judged<'a> {
    problem: &'a Prepared<'a>,
    submission: SubmissionRun<'a>,
    limits: Limits,
    /// The index of its part, and of its run in that.
    place: [usize; 2],
}

impl Judged<'_> {
    fn announce_diagnostics(&self, run: &Run) {
        diagnostics::announce(&self.problem.plan.context, self.submission.source, run);
    }
}

/// One part for each plan. A problem that cannot be prepared is an error only if it `is_single`.
pub fn judge_all(
    engine: &Engine,
    plans: &[Plan<'_>],
    options: &Options,
    is_single: bool,
    on_verdicts: &mut dyn FnMut(&[Part]) -> Result<(), Error>,
) -> Result<Vec<Part>, Error> {
    let mut parts: Vec<_> = plans.iter().map(|plan| Part::new(&plan.context.problem.name)).collect();
    let mut prepared = Vec::new();
    for (index, (plan, part)) in plans.iter().zip(&mut parts).enumerate() {
        match prepare(plan) {
            Ok(problem) => prepared.extend(problem.map(|problem| (index, problem))),
            Err(error) if is_single || matches!(error, Error::Cancelled) => return Err(error),
            Err(error) => part.not_checked.push(NotChecked::whole_problem(&plan.context.problem.name, &error)),
        }
    }
    let (purpose, mut all) = (if options.debug { Purpose::Debug } else { Purpose::Named }, Vec::new());
    for (part, problem) in &prepared {
        parts[*part].scoring = problem.own_cases.as_ref().map(|_| problem.plan.context.problem.scoring.clone());
        parts[*part].findings.clone_from(&problem.findings);
        for (run, entry) in problem.plan.entries.iter().enumerate() {
            let submission = SubmissionRun::new(&problem.cases, &entry.source, purpose);
            all.push(Judged { problem, limits: submission.limits(problem.limits), submission, place: [*part, run] });
        }
    }
    let mut crashes = Vec::new();
    let mut results = run_cases(engine, &all, options)?;
    for (part, problem) in &prepared {
        let own = all.iter().zip(&mut results).filter(|(judged, _)| judged.place[0] == *part);
        let finding = withdraw_unchecked_passes(problem, own.flat_map(|(_, results)| results))?;
        parts[*part].findings.extend(finding);
    }
    for (judged, run) in all.iter().zip(grade(engine, &all, results)?) {
        crashes.extend(judged.submission.crash_to_diagnose(&run)?.map(|case| (judged, case)));
        judged.announce_diagnostics(&run);
        parts[judged.place[0]].runs.push(run);
    }
    // The note explains the unchecked cases, so it is noise where there are none.
    for part in parts.iter_mut().filter(|part| !part.runs.iter().any(Run::has_other_answer)) {
        part.findings.retain(|finding| finding.code != Code::SeveralAnswers);
    }
    if !crashes.is_empty() || engine.compiler.has_deferred_headers() {
        on_verdicts(&parts)?;
    }
    let diagnose = |(judged, case): (&Judged<'_>, usize)| {
        judged.submission.diagnose_crash(&judged.problem.cases.all()[case], judged.limits)
    };
    for (&(judged, case), report) in crashes.iter().zip(engine.each(crashes.len(), |at| diagnose(crashes[at]))?) {
        if let Some(report) = report {
            let run = &mut parts[judged.place[0]].runs[judged.place[1]];
            report.explain(&mut run.cases[case]);
            judged.announce_diagnostics(run);
        }
    }
    Ok(parts)
}

/// `None` if this shard has no case of the problem.
fn prepare<'a>(plan: &'a Plan<'a>) -> Result<Option<Prepared<'a>>, Error> {
    let (context, problem) = (&plan.context, plan.context.problem);
    if matches!(plan.assignment, Assignment::Nothing) {
        return Ok(None);
    }
    if problem.cases.is_empty() {
        return Err(no_cases(problem));
    }
    if plan.entries.is_empty() {
        let help = "name a program, as in `judge run sol.cpp`";
        return Err(Error::Usage(format!("{} has no reference solution; {help}", problem.name)));
    }
    context.check_found_checker()?;
    let mut cases = CaseSet::selected(context)?;
    let (limits, derivation) = time_limit::determine(context)?;
    let answers = plan.against.as_ref().map_or(Answers::Missing(problem.programs.reference.as_ref()), Answers::All);
    let unanswered = cases.add_answers(answers, TimeLimit::Fixed(limits.time))?;
    let mismatches = cases.hash_mismatches.iter().map(|finding| finding.clone().with_severity(Severity::Warning));
    let findings = problem.findings.iter().cloned().chain(derivation).chain(unanswered).chain(mismatches);
    let findings = findings.chain(cases.check_answers()?).collect();
    let own_cases =
        matches!(plan.assignment, Assignment::Units { .. }).then(|| shard::own_cases(&cases, plan.assignment));
    let has_cases = own_cases.as_ref().is_none_or(|own| own.contains(&true));
    Ok(has_cases.then_some(Prepared { plan, cases, limits, findings, own_cases, junk_finding: OnceLock::new() }))
}

fn no_cases(problem: &Problem) -> Error {
    let folder = std::path::absolute(Path::new(".").join(problem.paths.shown(&problem.paths.data)));
    let help = match problem.findings.iter().find(|finding| finding.code == Code::NotSearched) {
        Some(finding) => format!("it {}; start in the problem's folder, or name that with -p", finding.message),
        None => "name them like 1.in and 1.ans, save one with `judge add`, or choose a problem with -p (`judge list` shows what was ignored)".into(),
    };
    Error::Usage(format!("no cases in {}; {help}", folder.unwrap_or_default().display()))
}

/// The results of each of `all`.
fn run_cases(engine: &Engine, all: &[Judged<'_>], options: &Options) -> Result<Vec<Vec<CaseResult>>, Error> {
    let (mut results, mut queue) = (vec![Vec::new(); all.len()], Queue::default());
    let problems = all.iter().filter(|it| it.place[1] == 0).map(|it| it.problem);
    problems.for_each(|problem| queue.add_build(|| problem.plan.context.build_checkers()));
    for (Judged { problem, submission, limits, .. }, results) in all.iter().zip(&mut results) {
        let rule = RunRule::new(&problem.plan.context.problem.scoring, options.fail_fast, problem.own_cases.as_deref());
        let limits = RunLimits { in_full: problem.plan.in_full, ..RunLimits::new(*limits) };
        let mut job = Job::new(submission, limits, rule);
        if engine.wants_results() {
            job = job.on_result(|result| problem.announce(submission.source, result));
        }
        queue.add_job(job, results);
    }
    queue.run(engine)?;
    Ok(results)
}

/// If the checker accepts junk, makes the cases that it has accepted `UNCHECKED`, and returns the finding that says why.
fn withdraw_unchecked_passes<'r>(
    problem: &Prepared<'_>,
    results: impl Iterator<Item = &'r mut CaseResult>,
) -> Result<Option<Finding>, Error> {
    let passes: Vec<_> = results.filter(|result| result.verdict == Verdict::Accepted).collect();
    if passes.is_empty() {
        return Ok(None);
    }
    let finding = problem.junk_finding()?;
    for result in passes.into_iter().filter(|_| finding.is_some()) {
        (result.verdict, result.points) = (Verdict::Unchecked, None);
        result.message = "it was accepted, but so is junk".into();
    }
    Ok(finding)
}

/// One run for each of `all`. The runs of a split problem are not graded.
fn grade(engine: &Engine, all: &[Judged<'_>], results: Vec<Vec<CaseResult>>) -> Result<Vec<Run>, Error> {
    let (mut runs, mut queue) = (vec![Run::default(); all.len()], Queue::default());
    for ((Judged { problem, submission, limits, place }, results), output) in all.iter().zip(results).zip(&mut runs) {
        queue.add_task(output, || {
            let again = problem.plan.entries[place[1]].again.clone();
            let mut run = Run { again, ..submission.run(results, *limits)? };
            run.limit_details();
            if run.is_built() && problem.own_cases.is_none() {
                problem.plan.context.grade(&mut run)?;
            }
            if let Some(store) = submission.store()? {
                run.warnings.clone_from(&store.program.warnings);
                let has_no_pass = run.cases.iter().all(|case| case.verdict != Verdict::Accepted);
                run.hint = store.program.hint.clone().filter(|_| has_no_pass && run.verdict.is_failure());
            }
            submission.find_failed_tests(&mut run, *limits)?;
            Ok(run)
        });
    }
    queue.run(engine)?;
    Ok(runs)
}
