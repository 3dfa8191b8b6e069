//! Warm runs. The problem is to double a number. Some programs here find out whether their run is warm, to show which
//! runs are, and that no verdict depends on them.

use super::found;
use crate::support::{Folder, Outcome, eventually, have, have_proc, processes_with, signal};
use std::process::Stdio;

const IS_WARM_PYTHON: &str = "import sys\nwarm = sys._getframe().f_back is not None\n";
const IS_WARM_JAVA: &str = "Main.class.getClassLoader() != ClassLoader.getSystemClassLoader()";
/// The program's 4th and 16th runs are compared with ordinary ones, and then its 64th. This input is in between.
const UNCOMPARED: u32 = 40;
/// The program fails this input in any run, which ends the search.
const LAST: u32 = 50;

/// With one job and no spec, the input of the nth step is n.
fn doubling() -> Folder {
    let folder = Folder::new();
    folder.script("gen", "echo $1").script("right", "read n; echo $((2 * n))");
    folder
}

fn stress(folder: &Folder, program: &str, tools: &str) -> Outcome {
    folder.json(&format!("stress {program} {tools} --seed 1 -j1 --time-limit 20s --duration 5m"))
}

/// The number of inputs up to the first failure.
#[track_caller]
fn first_failure(folder: &Folder, program: &str, tools: &str) -> u32 {
    let outcome = stress(folder, program, tools);
    let command = found(&outcome)["generated_by"].as_str().unwrap().to_owned();
    command.rsplit(' ').next().unwrap().parse().unwrap()
}

const SHELL_TOOLS: &str = "--generator gen --against right";

/// The program is wrong on `UNCOMPARED` unless that run is warm, which it is only if all earlier warm runs were right.
#[test]
fn python_stays_warm_however_it_reads_writes_and_ends() {
    let answer = format!("def answer(n): return 2 * n + (n == {UNCOMPARED} and not warm or n >= {LAST})\n");
    for (language, tool) in [("python", "python3"), ("pypy", "pypy3")] {
        if !have(tool) {
            continue;
        }
        for body in [
            "if __name__ == '__main__': print(answer(int(open(0).read()))); exit(); print(0)",
            "import os\nos.write(1, b'%d' % answer(int(os.read(0, os.fstat(0).st_size))))",
            "import atexit\nn = int(sys.stdin.buffer.read())\natexit.register(lambda: print(answer(n)))\nsys.exit(0)",
            "import threading\nthreading.stack_size(1 << 26)\n\
             threading.Timer(0.002, lambda: print(answer(int(input())))).start()",
            "out = open(1, 'w')\nout.write(str(answer(int(input()))))",
            "import beside, math\nbeside.seen.append(int(input()))\nmath.pi += 1\n\
             print(answer(sum(beside.seen)) + int(math.pi) - 4)",
        ] {
            let folder = doubling();
            folder.write("sol.py", format!("{IS_WARM_PYTHON}{answer}{body}\n")).write("beside.py", "seen = []\n");
            assert_eq!(
                first_failure(&folder, &format!("sol.py --lang {language}"), SHELL_TOOLS),
                LAST,
                "{tool}: {body}"
            );
        }
    }
}

