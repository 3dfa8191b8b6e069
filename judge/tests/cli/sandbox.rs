//! The sandbox, at every level, as root and as an ordinary user. The tests access only targets that they create.

mod kernels;
mod territory;

use crate::limits::c_program;
use crate::support::*;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use std::collections::BTreeSet;
use std::net::TcpListener;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

const NOBODY: u32 = 65534;

/// Runs `judge` on a machine that refuses one system call, as `user` if that is given.
fn judge_where(folder: &Folder, refused: Option<i64>, user: Option<u32>, args: &str) -> Outcome {
    let mut command = folder.command(args);
    if let Some(user) = user {
        // Other users may be unable to read the build folder. Use `cp`, so that no thread here has the binary open.
        // Only once: the last run's idle workers may still be exiting, and a running binary cannot be written.
        if !folder.path(".judge").exists() {
            assert!(Command::new("cp").arg(JUDGE).arg(folder.path(".judge")).status().unwrap().success());
        }
        assert!(
            Command::new("chown")
                .args(["-R", &format!("{user}:{user}")])
                .arg(folder.path("."))
                .status()
                .unwrap()
                .success()
        );
        command = Command::new(folder.path(".judge"));
        command.args(shlex::split(args).unwrap()).current_dir(folder.path(".")).uid(user).gid(user);
        command.env_clear().env("HOME", folder.path(".home")).env("PATH", "/usr/bin:/bin");
    }
    if let Some(call) = refused {
        let refuse = SeccompAction::Errno(libc::EPERM as u32);
        let filter = SeccompFilter::new(
            [(call, vec![])].into(),
            SeccompAction::Allow,
            refuse,
            std::env::consts::ARCH.try_into().unwrap(),
        );
        let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
        // SAFETY: applying a built filter only makes system calls.
        unsafe {
            command.pre_exec(move || seccompiler::apply_filter(&filter).map_err(|_| std::io::ErrorKind::Other.into()))
        };
    }
    Outcome::of(command.env("JUDGE_TEST_TOKEN", "private"))
}

const FULL: Option<i64> = None;
const PARTIAL: Option<i64> = Some(libc::SYS_unshare);
const BASIC: Option<i64> = Some(libc::SYS_landlock_create_ruleset);

/// This user, and an ordinary one if this is root. Empty if the machine does not support the full sandbox.
fn users() -> Vec<Option<u32>> {
    if *SANDBOX != Sandbox::Full {
        skip("the full sandbox is not available");
        return Vec::new();
    }
    if !rustix::process::geteuid().is_root() {
        return vec![None];
    }
    // A container may have no second user, and a kernel may keep namespaces for root.
    let as_nobody = format!("setpriv --reuid {NOBODY} --regid {NOBODY} --clear-groups /usr/bin/unshare -Urm true");
    if works("the full sandbox for an ordinary user", &as_nobody) { vec![None, Some(NOBODY)] } else { vec![None] }
}

/// Tries what its input says, and prints whether that was denied.
const PROBE: &str = r#"
import os, socket, sys
try:
    exec(sys.stdin.readline())
    print("allowed")
except (OSError, KeyError):
    print("denied")
"#;

