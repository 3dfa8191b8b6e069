//! Which cases `-t` selects.

use super::named::is_same_file;
use crate::error::Error;
use crate::formats::answer_beside;
use crate::model::{
    Aggregation, CaseSettings, Data, Format, Grading, GroupRules, Package, Problem, TestCase, TestGroup,
};
use globset::{GlobBuilder, GlobSet};
use std::path::{Path, PathBuf};

/// One value of `-t`: a case's name or file, a glob, a group's name, or the start or the end of some names.
pub struct CasePattern<'a> {
    text: &'a str,
    globs: GlobSet,
    file: Option<&'a Path>,
    /// Set if `file` is named like an input: the answer beside it, if there is one.
    answer: Option<Option<PathBuf>>,
    has_matched: bool,
}

impl<'a> CasePattern<'a> {
    pub fn new(text: &'a str) -> Result<Self, Error> {
        let below = format!("{}/*", text.trim_end_matches('/'));
        let build = || GlobSet::new([GlobBuilder::new(text).build()?, GlobBuilder::new(&below).build()?]);
        let globs = build().map_err(|error| Error::Usage(format!("-t {text}: {}", error.kind())))?;
        let file = Some(Path::new(text)).filter(|it| it.is_file());
        Ok(Self { text, globs, file, answer: file.and_then(answer_beside), has_matched: false })
    }

    /// The names of the cases that it selects. Looser readings count only if no stricter one selects a case.
    pub fn select(&mut self, package: &Package) -> Vec<String> {
        let lower = self.text.to_lowercase();
        let is_exact = |case: &TestCase| {
            case.name == self.text || self.file.is_some_and(|file| case.files().any(|own| is_same_file(own, file)))
        };
        let has_exact = package.cases.iter().any(is_exact);
        let is_start = |case: &TestCase| {
            let name = case.name.to_lowercase();
            let mut parts = name.match_indices('/').map(|(at, _)| &name[at + 1..]).chain([&*name]);
            parts.any(|part| part.strip_prefix(&lower).is_some_and(|rest| is_boundary(&lower, rest)))
        };
        // In a plain folder, `-t a` stands for `a/1` and `a_2` alike.
        let takes_starts =
            package.format == Format::Plain && !has_exact && !lower.starts_with(|c: char| c.is_ascii_digit());
        let is_named =
            |case: &TestCase| is_exact(case) || self.globs.is_match(&case.name) || takes_starts && is_start(case);
        let is_like = |case: &TestCase| {
            let name = case.name.to_lowercase();
            let has_file = |path: &Path| Path::new(&path.to_string_lossy().to_lowercase()).ends_with(&lower);
            let is_end =
                name.strip_suffix(&lower).is_some_and(|front| is_boundary(front.trim_end_matches('0'), &lower));
            self.answer.is_none()
                && (is_start(case)
                    || is_end
                    || [&name, name.rsplit('/').next().unwrap_or_default()].iter().any(|it| self.globs.is_match(it))
                    || case.files().any(|it| has_file(it)))
        };
        let is_chosen = |case: &TestCase| is_exact(case) || !package.choice.left_out.contains(&case.name);
        let readings: [&dyn Fn(&TestCase) -> bool; 4] =
            [&|it| is_chosen(it) && is_named(it), &|it| is_chosen(it) && is_like(it), &is_named, &is_like];
        let names = |reading: &dyn Fn(&TestCase) -> bool| {
            Vec::from_iter(package.cases.iter().filter(|case| reading(case)).map(|case| case.name.clone()))
        };
        let selected = readings.into_iter().map(names).find(|names| !names.is_empty()).unwrap_or_default();
        self.has_matched |= !selected.is_empty();
        selected
    }

    /// An input that is not in the data, such as one that a search found, becomes a case.
    pub fn add_file_to(&mut self, problem: &mut Problem) {
        let Some((file, answer)) = self.file.zip(self.answer.clone()) else { return };
        if !problem.cases.iter().any(|case| case.input.path().is_some_and(|own| is_same_file(own, file))) {
            add_case(problem, self.text, Data::File(file.into()), answer.map(Data::File));
            self.has_matched = true;
        }
    }

    /// A pattern that matches nothing is more likely a typo than a wish to check less.
    pub fn check_matched(&self, problems: &[Problem]) -> Result<(), Error> {
        let cases = problems.iter().flat_map(|problem| problem.cases.iter().chain(&problem.unselected));
        let examples = cases.take(3).map(|case| case.name.as_str()).collect::<Vec<_>>().join(", ");
        let help = match examples.is_empty() {
            true => "there are no cases here".to_owned(),
            false => format!("`judge list` shows their names, such as {examples}"),
        };
        if self.has_matched { Ok(()) } else { Err(Error::Usage(format!("no case matches -t {}; {help}", self.text))) }
    }
}

/// Whether a word or a number ends where these two texts meet.
fn is_boundary(before: &str, after: &str) -> bool {
    let is_same_kind =
        |(a, b): (char, char)| a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric();
    !before.chars().next_back().zip(after.chars().next()).is_some_and(is_same_kind)
}

/// Adds a case outside all groups.
pub fn add_case(problem: &mut Problem, name: &str, input: Data, answer: Option<Data>) {
    // Selecting a case beside a new one chooses the subtask whose settings and points apply.
    let last = problem.cases.last().or(problem.unselected.last()).map_or(&problem.case_settings, |case| &case.settings);
    let settings = CaseSettings { groups: Vec::new(), ..CaseSettings::clone(last) };
    let worth = problem.cases.len().checked_sub(1).and_then(|last| problem.scoring.root.innermost(last).case_worth());
    let grading =
        if worth.is_some() { Grading::Points { aggregation: Aggregation::Min, worth } } else { Grading::Unscored };
    let rules = GroupRules { grading, ..GroupRules::default() };
    let own = TestGroup::of_cases("", problem.cases.len()..problem.cases.len() + 1, rules);
    problem.scoring.root.rules = GroupRules::default();
    problem.scoring.root.members.push(own.into());
    problem.cases.push(TestCase { answer, ..TestCase::new(name, input, settings.into()) });
}
