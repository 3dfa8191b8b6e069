//! Finds the code around a change that can be copied, so that the copy and the original can be chosen at run time.
//!
//! A copy of a whole statement or block means what it would mean alone, whatever types or constants change in it. A
//! condition or a number's initial value is smaller, and is used where its result has a known type.

use super::change::Change;
use super::java_flow::JavaFlow;
use super::syntax::{Syntax, ancestors, field_text, has_modifier, is_field_of_parent, is_loop, text_of, walk, words};
use regex::Regex;
use std::collections::HashSet;
use std::ops::Range;
use tree_sitter::{Node, Tree};

/// The statements that can be copied, besides blocks and loops.
const OTHER_STATEMENTS: &[&str] = &[
    "expression_statement",
    "return_statement",
    "break_statement",
    "continue_statement",
    "throw_statement",
    "if_statement",
    "switch_statement",
    "labeled_statement",
];
const FUNCTIONS: &[&str] = &["function_definition", "method_declaration", "constructor_declaration"];
const NUMBER_TYPES: &[&str] =
    &["int", "long", "long long", "ll", "unsigned", "size_t", "int64_t", "double", "long double"];
/// A variable with one of these may need a value that is known before the program runs.
const CONSTANT_MODIFIERS: &[&str] = &["const", "constexpr", "constinit", "static", "thread_local"];

/// What kind of code a site is, which decides how a switch is written around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form<'a> {
    Statement,
    Condition,
    InitialValue { number_type: &'a str },
}

#[derive(Clone, Debug)]
pub struct Site<'a> {
    pub span: Range<usize>,
    pub form: Form<'a>,
    /// The span of the outermost function around the site.
    pub function: Range<usize>,
}

/// A change that can be switched on at run time.
#[derive(Clone, Debug)]
pub struct Mutant<'a> {
    pub change: &'a Change,
    pub site: Site<'a>,
}

/// Gives each change its smallest site, and leaves out those that have none.
pub fn with_sites<'a>(syntax: Syntax, source: &'a str, changes: &'a [Change]) -> Vec<Mutant<'a>> {
    // Copies would change the values of these macros.
    let notices_copies = source.contains("__LINE__") || source.contains("__COUNTER__");
    if notices_copies || matches!(syntax, Syntax::Python | Syntax::Rust) {
        return Vec::new();
    }
    let tree = syntax.parse(source);
    let finder = Finder {
        source,
        tree: &tree,
        statement_macros: statement_macros(source),
        unrepeatable: unrepeatable_offsets(syntax, &tree),
        java_flow: (syntax == Syntax::Java).then(|| JavaFlow::new(source, &tree)),
    };
    changes.iter().filter_map(|change| Some(Mutant { change, site: finder.smallest_site(change)? })).collect()
}

/// The macros that may expand to several statements, or to a part of one.
fn statement_macros(source: &str) -> HashSet<&str> {
    let definition = Regex::new(r"#\s*define\s+(\w+)((?:\\\r?\n|.)*)").expect("the pattern is valid");
    let mut macros = HashSet::new();
    for (_, [name, body]) in definition.captures_iter(source).map(|found| found.extract()) {
        if body.contains([';', '{', '}']) || words(body).any(|word| macros.contains(word)) {
            macros.insert(name);
        }
    }
    macros
}

/// Where the labels and the preprocessor directives of C and C++ start. A source cannot have them twice.
fn unrepeatable_offsets(syntax: Syntax, tree: &Tree) -> Vec<usize> {
    let mut offsets = Vec::new();
    walk(tree, |node| {
        if node.kind().starts_with("preproc_") || (node.kind() == "labeled_statement" && syntax != Syntax::Java) {
            offsets.push(node.start_byte());
        }
        true
    });
    offsets
}

struct Finder<'a, 'tree> {
    source: &'a str,
    tree: &'tree Tree,
    statement_macros: HashSet<&'a str>,
    unrepeatable: Vec<usize>,
    java_flow: Option<JavaFlow<'a>>,
}

