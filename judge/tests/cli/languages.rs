//! Every language in the table, with its real toolchain and in the sandbox.

use crate::support::*;

/// Judges one source in each mode that its first input line selects: a sum, an exception, and unbounded allocation.
fn try_language(tool: &str, args: &str, source: &str, exception: &str) {
    if have(tool) {
        let folder = Folder::new();
        folder.case("1", "1 2\n", "3\n").case("2", "-1 0\n", "\n").case("3", "-2 0\n", "\n");
        folder.write(&shlex::split(args).unwrap()[0], source);
        folder.json(&format!("run {args} --memory-limit 256 --time-limit 30")).verdicts("AC RTE MLE").says(exception);
    }
}

#[test]
fn c() {
    let source = r#"#include <assert.h>
        #include <math.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        void *volatile kept;
        int main() { double a, b; scanf("%lf %lf", &a, &b); assert(a != -1);
            while (a == -2) memset(kept = malloc(1 << 20), 1, 1 << 20);
            printf("%.0f\n", pow(a, b - 1) + b); }"#;
    try_language("gcc", r#""./-Σ 'a'.c""#, source, "Assertion `a != -1' failed");
}

#[test]
fn cpp() {
    let source = r#"#include <bits/stdc++.h>
        int main() { long a, b; std::cin >> a >> b; if (a == -1) throw std::runtime_error("no luck");
            std::vector<char> all(a == -2 ? 1L << 45 : 1); std::thread([&] { std::cout << a + b + all[0]; }).join(); }"#;
    try_language("g++", "sol.CPP", source, "'std::runtime_error' what(): no luck");
}

#[test]
fn rust() {
    let source = r#"fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        let n: Vec<i64> = line.split(' ').map(|n| n.parse().unwrap()).collect(); assert!(n[0] != -1, "no luck");
        std::hint::black_box(vec![1u8; if n[0] == -2 { 1 << 29 } else { 1 }]); println!("{}", n[0] + n[1]); }"#;
    try_language("rustc", "'my sol.v2.rs'", source, "no luck");
}

const PYTHON: &str = "a, b = map(int, input().split())\nif a == -1: raise ValueError('no luck')
kept = []\nwhile a == -2: kept.append([a] * 99999)\nprint(a + b)\n";

#[test]
fn python_may_use_a_pool_of_processes() {
    if *SANDBOX == Sandbox::Partial {
        return skip("the partial sandbox has no /dev/shm");
    }
    let source = "import multiprocessing\nwith multiprocessing.get_context('fork').Pool(2) as pool:
        print(pool.map(sum, [[1, 2]])[0])\n";
    for language in ["python3", "pypy3"].into_iter().filter(|tool| have(tool)) {
        let folder = Folder::with_sum_cases();
        folder.write("sol.py", source).judge(&format!("run sol.py --lang {language} -t 1 --time-limit 30")).exits(0);
    }
}

#[test]
fn python() {
    try_language("python3", "sol.py", PYTHON, "ValueError: no luck");
}

#[test]
fn pypy() {
    try_language("pypy3", "sol.py --lang pypy", &format!("import __pypy__\n{PYTHON}"), "ValueError: no luck");
}

#[test]
#[ignore = "uses a slow toolchain: the JVM"]
fn java() {
    let source = r#"package contest; import java.util.*; // public class Decoy
        class Helper { public static class Inner {} static int dive(int n) { return n == 0 ? 0 : dive(n - 1) + 1; } }
        public class Other { public static void main(String[] args) { Scanner in = new Scanner(System.in); int a = in.nextInt();
            if (a == -1) throw new IllegalStateException("no luck");
            List<int[]> kept = new ArrayList<>(); while (a == -2) kept.add(new int[1 << 20]);
            System.out.println(a + in.nextInt() + Helper.dive(500000) - 500000); } }"#;
    try_language("javac", "sol-1.java", source, "java.lang.IllegalStateException: no luck");
}

#[test]
#[ignore = "uses a slow toolchain: the JVM"]
fn jvm_garbage_does_not_exceed_the_memory_limit() {
    let source = "class A { public static void main(String[] args) { int[][] kept = new int[300][];
        for (int i = 0; i < 4000; i++) kept[i % 300] = new int[1 << 16]; System.out.println(3); } }";
    if have("javac") {
        Folder::with_sum_cases()
            .write("A.java", source)
            .json("run A.java -t 1 --memory-limit 256 --time-limit 30")
            .exits(0);
    }
}

#[test]
#[ignore = "uses a slow toolchain: Kotlin"]
fn kotlin() {
    let source = r#"fun main() { val (a, b) = readLine()!!.split(" ").map { it.toInt() }; check(a != -1) { "no luck" }
        val kept = ArrayList<IntArray>(); while (a == -2) kept.add(IntArray(1 shl 20)); println(a + b) }"#;
    try_language("kotlinc", "sol.kt", source, "IllegalStateException: no luck");
}

