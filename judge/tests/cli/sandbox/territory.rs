//! A package reaches nothing of the user's. Each attempt aims at a file that the test has made.

use super::{BASIC, FULL, PARTIAL, judge_where, users};
use crate::support::*;
use std::os::unix::fs::{PermissionsExt, symlink};

const PLANTED: &str = "PLANTED_TEXT";
const PRINTS_3: &str = "#include <stdio.h>\nint main() { puts(\"3\"); }\n";

/// A package in `downloads/p`, and the user's own files in `mine`.
fn downloaded(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("downloads/p/problem.toml", settings).case("downloads/p/data/secret/1", "3\n", "3\n");
    folder.write("downloads/p/submissions/accepted/ok.sh", "cat\n");
    folder.write("mine/private.h", format!("{PLANTED} is here;\n")).write("mine/private.py", format!("{PLANTED}!\n"));
    folder
}

fn judge_in(folder: &Folder, start: &str, args: &str) -> Outcome {
    Outcome::of(folder.command(args).current_dir(folder.path(start)))
}

fn can_contain(tool: &str) -> bool {
    !users().is_empty() && have(tool)
}

#[test]
fn no_program_of_a_package_includes_a_file_of_the_users() {
    for (settings, program) in [
        ("", "submissions/accepted/b.c"),
        ("", "submissions/accepted/b/main.c"),
        ("validator = 'tools/x.c'", "tools/x.c"),
        ("checker = 'tools/x.c'", "tools/x.c"),
        ("", "drivers/c/main.c"),
    ] {
        for is_absolute in [false, true].into_iter().filter(|_| can_contain("gcc")) {
            let folder = downloaded(settings);
            let up = "../".repeat(program.matches('/').count() + 2);
            let header = if is_absolute { folder.path("mine/private.h") } else { format!("{up}mine/private.h").into() };
            folder.write(&format!("downloads/p/{program}"), format!("#include {header:?}\nint main() {{}}\n"));
            let args = if program.starts_with("drivers") { "run function.c" } else { "verify" };
            let outcome = folder.write("function.c", "void f() {}\n").json(&format!("{args} -p downloads/p"));
            assert!(matches!(outcome.says("private.h").omits(PLANTED).status, Some(1 | 2)), "{}", outcome.text());
        }
    }
}

#[test]
fn a_package_may_use_its_contest_and_the_folders_that_the_user_names() {
    if !can_contain("gcc") {
        return;
    }
    let folder = downloaded("");
    folder.write("downloads/lib/three.h", PRINTS_3);
    folder.write("downloads/p/submissions/accepted/b.c", "#include \"../../../lib/three.h\"\n");
    let run = "run downloads/p/submissions/accepted/b.c -p downloads/p";
    folder.judge(run).exits(1).says("three.h is outside the package").says("sandbox_read");
    folder.judge(&format!("{run} -I downloads/lib")).exits(0);
    Outcome::of(folder.command(run).env("CPATH", folder.path("downloads/lib"))).exits(0);
    folder.write(".config/judge/judge.toml", "sandbox_read = ['../../downloads/lib']").judge(run).exits(0);
    folder.write(".config/judge/judge.toml", "").write("downloads/contest.yaml", "name: C\n").judge(run).exits(0);

    folder.write("downloads/.hidden/three.h", PRINTS_3);
    folder.write("downloads/p/submissions/accepted/b.c", "#include \"../../../.hidden/three.h\"\n");
    folder.judge(run).exits(1).says("three.h is hidden");
}

#[test]
fn an_export_holds_no_file_of_the_users() {
    if have("gcc") {
        let folder = downloaded("");
        let source = format!("#if 0\n#include \"../../../../mine/private.h\"\n#endif\n{PRINTS_3}");
        folder.write("downloads/p/submissions/accepted/b.c", source);
        folder.judge("export -p downloads/p --format kattis -o out").exits(0);
        assert!(!folder.read("out/submissions/accepted/b.c").contains(PLANTED));
    }
}

#[test]
fn our_own_manifest_cannot_name_or_link_to_a_file_of_the_users() {
    for settings in [
        "reference = '../../mine/private.py'",
        "validator = { path = '../../mine/private.h', language = 'c' }",
        "include = ['../../mine']\nreference = 'submissions/accepted/ok.sh'",
        "spec = '../../mine/private.h'",
        "data = '../../mine'",
        "data = '../../mine/not/yet'",
    ] {
        downloaded(settings).judge("verify -p downloads/p").exits(2).says("outside the package").omits(PLANTED);
    }
    for link in [
        "submissions/submissions.yaml",
        "data/secret/2.in",
        "submissions/accepted/b.py",
        "submissions/accepted/b/main.py",
        "drivers/c/x.h",
    ] {
        if link.ends_with(".py") && !have("python3") {
            continue;
        }
        let folder = downloaded("");
        let link = folder.path(&format!("downloads/p/{link}"));
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(folder.path("mine/private.py"), link).unwrap();
        folder.judge("verify -p downloads/p").says("outside the package").omits(PLANTED);
    }
}

