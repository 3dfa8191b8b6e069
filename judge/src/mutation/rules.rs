//! The small, plausible bugs that each kind of syntax node can be given. The five grammars name most nodes alike.

use super::change::Change;
use super::syntax::{Syntax, field_text, is_docstring, is_field_of_parent, operands, text_of, walk};
use regex::Regex;
use std::collections::HashSet;
use tree_sitter::Node;

/// The kind of a change that gives a variable or a literal a smaller type.
pub const NARROWED: &str = "narrowed-type";

/// Each operator is listed with what a contestant might have written in its place.
type Slips = &'static [(&'static str, &'static [&'static str])];

const COMPARISON_SLIPS: Slips = &[
    ("<", &["<=", ">"]),
    ("<=", &["<", "=="]),
    (">", &[">=", "<"]),
    (">=", &[">", "=="]),
    ("==", &["<=", ">="]),
    ("!=", &["<", ">"]),
];
const ARITHMETIC_SLIPS: Slips = &[
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("//", &["*"]),
    ("+=", &["-=", "="]),
    ("-=", &["+="]),
    ("*=", &["+="]),
];
const LOGIC_SLIPS: Slips =
    &[("|=", &["="]), ("&=", &["="]), ("&&", &["||"]), ("||", &["&&"]), ("and", &["or"]), ("or", &["and"])];

const OPPOSITES: &[[&str; 2]] = &[
    ["min", "max"],
    ["fmin", "fmax"],
    ["min_element", "max_element"],
    ["min_by_key", "max_by_key"],
    ["lower_bound", "upper_bound"],
    ["bisect_left", "bisect_right"],
    ["floor", "ceil"],
    ["any", "all"],
    ["any_of", "all_of"],
    ["anyMatch", "allMatch"],
];

/// Statements with these prefixes are assertions, logging or stream set-up, and do not affect the answer.
const IGNORED_PREFIXES: &[&str] = &[
    "assert",
    "debug_assert",
    "static_assert",
    "cerr",
    "std::cerr",
    "eprint",
    "System.err",
    "ios::",
    "ios_base::",
    "std::ios",
    "cin.sync",
    "cin.tie",
    "cout.tie",
];

/// The changes to a source, in source order. Each is within one line, and no two give the same text.
pub fn changes(syntax: Syntax, source: &str) -> Vec<Change> {
    let mut rules = Rules { syntax, source, wide_aliases: wide_aliases(source), changes: Vec::new() };
    walk(&syntax.parse(source), |node| rules.visit(node));
    let mut changes = rules.changes;
    changes.retain(|change| !source[change.span.clone()].contains('\n'));
    changes.sort_by_key(|change| change.span.start);
    let mut seen_texts = HashSet::from([blake3::hash(source.as_bytes())]);
    changes.retain(|change| seen_texts.insert(blake3::hash(change.apply(source).as_bytes())));
    changes
}

/// The program's own names for a 64-bit integer, such as `ll`.
fn wide_aliases(source: &str) -> Vec<&str> {
    let wide = "(?:long long(?: int)?|int64_t)";
    let definition = Regex::new(&format!(r"typedef {wide} (\w+)|using (\w+) *= *{wide} *;|#define (\w+) +{wide}"));
    let definition = definition.expect("the pattern is valid");
    definition.captures_iter(source).map(|found| found.extract()).map(|(_, [alias])| alias).collect()
}

struct Rules<'a> {
    syntax: Syntax,
    source: &'a str,
    wide_aliases: Vec<&'a str>,
    changes: Vec<Change>,
}

