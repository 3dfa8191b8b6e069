//! Labels as the folders of a `2025-09` package, and as rules in `submissions.yaml`.

use super::submissions::entry_point;
use crate::formats::export::{Writer, Yaml};
use crate::formats::labels::{self, LabelScope};
use crate::model::{Expectation, Requirement, ScoreRule, Submission, Verdict};
use std::collections::{BTreeMap, BTreeSet};

type Verdicts = BTreeSet<&'static str>;

const ALL: [&str; 4] = ["AC", "RTE", "TLE", "WA"];
/// Partial is below the best score by at least this.
const MARGIN: f64 = 0.001;

fn codes(verdicts: &[Verdict]) -> Verdicts {
    let code = |it: &Verdict| if ALL.contains(&it.code()) { it.code() } else { "RTE" };
    if verdicts.is_empty() { ALL.into() } else { verdicts.iter().map(code).collect() }
}

/// The permitted and the required verdicts. The verdict of a whole run is that of some case.
fn verdicts(rule: &Requirement) -> [Verdicts; 2] {
    match &rule.overall[..] {
        [] => [codes(&rule.permitted), codes(&rule.required)],
        [Verdict::Accepted] => [codes(&rule.overall), ALL.into()],
        overall => [ALL.into(), codes(overall)],
    }
}

fn defaults(folder: &str) -> [Verdicts; 2] {
    let is_standard = !["partially_accepted", "other"].contains(&folder);
    verdicts(&if is_standard { labels::requirement(folder, LabelScope::EveryCase) } else { Requirement::default() })
}

/// What all the rules for the whole run say together.
fn overall(expectation: &Expectation) -> [Verdicts; 2] {
    let all = expectation.requirements.iter().filter(|rule| rule.scope.is_none()).map(verdicts);
    all.fold([ALL.into(), ALL.into()], |[permitted, required], [more, other]| {
        [&permitted & &more, if other.len() < required.len() { other } else { required }]
    })
}

impl Writer<'_> {
    pub(super) fn folder_for(&self, expectation: &Expectation) -> Option<&'static str> {
        let rules = || expectation.requirements.iter();
        let [permitted, required] = overall(expectation);
        let is_partial = rules().any(|rule| rule.score == Some(ScoreRule::Partial));
        Some(match Vec::from_iter(required)[..] {
            _ if rules().any(|rule| rule.overall == [Verdict::CompileError]) => return None,
            _ if expectation.is_accepted() => "accepted",
            ["WA"] => "wrong_answer",
            ["TLE"] => "time_limit_exceeded",
            ["RTE"] => "run_time_error",
            ["RTE", "TLE"] if !permitted.contains("WA") => "brute_force",
            _ if is_partial && !self.subtasks.is_empty() => "partially_accepted",
            ["AC", ..] if !is_partial => "other",
            _ => "rejected",
        })
    }

    pub(super) fn add_rules(&mut self) {
        let named = self.material.submissions.iter().zip(self.layout.submission_names.clone());
        let named: Vec<_> =
            named.filter_map(|(judged, name)| Some((&judged.submission, &judged.bundle, name?))).collect();
        let folder_of = |name: &str| name.split('/').next().unwrap_or_default().to_owned();
        // The format's folders also restrict the other cases, which a label for the whole run does not.
        let mut folders = BTreeMap::new();
        for (submission, _, name) in &named {
            let own = folders.entry(folder_of(name)).or_insert_with(|| defaults(&folder_of(name)));
            own[0].extend(&overall(&submission.expectation)[0]);
        }
        let mut yaml = Yaml::default();
        for (folder, own) in folders.iter().filter(|(folder, own)| {
            **own != defaults(folder) || own[0].len() == own[1].len() && own[0].len() == ALL.len()
        }) {
            yaml = yaml.with_map(folder, &Yaml::default().with("permitted", &own[0]));
        }
        for (submission, bundle, name) in &named {
            let own = self.rules_of(submission, &folders[&folder_of(name)]);
            let source = &submission.source;
            let own = own.with_some("entrypoint", source.entry.as_ref().and(entry_point(source, bundle)));
            let own = own.with_some("language", source.language_is_exact.then_some("python3numpy"));
            yaml = yaml.with_map(name, &own);
        }
        self.add_yaml("submissions/submissions.yaml", yaml);
    }

    fn rules_of(&mut self, Submission { source, expectation }: &Submission, of_folder: &[Verdicts; 2]) -> Yaml {
        let is_reference = self.problem.programs.reference.as_ref().is_some_and(|it| it.origin == source.origin);
        let mut by_scope: BTreeMap<Option<String>, Vec<&Requirement>> = BTreeMap::new();
        for rule in &expectation.requirements {
            let scope = rule.scope.as_ref().map(|_| self.scope_of(rule));
            if scope == Some(None) {
                self.warn(&source.path(), "loses a rule of its label, because the package has no such group");
            } else {
                by_scope.entry(scope.flatten()).or_default().push(rule);
            }
        }
        let mut yaml = Yaml::default().with_some("model_solution", is_reference.then_some(true));
        for (scope, rules) in by_scope {
            let requirements = rules.iter().map(|&rule| Requirement { scope: None, ..rule.clone() }).collect();
            let [permitted, required] = overall(&Expectation { requirements, ..Expectation::default() });
            let given = if scope.is_none() { of_folder.clone() } else { [ALL.into(), ALL.into()] };
            let mut own = Yaml::default();
            for (key, verdicts, given) in [("permitted", permitted, &given[0]), ("required", required, &given[1])] {
                own = own.with_some(key, Some(verdicts).filter(|it| !it.is_superset(given)));
            }
            let is_timed = own.0.is_empty() || rules.iter().any(|rule| rule.bound.is_some());
            let score = rules.iter().rev().find_map(|rule| match rule.score? {
                ScoreRule::Between(min, max) => Some([min, max]),
                ScoreRule::Partial if !self.subtasks.is_empty() => Some([0.0, self.total_worth()? - MARGIN]),
                _ => None,
            });
            own = own.with_some("score", score).with_some("message", rules.iter().find_map(|it| it.message.as_ref()));
            own = own.with_some("use_for_time_limit", (!is_timed).then_some(false));
            yaml = match scope {
                Some(scope) => yaml.with_map(&scope, &own),
                None => Yaml(yaml.0 + &own.0),
            };
        }
        yaml
    }

    /// A pattern for the cases that a rule is about. A score needs a group.
    fn scope_of(&self, rule: &Requirement) -> Option<String> {
        let cases: Vec<_> =
            (0..self.material.cases.len()).filter(|&it| rule.covers(&self.material.cases[it].name)).collect();
        let folders = [("sample", self.samples()), ("secret", self.secret_cases())];
        let subtasks = self.subtasks.iter().map(|it| (it.folder.as_str(), it.cases.clone()));
        let folder = subtasks.chain(folders).find(|(_, own)| *own == cases).map(|(folder, _)| folder.to_owned());
        let names: Vec<_> = cases.iter().filter_map(|&case| self.layout.case_names[case].first().cloned()).collect();
        folder.or(match &names[..] {
            _ if rule.score.is_some() => None,
            [] => None,
            [only] => Some(only.clone()),
            _ => Some(format!("{{{}}}", names.join(","))),
        })
    }
}
