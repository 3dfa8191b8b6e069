//! A contestant's template is built as it is.

use crate::support::*;

/// One case, whose answer is 3.
fn with_case() -> Folder {
    let folder = Folder::new();
    folder.case("round/1", "1 2\n", "3\n");
    folder
}

fn printing(before: &str, value: &str) -> String {
    format!("#include <cstdio>\n{before}\nint main() {{ printf(\"%d\", {value}); }}\n")
}

#[test]
fn online_judge_is_defined_unless_the_user_or_the_format_says_no() {
    if !have("g++") {
        return;
    }
    let folder = with_case();
    folder.write("a.cpp", printing("#ifndef ONLINE_JUDGE\n#define ONLINE_JUDGE 0\n#endif", "2 + ONLINE_JUDGE"));
    folder.judge("run a.cpp").exits(0);
    folder
        .judge("run a.cpp -U ONLINE_JUDGE -DA -D B=1")
        .exits(1)
        .says("--define A --define 'B=1' --undefine ONLINE_JUDGE");
    folder.write("p/problem.yaml", "").case("p/data/secret/1", "\n", "2\n").judge("run a.cpp -p p").exits(0);
}

#[test]
fn flags_add_to_the_compile_line() {
    if !have("g++") {
        return;
    }
    let folder = with_case();
    folder.write("a.cpp", printing("", "N")).judge("run a.cpp -D N=3").exits(0);
    folder
        .write("judge.toml", "[languages.cpp]\nflags = '-DN=3'\n[languages.c]\nflags = '-DN=4'\n")
        .judge("run a.cpp")
        .exits(0);
    folder.judge("run a.cpp -U N").exits(1).says("CE");
    folder.write("judge.toml", "flags = '-DN=3'\n").judge("run a.cpp").exits(2).says("[languages.cpp]");
    folder
        .write("judge.toml", "[languages.cpp]\ncompile = 'g++ -DN=3 {sources}'\n")
        .judge("run a.cpp")
        .exits(2)
        .says("-o main");
}

#[test]
fn a_library_is_found_wherever_the_compiler_would_find_it() {
    if !have("g++") {
        return;
    }
    for (place, include, flags, setting) in [
        ("round", "<acl/all>", "", ""),
        ("round", "\"acl/all\"", "", "[languages.cpp]\ncompile = 'g++ -I. -o main {sources}'"),
        ("lib", "\"../lib/acl/all\"", "-I ../lib", ""),
        ("lib", "\"ROOT/lib/acl/all\"", "-I ROOT/lib", ""),
        ("lib", "<acl/all>", "-I../lib", ""),
        ("lib", "<acl/all>", "", "[languages.cpp]\nflags = '-I ../lib'"),
        ("lib", "<acl/all>", "", "[languages.cpp]\nflags = '-I~/lib'"),
        ("lib", "<acl/all>", "", "[languages.cpp]\nflags = '-IROOT/lib'"),
        ("variable", "<acl/all>", "", ""),
    ] {
        let folder = with_case();
        let filled = |text: &str| text.replace("ROOT/", &folder.path("").to_string_lossy());
        folder
            .write("round/a.cpp", printing(&filled(&format!("#include {include}")), "three()"))
            .write("round/judge.toml", filled(setting));
        folder
            .write(&format!("{place}/acl/all"), "#include <acl/sum>\n")
            .write(&format!("{place}/acl/sum"), "#include \"sum.hpp\"\n");
        for (value, status) in [(3, 0), (4, 1)] {
            folder.write(&format!("{place}/acl/sum.hpp"), format!("inline int three() {{ return {value}; }}\n"));
            let mut command = folder.command(&filled(&format!("run a.cpp {flags}")));
            command
                .current_dir(folder.path("round"))
                .env("HOME", folder.path(""))
                .env("CPLUS_INCLUDE_PATH", folder.path("variable"));
            Outcome::of(&mut command).exits(status).omits("CE");
        }
    }
}

#[test]
fn a_header_that_is_reached_in_two_ways_is_one_header() {
    if have("g++") {
        let folder = with_case();
        folder.write("lib/three.hpp", "#pragma once\nint three() { return 3; }\n").write("lib/flag.h", "");
        let header = std::fs::File::options().write(true).open(folder.path("lib/three.hpp")).unwrap();
        header.set_modified(std::time::UNIX_EPOCH).unwrap();
        let includes = format!(
            "#if __has_include(<flag.h>)\n#include {:?}\n#include <three.hpp>\n#endif",
            folder.path("lib/three.hpp")
        );
        folder.write("round/a.cpp", printing(&includes, "three()")).judge("run round/a.cpp -I lib").exits(0);
    }
}