impl<'a> Rules<'a> {
    /// Adds the node's own changes, and returns whether to visit its children.
    fn visit(&mut self, node: Node) -> bool {
        let text = self.text(node);
        match node.kind() {
            "expression_statement" | "assert_statement"
                if IGNORED_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) =>
            {
                return false;
            }
            "comparison_operator" if text.starts_with("__name__") => return false,
            // Python's annotations and Rust's attributes do not run.
            "type" | "attribute_item" => return false,
            "binary_expression" | "binary_operator" | "boolean_operator" | "comparison_operator" => {
                self.change_operators(node)
            }
            "assignment_expression" | "augmented_assignment" | "compound_assignment_expr" => {
                self.change_operators(node)
            }
            "if_statement" | "elif_clause" | "if_expression" | "conditional_expression" | "ternary_expression" => {
                self.make_constant(node.child_by_field_name("condition"));
            }
            "if_clause" => self.make_constant(node.named_child(0)),
            "integer" | "number_literal" | "decimal_integer_literal" | "integer_literal" => self.change_integer(node),
            "true" | "false" | "boolean_literal" => {
                self.add("constant", node, self.boolean_literal(!text.eq_ignore_ascii_case("true")));
            }
            "identifier" | "field_identifier" => self.call_opposite(node),
            "for_statement" | "for_in_clause" if self.syntax == Syntax::Python => self.change_python_loop(node),
            "for_statement" => self.change_counting_loop(node),
            "tuple" | "list" | "set" => self.drop_element(node),
            "range_expression" => self.change_rust_range(node),
            "expression_statement" | "break_statement" | "continue_statement" => self.drop_statement(node),
            "sized_type_specifier"
            | "primitive_type"
            | "type_identifier"
            | "integral_type"
            | "floating_point_type"
            | "preproc_arg" => self.narrow_type(node),
            _ => {}
        }
        true
    }

    fn text(&self, node: Node) -> &'a str {
        text_of(node, self.source)
    }

    fn add(&mut self, kind: &'static str, node: Node, replacement: impl Into<String>) {
        self.changes.push(Change { kind, span: node.byte_range(), replacement: replacement.into() });
    }

    fn boolean_literal(&self, value: bool) -> &'static str {
        let [no, yes] = match self.syntax {
            Syntax::Python => ["False", "True"],
            Syntax::C | Syntax::Cpp => ["0", "1"],
            Syntax::Java | Syntax::Rust => ["false", "true"],
        };
        if value { yes } else { no }
    }

    fn change_operators(&mut self, node: Node) {
        for operator in node.children(&mut node.walk()).filter(|child| !child.is_named()) {
            self.replace_operator("comparison", COMPARISON_SLIPS, operator);
            self.replace_operator("arithmetic", ARITHMETIC_SLIPS, operator);
            self.replace_operator("logic", LOGIC_SLIPS, operator);
            let (Some(left), Some(right)) = (operator.prev_sibling(), operator.next_sibling()) else { continue };
            match operator.kind() {
                "&&" | "||" | "and" | "or" => {
                    self.add("dropped-condition", node, self.text(left));
                    self.add("dropped-condition", node, self.text(right));
                }
                "%" => self.add("arithmetic", node, self.text(left)),
                _ => {}
            }
        }
    }

    fn replace_operator(&mut self, kind: &'static str, slips: Slips, operator: Node) {
        let Some((_, replacements)) = slips.iter().find(|(right, _)| *right == operator.kind()) else { return };
        for replacement in *replacements {
            self.add(kind, operator, *replacement);
        }
    }

    fn make_constant(&mut self, condition: Option<Node>) {
        let Some(condition) = condition.filter(|node| !self.text(*node).starts_with("__name__")) else { return };
        let in_parentheses = matches!(condition.kind(), "parenthesized_expression" | "condition_clause");
        for value in [false, true].map(|value| self.boolean_literal(value)) {
            self.add("dropped-condition", condition, if in_parentheses { format!("({value})") } else { value.into() });
        }
    }

    fn change_integer(&mut self, node: Node) {
        let text = self.text(node);
        let digits_end = text.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(text.len());
        let (digits, suffix) = text.split_at(digits_end);
        let Ok(value) = digits.replace(['_', '\''], "").parse::<i64>() else { return };
        // Any other letter starts an exponent or the digits of another base.
        if !suffix.is_empty() && !suffix.starts_with(['l', 'L', 'u', 'U', 'i']) {
            return;
        }
        if let Some(next) = value.checked_add(1) {
            self.add("constant", node, format!("{next}{suffix}"));
        }
        // Zero is usually an index or a start value, where -1 only causes a crash.
        if value != 0
            && let Some(previous) = value.checked_sub(1)
        {
            self.add("constant", node, format!("{previous}{suffix}"));
        }
        if suffix.contains(['l', 'L']) {
            self.add(NARROWED, node, digits);
        }
    }

    fn call_opposite(&mut self, node: Node) {
        let name = self.text(node);
        let is_called = self.source.get(node.end_byte()..).is_some_and(|rest| rest.trim_start().starts_with('('));
        if is_called && let Some(&[first, second]) = OPPOSITES.iter().find(|pair| pair.contains(&name)) {
            self.add("opposite-function", node, if name == first { second } else { first });
        }
    }

    /// Ends a loop such as `for (...; i < n; ...)` one step early.
    fn change_counting_loop(&mut self, node: Node) {
        if let Some(condition) = node.child_by_field_name("condition")
            && field_text(condition, "operator", self.source) == "<"
            && let Some(end) = condition.child_by_field_name("right")
        {
            self.shift_bound(end, "- 1");
        }
    }

    /// Moves an end of a `range`, or skips the first or the last item of anything else.
    fn change_python_loop(&mut self, node: Node) {
        let Some(items) = node.child_by_field_name("right") else { return };
        if field_text(items, "function", self.source) == "range"
            && let Some(arguments) = items.child_by_field_name("arguments")
        {
            let Some(end) = arguments.named_child(1).or(arguments.named_child(0)) else { return };
            self.shift_bound(end, "- 1");
            self.shift_bound(end, "+ 1");
            if arguments.named_child_count() == 1 {
                self.add("loop-bound", end, format!("1, {}", self.text(end)));
            }
        } else {
            self.add("loop-bound", items, format!("list({})[1:]", self.text(items)));
            self.add("loop-bound", items, format!("list({})[:-1]", self.text(items)));
        }
    }

    /// A literal bound is left alone, because `change_integer` already moves it.
    fn shift_bound(&mut self, bound: Node, by: &str) {
        if self.text(bound).parse::<u64>().is_err() {
            self.add("loop-bound", bound, format!("{} {by}", self.text(bound)));
        }
    }

    fn change_rust_range(&mut self, node: Node) {
        let (Some(operator), Some(end)) = (node.child(1), node.child(2)) else { return };
        if operator.kind() == ".." {
            self.add("loop-bound", operator, "..=");
            self.shift_bound(end, "- 1");
        } else {
            self.add("loop-bound", operator, "..");
        }
    }

    /// Drops the first or last element, like a forgotten direction, special value or tie-break.
    fn drop_element(&mut self, node: Node) {
        let elements = operands(node);
        if let [first, second, ..] = elements[..]
            && let [.., before_last, last] = elements[..]
        {
            for span in [first.start_byte()..second.start_byte(), before_last.end_byte()..last.end_byte()] {
                self.changes.push(Change { kind: "dropped-element", span, replacement: String::new() });
            }
        }
    }

    fn drop_statement(&mut self, node: Node) {
        if is_docstring(node) {
            return;
        }
        let empty_statement = match self.syntax {
            Syntax::Python => "pass",
            Syntax::Rust => "();",
            Syntax::C | Syntax::Cpp | Syntax::Java => ";",
        };
        self.add("dropped-statement", node, empty_statement);
    }

    fn narrow_type(&mut self, node: Node) {
        let narrower = match self.text(node).trim() {
            "long" | "long int" | "long long" | "long long int" => "int",
            "unsigned long" | "unsigned long long" => "unsigned",
            "int64_t" => "int32_t",
            "uint64_t" => "uint32_t",
            "__int128" | "__int128_t" => "long long",
            "i64" => "i32",
            "u64" => "u32",
            "i128" => "i64",
            "u128" => "u64",
            "double" => "float",
            "f64" => "f32",
            name if self.wide_aliases.contains(&name) && !is_being_defined(node) => "int",
            _ => return,
        };
        self.add(NARROWED, node, narrower);
    }
}

