//! Tells an editor at which lines of a program its compile errors, warnings and crashes are.

use crate::engine::ProblemContext;
use crate::exec::compile::{Place, SourceMap};
use crate::judging::compare::visible;
use crate::model::{CaseResult, Diagnostic, Event, Run, Severity, Source, Verdict};

/// One mistake can cause thousands of errors, and the first ones say what it is.
const MAX_DIAGNOSTICS: usize = 100;

pub fn announce(context: &ProblemContext<'_>, source: &Source, run: &Run) {
    if !context.engine.wants_results() {
        return;
    }
    let has_fault = run.verdict == Verdict::CompileError || !run.warnings.is_empty() || crashes(run).next().is_some();
    let map = has_fault.then(|| context.engine.compiler.source_map(source, &context.build_context(false))).flatten();
    let mut diagnostics = compile_errors(map.as_ref(), source, run);
    if let Some(map) = &map {
        let warnings = run.warnings.iter().filter_map(|warning| map.warning(warning));
        diagnostics.extend(warnings.map(|(place, text)| at(&place, Severity::Warning, text)));
        diagnostics.extend(crash_lines(map, run));
    }
    diagnostics.truncate(MAX_DIAGNOSTICS);
    context.engine.observe(Event::Diagnosed { program: run.program.clone(), diagnostics });
}

fn compile_errors(map: Option<&SourceMap>, source: &Source, run: &Run) -> Vec<Diagnostic> {
    let Some(message) = run.message.as_ref().filter(|_| run.verdict == Verdict::CompileError) else {
        return Vec::new();
    };
    let errors = map.map(|map| map.errors(message)).unwrap_or_default();
    if errors.is_empty() {
        let (path, message) = (source.path().display().to_string(), visible(message.as_bytes()));
        return vec![Diagnostic { severity: Severity::Error, path, line: None, message }];
    }
    let mut diagnostics = Vec::from_iter(errors.iter().map(|(place, text)| at(place, Severity::Error, text)));
    diagnostics.dedup();
    diagnostics
}

/// A stress test's doubtful crash is `UNCHECKED`, so it marks no line.
fn crashes(run: &Run) -> impl Iterator<Item = &CaseResult> {
    run.cases.iter().filter(|case| case.verdict == Verdict::RuntimeError)
}

/// Each line is reported with the first case that crashes there.
fn crash_lines(map: &SourceMap, run: &Run) -> Vec<Diagnostic> {
    let (mut places, mut diagnostics) = (Vec::new(), Vec::new());
    for case in crashes(run) {
        let Some(texts) = case.detail.as_ref().and_then(|detail| detail.texts.as_ref()) else { continue };
        let place = texts.sanitizer.iter().chain(&texts.stderr).find_map(|stderr| map.crash(&stderr.text));
        if let Some(place) = place.filter(|place| !places.contains(place)) {
            let hint = case.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default();
            diagnostics.push(at(
                &place,
                Severity::Error,
                &format!("RTE on case {}: {}{hint}", case.name, case.message),
            ));
            places.push(place);
        }
    }
    diagnostics
}

/// The path is relative where it can be, since an editor may know the current folder by the name of a link.
fn at(place: &Place, severity: Severity, message: &str) -> Diagnostic {
    let folder = std::env::current_dir().unwrap_or_default();
    let path = place.file.strip_prefix(folder).unwrap_or(&place.file).display().to_string();
    Diagnostic { severity, path, line: Some(place.line), message: visible(message.as_bytes()) }
}
