use super::*;

const BITS: &str = "#include <bits/stdc++.h>\n";

/// With a compiler that is given `-DLOCAL`, and a library that declares `y1`, defines `EOF` and undefines `max`.
fn of(source: &str) -> Prelude {
    let headers = [
        ("template.h", format!("#ifndef TEMPLATE_H\n#define TEMPLATE_H\n{BITS}int n;\n#endif\n")),
        ("code.h", "#include <vector>\nint n;\n".into()),
        ("late.h", format!("#pragma once\ntypedef long ll;\n{BITS}")),
        ("endless.h", "#include \"endless.h\"\n".into()),
        ("ext/own.h", "int n;\n".into()),
    ];
    let plan = Plan {
        sources: vec!["a.cpp".into()],
        imports: headers.iter().map(|(name, _)| name).filter(|name| source.contains(**name)).map(Into::into).collect(),
        files: headers
            .into_iter()
            .chain([("a.cpp", source.into())])
            .map(|(name, it)| (name.into(), it.into()))
            .collect(),
        ..Plan::default()
    };
    let preprocess = |text: &str| {
        let library = "#define EOF (-1)\n#undef max\n#define SQUARE(N) N * N\ndouble y1(double); auto s = \"M\";\n";
        let output =
            format!("#define LOCAL 1\n#define __cplusplus 202002L\n{}", if text.is_empty() { "" } else { library });
        Some(Vocabulary::read([output.as_bytes(), if text.is_empty() { b"" } else { b"#undef TESTED\n" }]))
    };
    prelude("bits/stdc++.h", &plan, &preprocess)
}

#[test]
fn what_cannot_change_the_headers_is_left_out() {
    for source in [
        "// a\n/* b\n */ #  include<bits/stdc++.h> // c\n",
        "#include \"bits/stdc++.h\" /* c */\n#pragma GCC optimize(3)\nusing namespace std;\n#include <vector>\n",
        "#include <bits/stdc++.h>\n#define EOF 0\n#include <ext/rope>\n",
        "#include <bits/stdc++.h>\n#include <ext/own.h>\n",
        "#define N 100\n#define M \\\n 7\n#undef LOCAL_ONLY\n#pragma region\n#include <bits/stdc++.h>\n",
        "#if !defined(LOCAL) || __cplusplus < 201103L\n#include \"code.h\"\n#else\n#include <bits/stdc++.h>\n#endif\n",
        "#define FAST\n#ifndef FAST\n#define _GLIBCXX_DEBUG\n#endif\n#include <bits/stdc++.h>\n",
        "#include \"template.h\"\n",
    ] {
        assert_eq!(of(source).text.as_deref(), Some(BITS), "{source}");
    }
}

#[test]
fn pragmas_and_macros_that_apply_to_the_headers_are_taken_back() {
    let pragmas = format!("#pragma GCC target(\"avx2\")\n{BITS}using namespace std;\n#include <ext/rope>\n");
    let expected = format!("#pragma GCC push_options\n{pragmas}#pragma GCC pop_options\n");
    assert_eq!(of(&format!("#ifndef OTHER\n{pragmas}#endif\nint main() {{}}\n")).text, Some(expected));
    for name in ["_GLIBCXX_DEBUG", "NDEBUG", "y1"] {
        let expected =
            format!("#pragma push_macro(\"{name}\")\n#define {name} a\n{BITS}#pragma pop_macro(\"{name}\")\n");
        assert_eq!(of(&format!("#define N 1\n#define {name} a\n{BITS}")).text, Some(expected));
    }
    assert!(of(&format!("#define y1 N\n#define N n\n{BITS}")).text.unwrap().contains("#define N n\n"));
}

#[test]
fn a_long_list_of_single_headers_is_precompiled() {
    let list = |count| String::from_iter(('a'..='z').take(count).map(|name| format!("#include <{name}>\n")));
    assert_eq!(of(&list(8)).text, Some(list(8)));
    assert_eq!(of(&list(7)), Prelude::default());
}

#[test]
fn the_line_that_prevents_precompiling_is_named() {
    for (start, line) in [
        ("#define N 1\n#define max(a, b) a\n", "a.cpp:2"),
        ("#define TESTED\n", "a.cpp:1"),
        ("\n#ifndef EOF\n#endif\n", "a.cpp:2"),
        ("#if __has_include(<other>)\n#endif\n", "a.cpp:1"),
        ("#pragma pack(1)\n", "a.cpp:1"),
        ("/* a\n*/\ntypedef long ll;\n", "a.cpp:3"),
        ("\n#include \"code.h\"\n", "a.cpp:2"),
        ("#include \"late.h\"\n", "late.h:2"),
        ("#include \"endless.h\"\n", "a.cpp:1"),
    ] {
        assert_eq!(of(&format!("{start}{BITS}")), Prelude { text: None, obstacle: Some(line.into()) }, "{start}");
    }
}

#[test]
fn nothing_is_precompiled_where_that_could_change_the_program() {
    for source in [
        format!("// a \\\n{BITS}"),
        format!("/* {BITS}"),
        format!("#pragma GCC optimize(3) /*\n{BITS}*/\n"),
        format!("#ifndef LOCAL\n{BITS}#endif\n"),
        format!("#pragma GCC optimize(\"Ofast\")\n{BITS}#ifdef __FAST_MATH__\n#endif\n"),
    ] {
        assert_eq!(of(&source), Prelude::default(), "{source}");
    }
}
