use super::Verdict;
use globset::{GlobBuilder, GlobMatcher, GlobSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The expected result of a labelled submission. `scoring::unmet` compares a run with it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Expectation {
    /// The label as the package gives it, such as `wrong_answer`.
    pub label: String,
    /// All must be met.
    pub requirements: Vec<Requirement>,
}

/// An empty list of verdicts requires nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Requirement {
    /// The cases and groups that this applies to. `None`: all of them.
    pub scope: Option<Scope>,
    /// If `scope` names a subtask that is no folder, the names of its cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<BTreeSet<String>>,
    /// The verdict of the whole run is one of these.
    pub overall: Vec<Verdict>,
    /// Every case gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these.
    pub required: Vec<Verdict>,
    pub score: Option<ScoreRule>,
    /// Text that the checker's message must contain on some case.
    pub message: Option<String>,
    /// How the slowest case in scope bounds the time limit.
    pub bound: Option<Bound>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScoreRule {
    Between(f64, f64),
    /// The best score, where the problem has one.
    Best,
    /// Anything but the best score.
    Partial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    /// These cases must finish within the limit.
    Lower,
    /// At least one of these cases must exceed the limit.
    Upper,
}

impl Expectation {
    /// Whether the submission is expected to be correct, so that its output can be trusted.
    pub fn is_accepted(&self) -> bool {
        self.requirements.iter().any(|rule| {
            let all_pass = rule.permitted == [Verdict::Accepted];
            let best = rule.overall == [Verdict::Accepted] && rule.score == Some(ScoreRule::Best);
            rule.scope.is_none() && (all_pass || best)
        })
    }

    /// Whether some case must reject the submission.
    pub fn must_fail(&self) -> bool {
        let are_failures = |verdicts: &[Verdict]| {
            !verdicts.is_empty() && !verdicts.contains(&Verdict::Accepted) && verdicts != [Verdict::CompileError]
        };
        self.requirements.iter().any(|rule| are_failures(&rule.required) || are_failures(&rule.overall))
    }

    /// Whether the submission must miss the best score.
    pub fn is_partial(&self) -> bool {
        self.requirements.iter().any(|rule| rule.score == Some(ScoreRule::Partial))
    }

    /// Whether the submission must finish this case within the time limit.
    pub fn must_finish(&self, case: &str) -> bool {
        self.requirements.iter().any(|rule| rule.bound == Some(Bound::Lower) && rule.covers(case))
    }

    pub fn has_bound(&self, bound: Bound) -> bool {
        self.requirements.iter().any(|rule| rule.bound == Some(bound))
    }
}

impl Requirement {
    pub fn covers(&self, case: &str) -> bool {
        match &self.cases {
            Some(names) => names.contains(case),
            None => self.scope.as_ref().is_none_or(|scope| scope.covers(case)),
        }
    }
}

/// A glob on the names of cases, groups or submissions, in the dialect of `submissions.yaml`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Scope(GlobMatcher);

impl Scope {
    pub fn pattern(&self) -> &str {
        self.0.glob().glob()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }

    /// Whether it matches this name or a folder above it.
    pub fn covers(&self, name: &str) -> bool {
        name.match_indices('/').map(|(at, _)| &name[..at]).chain([name]).any(|name| self.matches(name))
    }
}

impl TryFrom<String> for Scope {
    type Error = globset::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        let glob = GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build()?;
        // `GlobSet` returns an error for a pattern that is too large, where a single matcher would panic.
        GlobSet::new([&glob])?;
        Ok(Self(glob.compile_matcher()))
    }
}

impl From<Scope> for String {
    fn from(scope: Scope) -> Self {
        scope.pattern().to_owned()
    }
}
