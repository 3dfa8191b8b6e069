//! Test sets: their limits, their files, and the commands that generate missing files.

use super::groups::{self, Test};
use super::manifest::Manifest;
use super::programs;
use super::xml::Element;
use crate::error::FileError;
use crate::formats::paths;
use crate::formats::subtasks::parse_points;
use crate::formats::walk::MAX_FILES;
use crate::model::{
    ANSWER, CaseSettings, Code, Data, GeneratedCase, GeneratorOutput, GroupRules, INPUT, Limits, Package, Recipe,
    TestCase, TestGroup, parse_duration, parse_size, seeded_commands,
};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

pub fn read(manifest: &Manifest, judging: Element, package: &mut Package) -> Result<(), FileError> {
    let sets = judging.all("testset");
    let main = sets
        .iter()
        .find(|set| set.get("name") == Some("tests"))
        .copied()
        .map_or_else(|| judging.child("testset"), Ok)?;
    let main_limits = limits(main, package.conventions.default_limits)?;
    package.stated.time_limit = main.find("time-limit").map(|_| main_limits.time);
    package.stated.memory_limit = main.find("memory-limit").map(|_| main_limits.memory);
    // The main set comes last, and only it has points; the others, such as pretests, just have to pass.
    let mut members = Vec::new();
    for set in sets.into_iter().filter(|set| *set != main) {
        if limits(set, main_limits)? != main_limits {
            set.error("a test set with limits of its own is not supported, and is left out")
                .warn(Code::UnsupportedFeature, package);
            continue;
        }
        let start = package.cases.len();
        let tests = tests(manifest, set, package)?;
        package.cases.extend(tests.into_iter().map(|test| test.case));
        if start < package.cases.len() {
            members.push(TestGroup::of_cases("", start..package.cases.len(), GroupRules::default()).into());
        }
    }
    let tests = tests(manifest, main, package)?;
    // testlib takes its seed from all the arguments, so one more gives another input.
    let recipes = package.generated.iter().filter_map(GeneratedCase::recipe);
    let single = recipes.filter(|recipe| recipe.output == GeneratorOutput::Stdout);
    let seeded: Vec<_> = single.map(|recipe| Recipe::seeded(recipe.generator.clone(), &recipe.args)).collect();
    package.programs.stress = seeded_commands(&seeded);
    groups::arrange(main, tests, members, package)
}

fn limits(set: Element, mut limits: Limits) -> Result<Limits, FileError> {
    if let Some(time) = set.find("time-limit") {
        limits.time = parse_duration(&format!("{}ms", time.text())).map_err(|why| time.error(why))?;
    }
    if let Some(memory) = set.find("memory-limit") {
        limits.memory = parse_size(&format!("{}B", memory.text())).map_err(|why| memory.error(why))?;
    }
    Ok(limits)
}

/// Fills in a pattern such as `tests/%02d.a`.
pub fn numbered(pattern: Element, number: usize) -> Result<String, FileError> {
    let filled = pattern.text().split_once('%').and_then(|(front, rest)| {
        let (width, back) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { width.parse::<usize>().ok().filter(|width| *width < 20)? };
        Some(format!("{front}{number:0width$}{back}"))
    });
    filled.ok_or_else(|| pattern.error(format!("`{}` is not a pattern such as tests/%02d", pattern.text())))
}

fn tests<'a>(manifest: &Manifest, set: Element<'a>, package: &mut Package) -> Result<Vec<Test<'a>>, FileError> {
    let listed = set.all("tests/test");
    let count = match set.find("test-count") {
        Some(count) => count
            .text()
            .parse()
            .ok()
            .filter(|n| *n <= MAX_FILES && (listed.is_empty() || *n == listed.len()))
            .ok_or_else(|| {
                count.error(format!("the test count is `{}`, but {} tests are listed", count.text(), listed.len()))
            })?,
        None => listed.len(),
    };
    let mut settings = HashMap::new();
    let mut tests = Vec::new();
    for number in 1..=count {
        let element = listed.get(number - 1).copied().unwrap_or(set);
        let name = numbered(set.child("input-path-pattern")?, number)?;
        let path = manifest.path(&name, element)?;
        let recipe = element.get("cmd").map(|command| recipe(manifest, command, element).map(Data::from));
        let input = match recipe.clone() {
            Some(recipe) if !paths::present(&path) => recipe?,
            _ => Data::File(manifest.file(&name, element)?),
        };
        let (mut answer, mut written) = (None, vec![(INPUT, name.clone())]);
        if let Some(pattern) = set.find("answer-path-pattern") {
            let name = numbered(pattern, number)?;
            if paths::present(&manifest.path(&name, pattern)?) {
                answer = Some(Data::File(manifest.file(&name, pattern)?));
            }
            written.push((ANSWER, name));
        }
        let group = element.get("group");
        let settings =
            settings.entry(group).or_insert_with(|| validator_settings(set.get("name"), group, package)).clone();
        let name = name.strip_suffix(".in").unwrap_or(&name).to_owned();
        let paths = written.into_iter().map(|(extension, path)| (extension.into(), path.replace('\\', "/"))).collect();
        package.generated.push(GeneratedCase { paths, ..GeneratedCase::new(&name, recipe.and_then(Result::ok)) });
        let points = element.get("points").map(parse_points).transpose().map_err(|why| element.error(why))?;
        let is_sample = element.get("sample") == Some("true");
        tests.push(Test {
            case: TestCase { answer, is_sample, ..TestCase::new(name, input, settings) },
            group,
            points,
        });
    }
    Ok(tests)
}

/// testlib passes the test set and the group to a validator as arguments.
pub fn validator_settings(set: Option<&str>, group: Option<&str>, package: &Package) -> Arc<CaseSettings> {
    let flags = [("--testset", set), ("--group", group)];
    let args: Vec<_> =
        flags.into_iter().filter_map(|(flag, value)| Some([flag, value?])).flatten().map(str::to_owned).collect();
    Arc::new(CaseSettings { validator_args: vec![args; package.programs.validators.len()], ..CaseSettings::default() })
}

fn recipe(manifest: &Manifest, command: &str, test: Element) -> Result<Recipe, FileError> {
    let mut words = split_command(command).into_iter();
    let name = words.next().ok_or_else(|| test.error(format!("`{command}` is not a command")))?;
    let is_named = |executable: &Element| {
        let path = Path::new(executable.find("source").and_then(|source| source.get("path")).unwrap_or_default());
        [path.file_stem(), path.file_name()].contains(&Some(name.trim_end_matches(".exe").as_ref()))
    };
    let executable = manifest.xml.all("files/executables/executable").into_iter().find(is_named);
    let executable = executable
        .ok_or_else(|| test.error(format!("the package has neither this test nor its generator `{name}`")))?;
    let output = test.get("from-file").map_or(GeneratorOutput::Stdout, |name| GeneratorOutput::File(name.into()));
    Ok(Recipe { output, ..Recipe::new(programs::tool(manifest, executable)?, words.collect()) })
}

/// No shell reads a generator's command: only spaces and double quotes are special.
fn split_command(command: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = command.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}
