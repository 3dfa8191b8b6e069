//! Collects a program for another judge: for an exported package here, and for a contestant in `one_file`.

mod crates;
mod headers;
mod libraries;
mod modules;
mod one_file;
mod python;
mod syntax;

pub use one_file::OneFile;

use super::access::Access;
use super::drivers::places_of;
use super::flags::commands;
use super::gather::files_below;
use super::jvm::main_class;
use super::language::Language;
use super::plan::{Plan, relative};
use super::sources::LOG;
use super::{BuildContext, BuildError, BuildFailure, Compiler, is_scripted, unreadable};
use crate::error::Error;
use crate::model::{Bundle, Drivers, JudgeMacro, Origin, Source};
use crate::text::for_searching;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// For the JVM and Node, when they run one of a problem's own programs.
const MEMORY: [(&str, &str); 4] =
    [("{memory_mib}", "1024"), ("{heap_mib}", "1024"), ("{stack_mib}", "256"), ("{stack_kib}", "4096")];

impl Compiler {
    /// A solution comes as one file if its language allows that, and else with a main file that other judges find.
    pub fn bundle(&self, source: &Source, context: &BuildContext) -> Result<Result<Bundle, BuildError>, Error> {
        BuildFailure::split(self.collect(source, context))
    }

    /// The driver of each language that has one, with `{{solution}}` and the constants as they are written.
    pub fn driver_bundles(&self, drivers: &Drivers) -> Result<Vec<Bundle>, BuildError> {
        let mut bundles = Vec::new();
        for language in self.languages.built_in().iter().filter(|it| it.entry.extensions.is_some()) {
            let files = self.read_drivers(&places_of(drivers, language, language))?;
            let sources: Vec<_> = files.keys().filter(|path| language.is_source(path)).map(|path| name(path)).collect();
            if !sources.is_empty() {
                let files = files.into_iter().map(|(path, content)| (name(&path), content)).collect();
                bundles.push(Bundle { language: Some(language.name.clone()), files, sources, ..Bundle::default() });
            }
        }
        Ok(bundles)
    }

    /// A program whose files are those of its finished build, for a judge that builds nothing itself.
    pub fn built_bundle(&self, source: &Source, context: &BuildContext) -> Result<Result<Bundle, BuildError>, Error> {
        let collect_built = || {
            let mut bundle = self.collect(source, context)?;
            if bundle.build.is_empty() {
                return Ok(bundle);
            }
            let program = self.dispatch(source, context)?;
            let folder = program.folder().ok_or_else(|| BuildError::Unavailable("its build cannot be moved".into()))?;
            for file in files_below(folder) {
                let content = std::fs::read(&file).map_err(|error| unreadable(&file, &error))?;
                bundle.files.insert(name(&relative(&file, folder)), content);
            }
            bundle.files.remove(LOG);
            Ok(Bundle { build: Vec::new(), ..bundle })
        };
        BuildFailure::split(collect_built())
    }

    fn collect(&self, source: &Source, context: &BuildContext) -> Result<Bundle, BuildFailure> {
        let (path, access) = (&source.path(), &Access::new(source, context));
        let project = match &source.origin {
            Origin::Cargo { project, bin } => Some((project.clone(), Some(bin.clone()))),
            _ => self.cargo_target(source, path, access)?,
        };
        if let Some((project, bin)) = project {
            return Ok(self.merged_crates(&project, bin.as_deref(), access)?.for_rustc()?);
        }
        let language = if is_scripted(path) { None } else { self.language_of(source, path, context)? };
        let mut plan = self.plan(source, path, language.as_ref(), context)?;
        let Some(language) = language else { return as_it_is(path, plan) };
        // The user's own commands are for this machine.
        let language = self.languages.built_in().iter().find(|it| it.name == language.name).unwrap_or(&language);
        if context.is_solution {
            self.standardize(&mut plan, language, source, context)?;
        }
        let (mut build, run) = commands(language, source, context);
        // An interpreter's command only checks the syntax, and may be missing where another judge builds.
        if build.first() == run.first() {
            build.clear();
        }
        let class = match run.iter().any(|word| word == "{main_class}") && !context.is_solution {
            true => self.class_of(source, &plan, context)?,
            false => String::new(),
        };
        let flags = plan.include_flags.iter().filter(|_| !build.is_empty()).cloned();
        let build: Vec<_> = build.iter().filter(|word| !word.starts_with("-W")).cloned().chain(flags).collect();
        let (sources, main) = (Vec::from_iter(plan.sources.iter().map(|it| name(it))), plan.main.as_deref().map(name));
        let expand = |word: String| {
            let values =
                MEMORY.into_iter().chain([("{main}", main.as_deref().unwrap_or("")), ("{main_class}", &class)]);
            match word.as_str() {
                "{sources}" => sources.iter().map(|source| format!("./{source}")).collect(),
                _ => vec![values.fold(word, |word, (key, value)| word.replace(key, value))],
            }
        };
        Ok(Bundle {
            language: Some(language.name.clone()),
            build: build.into_iter().flat_map(expand).map(|word| word.replace("{dir}", ".")).collect(),
            run: run.into_iter().flat_map(expand).collect(),
            has_driver: !plan.drivers.is_empty(),
            files: plan.files.into_iter().map(|(path, content)| (name(&path), content)).collect(),
            sources,
            main,
        })
    }

