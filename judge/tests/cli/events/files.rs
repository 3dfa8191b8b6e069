//! The events that tell an editor of files: those of `list`, `add`, `bundle` and `listen`.

use super::{Events, Running};
use crate::support::*;
use serde_json::{Value, json};
use std::io::Write;
use std::net::{TcpListener, TcpStream};

#[test]
fn a_missing_answer_is_written_where_it_pairs_up() {
    for (input, answer) in [
        ("1.in", "1.ans"),
        ("a.inp", "a.out"),
        ("input1.txt", "output1.txt"),
        ("in/1.txt", "out/1.txt"),
        ("I.1", "O.1"),
    ] {
        let folder = Folder::new();
        folder.write(input, "1 2\n").write("sol.sh", SUM_SH);
        assert_eq!(Events::of(&folder, "list sol.sh").last("cases")["cases"][0]["new_answer"], answer);
        folder.write(answer, "3\n").json("run sol.sh").verdicts("AC");
    }
}

#[test]
fn list_says_what_is_a_solution_and_what_a_search_lacks() {
    let folder = Folder::with_one_sum();
    for name in ["sol.sh", "brute.sh", "oxygen.sh", "checker.py", "notes.txt"] {
        folder.write(name, SUM_SH);
    }
    let facts = |source: &str| Events::of(&folder, &format!("list {source}")).all("solution").pop().cloned();
    let expected = json!({
        "event": "solution", "language": "Bash", "trusted": "brute.sh", "others": ["oxygen.sh"], "wants_statement": true,
    });
    assert_eq!(facts("sol.sh"), Some(expected));
    assert_eq!(["checker.py", "notes.txt", "1.in"].map(facts), [None, None, None]);
    folder.write(
        "statement.txt",
        "Input\nThe only line contains two integers a and b (1 <= a, b <= 9).\n\nOutput\nPrint a + b.\n",
    );
    assert_eq!(facts("sol.sh").unwrap()["wants_statement"], false);
}

#[test]
fn an_empty_case_has_only_its_input() {
    let folder = Folder::with_one_sum();
    let events = Events::of(&folder, "add --empty");
    assert_eq!(*events.last("saved"), json!({"event": "saved", "path": "2.in", "answer": "2.ans"}));
    assert_eq!((folder.entries(""), folder.read("2.in")), ("1.ans 1.in 2.in".into(), String::new()));
}

#[test]
fn a_strict_paste_saves_no_junk() {
    let folder = Folder::with_one_sum();
    folder.write("clipboard", "whatever was copied last");
    let paste = |args| Outcome::of(folder.command(args).stdin(std::fs::File::open(folder.path("clipboard")).unwrap()));
    paste("add --statement --strict").exits(2).says("no description of the input").says("nothing was saved");
    assert!(!folder.path("statement.txt").exists());
    paste("add --statement").exits(0).says("warning");
}

#[test]
fn a_case_that_is_added_among_a_projects_sources_hides_no_other() {
    let folder = Folder::new();
    folder.write("Cargo.toml", "[package]\nname = \"abc\"\n").write("src/bin/a.rs", "fn main() {}");
    folder.write("testcases/a.yml", "type: Batch\nmatch: Lines\ncases:\n  - { name: first, in: \"1\", out: \"1\" }\n");
    let among_sources = |args| Outcome::of(folder.command(args).current_dir(folder.path("src/bin")));
    among_sources("add a.rs --empty").exits(0);
    among_sources("list a.rs").says("a/first").says("a_1");
}

#[test]
fn a_bundle_is_sent_only_as_it_was_judged() {
    let folder = Folder::with_one_sum();
    let events = Events::of(folder.write("a.sh", "echo 4\n"), "bundle a.sh");
    assert_eq!(events.last("bundle")["code"], "echo 4\n");
    assert!(events.last("warning")["message"].as_str().unwrap().contains("gets WA"));
    let latin1 = Events::of(folder.write("a.sh", b"echo 3 # \xe9\n"), "bundle a.sh");
    assert!(latin1.all("bundle").is_empty() && latin1.last("error")["message"].to_string().contains("not UTF-8"));
    let broken = Events::of(folder.write("a.sh", "if then\n"), "bundle a.sh");
    assert!(broken.all("bundle").is_empty() && broken.last("summary")["outcome"] == "failed");
}

fn send_problem(port: &Value) -> TcpStream {
    let body =
        json!({"name": "A. Sum", "tests": [{"input": "1 2\n", "output": "3\n"}], "batch": {"id": "b"}}).to_string();
    let headers = format!("Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
    let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    write!(stream, "POST / HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
    stream
}

#[test]
fn a_received_problem_gets_an_empty_source_that_is_never_replaced() {
    let folder = Folder::new();
    let mut judge = Running::start(&folder, "listen --port 0 --lang pypy");
    let port = &judge.next("listening")["port"];
    let _first = send_problem(port);
    let expected = json!({"event": "received", "title": "A. Sum", "folder": "a", "source": "a/a.py", "is_new": true, "batch": "b"});
    assert_eq!((judge.next("received"), folder.read("a/a.py")), (expected, String::new()));
    folder.write("a/a.py", "mine");
    let _second = send_problem(port);
    assert_eq!((&judge.next("received")["is_new"], folder.read("a/a.py")), (&json!(false), "mine".into()));
    folder.judge("listen --port 0 --lang cobol").exits(2).says("`cobol` is not a known language");
}

#[test]
fn listen_names_cph_when_its_port_is_taken() {
    // If the port is in use already, that serves as well.
    let (_cph, folder) = (TcpListener::bind("127.0.0.1:27121"), Folder::new());
    folder.judge("listen --port 27121").exits(2).says("most likely by CPH");
    assert!(Running::start(&folder, "listen").next("warning")["message"].to_string().contains("most likely by CPH"));
}
