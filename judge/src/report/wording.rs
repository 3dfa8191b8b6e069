//! Phrases that several output formats share.

use super::mark::Mark;
use super::outline::{group_by, slowest_case};
use crate::commands::command_line;
use crate::judging::scoring::is_partial;
use crate::model::{
    CaseResult, ExtraReason, FailedTest, Finding, Limits, Points, Report, Run, Severity, Verdict, listed,
    show_duration, show_size,
};
use std::collections::{BTreeMap, BTreeSet};

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn seconds(ms: f64) -> String {
    let decimals = if ms < 100.0 {
        3
    } else if ms < 10_000.0 {
        2
    } else {
        1
    };
    format!("{:.decimals$} s", ms / 1000.0)
}

pub fn memory(kib: u64) -> String {
    show_size(kib.saturating_mul(1024))
}

/// `40/100`, or `40` with no maximum.
pub fn score(score: Option<f64>, most: Option<f64>) -> Option<String> {
    let show = |points: f64| format!("{points:.6}").trim_end_matches('0').trim_end_matches('.').to_owned();
    let most = most.filter(|most| most.is_finite()).map(|most| format!("/{}", show(most)));
    Some(show(score?) + &most.unwrap_or_default())
}

/// What the checker gave for a case, as in `3/5 points`.
pub fn points(case: &CaseResult) -> Option<String> {
    Some(match case.points? {
        Points::Score(points) => format!("{} points", score(Some(points), case.max_points)?),
        Points::Fraction(share) => format!("{}% of the points", score(Some(100.0 * share), None)?),
    })
}

/// `2 s, 256 MiB`, or nothing if the run has no limits.
pub fn limits(run: &Run) -> Option<String> {
    (run.time_limit_ms > 0.0)
        .then(|| format!("{} s, {}", run.time_limit_ms.round() / 1000.0, memory(run.memory_limit_kib)))
}

pub fn time_and_memory(limits: &Limits) -> String {
    format!("{}, {}", show_duration(limits.time), show_size(limits.memory))
}

/// The limits of several runs. Limits that differ each follow their languages.
pub fn all_limits(runs: &[&Run]) -> Option<String> {
    let groups = group_by(runs.iter().filter_map(|run| Some((limits(run)?, run.language.as_ref()))), |it| it.0.clone());
    let with_languages = |group: &Vec<(String, Option<&String>)>| {
        let languages: BTreeSet<_> = group.iter().map(|it| it.1.map_or("others", String::as_str)).collect();
        format!("{}: {}", listed(languages), group[0].0)
    };
    match &groups[..] {
        [] | [_] => runs.iter().find_map(|run| limits(run)),
        _ => Some(groups.iter().map(with_languages).collect::<Vec<_>>().join("; ")),
    }
}

/// `3 WA, 1 TLE`.
pub fn verdicts(all: impl Iterator<Item = impl Into<Mark>>) -> String {
    let mut counts = BTreeMap::<Mark, usize>::new();
    all.for_each(|verdict| *counts.entry(verdict.into()).or_default() += 1);
    counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect::<Vec<_>>().join(", ")
}

/// `58 passed, 6 failed (6 WA), 1 skipped`.
pub fn tally(run: &Run) -> String {
    let all = || run.cases.iter().map(|case| case.verdict);
    let with = |wanted| all().filter(|&verdict| verdict == wanted).count();
    if with(Verdict::Skipped) == run.cases.len() {
        return if run.verdict == Verdict::CompileError { "did not compile" } else { "no case was run" }.to_owned();
    }
    let failures = || all().filter(|verdict| verdict.is_failure());
    let others = [
        (failures().count(), format!("failed ({})", verdicts(failures()))),
        (with(Verdict::Unchecked), "unchecked".to_owned()),
        (with(Verdict::Skipped), "skipped".to_owned()),
    ];
    let others = others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}"));
    let partial = match run.cases.iter().filter(|case| is_partial(run, case)).count() {
        0 => String::new(),
        count => format!(" ({count} for only part of the points)"),
    };
    format!("{} passed{partial}{}", with(Verdict::Accepted), others.collect::<String>())
}

/// The score, the tally and the slowest case.
pub fn result_of(run: &Run) -> String {
    let score = score(run.score, run.max_score).map(|score| format!("score {score}"));
    let slowest = slowest_case(run).map(|case| format!("slowest {} on {}", seconds(case.cpu_ms), case.name));
    Vec::from_iter(score.into_iter().chain([tally(run)]).chain(slowest)).join(" · ")
}

/// `1 error, 0 warnings, 2 not checked`.
pub fn finding_counts(report: &Report) -> String {
    let with = |severity| report.findings.iter().filter(|finding| finding.severity == severity).count();
    let counts = format!("{}, {}", count(with(Severity::Error), "error"), count(with(Severity::Warning), "warning"));
    match report.not_checked.len() {
        0 => counts,
        skipped => format!("{counts}, {skipped} not checked"),
    }
}

pub fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

/// `path:line`.
pub fn place(finding: &Finding) -> String {
    finding.line.map_or_else(|| finding.path.clone(), |line| format!("{}:{line}", finding.path))
}

/// The command that judges this one case again.
pub fn again(run: &Run, case: &CaseResult) -> Option<String> {
    Some(format!("{} {}", run.again.as_ref()?, command_line::case_option(&case.name)))
}

/// Whether a submission met its label. Empty if it has none.
pub fn label_result(run: &Run) -> &'static str {
    match run.meets_label {
        Some(true) => "met",
        Some(false) => "NOT MET",
        None if run.label.is_some() => "?",
        None => "",
    }
}

pub fn extra_reason(reason: ExtraReason) -> &'static str {
    match reason {
        ExtraReason::Boundary => "at a boundary",
        ExtraReason::Answer => "with a new kind of answer",
        ExtraReason::Kills => "with a new set of killed mutants",
        ExtraReason::Slow => "slow for an accepted submission",
        ExtraReason::Attack => "with a standard attack",
        ExtraReason::Variety => "for variety",
        ExtraReason::FullSize => "large",
    }
}

/// Who wrote a line of a transcript, padded to one width, and the line without its mark.
pub fn sender(line: &str) -> (&'static str, &str) {
    line.strip_prefix("> ")
        .map_or(("interactor ", line.strip_prefix("< ").unwrap_or(line)), |line| ("   program ", line))
}

pub fn failed_test(test: &FailedTest) -> String {
    format!("failed test {} of {}", test.number, test.of)
}

pub fn hints(case: &CaseResult) -> impl Iterator<Item = &str> {
    let failed_test = case.detail.as_ref().and_then(|detail| detail.failed_test.as_ref());
    let passes_alone = failed_test.is_some_and(|test| test.passes_alone);
    let leftover = passes_alone.then_some("that test passes alone; does the program reset everything between tests?");
    case.hint.as_deref().into_iter().chain(leftover)
}

pub fn cached<'a>(runs: impl IntoIterator<Item = &'a Run>) -> String {
    match runs.into_iter().flat_map(|run| &run.cases).filter(|case| case.cached).count() {
        0 => String::new(),
        cached => format!(" · {} cached", count(cached, "result")),
    }
}
