//! The bytes of the case files: how they were saved, and which are copies.

use super::diagnostics::Diagnostics;
use crate::commands::verify::inspection::{FileSummary, Inspection};
use crate::commands::verify::observations::DataObservations;
use crate::model::{Code, Problem, Severity};
use crate::text::{Encoding, TextIssues};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub fn check(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let problem = diagnostics.problem;
    let errors = diagnostics.report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let has_error: HashSet<_> = errors.map(|finding| PathBuf::from(&finding.path)).collect();
    // A case of several subtasks is listed for each.
    let mut seen = HashSet::new();
    for (index, inspection) in
        data.readable().filter(|(index, _)| seen.insert(problem.input_of(&problem.cases[*index])))
    {
        let case = &problem.cases[index];
        let input = (&case.input, &inspection.input, consequence(problem, data, index, inspection));
        let answer = case.answer.as_ref().zip(inspection.answer.as_ref()).map(|(data, summary)| (data, summary, None));
        for (data, summary, consequence) in [input].into_iter().chain(answer) {
            let path = problem.file_of(case, data);
            // A file with an error must be rewritten anyway.
            if consequence.is_some() || !has_error.contains(&problem.paths.shown(&path)) {
                check_text(diagnostics, &path, summary, consequence);
            }
        }
    }
    duplicates(diagnostics, data);
}

/// What goes wrong with an input as it was saved, and not with the clean text.
fn consequence(problem: &Problem, data: &DataObservations, case: usize, inspection: &Inspection) -> Option<String> {
    match inspection.strict_validator {
        Some(validator) => Some(format!("{} rejects it", problem.programs.input_validator(validator).name)),
        None => data.failures_as_saved.get(&case).map(|(program, verdict)| format!("{program} gets {verdict}")),
    }
}

fn check_text(diagnostics: &mut Diagnostics<'_>, path: &Path, summary: &FileSummary, consequence: Option<String>) {
    let (problem, issues @ TextIssues { encoding, crlf, bare_cr, .. }) = (diagnostics.problem, summary.issues);
    if !issues.is_clean() {
        let code = match encoding {
            Encoding::Plain if crlf || bare_cr => Code::LineEnds,
            Encoding::Plain => Code::NoFinalNewline,
            _ => Code::Encoding,
        };
        let severity = if consequence.is_some() || bare_cr { Severity::Error } else { code.severity() };
        let consequence = consequence.map(|it| format!(", and because of that {it}")).unwrap_or_default();
        let message = format!("is saved with {}{consequence}", issues.names().join(", "));
        diagnostics.add(problem.finding(code, path, message).with_severity(severity));
    }
    if summary.trailing_space.is_some() {
        let finding = problem.finding(Code::TrailingSpace, path, "has a space or a tab at the end of a line");
        diagnostics.add(finding.at_line(summary.trailing_space));
    }
}

fn duplicates(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let problem = diagnostics.problem;
    // An interactor, or the checker of a multi-pass problem, may keep part of a case in the answer file.
    let answer_counts = !problem.kind.checks_output_files();
    let mut seen: HashMap<_, Vec<(usize, &Inspection)>> = HashMap::new();
    let included: HashSet<_> = problem.generated.iter().filter(|it| it.same_as.is_some()).map(|it| &it.name).collect();
    for this @ (index, inspection) in
        data.readable().filter(|(index, _)| !included.contains(&problem.cases[*index].name))
    {
        let case = &problem.cases[index];
        let answer = inspection.answer.as_ref().map(|answer| answer.digest).filter(|_| answer_counts);
        let equal =
            seen.entry((inspection.input.digest, answer, &case.settings.args, &case.settings.files)).or_default();
        if let Some((earlier, _)) = equal.iter().find(|earlier| !is_deliberate(problem, **earlier, this)) {
            let message = format!("is the same input as {}", problem.cases[*earlier].name);
            diagnostics.add(problem.finding(Code::DuplicateInput, &problem.input_of(case), message));
        }
        equal.push(this);
    }
}

/// Where groups are scored, each needs its own copy of a case, and a zip has no other way to share one.
fn is_deliberate(problem: &Problem, (a, first): (usize, &Inspection), (b, second): (usize, &Inspection)) -> bool {
    let in_other_folder = Path::new(&problem.cases[a].name).parent() != Path::new(&problem.cases[b].name).parent();
    let is_link = in_other_folder && first.input_id.is_some() && first.input_id == second.input_id;
    let root = &problem.scoring.root;
    let is_scored = root.is_scored() || !problem.has_all_cases();
    is_link || (is_scored && (in_other_folder || root.innermost(a).span() != root.innermost(b).span()))
}
