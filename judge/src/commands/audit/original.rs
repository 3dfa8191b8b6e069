//! An accepted submission, and judging its mutants on the data.

use super::switched;
use super::switched::Switched;
use crate::exec::compile::{Build, Program};
use crate::inputs::Random;
use crate::judging::compare::visible;
use crate::model::{CaseResult, Mutation, Origin, Problem, Source, TestCase, Verdict};
use crate::mutation::NARROWED;
use crate::mutation::{Change, Syntax};
use crate::search::{Jury, SMALL, SearchError, parallel, shortfall};
use crate::text::{SourceText, normalized};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// One of the audited cases.
pub struct AuditedCase {
    pub case: TestCase,
    /// `None` if it is too large to keep in memory.
    pub input: Option<Arc<[u8]>>,
    pub kills: AtomicU64,
}

impl AuditedCase {
    pub fn bytes(&self) -> usize {
        self.input.as_ref().map_or(usize::MAX, |input| input.len())
    }
}

pub struct Original<'a> {
    pub source: &'a Source,
    pub syntax: Syntax,
    code: SourceText,
    /// In the order in which they are tried.
    pub changes: Vec<Change>,
    switched: OnceLock<Vec<Switched>>,
}

/// An original that has passed all the data.
pub struct Baseline {
    pub program: Arc<Program>,
    /// One per audited case.
    results: Vec<CaseResult>,
    /// The CPU time of its slowest run on a small case.
    small_ms: f64,
    /// The mutants that are switched on in a shared build, and so need no build of their own.
    switched: HashMap<Change, Arc<Program>>,
}

/// How an unmutated program did on the data.
pub enum OnData<T> {
    Passed(T),
    /// For this reason, its mutants would say nothing about the data.
    Failed(String),
    OutOfTime,
}

pub enum MutantResult {
    NotCompiled,
    Killed {
        /// It was stopped before the time limit, as an endless loop.
        cut_short: bool,
        /// It exceeded the real limit on time or memory.
        is_over_limit: bool,
    },
    /// No case rejects it, and on one the checker or the interactor fails, with this message.
    CheckerFailed(String),
    /// No case rejects it, and on one its output differs from an answer that is one of several.
    OtherAnswer,
    Survived(Survival),
    OutOfTime,
}

pub struct Survival {
    pub program: Arc<Program>,
    /// The indices of the audited cases that it has passed only in a warm run.
    warm_cases: Vec<usize>,
}

impl<'a> Original<'a> {
    /// The accepted submissions and the trusted solution that can be mutated, cheapest to build first.
    pub fn all(jury: &Jury<'a>, seed: u64) -> Vec<Self> {
        let sources = jury.trusted.iter().map(|trusted| trusted.source).chain(jury.problem.programs.accepted());
        let mut all: Vec<Self> = Vec::new();
        for original in sources.filter_map(|source| Self::read(source, seed)) {
            if all.iter().all(|other| other.code.text != original.code.text) {
                all.push(original);
            }
        }
        all.sort_by_key(|original| (original.syntax, original.changes.len()));
        all
    }

    fn read(source: &'a Source, seed: u64) -> Option<Self> {
        let Origin::Path(path) = &source.origin else { return None };
        let syntax = Syntax::of(path).filter(|_| path.is_file())?;
        let code = SourceText::new(&normalized(&std::fs::read(path).ok()?));
        let mut changes = crate::mutation::changes(syntax, &code.text);
        // The order is random, so that a short audit samples the whole file.
        Random::keyed(seed, 0).shuffle(&mut changes);
        // Narrowed types take every third place from the start, since no other mutant stands for an overflow.
        let narrowed: Vec<usize> = (0..changes.len()).filter(|&index| changes[index].kind == NARROWED).collect();
        for (rank, index) in narrowed.into_iter().enumerate() {
            changes.swap(index, index.min(3 * rank));
        }
        (!changes.is_empty()).then_some(Self { source, syntax, code, changes, switched: OnceLock::new() })
    }

    pub fn describe(&self, problem: &Problem, change: &Change) -> Mutation {
        let [before, after] =
            change.diff(&self.code.text).map(|line| visible(&self.code.encode(&line.replace('\t', " "))));
        Mutation {
            program: self.source.name.clone(),
            path: problem.paths.shown(&self.source.path()).display().to_string(),
            line: change.line(&self.code.text),
            kind: change.kind.into(),
            before,
            after,
        }
    }

