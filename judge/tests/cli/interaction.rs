//! Interactive problems: every fault has one verdict, however the two sides are scheduled.

use crate::support::*;

/// Prints `go`, answers each `? x`, and accepts `! N` for the N in its input.
const INTERACTOR: &str = r#"read secret <$1; echo go
while read kind value; do
    [ $kind = '!' ] && [ $value = $secret ] && exit 0
    [ $kind = '?' ] || { echo "not $value" >&2; exit 1; }
    echo "$secret $value"
done
echo "no answer" >&2; exit 1"#;

const SOLVE: &str = "read go; echo '? 0'; read secret rest; echo \"! $secret\"";

fn always(verdict: &str, program: &str) -> Outcome {
    const TIMES: usize = 200;
    let folder = Folder::new();
    for number in 0..TIMES {
        folder.case(&number.to_string(), format!("{number}\n"), "\n");
    }
    folder.script("talk", INTERACTOR).script("sol", program);
    // Programs that wait to be stopped use no CPU, so many can run in parallel.
    let jobs = if verdict == "TLE" && !program.ends_with("do :; done") { 40 } else { 3 };
    let flags = format!("-j{jobs} --time-limit {}", if verdict == "TLE" { 0.03 } else { 20.0 });
    let outcome = folder.json(&format!("run sol --interactor talk {flags}"));
    outcome.verdicts(&[verdict; TIMES].join(" "));
    outcome
}

#[test]
fn a_correct_program_passes() {
    always("AC", SOLVE).exits(0);
}

#[test]
fn a_rejected_program_that_then_crashes_is_wrong() {
    let outcome = always("WA", "read go; echo '! -1'; read more || kill -SEGV $$");
    assert_eq!(outcome.says("not -1").case()["detail"]["transcript"]["lines"], serde_json::json!(["< go", "> ! -1"]));
    always("WA", "echo '! -1'; exit 1");
    always("WA", "echo '! -1'; while :; do :; done");
}

#[test]
fn a_program_that_crashes_first_gets_a_run_time_error() {
    always("RTE", "read go; echo '? 0'; exit 1");
    always("RTE", &format!("{SOLVE}; exit 1"));
}

#[test]
fn a_program_that_exits_early_is_wrong() {
    always("WA", "true");
}

#[test]
fn a_forgotten_flush_is_a_timeout_with_that_hint() {
    always("TLE", "read go; read reply").says("flush");
}

#[test]
fn a_program_that_answers_and_then_loops_times_out() {
    always("TLE", &format!("{SOLVE}; while :; do :; done"));
}

#[test]
fn a_program_that_never_reads_is_at_fault() {
    always("TLE", &format!("while :; do echo '? {}'; done", "0".repeat(2000))).omits("flush");
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    let folder = Folder::with_sum_cases();
    folder.script("sol", SOLVE).script("dies", "kill -SEGV $$").script("hangs", "sleep 1000");
    folder.json("run sol --interactor dies").exits(2).verdicts("JE JE");
    folder.json("run sol --interactor hangs -t 1 --time-limit 0.1").exits(2).verdicts("JE");
}

#[test]
fn a_checker_sees_what_a_testlib_interactor_writes() {
    let folder = Folder::with_sum_cases();
    folder
        .script("sol", "read a b; echo 3")
        .script("talk", "cat $1; read sum; echo $sum >$2")
        .script("check", "cmp $2 $3");
    folder.json("run sol --interactor talk --checker check").verdicts("AC WA");
}

#[test]
fn a_program_may_read_to_the_end_of_the_interactors_output() {
    let folder = Folder::with_sum_cases();
    folder.script("sol", "wc -w").script("talk", "cat $1; exec >&-; read count; [ $count = 2 ]");
    folder.json("run sol --interactor talk").exits(0);
}

#[test]
#[cfg_attr(feature = "portable-runner", ignore = "only Linux tells sleep from waiting for input")]
fn a_slow_interactor_does_not_use_up_the_programs_time() {
    let folder = Folder::with_sum_cases();
    folder
        .script("sol", "echo hello; read reply")
        .script("talk", "read greeting; [ \"$greeting\" = hello ] || exit 1; sleep 2; echo hi");
    folder.json("run sol --interactor talk --time-limit 0.1").exits(0);
}

#[test]
#[cfg_attr(feature = "portable-runner", ignore = "only Linux tells sleep from waiting for input")]
fn a_program_that_asks_for_ever_times_out() {
    let folder = Folder::with_sum_cases();
    folder.script("sol", "while :; do echo ask; read reply; done");
    folder.script("talk", "while read question; do sleep 0.02; echo no; done; exit 1");
    folder.json("run sol --interactor talk -t 1 -j1 --time-limit 1").exits(1).verdicts("TLE").omits("flush");
}

#[test]
fn an_interactors_points_count_when_a_checker_follows() {
    let folder = Folder::with_sum_cases();
    folder
        .script("sol", "echo hi")
        .script("talk", "read word; [ $word = hi ] || exit 1; echo points 0.5 slow >&2; exit 7");
    for (checker, points) in
        [("true", 0.5), ("echo points 0.75 >&2; exit 7", 0.5), ("echo points 0.25 >&2; exit 7", 0.25)]
    {
        let outcome = folder.script("check", checker).json("run sol --interactor talk --checker check");
        assert_eq!(outcome.exits(1).case()["points"]["score"], points);
    }
}
