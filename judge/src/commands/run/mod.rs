//! `judge run`: judges the named programs, or else each problem's reference.

mod rule;
mod shard;
mod targets;

pub use shard::merge;

use super::session::{Session, Setup};
use super::shard::{Assignment, Fingerprints, assign};
use super::{NamedProgram, Share};
use crate::engine::{Answers, CaseSet, Engine, Job, ProblemContext, Purpose, Queue, SubmissionRun, time_limit};
use crate::error::Error;
use crate::judging::case::RunLimits;
use crate::model::{Finding, Limits, NotChecked, Report, Run, Source, TimeLimit, Verdict};
use rule::RunRule;
use shard::Part;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use targets::{Entry, Targets};

pub struct Options {
    pub programs: Vec<PathBuf>,
    pub commands: Vec<String>,
    pub language: Option<String>,
    pub against: Option<PathBuf>,
    pub fail_fast: bool,
    pub debug: bool,
    pub raw: bool,
    pub strict: bool,
    pub shard: Option<Share>,
    /// The typed options that can change a verdict, for the command that judges a program again.
    pub verdict_flags: Vec<String>,
}

/// One problem, with what is to be judged on it.
struct Plan<'a> {
    context: ProblemContext<'a>,
    entries: Vec<Entry>,
    against: Option<Source>,
    assignment: Assignment,
}

struct Prepared<'a> {
    plan: &'a Plan<'a>,
    cases: CaseSet<'a>,
    limits: Limits,
    findings: Vec<Finding>,
    /// The cases of this shard, if the problem is split.
    own_cases: Option<Vec<bool>>,
}

/// Adds the files and folders that the result depends on to `inputs`, even if it fails.
pub fn run(setup: &Setup, options: &Options, inputs: &mut BTreeSet<PathBuf>) -> Result<Report, Error> {
    let mut session = Session::open(setup)?;
    inputs.extend(session.config.files.clone());
    let targets = Targets::find(&session, options)?;
    let against = options.against.as_deref().map(|path| NamedProgram::path(path, None)).transpose()?;
    let loaded = session.load(&targets.locations)?;
    inputs.extend(targets.locations.iter().map(|location| location.path.clone()));
    inputs.extend(loaded.problems.iter().map(|problem| problem.paths.data.clone()));
    let problems = loaded.selected(setup);
    targets.check_all_have_cases(&problems, &loaded)?;
    let engine = session.engine(&loaded.problems)?;

    let mut plans = Vec::new();
    for (problem, assignment) in problems.iter().zip(assign(options.shard, &problems)) {
        plans.push(Plan {
            context: ProblemContext::new(&engine, problem, options.raw),
            entries: targets.entries(problem, setup, options),
            against: against.as_ref().map(|against| against.source_for(problem)),
            assignment,
        });
    }
    let is_single = targets.locations.len() == 1;
    if let (true, Some((_, error))) = (is_single, loaded.unreadable.first()) {
        return Err(error.clone().into());
    }
    let shard =
        options.shard.map(|share| Ok::<_, Error>((share, fingerprints(&plans, options, targets.locations.len())?)));
    let shard = shard.transpose()?;
    let parts = judge_all(&engine, &plans, options, is_single);
    inputs.extend(engine.compiler.files_read());

    let unreadable = loaded.unreadable.iter().map(|(name, error)| NotChecked::whole_problem(name, error)).collect();
    let work = shard::Work { fail_fast: options.fail_fast, unreadable, parts: parts? };
    let mut report = match shard {
        Some((share, fingerprints)) => share.mark(work.shard_report(), fingerprints, &work)?,
        None => work.into_report(),
    };
    if options.debug && report.runs.iter().any(|run| run.verdict != Verdict::CompileError) {
        report
            .notes
            .push("--debug: C and C++ ran with sanitizers, and with much more time and memory than the limits".into());
    }
    Ok(session.finish(&engine, report))
}