#[test]
fn java_stays_warm_however_it_reads_writes_and_ends() {
    if !have("javac") {
        return;
    }
    let source = format!(
        "import java.io.*;
        public class Main {{
            static long total = 0;
            public static void main(String[] args) throws Exception {{
                Reader reader = new FileReader(FileDescriptor.in);
                BufferedReader in = new BufferedReader(System.in.available() == 2 ? reader : new InputStreamReader(System.in));
                total += Long.parseLong(in.readLine());
                in.close();
                long answer = 2 * total + (total == {UNCOMPARED} && !({IS_WARM_JAVA}) || total >= {LAST} ? 1 : 0);
                PrintWriter out = new PrintWriter(total % 2 == 0 ? System.out : new FileOutputStream(FileDescriptor.out));
                Runnable print = () -> {{ out.println(answer); out.close(); }};
                if (total % 3 == 0) {{
                    new Thread(null, print, \"deep\", 1 << 26).start();
                }} else if (total % 3 == 1) {{
                    print.run();
                }} else {{
                    try {{ System.out.println(answer); System.exit(0); }} finally {{ System.out.println(0); }}
                }}
            }}
        }}"
    );
    let folder = doubling();
    folder.write("Main.java", source);
    assert_eq!(first_failure(&folder, "Main.java", SHELL_TOOLS), LAST);
}

#[test]
fn what_only_a_warm_run_shows_is_never_reported() {
    if !have("python3") {
        return;
    }
    // After the fault, the runs are ordinary, so they show the failure on the next input.
    for (fault, expected) in [("print(0)", UNCOMPARED + 1), ("1 / 0", UNCOMPARED + 1), ("while True: pass", LAST)] {
        let folder = doubling();
        let next = UNCOMPARED + 1;
        let body = format!(
            "n = int(input())\nif warm and n == {UNCOMPARED}:\n    {fault}\nprint(2 * n + (n == {next} and not warm or n >= {LAST}))\n"
        );
        folder.write("sol.py", format!("{IS_WARM_PYTHON}{body}"));
        assert_eq!(first_failure(&folder, "sol.py", SHELL_TOOLS), expected, "{fault}");
    }

    let folder = doubling();
    folder.script("wrong", &format!("read n; echo $((2 * n + (n >= {LAST})))"));
    folder.write(
        "right.py",
        format!("{IS_WARM_PYTHON}n = int(input())\nprint(2 * n + 7 * (warm and n >= {UNCOMPARED}))\n"),
    );
    let failure = found(&stress(&folder, "wrong", "--generator gen --against right.py"));
    assert_eq!(failure["case"]["answer"]["lines"][0], (2 * LAST).to_string());

    let generator = format!("n = int(sys.argv[1])\nprint(999 if warm and n == {UNCOMPARED} else n)\n");
    folder.write("gen.py", format!("{IS_WARM_PYTHON}{generator}"));
    folder.script("wrong", &format!("read n; echo $((2 * n + (n == 999 || n == {LAST})))"));
    assert_eq!(first_failure(&folder, "wrong", "--generator gen.py --against right"), LAST);
}

#[test]
fn a_warm_run_hides_no_failure() {
    if !have("python3") {
        return;
    }
    for (body, expected) in [
        // The 16th run is compared with an ordinary one.
        ("print(2 * n + (n >= 10 and not warm))", 16),
        (
            "def down(depth): return depth and down(depth - 1)\nsys.setrecursionlimit(1000 - 20 * n)\nprint(2 * n + down(210))",
            40,
        ),
        ("memory = b'x' * (n >= 40) * (300 << 20)\nprint(2 * n)", 40),
        ("print(2 * n)\nsys.exit(n // 40)", 40),
        // The file is there only if an earlier run has left it.
        (
            "import os\nprint(2 * n + (n >= 40 and not os.path.exists('left')))\nif n >= 30: open('left', 'w').close()",
            40,
        ),
    ] {
        let folder = doubling();
        folder.write("sol.py", format!("{IS_WARM_PYTHON}n = int(input())\n{body}\n"));
        assert_eq!(first_failure(&folder, "sol.py --memory-limit 256M", SHELL_TOOLS), expected, "{body}");
    }
}

#[test]
fn an_input_that_only_a_warm_generator_gave_is_judged_when_an_ordinary_run_gives_it() {
    if !have("python3") {
        return;
    }
    let folder = doubling();
    let generator = format!("n = int(sys.argv[1])\nprint({LAST} if warm and n == {UNCOMPARED} else n)\n");
    folder.write("gen.py", format!("{IS_WARM_PYTHON}{generator}"));
    folder.script("wrong", &format!("read n; echo $((2 * n + (n == {LAST} || n > 99)))"));
    assert_eq!(first_failure(&folder, "wrong", "--generator gen.py --against right"), LAST);
}

#[test]
fn a_shrunk_input_fails_in_an_ordinary_run() {
    if !have("python3") {
        return;
    }
    let folder = doubling();
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 1000000000\n");
    folder
        .write("sol.py", format!("{IS_WARM_PYTHON}n = int(input())\nprint(2 * n + (n >= (1000 if warm else 1003)))\n"));
    assert_eq!(found(&stress(&folder, "sol.py", "--against right"))["case"]["text"], "1003\n");
}

#[test]
fn a_mutant_that_passes_the_data_only_in_warm_runs_proves_no_gap() {
    if !have("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 12\n");
    for n in [1, 2, 3, 4, 5, 12] {
        folder.case(&n.to_string(), format!("{n}\n"), if n == 12 { "True\n" } else { "False\n" });
    }
    // A large case comes last, when the runs are warm. In an ordinary run, it kills the mutant with `n > 10`.
    folder.case("large", format!("{}7\n", " ".repeat(5000)), "False\n");
    let body =
        "def is_big(n): return n >= 10\nn = int(input())\nprint(is_big(n) if warm or n != 7 else not is_big(10))\n";
    folder.write("sol.py", format!("{IS_WARM_PYTHON}{body}"));
    let audit = &folder.json("audit --against sol.py --duration 10m").report()["audits"][0];
    let has = |list: &str, change: &str| audit[list].to_string().contains(&format!("return n {change}\""));
    assert!(has("gaps", ">= 9"), "{audit}");
    assert!(!has("gaps", "> 10") && !has("undecided", "> 10") && audit["not_tried"] == 0, "{audit}");
}

#[test]
fn no_server_outlives_the_judge() {
    if !have("python3") || !have_proc() {
        return;
    }
    for ending in [rustix::process::Signal::INT, rustix::process::Signal::KILL] {
        let folder = doubling();
        // A server has the standard modules as one argument, which no other program has.
        let marker = format!("marker{}{}", std::process::id(), ending.as_raw());
        folder.configure(&format!("[languages.python]\nstandard_modules = \"{marker}\"\n"));
        folder.write("sol.py", "print(2 * int(input()))\n");
        let mut command = folder.command(&format!("stress sol.py {SHELL_TOOLS} --duration 5m"));
        let mut judge = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("a server starts", || !processes_with(&marker).is_empty());
        signal(judge.id() as i32, ending);
        judge.wait().unwrap();
        eventually("the servers end", || processes_with(&marker).is_empty());
    }
}
