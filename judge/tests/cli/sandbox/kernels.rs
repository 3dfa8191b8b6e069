//! Simulations of older kernels and of other file systems.

use super::{PARTIAL, judge_where, users};
use crate::limits::c_program;
use crate::support::*;
use landlock::{AccessFs, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr};
use std::process::Stdio;

/// A ruleset that does not handle `Refer` denies every rename between folders, as all do before Linux 5.19.
#[test]
#[ignore = "uses a slow toolchain: Cargo"]
fn cargo_builds_a_library_where_no_file_can_be_renamed_to_another_folder() {
    if users().is_empty() || !have("cargo") {
        return;
    }
    let folder = Folder::with_sum_cases();
    folder.write("sol/Cargo.toml", "[package]\nname = 'sol'\nedition = '2021'\n");
    folder.write("sol/src/main.rs", "fn main() { println!(\"{}\", sol::ANSWER); }").write("a/file", "");
    let restricted = || {
        let ruleset = Ruleset::default().handle_access(AccessFs::MakeFifo).unwrap().create().unwrap();
        let everywhere = PathBeneath::new(PathFd::new("/").unwrap(), AccessFs::MakeFifo);
        ruleset.add_rule(everywhere).unwrap().restrict_self().unwrap();
        let rename = std::fs::rename(folder.path("a/file"), folder.path("file"));
        assert_eq!(rename.unwrap_err().kind(), std::io::ErrorKind::CrossesDevices);
        for (answer, verdicts) in [(3, "AC WA"), (42, "WA AC")] {
            folder.write("sol/src/lib.rs", format!("pub const ANSWER: u8 = {answer};"));
            folder.json("run sol").verdicts(verdicts);
        }
    };
    // Landlock restricts only the thread that asks for it.
    std::thread::scope(|scope| scope.spawn(restricted).join().unwrap());
}

/// On 9P, as under WSL2's `/mnt/c`, a rule holds only while its file is open.
#[test]
fn the_files_of_a_programs_rules_stay_open_while_it_runs() {
    if users().is_empty() {
        return;
    }
    let (folder, nap) = (Folder::with_sum_cases(), unique_sleep_arg());
    folder.script("sol", &format!("exec sleep {nap}"));
    let mut judge = folder.command("run sol -t 1 --time-limit 200").stdout(Stdio::null()).spawn().unwrap();
    eventually("the program starts", || !processes_with(&nap).is_empty());
    let descriptors = std::fs::read_dir(format!("/proc/{}/fd", parent_of(processes_with(&nap)[0]))).unwrap();
    let open: Vec<_> = descriptors.flatten().flat_map(|entry| entry.path().read_link()).collect();
    judge.kill().and_then(|()| judge.wait()).unwrap();
    assert!(open.contains(&folder.path("sol")), "{open:?}");
}

/// Landlock denies it only from Linux 6.2. The program's own file shows that the denial does not come from there.
#[test]
fn a_file_cannot_be_emptied_by_opening_it_for_reading() {
    if !users().is_empty() && have("gcc") {
        let body = "int open(const char *, int, ...); fclose(fopen(\"f\", \"w\")); \
            if (open(\"f\", 01000 /* O_TRUNC */) != -1 || errno != EPERM) return 1";
        judge_where(&c_program(body), PARTIAL, None, "run sol.c --json -").verdicts("AC");
    }
}
