//! `--events`, the stream that editors read.

mod diagnostics;
mod files;

use crate::support::*;
use regex::Regex;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Stdio};

/// The events of a command that has ended.
struct Events(Vec<Value>);

impl Events {
    /// Also checks what holds for every stream.
    fn of(folder: &Folder, args: &str) -> Self {
        let output = folder.command(&format!("{args} --events")).output().unwrap();
        let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8_lossy(&output.stderr));
        let events: Vec<Value> = stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect();
        assert_eq!(events[0], json!({"event": "start", "protocol": 1, "version": env!("CARGO_PKG_VERSION")}));
        assert_eq!(events[events.len() - 1], json!({"event": "end", "status": output.status.code()}));
        assert_eq!(stderr, "");
        Self(events)
    }

    fn all(&self, kind: &str) -> Vec<&Value> {
        self.0.iter().filter(|event| event["event"] == kind).collect()
    }

    #[track_caller]
    fn last(&self, kind: &str) -> &Value {
        self.all(kind).pop().unwrap_or_else(|| panic!("no {kind} in {:#?}", self.0))
    }

    /// Each `case` event as `name label outcome`, in the order of the names.
    fn verdicts(&self) -> Vec<String> {
        let words = |case: &Value| ["name", "label", "outcome"].map(|field| case[field].as_str().unwrap()).join(" ");
        let mut all = Vec::from_iter(self.all("case").into_iter().map(words));
        all.sort();
        all
    }
}

/// A command that is read while it runs.
struct Running {
    child: Child,
    output: Option<BufReader<ChildStdout>>,
}

