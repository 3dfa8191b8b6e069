//! Judges a program on new inputs, until it fails one and no simpler failure turns up.

use crate::commands::search::{
    Basis, Format, Generated, Generator, Request, SMALL, Search, SearchError, TimeBudget, Unsolved, answer_of, input_of,
};
use crate::exec::compile::Program;
use crate::inputs::draft::Departure;
use crate::model::{CaseResult, Code, Event, Finding, Stress, TestCase, Verdict, show_duration};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// How many of the problem's small cases are judged first, where it has no generator.
const MAX_CASES: usize = 8;
/// How many more inputs are made after a failure, to look for a simpler one: with a spec, which shrinks well, with
/// none, and if the failing input is unlike the samples.
const MORE_INPUTS: [u64; 3] = [40, 200, 600];

/// A failure, or the slowest run.
pub struct Found {
    pub step: u64,
    pub seed: u64,
    pub origin: String,
    pub generated_bytes: usize,
    pub time_budget: TimeBudget,
    pub case: TestCase,
    pub result: CaseResult,
    pub departure: Departure,
}

pub struct Tester<'a> {
    pub search: &'a Search<'a>,
    pub format: &'a Format<'a>,
    pub generator: &'a Generator<'a>,
    pub program: &'a Arc<Program>,
    pub deadline: Instant,
    progress: Mutex<Progress>,
    /// How the trusted solution first failed on an input that is known to be legal.
    trusted_fault: OnceLock<String>,
}

#[derive(Default)]
struct Progress {
    /// The step and the seed of each input judged, and whether its output was checked. By content, because an input is
    /// judged twice if a later step makes it first.
    judged: HashMap<blake3::Hash, (u64, u64, bool)>,
    best: Option<Found>,
    /// The step and the time of the first failure that is not doubtful.
    first_failure: Option<(u64, Instant)>,
    stop: Option<(u64, SearchError)>,
}

/// Orders failures, the best first.
fn rank(departure: &Departure, bytes: usize, step: u64) -> (bool, u32, usize, u64) {
    (!departure.doubts.is_empty(), departure.distance, bytes, step)
}

impl Found {
    pub fn new(generated: Generated, case: TestCase, result: CaseResult) -> Self {
        let Generated { step, first_seed: seed, origin, input, departure, time_budget, .. } = generated;
        Self { step, seed, origin, generated_bytes: input.len(), time_budget, case, result, departure }
    }

    fn rank(&self) -> (bool, u32, usize, u64) {
        rank(&self.departure, self.generated_bytes, self.step)
    }
}

impl<'a> Tester<'a> {
    pub fn new(
        search: &'a Search<'a>,
        format: &'a Format<'a>,
        generator: &'a Generator<'a>,
        program: &'a Arc<Program>,
        deadline: Instant,
    ) -> Self {
        Self {
            search,
            format,
            generator,
            program,
            deadline,
            progress: Mutex::default(),
            trusted_fault: OnceLock::new(),
        }
    }

    /// The failure that is closest to the samples, and then smallest.
    pub fn search(&self) -> Result<Option<Found>, SearchError> {
        let (search, started) = (self.search, Instant::now());
        let has_generator = search.problem.programs.generator.is_some();
        let cases = self.format.cases.iter().filter(|(_, input)| input.len() <= SMALL && !has_generator);
        search
            .each(&Vec::from_iter(cases.take(MAX_CASES)), self.deadline, |(case, input)| self.try_case(case, input))?;
        search.engine.each(search.engine.jobs(), |_| {
            while let Some(generated) = self.next(started) {
                let step = generated.step;
                _ = self.try_input(generated).map_err(|error| self.stop(step, error));
            }
            Ok::<_, SearchError>(())
        })?;
        let mut progress = self.progress.lock().unwrap();
        match (progress.stop.take(), progress.first_failure) {
            // A failure stands, even if a later input stops the search.
            (Some((step, SearchError::Stopped(_))), Some((first, _))) if first < step => Ok(progress.best.take()),
            (Some((_, error)), _) => Err(error),
            (None, _) => Ok(progress.best.take()),
        }
    }

    fn next(&self, started: Instant) -> Option<Generated> {
        let progress = self.progress.lock().unwrap();
        let (mut request, bar) = (Request::until(self.deadline), progress.best.as_ref().map(Found::rank));
        let is_better = |it: &Generated| Some(rank(&it.departure, it.input.len(), it.step)) < bar;
        let left = show_duration(Duration::from_secs((self.deadline - Instant::now()).as_secs()));
        let mut status = format!("{} inputs passed · {left} left", progress.judged.len());
        match (&progress.best, progress.first_failure) {
            _ if progress.stop.is_some() => return None,
            (Some(best), Some((_, failed_at))) => {
                let kind = usize::from(!matches!(self.format.basis, Basis::Spec(_)))
                    + usize::from(best.departure.distance > 0);
                let deadline = failed_at + (self.deadline - failed_at) / 2;
                request = Request { deadline, last_step: best.step + MORE_INPUTS[kind], filter: Some(&is_better) };
                status = format!("{}; looking for a simpler input", best.result.verdict);
            }
            // The rest is for shrinking, which may remove the doubt.
            (Some(_), None) => {
                request.deadline -= (self.deadline - started) / 5;
                request.filter = Some(&is_better);
            }
            (None, _) => {}
        }
        drop(progress);
        self.search.engine.observe(Event::Status(status));
        self.generator.next(&request).map_err(|(step, error)| self.stop(step, error)).ok()?
    }

