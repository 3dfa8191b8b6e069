//! Whether the spec agrees with the subtasks and the validator programs.

use super::diagnostics::Diagnostics;
use super::validators::validators_path;
use crate::commands::verify::boundary::Disagreement;
use crate::commands::verify::coverage;
use crate::commands::verify::spec::SpecObservations;
use crate::model::{Code, Severity, nearest};

pub fn check(diagnostics: &mut Diagnostics<'_>, spec: &SpecObservations) {
    let problem = diagnostics.problem;
    groups(diagnostics, spec);
    let mut lax: Vec<_> = spec.lax.iter().filter_map(|(line, it)| Some((line, it.as_ref()?))).collect();
    lax.sort_by_key(|(line, _)| **line);
    lax.dedup_by_key(|(line, _)| **line);
    for (_, Disagreement { input, message, .. }) in lax {
        let finding =
            problem.finding(Code::LaxValidator, &validators_path(problem), format!("accepts {input}: {message}"));
        diagnostics.add(finding.with_help("add the check to the validator, or correct the spec"));
    }
    let strict = |it: &Disagreement, what: &str| {
        let path = problem.programs.input_validator(it.validator.unwrap_or(0)).path();
        problem.finding(Code::StrictValidator, &path, format!("rejects {}, which {what}: {}", it.input, it.message))
    };
    if let Some(inside) = &spec.strict_inside {
        let help =
            "if the rule is right, add it to the spec where that can say it; generated inputs are filtered by it";
        diagnostics.add(strict(inside, "the spec allows").with_severity(Severity::Note).with_help(help));
    }
    for (bound, refused) in spec.strict_at.iter().filter_map(|(bound, it)| Some((bound, it.as_ref()?))) {
        diagnostics.add(strict(refused, &format!("is legal, and at the bound `{bound}`")));
    }
}

/// A group whose name is a slip would check nothing.
fn groups(diagnostics: &mut Diagnostics<'_>, spec: &SpecObservations) {
    let problem = diagnostics.problem;
    let Some(file) = &problem.programs.spec else { return };
    let subtasks = coverage::groups(problem, None);
    let subtasks: Vec<_> = subtasks.iter().map(String::as_str).collect();
    for (name, line) in &spec.groups {
        if problem.cases.iter().chain(&problem.unselected).all(|case| !case.settings.groups.contains(name)) {
            let message = format!("no case is in a subtask or a folder called `{name}`, so this group checks nothing");
            let help = nearest(name, &subtasks)
                .map_or("name it as the subtask is named, or add cases".into(), |it| format!("did you mean `{it}`?"));
            diagnostics.add(
                problem
                    .finding(Code::EmptyGroup, &file.source.path(), message)
                    .at_line(Some(*line as u64))
                    .with_help(help),
            );
        }
    }
}
