use super::grader::{self, RunGrader};
use crate::model::{
    Aggregation, CaseResult, Cause, Grader, Grading, GroupResult, Member, Objective, Points, Run, Scoring, TestGroup,
    Verdict,
};
use std::collections::HashMap;
use std::ops::Range;

/// How far apart two scores can be through rounding alone.
pub const SCORE_SLACK: f64 = 1e-4;

/// Sets a run's verdict, score and groups from its cases. Cases that the package's rules skip become `SKIPPED`, even if
/// they ran. The score is `None` when the problem has no scores, or when it depends on a case that was not judged.
pub fn grade(scoring: &Scoring, run: &mut Run, run_grader: RunGrader) {
    let (root, percent, cases) = (&scoring.root, scoring.points_are_percent, &mut run.cases);
    let mut fold =
        Fold { cases, run_grader, percent, passed: HashMap::new(), groups: Vec::new(), message: None, cause: None };
    let Outcome { verdict, mut score } = fold.group(root);
    if let Grading::Grader(grader) = &root.rules.grading
        && verdict != Verdict::Accepted
    {
        let earns_nothing = grader.objective == Some(Objective::Max) && verdict != Verdict::JudgeError;
        score = score.and(earns_nothing.then_some(0.0));
    }
    let Fold { mut groups, message, cause, cases, .. } = fold;
    if groups.iter().all(|group| group.score.is_none() && group.max_score.is_none()) {
        groups.clear();
    }
    (run.score, run.max_score) = match root.rules.grading {
        Grading::CheckerPoints if score.is_some() && cases.iter().any(|case| case.points.is_some()) => {
            sum_checker_points(cases)
        }
        _ => (score.filter(|_| root.is_scored()), max_score(root)),
    };
    (run.verdict, run.groups, run.message, run.cause) = (verdict, groups, message, cause);
}

/// A case that passes without points gets 1. Points that never exceed 1 are shares of a case, and so have a maximum.
fn sum_checker_points(cases: &mut [CaseResult]) -> (Option<f64>, Option<f64>) {
    let earning = cases.iter().filter(|case| case.verdict == Verdict::Accepted || case.points.is_some());
    let scores = earning.map(|case| match case.points {
        Some(Points::Score(points) | Points::Fraction(points)) => points,
        None => 1.0,
    });
    let (total, are_shares) = (rounded(scores.clone().sum()), scores.clone().all(|score| score <= 1.0));
    for case in cases.iter_mut().filter(|case| are_shares && matches!(case.points, Some(Points::Score(_)))) {
        case.max_points = Some(1.0);
    }
    (Some(total), are_shares.then_some(cases.len() as f64))
}

/// So that three thirds of 100 are 100, and an empty sum is 0 and not -0.
fn rounded(score: f64) -> f64 {
    (score * 1e9).round() / 1e9 + 0.0
}

fn max_score(group: &TestGroup) -> Option<f64> {
    match &group.rules.grading {
        Grading::Unscored | Grading::CheckerPoints => None,
        Grading::Points { worth, .. } => *worth,
        Grading::Grader(grader) => grader.range.1.filter(|_| grader.objective == Some(Objective::Max)),
    }
}

#[derive(Clone, Copy)]
struct Outcome {
    verdict: Verdict,
    /// `None`: unknown, because a case was not judged.
    score: Option<f64>,
}

struct Fold<'a> {
    cases: &'a mut [CaseResult],
    run_grader: RunGrader<'a>,
    percent: bool,
    /// Whether every case passed, for each group so far of which that is known.
    passed: HashMap<&'a str, bool>,
    groups: Vec<GroupResult>,
    message: Option<String>,
    cause: Option<Cause>,
}

