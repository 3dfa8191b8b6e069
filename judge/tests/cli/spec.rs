//! The input spec in `gen`, `stress`, `audit` and `spec`. `verify/spec.rs` has it in `verify`.

use crate::support::{Folder, SUM_SH, have};

const PAIR: &str = "a b\nwhere\n    1 <= a, b <= 1000\ngroup small\n    a, b <= 5\n";
const ARRAY: &str = "n\na[n]\nwhere\n    1 <= n <= 50\n    -100 <= a <= 100\n";
const TOTAL_SH: &str = "read n; read line; s=0; for x in $line; do s=$((s + x)); done; echo $s";

fn with_generated(table: &str) -> Folder {
    let folder = Folder::new();
    folder.write("problem.toml", format!("reference = \"sum\"\ndata = \"data\"\n{table}\n"));
    folder.write("input.spec", PAIR).script("sum", SUM_SH);
    folder
}

#[test]
fn gen_writes_cases_from_the_spec_within_their_subtasks() {
    let folder = with_generated(
        r#"[generated]
        "secret/max" = { where = "a == 1000; b <= 1", seed = 1 }
        "secret/small-a" = { shape = "max", seed = 1 }
        "secret/random" = { seed = 7 }
        [groups.small]
        cases = ["secret/small-*"]
        points = 10"#,
    );
    folder.case("data/sample/1", "1 2\n", "3\n").judge("gen").exits(0);
    let inputs = ["max", "small-a", "random"].map(|name| folder.read(&format!("data/secret/{name}.in")));
    // Released cases: these bytes never change.
    assert_eq!(inputs, ["1000 1\n", "5 5\n", "568 569\n"]);
    assert_eq!(folder.read("data/secret/max.ans"), "1001\n");
    folder.judge("gen --check --strict").exits(0);
    folder
        .write("input.spec", PAIR.replace('5', "4"))
        .judge("verify")
        .says("stale-file")
        .says(r#"shape = "max", seed = 1"#);
}

#[test]
fn a_case_that_cannot_be_generated_is_named_with_the_reason() {
    for (entry, status, reason) in [
        (
            r#"{ where = "a > 1000", seed = 1 }"#,
            1,
            "`a > 1000` leaves no value for `a` together with `1 <= a, b <= 1000` (line 3",
        ),
        (r#"{ where = "c == 1", seed = 1 }"#, 1, "in `where`: unknown name `c`"),
        (r#"{ where = "a * a == 2 * b * b", seed = 1 }"#, 1, "found no input that meets `a * a == 2 * b * b`"),
        (r#"{ shape = "larg", seed = 1 }"#, 2, "did you mean `large`?"),
        (r#"{ shape = "large", args = "5", seed = 1 }"#, 2, "`args` are for a program"),
    ] {
        let folder = with_generated(&format!("[generated]\none = {entry}"));
        folder.judge("gen").exits(status).says("problem.toml:4").says(reason);
        assert!(!folder.path("data/one.in").exists());
    }
}

#[test]
fn generated_inputs_are_filtered_through_the_validator_program() {
    let folder = with_generated("validator = \"valid\"\n[generated]\ncase = { seeds = [1, 2, 3, 4] }");
    folder.script("valid", "read a b; [ $((a % 5)) = 0 ]").judge("gen").exits(0);
    (1..=4).for_each(|seed| {
        assert!(folder.read(&format!("data/case-{seed}.in")).split(' ').next().unwrap().ends_with(['0', '5']))
    });
    folder
        .script("valid", "echo never >&2; exit 1")
        .judge("gen")
        .exits(1)
        .says("valid rejects all 200 inputs")
        .says("never");
}

#[test]
fn stress_generates_and_shrinks_with_nothing_but_a_spec() {
    let folder = Folder::new();
    folder
        .write("format.txt", ARRAY)
        .script("right", TOTAL_SH)
        .script("wrong", &TOTAL_SH.replace("$line;", "$(echo $line | cut -d' ' -f1-2);"));
    let outcome = folder.json("stress wrong --against right --spec format.txt --duration 5m");
    assert_eq!(outcome.exits(1).report()["stress"][0]["counterexample"]["case"]["text"], "3\n0 0 1\n");

    folder.script("never", "exit 1");
    folder
        .judge("stress wrong --against right --spec format.txt --validator never --duration 5m")
        .exits(2)
        .says("never rejects what it gives");
    folder
        .write("format.txt", "n\nwhere\nm < 5")
        .judge("stress wrong --against right --spec format.txt")
        .exits(2)
        .says("format.txt:3: unknown name `m`");
}

#[test]
fn audit_finds_a_gap_with_nothing_but_a_spec() {
    if have("python3") {
        let folder = Folder::new();
        folder
            .write("input.spec", "n\nwhere\n-5 <= n <= 5\n")
            .case("1", "3\n", "3\n")
            .write("sol.py", "print(max(int(input()), 0))\n");
        folder.judge("audit --against sol.py --duration 5m").exits(1).says("max");
    }
}

#[test]
fn spec_drafts_from_the_cases_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.judge("spec").exits(2).says("has no case to draft a spec from");
    folder.case("1", "3\n4 15 2\n", "21\n").case("2", "\u{feff}1\r\n7", "7\n");
    let printed = folder.judge("spec").exits(0).stdout.clone();
    assert!(printed.contains("n\na[n]\nwhere\n    1 <= n <= 10   # guess; the cases have 1 to 3\n"), "{printed}");
    assert!(!folder.path("input.spec").exists());
    folder.judge("spec --write").exits(0).says("wrote input.spec");
    assert_eq!(folder.read("input.spec"), printed);
    folder.write("input.spec", "mine").judge("spec --write").exits(2).says("already exists");
    assert_eq!(folder.read("input.spec"), "mine");
    folder.judge("list").exits(0).says("input.spec").omits("unused");
}

#[test]
fn spec_asks_the_validator_and_reads_the_statement() {
    let folder = Folder::with_sum_cases();
    folder.write("statement.md", "## Input\nTwo integers $x$ and $y$ ($1 \\le x \\le 25$, $1 \\le y \\le 90$).\n");
    folder.judge("spec").exits(0).says("\nx y ").says("1 <= x <= 25 ").says("# line 2: ");
    folder.script("valid", "read a b; [ $a -ge -3 ] && [ $a -le $b ] && [ $b -ge 0 ] && [ $b -le 64 ]");
    folder
        .judge("spec --validator valid --duration 5m")
        .exits(0)
        .says("0 <= y <= 64\n")
        .says("    x <= y\n")
        .says("-3 <= x");
    folder
        .script("picky", "read a b; [ $(((a + b) % 3)) = 0 ]")
        .judge("spec --validator picky")
        .exits(0)
        .says("a rule that the draft lacks");
}

#[test]
fn spec_says_so_when_it_finds_no_structure() {
    let folder = Folder::new();
    folder.case("1", "the cat sat\non 2 mats and then\nleft\n", "").case("2", "1\nx 2\n3 y z 5 6 7\n\nw w\n", "");
    folder.judge("spec --write").exits(1).says("found no structure");
    assert!(!folder.path("input.spec").exists());
}

#[test]
fn a_geometry_problem_needs_no_generator_and_no_validator() {
    let folder = Folder::new();
    let bounds = "n == 3\n    -1e9 <= x, y, a, b <= 1e9\n    convex(x, y)";
    folder.write("input.spec", format!("n\n(x y)[n]\na b\nwhere\n    {bounds}\n"));
    // Both say whether the point is left of the first edge. The shell has 64-bit integers, and awk has doubles.
    let exact = "read n; read x y u v rest; read a b; echo $(( (u - x) * (b - y) > (v - y) * (a - x) ))";
    let rounded = "exec awk 'NR == 2 { x = $1; y = $2; u = $3; v = $4 } \
        NR == 3 { print ((u - x) * ($2 - y) > (v - y) * ($1 - x)) ? 1 : 0 }'";
    folder.script("exact", exact).script("rounded", rounded);
    folder.judge("stress rounded --against exact --duration 2m").exits(1).says("WA");
    folder
        .case("1", "3\n0 0 0 1 1 0\n0 0\n", "0\n")
        .judge("verify")
        .exits(1)
        .says("goes round in the opposite direction");
}
