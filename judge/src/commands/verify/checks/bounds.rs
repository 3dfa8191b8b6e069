//! The bounds that no case reaches, and answers that hardly vary.

use super::diagnostics::Diagnostics;
use crate::commands::verify::coverage::{self, Coverage, Remedy};
use crate::commands::verify::observations::DataObservations;
use crate::engine::LoggedBound;
use crate::model::{BoundResult, Code, Finding, Format, Problem, Severity, listed_up_to};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

/// Fewer answers are equal by chance too often.
const MIN_EQUAL_ANSWERS: usize = 5;

pub fn check(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    if diagnostics.problem.has_all_cases() {
        of_spec(diagnostics, &data.spec.coverage);
        of_validators(diagnostics, data);
        same_answers(diagnostics, data);
    }
}

fn in_group(group: &str) -> String {
    if group.is_empty() { String::new() } else { format!(" of `{group}`") }
}

fn of_spec(diagnostics: &mut Diagnostics<'_>, coverage: &[Coverage]) {
    let problem = diagnostics.problem;
    let Some(spec) = &problem.programs.spec else { return };
    let possible = || coverage.iter().filter(|it| !matches!(it.remedy, Remedy::Impossible));
    diagnostics.report.bounds.extend(possible().map(|it| it.result.clone()));
    // A case for a subtask serves the whole problem too.
    let is_covered = |it: &Coverage| {
        let is_missed_in_subtask = |other: &Coverage| {
            other.id == it.id
                && other.severity == Some(Severity::Warning)
                && !other.result.group.is_empty()
                && matches!(other.remedy, Remedy::Case { .. })
        };
        it.result.group.is_empty() && possible().any(is_missed_in_subtask)
    };
    for missed in possible().filter(|it| !it.result.reached && !is_covered(it)) {
        let Some(severity) = missed.severity else { continue };
        let BoundResult { group, bound, nearest, case, .. } = &missed.result;
        let nearest = match nearest.as_ref().zip(case.as_ref()) {
            Some((value, case)) => format!("the nearest is {value}, in {case}"),
            None => format!("none has a value for {}", missed.subject),
        };
        let message = format!("no case{} reaches `{bound}`; {nearest}", in_group(group));
        let finding = problem
            .finding(Code::BoundNotReached, &spec.source.path(), message)
            .at_line(Some(missed.line))
            .with_severity(severity);
        diagnostics.add(match &missed.remedy {
            Remedy::Case { constraint, is_small }
                if problem.format == Format::Native && problem.paths.beside.is_none() =>
            {
                finding.with_help(format!(
                    "add under [generated]:\n{}",
                    generated_line(problem, missed, constraint, *is_small)
                ))
            }
            Remedy::Case { constraint, .. } => finding.with_help(format!("add a case with `{constraint}`")),
            other => {
                let why = if matches!(other, Remedy::Refused) {
                    "the validator rejects the one that the spec gave"
                } else {
                    "the spec gave none"
                };
                finding
                    .with_severity(Severity::Note)
                    .with_help(format!("add a case that reaches it, if there is one; {why}"))
            }
        });
    }
}

fn generated_line(problem: &Problem, missed: &Coverage, constraint: &str, is_small: bool) -> String {
    let BoundResult { group, bound, .. } = &missed.result;
    let words = |text: &str| {
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("-")
    };
    let example = &problem.cases[missed.example].name;
    // A subtask chooses its cases by a folder or by the start of their names.
    let prefix = match example.rsplit_once('/') {
        _ if group.is_empty() => "secret/".to_owned(),
        Some((folder, _)) if folder.split('/').any(|part| part == group) => format!("{folder}/"),
        _ => format!("{example}-"),
    };
    let is_constant = missed.is_constant && !bound.starts_with("if ");
    let name = if is_constant {
        format!("{}-{}", words(&missed.subject), ["min", "max"][usize::from(missed.is_upper)])
    } else {
        words(&constraint.replace("==", "is"))
    };
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let shape = if is_small { ", shape = \"small\"" } else { "" };
    format!(
        "{} = {{ where = {}{shape}, seed = {} }}",
        quoted(&format!("{prefix}{name}")),
        quoted(constraint),
        coverage::seed(missed.id)
    )
}

