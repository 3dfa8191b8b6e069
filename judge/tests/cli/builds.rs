//! The build cache, and the build speed-ups that must not change a program's behaviour.

use crate::support::*;
use std::fs;
use std::process::Stdio;

/// A folder with a cache of its own, and a "compiler" that copies a script and stamps each build with its own number.
struct Lab(Folder);

impl Lab {
    fn new(config: &str) -> Self {
        let folder = Folder::with_sum_cases();
        let table = "[languages.toy]\nextensions = ['toy']\nversion = '-V'\nrun = 'sh {dir}/built'\ncompile = ";
        folder.write("judge.toml", format!("{config}\n{table}'{} {{main}}'\n", folder.path(".tools/cc").display()));
        folder.script(".tools/cc", "[ $1 = -V ] && exec cat ${0%/*}/version; (cat $1; echo; echo \"date -u -d @$(date +%s.%N) +%s%N >&2; exit 1\") >built");
        folder.write(".tools/version", "1").write("sol.toy", "true");
        Self(folder)
    }

    fn command(&self, args: &str) -> std::process::Command {
        let mut command = self.0.command(args);
        command.env("JUDGE_CACHE_DIR", self.0.path(".cache"));
        command
    }

    fn stamp(&self, flags: &str) -> String {
        let outcome = Outcome::of(&mut self.command(&format!("run sol.toy -t 1 --json - {flags}")));
        outcome.verdicts("RTE").case()["detail"]["stderr"]["lines"][0].as_str().unwrap().to_owned()
    }

    fn cached(&self, name: &str) -> Vec<std::path::PathBuf> {
        let all = walkdir::WalkDir::new(self.0.path(".cache")).into_iter().flatten();
        all.filter(|entry| entry.file_name() == name).map(|entry| entry.into_path()).collect()
    }
}

#[test]
fn a_build_is_reused_until_its_source_or_its_compiler_changes() {
    let lab = Lab::new("");
    let first = lab.stamp("");
    assert_eq!(lab.stamp(""), first);
    assert_ne!(lab.stamp("--no-cache"), first);
    lab.0.write("sol.toy", ":");
    assert_ne!(lab.stamp(""), first);
    lab.0.write("sol.toy", "true");
    assert_eq!(lab.stamp(""), first);
    lab.0.write(".tools/version", "2");
    assert_ne!(lab.stamp(""), first);
}

#[test]
fn a_corrupt_entry_is_rebuilt_and_clean_removes_only_the_judges_files() {
    let lab = Lab::new("");
    let first = lab.stamp("");
    fs::write(&lab.cached("built")[0], "echo 3").unwrap();
    assert_ne!(lab.stamp(""), first);
    lab.0.write(".cache/mine.txt", "keep");
    Outcome::of(&mut lab.command("clean")).exits(0);
    assert_eq!((lab.cached("built").len(), lab.0.read(".cache/mine.txt")), (0, "keep".into()));
}

#[test]
fn the_cache_stays_within_its_size_limit() {
    let lab = Lab::new("cache_size = '1M'");
    for number in 0..12 {
        lab.0.write("sol.toy", format!("# {number} {}", "x".repeat(100_000)));
        lab.stamp("");
    }
    assert!((1..=5).contains(&lab.cached("built").len()), "{:?}", lab.cached("built"));
}

#[test]
fn judges_share_the_cache_even_if_one_is_killed() {
    let lab = Lab::new("cache_size = '1K'");
    lab.0.write("sol.toy", format!("{SUM_SH}; exit"));
    let mut judges: Vec<_> =
        (0..8).map(|_| lab.command("run sol.toy").stdout(Stdio::null()).spawn().unwrap()).collect();
    judges[0].kill().unwrap();
    let statuses: Vec<_> = judges.iter_mut().map(|judge| judge.wait().unwrap().code()).collect();
    assert_eq!(statuses[1..], [Some(0); 7]);
}

#[test]
fn an_unwritable_cache_still_works() {
    let folder = Folder::with_sum_cases();
    folder.write("sol.py", "print(sum(map(int, input().split())))\n");
    if have("python3") {
        Outcome::of(folder.command("run sol.py").env("JUDGE_CACHE_DIR", folder.path("1.in/cache")))
            .exits(0)
            .says("nothing is cached");
    }
}

#[test]
fn included_files_and_flags_are_part_of_a_build() {
    if !have("gcc") {
        return;
    }
    let folder = Folder::with_sum_cases();
    folder.write("src/sol.c", "#include <stdio.h>\n#include \"../lib/a.h\"\nint main() { printf(\"%d\", N); }\n");
    folder.write("lib/a.h", "#include \"b.h\"\n").write("lib/b.h", "#define N 3\n");
    folder.json("run src/sol.c").verdicts("AC WA");
    folder.write("lib/b.h", "#define N 42\n").json("run src/sol.c").verdicts("WA AC");
    folder.write("lib/b.h", "#include <far.h>\n").write(".far/far.h", "#define N (M + 1)\n");
    let flags = |m| {
        format!(
            "[languages.c]\ncompile = 'gcc -DM={m} -isystem{} -o main {{sources}}'\n",
            folder.path(".far").display()
        )
    };
    folder.write("judge.toml", flags(2)).json("run src/sol.c").verdicts("AC WA");
    folder.write("judge.toml", flags(41)).json("run src/sol.c").verdicts("WA AC");
    folder.write(".far/far.h", "#define N 3\n").json("run src/sol.c").verdicts("AC WA");
}

