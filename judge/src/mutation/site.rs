//! Finds the code around a change that can be copied, so that the copy and the original can be chosen at run time.
//!
//! A copy of a whole statement or block means what it would mean alone, whatever types or constants change in it. A
//! condition or a number's initial value is smaller, and is used where its result has a known type.

use super::change::Change;
use super::syntax::Syntax;
use regex::Regex;
use std::collections::HashSet;
use std::ops::Range;
use tree_sitter::Node;

const BLOCKS: &[&str] = &["compound_statement", "block"];
const LOOPS: &[&str] =
    &["for_statement", "while_statement", "do_statement", "for_range_loop", "enhanced_for_statement"];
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
const NUMBERS: &[&str] = &["int", "long", "long long", "ll", "unsigned", "size_t", "int64_t", "double", "long double"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form<'a> {
    Statement,
    Condition,
    /// The initial value of a variable of this type.
    Number(&'a str),
}

#[derive(Clone, Debug)]
pub struct Site<'a> {
    pub span: Range<usize>,
    pub form: Form<'a>,
    /// The outermost function around it.
    pub function: Range<usize>,
}

/// The smallest site of each change that has one.
pub fn sites<'a>(syntax: Syntax, source: &'a str, changes: &'a [Change]) -> Vec<(&'a Change, Site<'a>)> {
    // Copies move the lines, and would be counted.
    let sees_copies = ["__LINE__", "__COUNTER__"].iter().any(|name| source.contains(name));
    if sees_copies || matches!(syntax, Syntax::Python | Syntax::Rust) {
        return Vec::new();
    }
    let tree = syntax.parse(source);
    let finder = Finder::new(syntax, source, tree.root_node());
    let site = |change: &'a Change| {
        let node = tree.root_node().descendant_for_byte_range(change.span.start, change.span.end)?;
        Some((change, finder.site(change, node)?))
    };
    changes.iter().filter_map(site).collect()
}

struct Finder<'a> {
    syntax: Syntax,
    source: &'a str,
    /// Macros that may expand to several statements, or to a part of one.
    statement_macros: HashSet<&'a str>,
    /// Where the labels and preprocessor directives of C and C++ start. They cannot be repeated.
    unique: Vec<usize>,
    /// Java's `final` variables.
    finals: HashSet<&'a str>,
    /// Java's variables that must be assigned after their declaration.
    unassigned: HashSet<&'a str>,
}

impl<'a> Finder<'a> {
    fn new(syntax: Syntax, source: &'a str, root: Node) -> Self {
        let (statement_macros, unique, finals, unassigned) = Default::default();
        let mut finder = Self { syntax, source, statement_macros, unique, finals, unassigned };
        let define = Regex::new(r"#\s*define\s+(\w+)((?:\\\r?\n|.)*)").expect("the pattern is valid");
        for (_, [name, body]) in define.captures_iter(source).map(|found| found.extract()) {
            if body.contains([';', '{', '}']) || words(body).any(|word| finder.statement_macros.contains(word)) {
                finder.statement_macros.insert(name);
            }
        }
        let mut nodes = vec![root];
        while let Some(node) = nodes.pop() {
            finder.note(node);
            nodes.extend(node.named_children(&mut node.walk()));
        }
        finder
    }

    fn note(&mut self, node: Node) {
        if node.kind().starts_with("preproc_") || (node.kind() == "labeled_statement" && self.syntax != Syntax::Java) {
            self.unique.push(node.start_byte());
        } else if let ("variable_declarator", Some(declaration)) = (node.kind(), node.parent()) {
            let (name, is_final) = (self.field(node, "name"), self.is_final(declaration));
            if is_final {
                self.finals.insert(name);
            }
            if self.field(node, "value").is_empty() && (is_final || declaration.kind() != "field_declaration") {
                self.unassigned.insert(name);
            }
        }
    }

    fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |child| self.text(child))
    }

    /// Whether one of `wanted` comes before the name in a declaration or a function.
    fn is_declared(&self, node: Node, wanted: &[&str]) -> bool {
        let name = node.child_by_field_name("declarator");
        name.is_some_and(|name| {
            words(&self.source[node.start_byte()..name.start_byte()]).any(|it| wanted.contains(&it))
        })
    }

    fn is_final(&self, node: Node) -> bool {
        node.kind() == "constant_declaration" || self.is_declared(node, &["final"])
    }

    fn site(&self, change: &Change, node: Node) -> Option<Site<'a>> {
        let function = ancestors(node).filter(|it| FUNCTIONS.contains(&it.kind())).last()?;
        let runs_in_compiler =
            |it: Node| it.kind() == "function_definition" && self.is_declared(it, &["constexpr", "consteval"]);
        if ancestors(node).any(runs_in_compiler) || (self.syntax == Syntax::Java && self.affects_flow(change, node)) {
            return None;
        }
        // A set's iterators have no order, and GCC's message about that is so long that it hides the other errors.
        let is_end = |it: Node| ["end()", "begin()"].iter().any(|call| self.text(it).ends_with(call));
        if matches!(node.kind(), "==" | "!=") && node.next_sibling().is_some_and(is_end) {
            return None;
        }
        let mut inside = ancestors(node).take_while(|it| *it != function);
        inside
            .find_map(|it| Some(Site { span: it.byte_range(), form: self.form(it)?, function: function.byte_range() }))
    }

    fn form(&self, node: Node) -> Option<Form<'a>> {
        let (kind, parent) = (node.kind(), node.parent()?);
        let is_field = |name| parent.child_by_field_name(name) == Some(node);
        if self.unique.iter().any(|at| node.byte_range().contains(at)) {
            return None;
        }
        if BLOCKS.contains(&kind) {
            return (parent.kind() != "switch_statement").then_some(Form::Statement);
        }
        // Only braces show where code ends if the parser is confused, as it is by `rep(i, n) x++;`.
        let is_unclear = node.has_error() || parent.is_error() || node.prev_sibling().is_some_and(|it| it.is_error());
        // `instanceof` may declare a variable for the code after it.
        if is_unclear || words(self.text(node)).any(|it| it == "instanceof" || self.statement_macros.contains(it)) {
            None
        } else if LOOPS.contains(&kind) || OTHER_STATEMENTS.contains(&kind) {
            let is_labelled_loop = parent.kind() == "labeled_statement" && LOOPS.contains(&kind);
            (!is_labelled_loop && !matches!(parent.kind(), "init_statement" | "switch_rule")).then_some(Form::Statement)
        } else if is_field("condition") && (parent.kind() == "if_statement" || LOOPS.contains(&parent.kind())) {
            let declares = node.named_child(0).is_some_and(|it| matches!(it.kind(), "init_statement" | "declaration"));
            let is_constant = node.prev_sibling().is_some_and(|it| it.kind() == "constexpr");
            (!declares && !is_constant).then_some(Form::Condition)
        } else if is_field("value") && !matches!(kind, "initializer_list" | "argument_list") {
            self.number_type(parent).map(Form::Number)
        } else {
            None
        }
    }

    /// The type of a declarator such as the `x = 1` of `int x = 1`, unless it is a constant, an array or a pointer.
    fn number_type(&self, declarator: Node) -> Option<&'a str> {
        let declaration = declarator.parent()?;
        let is_plain = matches!(declaration.kind(), "declaration" | "local_variable_declaration")
            && declarator.child(0)?.kind() == "identifier"
            && declarator.child(1)?.kind() == "="
            && !self.is_declared(declaration, &["const", "constexpr", "constinit", "static", "thread_local"]);
        Some(self.field(declaration, "type")).filter(|name| is_plain && NUMBERS.contains(name))
    }

    /// Java rejects unreachable code, a `catch` that nothing throws to, and a variable that may have no value. Beside
    /// the original, a mutant would escape the first two checks, and fail the third on some other line.
    fn affects_flow(&self, change: &Change, node: Node) -> bool {
        let is_loop = |it: &Node| LOOPS.contains(&it.kind());
        let makes_loop_constant = |it: Node| {
            let condition = it.child_by_field_name("condition").map(|it| it.byte_range());
            let around = condition.filter(|it| it.start <= change.span.start && change.span.end <= it.end);
            around.is_some_and(|span| self.may_be_constant(&change.apply_within(self.source, span)))
        };
        if ancestors(node).any(|it| self.is_final(it)) || ancestors(node).filter(is_loop).any(makes_loop_constant) {
            return true;
        }
        if !change.kind.starts_with("dropped") {
            return false;
        }
        let dropped = &self.source[change.span.clone()];
        if matches!(node.kind(), "break_statement" | "continue_statement") {
            let target = ancestors(node).find(|it| is_loop(it) || it.kind() == "switch_block");
            let can_end = target.is_some_and(|it| match it.kind() {
                "for_statement" | "while_statement" => {
                    node.kind() == "continue_statement" || !self.may_be_constant(self.field(it, "condition"))
                }
                kind => kind == "enhanced_for_statement",
            });
            return !can_end || node.named_child_count() > 0;
        }
        let assigned = dropped.split_once('=').and_then(|(left, _)| left.trim_end().rsplit(['.', '(']).next());
        assigned.is_some_and(|name| self.unassigned.contains(name))
            || (dropped.contains('(') && ancestors(node).any(|it| it.kind().starts_with("try_")))
    }

    /// A capitalised name may be another class's constant.
    fn may_be_constant(&self, condition: &str) -> bool {
        let is_variable = |word: &str| {
            word.starts_with(char::is_lowercase) && !matches!(word, "true" | "false") && !self.finals.contains(word)
        };
        !words(condition).any(is_variable)
    }
}

/// Starts with the node itself.
fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), Node::parent)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

#[cfg(test)]
mod tests {
    use super::super::mutate;
    use super::*;

    /// Each row has a part of the mutated source, and the code that is copied for it.
    #[track_caller]
    fn assert_sites(syntax: Syntax, source: &str, expected: &[(&str, Option<&str>)]) {
        let changes = mutate::changes(syntax, source);
        let sites = sites(syntax, source, &changes);
        for (mutated, copied) in expected {
            let change = changes.iter().find(|change| change.apply(source).contains(mutated)).expect(mutated);
            let site = sites.iter().find(|(other, _)| *other == change);
            assert_eq!(site.map(|(_, site)| &source[site.span.clone()]), *copied, "{mutated}");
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
