//! Subtasks as the parameters of CMS's `GroupMin`, where a subtask scores as its worst case does.

use crate::formats::export::{Writer, Yaml};
use crate::formats::task::case_name;
use std::collections::BTreeSet;

/// The points of a subtask, and the numbers of its cases.
type Group = (f64, BTreeSet<usize>);

pub struct Scores {
    /// The keys of `task.yaml` that count the cases and score them.
    pub keys: Yaml,
    /// A subtask whose cases share its points has become a group for each case.
    pub has_split_subtask: bool,
}

impl Writer<'_> {
    /// `numbers` has the number of each case.
    pub(super) fn scores(&mut self, numbers: &[usize]) -> Scores {
        let all = BTreeSet::from_iter(numbers.iter().copied());
        let keys = Yaml::default().with("n_input", all.len());
        if self.total_worth().is_none() {
            self.refuse_problem("a score with no maximum", "give each subtask its points");
        }
        if let [only] = &self.subtasks[..]
            && only.is_sum
            && only.cases.len() == numbers.len()
        {
            let each = only.worth.unwrap_or_default() / all.len() as f64;
            let keys = keys.with("score_type", "Sum").with("score_type_parameters", each);
            return Scores { keys, has_split_subtask: false };
        }
        let mut groups = self.groups(numbers);
        let has_split_subtask = groups.len() > self.subtasks.len();
        // CMS shows the result of a case only as part of a subtask.
        let others =
            BTreeSet::from_iter(all.into_iter().filter(|case| groups.iter().all(|(_, own)| !own.contains(case))));
        if !others.is_empty() {
            groups.insert(0, (0.0, others));
        }
        let pattern = |cases: &BTreeSet<usize>| Vec::from_iter(cases.iter().copied().map(case_name)).join("|");
        let parameters: Vec<_> =
            groups.iter().map(|(points, cases)| (points, format!("^({})$", pattern(cases)))).collect();
        Scores {
            keys: keys.with("score_type", "GroupMin").with("score_type_parameters", parameters),
            has_split_subtask,
        }
    }

    /// A subtask gets the cases of those that it requires. One whose cases share its points becomes a group for each.
    fn groups(&mut self, numbers: &[usize]) -> Vec<Group> {
        let (subtasks, mut groups) = (self.subtasks.clone(), Vec::new());
        let mut cases_to_pass: Vec<BTreeSet<usize>> = Vec::new();
        for subtask in &subtasks {
            let earlier = subtasks.iter().zip(&cases_to_pass).filter(|(other, _)| other.is_required_by(subtask));
            let required: BTreeSet<_> = earlier.flat_map(|(_, cases)| cases).copied().collect();
            if self.gives_points && !required.is_empty() {
                let what = format!("the dependency of `{}`, where the checker gives points", subtask.name());
                self.refuse_problem(&what, "put the required cases in this group too, in place of the dependency");
            }
            let with_required =
                |cases: &[usize]| cases.iter().map(|case| numbers[*case]).chain(required.clone()).collect();
            let worth = subtask.worth.unwrap_or_default();
            if subtask.is_sum && worth > 0.0 {
                let each = worth / subtask.cases.len() as f64;
                groups.extend(subtask.cases.chunks(1).map(|case| (each, with_required(case))));
            } else {
                groups.push((worth, with_required(&subtask.cases)));
            }
            cases_to_pass.push(with_required(&subtask.cases));
        }
        groups
    }
}
