//! Tests each reader's output, and that damaged manifests and zips give an error or a valid problem, never a panic.

use super::*;
use crate::judging::scoring::{NO_GRADER, grade};
use crate::model::{CaseResult, Member, Problem, Run, Settings, TestGroup, Verdict};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use std::fs;
use std::io::{Cursor, Write};

const NATIVE: &str = r#"format = 1
time_limit = "1.5s"
tolerance = 1e-6
generator = { path = "a.py", language = "python3" }
stress = ["small 3", { generator = "a.py", args = "{{n}}" }]
limits.python.time_limit = "2x+1s"
[constants]
n = 5
[submissions."accepted/*"]
score = [90, 100]
groups = { a = "AC", b = 70 }
[generated]
"secret/b/r" = { args = "random 5", seeds = [1, 2] }
[groups.a]
points = 30
validator_args = "{{n}}"
[groups.b]
cases = ["secret/{b,c}/*"]
points = 70
requires = ["a"]
"#;
const LEGACY: &str = "type: scoring\nvalidator_flags: float_tolerance 1e-6\nlimits: &l\n  memory: 64\n  time_multiplier: 3\ngrading:\n  objective: min\nsource: *l\n";
const GRADED: &str = "on_reject: continue\nrange: 0 100\naccept_score: 50\ngrader_flags: min first_error\ninput_validator_flags: {name: v, flags: n=1}\n";
const CURRENT: &str = "problem_format_version: 2025-09\ntype: [scoring]\nlimits:\n  time_limit: 1.5\n  time_multipliers: {ac_to_time_limit: 2}\nconstants:\n  n: {value: 70, tex: x}\n";
const GROUP: &str = "max_score: {{n}}\nscore_aggregation: min\nrequire_pass: [sample, secret/a]\nargs: [x, '1']\noutput_validator_args: [case_sensitive]\n";
const LABELS: &str = "accepted:\n  permitted: [AC]\n'*/{a,b}.py':\n  score: [1, 100]\n  message: hi\n  secret/*:\n    use_for_time_limit: lower\n";
const POLYGON: &str = r#"<?xml version="1.0"?>
<problem><judging input-file="in.txt"><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
<input-path-pattern>data/sample/%d.in</input-path-pattern><answer-path-pattern>data/sample/%01d.ans</answer-path-pattern>
<tests><test method="manual" group="b" points="1"/><test cmd="a 1 &quot;x&quot;" group="a" points="2"/></tests>
<groups><group name="a" points="2" points-policy="complete-group"/>
<group name="b"><dependencies><dependency group="a"/></dependencies></group></groups>
</testset></judging><files><executables><executable><source path="a.py" type="python.3"/></executable></executables></files>
<assets><checker><source path="a.py"/></checker><solutions><solution tag="main"><source path="a.py"/></solution></solutions></assets>
</problem>"#;

const GENERATORS: &str = "solution: /submissions/accepted/a.py\nretries: 2\ndata:\n  secret:\n    data:\n      - g:\n          test_group.yaml: {args: [x]}\n          data:\n            - r: {generate: 'a.py {seed:1} {count}', count: 2..=3}\n            - l: {in: '1', in.statement: {link: in}}\n      - h: {include: [g]}\n";
const INFO: &str = "timelimit = 5.0\nchecker = 'a.py'\n[[tests]]\nname = 'a.py'\nnumber = 2\n[[solutions]]\nname = 'correct.cpp'\nallow_tle = true\n[params]\nN = 1_000\n";

const TASK: &str = "name: a\ntime_limit: 1.5\nmemory_limit: 64\ninfile: ''\nscore_type: GroupMin\nscore_type_parameters: [[0, 1], [100, '00[01]']]\n";
const GEN: &str = "#ST: 0\n#STNAME: a\n#COPY: data/sample/1.in\n#ST: 100\n#STDEP: a *\n1 2 # c\n";

