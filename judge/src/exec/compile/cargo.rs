//! Cargo projects. They are built in place, in the sandbox, into a target folder in the cache.

use super::access::Access;
use super::cargo_fetch::check_fetch;
use super::diagnostics::check;
use super::gather::{Files, absolute, files_below};
use super::program::{Environment, Location};
use super::toolchain::{Provenance, Question, Tool, run_trusted};
use super::{BuildContext, BuildError, BuildFailure, Compiler, Program, cargo_renames, unreadable, version_managers};
use crate::error::IoContext;
use crate::exec::cache::{Entry, Key};
use crate::exec::process::{End, real};
use crate::model::{Imports, Limits, Origin, Source, Territory};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) struct Project {
    rustc: Arc<Tool>,
    cargo: PathBuf,
    /// The variables and the folders that the two need.
    environment: Environment,
    pub manifest: PathBuf,
    pub workspace: Metadata,
}

struct Job<'a> {
    project: &'a Project,
    package: &'a Package,
    bin: &'a str,
    access: &'a Access<'a>,
    debug: bool,
}

impl Compiler {
    /// The project and the binary, if `path` is a Cargo project or the main file of one of its binaries.
    pub(super) fn cargo_target(
        &self,
        source: &Source,
        path: &Path,
        access: &Access<'_>,
    ) -> Result<Option<(PathBuf, Option<String>)>, BuildFailure> {
        let is_project = |folder: &&Path| folder.join("Cargo.toml").is_file();
        if let Some(project) = Some(path).filter(is_project).or(path.parent().filter(|_| path.ends_with("Cargo.toml")))
        {
            return Ok(Some((project.to_owned(), source.entry.clone())));
        }
        let may_be_target = path.extension().is_some_and(|end| end == "rs")
            && source.imports == Imports::Any
            && matches!(source.origin, Origin::Path(_));
        let Some(file) = may_be_target.then(|| path.canonicalize().ok()).flatten() else { return Ok(None) };
        let Some(project) = file.ancestors().find(is_project).filter(|it| access.allows(it)) else { return Ok(None) };
        let workspace = match self.project(project, access) {
            // The source may only happen to be below a project.
            Err(BuildFailure::Source(_)) if !file.starts_with(project.join("src")) => return Ok(None),
            found => found?.workspace,
        };
        let mut targets = workspace.packages.iter().flat_map(|package| &package.targets);
        let own = targets.find(|it| it.is_bin() && it.src_path.canonicalize().is_ok_and(|main| main == file));
        Ok(own.map(|target| (project.to_owned(), Some(target.name.clone()))))
    }

    pub(super) fn cargo(
        &self,
        source: &Source,
        project: &Path,
        bin: Option<&str>,
        context: &BuildContext,
    ) -> Result<Program, BuildFailure> {
        let rust = self.languages.named("rust");
        let access = &Access::new(source, context);
        let project = &self.project(project, access)?;
        let (package, bin) = binary(&project.workspace, &project.manifest, bin)?;
        package_folders(package).try_for_each(|folder| access.check(folder))?;
        let files = package_files(package);
        self.depends_on(package_folders(package).map(Path::to_owned));
        self.depends_on(project.workspace.packages.iter().flat_map(package_files));
        let mut content = Key::new("cargo sources");
        for file in &files {
            content = content.value(file).tree(file).map_err(|error| unreadable(file, &error))?;
        }
        let job = Job { project, package, bin, access, debug: context.debug };
        // Each bundle is a new project. They share one folder, so that their dependencies are built once.
        let owner = Some(&project.manifest).filter(|_| !source.is_alone);
        let key = Key::new("cargo").value(&(owner, &project.rustc.identity, context.debug)).digest();
        let (entry, digest) = self.cache.with_workspace(&key, |target| self.cargo_build(&job, target, content))??;
        let argv = vec![entry.files.join("main").into()];
        let mut environment = Environment::default();
        let digest =
            self.add_outside(Key::new("program").bytes(digest.as_bytes()), &Files::new(), None, &mut environment);
        Ok(Program::new(source, rust.cloned(), digest, argv, environment, Location::cached(entry)))
    }

    /// The sources of a binary, with those of its local dependencies.
    pub(super) fn cargo_files(
        &self,
        project: &Path,
        bin: Option<&str>,
        access: &Access<'_>,
    ) -> Result<Vec<PathBuf>, BuildFailure> {
        let Project { manifest, workspace, .. } = self.project(project, access)?;
        Ok(package_files(binary(&workspace, &manifest, bin)?.0))
    }

