//! Judges the accepted submissions, unmutated, on new inputs. A failure there is a real bug that the data lets pass.

use crate::commands::search::{Format, Search, SearchError, TimeBudget, input_of};
use crate::exec::compile::Program;
use crate::inputs::Budget;
use crate::model::{CaseResult, Event, NotChecked, Source, TestCase, Verdict};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub struct Disputes<'a> {
    search: &'a Search<'a>,
    pub programs: Vec<(&'a Source, Arc<Program>)>,
    /// For each program, the smallest valid input that it fails.
    pub found: Mutex<BTreeMap<String, (TestCase, CaseResult)>>,
    /// By input, what the programs did on it.
    judged: Mutex<HashMap<blake3::Hash, Judged>>,
}

#[derive(Clone, Copy, Default)]
pub struct Judged {
    pub programs: usize,
    pub is_disputed: bool,
    pub cpu_ms: f64,
}

impl<'a> Disputes<'a> {
    /// Builds the accepted submissions.
    pub fn new(search: &'a Search<'a>, not_checked: &mut Vec<NotChecked>) -> Result<Self, SearchError> {
        let (problem, mut programs) = (search.problem, Vec::new());
        let sources: Vec<_> = problem.programs.accepted().collect();
        let builds = search.engine.each(sources.len(), |at| {
            search.engine.observe(Event::Status(format!("building {}", sources[at].name)));
            search.context.build_solution(sources[at])
        })?;
        for (source, build) in sources.into_iter().zip(builds) {
            match build {
                Ok(program) => programs.push((source, program)),
                Err(why) => {
                    not_checked.push(NotChecked::new(&problem.name, &source.name, format!("it cannot be built: {why}")))
                }
            }
        }
        Ok(Self { search, programs, found: Mutex::default(), judged: Mutex::default() })
    }

    pub fn judged(&self, case: &TestCase) -> Judged {
        self.judged.lock().unwrap().get(&blake3::hash(input_of(case))).copied().unwrap_or_default()
    }

    /// On how many inputs all programs were judged, and on how many others only some or none.
    pub fn counts(&self) -> (usize, usize) {
        let judged = self.judged.lock().unwrap();
        let whole = judged.values().filter(|it| it.programs >= self.programs.len()).count();
        (whole, judged.len() - whole)
    }

    /// Judges every program on the cases that are new to it, in their order, until the deadline.
    pub fn compare<'c>(&self, cases: impl Iterator<Item = &'c TestCase>, deadline: Instant) -> Result<(), SearchError> {
        let cases = cases.map(|case| (case, blake3::hash(input_of(case))));
        let is_new = |(_, hash): &(_, _)| self.judged.lock().unwrap().entry(*hash).or_default().programs == 0;
        let pairs: Vec<_> =
            cases.filter(is_new).flat_map(|case| self.programs.iter().map(move |it| (case, it))).collect();
        self.search.each(&pairs, deadline, |&((case, hash), (source, program))| {
            // A program that has timed out may do so on every large input.
            let is_settled = |(old, result): &(TestCase, CaseResult)| {
                result.verdict == Verdict::TimeLimit && input_of(old).len() <= 2 * input_of(case).len()
            };
            let is_settled = self.found.lock().unwrap().get(&source.name).is_some_and(is_settled);
            let result = if is_settled { CaseResult::default() } else { self.search.judge(program, case)? };
            let mut judged = self.judged.lock().unwrap();
            let own = judged.entry(hash).or_default();
            (own.programs, own.cpu_ms) = (own.programs + 1, own.cpu_ms + result.cpu_ms);
            drop(judged);
            self.record(&source.name, case, result);
            Ok(())
        })?;
        Ok(())
    }

    /// Takes any result of an unmutated program.
    pub fn record(&self, program: &str, case: &TestCase, result: CaseResult) {
        if !result.verdict.is_failure() || result.verdict == Verdict::JudgeError {
            return;
        }
        // The answer is in doubt only if a program gives another.
        let is_disputed = result.verdict == Verdict::WrongAnswer;
        self.judged.lock().unwrap().entry(blake3::hash(input_of(case))).and_modify(|it| it.is_disputed |= is_disputed);
        let mut found = self.found.lock().unwrap();
        if found.get(program).is_none_or(|(old, _)| input_of(case).len() < input_of(old).len()) {
            found.insert(program.to_owned(), (case.clone(), result));
        }
    }

    /// Shares the time among the inputs found. A timeout would take too long.
    pub fn shrink(&self, format: &Format, deadline: Instant) -> Result<(), SearchError> {
        let (search, found) = (self.search, self.found.lock().unwrap().clone());
        let trusted = search.trusted.iter().map(|it| (it.source, &it.program));
        let programs: Vec<_> =
            self.programs.iter().map(|(source, program)| (*source, program)).chain(trusted).collect();
        for (left, (name, (case, result))) in (1..=found.len() as u32).rev().zip(&found) {
            let program = programs.iter().find(|(source, _)| source.name == *name);
            let guide = format.guide(Some(input_of(case))).filter(|_| result.verdict != Verdict::TimeLimit);
            let Some(((_, program), guide)) = program.zip(guide) else { continue };
            let time = (deadline - Instant::now()) / left;
            let budget = Budget { deadline: Instant::now() + time, lowering_time: time };
            search
                .shrink(input_of(case), &guide, budget, |input| {
                    let (case, _) = search.solve(input, TimeBudget::Short)?;
                    let own = search.judge(program, &case)?;
                    Ok((own.verdict == result.verdict).then_some((case, own)))
                })?
                .0
                .into_iter()
                .for_each(|smaller| _ = self.found.lock().unwrap().insert(name.clone(), smaller));
        }
        Ok(())
    }
}
