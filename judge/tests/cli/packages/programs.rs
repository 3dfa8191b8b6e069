//! A package's programs get what its judge would give them.

use super::polygon::polygon;
use super::{CURRENT, complete, findings, native};
use crate::support::{Folder, SUM_SH, have};
use std::os::unix::fs::symlink;

#[test]
fn a_submission_finds_its_own_the_included_and_the_cases_files() {
    let folder = complete(CURRENT);
    folder.write("p/include/default/a", "0").write("p/include/default/b", "1").write("p/include/bash/a", "1");
    folder.write("sol/main.sh", "echo $(($(cat a) + $(cat b) + $(cat c) + $(cat more/d)))\n").write("sol/c", "1");
    folder.write("p/data/one", "1").write("p/data/secret/1.files/more/.keep", "");
    symlink("../../../one", folder.path("p/data/secret/1.files/more/d")).unwrap();
    folder.json("run sol -p p -t secret").verdicts("AC");
}

#[test]
fn an_old_output_file_among_a_programs_files_is_not_its_output() {
    let folder = Folder::new();
    folder.case("cases/1", "1 2\n", "3\n").write("sol/main.sh", "true\n").write("sol/result", "3\n");
    folder.json("run sol -p cases --output-file result").verdicts("WA");
}

#[test]
fn validators_and_checkers_find_their_files() {
    let folder = complete(CURRENT);
    folder.write("p/input_validators/v/run", "sh ./rest\r\n").write("p/input_validators/v/rest", "exit $(cat code)\n");
    folder.write("p/data/sample/1.files/code", "42").write("p/data/secret/1.files/code", "43");
    folder
        .write("p/output_validator/main.sh", "cmp -s - $2 && exit $(cat yes); exit 43\n")
        .write("p/output_validator/yes", "42");
    folder.json("run sum -p p").exits(0);
    folder.judge("verify -p p").exits(1).says("p/data/secret/1.in: v rejects it").omits("p/data/sample/1.in: ");
}

#[test]
fn a_submission_is_built_without_its_neighbours() {
    for folder in [complete(""), native("")].iter().filter(|_| have("python3")) {
        folder.write("p/submissions/wrong_answer/bisect.py", "print(0)\n");
        folder.write("p/submissions/accepted/bisect.py", "import bisect\nprint(sum(map(int, input().split())))\n");
        folder
            .write("p/submissions/accepted/a.py", "from bisect import insort\nprint(sum(map(int, input().split())))\n");
        folder.judge("run p/submissions/accepted/a.py p/submissions/accepted/bisect.py -p p").exits(0);
    }
    for (folder, verdict) in [(complete(""), "CE"), (native(""), "AC")].iter().filter(|_| have("gcc")) {
        folder.write("p/submissions/accepted/a.c", "#include \"a.h\"\n");
        folder.write("p/submissions/accepted/a.h", "#include <stdio.h>\nint main() { puts(\"4\"); }\n");
        assert_eq!(
            folder.json("run p/submissions/accepted/a.c -p p -t secret").report()["runs"][0]["verdict"],
            *verdict
        );
    }
}

#[test]
fn polygon_builds_with_online_judge_and_the_declared_standard() {
    let source = |standard: u32| {
        format!(
            "#include <cstdio>\nstatic_assert(ONLINE_JUDGE && __cplusplus / 100 == {standard}, \"\");\n\
             int main() {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }}\n"
        )
    };
    for (kind, standard) in [("cpp.g++14", 2014), ("cpp.msys2-mingw64-9-g++17", 2017), ("cpp.g++", 2020)] {
        let folder = polygon(|xml| xml.replace(r#"sum.sh""#, &format!(r#"sum.cpp" type="{kind}""#)));
        if have("g++") {
            folder
                .write("p/solutions/sum.cpp", source(standard))
                .json("run p/solutions/sum.cpp -p p -t tests/01")
                .verdicts("AC");
        }
    }
    let java = "class A { public static void main(String[] a) { System.out.println(Boolean.getBoolean(\"ONLINE_JUDGE\") ? 3 : 0); } }";
    if have("javac") {
        polygon(str::to_owned).write("A.java", java).json("run A.java -p p -t tests/01 --time-limit 30").verdicts("AC");
    }
}

#[test]
fn a_generators_arguments_have_no_comments() {
    let folder = polygon(|xml| xml.replace("gen 5 6", r"gen # it's \"));
    folder
        .script("p/files/gen.sh", "echo $# 0")
        .script("three", "echo 3")
        .json("run three -p p -t tests/04")
        .verdicts("AC");
    let folder = native("generator = 'gen'\nreference = 'sum'\n[generated]\ng = { args = \"# '#'\", seed = 1 }\n");
    folder.script("p/sum", SUM_SH).script("p/gen", "echo $# 0").judge("gen -p p").exits(0);
    assert_eq!(folder.read("p/data/g.in"), "3 0\n");
}

/// The package `p` in a contest, whose validator has a link to `target` in the contest's folder.
fn linking_to(marker: &str, target: &str) -> Folder {
    let folder = Folder::new();
    folder.write(&format!("c/{marker}"), "").write(&format!("c/{target}"), "exit 42\n").script("sum", SUM_SH);
    folder.write("c/p/problem.yaml", "").write("c/p/.timelimit", "5").case("c/p/data/secret/1", "1 2\n", "3\n");
    folder.script("c/p/input_validators/v/run", ". ./shared");
    symlink(format!("../../../{target}"), folder.path("c/p/input_validators/v/shared")).unwrap();
    symlink("c/p", folder.path("p")).unwrap();
    folder
}

#[test]
fn a_link_may_lead_into_the_contest_or_repository_but_to_no_case_or_hidden_file() {
    for marker in ["contest.yaml", "problems.yaml", ".git/HEAD"] {
        linking_to(marker, "tools/common.sh").json("verify -p p").says(r#""validated":1"#).omits("program-left-out");
    }
    for (marker, target) in [
        ("README", "tools/common.sh"),
        ("contest.yaml", ".env"),
        ("contest.yaml", ".git/config"),
        ("contest.yaml", "q/data/secret/1.ans"),
        ("contest.yaml", "p/data/secret/1.ans"),
    ] {
        assert_eq!(
            findings(&linking_to(marker, target)),
            ["warning program-left-out c/p/input_validators/v"],
            "{target}"
        );
    }
}

#[test]
fn a_submissions_links_reach_code_but_no_data_outside_its_folder() {
    let folder = Folder::new();
    folder.case("cases/1", "1 2\n", "3\n").write("lib/sum.sh", SUM_SH).write("notes/three", "3\n");
    folder.write("sol/main.sh", ". lib/sum.sh\n");
    symlink("../lib", folder.path("sol/lib")).unwrap();
    folder.judge("run sol -p cases").exits(0);
    for target in ["../notes/three", "../notes", "../cases/1.ans"] {
        symlink(target, folder.path("sol/peek.sh")).unwrap();
        folder.judge("run sol -p cases").exits(2).says("outside the submission");
        std::fs::remove_file(folder.path("sol/peek.sh")).unwrap();
    }
}
