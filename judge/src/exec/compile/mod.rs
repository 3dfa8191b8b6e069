//! Builds a source of any role into a runnable `Program`. Languages are defined in `languages.toml`.

mod access;
mod bundle;
mod cargo;
mod cargo_fetch;
mod cargo_renames;
mod clang;
mod command;
mod content;
mod diagnostics;
mod directives;
mod drivers;
mod flags;
mod gather;
mod jvm;
mod language;
mod outside;
mod places;
mod plan;
mod precompile;
mod prelude;
mod program;
mod sources;
mod speedups;
mod toolchain;
mod version_managers;
mod warm;

pub use bundle::OneFile;
pub use language::{Language, Languages};
pub use places::{Place, SourceMap};
pub use program::Program;
pub use toolchain::which;
pub use version_managers::local_selector;

use crate::error::Error;
use crate::exec::cache::{Cache, Digest, Stamp};
use crate::exec::process::Runner;
use crate::model::{Drivers, JudgeMacro, Origin, Preprocessing, Source, Territory};
use access::Access;
use language::words;
use precompile::Precompiler;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use toolchain::{Probes, Tool, Toolchains};

/// Why a source could not be built.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub enum BuildError {
    /// A compile error, with the compiler's message.
    #[error("{0}")]
    Rejected(String),
    /// The toolchain or the file is missing, so the source gets no verdict.
    #[error("{0}")]
    Unavailable(String),
    /// The language is unknown, so the source gets no verdict.
    #[error("{0}; name one with --lang (`judge doctor` lists them), or give a command with --cmd")]
    UnknownLanguage(String),
}

impl BuildError {
    /// Whether the source is at fault.
    pub fn is_compile_error(&self) -> bool {
        matches!(self, Self::Rejected(_))
    }
}

pub type Build = Result<Arc<Program>, BuildError>;

/// What a build depends on besides its source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuildContext {
    pub territory: Arc<Territory>,
    /// Not one of the problem's own programs.
    pub is_solution: bool,
    pub judge_macro: Option<JudgeMacro>,
    pub preprocessing: Preprocessing,
    pub drivers: Option<Drivers>,
    /// Values for `{{name}}` in the drivers.
    pub constants: BTreeMap<String, String>,
    pub preferred_languages: Vec<String>,
    /// The only tools of the language table that a `build` script finds. `None` for all that are installed.
    pub script_tools: Option<Vec<String>>,
    /// With sanitizers or overflow checks, where the language has them.
    pub debug: bool,
}

/// Lets the steps of a build return early with either kind of error.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
enum BuildFailure {
    Source(#[from] BuildError),
    /// A compile error that a retry would not avoid.
    LimitExceeded(String),
    Judge(#[from] Error),
}

impl BuildFailure {
    /// Separates what is wrong with the source, which is a value, from a failure of the judge.
    fn split<T>(outcome: Result<T, Self>) -> Result<Result<T, BuildError>, Error> {
        match outcome {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Source(why)) => Ok(Err(why)),
            Err(Self::LimitExceeded(message)) => Ok(Err(BuildError::Rejected(message))),
            Err(Self::Judge(error)) => Err(error),
        }
    }
}

pub struct Compiler {
    runner: Arc<Runner>,
    cache: Arc<Cache>,
    languages: Languages,
    toolchains: Toolchains,
    precompiler: Precompiler,
    read: Mutex<BTreeSet<PathBuf>>,
    /// Of the files under `sandbox_read`. `None` if there are too many.
    readable_stamp: OnceLock<Option<Stamp>>,
    jvm_server: OnceLock<Option<Arc<Program>>>,
}

impl Compiler {
    pub fn new(runner: Arc<Runner>, cache: Arc<Cache>, languages: Languages) -> Self {
        Self {
            runner,
            cache,
            languages,
            toolchains: Toolchains::default(),
            precompiler: Precompiler::default(),
            read: Mutex::default(),
            readable_stamp: OnceLock::new(),
            jvm_server: OnceLock::new(),
        }
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// Every file and folder that a program depends on, whether or not its build succeeded.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        let read = self.read.lock().unwrap().clone();
        read.into_iter().chain(self.runner.also_readable().to_vec()).chain(version_managers::selectors(None)).collect()
    }

    fn depends_on(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.read.lock().unwrap().extend(paths);
    }

    pub fn build(&self, source: &Source, context: &BuildContext) -> Result<Build, Error> {
        match self.dispatch(source, context) {
            Err(BuildFailure::Source(BuildError::Rejected(message))) => {
                Ok(Err(BuildError::Rejected(match self.runner.level().denial_in(&message) {
                    Some(hint) => format!("hint: {hint}\n{message}"),
                    None => message,
                })))
            }
            other => BuildFailure::split(other.map(Arc::new)),
        }
    }

    fn dispatch(&self, source: &Source, context: &BuildContext) -> Result<Program, BuildFailure> {
        if !source.is_users || context.drivers.is_some() {
            self.runner.check_may_run_package()?;
        }
        let access = &Access::new(source, context);
        if !matches!(source.origin, Origin::Command(_)) {
            access.check(&source.path())?;
        }
        let path = match &source.origin {
            Origin::Command(words) => return self.command(source, words, access),
            Origin::Cargo { project, bin } => return self.cargo(source, project, Some(bin), context),
            Origin::Path(path) | Origin::Edited { path, .. } => path,
        };
        let file = std::fs::metadata(path).map_err(|error| unreadable(path, &error))?;
        if !file.is_file() && !file.is_dir() {
            return Err(BuildError::Unavailable(format!("{} is neither a file nor a folder", path.display())).into());
        }
        if let Some((project, bin)) = self.cargo_target(source, path, access)? {
            return self.cargo(source, &project, bin.as_deref(), context);
        }
        if is_scripted(path) {
            return self.scripted(source, path, context);
        }
        match self.language_of(source, path, context)? {
            Some(language) => self.sources(source, path, &language, context),
            None => self.executable(source, path, access),
        }
    }

