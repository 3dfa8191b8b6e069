//! Builds a plan in the sandbox, unless the cache has it.

use super::access::Access;
use super::diagnostics::{check, errors, warnings};
use super::flags::commands;
use super::gather::{Files, files_below, import_names};
use super::jvm::main_class;
use super::language::{Language, words};
use super::plan::{BuildJob, Plan, with_real_name};
use super::program::{Environment, Location};
use super::{BuildContext, BuildError, BuildFailure, Compiler, Program, tool_names, unreadable};
use crate::error::IoContext;
use crate::exec::cache::{Digest, Entry, Key};
use crate::exec::process::{copy_tree, remove_tree};
use crate::model::{Limits, Source, absolute_path_in};
use std::ffi::OsString;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The home and temporary folder of a compiler, kept apart from what it builds.
const PRIVATE: &str = ".judge-private";
/// What the compiler printed, in a finished build.
pub(super) const LOG: &str = ".judge-log";

/// All that a build needs, and what it will be known by.
pub(super) struct Prepared {
    plan: Plan,
    compile: Vec<String>,
    run: Vec<String>,
    environment: Environment,
    key: Digest,
    /// Identifies the finished program, which also depends on how it is run.
    pub digest: Digest,
}

impl Compiler {
    pub(super) fn prepare(
        &self,
        source: &Source,
        path: &Path,
        language: &Arc<Language>,
        context: &BuildContext,
    ) -> Result<Prepared, BuildFailure> {
        let (tools, access) = (self.tools(language)?, Access::new(source, context));
        let mut plan = self.plan(source, path, Some(language), context)?;
        if plan.sources.is_empty() {
            return Err(
                BuildError::Unavailable(format!("{} contains no {} source", path.display(), language.title())).into()
            );
        }
        let (mut compile, run) = commands(language, source, context);
        if !compile.is_empty() {
            compile.extend(plan.include_flags.iter().cloned());
        }
        tools.iter().try_for_each(|tool| access.check_tool(tool))?;
        let mut environment = Environment::with_tools(&tools, Some(language), &access);
        let identities: Vec<_> = tools.iter().map(|tool| &tool.identity).collect();
        let mut key =
            Key::new("build").value(&(&compile, identities, &environment.variables, &plan.sources, &plan.main));
        for outside in outside_files(language, &compile, &plan, source.is_alone) {
            if let Err(refusal) = access.check(&outside) {
                plan.hint.get_or_insert(refusal.to_string());
                continue;
            }
            self.depends_on([outside.clone()]);
            key = key.tree(&outside).map_err(|error| unreadable(&outside, &error))?;
            environment.readable.push(outside);
        }
        let key = with_files(self.add_readable(key), &plan.files);
        let program = Key::new("program").bytes(key.as_bytes()).value(&(&run, &source.entry, &plan.real_name));
        let digest = self.add_outside(program.value(&plan.opens_files), &plan.files, None, &mut environment);
        environment.readable = self.runner.secrets().allowed_paths(environment.readable);
        Ok(Prepared { plan, compile, run, environment, key, digest })
    }

