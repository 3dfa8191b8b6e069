//! Why a program crashed, and how close it came to a limit.

use crate::limits::c_program;
use crate::support::*;

fn hint(outcome: &Outcome) -> String {
    outcome.case()["hint"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_crash_is_traced_to_its_line() {
    for (body, expected) in [
        ("int a[5] = {}; a[n * 500000000] = 1; return a[0];", "index 500000000 out of bounds at sol.cpp:5"),
        ("std::vector<int> v; return v[n];", "index out of bounds of a container at sol.cpp:5"),
        ("return 7 / (n - 1);", "division by zero at sol.cpp:5"),
    ] {
        if have("g++") && have_sanitizers() {
            let folder = Folder::with_sum_cases();
            let source =
                format!("#include <cstdio>\n#include <vector>\nint main() {{\nint n; scanf(\"%d\", &n);\n{body}\n}}\n");
            let outcome = folder.write("sol.cpp", source).json("run sol.cpp -t 1");
            assert!(hint(outcome.verdicts("RTE")).contains(expected), "{}", outcome.text());
        }
    }
}

#[test]
fn debug_finds_errors_that_do_not_crash_a_normal_run() {
    if have("gcc") && have_sanitizers() {
        let folder = c_program("volatile char *p = malloc(getchar() - '0'); p[2] = 1");
        folder.json("run sol.c").verdicts("AC");
        assert!(hint(folder.json("run sol.c --debug").verdicts("RTE")).contains("heap buffer overflow at sol.c:16"));
        c_program("kept = malloc(9); kept = 0").json("run sol.c --debug").verdicts("AC");
    }
}

#[test]
fn infinite_recursion_is_reported_as_a_stack_overflow() {
    for (tool, name, source) in [
        (
            "gcc",
            "sol.c",
            "int f(int n) { volatile char pad[99]; pad[0] = n; return f(n + 1) + pad[0]; } int main() { return f(0); }",
        ),
        ("python3", "sol.py", "def f():\n    f()\nf()\n"),
        (
            "javac",
            "A.java",
            "class A { static long f(long n) { return f(n + 1) * n; } public static void main(String[] a) { f(0); } }",
        ),
        ("node", "sol.js", "const f = n => f(n + 1) + 1; f(0)"),
    ] {
        if have(tool) {
            let outcome = Folder::with_sum_cases()
                .write(name, source)
                .json(&format!("run {name} -t 1 --memory-limit 256 --time-limit 30"));
            assert!(hint(outcome.exits(1)).starts_with("stack overflow"), "{}", outcome.text());
        }
    }
}

#[test]
fn a_pass_near_a_limit_says_so() {
    if have("gcc") {
        assert!(
            hint(c_program("touch(56)").json("run sol.c --memory-limit 64 --time-limit 20").exits(0))
                .ends_with("of the memory limit")
        );
        assert_eq!(hint(c_program("touch(20)").json("run sol.c --memory-limit 64 --time-limit 20").exits(0)), "");
    }
}

#[test]
fn a_character_that_a_web_page_left_in_a_case_is_named() {
    let hint_for = |input: &str, answer: &str, program: &str, verdict: &str| {
        let folder = Folder::new();
        hint(folder.case("1", input, answer).write("sol.sh", program).json("run sol.sh").verdicts(verdict))
    };
    let in_input = "the input has a no-break space (U+00A0) on line 1";
    assert!(hint_for("2\u{a0}3\n", "5\n", "echo 2", "WA").starts_with(in_input));
    assert!(hint_for("2\u{a0}3\n", "5\n", "exit 1", "RTE").starts_with(in_input));
    let in_answer = "the answer has a look-alike of `-` (U+2212) on line 2";
    assert!(hint_for("1\n", "1\n\u{2212}1\n", "echo 1 -1", "WA").contains(in_answer));
    assert_eq!(hint_for("1\n", "1\n\u{2212}1\n", "echo 1 -2", "WA"), "");
    assert_eq!(hint_for("да — нет\n", "5\n", "echo 2", "WA"), "");
}