fn is_being_defined(name: Node) -> bool {
    is_field_of_parent(name, "name") || is_field_of_parent(name, "declarator")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_generates(syntax: Syntax, source: &str, expected: &[&str]) {
        let generated: Vec<String> =
            changes(syntax, source).iter().map(|change| change.diff(source)[1].clone()).collect();
        for line in expected {
            assert!(generated.iter().any(|generated| generated == line), "`{line}` is not among {generated:#?}");
        }
    }

    #[test]
    fn python() {
        let source = "for i in range(n):\n    if a[i] <= k and not done:\n        best = max(best, i + 1) % m\n\
                      for x in a:\n    t += x\n";
        let expected = [
            "for i in range(n - 1):",
            "for i in range(1, n):",
            "if a[i] < k and not done:",
            "if a[i] <= k or not done:",
            "if a[i] <= k:",
            "if False:",
            "best = min(best, i + 1) % m",
            "best = max(best, i - 1) % m",
            "best = max(best, i + 2) % m",
            "best = max(best, i + 1)",
            "for x in list(a)[:-1]:",
            "t -= x",
            "pass",
        ];
        assert_generates(Syntax::Python, source, &expected);
        assert_generates(Syntax::Python, "key = (a, b, c)\n", &["key = (b, c)", "key = (a, b)"]);
    }

    #[test]
    fn c_and_cpp() {
        let source = "#define ll long long\nint main() {\nlong long s = 0;\nll t = 1LL * a;\n\
                      for (int i = 0; i < n; i++)\nif (a != b || c)\ns += fmin(a, b);\n}\n";
        let expected = [
            "#define ll int",
            "int s = 0;",
            "int t = 1LL * a;",
            "ll t = 1 * a;",
            "for (int i = 1; i < n; i++)",
            "for (int i = 0; i <= n; i++)",
            "for (int i = 0; i < n - 1; i++)",
            "if (a < b || c)",
            "if (c)",
            "if (0)",
            "s += fmax(a, b);",
            ";",
        ];
        assert_generates(Syntax::C, source, &expected);
        assert_generates(Syntax::Cpp, source, &expected);
        let source = "using big = int64_t;\nvector<big> v;\nint x = std::min(a, b);\n";
        assert_generates(Syntax::Cpp, source, &["using big = int32_t;", "vector<int> v;", "int x = std::max(a, b);"]);
    }

    #[test]
    fn java() {
        let source = "class A { void f() {\nlong s = 0;\nif (a >= b && c)\ns = Math.max(s, 2L * a);\n} }\n";
        let expected = [
            "int s = 0;",
            "if (a > b && c)",
            "if (a >= b)",
            "if (true)",
            "s = Math.min(s, 2L * a);",
            "s = Math.max(s, 2 * a);",
            "s = Math.max(s, 3L * a);",
            ";",
        ];
        assert_generates(Syntax::Java, source, &expected);
    }

    #[test]
    fn rust() {
        let source = "fn main() {\nlet mut s: i64 = 0;\nfor i in 0..n {\nif i == k {\ns = s.max(a[i]);\n}\n}\n}\n";
        let expected = [
            "let mut s: i32 = 0;",
            "for i in 0..=n {",
            "for i in 0..n - 1 {",
            "if i >= k {",
            "if false {",
            "s = s.min(a[i]);",
            "();",
        ];
        assert_generates(Syntax::Rust, source, &expected);
    }

    #[test]
    fn comments_strings_and_assertions_are_left_alone() {
        let python = "\"\"\"1 < 2\"\"\"\n# 1 < 2\nassert 1 < n\nif __name__ == '__main__':\n    pass\n";
        assert_eq!(changes(Syntax::Python, python).len(), 0);
        assert_eq!(changes(Syntax::Cpp, "void f() { /* 1 < 2 */ assert(1 < n); cerr << 1 + n; }").len(), 0);
    }

    #[test]
    fn a_long_line_is_shown_around_the_change() {
        let source = format!("x = 0\ny = [{0}a < b, {0}]\n", "Σ, ".repeat(100));
        let change = changes(Syntax::Python, &source).into_iter().find(|change| change.kind == "comparison").unwrap();
        let [before, after] = change.diff(&source);
        assert_eq!(change.line(&source), 2);
        assert!(before.contains("a < b") && after.contains("a <= b") && after.chars().count() < 130, "{after}");
    }
}
