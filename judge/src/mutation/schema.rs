//! One source that holds many mutants, of which an environment variable chooses one: a mutant schema.

use super::change::Change;
use super::site::{Form, Site};
use super::syntax::Syntax;
use regex::Regex;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

/// Holds a mutant's number. With 0, the program is the original.
pub const VARIABLE: &str = "JUDGE_MUTANT";

pub type Mutant<'a> = (&'a Change, Site<'a>);

pub struct Schema<'a> {
    pub text: String,
    /// The mutant numbered 1 comes first.
    pub mutants: Vec<Mutant<'a>>,
    /// The lines of each mutant's copy, by index in `mutants`. No other code is on them.
    lines: Vec<(usize, RangeInclusive<usize>)>,
    syntax: Syntax,
    source: &'a str,
}

/// Leaves out the largest copies of a function that would grow too large.
pub fn within_budget<'a>(syntax: Syntax, source: &str, mut mutants: Vec<Mutant<'a>>) -> Vec<Mutant<'a>> {
    const SWITCH_SIZE: usize = 10;
    // The JVM only interprets a method of over 8,000 bytes, and a character is seldom more than a byte of code.
    // GCC's time grows faster than a function's size.
    let budget = if syntax == Syntax::Java { 8_000 } else { 16_000 };
    let size = |span: &Range<usize>| source[span.clone()].split_whitespace().map(str::len).sum::<usize>();
    // By position too, so that the seed does not change the schema, and its build is found in the cache.
    mutants.sort_by_key(|(change, site)| (site.span.len(), change.span.start, change.span.end, &change.replacement));
    let mut sizes = HashMap::new();
    mutants.retain(|(_, site)| {
        let total = sizes.entry(site.function.start).or_insert_with(|| size(&site.function));
        *total += size(&site.span) + SWITCH_SIZE;
        *total <= budget
    });
    mutants
}

impl<'a> Schema<'a> {
    pub fn new(syntax: Syntax, source: &'a str, mut mutants: Vec<Mutant<'a>>) -> Self {
        mutants.sort_by_key(|(_, site)| (site.span.start, Reverse(site.span.end)));
        let mut schema = Self { text: String::new(), mutants, lines: Vec::new(), syntax, source };
        if syntax == Syntax::Java {
            schema.write(0..source.len(), 0);
            schema.text += &format!(
                "\nclass JudgeMutant {{\n\
                 static final int ID = java.lang.Integer.parseInt(java.lang.System.getenv(\"{VARIABLE}\"));\n}}\n"
            );
        } else {
            // After the first includes, so that a precompiled header still applies.
            let includes = Regex::new(r"\A(?:\s|//.*\n|/\*(?s:.*?)\*/|#\s*include\s*<.*>)*");
            let start = includes.expect("the pattern is valid").find(source).map_or(0, |found| found.end());
            schema.text = format!("{}\n{}", &source[..start], c_prelude());
            schema.write(start..source.len(), 0);
        }
        schema
    }

    /// The mutants that a compiler's errors do not point to.
    pub fn unblamed(&self, message: &str) -> Vec<Mutant<'a>> {
        // System headers have absolute paths.
        let error = Regex::new(r"(?m)^[^/\s][^:\n]*:(\d+):(?:\d+:)? +(?:error|required from|note: in (?:exp|inst))");
        let error = error.expect("the pattern is valid");
        let errors: Vec<usize> = error.captures_iter(message).filter_map(|found| found[1].parse().ok()).collect();
        let unblamed = self.lines.iter().filter(|(_, lines)| !errors.iter().any(|line| lines.contains(line)));
        unblamed.map(|(at, _)| self.mutants[*at].clone()).collect()
    }

    /// Writes a part of the source, whose mutants start at index `next`. Returns the index after them.
    fn write(&mut self, mut span: Range<usize>, mut next: usize) -> usize {
        while let Some((_, site)) = self.mutants.get(next).filter(|(_, site)| site.span.start < span.end).cloned() {
            self.text += &self.source[span.start..site.span.start];
            span.start = site.span.end;
            let count = self.mutants[next..].iter().take_while(|(_, other)| other.span == site.span).count();
            next = self.write_switch(&site, next..next + count);
        }
        self.text += &self.source[span];
        next
    }

    /// The original comes first, so that a mutant which disagrees with it about a deduced type gets the error.
    fn write_switch(&mut self, site: &Site, own: Range<usize>) -> usize {
        let is_java = self.syntax == Syntax::Java;
        let id = if is_java { "JudgeMutant.ID" } else { "judge_mutant" };
        let [open, test, then, otherwise, close] = match site.form {
            Form::Statement => ["{", "if ", " ", " else ", "}"],
            Form::Condition | Form::Number(_) => ["(", "", " ? ", " : ", ")"],
        };
        // Each branch is converted by itself, because `?:` would first convert all to a common type.
        let (before, after) = match site.form {
            Form::Statement => ("{".into(), "}"),
            _ if is_java => ("(".into(), ")"),
            Form::Condition => ("((".into(), ") ? 1 : 0)"),
            Form::Number(name) => (format!("({name})("), ")"),
        };
        self.text += &format!("{open}{test}({id} < {} || {id} > {}){then}{before}", own.start + 1, own.end);
        let next = self.write(site.span.clone(), own.end);
        for at in own.clone() {
            self.text += &format!("{after}{otherwise}");
            if at + 1 < own.end {
                self.text += &format!("{test}({id} == {}){then}", at + 1);
            }
            let copy = self.mutants[at].0.apply_within(self.source, site.span.clone());
            let first = self.text.matches('\n').count() + 2;
            self.lines.push((at, first..=first + copy.matches('\n').count()));
            self.text += &format!("\n{before}{copy}\n");
        }
        self.text += &format!("{after}{close}");
        next
    }
}

