//! `judge stress --slowest`. Each spec allows so few inputs that the search ends by itself.

use crate::support::Folder;

const SLOWEST: &str = "stress sol --slowest --duration 1m";

fn with_program(body: &str) -> Folder {
    let folder = Folder::new();
    folder.script("sol", &format!("read n; {body}"));
    folder
}

#[test]
fn the_slowest_input_is_shown_against_the_limit() {
    let folder = with_program("[ $n != 3 ] || awk 'BEGIN { for (i = 0; i < 2000000; i++) t += i }'");
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 4\n");
    let outcome = folder.judge(&format!("{SLOWEST} --time-limit 20s"));
    outcome.exits(0).says("│ 3\n").says("tried: n from 1 to 4").says("% of the limit of 20.0 s");
}

#[test]
fn a_timeout_on_a_legal_input_is_a_failure() {
    let folder = with_program("while [ $n = 900 ]; do :; done");
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 900\n");
    folder.json(&format!("{SLOWEST} --time-limit 0.1s")).exits(1).verdicts("TLE");
}

#[test]
fn small_inputs_say_nothing_about_speed() {
    let folder = with_program("");
    folder.script("gen", "echo $(($1 % 3))");
    let outcome = folder.judge(&format!("{SLOWEST} --generator gen"));
    outcome.exits(2).says("inconclusive").says("the largest input had only 2 B").omits("% of the limit");
    folder.script("gen", "seq 9000");
    folder.judge(&format!("{SLOWEST} --generator gen")).exits(0).says("% of the limit");

    folder.case("1", "5\n", "5\n");
    folder.judge("stress sol --slowest --duration 500ms").exits(2).omits("% of the limit");
    folder.script("sol", "read n; [ $n -le 5 ]");
    folder.judge(SLOWEST).exits(2).says("RTE? doubtful");
}
