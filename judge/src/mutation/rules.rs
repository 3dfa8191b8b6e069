//! What each kind of syntax node can be changed to. The five grammars use the same names for most nodes.

use super::change::Change;
use super::syntax::Syntax;
use regex::Regex;
use tree_sitter::Node;

pub const NARROWED: &str = "narrowed-type";

/// An operator, the kind of bug, and what a contestant might have written.
const OPERATORS: &[(&str, &str, &[&str])] = &[
    ("<", "comparison", &["<=", ">"]),
    ("<=", "comparison", &["<", "=="]),
    (">", "comparison", &[">=", "<"]),
    (">=", "comparison", &[">", "=="]),
    ("==", "comparison", &["<=", ">="]),
    ("!=", "comparison", &["<", ">"]),
    ("+", "arithmetic", &["-"]),
    ("-", "arithmetic", &["+"]),
    ("*", "arithmetic", &["+"]),
    ("/", "arithmetic", &["*"]),
    ("//", "arithmetic", &["*"]),
    ("+=", "arithmetic", &["-=", "="]),
    ("-=", "arithmetic", &["+="]),
    ("*=", "arithmetic", &["+="]),
    ("|=", "logic", &["="]),
    ("&=", "logic", &["="]),
    ("&&", "logic", &["||"]),
    ("||", "logic", &["&&"]),
    ("and", "logic", &["or"]),
    ("or", "logic", &["and"]),
];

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

pub struct Rules<'a> {
    syntax: Syntax,
    source: &'a str,
    /// The program's own names for a 64-bit integer.
    aliases: Vec<&'a str>,
    pub changes: Vec<Change>,
}

impl<'a> Rules<'a> {
    pub fn new(syntax: Syntax, source: &'a str) -> Self {
        let wide = "(?:long long(?: int)?|int64_t)";
        let alias = Regex::new(&format!(r"typedef {wide} (\w+)|using (\w+) *= *{wide} *;|#define (\w+) +{wide}"));
        let alias = alias.expect("the pattern is valid");
        let aliases = alias.captures_iter(source).filter_map(|found| found.iter().skip(1).flatten().next());
        Self { syntax, source, aliases: aliases.map(|name| name.as_str()).collect(), changes: Vec::new() }
    }

    /// Adds the node's own changes. Returns whether to visit its children.
    pub fn visit(&mut self, node: Node) -> bool {
        let text = self.text(node);
        match node.kind() {
            "expression_statement" | "assert_statement"
                if IGNORED_PREFIXES.iter().any(|start| text.starts_with(start)) =>
            {
                return false;
            }
            "comparison_operator" if text.starts_with("__name__") => return false,
            "type" | "attribute_item" => return false,
            "binary_expression" | "binary_operator" | "boolean_operator" | "comparison_operator" => self.binary(node),
            "assignment_expression" | "augmented_assignment" | "compound_assignment_expr" => self.binary(node),
            "if_statement" | "elif_clause" | "if_expression" | "conditional_expression" | "ternary_expression" => {
                self.condition(node.child_by_field_name("condition"));
            }
            "if_clause" => self.condition(node.named_child(0)),
            "integer" | "number_literal" | "decimal_integer_literal" | "integer_literal" => self.integer(node),
            "true" | "false" | "boolean_literal" => {
                self.add("constant", node, self.boolean_literal(!text.eq_ignore_ascii_case("true")));
            }
            "identifier" | "field_identifier" => self.function(node),
            "for_statement" | "for_in_clause" => self.loop_bounds(node),
            "tuple" | "list" | "set" => self.elements(node),
            "range_expression" => self.rust_range(node),
            "expression_statement" | "break_statement" | "continue_statement" => self.statement(node),
            "sized_type_specifier"
            | "primitive_type"
            | "type_identifier"
            | "integral_type"
            | "floating_point_type"
            | "preproc_arg" => self.narrow(node),
            _ => {}
        }
        true
    }

    fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn add(&mut self, kind: &'static str, node: Node, replacement: impl Into<String>) {
        self.changes.push(Change { kind, span: node.byte_range(), replacement: replacement.into() });
    }

