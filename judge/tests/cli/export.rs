//! `judge export`. Besides its own comparison, these tests judge new programs in the packages.

mod cms;
mod destination;
mod functions;
mod peers;
mod programs;
mod scores;
mod targets;

use crate::support::{Folder, Outcome, SUM_SH, TEST_PACKAGES, have};
use insta::assert_snapshot;
use std::fs;

const FORMATS: [&str; 2] = ["domjudge", "kattis"];
const FORMATS_WITH_SCORES: [&str; 2] = ["domjudge-10", "kattis"];

/// The sum problem in the folder `sum`, with these lines in its manifest.
fn sum(manifest: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "sum/problem.toml",
        format!("title = \"Sum\"\ntime_limit = \"5s\"\nvalidator = \"valid.sh\"\n{manifest}"),
    );
    folder.write("sum/valid.sh", "IFS= read -r l && grep -Eqx '[1-9][0-9]? [1-9][0-9]?' <<<\"$l\" && ! read -r\n");
    folder.write("sum/statement.md", "Add them.\n").case("sum/data/sample/1", "2 2\n", "4\n");
    folder.case("sum/data/secret/2", "1 2\n", "3\n").case("sum/data/secret/10", "20 22\n", "42\n");
    folder.write("sum/submissions/accepted/sum.sh", SUM_SH);
    folder.write("sum/submissions/wrong_answer/digit.sh", "read a b; echo $(((a + b) % 10))");
    folder
}

/// Into a folder that is named after the format.
fn export(folder: &Folder, format: &str) -> Outcome {
    folder.judge(&format!("export -p sum --format {format} -o {format}"))
}

/// The verdict and the score of each shell script.
fn results<const N: usize>(folder: &Folder, package: &str, scripts: [&str; N]) -> [String; N] {
    let names: [String; N] = std::array::from_fn(|at| format!("new{at}.sh"));
    for (name, script) in names.iter().zip(scripts) {
        folder.write(name, script);
    }
    let report = folder.json(&format!("run {} -p {package}", names.join(" "))).report();
    names.map(|name| {
        let run = report["runs"].as_array().unwrap().iter().find(|run| run["program"] == name).unwrap();
        let score = run["score"].as_f64().map(|score| format!(" {score}")).unwrap_or_default();
        format!("{}{score}", run["verdict"].as_str().unwrap())
    })
}

/// The files of a folder, with the text of its settings.
fn listing(folder: &Folder, name: &str) -> String {
    let entries = walkdir::WalkDir::new(folder.path(name)).sort_by_file_name().into_iter().map(Result::unwrap);
    let show = |entry: walkdir::DirEntry| {
        let is_shown = entry.path().extension().is_some_and(|end| end == "yaml" || end == "ini");
        let text = if is_shown { fs::read_to_string(entry.path()).unwrap() } else { String::new() };
        let lines = text.lines().filter(|line| !line.starts_with("# Written by")).map(|line| format!("    {line}\n"));
        format!("{}\n{}", entry.relative_path().display(), lines.collect::<String>())
    };
    entries.filter(|entry| entry.file_type().is_file()).map(show).collect()
}

#[test]
fn each_format_is_exported() {
    let all = TEST_PACKAGES.into_iter().chain(have("g++").then_some("library-checker"));
    // A task's comparison becomes a checker in Python.
    for name in all.filter(|name| *name != "task" || have("python3")) {
        let folder = Folder::with_package(name);
        if name == "plain" {
            folder.write("p/3.ans", "10\n");
        } else if name == "kattis-legacy" {
            folder.write("p/.timelimit", "0.2\n");
        }
        let of_format = |format| {
            let report = folder.json(&format!("export -p p --format {format} -o {format}")).exits(0).report();
            assert_eq!(report["packages"][0]["submissions"], report["runs"].as_array().unwrap().len(), "{name}");
            format!("== {format}\n{}", listing(&folder, format))
        };
        assert_snapshot!(format!("export-{name}"), FORMATS_WITH_SCORES.map(of_format).join("\n"));
    }
}

