//! Makes many cases in parallel, and hands them to the `Update`.

use super::disk::Files;
use super::memo::Memo;
use super::steps::{Draft, Failure, Steps};
use super::targets::{Role, Target};
use super::update::Update;
use crate::engine::ProblemContext;
use crate::error::Error;
use crate::exec::compile::{Build, BuildError};
use crate::model::{Code, Event, Finding, Source};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub struct Maker<'a> {
    pub context: &'a ProblemContext<'a>,
    /// Whether a case that the memo has is left alone.
    uses_memo: bool,
    /// By case, the files that are in place, or that would be.
    made: HashMap<String, Files>,
    /// The files that are not obsolete.
    pub kept: HashSet<PathBuf>,
}

/// A case so far, or why it cannot be made.
type Outcome = Result<Draft, Box<Finding>>;

impl<'a> Maker<'a> {
    pub fn new(context: &'a ProblemContext<'a>, uses_memo: bool) -> Self {
        Self { context, uses_memo, made: HashMap::new(), kept: HashSet::new() }
    }

    /// Returns whether the programs that these cases need are there, and could be built.
    pub fn make_all(&mut self, targets: &[Target], update: &mut Update) -> Result<bool, Error> {
        if targets.is_empty() {
            return Ok(true);
        } else if !self.check_programs(targets, update) {
            return Ok(false);
        }
        let (memo, mut pending) = (Memo::new(self.context, targets)?, Vec::new());
        for target in targets {
            let (original, key) = (self.original(target), memo.key(target, self.original(target)));
            match self.uses_memo.then(|| memo.get(&key, target)).flatten() {
                _ if target.case.same_as.is_some() && original.is_none() => self.kept.extend(target.paths()),
                Some(files) if update.keep(target, &files) => self.add(target, files),
                _ => pending.push((target, key)),
            }
        }
        if pending.is_empty() {
            return Ok(true);
        }
        let Some(outcomes) = self.run(&Vec::from_iter(pending.iter().map(|it| it.0)), update)? else {
            return Ok(false);
        };
        update.announce(outcomes.iter().flatten().flat_map(|draft| draft.files.values()))?;
        // A program or a file may have been edited meanwhile.
        let memo = Memo::new(self.context, targets)?;
        for ((target, key), outcome) in pending.into_iter().zip(outcomes) {
            match outcome {
                Ok(Draft { files, mismatch, .. }) if update.place(target, &files)? => {
                    match mismatch {
                        Some(finding) => update.add_finding(finding),
                        None if key == memo.key(target, self.original(target)) => memo.put(&key, &files),
                        None => {}
                    }
                    self.add(target, files);
                }
                Ok(Draft { files, .. }) if update.only_checks() => self.add(target, files),
                Ok(_) => self.kept.extend(target.paths()),
                Err(finding) => {
                    update.add_finding(*finding);
                    self.kept.extend(target.paths());
                }
            }
        }
        Ok(true)
    }

    fn original(&self, target: &Target) -> Option<&Files> {
        self.made.get(target.case.same_as.as_ref()?)
    }

    fn add(&mut self, target: &Target, files: Files) {
        self.kept.extend(files.values().map(|file| file.path.clone()));
        self.kept.extend(target.stored_input.iter().flat_map(|_| target.paths()));
        self.made.insert(target.case.name.clone(), files);
    }

    /// Returns whether there is a solution for each answer.
    fn check_programs(&self, targets: &[Target], update: &mut Update) -> bool {
        let problem = self.context.problem;
        let lacking = |code, message: &str, help: &str| match problem.format.is_native() {
            true => problem.finding(code, &problem.paths.root.join("problem.toml"), message),
            false => problem.finding(code, &problem.paths.root, message).with_help(help),
        };
        if targets.iter().any(|target| target.needs_answer() && target.solution().is_none()) {
            let message = "there is no solution to take the answers from";
            update.add_finding(lacking(Code::NoReference, message, "add an accepted submission"));
            return false;
        }
        if !problem.programs.has_input_validator()
            && targets.iter().any(|it| it.needs_answer() || it.case.input().is_some())
        {
            let message = "there is no validator, so no input was validated";
            update.add_finding(lacking(Code::NoValidator, message, "add an input validator"));
        }
        true
    }

