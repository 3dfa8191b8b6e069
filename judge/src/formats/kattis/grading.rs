//! Turns the folders of `data/` into groups, by the legacy rules or by those that replaced them.

use super::data::{Folder, Item};
use super::manifest::{Manifest, Version};
use crate::error::FileError;
use crate::formats::subtasks::{parse_points, points};
use crate::formats::yaml::{self, Node, words_of};
use crate::model::{Aggregation, Code, Grader, Grading, GroupRules, Member, Package, Source, TestCase, TestGroup};

const GRADER_KEYS: [&str; 5] = ["on_reject", "grading", "grader_flags", "accept_score", "range"];
const POINTS_KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];
const SCORE_KEYS: [&str; 4] = ["max_score", "score_aggregation", "scoring", "accept_score"];
const GRADER_FLAGS: &str =
    "worst_error no_errors first_error always_accept sum avg min max ignore_sample accept_if_any_accepted";

pub struct Builder<'a> {
    pub manifest: &'a Manifest,
    pub grader: Option<Source>,
    pub package: &'a mut Package,
    /// The groups that are complete so far, and whether each has cases.
    pub earlier: Vec<(String, bool)>,
}

impl Builder<'_> {
    pub fn build(mut self, data: Folder) -> Result<(), FileError> {
        if let Some(node) = data.find_key(&SCORE_KEYS).filter(|_| self.manifest.objective.is_none()) {
            let warning = node.error(format!("`{}` gives no points in a pass-fail problem", node.key));
            warning
                .with_help("write `type: scoring` in problem.yaml, or remove it")
                .warn(Code::ConflictingSettings, self.package);
        }
        // Packages that moved to a new version number often kept their old group files.
        let by_grader = data.find_key(&POINTS_KEYS).is_none() && data.find_key(&GRADER_KEYS).is_some();
        self.package.scoring.root = if self.manifest.version == Version::Legacy || by_grader {
            self.graded(data)?
        } else if self.manifest.objective.is_none() {
            self.aggregated(data, None)?
        } else {
            self.scored_root(data)?
        };
        Ok(())
    }

    /// Whether a folder has cases. Warns about an empty subgroup.
    fn check_has_cases(&mut self, folder: &Folder) -> bool {
        let filled = folder.has_cases();
        if !filled && folder.name.contains('/') {
            FileError::new(&folder.path, "this group has no cases").warn(Code::EmptyGroup, self.package);
        }
        if !filled {
            self.earlier.push((folder.name.clone(), false));
        }
        filled
    }

    fn add(&mut self, case: TestCase) -> Member {
        self.package.cases.push(case);
        Member::Case(self.package.cases.len() - 1)
    }

    fn graded(&mut self, folder: Folder) -> Result<TestGroup, FileError> {
        let rules = self.grader_rules(&folder)?;
        let mut members = Vec::new();
        for item in folder.items {
            match item {
                Item::Case(case) => members.push(self.add(case)),
                Item::Folder(inner) if self.check_has_cases(&inner) => members.push(self.graded(inner)?.into()),
                Item::Folder(_) => {}
            }
        }
        Ok(TestGroup { name: folder.name, members, rules })
    }

    fn grader_rules(&mut self, folder: &Folder) -> Result<GroupRules, FileError> {
        let manifest = self.manifest;
        let get = |key| manifest.grading.as_ref().and_then(|old| old.get(key)).or(folder.inherited.get(&[key]));
        let score = |key, default| get(key).map_or(Ok(default), |node| node.parsed(yaml::number));
        let stops = [("break", true), ("continue", false), ("first_error", true), ("grade", false)];
        let mut is_custom = false;
        if let Some(node) = get("grading")
            && node.choice(&[("default", false), ("custom", true)])?
        {
            let missing =
                || node.error("`grading: custom` needs a grader, and there is none").with_help("put it in graders/");
            self.package.scoring.grader = Some(self.grader.clone().ok_or_else(missing)?);
            is_custom = true;
        }
        let mut flags = folder.inherited.words(&["grader_flags"])?;
        if !is_custom {
            let choices = words_of(&[GRADER_FLAGS]);
            if let Some(node) = folder.file.as_ref().and_then(|file| file.get("grader_flags"))
                && let Some(flag) = flags.iter().find(|flag| !choices.contains(&flag.as_str()))
            {
                let unknown = node.error(format!("the default grader has no flag `{flag}`"));
                unknown.suggest(flag, &choices).warn(Code::UnknownKey, self.package);
            }
            // Only the root has a sample to ignore, but its flags are inherited like any others.
            flags.retain(|flag| flag != "ignore_sample" || folder.name.is_empty());
        }
        let grader = Grader {
            is_custom,
            flags,
            accept_score: score("accept_score", 1.0)?,
            reject_score: score("reject_score", 0.0)?,
            range: get("range").map_or(Ok((None, None)), range)?,
            objective: manifest.objective,
        };
        let stop_on_failure = get("on_reject").map_or(Ok(true), |node| node.choice(&stops))?;
        Ok(GroupRules { stop_on_failure, requires: Vec::new(), grading: Grading::Grader(Box::new(grader)) })
    }

    fn scored_root(&mut self, data: Folder) -> Result<TestGroup, FileError> {
        let (mut members, mut worth) = (Vec::new(), None);
        for item in data.items {
            match item {
                Item::Case(case) => members.push(wrap(self.add(case), GroupRules::default())),
                Item::Folder(folder) if !self.check_has_cases(&folder) => {}
                Item::Folder(folder) if folder.name == "secret" => {
                    worth = stated_worth(&folder)?.unwrap_or(Some(100.0));
                    members.push(self.aggregated(folder, Some(worth))?.into());
                }
                Item::Folder(folder) => members.push(self.aggregated(folder, None)?.into()),
            }
        }
        Ok(TestGroup { name: String::new(), members, rules: points(Aggregation::Sum, worth) })
    }

    /// `worth` is `None` for a group with no score, and `Some(None)` for one with no maximum.
    fn aggregated(&mut self, folder: Folder, worth: Option<Option<f64>>) -> Result<TestGroup, FileError> {
        let modes = [("pass-fail", Aggregation::PassFail), ("sum", Aggregation::Sum), ("min", Aggregation::Min)];
        let usual = if folder.name == "secret" { Aggregation::Sum } else { Aggregation::PassFail };
        let aggregation =
            own(&folder, "score_aggregation", "aggregation").map_or(Ok(usual), |node| node.choice(&modes))?;
        if worth == Some(None) && aggregation == Aggregation::PassFail {
            return Err(FileError::new(&folder.path, "a pass-fail group needs a `max_score`")
                .with_help("give it one in test_group.yaml"));
        }
        let mut rules = worth.map_or(GroupRules::default(), |worth| points(aggregation, worth));
        rules.requires =
            own(&folder, "require_pass", "require_pass").map_or(Ok(Vec::new()), |node| self.requires(node))?;

        let mut items = Vec::new();
        self.flatten(folder.items, &mut items);
        let stated =
            items.iter().map(|item| if let Item::Folder(inner) = item { stated_worth(inner) } else { Ok(None) });
        let stated = stated.collect::<Result<Vec<_>, _>>()?;
        let (given, others) =
            (stated.iter().flatten().flatten().sum::<f64>(), stated.iter().filter(|it| it.is_none()).count());
        let worth = worth.filter(|_| aggregation != Aggregation::PassFail);
        let share =
            |total: f64| if aggregation == Aggregation::Sum { (total - given).max(0.0) / others as f64 } else { total };
        if let (Some(Some(total)), Aggregation::Sum) = (worth, aggregation)
            && (given > total + 1e-6 || given < total - 1e-6 && others == 0)
        {
            FileError::new(&folder.path, format!("is worth {total}, but its groups add up to {given}"))
                .warn(Code::ScoreMismatch, self.package);
        }
        let mixed = items.iter().any(|item| matches!(item, Item::Folder(_)));
        let mut members = Vec::new();
        for (item, stated) in items.into_iter().zip(stated) {
            let worth = worth.map(|total| stated.unwrap_or(total.map(share)));
            members.push(match item {
                Item::Folder(inner) => self.aggregated(inner, worth)?.into(),
                Item::Case(case) if mixed => {
                    wrap(self.add(case), worth.map_or(GroupRules::default(), |worth| points(Aggregation::Min, worth)))
                }
                Item::Case(case) => self.add(case),
            });
        }
        self.earlier.push((folder.name.clone(), true));
        Ok(TestGroup { name: folder.name, members, rules })
    }

    /// Moves the cases out of folders that are not groups.
    fn flatten(&mut self, items: Vec<Item>, into: &mut Vec<Item>) {
        for item in items {
            match item {
                Item::Folder(inner) if !self.check_has_cases(&inner) => {}
                Item::Folder(inner) if !self.is_group(&inner) => self.flatten(inner.items, into),
                item => into.push(item),
            }
        }
    }

    fn is_group(&self, folder: &Folder) -> bool {
        self.manifest.version == Version::Draft || folder.file.is_some() || !folder.name.contains('/')
    }

    fn requires(&self, node: &Node) -> Result<Vec<String>, FileError> {
        let mut requires = Vec::new();
        for name in node.words()? {
            let names = [name.trim_end_matches('/').to_owned(), format!("secret/{name}")];
            match self.earlier.iter().find(|(earlier, _)| names.contains(earlier)) {
                Some((earlier, true)) => requires.push(earlier.clone()),
                None if name != "sample" => return Err(node.error(format!("`{name}` is not an earlier group"))),
                _ => {}
            }
        }
        Ok(requires)
    }
}

fn wrap(case: Member, rules: GroupRules) -> Member {
    TestGroup { name: String::new(), members: vec![case], rules }.into()
}

/// A key of the folder's own file, or the older name for it in the draft's `scoring` map.
fn own<'a>(folder: &'a Folder, key: &str, draft_key: &str) -> Option<&'a Node> {
    let file = folder.file.as_ref()?;
    file.get(key).or_else(|| file.get("scoring")?.any(&[draft_key, &draft_key.replace('_', "-")]))
}

fn stated_worth(folder: &Folder) -> Result<Option<Option<f64>>, FileError> {
    let parse = |text: &str| if text == "unbounded" { Ok(None) } else { parse_points(text).map(Some) };
    own(folder, "max_score", "score").map(|node| node.parsed(parse)).transpose()
}

fn range(node: &Node) -> Result<(Option<f64>, Option<f64>), FileError> {
    match node.words()?.iter().map(|word| word.parse::<f64>()).collect::<Vec<_>>()[..] {
        [Ok(min), Ok(max)] if min <= max => Ok((min.is_finite().then_some(min), max.is_finite().then_some(max))),
        _ => {
            Err(node.error("`range` must be two numbers in increasing order").with_help("write it like `range: 0 100`"))
        }
    }
}
