//! One case of `generators.yaml`: its command and seed, the files that it copies, and those that it spells out.

use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::kattis::manifest::Manifest;
use crate::formats::paths;
use crate::formats::yaml::{self, Node};
use crate::model::{
    ANSWER, Data, GeneratedCase, GeneratorOutput, INPUT, PICTURE_EXTENSIONS, Recipe, SEED, Source, TEXT_EXTENSIONS,
    split_words, with_constants,
};
use regex::Regex;
use sha2::{Digest, Sha512};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const MAX_COUNT: usize = 100;
const MAX_RETRIES: u32 = 10_000;

#[derive(Clone, Default)]
pub struct Rule {
    pub case: GeneratedCase,
    /// Its YAML file, with the constants substituted.
    pub settings: Option<Node>,
    /// It is a folder's settings, and no case.
    pub is_group_file: bool,
    /// The index of the rule that `include` has copied.
    pub(super) included: Option<usize>,
    /// Every value of its `count` gives the same files.
    pub(super) ignores_count: bool,
    pub(super) unchecked_match: Option<Node>,
}

pub struct Context<'a> {
    pub manifest: &'a Manifest,
    pub guard: &'a PathGuard,
    pub root: PathBuf,
    pub file: &'a Node,
}

/// What a folder passes on to its entries.
#[derive(Clone, Default)]
pub struct Inherited {
    solution: Option<Source>,
    /// `solution` is set to nothing.
    has_no_solution: bool,
    salt: String,
    retries: u32,
}

impl Inherited {
    pub fn with(&self, node: &Node, context: &Context<'_>) -> Result<Self, FileError> {
        let mut own = self.clone();
        let entries = if node.is_map() { node.all_entries()? } else { &[] };
        for entry in entries {
            match &*entry.key {
                "solution" if entry.is_null() => (own.solution, own.has_no_solution) = (None, true),
                "solution" => (own.solution, own.has_no_solution) = (Some(context.solution(entry)?), false),
                "random_salt" if !entry.is_null() => own.salt = entry.text()?.to_owned(),
                "retries" => {
                    let tries = |text: &str| text.parse().ok().filter(|tries| (1..=MAX_RETRIES).contains(tries));
                    let why = |text: &str| format!("`{text}` is not a number from 1 to {MAX_RETRIES}");
                    own.retries = entry.parsed(|text| tries(text).ok_or_else(|| why(text)))? - 1;
                }
                _ => {}
            }
        }
        Ok(own)
    }
}

pub fn is_case(node: &Node) -> bool {
    let is_case_key =
        |key: &str| ["copy", "generate", "count", "match"].contains(&key) || TEXT_EXTENSIONS.contains(&key);
    !node.is_map() || node.all_entries().is_ok_and(|entries| entries.iter().any(|entry| is_case_key(&entry.key)))
}

/// Whether a case of this name tests the validators, the checker or the testing tool.
pub fn is_declared(name: &str) -> bool {
    !["sample/", "secret/", "fuzz/"].iter().any(|folder| name.starts_with(folder))
}

/// The values of `count`: `3` is 1, 2 and 3; `[2, 5]` and `2..=5` are what they say.
pub fn counts(case: &Node) -> Result<Vec<i64>, FileError> {
    let Some(node) = case.get("count") else { return Ok(vec![1]) };
    let number = |text: &str| text.parse::<i32>().map(i64::from).ok();
    let values: Option<Vec<_>> = if node.is_list() {
        node.words()?.iter().map(|word| number(word)).collect()
    } else {
        let (first, last) = node.text()?.split_once("..=").unwrap_or(("1", node.text()?));
        number(first).zip(number(last)).map(|(first, last)| (first..=last).take(MAX_COUNT + 1).collect())
    };
    let is_valid =
        |all: &Vec<i64>| (1..=MAX_COUNT).contains(&all.len()) && HashSet::<&i64>::from_iter(all).len() == all.len();
    values.filter(is_valid).ok_or_else(|| {
        node.error(format!("`count` must give from 1 to {MAX_COUNT} different integers"))
            .with_help("write it like 3, [2, 5] or 2..=5")
    })
}

