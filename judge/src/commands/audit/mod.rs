//! `judge audit`: finds the bugs that a problem's cases would miss.
//!
//! It works in rounds, so that it has results whenever time runs out: judge some new mutants on the data, search
//! for inputs that break the survivors, shrink those inputs.

mod change;
mod cover;
mod gaps;
mod mutate;
mod original;
mod pool;
mod rules;
mod summary;

use super::search::{Options, Plan, Search, SearchError, search_each};
use super::session::{Session, Setup};
use crate::engine::{Answers, CaseSet};
use crate::error::Error;
use crate::model::{AnswerUse, Audit, Event, NotChecked, NotCheckedKind, Report, TestCase, Workflow};
use gaps::{GapSearch, Survivor};
use original::{AuditedCase, Baseline, MutantResult, Original};
use pool::Pool;
use std::sync::Arc;
use std::time::{Duration, Instant};

const DEFAULT_DURATION: Duration = Duration::from_secs(60);
/// Larger inputs are used for judging, but not edited.
const MAX_EDITED_BYTES: u64 = 4 << 20;
/// While other mutants are waiting, a survivor is tried on only this many inputs. Most that pass them are correct.
const FIRST_ROUND_INPUTS: usize = 120;

/// How many mutants of one original have been judged.
struct Progress<'a> {
    original: Original<'a>,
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
}

pub fn audit(setup: &Setup, options: &Options) -> Result<Report, Error> {
    let session = Session::open(setup)?;
    let locations = session.locate(&[])?;
    search_each(session, &locations, options, (Workflow::Audit, DEFAULT_DURATION), audit_problem)
}

/// Adds what was done to `report`, even if the search is then stopped.
fn audit_problem(plan: &Plan<'_>, report: &mut Report) -> Result<(), SearchError> {
    let problem = plan.context.problem;
    let unsupported = |why: &str| Err(SearchError::unsupported(problem, why));
    if problem.programs.generator.is_none() && !problem.programs.has_input_validator() {
        return unsupported(
            "has no source of new inputs; name a --generator, a --validator or both, or draft an input spec with `judge spec --write`",
        );
    }
    let search = plan.open()?;
    let mut cases = CaseSet::selected(plan.context)?;
    report.findings.extend(cases.add_answers(Answers::Missing(Some(search.trusted)), search.time_limit())?);
    let originals = Original::all(&search, plan.seed);
    if originals.is_empty() {
        return unsupported(
            "has nothing to mutate; that needs an accepted submission, or --against, in one file of Python, C, C++, \
             Java or Rust",
        );
    }
    let mut data = Vec::new();
    for case in cases.all() {
        if case.answer.is_none() && problem.kind.answer_use() != AnswerUse::NotComputed {
            return unsupported(&format!(
                "has no answer to {}, which might close a gap; add it, or choose cases with -t",
                case.name
            ));
        }
        // The trusted solution is judged against its own answers here, as the baseline for its mutants.
        let case = TestCase { answered_by: None, ..case.clone() };
        data.push(AuditedCase { input: search.read(&case, MAX_EDITED_BYTES)?, case, kills: 0.into() });
    }
    if data.is_empty() {
        return unsupported("has no cases to audit; name them like 1.in and 1.ans, or choose a problem with -p");
    }
    let mut auditor = Auditor {
        search: &search,
        data: &data,
        gap_search: GapSearch::new(&search, Pool::new(&search, &data, plan.seed)?),
        audit: Audit {
            problem: problem.name.clone(),
            seed: plan.seed,
            cases: data.len() as u64,
            programs: originals.iter().map(|original| original.source.name.clone()).collect(),
            mutants: originals.iter().map(|original| original.changes.len() as u64).sum(),
            ..Audit::default()
        },
        progress: (originals.into_iter())
            .map(|original| Progress { original, baseline: None, next: 0, spent: Duration::ZERO })
            .collect(),
        not_checked: Vec::new(),
    };
    let outcome = auditor.run(plan.deadline);
    if let Err(SearchError::Judge(_)) = outcome {
        return outcome;
    }
    let Auditor { mut gap_search, mut audit, mut not_checked, .. } = auditor;
    let checker_failure = |why| {
        NotChecked::new(&problem.name, "the mutants on which the checker or interactor fails", why)
            .with_kind(NotCheckedKind::Mutants)
    };
    not_checked.extend(gap_search.checker_failure.take().map(checker_failure));
    summary::fill(&mut audit, gap_search, &search.trusted.name, plan.save.as_deref())?;
    audit.not_tried = audit.mutants - audit.not_compiled - audit.judged();
    report.findings.extend(summary::findings(&audit, &search));
    report.not_checked.extend(not_checked);
    report.audits.push(audit);
    outcome
}

impl Auditor<'_> {
    fn run(&mut self, deadline: Instant) -> Result<(), SearchError> {
        let time = deadline - Instant::now();
        let slice = (time / 30).clamp(Duration::from_secs(1), Duration::from_secs(10));
        // Stop each phase early, to leave time to search for the last mutants and to shrink the last proofs.
        let [last_mutant, last_search, last_shrink] = [0.2, 0.1, 0.04].map(|share| deadline - time.mul_f64(share));
        loop {
            let end = if self.gap_search.gaps() == 0 { last_shrink } else { last_search };
            let waiting = self.progress.iter().enumerate().filter(|(_, it)| it.next < it.original.changes.len());
            let cheapest =
                waiting.min_by_key(|(_, progress)| (progress.spent + slice) * progress.original.syntax.cost());
            let next = cheapest.map(|(at, _)| at).filter(|_| Instant::now() < last_mutant || self.gap_search.is_over());
            if Instant::now() >= end || (next.is_none() && self.gap_search.is_over()) {
                break;
            }
            next.into_iter().try_for_each(|at| self.judge_mutants(at, slice, end))?;
            self.show_progress("searching");
            let enough = if next.is_some() { FIRST_ROUND_INPUTS } else { usize::MAX };
            self.gap_search.search(enough, end.min(Instant::now() + slice))?;
            self.gap_search.shrink(slice, last_shrink)?;
        }
        self.show_progress("choosing cases");
        self.gap_search.cover(deadline)
    }

    /// Judges the next mutants of one original. No new mutant is started once `slice` has elapsed.
    fn judge_mutants(&mut self, at: usize, slice: Duration, deadline: Instant) -> Result<(), SearchError> {
        self.show_progress(&format!("mutating {}", self.progress[at].original.source.name));
        let (search, data, started) = (self.search, self.data, Instant::now());
        let Progress { original, baseline, next, spent } = &mut self.progress[at];
        let baseline = match baseline {
            Some(baseline) => baseline,
            None => match original.baseline(search, data, deadline)? {
                Some(Ok(passed)) => baseline.insert(Arc::new(passed)),
                Some(Err(why)) => {
                    let what = format!("the mutants of {}", original.source.name);
                    self.not_checked.push(NotChecked::new(&search.problem.name, what, why));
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
                    let mutation = original.describe(search.problem, change);
                    self.gap_search.survivors.push(Survivor::new(mutation, program, baseline.clone()));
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
