//! Problems described by `problem.toml`, and plain folders, which are the same without one.

use super::config::{self, Config};
use super::labels::{self, Reading};
use super::toml_file::{self, Entry};
use super::{Error, Settings, pairing, paths, subtasks};
use crate::model::{Drivers, Problem, Recipe, Validation, ValidationCase, is_hidden_or_backup};
use serde::Deserialize;
use std::collections::HashSet;

/// The subfolders that hold no cases when a problem keeps its cases in its own folder.
const OWN_FOLDERS: [&str; 4] = ["invalid", "submissions", "drivers", "starter"];

pub fn load_plain(problem: &mut Problem, defaults: &Settings, flags: &Settings) -> Result<(), Error> {
    let mut config = Config { defaults: defaults.clone(), ..Config::default() };
    let own = paths::join(&problem.root, config::FILE);
    if paths::present(&own) {
        config.read(&own)?;
    }
    problem.format = "plain folder";
    problem.data = problem.root.clone();
    problem.cases = pairing::cases(&problem.root.clone(), &[], problem)?;
    let settings = flags.over(&config.defaults);
    subtasks::arrange(problem, settings.groups.as_deref().unwrap_or_default())?;
    settings.apply(problem);
    Ok(())
}

pub fn load(problem: &mut Problem, defaults: &Settings, flags: &Settings) -> Result<(), Error> {
    let root = problem.root.clone();
    problem.format = "problem.toml";
    problem.data = Some(paths::join(&root, "data")).filter(|data| data.is_dir()).unwrap_or(root.clone());
    let own = read_manifest(problem)?;
    let data = problem.data.clone();
    // A data folder that `gen` has yet to make holds no cases.
    if paths::present(&data) {
        let reserved = if data == root { &OWN_FOLDERS[..] } else { &OWN_FOLDERS[..1] };
        problem.cases = pairing::cases(&data, reserved, problem)?;
    }
    let invalid = paths::join(&data, "invalid");
    if invalid.is_dir() {
        problem.ignored.retain(|ignored| ignored.path != invalid);
        for mut case in pairing::cases(&invalid, &[], problem)? {
            case.name.insert_str(0, "invalid/");
            problem.validation_cases.push(ValidationCase { case, kind: Validation::InvalidInput });
        }
    }
    let folder = paths::join(&root, "drivers");
    problem.drivers = folder.is_dir().then_some(Drivers { folder, always: false });
    let submissions = labels::submissions(problem, Reading::Overall, None)?;
    labels::adopt(problem, submissions);
    subtasks::arrange(problem, own.groups.as_deref().unwrap_or_default())?;
    flags.over(&own.over(defaults)).apply(problem);
    Ok(())
}

fn read_manifest(problem: &mut Problem) -> Result<Settings, Error> {
    let mut settings = Settings::default();
    let (mut generated, mut stress) = (None, None);
    toml_file::read(&paths::join(&problem.root, "problem.toml"), |entry| {
        match entry.key {
            "title" => drop(entry.get::<String>()?),
            "data" => {
                problem.data = entry.resolve(&entry.get::<String>()?);
                if problem.data.is_file() {
                    return Err(entry.error("`data` names a file, not a folder"));
                }
            }
            "reference" => problem.reference = Some(entry.program()?),
            "stress" => stress = Some(entry.strings()?.iter().map(|line| entry.words(line)).collect::<Result<_, _>>()?),
            "generated" => {
                generated = Some((read_generated(entry)?, entry.error("generated cases need a `generator`")))
            }
            _ => settings.read(entry, &["title", "data", "reference", "stress", "generated"])?,
        }
        Ok(())
    })?;
    let mut families = Vec::new();
    let mut seen = HashSet::new();
    if let Some((cases, no_generator)) = generated.filter(|(cases, _)| !cases.is_empty()) {
        let generator = settings.generator.as_ref().ok_or(no_generator)?;
        for Generated { name, mut args, seed } in cases {
            if seen.insert(args.clone()) {
                families.push(args.clone());
            }
            args.push(seed.to_string());
            problem.generated.push((name, Recipe { generator: generator.clone(), args }));
        }
    }
    let given = [stress.unwrap_or_default(), families].into_iter().find(|lists| !lists.is_empty());
    problem.stress_args = given.unwrap_or(vec![Vec::new()]);
    problem.generator = settings.generator.clone();
    Ok(settings)
}

struct Generated {
    name: String,
    args: Vec<String>,
    seed: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"a table such as { args = "random 50", seed = 1 }"#)]
struct GeneratedTable {
    #[serde(default)]
    args: String,
    seed: Option<u64>,
    seeds: Option<Vec<u64>>,
}

fn read_generated(table: &Entry) -> Result<Vec<Generated>, Error> {
    let mut cases = Vec::new();
    let mut names = HashSet::new();
    for entry in table.table()? {
        if entry
            .key
            .split('/')
            .any(|part| part.is_empty() || is_hidden_or_backup(part) || part.contains(char::is_control))
        {
            let message = format!("{:?} is not a name below the data folder", entry.key);
            return Err(entry.error(message).help(r#"write it like "secret/random""#));
        }
        let GeneratedTable { args, seed, seeds } = entry.get()?;
        let seeded = match (seed, seeds) {
            (Some(seed), None) => vec![(entry.key.to_owned(), seed)],
            (None, Some(seeds)) => seeds.into_iter().map(|seed| (format!("{}-{seed}", entry.key), seed)).collect(),
            _ => return Err(entry.error(format!("`{}` needs either `seed` or `seeds`", entry.key))),
        };
        let args = entry.words(&args)?;
        for (name, seed) in seeded {
            if !names.insert(name.to_lowercase()) {
                return Err(entry.error(format!("the case `{name}` is listed twice")));
            }
            cases.push(Generated { name, args: args.clone(), seed });
        }
    }
    Ok(cases)
}
