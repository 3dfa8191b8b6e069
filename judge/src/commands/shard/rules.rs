//! A problem's groups in a form that can be saved, so that merging can grade without the problem's files.

use crate::model::{Aggregation, Grader, Grading, GroupRules, Member, Objective, Problem, Source, TestGroup};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Rules {
    root: Group,
    points_are_percent: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Group {
    name: String,
    stop_on_failure: bool,
    requires: Vec<String>,
    scoring: Scoring,
    members: Vec<Node>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Node {
    Case(String),
    Group(Box<Group>),
}

#[derive(Debug, Serialize, Deserialize)]
enum Scoring {
    Unscored,
    Tally,
    PassFail(Option<f64>),
    Sum(Option<f64>),
    Min(Option<f64>),
    Grader { flags: Vec<String>, accept_reject_least_most: [Number; 4], maximize: Option<bool> },
}

/// Saved as text, because JSON has no infinity.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Number(pub f64);

impl From<Number> for String {
    fn from(number: Number) -> Self {
        number.0.to_string()
    }
}

impl TryFrom<String> for Number {
    type Error = std::num::ParseFloatError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl Rules {
    /// Leaves out the programs of custom graders.
    pub fn of(problem: &Problem) -> Self {
        Self { root: Group::of(&problem.groups, problem), points_are_percent: problem.points_are_percent }
    }

    pub fn graders(group: &TestGroup) -> Vec<&Source> {
        let own = match &group.rules.grading {
            Grading::Grader(grader) => grader.program.as_ref(),
            _ => None,
        };
        own.into_iter().chain(group.subgroups().flat_map(Self::graders)).collect()
    }

    /// As much of the problem as grading reads, and the names of its cases.
    pub fn restore(&self) -> (Problem, Vec<&str>) {
        let mut names = Vec::new();
        let groups = self.root.restore(&mut names);
        (Problem { groups, points_are_percent: self.points_are_percent, ..Problem::default() }, names)
    }
}

impl Group {
    fn of(group: &TestGroup, problem: &Problem) -> Self {
        let GroupRules { stop_on_failure, requires, grading } = group.rules.clone();
        let scoring = match grading {
            Grading::Unscored => Scoring::Unscored,
            Grading::Tally => Scoring::Tally,
            Grading::Points { aggregation: Aggregation::PassFail, worth } => Scoring::PassFail(worth),
            Grading::Points { aggregation: Aggregation::Sum, worth } => Scoring::Sum(worth),
            Grading::Points { aggregation: Aggregation::Min, worth } => Scoring::Min(worth),
            Grading::Grader(grader) => {
                let Grader { program: _, flags, accept_score, reject_score, range, objective } = *grader;
                Scoring::Grader {
                    flags,
                    accept_reject_least_most: [accept_score, reject_score, range.0, range.1].map(Number),
                    maximize: objective.map(|objective| objective == Objective::Max),
                }
            }
        };
        let node = |member: &Member| match member {
            Member::Case(index) => Node::Case(problem.cases[*index].name.clone()),
            Member::Group(inner) => Node::Group(Box::new(Self::of(inner, problem))),
        };
        let members = group.members.iter().map(node).collect();
        Self { name: group.name.clone(), stop_on_failure, requires, scoring, members }
    }

    fn restore<'a>(&'a self, names: &mut Vec<&'a str>) -> TestGroup {
        let grading = match self.scoring {
            Scoring::Unscored => Grading::Unscored,
            Scoring::Tally => Grading::Tally,
            Scoring::PassFail(worth) => Grading::Points { aggregation: Aggregation::PassFail, worth },
            Scoring::Sum(worth) => Grading::Points { aggregation: Aggregation::Sum, worth },
            Scoring::Min(worth) => Grading::Points { aggregation: Aggregation::Min, worth },
            Scoring::Grader { ref flags, accept_reject_least_most, maximize } => {
                let [accept_score, reject_score, least, most] = accept_reject_least_most.map(|it| it.0);
                Grading::Grader(Box::new(Grader {
                    program: None,
                    flags: flags.clone(),
                    accept_score,
                    reject_score,
                    range: (least, most),
                    objective: maximize.map(|maximize| if maximize { Objective::Max } else { Objective::Min }),
                }))
            }
        };
        let member = |node: &'a Node| match node {
            Node::Case(name) => {
                names.push(name);
                Some(Member::Case(names.len() - 1))
            }
            Node::Group(inner) => Some(inner.restore(names)).filter(|it| !it.members.is_empty()).map(Member::from),
        };
        let rules = GroupRules { stop_on_failure: self.stop_on_failure, requires: self.requires.clone(), grading };
        TestGroup { name: self.name.clone(), members: self.members.iter().filter_map(member).collect(), rules }
    }
}
