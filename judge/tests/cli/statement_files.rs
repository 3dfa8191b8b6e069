//! Which statement a command reads, and `judge add --statement`.

use crate::support::*;
use std::fs::File;

/// A statement whose bound shows in the draft.
fn statement(bound: u32) -> String {
    format!("Input\nThe only line contains an integer n (1 <= n <= {bound}).\n\nOutput\nPrint the same number.\n")
}

fn folder_with(cases: &[&str]) -> Folder {
    let folder = Folder::new();
    for (name, number) in cases.iter().zip(3..) {
        folder.case(name, format!("{number}\n"), format!("{number}\n"));
    }
    folder
}

fn add(folder: &Folder, args: &str, pasted: impl AsRef<[u8]>) -> Outcome {
    let clipboard = Folder::new();
    clipboard.write("text", pasted);
    Outcome::of(folder.command(&format!("add --statement {args}")).stdin(File::open(clipboard.path("text")).unwrap()))
}

/// A PDF of one page with these lines.
fn pdf(lines: &[&str]) -> String {
    let text = String::from_iter(lines.iter().map(|line| format!("({line}) Tj T* ")));
    let content = format!("BT /F 10 Tf 14 TL 50 700 Td {text}ET");
    let font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
    format!(
        "%PDF-1.4\n1 0 obj\n<</Type/Catalog/Pages 2 0 R>>\nendobj\n2 0 obj\n<</Type/Pages/Kids[3 0 R]/Count 1>>\nendobj\n\
         3 0 obj\n<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources{font}>>\nendobj\n\
         4 0 obj\n<</Length {}>>\nstream\n{content}\nendstream\nendobj\ntrailer\n<</Root 1 0 R>>\n%%EOF\n",
        content.len()
    )
}

#[test]
fn a_statement_beside_the_samples_or_above_them_is_used() {
    let html = "<h2>Input</h2><p>The only line contains an integer <i>n</i> (1 &le; <i>n</i> &le; 777).</p>";
    let latex = "\\section*{Input}\nThe only line contains an integer $n$ ($1 \\le n \\le 777$).";
    let plain = statement(777);
    for (name, text) in [
        ("statement.txt", &*plain),
        ("test/statement.md", latex.replace("\\section*{Input}", "# Input").as_str()),
        ("statement.htm", html),
        ("test/statement.tex", latex),
    ] {
        let folder = folder_with(&["test/1", "test/2"]);
        folder.write(name, text);
        folder.judge("spec").exits(0).says("777").omits("note");
        folder.judge("spec -p test").exits(0).says("777");
    }
    let received = folder_with(&["1"]);
    received.write("problem.toml", "title = \"A\"\nurl = \"https://example.com/a\"\n").write("statement.txt", plain);
    received.judge("spec").exits(0).says("777");
}

#[test]
fn a_statement_is_never_that_of_another_problem() {
    let folder = folder_with(&["a_1", "a_2", "b_1", "b_2"]);
    folder.write("a.py", "print(input())").write("b.py", "print(input())").write("statement.txt", statement(555));
    for args in ["spec", "spec --for a.py", "spec --for b.py"] {
        folder
            .judge(args)
            .omits("555")
            .says("statement.txt: is not used, since the cases here are for several problems");
    }
    folder.write("a.statement.txt", statement(777));
    folder.judge("spec --for a.py").says("777").omits("not used");
    folder.judge("list a.py").says("statement   a.statement.txt").omits("ignored a.statement.txt");
    folder.judge("spec --for b.py").omits("777").omits("555");
    folder.judge("spec --for a.py --all").omits("777");

    let nested = folder_with(&["a/1", "b/1"]);
    nested
        .write("a/main.py", "print(input())")
        .write("b/main.py", "print(input())")
        .write("a/statement.txt", statement(777));
    nested.judge("spec --for a/main.py").says("777");
    nested.judge("spec --for b/main.py").omits("777");
    nested.judge("spec").omits("777");
}

#[test]
fn the_flag_names_another_statement_and_refuses_a_bad_one() {
    let folder = folder_with(&["1", "2"]);
    folder.write("statement.txt", statement(555)).write("other.md", statement(777)).script("wrong.sh", "echo 0");
    folder.judge("spec --statement other.md").exits(0).says("777").omits("555");
    folder.judge("run wrong.sh --statement other.md").exits(1).says("judge run wrong.sh --statement other.md");
    folder.write("binary", b"\x7fELF\0\xff").write("huge", "word ".repeat(300_000)).write("empty", " \n");
    let faults = [
        ("missing", "cannot be read"),
        ("binary", "is not UTF-8 text"),
        ("huge", "larger than the limit"),
        ("empty", "has no text"),
    ];
    for (name, fault) in faults {
        for command in ["spec", "verify", "run wrong.sh", "stress wrong.sh"] {
            folder.judge(&format!("{command} --statement {name}")).exits(2).says(name).says(fault);
        }
    }
}

