//! Drops the branches of `#if` that a build certainly skips.

use super::{HeaderName, Macro, Scope, holds, lines, split_name};
use std::collections::HashMap;

/// The code of `source` without comments and skipped branches. A branch whose condition is not known is kept.
///
/// `defined` has the values of the `-D` options, and `others` the program's other files, which may define macros too.
pub fn compiled_code<'a>(source: &[u8], defined: &[&str], others: impl Iterator<Item = &'a [u8]>) -> String {
    let mut macros = Macros::default();
    for line in others.flat_map(lines) {
        if let Some(("define", text)) = line.directive() {
            macros.0.insert(split_name(text).0.to_owned(), Macro::Unknown);
        }
    }
    for option in defined {
        let (name, value) = option.split_once('=').unwrap_or((option, "1"));
        macros.0.insert(name.to_owned(), Macro::Defined(format!(" {value}")));
    }
    let (mut open, mut code) = (Vec::<Conditional>::new(), String::new());
    for line in lines(source) {
        let is_skipped = open.iter().any(|conditional| conditional.is_taken == Some(false));
        let is_certain = open.iter().all(|conditional| conditional.is_taken == Some(true));
        match line.directive() {
            Some((directive @ ("if" | "ifdef" | "ifndef"), text)) => {
                let is_taken = holds(directive, text, &mut macros);
                open.push(Conditional { is_taken, was_taken: is_taken });
            }
            Some((directive @ ("elif" | "elifdef" | "elifndef" | "else"), text)) => {
                let condition = if directive == "else" { Some(true) } else { holds(directive, text, &mut macros) };
                open.last_mut().into_iter().for_each(|conditional| conditional.next_branch(condition));
            }
            Some(("endif", _)) => _ = open.pop(),
            _ if is_skipped => {}
            directive => {
                if let Some((directive @ ("define" | "undef"), text)) = directive {
                    let (name, value) = split_name(text);
                    let state = if directive == "define" { Macro::Defined(value.to_owned()) } else { Macro::Undefined };
                    macros.0.insert(name.to_owned(), if is_certain { state } else { Macro::Unknown });
                }
                code.extend([&line.code, "\n"]);
            }
        }
    }
    code
}

/// An `#if` whose `#endif` is still to come. `None` stands for what is not known.
struct Conditional {
    is_taken: Option<bool>,
    /// Whether this branch or an earlier one is taken.
    was_taken: Option<bool>,
}

impl Conditional {
    fn next_branch(&mut self, condition: Option<bool>) {
        (self.is_taken, self.was_taken) = match (self.was_taken, condition) {
            (Some(true), _) | (_, Some(false)) => (Some(false), self.was_taken),
            (Some(false), _) => (condition, condition),
            (None, _) => (None, condition),
        };
    }
}

#[derive(Default)]
struct Macros(HashMap<String, Macro>);

impl Scope for Macros {
    fn look_up(&mut self, name: &str) -> Macro {
        // The compiler and the system's headers define names that start with an underscore.
        let otherwise = if name.starts_with('_') { Macro::Unknown } else { Macro::Undefined };
        self.0.get(name).cloned().unwrap_or(otherwise)
    }

    fn has_header(&mut self, _: HeaderName<'_>) -> Option<bool> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_branch_that_is_certainly_skipped_is_dropped() {
        for (source, is_kept) in [
            ("#ifdef LOCAL\nmain\n#endif", false),
            ("#ifndef EVAL\nmain\n#endif", false),
            ("#if 0\n#if 1\nmain\n#endif\n#endif", false),
            ("#if LEVEL > 1\n#else\nmain\n#endif", false),
            ("#if __GNUC__\n#elif 1\n#else\nmain\n#endif", false),
            ("#if 0\n#define LOCAL\n#endif\n#ifdef LOCAL\nmain\n#endif", false),
            ("#ifdef LOCAL\n#else\nmain\n#endif", true),
            ("#define LOCAL\n#ifdef LOCAL\nmain\n#endif", true),
            ("#ifdef __linux__\nmain\n#endif", true),
            ("#ifdef IN_HEADER\nmain\n#endif", true),
            ("#ifdef LOCAL\n#endif\nmain", true),
        ] {
            let code = compiled_code(source.as_bytes(), &["EVAL", "LEVEL=2"], [&b"#define IN_HEADER"[..]].into_iter());
            assert_eq!(code.contains("main"), is_kept, "{source}");
        }
    }
}
