use super::Source;
use super::TestCase;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// How the results of the cases become a verdict and a score.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scoring {
    pub root: TestGroup,
    /// A checker's points are a percentage of the case's maximum score.
    pub points_are_percent: bool,
    /// The package's own grader, if some group uses it.
    pub grader: Option<Source>,
}

impl Scoring {
    /// Whether the problem or one of its top groups reports a score.
    pub fn is_scored(&self) -> bool {
        self.root.is_scored() || self.root.subgroups().any(TestGroup::is_scored)
    }

    /// `None` unless a grader gives the score.
    pub fn objective(&self) -> Option<Objective> {
        if let Grading::Grader(grader) = &self.root.rules.grading { grader.objective } else { None }
    }
}

/// A node of the tree that aggregates verdicts and scores.
///
/// The tree lists every case once, in case order, and only its root can be empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestGroup {
    /// Empty for a group that is not reported.
    pub name: String,
    pub members: Vec<Member>,
    pub rules: GroupRules,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Member {
    /// An index in `Problem::cases`.
    Case(usize),
    Group(Box<TestGroup>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GroupRules {
    /// The members after the first one that fails are skipped.
    pub stop_on_failure: bool,
    /// Earlier groups. This one is skipped unless all their cases pass.
    pub requires: Vec<String>,
    pub grading: Grading,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Grading {
    /// The verdict of the first failure, and no score.
    #[default]
    Unscored,
    /// For the root of a problem that sets no points: like `Unscored`, unless the checker gives points, which add up.
    CheckerPoints,
    /// The verdict of the first failure, and a score up to `worth`. With no `worth`, the checker must score each case.
    Points { aggregation: Aggregation, worth: Option<f64> },
    /// A grader gives both the verdict and the score.
    Grader(Box<Grader>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aggregation {
    PassFail,
    /// The group's points are divided equally among its cases.
    Sum,
    Min,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grader {
    /// Use `Scoring::grader`, not the default grader of the legacy Kattis format.
    pub is_custom: bool,
    pub flags: Vec<String>,
    pub accept_score: f64,
    pub reject_score: f64,
    /// The lowest and the highest score. `None` means unbounded.
    pub range: (Option<f64>, Option<f64>),
    /// `None` in a pass-fail problem, whose scores are not shown.
    pub objective: Option<Objective>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Objective {
    Max,
    Min,
}

impl TestGroup {
    pub fn of_cases(name: &str, cases: Range<usize>, rules: GroupRules) -> Self {
        Self { name: name.to_owned(), members: cases.map(Member::Case).collect(), rules }
    }

    /// The indices of the cases below this group.
    pub fn span(&self) -> Range<usize> {
        self.members.first().map_or(0, Member::start)..self.members.last().map_or(0, Member::end)
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| match member {
            Member::Case(_) => None,
            Member::Group(group) => Some(&**group),
        })
    }

    /// The smallest group that has this case.
    pub fn innermost(&self, case: usize) -> &Self {
        self.subgroups().find(|inner| inner.span().contains(&case)).map_or(self, |inner| inner.innermost(case))
    }

    /// Whether this group reports a score.
    pub fn is_scored(&self) -> bool {
        match &self.rules.grading {
            Grading::Unscored | Grading::CheckerPoints => false,
            Grading::Points { .. } => true,
            Grading::Grader(grader) => grader.objective.is_some(),
        }
    }

    /// The maximum score of one of this group's own cases.
    pub fn case_worth(&self) -> Option<f64> {
        match self.rules.grading {
            Grading::Points { aggregation: Aggregation::Sum, worth } => Some(worth? / self.members.len() as f64),
            Grading::Points { aggregation: Aggregation::Min, worth } => worth,
            _ => None,
        }
    }

    /// Takes some of a problem's cases out of its list and out of this root group, and returns them.
    pub fn remove_cases(&mut self, cases: &mut Vec<TestCase>, is_removed: impl Fn(&TestCase) -> bool) -> Vec<TestCase> {
        let mut next = 0..;
        let new_index: Vec<_> = cases.iter().map(|case| if is_removed(case) { None } else { next.next() }).collect();
        if new_index.contains(&None) {
            self.renumber(&new_index);
        }
        cases.extract_if(.., |case| is_removed(case)).collect()
    }

    /// Gives each case its new index, or drops it. Returns whether the group is still complete.
    ///
    /// A group that loses a case, or depends on another group, then has no score and skips nothing.
    fn renumber(&mut self, new_index: &[Option<usize>]) -> bool {
        let (mut whole, case_worth) = (self.rules.requires.is_empty(), self.case_worth());
        self.members.retain_mut(|member| match member {
            Member::Case(index) => {
                whole &= new_index[*index].is_some();
                new_index[*index].inspect(|new| *index = *new).is_some()
            }
            Member::Group(group) => {
                whole &= group.renumber(new_index);
                !group.members.is_empty()
            }
        });
        if !whole {
            self.rules = GroupRules::default();
            // The group has no score now, but a case that earns less than its maximum must still be reported.
            let grading = Grading::Points { aggregation: Aggregation::Min, worth: case_worth };
            for member in self.members.iter_mut().filter(|it| case_worth.is_some() && matches!(it, Member::Case(_))) {
                let rules = GroupRules { grading: grading.clone(), ..GroupRules::default() };
                *member = Self::of_cases("", member.start()..member.end(), rules).into();
            }
        }
        whole
    }
}

impl Member {
    pub fn start(&self) -> usize {
        match self {
            Self::Case(index) => *index,
            Self::Group(group) => group.members.first().map_or(0, Self::start),
        }
    }

    pub fn end(&self) -> usize {
        match self {
            Self::Case(index) => index + 1,
            Self::Group(group) => group.members.last().map_or(0, Self::end),
        }
    }
}

impl From<TestGroup> for Member {
    fn from(group: TestGroup) -> Self {
        Self::Group(Box::new(group))
    }
}
