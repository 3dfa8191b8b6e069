//! What the statement promises about the input, against the spec, the cases and the validators.

use super::{VALIDATOR, kattis};
use crate::support::{Folder, Outcome};

const TESTS: &str = "t\nrepeat t:\n    n k\n    a[n]\nwhere\n    1 <= t <= 1e4\n    1 <= k <= n <= 2e5\n    \
    -1e9 <= a <= 1e9\n    sum(n) <= 2e5\ngroup secret\n    n <= 100\n";
const LIST: &str = "n\na[n]\nwhere\n    1 <= n <= 5\n    1 <= a <= 9\n";

/// A problem whose first input is its sample. It has no submissions, since only the inputs matter.
fn problem(spec: &str, inputs: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("problem.toml", "[constants]\nmax = 10000\n").write("input.spec", spec);
    for (index, input) in inputs.iter().enumerate() {
        folder.case(&format!("data/{}/{index}", if index == 0 { "sample" } else { "secret" }), input, "0\n");
    }
    folder
}

impl Outcome {
    /// Asserts the findings that compare a statement with its problem, each as `SEVERITY CODE LINE`.
    #[track_caller]
    pub(super) fn departs(&self, expected: &[&str]) -> &Self {
        let report = self.report();
        let codes = ["statement-mismatch", "subtask-mismatch", "broken-promise", "unchecked-promise"];
        let findings = report["findings"].as_array().unwrap().iter();
        let found: Vec<_> = findings
            .filter(|finding| codes.iter().any(|code| finding["code"] == *code))
            .map(|finding| format!("{} {} {}", finding["severity"], finding["code"], finding["line"]).replace('"', ""))
            .collect();
        assert_eq!(found, expected, "\n{:#}", report["findings"]);
        self
    }
}

/// Verifies with these words under the heading of the input, on line 3.
fn with_input_section(folder: &Folder, words: &str) -> Outcome {
    folder.write("statement.md", format!("## Input\n\n{words}\n")).json("verify")
}

#[test]
fn another_way_to_say_the_same_is_no_difference() {
    let folder = problem(TESTS, &["1\n2 1\n5 -5\n", "2\n7 7\n1 2 3 4 5 6 6\n1 1\n0\n"]);
    for words in [
        r"$1 \le t \le 10^4$, $1 \leq k \leq N \leq 2 \cdot 10^{5}$ and $-10^9 \le a_i \le 10^9$",
        r"$0 < t < 10\,001$, $1 \le n \le 200{,}000$, \(1\le t\le{{max}}\), $|a_i| \le 10^9$",
        "(1 ≤ t ≤ 10⁴) and `1 <= n <= 200,000`",
        r"$1 \le n \le 10^6$. The sum of $n$ over all test cases does not exceed $2 \cdot 10^5$.",
        "If $n \\ge 2$, it has spaces. In 30% of the tests, $1 \\le t \\le 10$.\n\n1 ≤ n ≤ 200.000",
        r"In the first subtask $1 \le n \le 100$.",
        r"$1 \le t \le 10^4$. For half the points, $1 \le t \le 5$.",
        r"If $n \le 3$, Alice wins. $1 \le t \le \unknown$",
        "## Output\n\nPrint $k$ ($1 \\le k \\le 7$) and $0 \\le n \\le 5$",
        "<!-- $1 \\le t \\le 5$ -->",
    ] {
        println!("{words}");
        with_input_section(&folder, words).departs(&[]);
    }
    // These are further promises, and no other bounds on each `a`.
    with_input_section(&folder, r"$a_1 \le 5$").departs(&["warning unchecked-promise 3"]);
    with_input_section(&folder, r"$\sum a_i \le 5$").departs(&["warning broken-promise 3"]);
}

#[test]
fn a_bound_in_any_form_is_compared_in_both_directions() {
    let folder = problem(TESTS, &["1\n2 1\n5 -5\n", "2\n7 7\n1 2 3 4 5 6 6\n1 1\n0\n"]);
    for (words, witness) in [
        (r"$1 \le T \le 10^5$", "t is 10001"),
        (r"($0 \le t \le 10^4)$", "t is 0"),
        (r"$1 \le k < n$", "which breaks `k < n`"),
        (r"$-10^9 \le a_i \le 10^{18}$", "a is 1000000001"),
        (r"$|a_i| \le 10^8$", "100000001"),
        ("The first line has t (t ≤ 1 000).", "t is 1001"),
        ("- 1 <= n <= 100,000", "n is 100001"),
        (r"The sum of $n$ over all test cases does not exceed $3 \cdot 10^5$.", "sum(n) is 200001"),
        (r"The sum of $n$ over all test cases does not exceed $10^5$.", "sum(n) is 100001"),
        ("The number of test cases $t$ is at most 500.", "t is 501"),
    ] {
        println!("{words}");
        with_input_section(&folder, words).departs(&["warning statement-mismatch 3"]).says(witness);
    }
}

#[test]
fn products_lengths_and_alphabets_are_compared() {
    let spec = "n m\ns\nwhere\n    1 <= n, m <= 50\n    m * n <= 100\n    s is [a-zA-Z]{1,20}\n";
    let folder = problem(spec, &["2 3\nab\n", "10 10\nxyz\n"]);
    let right = r"$n \cdot m \le 100$. The string $s$ ($1 \le |s| \le 20$) consists of lowercase and uppercase English letters.";
    with_input_section(&folder, right).departs(&[]);
    for words in [
        r"$n \cdot m \le 200$",
        r"$1 \le |s| \le 30$",
        "The length of the string $s$ does not exceed 10.",
        "The string $s$ consists of lowercase English letters.",
    ] {
        println!("{words}");
        with_input_section(&folder, words).departs(&["warning statement-mismatch 3"]);
    }
}