    /// The `Program::digest` of a source in one of the languages, which is known without a build. `None` for any other
    /// program, and for one that cannot be built.
    pub fn digest_before_build(&self, source: &Source, context: &BuildContext) -> Result<Option<Digest>, Error> {
        let digest = || {
            let (path, access) = (&source.path(), &Access::new(source, context));
            if !matches!(source.origin, Origin::Path(_))
                || is_scripted(path)
                || self.cargo_target(source, path, access)?.is_some()
            {
                return Ok(None);
            }
            let Some(language) = self.language_of(source, path, context)? else { return Ok(None) };
            Ok(Some(self.prepare(source, path, &language, context)?.digest))
        };
        match digest() {
            Err(BuildFailure::Judge(error)) => Err(error),
            other => Ok(other.ok().flatten()),
        }
    }

    /// The language that a source is built in. Only a command line or an executable is built to find that out.
    pub fn language(&self, source: &Source, context: &BuildContext) -> Option<Arc<Language>> {
        let by_name = match &source.origin {
            Origin::Path(path) | Origin::Edited { path, .. } if !is_scripted(path) => {
                self.language_of(source, path, context).ok()?
            }
            Origin::Cargo { .. } => self.languages.named("rust").cloned(),
            Origin::Command(_) => None,
            _ => return None,
        };
        by_name.or_else(|| self.dispatch(source, context).ok()?.language)
    }

    /// The path and version of a language's first tool, or what to install.
    pub fn describe(&self, language: &Language) -> Result<Result<String, BuildError>, Error> {
        let tool = match self.tools(language) {
            Ok(tools) => tools.into_iter().next(),
            Err(BuildFailure::Source(why)) => return Ok(Err(why)),
            Err(BuildFailure::LimitExceeded(message)) => return Ok(Err(BuildError::Unavailable(message))),
            Err(BuildFailure::Judge(error)) => return Err(error),
        };
        let Some(tool) = tool else { return Ok(Ok("needs no tool".into())) };
        let version = tool.query(&self.runner, words(&language.entry.version))?.unwrap_or_default();
        Ok(Ok(format!("{}  {}", tool.path.display(), version.lines().next().unwrap_or_default())))
    }

    /// The tools that the language's `compile` and `run` commands use.
    fn tools(&self, language: &Language) -> Result<Vec<Arc<Tool>>, BuildFailure> {
        tool_names(language).map(|name| self.tool(name, Some(language))).collect()
    }

    fn tool(&self, name: &str, language: Option<&Language>) -> Result<Arc<Tool>, BuildFailure> {
        let all = self.languages.all().iter().map(Arc::as_ref);
        let owners = all.filter(|language| tool_names(language).any(|own| own == name));
        // Several languages may use one tool, and only one know how to find it behind a shim.
        let mut users = language.into_iter().chain(owners);
        self.find_tool(name, users.clone().find(|it| it.entry.locate.is_some()).or_else(|| users.next()))
    }

    fn find_tool(&self, name: &str, language: Option<&Language>) -> Result<Arc<Tool>, BuildFailure> {
        let (locate, version) =
            language.map_or((&[][..], &[][..]), |it| (words(&it.entry.locate), words(&it.entry.version)));
        let mut built_in = self.languages.built_in().iter();
        let is_built_in = built_in.any(|it| words(&it.entry.locate) == locate && tool_names(it).any(|own| own == name));
        let tool = self.toolchains.find(&self.runner, name, Probes { locate, version, is_built_in })?;
        let found = toolchain::which(name);
        let fault = if found.is_some() { "does not run here" } else { "is not on PATH" };
        self.depends_on(found.into_iter().chain(tool.as_ref().map(|tool| tool.path.clone())));
        tool.ok_or_else(|| missing_tool(name, fault, language))
    }

    /// A stub must not be taken for a compile error or a crash. It gives itself away by failing to print its version.
    fn check_is_no_stub(&self, name: Option<&String>, language: &Language) -> Result<(), BuildFailure> {
        let owners = self.languages.built_in().iter().filter(|it| tool_names(it).any(|own| Some(own) == name));
        let version = owners.map(|it| words(&it.entry.version)).find(|version| !version.is_empty());
        let Some((name, version)) = name.zip(version) else { return Ok(()) };
        let Some(output) = self.tool(name, Some(language))?.failure(&self.runner, version)? else { return Ok(()) };
        let said = output.lines().next().map(|line| format!(" ({line})")).unwrap_or_default();
        Err(missing_tool(name, &format!("does not run here{said}"), Some(language)))
    }
}

fn missing_tool(name: &str, fault: &str, language: Option<&Language>) -> BuildFailure {
    let help = language.map(|language| match &language.entry.install {
        Some(package) => format!("; {} needs it: install {package}", language.title()),
        None => format!("; {} needs it", language.title()),
    });
    BuildError::Unavailable(format!("`{name}` {fault}{}", help.unwrap_or_default())).into()
}

fn is_scripted(path: &Path) -> bool {
    ["build", "run"].iter().any(|script| path.join(script).is_file())
}

fn tool_names(language: &Language) -> impl Iterator<Item = &String> {
    let commands = [&language.entry.compile, &language.entry.run];
    commands.into_iter().filter_map(|command| words(command).first()).filter(|name| !name.contains('{'))
}

fn unreadable(path: &Path, error: &dyn std::fmt::Display) -> BuildError {
    BuildError::Unavailable(format!("cannot read {}: {error}", path.display()))
}
