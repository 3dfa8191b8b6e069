//! Compile errors, warnings and crashes are placed at their lines of the user's own files.

use super::Events;
use crate::support::*;

/// Each as `severity path:line message`.
fn diagnostics(folder: &Folder, source: &str) -> Vec<String> {
    let events = Events::of(folder, &format!("run '{source}'"));
    let all = events.last("diagnostics")["diagnostics"].as_array().unwrap().iter();
    all.map(|it| format!("{} {}:{} {}", it["severity"], it["path"], it["line"], it["message"]).replace('"', ""))
        .collect()
}

#[track_caller]
fn assert_places(found: &[String], expected: &[&str]) {
    let starts_match = found.iter().zip(expected).all(|(found, start)| found.starts_with(start));
    assert!(found.len() == expected.len() && starts_match, "{found:#?} should start with {expected:#?}");
}

/// Each program has its only fault on its second line.
fn check_second_lines(programs: &[(&str, &str, &str)]) {
    for (_, name, code) in programs.iter().filter(|(tool, ..)| have(tool)) {
        let found = diagnostics(Folder::with_one_sum().write(name, code), name);
        assert_places(&found, &[&format!("error {name}:2 ")]);
    }
}

#[test]
fn quick_toolchains_name_the_line() {
    check_second_lines(&[
        ("bash", "a.sh", "a=1\nif then\n"),
        ("gcc", "a.c", "#include <assert.h>\nint main() { assert(0); }\n"),
        ("rustc", "my sol.rs", "fn main() {\n let x: i32 = \"\";\n}\n"),
        ("rustc", "a.rs", "fn main() {\n \"x\".parse::<i32>().unwrap();\n}\n"),
        ("python3", "a.py", "x = 1\nif x\n  pass\n"),
        // The innermost calls are in the library, and the outermost is on another line.
        ("python3", "a.py", "import random\ndef f(): random.randint(3, 1)\nf()\n"),
        // These are built under the name of their class.
        ("javac", "a.java", "public class Main {\n int x = y;\n}\n"),
        ("javac", "a.java", "public class Main { public static void main(String[] a) {\n Integer.parseInt(\"\");\n}}"),
        ("node", "a.js", "let a;\nlet (;\n"),
        ("node", "a.js", "let a;\nfunction f() { a.b; }\nf();\n"),
    ]);
}

#[test]
#[ignore = "needs the slow toolchains"]
fn the_other_toolchains_name_the_line() {
    check_second_lines(&[
        ("kotlinc", "a.kt", "fun main() {\n val x = y\n}\n"),
        ("kotlinc", "a.kt", "fun main() {\n \"x\".toInt()\n}\n"),
        ("scalac", "a.scala", "object Main extends App {\n val x = y\n}\n"),
        ("go", "a_test.go", "package main\nfunc main() { println(y) }\n"),
        ("go", "a.go", "package main\nfunc main() { var a []int; a[3] = 1 }\n"),
        ("mcs", "a.cs", "class A {\n static void Main() { int x = y; }}\n"),
        ("ghc", "a.hs", "main = do\n  print y\n"),
        ("ghc", "a.hs", "main = do\n  error \"x\"\n"),
        ("ocamlopt", "a.ml", "let () =\n  print_int y\n"),
        ("fpc", "a.pas", "program a; begin\n y := 1;\nend.\n"),
        ("php", "a.php", "<?php\n$a = ;\n"),
        ("php", "a.php", "<?php\nintdiv(1, 0);\n"),
        ("ruby", "a.rb", "a = 1\nb = )\n"),
        ("ruby", "a.rb", "def f\n 1 / 0\nend\nf\n"),
    ]);
    if have("go") {
        let folder = Folder::with_one_sum();
        folder.write("a.go", "package main\nfunc main() { var a []int; a[3] = 1 }\n");
        folder.judge("run a.go").says("index out of range").omits("sanitizers");
    }
}

#[test]
fn an_error_in_a_header_a_macro_or_a_template_is_also_where_it_is_used() {
    if !have("g++") {
        return;
    }
    let folder = Folder::with_one_sum();
    folder.write("lib/a.h", "\n#define TWICE(x) (x + y)\n");
    let uses = "int main() {\n TWICE(1);\n struct P {} p[2]; std::sort(p, p + 2);\n}\n";
    folder.write("a/a.cpp", format!("#include <algorithm>\n#include \"../lib/a.h\"\n{uses}"));
    let mut found = diagnostics(&folder, "a/a.cpp");
    found.truncate(3);
    assert_places(&found, &["error lib/a.h:2 ", "error a/a.cpp:4 ", "error a/a.cpp:5 no match for"]);

    folder.write("link.cpp", "int f();\nint main() { return f(); }\n");
    assert_places(&diagnostics(&folder, "link.cpp"), &["error link.cpp:null "]);
}

#[test]
fn a_crash_is_at_the_sanitizers_line_whatever_the_program_prints() {
    if !(have("g++") && have_sanitizers()) {
        return;
    }
    let code = "#include <cstdio>\nint f(int a) { if (a) return 1; }\nint main() {\n int *p = 0, a;\n\
        fputs(\"my sol.cpp:5: debug\\n\", stderr); scanf(\"%d\", &a);\n p[a] = 1;\n}\n";
    let found = diagnostics(Folder::with_sum_cases().write("my sol.cpp", code), "my sol.cpp");
    assert_places(
        &found,
        &["warning my sol.cpp:2 control reaches", "error my sol.cpp:6 RTE on case 1: signal SIGSEGV"],
    );
}
