//! The settings that a group passes on to its subgroups and cases.

use crate::error::FileError;
use crate::formats::yaml::{self, Node};
use crate::model::{CaseSettings, Code, CompareMode, Comparison, Package, Validator};
use std::path::{Path, PathBuf};

/// The files that apply, outermost first.
#[derive(Clone, Default)]
pub struct Inherited {
    files: Vec<Node>,
    /// `validator_flags` of `problem.yaml`, which come before a group's own.
    first_flags: Option<Node>,
}

impl Inherited {
    pub fn new(first_flags: Option<Node>) -> Self {
        Self { files: Vec::new(), first_flags }
    }

    pub fn with(&self, file: &Node) -> Self {
        Self { files: [&self.files[..], std::slice::from_ref(file)].concat(), ..self.clone() }
    }

    /// The innermost value of a key, under any of its names.
    pub fn get(&self, names: &[&str]) -> Option<&Node> {
        self.files.iter().rev().find_map(|file| file.any(names))
    }

    pub fn words(&self, names: &[&str]) -> Result<Vec<String>, FileError> {
        self.get(names).map_or(Ok(Vec::new()), Node::words)
    }

    pub fn settings(&self, files: Vec<PathBuf>, package: &mut Package) -> Result<CaseSettings, FileError> {
        let own_flags = self.get(&["output_validator_args", "output_validator_flags"]);
        let own_flags = own_flags.and_then(|node| match node.get("name").map(Node::text) {
            _ if node.is_map() => node.get("flags"),
            _ => Some(node),
        });
        let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
        let mut checker_args = Vec::new();
        for node in self.first_flags.iter().chain(own_flags) {
            let words = node.words()?;
            let understood = read_flags(&words, &mut comparison, node);
            if package.kind.is_compared() {
                understood?;
                warn_of_repeated_tolerance(&words, node, package);
            }
            checker_args.extend(words);
        }
        let args = self.words(&["args"])?;
        let (programs, mut validator_args) = (&package.programs, Vec::new());
        for validator in &programs.validators {
            let own = self.args_of(validator, &["input_validator_args", "input_validator_flags"])?;
            validator_args.push([own, args.clone()].concat());
        }
        let answer_args = programs.answer_validators.iter().map(|it| self.args_of(it, &["answer_validator_args"]));
        let answer_validator_args = answer_args.collect::<Result<_, _>>()?;
        Ok(CaseSettings {
            comparison,
            args,
            files,
            checker_args,
            validator_args,
            answer_validator_args,
            ..CaseSettings::default()
        })
    }

    fn args_of(&self, validator: &Validator, keys: &[&str]) -> Result<Vec<String>, FileError> {
        let name = &validator.source.name;
        let names = [name, Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)];
        let own = self.get(keys).and_then(|node| match node.get("name") {
            _ if !node.is_map() => Some(node),
            Some(name) => node.get("flags").filter(|_| name.text().is_ok_and(|name| names.contains(&name))),
            None => node.any(&names),
        });
        own.map_or(Ok(Vec::new()), Node::words)
    }
}

fn warn_of_repeated_tolerance(flags: &[String], at: &Node, package: &mut Package) {
    let count = |own: &str| flags.iter().filter(|flag| *flag == own || *flag == "float_tolerance").count();
    if count("float_absolute_tolerance").max(count("float_relative_tolerance")) > 1 {
        at.error("sets a tolerance twice, and the last one is used").warn(Code::ConflictingSettings, package);
    }
}

/// The arguments of the default output validator.
fn read_flags(flags: &[String], comparison: &mut Comparison, at: &Node) -> Result<(), FileError> {
    const FLAGS: [&str; 5] = [
        "case_sensitive",
        "space_change_sensitive",
        "float_tolerance",
        "float_absolute_tolerance",
        "float_relative_tolerance",
    ];
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        match flag {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.mode = CompareMode::Exact,
            _ if FLAGS.contains(&flag) => {
                let value = flags.next().and_then(|text| yaml::number(text).ok()).filter(|value| *value >= 0.0);
                let value = value.ok_or_else(|| at.error(format!("`{flag}` needs a number after it, such as 1e-6")))?;
                if flag != "float_relative_tolerance" {
                    comparison.abs_tolerance = Some(value);
                }
                if flag != "float_absolute_tolerance" {
                    comparison.rel_tolerance = Some(value);
                }
            }
            _ => {
                return Err(at
                    .error(format!("the default output validator has no flag `{flag}`"))
                    .suggest(flag, &FLAGS));
            }
        }
    }
    Ok(())
}