    pub(super) fn project(&self, project: &Path, access: &Access<'_>) -> Result<Project, BuildFailure> {
        // Cargo may read all of the user's files, so no `judge.toml` may have a say in which it is.
        let rust = self.languages.built_in().iter().find(|language| language.name == "rust").map(Arc::as_ref);
        let rustc = self.tool("rustc", rust)?;
        let beside = Some(rustc.path.with_file_name("cargo")).filter(|cargo| cargo.is_file());
        let mut tools = vec![rustc.clone()];
        tools.extend(beside.is_none().then(|| self.find_tool("cargo", None)).transpose()?);
        let cargo = beside.unwrap_or_else(|| tools[1].path.clone());
        let environment = Environment::with_tools(&tools, None, access);
        let manifest = project.join("Cargo.toml");
        let manifest = absolute(&manifest).canonicalize().map_err(|error| unreadable(&manifest, &error))?;
        access.check(&manifest)?;

        // Only Cargo can tell where the workspace and its members are, so it may look wherever the program may come from.
        let Territory { project: around, opened, .. } = access.territory;
        let above = manifest
            .ancestors()
            .map(|folder| folder.join("Cargo.toml"))
            .filter(|file| file.is_file() && !file.is_symlink());
        let own = Vec::from_iter(above.chain([around.clone(), manifest.with_file_name("")]));
        let confined = [&environment.readable[..], opened, &own, &version_managers::installations()].concat();
        let is_all_users = access.is_users && rustc.provenance != Provenance::Selected;
        let question =
            Question { tool: &cargo, folder: Path::new("/"), readable: (!is_all_users).then_some(&confined) };
        let args = with_manifest(&["metadata", "--no-deps", "--offline", "--format-version=1"], &manifest);
        let metadata = match question.ask(&self.runner, &args)? {
            (End::Exited(0), output) => output,
            (_, message) => return Err(BuildError::Rejected(message).into()),
        };
        let workspace = MetadataCommand::parse(metadata).map_err(|error| unreadable(&manifest, &error))?;
        Ok(Project { rustc, cargo, environment, manifest, workspace })
    }

    fn cargo_build(
        &self,
        job: &Job<'_>,
        target: &Path,
        content: Key,
    ) -> Result<(Entry, crate::exec::cache::Digest), BuildFailure> {
        let worker = self.runner.worker_with_writable(target)?;
        let cargo = |command: &[&str]| -> Result<(), BuildFailure> {
            let mut argv: Vec<OsString> = [job.project.cargo.as_os_str()]
                .into_iter()
                .chain(command.iter().map(OsStr::new))
                .map(Into::into)
                .collect();
            argv.extend(
                ["--quiet", "--release", "--offline", "--color=never", "--package", job.package.name.as_str()]
                    .map(Into::into),
            );
            argv.extend([
                "--manifest-path".into(),
                job.package.manifest_path.clone().into_os_string(),
                "--target-dir".into(),
                target.join("target").into(),
            ]);
            // Made for each command, because fetching may have written a lock file that must be readable.
            let mut launch = self.cargo_environment(job).launch(argv, Limits::PROJECT_BUILD);
            launch.bounds.needs_peak = false;
            launch.env.extend(cargo_renames::variable(target));
            let checks = ["OVERFLOW_CHECKS", "DEBUG_ASSERTIONS"].iter().filter(|_| job.debug);
            launch.env.extend(checks.map(|name| (format!("CARGO_PROFILE_RELEASE_{name}").into(), "true".into())));
            launch.start_in = job.package.manifest_path.as_std_path().parent().map(Into::into);
            let folder = worker.folder()?;
            let (stats, stdout) = worker.run_and_capture(launch, &folder)?;
            check(&stats, &stdout, &folder, Limits::PROJECT_BUILD).map(drop)
        };
        // Cargo compares modification times, and would miss a file replaced by an older one.
        let stamp = target.join("sources");
        if std::fs::read(&stamp).is_ok_and(|old| old != content.digest().as_bytes())
            && let Err(failure @ BuildFailure::Judge(_)) = cargo(&["clean"])
        {
            return Err(failure);
        }
        std::fs::write(&stamp, content.digest().as_bytes()).context(|| format!("write {}", stamp.display()))?;
        let build = ["build", "--jobs=4", "--bin", job.bin];
        let message_of = |outcome: &Result<(), BuildFailure>| match outcome {
            Err(BuildFailure::Source(BuildError::Rejected(message))) => Some(message.clone()),
            _ => None,
        };
        let mut outcome = cargo(&build);
        if message_of(&outcome).is_some_and(|message| !message.contains("could not compile")) {
            self.fetch(job)?;
            outcome = cargo(&build);
        }
        if message_of(&outcome).is_some_and(|message| cargo_renames::were_denied(&message)) {
            cargo_renames::install(&worker, &job.project.rustc, &job.project.environment, target)?;
            outcome = cargo(&build);
        }
        outcome?;
        let built = target.join("target/release").join(job.bin);
        if !built.canonicalize().is_ok_and(|real| real.starts_with(target)) {
            return Err(unreadable(&built, &"Cargo did not write the binary there").into());
        }
        let key = Key::new("cargo binary").tree(&built).map_err(|error| unreadable(&built, &error))?.digest();
        let publish = || self.cache.publish(&key, |files| std::fs::copy(&built, files.join("main")).map(drop));
        Ok((self.cache.get(&key).map_or_else(publish, Ok)?, key))
    }

