//! `judge statement`, and what `verify` finds in a statement.

mod contests;
mod formulas;
mod languages;
mod letterhead;
mod numbers;
mod text;

use crate::support::{Folder, Outcome, SUM_SH, have, path_with};
use insta::assert_snapshot;

fn add_sum(folder: &Folder, name: &str, statement: &str) {
    let manifest = "title = \"Sum\"\ntime_limit = \"1.5s\"\nreference = \"sum.sh\"\n[constants]\nmost = 200000\n";
    folder.write(&format!("{name}/problem.toml"), manifest).write(&format!("{name}/sum.sh"), SUM_SH);
    folder
        .case(&format!("{name}/data/sample/1"), "20 22\n7 8\n", "42\n")
        .write(&format!("{name}/statement.md"), statement);
    folder.case(&format!("{name}/data/sample/2"), "1 1\n", "2\n").case(
        &format!("{name}/data/secret/1"),
        "5 6\n",
        "11\n",
    );
}

fn with_statement(statement: &str) -> Folder {
    let folder = Folder::new();
    add_sum(&folder, "sum", statement);
    folder
}

fn body(folder: &Folder) -> String {
    folder.read("set.html").split_once("<body>").unwrap().1.to_owned()
}

/// The HTML of a statement that has no warning, without the header and the samples.
fn rendered(statement: &str) -> String {
    let folder = with_statement(statement);
    folder.judge("statement -p sum -o set.html").exits(0);
    let page = body(&folder);
    page.split_once("</header>").unwrap().1.split_once("<div class=\"sample").unwrap().0.trim().to_owned()
}

#[test]
fn a_set_has_a_cover_and_the_order_limits_and_samples_of_the_files() {
    let folder = with_statement(
        "# Sum\n\nAdd $a_1 \\le {{most}}$.[^a] ![A \"plot\"](a.svg)\n\n{{nextsample}}\n\nEasy.\n\n[^a]: Twice.\n",
    );
    folder.write("sum/a.svg", "<svg/>");
    add_sum(&folder, "ask", "Reply.\n");
    folder.write(
        "ask/problem.toml",
        "interactor = \"ask.sh\"\nreference = \"sum.sh\"\n[limits.python]\ntime_limit = \"2x\"\n",
    );
    folder
        .write("ask/ask.sh", "head -n 1 \"$1\"; read -r reply; echo thanks\n")
        .write("ask/sum.sh", "read a b; echo $((a + b)); read c");
    folder.write("contest.yaml", "name: Round 1\nstart_time: 2030-01-31T10:00:00Z\n");
    folder.write("problems.yaml", "- id: sum\n  label: P\n- id: ask\n").write("judge.toml", "memory_limit = \"1M\"\n");
    folder.judge("statement -o set.html").exits(0).says("2 of 2 statements rendered");
    assert_snapshot!(body(&folder));

    folder.judge("statement -p ask -o set.html").exits(0);
    assert!(body(&folder).contains("Problem B") && !body(&folder).contains("Round 1"));
}

#[test]
fn markup_stays_text() {
    let statement = "<script>x</script>\n\n<img src=x> [a](javascript:x) $\\text{<i>}$ `<!--next-->`\n\n```c<i>\n<i>\n```\n\n<!-- secret -->\n";
    let folder = with_statement(statement);
    folder.write("sum/problem.toml", "title = \"</title><i>$x$\"\n").case(
        "sum/data/sample/1",
        "</pre><i>\n",
        "*a* \x07\n",
    );
    folder.judge("statement -p sum -o set.html").exits(0).says("has HTML, which `judge statement` shows as text");
    let page = folder.read("set.html");
    for markup in ["<script", "<img", "<i>", "javascript", "secret", "\x07"] {
        assert!(!page.contains(markup), "`{markup}` is in {page}");
    }
    assert!(page.contains("&#60;/title&#62;&#60;i&#62;$x$") && page.contains("*a* \\x07"));
}

fn findings(statement: &str) -> Vec<String> {
    let report = with_statement(statement).write("private.png", "").json("verify -p sum").exits(0).report();
    let own = report["findings"].as_array().unwrap().iter().filter(|it| it["path"] == "sum/statement.md");
    own.map(|it| format!("{} {} {}", it["severity"], it["code"], it["line"]).replace('"', "")).collect()
}

