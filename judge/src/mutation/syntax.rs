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
    pub(super) fn parse(self, source: &str) -> Tree {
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
