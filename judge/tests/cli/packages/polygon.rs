use super::scores;
use crate::discovery::names;
use crate::support::{Folder, SUM_SH};

const MANIFEST: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="sum">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>3000</time-limit>
      <memory-limit>268435456</memory-limit>
      <test-count>4</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0" points="0"/>
        <test method="manual" group="1" points="10"/>
        <test method="generated" cmd="gen 3 &quot;4&quot;" group="1" points="30"/>
        <test method="generated" cmd="gen 5 6" group="2" points="60"/>
      </tests>
      <groups>
        <group name="0" points-policy="each-test"/>
        <group name="1" points-policy="each-test"/>
        <group name="2" points="60" points-policy="complete-group">
          <dependencies><dependency group="1"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.sh"/></checker>
    <solutions>
      <solution tag="main"><source path="solutions/sum.sh"/></solution>
      <solution tag="do-not-run"><source path="solutions/gone.cpp"/></solution>
    </solutions>
  </assets>
</problem>
"#;

/// A standard package, with CRLF in its files: tests 3 and 4, and all answers but the first, are only described.
pub fn polygon(edit: impl Fn(&str) -> String) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.xml", edit(MANIFEST).replace('\n', "\r\n"));
    folder.write("p/tests/01", "1 2\r\n").write("p/tests/01.a", "3\r\n").write("p/tests/02", "2 2\r\n");
    folder.script("p/files/gen.sh", "echo $1 $2").script("p/files/check.sh", "cmp -s \"$2\" \"$3\"");
    folder.script("p/solutions/sum.sh", SUM_SH).script("sum", SUM_SH);
    folder.script("weak", "read a b; [ $a = 2 ] || echo $((a + b))");
    folder
}

#[test]
fn described_tests_are_generated_and_scored_by_group() {
    let folder = polygon(str::to_owned);
    let outcome = folder.json("run sum -p p --raw");
    assert_eq!(names(outcome.exits(0)), "tests/01 tests/02 tests/03 tests/04");
    assert_eq!(scores(&outcome), "100: 0=- 1=40 2=60");
    let run = &outcome.report()["runs"][0];
    assert_eq!((run["time_limit_ms"].as_f64(), run["memory_limit_kib"].as_u64()), (Some(3000.0), Some(256 * 1024)));
    assert_eq!(scores(folder.json("run weak -p p").exits(1).verdicts("AC WA AC SKIPPED")), "30: 0=- 1=30 2=0");
    assert!(!folder.path("p/tests/03").exists());
}

#[test]
fn cdata_and_entities_are_read_as_text() {
    let folder = polygon(|xml| xml.replace(">3000<", "><![CDATA[4000]]><").replace("%02d.a<", "%02d&#46;a<"));
    folder.judge("list -p p").exits(0).says("4 s, 256 MiB").says("tests/01.a");
}

#[test]
fn named_files_replace_the_standard_streams() {
    let folder =
        polygon(|xml| xml.replace(r#"input-file="" output-file="""#, r#"input-file="a.in" output-file="a.out""#));
    for name in ["files", "p/solutions/sum.sh"] {
        folder.script(name, "read a b < a.in; echo $((a + b)) > a.out");
    }
    folder.json("run files -p p").exits(0).verdicts("AC AC AC AC");
    folder.judge("run sum -p p").exits(1);
}

#[test]
fn a_checkers_points_may_be_percentages() {
    let folder = polygon(|xml| xml.replace("<judging", r#"<judging treat-points-from-checker-as-percent="true""#));
    folder.script(
        "p/files/check.sh",
        "cmp $2 $3 || exit 1; [ $(cat \"$2\") = 7 ] || exit 0; echo 'points 50 half' >&2; exit 7",
    );
    assert!(scores(folder.json("run sum -p p").exits(1)).contains("1=25"));
}

#[test]
fn a_package_that_lacks_what_it_declares_is_refused() {
    for (from, to, message) in [
        ("files/check.sh", "files/gone.cpp", "problem.xml:27: `files/gone.cpp` is not a file of the package"),
        ("files/check.sh", "../sum", "points outside the package"),
        ("tests/%02d<", "tests/%03d<", "`tests/001` is not a file"),
        ("gen 5 6", "other 5 6", "nor its generator `other`"),
        (">4<", ">5<", "4 tests are listed"),
        (r#"dependency group="1""#, r#"dependency group="2""#, "in a cycle"),
        ("<judging", r#"<judging run-count="2""#, "not supported"),
        ("</assets>", "", "not valid XML"),
    ] {
        polygon(|xml| xml.replace(from, to)).judge("run sum -p p").exits(2).says(message);
    }
}

#[test]
fn a_generator_that_fails_is_named() {
    polygon(str::to_owned).script("p/files/gen.sh", "exit 3").judge("run sum -p p").exits(2).says("gen.sh");
}

#[test]
fn cached_tests_and_answers_are_regenerated_when_their_programs_change() {
    let folder = polygon(str::to_owned);
    folder.json("run sum -p p").verdicts("AC AC AC AC");
    folder.script("p/solutions/sum.sh", "read a b; echo $((a * b))").json("run sum -p p").verdicts("AC AC WA SKIPPED");
    folder.script("p/files/gen.sh", "echo 2 2").json("run sum -p p").verdicts("AC AC AC AC");
}

#[test]
fn a_generator_may_write_several_tests_at_once() {
    let several = |xml: &str| {
        xml.replace(r#"cmd="gen 3 &quot;4&quot;""#, r#"cmd="gen 5" from-file="3""#)
            .replace(r#"cmd="gen 5 6""#, r#"cmd="gen 5" from-file="4""#)
    };
    let folder = polygon(several);
    folder.script("p/files/gen.sh", "echo $1 3 > 3; echo $1 4 > 04");
    folder.json("run sum -p p").exits(0).verdicts("AC AC AC AC");
    folder.judge("gen -p p").exits(0).says("5 files written");
    let files = ["01.a", "02.a", "03", "03.a", "04", "04.a"].map(|name| folder.read(&format!("p/tests/{name}")));
    assert_eq!(files, ["3\r\n", "4\n", "5 3\n", "8\n", "5 4\n", "9\n"]);
    folder.write("p/tests/03", "5 3\r\n").judge("gen -p p").exits(0).omits("written");

    let folder = polygon(several);
    folder.script("p/files/gen.sh", "echo $1 3 > 3").judge("run sum -p p").exits(2).says("wrote no file called 4");
}
