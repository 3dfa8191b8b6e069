//! Compares a run with the label of its submission.

use super::fold::SCORE_SLACK;
use crate::model::{
    CaseResult, Expectation, Grading, Objective, Points, Requirement, Run, ScoreRule, Scoring, Verdict,
};

const ANY_FAILURE: [Verdict; 3] = [Verdict::WrongAnswer, Verdict::TimeLimit, Verdict::RuntimeError];

/// Why a run does not meet its label.
#[derive(Clone, Debug, PartialEq)]
pub struct Unmet {
    /// Worded to follow the submission's name, such as "got WA on secret/3".
    pub message: String,
    /// The index of the case to show, where one is to blame.
    pub case: Option<usize>,
    /// The submission did better than its label, so the data is too weak.
    pub too_weak: bool,
    /// Only a warning: the submission is accepted, but misses the best score or fails a case that does not count.
    pub minor: bool,
}

impl Unmet {
    fn new(message: String, case: Option<usize>) -> Self {
        Self { message, case, too_weak: false, minor: false }
    }
}

/// The most serious way in which the run differs from its label.
pub fn unmet(scoring: &Scoring, expectation: &Expectation, run: &Run) -> Option<Unmet> {
    let checks = [verdicts, score, message, unscored_failure, skipped_case];
    let all = expectation
        .requirements
        .iter()
        .flat_map(|rule| checks.iter().filter_map(move |check| check(scoring, rule, run)));
    all.min_by_key(|unmet| unmet.minor)
}

fn covered<'a>(rule: &Requirement, run: &'a Run) -> impl Iterator<Item = (usize, &'a CaseResult)> {
    run.cases.iter().enumerate().filter(|(_, case)| case.verdict != Verdict::Skipped && rule.covers(&case.name))
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}

fn scope(rule: &Requirement) -> String {
    rule.scope.as_ref().map(|scope| format!(" in {}", scope.pattern())).unwrap_or_default()
}

fn verdicts(_: &Scoring, rule: &Requirement, run: &Run) -> Option<Unmet> {
    let got = |verdict: Verdict, case: Option<usize>, wanted: &[Verdict]| {
        let on = case.map(|index| format!(" on {}", run.cases[index].name)).unwrap_or_default();
        Unmet::new(format!("got {verdict}{on}, but its label allows only {}", either(wanted)), case)
    };
    let passes = |wanted: &[Verdict]| Unmet {
        too_weak: true,
        ..Unmet::new(format!("passes{}, but its label requires {}", scope(rule), either(wanted)), None)
    };
    if rule.overall.contains(&run.verdict) {
        return None;
    }
    if !rule.overall.is_empty() {
        let case = run.cases.iter().position(|case| case.verdict == run.verdict);
        return Some(if run.verdict == Verdict::Accepted {
            passes(&rule.overall)
        } else {
            got(run.verdict, case, &rule.overall)
        });
    }
    if !rule.permitted.is_empty()
        && let Some((index, case)) = covered(rule, run).find(|(_, case)| !rule.permitted.contains(&case.verdict))
    {
        let too_weak = case.verdict == Verdict::Accepted;
        return Some(Unmet { too_weak, ..got(case.verdict, Some(index), &rule.permitted) });
    }
    let expected = rule.required.contains(&run.verdict);
    if !expected
        && matches!(run.verdict, Verdict::CompileError | Verdict::JudgeError | Verdict::Skipped | Verdict::Unchecked)
    {
        let case = run.cases.iter().position(|case| case.verdict == run.verdict && case.verdict != Verdict::Skipped);
        return Some(Unmet::new(format!("got {}", run.verdict), case));
    }
    if rule.required.is_empty() || covered(rule, run).any(|(_, case)| rule.required.contains(&case.verdict)) {
        return None;
    }
    let never = format!("never gets {}{}", either(&rule.required), scope(rule));
    Some(match covered(rule, run).find(|(_, case)| case.verdict != Verdict::Accepted) {
        Some((index, case)) => Unmet::new(format!("{never}, but gets {} on {}", case.verdict, case.name), Some(index)),
        None if covered(rule, run).next().is_some() => passes(&rule.required),
        // Skipped cases are not accepted, but have no particular verdict.
        None if ANY_FAILURE.iter().all(|verdict| rule.required.contains(verdict)) => return None,
        None => Unmet::new(format!("{never}: those cases were skipped"), None),
    })
}

