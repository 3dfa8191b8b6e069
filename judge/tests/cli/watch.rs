use crate::support::*;
use rustix::process::Signal;
use std::fs::{self, File};

#[test]
fn every_save_reruns_and_cancels_the_current_run() {
    if !have_proc() {
        return;
    }
    let (folder, nap) = (Folder::with_sum_cases(), unique_sleep_arg());
    folder.script("sol", "echo 3");
    let log = File::create(folder.path("shown")).unwrap();
    let mut command = folder.command("run sol --watch --time-limit 200 --json out.json");
    let mut judge = command.stderr(log.try_clone().unwrap()).stdout(log).spawn().unwrap();
    let shows = |text: &str| eventually(text, || folder.read("shown").contains(text));
    shows("1 passed, 1 failed");
    folder.script("sol", &format!("sleep {nap}"));
    eventually("the slow version starts", || !processes_with(&nap).is_empty());
    fs::rename(folder.script(".sol.new", SUM_SH).path(".sol.new"), folder.path("sol")).unwrap();
    shows("2 passed");
    assert_eq!(processes_with(&nap), [0; 0]);
    folder.case("3", "2 2\n", "4\n");
    shows("3 passed");
    signal(judge.id() as i32, Signal::INT);
    assert_eq!(judge.wait().unwrap().code(), Some(130));
}

#[test]
fn stress_searches_again_when_the_source_or_its_brute_force_is_saved() {
    let folder = Folder::with_sum_cases();
    folder.write("a.sh", SUM_SH).write("brute.sh", SUM_SH).write("gen.sh", "echo $1 1");
    let log = File::create(folder.path("shown.log")).unwrap();
    let mut command = folder.command("stress a.sh --watch --duration 10m");
    let mut judge = command.stderr(log.try_clone().unwrap()).stdout(log).spawn().unwrap();
    let shows = |text: &str| eventually(text, || folder.read("shown.log").contains(text));
    folder.write("a.sh", "read a b; echo $((a == 7 ? 0 : a + b))");
    shows("expected \"8\", got \"0\"");
    folder.write("brute.sh", "read a b; echo $((a == 7 ? 99 : a + b))");
    shows("expected \"99\", got \"0\"");
    assert!(!folder.read("shown.log").contains("--watch"));
    signal(judge.id() as i32, Signal::INT);
    assert_eq!(judge.wait().unwrap().code(), Some(130));
}
