//! Runs the generator, the validators and the reference. It writes only scratch files.

use super::record::digest;
use super::update::{NewFile, Update, digest_at};
use crate::engine::{ProblemContext, Reuse, ValidationMode};
use crate::error::{Error, IoContext};
use crate::exec::compile::{BuildError, Program};
use crate::judging::case::{Content, Normalize};
use crate::model::{Code, Data, Event, Finding, Recipe, Source, TestCase};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// A case that needs its input and answer generated, or only its answer, and the paths of its files.
pub struct Target {
    pub case: TestCase,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

pub struct Maker<'a> {
    pub context: &'a ProblemContext<'a>,
}

type Reference<'a> = (&'a Source, Arc<Program>);

/// One case's files, or why it has none.
type Outcome = Result<Vec<NewFile>, Box<Finding>>;

impl Maker<'_> {
    /// Returns whether the problem's programs could be built.
    pub fn make_all(&self, targets: &[Target], update: &mut Update) -> Result<bool, Error> {
        let engine = self.context.engine;
        if targets.is_empty() {
            return Ok(true);
        }
        let Some(reference) = self.build(targets, update)? else { return Ok(false) };
        engine.observe(Event::Status("generating cases".into()));
        engine.observe(Event::Planned(targets.len() as u64));
        let made = engine.each(targets.len(), |at| {
            let outcome = self.make(&targets[at], reference.as_ref())?;
            engine.observe(Event::Finished { failed: outcome.is_err() });
            Ok::<_, Error>((outcome, SystemTime::now()))
        })?;
        let faults =
            engine.each(targets.len(), |at| self.check_deterministic(&targets[at], &made[at].0, made[at].1))?;
        for ((outcome, _), fault) in made.into_iter().zip(faults) {
            match fault.map_or(outcome, Err) {
                Ok(files) => update.place(&files)?,
                Err(finding) => update.add_finding(*finding),
            }
        }
        Ok(true)
    }

    /// `None` if a program that is needed is missing or cannot be built. Otherwise the reference, if it is needed.
    fn build(&self, targets: &[Target], update: &mut Update) -> Result<Option<Option<Reference<'_>>>, Error> {
        let context @ ProblemContext { engine, problem, .. } = self.context;
        let manifest = problem.paths.root.join("problem.toml");
        let needs_answers = targets.iter().any(|target| target.answer.is_some());
        let reference = problem.programs.reference.as_ref().filter(|_| needs_answers);
        if needs_answers && reference.is_none() {
            update.add_finding(problem.finding(
                Code::NoReference,
                &manifest,
                "there is no solution to take the answers from",
            ));
            return Ok(None);
        }
        if !problem.programs.has_input_validator() {
            update.add_finding(problem.finding(
                Code::NoValidator,
                &manifest,
                "there is no validator, so no input was validated",
            ));
        }
        let validators = problem.programs.validators.iter().map(|validator| &validator.source);
        let mut recipes = targets.iter().filter_map(|target| target.case.input.recipe());
        let generator = recipes.find(|it| it.from_spec.is_none()).map(|recipe| &recipe.generator);
        let sources: Vec<_> = validators.chain(generator).chain(reference).collect();
        engine.observe(Event::Status("building".into()));
        let builds = engine.each(sources.len(), |at| match reference {
            Some(reference) if at + 1 == sources.len() => context.build_solution(reference),
            _ => context.build_tool(sources[at]),
        })?;
        let mut programs = Vec::new();
        for (source, build) in sources.iter().zip(builds) {
            match build {
                Ok(program) => programs.push(program),
                Err(BuildError::Rejected(why)) => {
                    update.add_finding(problem.finding(
                        Code::CompileError,
                        &source.path(),
                        format!("does not compile:\n{why}"),
                    ));
                }
                Err(why) => update.skip_problem(why.to_string()),
            }
        }
        if programs.len() < sources.len() {
            return Ok(None);
        }
        if needs_answers && let Err(error) = context.build_checkers()? {
            update.skip_problem(error.message.clone());
            return Ok(None);
        }
        Ok(Some(reference.zip(programs.pop())))
    }

    fn make(&self, target: &Target, reference: Option<&Reference<'_>>) -> Result<Outcome, Error> {
        let (mut files, mut case) = (Vec::new(), TestCase { answer: None, ..target.case.clone() });
        if let Some(recipe) = target.case.input.recipe() {
            match self.generate(recipe)? {
                Ok(output) => files.push(self.keep(output, &target.input)?),
                Err(finding) => return Ok(Err(finding)),
            }
            case.input = Data::File(files[0].scratch.clone());
        }
        if let Some(finding) = self.validate(target, &case)? {
            return Ok(Err(Box::new(finding)));
        }
        if let (Some(answer), Some((source, program))) = (&target.answer, reference) {
            let fault = match self.context.answer(program, &case, self.context.problem.time_limit, Reuse::Fresh)? {
                Ok(output) => {
                    let file = self.keep(output, answer)?;
                    case.answer = Some(Data::File(file.scratch.clone()));
                    files.push(file);
                    self.context.answer_fault(&case)?
                }
                Err(failure) => Some(format!("fails on {}: {}, {}", case.name, failure.verdict, failure.message)),
            };
            if let Some(fault) = fault {
                return Ok(Err(Box::new(self.context.problem.finding(Code::ReferenceFailed, &source.path(), fault))));
            }
        }
        Ok(Ok(files))
    }

    /// `case` has the target's input as a file.
    fn validate(&self, target: &Target, case: &TestCase) -> Result<Option<Finding>, Error> {
        let (problem, mut input) = (self.context.problem, Content::open(&case.input, Normalize::Nothing)?.0);
        let Some(rejection) = self.context.validate(&mut input, &case.settings, ValidationMode::New)? else {
            return Ok(None);
        };
        let (validator, why) = (problem.programs.input_validator(rejection.validator), &rejection.message);
        Ok(Some(match target.case.input.recipe() {
            _ if !rejection.is_invalid() => {
                problem.finding(Code::ValidatorFailed, &validator.path(), format!("on {}, {why}", case.name))
            }
            Some(recipe) => {
                let message =
                    format!("{} rejects {}, the output of `{}`: {why}", validator.name, case.name, recipe.command());
                let finding = problem.finding(Code::InvalidInput, &recipe.generator.path(), message);
                finding.with_help("fix the generator or the case's arguments; the case was not written")
            }
            None => {
                let finding =
                    problem.finding(Code::InvalidInput, &target.input, format!("{} rejects it: {why}", validator.name));
                finding.with_help("fix the input; no answer was written for it")
            }
        }))
    }

    /// Runs the generator again, unless the file on disk already shows that it gives the same output twice.
    fn check_deterministic(
        &self,
        target: &Target,
        outcome: &Outcome,
        made_at: SystemTime,
    ) -> Result<Option<Box<Finding>>, Error> {
        let (Some(recipe), Ok([first, ..])) = (target.case.input.recipe(), outcome.as_deref()) else { return Ok(None) };
        if recipe.from_spec.is_some() || digest_at(&target.input)? == Some(first.digest) {
            return Ok(None);
        }
        wait_for_another_second(made_at);
        let second = match self.generate(recipe)? {
            Ok(mut output) => output.start().and_then(digest).context(|| "read a generator's output".into())?,
            Err(finding) => return Ok(Some(finding)),
        };
        Ok((second != first.digest).then(|| {
            let message = format!("`{}` gave two different inputs for {}", recipe.command(), target.case.name);
            Box::new(self.context.problem.finding(Code::NondeterministicGenerator, &recipe.generator.path(), message))
        }))
    }

    fn generate(&self, recipe: &Recipe) -> Result<Result<Content, Box<Finding>>, Error> {
        let failed = |why| {
            let finding = self.context.problem.finding(Code::GeneratorFailed, &recipe.generator.path(), why);
            Box::new(match &recipe.from_spec {
                Some(case) => {
                    finding.at_line(case.line).with_help("change the case's `where` or `shape`; it was not written")
                }
                None => finding,
            })
        };
        Ok(self.context.generate(recipe, Reuse::Fresh)?.map_err(failed))
    }

    fn keep(&self, mut content: Content, path: &Path) -> Result<NewFile, Error> {
        let digest = content.start().and_then(digest).context(|| "read a program's output".into())?;
        Ok(NewFile { path: path.to_owned(), scratch: self.context.engine.save(content)?, digest })
    }
}

/// A generator that is seeded by `time(0)` gives the same output until the clock's second changes.
fn wait_for_another_second(after: SystemTime) {
    // That clock lags by up to one kernel tick.
    const SECOND: Duration = Duration::from_millis(1020);
    let into_second = after.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.subsec_nanos());
    let passed = Duration::from_nanos(into_second.into()) + after.elapsed().unwrap_or_default();
    std::thread::sleep(SECOND.saturating_sub(passed));
}