    /// Judges it on the data, without any mutation.
    pub fn baseline(
        &self,
        jury: &Jury,
        data: &[AuditedCase],
        deadline: Instant,
    ) -> Result<OnData<Baseline>, SearchError> {
        let program = match jury.context.build_solution(self.source)? {
            Ok(program) => program,
            Err(why) => return Ok(OnData::Failed(format!("it cannot be built: {why}"))),
        };
        let results = match pass_all(&program, jury, data, deadline)? {
            OnData::Passed(results) => results,
            OnData::Failed(why) => return Ok(OnData::Failed(why)),
            OnData::OutOfTime => return Ok(OnData::OutOfTime),
        };
        let mut baseline = Baseline { program, results, small_ms: 0.0, switched: HashMap::new() };
        self.add_switched(&mut baseline, jury, data, deadline)?;
        let small = data.iter().zip(&baseline.results).filter(|(audited, _)| audited.bytes() <= SMALL);
        baseline.small_ms = small.map(|(_, result)| result.cpu_ms).reduce(f64::max).unwrap_or(f64::INFINITY);
        Ok(OnData::Passed(baseline))
    }

    /// A shared build is used only if, with no mutant on, it does as well on the data as the original.
    fn add_switched(
        &self,
        baseline: &mut Baseline,
        jury: &Jury,
        data: &[AuditedCase],
        deadline: Instant,
    ) -> Result<(), SearchError> {
        let (own, limits) = (baseline.results.clone(), jury.limits_of(&baseline.program));
        if switched::is_near_limit(&own, limits) {
            return Ok(());
        }
        for shared in self.build_switched(jury, deadline)? {
            let OnData::Passed(results) = pass_all(&shared.original(), jury, data, deadline)? else { continue };
            let keeps_points = results.iter().zip(&own).all(|(result, expected)| !loses_points(jury, result, expected));
            if keeps_points && !switched::is_too_costly(&own, &results, limits) {
                baseline.switched.extend(shared.mutants());
                // The short timeouts must allow for the switches.
                baseline.results.iter_mut().zip(results).for_each(|(old, new)| old.cpu_ms = old.cpu_ms.max(new.cpu_ms));
            }
        }
        Ok(())
    }

    pub fn build_switched(&self, jury: &Jury, deadline: Instant) -> Result<&[Switched], SearchError> {
        if let Some(built) = self.switched.get() {
            return Ok(built);
        }
        let compile = |text: &str| (Instant::now() < deadline).then(|| self.build(text, jury)).transpose();
        let built = switched::build(self.syntax, &self.code.text, &self.changes, compile)?;
        Ok(self.switched.get_or_init(|| built))
    }

    fn build(&self, text: &str, jury: &Jury) -> Result<Build, SearchError> {
        let origin = Origin::Edited { path: self.source.path(), content: self.code.encode(text).into() };
        Ok(jury.context.build_solution(&Source { origin, ..self.source.clone() })?)
    }

    /// The mutant with no switches, whose time and memory are its own.
    pub fn build_alone(&self, change: &Change, jury: &Jury) -> Result<Build, SearchError> {
        self.build(&change.apply(&self.code.text), jury)
    }

    /// Judges a mutant on the data. It is built first, unless it is in a shared build.
    pub fn judge_mutant(
        &self,
        change: &Change,
        baseline: &Baseline,
        jury: &Jury,
        data: &[AuditedCase],
        deadline: Instant,
    ) -> Result<MutantResult, SearchError> {
        if let Some(program) = baseline.switched.get(change) {
            let result = baseline.judge(program.clone(), jury, data, deadline)?;
            // The switches may be what took it over the limit, so it is then built alone.
            if !matches!(result, MutantResult::Killed { is_over_limit: true, .. }) {
                return Ok(result);
            }
        }
        let Ok(program) = self.build_alone(change, jury)? else { return Ok(MutantResult::NotCompiled) };
        baseline.judge(program, jury, data, deadline)
    }
}

