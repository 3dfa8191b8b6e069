//! `cargo bench -p judge [-- WORKLOAD...]`: compares the judge with a minimal baseline (`floor.c`) and with similar
//! tools. See `docs/performance.md`.

mod bench;
mod generate;
mod search;
mod spec;

use bench::{Bench, is_installed};
use serde_json::Value;
use std::fmt::Write;

const ECHO: &str = "#include <unistd.h>
int main(void) { static char b[1 << 16]; for (long n; (n = read(0, b, sizeof b)) > 0;) if (write(1, b, n) != n) return 1; }\n";

const JUDGE: &str = "judge run echo -p data/secret -j2 --sandbox require";

const PLAIN: &str = "g++ -O2 -o plain sol.cpp";

type Workload = fn(&Bench);

fn main() {
    let workloads: [(&str, Workload); 11] = [
        ("tiny", tiny),
        ("large", large),
        ("many", many),
        ("edit", |bench| edit(bench, "#include <bits/stdc++.h>")),
        ("template", templates),
        ("steady", steady),
        ("memory", memory),
        ("gen", generate::generation),
        ("spec", spec::validation),
        ("python", search::python),
        ("java", search::java),
    ];
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, workload) in workloads.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        println!("{name}");
        let bench = Bench::new();
        bench.write("submissions/accepted/echo.c", ECHO);
        bench.time("gcc -O2 -static -o echo submissions/accepted/echo.c");
        workload(&bench);
    }
}

fn row(what: &str, seconds: f64, floor: f64) {
    println!("  {what:34} {seconds:9.4} s {:9.3}x", seconds / floor);
}

/// The inputs are all different, because the judge runs identical ones only once.
fn write_cases(bench: &Bench, count: usize, answer: impl Fn(usize) -> String) {
    for number in 0..count {
        bench.write(&format!("data/secret/{number:06}.in"), format!("{number}\n"));
        bench.write(&format!("data/secret/{number:06}.ans"), answer(number));
    }
}

fn tiny(bench: &Bench) {
    write_cases(bench, 1000, |number| format!("{number}\n"));
    bench.write("floor.c", include_str!("floor.c"));
    bench.time("gcc -O2 -o floor floor.c");
    let [floor, judge] = bench.race(21, ["./floor 1000", JUDGE], |_| {});
    row("posix_spawn and waitpid", floor, floor);
    row("judge", judge, floor);
    peers(bench, floor);
}

fn peers(bench: &Bench, floor: f64) {
    let limits = "limits:\n  output: 128\n";
    let modern = "problem_format_version: 2025-09\nname: Echo\nuuid: 7f3c2b9e-0d1a-4c55-9a51-3e6f0b8d2c41\n";
    for folder in ["problem_statement", "statement"] {
        bench.write(&format!("{folder}/problem.en.tex"), "\\problemname{Echo}\n");
    }
    bench.write("input_validators/all.c", "int main(void) { return 42; }\n");
    bench.time(r#"sh -c 'mkdir -p test; for f in data/secret/*.in; do n=test/$(basename $f .in); ln -f $f $n.in; ln -f ${f%in}ans $n.out; done'"#);
    for (tool, manifest, line) in [
        ("oj", String::new(), "oj test -c ./echo -j 2 --compare-mode ignore-spaces-and-newlines"),
        ("verifyproblem", format!("name: Echo\n{limits}"), "verifyproblem . -p submissions -j 2 -t 10"),
        ("bt", format!("{modern}{limits}  time_limit: 10\n"), "bt run -G -S -B -j 2"),
    ] {
        if is_installed(tool) {
            bench.write("problem.yaml", manifest);
            row(tool, bench.race(1, [line], |_| {})[0], floor);
        }
    }
}

fn large(bench: &Bench) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut input = String::new();
    while input.len() < 49_000_000 {
        writeln!(input, "{}", random.u32(..1_000_000_000)).expect("memory");
    }
    bench.write("data/secret/1.in", &input);
    bench.write("same", &input);
    for (what, answer) in [
        ("equal", input.clone()),
        ("spaces for newlines", input.replace('\n', " ") + "\n"),
        ("a space more a line", input.replace('\n', " \n")),
    ] {
        bench.write("data/secret/1.ans", answer);
        let [floor, judge] = bench.race(11, ["sh -c 'cat data/secret/1.in | cmp - same'", JUDGE], |_| {});
        row("cat | cmp", floor, floor);
        row(&format!("judge, {what}"), judge, floor);
        println!("  {:34} {:9.1} MiB", "judge's own peak", bench.time_and_peak(JUDGE).1);
        if what != "a space more a line" {
            peers(bench, floor);
        }
    }
}

fn many(bench: &Bench) {
    write_cases(bench, 1000, |number| format!("{number}\n"));
    bench.time("mv data/secret data/few");
    write_cases(bench, 100_000, |number| format!("{number}\n"));
    bench.time("sync");
    let (first, peak) = bench.time_and_peak(JUDGE);
    let [few] = bench.race(11, [&JUDGE.replace("secret", "few")], |_| {});
    let [all] = bench.race(3, [JUDGE], |_| {});
    row("1,000 cases", few, few);
    row("100,000 cases, a hundredth", all / 100.0, few);
    row("the same, on files not yet read", first / 100.0, few);
    println!("  {:34} {peak:9.1} MiB", "judge's own peak");
}

