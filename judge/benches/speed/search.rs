//! Inputs a second in `judge stress`, with warm runs and with both programs started for each input.

use crate::bench::{Bench, is_installed};
use serde_json::Value;

const SECONDS: u32 = 10;
const ROUNDS: usize = 3;

/// The problem is the greatest sum of a stretch of an array.
const SPEC: &str = "n\na[n]\nwhere\n    1 <= n <= 50\n    -1000 <= a <= 1000\n";

const PYTHON: &str = "import sys
from itertools import accumulate

def main() -> None:
    _, *numbers = map(int, sys.stdin.buffer.read().split())
    print(BEST)

main()
";
const PYTHON_QUICK: &str = "max(accumulate(numbers, lambda best, number: max(best + number, number)))";
const PYTHON_SLOW: &str = "max(max(accumulate(numbers[start:])) for start in range(len(numbers)))";

const JAVA: &str = "import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int[] numbers = new int[Integer.parseInt(in.readLine())];
        StringTokenizer words = new StringTokenizer(in.readLine());
        for (int i = 0; i < numbers.length; i++) numbers[i] = Integer.parseInt(words.nextToken());
        int best = numbers[0];
        BEST
        PrintWriter out = new PrintWriter(System.out);
        out.println(best);
        out.close();
    }
}
";
const JAVA_QUICK: &str =
    "int sum = 0; for (int number : numbers) best = Math.max(best, sum = Math.max(sum, 0) + number);";
const JAVA_SLOW: &str = "for (int i = 0; i < numbers.length; i++)
    for (int j = i, sum = 0; j < numbers.length; j++) best = Math.max(best, sum += numbers[j]);";

pub fn python(bench: &Bench) {
    let sources = [PYTHON_QUICK, PYTHON_SLOW].map(|best| PYTHON.replace("BEST", best));
    for (language, tool) in [("python", "python3"), ("pypy", "pypy3")] {
        if is_installed(tool) {
            compare(bench, language, "py", sources.clone().map(|source| format!("#!/usr/bin/env {tool}\n{source}")));
        }
    }
}

pub fn java(bench: &Bench) {
    if is_installed("javac") {
        compare(bench, "java", "java", [JAVA_QUICK, JAVA_SLOW].map(|best| JAVA.replace("BEST", best)));
    }
}

fn compare(bench: &Bench, language: &str, extension: &str, [quick, slow]: [String; 2]) {
    bench.write("search/input.spec", SPEC);
    bench.write(&format!("search/quick.{extension}"), quick);
    bench.write(&format!("search/slow.{extension}"), slow);
    let line = format!("judge stress search/quick.{extension} --against search/slow.{extension} -p search -j2");
    let inputs_a_second = |settings: &str| {
        bench.write("../config/judge/judge.toml", settings);
        let output = bench.command(&format!("{line} --duration {SECONDS}s --json -")).output().expect("the judge");
        assert!(output.status.success(), "{line}:\n{}", String::from_utf8_lossy(&output.stderr));
        let report: Value = serde_json::from_slice(&output.stdout).expect("a report");
        report["stress"][0]["tried"].as_f64().expect("a count") / f64::from(SECONDS)
    };
    let cold_settings = format!("[languages.{language}]\nwarm = \"\"\n");
    let rounds = [(); ROUNDS].map(|()| [inputs_a_second(&cold_settings), inputs_a_second("")]);
    let [cold, warm] = [0, 1].map(|column| {
        let mut rates = rounds.map(|round| round[column]);
        rates.sort_by(f64::total_cmp);
        rates[ROUNDS / 2]
    });
    println!(
        "  {language:8} {cold:7.0} inputs a second with ordinary runs, {warm:7.0} with warm ones {:6.1}x",
        warm / cold
    );
}