impl<'a> Finder<'a, '_> {
    fn smallest_site(&self, change: &Change) -> Option<Site<'a>> {
        let node = self.tree.root_node().descendant_for_byte_range(change.span.start, change.span.end)?;
        let function = ancestors(node).filter(|outer| FUNCTIONS.contains(&outer.kind())).last()?;
        let affects_java_flow = self.java_flow.as_ref().is_some_and(|flow| flow.is_affected_by(change, node));
        if affects_java_flow || self.may_run_in_compiler(node) || self.compares_iterators(node) {
            return None;
        }
        let mut candidates = ancestors(node).take_while(|outer| *outer != function);
        candidates.find_map(|candidate| {
            Some(Site { span: candidate.byte_range(), form: self.form(candidate)?, function: function.byte_range() })
        })
    }

    fn may_run_in_compiler(&self, node: Node) -> bool {
        let mut functions = ancestors(node).filter(|outer| outer.kind() == "function_definition");
        functions.any(|function| has_modifier(function, &["constexpr", "consteval"], self.source))
    }

    /// A set's iterators have no order, and GCC's message about that is so long that it hides the other errors.
    fn compares_iterators(&self, operator: Node) -> bool {
        let right = operator.next_sibling().map_or("", |right| text_of(right, self.source));
        matches!(operator.kind(), "==" | "!=") && (right.ends_with("end()") || right.ends_with("begin()"))
    }

    /// The form of this node as a site, or `None` if it cannot be one.
    fn form(&self, node: Node) -> Option<Form<'a>> {
        let parent = node.parent()?;
        if self.unrepeatable.iter().any(|offset| node.byte_range().contains(offset)) {
            None
        } else if matches!(node.kind(), "compound_statement" | "block") {
            (parent.kind() != "switch_statement").then_some(Form::Statement)
        } else if self.has_unclear_extent(node, parent) {
            None
        } else if is_loop(node) || OTHER_STATEMENTS.contains(&node.kind()) {
            can_become_block(node, parent).then_some(Form::Statement)
        } else if is_field_of_parent(node, "condition") && (parent.kind() == "if_statement" || is_loop(parent)) {
            is_plain_condition(node).then_some(Form::Condition)
        } else if is_field_of_parent(node, "value") && !matches!(node.kind(), "initializer_list" | "argument_list") {
            Some(Form::InitialValue { number_type: self.number_type(parent)? })
        } else {
            None
        }
    }

    /// Whether the code, or its effect, may reach beyond the node. Then only the braces around it show where it ends.
    fn has_unclear_extent(&self, node: Node, parent: Node) -> bool {
        // The parser is confused by code such as `rep(i, n) x++;`.
        let follows_error = node.prev_sibling().is_some_and(|previous| previous.is_error());
        let is_misread = node.has_error() || parent.is_error() || follows_error;
        // `instanceof` may declare a variable for the code after it.
        let reaches_further = |word| word == "instanceof" || self.statement_macros.contains(word);
        is_misread || words(text_of(node, self.source)).any(reaches_further)
    }

    /// The type of a declarator such as the `x = 1` of `int x = 1`, unless it is a constant, an array or a pointer.
    fn number_type(&self, declarator: Node) -> Option<&'a str> {
        let declaration = declarator.parent()?;
        let is_plain_variable = matches!(declaration.kind(), "declaration" | "local_variable_declaration")
            && declarator.child(0)?.kind() == "identifier"
            && declarator.child(1)?.kind() == "="
            && !has_modifier(declaration, CONSTANT_MODIFIERS, self.source);
        let type_name = field_text(declaration, "type", self.source);
        (is_plain_variable && NUMBER_TYPES.contains(&type_name)).then_some(type_name)
    }
}

/// Whether a block may stand where this statement does. `continue label` needs its label directly on a loop.
fn can_become_block(statement: Node, parent: Node) -> bool {
    let is_labelled_loop = parent.kind() == "labeled_statement" && is_loop(statement);
    !is_labelled_loop && !matches!(parent.kind(), "init_statement" | "switch_rule")
}

