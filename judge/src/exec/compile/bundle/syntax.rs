//! Parses a source, and replaces some of its nodes.

use crate::exec::compile::BuildError;
use std::ops::Range;
use tree_sitter::{Language, Node, Parser, Tree};

pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }
}

pub fn parse(code: &str, language: impl Into<Language>) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(&language.into()).expect("a grammar of this version");
    parser.parse(code, None).expect("parsing has no time limit")
}

/// In the order of the source, each before its children.
pub fn nodes(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![tree.root_node()];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        let children: Vec<_> = node.children(&mut node.walk()).collect();
        pending.extend(children.into_iter().rev());
        Some(node)
    })
}

pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

/// The code with the edits that `edit_of` gives. It is not asked about a node that an earlier edit has covered.
pub fn edited(
    code: &str,
    tree: &Tree,
    mut edit_of: impl FnMut(Node<'_>) -> Result<Option<Edit>, BuildError>,
) -> Result<String, BuildError> {
    let (mut result, mut copied) = (String::new(), 0);
    for node in nodes(tree) {
        if node.start_byte() >= copied
            && let Some(Edit { range, text }) = edit_of(node)?
        {
            result.extend([&code[copied..range.start], &text]);
            copied = range.end;
        }
    }
    Ok(result + &code[copied..])
}
