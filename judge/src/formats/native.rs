//! Problems described by `problem.toml`.

use super::guard::PathGuard;
use super::labels::LabelScope;
use super::settings::{self, SharedKeys};
use super::toml_file::{self, Entry};
use super::{label_rules, pairing, paths, spec, statements, submissions, subtasks};
use crate::error::FileError;
use crate::inputs::Shape;
use crate::model::{
    Code, Contest, Drivers, Format, Package, Recipe, Settings, Source, SpecCase, Validation, ValidationCase,
    is_hidden_or_backup,
};
use serde::Deserialize;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The subfolders that hold no cases when a problem keeps its cases in its own folder.
const OWN_FOLDERS: [&str; 4] = ["invalid", "submissions", "drivers", "starter"];

pub fn read(package: &mut Package, guard: &PathGuard) -> Result<Vec<PathBuf>, FileError> {
    let root = package.paths.root.clone();
    package.format = Format::Native;
    package.paths.data = Some(paths::join(&root, "data")).filter(|data| data.is_dir()).unwrap_or(root.clone());
    let own = read_manifest(package)?;
    let data = package.paths.data.clone();
    // A data folder that `gen` has yet to make holds no cases.
    if paths::present(&data) {
        let reserved = if data == root { &OWN_FOLDERS[..] } else { &OWN_FOLDERS[..1] };
        package.cases = pairing::cases(&data, reserved, package)?;
    }
    let invalid = paths::join(&data, "invalid");
    if invalid.is_dir() {
        package.ignored.retain(|ignored| ignored.path != invalid);
        for mut case in pairing::cases(&invalid, &[], package)? {
            case.name.insert_str(0, "invalid/");
            package.validation_cases.push(ValidationCase { case, kind: Validation::InvalidInput });
        }
    }
    let folder = paths::join(&root, "drivers");
    package.programs.drivers = folder.is_dir().then_some(Drivers { folder, always: false });
    let found = submissions::read(package, LabelScope::Overall, None)?;
    label_rules::apply_and_add(found, package)?;
    finish(package, own, guard)?;
    Ok(["problem.toml", label_rules::FILE].map(|name| paths::join(&root, name)).into())
}

/// Also for a plain folder, which is the same without a manifest.
pub fn finish(package: &mut Package, own: SharedKeys, guard: &PathGuard) -> Result<(), FileError> {
    subtasks::arrange(package, &own.subtasks)?;
    settings::apply(&own.settings, package);
    package.stated = own.settings;
    package.metadata.statements = statements::find(&package.paths.root, guard);
    Ok(())
}

/// What the manifest in this folder states.
pub fn settings_of(root: &Path) -> Result<Settings, FileError> {
    let mut package = Package::default();
    package.paths.root = root.to_owned();
    Ok(read_manifest(&mut package)?.settings)
}

fn read_manifest(package: &mut Package) -> Result<SharedKeys, FileError> {
    let mut shared = SharedKeys::default();
    let (mut generated, mut stress) = (Vec::new(), None);
    toml_file::read(&paths::join(&package.paths.root, "problem.toml"), |entry| {
        match entry.key {
            "title" => package.metadata.titles = [(String::new(), entry.get()?)].into(),
            "url" => {
                let url: String = entry.get()?;
                package.metadata.sources = vec![Contest { name: url.clone(), url: Some(url) }];
            }
            "data" => {
                package.paths.data = entry.resolve(&entry.get::<String>()?);
                if package.paths.data.is_file() {
                    return Err(entry.error("`data` names a file, not a folder"));
                }
            }
            "reference" => package.programs.reference = Some(entry.program()?),
            "stress" => stress = Some(entry.strings()?.iter().map(|line| entry.words(line)).collect::<Result<_, _>>()?),
            "generated" => generated = read_generated(entry)?,
            _ => shared.read(entry, &["title", "url", "data", "reference", "stress", "generated"])?,
        }
        Ok(())
    })?;
    shared.conflicts().into_iter().for_each(|conflict| conflict.warn(Code::ConflictingSettings, package));
    let mut families = Vec::new();
    let mut seen = HashSet::new();
    let root = &package.paths.root;
    let has_spec = shared.settings.spec.is_some() || paths::present(&paths::join(root, spec::FILE));
    for Generated { name, table, mut args, seed, place } in generated {
        let asks_for_spec = table.constraints.is_some() || table.shape.is_some();
        let recipe = match &shared.settings.generator {
            Some(generator) if !asks_for_spec => {
                if seen.insert(args.clone()) {
                    families.push(args.clone());
                }
                args.push(seed.to_string());
                Recipe::new(generator.clone(), args)
            }
            _ if has_spec && args.is_empty() => {
                let (constraints, shape) = (table.constraints.unwrap_or_default(), table.shape.unwrap_or_default());
                let from_spec = Some(SpecCase { constraints, shape, seed, line: place.line });
                Recipe { from_spec, ..Recipe::new(Source::at(&place.path), Vec::new()) }
            }
            _ if !asks_for_spec => {
                return Err(place.with_message("generated cases need a `generator`, or an input.spec and no `args`"));
            }
            _ if has_spec => {
                return Err(place
                    .with_message("`args` is for a generator, and `where` and `shape` are for the spec")
                    .with_help("keep one kind"));
            }
            _ => {
                return Err(place
                    .with_message("`where` and `shape` need an input spec")
                    .with_help("`judge spec --write` drafts one"));
            }
        };
        package.generated.push((name, recipe));
    }
    let given = [stress.unwrap_or_default(), families].into_iter().find(|lists| !lists.is_empty());
    package.programs.stress_args = given.unwrap_or_default();
    package.programs.generator = shared.settings.generator.clone();
    Ok(shared)
}

struct Generated {
    name: String,
    table: GeneratedTable,
    args: Vec<String>,
    seed: u64,
    place: FileError,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"a table such as { args = "random 50", seed = 1 }"#)]
struct GeneratedTable {
    #[serde(default)]
    args: String,
    #[serde(rename = "where")]
    constraints: Option<String>,
    shape: Option<String>,
    seed: Option<u64>,
    seeds: Option<Vec<u64>>,
}

fn read_generated(table: &Entry) -> Result<Vec<Generated>, FileError> {
    let mut cases = Vec::new();
    let mut names = HashSet::new();
    for entry in table.table()? {
        if entry
            .key
            .split('/')
            .any(|part| part.is_empty() || is_hidden_or_backup(part) || part.contains(char::is_control))
        {
            let message = format!("{:?} is not a name below the data folder", entry.key);
            return Err(entry.error(message).with_help(r#"write it like "secret/random""#));
        }
        let mut table: GeneratedTable = entry.get()?;
        Shape::parse(table.shape.as_deref().unwrap_or_default()).map_err(|why| entry.error(why))?;
        let seeded = match (table.seed, table.seeds.take()) {
            (Some(seed), None) => vec![(entry.key.to_owned(), seed)],
            (None, Some(seeds)) => seeds.into_iter().map(|seed| (format!("{}-{seed}", entry.key), seed)).collect(),
            _ => return Err(entry.error(format!("`{}` needs either `seed` or `seeds`", entry.key))),
        };
        let args = entry.words(&table.args)?;
        let place = entry.error("");
        for (name, seed) in seeded {
            if !names.insert(name.to_lowercase()) {
                return Err(entry.error(format!("the case `{name}` is listed twice")));
            }
            cases.push(Generated { name, table: table.clone(), args: args.clone(), seed, place: place.clone() });
        }
    }
    Ok(cases)
}
