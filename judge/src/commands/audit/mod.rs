//! `judge audit`: finds the bugs that a problem's cases would miss.
//!
//! It first compares the accepted submissions on boundary inputs. Then it works in rounds, so that it has results whenever
//! time runs out: judge some new mutants on the data, search for inputs that break the survivors, shrink those inputs.

mod disputes;
mod extras;
mod gaps;
mod original;
mod pool;
mod summary;
mod switched;

use super::search::{Format, Generator, Goal, Options, Plan, Search, SearchError, search_each};
use super::session::{Session, Setup};
use crate::engine::{Answers, CaseSet};
use crate::error::Error;
use crate::model::{AnswerUse, Audit, Event, NotChecked, NotCheckedKind, Report, TestCase, TimeLimit, Workflow};
use disputes::Disputes;
use gaps::{GapSearch, Survivor};
use original::{AuditedCase, Baseline, MutantResult, Original};
use pool::Pool;
use std::sync::Arc;
use std::time::{Duration, Instant};

const DEFAULT_DURATION: Duration = Duration::from_secs(60);
/// Larger inputs are used for judging, but not kept in memory.
const MAX_READ_BYTES: u64 = 4 << 20;
/// Besides the boundary inputs, the accepted submissions are first compared on so many others.
const COMPARED_INPUTS: usize = 24;

/// The most of the time for asking a validator about a draft. Without that, no input reaches the true bounds.
const DRAFT_SHARE: f64 = 0.4;

/// The share of the remaining time after which each phase starts nothing new. One that ends early leaves its time to the next.
mod until {
    pub const SMALL_INPUTS: f64 = 0.25;
    pub const BUILDS: f64 = 0.3;
    pub const LARGE_INPUTS: f64 = 0.35;
    pub const COMPARISON: f64 = 0.45;
    pub const MUTANTS: f64 = 0.85;
    pub const SEARCH: f64 = 0.88;
    pub const SHRINKING: f64 = 0.91;
    pub const CHOICE: f64 = 0.95;
}

#[derive(Clone, Copy)]
struct Clock {
    start: Instant,
    time: Duration,
}

impl Clock {
    fn until(deadline: Instant) -> Self {
        Self { start: Instant::now(), time: deadline - Instant::now() }
    }

    fn at(self, share: f64) -> Instant {
        self.start + self.time.mul_f64(share)
    }
}

/// How many mutants of one original have been judged.
struct Progress<'a> {
    original: &'a Original<'a>,
    baseline: Option<Arc<Baseline>>,
    next: usize,
    spent: Duration,
}

struct Auditor<'a> {
    search: &'a Search<'a>,
    data: &'a [AuditedCase],
    progress: Vec<Progress<'a>>,
    gap_search: GapSearch<'a>,
    audit: Audit,
    not_checked: Vec<NotChecked>,
    /// The programs that fail the data itself.
    failing: Vec<String>,
}

pub fn audit(setup: &Setup, options: &Options) -> Result<Report, Error> {
    let session = Session::open(setup)?;
    let locations = session.locate(&[])?;
    search_each(session, &locations, options, (Workflow::Audit, DEFAULT_DURATION), audit_problem)
}

