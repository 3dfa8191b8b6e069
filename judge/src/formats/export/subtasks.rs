//! Reduces a tree of groups to what every target with scores has: a list of subtasks whose scores add up.

use super::{LATER_DOMJUDGE, Writer};
use crate::model::{Aggregation, Grader, Grading, Member, Objective, Points, Problem, Protocol, TestGroup, Verdict};
use regex::bytes::Regex;

#[derive(Clone, Default)]
pub struct Subtask {
    /// The named groups that it is, or is a part of, from the outside in.
    pub groups: Vec<String>,
    pub cases: Vec<usize>,
    /// `None` if it has no maximum.
    pub worth: Option<f64>,
    /// Its cases share the points. Otherwise the worst one decides.
    pub is_sum: bool,
    /// The names of the groups that must pass.
    pub requires: Vec<String>,
    /// Below `data/`. Set when the cases are laid out.
    pub folder: String,
}

impl Subtask {
    pub fn name(&self) -> &str {
        self.groups.last().map_or("ungrouped", |name| name.strip_prefix("secret/").unwrap_or(name))
    }

    pub fn is_required_by(&self, other: &Self) -> bool {
        other.requires.iter().any(|name| self.groups.contains(name))
    }
}

/// The subtasks of a problem, with what each can earn. `None` if its score is not the sum of theirs.
pub fn scored_subtasks(problem: &Problem) -> Option<Vec<Subtask>> {
    /// An export must refuse a group whose failure costs the points of the others. That changes no maximum.
    fn make_independent(group: &mut TestGroup) {
        if group.subgroups().next().is_some()
            && let Grading::Grader(grader) = &mut group.rules.grading
        {
            grader.flags.push("always_accept".into());
            group.rules.stop_on_failure = false;
        }
        for member in &mut group.members {
            if let Member::Group(inner) = member {
                make_independent(inner);
            }
        }
    }
    let (mut root, mut subtasks) = (problem.scoring.root.clone(), Vec::new());
    make_independent(&mut root);
    if root.is_scored() {
        flatten(&root, &Subtask::default(), problem.conventions.needs_score, &mut subtasks).ok()?;
    }
    Some(subtasks)
}