const PACKAGES: [&[(&str, &str)]; 8] = [
    &[("task.yaml", TASK), ("gen/GEN", GEN), ("gen/generator.py", ""), ("sol/a.py", "# @check-zero: a sub*?\n")],
    &[("problem.yaml", ""), ("generators/generators.yaml", GENERATORS)],
    &[("info.toml", INFO), ("hash.json", r#"{"a_00.in": "00"}"#)],
    &[("problem.toml", NATIVE)],
    &[("problem.yaml", LEGACY), ("data/secret/testdata.yaml", GRADED)],
    &[
        ("problem.yaml", CURRENT),
        ("data/secret/a/test_group.yaml", "max_score: 30\n"),
        ("data/secret/b/test_group.yaml", GROUP),
        ("submissions/submissions.yaml", LABELS),
    ],
    &[("domjudge-problem.ini", "timelimit='2'\n"), (".timelimit", "1.5\n")],
    &[("problem.xml", POLYGON)],
];
const SHARED: [&str; 9] = [
    "a.py",
    "generators/a.py",
    "gen/a.py",
    "sol/correct.cpp",
    "submissions/accepted/a.py",
    "data/sample/1.in",
    "data/sample/1.ans",
    "data/secret/a/1.in",
    "data/secret/b/1.in",
];

/// Each edit replaces a range of the text with one of these.
const FRAGMENTS: [&str; 24] = [
    "",
    "",
    "",
    "\n",
    "  ",
    "-1",
    "0",
    "1e999",
    "nan",
    "99999999999999999999",
    "[",
    "{",
    "}",
    "\"",
    "'",
    ": ",
    "*l",
    "&l ",
    "<",
    "/>",
    "%",
    "../",
    "Σ",
    "\0",
];

fn damage(original: &[u8], edits: &[(prop::sample::Index, usize, usize)]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for (at, length, fragment) in edits {
        let start = at.index(bytes.len() + 1);
        bytes.splice(start..(start + length).min(bytes.len()), FRAGMENTS[*fragment].bytes());
    }
    bytes
}

fn load_at(path: &Path) -> Result<Problem, FileError> {
    let scratch = tempfile::tempdir().unwrap();
    let package = read(
        &Location { name: "p".to_owned(), path: path.to_owned(), ..Location::default() },
        &Default::default(),
        scratch.path(),
    )?;
    resolve(package, &Default::default(), &Settings::default(), |_| true)
}

fn leaves(group: &TestGroup, into: &mut Vec<usize>) {
    for member in &group.members {
        match member {
            Member::Case(index) => into.push(*index),
            Member::Group(inner) => {
                assert!(!inner.members.is_empty());
                leaves(inner, into);
            }
        }
    }
}

/// Writes damaged copies of `original` to `file`, and loads `package` each time.
fn survives_damage(package: &Path, file: &Path, original: &[u8]) {
    assert!(!load_at(package).unwrap().cases.is_empty());
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, 0..FRAGMENTS.len()), 1..4);
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(200) };
    let outcome = TestRunner::new(config).run(&edits, |edits| {
        fs::write(file, damage(original, &edits)).unwrap();
        match load_at(package) {
            Err(error) => prop_assert!(error.to_string().starts_with(package.to_str().unwrap()), "{error}"),
            Ok(problem) => {
                let mut indices = Vec::new();
                leaves(&problem.scoring.root, &mut indices);
                prop_assert!(indices.into_iter().eq(0..problem.cases.len()));
                let cases =
                    vec![CaseResult { verdict: Verdict::Accepted, ..CaseResult::default() }; problem.cases.len()];
                let mut run = Run { cases, ..Run::default() };
                grade(&problem.scoring, &mut run, NO_GRADER);
                prop_assert!(!run.score.is_some_and(f64::is_nan));
            }
        }
        Ok(())
    });
    outcome.unwrap();
    fs::write(file, original).unwrap();
}

#[test]
fn damaged_manifests_never_panic() {
    for manifests in PACKAGES {
        let folder = tempfile::tempdir().unwrap();
        let root = paths::simplify(folder.path());
        for (name, text) in manifests.iter().copied().chain(SHARED.map(|name| (name, "1\n"))) {
            write(&root.join(name), text);
        }
        for (name, text) in manifests {
            survives_damage(&root, &root.join(name), text.as_bytes());
        }
    }
}

#[test]
fn damaged_zips_never_panic() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("p/problem.yaml", LEGACY), ("p/data/secret/1.in", "1\n")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let bytes = zip.finish().unwrap().into_inner();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, &bytes).unwrap();
    survives_damage(file.path(), file.path(), &bytes);
}

#[test]
fn each_format_gives_its_package() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/packages");
    for fixture in fs::read_dir(fixtures).unwrap().map(|entry| entry.unwrap().path()) {
        let folder = tempfile::tempdir().unwrap();
        let root = paths::simplify(folder.path());
        for (name, text) in toml::from_str::<toml::Table>(&fs::read_to_string(&fixture).unwrap()).unwrap() {
            write(&root.join(name), text.as_str().unwrap());
        }
        let package = read(
            &Location { name: "p".to_owned(), path: root.clone(), ..Location::default() },
            &Default::default(),
            &root,
        )
        .unwrap();
        let saved = serde_json::to_value(&package).unwrap();
        let restored: Package = serde_json::from_value(saved.clone()).unwrap();
        assert_eq!(serde_json::to_value(restored).unwrap(), saved);
        let text = serde_json::to_string_pretty(&without_empty(saved)).unwrap().replace(root.to_str().unwrap(), "p");
        insta::assert_snapshot!(fixture.file_stem().unwrap().to_str().unwrap(), text);
    }
}

/// Leaves out the fields that are not set, to keep the snapshots short.
fn without_empty(value: Value) -> Value {
    let is_set = |value: &Value| ![json!(null), json!(false), json!([]), json!({})].contains(value);
    match value {
        Value::Array(items) => items.into_iter().map(without_empty).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key, without_empty(value))).filter(|(_, it)| is_set(it)).collect()
        }
        other => other,
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}