fn templates(bench: &Bench) {
    let pragmas = "#pragma GCC optimize(\"O3,unroll-loops\")\n#pragma GCC target(\"popcnt\")\n";
    let (bits, pb_ds) = (
        "#include <bits/stdc++.h>\n",
        "#include <ext/pb_ds/assoc_container.hpp>\n#include <ext/pb_ds/tree_policy.hpp>\n",
    );
    let tree = "__gnu_pbds::tree<int, __gnu_pbds::null_type, std::less<int>, __gnu_pbds::rb_tree_tag,
        __gnu_pbds::tree_order_statistics_node_update> set; int rank_of(int n) { set.insert(n); return set.order_of_key(n); }";
    for (what, start) in [
        ("macros", ["#define MAXN 200005\n#define pb push_back\n", bits, "", ""]),
        ("pragmas", [pragmas, bits, "", ""]),
        ("pb_ds", ["", bits, pb_ds, tree]),
        ("both", [pragmas, bits, pb_ds, tree]),
    ] {
        println!("  {what}");
        edit(bench, &start.concat());
    }
}

/// `start` is the first lines of the source.
fn edit(bench: &Bench, start: &str) {
    write_cases(bench, 3, |number| format!("{number}\n"));
    let source = |round| {
        format!(
            "{start}\nusing namespace std;\nint main() {{ // edit {round}
                vector<long> all; for (long n; cin >> n;) all.push_back(n);
                sort(all.begin(), all.end()); for (long n : all) cout << n << '\\n'; }}\n"
        )
    };
    let judge = "judge run sol.cpp -p data/secret --sandbox require";
    let [plain, standard, first] = bench.race(7, [PLAIN, &format!("{PLAIN} -std=gnu++20"), judge], |round| {
        bench.write("sol.cpp", source(100 + round));
        bench.time("judge clean");
    });
    bench.write("sol.cpp", source(usize::MAX));
    let second = bench.time(judge);
    row("g++ -O2", plain, plain);
    row("g++ -O2 -std=gnu++20", standard, plain);
    row("judge, the first time", first, plain);
    row("judge, the second time", second, plain);
    let [plain, edited, unchanged] =
        bench.race(7, [PLAIN, judge, judge], |round| bench.write("sol.cpp", source(round)));
    row("judge, edited", edited, plain);
    row("judge, unchanged", unchanged, plain);
}

fn cases_of(bench: &Bench, line: &str) -> Vec<Value> {
    let output = bench.command(&format!("{line} --json -")).output().expect("the judge");
    let report: Value = serde_json::from_slice(&output.stdout).expect("a report");
    report["runs"][0]["cases"].as_array().expect("cases").clone()
}

fn steady(bench: &Bench) {
    // A fixed amount of work, not of time, so that load can slow it.
    bench.write("work.c", "#include <stdio.h>\nint main(void) { for (volatile unsigned long i = 0, x = 1; i < 200000000; i++) x = x * 3 + i; puts(\"ok\"); }\n");
    let cpu_ms = |cases: &[Value]| {
        let mut times: Vec<_> = cases.iter().filter_map(|case| case["cpu_ms"].as_f64()).collect();
        times.sort_by(f64::total_cmp);
        (times[times.len() / 2], times[times.len() - 1])
    };
    write_cases(bench, 5, |_| "ok\n".into());
    let limit = (cpu_ms(&cases_of(bench, "judge run work.c -p data/secret -j1")).0 / 0.7).round();
    write_cases(bench, 200, |_| "ok\n".into());
    let cases = cases_of(bench, &format!("judge run work.c -p data/secret -j8 --time-limit {limit}ms"));
    let count = |field: &str, value: Value| cases.iter().filter(|case| case[field] == value).count();
    let (passed, timeouts, reruns) =
        (count("verdict", "AC".into()), count("verdict", "TLE".into()), count("rerun_alone", true.into()));
    println!(
        "  70% of {limit} ms at -j8: {passed} AC, {timeouts} TLE, {reruns} rerun alone, slowest {:.0} ms",
        cpu_ms(&cases).1
    );
}

fn memory(bench: &Bench) {
    bench.write("touch.c", r#"#include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        char *volatile kept, line[200];
        int main(void) { long n; scanf("%ld", &n); n = n * n * n << 20; memset(kept = malloc(n), 1, n);
            for (FILE *f = fopen("/proc/self/status", "r"); fgets(line, 200, f);) if (!strncmp(line, "VmHWM", 5)) fputs(line + 6, stderr); }"#);
    write_cases(bench, 7, |_| "the program's own reading is shown only on failure\n".into());
    for case in cases_of(bench, "judge run touch.c -p data/secret") {
        let truth = case["detail"]["stderr"]["lines"][0].as_str().expect("a reading").trim().to_owned();
        println!("  the kernel says {truth:>10}, the judge {:>7} kB", case["memory_kib"].to_string());
    }
}
