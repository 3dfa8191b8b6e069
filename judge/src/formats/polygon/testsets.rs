//! Test sets: their limits, their files, and the commands that stand in for files.

use super::groups::{self, Test};
use super::xml::Element;
use super::{Package, programs};
use crate::formats::subtasks::parse_points;
use crate::formats::walk::MAX_FILES;
use crate::formats::{Error, paths};
use crate::model::{
    CaseSettings, Data, GroupRules, Limits, Problem, Recipe, TestCase, TestGroup, Validation, ValidationCase,
    parse_duration, parse_size,
};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

pub fn read(package: &Package, judging: &Element, problem: &mut Problem) -> Result<(), Error> {
    let sets = judging.all("testset");
    let main = sets
        .iter()
        .find(|set| set.get("name") == Some("tests"))
        .copied()
        .map_or_else(|| judging.child("testset"), Ok)?;
    problem.limits = limits(main, problem.limits)?;
    // The main set comes last and alone carries points; the others, such as pretests, must only pass.
    let mut members = Vec::new();
    for set in sets.into_iter().filter(|set| !std::ptr::eq(*set, main)) {
        if limits(set, problem.limits)? != problem.limits {
            set.error("a test set with limits of its own is not supported, and is left out")
                .warn("unsupported-feature", problem);
            continue;
        }
        let start = problem.cases.len();
        let tests = tests(package, set, problem)?;
        problem.cases.extend(tests.into_iter().map(|test| test.case));
        if start < problem.cases.len() {
            members.push(TestGroup::of_cases("", start..problem.cases.len(), GroupRules::default()).into());
        }
    }
    let tests = tests(package, main, problem)?;
    groups::arrange(main, tests, members, problem)?;
    read_validator_tests(package, problem)
}

fn limits(set: &Element, mut limits: Limits) -> Result<Limits, Error> {
    if let Some(time) = set.find("time-limit") {
        limits.time = parse_duration(&format!("{}ms", time.text)).map_err(|why| time.error(why))?;
    }
    if let Some(memory) = set.find("memory-limit") {
        limits.memory = parse_size(&format!("{}B", memory.text)).map_err(|why| memory.error(why))?;
    }
    Ok(limits)
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &Element, number: usize) -> Result<String, Error> {
    let filled = pattern.text.split_once('%').and_then(|(front, rest)| {
        let (width, back) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { width.parse::<usize>().ok().filter(|width| *width < 20)? };
        Some(format!("{front}{number:0width$}{back}"))
    });
    filled.ok_or_else(|| pattern.error(format!("`{}` is not a pattern such as tests/%02d", pattern.text)))
}

fn tests<'a>(package: &Package, set: &'a Element, problem: &Problem) -> Result<Vec<Test<'a>>, Error> {
    let listed = set.all("tests/test");
    let count = match set.find("test-count") {
        Some(count) => count
            .text
            .parse()
            .ok()
            .filter(|n| *n <= MAX_FILES && (listed.is_empty() || *n == listed.len()))
            .ok_or_else(|| {
                count.error(format!("the test count is `{}`, but {} tests are listed", count.text, listed.len()))
            })?,
        None => listed.len(),
    };
    let mut settings = HashMap::new();
    let mut tests = Vec::new();
    for number in 1..=count {
        let element = listed.get(number - 1).copied().unwrap_or(set);
        let name = numbered(set.child("input-path-pattern")?, number)?;
        let path = package.path(&name, element)?;
        let input = match element.get("cmd") {
            Some(command) if !paths::present(&path) => Data::Generated(Box::new(recipe(package, command, element)?)),
            _ => Data::File(package.file(&name, element)?),
        };
        let mut answer = None;
        if let Some(pattern) = set.find("answer-path-pattern") {
            let written = numbered(pattern, number)?;
            if paths::present(&package.path(&written, pattern)?) {
                answer = Some(Data::File(package.file(&written, pattern)?));
            }
        }
        let group = element.get("group");
        let settings =
            settings.entry(group).or_insert_with(|| validator_settings(set.get("name"), group, problem)).clone();
        let name = name.strip_suffix(".in").unwrap_or(&name).to_owned();
        let points = element.get("points").map(parse_points).transpose().map_err(|why| element.error(why))?;
        tests.push(Test { case: TestCase { name, input, answer, answered_by: None, settings }, group, points });
    }
    Ok(tests)
}

/// testlib tells a validator which test set and group it is looking at.
fn validator_settings(set: Option<&str>, group: Option<&str>, problem: &Problem) -> Arc<CaseSettings> {
    let flags = [("--testset", set), ("--group", group)];
    let args: Vec<_> =
        flags.into_iter().filter_map(|(flag, value)| Some([flag, value?])).flatten().map(str::to_owned).collect();
    Arc::new(CaseSettings { validator_args: vec![args; problem.validators.len()], ..CaseSettings::default() })
}

fn recipe(package: &Package, command: &str, test: &Element) -> Result<Recipe, Error> {
    if test.get("from-file").is_some() {
        let message = "this test is missing, and generators that write several tests at once are not supported";
        return Err(test.error(message).help("download the full package"));
    }
    let mut words = shlex::split(command).unwrap_or_default().into_iter();
    let name = words.next().ok_or_else(|| test.error(format!("`{command}` is not a command")))?;
    let is_named = |executable: &&Element| {
        let path = Path::new(executable.find("source").and_then(|source| source.get("path")).unwrap_or_default());
        [path.file_stem(), path.file_name()].contains(&Some(name.trim_end_matches(".exe").as_ref()))
    };
    let executable = package.manifest.all("files/executables/executable").into_iter().find(is_named);
    let executable = executable
        .ok_or_else(|| test.error(format!("the package has neither this test nor its generator `{name}`")))?;
    Ok(Recipe { generator: programs::tool(package, executable)?, args: words.collect() })
}

fn read_validator_tests(package: &Package, problem: &mut Problem) -> Result<(), Error> {
    for set in package.manifest.all("assets/validators/validator/testset") {
        for (test, number) in
            set.all("tests/test").into_iter().zip(1..).filter(|(test, _)| test.get("verdict") == Some("invalid"))
        {
            let name = numbered(set.child("input-path-pattern")?, number)?;
            match package.file(&name, test) {
                Ok(path) => {
                    let settings = validator_settings(test.get("testset"), test.get("group"), problem);
                    let case = TestCase { name, input: Data::File(path), answer: None, answered_by: None, settings };
                    problem.validation_cases.push(ValidationCase { case, kind: Validation::InvalidInput });
                }
                Err(error) => error.warn("incomplete-case", problem),
            }
        }
    }
    Ok(())
}