/// From the logs of the validators. If their arguments vary, so may their bounds, and each subtask stands alone.
fn of_validators(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let problem = diagnostics.problem;
    let has_one_setting =
        problem.cases.iter().all(|it| it.settings.validator_args == problem.cases[0].settings.validator_args);
    let subtasks = if has_one_setting { Vec::new() } else { coverage::groups(problem, None) };
    let mut best: BTreeMap<(&str, &str, bool), (&LoggedBound, usize)> = BTreeMap::new();
    let distance = |it: &LoggedBound| {
        let number = |text: &Option<String>| text.as_ref().and_then(|it| it.parse::<f64>().ok());
        (!it.is_reached, number(&it.limit).zip(number(&it.nearest)).map_or(0.0, |(limit, value)| (limit - value).abs()))
    };
    for (at, inspection) in data.readable() {
        let group = subtasks.iter().find(|it| problem.cases[at].settings.groups.contains(it));
        for bound in inspection.logged.iter().filter(|_| group.is_some() || subtasks.is_empty()) {
            let known =
                best.entry((group.map_or("", String::as_str), &bound.name, bound.is_upper)).or_insert((bound, at));
            if distance(bound) < distance(known.0) {
                *known = (bound, at);
            }
        }
    }
    let results = best.into_iter().map(|((group, name, is_upper), (bound, at))| BoundResult {
        problem: problem.name.clone(),
        group: group.to_owned(),
        bound: match &bound.limit {
            Some(limit) if is_upper => format!("{name} <= {limit}"),
            Some(limit) => format!("{limit} <= {name}"),
            None => format!("the {} of {name}", if is_upper { "maximum" } else { "minimum" }),
        },
        reached: bound.is_reached,
        nearest: bound.nearest.clone(),
        case: (bound.is_reached || bound.nearest.is_some()).then(|| problem.cases[at].name.clone()),
        is_from_statement: false,
    });
    let results: Vec<_> = results.collect();
    for group in results.chunk_by(|a, b| a.group == b.group) {
        let missed: Vec<_> = group.iter().filter(|result| !result.reached).collect();
        if !missed.is_empty() {
            diagnostics.add(missed_note(problem, &super::validators::validators_path(problem), &missed));
        }
    }
    diagnostics.report.bounds.extend(results);
}

/// The note on some bounds of one group, which are written in the file at `path`.
pub fn missed_note(problem: &Problem, path: &Path, missed: &[&BoundResult]) -> Finding {
    let show = |result: &&BoundResult| match &result.nearest {
        Some(value) => format!("{} (the nearest is {value})", result.bound),
        None => result.bound.clone(),
    };
    let message = format!("no case{} reaches {}", in_group(&missed[0].group), listed_up_to(8, missed.iter().map(show)));
    problem
        .finding(Code::BoundNotReached, path, message)
        .with_severity(Severity::Note)
        .with_help("add cases at these bounds; `judge spec` drafts a spec, which can generate them")
}

fn same_answers(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let problem = diagnostics.problem;
    let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, inspection) in data.readable() {
        inspection.answer.iter().for_each(|answer| alike.entry(answer.digest).or_default().push(at));
    }
    let total: usize = alike.values().map(Vec::len).sum();
    // Where a program judges the output, the answer files may be placeholders.
    let Some(most) = alike.values().max_by_key(|cases| cases.len()).filter(|_| problem.kind.is_compared()) else {
        return;
    };
    if most.len() >= MIN_EQUAL_ANSWERS && 10 * most.len() >= 9 * total {
        let how_many =
            if most.len() == total { format!("all {total}") } else { format!("{} of the {total}", most.len()) };
        let message = format!("{how_many} cases have the same answer as {}", problem.cases[most[0]].name);
        diagnostics.add(problem.finding(Code::SameAnswers, &problem.paths.data, message));
    }
}
