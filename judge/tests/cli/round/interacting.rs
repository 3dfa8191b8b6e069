//! A contestant's interactive problem: its sample is a dialogue, and it has no interactor at first.

use crate::support::*;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const SEARCH: &str = r#"read high; low=1
while [ $low -lt $high ]; do
    middle=$(((low + high) / 2)); echo "? $middle"; read reply || exit 1
    case $reply in '<') high=$((middle - 1));; '>') low=$((middle + 1));; *) low=$middle high=$middle;; esac
done
echo "! $low""#;

fn received() -> Folder {
    let folder = Folder::new();
    folder.write("problem.toml", "url = 'https://example.com/c'\ninteractive = true\ntime_limit = '200ms'\n");
    folder.case("1", "10\n<\n=\n", "ask 5\nask 2\nsay 2\n").write("c.sh", SEARCH);
    folder
}

#[test]
fn the_user_plays_the_other_side_line_by_line_and_may_take_time() {
    let folder = received();
    let mut judge = folder.command("run c.sh --input -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut typed, mut shown) = (judge.stdin.take().unwrap(), BufReader::new(judge.stdout.take().unwrap()).lines());
    for (line, reply) in [("10", "│ ? 5"), ("<\r", "│ ? 2"), ("=", "│ ! 2")] {
        writeln!(typed, "{line}").unwrap();
        assert_eq!(shown.next().unwrap().unwrap(), reply);
        // Together, this is longer than a program may wait.
        std::thread::sleep(std::time::Duration::from_millis(700));
    }
    assert!(shown.any(|line| line.unwrap().starts_with("UNCHECKED")));
    assert!(judge.wait().unwrap().success());
}

#[test]
fn a_program_that_the_user_plays_with_keeps_its_limits() {
    let folder = received();
    for (program, verdict) in
        [("while :; do :; done", "TLE"), ("exec yes", "OLE"), ("printf '\\033[2J'; exit 3", "RTE")]
    {
        let mut command = folder.write("c.sh", program).command("run c.sh --input - --output-limit 2M");
        Outcome::of(command.stdin(Stdio::piped())).exits(1).says(verdict).omits("\x1b");
    }
}

#[test]
fn an_input_that_is_piped_past_the_limit_gets_no_verdict() {
    let folder = received();
    let mut endless = std::process::Command::new("yes").arg("1".repeat(10_000)).stdout(Stdio::piped()).spawn().unwrap();
    let mut command = folder.write("c.sh", "exec wc -c").command("run c.sh --input - --time-limit 100s");
    Outcome::of(command.stdin(endless.stdout.take().unwrap())).exits(2).says("larger than the limit of 256 MiB");
    endless.kill().and_then(|()| endless.wait()).unwrap();
}

#[test]
fn the_skeleton_of_an_interactor_works_on_its_own_input() {
    if !(have("python3") && have("g++")) {
        return;
    }
    for language in ["python", "cpp"] {
        let folder = received();
        folder.judge("run c.sh").exits(2).says("judge add c.sh --interactor");
        folder.judge(&format!("add c.sh --interactor --lang {language}")).exits(0).says("2.in");
        folder.json("run c.sh --time-limit 5").exits(0).verdicts("AC").says("sample-dialogue");
        folder.write("c.sh", "echo '! 1'").judge("run c.sh --time-limit 5").exits(1).says("the secret is 37, not 1");
        folder.write("c.sh", "echo '! x'").json("run c.sh --time-limit 5").verdicts("WA");
        folder.write("2.in", "10 <\n").json("run c.sh --time-limit 5").verdicts("JE");
    }
}

#[test]
fn no_format_is_guessed_from_a_dialogue() {
    let folder = received();
    folder.judge("stress c.sh").exits(2).says("needs an --interactor");
    folder.write("interactor.sh", "read n <$1; echo $n; read line; [ \"$line\" = '! 1' ]");
    for command in ["stress", "spec"] {
        folder.judge(&format!("{command} c.sh")).exits(2).says("only the statement's dialogue");
    }
    folder.write("2.in", "1\n").judge("spec c.sh").says("A draft from 1 case");

    let undeclared = Folder::new();
    undeclared.case("1", "10\n=\n", "? 5\n! 5\n").write("c.sh", SEARCH).write("interactor.sh", "exit 1");
    undeclared.judge("stress c.sh").exits(2).says("only the statement's dialogue");
}

#[test]
fn a_statement_says_that_a_problem_is_interactive() {
    let folder = Folder::new();
    folder.case("1", "10\n=\n", "? 5\n! 5\n").write("c.sh", SEARCH);
    folder.write("statement.txt", "This is not an interactive problem.\n").json("run c.sh").verdicts("AC");
    folder.write("statement.txt", "Guess\n\nThis is an interactive problem.\n").json("run c.sh").verdicts("UNCHECKED");
    folder.write("judge.toml", "interactive = false").json("run c.sh").verdicts("AC");
}