impl<'a> Fold<'a> {
    fn group(&mut self, group: &'a TestGroup) -> Outcome {
        let required: Vec<_> =
            group.rules.requires.iter().map(|name| self.passed.get(name.as_str()).copied()).collect();
        if required.contains(&Some(false)) {
            self.skip(group);
            return Outcome { verdict: Verdict::Skipped, score: Some(0.0) };
        }
        let row = self.add_row(group);
        let mut outcomes = Vec::with_capacity(group.members.len());
        let mut stopped = false;
        for member in &group.members {
            match member {
                Member::Case(index) if stopped => self.reset(*index..index + 1),
                Member::Group(inner) if stopped => self.skip(inner),
                Member::Case(index) => outcomes.push(self.case(*index, group)),
                Member::Group(inner) => outcomes.push(self.group(inner)),
            }
            stopped = group.rules.stop_on_failure && outcomes.last().is_some_and(|last| last.verdict.is_failure());
        }
        let mut outcome = self.combine(group, &outcomes);
        let of_cases = first_failure(self.cases[group.span()].iter().map(|case| case.verdict));
        if required.contains(&None) {
            outcome.score = None;
        }
        if of_cases.is_failure() || of_cases == Verdict::Accepted && !required.contains(&None) {
            self.passed.insert(&group.name, !of_cases.is_failure());
        }
        if let Some(row) = row {
            self.groups[row].verdict = outcome.verdict;
            self.groups[row].score = outcome.score.filter(|_| group.is_scored());
        }
        outcome
    }

    fn add_row(&mut self, group: &TestGroup) -> Option<usize> {
        (!group.name.is_empty()).then(|| {
            let name = group.name.clone();
            self.groups.push(GroupResult { name, verdict: Verdict::Skipped, score: None, max_score: max_score(group) });
            self.groups.len() - 1
        })
    }

    fn skip(&mut self, group: &'a TestGroup) {
        self.passed.insert(&group.name, false);
        if let Some(row) = self.add_row(group) {
            self.groups[row].score = group.is_scored().then_some(0.0);
        }
        group.subgroups().for_each(|inner| self.skip(inner));
        self.reset(group.span());
    }

    fn reset(&mut self, range: Range<usize>) {
        for case in &mut self.cases[range] {
            *case = CaseResult { name: std::mem::take(&mut case.name), ..CaseResult::default() };
        }
    }

    fn case(&mut self, index: usize, group: &TestGroup) -> Outcome {
        let case = &mut self.cases[index];
        let points = match case.points {
            Some(Points::Score(percent)) if self.percent => Some(Points::Fraction(percent / 100.0)),
            other => other,
        };
        if let Some(Points::Score(_)) = case.points {
            case.max_points = if self.percent { Some(100.0) } else { group.case_worth() };
        }
        let score = match &group.rules.grading {
            _ if matches!(case.verdict, Verdict::Skipped | Verdict::Unchecked) => None,
            Grading::Grader(grader) => Some(match points {
                Some(Points::Score(score)) => score,
                Some(Points::Fraction(share)) => share * grader.accept_score,
                None if case.verdict == Verdict::Accepted => grader.accept_score,
                None => grader.reject_score,
            }),
            Grading::Points { aggregation, .. } if case.verdict == Verdict::Accepted => {
                let earned = case_score(points, *aggregation, group.case_worth());
                if let Err(why) = &earned {
                    (case.verdict, case.message, case.cause) = (Verdict::JudgeError, why.clone(), Some(Cause::Points));
                }
                earned.ok()
            }
            // testlib's "partially correct". If its points do not fit the case, their scale is unknown.
            Grading::Points { aggregation: how @ (Aggregation::Sum | Aggregation::Min), .. } if points.is_some() => {
                case_score(points, *how, group.case_worth()).ok()
            }
            _ => Some(0.0),
        };
        Outcome { verdict: case.verdict, score }
    }

