//! The cases that `gen` has work on, and where their files go.

use super::record::Record;
use crate::commands::selection::CasePattern;
use crate::model::{
    ANSWER, AnswerUse, CaseSettings, Data, GeneratedCase, INPUT, PICTURE_EXTENSIONS, Package, Problem, Source,
    TEXT_EXTENSIONS, TestCase,
};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Target<'a> {
    problem: &'a Problem,
    pub case: GeneratedCase,
    /// The setter's own input, which needs only an answer.
    pub stored_input: Option<Data>,
    /// The input must be valid under each of them.
    pub settings: Vec<Arc<CaseSettings>>,
}

/// What a program does for a case, which decides how it is built.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Generator,
    Solution,
    Tool,
}

impl Target<'_> {
    pub fn path(&self, extension: &str) -> PathBuf {
        self.problem.paths.in_data(&self.case.path(extension))
    }

    /// Of all the files that `gen` could have written for it.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        TEXT_EXTENSIONS.into_iter().chain(PICTURE_EXTENSIONS).map(|extension| self.path(extension))
    }

    /// Whether it has an input that must be valid.
    pub fn is_test_case(&self) -> bool {
        !self.case.is_declared && (self.case.input().is_some() || self.stored_input.is_some())
    }

    /// Whether a solution gives its answer, unless its generator does.
    pub fn needs_answer(&self) -> bool {
        let has_place = !self.problem.format.lists_cases() || self.case.paths.contains_key(ANSWER);
        let is_given = self.case.files.contains_key(ANSWER) || self.case.same_as.is_some();
        self.is_test_case() && has_place && !is_given && computes_answers(self.problem)
    }

    pub fn solution(&self) -> Option<&Source> {
        self.case.solution.as_ref().or(self.problem.programs.reference.as_ref()).filter(|_| self.needs_answer())
    }

    pub fn generator(&self) -> Option<&Source> {
        let recipe = self.case.recipe().filter(|it| it.from_spec.is_none() && self.case.same_as.is_none());
        recipe.map(|recipe| &recipe.generator)
    }
}

fn computes_answers(problem: &Problem) -> bool {
    match problem.kind.answer_use() {
        AnswerUse::Required => true,
        AnswerUse::Optional => problem.programs.reference.is_some(),
        AnswerUse::NotComputed => false,
    }
}

/// The cases and the files of settings that the package describes.
pub fn described(problem: &Problem) -> Vec<Target<'_>> {
    let known: HashMap<_, _> = problem.cases.iter().map(|case| (&case.name, case)).collect();
    let target = |case: &GeneratedCase| {
        let (mut case, known) = (case.clone(), known.get(&case.name));
        let mut settings = vec![known.map_or(&problem.case_settings, |it| &it.settings).clone()];
        if let Some(recipe) = case.recipe().filter(|_| problem.format.is_native()) {
            settings = problem.settings_in(&recipe.groups).into_iter().map(Arc::new).collect();
            known.into_iter().for_each(|known| keep_file_names(problem, known, &mut case));
        }
        Target { problem, case, stored_input: None, settings }
    };
    problem.generated.iter().filter(|case| !case.files.is_empty()).map(target).collect()
}

/// The other inputs, if they lack an answer or have one that `is_recorded`.
pub fn stored<'a>(problem: &'a Problem, described: &[Target], is_recorded: impl Fn(&Path) -> bool) -> Vec<Target<'a>> {
    let described = described.iter().filter(|it| it.case.input().is_some());
    let (names, inputs): (HashSet<_>, HashSet<_>) = described.map(|it| (&it.case.name, it.path(INPUT))).unzip();
    let listed: HashMap<_, _> = problem.generated.iter().map(|it| (&it.name, &it.paths)).collect();
    let needs_empty_answer = problem.conventions.needs_answer_files && !problem.kind.checks_output_files();
    let (mut targets, mut seen) = (Vec::<Target>::new(), HashMap::<_, usize>::new());
    for known in problem.cases.iter().filter(|case| !names.contains(&case.name)) {
        let Some(input) = known.input.path().filter(|input| !inputs.contains(*input)) else { continue };
        // A case of several subtasks is listed for each.
        if let Some(&first) = seen.get(input) {
            targets[first].settings.push(known.settings.clone());
            continue;
        }
        let mut case = GeneratedCase::new(&known.name, None);
        match listed.get(&known.name).filter(|_| problem.format.lists_cases()) {
            Some(paths) => case.paths.clone_from(paths),
            None => keep_file_names(problem, known, &mut case),
        }
        case.files.extend(needs_empty_answer.then(|| (ANSWER.into(), Data::of_text(""))));
        let target =
            Target { problem, case, stored_input: Some(known.input.clone()), settings: vec![known.settings.clone()] };
        if known.answer.is_none() || is_recorded(&target.path(ANSWER)) {
            seen.insert(input, targets.len());
            targets.push(target);
        }
    }
    targets
}

/// A case that exists under other file names keeps those names, so that it is not duplicated.
fn keep_file_names(problem: &Problem, known: &TestCase, case: &mut GeneratedCase) {
    let input = known.input.path().cloned();
    let beside = input.as_ref().filter(|it| it.extension().is_some_and(|end| end == INPUT));
    let answer = known.answer.as_ref().and_then(Data::path).cloned().or(beside.map(|it| it.with_extension(ANSWER)));
    for (extension, path) in [(INPUT, input), (ANSWER, answer)] {
        case.paths.extend(path.map(|path| (extension.into(), Record::name_of(problem, &path))));
    }
}

/// The names that `-t` selects, and those that they are links to. `None` without `-t`.
pub fn select(problem: &Problem, patterns: &mut [CasePattern]) -> Option<HashSet<String>> {
    patterns.first()?;
    let as_case = |it: &GeneratedCase| {
        TestCase::new(&it.name, Data::File(problem.paths.in_data(&it.path(INPUT))), problem.case_settings.clone())
    };
    let cases = problem.generated.iter().map(as_case).chain(problem.cases.iter().cloned()).collect();
    let package = Package { cases, format: problem.format, ..Package::default() };
    let mut names: HashSet<_> = patterns.iter_mut().flat_map(|pattern| pattern.select(&package)).collect();
    let links = problem.generated.iter().filter(|it| names.contains(&it.name));
    names.extend(Vec::from_iter(links.filter_map(|it| it.same_as.clone())));
    Some(names)
}