#[test]
fn a_macro_above_the_include_still_applies() {
    if !have("g++") {
        return;
    }
    let folder = Folder::with_sum_cases();
    // This header is precompiled much faster than the default one.
    folder.write("judge.toml", "[languages.cpp]\nprecompile = 'vector'\n");
    let judge_with = |first_line: &str| {
        let main = "int main() { printf(\"%d\", sizeof(std::vector<int>) > 24 ? 42 : 3); }";
        folder.write("sol.cpp", format!("{first_line}\n#include <vector>\n#include <cstdio>\n{main}\n"));
        // A shared cache would have these programs from an earlier run, and nothing would be built.
        Outcome::of(folder.command("run sol.cpp --json -").env("JUDGE_CACHE_DIR", folder.path(".cache")))
    };
    // The second build that needs a header precompiles it, and the third uses it.
    for edit in 0..3 {
        judge_with(&format!("// {edit}")).verdicts("AC WA");
    }
    let mut cached = walkdir::WalkDir::new(folder.path(".cache")).into_iter().flatten();
    assert!(cached.any(|entry| entry.file_name() == "prelude.h.gch"));
    for edit in 0..3 {
        judge_with(&format!("#define _GLIBCXX_DEBUG // {edit}")).verdicts("WA AC");
    }
}

#[test]
fn a_cargo_project_is_rebuilt_even_if_its_source_gets_older() {
    let folder = Folder::with_sum_cases();
    folder.write("sol/Cargo.toml", "[package]\nname = 'sol'\nedition = '2021'\n");
    folder.write("sol/src/main.rs", "fn main() { println!(\"3\") }").json("run sol").verdicts("AC WA");
    folder.write("sol/src/main.rs", "fn main() { println!(\"42\") }");
    fs::File::open(folder.path("sol/src/main.rs")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    folder.json("run sol").verdicts("WA AC");
    folder.write("sol/src/main.rs", "fn main() { nothing }").judge("run sol").exits(1).says("cannot find value");
}

#[test]
fn a_script_with_crlf_line_ends_runs() {
    let folder = Folder::with_sum_cases();
    folder.write("a.sh", "read a b\r\necho $((a + b))\r\n").write("b", "#!/bin/sh\r\nread a b\r\necho $((a + b))\r\n");
    folder.write("c/run", "#!/bin/sh\r\nread a b\r\necho $((a + b))\r\n").judge("run a.sh b c").exits(0);
}

#[test]
fn a_source_may_have_a_name_that_its_toolchain_dislikes() {
    let go = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }\n";
    for (tool, name, source) in [
        ("python3", "random.py", "import random\nprint(random.randint(3, 3))\n"),
        ("python3", "{stack_mib}.py", "print(3)\n"),
        ("go", "a_test.go", go),
        ("go", "_a.go", go),
        ("mcs", "a,*.cs", "class A { static void Main() { System.Console.WriteLine(3); } }"),
    ] {
        if have(tool) {
            Folder::with_sum_cases()
                .write(name, source)
                .json(&format!("run '{name}' -t 1 --time-limit 20"))
                .verdicts("AC");
        }
    }
    if have("python3") {
        let folder = Folder::with_sum_cases();
        folder.write("queue.py", "1 // 0\n").judge("run queue.py").says("File \"queue.py\"").omits("judge-main");
        folder.write("queue.py", "(\n").judge("run queue.py").says("File \"queue.py\"").omits("judge-main");
    }
}

#[test]
#[ignore = "uses a slow toolchain: Cargo"]
fn a_cargo_project_needs_no_lock_file_and_survives_damage_to_its_target_folder() {
    let folder = Folder::with_sum_cases();
    folder.write("Cargo.toml", "[package]\nname = 'a'\nedition = '2021'\n[workspace]\n");
    folder.write("src/main.rs", "fn main() { println!(\"3\"); }\n");
    let cache = Folder::new();
    let run = || Outcome::of(folder.command("run . -t 1").env("JUDGE_CACHE_DIR", cache.path("")));
    run().exits(0);
    let files = walkdir::WalkDir::new(cache.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    let binaries: Vec<_> = files.filter(|path| path.ends_with("release/a")).collect();
    assert_eq!(binaries.len(), 1);
    std::fs::write(&binaries[0], "#!/bin/sh\necho 4\n").unwrap();
    run().exits(0);
}

#[test]
fn a_stub_of_a_tool_is_a_missing_toolchain() {
    let java = "public class Main { public static void main(String[] args) { System.out.println(3); } }";
    for (stub, name, source) in
        [("javac", "Main.java", java), ("java", "Main.java", java), ("gcc", "sol.c", "int main() {}")]
    {
        let folder = Folder::with_sum_cases();
        folder.script(&format!(".tools/bin/{stub}"), "echo 'It is not installed.' >&2; exit 1").write(name, source);
        let path = path_with(&folder.path(".tools/bin"));
        if have("javac") {
            let outcome = Outcome::of(folder.command(&format!("run {name}")).env("PATH", path));
            outcome.exits(2).says(&format!("`{stub}` does not run here (It is not installed.)"));
        }
    }
}