    fn class_of(&self, source: &Source, plan: &Plan, context: &BuildContext) -> Result<String, BuildFailure> {
        let program = self.dispatch(source, context)?;
        Ok(main_class(program.folder().unwrap_or(Path::new(".")), plan.main.as_deref(), source.entry.as_deref())?)
    }

    fn standardize(
        &self,
        plan: &mut Plan,
        language: &Language,
        source: &Source,
        context: &BuildContext,
    ) -> Result<(), BuildFailure> {
        if language.has_preprocessor() {
            inline_headers(plan, context.judge_macro)?;
        } else if language.name == "java" {
            // A build gets every file whose name is a word of the source, even of a comment.
            for import in plan.imports.clone() {
                let class = import.file_stem().unwrap_or_default().to_string_lossy();
                let mentions = |content: &Vec<u8>| {
                    let code = language.code(&for_searching(content)).into_owned();
                    code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == class)
                };
                if !plan.files.iter().any(|(path, content)| *path != import && mentions(content)) {
                    plan.files.remove(&import);
                }
            }
            let main = PathBuf::from("Main.java");
            if plan.files.len() > 1 && !plan.files.contains_key(&main) {
                let call = format!("{}.main(args);", self.class_of(source, plan, context)?);
                let code = format!(
                    "public class Main {{\n    public static void main(String[] args) throws Throwable {{\n        {call}\n    }}\n}}\n"
                );
                plan.files.insert(main.clone(), code.into());
                plan.main = Some(main);
            }
        } else if let Some(at) = plan.sources.iter().position(|it| Some(it) == plan.main.as_ref()) {
            let main = plan.sources[at]
                .with_file_name("main")
                .with_extension(plan.sources[at].extension().unwrap_or_default());
            let is_named = plan.sources[at].file_stem().is_some_and(|stem| stem == "__main__");
            if plan.files.len() > 1 && !is_named && !plan.files.contains_key(&main) {
                plan.rename(at, main.clone());
                plan.main = Some(main);
            }
        }
        Ok(())
    }
}

/// Leaves a plan with no headers, and with its sources at the top.
fn inline_headers(plan: &mut Plan, judge_macro: Option<JudgeMacro>) -> Result<(), BuildError> {
    let (mut used, mut merged) = (BTreeSet::from_iter(plan.sources.clone()), Vec::new());
    for source in &plan.sources {
        let inlined = headers::inline(plan, source, headers::Macros::new(), judge_macro)?;
        merged.push((relative(source, &plan.folder), inlined.code));
        used.extend(inlined.headers);
    }
    let is_generated_header = |path: &PathBuf| path.extension().is_some_and(|end| end == "h");
    plan.files.retain(|path, _| !used.contains(path) && !plan.imports.contains(path) && !is_generated_header(path));
    plan.sources = merged.iter().map(|(path, _)| path.clone()).collect();
    plan.main = plan.sources.first().cloned();
    plan.files.extend(merged);
    Ok(())
}

/// Whether the name of a header or a module says that it is meant only for the user's machine.
fn is_for_debugging(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains("debug") || name.contains("dbg") || Path::new(&name).file_stem().is_some_and(|stem| stem == "local")
}

fn as_it_is(path: &Path, plan: Plan) -> Result<Bundle, BuildFailure> {
    let is_compiled = |content: &Vec<u8>| content.contains(&0);
    if path.is_file() && plan.sources.iter().any(|main| is_compiled(&plan.files[main])) {
        return Err(BuildError::Unavailable("it is a compiled program, and a package needs its source".into()).into());
    }
    let main = if is_scripted(path) { Some("run".to_owned()) } else { plan.sources.first().map(|it| name(it)) };
    Ok(Bundle {
        build: plan.files.contains_key(Path::new("build")).then(|| "./build".to_owned()).into_iter().collect(),
        run: main.iter().map(|main| format!("{{dir}}/{main}")).collect(),
        files: plan.files.into_iter().map(|(path, content)| (name(&path), content)).collect(),
        main,
        ..Bundle::default()
    })
}

fn name(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