/// Adds what was done to `report`, even if the search is then stopped.
fn audit_problem(plan: &Plan<'_>, report: &mut Report) -> Result<(), SearchError> {
    let (problem, seed) = (plan.context.problem, plan.options.seed);
    let unsupported = |why: &str| Err(SearchError::unsupported(problem, why));
    let Some(trusted) = &plan.trusted else {
        return unsupported("has no trusted solution; name one with --against, or as `reference` in problem.toml");
    };
    let search = plan.open()?;
    let mut cases = CaseSet::selected(plan.context)?;
    report.findings.extend(cases.add_answers(Answers::Missing(Some(trusted)), TimeLimit::Fixed(plan.limits.time))?);
    let originals = Original::all(&search, seed);
    if originals.is_empty() && problem.programs.accepted().next().is_none() {
        return unsupported(
            "has nothing to mutate; that needs an accepted submission, or --against, in one file of Python, C, C++, \
             Java or Rust",
        );
    }
    let data = audited_cases(&search, &cases)?;
    let mut not_checked = Vec::new();
    let disputes = Disputes::new(&search, &mut not_checked)?;
    let format = Format::of(&search, None, Goal::Data, Clock::until(plan.deadline).at(DRAFT_SHARE))?;
    let clock = Clock::until(plan.deadline);
    let generator = Generator::new(&search, &format, plan.options, Goal::Data);
    let pool = Pool::new(&search, &format, &generator, &data, seed);
    let mut auditor = Auditor {
        search: &search,
        data: &data,
        gap_search: GapSearch::new(&search, &format, pool, &disputes),
        audit: Audit {
            problem: problem.name.clone(),
            seed,
            cases: data.len() as u64,
            programs: originals.iter().map(|original| original.source.name.clone()).collect(),
            mutants: originals.iter().map(|original| original.changes.len() as u64).sum(),
            compared: disputes.programs.iter().map(|(source, _)| source.name.clone()).collect(),
            drafted: format.drafted(),
            ..Audit::default()
        },
        progress: (originals.iter())
            .map(|original| Progress { original, baseline: None, next: 0, spent: Duration::ZERO })
            .collect(),
        not_checked,
        failing: Vec::new(),
    };
    let outcome = auditor.compare_accepted(&disputes, clock).and_then(|()| auditor.mutate(clock));
    if let Err(SearchError::Judge(_)) = outcome {
        return outcome;
    }
    auditor.show_progress("choosing cases");
    let Auditor { mut gap_search, mut audit, mut not_checked, failing, .. } = auditor;
    let checker_failure = |why| {
        NotChecked::new(&problem.name, "the mutants on which the checker or interactor fails", why)
            .with_kind(NotCheckedKind::Mutants)
    };
    not_checked.extend(gap_search.checker_failure.take().map(checker_failure));
    for (case, result) in gap_search.pool.unsolved.iter().filter(|_| format.is_checked()) {
        result.iter().for_each(|result| disputes.record(&trusted.name, case, result.clone()));
    }
    let mut extras = extras::choose((&search, &format), &data, &gap_search, &disputes, clock.at(until::CHOICE))?;
    disputes.found.lock().unwrap().retain(|name, _| !failing.contains(name));
    disputes.shrink(&format, Instant::now() + (plan.deadline - Instant::now()) / 2)?;
    let new_cases = gap_search.gap_cases().into_iter().chain(extras.iter().map(|(_, it)| &it.case));
    disputes.compare(new_cases, plan.deadline)?;
    disputes.found.lock().unwrap().retain(|name, _| !failing.contains(name));
    extras.retain(|(_, it)| !disputes.judged(&it.case).is_disputed);

    summary::fill(&mut audit, &gap_search, &extras, &disputes, &plan.destination)?;
    report.findings.extend(summary::findings(&audit, &search));
    report.not_checked.extend(not_checked);
    report.audits.push(audit);
    outcome.and_then(|()| generator.check_spec())
}

fn audited_cases(search: &Search, cases: &CaseSet) -> Result<Vec<AuditedCase>, SearchError> {
    let (problem, mut data) = (search.problem, Vec::new());
    for case in cases.all() {
        if case.answer.is_none() && problem.kind.answer_use() != AnswerUse::NotComputed {
            let why =
                format!("has no answer to {}, which might close a gap; add it, or choose cases with -t", case.name);
            return Err(SearchError::unsupported(problem, &why));
        }
        // The trusted solution is judged against its own answers here, as the baseline for its mutants.
        let case = TestCase { answered_by: None, ..case.clone() };
        data.push(AuditedCase { input: search.read(&case, MAX_READ_BYTES)?, case, kills: 0.into() });
    }
    if data.is_empty() && problem.programs.spec.is_none() {
        let why = "has no cases to audit; name them like 1.in and 1.ans, or choose a problem with -p";
        return Err(SearchError::unsupported(problem, why));
    }
    Ok(data)
}

