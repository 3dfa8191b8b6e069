//! One source that holds many mutants, of which an environment variable chooses one: a mutant schema.

use super::change::Change;
use super::site::{Form, Mutant, Site, with_sites};
use super::syntax::Syntax;
use regex::Regex;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

/// The environment variable that holds the chosen mutant's number. With 0, the program is the original.
pub const VARIABLE: &str = "JUDGE_MUTANT";

/// The mutants that can share a build. A function that would grow too large loses those with the largest copies.
pub fn switchable_mutants<'a>(syntax: Syntax, source: &'a str, changes: &'a [Change]) -> Vec<Mutant<'a>> {
    const SWITCH_SIZE: usize = 10;
    // The JVM only interprets a method of over 8,000 bytes, and a character is seldom more than a byte of code.
    // GCC's time grows faster than a function's size.
    let max_function_size = if syntax == Syntax::Java { 8_000 } else { 16_000 };
    let size = |span: &Range<usize>| source[span.clone()].split_whitespace().map(str::len).sum::<usize>();
    let mut mutants = with_sites(syntax, source, changes);
    // Ties are broken, so that any order of `changes` gives the same schema, whose build is then found in the cache.
    mutants.sort_by_key(|&Mutant { change, ref site }| {
        (site.span.len(), change.span.start, change.span.end, &change.replacement)
    });
    let mut function_sizes = HashMap::new();
    mutants.retain(|Mutant { site, .. }| {
        let function_size = function_sizes.entry(site.function.start).or_insert_with(|| size(&site.function));
        *function_size += size(&site.span) + SWITCH_SIZE;
        *function_size <= max_function_size
    });
    mutants
}

pub struct Schema<'a> {
    pub text: String,
    /// A mutant's number is its index here plus one.
    pub mutants: Vec<Mutant<'a>>,
    copies: Vec<MutatedCopy>,
    syntax: Syntax,
    source: &'a str,
}

/// Where a mutant's copy of its site is in the schema. No other code is on these lines.
struct MutatedCopy {
    mutant_index: usize,
    lines: RangeInclusive<usize>,
}

impl<'a> Schema<'a> {
    pub fn new(syntax: Syntax, source: &'a str, mut mutants: Vec<Mutant<'a>>) -> Self {
        // The mutants of one site become neighbours, and those of the sites inside it follow them.
        mutants.sort_by_key(|mutant| (mutant.site.span.start, Reverse(mutant.site.span.end)));
        let mut schema = Self { text: String::new(), mutants, copies: Vec::new(), syntax, source };
        if syntax == Syntax::Java {
            schema.write_part(0..source.len(), 0);
            schema.text += &format!(
                "\nclass JudgeMutant {{\n\
                 static final int ID = java.lang.Integer.parseInt(java.lang.System.getenv(\"{VARIABLE}\"));\n}}\n"
            );
        } else {
            // The prelude follows the first includes, so that a precompiled header still applies.
            let includes = Regex::new(r"\A(?:\s|//.*\n|/\*(?s:.*?)\*/|#\s*include\s*<.*>)*");
            let start = includes.expect("the pattern is valid").find(source).map_or(0, |found| found.end());
            schema.text = format!("{}\n{}", &source[..start], c_prelude());
            schema.write_part(start..source.len(), 0);
        }
        schema
    }

    /// The mutants that the errors in a compiler's message do not point to.
    pub fn unblamed(&self, message: &str) -> Vec<Mutant<'a>> {
        // An error in a system header has an absolute path, and does not match.
        let error = Regex::new(r"(?m)^[^/\s][^:\n]*:(\d+):(?:\d+:)? +(?:error|required from|note: in (?:exp|inst))");
        let error = error.expect("the pattern is valid");
        let error_lines: Vec<usize> = error.captures_iter(message).filter_map(|found| found[1].parse().ok()).collect();
        let unblamed = self.copies.iter().filter(|copy| !error_lines.iter().any(|line| copy.lines.contains(line)));
        unblamed.map(|copy| self.mutants[copy.mutant_index].clone()).collect()
    }

    /// Writes a part of the source with a switch at each site in it. `next` is the index of the first mutant that has
    /// not been written, and the result is that index afterwards.
    fn write_part(&mut self, mut part: Range<usize>, mut next: usize) -> usize {
        while let Some(mutant) = self.mutants.get(next)
            && mutant.site.span.start < part.end
        {
            let site = mutant.site.clone();
            self.text += &self.source[part.start..site.span.start];
            part.start = site.span.end;
            let count = self.mutants[next..].iter().take_while(|other| other.site.span == site.span).count();
            next = self.write_switch(&site, next..next + count);
        }
        self.text += &self.source[part];
        next
    }

    /// Writes a site as a chain of branches: the original, with the switches inside it, and then a copy for each mutant
    /// in `indexes`. Returns the index of the first mutant that has not been written.
    fn write_switch(&mut self, site: &Site, indexes: Range<usize>) -> usize {
        let chosen = if self.syntax == Syntax::Java { "JudgeMutant.ID" } else { "judge_mutant" };
        let Chain { open, test, then, otherwise, close } = if site.form == Form::Statement { IF_ELSE } else { TERNARY };
        let (branch_start, branch_end) = self.branch_brackets(site.form);
        let (first_number, last_number) = (indexes.start + 1, indexes.end);

        // The original comes first, so that a mutant which disagrees with it about a deduced type gets the error.
        self.text +=
            &format!("{open}{test}({chosen} < {first_number} || {chosen} > {last_number}){then}{branch_start}");
        let next = self.write_part(site.span.clone(), indexes.end);
        self.text += branch_end;

        for mutant_index in indexes {
            let number = mutant_index + 1;
            self.text += otherwise;
            if number < last_number {
                self.text += &format!("{test}({chosen} == {number}){then}");
            }
            self.text += &format!("\n{branch_start}");
            let first_line = self.current_line();
            self.text += &self.mutants[mutant_index].change.apply_within(self.source, site.span.clone());
            self.copies.push(MutatedCopy { mutant_index, lines: first_line..=self.current_line() });
            self.text += &format!("\n{branch_end}");
        }
        self.text += close;
        next
    }

    /// The text before and after each branch. In C it converts the branch by itself, because `?:` would first convert
    /// all of them to a common type.
    fn branch_brackets(&self, form: Form) -> (String, &'static str) {
        match form {
            Form::Statement => ("{".into(), "}"),
            _ if self.syntax == Syntax::Java => ("(".into(), ")"),
            Form::Condition => ("((".into(), ") ? 1 : 0)"),
            Form::InitialValue { number_type } => (format!("({number_type})("), ")"),
        }
    }

    fn current_line(&self) -> usize {
        self.text.matches('\n').count() + 1
    }
}

