//! Checkers, interactors, validators and submissions outside `judge`'s own conventions.

use super::{FORMATS, FORMATS_WITH_SCORES, export, results, sum};
use crate::support::{SUM_SH, have};
use std::fs::{self, File};
use std::process::Command;

#[test]
fn each_protocol_keeps_its_verdicts_and_its_failures() {
    // A program chooses the checker's exit status by what it prints.
    let checker = "read w <\"$2\"; case $w in exit*) exit ${w#exit} ;; partial) echo 'partially correct (0)' >&2; exit 0 ;; esac\n\
        cmp -s \"$2\" \"$3\"";
    for (protocol, expected) in [("testlib", "WA WA JE WA JE JE"), ("oj", "WA WA WA WA WA JE")] {
        let folder = sum(&format!("checker = \"my 'check'.sh\"\nprotocol = \"{protocol}\"\n"));
        folder.write("sum/my 'check'.sh", checker);
        for format in FORMATS {
            export(&folder, format).exits(0);
            let exits = [1, 2, 3, 8, 42, 127].map(|status| format!("echo exit{status}"));
            let verdicts = results(&folder, format, exits.each_ref().map(String::as_str));
            assert_eq!(verdicts.join(" "), expected, "{protocol} {format}");
            assert!(protocol == "oj" || results(&folder, format, ["echo partial"]) == ["WA"]);
        }
    }
}

#[test]
fn a_checker_that_crashes_gives_no_verdict() {
    if !have("python3") {
        return;
    }
    let folder = sum("checker = \"check.py\"\n");
    folder.write(
        "sum/check.py",
        "import sys\nsys.exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))\n",
    );
    export(&folder, "kattis").exits(0);
    assert_eq!(results(&folder, "kattis", [SUM_SH, "echo 5", "echo x"]), ["AC", "WA", "JE"]);
}

#[test]
fn an_interactor_and_its_checker_become_one_program() {
    let folder = sum("interactor = \"ask.sh\"\nchecker = \"check.sh\"\n");
    folder.write("sum/ask.sh", "cat \"$1\"; read -r reply || exit 1; echo \"$reply\" >\"$2\"\n");
    folder.write("sum/check.sh", "cmp -s \"$2\" \"$3\"\n");
    for format in FORMATS {
        export(&folder, format).exits(0);
        assert_eq!(results(&folder, format, [SUM_SH, "read a; echo 4", "true"]), ["AC", "WA", "WA"]);
        assert_eq!(folder.read(&format!("{format}/data/sample/1.interaction")), "<2 2\n>4\n");
    }
}

#[test]
fn an_output_validator_is_built_and_run_as_domjudge_does_it() {
    if !have("g++") {
        return;
    }
    let folder = sum("checker = \"check.cpp\"\ninclude = \"shared\"\n");
    folder.write("sum/shared/io/same.h", "#include \"../same.h\"\n");
    folder.write(
        "sum/shared/same.h",
        "#include <stdio.h>\nint number(char* p) { int n = 0; fscanf(fopen(p, \"r\"), \"%d\", &n); return n; }\n",
    );
    folder.write(
        "sum/check.cpp",
        "#include <io/same.h>\nint main(int n, char** a) { return n != 4 ? 3 : number(a[2]) != number(a[3]); }\n",
    );
    export(&folder, "domjudge").exits(0);

    // It keeps only the files' names, and renames `run` in an interactive problem.
    for entry in walkdir::WalkDir::new(folder.path("domjudge/output_validators")).into_iter().map(Result::unwrap) {
        let name = entry.file_name().to_str().unwrap().replace("run", "runjury");
        if entry.file_type().is_file() {
            folder.write(&format!("flat/{name}"), "");
            fs::copy(entry.path(), folder.path("flat").join(name)).unwrap();
        }
    }
    assert!(Command::new("sh").arg("build").current_dir(folder.path("flat")).status().unwrap().success());
    folder.write("work/feedback/judgemessage.txt", "").case("work/test", "2 2\n", "4\n");
    for (output, status) in [("4\n", 42), ("5\n", 43)] {
        let mut command = Command::new("sh");
        command
            .args(["../flat/runjury", "test.in", "test.ans", "feedback", "case_sensitive"])
            .current_dir(folder.path("work"));
        command.stdin(File::open(folder.write("output", output).path("output")).unwrap());
        assert_eq!(command.status().unwrap().code(), Some(status));
    }
}