/// A grader may accept a run that fails a case, such as a sample.
fn unscored_failure(_: &Scoring, rule: &Requirement, run: &Run) -> Option<Unmet> {
    let index = run.cases.iter().position(|case| case.verdict.is_failure());
    let index = index.filter(|_| rule.overall == [Verdict::Accepted] && run.verdict == Verdict::Accepted)?;
    let CaseResult { name, verdict, .. } = &run.cases[index];
    Some(Unmet { minor: true, ..Unmet::new(format!("is accepted, but gets {verdict} on {name}"), Some(index)) })
}

/// A case that the package's rules skip counts as not accepted.
fn skipped_case(_: &Scoring, rule: &Requirement, run: &Run) -> Option<Unmet> {
    let skipped = run.cases.iter().find(|case| case.verdict == Verdict::Skipped && rule.covers(&case.name));
    let skipped = skipped.filter(|_| rule.permitted == [Verdict::Accepted])?;
    let failure = run.cases.iter().position(|case| case.verdict.is_failure())?;
    let message = format!("must pass {}, which is skipped because it fails {}", skipped.name, run.cases[failure].name);
    Some(Unmet::new(message, Some(failure)))
}

fn score(scoring: &Scoring, rule: &Requirement, run: &Run) -> Option<Unmet> {
    let (best, by_grader) = match &scoring.root.rules.grading {
        Grading::Grader(grader) if grader.objective == Some(Objective::Min) => (grader.range.0, true),
        Grading::Grader(grader) => (run.max_score, grader.objective.is_some()),
        _ => (run.max_score, false),
    };
    let short_of = best.zip(run.score).filter(|(best, score)| (best - score).abs() > SCORE_SLACK);
    let failure = run.cases.iter().position(|case| case.verdict.is_failure());
    match rule.score? {
        ScoreRule::Best => short_of.map(|(best, score)| Unmet {
            minor: failure.is_none(),
            ..Unmet::new(format!("scores {score}, not the best score of {best}"), failure)
        }),
        ScoreRule::Partial if by_grader && run.verdict != Verdict::Accepted => {
            Some(Unmet::new(format!("got {}, and so no points", run.verdict), failure))
        }
        ScoreRule::Partial => {
            let has_best = best.is_some() || run.score.is_none();
            let full = run.verdict == Verdict::Accepted && short_of.is_none() && has_best;
            full.then(|| Unmet {
                too_weak: true,
                ..Unmet::new("gets the full score, but its label says partial".to_owned(), None)
            })
        }
        ScoreRule::Between(min, max) => {
            let scores: Vec<_> = match &rule.scope {
                None => vec![run.score],
                Some(scope) => {
                    // A group of `problem.toml` is named without the folder above it.
                    let is_meant = |name: &str| scope.matches(name) || scope.pattern().ends_with(&format!("/{name}"));
                    run.groups.iter().filter(|group| is_meant(&group.name)).map(|group| group.score).collect()
                }
            };
            let wanted = if min == max { min.to_string() } else { format!("{min} to {max}") };
            let Some(scores) = scores.into_iter().collect::<Option<Vec<_>>>().filter(|scores| !scores.is_empty())
            else {
                return Some(Unmet::new(format!("has no score{}, but its label says {wanted}", scope(rule)), None));
            };
            let score = scores.into_iter().find(|score| !(min - SCORE_SLACK..=max + SCORE_SLACK).contains(score))?;
            let message = format!("scores {score}{}, but its label says {wanted}", scope(rule));
            Some(Unmet { too_weak: score > max, ..Unmet::new(message, failure.filter(|_| score < min)) })
        }
    }
}

fn message(_: &Scoring, rule: &Requirement, run: &Run) -> Option<Unmet> {
    let part = rule.message.as_ref()?;
    let is_found = covered(rule, run).any(|(_, case)| case.found_texts.contains(part));
    (!is_found).then(|| Unmet::new(format!("never gets a message with {part:?}{}", scope(rule)), None))
}

/// Whether the run got the best possible result. A grader may call a run accepted that failed cases, or earned only some points.
pub fn is_perfect(run: &Run) -> bool {
    run.verdict == Verdict::Accepted
        && !run.cases.iter().any(|case| case.verdict.is_failure())
        && match run.score.zip(run.max_score) {
            Some((score, max)) => score >= max - SCORE_SLACK,
            None => !run.cases.iter().any(|case| is_partial(run, case)),
        }
}

/// Whether a case passed, but earned less than it could have.
pub fn is_partial(run: &Run, case: &CaseResult) -> bool {
    case.verdict == Verdict::Accepted
        && match (case.points, case.max_points) {
            (Some(Points::Fraction(share)), _) => share < 1.0,
            (Some(Points::Score(score)), Some(max)) => score < max - SCORE_SLACK,
            (Some(Points::Score(score)), None) => run.score.is_none() && 0.0 < score && score < 1.0,
            (None, _) => false,
        }
}
