//! Olympiad tasks, as CMS and task-maker read them.

use super::{findings, scores};
use crate::support::{Folder, SUM_SH, have};

const STDIO: &str = "name: sum\ntitle: Sum\ntime_limit: 5\nmemory_limit: 256\ninfile: \"\"\noutfile: \"\"\n";

/// The test package, with a right solution called `sum`.
fn task() -> Folder {
    let folder = Folder::with_package("task");
    folder.script("sum", SUM_SH);
    folder
}

/// Four stored cases, whose answers are 2, 4, 6 and 8, and this `task.yaml`.
fn stored(manifest: &str) -> Folder {
    let folder = Folder::new();
    for number in 0..4 {
        folder.write(&format!("p/input/input{number}.txt"), format!("{0} {0}\n", number + 1));
        folder.write(&format!("p/output/output{number}.txt"), format!("{}\n", 2 * number + 2));
    }
    folder.write("p/task.yaml", manifest).script("sum", SUM_SH);
    folder
}

/// Of a solution that fails only where the first number is this one.
fn scores_failing(folder: &Folder, number: u32) -> String {
    folder.script("flawed", &format!("read a b; echo $((a == {number} ? 0 : a + b))"));
    scores(&folder.json("run flawed -p p"))
}

#[test]
fn cases_are_generated_into_the_cache_and_a_subtask_has_those_that_it_depends_on() {
    let folder = task();
    let before = folder.entries("p");
    assert_eq!(scores(folder.json("run sum -p p").exits(0)), "100: examples=0 small=30 large=70");
    assert_eq!(scores_failing(&folder, 20), "30: examples=0 small=30 large=0");
    assert_eq!(scores_failing(&folder, 3), "0: examples=0 small=0 large=0");
    assert_eq!(scores_failing(&folder, 2), "100: examples=0 small=30 large=70");
    assert_eq!((findings(&folder), folder.entries("p")), (vec![], before));
}

#[test]
fn gen_writes_the_files_that_cms_imports() {
    let folder = task();
    folder.judge("gen -p p").exits(0);
    assert_eq!(folder.entries("p/input"), "input0.txt input1.txt input2.txt input3.txt");
    assert_eq!([folder.read("p/input/input3.txt"), folder.read("p/output/output3.txt")], ["20 22\n", "42\n"]);
    folder.judge("gen --check -p p").exits(0);
    // With a case more in GEN, the stored files have other numbers than their lines.
    folder.write("p/gen/GEN", folder.read("p/gen/GEN").replace("1 2\n", "1 2\n4 4\n"));
    assert_eq!(scores_failing(&folder, 4), "0: examples=0 small=0 large=0");
    folder.judge("run sum -p p").exits(0).says("has 4 inputs and gen/GEN describes 5");
}

#[test]
fn the_validator_gets_a_file_and_the_subtask() {
    let folder = task();
    folder.judge("verify -p p").exits(0);
    folder.write("p/gen/GEN", folder.read("p/gen/GEN").replace("1 2\n", "10 2\n"));
    folder.judge("verify -p p").exits(1).says("invalid-input").says("001");

    let folder = task();
    folder.write("p/gen/limiti.yaml", "large\n");
    folder.write("p/gen/validator.sh", "[ \"$TM_SUBTASK $TM_SUBTASK_NAME\" != \"2 $(cat limiti.yaml)\" ]\n");
    folder.judge("verify -p p").exits(1).says("003").says("001@large");
}

#[test]
fn a_check_is_a_label() {
    for (check, status, said) in [
        ("accepted: large", 1, "got WA on 003"),
        ("wrong-answer: small", 1, "passes in small, but its label requires WA"),
        ("time-limit-exceeded: large", 1, "never gets TLE in large"),
        ("zero: l*", 0, "digit.sh"),
        ("accepted: smal", 0, "did you mean `small`?"),
        ("acepted: *", 0, "did you mean `accepted`?"),
    ] {
        let folder = task();
        folder.write("p/sol/digit.sh", format!("# @check-{check}\nread a b; echo $(((a + b) % 10))\n"));
        folder.judge("verify -p p").exits(status).says(said);
    }
}

#[test]
fn the_output_beside_a_sample_must_be_right() {
    let folder = task();
    folder
        .write("p/statement/output0.txt", "5\n")
        .judge("verify -p p")
        .says("warning[wrong-sample-output] p/statement/output0.txt");
    folder.judge("run sum -p p").exits(0);
}