/// Whether a condition is an expression that the running program tests.
fn is_plain_condition(condition: Node) -> bool {
    let declares =
        condition.named_child(0).is_some_and(|first| matches!(first.kind(), "init_statement" | "declaration"));
    let is_constexpr = condition.prev_sibling().is_some_and(|keyword| keyword.kind() == "constexpr");
    !declares && !is_constexpr
}

#[cfg(test)]
mod tests {
    use super::super::rules;
    use super::*;

    /// Each row has a part of the mutated source, and the code that is copied for it.
    #[track_caller]
    fn assert_sites(syntax: Syntax, source: &str, expected: &[(&str, Option<&str>)]) {
        let changes = rules::changes(syntax, source);
        let mutants = with_sites(syntax, source, &changes);
        for (mutated, copied) in expected {
            let change = changes.iter().find(|change| change.apply(source).contains(mutated)).expect(mutated);
            let mutant = mutants.iter().find(|mutant| mutant.change == change);
            assert_eq!(mutant.map(|mutant| &source[mutant.site.span.clone()]), *copied, "{mutated}");
        }
    }

    #[test]
    fn the_smallest_site_is_chosen() {
        let source = "void f() { for (int i = 0; i < n; i += 2) if (a == b) x = 7; }";
        let expected = [
            ("i = 1", Some("0")),
            ("i <= n", Some("i < n")),
            ("i -= 2", Some("for (int i = 0; i < n; i += 2) if (a == b) x = 7;")),
            ("a <= b", Some("(a == b)")),
            ("x = 8", Some("x = 7;")),
        ];
        assert_sites(Syntax::C, source, &expected);
        assert_sites(Syntax::Cpp, source, &expected);
        assert_sites(Syntax::Java, &format!("class A {{ {source} }}"), &expected);
    }

    #[test]
    fn a_type_or_a_constant_is_copied_with_its_scope() {
        for (block, mutated) in [
            ("{ long long s; g(s); }", "int s"),
            ("{ const int n = 3; }", "n = 4"),
            ("{ static int n = 3; }", "n = 4"),
            ("{ auto n = 3LL; }", "n = 3;"),
            ("{ int a[3]; }", "a[4]"),
            ("{ bitset<3> b; }", "<4>"),
            ("{ TWO(3); }", "TWO(4)"),
            ("{ rep(i, 3) x++; }", "rep(i, 4)"),
        ] {
            let source = format!("#define TWO(x) g(x); g(x)\nvoid f() {block}");
            assert_sites(Syntax::Cpp, &source, &[(mutated, Some(block))]);
        }
        for (statement, mutated) in [
            ("switch (x) { case 3: g(); }", "case 4"),
            ("if constexpr (N > 3) g();", "N > 4"),
            ("if (int x = g(3)) h(x);", "g(4)"),
        ] {
            assert_sites(Syntax::Cpp, &format!("void f() {{ {statement} }}"), &[(mutated, Some(statement))]);
        }
    }

    #[test]
    fn globals_signatures_labels_and_constant_functions_have_no_site() {
        let source = "int a[3];\nconstexpr int g() { return 5; }\nlong f() { int b[7]; again: goto again; }";
        assert_sites(Syntax::Cpp, source, &[("a[4]", None), ("return 6", None), ("int f", None), ("b[8]", None)]);
    }

    #[test]
    fn an_order_of_iterators_has_no_site() {
        let expected = [("it < s", None), ("if (1)", Some("(it != s.end())"))];
        assert_sites(Syntax::Cpp, "void f() { if (it != s.end()) g(); }", &expected);
    }

    #[test]
    fn a_change_that_java_may_reject_for_its_flow_has_no_site() {
        let source = "class A { static final boolean on = true; void f() { int x; x = 1;
            while (true) { if (a) break; } while (on && b) { if (c) break; }
            try { read(); } catch (IOException e) {} } }";
        let expected = [
            ("on = false", None),
            ("int x; ;", None),
            ("while (false)", None),
            ("if (a) ;", None),
            ("while (on)", None),
            ("try { ; }", None),
            ("while (b)", Some("(on && b)")),
            ("if (c) ;", Some("break;")),
        ];
        assert_sites(Syntax::Java, source, &expected);
    }
}
