//! A contestant's solution as the one file that a contest's judge takes.

use super::headers::{self, Macros};
use super::modules::Modules;
use super::{is_for_debugging, python};
use crate::error::Error;
use crate::exec::compile::access::Access;
use crate::exec::compile::directives::{HeaderName, Macro, lines, split_name};
use crate::exec::compile::flags::{commands, with_libraries_in_place};
use crate::exec::compile::gather::Files;
use crate::exec::compile::language::Language;
use crate::exec::compile::{BuildContext, BuildError, BuildFailure, Compiler};
use crate::model::{Source, option_values};
use crate::text::for_searching;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct OneFile {
    /// The name to build it under.
    pub name: PathBuf,
    pub code: Vec<u8>,
    /// How many other files are in it.
    pub added_files: usize,
    /// The libraries that it still uses, and that a contest's judge may not have.
    pub needs: Vec<String>,
    /// The files to build it with, if it is from a Cargo project.
    pub project: Files,
}

impl Compiler {
    pub fn one_file(&self, source: &Source, context: &BuildContext) -> Result<Result<OneFile, BuildError>, Error> {
        // The contest's judge has its own driver.
        BuildFailure::split(self.merge(source, &BuildContext { drivers: None, ..context.clone() }))
    }

    fn merge(&self, source: &Source, context: &BuildContext) -> Result<OneFile, BuildFailure> {
        let (path, access) = (&source.path(), &Access::new(source, context));
        if let Some((project, bin)) = self.cargo_target(source, path, access)? {
            let merged = self.merged_crates(&project, bin.as_deref(), access)?;
            let mut project = Files::from([("Cargo.toml".into(), merged.manifest().into())]);
            project.extend(std::fs::read(&merged.lock_file).ok().map(|locked| ("Cargo.lock".into(), locked)));
            let is_named = |name: &String| merged.code.contains(&name.replace('-', "_"));
            let needs = merged.outside.iter().map(|dependency| dependency.name.clone()).filter(is_named).collect();
            let added_files = merged.files.len() - 1;
            return Ok(OneFile { name: "main.rs".into(), code: merged.code.into(), added_files, needs, project });
        }
        let Some(language) = self.language_of(source, path, context)?.filter(|_| path.is_file()) else {
            let why =
                format!("{} is not a source file or a Cargo project; name the source that has `main`", path.display());
            return Err(BuildError::Unavailable(why).into());
        };
        let plan = self.plan(&with_libraries_in_place(&language, source, context), path, Some(&language), context)?;
        let main = &plan.sources[0];
        let mut needs = Vec::new();
        let (code, added_files) = if language.has_preprocessor() {
            let known = macros_on_the_judge(&language, source, context);
            let inlined = headers::inline(&plan, main, known, context.judge_macro)?;
            needs = locally_installed_headers(&inlined.code);
            (inlined.code, inlined.headers.len())
        } else if self.languages.family(&language).name == "python" {
            let (code, modules) = python::inline(&plan, main)?;
            let is_inlined =
                |name: &String| modules.iter().any(|file| file.with_extension("").starts_with(plan.folder.join(name)));
            let files = modules.iter().chain([main]).map(|file| for_searching(&plan.files[file]));
            let imported = BTreeSet::from_iter(files.flat_map(|text| language.other_modules(&text)));
            needs = imported
                .into_iter()
                .filter(|name| !is_inlined(name) && !is_for_debugging(name) && name != "__import__")
                .collect();
            (code, modules.len())
        } else if language.name == "rust" {
            let mut modules = Modules::new(access);
            (modules.inline(path)?.into(), modules.files.len() - 1)
        } else {
            (plan.files[main].clone(), 0)
        };
        let name = path.file_name().unwrap_or_default().into();
        Ok(OneFile { name, code, added_files, needs, project: Files::new() })
    }
}

/// A contest's judge defines none of the macros of the user's flags.
fn macros_on_the_judge(language: &Language, source: &Source, context: &BuildContext) -> Macros {
    let (compile, _) = commands(language, source, context);
    let local = option_values(&["-D"], compile.iter()).map(|definition| split_name(definition).0).chain(["LOCAL"]);
    let mut macros = Macros::from_iter(local.map(|name| (name.to_owned(), Macro::Undefined)));
    macros.remove("ONLINE_JUDGE");
    if let Some(judge_macro) = context.judge_macro {
        macros.insert(judge_macro.name().into(), Macro::Defined("1".into()));
    }
    macros
}

/// The compiler finds these without `-I`, but only on this machine.
fn locally_installed_headers(code: &[u8]) -> Vec<String> {
    let header_of = |(directive, name): (&str, &str)| {
        let name = HeaderName::parse(name).filter(|name| directive == "include" && !name.path.starts_with("bits/"))?;
        Path::new("/usr/local/include").join(name.path).is_file().then(|| name.path.to_owned())
    };
    lines(code).filter_map(|line| line.directive().and_then(header_of)).collect()
}
