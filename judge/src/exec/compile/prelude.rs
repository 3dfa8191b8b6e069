//! The first lines of a C++ source that can be precompiled.
//!
//! The compiler reads them from the precompiled header, and then again in the source. So they may only be lines that
//! have no effect the second time: system includes, `using namespace`, and pragmas, whose effect the header takes back.

use super::gather::Files;
use crate::text::for_searching;
use std::path::PathBuf;

const PRAGMAS: [&str; 5] = ["GCCoptimize", "GCCtarget", "GCCdiagnostic", "comment(", "warning("];
/// Parts of the macros that `#pragma GCC optimize` sets. They stay set after a precompiled header, but not otherwise.
const OPTION_MACROS: [&str; 5] = ["_MATH_", "__OPTIMIZE", "__NO_INLINE__", "__NO_SIGNED_ZEROS__", "__GCC_IEC_559"];

/// The text to precompile, if all the sources start alike and include `header` there.
pub fn prelude(header: &str, sources: &[PathBuf], files: &Files) -> Option<String> {
    let is_own = |name: &str| files.keys().any(|path| path.ends_with(name));
    let mut all = sources.iter().map(|path| first_lines(&for_searching(&files[path]), header, is_own));
    let first = all.next()??;
    let lines = all.all(|other| other.as_ref() == Some(&first)).then_some(first)?;
    if !lines.contains("pragma") {
        return Some(lines);
    }
    let has_option_macro =
        files.values().map(|it| for_searching(it)).any(|it| OPTION_MACROS.iter().any(|name| it.contains(name)));
    (!has_option_macro).then(|| format!("#pragma GCC push_options\n{lines}#pragma GCC pop_options\n"))
}

/// Up to the last large header, and without comments, so that editing anything else reuses the precompiled header.
fn first_lines(mut text: &str, header: &str, is_own: impl Fn(&str) -> bool) -> Option<String> {
    let (mut lines, mut end, mut depth) = (String::new(), None, 0_u32);
    let mut has_header = false;
    while let Some((line, rest)) = next_line(text) {
        let compact: String = line.split_whitespace().collect();
        let starts_with = |start| compact.strip_prefix(start);
        if let Some(name) = starts_with("#include") {
            let name = name.trim_matches(['<', '>', '"']);
            let is_whole_library = name == header || name == "bits/extc++.h";
            let is_large = is_whole_library || name.starts_with("ext/");
            let is_standard = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
            if !(is_large || is_standard && compact.ends_with('>')) || is_own(name) || (is_large && depth > 0) {
                break;
            }
            has_header |= is_whole_library;
            lines += &format!("#include <{name}>\n");
            if has_header && is_large {
                end = Some(lines.len());
            }
        } else {
            // No header defines such a name, so the second reading takes the same branch.
            let is_users_name = |name: &str| name.starts_with(|c: char| c.is_ascii_uppercase()) && !name.contains('(');
            match compact.as_str() {
                _ if starts_with("#ifdef").or(starts_with("#ifndef")).is_some_and(is_users_name) => depth += 1,
                "#endif" if depth > 0 => depth -= 1,
                "#else" | "usingnamespacestd;" | "usingnamespace__gnu_pbds;" | "usingnamespace__gnu_cxx;" => {}
                _ if starts_with("#pragma").is_some_and(|it| PRAGMAS.iter().any(|kind| it.starts_with(kind))) => {}
                _ => break,
            }
            lines += &format!("{line}\n");
        }
        text = rest;
    }
    Some(lines[..end?].to_owned())
}

/// The next line of code without its comment, and the text after it. `None` at a continued line.
fn next_line(mut text: &str) -> Option<(&str, &str)> {
    loop {
        text = text.trim_start();
        if let Some(comment) = text.strip_prefix("/*") {
            text = comment.split_once("*/")?.1;
            continue;
        }
        let (line, rest) = text.split_once('\n').filter(|(line, _)| !line.trim_end().ends_with('\\'))?;
        let code = line.split("//").next().unwrap_or_default();
        match code.find("/*") {
            // Code after a comment would belong to the same directive.
            Some(at) if line[at..].trim_end().find("*/") != Some(line[at..].trim_end().len() - 2) => return None,
            Some(at) => return Some((code[..at].trim_end(), rest)),
            None if code.is_empty() => text = rest,
            None => return Some((code.trim_end(), rest)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BITS: &str = "#include <bits/stdc++.h>\n";

    fn of(source: &str) -> Option<String> {
        let files = Files::from([("a.cpp".into(), source.into()), ("lib/ext/own.h".into(), Vec::new())]);
        prelude("bits/stdc++.h", &["a.cpp".into()], &files)
    }

    #[test]
    fn what_follows_the_last_large_header_is_left_out() {
        for source in [
            "// a\n/* b\n */ #  include<bits/stdc++.h> // c\n",
            "#include \"bits/stdc++.h\" /* c */\n#pragma GCC optimize(3)\nusing namespace std;\n#include <vector>\n",
            "#include <bits/stdc++.h>\n#define int long\n#include <ext/rope>\n",
            "#include <bits/stdc++.h>\n#include <ext/own.h>\n",
            "#include <bits/stdc++.h>\n#ifdef LOCAL\n#include <ext/rope>\n#endif\n",
        ] {
            assert_eq!(of(source).as_deref(), Some(BITS), "{source}");
        }
    }

    #[test]
    fn pragmas_apply_to_the_header_and_are_taken_back() {
        let start = format!(
            "#ifndef LOCAL\n#pragma GCC target(\"avx2\")\n#endif\n{BITS}using namespace std;\n#include <ext/rope>\n"
        );
        let expected = format!("#pragma GCC push_options\n{start}#pragma GCC pop_options\n");
        assert_eq!(of(&format!("{start}int main() {{}}\n")), Some(expected));
    }

    #[test]
    fn nothing_is_precompiled_where_that_could_change_the_program() {
        for source in [
            format!("#define _GLIBCXX_DEBUG\n{BITS}"),
            format!("#pragma pack(1)\n{BITS}"),
            format!("#include \"own.h\"\n{BITS}"),
            format!("// a \\\n{BITS}"),
            format!("/* {BITS}"),
            format!("#pragma GCC optimize(3) /*\n{BITS}*/\n"),
            format!("#ifdef LOCAL\n{BITS}#endif\n"),
            format!("#pragma GCC optimize(\"Ofast\")\n{BITS}#ifdef __FAST_MATH__\n#endif\n"),
        ] {
            assert_eq!(of(&source), None, "{source}");
        }
    }
}
