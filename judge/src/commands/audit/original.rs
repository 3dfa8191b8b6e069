//! An accepted submission, and judging its mutants on the data.

use super::switched;
use super::switched::Switched;
use crate::commands::search::{SMALL, Search, SearchError, shortfall};
use crate::exec::compile::{Build, Program};
use crate::judging::compare::visible;
use crate::model::{CaseResult, Mutation, Origin, Problem, Source, TestCase, Verdict};
use crate::mutation::NARROWED;
use crate::mutation::{Change, Syntax};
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
    /// Its slowest run on a small case.
    small_ms: f64,
    /// The mutants that need no build of their own.
    switched: HashMap<Change, Arc<Program>>,
}

pub enum MutantResult {
    NotCompiled,
    Killed {
        cut_short: bool,
    },
    /// No case rejects it, and on one the checker or the interactor fails, with this message.
    CheckerFailed(String),
    Survived(Arc<Program>),
}

impl<'a> Original<'a> {
    /// The accepted submissions and the trusted solution that can be mutated, cheapest to build first.
    pub fn all(search: &Search<'a>, seed: u64) -> Vec<Self> {
        let sources = search.trusted.iter().map(|it| it.source).chain(search.problem.programs.accepted());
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
        // So that a short audit samples the whole file, and includes overflow, which no Python mutant can show.
        fastrand::Rng::with_seed(seed).shuffle(&mut changes);
        let early: Vec<usize> = (0..changes.len()).filter(|&at| changes[at].kind == NARROWED).collect();
        early.into_iter().enumerate().for_each(|(rank, at)| changes.swap(at, at.min(3 * rank)));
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

    /// `None` if the time ran out, and `Err` with the reason if its mutants would say nothing about the data.
    pub fn baseline(
        &self,
        search: &Search,
        data: &[AuditedCase],
        deadline: Instant,
    ) -> Result<Option<Result<Baseline, String>>, SearchError> {
        let program = match search.context.build_solution(self.source)? {
            Ok(program) => program,
            Err(why) => return Ok(Some(Err(format!("it cannot be built: {why}")))),
        };
        let results = match pass_all(&program, search, data, deadline)? {
            Some(Ok(results)) => results,
            Some(Err(why)) => return Ok(Some(Err(why))),
            None => return Ok(None),
        };
        let mut baseline = Baseline { program, results, small_ms: 0.0, switched: HashMap::new() };
        self.add_switched(&mut baseline, search, data, deadline)?;
        let small = data.iter().zip(&baseline.results).filter(|(audited, _)| audited.bytes() <= SMALL);
        baseline.small_ms = small.map(|(_, result)| result.cpu_ms).reduce(f64::max).unwrap_or(f64::INFINITY);
        Ok(Some(Ok(baseline)))
    }

    /// A shared build is used only if, with no mutant on, it does as well on the data as the original.
    fn add_switched(
        &self,
        baseline: &mut Baseline,
        search: &Search,
        data: &[AuditedCase],
        deadline: Instant,
    ) -> Result<(), SearchError> {
        let (own, limits) = (baseline.results.clone(), search.limits_of(&baseline.program));
        if switched::is_near_limit(&own, limits) {
            return Ok(());
        }
        for shared in self.build_switched(search, deadline)? {
            let Some(Ok(results)) = pass_all(&shared.original(), search, data, deadline)? else { continue };
            let loses_points = |(result, expected): (&CaseResult, &CaseResult)| {
                shortfall(search.problem, result.points, expected.points).is_some()
            };
            if !results.iter().zip(&own).any(loses_points) && !switched::is_too_costly(&own, &results, limits) {
                baseline.switched.extend(shared.mutants());
                // The short timeouts must allow for the switches.
                baseline.results.iter_mut().zip(results).for_each(|(old, new)| old.cpu_ms = old.cpu_ms.max(new.cpu_ms));
            }
        }
        Ok(())
    }

    pub fn build_switched(&self, search: &Search, deadline: Instant) -> Result<&[Switched], SearchError> {
        if let Some(built) = self.switched.get() {
            return Ok(built);
        }
        let compile = |text: &str| (Instant::now() < deadline).then(|| self.build(text, search)).transpose();
        let built = switched::build(self.syntax, &self.code.text, &self.changes, compile)?;
        Ok(self.switched.get_or_init(|| built))
    }

    fn build(&self, text: &str, search: &Search) -> Result<Build, SearchError> {
        let origin = Origin::Edited { path: self.source.path(), content: self.code.encode(text).into() };
        Ok(search.context.build_solution(&Source { origin, ..self.source.clone() })?)
    }

    /// The mutant with no switches, whose time and memory are its own.
    pub fn build_alone(&self, change: &Change, search: &Search) -> Result<Build, SearchError> {
        self.build(&change.apply(&self.code.text), search)
    }

    /// Judges a mutant, which is built first unless it is in a shared build. `None` if time ran out.
    pub fn judge_mutant(
        &self,
        change: &Change,
        baseline: &Baseline,
        search: &Search,
        data: &[AuditedCase],
        deadline: Instant,
    ) -> Result<Option<MutantResult>, SearchError> {
        if let Some(program) = baseline.switched.get(change) {
            let (result, is_over_limit) = baseline.judge(program.clone(), search, data, deadline)?;
            // The switches may be what took it over the limit.
            if !is_over_limit {
                return Ok(result);
            }
        }
        let Ok(program) = self.build_alone(change, search)? else { return Ok(Some(MutantResult::NotCompiled)) };
        Ok(baseline.judge(program, search, data, deadline)?.0)
    }
}

/// The results of an unmutated program, or how it fails. `None` if time ran out.
fn pass_all(
    program: &Arc<Program>,
    search: &Search,
    data: &[AuditedCase],
    deadline: Instant,
) -> Result<Option<Result<Vec<CaseResult>, String>>, SearchError> {
    let results: Vec<_> = data.iter().map(|audited| (audited, OnceLock::new())).collect();
    let failure = search.first(&results, deadline, |(audited, slot)| {
        let result = search.judge(program, &audited.case)?;
        let result = slot.get_or_init(|| result);
        let why =
            || format!("it gets {} on {} without any mutation: {}", result.verdict, audited.case.name, result.message);
        Ok((result.verdict != Verdict::Accepted).then(why))
    })?;
    if let Some((_, why)) = failure {
        return Ok(Some(Err(why)));
    }
    Ok(results.into_iter().map(|(_, slot)| slot.into_inner()).collect::<Option<_>>().map(Ok))
}

impl Baseline {
    /// How long a mutant may take on a new input before it is judged under the real limit.
    pub fn timeout(&self, limit: Duration, bytes: usize) -> Duration {
        timeout(limit, bytes, self.small_ms)
    }

