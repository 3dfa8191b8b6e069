//! Whether a submission is judged in an exported package as it is in the source.

use crate::judging::scoring::is_perfect;
use crate::model::{Run, Verdict};
use std::collections::HashMap;

/// The legacy grader rounds each group's score to six decimals.
const SCORE_TOLERANCE: f64 = 1e-3;

pub struct Pair<'a> {
    pub before: &'a Run,
    pub after: &'a Run,
    /// By case of the source, its names in the package.
    pub case_names: &'a [Vec<String>],
    /// The points of a pass-fail problem that was given some.
    pub all_or_nothing: Option<f64>,
    /// One side has scores in the legacy format, which calls a run accepted as soon as it earns any.
    pub has_legacy_scores: bool,
}

impl Pair<'_> {
    /// Worded to follow the submission's name.
    pub fn difference(&self) -> Option<String> {
        let Self { before, after, .. } = *self;
        let results: HashMap<_, _> = after.cases.iter().map(|case| (&case.name, case)).collect();
        // A time near the limit may fall either way. That counts only if it changes the verdict or the score.
        let is_certain = |verdict| !matches!(verdict, Verdict::Skipped | Verdict::Unchecked | Verdict::TimeLimit);
        for (old, names) in before.cases.iter().zip(self.case_names).filter(|(old, _)| is_certain(old.verdict)) {
            let mut copies = names.iter().filter_map(|name| results.get(name));
            if let Some(new) = copies.find(|new| is_certain(new.verdict) && new.verdict != old.verdict) {
                let why = if new.message.is_empty() { String::new() } else { format!(": {}", new.message) };
                return Some(format!("gets {} on {}, and {} in the package{why}", old.verdict, old.name, new.verdict));
            }
        }
        // The reference is unchecked where it has given the answers.
        let is_same = if before.verdict == Verdict::Unchecked {
            is_perfect(after)
        } else {
            let score = self.all_or_nothing.map(|worth| if is_perfect(before) { worth } else { 0.0 }).or(before.score);
            score.zip(after.score).map_or(score == after.score, |(old, new)| (old - new).abs() <= SCORE_TOLERANCE)
                && is_perfect(before) == is_perfect(after)
                && (before.verdict == after.verdict || self.has_legacy_scores)
        };
        let why = after.message.as_ref().map(|message| {
            // A hint says what to change on this machine, which would not help on the target.
            let lines: Vec<_> = message.lines().filter(|line| !line.starts_with("hint: ")).take(5).collect();
            format!(": {}", lines.join("\n"))
        });
        (!is_same).then(|| {
            format!("gets {}, and {} in the package{}", result(before), result(after), why.unwrap_or_default())
        })
    }
}

fn result(run: &Run) -> String {
    let score = run.score.map(|score| format!(" with {score} points")).unwrap_or_default();
    format!("{}{score}{}", run.verdict, run.language.as_ref().map(|it| format!(" as {it}")).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::CaseResult;
    use crate::model::Verdict::{Accepted, Skipped, TimeLimit, WrongAnswer};

    fn run(verdict: Verdict, score: Option<f64>, second: Verdict) -> Run {
        let cases =
            [("1", Accepted), ("2", second)].map(|(name, verdict)| CaseResult { verdict, ..CaseResult::skipped(name) });
        Run { verdict, score, max_score: score.map(|_| 100.0), cases: cases.into(), ..Run::default() }
    }

    #[test]
    fn a_verdict_a_score_or_a_case_that_differs_is_found() {
        let case_names = &[vec!["1".into()], vec!["2".into()]];
        let wrong = |score| run(WrongAnswer, score, WrongAnswer);
        for (before, after, has_legacy_scores, differs) in [
            (wrong(None), wrong(None), false, false),
            (wrong(None), run(Accepted, None, Skipped), false, true),
            (wrong(None), run(TimeLimit, None, TimeLimit), false, true),
            (wrong(Some(30.0)), wrong(Some(31.0)), false, true),
            (wrong(Some(30.0)), wrong(None), false, true),
            (wrong(Some(30.0)), run(Accepted, Some(30.0), WrongAnswer), true, false),
            (wrong(Some(30.0)), run(Accepted, Some(30.0), WrongAnswer), false, true),
            (wrong(Some(30.0)), run(Accepted, Some(30.0), Accepted), true, true),
        ] {
            let pair = Pair { before: &before, after: &after, case_names, all_or_nothing: None, has_legacy_scores };
            assert_eq!(pair.difference().is_some(), differs, "{before:?} {after:?}");
        }
    }
}