/// The punctuation of a chain of branches.
struct Chain {
    open: &'static str,
    test: &'static str,
    then: &'static str,
    otherwise: &'static str,
    close: &'static str,
}

const IF_ELSE: Chain = Chain { open: "{", test: "if ", then: " ", otherwise: " else ", close: "}" };
const TERNARY: Chain = Chain { open: "(", test: "", then: " ? ", otherwise: " : ", close: ")" };

/// C code that reads the mutant's number before any constructor runs. It includes no header, which would add names.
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
    use super::super::rules;
    use super::*;

    fn changes(syntax: Syntax, source: &str, replacements: &[&str]) -> Vec<Change> {
        let all = rules::changes(syntax, source).into_iter();
        all.filter(|change| replacements.contains(&change.replacement.as_str())).collect()
    }

    #[test]
    fn c_switches_follow_the_first_includes() {
        let source = "// a\n#include <a.h>\nvoid f() { long x = 5; while (x < y) g(); }";
        let changes = changes(Syntax::C, source, &["6", "<=", ">"]);
        let text = Schema::new(Syntax::C, source, with_sites(Syntax::C, source, &changes)).text;
        let expected = "void f() { long x = ((judge_mutant < 1 || judge_mutant > 1) ? (long)(5) : \n(long)(6\n)); \
                        while ((judge_mutant < 2 || judge_mutant > 3) ? (((x < y)) ? 1 : 0) : (judge_mutant == 2) ? \n\
                        (((x <= y)\n) ? 1 : 0) : \n(((x > y)\n) ? 1 : 0)) g(); }";
        assert_eq!(text, format!("// a\n#include <a.h>\n\n{}{expected}", c_prelude()));
    }

    #[test]
    fn only_the_original_branch_holds_inner_switches() {
        let source = "class A { void f() { long x; g(5); } }";
        let changes = changes(Syntax::Java, source, &["int", "6"]);
        let text = Schema::new(Syntax::Java, source, with_sites(Syntax::Java, source, &changes)).text;
        let expected = "class A { void f() {if (ID < 1 || ID > 1) {{ long x; \
                        {if (ID < 2 || ID > 2) {g(5);} else \n{g(6);\n}} }} else \n{{ int x; g(5); }\n}} }\n";
        assert!(text.replace("JudgeMutant.", "").starts_with(expected), "{text}");
    }

    #[test]
    fn an_error_blames_only_the_mutant_on_its_line() {
        let source = "void f() { s += t; }";
        let changes = changes(Syntax::Cpp, source, &["-=", "="]);
        let schema = Schema::new(Syntax::Cpp, source, with_sites(Syntax::Cpp, source, &changes));
        let line = schema.text.lines().position(|line| line.contains("s -= t")).unwrap() + 1;
        for (message, left) in [
            (format!("a.cpp:{line}:4: error: no match"), &["="][..]),
            (format!("a.cpp:{line}:4:   required from here"), &["="]),
            (format!("A.java:{line}: error: bad operand types"), &["="]),
            (format!("a.cpp:{line}:4: warning: unused"), &["-=", "="]),
            (format!("/usr/include/a.h:{line}:4: error: no match"), &["-=", "="]),
        ] {
            let unblamed = schema.unblamed(&message);
            assert_eq!(Vec::from_iter(unblamed.iter().map(|mutant| &mutant.change.replacement)), left, "{message}");
        }
    }

    #[test]
    fn the_largest_copies_of_a_long_function_are_left_out() {
        let source = format!("class A {{ void f() {{ {} x = 1; }} }}", "long variable;".repeat(100));
        let changes = rules::changes(Syntax::Java, &source);
        let kept = switchable_mutants(Syntax::Java, &source, &changes);
        assert_eq!(kept.iter().filter(|mutant| &source[mutant.site.span.clone()] == "x = 1;").count(), 3);
        assert!(kept.len() < 10, "{}", kept.len());
    }
}
