//! The languages that have a grammar, and what every reader of their syntax trees needs.

use std::path::Path;
use tree_sitter::{Node, Parser, Tree};

/// The languages that can be mutated, cheapest to build first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Syntax {
    Python,
    C,
    Rust,
    Cpp,
    Java,
}

impl Syntax {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "py" | "py3" => Self::Python,
            "c" => Self::C,
            "rs" => Self::Rust,
            "cpp" | "cc" | "cxx" | "c++" | "C" => Self::Cpp,
            "java" => Self::Java,
            _ => return None,
        })
    }

    /// The relative cost of building a mutant in this language.
    pub fn cost(self) -> u32 {
        match self {
            Self::Python | Self::C | Self::Cpp => 1,
            Self::Java => 2,
            Self::Rust => 4,
        }
    }

    /// Any text has a tree. What the grammar cannot read is kept in error nodes.
    pub fn parse(self, source: &str) -> Tree {
        let grammar = match self {
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).expect("the grammars are built with this tree-sitter");
        parser.parse(source, None).expect("the parser has a language, and nothing cancels it")
    }
}

/// Visits each named node before its children, and the last child first. `visit` returns whether to visit the node's
/// children. This does not recurse, because a source may be nested to any depth.
pub fn walk<'tree>(tree: &'tree Tree, mut visit: impl FnMut(Node<'tree>) -> bool) {
    let mut cursor = tree.walk();
    let mut waiting = vec![tree.root_node()];
    while let Some(node) = waiting.pop() {
        if visit(node) {
            waiting.extend(node.named_children(&mut cursor));
        }
    }
}

pub fn text_of<'a>(node: Node, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// The text of one of a node's fields, which is empty if the node lacks it.
pub fn field_text<'a>(node: Node, field: &str, source: &'a str) -> &'a str {
    node.child_by_field_name(field).map_or("", |child| text_of(child, source))
}

pub fn is_field_of_parent(node: Node, field: &str) -> bool {
    node.parent().is_some_and(|parent| parent.child_by_field_name(field) == Some(node))
}

/// The named children of a node, without its comments.
pub fn operands(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// The node itself, then its parent, and so on up to the root.
pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), Node::parent)
}

/// Python's docstrings are comments, although its grammar has them as statements.
pub fn is_docstring(node: Node) -> bool {
    node.kind() == "expression_statement" && node.named_child(0).is_some_and(|child| child.kind() == "string")
}

pub fn is_loop(node: Node) -> bool {
    matches!(
        node.kind(),
        "for_statement" | "while_statement" | "do_statement" | "for_range_loop" | "enhanced_for_statement"
    )
}

/// Whether one of `modifiers` comes before the name in a declaration or a function.
pub fn has_modifier(node: Node, modifiers: &[&str], source: &str) -> bool {
    let Some(name) = node.child_by_field_name("declarator") else { return false };
    words(&source[node.start_byte()..name.start_byte()]).any(|word| modifiers.contains(&word))
}

/// The names, keywords and numbers of some code.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}
