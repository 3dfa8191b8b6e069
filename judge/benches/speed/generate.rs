//! `judge gen` beside `bt generate`, on one `generators.yaml`.

use crate::bench::{Bench, is_installed};
use crate::{ECHO, row};

const MANIFEST: &str = "problem_format_version: 2025-09\nname: Echo\nuuid: 7f3c2b9e-0d1a-4c55-9a51-3e6f0b8d2c41\n";
const RULES: &str = "solution: /submissions/accepted/echo.c
data:
  secret:
    data:
      - random: {generate: 'random.c {seed}', count: 100}\n";
const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **args) { srand(atoi(args[count - 1])); for (int i = 0; i < 20000; i++) printf("%d\n", rand()); }"#;

pub fn generation(bench: &Bench) {
    if !is_installed("bt") {
        return;
    }
    let files = [
        ("problem.yaml", MANIFEST),
        ("statement/problem.en.tex", "\\problemname{Echo}\n"),
        ("generators/generators.yaml", RULES),
        ("generators/random.c", GENERATOR),
        ("submissions/accepted/echo.c", ECHO),
        ("input_validators/all.c", "int main(void) { return 42; }\n"),
        ("answer_validators/all.c", "int main(void) { return 42; }\n"),
    ];
    for (folder, (name, text)) in ["ours", "theirs"].into_iter().flat_map(|folder| files.map(|file| (folder, file))) {
        bench.write(&format!("{folder}/{name}"), text);
    }
    let lines = ["env -C theirs bt generate -B -j2", "judge gen -p ours -j2"];
    let empty_caches = |_| _ = bench.time("sh -c 'rm -rf ours/data theirs/data ../cache/judge ../bapctools_*'");
    for (state, [bt, judge]) in
        [("cold", bench.race(3, lines, empty_caches)), ("unchanged", bench.race(7, lines, |_| {}))]
    {
        row(&format!("{state}, judge"), judge, judge);
        row(&format!("{state}, bt"), bt, judge);
    }
    bench.time("diff -r -x .generated.toml -x sample ours/data theirs/data");
}
