//! `judge run`: judges the named programs, or else each problem's reference.

mod failures;
mod judge;
mod options;
mod rule;
mod shard;
mod targets;

pub use options::Options;
pub use shard::merge;

use super::NamedProgram;
use super::list::case_lists;
use super::selection::add_case;
use super::session::{Loaded, OnRead, Session, Setup};
use super::shard::{Assignment, Fingerprints, assign};
use crate::engine::ProblemContext;
use crate::error::Error;
use crate::formats;
use crate::model::{Event, NotChecked, Package, Report, Source, Verdict};
use failures::Failures;
use judge::{Plan, judge_all};
use shard::Part;
use std::collections::HashSet;
use targets::{Entry, Targets};

/// How much of each text is shown with `-v` and `--input`, and for a single case.
const IN_FULL_BYTES: [usize; 2] = [1024 * 1024, 64 * 1024];

/// If a crash is to be diagnosed or a header precompiled, `on_verdicts` first gets the report without that.
pub fn run(
    setup: &Setup,
    options: &Options,
    on_read: OnRead<'_>,
    on_verdicts: &mut dyn FnMut(Report),
) -> Result<Report, Error> {
    let mut session = Session::open(setup)?;
    on_read(formats::possible_config_files());
    on_read(Vec::from_iter(setup.flags.statement.clone()));
    let targets = Targets::find(&session, options)?;
    let against = options.against.as_deref().map(|path| NamedProgram::path(path, None)).transpose()?;
    let (failures, mut notes) = (Failures(session.lasting_cache().filter(|_| options.input.is_none())), Vec::new());
    let mut loaded = session.load_only(&targets.locations, |package| match options.failed {
        true => last_failures(package, &targets, &failures, &mut notes),
        false => options.input.as_ref().map(|_| HashSet::new()),
    })?;
    if let Some((name, input)) = &options.input {
        loaded.problems.iter_mut().for_each(|problem| add_case(problem, name, input.clone(), None));
        on_read(Vec::from_iter(input.path().cloned()));
    }
    on_read(targets.locations.iter().map(|location| location.path.clone()).chain(loaded.paths()).collect());
    let problems = loaded.selected(setup);
    targets.check_all_have_cases(&problems, &loaded)?;
    let engine = session.engine(&loaded.problems)?;
    if engine.wants_results() && options.input.is_none() {
        case_lists(&loaded).for_each(|list| engine.observe(Event::Loaded(Box::new(list))));
    }
    engine.compiler.defer_precompiling();

    let is_single_case = !setup.tests.is_empty() && matches!(problems[..], [only] if only.cases.len() == 1);
    let [asked, single] = IN_FULL_BYTES;
    let in_full = (options.verbose || options.input.is_some()).then_some(asked).or(is_single_case.then_some(single));
    let mut plans = Vec::new();
    for (problem, assignment) in problems.iter().zip(assign(options.shard, &problems)) {
        plans.push(Plan {
            context: ProblemContext::new(&engine, problem, options.raw),
            entries: targets.entries(problem, setup, options),
            against: against.as_ref().map(|against| against.source_for(problem)),
            assignment,
            in_full,
        });
    }
    let is_single = targets.locations.len() == 1;
    if is_single {
        check_usable(&loaded)?;
    }
    let shard =
        options.shard.map(|share| Ok::<_, Error>((share, fingerprints(&plans, options, targets.locations.len())?)));
    let shard = shard.transpose()?;
    let report_of = |parts: Vec<Part>| {
        let unreadable = loaded.unreadable.iter().map(|(name, error)| NotChecked::whole_problem(name, error)).collect();
        let work = shard::Work { fail_fast: options.fail_fast, unreadable, parts };
        let mut report = match shard.clone() {
            Some((share, fingerprints)) => share.mark(work.shard_report(), fingerprints, &work)?,
            None => work.into_report(),
        };
        report.output_only = options.input.is_some();
        report.notes.extend(notes.iter().cloned().chain(debug_note(options, &report)));
        Ok::<_, Error>(session.finish(&engine, report))
    };
    let parts =
        judge_all(&engine, &plans, options, is_single, &mut |parts| report_of(parts.to_vec()).map(&mut *on_verdicts));
    on_read(Vec::from_iter(engine.compiler.files_read()));
    let parts = parts?;
    if engine.compiler.has_deferred_headers() {
        engine.observe(Event::Status("precompiling the C++ library once, to make later builds faster".into()));
        engine.compiler.precompile_deferred();
    }
    for (plan, part) in plans.iter().zip(&parts) {
        let name = &plan.context.problem.name;
        let runs = targets.sources_for(name).into_iter().zip(&part.runs);
        runs.for_each(|(source, run)| failures.record(&targets.location_of(name).path, source, run));
    }
    report_of(parts)
}

/// Judges programs on a problem that has cases, as `run` does with no options.
pub fn judge_on(context: ProblemContext<'_>, sources: &[Source]) -> Result<Report, Error> {
    let engine = context.engine;
    let entries = sources.iter().map(|source| Entry { source: source.clone(), again: None }).collect();
    let plan = Plan { context, entries, against: None, assignment: Assignment::All, in_full: None };
    let parts = judge_all(engine, &[plan], &Options::default(), true, &mut |_| Ok(()))?;
    Ok(shard::Work { fail_fast: false, unreadable: Vec::new(), parts }.into_report())
}

/// `None`, which stands for all cases, if no failure is known.
fn last_failures(
    package: &Package,
    targets: &Targets,
    failures: &Failures,
    notes: &mut Vec<String>,
) -> Option<HashSet<String>> {
    let path = &targets.location_of(&package.name).path;
    let known: HashSet<_> =
        targets.sources_for(&package.name).into_iter().flat_map(|it| failures.of(path, it)).collect();
    let cases = || package.cases.iter().map(|case| &case.name).filter(|name| !package.choice.left_out.contains(*name));
    let names: HashSet<_> = cases().filter(|name| known.contains(*name)).cloned().collect();
    notes.push(match names.len() {
        0 => format!("--failed: no failure on {} is known, so all its cases ran", package.name),
        count => format!("--failed: only {count} of the {} cases of {} ran", cases().count(), package.name),
    });
    Some(names).filter(|names| !names.is_empty())
}

/// For a command on one problem, says why it has no case to judge.
fn check_usable(loaded: &Loaded) -> Result<(), Error> {
    if let Some((_, error)) = loaded.unreadable.first() {
        return Err(error.clone().into());
    }
    let mut all = loaded.problems.iter().zip(&loaded.choices);
    match all.find(|(problem, choice)| problem.cases.is_empty() && !choice.notes.is_empty()) {
        Some((_, choice)) => Err(Error::Usage(format!(
            "no cases for this program; `judge add` saves one, and --input runs it without\n{}",
            choice.notes.join("\n")
        ))),
        None => Ok(()),
    }
}

fn debug_note(options: &Options, report: &Report) -> Option<String> {
    let note = "--debug: C and C++ ran with sanitizers, Rust and Pascal with overflow checks, and the limits may be far exceeded";
    (options.debug && report.runs.iter().any(|run| run.verdict != Verdict::CompileError)).then(|| note.to_owned())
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
