//! Cargo projects. They are built in place, in the sandbox, into a target folder in the cache.

use super::diagnostics::check;
use super::gather::{Files, absolute, files_below};
use super::program::{Environment, Location};
use super::toolchain::{Tool, run_read_only, run_trusted};
use super::{BuildContext, BuildError, BuildFailure, Compiler, Program, unreadable};
use crate::error::IoContext;
use crate::exec::cache::{Entry, Key};
use crate::exec::process::End;
use crate::model::{Imports, Limits, Origin, Source};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) struct Project {
    rustc: Arc<Tool>,
    cargo: Arc<Tool>,
    pub manifest: PathBuf,
    pub workspace: Metadata,
}

struct Job<'a> {
    cargo: PathBuf,
    package: &'a Package,
    bin: &'a str,
    workspace: &'a Metadata,
    tools: [Arc<Tool>; 2],
    debug: bool,
}

impl Compiler {
    /// The project and the binary, if `path` is a Cargo project or the main file of one of its binaries.
    pub(super) fn cargo_target(
        &self,
        source: &Source,
        path: &Path,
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
        let Some(project) = file.ancestors().find(is_project) else { return Ok(None) };
        let workspace = match self.project(project) {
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
        let Project { rustc, cargo, manifest, workspace } = self.project(project)?;
        let (package, bin) = binary(&workspace, &manifest, bin)?;
        let files = package_files(package);
        self.read.lock().unwrap().extend(files.clone());
        let mut content = Key::new("cargo sources");
        for file in &files {
            content = content.value(file).tree(file).map_err(|error| unreadable(file, &error))?;
        }
        let tools = [rustc.clone(), cargo.clone()];
        let job = Job { cargo: cargo.path.clone(), package, bin, workspace: &workspace, tools, debug: context.debug };
        let key = Key::new("cargo").value(&(&manifest, &rustc.identity, context.debug)).digest();
        let (entry, digest) = self.cache.with_workspace(&key, |target| self.cargo_build(&job, target, content))??;
        let argv = vec![entry.files.join("main").into()];
        let digest = self.program_digest(Key::new("program").bytes(digest.as_bytes()), &Files::new(), None);
        Ok(Program::new(source, rust.cloned(), digest, argv, Environment::default(), Location::cached(entry)))
    }

    /// The sources of a binary, with those of its local dependencies.
    pub(super) fn cargo_files(&self, project: &Path, bin: Option<&str>) -> Result<Vec<PathBuf>, BuildFailure> {
        let Project { manifest, workspace, .. } = self.project(project)?;
        Ok(package_files(binary(&workspace, &manifest, bin)?.0))
    }

    pub(super) fn project(&self, project: &Path) -> Result<Project, BuildFailure> {
        // Cargo may read all of the user's files, so no `judge.toml` may have a say in which it is.
        let rust = self.languages.built_in().iter().find(|language| language.name == "rust").map(Arc::as_ref);
        let rustc = self.tool("rustc", rust)?;
        let beside = rustc.path.with_file_name("cargo");
        let cargo = self.find_tool(beside.to_str().filter(|_| beside.is_file()).unwrap_or("cargo"), None)?;
        let manifest = project.join("Cargo.toml");
        let manifest = absolute(&manifest).canonicalize().map_err(|error| unreadable(&manifest, &error))?;
        let args = with_manifest(&["metadata", "--no-deps", "--offline", "--format-version=1"], &manifest);
        let metadata = match run_read_only(&self.runner, Path::new("/"), &cargo.path, &args)? {
            (End::Exited(0), output) => output,
            (_, message) => return Err(BuildError::Rejected(message).into()),
        };
        let workspace = MetadataCommand::parse(metadata).map_err(|error| unreadable(&manifest, &error))?;
        Ok(Project { rustc, cargo, manifest, workspace })
    }

    fn cargo_build(
        &self,
        job: &Job<'_>,
        target: &Path,
        content: Key,
    ) -> Result<(Entry, crate::exec::cache::Digest), BuildFailure> {
        let worker = self.runner.worker_with_writable(target)?;
        let cargo = |command: &[&str]| -> Result<(), BuildFailure> {
            let mut argv: Vec<OsString> =
                [job.cargo.as_os_str()].into_iter().chain(command.iter().map(OsStr::new)).map(Into::into).collect();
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
            let mut launch = self.cargo_environment(job.workspace, &job.tools).launch(argv, Limits::PROJECT_BUILD);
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
        match cargo(&build) {
            Err(BuildFailure::Source(BuildError::Rejected(message))) if !message.contains("could not compile") => {
                // Only fetching may use the network and write the lock file. It runs none of the project's code.
                let args = with_manifest(&["fetch"], job.package.manifest_path.as_std_path());
                match run_trusted(&self.runner, "cargo", &args)? {
                    (End::Exited(0), _) => cargo(&build)?,
                    (_, message) => return Err(BuildError::Unavailable(message).into()),
                }
            }
            outcome => outcome?,
        }
        let built = target.join("target/release").join(job.bin);
        if !built.canonicalize().is_ok_and(|real| real.starts_with(target)) {
            return Err(unreadable(&built, &"Cargo did not write the binary there").into());
        }
        let key = Key::new("cargo binary").tree(&built).map_err(|error| unreadable(&built, &error))?.digest();
        let publish = || self.cache.publish(&key, |files| std::fs::copy(&built, files.join("main")).map(drop));
        Ok((self.cache.get(&key).map_or_else(publish, Ok)?, key))
    }

    fn cargo_environment(&self, workspace: &Metadata, tools: &[Arc<Tool>]) -> Environment {
        let mut environment = Environment::with_tools(tools, None);
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".cargo")));
        let mut readable = std::mem::take(&mut environment.readable);
        if let Some(home) = home {
            // Do not allow the whole folder: it contains the user's registry credentials.
            readable.extend(
                ["registry", "git", "config.toml", "config", ".package-cache", ".package-cache-mutate"]
                    .map(|name| home.join(name)),
            );
            environment.variables.push(("CARGO_HOME".into(), home.into()));
        }
        let settings = ["Cargo.toml", ".cargo/config.toml", ".cargo/config"];
        readable.extend(
            workspace
                .workspace_root
                .as_std_path()
                .ancestors()
                .flat_map(|folder| settings.map(|name| folder.join(name))),
        );
        readable.extend(
            workspace
                .packages
                .iter()
                .flat_map(package_folders)
                .chain([workspace.workspace_root.as_std_path()])
                .map(Path::to_owned),
        );
        environment.readable = self.runner.secrets().allowed_paths(readable);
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
