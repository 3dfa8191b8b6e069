//! Subtasks and points.

use super::{FORMATS_WITH_SCORES, export, results, sum};
use crate::support::{Folder, SUM_SH};

/// Fails the case whose first number this is.
fn failing(first: u32) -> String {
    format!("read a b; [ $a = {first} ] || echo $((a + b))")
}

fn scores<const N: usize>(folder: &Folder, package: &str, scripts: [&str; N]) -> [String; N] {
    results(folder, package, scripts).map(|result| result.split_once(' ').unwrap().1.to_owned())
}

#[test]
fn sums_and_dependencies_give_the_same_scores() {
    let groups = "[groups.first]\ncases = [\"secret/2\"]\npoints = 10\n\
        [groups.second]\ncases = [\"secret/10\"]\npoints = 20\nrequires = [\"first\"]\n\
        [groups.each]\ncases = [\"secret/each/*\"]\npoints = 70\nscore = \"sum\"\n";
    let folder = sum(groups);
    (31..38).for_each(|a| {
        _ = folder.case(&format!("sum/data/secret/each/{a}"), format!("{a} 1\n"), format!("{}\n", a + 1))
    });
    let scripts = [SUM_SH, &failing(1), &failing(20), &failing(33), "echo 4"];
    for package in ["sum", "domjudge-10", "kattis"] {
        FORMATS_WITH_SCORES.iter().filter(|it| **it == package).for_each(|format| _ = export(&folder, format).exits(0));
        assert_eq!(scores(&folder, package, scripts), ["100", "70", "80", "90", "0"], "{package}");
    }
    assert!(folder.read("domjudge-10/submissions/partially_accepted/digit.sh").ends_with("# @EXPECTED_SCORE@: 10\n"));
}

#[test]
fn a_checkers_points_become_the_score_of_a_case() {
    let cms = "case $(cat \"$3\") in $(cat \"$2\")) echo 1 ;; half) echo 0.5 ;; *) echo 0 ;; esac";
    let testlib = "case $(cat \"$2\") in $(cat \"$3\")) ;; half) echo 'points 15' >&2; exit 7 ;; *) exit 1 ;; esac";
    let kattis =
        "case $(cat) in $(cat \"$2\")) ;; half) echo 0.5 >\"$3/score_multiplier.txt\" ;; *) exit 43 ;; esac; exit 42";
    for (protocol, checker) in [("cms", cms), ("testlib", testlib), ("kattis", kattis)] {
        let groups = "[groups.worst]\ncases = [\"secret/*\"]\npoints = 30\n\
            [groups.each]\ncases = [\"secret/*\"]\npoints = 60\nscore = \"sum\"\n";
        let folder = sum(&format!("checker = \"check.sh\"\nprotocol = \"{protocol}\"\n{groups}"));
        let half = "read a b; [ $a = 20 ] && echo half || echo $((a + b))";
        // No submission earns a part of the points, so only the checker's source tells that it can give them.
        folder.write("sum/check.sh", checker);
        let scripts = [SUM_SH, half, "echo half", &failing(1)];
        for package in ["sum", "domjudge-10", "kattis"] {
            FORMATS_WITH_SCORES
                .iter()
                .filter(|it| **it == package)
                .for_each(|format| _ = export(&folder, format).exits(0));
            assert_eq!(scores(&folder, package, scripts), ["90", "60", "45", "30"], "{protocol} {package}");
        }
    }
}

#[test]
fn a_part_of_the_points_is_no_pass_in_a_problem_without_any() {
    let folder = sum("checker = \"check.sh\"\nprotocol = \"cms\"\n");
    folder
        .write("sum/check.sh", "case $(cat \"$3\") in $(cat \"$2\")) echo 1.0 ;; half) echo 0.5 ;; *) echo 0 ;; esac");
    export(&folder, "kattis").exits(0);
    assert_eq!(results(&folder, "kattis", [SUM_SH, "echo half"]), ["AC", "WA"]);
    folder.write("sum/submissions/partially_accepted/half.sh", "echo half");
    export(&folder, "kattis").exits(1).says("a checker's points in a problem with no subtasks");
}

#[test]
fn a_secret_case_with_no_points_is_named_for_domjudge() {
    let folder = sum("[groups.large]\ncases = [\"secret/10\"]\npoints = 100\n");
    export(&folder, "domjudge-10").exits(0).says("secret/2: is worth no points");
}

#[test]
fn a_custom_grader_is_refused() {
    let folder = Folder::with_package("kattis-legacy");
    folder.write("p/.timelimit", "0.2\n").write("p/graders/first.sh", "head -n 1\n");
    folder.write("p/data/secret/a/testdata.yaml", "grading: custom\naccept_score: 40\n");
    for format in FORMATS_WITH_SCORES {
        folder.judge(&format!("export -p p --format {format} -o out")).exits(1).says("cannot express a custom grader");
    }
}
