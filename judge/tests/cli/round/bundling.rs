//! `judge bundle` gives one file, and only if that is judged as its source is.

use crate::support::*;

fn printing(before: &str, value: &str) -> String {
    format!("#include <stdio.h>\n{before}\nint main() {{ printf(\"%d\", {value}); }}\n")
}

#[test]
fn a_library_is_inlined_once_without_what_is_only_for_this_machine() {
    if !have("g++") {
        return;
    }
    let folder = Folder::with_one_sum();
    folder
        .write(
            "lib/one.hpp",
            "// The licence.\n#ifndef ONE\n#define ONE\n#include <string>\nint one() { return 1; }\n#endif",
        )
        .write("lib/math/string", "#include \"two.hpp\"\n")
        .write(
            "lib/math/two.hpp",
            "#pragma once\r\n#include <string>\r\n#include \"../one.hpp\"\r\nint two() { return one() + 1; }\r\n",
        )
        .write("lib/math/all", "#include \"math/two.hpp\"\n#include \"../one.hpp\"\n")
        .write("debug.h", "#define show(x) fputs(#x, stderr)\n");
    let start = r#"#include <math/all>
#include "math/two.hpp"
/*
#include "debug.h"
*/
#if defined(LOCAL) || MINE > 1
#include "debug.h"
#elif __cplusplus > 1
#define show(x)
#endif
#ifndef ONLINE_JUDGE
#include "debug.h"
#endif
#if __has_include("debug.h")
#include "debug.h"
#endif
const char* text = R"(
#include "debug.h"
)";"#;
    folder.write("a.cpp", printing(start, "one() + two()"));
    let relative = folder.judge("bundle a.cpp -I lib -D MINE=2");
    insta::assert_snapshot!(relative.exits(0).text());
    folder.configure(&format!("[languages.cpp]\nflags = '-DLOCAL -D MINE -I {}'", folder.path("lib").display()));
    assert_eq!(folder.judge("bundle a.cpp").exits(0).stdout, relative.stdout);
}

#[test]
fn a_header_inside_an_open_condition_is_there_whichever_way_that_goes() {
    if !have("gcc") {
        return;
    }
    for guard in ["#pragma once\n%", "#ifndef G\n#define G\n%#endif\n", "#if !defined(G)\n#define G\n%#endif\n"] {
        for name in ["__STDC__", "NOWHERE"] {
            let folder = Folder::with_one_sum();
            folder.write("three.h", guard.replace('%', "#include \"inner.h\"\nint three() { return inner(); }\n"));
            folder.write("inner.h", "#pragma once\n#include \"three.h\"\nint inner() { return 3; }\n");
            let start =
                format!("#ifdef {name}\n#include \"three.h\"\n#endif\n#include \"three.h\"\n#include \"inner.h\"");
            folder.write("a.c", printing(&start, "three()")).judge("bundle a.c").exits(0).says("1 passed");
        }
    }
}

#[test]
fn a_template_means_the_same_in_its_bundle() {
    if !have("gcc") {
        return;
    }
    let folder = Folder::with_one_sum();
    folder.write(
        "setting.h",
        "#ifndef WIDE\n#define WIDE 1\n#endif\n#if WIDE\n#define N 4\n#else\n#define N 3\n#endif\n",
    );
    folder.write("three.h", "#define N 3\n").write("far/four.h", "#define N 3\n");
    let far = folder.path("far").display().to_string();
    for start in [
        "#define WIDE 0\n#include \"setting.h\"",
        "#define LOCAL 0\n#if LOCAL\n#define N 4\n#else\n#define N 3\n#endif",
        "#if __has_include(\"three.h\") && __STDC__\n#include \"three.h\"\n#endif",
        "#include <four.h>",
    ] {
        folder.configure(&format!("[languages.c]\nflags = '-idirafter {far}'"));
        folder.write("a.c", printing(start, "N")).judge("bundle a.c").exits(0).says("1 passed").omits("four.h");
    }
    let twice = format!("#ifndef N\n#define N 3\n#include \"a.c\"\n#else\n{}#endif\n", printing("", "N"));
    folder.write("a.c", twice).judge("bundle a.c").exits(0).says("1 passed");
    if *SANDBOX != Sandbox::Basic {
        folder.configure("").write("a.c", printing(&format!("#define H \"{far}/four.h\"\n#include H"), "N"));
        folder.judge("bundle a.c").exits(1).says("the bundle does not compile");
    }
}

#[test]
fn a_bundle_that_differs_is_not_delivered() {
    if !have("gcc") {
        return;
    }
    let folder = Folder::with_one_sum();
    folder.write("a.c", printing("#ifdef LOCAL\n#define N 3\n#else\n#define N 4\n#endif", "N"));
    let differing = folder.judge("bundle a.c -D LOCAL -o out.c");
    differing.exits(1).says("gets WA on 1 where a.c gets AC").says("expected \"3\", got \"4\"");
    assert!(differing.stdout.is_empty() && !folder.path("out.c").exists());
    folder.judge("bundle a.c").exits(0).says("warning: the bundle gets WA");
    folder.write("a.c", printing("", "N")).judge("bundle a.c -D N=3").exits(1).says("the bundle does not compile");
    folder.judge("bundle a.c").exits(1).says("a.c does not compile");
}

