//! `judge run`: verdicts, order, answers and process lifetimes.

use crate::support::*;
use rustix::process::Signal;
use std::process::Stdio;

#[test]
fn both_references_pass_all_their_data() {
    let outcome = Outcome::of(Folder::new().command("run --json -").current_dir(repository()));
    let report = outcome.exits(0).report();
    let runs = report["runs"].as_array().unwrap();
    assert_eq!(runs.iter().map(|run| run["problem"].as_str().unwrap()).collect::<Vec<_>>(), ["bingo", "crossword"]);
    assert!(runs.iter().all(|run| run["verdict"] == "AC" && run["cases"].as_array().unwrap().len() > 50));
}

#[test]
fn a_failure_shows_the_case_and_a_command_that_repeats_it() {
    let folder = Folder::with_sum_cases();
    folder.script("my sol", "read a b; echo oops >&2; echo 3");
    let outcome = folder.judge("run 'my sol' --ignore-case --time-limit 5");
    outcome.exits(1).says("20 22").says("line 1, column 1").says("oops");
    let again = outcome.stdout.lines().find_map(|line| line.trim().strip_prefix("again: judge ")).unwrap();
    assert_eq!(again, "run 'my sol' --time-limit 5 --ignore-case -t 2");
    folder.json(again).exits(1).verdicts("WA");
}

#[test]
fn an_exit_code_or_a_signal_is_named_even_with_the_right_output() {
    let folder = Folder::with_sum_cases();
    folder.script("exits", &format!("{SUM_SH}; exit 3")).script("dies", &format!("{SUM_SH}; kill -SEGV $$"));
    folder.json("run exits").exits(1).verdicts("RTE RTE").says("exit code 3");
    folder.json("run dies").exits(1).verdicts("RTE RTE").says("SIGSEGV");
}

#[test]
fn a_case_with_no_answer_never_passes() {
    let folder = Folder::with_sum_cases();
    folder.write("3.in", "500 55\n").script("sum", SUM_SH).script("wrong", "echo 3").script("trusted", SUM_SH);
    folder.json("run sum").exits(2).verdicts("AC AC UNCHECKED");
    folder.judge("run sum").says("555");
    folder.json("run wrong").exits(1).verdicts("AC WA UNCHECKED");
    folder.json("run sum --against trusted").exits(0).verdicts("AC AC AC");
    folder.json("run sum --against wrong").exits(1).verdicts("AC WA WA");
}

#[test]
fn a_program_is_not_checked_against_itself() {
    let folder = Folder::new();
    folder
        .write("problem.toml", "reference = 'sum'\n")
        .write("1.in", "1 2\n")
        .script("sum", SUM_SH)
        .script("other", SUM_SH);
    for program in ["", "./sum", "--cmd 'sh sum'", "other --against ./other"] {
        folder.json(&format!("run {program}")).exits(2).verdicts("UNCHECKED");
    }
    folder.json("run other").exits(0).verdicts("AC");
}

#[test]
fn a_trusted_program_that_fails_gives_no_answer() {
    let folder = Folder::with_sum_cases();
    folder.script("silent", "true").script("crashes", "exit 1");
    folder
        .json("run silent --against crashes")
        .exits(2)
        .verdicts("UNCHECKED UNCHECKED")
        .says("that case has no answer");
}

#[test]
fn results_are_the_same_at_any_job_count() {
    let folder = Folder::new();
    for number in 1..=12 {
        folder.case(&number.to_string(), format!("{number}\n"), "ok\n");
    }
    // The early failure is the slow one.
    folder.script("sol", "read n; case $n in 3) sleep 0.3; echo no;; 5) exit 1;; *) echo ok;; esac");
    for jobs in [1, 8] {
        let all = folder.json(&format!("run sol -j{jobs}"));
        assert_eq!(all.verdicts("AC AC WA AC RTE AC AC AC AC AC AC AC").report()["runs"][0]["verdict"], "WA");
        folder.json(&format!("run sol -j{jobs} --fail-fast")).verdicts(&format!("AC AC WA{}", " SKIPPED".repeat(9)));
    }
}

#[test]
fn inputs_saved_in_other_ways_reach_the_program_normalized() {
    let folder = Folder::new();
    let utf16: Vec<u8> = "\u{feff}abc\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder
        .case("1", "abc\r\n", "4\n")
        .case("2", "\u{feff}abc\n", "\u{feff}4")
        .case("3", utf16, "4\r\n")
        .case("4", "abc", "4\n");
    folder.case("5", "abc\r\n".repeat(100_000), "400000\n");
    folder.json("run --cmd 'wc -c'").exits(0);
    assert_eq!(folder.judge("run --cmd 'wc -c'").text().matches("--raw").count(), 1);
    folder.json("run --cmd 'wc -c' --raw").verdicts("WA WA WA WA WA");
}