    /// `None` if a program cannot be built.
    fn run(&self, targets: &[&Target], update: &mut Update) -> Result<Option<Vec<Outcome>>, Error> {
        let (context, engine, programs) = (self.context, self.context.engine, self.programs(targets));
        let steps = |at: usize| Steps { context, target: targets[at] };
        engine.observe(Event::Planned(targets.len() as u64));
        // All generators run before anything else does, so that little is left of the wait before their second runs.
        let started = engine.each(programs.len() + targets.len(), |at| match at.checked_sub(programs.len()) {
            None => self.build(programs[at]).map(|_| None),
            Some(at) => {
                engine.observe(Event::Status("generating cases".into()));
                outcome(steps(at).start(self.original(targets[at]))).map(Some)
            }
        })?;
        if !self.check_built(&programs, update)? {
            return Ok(None);
        }
        let next = |last: &Outcome, step: &dyn Fn(Draft) -> _| {
            last.clone().map_or_else(|why| Ok(Err(why)), |it| outcome(step(it)))
        };
        let started: Vec<_> = started.into_iter().flatten().collect();
        let completed = engine.each(targets.len(), |at| {
            engine.observe(Event::Status("validating and solving cases".into()));
            let completed = next(&started[at], &|draft| steps(at).complete(draft));
            completed.inspect(|it| engine.observe(Event::Finished { failed: it.is_err() }))
        })?;
        engine.each(targets.len(), |at| next(&completed[at], &|draft| steps(at).repeat(draft))).map(Some)
    }

    /// The validators and the checker are built only on demand for cases with published hashes.
    fn programs<'t>(&'t self, targets: &[&'t Target]) -> Vec<(Role, &'t Source)> {
        let problem = self.context.problem;
        let unpublished = || targets.iter().filter(|it| it.is_test_case() && it.case.hashes.is_empty());
        let validators = problem.programs.validators.iter().filter(|_| unpublished().next().is_some());
        let has_answers = unpublished().any(|it| it.needs_answer());
        let checkers = problem.kind.programs().filter(|_| has_answers);
        let tools = validators.map(|it| &it.source).chain(checkers.map(|it| &it.source)).map(|it| (Role::Tool, it));
        let generators = targets.iter().filter_map(|it| Some((Role::Generator, it.generator()?)));
        let solutions = targets.iter().filter_map(|it| Some((Role::Solution, it.solution()?)));
        let mut seen = HashSet::new();
        generators.chain(tools).chain(solutions).filter(|program| seen.insert(*program)).collect()
    }

    fn build(&self, (role, source): (Role, &Source)) -> Result<Build, Error> {
        self.context.engine.observe(Event::Status(format!("building {}", source.name)));
        match role {
            Role::Generator => self.context.build_generator(source),
            Role::Solution => self.context.build_solution(source),
            Role::Tool => self.context.build_tool(source),
        }
    }

    fn check_built(&self, programs: &[(Role, &Source)], update: &mut Update) -> Result<bool, Error> {
        let (problem, mut are_built) = (self.context.problem, true);
        for &program @ (_, source) in programs {
            let Err(error) = self.build(program)? else { continue };
            are_built = false;
            match error {
                BuildError::Rejected(why) if problem.kind.programs().all(|it| it.source != *source) => {
                    let message = format!("does not compile:\n{why}");
                    update.add_finding(problem.finding(Code::CompileError, &source.path(), message));
                }
                why => update.skip_problem(format!("{} cannot be built: {why}", source.name)),
            }
        }
        Ok(are_built)
    }
}

fn outcome(step: Result<Draft, Failure>) -> Result<Outcome, Error> {
    match step {
        Ok(draft) => Ok(Ok(draft)),
        Err(Failure::Case(finding)) => Ok(Err(finding)),
        Err(Failure::Judge(error)) => Err(error),
    }
}