#[test]
fn nothing_of_the_users_is_lost_and_nothing_unchecked_is_called_checked() {
    let folder = Folder::new();
    folder.write("a.sh", SUM_SH).judge("bundle a.sh -o out.sh").exits(0).says("there is no case to judge it on");
    folder.judge("bundle a.sh -o ./a.sh").exits(2).says("another name");
    Folder::with_one_sum().write("a.sh", SUM_SH).judge("bundle a.sh -o 1.ans").exits(2).says("another name");
    folder.write("a.sh", format!("{SUM_SH}\n#{}\n", "x".repeat(64 * 1024)));
    folder.judge("bundle a.sh -o out.sh").exits(0).says("at most 64 KiB").omits(".bak");
    folder.write("out.sh", "my own work").judge("bundle a.sh -o out.sh").exits(0).says("out.sh.1.bak");
    assert_eq!([folder.read("out.sh.1.bak"), folder.read("out.sh")], ["my own work".into(), folder.read("a.sh")]);
}

#[test]
fn copy_gives_the_bundle_to_the_desktops_tool() {
    let folder = Folder::with_one_sum();
    folder.write("a.sh", SUM_SH).script(".tools/pbcopy", "exit 1").script(".tools/wl-copy", "cat >.clipboard");
    let outcome = Outcome::of(folder.command("bundle a.sh --copy").env("PATH", path_with(&folder.path(".tools"))));
    assert_eq!(outcome.exits(0).says("copied to the clipboard").stdout, "");
    assert_eq!(folder.read(".clipboard"), SUM_SH);
}

#[test]
fn python_modules_keep_their_own_names() {
    if !have("python3") {
        return;
    }
    let folder = Folder::with_one_sum();
    folder
        .write("lib/__init__.py", "from .one import value as one\n")
        .write("lib/one.py", "'''It has \"\"\" and a \\\\.'''\nvalue = len('\\n')")
        .write("lib/deep/two.py", "from .. import one\nvalue = one + 1\n")
        .write("lib/unused.py", "NEVER = 1\n")
        .write("debug.py", "LOUD = 1\n");
    let main = "#!/usr/bin/env python3\n\"\"\"A.\"\"\"\nfrom __future__ import annotations\nimport lib.deep.two as two\nfrom lib import one\n\
        try:\n    import debug\nexcept ImportError:\n    pass\nvalue = one + two.value\nprint(value)\n";
    let outcome = folder.write("a.py", main).judge("bundle a.py");
    outcome.exits(0).says("with 3 more files").says("1 passed").omits("NEVER").omits("LOUD");
    assert!(outcome.stdout.starts_with("#!/usr/bin/env python3\n"));
    folder
        .write("lib/__init__.py", "__all__ = ['one']\n")
        .write("a.py", "from lib import *\nif 0: import sympy\nprint(3 * one.value)");
    folder.judge("bundle a.py").exits(0).says("1 passed").says("must have sympy\n");
}

#[test]
fn rust_modules_and_local_crates_are_inlined() {
    if !have("cargo") {
        return;
    }
    let folder = Folder::with_one_sum();
    let main = "#[path = \"far/one.rs\"]\nmod one;\ninclude!(\"two.rs\");\nfn main() { print!(\"{}\", one::inner::ONE + TWO) }";
    folder.write("a.rs", main).write("two.rs", "const TWO: u8 = 2;").write("far/inner.rs", "pub const ONE: u8 = 1;");
    folder.write("far/one.rs", "pub mod inner;\n#[cfg(test)]\nmod tests { const NEVER: u8 = 0; }");
    folder.judge("bundle a.rs").exits(0).says("with 3 more files").says("1 passed").omits("NEVER");

    let manifest =
        |name: &str, rest: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}");
    let dependencies =
        "[dependencies]\nmine = { package = 'my-library', path = '../library' }\nidle = { path = '../idle' }";
    folder
        .write("round/Cargo.toml", manifest("round", dependencies))
        .write("library/Cargo.toml", manifest("my-library", ""));
    folder.write("idle/Cargo.toml", manifest("idle", "")).write("idle/src/lib.rs", "pub const NEVER: u8 = 0;");
    folder.write("library/src/lib.rs", "pub mod show;\npub fn two() -> u8 { 2 }");
    let show = "#[macro_export]\nmacro_rules! show { () => { show!(1) }; ($n:expr) => { print!(\"{}\", $n + $crate::two()) } }";
    folder.write("library/src/show.rs", show);
    for main in ["use mine::show;\nfn main() { show!(1) }", "#[macro_use]\nextern crate mine;\nfn main() { show!() }"] {
        folder.write("round/src/main.rs", main).judge("bundle round -p .").exits(0).says("1 passed").omits("NEVER");
    }
}