impl Writer<'_> {
    pub(super) fn find_subtasks(&mut self) {
        let root = &self.problem.scoring.root;
        self.gives_points = self.may_give_points(root.is_scored());
        if let Some(worth) = self.material.all_or_nothing {
            let (groups, cases) = (vec!["all".to_owned()], root.span().collect());
            self.subtasks = vec![Subtask { groups, cases, worth: Some(worth), ..Subtask::default() }];
            let message = format!("is exported with {worth} points for passing every case");
            if self.is_legacy() {
                let why = "DOMjudge takes no pass-fail problem into a contest with scores";
                self.warn(&self.problem.paths.root, format!("{message}: {why}"));
            } else {
                self.note(&self.problem.paths.root, message);
            }
        } else if root.is_scored() && !self.target.has_scores {
            self.refuse_problem("subtasks or points", &format!("it would judge this as pass-fail; {LATER_DOMJUDGE}"));
        } else if root.is_scored() {
            let mut subtasks = Vec::new();
            match flatten(root, &Subtask::default(), self.problem.conventions.needs_score, &mut subtasks) {
                Ok(()) => self.subtasks = self.without_samples(subtasks),
                Err(what) => self.refuse_problem(&what, "use subtasks whose scores add up"),
            }
        }
        if self.gives_points && !root.is_scored() {
            self.refuse_problem(
                "a checker's points in a problem with no subtasks",
                "put the cases in a group with `points`",
            );
        }
    }

    /// A CMS checker often gives only 0 and 1, so with no subtasks only its results tell.
    fn may_give_points(&mut self, is_scored: bool) -> bool {
        let results =
            || self.material.submissions.iter().flat_map(|judged| &judged.run.cases).filter(|it| it.points.is_some());
        let mut gives_points = results().next().is_some() || self.problem.conventions.needs_score;
        let rejects_with_points =
            results().any(|it| it.verdict == Verdict::WrongAnswer && it.points != Some(Points::Score(0.0)));
        for checker in self.problem.kind.programs() {
            let bundle = &self.material.tools[&checker.source];
            let mentions = |pattern| {
                let pattern = Regex::new(pattern).expect("a valid pattern");
                bundle.sources.iter().chain(&bundle.main).any(|source| pattern.is_match(&bundle.files[source]))
            };
            gives_points |= match checker.protocol {
                // Without testlib.h, it prints the points itself and exits with 7.
                Protocol::Testlib => {
                    mentions(r"\bquitpi?\s*\(|\(\s*_points\b")
                        || (mentions(r#"(["'`]|echo )points ?["'{%$0-9]"#) && mentions(r"\b7\b"))
                }
                Protocol::Kattis => is_scored && mentions(r"score(_multiplier)?\.txt|accept_with_score"),
                Protocol::Cms => is_scored,
                Protocol::Oj | Protocol::Cph => false,
            };
            if checker.protocol == Protocol::Testlib && (rejects_with_points || mentions(r"\b_pc\s*\(")) {
                self.refuse(&checker.source.path(), "points for a rejected output, as from `_pc`", "use `quitp`");
            }
        }
        gives_points
    }

    /// All samples go to `data/sample`. They stay in a subtask too only where a score depends on them.
    fn without_samples(&self, all: Vec<Subtask>) -> Vec<Subtask> {
        let mut subtasks = all.clone();
        for subtask in subtasks.iter_mut().filter(|it| it.worth == Some(0.0)) {
            if subtask.cases == self.samples() {
                subtask.folder = "sample".into();
            } else if !all.iter().any(|other| subtask.is_required_by(other)) {
                subtask.cases.retain(|&case| !self.material.cases[case].is_sample);
            }
        }
        subtasks.retain(|subtask| !subtask.cases.is_empty());
        subtasks
    }

    /// `None` if there is no maximum.
    pub(super) fn total_worth(&self) -> Option<f64> {
        self.subtasks.iter().map(|subtask| subtask.worth).sum()
    }
}

/// `outer` has the names and the requirements of the groups around it.
fn flatten(group: &TestGroup, outer: &Subtask, needs_score: bool, into: &mut Vec<Subtask>) -> Result<(), String> {
    let mut own = Subtask { cases: group.span().collect(), ..outer.clone() };
    own.groups.extend(Some(group.name.clone()).filter(|name| !name.is_empty()));
    own.requires.extend(group.rules.requires.iter().cloned());
    let (inner, name) = (Vec::from_iter(group.subgroups()), own.name().to_owned());
    let share_of =
        |it: &TestGroup| it.case_worth().filter(|_| it.name.is_empty() && matches!(it.members[..], [Member::Case(_)]));
    match &group.rules.grading {
        Grading::Unscored | Grading::CheckerPoints => into.push(Subtask { worth: Some(0.0), ..own }),
        Grading::Grader(grader) => return flatten_graded(group, grader, own, needs_score, into),
        &Grading::Points { aggregation, worth } => match aggregation {
            Aggregation::Min if !inner.is_empty() => return Err(format!("the minimum over the groups of `{name}`")),
            Aggregation::Sum if inner.iter().any(|it| share_of(it).is_none() || share_of(it) != share_of(inner[0])) => {
                return inner.iter().try_for_each(|it| flatten(it, &own, needs_score, into));
            }
            _ => into.push(Subtask { worth, is_sum: aggregation == Aggregation::Sum && own.cases.len() > 1, ..own }),
        },
    }
    Ok(())
}

/// A group of the legacy format.
fn flatten_graded(
    group: &TestGroup,
    grader: &Grader,
    mut own: Subtask,
    needs_score: bool,
    into: &mut Vec<Subtask>,
) -> Result<(), String> {
    let has = |flag: &str| grader.flags.iter().any(|own| own == flag);
    let mode =
        grader.flags.iter().map(String::as_str).rfind(|it| ["sum", "avg", "min", "max"].contains(it)).unwrap_or("sum");
    let (inner, count) = (Vec::from_iter(group.subgroups()), own.cases.len() as f64);
    let unsupported = Err(format!("how `data/{}` is graded", group.name));
    if grader.is_custom {
        return Err("a custom grader".into());
    } else if grader.objective == Some(Objective::Min) {
        return Err("a score that is to be minimized".into());
    } else if inner.is_empty() {
        let worth = match mode {
            _ if grader.reject_score != 0.0 => return unsupported,
            "min" => grader.accept_score,
            _ if count == 1.0 || grader.accept_score == 0.0 => grader.accept_score,
            _ if group.rules.stop_on_failure => return unsupported,
            "sum" => grader.accept_score * count,
            "avg" => grader.accept_score,
            _ => return unsupported,
        };
        // With a checker that gives the scores, only the range tells the maximum.
        let worth = if needs_score { grader.range.1 } else { Some(worth) };
        into.push(Subtask { worth, is_sum: mode != "min" && count > 1.0, ..own });
        return Ok(());
    }
    let is_root = group.name.is_empty();
    let continues = !group.rules.stop_on_failure && (has("accept_if_any_accepted") || has("always_accept"));
    if inner.len() < group.members.len()
        || (inner.len() > 1 && !has("ignore_sample") && (mode != "sum" || !(continues || is_root)))
    {
        return unsupported;
    }
    for it in inner {
        if it.name != "sample" {
            flatten(it, &own, needs_score, into)?;
        } else if has("ignore_sample") {
            into.push(Subtask {
                groups: vec![it.name.clone()],
                cases: it.span().collect(),
                worth: Some(0.0),
                ..own.clone()
            });
        } else {
            flatten(it, &own, needs_score, into)?;
            own.requires.extend((!continues).then(|| it.name.clone()));
        }
    }
    Ok(())
}
