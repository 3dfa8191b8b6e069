//! How an input is generated.

use super::Source;
use serde::{Deserialize, Serialize};

/// Stands for the seed in a generator's arguments. It is a noncharacter, which no text contains.
pub const SEED: &str = "\u{fdd1}";

/// One run of a generator, or an input from the spec.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// For an input from the spec, the manifest that asks for it.
    pub generator: Source,
    /// One may contain `SEED`.
    pub args: Vec<String>,
    pub seed: u64,
    /// How many of the following seeds are tried if the generator fails.
    pub retries: u32,
    pub output: GeneratorOutput,
    pub from_spec: Option<SpecCase>,
    /// The groups that the case will be in.
    pub groups: Vec<String>,
}

/// Where a generator leaves a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GeneratorOutput {
    Stdout,
    /// This one of its files. The others are other cases.
    File(String),
    /// In files called `testcase.EXTENSION`. The input may also be its standard output.
    Testcase {
        needs_answer: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpecCase {
    /// Added to the spec's own.
    pub constraints: String,
    pub shape: String,
    /// Its line in the manifest.
    pub line: Option<u64>,
}

impl Recipe {
    pub fn new(generator: Source, args: Vec<String>) -> Self {
        let output = GeneratorOutput::Stdout;
        Self { generator, args, seed: 0, retries: 0, output, from_spec: None, groups: Vec::new() }
    }

    /// The seed follows these arguments.
    pub fn seeded(generator: Source, args: &[String]) -> Self {
        Self::new(generator, [args, &[SEED.to_owned()]].concat())
    }

    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }

    pub fn has_seed(&self) -> bool {
        self.args.iter().any(|arg| arg.contains(SEED))
    }

    pub fn arguments(&self) -> Vec<String> {
        self.args.iter().map(|arg| arg.replace(SEED, &self.seed.to_string())).collect()
    }

    pub fn command(&self) -> String {
        let Some(SpecCase { constraints, shape, .. }) = &self.from_spec else {
            return self.generator.command(&self.arguments());
        };
        let given = [("where", constraints), ("shape", shape)].into_iter().filter(|(_, text)| !text.is_empty());
        given.map(|(key, text)| format!("{key} = {text:?}, ")).collect::<String>() + &format!("seed = {}", self.seed)
    }
}

/// The distinct commands among the recipes that take a seed, for a search to run with other seeds.
pub fn seeded_commands<'a>(recipes: impl IntoIterator<Item = &'a Recipe>) -> Vec<Recipe> {
    let mut seen = std::collections::HashSet::new();
    let distinct = recipes.into_iter().filter(|it| it.has_seed() && seen.insert((&it.generator, &it.args)));
    distinct.map(|it| Recipe { groups: Vec::new(), ..it.with_seed(0) }).collect()
}