#[test]
fn a_file_that_is_not_code_cannot_be_included() {
    if have("g++") {
        let folder = with_case();
        folder.write("private", "3\n").write("a.cpp", printing("int n =\n#include \"private\"\n;", "n"));
        folder.judge("run a.cpp -I .").exits(1).says("CE").says("only sources and headers");
    }
}

#[test]
fn named_files_are_explained_with_the_flags_that_make_them_work() {
    if !(have("g++") && have_sanitizers() && have("python3")) {
        return;
    }
    let cpp = |open: &str| {
        format!(
            "#include <cstdio>\n#define NAME \"paint\"\nint main() {{ {open}; int a = 0, b = 0; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }}"
        )
    };
    for (name, source, flags) in [
        (
            "a.cpp",
            cpp(r#"freopen(NAME ".in", "r", stdin); freopen(NAME ".out", "w", stdout)"#),
            "--input-file paint.in --output-file paint.out",
        ),
        ("a.cpp", cpp(r#"freopen("input.txt", "r", stdin)"#), "--input-file input.txt"),
        ("a.py", "print(sum(map(int, open('sum.in').read().split())))".into(), "--input-file sum.in"),
    ] {
        let folder = with_case();
        folder.write(name, source).judge(&format!("run {name}")).exits(1).says(&format!("add {flags},"));
        folder.judge(&format!("run {name} {flags}")).exits(0);
    }
    let disabled =
        cpp("\n#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\n*(volatile int *) 0 = 1");
    with_case().write("a.cpp", disabled).judge("run a.cpp").says("a.cpp:7").omits("--input-file");
    let guarded = cpp(r#"if (fopen("input.txt", "r")) freopen("input.txt", "r", stdin); puts("7")"#);
    with_case().write("a.cpp", guarded).judge("run a.cpp").exits(1).omits("--input-file");
}

#[test]
#[ignore = "compiles the whole C++ library three times"]
fn pragmas_and_pb_ds_are_precompiled_and_still_apply() {
    if !have("g++") {
        return;
    }
    // Under -Ofast, the library's own `isnan` is always false.
    let source = "#pragma GCC optimize(\"Ofast\")\n#include <bits/stdc++.h>\nusing namespace std;\n#include <ext/pb_ds/assoc_container.hpp>\n\
        int main() { __gnu_pbds::gp_hash_table<int, int> table; volatile double zero = 0; cout << table[1] << isnan(zero / zero); }\n";
    let folder = Folder::new();
    folder.write("a.cpp", source).write("empty", "");
    let output_of_edit = |edit: usize| {
        folder.write("a.cpp", format!("{source}// {edit}\n"));
        let mut command = folder.command("run a.cpp --input empty --json -");
        Outcome::of(command.env("JUDGE_CACHE_DIR", folder.path(".cache"))).exits(0).case()["detail"]["output"].clone()
    };
    let precompiled = || {
        let mut files = walkdir::WalkDir::new(folder.path(".cache")).into_iter().flatten();
        files.find(|it| it.file_name() == "prelude.h.gch").map(|it| it.path().with_extension(""))
    };
    let plain = output_of_edit(0);
    assert_eq!(precompiled(), None, "the first run does not precompile");
    output_of_edit(1);
    assert!(std::fs::read_to_string(precompiled().unwrap()).unwrap().contains("assoc_container"));
    assert_eq!(output_of_edit(2), plain);
}

#[test]
fn a_verdict_does_not_wait_for_the_header_to_be_precompiled() {
    let folder = with_case();
    let compiler =
        "case \"$*\" in *c++-header*) exec sleep 1000;; --version) exit;; esac; printf '#!/bin/sh\\necho 3\\n' >main";
    folder.script(".tools/g++", compiler);
    let run = |edit: usize| {
        folder.write("a.cpp", format!("#include <bits/stdc++.h>\n// {edit}\n"));
        let mut command = folder.command("run a.cpp");
        let path = path_with(&folder.path(".tools"));
        command.env("PATH", path).stdout(std::process::Stdio::piped()).spawn().unwrap()
    };
    assert!(run(0).wait_with_output().unwrap().status.success());
    let mut second = run(1);
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(second.stdout.take().unwrap()));
    assert!(lines.any(|line| line.unwrap().contains("1 passed")));
    signal(second.id() as i32, rustix::process::Signal::INT);
    assert_eq!(second.wait().unwrap().code(), Some(130));
}

#[test]
fn clang_with_its_own_library_gets_gccs_header() {
    let probe = "echo '#include <set>\nint main() {}' >a.cpp && clang++ -stdlib=libc++ -std=c++20 a.cpp && ./a.out";
    if works("Clang with libc++", probe) {
        let folder = with_case();
        folder.write("judge.toml", "[languages.cpp]\ncompile = 'clang++ -stdlib=libc++ -std=c++20 -o main {sources}'");
        folder.write(
            "a.cpp",
            "#include <bits/stdc++.h>\nint main() { std::cout << std::set{1, 2, _LIBCPP_VERSION}.size(); }",
        );
        folder.judge("run a.cpp").exits(0);
    }
}

#[test]
fn debug_checks_rusts_overflows() {
    if have("rustc") {
        let folder = with_case();
        folder
            .write("a.rs", "fn main() { print!(\"{}\", std::hint::black_box(255u8) + 4) }")
            .judge("run a.rs")
            .exits(0);
        folder.judge("run a.rs --debug").exits(1).says("attempt to add with overflow");
    }
}

#[test]
#[ignore = "uses a slow toolchain: Kotlin"]
fn kotlins_main_may_be_in_an_object() {
    if have("kotlinc") {
        let source = "package round\nobject Solver { @JvmStatic fun main(args: Array<String>) = println(3) }";
        with_case().write("a.kt", source).judge("run a.kt --time-limit 20").exits(0);
    }
}

#[test]
#[ignore = "uses a slow toolchain: the JVM"]
fn a_java_method_solution_may_have_a_package_line() {
    if have("javac") {
        let folder = with_case();
        folder
            .write("problem.toml", "")
            .write("Sum.java", "package my.work;\npublic class Sum { int of() { return 3; } }");
        folder.write(
            "drivers/java/Main.java",
            "class Main { public static void main(String[] a) { System.out.print(new Sum().of()); } }",
        );
        folder.judge("run Sum.java --time-limit 20").exits(0);
    }
}

#[test]
fn macros_above_the_header_keep_it_precompiled_and_keep_their_effect() {
    if !have("g++") {
        return;
    }
    let folder = with_case();
    // This header is precompiled much faster than the default one.
    let flags = format!("-I{}", folder.path("lib").display());
    folder.configure(&format!("[languages.cpp]\nprecompile = 'vector'\nflags = '{flags}'"));
    let run = |start: &str, value: &str| {
        folder.write("a.cpp", format!("{start}\n#include <cstdio>\nint main() {{ printf(\"%d\", int({value})); }}\n"));
        Outcome::of(folder.command("run a.cpp").env("JUDGE_CACHE_DIR", folder.path(".cache")))
    };
    let precompiled = || {
        let files = walkdir::WalkDir::new(folder.path(".cache")).into_iter().flatten();
        files.filter(|file| file.file_name() == "prelude.h.gch").count()
    };
    for edit in 1..=3 {
        folder.write(
            "lib/own.h",
            format!("#ifndef OWN\n#define OWN {edit}\n#include <vector>\nint edits = OWN;\n#endif\n"),
        );
        run(&format!("#define N {edit}\n#include <own.h>"), &format!("N + edits - 2 * {edit} + 3"))
            .exits(0)
            .omits("note");
    }
    assert_eq!(precompiled(), 1);
    for edit in 1..=3 {
        let is_checked = format!("(sizeof(std::vector<int>) > 3 * sizeof(int*)) * 3 + 0 * {edit}");
        run("#ifndef _GLIBCXX_DEBUG\n#define _GLIBCXX_DEBUG\n#endif\n#include <vector>", &is_checked).exits(0);
    }
    assert_eq!(precompiled(), 2);
    run("\ntypedef long ll;\n#include <vector>", "3").exits(0).says("a.cpp:2 keeps vector from being precompiled");
}

#[test]
fn a_main_for_local_tests_keeps_an_optional_driver_out_only_where_it_is_compiled() {
    if !have("gcc") {
        return;
    }
    let folder = Folder::new();
    folder.write("p/problem.toml", "").case("p/data/secret/1", "\n", "3\n");
    folder.write(
        "p/drivers/c/main.c",
        "#include <stdio.h>\nint answer(void);\nint main() { printf(\"%d\", answer()); }\n",
    );
    folder.write("a.c", "int answer(void) { return 3; }\n#ifdef LOCAL\nint main() {}\n#endif\n");
    folder.judge("run a.c -p p").exits(0);
    folder.judge("run a.c -p p -D LOCAL").exits(1).says("WA");
    folder.write("p/problem.toml", "driver = \"mandatory\"\n").judge("run a.c -p p").exits(0);
    folder.judge("run a.c -p p -D LOCAL").exits(1).says("leave out your own entry point");
}
