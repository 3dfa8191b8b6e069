//! `judge audit`: finds the bugs that a problem's cases would miss.
//!
//! Real programs come first. It looks for cases that reject the `labelled` submissions which pass the data, compares the
//! accepted ones on boundary inputs, and `climb`s to their slowest inputs. Then it works in rounds, so that it has
//! results whenever time runs out: judge some new mutants on the data, hunt for inputs that break the survivors, and
//! shrink those inputs. Last, it chooses further cases.

mod climb;
mod disputes;
mod extras;
mod failure;
mod hunt;
mod labelled;
mod mutants;
mod original;
mod pool;
mod summary;
mod survivor;
mod switched;

use super::search::{Assignment, Options, search_each};
use super::session::{Session, Setup};
use crate::engine::{Answers, CaseSet};
use crate::error::Error;
use crate::inputs::Boundary;
use crate::model::{
    AnswerUse, Audit, CaseResult, Event, NotChecked, NotCheckedKind, Report, TestCase, TimeLimit, Workflow,
};
use crate::search::parallel::{halfway_to, part_way_to};
use crate::search::{Explorer, InputSpace, Jury, Repertoire, SearchError, Sources};
use climb::Ascent;
use disputes::Disputes;
use hunt::{Hunt, Thoroughness};
use labelled::Labelled;
use mutants::Mutants;
use original::{AuditedCase, Original};
use pool::Pool;
use std::time::{Duration, Instant};

const DEFAULT_DURATION: Duration = Duration::from_secs(60);
/// Larger inputs are used for judging, but not kept in memory.
const MAX_READ_BYTES: u64 = 4 << 20;
/// The most that each phase before the rounds takes, as a part of the time that is then left.
const SHARE_OF_LABELLED: f64 = 0.6;
const SHARE_OF_BOUNDARIES: f64 = 0.3;
const SHARE_OF_CLIMB: f64 = 0.35;
/// The rounds end after this part of the time that is left for them. The rest is for choosing and checking new cases.
const SHARE_OF_ROUNDS: f64 = 0.85;
/// Each part of a round takes about a fortieth of the time, within these limits.
const SLICES: u32 = 40;
const MIN_SLICE: Duration = Duration::from_secs(1);
const MAX_SLICE: Duration = Duration::from_secs(10);

pub fn audit(setup: &Setup, options: &Options) -> Result<Report, Error> {
    let session = Session::open(setup)?;
    let locations = session.locate(&[])?;
    search_each(session, &locations, options, Workflow::Audit, DEFAULT_DURATION, &mut drop, audit_problem)
}

/// Adds what was done to `report`, even if the search is then stopped.
fn audit_problem(assignment: &Assignment, report: &mut Report) -> Result<(), SearchError> {
    let Assignment { context, options, deadline, .. } = *assignment;
    let problem = context.problem;
    let Some(trusted) = &assignment.trusted else {
        let why = "has no trusted solution; name one with --against, or as `reference` in problem.toml";
        return Err(SearchError::unsupported(problem, why));
    };
    let jury = assignment.open_jury()?;
    let mut cases = CaseSet::selected(context)?;
    report
        .findings
        .extend(cases.add_answers(Answers::Missing(Some(trusted)), TimeLimit::Fixed(assignment.limits.time))?);
    let originals = Original::all(&jury, options.seed);
    if originals.is_empty() && problem.programs.accepted().next().is_none() {
        let why = "has nothing to mutate; that needs an accepted submission, or --against, in one file of Python, C, \
                   C++, Java or Rust";
        return Err(SearchError::unsupported(problem, why));
    }
    let data = audited_cases(&jury, &cases)?;
    let mut not_checked = Vec::new();
    let disputes = Disputes::new(&jury, &mut not_checked)?;

    let suspects = labelled::suspects(&jury, &data, &mut not_checked, halfway_to(deadline))?;
    let suspect_sources: Vec<_> = suspects.iter().map(|suspect| &suspect.submission.source).collect();

    let space = InputSpace::learn(&jury, &suspect_sources, &options.where_texts, true, halfway_to(deadline))?;
    let small_cases: Vec<_> = space.small_cases().map(|stored| stored.case).collect();
    if let Some(CaseResult { verdict, name, message, .. }) =
        jury.trusted_failure_on(&small_cases, halfway_to(deadline))?
    {
        let why =
            format!("the trusted solution gets {verdict} on case {name}, so it cannot answer new ones: {message}");
        return Err(SearchError::stopped(problem, trusted, why));
    }
    let sources = Sources::new(&jury, &space, &options.generator_args)?;
    let known_inputs: Vec<&[u8]> = data.iter().filter_map(|audited| audited.input.as_deref()).collect();
    let boundaries = space.spec().map(|spec| Boundary::all(spec, &known_inputs)).unwrap_or_default();
    let mut explorer = Explorer::new(&sources, Repertoire::Mixes, options.seed);
    known_inputs.iter().for_each(|input| explorer.exclude(input));
    let mut hunt = Hunt::new(&sources, Pool::new(explorer, &sources, &disputes), &disputes);
    let mut mutants = Mutants::new(&jury, &originals, &data);

    let mut labelled = Labelled::new(&suspects, &sources, &disputes, options.seed);
    let mut ascent = Ascent::new(&sources, &disputes, &known_inputs, options.seed);

    let mut search_all = || {
        labelled.search(part_way_to(deadline, SHARE_OF_LABELLED))?;
        hunt.pool.start(&boundaries, part_way_to(deadline, SHARE_OF_BOUNDARIES))?;
        ascent.search(part_way_to(deadline, SHARE_OF_CLIMB))?;
        run_rounds(&mut mutants, &mut hunt, deadline, |end| {
            labelled.search(halfway_to(end))?;
            ascent.search(end)?;
            labelled.search(end)
        })
    };
    let outcome = search_all();
    if let Err(SearchError::Judge(_)) = outcome {
        return outcome;
    }
    show_progress(&mutants, &hunt, "choosing cases");
    // A case is added to the data only if something vouches for its input, and some program that passes the data for its answer.
    let answering = disputes.accepted.iter().map(|accepted| accepted.source).chain([trusted]);
    let (failing, passing): (Vec<_>, Vec<_>) = answering.partition(|source| mutants.has_failed(source));
    let has_sound_answers = !passing.is_empty();
    if !has_sound_answers {
        labelled.distrust();
    }
    let extras = if !space.is_guessed() && has_sound_answers {
        extras::choose(&sources, &data, &hunt, &ascent, &labelled, &disputes, deadline)?
    } else {
        Vec::new()
    };
    // A program that fails the data itself is reported for that, and not for new inputs.
    disputes.forget(&failing);
    disputes.shrink(&space, deadline)?;

    let mut audit = Audit {
        problem: problem.name.clone(),
        seed: options.seed,
        cases: data.len() as u64,
        drafted: assignment.drafted(&space),
        climb: ascent.describe(),
        ..Audit::default()
    };
    mutants.count(&mut audit);
    audit.unrejected = summary::unrejected(&labelled, problem, &assignment.destination)?;
    summary::add_results(&mut audit, &hunt, &extras, &disputes, &assignment.destination)?;
    report.findings.extend(summary::findings(&audit, &jury));
    report.not_checked.extend(not_checked.into_iter().chain(mutants.not_checked));
    if let Some(why) = hunt.checker_failure() {
        let what = "the mutants on which the checker or interactor fails";
        report.not_checked.push(NotChecked::new(&problem.name, what, why).with_kind(NotCheckedKind::Mutants));
    }
    if problem.last_settings().comparison.several_answers {
        let why = "only a checker can tell whether they are right too, so only crashes and timeouts were looked for";
        let unchecked = NotChecked::new(&problem.name, "the outputs that differ from the answer", why);
        report.not_checked.push(unchecked.with_kind(NotCheckedKind::Mutants));
    }
    report.audits.push(audit);
    outcome.and_then(|()| hunt.pool.explorer.history.check_spec(problem))
}