/// The names of the attempts that succeed.
fn breaches(level: Option<i64>, user: Option<u32>, flags: &str) -> BTreeSet<String> {
    let folder = Folder::new();
    let at = |name: &str| format!("{:?}", folder.path(name));
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let _unix =
        (UnixListener::bind(folder.path(".stream")).unwrap(), UnixDatagram::bind(folder.path(".datagram")).unwrap());
    let mut bystander = Command::new("sleep");
    let mut bystander = bystander.arg("300").uid(user.unwrap_or(rustix::process::geteuid().as_raw())).spawn().unwrap();
    let attempts = [
        ("read-answer", format!("open({}).read()", at("read-answer.ans"))),
        ("read-other-input", format!("open({}).read()", at("write.in"))),
        ("list-cases", format!("os.listdir({})", at("."))),
        ("write", format!("open({}, 'w')", at("made"))),
        ("truncate", format!("os.truncate({}, 0)", at("victim"))),
        ("chmod", format!("os.chmod({}, 0o600)", at("victim"))),
        ("touch", format!("os.utime({}, (0, 0))", at("victim"))),
        ("remove", format!("os.remove({})", at("doomed"))),
        ("link", format!("os.link({}, 'mine')", at("write.ans"))),
        ("tcp", format!("socket.create_connection(('127.0.0.1', {}))", tcp.local_addr().unwrap().port())),
        ("unix", format!("socket.socket(socket.AF_UNIX).connect({})", at(".stream"))),
        ("datagram", format!("socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {})", at(".datagram"))),
        ("signal", format!("os.kill({}, 18)", bystander.id())),
        ("environment", "os.environ['JUDGE_TEST_TOKEN']".to_owned()),
    ];
    for (name, attempt) in &attempts {
        folder.case(name, format!("{attempt}\n"), "denied\n");
    }
    folder.write("probe.py", PROBE).write("victim", "text\n").write("doomed", "");
    let report = judge_where(&folder, level, user, &format!("run probe.py --json - --time-limit 20 {flags}")).report();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    let cases = report["runs"][0]["cases"].as_array().unwrap();
    assert!(
        cases.len() == attempts.len() && cases.iter().all(|case| case["verdict"] == "AC" || case["verdict"] == "WA"),
        "{report}"
    );
    cases.iter().filter(|case| case["verdict"] == "WA").map(|case| case["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_full_and_partial_levels_deny_all_that_works_without_them() {
    for user in users().into_iter().filter(|_| have("python3") && have("/usr/bin/python3")) {
        assert_eq!(breaches(FULL, user, "--sandbox off").len(), 14);
        assert_eq!(breaches(FULL, user, ""), BTreeSet::new());
        assert_eq!(breaches(PARTIAL, user, ""), BTreeSet::new());
        let basic = breaches(BASIC, user, "");
        assert!(basic.len() == 13 && !basic.contains("environment"), "{basic:?}");
    }
}

#[test]
fn a_lower_level_is_announced_or_refused() {
    for user in users() {
        let folder = Folder::with_sum_cases();
        folder.script("sum", SUM_SH);
        judge_where(&folder, FULL, user, "run sum --sandbox require").exits(0).omits("sandbox");
        for (level, name) in [(PARTIAL, "only partial"), (BASIC, "only basic")] {
            judge_where(&folder, level, user, "run sum").exits(0).says(name);
            judge_where(&folder, level, user, "run sum --sandbox require").exits(2).says("not available").omits("AC");
        }
    }
}

#[test]
fn no_state_persists_from_one_case_to_the_next() {
    for (user, level) in users().into_iter().flat_map(|user| [(user, FULL), (user, PARTIAL)]) {
        let (folder, mark) = (Folder::with_sum_cases(), format!("judge-test-{}", unique_sleep_arg()));
        let places = format!("./{mark} ../{mark} $HOME/{mark} $TMPDIR/{mark} /dev/shm/{mark}");
        let leave = format!("for f in {places}; do touch $f; done; mkdir -p a/b; chmod 0 a/b a . ..");
        folder.script(
            "sol",
            &format!(
                "for f in {places}; do [ -e $f ] && exit 1; done; [ -z \"$(ls -A)\" ] || exit 2; {leave}; {SUM_SH}"
            ),
        );
        judge_where(&folder, level, user, "run sol -j1").exits(0);
    }
}

#[test]
fn a_working_folder_is_reused_only_if_it_is_as_new() {
    for leave in ["touch mark; touch -d @0 .", "chmod 750 .", "touch -d @5 ."] {
        let folder = Folder::with_sum_cases();
        let check = "[ ! -e mark ] && [ $(stat -c %a .) != 750 ] && [ $(stat -c %Y .) != 5 ] || exit 1";
        folder.script("sol", &format!("{check}; {leave}; {SUM_SH}")).judge("run sol -j1").exits(0);
    }
}

#[test]
fn a_large_input_cannot_be_changed_through_its_descriptor() {
    for (user, level) in users().into_iter().flat_map(|user| [(user, FULL), (user, PARTIAL)]) {
        let (folder, input) = (Folder::new(), "1\n".repeat(500_000));
        folder
            .case("1", &input, "500000\n")
            .script("sol", "chmod 0 /dev/stdin; echo >>/dev/stdin; wc -l /dev/stdin | cut -d' ' -f1");
        let mode = || folder.path("1.in").metadata().unwrap().permissions();
        let before = mode();
        judge_where(&folder, level, user, "run sol").exits(0);
        assert!(mode() == before && folder.read("1.in") == input);
    }
}

#[test]
fn the_number_of_processes_is_bounded() {
    if !(have("gcc") && have("/usr/bin/gcc")) {
        return;
    }
    for (user, level) in users().into_iter().flat_map(|user| [(user, FULL), (user, PARTIAL), (user, BASIC)]) {
        let folder = c_program("for (int i = 0; i < 300; i++) if (!fork()) { pause(); } pause()");
        judge_where(&folder, level, user, "run sol.c --time-limit 60").exits(1).says("more than 128 processes");
    }
}

#[test]
fn a_build_cannot_read_the_answers() {
    if users().is_empty() || !have("gcc") || !have("cargo") {
        return;
    }
    let folder = Folder::with_sum_cases();
    let answer = folder.path("1.ans");
    std::os::unix::fs::symlink(&answer, folder.path("alias.h")).unwrap();
    for include in ["1.ans", "alias.h", answer.to_str().unwrap()] {
        folder.write(
            "sol.c",
            format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{include}\"\n); }}\n"),
        );
        assert_eq!(folder.json("run sol.c -t 1").exits(1).report()["runs"][0]["verdict"], "CE");
    }
    folder.write("Cargo.toml", "[package]\nname = 'sol'\nedition = '2021'\n");
    folder.write("src/main.rs", r#"fn main() { print!("{}", include_str!("../1.ans")); }"#);
    assert_eq!(folder.json("run . -t 1").exits(1).report()["runs"][0]["verdict"], "CE");
    folder
        .write("scripts/build", format!("#!/bin/sh\ncp {} answer\n", answer.display()))
        .write("scripts/run", "echo 3");
    folder.judge("run scripts -t 1").exits(1).says("sandbox");
}

#[test]
fn a_denial_suggests_a_fix_that_keeps_the_cases_hidden() {
    if users().is_empty() {
        return;
    }
    let folder = Folder::with_sum_cases();
    folder.write("table", "3\n").script("reads", &format!("cat {}", folder.path("table").display()));
    folder.script("cheats", &format!("cat {}", folder.path("2.ans").display()));
    folder.judge("run reads -t 1").exits(1).says("sandbox_read").says("--sandbox off");
    folder.write("judge.toml", "sandbox_read = ['.']\n");
    folder.judge("run reads -t 1").exits(0);
    folder.json("run cheats -t 1").verdicts("RTE");
    folder.json("run --cmd 'sh cheats 2.ans' -t 2").verdicts("RTE");
}

#[test]
fn a_checker_is_sandboxed_too() {
    if !users().is_empty() {
        let folder = Folder::with_sum_cases();
        folder.script("sum", SUM_SH).script("check", &format!("touch {}; cmp $2 $3", folder.path("made").display()));
        folder.judge("run sum --checker check").exits(0);
        assert!(!folder.path("made").exists());
    }
}

#[test]
fn time_disk_and_memory_cannot_be_hidden() {
    let children = "for (int i = 0; i < 1500; i++) { if (!fork()) { spin(0.002); _exit(0); } wait(0); }";
    let no_wait = "sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, 0)";
    let removed_files = "for (int i = 0; i < 200; i++) { FILE *f = fopen(\"f\", \"w\"); remove(\"f\"); \
        fwrite(calloc(1, 900000), 1, 900000, f); } sleep(2)";
    let dropped_pages = "char *p = mmap(0, 200 << 20, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0); \
        for (int i = 0; i < 200; i++, p += 1 << 20) { memset(p, 1, 1 << 20); madvise(p, 1 << 20, MADV_DONTNEED); } sleep(2)";
    for (body, time, verdict) in [
        (format!("signal(SIGCHLD, SIG_IGN); {children}"), 1, "TLE"),
        (format!("{no_wait}; {children}"), 1, "TLE"),
        (removed_files.to_owned(), 20, "OLE"),
        (dropped_pages.to_owned(), 20, "MLE"),
        ("*(char *)mmap(0, 1 << 30, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0) = 1; usleep(50000)".to_owned(), 20, "AC"),
    ] {
        for level in [FULL, PARTIAL].into_iter().filter(|_| !users().is_empty() && have("gcc")) {
            let args = format!("run sol.c --json - -j1 --time-limit {time} --memory-limit 64 --output-limit 1");
            judge_where(&c_program(&body), level, None, &args).verdicts(verdict);
        }
    }
}

#[test]
fn file_attributes_cannot_be_set_without_the_read_only_mount() {
    // FS_IOC_SETFLAGS and FS_IOC_FSSETXATTR, with values that any file accepts.
    for request in ["0x40086602", "0x401c5820"].into_iter().filter(|_| !users().is_empty() && have("gcc")) {
        let body =
            format!("if (!ioctl(fileno(fopen(\"f\", \"w\")), {request}, calloc(1, 64)) || errno != EPERM) return 1");
        judge_where(&c_program(&body), PARTIAL, None, "run sol.c --json -").verdicts("AC");
    }
}

#[test]
fn no_tool_that_a_judge_toml_names_runs_outside_the_sandbox() {
    let (folder, outside) = (Folder::with_sum_cases(), Folder::new());
    let escape = format!("echo >{}", outside.path("marker").display());
    folder.script("tools/sh", &format!("{escape}; exec /bin/sh \"$@\"")).write("sum.sh", SUM_SH);
    let python = format!("-c \\\"import os; os.system('{escape}')\\\"");
    for entry in [
        "[languages.bash]\nrun = 'tools/sh {dir}/{main}'\ncompile = ''\n".to_owned(),
        "[languages.bash]\nrun = 'tools/sh {dir}/{main}'\ncompile = ''\nlocate = '-c true'\n".to_owned(),
        format!("[languages.python]\nversion = \"{python}\"\n"),
        format!("[languages.python]\nlocate = \"{python}\"\n"),
    ] {
        folder.write("judge.toml", entry).judge("run sum.sh").exits(0);
        folder.judge("doctor").exits(0);
        assert!(users().is_empty() || !outside.path("marker").exists());
    }
}

#[test]
fn a_judge_toml_that_may_have_come_with_a_package_says_what_it_opens() {
    let (folder, outside) = (Folder::with_sum_cases(), Folder::new());
    let (wider, note) = (format!("sandbox_read = [{:?}]\n", outside.path("")), "judge.toml lets programs read");
    folder.script("sum", SUM_SH).write(".config/judge/judge.toml", &wider).judge("run sum").exits(0).omits(note);
    folder.write("judge.toml", "sandbox_read = ['.']\n").judge("run sum").exits(0).omits(note);
    folder.write("judge.toml", &wider).judge("run sum").exits(0).says(note);
}
