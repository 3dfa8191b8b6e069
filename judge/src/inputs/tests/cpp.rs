//! The validator in C++ against our own.

use super::{all_specs, text};
use crate::inputs::cpp::{group_flag, validator};
use crate::inputs::probe::inputs_outside;
use crate::inputs::{Shape, Spec, generate, parse, validate};
use fastrand::Rng;
use std::fs::{self, File};
use std::process::{Command, Stdio};

/// What `all_specs` has little of: arithmetic that fails, strings that are compared, and text that is code in C++.
const MORE: [&str; 5] = [
    "a b\nwhere\n-4 <= a, b <= 4\nb == 1 or a / b + a % b <= 2\na ^ abs(b) * 1e36 != 3\n",
    "t/repeat t:/ op s/where/1 <= t <= 4; op is add|ask|a; s is add|[ab]{1,2}; if op == \"add\": s != op; s != \"b\"",
    "\"??/ \\ */\" x\nwhere\n0 <= x <= 9\n",
    "repeat until \"0 0\":/ a b[]/where/0 <= a, b <= 3; count(a) <= 4; count(b) <= 3; whitespace is loose",
    "n m\nrepeat m:\n u v\nwhere\n1 <= n <= 4; 0 <= m <= 4; 1 <= u, v <= n\ngroup one\nconnected(n, u, v)\n",
];

fn damaged(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    const PIECES: [&str; 16] =
        ["", "", " ", "\n", "\r", "\t", "0", "1", "2", "3", "-", ".", "a", "å", "\0", "99999999999999999999"];
    let (at, mut input) = (rng.usize(..=input.len()), input.to_vec());
    let end = input.len().min(at + rng.usize(..2));
    input.splice(at..end, PIECES[rng.usize(..PIECES.len())].bytes());
    input
}

fn inputs_for(spec: &Spec, rng: &mut Rng) -> Vec<Vec<u8>> {
    let valid: Vec<_> = (0..10).filter_map(|seed| generate(spec, Shape::small(), seed).ok()).collect();
    let outside = spec.constraints.iter().flat_map(|it| inputs_outside(spec, it)).map(|(input, _)| input);
    let changed: Vec<_> = valid.iter().cycle().take(250).map(|input| damaged(input, rng)).collect();
    valid.iter().cloned().chain(outside).chain(changed).chain([Vec::new()]).collect()
}

#[test]
fn it_agrees_on_valid_and_damaged_inputs() {
    let smaller = |text: &str| text.replace("1e5", "30").replace("2e5", "40").replace("1e4", "20").replace("500", "9");
    let sources: Vec<_> = all_specs().map(|(source, _)| source).chain(MORE).map(|it| smaller(&text(it))).collect();
    let specs: Vec<_> = sources.iter().map(|it| parse(it, &Default::default()).expect(it)).collect();

    // One program for all the specs, because a build takes seconds.
    let folder = tempfile::tempdir().unwrap();
    let (program, input) = (folder.path().join("validator"), folder.path().join("input"));
    let split = |spec: &Spec| validator(spec).split_once("// The spec\n").map(|(a, b)| (a.to_owned(), b.to_owned()));
    let mut code = split(&specs[0]).unwrap().0;
    for function in ["declare", "read_layout", "check"] {
        code += &format!("void spec::{function}() {{\n");
        for (at, spec) in specs.iter().enumerate() {
            let own = split(spec).unwrap().1;
            let body = own.split(&format!("void spec::{function}() ")).nth(1).unwrap().split("\nvoid ").next().unwrap();
            code += &format!("if (arguments.count(\"{at}\")) {body}\n");
        }
        code += "}\n";
    }
    fs::write(program.with_extension("cpp"), code).unwrap();
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-Wall", "-Werror", "-o"]).arg(&program).arg(program.with_extension("cpp"));
    assert!(compiler.status().expect("a C++ compiler").success());

    let mut rng = Rng::with_seed(1);
    for (at, whole) in specs.iter().enumerate() {
        let names: Vec<_> = whole.groups.iter().map(|(name, _)| name.clone()).collect();
        let mut counts = [0, 0];
        for bytes in inputs_for(&whole.select(&[]), &mut rng) {
            let groups = if rng.bool() { &names[..] } else { &[] };
            let is_valid = validate(&whole.select(groups), &bytes).is_ok();
            fs::write(&input, &bytes).unwrap();
            let mut command = Command::new(&program);
            command.arg(at.to_string()).args(groups.iter().map(|name| group_flag(name)));
            let status = command.stdin(File::open(&input).unwrap()).stderr(Stdio::null()).status().unwrap();
            let shown = bytes.escape_ascii();
            assert_eq!(status.code(), Some(if is_valid { 42 } else { 43 }), "{}\n{groups:?} {shown}", sources[at]);
            counts[usize::from(is_valid)] += 1;
        }
        assert!(counts.iter().all(|count| *count >= 10), "{counts:?} for {}", sources[at]);
    }
}