    pub(super) fn sources(
        &self,
        source: &Source,
        path: &Path,
        language: &Arc<Language>,
        context: &BuildContext,
    ) -> Result<Program, BuildFailure> {
        let Prepared { plan, compile, run, environment, key, digest } =
            self.prepare(source, path, language, context)?;
        let compile = self.expand(&compile, language, &plan, None, None)?;
        let entry = match self.cache.get(&key) {
            Some(entry) => entry,
            None => {
                // A compiler that works shows that it is no stub, so it is asked only if it fails.
                let compiler = words(&language.entry.compile).first();
                self.check_is_no_stub(run.first().filter(|runtime| Some(*runtime) != compiler), language)?;
                let job = BuildJob { source, language, context, plan: &plan };
                match self.compile_with_speedups(&key, &job, &compile, &environment) {
                    Err(BuildFailure::Source(BuildError::Rejected(message))) => {
                        self.check_is_no_stub(compiler, language)?;
                        return Err(
                            BuildError::Rejected(plan.shown(&errors(&message, language)) + &plan.hint_line()).into()
                        );
                    }
                    other => other?,
                }
            }
        };
        let argv = self.expand(&run, language, &plan, Some(&entry.files), source.entry.as_deref())?;
        if let Some(name) = run[0].strip_prefix("{dir}/").filter(|_| !Path::new(&argv[0]).exists()) {
            let message = format!("the `compile` command of [languages.{}] wrote no `{name}`", language.name);
            return Err(BuildError::Unavailable(format!("{message}; add `-o {name}`, or set only `flags`")).into());
        }
        let log = plan.shown(&std::fs::read_to_string(entry.files.join(LOG)).unwrap_or_default());
        let mut program =
            Program::new(source, Some(language.clone()), digest, argv, environment, Location::cached(entry));
        let names = plan.files.keys().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        program.source_names = names.map(|name| with_real_name(name, plan.real_name.as_deref())).collect();
        program.warnings = warnings(&log, language);
        program.hint = plan.hint;
        program.sources = plan.sources;
        program.own_files = plan.files.into_keys().filter(|_| plan.opens_files).collect();
        program.real_name = plan.real_name;
        if run.last().is_some_and(|word| word.ends_with("{main}") || word == "{main_class}") {
            program.server = language.entry.warm.unwrap_or_default();
        }
        Ok(program)
    }