    fn boolean_literal(&self, value: bool) -> &'static str {
        let words = match self.syntax {
            Syntax::Python => ["False", "True"],
            Syntax::C | Syntax::Cpp => ["0", "1"],
            Syntax::Java | Syntax::Rust => ["false", "true"],
        };
        words[usize::from(value)]
    }

    fn binary(&mut self, node: Node) {
        for operator in node.children(&mut node.walk()).filter(|child| !child.is_named()) {
            if let Some((_, kind, others)) = OPERATORS.iter().find(|(name, ..)| *name == operator.kind()) {
                others.iter().for_each(|other| self.add(kind, operator, *other));
            }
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

    fn condition(&mut self, condition: Option<Node>) {
        let Some(condition) = condition.filter(|node| !self.text(*node).starts_with("__name__")) else { return };
        let in_parentheses = matches!(condition.kind(), "parenthesized_expression" | "condition_clause");
        for value in [false, true].map(|value| self.boolean_literal(value)) {
            self.add("dropped-condition", condition, if in_parentheses { format!("({value})") } else { value.into() });
        }
    }

    fn integer(&mut self, node: Node) {
        let text = self.text(node);
        let (digits, suffix) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let Ok(value) = digits.replace(['_', '\''], "").parse::<i64>() else { return };
        if !suffix.is_empty() && !suffix.starts_with(['l', 'L', 'u', 'U', 'i']) {
            return;
        }
        // Zero is usually an index or a start value, where -1 only causes a crash.
        for other in [value.checked_add(1), value.checked_sub(1).filter(|_| value != 0)].into_iter().flatten() {
            self.add("constant", node, format!("{other}{suffix}"));
        }
        if suffix.contains(['l', 'L']) {
            self.add(NARROWED, node, digits);
        }
    }

    fn function(&mut self, node: Node) {
        let name = self.text(node);
        let is_called = self.source.get(node.end_byte()..).is_some_and(|rest| rest.trim_start().starts_with('('));
        if let Some(pair) = OPPOSITES.iter().find(|pair| is_called && pair.contains(&name)) {
            self.add("opposite-function", node, pair[usize::from(pair[0] == name)]);
        }
    }

    fn loop_bounds(&mut self, node: Node) {
        if self.syntax != Syntax::Python {
            let test = node.child_by_field_name("condition");
            let operator = test.and_then(|test| test.child_by_field_name("operator")).map(|operator| operator.kind());
            if let (Some("<"), Some(end)) = (operator, test.and_then(|test| test.child_by_field_name("right"))) {
                self.shift_bound(end, "- 1");
            }
            return;
        }
        let Some(items) = node.child_by_field_name("right") else { return };
        let is_range = items.child_by_field_name("function").is_some_and(|function| self.text(function) == "range");
        match items.child_by_field_name("arguments").filter(|_| is_range) {
            Some(arguments) => {
                let Some(end) = arguments.named_child(1).or(arguments.named_child(0)) else { return };
                self.shift_bound(end, "- 1");
                self.shift_bound(end, "+ 1");
                if arguments.named_child_count() == 1 {
                    self.add("loop-bound", end, format!("1, {}", self.text(end)));
                }
            }
            None => {
                self.add("loop-bound", items, format!("list({})[1:]", self.text(items)));
                self.add("loop-bound", items, format!("list({})[:-1]", self.text(items)));
            }
        }
    }

    /// Skips a literal bound, which `integer` already changes.
    fn shift_bound(&mut self, bound: Node, by: &str) {
        if self.text(bound).parse::<u64>().is_err() {
            self.add("loop-bound", bound, format!("{} {by}", self.text(bound)));
        }
    }

    fn rust_range(&mut self, node: Node) {
        let (Some(operator), Some(end)) = (node.child(1), node.child(2)) else { return };
        if operator.kind() == ".." {
            self.add("loop-bound", operator, "..=");
            self.shift_bound(end, "- 1");
        } else {
            self.add("loop-bound", operator, "..");
        }
    }

    /// Drops the first or last element, like a forgotten direction, special value or tie-break.
    fn elements(&mut self, node: Node) {
        let elements: Vec<Node> = node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect();
        if let [first, second, ..] = elements[..]
            && let [.., before_last, last] = elements[..]
        {
            for span in [first.start_byte()..second.start_byte(), before_last.end_byte()..last.end_byte()] {
                self.changes.push(Change { kind: "dropped-element", span, replacement: String::new() });
            }
        }
    }

    fn statement(&mut self, node: Node) {
        if node.named_child(0).is_some_and(|child| child.kind() == "string") {
            return;
        }
        let empty_statement = match self.syntax {
            Syntax::Python => "pass",
            Syntax::Rust => "();",
            Syntax::C | Syntax::Cpp | Syntax::Java => ";",
        };
        self.add("dropped-statement", node, empty_statement);
    }

    fn narrow(&mut self, node: Node) {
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
            name if self.aliases.contains(&name) && !is_being_defined(node) => "int",
            _ => return,
        };
        self.add(NARROWED, node, narrower);
    }
}

fn is_being_defined(name: Node) -> bool {
    let field = |parent: Node<'_>, field| parent.child_by_field_name(field).is_some_and(|node| node.id() == name.id());
    name.parent().is_some_and(|parent| field(parent, "name") || field(parent, "declarator"))
}
