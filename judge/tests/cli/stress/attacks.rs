//! The standard attacks in a search. The wrong programs count their own steps and give up, so no test depends on a time.

use crate::support::{Folder, have};

const WORDS: &str = "n\nrepeat n:\n    s\nwhere\n    1 <= n <= 100\n    s is [a-z]{1,20}\n";

#[test]
fn a_hash_is_broken_with_the_constants_of_its_source() {
    if !have("python3") {
        return;
    }
    let folder = Folder::new();
    let hashing = "\
def code(word):
    total = 0
    for letter in word:
        total = (total * 131 + ord(letter)) % (10**9 + 7)
    return total
print(len({code(input()) for _ in range(int(input()))}))
";
    folder.write("input.spec", WORDS).write("hashing.py", hashing).script("right", "tail -n +2 | sort -u | wc -l");
    let outcome = folder.json("stress hashing.py --against right --duration 2m");
    let found = &outcome.exits(1).verdicts("WA").report()["stress"][0]["counterexample"];
    assert!(found["generated_by"].as_str().unwrap().contains("`hash:131:1000000007` with seed"), "{found}");
    assert_eq!(found["case"]["text"].as_str().unwrap().lines().count(), 3, "{found}");
}

#[test]
fn the_words_of_a_found_attack_make_it_again_in_gen() {
    let folder = Folder::new();
    folder.write("input.spec", "n\na[n]\nwhere\n    1 <= n <= 3000\n    1 <= a <= 1e9\n");
    // It crashes if over 500 different keys share a bucket of 1,109.
    let table = "awk 'NR == 2 { for (i = 1; i <= NF; i++) if (!seen[$i]++ && ++load[$i % (1108 + 1)] > 500) exit 1 }'";
    folder.script("table", table);
    let outcome = folder.json("stress table --slowest --duration 2m");
    let found = &outcome.exits(1).verdicts("RTE").report()["stress"][0]["counterexample"];
    let origin = found["generated_by"].as_str().unwrap();
    assert!(origin.starts_with("input.spec: `unordered-map` with seed 1"), "{origin}");

    folder.script("right", "true");
    folder.write(
        "problem.toml",
        "reference = \"right\"\n[generated]\n\"secret/1\" = { shape = \"unordered-map\", seed = 1 }\n",
    );
    folder.judge("gen").exits(0);
    folder.json("run table").verdicts("RTE");
}

#[test]
fn the_climb_combines_what_no_single_shape_has() {
    let folder = Folder::new();
    let spec = "n\nrepeat n:\n    a b\nwhere\n    1 <= n <= 800\n    1 <= a, b <= 1e9\n";
    // It is slow if every `a` is the least, and crashes if every `b` is then the greatest.
    let program = "awk 'NR > 1 { low += $1 == 1; high += $2 > 999999999 - 1; rows++ } \
        END { if (rows < 100 || low < rows) exit; if (high == rows) exit 1; for (i = 0; i < 1500000; i++) t += i }'";
    folder.write("input.spec", spec).script("sol", program);
    let outcome = folder.json("stress sol --slowest --duration 3m --time-limit 20s");
    outcome.exits(1).verdicts("RTE");
}

#[test]
fn the_growth_of_the_time_is_shown_at_five_sizes() {
    let folder = Folder::new();
    folder.write("input.spec", "n\na[n]\nwhere\n    1 <= n <= 1600\n    1 <= a <= 9\n");
    folder.script("sol", "read n; while [ $n = 1600 ]; do :; done");
    let outcome = folder.judge("stress sol --slowest --duration 2m --time-limit 0.3s");
    outcome.exits(1).says("growth").says("1/16").says("1/2").says("full size").says("over the limit");
}

#[test]
fn the_growth_is_that_of_the_input_that_was_found() {
    let folder = Folder::new();
    folder.write("input.spec", "n\na[n]\nwhere\n    1 <= n <= 1600\n    1 <= a <= 1e9\n");
    // No design has this constant, but the mixes take it from the source.
    folder.write(
        "sol.sh",
        "read n; [ $n -gt 800 ] && [ $(grep -ow 777778 | wc -l) -gt 20 ] && while :; do :; done; exit 0\n",
    );
    let search = |seed: u64| {
        let command = format!("stress sol.sh --slowest --duration 2m --time-limit 0.3s --seed {seed}");
        folder.json(&command).exits(1).report()["stress"][0].clone()
    };
    // An edit cannot be made again at other sizes, and whether one finds the input first depends on the times.
    let stress = (1..=20)
        .map(search)
        .find(|stress| stress["counterexample"]["generated_by"] != "an edit of an earlier input")
        .unwrap();
    let (growth, found) = (&stress["growth"], &stress["counterexample"]);
    let full_size = growth["points"].as_array().unwrap().last().unwrap();
    assert!(full_size["is_timeout"] == true && growth["generated_by"] == found["generated_by"], "{growth}");
}
