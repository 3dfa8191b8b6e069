//! Problems of Library Checker.

use crate::support::{Folder, have};

fn problem() -> Option<Folder> {
    have("g++").then(|| Folder::with_package("library-checker"))
}

#[test]
fn the_cases_are_generated_into_the_cache_and_the_hashes_vouch_for_the_answers() {
    let Some(folder) = problem() else { return };
    folder.json("run p/sol/wrong.cpp -p p").exits(1).verdicts("AC WA WA");
    folder.json("run -p p").exits(0).verdicts("AC AC AC");
    folder.judge("verify -p p").exits(0).omits("not checked").omits("unused-file");
    assert!(["in", "out", "params.h"].iter().all(|name| !folder.path("p").join(name).exists()));
}

#[test]
fn gen_writes_the_files_and_a_wrong_hash_is_an_error() {
    let Some(folder) = problem() else { return };
    folder.judge("gen -p p --strict").exits(0).says("6 files written");
    assert_eq!([folder.read("p/in/near_max_01.in"), folder.read("p/out/near_max_01.out")], ["999 1\n", "1000\n"]);
    folder
        .write("p/out/example_00.out", "5\n")
        .judge("verify -p p")
        .exits(1)
        .says("hash-mismatch] p/out/example_00.out");

    let hashes = folder.read("p/hash.json");
    folder.write("p/info.toml", folder.read("p/info.toml").replace("1_000", "500"));
    for _ in 0..2 {
        folder.judge("gen -p p --force").exits(1).says("hash-mismatch] p/in/near_max_00.in");
    }
    assert_eq!([folder.read("p/in/near_max_00.in"), folder.read("p/hash.json")], ["500 1\n", &hashes]);
}

#[test]
fn gen_builds_no_checker_for_answers_with_the_published_hashes() {
    let Some(folder) = problem() else { return };
    folder.write("p/checker.cpp", "broken").judge("gen -p p --strict").exits(0).says("6 files written");
    folder.judge("verify -p p").exits(2).says("does not compile");
}

#[test]
fn a_reference_with_other_answers_is_not_passed() {
    let Some(folder) = problem() else { return };
    folder.write("p/sol/correct.cpp", folder.read("p/sol/correct.cpp").replace("a + b", "a + b + (a == 999)"));
    folder.judge("verify -p p").exits(1).says("hash-mismatch] p/out/near_max_01.out");
    folder.json("run -p p").exits(2).says("hash-mismatch").verdicts("AC AC UNCHECKED");
}

#[test]
fn solutions_are_held_to_their_expectations() {
    let Some(folder) = problem() else { return };
    let info = folder.read("p/info.toml");
    for (expectation, status) in [("allow_wa = true", 0), ("allow_tle = true", 1), ("expect = 'TLE'", 1), ("", 1)] {
        folder.write("p/info.toml", info.replace("expect = \"WA\"", expectation)).judge("verify -p p").exits(status);
    }
    folder
        .write("p/info.toml", info.replace("near_max", "gone"))
        .judge("verify -p p")
        .exits(2)
        .says("no file gen/gone.cpp");
}

#[test]
fn the_headers_of_the_repository_are_found() {
    let Some(folder) = problem() else { return };
    folder.write("generate.py", "").write("common/shared.h", "#include <stdlib.h>\n");
    folder.write("p/gen/near_max.cpp", folder.read("p/gen/near_max.cpp").replace("<stdlib.h>", "\"shared.h\""));
    folder.judge("gen -p p --strict").exits(0);
    folder.write("p/include/own.hpp", "").judge("list -p p").exits(0).omits("unused-file");
}