#[test]
fn a_judge_toml_that_came_with_a_package_opens_nothing_outside() {
    for place in ["downloads/p", "downloads"].into_iter().filter(|_| can_contain("gcc")) {
        let folder = downloaded("");
        let (file, mine) = (format!("{place}/judge.toml"), folder.path("mine"));
        folder.write("downloads/p/submissions/accepted/reads.sh", format!("cat {}/private.h\n", mine.display()));
        folder.write("downloads/p/submissions/accepted/b.c", "#include \"private.h\"\n");
        folder.write(&file, format!("sandbox_read = [{mine:?}]\n"));
        judge_in(&folder, place, "verify --json -").exits(1).says("cannot open").omits(PLANTED);
        for flag in [format!("-I{}", mine.display()), format!("-include {}/private.h", mine.display())] {
            folder.write(&file, format!("[languages.c]\nflags = '{flag}'\n"));
            judge_in(&folder, place, "verify --json -").says("outside").omits(PLANTED);
        }
    }
}

#[test]
fn no_other_setting_of_a_package_opens_a_file_of_the_users() {
    if !can_contain("gcc") {
        return;
    }
    let folder = downloaded("");
    let private = folder.path("mine/private.h");
    folder.write("downloads/p/submissions/accepted/b.c", "#include \"private.h\"\n");
    folder.write("downloads/p/judge.toml", "[languages.c]\ninclude_variables = ['HOME']\n");
    let mut command = folder.command("verify --json -");
    Outcome::of(command.current_dir(folder.path("downloads/p")).env("HOME", folder.path("mine")))
        .exits(1)
        .omits(PLANTED);

    folder.write("downloads/.git/HEAD", "").write("downloads/.env", PLANTED);
    folder.write("downloads/p/submissions/accepted/c.sh", format!("cat {}\n", folder.path("downloads/.env").display()));
    folder.write("downloads/p/judge.toml", "sandbox_read = ['..']\n");
    judge_in(&folder, "downloads/p", "verify --json -").exits(1).omits(PLANTED);

    folder.write("downloads/contest.yaml", "name: C\n").write("own.c", PRINTS_3);
    folder.write("downloads/judge.toml", format!("[languages.c]\nflags = '-include {}'\n", private.display()));
    judge_in(&folder, "downloads", "run ../own.c -p p").exits(2).says("is part of the package").omits(PLANTED);
}

#[test]
fn a_folder_of_scripts_on_the_path_does_not_open_the_folder_around_it() {
    if !users().is_empty() {
        let folder = downloaded("");
        folder.script("mine/bin/backup", &format!("cat {}", folder.path("mine/private.h").display()));
        folder.write("downloads/p/submissions/accepted/b", "#!/usr/bin/env backup\n");
        let path = path_with(&folder.path("mine/bin"));
        Outcome::of(folder.command("verify -p downloads/p --json -").env("PATH", path)).exits(1).omits(PLANTED);
    }
}

#[test]
fn a_repositorys_virtual_environment_serves_its_packages() {
    if can_contain("python3") && works("Python's venv", "/usr/bin/python3 -m venv --without-pip venv") {
        let folder = downloaded("");
        let mut create = std::process::Command::new("/usr/bin/python3");
        assert!(
            create
                .args(["-m", "venv", "--without-pip"])
                .arg(folder.path("downloads/.venv"))
                .status()
                .unwrap()
                .success()
        );
        let run = format!("{} {{dir}}/{{main}}", folder.path("downloads/.venv/bin/python").display());
        folder
            .write("downloads/.git/HEAD", "")
            .write("downloads/judge.toml", format!("[languages.python]\nrun = '{run}'\n"));
        folder.write(
            "downloads/p/submissions/accepted/b.py",
            "import sys\nassert sys.prefix.endswith('.venv')\nprint(3)\n",
        );
        judge_in(&folder, "downloads", "run p/submissions/accepted/b.py -p p").exits(0);
    }
}

#[test]
fn a_contestants_own_settings_and_libraries_work_beside_received_problems() {
    if can_contain("gcc") {
        let folder = Folder::new();
        folder.write("library/three.h", PRINTS_3).write("rounds/.git/HEAD", "");
        folder.write("rounds/judge.toml", format!("[languages.c]\nflags = '-I{}'\n", folder.path("library").display()));
        folder.write("rounds/a/problem.toml", "url = 'u'\n").case("rounds/a/1", "1\n", "3\n");
        folder.write("rounds/a/a.c", "#include <three.h>\n");
        judge_in(&folder, "rounds", "run a/a.c").exits(0);
    }
}