#[test]
fn a_bound_on_a_long_number_is_not_compared_by_its_digits() {
    let folder = problem("x\nwhere\n    x is [0-9]{1,101}\n", &["12\n", &format!("1{}\n", "0".repeat(100))]);
    with_input_section(&folder, r"The only line contains an integer $x$ ($1 \le x \le 10^{100}$).").departs(&[]);
}

#[test]
fn a_promise_needs_the_spec_or_a_validator_behind_it() {
    let (folder, words) = (problem(LIST, &["2\n1 2\n", "3\n9 8 7\n", "1\n4\n"]), "All $a_i$ are distinct.");
    with_input_section(&folder, words).departs(&["warning unchecked-promise 3"]).says("All a_i are distinct.");
    folder.write("input.spec", format!("{LIST}    distinct(a)\n")).json("verify").departs(&[]);
    folder.write("input.spec", LIST).script("distinct", "read n; [ -z \"$(tr ' ' '\\n' | sort | uniq -d)\" ]");
    folder.write("problem.toml", "validator = \"distinct\"\n").json("verify").departs(&[]);
}

#[test]
fn a_case_that_breaks_a_promise_is_named_unless_the_promise_seems_misread() {
    let folder = problem(LIST, &["2\n1 2\n", "3\n3 3 9\n", "1\n1\n"]);
    with_input_section(&folder, r"$a_i \le n$").departs(&["warning broken-promise 3"]).says("secret/1").says("a is 9");
    with_input_section(&folder, "All $a_i$ are distinct.").departs(&["note broken-promise 3"]);
    folder.json("verify -t secret").departs(&[]);
    folder.case("data/sample/0", "2\n7 7\n", "0\n").json("verify").departs(&[]);
}

#[test]
fn in_another_language_only_a_chain_that_differs_from_the_spec_counts() {
    let folder = problem(LIST, &["2\n1 2\n", "3\n3 3 9\n"]);
    let story = "Die erste Zeile enthält eine ganze Zahl, und danach folgt eine weitere Zeile mit allen Zahlen.";
    with_input_section(&folder, &format!(r"{story} Falls ($n \le 2$), gilt ($1 \le a_i \le n$).")).departs(&[]);
    with_input_section(&folder, &format!(r"{story} ($1 \le n \le 6$)")).departs(&["warning statement-mismatch 3"]);
}

/// A package whose validator allows 0 to 99, and whose cases have `a` from 0 to 20 and `b` from 2 to 22.
fn published(bounds: &str) -> Folder {
    let folder = kattis("name: Sum\n");
    let statement = format!("\\section*{{Input}}\nThe only line contains two integers $x$ and $y$ ({bounds}).\n");
    folder.write("problem_statement/problem.en.tex", statement);
    folder
}

#[test]
fn a_package_with_no_spec_gets_the_statements_bounds() {
    let folder = published(r"$0 \le x, y \le 99$");
    let outcome = folder.json("verify --strict");
    outcome.exits(0).departs(&[]);
    let report = outcome.report();
    let show =
        |bound: &serde_json::Value| format!("{} {} {}", bound["bound"], bound["nearest"], bound["is_from_statement"]);
    let mut bounds: Vec<_> =
        report["bounds"].as_array().unwrap().iter().map(|own| show(own).replace('"', "")).collect();
    bounds.sort();
    assert_eq!(bounds, ["0 <= x 0 true", "0 <= y 2 true", "x <= 99 20 true", "y <= 99 22 true"]);
    folder.judge("verify --html page.html").says("bound in the statement").says("no case reaches x <= 99");
    assert!(folder.read("page.html").contains("Bound in the statement"));
    folder.judge("verify -t sample").omits("bound in the statement");

    // No bound is guessed, and a layout that does not fit every case gives none.
    assert_eq!(published(r"$x \le 99$").json("verify").report()["bounds"].as_array().unwrap().len(), 1);
    folder.script("input_validators/validator", "exit 42").case("data/secret/4", "a b c\n\n1\n2 2 2 2\n", "0\n");
    folder.json("verify").departs(&[]);
}

#[test]
fn with_no_spec_a_lax_validator_and_a_case_out_of_bounds_are_notes() {
    let folder = published(r"$0 \le x \le 20$, $0 \le y \le 99$");
    folder.json("verify --strict").exits(0).departs(&["note unchecked-promise 2"]).says("x is 21");
    let stricter = VALIDATOR.replace("exit 42", "set -- $line; [ $1 -le 20 ] && exit 42");
    folder.script("input_validators/validator", &stricter).json("verify --strict").exits(0).departs(&[]);

    let folder = published(r"$0 \le x \le 99$, $0 \le y \le 20$");
    folder.json("verify --strict").exits(0).departs(&["note broken-promise 2"]).says("secret/2").says("y is 22");
    for shard in [1, 2] {
        folder.write(&format!("{shard}.json"), &folder.json(&format!("verify --shard {shard}/2")).stdout);
    }
    folder.judge("report 1.json 2.json").exits(0).says("note[broken-promise]").says("bound in the statement");
}
