//! `judge stress` with the user's generator, and the ways in which that goes wrong.

use super::{TOOLS, assert_blames, found, largest};
use crate::support::Outcome;

#[test]
fn without_a_validator_shrinking_keeps_what_all_generated_inputs_have() {
    let folder = largest("5");
    folder.script("gen", "n=$((29 - $1 % 7)); echo $n; seq -s ' ' $n");
    let outcome = folder.judge(&format!("stress wrong {TOOLS}"));
    outcome.exits(1).says("│ 23\n").says("guessed from 7 inputs").says("increasing(a)");
    outcome.says("from:  gen 6\n").says("--seed 6").omits("seed 1");
    folder.case("1", "1\n1\n", "1\n");
    folder.judge(&format!("stress wrong {TOOLS}")).exits(1).says("│ 2\n").says("│ 1 2\n").says("gen 6, shrunk");
}

#[test]
fn a_generator_takes_arguments_unless_a_file_has_that_name() {
    let folder = largest("5");
    folder.script("gen", "echo 2; echo 4 $1").script("gen 8", "echo 2; echo 1 $((1 + $1))");
    for (generator, command) in [("gen 9", "gen 9 1"), ("gen 8", "gen 8 1")] {
        let mut stress = folder.command("stress wrong --against right --duration 5m --json -");
        let found = found(&Outcome::of(stress.args(["--generator", generator])));
        assert_eq!(found["generated_by"], command);
    }
}

#[test]
fn a_generator_that_ignores_its_seed_is_noticed() {
    let folder = largest("5");
    // The second seed overtakes the first.
    folder.script("gen", "[ $1 = 1 ] && sleep 0.3; echo 1; echo 7");
    let outcome = folder.judge(&format!("stress wrong {TOOLS} -j2"));
    outcome.exits(2).says("inconclusive: no failure in 1 input").says("gen ignores its seed").omits("\nAC ");
    folder.script("gen", "echo 2; echo 1 $(tr -dc 1-9 </dev/urandom | head -c 12)");
    folder.judge(&format!("stress wrong {TOOLS}")).exits(1).says("seed-ignored");
}

#[test]
fn a_generators_output_is_cleaned_like_a_case() {
    let folder = largest("5");
    folder.script("right", "read word; echo ${#word}").script("letters", "tr -dc 'a-z0-9' | wc -c");
    for ending in [r"\r\n", "", r"\r"] {
        folder.script("gen", &format!(r"printf '\357\273\277a%s{ending}' $(($1 % 20))"));
        folder.judge(&format!("stress letters {TOOLS}")).exits(0).says("no failure in 20 inputs");
    }
}

#[test]
fn a_generator_that_prints_nothing_is_blamed_unless_that_is_one_of_its_inputs() {
    let folder = largest("5");
    for silent in ["echo $1 > data.in", "echo"] {
        folder.script("gen", silent);
        assert_blames(&folder.json(&format!("stress wrong {TOOLS}")), "gen", "`gen 1` printed nothing");
    }
    folder.script("gen", "[ $1 -lt 3 ] || { echo 2; echo 1 2; }");
    assert_eq!(found(&folder.json(&format!("stress wrong {TOOLS}")))["generated_by"], "gen 3");
}

#[test]
fn a_trusted_solution_that_fails_a_case_gives_no_verdict_and_no_answer() {
    let folder = largest("5");
    folder.case("1", "2\n1 9\n", "9\n").script("crashes", "exit 3");
    let stress = |program| folder.judge(&format!("stress {program} --generator gen --against wrong --save new"));
    stress("right").exits(2).says("WA? ").says("check: that the trusted solution is right").says("gets WA on case 1");
    stress("crashes").exits(1);
    assert_eq!(folder.entries("new"), "stress-1.in");
}
