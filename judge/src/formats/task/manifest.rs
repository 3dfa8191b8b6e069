//! `task.yaml`, and `task.yaml.orig`, from which task-maker writes it.

use super::FILE;
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::yaml::{self, Keys, Node};
use crate::formats::{parse_file_name, paths};
use crate::model::{Code, NamedFiles, Package, parse_duration, parse_size};
use std::collections::BTreeMap;

pub const ORIGINAL: &str = "task.yaml.orig";

/// The keys that only CMS acts on, and that do not affect judging.
pub const KEYS_FOR_CMS: &str = KEYS.harmless;

const KEYS: Keys = Keys {
    used: "name nome_breve title nome title_translations time_limit timeout memory_limit memlimit infile outfile \
        primary_language n_input total_value score_type score_type_parameters output_only \
        output_only_testcases output_optional_testcases",
    harmless: "score_precision score_mode feedback_level public_testcases risultati version difficulty syllabuslevel \
        token_mode token_max_number token_min_interval token_gen_initial token_gen_number token_gen_interval token_gen_max \
        token_initial token_gen_time token_max token_total max_submission_number max_user_test_number \
        min_submission_interval min_user_test_interval num_processes user_io controller_time_limit \
        controller_wall_time_limit controller_memory_limit controller_process_limit interactive_concurrent",
};

pub struct Manifest {
    pub keys: Node,
    /// The keys are those of a `task.yaml.orig`.
    pub is_original: bool,
    /// What CMS calls the task, and a solution's file.
    pub name: String,
    /// The code of the main statement's language.
    pub language: Option<String>,
}

impl Manifest {
    /// Gives the package its titles, its limits and its named files.
    pub fn read(package: &mut Package, guard: &PathGuard) -> Result<Self, FileError> {
        let root = &package.paths.root;
        let is_original = paths::present(&paths::join(root, ORIGINAL));
        let path = paths::join(root, if is_original { ORIGINAL } else { FILE });
        guard.check(&path)?;
        let keys = yaml::read(&path, &BTreeMap::new())?;
        refuse_output_only(&keys)?;

        // With a `task.yaml.orig`, task-maker names the task after its folder.
        let stated_name = keys.any(&["name", "nome_breve"]).map(|key| key.parsed(parse_file_name)).transpose()?;
        let folder_name = paths::name_of(&paths::real(root).unwrap_or_default());
        let name = stated_name.filter(|_| !is_original).unwrap_or(folder_name);
        let language = keys.get("primary_language").map(|key| key.text().map(str::to_owned)).transpose()?;
        if let Some(title) = keys.any(&["title", "nome"]) {
            package.metadata.titles.insert(String::new(), title.text()?.to_owned());
        }
        if let Some(translations) = keys.get("title_translations") {
            for title in translations.entries()? {
                package.metadata.titles.insert(title.key.to_string(), title.text()?.to_owned());
            }
        }

        let in_seconds = |text: &str| yaml::number(text).and_then(|_| parse_duration(&format!("{text}s")));
        let in_mebibytes = |text: &str| yaml::number(text).and_then(|_| parse_size(&format!("{text}M")));
        let stated = &mut package.stated;
        stated.time_limit = keys.any(&["time_limit", "timeout"]).map(|key| key.parsed(in_seconds)).transpose()?;
        stated.memory_limit =
            keys.any(&["memory_limit", "memlimit"]).map(|key| key.parsed(in_mebibytes)).transpose()?;
        if stated.time_limit.is_none() {
            let error = FileError::new(&path, "states no time limit, so the default applies");
            error.with_help("add `time_limit: SECONDS`").warn(Code::NoTimeLimit, package);
        }
        let file = |key, usual: &str| named_file(&keys, key, (!is_original).then(|| usual.to_owned()));
        package.io = NamedFiles { input: file("infile", "input.txt")?, output: file("outfile", "output.txt")? };
        Ok(Self { keys, is_original, name, language })
    }

    pub fn warn_of_unread_keys(&self, package: &mut Package) {
        self.keys.warn_of_unread_keys(&KEYS, package);
    }
}

fn refuse_output_only(keys: &Node) -> Result<(), FileError> {
    let refusal = |key: &Node, what: &str| {
        let error = key.error(format!("this is {what}, which cannot be judged"));
        Err(error.with_help("contestants send files, and judge runs only programs"))
    };
    let answers = [("true", true), ("yes", true), ("false", false), ("no", false)];
    if let Some(key) = keys.get("output_only")
        && key.choose(&key.text()?.to_lowercase(), &answers)?
    {
        return refusal(key, "an output-only task");
    }
    let mut lists = ["output_only_testcases", "output_optional_testcases"].into_iter().filter_map(|key| keys.get(key));
    match lists.find(|list| !list.text().is_ok_and(str::is_empty)) {
        Some(list) => refusal(list, "a task with output-only cases"),
        None => Ok(()),
    }
}

/// An empty name stands for standard input or output. With no key at all, the task has the `usual` file.
fn named_file(keys: &Node, key: &str, usual: Option<String>) -> Result<Option<String>, FileError> {
    match keys.all_entries()?.iter().find(|entry| &*entry.key == key) {
        None => Ok(usual),
        Some(name) if name.is_null() || name.text()?.is_empty() => Ok(None),
        Some(name) => name.parsed(parse_file_name).map(Some),
    }
}
