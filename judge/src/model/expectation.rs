use super::Verdict;
use globset::GlobMatcher;

/// What a labelled submission is meant to get. `scoring::unmet` holds a run against it.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The label as the package gives it, such as `wrong_answer`.
    pub label: String,
    /// All must hold.
    pub requirements: Vec<Requirement>,
}

/// An empty list of verdicts asks for nothing.
#[derive(Clone, Debug, Default)]
pub struct Requirement {
    /// The cases and groups that this is about. `None`: all of them.
    pub scope: Option<GlobMatcher>,
    /// The verdict of the whole run is one of these.
    pub overall: Vec<Verdict>,
    /// Every case gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these.
    pub required: Vec<Verdict>,
    pub score: Option<ScoreRule>,
    /// Part of the checker's message on some case.
    pub message: Option<String>,
    /// How the slowest case in scope bounds the time limit.
    pub bound: Option<Bound>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScoreRule {
    Between(f64, f64),
    /// The best score, where the problem has one.
    Best,
    /// Anything but the best score.
    Partial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The limit must leave room for these cases.
    Lower,
    /// The limit must stop one of these cases.
    Upper,
}

impl Expectation {
    /// Whether the submission is meant to be right, so that its output can be trusted.
    pub fn is_accepted(&self) -> bool {
        self.requirements.iter().any(|rule| {
            let all_pass = rule.permitted == [Verdict::Accepted];
            let best = rule.overall == [Verdict::Accepted] && rule.score == Some(ScoreRule::Best);
            rule.scope.is_none() && (all_pass || best)
        })
    }
}

impl Requirement {
    /// Whether the scope names this case or a folder above it.
    pub fn covers(&self, case: &str) -> bool {
        let mut names = case.match_indices('/').map(|(at, _)| &case[..at]).chain([case]);
        self.scope.as_ref().is_none_or(|scope| names.any(|name| scope.is_match(name)))
    }
}