#[test]
fn line_ends_matter_in_the_comparison_and_other_whitespace_does_not() {
    let folder = stored(STDIO);
    for (output, status) in [(r"  %d \r\n\n\n", 0), ("%d", 0), (r"\n%d\n", 1)] {
        folder.script("spaced", &format!("read a b; printf '{output}' $((a + b))"));
        folder.judge("run spaced -p p").exits(status);
    }
}

#[test]
fn the_scores_are_those_that_task_yaml_states() {
    for (keys, expected) in [
        ("", "75: subtask1=75"),
        ("total_value: 40\n", "30: subtask1=30"),
        ("score_type: Sum\nscore_type_parameters: 5\n", "15: subtask1=15"),
        ("score_type: GroupMin\nscore_type_parameters: [[40, 1], [60, 3]]\n", "40: subtask1=40 subtask2=0"),
        ("score_type: GroupMin\nscore_type_parameters: [[40, '00[12]'], [60, '003']]\n", "60: subtask1=0 subtask2=60"),
        ("score_type: GroupMul\nscore_type_parameters: [{max_score: 9, testcases: ['000']}]\n", "9: subtask1=9"),
    ] {
        assert_eq!(scores_failing(&stored(&format!("{STDIO}{keys}")), 2), expected, "{keys}");
    }
}

#[test]
fn a_checker_gives_each_case_a_share_of_its_points() {
    let folder = task();
    let checker = "if cmp -s \"$2\" \"$3\"; then echo 1.0; else echo 0.5; echo translate:partial >&2; fi\n";
    folder.write("p/cor/correttore.sh", checker).write("p/cor/correttore", "\x7fELF\0");
    assert_eq!(scores_failing(&folder, 20), "65: examples=0 small=30 large=35");
}

#[test]
fn with_no_infile_key_a_task_uses_input_txt_and_output_txt() {
    let folder = stored("nome_breve: sum\nnome: Somma\ntimeout: 5\nmemlimit: 64\n");
    folder.script("files", "read a b <input.txt; echo $((a + b)) >output.txt").judge("run files -p p").exits(0);
    folder.judge("run sum -p p").exits(1).says("output.txt");
    folder.judge("list -p p").says("Somma").says("5 s, 64 MiB");
}

#[test]
fn a_grader_is_linked_whether_or_not_the_solution_has_a_main() {
    if !have("g++") || !have("python3") {
        return;
    }
    let folder = stored(STDIO);
    let grader = "#include <stdio.h>\n#include \"sum.h\"\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";
    folder.write("p/sol/grader.cpp", grader).write("p/sol/sum.h", "int add(int, int);\n");
    folder.write("p/sol/grader.py", "from sum import add\nprint(add(*map(int, input().split())))\n");
    let function = "#include \"sum.h\"\nint add(int a, int b) { return a + b; }\n";
    folder.write("a.cpp", format!("{function}#ifndef EVAL\nint main() {{}}\n#endif\n"));
    folder.write("main.py", "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    print(0)\n");
    folder.judge("run a.cpp main.py -p p").exits(0);
    folder.write("whole.cpp", format!("{function}int main() {{}}\n"));
    folder.judge("run whole.cpp -p p").exits(1).says("CE").says("leave out your own entry point");
    folder.write("whole.sh", SUM_SH).judge("run whole.sh -p p").exits(2).says("has no driver for Bash");
}

#[test]
fn a_solution_in_java_is_named_after_the_task() {
    if !have("javac") {
        return;
    }
    let folder = stored(STDIO);
    let grader = "public class grader { public static void main(String[] words) {\n\
        var input = new java.util.Scanner(System.in); System.out.println(Adder.add(input.nextInt(), input.nextInt())); } }";
    let solution = "class Adder { static int add(int a, int b) { return a + b; } }";
    folder.write("p/sol/grader.java", grader).write("Adder.java", solution).judge("run Adder.java -p p").exits(0);
    folder.write("Adder.java", format!("public {solution}")).judge("run Adder.java -p p").exits(1).says("sum.java");
}