    /// Starts with the cases that killed the most mutants. Also says whether it exceeded the real time or memory limit.
    fn judge(
        &self,
        program: Arc<Program>,
        search: &Search,
        data: &[AuditedCase],
        deadline: Instant,
    ) -> Result<(Option<MutantResult>, bool), SearchError> {
        let mut order: Vec<_> = data.iter().zip(&self.results).collect();
        order.sort_by_cached_key(|(audited, _)| {
            (audited.bytes() > SMALL, Reverse(audited.kills.load(Relaxed)), audited.bytes())
        });
        let (limit, mut checker_failure) = (search.limits_of(&program).time, None);
        for (audited, expected) in order {
            if Instant::now() >= deadline {
                return Ok((None, false));
            }
            let time = timeout(limit, audited.bytes(), expected.cpu_ms);
            let result = search.judge_quickly(&program, &audited.case, time)?;
            if result.verdict == Verdict::JudgeError {
                checker_failure.get_or_insert(format!("on {}: {}", audited.case.name, result.message));
            } else if result.verdict != Verdict::Accepted
                || shortfall(search.problem, result.points, expected.points).is_some()
            {
                audited.kills.fetch_add(1, Relaxed);
                let cut_short = result.verdict == Verdict::TimeLimit && time < limit;
                let is_over_limit = !cut_short && matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
                return Ok((Some(MutantResult::Killed { cut_short }), is_over_limit));
            }
        }
        Ok((Some(checker_failure.map_or(MutantResult::Survived(program), MutantResult::CheckerFailed)), false))
    }
}

/// On a small input, a mutant far slower than its original is assumed to loop forever. On a larger one it may just have a
/// worse complexity, and still finish within the limit.
fn timeout(limit: Duration, bytes: usize, original_ms: f64) -> Duration {
    let short = Duration::try_from_secs_f64(original_ms / 1000.0 * 10.0 + 0.1).ok().filter(|_| bytes <= SMALL);
    short.map_or(limit, |short| short.min(limit))
}