#[test]
fn each_subtask_keeps_its_bounds_in_the_validator_and_in_the_spec() {
    if !have("g++") {
        return;
    }
    let folder = sum(
        "[groups.small]\ncases = [\"secret/2\"]\npoints = 1\nvalidator_args = \"5\"\n[groups.all]\ncases = [\"secret/*\"]\npoints = 2\n",
    );
    folder.write("sum/valid.sh", "[ $# -le 1 ] && read a b && [ $a -le ${1-99} ]\n");
    folder.write("sum/input.spec", "a b\nwhere\n1 <= a, b <= 99\ngroup small\nb <= 5\n");
    for format in FORMATS_WITH_SCORES {
        export(&folder, format).exits(0);
        for (input, validator) in [("6 1\n", "`valid 5"), ("1 6\n", "`spec.cpp ")] {
            folder.case(&format!("{format}/data/secret/1-small/new"), input, "7\n");
            folder.case(&format!("{format}/data/secret/2-all/new"), input, "7\n");
            folder
                .judge(&format!("verify -p {format}"))
                .exits(1)
                .says("1-small/new.in")
                .says(validator)
                .says("1 error");
        }
    }
}

#[test]
#[ignore = "uses a slow toolchain: the JVM"]
fn a_submission_takes_its_headers_and_its_driver_along() {
    if !(have("g++") && have("javac") && have("python3")) {
        return;
    }
    let folder = sum("include = \"shared\"\n[constants]\nzero = 0\n");
    folder.write("sum/shared/lib/add.h", "#pragma once\nint add(int a, int b) { return a + b + {{zero}}; }\n");
    let method = "#include <lib/add.h>\n#include \"lib/add.h\"\n#ifndef ONLINE_JUDGE\n#error\n#endif\n";
    let driver = "#include <stdio.h>\n#include \"{{solution}}\"\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
    folder.write("sum/submissions/accepted/add.cpp", method).write("sum/drivers/cpp/driver.cpp", driver);
    let driver = "class Driver { public static void main(String[] x) { var in = new java.util.Scanner(System.in); System.out.println(Add.add(in.nextInt(), in.nextInt())); } }";
    folder.write("sum/submissions/accepted/Add.java", "class Add { static int add(int a, int b) { return a + b; } }");
    folder.write("sum/drivers/java/Driver.java", driver).write("sum/submissions/accepted/two/helper.py", "add = sum\n");
    folder.write(
        "sum/submissions/accepted/two/start.py",
        "from helper import add\nprint(add(map(int, input().split())))\n",
    );
    export(&folder, "domjudge")
        .exits(0)
        .says("contestants must send whole programs")
        .says("5 submissions judged as before");
    for file in [
        "submissions/accepted/add.cpp",
        "submissions/accepted/Add_java/Main.java",
        "submissions/accepted/two/main.py",
        "attachments/driver.cpp",
    ] {
        assert!(folder.path("domjudge").join(file).is_file(), "{file}");
    }
    assert!(folder.read("domjudge/submissions.json").contains("\"entry_point\": \"Main\""));
}

#[test]
#[ignore = "uses a slow toolchain: Cargo"]
fn a_cargo_binary_becomes_one_file() {
    let folder = sum("reference = { cargo = \"crate\", bin = \"add\" }\n");
    folder.write(
        "sum/crate/Cargo.toml",
        "[package]\nname = \"my-sum\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[workspace]\n",
    );
    folder.write("sum/crate/src/lib.rs", "//! Sums.\nmod inner { pub mod parse; }\nconst TEXT: &str = \"crate::x\";\npub use crate::inner::parse::total;\n");
    let total = "pub fn total(line: &str) -> u32 { assert_eq!(crate::TEXT.len(), 8); line.split_whitespace().flat_map(str::parse::<u32>).sum() }\n";
    folder
        .write("sum/crate/src/inner/parse.rs", total)
        .write("sum/crate/src/bin/add/main.rs", "mod io;\nfn main() { crate::io::run() }\n");
    let run = "pub fn run() { println!(\"{}\", my_sum::total(&std::io::read_to_string(std::io::stdin()).unwrap())) }\n";
    folder.write("sum/crate/src/bin/add/io.rs", run);
    export(&folder, "kattis").exits(0).says("3 submissions judged as before");
    assert!(folder.read("kattis/submissions/accepted/add.rs").contains("mod my_sum {"));
}

#[test]
fn a_submission_keeps_its_entry_point() {
    if !have("python3") {
        return;
    }
    let folder = sum("");
    folder.write("sum/submissions/accepted/two/main.py", "add = sum\n");
    folder.write("sum/submissions/accepted/two/go.py", "from main import add\nprint(add(map(int, input().split())))\n");
    folder.write("sum/submissions/submissions.yaml", "accepted/two:\n  entrypoint: go.py\n");
    for format in FORMATS {
        export(&folder, format).exits(0).says("3 submissions judged as before");
    }
    folder.write("domjudge/submissions.json", "{");
    folder.judge("verify -p domjudge").exits(1).says("submissions.json: is not used: EOF");
}