impl Auditor<'_> {
    /// This also starts the pool, so that each survivor meets the boundary inputs first.
    fn compare_accepted(&mut self, disputes: &Disputes, clock: Clock) -> Result<(), SearchError> {
        self.show_progress("trying boundary inputs");
        let pool = &mut self.gap_search.pool;
        let mut late = pool.add_boundaries(false, clock.at(until::SMALL_INPUTS))?;
        let wanted = pool.cases.len() + COMPARED_INPUTS;
        while pool.cases.len() < wanted && pool.can_grow() && Instant::now() < clock.at(until::SMALL_INPUTS) {
            pool.grow(clock.at(until::SMALL_INPUTS))?;
        }
        disputes.compare(pool.cases.iter().map(|it| &it.case), clock.at(until::SMALL_INPUTS))?;
        late += pool.add_boundaries(true, clock.at(until::LARGE_INPUTS))?;
        // Under a guessed format, an input that the trusted solution cannot solve is probably illegal.
        let unsolved = pool.unsolved.iter().filter(|_| self.audit.drafted.as_ref().is_none_or(|it| it.is_validated));
        let cases = unsolved.map(|(case, _)| case).chain(pool.cases.iter().map(|it| &it.case));
        self.audit.not_compared_on = late as u64;
        disputes.compare(cases, clock.at(until::COMPARISON))
    }

    fn mutate(&mut self, clock: Clock) -> Result<(), SearchError> {
        let slice = (clock.time / 40).clamp(Duration::from_secs(1), Duration::from_secs(10));
        let (end, search) = (clock.at(until::SEARCH), self.search);
        // The rounds would make the shared builds one at a time.
        self.show_progress("building mutants");
        let originals: Vec<_> = self.progress.iter().map(|it| it.original).collect();
        search.each(&originals, clock.at(until::BUILDS), |original| original.build_switched(search, end).map(drop))?;
        loop {
            let waiting = self.progress.iter().enumerate().filter(|(_, it)| it.next < it.original.changes.len());
            let cheapest =
                waiting.min_by_key(|(_, progress)| (progress.spent + slice) * progress.original.syntax.cost());
            let has_time = Instant::now() < clock.at(until::MUTANTS) || self.gap_search.is_over();
            let next = cheapest.map(|(at, _)| at).filter(|_| has_time);
            if Instant::now() >= end || (next.is_none() && self.gap_search.is_over()) {
                break;
            }
            next.into_iter().try_for_each(|at| self.judge_mutants(at, slice, end))?;
            self.show_progress("searching");
            // A first round always ends, so that no survivor is left without new inputs.
            let until = if next.is_some() { clock.at(until::SHRINKING) } else { end.min(Instant::now() + slice) };
            self.gap_search.search(next.is_some(), until)?;
            self.gap_search.shrink(slice / 3, clock.at(until::SHRINKING))?;
        }
        // With no survivors, nothing has grown the pool that the extra cases come from.
        self.gap_search.fill_pool(clock.at(until::SHRINKING))
    }

    /// Judges the next mutants of one original. No new mutant is started once `slice` has elapsed.
    fn judge_mutants(&mut self, at: usize, slice: Duration, deadline: Instant) -> Result<(), SearchError> {
        self.show_progress(&format!("mutating {}", self.progress[at].original.source.name));
        let (search, data, started) = (self.search, self.data, Instant::now());
        let Progress { original, baseline, next, spent } = &mut self.progress[at];
        let original = *original;
        let baseline = match baseline {
            Some(baseline) => baseline,
            None => match original.baseline(search, data, deadline)? {
                Some(Ok(passed)) => baseline.insert(Arc::new(passed)),
                Some(Err(why)) => {
                    let what = format!("the mutants of {}", original.source.name);
                    self.not_checked.push(NotChecked::new(&search.problem.name, what, why));
                    self.failing.push(original.source.name.clone());
                    self.audit.programs.retain(|name| *name != original.source.name);
                    self.audit.mutants -= original.changes.len() as u64;
                    *next = original.changes.len();
                    return Ok(());
                }
                None => return Ok(()),
            },
        };
        let changes = &original.changes[*next..];
        let results = search.each(changes, deadline.min(Instant::now() + slice), |change| {
            original.judge_mutant(change, baseline, search, data, deadline)
        })?;
        for (change, result) in changes.iter().zip(results.into_iter().map_while(|result| result)) {
            *next += 1;
            match result {
                Some(MutantResult::NotCompiled) => self.audit.not_compiled += 1,
                Some(MutantResult::Killed { cut_short }) => {
                    self.audit.killed += 1;
                    self.audit.cut_short += u64::from(cut_short);
                }
                Some(MutantResult::CheckerFailed(why)) => _ = self.gap_search.checker_failure.set(why),
                Some(MutantResult::Survived(program)) => {
                    let survivor = Survivor::new(search.problem, original, change, program, baseline.clone());
                    self.gap_search.survivors.push(survivor);
                }
                None => {}
            }
        }
        *spent += started.elapsed();
        Ok(())
    }

    fn show_progress(&self, activity: &str) {
        let Audit { problem, mutants, killed, .. } = &self.audit;
        let gaps = self.gap_search.gaps();
        let undecided = self.gap_search.survivors.len() - gaps;
        let counts = format!("of {mutants} mutants, {killed} killed, {gaps} gaps, {undecided} undecided");
        self.search.engine.observe(Event::Status(format!("{problem}: {counts} · {activity}")));
    }
}