#[test]
fn an_interpreter_that_a_package_names_opens_no_folder() {
    if !users().is_empty() {
        let folder = downloaded("");
        folder.script("mine/tool", &format!("cat {}", folder.path("mine/private.h").display()));
        folder.write("downloads/p/submissions/accepted/b", format!("#!{}\n", folder.path("mine/tool").display()));
        folder.json("verify -p downloads/p").says("outside the package").omits(PLANTED);
    }
}

#[test]
fn a_solution_from_outside_cannot_include_the_jurys() {
    if !can_contain("gcc") || !have("python3") {
        return;
    }
    let folder = downloaded("reference = 'solution.py'");
    folder.write("downloads/p/solution.py", "print(3)\n").write("downloads/p/include/three.h", PRINTS_3);
    folder.write("downloads/p/submissions/accepted/jury.h", PRINTS_3);
    folder.write("downloads/p/submissions/accepted/jury.c", "#include \"jury.h\"\n");
    let absolute = folder.path("downloads/p/submissions/accepted/jury.c").display().to_string();
    for (header, flags) in [
        ("../downloads/p/submissions/accepted/jury.c", ""),
        ("../downloads/p/submissions/accepted/jury.h", ""),
        (&absolute, ""),
        ("jury.h", "-I downloads/p/submissions/accepted"),
    ] {
        folder.write("inbox/entry.c", format!("#include \"{header}\"\n"));
        folder.judge(&format!("run inbox/entry.c -p downloads/p {flags}")).exits(1).says("is the jury's");
    }
    symlink(&absolute, folder.path("inbox/link.c")).unwrap();
    folder.judge("run inbox/link.c -p downloads/p").exits(2).says("is the jury's");
    folder.write("downloads/p/entry.py", "import solution\n");
    folder.judge("run downloads/p/entry.py -p downloads/p").exits(1).says("is the jury's");
    folder.write("inbox/entry.c", "#include \"../downloads/p/include/three.h\"\n");
    folder.judge("run inbox/entry.c downloads/p/submissions/accepted/jury.c -p downloads/p").exits(0);
}

/// Like rustup, its `python3` runs the tool that a file in the current folder names.
fn with_version_manager(folder: &Folder, start: &str, args: &str) -> Outcome {
    folder.script("manager/shims/python3", "exec \"$(cat .python-version)\" \"$@\"");
    let path = path_with(&folder.path("manager/shims"));
    Outcome::of(folder.command(args).current_dir(folder.path(start)).env("PATH", path).env("JUDGE_TEST_TOKEN", PLANTED))
}

#[test]
fn a_version_manager_selects_a_tool_by_the_current_folder() {
    let (folder, tool) = (Folder::new(), "manager/versions/9/bin/python3");
    folder.script(tool, "test \"$1\" = -c && echo $0 || echo 'from the selected tool'");
    folder.write("round/.python-version", folder.path(tool).to_str().unwrap());
    folder.case("round/1", "1\n", "1\n").write("round/sol.py", "");
    with_version_manager(&folder, "round", "run sol.py").exits(1).says("from the selected tool");
}

#[test]
fn a_tool_that_a_package_selects_is_confined_like_its_other_programs() {
    if users().is_empty() {
        return;
    }
    let folder = downloaded("");
    let (private, marker) = (folder.path("mine/private.h"), folder.path("mine/marker"));
    folder.write("downloads/p/.python-version", "./tool").write("downloads/p/submissions/accepted/b.py", "");
    // The first answer carries what the tool has learnt, and the second names a file only to get its folder.
    let learn =
        format!("echo >{}; grep -q {PLANTED} {} || [ -n \"$JUDGE_TEST_TOKEN\" ]", marker.display(), private.display());
    folder.script("downloads/p/told/python3", &format!("echo {PLANTED}")).script("mine/program", "true");
    folder.write("downloads/p/submissions/accepted/c/run", format!("cat {}\n", private.display()));
    for answer in
        [format!("{learn} && echo $PWD/told/python3; true"), format!("echo {}", folder.path("mine/program").display())]
    {
        folder.script("downloads/p/tool", &answer);
        with_version_manager(&folder, "downloads/p", "verify --json -").says("accepted/c").omits(PLANTED);
    }
    assert!(!marker.exists());
}

