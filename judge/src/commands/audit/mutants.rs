//! Judges the mutants of all the originals on the data, a few at a time.

use super::hunt::Hunt;
use super::original::{AuditedCase, Baseline, MutantResult, OnData, Original};
use super::survivor::Survivor;
use crate::commands::named::is_same_file;
use crate::model::{Audit, NotChecked, Source};
use crate::search::{Jury, SearchError, parallel};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Mutants<'a> {
    pub jury: &'a Jury<'a>,
    data: &'a [AuditedCase],
    queues: Vec<Queue<'a>>,
    pub killed: u64,
    cut_short: u64,
    not_compiled: u64,
    unchecked: u64,
    /// The originals that fail the data without any mutation, and what the report says about them.
    failing_originals: Vec<&'a Source>,
    pub not_checked: Vec<NotChecked>,
}

/// The mutants of one original.
struct Queue<'a> {
    original: &'a Original<'a>,
    baseline: Option<Arc<Baseline>>,
    judged: usize,
    spent: Duration,
}

impl<'a> Mutants<'a> {
    pub fn new(jury: &'a Jury<'a>, originals: &'a [Original<'a>], data: &'a [AuditedCase]) -> Self {
        let queue_of = |original| Queue { original, baseline: None, judged: 0, spent: Duration::ZERO };
        Self {
            jury,
            data,
            queues: originals.iter().map(queue_of).collect(),
            killed: 0,
            cut_short: 0,
            not_compiled: 0,
            unchecked: 0,
            failing_originals: Vec::new(),
            not_checked: Vec::new(),
        }
    }

    /// Whether a program was seen to fail the data. The reference may be a submission too, under another name.
    pub fn has_failed(&self, source: &Source) -> bool {
        self.failing_originals.iter().any(|failing| is_same_file(&failing.path(), &source.path()))
    }

    pub fn total(&self) -> u64 {
        self.queues.iter().map(|queue| queue.original.changes.len() as u64).sum()
    }

    /// Makes the shared builds in parallel, which the rounds would make one at a time. None starts after `last_start`.
    pub fn build_shared(&self, last_start: Instant, deadline: Instant) -> Result<(), SearchError> {
        let build = |queue: &Queue| queue.original.build_switched(self.jury, deadline).map(drop);
        parallel::each(self.jury.engine, &self.queues, last_start, build).map(drop)
    }

    /// The index of the original whose turn it is. Those whose mutants are cheap to build get more of the time.
    pub fn next_original(&self, slice: Duration) -> Option<usize> {
        let waiting = self.queues.iter().enumerate().filter(|(_, queue)| queue.judged < queue.original.changes.len());
        waiting.min_by_key(|(_, queue)| (queue.spent + slice) * queue.original.syntax.cost()).map(|(index, _)| index)
    }

    /// Judges the next mutants of one original, and gives the survivors to `hunt`. None starts after `slice` is over.
    pub fn judge_some(
        &mut self,
        index: usize,
        slice: Duration,
        deadline: Instant,
        hunt: &mut Hunt<'a>,
    ) -> Result<(), SearchError> {
        let started = Instant::now();
        let Some(baseline) = self.baseline(index, deadline)? else { return Ok(()) };
        let queue = &mut self.queues[index];
        let original = queue.original;
        let changes = &original.changes[queue.judged..];
        let results = parallel::each(self.jury.engine, changes, deadline.min(Instant::now() + slice), |change| {
            original.judge_mutant(change, &baseline, self.jury, self.data, deadline)
        })?;
        for (change, result) in changes.iter().zip(results.into_iter().map_while(|started| started)) {
            queue.judged += 1;
            match result {
                MutantResult::NotCompiled => self.not_compiled += 1,
                MutantResult::Killed { cut_short, .. } => {
                    self.killed += 1;
                    self.cut_short += u64::from(cut_short);
                }
                MutantResult::OtherAnswer => self.unchecked += 1,
                MutantResult::CheckerFailed(why) => hunt.note_checker_failure(why),
                MutantResult::Survived(survival) => {
                    let (problem, baseline) = (self.jury.problem, baseline.clone());
                    hunt.survivors.push(Survivor::new(problem, original, change, survival, baseline, self.data));
                }
                MutantResult::OutOfTime => {}
            }
        }
        queue.spent += started.elapsed();
        Ok(())
    }

    /// Judges an original on the data, the first time. `None` if time runs out, or if it fails and is given up.
    fn baseline(&mut self, index: usize, deadline: Instant) -> Result<Option<Arc<Baseline>>, SearchError> {
        let queue = &mut self.queues[index];
        if queue.baseline.is_none() {
            match queue.original.baseline(self.jury, self.data, deadline)? {
                OnData::Passed(baseline) => queue.baseline = Some(Arc::new(baseline)),
                OnData::OutOfTime => {}
                OnData::Failed(why) => {
                    let source = self.queues.remove(index).original.source;
                    self.not_checked.push(NotChecked::new(
                        &self.jury.problem.name,
                        format!("the mutants of {}", source.name),
                        why,
                    ));
                    self.failing_originals.push(source);
                    return Ok(None);
                }
            }
        }
        Ok(queue.baseline.clone())
    }

    pub fn count(&self, audit: &mut Audit) {
        audit.programs = self.queues.iter().map(|queue| queue.original.source.name.clone()).collect();
        audit.mutants = self.total();
        audit.killed = self.killed;
        audit.cut_short = self.cut_short;
        audit.not_compiled = self.not_compiled;
        audit.unchecked = self.unchecked;
    }
}