#[test]
fn verify_reports_each_fault_at_its_line() {
    let deep = format!("${}x{}$", "x^{".repeat(1000), "}".repeat(1000));
    for (statement, expected) in [
        ("\n$\\lee x$", "warning broken-formula 2"),
        ("$\\frac{1}{2$", "warning broken-formula 1"),
        ("Let $n \\le 5.", "warning broken-formula 1"),
        ("Let $ n $ be.", "warning broken-formula 1"),
        (&format!("${}$", "x".repeat(5000)), "warning broken-formula 1"),
        ("Let $ ab\n+ 1 $ be.", "warning broken-formula 1"),
        ("Let\n\n$$\n1\n+ 2", "warning broken-formula 3"),
        ("Let \\(n \\le 5.", "warning broken-formula 1"),
        ("\\begin{align}\n1", "warning broken-formula 1, note not-rendered 1"),
        ("$$\na\n+ b % the rest\n$$", "warning broken-formula 3"),
        ("$\\begin{cases}{a & b}\\end{cases}$", "warning broken-formula 1"),
        ("$\\eqref{none}$", "warning broken-formula 1"),
        ("$\\def\\a{\\a\\a} \\a$", "warning broken-formula 1"),
        (&format!("$\\frac{{{}}}{{2}}$", "x+".repeat(60)), "warning not-rendered 1"),
        (&format!("{}\n{}", "|1000000".repeat(20), "|-".repeat(20)), "warning not-rendered 1"),
        ("|a|b|\n|-|-|\n|1|2|\n|1|2|+|", "warning not-rendered 4"),
        ("|a|b|\n|-|-|-|\n|1|2|", "warning not-rendered 2"),
        ("Add.\n\n[Note]: important", "warning not-rendered 3"),
        ("[a][b]\n\n[b]: https://example.org\n[b]: again\n\n[//]: # (comment)", "warning not-rendered 4"),
        ("```1 2\n3\n```", "warning not-rendered 1"),
        ("Be \\textbf{bold}.", "note not-rendered 1"),
        ("![](none.png)", "warning missing-image 1"),
        ("![](../private.png)", "warning missing-image 1"),
        ("![](https://example.org/a.png)", "warning missing-image 1"),
        ("$n \\le {{mots}}$", "warning unknown-constant 1"),
        ("## Example\n```\n20 23\n7 8\n```", "warning sample-mismatch 2"),
        ("## Samples\n\nOutput:\n\n    43\n", "warning sample-mismatch 5"),
        ("**Sample input 2**\n```\n9\n```", "warning sample-mismatch 2"),
        ("## Example\n```\n20 22\n```", "note sample-mismatch 2"),
        ("{{remainingsamples}}\n\n{{nextsample}}", "warning sample-mismatch 3"),
        ("It costs $5 or $6, or \\$x. $x^{{n}}$ and `$a_{` and {{most}}.", ""),
        ("## Input\n```\na b\n```\n## Example\n```\n20 22 \n7 8\n```\n```\n42\n```\n```\n+--+\n```", ""),
        (&deep, ""),
    ] {
        assert_eq!(findings(statement).join(", "), expected, "{statement}");
    }
}

#[test]
fn a_fault_is_marked_on_the_page_and_sets_the_exit_status() {
    let folder = with_statement("$\\lee$\n");
    folder.write("sum/data/sample/2.in", "1 ".repeat(40_000));
    folder.judge("statement -p sum -o set.html").exits(1).says("statement.md:1").says("larger than 64 KiB");
    assert!(body(&folder).contains("<code class=\"broken\">$\\lee$</code>"));
}

#[test]
fn an_empty_statement_is_named() {
    with_statement("# Sum\n \n").judge("statement -p sum -o set.html").exits(1).says("statement.md: has no text");
}

#[test]
fn a_latex_statement_is_named_as_not_rendered() {
    let folder = Folder::with_package("kattis-legacy");
    folder.write("p/.timelimit", "1\n").judge("statement -p p -o set.html").exits(2).says("problem.en.tex: is LaTeX");
    assert!(!folder.path("set.html").exists());
    add_sum(&folder, "sum", "Add.\n");
    folder.judge("statement -o set.html").exits(1).says("1 of 2 statements rendered");
    assert!(body(&folder).contains("This statement is not rendered."));
}

#[test]
fn a_kattis_package_shows_its_own_language_and_sample_files() {
    let folder = Folder::with_package("kattis-2025");
    folder.write("p/data/sample/1.interaction", "<7\n>17\n").judge("statement -p p --language sv -o set.html").exits(0);
    for part in ["<h1>Gissa</h1>", "Addera 10", "<samp>17\n"] {
        assert!(body(&folder).contains(part), "{part}");
    }
    folder.judge("statement -p p --language de -o set.html").exits(2).says("has no statement in `de`");
}

#[test]
fn only_an_earlier_set_is_replaced() {
    let folder = with_statement("Add.\n");
    folder.write("mine.html", "<p>Mine").judge("statement -p sum -o mine.html").exits(2).says("did not write it");
    folder.judge("statement -p sum -o sum/statement.md").exits(2).says("must end in .html or .pdf");
    assert_eq!([folder.read("mine.html"), folder.read("sum/statement.md")], ["<p>Mine", "Add.\n"]);
}

#[test]
fn a_pdf_needs_chromium() {
    let folder = with_statement("Add.\n");
    Outcome::of(folder.command("statement -o set.pdf").env("PATH", "/none")).exits(2).says("needs Chromium");
}

#[test]
#[ignore = "starts Chromium"]
fn chromium_prints_a_page_for_the_cover_and_for_each_problem() {
    let folder = with_statement("Add.\n");
    add_sum(&folder, "other", "Add.\n");
    for _ in (0..2).filter(|_| have("chromium")) {
        folder.judge("statement -o set.pdf").exits(0);
        let pdf = String::from_utf8_lossy(&std::fs::read(folder.path("set.pdf")).unwrap()).into_owned();
        assert!(pdf.starts_with("%PDF") && pdf.contains("/Type /Pages\n/Count 3\n"));
    }
}

#[test]
#[ignore = "starts Chromium"]
fn letters_that_no_font_has_are_a_warning_in_print() {
    if have("chromium") {
        let folder = with_statement("Addera två tal. 求和。\n");
        folder.script(".tools/fc-list", "echo 20-7e a0 e5-ff");
        let path = path_with(&folder.path(".tools"));
        let print = |file| Outcome::of(folder.command(&format!("statement -o {file}")).env("PATH", &path));
        print("set.pdf").exits(1).says("letters such as 和求, because");
        print("set.html").exits(0);
    }
}
