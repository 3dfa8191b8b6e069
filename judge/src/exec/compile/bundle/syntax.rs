//! Walks a syntax tree in the order of its source, and replaces some of its nodes.

use crate::exec::compile::BuildError;
use std::ops::Range;
use tree_sitter::{Node, Tree};

pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }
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

/// In Rust, an item's attributes and the comments among them are its earlier siblings.
pub fn is_before_item(node: &Node<'_>) -> bool {
    node.kind() == "attribute_item" || node.is_extra()
}

/// Those of a Rust item, from the nearest.
pub fn attributes(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(item.prev_sibling(), Node::prev_sibling).take_while(is_before_item)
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