/// One part for each plan. A problem that cannot be prepared is an error only if it `is_single`.
fn judge_all(engine: &Engine, plans: &[Plan<'_>], options: &Options, is_single: bool) -> Result<Vec<Part>, Error> {
    let mut parts: Vec<_> = plans.iter().map(|plan| Part::new(&plan.context.problem.name)).collect();
    let mut prepared = Vec::new();
    for (plan, part) in plans.iter().zip(&mut parts) {
        match prepare(plan) {
            Ok(problem) => prepared.extend(problem.map(|problem| (problem, part))),
            Err(error) if is_single || matches!(error, Error::Cancelled) => return Err(error),
            Err(error) => part.not_checked.push(NotChecked::whole_problem(&plan.context.problem.name, &error)),
        }
    }
    let (prepared, outputs): (Vec<_>, Vec<_>) = prepared.into_iter().unzip();
    let mut runs = judge(engine, &prepared, options)?.into_iter();
    for (problem, part) in prepared.into_iter().zip(outputs) {
        part.runs = runs.by_ref().take(problem.plan.entries.len()).collect();
        part.scoring = problem.own_cases.map(|_| problem.plan.context.problem.scoring.clone());
        part.findings = problem.findings;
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
        let folder = std::path::absolute(Path::new(".").join(problem.paths.shown(&problem.paths.data)));
        let help = "name them like 1.in and 1.ans, or choose a problem with -p (`judge list` shows what was ignored)";
        return Err(Error::Usage(format!("no cases in {}; {help}", folder.unwrap_or_default().display())));
    }
    if plan.entries.is_empty() {
        let help = "name a program, as in `judge run sol.cpp`";
        return Err(Error::Usage(format!("{} has no reference solution; {help}", problem.name)));
    }
    let mut cases = CaseSet::selected(context)?;
    let (limits, derivation) = time_limit::determine(context)?;
    let answers = plan.against.as_ref().map_or(Answers::Missing(problem.programs.reference.as_ref()), Answers::All);
    let unanswered = cases.add_answers(answers, TimeLimit::Fixed(limits.time))?;
    let findings =
        problem.findings.iter().cloned().chain(derivation).chain(unanswered).chain(cases.check_answers()?).collect();
    let own_cases =
        matches!(plan.assignment, Assignment::Units { .. }).then(|| shard::own_cases(&cases, plan.assignment));
    let has_cases = own_cases.as_ref().is_none_or(|own| own.contains(&true));
    Ok(has_cases.then_some(Prepared { plan, cases, limits, findings, own_cases }))
}

/// One run for each entry of each problem. The runs of a split problem are not graded.
fn judge(engine: &Engine, problems: &[Prepared<'_>], options: &Options) -> Result<Vec<Run>, Error> {
    let purpose = if options.debug { Purpose::Debug } else { Purpose::Named };
    let mut submissions = Vec::new();
    for problem in problems {
        let entries = problem.plan.entries.iter();
        submissions
            .extend(entries.map(|entry| (problem, entry, SubmissionRun::new(&problem.cases, &entry.source, purpose))));
    }
    let (mut results, mut queue) = (vec![Vec::new(); submissions.len()], Queue::default());
    problems.iter().for_each(|problem| queue.add_build(|| problem.plan.context.build_checkers()));
    for ((problem, _, submission), results) in submissions.iter().zip(&mut results) {
        let rule = RunRule::new(&problem.plan.context.problem.scoring, options.fail_fast, problem.own_cases.as_deref());
        queue.add_job(Job::new(submission, RunLimits::new(problem.limits), rule), results);
    }
    queue.run(engine)?;

    let (mut runs, mut queue) = (vec![Run::default(); submissions.len()], Queue::default());
    for (((problem, entry, submission), results), output) in submissions.iter().zip(results).zip(&mut runs) {
        queue.add_task(output, || {
            let mut run = Run { again: entry.again.clone(), ..submission.run(results, problem.limits)? };
            run.limit_details();
            if run.is_built() && problem.own_cases.is_none() {
                problem.plan.context.grade(&mut run)?;
            }
            submission.diagnose_crash(&mut run, problem.limits)?;
            Ok(run)
        });
    }
    queue.run(engine)?;
    Ok(runs)
}

fn fingerprints(plans: &[Plan<'_>], options: &Options, chosen: usize) -> Result<Fingerprints, Error> {
    let Options { fail_fast, debug, raw, strict, .. } = *options;
    let flags = [("--fail-fast", fail_fast), ("--debug", debug), ("--raw", raw), ("--strict", strict)];
    let mut fingerprints = Fingerprints::new(&flags, chosen, plans.len());
    for plan in plans {
        let judged: Vec<_> = plan.entries.iter().map(|entry| &entry.source).collect();
        fingerprints.add_problem(&plan.context, &judged, plan.against.as_ref())?;
    }
    Ok(fingerprints)
}
