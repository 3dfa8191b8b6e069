//! Interactive problems: every fault has one verdict, however the two sides are scheduled.

use crate::checkers::with_short_limits;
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

/// Judges `program` on this many cases, each of which must get `verdict`.
#[track_caller]
fn judge_times(times: usize, verdict: &str, program: &str) -> Outcome {
    let folder = Folder::new();
    for number in 0..times {
        folder.case(&number.to_string(), format!("{number}\n"), "\n");
    }
    folder.script("talk", INTERACTOR).script("sol", program);
    // Programs that wait to be stopped use no CPU, so many can run in parallel.
    let jobs = if verdict == "TLE" && !program.ends_with("do :; done") { times.min(40) } else { 3 };
    let flags = format!("-j{jobs} --time-limit {}", if verdict == "TLE" { 0.03 } else { 20.0 });
    let outcome = folder.json(&format!("run sol --interactor talk {flags}"));
    outcome.verdicts(&vec![verdict; times].join(" "));
    outcome
}

fn assert_each_fault_has_its_verdict(times: usize) {
    let always = |verdict: &str, program: &str| judge_times(times, verdict, program);
    always("AC", SOLVE).exits(0);

    // A program that has been rejected is wrong, whatever it does afterwards.
    let outcome = always("WA", "read go; echo '! -1'; read more || kill -SEGV $$");
    assert_eq!(outcome.says("not -1").case()["detail"]["transcript"]["lines"], serde_json::json!(["< go", "> ! -1"]));
    always("WA", "echo '! -1'; exit 1");
    always("WA", "echo '! -1'; while :; do :; done");

    // A program that has not been rejected is judged by how it ends.
    always("RTE", "read go; echo '? 0'; exit 1");
    always("RTE", &format!("{SOLVE}; exit 1"));
    always("WA", "true");
    always("TLE", &format!("{SOLVE}; while :; do :; done"));

    // Both sides wait: first for a line that was not flushed, and then because the program never reads.
    always("TLE", "read go; read reply").says("flush");
    always("TLE", &format!("while :; do echo '? {}'; done", "0".repeat(2000))).omits("flush");
}

#[test]
fn each_fault_has_its_verdict() {
    assert_each_fault_has_its_verdict(6);
}

#[test]
#[ignore = "runs 2,000 interactions, to meet the rare schedules"]
fn each_fault_has_its_verdict_every_time() {
    assert_each_fault_has_its_verdict(200);
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    let folder = Folder::with_sum_cases();
    folder.script("sol", SOLVE).script("dies", "kill -SEGV $$");
    folder.json("run sol --interactor dies").exits(2).verdicts("JE JE");
    let hanging = with_short_limits("custom interactive", "sleep 1000");
    hanging.script("sol", SOLVE).json("run sol").exits(2).verdicts("JE").says("timed out while waiting");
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

/// Only Linux tells sleep from waiting for input.
#[test]
#[cfg(not(feature = "portable-runner"))]
fn a_slow_interactor_does_not_use_up_the_programs_time() {
    let folder = Folder::with_sum_cases();
    folder
        .script("sol", "echo hello; read reply")
        .script("talk", "read greeting; [ \"$greeting\" = hello ] || exit 1; sleep 2; echo hi");
    folder.json("run sol --interactor talk --time-limit 0.1").exits(0);
}

/// Only Linux tells sleep from waiting for input.
#[test]
#[cfg(not(feature = "portable-runner"))]
fn a_program_that_asks_for_ever_times_out() {
    let folder = with_short_limits("custom interactive", "while read question; do sleep 0.02; echo no; done; exit 43");
    folder.script("sol", "while :; do echo ask; read reply; done");
    folder.json("run sol -j1").exits(1).verdicts("TLE").says("was still asking").omits("flush");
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
