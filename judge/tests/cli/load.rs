//! Machine load and failures of the judge must not cause a failing verdict for the program.

use crate::limits::c_program;
use crate::support::*;
use rustix::process::Signal;
use std::process::{Command, Stdio};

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
        with_cases(c_program("spin(0.21)"), 32).json("run sol.c -j32 --time-limit 0.3").exits(0);
    }
}

#[test]
fn a_case_near_the_limit_is_rerun_alone_and_the_report_says_so() {
    if have("gcc") {
        let folder = with_cases(c_program("spin(0.52)"), 2);
        assert_eq!(reruns(folder.json("run sol.c -j2 --time-limit 0.5").verdicts("TLE TLE")), 2);
        folder.judge("run sol.c -j2 --time-limit 0.5 -t 1").says("alone");
    }
}

#[test]
fn an_endless_loop_is_rerun_at_most_once() {
    if have("gcc") {
        let outcome = with_cases(c_program("spin(1e9)"), 6).json("run sol.c -j4 --time-limit 0.2");
        assert!(reruns(outcome.verdicts("TLE TLE TLE TLE TLE TLE")) <= 1);
    }
}

fn parent_of(pid: i32) -> i32 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    status.lines().find_map(|line| line.strip_prefix("PPid:")).unwrap().trim().parse().unwrap()
}

#[test]
#[cfg_attr(feature = "portable-runner", ignore = "only Linux ends a program with its worker")]
fn a_worker_that_dies_is_a_judge_error_and_judging_continues() {
    for sandbox in ["auto", "off"] {
        let (folder, nap) = (Folder::with_sum_cases(), unique_sleep_arg());
        folder.script("sol", &format!("read a b; [ $a = 1 ] && exec sleep {nap}; echo 42"));
        let mut command = folder.command(&format!("run sol -j1 --time-limit 200 --json out.json --sandbox {sandbox}"));
        let mut judge = command.stdout(Stdio::null()).spawn().unwrap();
        eventually("the program starts", || !processes_with(&nap).is_empty());
        signal(parent_of(processes_with(&nap)[0]), Signal::KILL);
        let status = judge.wait().unwrap().code();
        Outcome { status, stdout: folder.read("out.json"), stderr: String::new() }.exits(2).verdicts("JE AC");
        eventually("the program ends", || processes_with(&nap).is_empty());
    }
}

/// Runs `judge` through a shell script that ends in `exec "$@"`.
fn judge_after(folder: &Folder, wrapper: &[&str], args: &str) -> Outcome {
    let plain = folder.command(args);
    let mut command = Command::new(wrapper[0]);
    command.args(&wrapper[1..]).arg("sh").arg(JUDGE).args(plain.get_args()).current_dir(folder.path("."));
    Outcome::of(command.envs(plain.get_envs().map(|(name, value)| (name, value.unwrap()))))
}

#[test]
fn running_out_of_descriptors_is_never_the_programs_fault() {
    let folder = with_cases(Folder::new(), 16);
    folder.script("sol", "sleep 0.05; echo ok | cat");
    let statuses: Vec<_> = (8..80)
        .step_by(3)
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
    if !Command::new("unshare").args(["-Urm", "true"]).status().is_ok_and(|status| status.success()) {
        return skip("user namespaces are not available");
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
