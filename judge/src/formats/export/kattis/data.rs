//! The cases with their settings, and the groups of a `2025-09` package.

use crate::formats::export::names::in_order;
use crate::formats::export::subtasks::Subtask;
use crate::formats::export::{Entry, TargetFormat, Writer, Yaml};
use crate::formats::{paths, sample_file, yaml};
use crate::inputs::cpp::group_flag;
use crate::model::{CaseSettings, Code, CompareMode, Data, TestCase, Validation, ValidationCase};
use std::collections::BTreeMap;

const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "svg"];
/// The files that contestants get in place of a sample's own.
const REPLACEMENTS: [&str; 5] = ["out", "in.statement", "ans.statement", "in.download", "ans.download"];

impl Writer<'_> {
    pub(super) fn secret_cases(&self) -> Vec<usize> {
        (0..self.material.cases.len()).filter(|&case| !self.material.cases[case].is_sample).collect()
    }

    pub(super) fn add_cases(&mut self) {
        let root = &self.problem.paths.root;
        if self.samples().last().is_some_and(|last| *last >= self.samples().len()) && self.subtasks.is_empty() {
            self.warn(root, "has samples after other cases, and the package judges all samples first");
        }
        if self.secret_cases().is_empty() {
            self.refuse_problem("a problem with no secret case", "add a case that is not a sample");
        }
        if !self.is_legacy() {
            self.split_required_sums();
        }
        let secret = self.subtasks.iter().filter(|it| it.folder.is_empty());
        let mut names = in_order(secret.map(Subtask::name)).into_iter();
        for subtask in self.subtasks.iter_mut().filter(|it| it.folder.is_empty()) {
            subtask.folder = format!("secret/{}", names.next().unwrap_or_default());
        }
        if self.is_legacy() {
            self.add_legacy_groups();
        } else {
            self.add_groups();
        }
        self.add_interactions();
        self.add_validation_cases();
    }

    /// Only a pass-fail group may be required, so each case of a sum becomes one.
    fn split_required_sums(&mut self) {
        let all = std::mem::take(&mut self.subtasks);
        for subtask in &all {
            if subtask.is_sum && all.iter().any(|other| subtask.is_required_by(other)) {
                let worth = subtask.worth.map(|worth| worth / subtask.cases.len() as f64);
                let part = |case: &usize| Subtask { cases: vec![*case], worth, is_sum: false, ..subtask.clone() };
                self.subtasks.extend(subtask.cases.iter().map(part));
            } else {
                self.subtasks.push(subtask.clone());
            }
        }
    }

    fn add_groups(&mut self) {
        self.add_group("sample", &self.samples(), Yaml::default(), false);
        if self.subtasks.is_empty() {
            return self.add_group("secret", &self.secret_cases(), Yaml::default(), false);
        }
        let max_score = |worth: Option<f64>| {
            Yaml::default().with("max_score", worth.map_or("unbounded".into(), |it| serde_json::json!(it as u64)))
        };
        self.add_yaml("data/secret/test_group.yaml", max_score(self.total_worth()).with("score_aggregation", "sum"));
        let all = self.subtasks.clone();
        for subtask in all.iter().filter(|it| it.folder != "sample") {
            // A score in a pass-fail group is a judge error, and only the adapter can be told to write none.
            let has_points = self.gives_points && (subtask.worth != Some(0.0) || !self.has_adapter);
            if let Some(worth) = subtask.worth.filter(|worth| worth.fract() != 0.0) {
                self.refuse_problem(
                    &format!("{worth} points for `{}`", subtask.name()),
                    "give each group a whole number",
                );
            }
            if self.gives_points && all.iter().any(|other| subtask.is_required_by(other)) {
                let what = format!("a dependency on `{}`, whose cases get points from the checker", subtask.name());
                self.refuse_problem(&what, "put its cases in the later group too, in place of the dependency");
            }
            let aggregation = match subtask.is_sum {
                true => "sum",
                false if has_points => "min",
                false => "pass-fail",
            };
            let required: Vec<_> = all.iter().filter(|it| it.is_required_by(subtask)).map(|it| &it.folder).collect();
            let yaml = max_score(subtask.worth).with("score_aggregation", aggregation);
            let yaml = yaml.with_some("require_pass", Some(required).filter(|it| !it.is_empty()));
            self.add_group(&subtask.folder, &subtask.cases, yaml, aggregation != "pass-fail" && has_points);
        }
    }

    /// The group gets the settings of its first case. With `has_points`, the checker's points count in it.
    fn add_group(&mut self, folder: &str, cases: &[usize], mut group: Yaml, has_points: bool) {
        let Some(&first) = cases.first() else { return };
        let shared = self.settings_of(&self.material.cases[first], has_points);
        for (key, value) in shared.iter().filter(|(_, value)| **value != serde_json::json!([])) {
            group = group.with(key, value);
        }
        self.add_yaml(format!("data/{folder}/test_group.yaml"), group);
        for (&index, name) in cases.iter().zip(self.names_of(cases)) {
            let (case, name) = (&self.material.cases[index], format!("{folder}/{name}"));
            let own = self.settings_of(case, has_points).into_iter().filter(|(key, value)| shared[key] != *value);
            let mut yaml = own.fold(Yaml::default(), |yaml, (key, value)| yaml.with(key, value));
            for (key, extension) in [("description", "desc"), ("hint", "hint")] {
                yaml = yaml.with_some(key, self.annotation(case, key, extension));
            }
            self.add_yaml(format!("data/{name}.yaml"), yaml);
            self.add_case(index, name);
        }
    }

    /// Without the folder that they share.
    pub(super) fn names_of(&self, cases: &[usize]) -> Vec<String> {
        let names = || cases.iter().map(|&case| self.material.cases[case].original_name());
        let first = names().next().unwrap_or_default();
        let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
        let shared = folders.find(|folder| names().all(|name| name.starts_with(folder))).unwrap_or_default();
        in_order(names().map(|name| &name[shared.len()..]).map(|name| name.strip_prefix("secret/").unwrap_or(name)))
    }

    pub(super) fn add_case(&mut self, index: usize, name: String) {
        let (problem, case) = (self.problem, &self.material.cases[index]);
        self.add_input(case, &name);
        let answer = self.answer_of(case);
        self.add(format!("data/{name}.ans"), answer);
        for extension in PICTURES.iter().chain(REPLACEMENTS.iter().filter(|_| name.starts_with("sample/"))) {
            match sample_file(problem, case, extension) {
                Some(path) if self.is_legacy() && REPLACEMENTS.contains(extension) => {
                    self.leave_out(&path, "a file that replaces a sample's input or answer");
                }
                Some(path) => self.add(format!("data/{name}.{extension}"), Entry::Copy(path)),
                None => {}
            }
        }
        self.layout.case_names[index].push(name);
    }

    fn add_input(&mut self, case: &TestCase, name: &str) {
        self.add(format!("data/{name}.in"), Entry::of_case(&case.input));
        for folder in &case.settings.files {
            self.add_folder(folder, &format!("data/{name}.files"), |_| true);
        }
    }

    /// A case's description or hint, from its own file or from its settings.
    pub(super) fn annotation(&mut self, case: &TestCase, key: &str, extension: &str) -> Option<String> {
        let in_file = sample_file(self.problem, case, extension).and_then(|file| {
            let text = paths::read_text(&file, paths::MANIFEST_SIZE);
            text.map_err(|error| self.report(error.finding(Code::NotExportable, &self.problem.name))).ok()
        });
        let settings = || yaml::read(&sample_file(self.problem, case, "yaml")?, &BTreeMap::new()).ok();
        in_file.or_else(|| Some(settings()?.get(key)?.text().ok()?.to_owned()))
    }

    fn settings_of(&self, case: &TestCase, has_points: bool) -> BTreeMap<&'static str, serde_json::Value> {
        let all = self.validator_args(&case.settings);
        let input = match all.iter().all(|args| *args == all[0]) {
            true => serde_json::json!(all.first().unwrap_or(&Vec::new())),
            false => serde_json::json!(BTreeMap::from_iter(self.validators.iter().zip(all))),
        };
        let mut output = self.checker_args(&case.settings);
        if self.gives_points && self.has_adapter && !has_points {
            output.insert(0, "worth=0".into());
        }
        let (args, output) = (case.settings.args.clone().into(), output.into());
        [("args", args), ("input_validator_args", input), ("output_validator_args", output)].into()
    }

    /// By input validator, without the submission's arguments, which a judge adds.
    pub(super) fn validator_args(&self, settings: &CaseSettings) -> Vec<Vec<String>> {
        let of_program = |index: usize| {
            let all = settings.validator_args.get(index).map_or(&[][..], Vec::as_slice);
            all.strip_suffix(&settings.args[..]).unwrap_or(all).to_vec()
        };
        let of_spec = self.material.spec.map(|spec| {
            let own = spec.groups.iter().filter(|(name, _)| settings.groups.contains(name));
            own.map(|(name, _)| group_flag(name)).collect()
        });
        (0..self.problem.programs.validators.len()).map(of_program).chain(of_spec).collect()
    }

    pub(super) fn checker_args(&self, settings: &CaseSettings) -> Vec<String> {
        let rule = settings.comparison;
        if !self.is_compared_by_target() {
            return settings.checker_args.clone();
        }
        let flags =
            [(!rule.ignore_case, "case_sensitive"), (rule.mode == CompareMode::Exact, "space_change_sensitive")];
        let mut args: Vec<_> = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag.to_string()).collect();
        for (flag, tolerance) in [("absolute", rule.abs_tolerance), ("relative", rule.rel_tolerance)] {
            args.extend(tolerance.iter().flat_map(|it| [format!("float_{flag}_tolerance"), format!("{it:e}")]));
        }
        args
    }

    fn add_interactions(&mut self) {
        for (number, (input, lines)) in (1..).zip(&self.material.interactions) {
            let is_own =
                |case: &TestCase| case.input.path() == Some(input) || self.problem.paths.in_data(&case.name) == *input;
            let own =
                self.material.cases.iter().position(is_own).and_then(|it| self.layout.case_names[it].first().cloned());
            let name = own.clone().unwrap_or_else(|| format!("sample/interaction-{number}"));
            self.add(format!("data/{name}.interaction"), Entry::Bytes((lines.join("\n") + "\n").into()));
            // The format requires these, because the input itself is secret.
            for (extension, mark) in [("in", '<'), ("ans", '>')]
                .into_iter()
                .filter(|_| own.is_some() && self.target.format == TargetFormat::Kattis)
            {
                let side: String =
                    lines.iter().filter_map(|line| Some(format!("{}\n", line.strip_prefix(mark)?))).collect();
                self.layout
                    .files
                    .entry(format!("data/{name}.{extension}.download"))
                    .or_insert(Entry::Bytes(side.into()));
            }
        }
    }

    fn add_validation_cases(&mut self) {
        let declared = self.problem.validation_cases.iter().zip(&self.material.validation_cases);
        let names =
            in_order(declared.clone().map(|(_, case)| case.name.split_once('/').map_or(&*case.name, |it| it.1)));
        for ((ValidationCase { kind, case: described }, case), name) in declared.zip(names) {
            let (folder, output) = match kind {
                Validation::SampleOutput(_) => continue,
                Validation::InvalidInput if !self.is_legacy() => ("invalid_input", None),
                Validation::InvalidOutput(output) if !self.is_legacy() => ("invalid_output", Some(output)),
                Validation::ValidOutput(output) if !self.is_legacy() => ("valid_output", Some(output)),
                _ => {
                    let path =
                        described.input.path().cloned().unwrap_or_else(|| self.problem.paths.in_data(&case.name));
                    self.note(
                        &path,
                        format!("is left out, because {} has no such tests of validators", self.target.title),
                    );
                    continue;
                }
            };
            let name = format!("{folder}/{name}");
            self.add_input(case, &name);
            // How it was saved may be what is wrong with it.
            let as_saved = |data: &Data| data.path().map_or_else(|| Entry::of_case(data), |it| Entry::Copy(it.clone()));
            let answer = case.answer.as_ref().filter(|_| output.is_some());
            for (extension, data) in [("in", Some(&case.input)), ("ans", answer), ("out", output)] {
                self.layout.files.extend(data.map(|data| (format!("data/{name}.{extension}"), as_saved(data))));
            }
            let is_set = |(key, value): &(&str, serde_json::Value)| {
                *value != serde_json::json!([]) && (output.is_some() || *key != "output_validator_args")
            };
            let own = self.settings_of(case, true).into_iter().filter(is_set);
            self.add_yaml(
                format!("data/{name}.yaml"),
                own.fold(Yaml::default(), |yaml, (key, value)| yaml.with(key, value)),
            );
        }
    }
}