#[test]
fn a_command_finds_its_files_and_runs_without_a_shell() {
    let folder = Folder::with_sum_cases();
    folder.write("Σ 'a'.sh", SUM_SH);
    folder.json(r#"run --cmd "sh \"Σ 'a'.sh\"""#).exits(0);
    folder.case("1", "1\n", "$HOME ; *\n").json("run --cmd 'echo $HOME ; *' -t 1").exits(0);
    folder.case("1", "1.5\n", "1/5\n").json("run --cmd 'tr . /' -t 1").exits(0);
    folder.judge("run --cmd no-such-command").exits(2).says("`no-such-command` is not on PATH");
}

#[test]
fn usage_errors_are_reported() {
    let folder = Folder::with_sum_cases();
    folder.script("sum", SUM_SH).write("notes", "hello\n").write("sol.cpp", "int main() {}\n");
    for (args, message) in [
        ("run", "name a program"),
        ("run missing.cpp", "missing.cpp"),
        ("run notes", "--lang"),
        ("run sum --lang cobol", "not a known language"),
        ("run sum -t 1 -t nothing", "no case matches -t nothing"),
        ("run sum --json no/such.json", "folder does not exist"),
        ("run sum --json sol.cpp", "other than a report"),
        ("run sum --json - --junit -", "the same place"),
    ] {
        folder.judge(args).exits(2).says(message);
    }
    assert_eq!(folder.read("sol.cpp"), "int main() {}\n");
    Folder::new().script("sum", SUM_SH).judge("run sum").exits(2).says("no cases");
}

#[test]
fn named_files_replace_the_streams() {
    let folder = Folder::with_sum_cases();
    folder.write("judge.toml", "input_file = 'in.txt'\noutput_file = 'out.txt'\n");
    folder.script("files", &format!("({SUM_SH}) <in.txt >out.txt")).script("prints", &format!("({SUM_SH}) <in.txt"));
    folder
        .script("links", &format!("ln -s {} out.txt", folder.path("1.ans").display()))
        .script("blocks", "mkfifo out.txt");
    folder.json("run files").exits(0);
    folder.json("run prints").verdicts("WA WA").says("did not write");
    folder.json("run links").verdicts("WA WA");
    folder.json("run blocks").verdicts("WA WA");
}

#[test]
fn equal_cases_run_once() {
    let folder = Folder::with_sum_cases();
    folder.case("3", "1 2\n", "3\n").case("4", "1 2\n", "4\n");
    folder.script("sol", &format!("echo >>{}; {SUM_SH}", folder.path("count").display()));
    let outcome = folder.json("run sol --sandbox off");
    assert_eq!(outcome.verdicts("AC AC AC WA").report()["runs"][0]["cases"][2]["same_as"], "1");
    assert_eq!(folder.read("count").len(), 3);
}

#[test]
fn no_descendant_outlives_its_case() {
    if !(have_proc() && have("setsid")) {
        return;
    }
    for sandbox in ["auto", "off"] {
        let (folder, nap) = (Folder::with_sum_cases(), unique_sleep_arg());
        folder.script("sol", &format!("sleep {nap} & (setsid sleep {nap} &); {SUM_SH}"));
        folder.json(&format!("run sol --sandbox {sandbox}")).exits(0);
        assert_eq!(processes_with(&nap), [0; 0]);
    }
}

#[test]
fn nothing_outlives_the_judge() {
    if !(have_proc() && have("setsid")) {
        return;
    }
    for (sandbox, blow, status) in
        [("auto", Signal::INT, Some(130)), ("auto", Signal::KILL, None), ("off", Signal::KILL, None)]
    {
        let (folder, nap) = (Folder::with_sum_cases(), unique_sleep_arg());
        folder.script("sol", &format!("(setsid sleep {nap} &); sleep {nap}")).write(".tmp/.keep", "");
        let mut command = folder.command(&format!("run sol -j2 --time-limit 200 --sandbox {sandbox}"));
        let mut judge = command.env("TMPDIR", folder.path(".tmp")).stdout(Stdio::null()).spawn().unwrap();
        eventually("both cases start", || processes_with(&nap).len() == 4);
        signal(judge.id() as i32, blow);
        assert_eq!(judge.wait().unwrap().code(), status);
        eventually("the programs end", || processes_with(&nap).is_empty());
        if status.is_some() {
            eventually("the scratch folders go", || folder.path(".tmp").read_dir().unwrap().count() == 1);
        }
    }
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        Folder::new().judge(&format!("completions {shell}")).exits(0).says("verify").says("time-limit");
    }
}

#[test]
fn the_again_line_runs_whatever_characters_the_names_have() {
    for odd in ["\u{a0}", "\t", "\n", "\u{200b}7", "'\\\x1b"] {
        let (folder, program) = (Folder::new(), format!("-sol{odd}.sh"));
        folder.case(&format!("big{odd}"), "1\n", "2\n").case("big", "1\n", "1\n").write(&program, "cat");
        let first = Outcome::of(folder.command("run --").arg(&program));
        let again = first.exits(1).stdout.lines().find_map(|line| line.trim().strip_prefix("again: judge ")).unwrap();
        let script = format!(r"printf '%s\0' {again}");
        let words = Outcome::of(std::process::Command::new("bash").args(["-c", &script])).stdout;
        let second = Outcome::of(folder.command("").args(words.split_terminator('\0')).args(["--json", "-"]));
        second.exits(1).verdicts("WA");
    }
}
