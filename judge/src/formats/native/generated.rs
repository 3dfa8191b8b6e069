//! `[generated]` and `stress` in `problem.toml`.

use super::programs::Common;
use crate::error::FileError;
use crate::formats::toml_file::Entry;
use crate::inputs::Shape;
use crate::model::{GeneratedCase, Recipe, Source, SpecCase, is_hidden_or_backup, with_constants};
use std::collections::HashSet;

const KEYS: [&str; 6] = ["generator", "args", "where", "shape", "seed", "seeds"];

pub struct Reader<'a> {
    pub common: &'a Common,
    /// For an entry that names none.
    pub generator: Option<&'a Source>,
    pub has_spec: bool,
}

#[derive(Default)]
struct Table {
    generator: Option<Source>,
    args: Vec<String>,
    constraints: Option<String>,
    shape: Option<String>,
    seed: Option<u64>,
    seeds: Option<Vec<u64>>,
}

impl Reader<'_> {
    pub fn cases(&self, all: &Entry) -> Result<Vec<GeneratedCase>, FileError> {
        let (mut cases, mut names) = (Vec::new(), HashSet::new());
        for entry in all.table()? {
            let is_bad = |part: &str| part.is_empty() || is_hidden_or_backup(part) || part.contains(char::is_control);
            if entry.key.split('/').any(is_bad) {
                let message = format!("{:?} is not a name below the data folder", entry.key);
                return Err(entry.error(message).with_help(r#"write it like "secret/random""#));
            }
            let mut table = self.table(&entry, &KEYS)?;
            let seeded = match (table.seed, table.seeds.take()) {
                (Some(seed), None) => vec![(entry.key.to_owned(), seed)],
                (None, Some(seeds)) => seeds.into_iter().map(|seed| (format!("{}-{seed}", entry.key), seed)).collect(),
                _ => return Err(entry.error(format!("`{}` needs either `seed` or `seeds`", entry.key))),
            };
            let recipe = self.recipe(table, &entry)?;
            for (name, seed) in seeded {
                if !names.insert(name.to_lowercase()) {
                    return Err(entry.error(format!("the case `{name}` is listed twice")));
                }
                cases.push(GeneratedCase::new(name, Some(recipe.with_seed(seed).into())));
            }
        }
        Ok(cases)
    }

    /// Each is a line of arguments, or a table with a generator too. Without a generator, a line has no effect.
    pub fn stress(&self, lines: &Entry) -> Result<Vec<Recipe>, FileError> {
        let mut recipes = Vec::new();
        for line in lines.list() {
            let table = match line.is_table() {
                true => self.table(&line, &KEYS[..2])?,
                false => Table { args: self.common.words(&line.get::<String>()?, &line)?, ..Table::default() },
            };
            recipes.extend(table.generator.or(self.generator.cloned()).map(|it| Recipe::seeded(it, &table.args)));
        }
        Ok(recipes)
    }

    fn table(&self, entry: &Entry, keys: &[&str]) -> Result<Table, FileError> {
        let example = r#"write it like { generator = "tree.cpp", args = "50", seed = 1 }"#;
        let mut table = Table::default();
        for key in entry.table().map_err(|error| error.with_help(example))? {
            let text = || with_constants(&key.get::<String>()?, &self.common.constants).map_err(|why| key.error(why));
            match key.key {
                other if !keys.contains(&other) => return Err(key.unknown(keys)),
                "generator" => table.generator = Some(self.common.program(&key)?),
                "args" => table.args = key.words(&text()?)?,
                "where" => table.constraints = Some(text()?),
                "shape" => {
                    table.shape =
                        Some(text().and_then(|it| Shape::parse(&it).map(|_| it).map_err(|why| key.error(why)))?)
                }
                "seed" => table.seed = Some(key.get()?),
                _ => table.seeds = Some(key.get()?),
            }
        }
        Ok(table)
    }

    fn recipe(&self, table: Table, entry: &Entry) -> Result<Recipe, FileError> {
        let asks_for_spec = table.constraints.is_some() || table.shape.is_some();
        let asks_for_program = table.generator.is_some() || !table.args.is_empty();
        match table.generator.or(self.generator.cloned()) {
            Some(generator) if !asks_for_spec => Ok(Recipe::seeded(generator, &table.args)),
            _ if self.has_spec && !asks_for_program => {
                let (constraints, shape) = (table.constraints.unwrap_or_default(), table.shape.unwrap_or_default());
                let place = entry.error("");
                let from_spec = Some(SpecCase { constraints, shape, line: place.line });
                Ok(Recipe { from_spec, ..Recipe::new(Source::at(&place.path), Vec::new()) })
            }
            _ if !asks_for_spec => {
                Err(entry.error("generated cases need a `generator`, or an input.spec and no `args`"))
            }
            _ if self.has_spec => Err(entry
                .error("`generator` and `args` are for a program, and `where` and `shape` are for the spec")
                .with_help("keep one kind")),
            _ => {
                Err(entry.error("`where` and `shape` need an input spec").with_help("`judge spec --write` drafts one"))
            }
        }
    }
}
