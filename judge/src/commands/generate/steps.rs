//! The steps that make one case: its generator, the validators and the solution. They write only scratch files.

use super::disk::{Files, NewFile, digest_at};
use super::targets::Target;
use crate::engine::{ProblemContext, Reuse, ValidationMode};
use crate::error::Error;
use crate::judging::case::{Content, Normalize};
use crate::model::{ANSWER, Code, Data, Finding, INPUT, Recipe, TestCase};
use std::time::{Duration, SystemTime};

/// The files of a case, before they are placed.
#[derive(Clone)]
pub struct Draft {
    pub files: Files,
    /// How it differs from the published hashes. It is written all the same.
    pub mismatch: Option<Finding>,
    /// Its input has the published hash, so it is known to be valid and repeatable.
    is_published: bool,
    generated_at: SystemTime,
}

pub enum Failure {
    /// This case cannot be made.
    Case(Box<Finding>),
    Judge(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Judge(error)
    }
}

impl From<Finding> for Failure {
    fn from(finding: Finding) -> Self {
        Self::Case(Box::new(finding))
    }
}

pub struct Steps<'a> {
    pub context: &'a ProblemContext<'a>,
    pub target: &'a Target<'a>,
}

impl Steps<'_> {
    /// The files that the package gives and that the generator writes, or else links to those of `original`.
    pub fn start(&self, original: Option<&Files>) -> Result<Draft, Failure> {
        let (target, case) = (self.target, &self.target.case);
        let link =
            |(extension, file): (&String, &NewFile)| (extension.clone(), file.linked_from(target.path(extension)));
        let mut files: Files = original.into_iter().flatten().map(link).collect();
        if original.is_none() {
            files = case.recipe().map(|recipe| self.generate(recipe)).transpose()?.unwrap_or_default();
            for (extension, data) in case.files.iter().filter(|(_, data)| data.recipe().is_none()) {
                if !(extension == ANSWER && data.is_empty() && files.contains_key(ANSWER)) {
                    files.insert(extension.clone(), NewFile::new(target.path(extension), data.clone())?);
                }
            }
        }
        let mismatch = self.hash_mismatch(&files, INPUT)?;
        let is_published = mismatch.is_none() && case.hashes.contains_key(INPUT);
        Ok(Draft { files, mismatch, is_published, generated_at: SystemTime::now() })
    }

    /// Validates the input, and adds the answer and the links.
    pub fn complete(&self, mut draft: Draft) -> Result<Draft, Failure> {
        let (target, name) = (self.target, &self.target.case.name);
        let input = draft.files.get(INPUT).map(|it| &it.content).or(target.stored_input.as_ref());
        if let Some(input) = input.filter(|_| target.is_test_case()) {
            let case = TestCase::new(name, input.clone(), target.settings[0].clone());
            if !draft.is_published {
                self.validate(input)?;
            }
            if !draft.files.contains_key(ANSWER) {
                self.add_answer(case, &mut draft)?;
            }
        }
        for (extension, other) in target.case.links.iter().filter(|_| target.case.same_as.is_none()) {
            let message = || format!("is a link to {name}.{other}, which nothing gives");
            let missing = || self.context.problem.finding(Code::GeneratorFailed, &target.path(extension), message());
            let link = draft.files.get(other).ok_or_else(missing)?.linked_from(target.path(extension));
            draft.files.insert(extension.clone(), link);
        }
        Ok(draft)
    }

    /// Runs the generator again, unless the file on disk already shows that it gives the same output twice.
    pub fn repeat(&self, draft: Draft) -> Result<Draft, Failure> {
        let (target, problem) = (self.target, self.context.problem);
        let recipe = target.generator().and(target.case.recipe()).filter(|_| !draft.is_published);
        let Some((recipe, first)) = recipe.zip(draft.files.get(INPUT)) else { return Ok(draft) };
        if digest_at(&first.path)? != Some(first.digest) {
            wait_for_another_second(draft.generated_at);
            if self.generate(recipe)?[INPUT].digest != first.digest {
                let message = format!("`{}` gave two different inputs for {}", recipe.command(), target.case.name);
                let finding = problem.finding(Code::NondeterministicGenerator, &recipe.generator.path(), message);
                let help = "take all randomness from its arguments, such as a seed; the case was not written";
                return Err(if problem.format.is_native() { finding } else { finding.with_help(help) }.into());
            }
        }
        Ok(draft)
    }

    fn generate(&self, recipe: &Recipe) -> Result<Files, Failure> {
        let failed = |why| {
            let finding = self.context.problem.finding(Code::GeneratorFailed, &recipe.generator.path(), why);
            match &recipe.from_spec {
                Some(it) => {
                    finding.at_line(it.line).with_help("change the case's `where` or `shape`; it was not written")
                }
                None => finding,
            }
        };
        let files = self.context.generate(recipe, Reuse::Fresh)?.map_err(failed)?;
        files.into_iter().map(|(extension, content)| Ok((extension.clone(), self.keep(&extension, content)?))).collect()
    }

    fn validate(&self, input: &Data) -> Result<(), Failure> {
        let (problem, name) = (self.context.problem, &self.target.case.name);
        let mut input = Content::open(input, Normalize::as_saved(problem))?.0;
        for settings in &self.target.settings {
            let Some(rejection) = self.context.validate(&mut input, settings, ValidationMode::New)? else { continue };
            let (validator, why) = (problem.programs.input_validator(rejection.validator), &rejection.message);
            let command = settings.validator_command(validator, rejection.validator);
            let finding = match self.target.case.recipe() {
                _ if !rejection.is_invalid() => {
                    problem.finding(Code::ValidatorFailed, &validator.path(), format!("on {name}, {why}"))
                }
                Some(recipe) => {
                    let message = format!("{command} rejects {name}, the output of `{}`: {why}", recipe.command());
                    let finding = problem.finding(Code::InvalidInput, &recipe.generator.path(), message);
                    finding.with_help("fix the generator or the case's arguments; the case was not written")
                }
                None => {
                    let copied = self.target.case.input().and_then(Data::path).cloned();
                    let path = copied.unwrap_or_else(|| self.target.path(INPUT));
                    let finding = problem.finding(Code::InvalidInput, &path, format!("{command} rejects it: {why}"));
                    finding.with_help("fix the input; nothing was written for it")
                }
            };
            return Err(finding.into());
        }
        Ok(())
    }

    fn add_answer(&self, mut case: TestCase, draft: &mut Draft) -> Result<(), Failure> {
        let (context, problem) = (self.context, self.context.problem);
        let Some(source) = self.target.solution() else { return Ok(()) };
        let failed = |message| problem.finding(Code::ReferenceFailed, &source.path(), message);
        let program = context.build_solution(source)?.map_err(|why| failed(why.to_string()))?;
        let output = context.answer(&program, &case, problem.time_limit, Reuse::Fresh)?;
        let output = output.map_err(|it| failed(format!("fails on {}: {}, {}", case.name, it.verdict, it.message)))?;
        let answer = self.keep(ANSWER, output)?;
        case.answer = Some(answer.content.clone());
        draft.files.insert(ANSWER.into(), answer);
        if draft.mismatch.is_none() {
            draft.mismatch = self.hash_mismatch(&draft.files, ANSWER)?;
        }
        if draft.mismatch.is_none() && self.target.case.hashes.contains_key(ANSWER) {
            return Ok(());
        }
        context.answer_fault(&case)?.map_or(Ok(()), |fault| Err(failed(fault).into()))
    }

    fn hash_mismatch(&self, files: &Files, extension: &str) -> Result<Option<Finding>, Error> {
        files
            .get(extension)
            .map_or(Ok(None), |it| self.context.hash_mismatch(&self.target.case, extension, &it.content))
    }

    fn keep(&self, extension: &str, content: Content) -> Result<NewFile, Error> {
        NewFile::new(self.target.path(extension), Data::File(self.context.engine.save(content)?))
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
