//! The one owner of a problem's own programs. `tools`, `generation`, `validation` and `spec` add the methods that run them.

use super::Engine;
use crate::error::{Error, FileError};
use crate::exec::cache::Digest;
use crate::exec::compile::{Build, BuildContext, BuildError, Language};
use crate::inputs::Spec;
use crate::judging::case::{CaseJudge, Checkers};
use crate::judging::checker::Checker;
use crate::model::{Cause, CheckerSpec, JudgeMacro, Limits, Problem, Role, Source};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, OnceLock};

/// By the command of a generator that writes several cases, the files of its last run that no case has taken yet.
type SpareFiles = Mutex<HashMap<(Source, Vec<String>), Arc<Mutex<HashMap<String, PathBuf>>>>>;

/// Whether a result may come from the cache, and is stored there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    Cached,
    Fresh,
}

pub struct ProblemContext<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    raw: bool,
    checkers: OnceLock<Result<Result<Checkers, CheckerBuildError>, Error>>,
    pub(super) spec: OnceLock<Result<Spec, FileError>>,
    /// For each input validator, the option that makes it log its bounds.
    pub(super) log_options: OnceLock<Vec<Option<&'static str>>>,
    /// For each input validator and then each answer validator, on how many stored files it had to be stopped.
    pub(super) validator_stops: Vec<AtomicUsize>,
    pub(super) spare_files: SpareFiles,
}

#[derive(Clone, Debug)]
pub struct CheckerBuildError {
    pub role: Cause,
    pub path: PathBuf,
    /// Names the checker or the interactor.
    pub message: String,
    pub error: BuildError,
}

impl<'a> ProblemContext<'a> {
    /// With `raw`, case files are used byte for byte.
    pub fn new(engine: &'a Engine, problem: &'a Problem, raw: bool) -> Self {
        let validators = problem.programs.validators.iter().chain(&problem.programs.answer_validators);
        let validator_stops = validators.map(|_| AtomicUsize::new(0)).collect();
        Self {
            engine,
            problem,
            raw,
            checkers: OnceLock::new(),
            spec: OnceLock::new(),
            log_options: OnceLock::new(),
            validator_stops,
            spare_files: SpareFiles::default(),
        }
    }

    /// What a solution to this problem is built with.
    pub fn build_context(&self, debug: bool) -> BuildContext {
        let preprocessing = self.problem.programs.preprocessing.clone();
        let is_kept = |own: &JudgeMacro| preprocessing.undefine.iter().all(|name| name != own.name());
        BuildContext {
            is_solution: true,
            judge_macro: self.problem.conventions.judge_macro.filter(is_kept),
            preprocessing,
            drivers: self.problem.programs.drivers.clone(),
            constants: self.problem.programs.constants.clone(),
            preferred_languages: self.problem.conventions.preferred_languages.clone(),
            debug,
            ..self.tool_context()
        }
    }

    /// What a checker, an interactor, a validator or a grader is built with.
    pub fn tool_context(&self) -> BuildContext {
        BuildContext {
            territory: self.problem.paths.territory.clone(),
            judge_macro: self.problem.conventions.judge_macro,
            ..BuildContext::default()
        }
    }

    /// A generator is in the format's preferred language, because PyPy and CPython order a set differently.
    pub fn generator_context(&self) -> BuildContext {
        BuildContext {
            preferred_languages: self.problem.conventions.preferred_languages.clone(),
            ..self.tool_context()
        }
    }

    /// A program's `Program::digest`, for which it is built only if there is no other way. `None` if it cannot be built.
    pub fn digest_of(&self, source: &Source, how: BuildContext) -> Result<Option<Digest>, Error> {
        match self.engine.compiler.digest_before_build(source, &how)? {
            Some(digest) => Ok(Some(digest)),
            None => Ok(self.engine.build(source, how)?.ok().map(|program| program.digest)),
        }
    }

    pub fn build_solution(&self, source: &Source) -> Result<Build, Error> {
        self.engine.build(source, self.build_context(false))
    }

    /// With sanitizers or overflow checks, where the language has them.
    pub fn build_for_debugging(&self, source: &Source) -> Result<Build, Error> {
        self.engine.build(source, self.build_context(true))
    }

    pub fn build_tool(&self, source: &Source) -> Result<Build, Error> {
        self.engine.build(source, self.tool_context())
    }

