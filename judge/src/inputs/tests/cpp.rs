//! The validator in C++ against our own.

use super::geometry::FIGURES;
use super::{all_specs, text};
use crate::inputs::cpp::{group_flag, validator};
use crate::inputs::probe::inputs_outside;
use crate::inputs::{Random, Shape, Spec, generate, parse, validate};
use std::fs::{self, File};
use std::process::Command;

/// What `all_specs` has little of: arithmetic that fails, strings that are compared, and text that is code in C++.
const MORE: [&str; 5] = [
    "a b\nwhere\n-4 <= a, b <= 4\nb == 1 or a / b + a % b <= 2\na ^ abs(b) * 1e36 != 3\n",
    "t/repeat t:/ op s/where/1 <= t <= 4; op is add|ask|a; s is add|[ab]{1,2}; if op == \"add\": s != op; s != \"b\"",
    "\"??/ \\ */\" x\nwhere\n0 <= x <= 9\n",
    "repeat until \"0 0\":/ a b[]/where/0 <= a, b <= 3; count(a) <= 4; count(b) <= 3; whitespace is loose",
    "n m\nrepeat m:\n u v\nwhere\n1 <= n <= 4; 0 <= m <= 4; 1 <= u, v <= n\ngroup one\nconnected(n, u, v)\n",
];

/// Calls the validator's `main` for each trial, and prints the exit statuses. A trial is a line with its arguments, a
/// line with the length of its input, and that input.
const DRIVER: &str = r#"
#include <iostream>
#include <sstream>

int main() {
    for (std::string line, length; std::getline(std::cin, line) && std::getline(std::cin, length); trial++) {
        std::string bytes(std::stoul(length), 0), name;
        std::cin.read(bytes.data(), bytes.size());
        trial_input = bytes;
        std::vector<std::string> words(1);
        for (std::istringstream names(line); names >> name;) words.push_back(name);
        std::vector<char*> pointers;
        for (std::string& word : words) pointers.push_back(word.data());
        using namespace spec;
        scopes.clear(), vars.clear(), identities.clear(), arguments.clear(), offset = 0, is_line_start = true;
        int status;
        try {
            status = validate(pointers.size(), pointers.data());
        } catch (int thrown) {
            status = thrown;
        }
        std::cout << status << '\n';
    }
}
"#;

/// What must change in the template for one process to validate many inputs. Starting one for each takes far longer.
const PATCHES: [(&str, &str); 5] = [
    ("namespace spec {", "int trial = 0;\nstd::string trial_input;\nnamespace spec {"),
    ("int main(", "int validate("),
    ("std::exit(43)", "throw 43"),
    ("std::fread(chunk, 1, sizeof chunk, stdin)", "trial_input.copy(chunk, sizeof chunk, bytes.size())"),
    (
        "if (parent_row == last_row)",
        "static int last = 0;\nif (last != trial) last = trial, last_row = NONE;\nif (parent_row == last_row)",
    ),
];

fn damaged(input: &[u8], random: &mut Random) -> Vec<u8> {
    const PIECES: [&str; 16] =
        ["", "", " ", "\n", "\r", "\t", "0", "1", "2", "3", "-", ".", "a", "å", "\0", "99999999999999999999"];
    let (at, mut input) = (random.below(input.len() + 1), input.to_vec());
    let end = input.len().min(at + random.below(2));
    input.splice(at..end, random.choose(&PIECES).bytes());
    input
}

fn inputs_for(spec: &Spec, random: &mut Random) -> Vec<Vec<u8>> {
    let valid: Vec<_> = (0..10).filter_map(|seed| generate(spec, Shape::small(), seed).ok()).collect();
    let outside = spec.constraints.iter().flat_map(|it| inputs_outside(spec, it)).map(|(input, _)| input);
    let changed: Vec<_> = valid.iter().cycle().take(250).map(|input| damaged(input, random)).collect();
    valid.iter().cloned().chain(outside).chain(changed).chain([Vec::new()]).collect()
}

/// One program for all the specs, because a build takes seconds. The index of a spec, as an argument, selects it.
fn combined_source(specs: &[Spec]) -> String {
    let sources = Vec::from_iter(specs.iter().map(validator));
    let mut code = sources[0].split_once("// The spec\n").unwrap().0.to_owned();
    for (old, new) in PATCHES {
        assert_eq!(code.matches(old).count(), 1, "{old}");
        code = code.replace(old, new);
    }
    for function in ["declare", "read_layout", "check"] {
        let head = format!("void spec::{function}() ");
        let body = |(at, source): (usize, &String)| {
            let body = source.split_once(&head).unwrap().1.split("\nvoid ").next().unwrap();
            format!("if (arguments.count(\"{at}\")) {body}\n")
        };
        code += &format!("{head}{{\n{}}}\n", String::from_iter(sources.iter().enumerate().map(body)));
    }
    code + DRIVER
}

#[test]
fn it_agrees_on_valid_and_damaged_inputs() {
    if !crate::test_support::have("c++") {
        return;
    }
    let smaller = |text: &str| text.replace("1e5", "30").replace("2e5", "40").replace("1e4", "20").replace("500", "9");
    let sources = Vec::from_iter(
        all_specs()
            .map(|(source, _)| source)
            .chain(MORE)
            .chain(FIGURES)
            .chain(super::sets::SPECS)
            .chain(super::lookups::SPECS)
            .map(|source| smaller(&text(source))),
    );
    let specs = Vec::from_iter(sources.iter().map(|source| parse(source, &Default::default()).expect(source)));
    let folder = tempfile::tempdir().unwrap();
    let [source, program, trials_file] = ["validator.cpp", "validator", "trials"].map(|name| folder.path().join(name));
    fs::write(&source, combined_source(&specs)).unwrap();
    let mut compiler = Command::new("c++");
    let mut build = compiler.args(["-std=c++17", "-Wall", "-Werror", "-o"]).args([&program, &source]).spawn().unwrap();

    let (mut random, mut trials, mut expected) = (Random::keyed(1, 0), Vec::new(), Vec::new());
    for (at, whole) in specs.iter().enumerate() {
        let names = Vec::from_iter(whole.groups.iter().map(|(name, _)| name.clone()));
        let mut counts = [0, 0];
        for input in inputs_for(&whole.select(&[]), &mut random) {
            let groups = if random.one_in(2) { &names[..] } else { &[] };
            let is_valid = validate(&whole.select(groups), &input).is_ok();
            let flags = Vec::from_iter(groups.iter().map(|name| group_flag(name))).join(" ");
            trials.extend(format!("{at} {flags}\n{}\n", input.len()).bytes().chain(input.iter().copied()));
            let shown = format!("{}\n{groups:?} {}", sources[at], input.escape_ascii());
            expected.push((if is_valid { "42" } else { "43" }, shown));
            counts[usize::from(is_valid)] += 1;
        }
        assert!(counts.iter().all(|count| *count >= 10), "{counts:?} for {}", sources[at]);
    }
    fs::write(&trials_file, trials).unwrap();
    assert!(build.wait().unwrap().success());
    let output = Command::new(program).stdin(File::open(trials_file).unwrap()).output().unwrap();
    let statuses = String::from_utf8(output.stdout).unwrap();
    assert_eq!(statuses.lines().count(), expected.len());
    for (status, (expected, trial)) in statuses.lines().zip(expected) {
        assert_eq!(status, expected, "{trial}");
    }
}
