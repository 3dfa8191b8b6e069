//! Keeps `cargo fetch`, which runs outside the sandbox, from going wherever a package's manifests say.

use super::BuildError;
use super::access::Access;
use crate::exec::process::real;
use cargo_metadata::Metadata;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use toml::Value;

/// A package may have crates fetched from the user's registry, and from nowhere else. A `git` address can be a folder.
pub fn check_fetch(workspace: &Metadata, access: &Access<'_>) -> Result<(), BuildError> {
    let root = workspace.workspace_root.as_std_path();
    access.check(&root.join("Cargo.lock"))?;
    let members = workspace.packages.iter().map(|package| package.manifest_path.clone().into());
    let (mut pending, mut seen): (Vec<PathBuf>, _) =
        (members.chain([root.join("Cargo.toml")]).collect(), BTreeSet::new());
    while let Some(manifest) = pending.pop() {
        access.check(&manifest)?;
        let text =
            real(&manifest).filter(|real| seen.insert(real.clone())).and_then(|it| std::fs::read_to_string(it).ok());
        if let Some(table) = text.and_then(|text| text.parse().ok()) {
            visit(&Value::Table(table), &manifest, &mut pending)?;
        }
    }
    Ok(())
}

/// Dependencies stand in many tables, such as `[target]` and `[patch]`, so all are searched.
fn visit(value: &Value, manifest: &Path, pending: &mut Vec<PathBuf>) -> Result<(), BuildError> {
    for (key, inner) in value.as_table().into_iter().flatten() {
        match (key.as_str(), inner.as_str()) {
            ("git" | "registry-index", Some(address)) => {
                let help = "if you trust it, run `cargo fetch` there, and list ~/.cargo/git under `sandbox_read`";
                let manifest = manifest.display();
                return Err(BuildError::Unavailable(format!(
                    "{manifest} is a package's, so {address} is not fetched for it; {help}"
                )));
            }
            ("path", Some(folder)) => pending.push(manifest.with_file_name("").join(folder).join("Cargo.toml")),
            _ => visit(inner, manifest, pending)?,
        }
    }
    Ok(())
}
