//! Merges a Cargo binary and the local libraries that it uses into one file.

use super::libraries::{Library, merge};
use super::modules::Modules;
use crate::exec::compile::access::Access;
use crate::exec::compile::cargo::binary;
use crate::exec::compile::directives::words;
use crate::exec::compile::{BuildError, BuildFailure, Compiler};
use crate::model::Bundle;
use cargo_metadata::{Dependency, DependencyKind, Package};
use std::path::{Path, PathBuf};

pub struct MergedCrates {
    pub code: String,
    pub name: String,
    pub edition: &'static str,
    /// The first is the binary's root.
    pub files: Vec<PathBuf>,
    /// The crates from a registry or from Git, which are not merged.
    pub outside: Vec<Dependency>,
    pub lock_file: PathBuf,
}

impl Compiler {
    pub(super) fn merged_crates(
        &self,
        project: &Path,
        bin: Option<&str>,
        access: &Access<'_>,
    ) -> Result<MergedCrates, BuildFailure> {
        let project = self.project(project, access)?;
        let (package, bin) = binary(&project.workspace, &project.manifest, bin)?;
        let target = package.targets.iter().find(|it| it.is_bin() && it.name == bin).expect("the binary of this name");
        let mut modules = Modules::new(access);
        let main = modules.inline(target.src_path.as_std_path())?;
        let (mut libraries, mut outside) = (Vec::<Library>::new(), Vec::new());
        // Each with the name that its dependent gives it, if that is not its own.
        let mut pending: Vec<(Package, Option<String>)> = vec![(package.clone(), None)];
        let mut is_binarys_package = true;
        while let Some((package, rename)) = pending.pop() {
            let library = package.targets.iter().find(|target| target.is_lib());
            let name = rename.or(library.map(|it| it.name.clone())).unwrap_or_default().replace('-', "_");
            let is_named_in = |code: &str| words(code).any(|word| word == name);
            let is_named = is_named_in(&main) || libraries.iter().any(|library| is_named_in(&library.code));
            let is_new = libraries.iter().all(|library| library.name != name);
            let used = library.filter(|_| is_new && is_named);
            if let Some(library) = used {
                libraries.push(Library { name, code: modules.inline(library.src_path.as_std_path())? });
            }
            if std::mem::take(&mut is_binarys_package) || used.is_some() {
                for dependency in package.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal) {
                    match self.local_package(dependency, &project.workspace.packages, access)? {
                        Some(local) => pending.push((local, dependency.rename.clone())),
                        None => outside.push(dependency.clone()),
                    }
                }
            }
        }
        Ok(MergedCrates {
            code: merge(&main, &libraries)?,
            name: bin.to_owned(),
            edition: target.edition.as_str(),
            files: modules.files,
            outside,
            lock_file: project.workspace.workspace_root.join("Cargo.lock").into(),
        })
    }

    fn local_package(
        &self,
        dependency: &Dependency,
        workspace: &[Package],
        access: &Access<'_>,
    ) -> Result<Option<Package>, BuildFailure> {
        let Some(folder) = &dependency.path else { return Ok(None) };
        let named = |packages: &[Package]| packages.iter().find(|it| *it.name == dependency.name).cloned();
        Ok(match named(workspace) {
            Some(member) => Some(member),
            None => named(&self.project(folder.as_std_path(), access)?.workspace.packages),
        })
    }
}

impl MergedCrates {
    /// For a package, whose judge has only `rustc`.
    pub fn for_rustc(self) -> Result<Bundle, BuildError> {
        if let Some(Dependency { name, .. }) = self.outside.first() {
            return Err(BuildError::Unavailable(format!("it needs the crate `{name}`, which is not in its workspace")));
        }
        let main = format!("{}.rs", self.name);
        Ok(Bundle {
            has_driver: false,
            language: Some("rust".into()),
            files: [(main.clone(), self.code.into())].into(),
            build: ["rustc", "--edition", self.edition, "-O", "--crate-name", "main", &main].map(str::to_owned).into(),
            run: vec!["{dir}/main".into()],
            sources: vec![main.clone()],
            main: Some(main),
        })
    }

    /// The `Cargo.toml` of a project that has the merged code as `main.rs`, and only the outside crates.
    pub fn manifest(&self) -> String {
        let mut dependencies = toml::Table::new();
        for dependency in self.outside.iter().filter(|it| !it.optional) {
            let (package, version) = (dependency.name.clone(), dependency.req.to_string());
            let (features, has_defaults) = (dependency.features.clone(), dependency.uses_default_features);
            let mut entry = toml::toml! {
                version = version
                features = features
                default-features = has_defaults
            };
            // Cargo writes such a source as `git+URL?branch=NAME`.
            if let Some(source) = dependency.source.as_ref().and_then(|source| source.repr.strip_prefix("git+")) {
                let (url, query) = source.split_once('?').unwrap_or((source, ""));
                entry.insert("git".into(), url.into());
                entry.extend(query.split_once('=').map(|(key, value)| (key.into(), value.into())));
            }
            entry.extend(dependency.rename.as_ref().map(|_| ("package".into(), package.clone().into())));
            dependencies.entry(dependency.rename.clone().unwrap_or(package)).or_insert(entry.into());
        }
        let edition = self.edition;
        let manifest = toml::toml! {
            dependencies = dependencies
            [package]
            name = "bundle"
            version = "0.0.0"
            edition = edition
            [[bin]]
            name = "bundle"
            path = "main.rs"
            [workspace]
        };
        manifest.to_string()
    }
}