    /// Only fetching may use the network and write the lock file. It runs none of the project's code.
    fn fetch(&self, job: &Job<'_>) -> Result<(), BuildFailure> {
        if !job.access.is_users {
            check_fetch(&job.project.workspace, job.access)?;
        }
        let args = with_manifest(&["fetch"], job.package.manifest_path.as_std_path());
        match run_trusted(&self.runner, "cargo", &args)? {
            (End::Exited(0), _) => Ok(()),
            (_, message) => Err(BuildError::Unavailable(message).into()),
        }
    }

    fn cargo_environment(&self, Job { project, access, .. }: &Job<'_>) -> Environment {
        let (mut environment, workspace) = (project.environment.clone(), &project.workspace);
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".cargo")));
        if let Some(home) = &home {
            // Do not allow the whole folder: it contains the user's registry credentials.
            let shared = ["registry", "config.toml", "config", ".package-cache", ".package-cache-mutate"];
            environment.readable.extend(shared.map(|name| home.join(name)));
            environment.variables.push(("CARGO_HOME".into(), home.into()));
        }
        let root = workspace.workspace_root.as_std_path();
        let settings = ["Cargo.toml", ".cargo/config.toml", ".cargo/config"];
        let settings = root.ancestors().flat_map(|folder| settings.map(|name| folder.join(name)));
        // Cargo fails if it cannot read one of these. A link could lead anywhere.
        environment.readable.extend(settings.filter(|file| real(file).as_ref() == Some(file) || access.allows(file)));
        let folders = BTreeSet::from_iter(workspace.packages.iter().flat_map(package_folders).chain([root]));
        let folders = folders.into_iter().filter(|folder| access.allows(folder));
        environment.readable.extend(folders.flat_map(|folder| access.readable_parts(folder)));
        // The repositories that Cargo has cloned may be the user's private ones.
        environment.readable.extend(home.map(|home| home.join("git")).filter(|clones| access.allows(clones)));
        environment.readable = self.runner.secrets().allowed_paths(environment.readable);
        environment
    }
}

pub(super) fn binary<'a>(
    workspace: &'a Metadata,
    manifest: &Path,
    wanted: Option<&str>,
) -> Result<(&'a Package, &'a str), BuildError> {
    let own = workspace.packages.iter().find(|package| package.manifest_path == manifest);
    let wanted = wanted.or_else(|| own?.default_run.as_deref());
    let mut all = Vec::new();
    for package in own.map_or(&workspace.packages[..], std::slice::from_ref) {
        all.extend(package.targets.iter().filter(|it| it.is_bin()).map(|target| (package, target)));
    }
    // cargo-compete calls the binary of `a.rs` `contest-a`.
    let tests: [&dyn Fn(&Target) -> bool; 2] =
        [&|it| wanted.is_none_or(|wanted| wanted == it.name), &|it| it.src_path.file_stem() == wanted];
    for test in tests {
        if let [(package, target)] = all.iter().filter(|(_, target)| test(target)).collect::<Vec<_>>()[..] {
            return Ok((package, &target.name));
        }
    }
    let names = all.iter().map(|(_, target)| target.name.as_str()).collect::<Vec<_>>().join(", ");
    let fault = match wanted {
        Some(name) => format!("has no binary `{name}`"),
        None => "needs exactly one binary, a `default-run`, or a choice with --bin".to_owned(),
    };
    Err(BuildError::Unavailable(format!("{} {fault}; it has [{names}]", manifest.display())))
}

fn package_files(package: &Package) -> Vec<PathBuf> {
    let is_code = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "rs" || extension == "toml");
    package_folders(package).flat_map(files_below).filter(is_code).collect()
}

/// The folders of the package and of its local dependencies.
fn package_folders(package: &Package) -> impl Iterator<Item = &Path> {
    let dependencies = package.dependencies.iter().filter_map(|it| it.path.as_deref());
    package.manifest_path.parent().into_iter().chain(dependencies).map(|folder| folder.as_std_path())
}

fn with_manifest<'a>(command: &[&'a str], manifest: &'a Path) -> Vec<&'a OsStr> {
    let words = command.iter().copied().chain(["--color=never", "--manifest-path"]);
    words.map(OsStr::new).chain([manifest.as_os_str()]).collect()
}