#[test]
#[ignore = "uses a slow toolchain: Go"]
fn go() {
    let source = "package main\nimport (\"bytes\"; \"fmt\")\nvar kept [][]byte
        func main() { var a, b int; fmt.Scan(&a, &b); if a == -1 { panic(\"no luck\") }
        for a == -2 { kept = append(kept, bytes.Repeat([]byte{1}, 1<<20)) }; fmt.Println(a + b) }\n";
    try_language("go", "sol.go", source, "panic: no luck");
}

#[test]
fn javascript() {
    let source = "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);
        if (a == -1) throw new TypeError('no luck'); const kept = []; while (a == -2) kept.push(new Array(99999).fill(1));
        const dive = n => n && dive(n - 1) + 1; console.log(a + b + dive(500000) - 500000);";
    try_language("node", "sol.js", source, "TypeError: no luck");
}

#[test]
#[ignore = "uses a slow toolchain: Mono"]
fn csharp() {
    let source = r#"using System; using System.Linq; using System.Collections.Generic;
        class Sol { static void Main() { var n = Console.ReadLine().Split().Select(int.Parse).ToArray();
            if (n[0] == -1) throw new ArgumentException("no luck"); var kept = new List<string>();
            while (n[0] == -2) kept.Add(new string('x', 1 << 20)); Console.WriteLine(n[0] + n[1]); } }"#;
    try_language("mcs", "sol.cs", source, "System.ArgumentException: no luck");
}

#[test]
#[ignore = "uses a slow toolchain: GHC"]
fn haskell() {
    let source = "import qualified Data.Map as M\nmain = do\n  [a, b] <- map read . words <$> getLine :: IO [Int]\n  \
        print $ if a == -1 then error \"no luck\" else if a == -2 then M.size (M.fromList (zip [b ..] [a ..])) else foldr (+) (a + b) (replicate 1000000 0)\n";
    try_language("ghc", "sol-1.hs", source, "exit code 1: no luck");
}

#[test]
fn ocaml() {
    let source = r#"let rec dive n = if n = 0 then 0 else 1 + dive (n - 1)
        let () = Scanf.scanf " %d %d" (fun a b -> if a = -1 then failwith (Str.quote "no luck"); let kept = ref [] in
            while a = -2 do kept := Array.make 99999 a :: !kept done; print_int (a + b + dive 1000000 - 1000000))"#;
    try_language("ocamlopt", "scanf.ml", source, "Failure(\\\"no luck");
}

#[test]
fn pascal() {
    let source = "{$mode objfpc} uses sysutils; var a, b: longint; p: pointer;
        begin readln(a, b); if a = -1 then raise Exception.Create('no luck');
        while a = -2 do begin getmem(p, 1 shl 20); fillchar(p^, 1 shl 20, 1) end; writeln(a + b) end.";
    try_language("fpc", "sol.pas", source, "Exception: no luck");
}

#[test]
fn php() {
    let source = "<?php fscanf(STDIN, '%d %d', $a, $b); if ($a == -1) throw new Exception('no luck');
        while ($a == -2) $kept[] = str_repeat('x', 1 << 20); echo $a + $b;";
    try_language("php", "sol.php", source, "255: Exception: no luck");
}

#[test]
fn ruby() {
    let source =
        "a, b = gets.split.map(&:to_i); raise 'no luck' if a == -1; kept = []; kept << 'x' * 999999 while a == -2
        def dive(n) = n == 0 ? 0 : dive(n - 1) + 1\nputs a + b + dive(200000) - 200000";
    try_language("ruby", "sol.rb", source, "1: no luck (RuntimeError)");
}

#[test]
#[ignore = "uses a slow toolchain: Scala"]
fn scala() {
    let source = r#"object Sol extends App { val Array(a, b) = io.StdIn.readLine().split(" ").map(_.toInt); require(a != -1, "no luck")
        var kept = List[Array[Int]](); while (a == -2) kept ::= new Array[Int](1 << 20); println(a + b) }"#;
    try_language("scalac", "a.scala", source, "1: java.lang.IllegalArgumentException: requirement failed: no luck");
}

#[test]
fn a_compile_error_shows_the_compilers_message() {
    for (tool, name, source, message) in [
        ("gcc", "sol.c", "int main() { return nothing; }", "sol.c:1:21"),
        ("python3", "sol.py", "print(\n", "SyntaxError"),
        ("node", "sol.js", "console.log(\n", "SyntaxError"),
        ("gcc", "sol.c", "int f(); int main() { return f(); }", "undefined reference"),
        ("gcc", "sol.c", "char huge[1L << 30] = {1}; int main() {}", "error"),
    ] {
        if have(tool) {
            Folder::with_sum_cases()
                .write(name, source)
                .judge(&format!("run {name}"))
                .exits(1)
                .says("CE")
                .says(message);
        }
    }
}

/// The other tests go around the shims of rustup and pyenv, to save time.
#[test]
fn a_tool_is_found_behind_the_shim_of_the_users_version_manager() {
    let users_path = std::env::var("PATH").unwrap();
    for (tool, name, source) in [("python3", "a.py", "print(3)\n"), ("rustc", "a.rs", "fn main() { print!(\"3\") }\n")]
    {
        if works(&format!("`{tool}`"), &format!("PATH={} {tool} --version", shlex::try_quote(&users_path).unwrap())) {
            let folder = Folder::with_sum_cases();
            let mut command = folder.write(name, source).command(&format!("run {name} -t 1 --time-limit 20"));
            Outcome::of(command.env("PATH", &users_path)).exits(0);
        }
    }
}

#[test]
fn a_missing_toolchain_says_what_to_install() {
    let folder = Folder::with_sum_cases();
    folder.write("sol.go", "package main\n");
    Outcome::of(folder.command("run sol.go").env("PATH", "/nowhere")).exits(2).says("install golang-go");
    Outcome::of(folder.command("doctor").env("PATH", "/nowhere")).exits(0).says("install g++");
    folder.script("bin/python3", "echo 'no such version' >&2; exit 127").write("sol.py", "print(3)\n");
    Outcome::of(folder.command("run sol.py").env("PATH", folder.path("bin")))
        .exits(2)
        .says("`python3` does not run here; Python needs it: install python3");
}

#[test]
fn the_table_can_be_changed_and_extended() {
    let folder = Folder::with_sum_cases();
    folder.write(".config/judge/judge.toml", "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {dir}/{main}'\n");
    folder.write("sol.awk", "{ print $1 + $2 }\n").judge("run sol.awk").exits(0);
    folder.write("judge.toml", "[languages.awk]\nrun = 'awk -F, -f {dir}/{main}'\n").judge("run sol.awk").exits(1);
    folder
        .write("judge.toml", "[languages.cp]\ncompile = 'g++'\n")
        .judge("run sol.awk")
        .exits(2)
        .says("[languages.cp] needs a `run`");
}

#[test]
fn a_folder_is_one_program() {
    let folder = Folder::new();
    folder.case("cases/1", "1 2\n", "3\n");
    folder.write("c/main.c", "#include \"sub/add.h\"\n#include \"io.c\"\nint main() { show(add(1, 2)); }\n");
    folder.write("c/io.c", "#include <stdio.h>\nvoid show(int n) { printf(\"%d\", n); }\n");
    folder
        .write("c/sub/add.h", "int add(int, int);\n")
        .write("c/sub/add.c", "int add(int a, int b) { return a + b; }\n");
    folder
        .write("py/solve.py", "import maths\nprint(maths.add(1, 2))\n")
        .write("py/maths.py", "def add(a, b):\n    return a + b\n");
    folder.write("java/Add.java", "class Add { static int of(int a, int b) { return a + b; } }");
    folder
        .write("java/Go.java", "class Go { public static void main(String[] a) { System.out.print(Add.of(1, 2)); } }");
    folder
        .write("js/go.js", "console.log(require('./lib/add')(1, 2))")
        .write("js/lib/add.js", "module.exports = (a, b) => a + b");
    folder
        .write("rs/go.rs", "mod add; fn main() { print!(\"{}\", add::of(1, 2)) }")
        .write("rs/add/mod.rs", "pub fn of(a: u8, b: u8) -> u8 { a + b }");
    folder.write("shell/main.sh", ". ${0%/*}/add.bash; add").write("shell/add.bash", "add() { echo 3; }");
    folder.write("scripts/build", "#!/bin/sh\necho 'echo 3' >run; chmod +x run\n");
    for (tool, programs) in [
        ("gcc", "c"),
        ("python3", "py py/solve.py"),
        ("javac", "java java/Go.java"),
        ("node", "js/go.js"),
        ("rustc", "rs/go.rs"),
        ("bash", "scripts shell"),
    ] {
        if have(tool) {
            folder.judge(&format!("run {programs} -p cases --time-limit 20")).exits(0);
        }
    }
}

#[test]
#[ignore = "uses a slow toolchain: the JVM"]
fn the_method_forms_and_the_starters_are_built_with_drivers() {
    if !(have("g++") && have("javac") && have("python3")) {
        return;
    }
    let judge = |args: &str| {
        Outcome::of(
            Folder::new()
                .command(&format!("run --json - --time-limit 20 {args}"))
                .current_dir(repository().join("problems")),
        )
    };
    for (name, class) in [("bingo", "Bingo"), ("crossword", "Crossword")] {
        let programs = |folder: &str, suffix: &str| {
            format!(
                "{name}/{folder}/{class}.java {name}/{folder}/{name}{suffix}.cpp {name}/{folder}/{name}{suffix}.py -t sample"
            )
        };
        judge(&programs("submissions/accepted", "_method")).exits(0);
        let starters = judge(&programs("starter", "")).report();
        assert!(starters["runs"].as_array().unwrap().iter().all(|run| run["verdict"] == "WA"), "{starters}");
    }
    let folder = Folder::new();
    folder.write("Crossword.java", "public class Crossword extends Puzzle { public boolean isValid(Answers a) { return a.getAcrossAnswer(5) != null; } }");
    judge(&format!("{} -t sample", folder.path("Crossword.java").display())).verdicts("RTE").says("Exception");
}