/// Judges an unmutated program on the data, until it fails a case.
fn pass_all(
    program: &Arc<Program>,
    jury: &Jury,
    data: &[AuditedCase],
    deadline: Instant,
) -> Result<OnData<Vec<CaseResult>>, SearchError> {
    let slots: Vec<_> = data.iter().map(|audited| (&audited.case, OnceLock::new())).collect();
    let failure = parallel::first(jury.engine, &slots, deadline, |(case, slot)| {
        let result = jury.screen_ignoring_points(program, case)?;
        let why = format!("it gets {} on {} without any mutation: {}", result.verdict, case.name, result.message);
        Ok((!slot.get_or_init(|| result).may_be_right()).then_some(why))
    })?;
    if let Some((_, why)) = failure {
        return Ok(OnData::Failed(why));
    }
    let results: Option<Vec<_>> = slots.into_iter().map(|(_, slot)| slot.into_inner()).collect();
    Ok(results.map_or(OnData::OutOfTime, OnData::Passed))
}

/// Whether a changed program earns fewer points on a case than its original did.
fn loses_points(jury: &Jury, changed: &CaseResult, original: &CaseResult) -> bool {
    shortfall(jury.problem, changed.points, original.points, None).is_some()
}

impl Baseline {
    /// How long a mutant may take on a new input before it is judged under the real limit.
    pub fn timeout(&self, limit: Duration, bytes: usize) -> Duration {
        timeout(limit, bytes, self.small_ms)
    }

    /// Judges a mutant on the small cases first, starting with those that have killed the most mutants.
    fn judge(
        &self,
        program: Arc<Program>,
        jury: &Jury,
        data: &[AuditedCase],
        deadline: Instant,
    ) -> Result<MutantResult, SearchError> {
        let mut order: Vec<_> = data.iter().enumerate().collect();
        order.sort_by_cached_key(|(_, audited)| {
            (audited.bytes() > SMALL, Reverse(audited.kills.load(Relaxed)), audited.bytes())
        });
        let (limit, mut checker_failure) = (jury.limits_of(&program).time, None);
        let mut has_other_answer = false;
        let mut warm_cases = Vec::new();
        for (index, audited) in order {
            if Instant::now() >= deadline {
                return Ok(MutantResult::OutOfTime);
            }
            let expected = &self.results[index];
            let time = timeout(limit, audited.bytes(), expected.cpu_ms);
            // A kill by a warm run is not confirmed. It can hide a gap, but never invents one.
            let warm = jury.glance_warm(&program, &audited.case, time)?;
            warm_cases.extend(warm.is_some().then_some(index));
            let result = warm.map_or_else(|| jury.glance_ignoring_points(&program, &audited.case, time), Ok)?;
            if result.verdict == Verdict::JudgeError {
                checker_failure.get_or_insert(format!("on {}: {}", audited.case.name, result.message));
            } else if result.is_other_answer() {
                has_other_answer = true;
            } else if result.verdict != Verdict::Accepted || loses_points(jury, &result, expected) {
                audited.kills.fetch_add(1, Relaxed);
                let cut_short = result.verdict == Verdict::TimeLimit && time < limit;
                let is_over_limit = !cut_short && matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
                return Ok(MutantResult::Killed { cut_short, is_over_limit });
            }
        }
        if has_other_answer {
            return Ok(MutantResult::OtherAnswer);
        }
        Ok(checker_failure
            .map_or(MutantResult::Survived(Survival { program, warm_cases }), MutantResult::CheckerFailed))
    }

    /// Whether a survivor passes the data in ordinary runs too.
    pub fn confirms(&self, survival: &Survival, jury: &Jury, data: &[AuditedCase]) -> Result<bool, SearchError> {
        for &index in &survival.warm_cases {
            let result = jury.judge_ignoring_points(&survival.program, &data[index].case)?;
            if result.verdict != Verdict::Accepted || loses_points(jury, &result, &self.results[index]) {
                jury.warm.retire(&survival.program);
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// On a small input, a mutant far slower than its original is assumed to loop forever. On a larger one it may just have a
/// worse complexity, and still finish within the limit.
fn timeout(limit: Duration, bytes: usize, original_ms: f64) -> Duration {
    let short = Duration::try_from_secs_f64(original_ms / 1000.0 * 10.0 + 0.1).ok().filter(|_| bytes <= SMALL);
    short.map_or(limit, |short| short.min(limit))
}