    fn combine(&mut self, group: &TestGroup, members: &[Outcome]) -> Outcome {
        let verdict = first_failure(members.iter().map(|member| member.verdict));
        let has_error = members.iter().any(|member| member.verdict == Verdict::JudgeError);
        let scores: Option<Vec<f64>> = members.iter().map(|member| member.score).collect();
        let scores = scores.filter(|scores| !scores.is_empty() && !has_error);
        match (&group.rules.grading, scores) {
            (Grading::Grader(_), _) if has_error => Outcome { verdict: Verdict::JudgeError, score: None },
            (Grading::Grader(grader), Some(scores)) => {
                let members: Vec<_> = members.iter().map(|member| member.verdict).zip(scores).collect();
                self.apply_grader(grader, &group.name, &members)
            }
            (Grading::Points { aggregation, worth }, Some(scores)) => {
                let score = match aggregation {
                    Aggregation::PassFail if verdict == Verdict::Accepted => worth.unwrap_or(0.0),
                    Aggregation::PassFail => 0.0,
                    Aggregation::Sum => scores.iter().sum(),
                    Aggregation::Min => scores.into_iter().fold(f64::INFINITY, f64::min),
                };
                match worth {
                    Some(worth) if score > worth + SCORE_SLACK => self
                        .judge_error(None, format!("{} scored {score}, but is worth only {worth}", title(&group.name))),
                    _ => Outcome { verdict, score: Some(rounded(score)) },
                }
            }
            (Grading::Unscored | Grading::CheckerPoints, Some(_)) => Outcome { verdict, score: Some(0.0) },
            // The cases that were not judged cannot raise it.
            (Grading::Points { aggregation: Aggregation::Min | Aggregation::PassFail, .. }, None)
                if !has_error && members.iter().any(|it| it.verdict.is_failure() && it.score == Some(0.0)) =>
            {
                Outcome { verdict, score: Some(0.0) }
            }
            // A grader may have accepted the failure that stopped the run, so look at the cases themselves.
            (_, None) => {
                let of_cases = first_failure(self.cases[group.span()].iter().map(|case| case.verdict));
                Outcome { verdict: if verdict.is_failure() { verdict } else { of_cases }, score: None }
            }
        }
    }

    fn apply_grader(&mut self, grader: &Grader, name: &str, members: &[(Verdict, f64)]) -> Outcome {
        match grader::apply(grader, members, self.run_grader) {
            Ok((Verdict::JudgeError, _)) => {
                self.judge_error(Some(Cause::Grader), format!("the grader answered JE for {}", title(name)))
            }
            Ok((verdict, score)) => {
                let (min, max) = (grader.range.0.unwrap_or(f64::NEG_INFINITY), grader.range.1.unwrap_or(f64::INFINITY));
                let in_range = (min - SCORE_SLACK..=max + SCORE_SLACK).contains(&score);
                if verdict == Verdict::Accepted && grader.objective.is_some() && !in_range {
                    let outside = format!("{} scored {score}, outside its range of {min} to {max}", title(name));
                    self.message.get_or_insert(outside);
                }
                Outcome { verdict, score: Some(score) }
            }
            Err(why) => self.judge_error(Some(Cause::Grader), why),
        }
    }

    fn judge_error(&mut self, cause: Option<Cause>, why: String) -> Outcome {
        (self.message, self.cause) = (Some(why), cause);
        Outcome { verdict: Verdict::JudgeError, score: None }
    }
}

fn title(group: &str) -> String {
    if group.is_empty() { "the program".to_owned() } else { format!("group {group}") }
}

/// `AC` only if there are verdicts and all of them are.
fn first_failure(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let rank = |verdict: &Verdict| match verdict {
        Verdict::Accepted => 3,
        Verdict::Skipped => 2,
        Verdict::Unchecked => 1,
        _ => 0,
    };
    verdicts.min_by_key(rank).unwrap_or(Verdict::Skipped)
}

/// The score of an accepted case.
fn case_score(points: Option<Points>, aggregation: Aggregation, worth: Option<f64>) -> Result<f64, String> {
    match (points, worth) {
        (None, _) if aggregation == Aggregation::PassFail => Ok(0.0),
        (Some(_), _) if aggregation == Aggregation::PassFail => {
            Err("the checker gave a score, but the case's group is pass-fail".to_owned())
        }
        (None, Some(worth)) => Ok(worth),
        (None | Some(Points::Fraction(_)), None) => {
            Err("the case's group has no maximum score, so the checker must give a score".to_owned())
        }
        (Some(Points::Fraction(share)), Some(worth)) if (0.0..=1.0).contains(&share) => Ok(share * worth),
        (Some(Points::Fraction(share)), _) => Err(format!("the checker's multiplier {share} is not from 0 to 1")),
        (Some(Points::Score(score)), Some(worth)) if score > worth + SCORE_SLACK => {
            Err(format!("the checker gave {score} points, but the case is worth only {worth}"))
        }
        (Some(Points::Score(score)), _) if score >= 0.0 => Ok(score),
        (Some(Points::Score(score)), _) => Err(format!("the checker gave a negative score, {score}")),
    }
}
