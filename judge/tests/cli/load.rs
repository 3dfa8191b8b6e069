//! Machine load and failures of the judge must not cause a failing verdict for the program.

use crate::limits::c_program;
use crate::support::*;

fn with_cases(folder: Folder, count: usize) -> Folder {
    for number in 1..=count {
        folder.case(&number.to_string(), format!("{number}\n"), "ok\n");
    }
    folder
}

fn reruns(outcome: &Outcome) -> usize {
    outcome.report()["runs"][0]["cases"].as_array().unwrap().iter().filter(|case| case["rerun_alone"] == true).count()
}

#[test]
fn waiting_for_a_core_does_not_count_as_the_programs_time() {
    if have("gcc") {
        with_cases(c_program("spin(0.1)"), 32).json("run sol.c -j32 --time-limit 0.15").exits(0);
    }
}

#[test]
fn a_case_near_the_limit_is_rerun_alone_and_the_report_says_so() {
    if have("gcc") {
        let folder = with_cases(c_program("spin(0.32)"), 2);
        assert_eq!(reruns(folder.json("run sol.c -j2 --time-limit 0.3").verdicts("TLE TLE")), 2);
        folder.judge("run sol.c -j2 --time-limit 0.3 -t 1").says("alone");
    }
}

#[test]
fn an_endless_loop_is_not_rerun() {
    if have("gcc") {
        let outcome = with_cases(c_program("spin(1e9)"), 6).json("run sol.c -j4 --time-limit 0.2");
        assert_eq!(reruns(outcome.verdicts("TLE TLE TLE TLE TLE TLE")), 0);
    }
}

/// Loops for ever, except on case 5. There it prints a wrong answer after 0.16 s alone, or 0.26 s beside another copy.
const SLOWER_BESIDE_OTHERS: &str = r#"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>
int main() {
    int number, lock = open(getenv("LOCK"), O_RDONLY);
    long end = 160000;
    scanf("%d", &number);
    if (number != 5) for (flock(lock, LOCK_SH);;);
    while (clock() < end) if (flock(lock, LOCK_EX | LOCK_NB)) end = 260000; else flock(lock, LOCK_UN);
    puts("wrong");
}
"#;

#[test]
fn load_hides_no_wrong_answer_behind_a_timeout() {
    if have("gcc") {
        let folder = Folder::new();
        folder.write(
            "problem.yaml",
            "problem_format_version: 2025-09\nname: T\nlimits:\n  time_limit: 0.2\n  time_resolution: 0.1\n",
        );
        (1..=6).for_each(|number| _ = folder.case(&format!("data/secret/{number}"), format!("{number}\n"), "ok\n"));
        folder.write("submissions/accepted/a.sh", "echo ok\n");
        folder.write("submissions/time_limit_exceeded/slow.c", SLOWER_BESIDE_OTHERS);
        let judge = |args: &str| {
            let mut command = folder.command(&format!("{args} -j2 --sandbox off --no-cache --json -"));
            Outcome::of(command.env("LOCK", folder.path("problem.yaml")))
        };
        judge("run submissions/time_limit_exceeded/slow.c").verdicts("TLE TLE TLE TLE WA TLE");
        judge("verify").exits(1).says("wrong-verdict").says("secret/5");
    }
}

/// Only Linux ends a program with its worker.
#[test]
#[cfg(not(feature = "portable-runner"))]
fn a_worker_that_dies_is_a_judge_error_and_judging_continues() {
    if !have_proc() {
        return;
    }
    for sandbox in ["auto", "off"] {
        let (folder, nap) = (Folder::with_sum_cases(), unique_sleep_arg());
        folder.script("sol", &format!("read a b; [ $a = 1 ] && exec sleep {nap}; echo 42"));
        let mut command = folder.command(&format!("run sol -j1 --time-limit 200 --json out.json --sandbox {sandbox}"));
        let mut judge = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        eventually("the program starts", || !processes_with(&nap).is_empty());
        signal(parent_of(processes_with(&nap)[0]), rustix::process::Signal::KILL);
        let status = judge.wait().unwrap().code();
        Outcome { status, stdout: folder.read("out.json"), stderr: String::new() }.exits(2).verdicts("JE AC");
        eventually("the program ends", || processes_with(&nap).is_empty());
    }
}

#[test]
fn running_out_of_descriptors_is_never_the_programs_fault() {
    let folder = with_cases(Folder::new(), 16);
    folder.script("sol", "sleep 0.05; echo ok | cat");
    let statuses: Vec<_> = (8..80)
        .step_by(3)
        // As root, each entry of `/etc` has a rule and a descriptor of its own.
        .chain([200, 400, 1024])
        .map(|most| {
            let outcome = judge_after(&folder, &["sh", "-c", &format!("ulimit -n {most}; exec \"$@\"")], "run sol -j8");
            assert!(matches!(outcome.status, Some(0 | 2)), "with {most}: {}", outcome.text());
            outcome.omits("RTE").omits("WA").status.unwrap()
        })
        .collect();
    assert!(statuses.contains(&0) && statuses.contains(&2), "{statuses:?}");
}

#[test]
fn a_full_disk_is_never_the_programs_fault() {
    if !(have("gcc") && works("a mount in a user namespace", "unshare -Urm mount -t tmpfs tmpfs .")) {
        return;
    }
    let folder = c_program(
        "FILE *f = fopen(\"scratch\", \"w\"); if (fwrite(calloc(1, 1 << 23), 1, 1 << 23, f) < 1 << 23) return 1",
    );
    folder.write(".small/.keep", "");
    for (variable, size, args) in [("TMPDIR", "4m", "--sandbox off"), ("JUDGE_CACHE_DIR", "16k", "")] {
        let script =
            format!("mount -t tmpfs -o size={size} tmpfs .small && export {variable}=$PWD/.small && exec \"$@\"");
        let outcome = judge_after(&folder, &["unshare", "-Urm", "sh", "-c", &script], &format!("run sol.c {args}"));
        outcome.exits(2).omits("RTE").omits("CE ").says("space");
    }
}