impl Running {
    fn start(folder: &Folder, args: &str) -> Self {
        let mut child = folder.command(&format!("{args} --events")).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: child.stdout.take().map(BufReader::new), child }
    }

    fn next(&mut self, kind: &str) -> Value {
        let lines = self.output.as_mut().unwrap().lines();
        let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        events.find(|event| event["event"] == kind).unwrap_or_else(|| panic!("it ended with no {kind}"))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn the_stream_of_a_wrong_answer() {
    let folder = Folder::with_sum_cases();
    let events = Events::of(folder.write("a.sh", r"printf '\033[2Jdebug\n' >&2; echo 3"), "run a.sh -j1");
    // Progress depends on timing, and the others have snapshots of their own.
    let own =
        events.0.iter().filter(|it| !["start", "progress", "text", "report"].contains(&it["event"].as_str().unwrap()));
    let lines = Vec::from_iter(own.map(Value::to_string)).join("\n");
    let measured = Regex::new(r"[0-9.]+ s( · [0-9.]+ [KM]iB| on .)|[0-9]+\.[0-9]+|judge-test-\w+").unwrap();
    insta::assert_snapshot!(measured.replace_all(&lines, "_"));
    assert_eq!(events.last("progress")["done"], 2);
    assert!(events.last("text")["text"].as_str().unwrap().contains("1 passed, 1 failed"));
    assert_eq!(events.last("report")["report"]["runs"][0]["verdict"], "WA");
}

#[test]
fn a_case_comes_while_the_next_runs_and_closing_the_stream_ends_all() {
    let (folder, seconds) = (Folder::with_sum_cases(), unique_sleep_arg());
    folder.write("a.sh", format!("read a b; [ $a = 1 ] || exec sleep {seconds}; echo 3"));
    let mut judge = Running::start(&folder, "run a.sh -j1 --time-limit 200s");
    assert_eq!(judge.next("case")["label"], "AC");
    eventually("the second case runs", || !processes_with(&seconds).is_empty());
    judge.output = None;
    assert_eq!(judge.child.wait().unwrap().code(), Some(130));
    eventually("the program has ended", || processes_with(&seconds).is_empty());
}

#[test]
fn no_pass_is_sent_that_is_withdrawn_later() {
    let folder = Folder::with_sum_cases();
    folder
        .write("a.sh", SUM_SH)
        .script("lax", "exit 0")
        .script("half", "cmp -s $2 $3 || exit 1; echo 'points 0.5' >&2; exit 7");
    let lax = Events::of(&folder, "run a.sh --checker lax");
    assert_eq!(lax.verdicts(), ["1 UNCHECKED undecided", "2 UNCHECKED undecided"]);
    assert_eq!(lax.last("summary")["outcome"], "undecided");
    let partial = Events::of(&folder, "run a.sh --checker half");
    assert_eq!(partial.verdicts(), ["1 PARTIAL failed", "2 PARTIAL failed"]);
    assert_eq!(partial.last("summary")["outcome"], "failed");
}

#[test]
fn every_case_has_one_event_with_the_verdict_of_the_report() {
    let folder = Folder::new();
    (1..=600)
        .for_each(|number| _ = folder.case(&number.to_string(), format!("{number} 0\n"), format!("{}\n", number % 7)));
    let events = Events::of(folder.write("a.sh", SUM_SH), "run a.sh");
    let reported = events.last("report")["report"]["runs"][0]["cases"].as_array().unwrap().iter();
    let mut expected = Vec::from_iter(reported.map(|case| (case["name"].to_string(), case["verdict"].to_string())));
    let mut sent =
        Vec::from_iter(events.all("case").iter().map(|it| (it["name"].to_string(), it["label"].to_string())));
    expected.sort();
    sent.sort();
    assert_eq!((sent.len(), &sent), (600, &expected));
}

#[test]
fn long_texts_are_cut_and_show_their_first_difference() {
    let (folder, lines) = (Folder::new(), "123456789\n".repeat(100_000));
    folder.case("1", format!("{lines}1\n"), format!("{lines}2\n")).write("a.sh", "exec cat");
    let events = Events::of(&folder, "run a.sh");
    let texts = &events.last("case")["texts"];
    assert_eq!(texts["input"], json!({"text": lines[..32 * 1024], "clipped": true}));
    assert_eq!(texts["answer"]["text"], "123456789\n123456789\n2\n");
    assert_eq!(texts["output"]["text"], "123456789\n123456789\n1\n");
    assert_eq!(texts["from_line"], 99_999);
}

#[test]
fn a_search_says_whether_its_failure_is_firm() {
    let folder = Folder::with_sum_cases();
    folder.write("a.sh", "read a b; echo $((a > 20 ? 0 : a + b))").write("brute.sh", SUM_SH);
    let doubtful = Events::of(&folder, "stress a.sh --duration 10s");
    assert_eq!(doubtful.verdicts(), ["doubtful-1 WA? doubtful"]);
    assert_eq!(doubtful.last("summary")["outcome"], "doubtful");
    let found = &doubtful.last("case")["found"];
    assert!(found["checks"][0].is_string() && found["where"].is_string(), "{found}");

    let firm = Events::of(folder.write("input.spec", "a b\nwhere\n    1 <= a, b <= 30\n"), "stress a.sh");
    assert_eq!(firm.verdicts(), ["stress-1 WA failed"]);
    assert_eq!(firm.last("case")["texts"]["input"]["text"], "21 1\n");
    let select = firm.last("case")["found"]["select"][0].as_str().unwrap();
    folder.json(&format!("run a.sh '{select}'")).verdicts("WA");
}

#[test]
fn verify_sends_each_problems_findings() {
    let folder = Folder::with_one_sum();
    let events = Events::of(folder.write("input.spec", "a b\nwhere\n    a >= 5\n"), "verify");
    let first = events.all("findings")[0];
    let invalid = first["findings"].as_array().unwrap().iter().find(|it| it["code"] == "invalid-input").unwrap();
    assert_eq!([&invalid["path"], &invalid["line"], &first["path"]], [&json!("1.in"), &json!(1), &json!(".")]);
    assert_eq!([&events.last("summary")["outcome"], &events.last("summary")["label"]], ["failed", "not ready"]);
}

#[test]
fn errors_are_events() {
    let folder = Folder::with_one_sum();
    let message = |args| Events::of(&folder, args).last("error")["message"].to_string();
    assert!(message("run --no-such-flag").contains("--no-such-flag"));
    assert!(message("run --json -").contains("standard output has the events"));
    let events =
        Events::of(folder.write("a.sh", SUM_SH).write("problem.toml", "\ntime_limit = \"soon\"\n"), "run a.sh");
    assert!(events.last("error")["path"].as_str().unwrap().ends_with("problem.toml"));
    assert_eq!(events.last("error")["line"], 2);
}

#[test]
fn watch_sends_each_case_again() {
    let folder = Folder::with_one_sum();
    let mut judge = Running::start(folder.write("a.sh", SUM_SH), "run a.sh --watch");
    assert_eq!(judge.next("case")["label"], "AC");
    judge.next("report");
    folder.write("a.sh", format!("{SUM_SH} # the same"));
    judge.next("again");
    assert_eq!(judge.next("case")["name"], "1");
}