    pub fn build_generator(&self, source: &Source) -> Result<Build, Error> {
        self.engine.build(source, self.generator_context())
    }

    /// The `general` limits as they apply to a solution, which need not be built yet.
    pub fn limits_for(&self, source: &Source, general: Limits) -> Limits {
        if self.problem.language_limits.is_empty() {
            return general;
        }
        self.limits_in(self.engine.compiler.language(source, &self.build_context(false)).as_ref(), general)
    }

    /// The `general` limits as they apply to a language. Those of Python also apply to PyPy, unless it has its own.
    pub fn limits_in(&self, language: Option<&Arc<Language>>, general: Limits) -> Limits {
        let languages = self.engine.compiler.languages();
        let entry_for = |language: &Arc<Language>| {
            let is_named = |name: &str| languages.named(name).is_some_and(|named| named.name == language.name);
            self.problem.language_limits.iter().find(|entry| is_named(&entry.language))
        };
        let entry = language.and_then(|own| entry_for(own).or_else(|| entry_for(languages.family(own))));
        entry.map_or(general, |entry| entry.apply(general))
    }

    /// Builds the checkers and the interactor on first use.
    pub fn build_checkers(&self) -> Result<Result<&Checkers, &CheckerBuildError>, Error> {
        let build_all = || {
            let (kind, mut built) = (&self.problem.kind, Checkers::default());
            let checkers = kind.checkers().iter().enumerate().map(|(index, spec)| (spec, Cause::Checker(index)));
            for (spec, role) in checkers.chain(kind.interactor().map(|spec| (spec, Cause::Interactor))) {
                match self.build_checker(spec, role)? {
                    Ok(interactor) if role == Cause::Interactor => built.interactor = Some(interactor),
                    Ok(checker) => built.checkers.push(checker),
                    Err(error) => return Ok(Err(error)),
                }
            }
            Ok(Ok(built))
        };
        Ok(self.checkers.get_or_init(build_all).as_ref().map_err(Error::clone)?.as_ref())
    }

    fn build_checker(&self, spec: &CheckerSpec, role: Cause) -> Result<Result<Checker, CheckerBuildError>, Error> {
        let CheckerSpec { source, protocol } = spec;
        let script_tools = self.problem.conventions.checker_build_tools.clone();
        let build = self.engine.build(source, BuildContext { script_tools, ..self.tool_context() })?;
        let rules = self.problem.programs.submissions.iter().flat_map(|it| &it.expectation.requirements);
        let required_texts = rules.filter_map(|rule| rule.message.clone()).collect();
        let own_role = if role == Cause::Interactor { Role::Interactor } else { Role::Checker };
        let assertion_rejects = self.problem.programs.found.contains(&own_role);
        Ok(build
            .map(|program| Checker { program, protocol: *protocol, role, assertion_rejects, required_texts })
            .map_err(|error| {
                let name = format!("the {} {}", own_role.title(), source.name);
                let message = match error.is_compile_error() {
                    true => format!("{name} does not compile:\n{error}"),
                    false => format!("{name} cannot be built: {error}"),
                };
                CheckerBuildError { role, path: source.path(), message, error }
            }))
    }

    /// Fails if a checker cannot be built. A caller that can continue without one asks `build_checkers` first.
    pub fn case_judge(&self) -> Result<CaseJudge<'_>, Error> {
        match self.build_checkers()? {
            Ok(checkers) => Ok(self.judge_with(checkers)),
            Err(error) => Err(Error::Program { path: error.path.clone(), message: error.message.clone() }),
        }
    }

    /// Only for `CaseJudge::solve`, which needs no checker. One that uses testlib takes seconds to build.
    pub(super) fn solver(&self) -> Result<CaseJudge<'_>, Error> {
        static NONE: Checkers = Checkers { checkers: Vec::new(), interactor: None };
        if self.problem.kind.interactor().is_some() { self.case_judge() } else { Ok(self.judge_with(&NONE)) }
    }

    fn judge_with<'j>(&'j self, checkers: &'j Checkers) -> CaseJudge<'j> {
        let Self { engine, problem, raw, .. } = *self;
        let keeps_texts = engine.wants_results();
        CaseJudge { runner: &engine.runner, problem, checkers, raw, keeps_texts, on_normalized: &engine.on_normalized }
    }
}