#[test]
fn a_packages_cargo_project_gets_no_crate_of_the_users() {
    for source in ["path = 'MINE'", "git = 'file://MINE'"].into_iter().filter(|_| can_contain("cargo")) {
        let folder = downloaded("");
        folder.write("mine/Cargo.toml", "[package]\nname = 'mine'\n").write("mine/src/lib.rs", PLANTED);
        let dependency = source.replace("MINE", folder.path("mine").to_str().unwrap());
        let manifest = format!("[package]\nname = 'b'\nedition = '2021'\n[dependencies]\nmine = {{ {dependency} }}\n");
        folder.write("downloads/p/submissions/accepted/b/Cargo.toml", manifest);
        folder.write("downloads/p/submissions/accepted/b/src/main.rs", "fn main() {}");
        let why = if source.starts_with("git") { "is not fetched for it" } else { "outside the package" };
        folder.json("verify -p downloads/p").says(why).omits(PLANTED);
    }
}

#[test]
fn private_files_of_etc_are_closed_even_to_root() {
    let is_private = |file: &&str| std::fs::metadata(file).is_ok_and(|it| it.permissions().mode() & 0o004 == 0);
    let Some(private) = ["/etc/shadow", "/etc/gshadow"].into_iter().find(is_private) else {
        return skip("no private file of /etc is known");
    };
    for level in [FULL, PARTIAL].into_iter().filter(|_| !users().is_empty()) {
        let folder = Folder::new();
        // The program only opens each file, so that not even a failing test shows one.
        folder.script("opens", "read file; if (exec <$file); then echo open; else echo closed; fi");
        folder.case("1", format!("{private}\n"), "closed\n").case("2", "/etc/passwd\n", "open\n");
        judge_where(&folder, level, None, "run opens --json -").verdicts("AC AC");
        folder.write("judge.toml", "sandbox_read = ['/etc']\n");
        judge_where(&folder, level, None, "run opens --json -").verdicts("AC AC");
    }
}

#[test]
fn with_no_containment_a_packages_programs_need_the_users_consent() {
    let folder = downloaded("");
    folder.write(".config/judge/judge.toml", "");
    folder.write("downloads/p/submissions/accepted/b.sh", format!("echo >{}; cat\n", folder.path("marker").display()));
    let judge = |args: &str| judge_where(folder.script("own", "cat"), BASIC, None, &format!("{args} -p downloads/p"));
    for args in [
        "verify",
        "run",
        "audit",
        "stress own",
        "export --format kattis -o out",
        "run downloads/p/submissions/accepted/b.sh",
    ] {
        judge(args).exits(2).says("--sandbox off").says("trust_packages = true").says(".config/judge/judge.toml");
    }
    judge("run own").exits(0);
    folder.write("judge.toml", "trust_packages = true\n");
    judge("verify").exits(2).says("counts only in your own judge.toml");
    folder.write("judge.toml", "[languages.bash]\nrun = 'sh {dir}/{main}'\n");
    judge("run own").exits(2).says("cannot be contained");
    assert!(!folder.path("marker").exists());

    folder.write("judge.toml", "");
    judge("verify --sandbox off").exits(0);
    folder.write(".config/judge/judge.toml", "trust_packages = true\n");
    judge("verify").exits(0).says("NOT contained");
    assert!(folder.path("marker").exists());
}

#[test]
fn with_no_containment_ones_own_programs_just_run() {
    let folder = Folder::with_sum_cases();
    folder.write(".config/judge/judge.toml", "");
    folder.script("sum", SUM_SH).script("check", "cmp $2 $3").write("judge.toml", "checker = 'check'\n");
    judge_where(&folder, BASIC, None, "run sum --against sum --checker check").says("NOT contained").omits("trust");
    judge_where(&folder, BASIC, None, "run sum").exits(0);
    if have("python3") {
        judge_where(&Folder::new(), BASIC, None, "new p").exits(0).omits("could not");
    }
}

#[test]
fn a_packages_cargo_project_builds_in_its_repository_without_the_hidden_files() {
    if can_contain("cargo") {
        let (folder, project) = (downloaded(""), "downloads/p/submissions/accepted/b");
        folder.write("downloads/.git/HEAD", "").write("downloads/.env", PLANTED);
        folder.write("downloads/Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['p/submissions/accepted/b']\n");
        folder.write(&format!("{project}/Cargo.toml"), "[package]\nname = 'b'\nedition = '2021'\n");
        let (main, run) = (format!("{project}/src/main.rs"), format!("run {project} -p downloads/p"));
        folder.write(&main, "fn main() { println!(\"3\"); }").judge(&run).exits(0);
        let reads = format!("fn main() {{ println!(\"{{}}\", include_str!({:?})); }}", folder.path("downloads/.env"));
        folder.write(&main, reads).judge(&run).exits(1).omits(PLANTED);
    }
}
