//! Finds the bugs that a problem's cases would let through.
//!
//! The work goes in rounds, so that it has results whenever the time ends: judge some new mutants on the data, search
//! for inputs that break the survivors, shrink those inputs.

mod cover;
mod hunt;
mod mutate;
mod original;
mod pool;
mod rules;
mod summary;

use crate::commands::search::{Error, Plan, Search};
use crate::engine::ProblemContext;
use crate::model::{Audit, Event, NotChecked, Report, TestCase};
use hunt::{Hunt, Survivor};
use original::{Audited, Baseline, Fate, Original};
use pool::Pool;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// What is listed as not checked when a checker or an interactor fails on what mutants print.
pub const UNRULED: &str = "the mutants that the checker or interactor fails on";

/// Larger inputs are judged on, but not edited.
const EDITABLE: u64 = 4 << 20;
/// While mutants wait, a survivor meets only this many inputs: those that last longer are mostly correct.
const FIRST_LOOK: usize = 120;

/// How far the audit has come with one original.
struct Queue<'a> {
    original: Original<'a>,
    baseline: Option<Arc<Baseline>>,
    next: usize,
    spent: Duration,
}

struct Auditor<'a> {
    search: &'a Search<'a>,
    data: &'a [Audited],
    queues: Vec<Queue<'a>>,
    hunt: Hunt<'a>,
    audit: Audit,
    not_checked: Vec<NotChecked>,
}

/// Adds to `report` what was done, even if it then ends in an error.
pub fn audit(context: &ProblemContext, plan: &Plan, report: &mut Report) -> Result<(), Error> {
    let problem = context.problem;
    let unfit = |why: &str| Err(Error::Unfit(format!("{} {why}", problem.name)));
    if problem.generator.is_none() && problem.validators.is_empty() {
        return unfit("has no source of new inputs; name a --generator, a --validator, or both");
    }
    let search = Search::open(context)?;
    let originals = Original::all(problem, plan.seed);
    if originals.is_empty() {
        return unfit(
            "has nothing to mutate; that takes an accepted submission, or --against, in one file of Python, C, C++, \
             Java or Rust",
        );
    }
    let mut data = Vec::new();
    for case in &problem.cases {
        if case.answer.is_none() && problem.interactor.is_none() {
            return unfit(&format!(
                "has no answer to {}, which might close a gap; add it, or choose cases with -t",
                case.name
            ));
        }
        // Mutants are other programs than the one that gave the answer, and their original stands in for them.
        let case = TestCase { answered_by: None, ..case.clone() };
        data.push(Audited { input: search.read(&case, EDITABLE)?, case, kills: 0.into() });
    }
    if data.is_empty() {
        return unfit("has no cases to audit; name them like 1.in and 1.ans, or choose a problem with -p");
    }
    let mut auditor = Auditor {
        search: &search,
        data: &data,
        hunt: Hunt::new(&search, Pool::new(&search, &data, plan.seed)),
        audit: Audit {
            problem: problem.name.clone(),
            seed: plan.seed,
            cases: data.len() as u64,
            programs: originals.iter().map(|original| original.source.name.clone()).collect(),
            mutants: originals.iter().map(|original| original.changes.len() as u64).sum(),
            ..Audit::default()
        },
        queues: (originals.into_iter())
            .map(|original| Queue { original, baseline: None, next: 0, spent: Duration::ZERO })
            .collect(),
        not_checked: Vec::new(),
    };
    let outcome = auditor.run(plan.deadline);
    if let Err(Error::Process(_)) = outcome {
        return outcome;
    }
    let Auditor { mut hunt, mut audit, mut not_checked, .. } = auditor;
    let unruled = |why| NotChecked { problem: problem.name.clone(), what: UNRULED.into(), why };
    not_checked.extend(hunt.unruled.take().map(unruled));
    summary::fill(&mut audit, hunt, &search.trusted.name, plan.save.as_deref())?;
    audit.not_tried = audit.mutants - audit.not_compiled - audit.judged();
    report.findings.extend(summary::findings(&audit, problem));
    report.not_checked.extend(not_checked);
    report.audits.push(audit);
    outcome
}