/// Reads the number before any constructor of the program runs. It includes no header, which would add names.
fn c_prelude() -> String {
    let getenv = if cfg!(target_os = "macos") { "_getenv" } else { "getenv" };
    format!(
        "static unsigned judge_mutant;\n\
         extern char *judge_getenv(const char *) __asm__(\"{getenv}\");\n\
         __attribute__((constructor(101))) static void judge_read_mutant(void) {{\n\
         const char *digit = judge_getenv(\"{VARIABLE}\");\n\
         while (*digit) judge_mutant = judge_mutant * 10 + (*digit++ - '0');\n}}\n"
    )
}

#[cfg(test)]
mod tests {
    use super::super::{mutate, site::sites};
    use super::*;

    fn changes(syntax: Syntax, source: &str, replacements: &[&str]) -> Vec<Change> {
        let all = mutate::changes(syntax, source).into_iter();
        all.filter(|change| replacements.contains(&change.replacement.as_str())).collect()
    }

    #[test]
    fn c_switches_follow_the_first_includes() {
        let source = "// a\n#include <a.h>\nvoid f() { long x = 5; while (x < y) g(); }";
        let changes = changes(Syntax::C, source, &["6", "<=", ">"]);
        let text = Schema::new(Syntax::C, source, sites(Syntax::C, source, &changes)).text;
        let expected = "void f() { long x = ((judge_mutant < 1 || judge_mutant > 1) ? (long)(5) : \n(long)(6\n)); \
                        while ((judge_mutant < 2 || judge_mutant > 3) ? (((x < y)) ? 1 : 0) : (judge_mutant == 2) ? \n\
                        (((x <= y)\n) ? 1 : 0) : \n(((x > y)\n) ? 1 : 0)) g(); }";
        assert_eq!(text, format!("// a\n#include <a.h>\n\n{}{expected}", c_prelude()));
    }

    #[test]
    fn only_the_original_branch_holds_inner_switches() {
        let source = "class A { void f() { long x; g(5); } }";
        let changes = changes(Syntax::Java, source, &["int", "6"]);
        let text = Schema::new(Syntax::Java, source, sites(Syntax::Java, source, &changes)).text;
        let expected = "class A { void f() {if (ID < 1 || ID > 1) {{ long x; \
                        {if (ID < 2 || ID > 2) {g(5);} else \n{g(6);\n}} }} else \n{{ int x; g(5); }\n}} }\n";
        assert!(text.replace("JudgeMutant.", "").starts_with(expected), "{text}");
    }

    #[test]
    fn an_error_blames_only_the_mutant_on_its_line() {
        let source = "void f() { s += t; }";
        let changes = changes(Syntax::Cpp, source, &["-=", "="]);
        let schema = Schema::new(Syntax::Cpp, source, sites(Syntax::Cpp, source, &changes));
        let line = schema.text.lines().position(|line| line.contains("s -= t")).unwrap() + 1;
        for (message, left) in [
            (format!("a.cpp:{line}:4: error: no match"), &["="][..]),
            (format!("a.cpp:{line}:4:   required from here"), &["="]),
            (format!("A.java:{line}: error: bad operand types"), &["="]),
            (format!("a.cpp:{line}:4: warning: unused"), &["-=", "="]),
            (format!("/usr/include/a.h:{line}:4: error: no match"), &["-=", "="]),
        ] {
            let unblamed = schema.unblamed(&message);
            assert_eq!(Vec::from_iter(unblamed.iter().map(|(change, _)| &change.replacement)), left, "{message}");
        }
    }

    #[test]
    fn the_largest_copies_of_a_long_function_are_left_out() {
        let source = format!("class A {{ void f() {{ {} x = 1; }} }}", "long variable;".repeat(100));
        let changes = mutate::changes(Syntax::Java, &source);
        let kept = within_budget(Syntax::Java, &source, sites(Syntax::Java, &source, &changes));
        assert_eq!(kept.iter().filter(|(_, site)| &source[site.span.clone()] == "x = 1;").count(), 3);
        assert!(kept.len() < 10, "{}", kept.len());
    }
}