    /// A folder with a `build` script, a `run` script or both.
    pub(super) fn scripted(
        &self,
        source: &Source,
        path: &Path,
        context: &BuildContext,
    ) -> Result<Program, BuildFailure> {
        let mut plan = self.plan(source, path, None, context)?;
        if let Some(present) = &context.script_tools {
            let all = self.languages.built_in().iter().flat_map(|language| tool_names(language));
            for name in all.filter(|name| !present.contains(name)) {
                let stub = format!("#!/bin/sh\necho '{name} is not installed where this is built' >&2\nexit 127\n");
                plan.files.insert(Path::new(PRIVATE).join("bin").join(name), stub.into());
            }
        }
        // The scripts may call any tool in the language table.
        let tools: Vec<_> =
            self.languages.all().iter().filter_map(|language| self.tools(language).ok()).flatten().collect();
        let mut environment = Environment::with_tools(&tools, None, &Access::new(source, context));
        let key = with_files(self.add_readable(Key::new("scripts").value(&tools)), &plan.files);
        let (program, shell) = (Key::new("program").bytes(key.as_bytes()), self.languages.named("bash"));
        let digest = self.add_outside(program, &plan.files, shell.map(AsRef::as_ref), &mut environment);
        environment.readable = self.runner.secrets().allowed_paths(environment.readable);
        let has_build = plan.files.contains_key(Path::new("build"));
        // Use the shell, so that a script with no `#!` line also runs.
        let line = format!(r#"PATH="$PWD/{PRIVATE}/bin:$PATH" ./build"#);
        let build = if has_build { ["/bin/sh", "-c", &line].map(OsString::from).to_vec() } else { Vec::new() };
        let entry = self.cache.get(&key).map_or_else(|| self.compile(&key, &plan.files, build, &environment), Ok)?;
        let run = entry.files.join("run");
        if !run.is_file() {
            return Err(BuildError::Rejected("the `build` script did not create a `run` file".into()).into());
        }
        let argv = ["/bin/sh".into(), "-c".into(), r#"exec "$0" "$@""#.into(), run.into()].to_vec();
        let own_files = files_below(&entry.files).flat_map(|file| file.strip_prefix(&entry.files).map(Path::to_owned));
        let own_files = own_files.collect();
        let mut program = Program::new(source, None, digest, argv, environment, Location::cached(entry));
        program.own_files = own_files;
        Ok(program)
    }

    /// Runs `command`, if there is one, in a folder of `files`, and publishes the folder.
    pub(super) fn compile(
        &self,
        key: &Digest,
        files: &Files,
        command: Vec<OsString>,
        environment: &Environment,
    ) -> Result<Entry, BuildFailure> {
        let worker = self.runner.worker()?;
        let folder = worker.folder()?;
        for (path, content) in files {
            folder.write_program(path, content).context(|| format!("copy {} for its build", path.display()))?;
        }
        if !command.is_empty() {
            std::fs::create_dir_all(folder.outside().join(PRIVATE))
                .context(|| "make a folder for the compiler".into())?;
            let mut launch = environment.launch(command, Limits::BUILD);
            launch.bounds.needs_peak = false;
            launch.env.extend(["HOME", "TMPDIR"].map(|name| (name.into(), folder.inside().join(PRIVATE).into())));
            let (stats, stdout) = worker.run_and_capture(launch, &folder)?;
            let log = check(&stats, &stdout, &folder, Limits::BUILD)?;
            folder.create(LOG).and_then(|mut file| file.write_all(log.as_bytes())).context(|| "save the log".into())?;
            let _ = remove_tree(&folder.outside().join(PRIVATE));
        }
        // A linker cannot mark its output executable where the sandbox denies chmod.
        let mark = |file: PathBuf| std::fs::set_permissions(file, PermissionsExt::from_mode(0o755));
        Ok(self.cache.publish(key, |files| {
            copy_tree(folder.outside(), files).and_then(|()| files_below(files).try_for_each(mark))
        })?)
    }

    /// Fills in a command of the language table. `folder` is where the finished build is.
    fn expand(
        &self,
        template: &[String],
        language: &Language,
        plan: &Plan,
        folder: Option<&Path>,
        entry: Option<&str>,
    ) -> Result<Vec<OsString>, BuildFailure> {
        let as_argument = |path: &Path| match path.to_string_lossy() {
            name if name.starts_with(['-', '@']) => format!("./{name}"),
            name => name.into_owned(),
        };
        let mut command = Vec::new();
        for (index, word) in template.iter().enumerate() {
            if index == 0 && !word.contains('{') {
                command.push(self.tool(word, Some(language))?.path.clone().into());
            } else if word == "{sources}" {
                command.extend(plan.sources.iter().map(|path| as_argument(path).into()));
            } else if let ("{main_class}", Some(folder)) = (word.as_str(), folder) {
                command.push(main_class(folder, plan.main.as_deref(), entry)?.into());
            } else {
                let mut word = word.replace("{dir}", &folder.unwrap_or(Path::new(".")).to_string_lossy());
                if word.contains("{home}") {
                    let tool = self
                        .tools(language)?
                        .first()
                        .and_then(|tool| tool.path.canonicalize().ok())
                        .unwrap_or_default();
                    word = word.replace("{home}", &tool.ancestors().nth(2).unwrap_or(&tool).to_string_lossy());
                }
                if word.contains("{main}") {
                    let usual = language.entry.extensions.iter().flatten().next().map_or("*", String::as_str);
                    let unclear = || BuildError::Rejected(format!("cannot find the main file; name it main.{usual}"));
                    word = word.replace("{main}", &as_argument(plan.main.as_deref().ok_or_else(unclear)?));
                }
                command.push(word.into());
            }
        }
        Ok(command)
    }
}

fn with_files(key: Key, files: &Files) -> Digest {
    files.iter().fold(key, |key, (path, content)| key.value(path).bytes(content)).digest()
}

/// The user's own libraries: absolute paths in the sources or in flags such as `-I/opt/library`, and headers included
/// from `/usr/local/include`. The rest of `/usr` is assumed to change only with the compiler.
fn outside_files(language: &Language, command: &[String], plan: &Plan, is_alone: bool) -> Vec<PathBuf> {
    let flags = command.iter().skip(1).filter_map(|word| absolute_path_in(word));
    // A driver is the package's, even in a build of the user's own source.
    let is_importer =
        |path: &PathBuf| (language.is_importable(path) || plan.imports.contains(path)) && !plan.drivers.contains(path);
    let importers = plan.files.iter().filter(|(path, _)| is_importer(path));
    let names = importers.flat_map(|(_, content)| import_names(language, content));
    let included = names.filter_map(|name| match name.split('/').next()? {
        "" if is_alone => None,
        "" => Path::new(&name).canonicalize().is_ok_and(|real| language.is_importable(&real)).then(|| name.into()),
        "." | ".." => None,
        library => Some(Path::new("/usr/local/include").join(library)),
    });
    let is_own = |path: &PathBuf| path.exists() && (!path.starts_with("/usr") || path.starts_with("/usr/local"));
    flags.chain(included).filter(is_own).collect()
}