/// BAPCtools takes the low 31 bits of the SHA-512 of `random_salt`, the `count` and the command. The spaces inside the
/// command matter.
fn seed(salt: &str, count: i64, command: &str) -> u64 {
    let count = if count == 1 { String::new() } else { format!(":{}", count - 1) };
    let hash = Sha512::digest(format!("{salt}{count}{}", command.trim()));
    hash.iter().fold(0, |seed, &byte| (seed << 8 | u64::from(byte)) % (1 << 31))
}

impl Context<'_> {
    pub fn group_file(&self, name: String, node: &Node) -> Result<Rule, FileError> {
        let mut rule = Rule { case: GeneratedCase::new(name, None), is_group_file: true, ..Rule::default() };
        self.add_settings(&mut rule, node).map(|()| rule)
    }

    pub fn case(&self, name: String, node: &Node, count: i64, outer: &Inherited) -> Result<Rule, FileError> {
        let inherited = outer.with(node, self)?;
        let case = GeneratedCase { is_declared: is_declared(&name), ..GeneratedCase::new(name, None) };
        let mut rule =
            Rule { case, ignores_count: true, unchecked_match: node.get("match").cloned(), ..Rule::default() };
        rule.unchecked_match.iter().for_each(Node::skip);
        let mut command = node.get("generate");
        if !node.is_map() && !node.is_null() {
            match node.text()?.strip_suffix(".in") {
                Some(path) => self.copy(&mut rule, path, node)?,
                None => command = Some(node),
            }
        }
        node.get("copy").map_or(Ok(()), |copy| self.copy(&mut rule, copy.text()?, copy))?;
        for (extension, value) in TEXT_EXTENSIONS.into_iter().filter_map(|it| Some((it, node.get(it)?))) {
            self.add_literal(&mut rule, extension, value)?;
        }
        let needs_answer = self.choose_answer(&mut rule.case, &inherited);
        let is_shown_only = rule.case.name.starts_with("sample/") && !rule.case.files.is_empty();
        match (command, rule.case.input()) {
            (Some(command), None) => {
                let count = node.get("count").map(|_| count);
                let recipe = Recipe {
                    output: GeneratorOutput::Testcase { needs_answer },
                    ..self.recipe(command, count, &inherited)?
                };
                rule.ignores_count = !recipe.has_seed() && !command.text()?.contains("{count}");
                rule.case.files.insert(INPUT.into(), recipe.into());
            }
            (Some(command), Some(_)) => {
                return Err(command.error("`generate` with `in` or a copied input is not supported"));
            }
            (None, Some(_)) if needs_answer => {
                return Err(node
                    .error(format!("{} has no answer, and no solution gives one", rule.case.name))
                    .with_help("add `ans`"));
            }
            (None, None) if !is_shown_only => {
                return Err(node
                    .error(format!("{} has no input", rule.case.name))
                    .with_help("add `generate`, `copy` or `in`"));
            }
            (None, _) => {}
        }
        if rule.case.input().is_none() {
            rule.case.files.remove(ANSWER);
        }
        Ok(rule)
    }

    /// Returns whether the case needs an answer that only its generator can write.
    fn choose_answer(&self, case: &mut GeneratedCase, inherited: &Inherited) -> bool {
        if case.is_declared || case.files.contains_key(ANSWER) {
            return false;
        }
        if self.manifest.interactive || self.manifest.max_passes.is_some() {
            case.files.insert(ANSWER.into(), Data::of_text(""));
            return false;
        }
        case.solution.clone_from(&inherited.solution);
        inherited.has_no_solution || !self.manifest.answers_are_outputs
    }

    fn recipe(&self, node: &Node, count: Option<i64>, inherited: &Inherited) -> Result<Recipe, FileError> {
        static SEEDS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{seed(:[0-9]+)?\}").unwrap());
        let command = with_constants(node.text()?, &self.manifest.constants).map_err(|why| node.error(why))?;
        let command = count.map_or(command.clone(), |count| command.replace("{count}", &count.to_string()));
        let words = split_words(&command).ok_or_else(|| node.error(format!("a quote is not closed in `{command}`")))?;
        let (name, args) = words.split_first().ok_or_else(|| node.error("the command is empty"))?;
        let args = args.iter().map(|arg| SEEDS.replace_all(&arg.replace("{name}", "testcase"), SEED).into_owned());
        let recipe = Recipe::new(self.generator(name, node)?, args.collect());
        let seed = seed(&inherited.salt, count.unwrap_or(1), &command);
        Ok(Recipe { seed, retries: inherited.retries, ..recipe })
    }

    /// A program in `generators/`, or a name that the top `generators` key gives to a list of files.
    fn generator(&self, name: &str, at: &Node) -> Result<Source, FileError> {
        let listed = self.file.get("generators").and_then(|names| names.get(name)).map(Node::words).transpose()?;
        let files = listed.iter().flatten().map(|file| self.program(&self.in_generators(file, at)?, at));
        let mut files = files.collect::<Result<Vec<_>, _>>()?.into_iter();
        let main = files.next().map_or_else(|| self.program(&self.in_generators(name, at)?, at), Ok)?;
        let entry = listed.and_then(|_| Some(main.path().file_stem()?.to_str()?.to_owned()));
        Ok(Source { name: name.to_owned(), entry, companions: files.map(|it| it.path()).collect(), ..main })
    }

    fn solution(&self, node: &Node) -> Result<Source, FileError> {
        let not_absolute =
            || node.error("`solution` must start with `/`").with_help("write it like /submissions/accepted/a.py");
        let path = node.text()?.strip_prefix('/').filter(|it| !it.starts_with('/')).ok_or_else(not_absolute)?;
        self.program(&paths::join(&self.root, path), node)
    }

    fn program(&self, path: &Path, at: &Node) -> Result<Source, FileError> {
        if !path.exists() {
            return Err(at.error(format!("there is no program {}", path.display())));
        }
        self.guard.check_program(path)?;
        Ok(Source { constants: self.manifest.constants.clone(), ..Source::at(path) })
    }

    fn in_generators(&self, written: &str, at: &Node) -> Result<PathBuf, FileError> {
        match written.starts_with('/') {
            true => Err(at.error(format!("`{written}` must be relative to generators/"))),
            false => Ok(paths::join(&self.root, "generators").join(written)),
        }
    }

    /// Every file of a case that starts with this path.
    fn copy(&self, rule: &mut Rule, written: &str, at: &Node) -> Result<(), FileError> {
        let stem = self.in_generators(written, at)?;
        for extension in TEXT_EXTENSIONS.into_iter().chain(PICTURE_EXTENSIONS) {
            let path = stem.with_added_extension(extension);
            self.guard.check(&path)?;
            if extension == "yaml" && path.is_file() {
                rule.settings = Some(yaml::read(&path, &self.manifest.constants)?);
            }
            rule.case.files.extend(path.is_file().then(|| (extension.to_owned(), Data::File(path))));
        }
        if rule.case.files.is_empty() {
            let error = at.error(format!("there is no file {}.in to copy", stem.display()));
            return Err(error.with_help("write the path from generators/, with no extension"));
        }
        Ok(())
    }

    fn add_literal(&self, rule: &mut Rule, extension: &str, node: &Node) -> Result<(), FileError> {
        if extension == "yaml" {
            return self.add_settings(rule, node);
        }
        if let Some(link) = node.get("link") {
            let kind = extension.split_once('.').map(|(kind, _)| kind);
            let is_allowed = |target: &&str| *target != extension && target.split('.').next() == kind;
            let targets: Vec<_> = TEXT_EXTENSIONS.into_iter().filter(is_allowed).map(|it| (it, it)).collect();
            rule.case.files.remove(extension);
            rule.case.links.insert(extension.into(), link.choice(&targets)?.into());
        } else {
            rule.case.files.insert(extension.into(), with_final_newline(node.text()?));
        }
        Ok(())
    }

    fn add_settings(&self, rule: &mut Rule, node: &Node) -> Result<(), FileError> {
        let text = if node.is_map() { node.to_text() } else { node.text()?.to_owned() };
        node.skip();
        rule.settings = Some(node.read_nested(&text, &self.manifest.constants)?);
        rule.case.files.insert("yaml".into(), with_final_newline(&text));
        Ok(())
    }
}

fn with_final_newline(text: &str) -> Data {
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    Data::Bytes([text, end].concat().into_bytes().into())
}
