//! The groups of a legacy package, written so that DOMjudge and Kattis's default grader give the same score.
//!
//! DOMjudge does not inherit settings, knows a group only if the folder above it is one, gives a group's `accept_score`
//! once and not for each case, and takes no score from a case that fails. So every folder has all its settings, and a
//! case that has a score of its own gets a folder of its own.

use crate::formats::export::subtasks::Subtask;
use crate::formats::export::{Entry, LATER_DOMJUDGE, Writer, Yaml};
use crate::model::{CaseSettings, TestCase};

/// Accepts a submission that passes some member, because a rejected one gets no points.
const SUM: &str = "first_error accept_if_any_accepted sum";

fn graded(worth: Option<f64>, flags: &str) -> Yaml {
    let yaml = Yaml::default().with("on_reject", if flags == "min" { "break" } else { "continue" });
    yaml.with("grader_flags", flags).with_some("range", worth.map(|worth| format!("0 {worth}")))
}

impl Writer<'_> {
    pub(super) fn add_legacy_groups(&mut self) {
        let (samples, total) = (self.samples(), self.total_worth());
        let plain =
            |folder: &str, cases| Subtask { folder: folder.into(), cases, worth: Some(0.0), ..Subtask::default() };
        if !self.target.has_group_settings && self.subtasks.is_empty() && self.shared_checker_args().is_none() {
            let help = format!("use the same for every case, or {LATER_DOMJUDGE}");
            self.refuse_problem("a tolerance or other validator flags that differ from group to group", &help);
        }
        self.add_legacy_group(&plain("sample", samples.clone()));
        if self.subtasks.is_empty() {
            return self.add_legacy_group(&plain("secret", self.secret_cases()));
        }
        self.add_yaml(
            "data/testdata.yaml",
            graded(total, if samples.is_empty() { "sum" } else { "ignore_sample sum" }),
        );
        self.add_yaml("data/secret/testdata.yaml", graded(total, SUM));
        let counts = |case: &usize| {
            let mut own = self.subtasks.iter().filter(|it| it.cases.contains(case));
            own.any(|own| own.worth != Some(0.0) || self.subtasks.iter().any(|other| own.is_required_by(other)))
        };
        if let Some(case) = self.secret_cases().into_iter().find(|case| !counts(case)) {
            let path = self.problem.paths.in_data(&self.material.cases[case].name);
            self.warn(&path, "is worth no points, so DOMjudge accepts a submission that fails only such cases");
        }
        for at in 0..self.subtasks.len() {
            self.add_required_cases(at);
            if self.subtasks[at].folder != "sample" {
                self.add_legacy_group(&self.subtasks[at].clone());
            }
        }
    }

    /// The format has no dependencies, so a group gets the cases of those that it requires.
    fn add_required_cases(&mut self, at: usize) {
        let subtask = &self.subtasks[at];
        let required = self.subtasks[..at].iter().filter(|it| it.is_required_by(subtask)).flat_map(|it| &it.cases);
        let mut cases: Vec<_> = required.chain(&subtask.cases).copied().collect();
        if cases.len() > subtask.cases.len() && (subtask.is_sum || self.gives_points) {
            let what = format!("the dependency of `{}`, which is not all or nothing", subtask.name());
            let help = match self.gives_points {
                true => "put the required cases in this group too, in place of the dependency",
                false => "remove the dependency, or use --format kattis",
            };
            self.refuse_problem(&what, help);
        }
        cases.sort_unstable();
        cases.dedup();
        self.subtasks[at].cases = cases;
    }

    fn add_legacy_group(&mut self, Subtask { folder, cases, worth, is_sum, .. }: &Subtask) {
        let is_scored = !self.subtasks.is_empty();
        let has_own_scores = (*is_sum || self.gives_points) && *worth != Some(0.0);
        let flags: Vec<_> = cases.iter().map(|&case| self.flags_of(&self.material.cases[case])).collect();
        let (names, places) = (self.names_of(cases), Vec::from_iter(0..cases.len()));
        let parts: Vec<_> = places.chunk_by(|a, b| !has_own_scores && flags[*a] == flags[*b]).collect();
        if parts.len() > 1 && is_scored {
            self.add_yaml(format!("data/{folder}/testdata.yaml"), graded(*worth, if *is_sum { SUM } else { "min" }));
        }
        for part in &parts {
            let (first, mut yaml) = (part[0], Yaml::default());
            let own = if parts.len() > 1 { format!("{folder}/{}", names[first]) } else { folder.clone() };
            let worth = worth.map(|worth| if *is_sum { share(worth, first, cases.len()) } else { worth });
            let [input, mut output] = flags[first].clone();
            if is_scored {
                yaml = graded(worth, "min").with("accept_score", worth.unwrap_or(0.0));
            }
            if self.gives_points {
                output.insert(0, format!("worth={}", worth.unwrap_or(1.0)));
            } else if self.shared_checker_args().is_some() {
                output.clear();
            }
            for (key, words) in [("input_validator_flags", input), ("output_validator_flags", output)] {
                yaml = yaml.with_some(key, Some(words.join(" ")).filter(|line| !line.is_empty()));
            }
            self.add_yaml(format!("data/{own}/testdata.yaml"), yaml);
            for &at in *part {
                let name = format!("{own}/{}", names[at]);
                for (key, extension) in [("description", "desc"), ("hint", "hint")] {
                    let text = self.annotation(&self.material.cases[cases[at]], key, extension);
                    self.layout
                        .files
                        .extend(text.map(|it| (format!("data/{name}.{extension}"), Entry::Bytes(it.into()))));
                }
                self.add_case(cases[at], name);
            }
        }
    }

    /// For `problem.yaml`, where every version of DOMjudge finds them.
    pub(super) fn shared_checker_args(&self) -> Option<Vec<String>> {
        let first = &self.material.cases.first()?.settings;
        let is_same = |it: &CaseSettings| it.comparison == first.comparison && it.checker_args == first.checker_args;
        let is_shared = !self.gives_points && self.material.cases.iter().all(|case| is_same(&case.settings));
        is_shared.then(|| self.checker_args(first))
    }

    /// For the input validators, and for the output validator.
    fn flags_of(&mut self, case: &TestCase) -> [Vec<String>; 2] {
        let (mut all, output) = (self.validator_args(&case.settings), self.checker_args(&case.settings));
        let of_spec = all.pop_if(|_| self.material.spec.is_some()).unwrap_or_default();
        let input = [all.first().cloned().unwrap_or_default(), of_spec].concat();
        let has_spaces = input.iter().chain(&output).any(|word| word.is_empty() || word.contains(char::is_whitespace));
        let faults = [
            (!case.settings.args.is_empty() || !case.settings.files.is_empty(), "arguments or files for a submission"),
            (all.iter().any(|args| *args != all[0]), "different arguments for each input validator"),
            (has_spaces, "a validator's argument that is empty or has a space"),
            (!output.is_empty() && self.problem.kind.interactor().is_some(), "arguments for an interactor"),
        ];
        for (_, what) in faults.iter().filter(|(applies, _)| *applies) {
            self.refuse_problem(what, "use --format kattis");
        }
        [input, output]
    }
}

/// The points of one of `count` cases. They have six decimals, like the grader's, and add up exactly.
fn share(worth: f64, index: usize, count: usize) -> f64 {
    let up_to = |index: usize| (worth * 1e6 * index as f64 / count as f64).round();
    (up_to(index + 1) - up_to(index)) / 1e6
}