#[test]
fn a_warning_says_where_cms_would_give_other_scores() {
    const DIFFERS: &str = "is scored as task-maker does it, but CMS";
    for (keys, lines, said) in [
        ("", "#ST: 100\n1\n2\n3\n4\n", Some("gives a subtask the score of its worst case")),
        ("score_type: Sum\n", "#ST: 50\n1\n2\n#ST: 50\n3\n4\n", Some("gives a subtask the score of its worst case")),
        ("score_type: GroupMin\n", "1\n2\n3\n4\n", Some("gives each case a share")),
        ("total_value: 40\n", "1\n2\n3\n4\n", Some("gives 40 points for it, and not 100")),
        ("", "#ST: 50\n#STNAME: a\n1\n2\n#ST: 50\n#STDEP: a\n3\n4\n", Some("does not read `#STDEP:`")),
        ("", "1\n2\n3\n4\n", None),
        ("", "#ST: 50\n1\n2\n#ST: 50\n3\n4\n", None),
        ("score_type: Sum\nscore_type_parameters: 25\n", "#ST: 100\n1\n2\n3\n4\n", None),
    ] {
        let outcome = stored(&format!("{STDIO}{keys}")).write("p/gen/GEN", lines).judge("run sum -p p");
        match said {
            Some(how) => outcome.exits(0).says(&format!("{DIFFERS} {how}")),
            None => outcome.exits(0).omits(DIFFERS),
        };
    }
}

#[test]
fn an_attached_grader_is_compared_with_the_one_that_judges() {
    let folder = stored(STDIO);
    folder
        .write("p/sol/grader.sh", "source \"${0%/*}/sum.sh\"\nread a b; add $a $b\n")
        .write("p/att/grader.sh", "source sum.sh\n");
    // A template has the name of a solution, which is no driver.
    folder.write("p/sol/solution.sh", "add() { echo $(($1 + $2)); }\n").write("p/att/solution.sh", "add() { :; }\n");
    folder.judge("verify -p p").exits(0).says("note[attachment-differs] p/att/grader.sh").omits("att/solution.sh");
}

#[test]
fn what_is_not_read_is_named_and_not_judged() {
    for (file, text, said) in [
        ("check/manager.cpp", "", "a communication task"),
        ("check/controller.py", "", "an interactive task"),
        ("gen/cases.gen", ":GEN default gen/generator.sh\n", "cases.gen: is a format that is not read"),
        ("task.yaml.orig", "title: Sum\noutput_only: True\n", "task.yaml.orig:2: this is an output-only task"),
        ("task.yaml.orig", "output_only_testcases: 0,1\n", "this is a task with output-only cases"),
        ("task.yaml.orig", "time_limit: 1,5\n", "task.yaml.orig:1: `time_limit`: `1,5` is not a number"),
        ("task.yaml.orig", "score_type: GroupThreshold\n", "`GroupThreshold` cannot be computed"),
        ("gen/GEN", "#ST: ten\n1 2\n", "GEN:1: `ten` is not a number of points"),
        ("gen/GEN", "#ST: 100\n1 2\n#STNAME: all\n", "GEN:3: `#STNAME:` does not follow a `#ST:`"),
        ("gen/GEN", "#ST: 100\n#STDEP: small\n1 2\n", "GEN:2: no subtask is called `small`"),
        ("gen/GEN", "#COPY: gen/lost.txt\n", "GEN:1: the task has no file gen/lost.txt"),
        ("sol/soluzione.py", "", "is one of several programs for one role"),
    ] {
        task().write(&format!("p/{file}"), text).judge("run sum -p p").exits(2).says(said);
    }
    let folder = task();
    folder.judge("gen -p p").exits(0);
    folder.write("p/gen/cases.gen", "").judge("run sum -p p").exits(0).says("judged and not validated");
}

#[test]
fn a_contest_of_cms_gives_the_order() {
    let folder = stored(STDIO);
    for name in ["first", "second"] {
        folder.write(&format!("{name}/task.yaml"), STDIO).write(&format!("{name}/input/input0.txt"), "1 1\n");
    }
    folder.write("contest.yaml", "name: day1\ndescription: Day 1\ntasks:\n  - second\n  - p\n  - first\n");
    let report = folder.json("verify").report();
    assert_eq!(
        report["problems"].as_array().unwrap().iter().map(|it| &it["name"]).collect::<Vec<_>>(),
        ["second", "p", "first"]
    );
}