#[test]
fn the_problems_own_settings_carry_over_and_the_users_do_not() {
    let credits = "authors = [\"The jury\"]\nsource = \"Round: 'one'\"\nlicense = \"CC BY\"\n";
    let folder = sum(&format!("memory_limit = \"300M\"\nabs_tolerance = 1e-3\n{credits}"));
    folder.write("judge.toml", "ignore_case = true\noutput_limit = \"1M\"\nchecker = \"yes.sh\"\n").write("yes.sh", "");
    for format in FORMATS {
        export(&folder, format).exits(0).says("judge.toml are not used").says("2 submissions judged as before");
        let listed = folder.judge(&format!("list -p {format}"));
        listed.says("5 s").says("300 MiB").says("64 MiB").says("The jury").says("Round: 'one'").says("cc by");
        let scripts = ["read a b; echo $((a + b)).0009", "read a b; echo $((a + b)).002"];
        assert_eq!(results(&folder, format, scripts), ["AC", "WA"]);
        // The order is that of the source, where 2 comes before 10.
        assert_eq!(folder.read(&format!("{format}/data/secret/1-2.in")), "1 2\n");
    }
    folder.judge("export -p sum --format kattis -o other --time-limit 1s").exits(2);
}

#[test]
fn letter_case_and_whitespace_count_as_in_the_source() {
    for (manifest, expected) in [("", "WA AC"), ("ignore_case = true", "AC AC"), ("compare = \"exact\"", "WA WA")] {
        let folder = Folder::new();
        folder.write("sum/problem.toml", manifest).case("sum/data/secret/1", "1\r\n", "Yes\n");
        for format in FORMATS {
            export(&folder, format).exits(0).says("no submission was compared");
            assert_eq!(results(&folder, format, ["echo YES", "echo ' Yes'"]).join(" "), expected);
            assert_eq!(folder.read(&format!("{format}/data/secret/1.in")), "1\n");
        }
    }
}

#[test]
fn what_a_target_cannot_express_is_named_and_nothing_is_written() {
    let groups = "[groups.a]\ncases = [\"secret/2\"]\npoints = 0.5\n[groups.b]\ncases = [\"secret/*\"]\npoints = 9\n";
    for (manifest, formats, what) in [
        ("[limits.python]\ntime_limit = \"2x\"", &FORMATS[..], "limits for one language"),
        ("license = \"MIT\"", &FORMATS, "the licence `mit`"),
        ("license = \"cc0\"", &FORMATS, "a licence with no rights owner"),
        (groups, &["kattis"], "0.5 points for `a`"),
        (&format!("{groups}score = \"sum\"\nrequires = [\"a\"]"), &["domjudge-10"], "the dependency of `b`"),
    ] {
        let folder = sum(manifest);
        for format in formats {
            export(&folder, format).exits(1).says("not-exportable").says(&format!("cannot express {what}"));
            assert!(!folder.path(format).exists());
        }
    }
    let folder = Folder::new();
    folder.write("sum/problem.toml", "input_file = \"sum.in\"").case("sum/data/secret/1", "1 2\n", "3\n");
    export(&folder, "kattis").exits(1).says("a named file, `sum.in`");

    let folder = Folder::with_package("kattis-2025");
    folder.write("p/include/default/notes.txt", "1\n").write("p/data/secret/1.yaml", "args: [x]\n");
    let refused = folder.judge("export -p p --format domjudge -o out");
    refused.exits(1).says("code that is added to every submission").says("arguments or files for a submission");
    folder.judge("export -p p --format kattis -o out").exits(0);
    assert_eq!(
        [folder.read("out/include/default/notes.txt"), folder.read("out/data/secret/test_group.yaml")],
        ["1\n", "args: [\"x\"]\n"]
    );
}

#[test]
fn a_submission_that_the_package_judges_differently_fails_the_export() {
    if !(have("python3") && have("pypy3")) {
        return;
    }
    let folder = sum("");
    let code = "import sys\nprint(sum(map(int, input().split())) + (sys.implementation.name == 'pypy'))\n";
    folder.write("sum/submissions/accepted/cpython.py", code);
    for format in FORMATS {
        export(&folder, format)
            .exits(1)
            .says("export-differs")
            .says("cpython.py: gets AC on sample/1, and WA in the package");
        assert!(!folder.path(format).exists());
    }
}

