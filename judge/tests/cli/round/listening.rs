//! `judge listen`, with real HTTP requests.

use crate::support::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};

const HEADERS: &str = "Host: localhost:1\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";

struct Server {
    child: Child,
    output: BufReader<ChildStdout>,
    port: u16,
}

impl Server {
    fn start(folder: &Folder) -> Self {
        let mut child = folder.command("listen --port 0").stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        output.read_line(&mut line).unwrap();
        let port = line.strip_prefix("listening on 127.0.0.1:").unwrap().split(' ').next().unwrap().parse().unwrap();
        Self { child, output, port }
    }

    /// Returns the status.
    fn send(&self, request: &str) -> u16 {
        let (mut stream, mut line) = (TcpStream::connect(("127.0.0.1", self.port)).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        BufReader::new(stream).read_line(&mut line).unwrap();
        line.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post(&self, headers: &str, body: &Value) -> u16 {
        self.send(&format!("POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.to_string().len()))
    }

    /// Returns what it printed.
    fn stop(mut self) -> String {
        let mut printed = String::new();
        signal(self.child.id() as i32, rustix::process::Signal::INT);
        self.output.read_to_string(&mut printed).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(130));
        printed
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn problem(name: &str) -> Value {
    json!({
        "name": name, "group": "Round 1", "url": "https://example.com/1", "interactive": false,
        "memoryLimit": 256, "timeLimit": 1500, "testType": "single", "batch": {"id": "1", "size": 2},
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "2 2", "output": "4"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
    })
}

#[test]
fn a_contest_is_ready_to_judge() {
    let folder = Folder::new();
    folder.write("judge.toml", "template = 'start.sh'\n").write("start.sh", SUM_SH);
    let (server, mut second) = (Server::start(&folder), problem("B. Files"));
    (second["input"], second["output"]) =
        (json!({"type": "file", "fileName": "b.in"}), json!({"type": "file", "fileName": "b.out"}));
    // A connection that a browser opens and never uses delays nothing.
    let _idle = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
    assert_eq!([server.post(HEADERS, &problem("A. Sum \"'\n\x1b")), server.post(HEADERS, &second)], [200, 200]);
    insta::assert_snapshot!(server.stop());
    assert_eq!(folder.read("a/2.in") + &folder.read("a/2.ans"), "2 2\n4\n");
    folder.judge("run a/a.sh --strict").exits(0).says("1.5 s, 256 MiB").says("2 passed");
    folder.write("b/b.sh", format!("exec <b.in >b.out; {SUM_SH}")).write("input.txt", "scratch\n");
    folder.judge("run b/b.sh --strict").exits(0).says("2 passed");
}

#[test]
fn nothing_of_the_users_is_lost() {
    let folder = Folder::new();
    folder.write("judge.toml", "template = 'start.sh'\n").write("start.sh", SUM_SH).write("a/a.sh", "started");
    folder.write("b/1.in", "mine\n");
    let server = Server::start(&folder);
    server.post(HEADERS, &problem("A. Sum"));
    folder.write("a/1.ans", "edited\n");
    for name in ["A. Sum", "A. Sum", "A. Another", "B. Sum"] {
        assert_eq!(server.post(HEADERS, &problem(name)), 200);
    }
    assert_eq!(folder.entries(""), "a a-2 b b-2 judge.toml start.sh");
    assert_eq!(folder.entries("a"), "1.ans 1.ans.1.bak 1.in 2.ans 2.in a.sh problem.toml");
    assert_eq!(
        ["a/a.sh", "a/1.ans.1.bak", "a/1.ans", "b/1.in"].map(|name| folder.read(name)),
        ["started", "edited\n", "3\n", "mine\n"]
    );
}

#[test]
fn a_changed_sample_is_reported_and_leaves_one_answer_to_each_input() {
    let folder = Folder::new();
    let (server, mut task) = (Server::start(folder.script("sum", SUM_SH)), problem("A. Sum"));
    let sample = |input: &str, output: &str| json!({"input": input, "output": output});
    task["tests"] = json!([sample("1 2", "4"), sample("2 2", "4"), sample("2 2", "5")]);
    server.post(HEADERS, &task);
    folder.write("a/2.in", "2 2 \r\n");
    (task["tests"], task["timeLimit"]) =
        (json!([sample("5 5", "10"), sample("2 2", "4"), sample("1 2", "3")]), json!(3000));
    server.post(HEADERS, &task);
    insta::assert_snapshot!(server.stop());
    folder.judge("run sum -p a --strict").exits(0).says("3 passed");
}

#[test]
fn the_most_samples_can_be_sent_again_with_other_inputs() {
    let folder = Folder::new();
    let (server, mut task) = (Server::start(&folder), problem("A. Sum"));
    for word in ["a", "b", "b"] {
        task["tests"] = (0..1000).map(|number| json!({"input": format!("{word}{number}"), "output": "1"})).collect();
        assert_eq!(server.post(HEADERS, &task), 200);
    }
    let printed = server.stop();
    assert!(
        printed.contains("kept a/1.in and 999 more, not among") && printed.contains("and 991 more changes"),
        "{printed}"
    );
    assert_eq!(folder.entries("a").split(' ').count(), 4001);
}

#[test]
fn what_a_web_page_could_send_is_refused() {
    let folder = Folder::new();
    let server = Server::start(&folder);
    for (from, to, status) in [
        ("chrome-extension://abc", "https://example.com", 403),
        ("chrome-extension://abc", "null", 403),
        ("localhost", "localhost.example.com", 403),
        ("application/json", "text/plain", 415),
    ] {
        assert_eq!(server.post(&HEADERS.replace(from, to), &problem("A. Sum")), status, "{to}");
    }
    assert_eq!(server.send(&format!("OPTIONS / HTTP/1.1\r\n{HEADERS}\r\n\r\n")), 405);
    assert_eq!(server.send(&format!("POST / HTTP/1.1\r\n{HEADERS}\r\nContent-Length: 16777217\r\n\r\n")), 413);
    assert_eq!(server.send("hello\n\n"), 400);
    assert_eq!(server.post(HEADERS, &json!({"name": "A"})), 400);
    for (key, value) in [("timeLimit", json!(-1)), ("output", json!({"type": "file", "fileName": "../x"}))] {
        let mut wrong = problem("A. Sum");
        wrong[key] = value;
        assert_eq!(server.post(HEADERS, &wrong), 400);
    }
    assert_eq!(folder.entries(""), "");
    assert_eq!(
        server.post("Host: 127.0.0.1\r\nContent-Type: application/json; charset=utf-8", &problem("../../x")),
        200
    );
    assert_eq!(folder.entries(""), "x");
}

#[test]
fn a_port_in_use_or_a_missing_template_is_named_at_once() {
    let folder = Folder::new();
    let server = Server::start(&folder);
    folder.judge(&format!("listen --port {}", server.port)).exits(2).says("in use");
    folder.judge("listen --port 0 --template gone.cpp").exits(2).says("gone.cpp");
}
