//! A source is bytes, and a file that is parsed or shown is UTF-8 or an error.

use crate::support::*;

/// A Russian word in Windows-1251.
const WORD: &[u8] = b"\xf1\xf3\xec\xec\xe0";

fn with_word(text: &str) -> Vec<u8> {
    Vec::from_iter(text.split("WORD").map(str::as_bytes)).join(WORD)
}

#[test]
fn a_file_in_another_encoding_is_an_error_at_its_line() {
    for (file, text, args) in [
        ("problem.toml", "\ntitle = 'WORD'\n", "list"),
        ("judge.toml", "\n# WORD\n", "list"),
        ("problem.yaml", "\nname: WORD\n", "list"),
        ("domjudge-problem.ini", "\nname = WORD\n", "list"),
        ("input.spec", "n\n# WORD\n", "verify"),
        ("statement.md", "Add.\nWORD\n", "statement -o s.html"),
        ("statement.md", "Add.\nWORD\n", "verify"),
    ] {
        let folder = Folder::new();
        folder.case("data/sample/1", "1\n", "1\n");
        if file == "statement.md" {
            folder.write("problem.toml", "reference = 'sol.sh'\n").write("sol.sh", "cat\n");
        }
        let outcome = folder.write(file, with_word(text)).judge(args);
        assert_ne!(outcome.says(&format!("{file}:2")).says("is not UTF-8").says("save it").status, Some(0), "{file}");
    }
}

#[test]
fn a_sample_in_another_encoding_is_not_garbled_in_silence() {
    let folder = Folder::new();
    folder.write("problem.toml", "").write("statement.md", "Add.\n").case(
        "data/sample/1",
        "1\n",
        with_word("1\nWORD\n"),
    );
    folder.judge("statement -o s.html").exits(1).says("1.ans:2: is not UTF-8");
}

#[test]
fn constants_are_replaced_in_a_source_of_any_encoding() {
    let folder = Folder::new();
    folder.write("problem.toml", "reference = 'sol.sh'\n[constants]\nk = 3\n");
    folder.write("sol.sh", with_word("echo WORD {{k}}\n")).case("data/1", "1\n", with_word("WORD 3\n"));
    folder.judge("run").exits(0);
}

#[test]
fn a_label_is_found_in_a_source_of_any_encoding() {
    let folder = Folder::new();
    folder.write("problem.toml", "").case("data/1", "1\n", "1\n").write("submissions/accepted/a.sh", "cat\n");
    folder.write("submissions/other/b.sh", with_word("# WORD\n# @EXPECTED_RESULTS@: WRONG-ANSWER\necho 2\n"));
    folder.judge("verify").exits(0).says("other/b.sh").omits("left out");
}

#[test]
fn a_mutant_keeps_the_bytes_of_its_source() {
    if have("gcc") {
        let folder = Folder::new();
        let source = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); puts(n < 10 ? \"WORD\" : \"no\"); }\n";
        folder.write("sol.c", with_word(source)).write("input.spec", "n\nwhere\n    1 <= n <= 20\n");
        folder.case("1", "2\n", with_word("WORD\n")).case("2", "18\n", "no\n");
        folder.judge("audit --against sol.c --duration 60s").exits(1).says("proven gap").says("\\xf1\\xf3");
    }
}