#[test]
fn an_error_in_the_source_stops_the_export_unless_it_is_allowed() {
    let folder = sum("");
    folder.write("sum/submissions/wrong_answer/right.sh", SUM_SH);
    export(&folder, "kattis").exits(1).says("error[weak-data]").says("nothing was written");
    folder.judge("export -p sum --format kattis -o out --allow-errors --strict").exits(1).says("nothing was written");
    folder.judge("export -p sum --format kattis -o out --allow-errors").exits(0).says("warning[weak-data]");
}

#[test]
fn a_statement_comes_with_its_images_and_without_private_files() {
    let folder = sum("[constants]\nmost = 99\n");
    folder
        .write("sum/statement.md", "# Sum\n\nUp to {{most}}. ![a](pictures/a%20b.png)\n")
        .write("sum/pictures/a b.png", "PNG");
    folder.write("sum/attachments/tool.py", "pass\n");
    export(&folder, "kattis").exits(0);
    assert_eq!(folder.read("kattis/statement/problem.en.md"), "Up to 99. ![a](a_b.png)\n");
    assert_eq!([folder.read("kattis/statement/a_b.png"), folder.read("kattis/attachments/tool.py")], ["PNG", "pass\n"]);
    export(&folder, "domjudge").exits(0);
    assert!(folder.read("domjudge/problem_statement/problem.html").contains("data:image/png;base64,UE5H"));

    std::os::unix::fs::symlink(folder.write("private", "").path("private"), folder.path("sum/attachments/link"))
        .unwrap();
    export(&folder, "kattis").exits(1).says("points outside the package");
}

#[test]
fn a_secret_case_is_no_sample_whatever_its_name() {
    let folder = sum("");
    folder.case("sum/data/secret/sample-killer", "77 1\n", "78\n");
    export(&folder, "domjudge").exits(0);
    assert_eq!(listing(&folder, "domjudge/data/sample"), "1.ans\n1.in\n");
    assert!(!folder.read("domjudge/problem_statement/problem.html").contains("77 1"));
}

#[test]
fn a_constant_in_an_attachment_is_named() {
    let folder = sum("[constants]\nmost = 99\n");
    folder.write("sum/attachments/tool.py", "print({{most}})\n");
    export(&folder, "kattis").exits(0).says("tool.py: is attached as it is, so contestants get `{{most}}`");
}

#[test]
fn formulas_keep_their_meaning_with_constants_and_in_tables() {
    let folder = sum("[constants]\nn = 300\neps = \"1e-06\"\nbig = \"2.5e9\"\n");
    let table =
        |[one, two]: [&str; 2]| format!("| ${one}$ | b |\n|:-|--|\n| ${two}$ $\\|c\\|$ | d |\n|$5|$6|\n\n$|e|$\n");
    let text = "$2^{{n}} + \\frac{{n}}{{n}} < {{n}}$, ${{eps}} < {{big}}$, x{{n}} and {{eps}}\n\n";
    folder.write("sum/statement.md", text.to_owned() + &table(["|a|", "a | b"]));
    export(&folder, "domjudge").exits(0).says("0 warnings");
    let text = "$2^{300} + \\frac{300}{300} < 300$, $10^{-6} < 2.5 \\cdot 10^{9}$, x300 and 1e-06\n\n";
    let expected = text.to_owned() + &table(["\\vert{}a\\vert{}", "a \\vert{} b"]);
    assert_eq!(folder.read("domjudge/problem_statement/problem.en.md"), expected);
    assert_eq!(folder.read("domjudge/problem_statement/problem.html").matches("<td").count(), 4);
}

#[test]
fn a_character_that_yaml_forbids_is_escaped() {
    let folder = sum(r#"authors = ["A\u007f\u0085\u2028\uffffB"]"#);
    for format in FORMATS {
        export(&folder, format).exits(0);
        assert!(folder.read(&format!("{format}/problem.yaml")).contains(r"A\u007f\u0085\u2028\uffffB"));
    }
}
