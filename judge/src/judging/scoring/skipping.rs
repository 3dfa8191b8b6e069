//! Which cases a failure makes pointless, known before the rest have run.

use super::grader;
use crate::model::{Grading, Member, Problem, TestGroup};
use std::ops::Range;

/// The cases that the package's rules are sure to skip once this one fails.
pub fn skippable_after(problem: &Problem, failed_case: usize) -> Vec<Range<usize>> {
    let mut skippable = Vec::new();
    descend(&problem.groups, failed_case, &mut Vec::new(), &mut skippable);
    skippable.retain(|range| !range.is_empty());
    skippable
}

/// Returns whether `group` is sure to fail. `failed` gathers the names of groups with a case that will not pass.
fn descend<'a>(
    group: &'a TestGroup,
    case: usize,
    failed: &mut Vec<&'a str>,
    skippable: &mut Vec<Range<usize>>,
) -> bool {
    let at = group.members.partition_point(|member| member.end() <= case);
    let Some(member) = group.members.get(at) else { return false };
    failed.push(&group.name);
    let member_fails = match member {
        Member::Case(_) => true,
        Member::Group(inner) => descend(inner, case, failed, skippable),
    };
    if member_fails && group.rules.stop_on_failure {
        skippable.push(member.end()..group.span().end);
    } else if matches!(member, Member::Group(_)) {
        skip_dependants(&group.members[at + 1..], failed, skippable);
    }
    member_fails && !matches!(&group.rules.grading, Grading::Grader(grader) if grader::may_forgive(grader))
}

/// Cases and groups with dependencies are never siblings, so the search ends at the first case.
fn skip_dependants<'a>(later: &'a [Member], failed: &mut Vec<&'a str>, skippable: &mut Vec<Range<usize>>) {
    for member in later {
        let Member::Group(group) = member else { return };
        if group.rules.requires.iter().any(|name| failed.contains(&name.as_str())) {
            failed.push(&group.name);
            skippable.push(group.span());
        } else if !group.name.is_empty() {
            skip_dependants(&group.members, failed, skippable);
        }
    }
}