fn audited_cases(jury: &Jury, cases: &CaseSet) -> Result<Vec<AuditedCase>, SearchError> {
    let problem = jury.problem;
    let mut data = Vec::new();
    for case in cases.all() {
        if case.answer.is_none() && problem.kind.answer_use() != AnswerUse::NotComputed {
            let why =
                format!("has no answer to {}, which might close a gap; add it, or choose cases with -t", case.name);
            return Err(SearchError::unsupported(problem, &why));
        }
        // The trusted solution is judged against its own answers here, as the baseline for its mutants.
        let case = TestCase { answered_by: None, ..case.clone() };
        data.push(AuditedCase { input: jury.read(&case, MAX_READ_BYTES)?, case, kills: 0.into() });
    }
    if data.is_empty() && problem.programs.spec.is_none() {
        let why = "has no cases to audit; name them like 1.in and 1.ans, or choose a problem with -p";
        return Err(SearchError::unsupported(problem, why));
    }
    Ok(data)
}

/// New mutants come first, since most gaps show within a few inputs. When all are judged, the survivors share the
/// rest with the searches on real programs, which `resume` continues until a given time or their end.
fn run_rounds<'a>(
    mutants: &mut Mutants<'a>,
    hunt: &mut Hunt<'a>,
    deadline: Instant,
    mut resume: impl FnMut(Instant) -> Result<(), SearchError>,
) -> Result<(), SearchError> {
    let time_left = deadline - Instant::now();
    let end = part_way_to(deadline, SHARE_OF_ROUNDS);
    let slice = (time_left / SLICES).clamp(MIN_SLICE, MAX_SLICE);
    // The last round may overrun, so that no survivor is left without new inputs.
    let latest_end = end + (deadline - end) / 3;
    show_progress(mutants, hunt, "building mutants");
    mutants.build_shared(halfway_to(end), end)?;
    while Instant::now() < end {
        if let Some(original) = mutants.next_original(slice) {
            show_progress(mutants, hunt, "judging mutants");
            mutants.judge_some(original, slice, end, hunt)?;
            show_progress(mutants, hunt, "searching");
            hunt.search(Thoroughness::FirstLook, latest_end)?;
        } else if hunt.is_over() {
            resume(end)?;
            break;
        } else {
            resume(end.min(Instant::now() + 3 * slice))?;
            show_progress(mutants, hunt, "searching");
            hunt.search(Thoroughness::Full, end.min(Instant::now() + slice))?;
        }
        hunt.shrink_proofs(slice / 3, latest_end)?;
    }
    // With no survivors, nothing has grown the pool that the extra cases come from.
    hunt.pool.fill(latest_end)
}

fn show_progress(mutants: &Mutants, hunt: &Hunt, activity: &str) {
    let gaps = hunt.survivors.iter().filter(|survivor| survivor.proof.is_some()).count();
    let undecided = hunt.survivors.len() - gaps;
    let counts =
        format!("of {} mutants, {} killed, {gaps} gaps, {undecided} undecided", mutants.total(), mutants.killed);
    let jury = mutants.jury;
    jury.engine.observe(Event::Status(format!("{}: {counts} · {activity}", jury.problem.name)));
}
