//! Groups, points and dependencies.

use super::xml::Element;
use crate::error::FileError;
use crate::formats::subtasks::{MAX_GROUPS, checker_points, parse_points, points};
use crate::model::{Aggregation, Code, GroupRules, Member, Package, TestCase, TestGroup};

const POLICIES: [&str; 2] = ["each-test", "complete-group"];

pub struct Test<'a> {
    pub case: TestCase,
    pub group: Option<&'a str>,
    pub points: Option<f64>,
}

struct Group<'a> {
    name: &'a str,
    declared: Option<Element<'a>>,
    tests: Vec<Test<'a>>,
    requires: Vec<&'a str>,
}

/// Adds the tests group by group, each after those that it depends on. `members` are the groups that come before.
pub fn arrange(
    set: Element,
    tests: Vec<Test>,
    mut members: Vec<Member>,
    package: &mut Package,
) -> Result<(), FileError> {
    let declared = set.all("groups/group");
    let scored =
        tests.iter().any(|test| test.points.is_some()) || declared.iter().any(|group| group.get("points").is_some());
    let mut groups: Vec<Group> = Vec::new();
    for test in tests {
        let name = test.group.filter(|_| scored || !declared.is_empty()).unwrap_or_default();
        match groups.iter_mut().rfind(|group| group.name == name) {
            Some(group) => group.tests.push(test),
            None => {
                let declared = declared.iter().find(|group| group.get("name") == Some(name)).copied();
                groups.push(Group { name, declared, tests: vec![test], requires: Vec::new() });
            }
        }
        if groups.len() > MAX_GROUPS {
            return Err(set.error(format!("there are more than {MAX_GROUPS} groups")));
        }
    }
    let names: Vec<_> = groups.iter().map(|group| group.name).collect();
    for element in &declared {
        let name = element.get("name").unwrap_or_default();
        if !names.contains(&name) {
            element.error(format!("group `{name}` has no tests")).warn(Code::EmptyGroup, package);
        }
        if let Some(policy) = element.get("points-policy").filter(|policy| !POLICIES.contains(policy)) {
            return Err(element.error(format!("`points-policy` cannot be `{policy}`")).suggest(policy, &POLICIES));
        }
    }
    for group in &mut groups {
        for dependency in group.declared.iter().flat_map(|element| element.all("dependencies/dependency")) {
            let name = dependency.require("group")?;
            if names.contains(&name) && !group.requires.contains(&name) {
                group.requires.push(name);
            } else if !names.contains(&name) && declared.iter().all(|other| other.get("name") != Some(name)) {
                return Err(dependency.error(format!("there is no group `{name}`")));
            }
        }
    }
    let (mut total, mut placed) = (0.0, std::collections::HashSet::new());
    while !groups.is_empty() {
        let ready = groups.iter().position(|group| group.requires.iter().all(|name| placed.contains(name)));
        let group = groups.remove(ready.ok_or_else(|| set.error("the groups depend on each other in a cycle"))?);
        placed.insert(group.name);
        let (group, worth) = build(group, scored, package)?;
        members.push(group.into());
        total += worth;
    }
    let rules = if total > 0.0 { points(Aggregation::Sum, Some(total)) } else { checker_points() };
    package.scoring.root = TestGroup { name: String::new(), members, rules };
    Ok(())
}

fn build(group: Group, scored: bool, package: &mut Package) -> Result<(TestGroup, f64), FileError> {
    let mut worth = group.tests.iter().filter_map(|test| test.points).fold(0.0, |sum, points| sum + points);
    let all_or_nothing = group.declared.is_some_and(|element| element.get("points-policy") == Some("complete-group"));
    let each_has_points = !all_or_nothing && worth > 0.0;
    if let Some(element) = group.declared.filter(|_| !each_has_points)
        && let Some(stated) = element.get("points")
    {
        worth = parse_points(stated).map_err(|why| element.error(why))?;
    }
    // A checker may give points on a sample too, but they do not count.
    let rules_for =
        |aggregation, worth| if worth > 0.0 { points(aggregation, Some(worth)) } else { GroupRules::default() };
    let mut members = Vec::new();
    for test in group.tests {
        let at = package.cases.len();
        package.cases.push(test.case);
        let alone =
            || TestGroup::of_cases("", at..at + 1, rules_for(Aggregation::Min, test.points.unwrap_or(0.0))).into();
        members.push(if each_has_points { alone() } else { Member::Case(at) });
    }
    let mut rules =
        rules_for(if all_or_nothing { Aggregation::Min } else { Aggregation::Sum }, if scored { worth } else { 0.0 });
    rules.requires = group.requires.into_iter().map(str::to_owned).collect();
    Ok((TestGroup { name: group.name.to_owned(), members, rules }, worth))
}