    fn stop(&self, step: u64, error: SearchError) {
        let stop = &mut self.progress.lock().unwrap().stop;
        if stop.as_ref().is_none_or(|(earlier, _)| step < *earlier) {
            *stop = Some((step, error));
        }
    }

    /// One of the problem's cases. It also shows whether the trusted solution deserves that name.
    fn try_case(&self, case: &TestCase, input: &Arc<[u8]>) -> Result<(), SearchError> {
        if self.search.validate(input)?.is_some() {
            return Ok(());
        }
        let is_solved = self.try_input(self.generator.adopt(&case.name, input))?;
        let result = if is_solved { self.search.judge_trusted(case)? } else { None };
        if let Some(result) = result.filter(|it| it.verdict == Verdict::WrongAnswer) {
            self.trusted_fault.get_or_init(|| format!("gets WA on case {}: {}", case.name, result.message));
        }
        Ok(())
    }

    /// Returns whether the trusted solution answered it.
    fn try_input(&self, generated: Generated) -> Result<bool, SearchError> {
        let (search, origin) = (self.search, &generated.origin);
        let (case, unsolved) = search.solve(&generated.input, generated.time_budget)?;
        if let Some(failure) =
            unsolved.as_ref().and_then(Unsolved::result).filter(|_| generated.time_budget == TimeBudget::Full)
        {
            return Err(search.blame_for(origin, failure));
        } else if let Some(Unsolved::Failed(it)) = unsolved.as_ref().filter(|_| self.format.is_checked()) {
            self.trusted_fault
                .get_or_init(|| format!("gets {} on a valid input ({origin}): {}", it.verdict, it.message));
        }
        if unsolved.is_some() && generated.departure.is_beyond_draft && search.trusted.is_some() {
            self.generator.finish(&generated, None);
            return Ok(false);
        }
        let result = search.judge(self.program, &case)?;
        self.generator.finish(&generated, answer_of(&case));
        let mut is_failure = result.verdict.is_failure() && self.is_evidence(&case, unsolved.as_ref());
        if is_failure {
            // An answer that the checker rejects, or that the trusted solution does not give twice, proves nothing.
            let trusted = search.judge_trusted(&case)?.filter(|it| it.verdict != Verdict::Accepted);
            match trusted.as_ref().or(Some(&result).filter(|it| it.verdict == Verdict::JudgeError)) {
                Some(_) if matches!(self.format.basis, Basis::Guess(_)) && generated.step > 0 => is_failure = false,
                Some(fault) => return Err(search.blame_for(origin, fault)),
                None => {}
            }
        }
        self.note(&generated, result.verdict == Verdict::Accepted || is_failure);
        if is_failure {
            self.keep(Found::new(generated, case, result));
        }
        Ok(unsolved.is_none())
    }

    /// Under a guessed format, a crash of both programs is more likely the input's fault, unless its size explains it.
    pub fn is_evidence(&self, case: &TestCase, unsolved: Option<&Unsolved>) -> bool {
        let largest_solved = self.search.trusted.as_ref().map_or(0, |it| it.largest_solved());
        self.format.is_checked()
            || !matches!(unsolved, Some(Unsolved::Failed(_)))
            || input_of(case).len() > 2 * largest_solved.max(16)
    }

    pub fn note(&self, generated: &Generated, is_checked: bool) {
        let (hash, new) = (blake3::hash(&generated.input), (generated.step, generated.seed, is_checked));
        self.progress.lock().unwrap().judged.entry(hash).and_modify(|old| *old = new.min(*old)).or_insert(new);
    }

    fn keep(&self, found: Found) {
        let mut progress = self.progress.lock().unwrap();
        if found.departure.doubts.is_empty() {
            let (step, _) = progress.first_failure.get_or_insert((found.step, Instant::now()));
            *step = found.step.min(*step);
        }
        if progress.best.as_ref().is_none_or(|best| found.rank() < best.rank()) {
            progress.best = Some(found);
        }
    }

    /// Fills in what was judged, up to the first failure.
    pub fn count(&self, stress: &mut Stress) {
        let progress = self.progress.lock().unwrap();
        let last = progress.first_failure.map_or(u64::MAX, |(step, _)| step);
        let judged = progress.judged.values().filter(|(step, ..)| *step <= last);
        stress.tried = judged.clone().count() as u64;
        stress.unchecked = judged.clone().filter(|(.., is_checked)| !is_checked).count() as u64;
        stress.next_seed = judged.max().map_or(stress.seed, |(_, seed, _)| seed.wrapping_add(1));
    }

    pub fn trusted_fault(&self) -> Option<Finding> {
        let (source, how) = (self.search.trusted.as_ref()?.source, self.trusted_fault.get()?);
        Some(self.search.problem.finding(Code::TrustedFails, &source.path(), format!("the trusted solution {how}")))
    }
}
