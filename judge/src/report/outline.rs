//! A report arranged for display: by problem, with cases in columns and similar findings together.

use crate::model::{CaseResult, Finding, ListedProblem, NotChecked, ProblemSummary, Report, Run, Verdict};
use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;

/// A finding's path keeps a problem's folder of up to this length, so that an editor can open it.
pub const MAX_FOLDER: usize = 24;

/// Groups items by key, in the order in which the keys first appear.
pub fn group_by<T, K: Eq + Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<T>>::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}

/// The part of a report about one problem.
pub struct Section<'a> {
    pub problem: &'a str,
    /// The problem's letter in its contest.
    pub label: Option<&'a str>,
    pub summary: Option<&'a ProblemSummary>,
    pub runs: Vec<&'a Run>,
    pub findings: Vec<&'a Finding>,
    pub not_checked: Vec<&'a NotChecked>,
}

impl<'a> Section<'a> {
    /// Such as `A. Two Sums (sums)`. The name is left out if it only repeats the title or the label.
    pub fn title(&self) -> String {
        let is_name = |text: &str| text.eq_ignore_ascii_case(self.problem);
        let title = match self.summary.and_then(|it| it.title.as_ref()) {
            Some(title) if is_name(title) || self.label.is_some_and(is_name) => title.clone(),
            Some(title) => format!("{title} ({})", self.problem),
            None => self.problem.to_owned(),
        };
        match self.label {
            Some(label) if !label.is_empty() && label != title => format!("{label}. {title}"),
            _ => title,
        }
    }

    /// The subtasks if there are any, and else the folders. Each comes with its number of consecutive cases.
    pub fn case_groups(&self, grid: &Grid<'a>) -> Vec<(&'a str, usize)> {
        let groups = self.summary.map_or(&[][..], |it| &it.groups);
        match groups.iter().try_fold(0usize, |sum, (_, count)| sum.checked_add(*count)) == Some(grid.cases.len()) {
            true => groups.iter().map(|(name, count)| (name.strip_prefix("secret/").unwrap_or(name), *count)).collect(),
            false => grid.folders(),
        }
    }

    /// The folder prefix that all the program names share, with its final slash. Empty for a single program.
    pub fn shared_folder(&self) -> &'a str {
        let [first, _, ..] = self.runs[..] else { return "" };
        let mut folders = first.program.trim_end_matches('/').rmatch_indices('/').map(|(at, _)| &first.program[..=at]);
        let holds = |folder: &str, run: &Run| run.program.len() > folder.len() && run.program.starts_with(folder);
        folders.find(|folder| self.runs.iter().all(|run| holds(folder, run))).unwrap_or("")
    }

    /// A program's name without the shared folder.
    pub fn short_name(&self, run: &'a Run) -> &'a str {
        &run.program[self.shared_folder().len()..]
    }
}

pub fn sections(report: &Report) -> Vec<Section<'_>> {
    let names = (report.problems.iter().map(|problem| &problem.name))
        .chain(report.runs.iter().map(|run| &run.problem))
        .chain(report.findings.iter().map(|finding| &finding.problem))
        .chain(report.not_checked.iter().map(|skipped| &skipped.problem))
        .chain(report.bounds.iter().map(|bound| &bound.problem))
        .chain(report.stress.iter().map(|stress| &stress.problem))
        .chain(report.audits.iter().map(|audit| &audit.problem));
    let mut by_problem = group_by(names, |&name| name);
    by_problem.sort_by_key(|same| ListedProblem::place_of(same[0], &report.lineup));
    let sections = by_problem.into_iter().map(|same| Section {
        problem: same[0],
        label: report.lineup.iter().find(|listed| listed.problem == *same[0]).map(|listed| listed.label.as_str()),
        summary: report.problems.iter().find(|problem| problem.name == *same[0]),
        runs: report.runs.iter().filter(|run| run.problem == *same[0]).collect(),
        findings: report.findings.iter().filter(|finding| finding.problem == *same[0]).collect(),
        not_checked: report.not_checked.iter().filter(|skipped| skipped.problem == *same[0]).collect(),
    });
    sections.collect()
}

/// The same with each finding's path relative to its problem's folder or data, where that saves more than `saving` bytes.
pub fn with_short_paths(report: &Report, saving: usize) -> Cow<'_, Report> {
    let mut short = Cow::Borrowed(report);
    for (at, finding) in report.findings.iter().enumerate() {
        let Some(problem) = report.problems.iter().find(|it| it.name == finding.problem) else { continue };
        let below =
            |folder: &&String| Some((folder.len(), Path::new(&finding.path).strip_prefix(folder).ok()?.to_str()?));
        let found = [&problem.folder, &problem.data].iter().find_map(below);
        if let Some((_, rest)) = found.filter(|(length, _)| *length > saving) {
            short.to_mut().findings[at].path = if rest.is_empty() { &problem.name } else { rest }.to_owned();
        }
    }
    short
}

/// Groups findings by severity, problem and code, errors first.
pub fn causes<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Vec<&'a Finding>> {
    let mut causes = group_by(findings, |&finding| (finding.severity as u8, &finding.problem, &finding.code));
    causes.sort_by_key(|like| like[0].severity);
    causes
}

/// A matrix of programs and cases. A program that did not compile may have no cases.
pub struct Grid<'a> {
    pub cases: Vec<&'a str>,
    pub rows: Vec<Vec<Option<&'a CaseResult>>>,
}

impl<'a> Grid<'a> {
    pub fn of(runs: &[&'a Run]) -> Self {
        let fullest = runs.iter().max_by_key(|run| run.cases.len());
        let names = fullest.into_iter().chain(runs).flat_map(|run| &run.cases).map(|case| case.name.as_str());
        let cases: Vec<_> = group_by(names, |&name| name).iter().map(|same| same[0]).collect();
        let row = |run: &&'a Run| {
            let by_name: HashMap<_, _> = run.cases.iter().map(|case| (case.name.as_str(), case)).collect();
            cases.iter().map(|name| by_name.get(name).copied()).collect()
        };
        Self { rows: runs.iter().map(row).collect(), cases }
    }

    /// For each sequence of consecutive cases in one folder: the folder's own name and the number of cases.
    fn folders(&self) -> Vec<(&'a str, usize)> {
        let folder = |name: &'a str| name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let runs = self.cases.chunk_by(|a, b| folder(a) == folder(b));
        runs.map(|names| (folder(names[0]).rsplit('/').next().unwrap_or(""), names.len())).collect()
    }
}

/// The case that explains a program's verdict.
pub fn deciding_case(run: &Run) -> Option<&CaseResult> {
    let same = run.cases.iter().find(|case| case.verdict == run.verdict && case.verdict != Verdict::Skipped);
    same.filter(|case| case.verdict != Verdict::Accepted)
        .or_else(|| run.cases.iter().find(|case| case.verdict.is_failure()))
}

pub fn slowest_case(run: &Run) -> Option<&CaseResult> {
    run.cases.iter().filter(|case| case.verdict != Verdict::Skipped).max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
}