#[test]
fn a_statement_that_was_found_and_is_of_no_use_is_named() {
    let folder = folder_with(&["1", "2"]);
    folder.write("statement.txt", b"caf\xe9");
    for command in ["spec", "verify"] {
        folder.judge(command).says("statement.txt:1: is not UTF-8 text, so it is not used");
    }
    folder.write("statement.txt", fixture("pastes/mathjax-2.txt").repeat(2));
    folder.judge("spec").exits(0).says("describes several problems, so it is not used");
    folder.write("statement.txt", fixture("pastes/mathjax-3.txt"));
    folder.judge("spec").exits(0).says("has no formulas");
}

#[test]
fn a_pdf_is_read_if_there_is_no_text() {
    let folder = folder_with(&["1", "2"]);
    folder.write("statement.pdf", pdf(&["Input", "The only line contains an integer n (1 <= n <= 777)."]));
    Outcome::of(folder.command("spec").env("PATH", folder.path("nothing"))).exits(0).says("needs pdftotext");
    if !works("`pdftotext`", "pdftotext -v") {
        return;
    }
    folder.judge("spec").exits(0).says("777");
    folder.write("scan.pdf", pdf(&[])).judge("spec --statement scan.pdf").exits(2).says("no text");
    folder.write("broken.pdf", "text").judge("spec --statement broken.pdf").exits(2).says("is not a PDF");
    folder.write("statement.txt", statement(555)).judge("spec").says("555").omits("777");
}

#[test]
fn verify_compares_no_pdf_whatever_the_case_of_its_extension() {
    if !works("`pdftotext`", "pdftotext -v") {
        return;
    }
    let lines = ["Input", "The only line contains an integer n (1 <= n <= 777)."];
    let folder = folder_with(&["1", "2"]);
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 4\n");
    folder.write("task.txt", lines.join("\n")).judge("verify --statement task.txt").says("statement-mismatch");
    for name in ["task.pdf", "task.PDF"] {
        folder
            .write(name, pdf(&lines))
            .judge(&format!("verify --statement {name}"))
            .says("n <= 4  reached")
            .omits("statement-mismatch");
    }
}

#[test]
fn add_saves_a_paste_and_keeps_the_earlier_one() {
    let folder = folder_with(&["1", "2"]);
    add(&folder, "", " \n").exits(2).says("nothing was saved");
    add(&folder, "", statement(555)).exits(0).says("saved statement.txt").says("judge spec");
    add(&folder, "", statement(777)).exits(0).says("the earlier one is now statement.txt.1.bak");
    assert_eq!(folder.read("statement.txt.1.bak"), statement(555));
    folder.judge("spec").says("777");
    folder.write("statement.md", statement(999));
    add(&folder, "", statement(555)).exits(2).says("statement.md: is this problem's statement already");

    let round = folder_with(&["a_1", "b_1"]);
    round.write("a.py", "print(input())").write("b.py", "print(input())");
    add(&round, "", statement(777)).exits(2).says("judge add a.cpp --statement");
    add(&round, "b.py", statement(777)).exits(0).says("saved b.statement.txt").says("judge spec b.py");
    round.judge("spec --for b.py").says("777");
}

#[test]
fn add_does_not_take_the_file_of_a_statement_for_a_source() {
    let folder = folder_with(&["1", "2"]);
    for name in ["page.txt", "page.HTML", "page.md"] {
        folder.write(name, statement(777));
        add(&folder, name, statement(777)).exits(2).says(&format!("`judge add --statement < {name}`"));
    }
    assert!(!folder.path("page.statement.txt").exists());
}

#[test]
fn a_terminal_takes_a_paragraph_longer_than_its_lines() {
    if !have("python3") {
        return;
    }
    let typist = r#"
import os, pty, sys
process, terminal = pty.fork()
if process == 0:
    os.execv(sys.argv[2], sys.argv[2:])
shown = b""
while b"Ctrl-D" not in shown:
    shown += os.read(terminal, 4096)
for keys in [b"word " * 100] * 20 + [b"end\x04"]:
    os.write(terminal, keys)
    os.read(terminal, 4096)
try:
    while os.read(terminal, 4096):
        pass
except OSError:
    pass
sys.exit(os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]))
"#;
    let folder = folder_with(&["1"]);
    judge_after(&folder, &["python3", "-c", typist], "add --statement").exits(0);
    assert_eq!(folder.read("statement.txt").trim_end(), "word ".repeat(2000) + "end");
}
