//! The cases that the package's rules skip after a failure, known before the other cases have run.

use super::grader;
use crate::model::{Aggregation, Grading, Member, Scoring, TestGroup};
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Skippable(Vec<Range<usize>>);

impl Skippable {
    /// Adds the cases that grading is certain to skip if this one fails.
    pub fn add_failure(&mut self, scoring: &Scoring, case: usize) {
        let mut ranges = Vec::new();
        descend(&scoring.root, case, &mut Vec::new(), &mut ranges);
        for range in ranges.into_iter().filter(|range| !range.is_empty()) {
            if !self.0.iter().any(|known| known.start <= range.start && range.end <= known.end) {
                self.0.push(range);
            }
        }
    }

    pub fn contains(&self, case: usize) -> bool {
        self.0.iter().any(|range| range.contains(&case))
    }
}

/// The cases of this one's group, if the group scores 0 once this one fails.
pub fn left_without_points(scoring: &Scoring, case: usize) -> Option<Range<usize>> {
    let group = scoring.root.innermost(case);
    matches!(group.rules.grading, Grading::Points { aggregation: Aggregation::Min | Aggregation::PassFail, .. })
        .then(|| group.span())
}

/// Returns whether `group` is certain to fail. `failed` collects the names of groups with a case that will not pass.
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
    member_fails && !matches!(&group.rules.grading, Grading::Grader(grader) if grader::may_accept_failures(grader))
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
