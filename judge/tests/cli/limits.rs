//! Limits and measurements.

use crate::support::*;

/// A folder with one case, whose answer is `ok`, and this body of a C program as `sol.c`.
pub fn c_program(body: &str) -> Folder {
    let headers = [
        "errno",
        "pthread",
        "signal",
        "stdio",
        "stdlib",
        "string",
        "sys/ioctl",
        "sys/mman",
        "sys/syscall",
        "sys/wait",
        "time",
        "unistd",
    ]
    .map(|it| format!("#include <{it}.h>\n"));
    let helpers = "void *volatile kept; void touch(long mib) { memset(kept = malloc(mib << 20), 1, mib << 20); }\n\
                   void spin(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 99999; i++); }\n\
                   int dive(int n) { volatile char pad[1000]; pad[0] = 0; return n ? dive(n - 1) + pad[0] : 0; }\n";
    let folder = Folder::new();
    folder
        .case("1", "1\n", "ok\n")
        .write("sol.c", format!("{}{helpers}int main() {{ {body}; puts(\"ok\"); }}\n", headers.concat()));
    folder
}

fn have_large_stacks() -> bool {
    works("a stack without a hard limit", "ulimit -s unlimited")
}

#[test]
fn each_limit_has_its_verdict() {
    for (body, verdict) in [
        ("spin(1e9)", "TLE"),
        ("pause()", "TLE"),
        ("close(1); close(2); pause()", "TLE"),
        ("for (;;) fputs(\"noise\", stderr)", "TLE"),
        ("for (;;) touch(1)", "MLE"),
        ("touch(70)", "MLE"),
        ("kept = malloc(1L << 31)", "AC"),
        ("for (;;) puts(\"ok\")", "OLE"),
        ("signal(SIGXFSZ, SIG_IGN); for (;;) puts(\"ok\")", "OLE"),
        ("signal(SIGXFSZ, SIG_IGN); for (int i = 0; i < 1 << 21; i++) putchar(' ')", "OLE"),
        ("abort()", "RTE"),
        ("dive(50000)", "AC"),
        ("long limit[] = {1 << 29, -1}; if (syscall(SYS_prlimit64, 0, 3 /* RLIMIT_STACK */, limit, 0)) return 1", "AC"),
        ("pthread_t t; if (pthread_create(&t, 0, (void *)dive, (void *)30000L) || pthread_join(t, 0)) return 1", "AC"),
    ] {
        if have("gcc") && have_large_stacks() {
            let time = if verdict == "TLE" { "0.2" } else { "20" };
            c_program(body)
                .json(&format!("run sol.c -j1 --time-limit {time} --memory-limit 64 --output-limit 1"))
                .verdicts(verdict);
        }
    }
}

/// Only Linux adds up the memory of several processes.
#[test]
#[cfg(not(feature = "portable-runner"))]
fn limits_apply_to_the_whole_process_tree() {
    let spinners = "for (int i = 0; i < 4; i++) if (!fork()) { spin(0.15); _exit(0); } while (wait(0) > 0);";
    for (body, verdict) in [
        (spinners, "TLE"),
        (&format!("signal(SIGCHLD, SIG_IGN); {spinners}"), "TLE"),
        ("int p[2]; pipe(p); if (!fork()) { spin(0.4); write(p[1], p, 1); pause(); } read(p[0], p, 1)", "TLE"),
        ("fork(); fork(); touch(30); pause()", "MLE"),
        (
            "touch(30); for (int i = 0; i < 3; i++) if (!fork()) { usleep(100000); _exit(0); } while (wait(0) > 0);",
            "AC",
        ),
    ] {
        for sandbox in ["auto", "off"].into_iter().filter(|_| have("gcc")) {
            let time = if verdict == "TLE" { "0.3" } else { "20" };
            c_program(body)
                .json(&format!("run sol.c -j1 --time-limit {time} --memory-limit 64 --sandbox {sandbox}"))
                .verdicts(verdict);
        }
    }
}

#[test]
fn peak_memory_is_the_programs_own() {
    // The worker of a development build uses up to about 10 MiB, so no program's reported peak is lower than that.
    for mib in [if cfg!(debug_assertions) { 16 } else { 0 }, 30, 100].into_iter().filter(|_| have("gcc")) {
        // The program reads its real peak from the kernel and prints it, so that it shows in the wrong answer.
        let folder = c_program(&format!(
            "touch({mib}); char line[200]; FILE *f = fopen(\"/proc/self/status\", \"r\");
             while (fgets(line, 200, f)) if (!strncmp(line, \"VmHWM\", 5)) printf(\"%ld\\n\", atol(line + 6)); free(kept); return 0"
        ));
        let case = folder.json("run sol.c --time-limit 20").case();
        let truth: f64 = case["message"].as_str().unwrap().rsplit('"').nth(1).unwrap().parse().unwrap();
        let reported = case["memory_kib"].as_f64().unwrap();
        assert!((reported - truth).abs() <= (truth * 0.05).max(2048.0), "{reported} KiB for {truth} KiB");
    }
}

#[test]
fn output_is_the_same_as_through_a_pipe() {
    if !(have_proc() && have("truncate")) {
        return;
    }
    for body in [
        "echo 1 >/dev/stdout; echo 2 >/dev/stdout",
        "echo 1; echo 2 >/proc/self/fd/1",
        "echo 1 >>/dev/stdout; echo 2",
        "echo 1; truncate -s 0 /dev/stdout; echo 2 1<>/dev/stdout",
    ] {
        Folder::new().case("1", "\n", "1\n2\n").script("sol", body).judge("run sol").exits(0);
    }
}

#[test]
fn a_program_cannot_fill_the_disk() {
    let folder = Folder::with_sum_cases();
    folder.script("sol", "for i in $(seq 200); do head -c 1000000 /dev/zero >$i; done; sleep 100");
    folder.json("run sol -t 1 --output-limit 1 --time-limit 60").verdicts("OLE");
}

#[test]
fn a_named_input_file_does_not_count_towards_the_disk_limit() {
    let folder = Folder::new();
    folder.case("1", vec![b'\n'; 70 << 20], "ok\n").script("sol", "sleep 0.3; echo ok");
    folder.json("run sol --input-file in.txt --output-limit 1").exits(0);
}

#[test]
fn a_limit_of_the_shell_is_named_when_a_program_fails() {
    let under = |ulimit: &str, body: &str| {
        let script = format!("ulimit {ulimit}; exec \"$@\"");
        judge_after(&c_program(body), &["sh", "-c", &script], "run sol.c")
    };
    if have("gcc") && have_large_stacks() {
        under("-s 8192", "dive(50000)").exits(1).says("the stack to 8 MiB (`ulimit -Hs`)");
        under("-s 8192", "dive(5)").exits(0).omits("ulimit");
        under("-S -s 8192", "dive(50000)").exits(0);
    }
}

#[test]
fn children_that_are_waited_for_are_charged_only_their_time() {
    let body = "for (int i = 0; i < 20; i++) { if (!fork()) { usleep(20000); _exit(0); } wait(0); }";
    if have("gcc") {
        assert!(c_program(body).json("run sol.c").verdicts("AC").case()["cpu_ms"].as_f64().unwrap() < 200.0);
    }
}