impl Auditor<'_> {
    fn run(&mut self, deadline: Instant) -> Result<(), Error> {
        let time = deadline - Instant::now();
        let slice = (time / 30).clamp(Duration::from_secs(1), Duration::from_secs(10));
        // A late mutant would get no search, and a late proof no shrinking.
        let [last_mutant, last_search, last_shrink] = [0.2, 0.1, 0.04].map(|share| deadline - time.mul_f64(share));
        loop {
            let end = if self.hunt.gaps() == 0 { last_shrink } else { last_search };
            let waiting = self.queues.iter().enumerate().filter(|(_, it)| it.next < it.original.changes.len());
            let cheapest = waiting.min_by_key(|(_, queue)| (queue.spent + slice) * queue.original.syntax.cost());
            let next = cheapest.map(|(at, _)| at).filter(|_| Instant::now() < last_mutant || self.hunt.is_over());
            if Instant::now() >= end || (next.is_none() && self.hunt.is_over()) {
                break;
            }
            next.into_iter().try_for_each(|at| self.admit(at, slice, end))?;
            self.show_progress("searching");
            let enough = if next.is_some() { FIRST_LOOK } else { usize::MAX };
            self.hunt.search(enough, end.min(Instant::now() + slice))?;
            self.hunt.shrink(slice, last_shrink)?;
        }
        self.show_progress("choosing cases");
        self.hunt.cover(deadline)
    }

    /// Judges the next mutants of one original, starting new ones for `slice`.
    fn admit(&mut self, at: usize, slice: Duration, deadline: Instant) -> Result<(), Error> {
        self.show_progress(&format!("mutating {}", self.queues[at].original.source.name));
        let (search, data, started) = (self.search, self.data, Instant::now());
        let Queue { original, baseline, next, spent } = &mut self.queues[at];
        let baseline = match baseline {
            Some(baseline) => baseline,
            None => match original.baseline(search, data, deadline)? {
                Some(Ok(passed)) => baseline.insert(Arc::new(passed)),
                Some(Err(why)) => {
                    let what = format!("the mutants of {}", original.source.name);
                    self.not_checked.push(NotChecked { problem: search.problem.name.clone(), what, why });
                    self.audit.programs.retain(|name| *name != original.source.name);
                    self.audit.mutants -= original.changes.len() as u64;
                    *next = original.changes.len();
                    return Ok(());
                }
                None => return Ok(()),
            },
        };
        let changes = &original.changes[*next..];
        let fates = search.each(changes, deadline.min(Instant::now() + slice), |change| {
            original.fate(change, baseline, search, data, deadline)
        })?;
        for (change, fate) in changes.iter().zip(fates.into_iter().map_while(|fate| fate)) {
            *next += 1;
            match fate {
                Some(Fate::NotCompiled) => self.audit.not_compiled += 1,
                Some(Fate::Killed { cut_short }) => {
                    self.audit.killed += 1;
                    self.audit.cut_short += u64::from(cut_short);
                }
                Some(Fate::Unruled(why)) => _ = self.hunt.unruled.set(why),
                Some(Fate::Survived(program)) => {
                    let mutation = original.describe(search.problem, change);
                    self.hunt.survivors.push(Survivor::new(mutation, program, baseline.clone()));
                }
                None => {}
            }
        }
        *spent += started.elapsed();
        Ok(())
    }

    fn show_progress(&self, doing: &str) {
        let Audit { problem, mutants, killed, .. } = &self.audit;
        let gaps = self.hunt.gaps();
        let undecided = self.hunt.survivors.len() - gaps;
        let counts = format!("of {mutants} mutants, {killed} killed, {gaps} gaps, {undecided} undecided");
        self.search.engine.observe(Event::Status(format!("{problem}: {counts} · {doing}")));
    }
}
