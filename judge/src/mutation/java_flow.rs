//! Finds the changes that Java's compiler may reject for their control flow, so that they are built alone.
//!
//! Java rejects unreachable code, a `catch` that nothing throws to, and a variable that may have no value. Beside the
//! original, a mutant would escape the first two checks, and fail the third on some other line.

use super::change::Change;
use super::syntax::{ancestors, field_text, has_modifier, is_loop, walk, words};
use std::collections::HashSet;
use tree_sitter::{Node, Tree};

pub struct JavaFlow<'a> {
    source: &'a str,
    final_variables: HashSet<&'a str>,
    /// The variables that are declared without a value, and must be assigned before they are read.
    unassigned_variables: HashSet<&'a str>,
}

impl<'a> JavaFlow<'a> {
    pub fn new(source: &'a str, tree: &Tree) -> Self {
        let mut flow = Self { source, final_variables: HashSet::new(), unassigned_variables: HashSet::new() };
        walk(tree, |node| {
            if node.kind() == "variable_declarator"
                && let Some(declaration) = node.parent()
            {
                flow.add_variable(node, declaration);
            }
            true
        });
        flow
    }

    fn add_variable(&mut self, declarator: Node, declaration: Node) {
        let name = field_text(declarator, "name", self.source);
        let is_final = self.is_final(declaration);
        if is_final {
            self.final_variables.insert(name);
        }
        let has_default_value = declaration.kind() == "field_declaration" && !is_final;
        if field_text(declarator, "value", self.source).is_empty() && !has_default_value {
            self.unassigned_variables.insert(name);
        }
    }

    /// Whether a change may alter what the compiler concludes. `node` is the smallest node around the change.
    pub fn is_affected_by(&self, change: &Change, node: Node) -> bool {
        let changes_a_constant = ancestors(node).any(|outer| self.is_final(outer));
        let makes_a_loop_constant = ancestors(node).any(|outer| is_loop(outer) && self.makes_constant(change, outer));
        changes_a_constant || makes_a_loop_constant || (change.kind.starts_with("dropped") && self.needs(change, node))
    }

    fn is_final(&self, node: Node) -> bool {
        node.kind() == "constant_declaration" || has_modifier(node, &["final"], self.source)
    }

    /// Whether the change is in a loop's condition, and may leave a constant there.
    fn makes_constant(&self, change: &Change, loop_node: Node) -> bool {
        let Some(condition) = loop_node.child_by_field_name("condition") else { return false };
        let span = condition.byte_range();
        let is_inside = span.start <= change.span.start && change.span.end <= span.end;
        is_inside && self.may_be_constant(&change.apply_within(self.source, span))
    }

    /// Whether the compiler may need the code that a change drops.
    fn needs(&self, change: &Change, node: Node) -> bool {
        if matches!(node.kind(), "break_statement" | "continue_statement") {
            let has_label = node.named_child_count() > 0;
            return has_label || !self.loop_ends_without(node);
        }
        let dropped = &self.source[change.span.clone()];
        let assigned = dropped.split_once('=').and_then(|(target, _)| target.trim_end().rsplit(['.', '(']).next());
        let may_be_first_assignment = assigned.is_some_and(|name| self.unassigned_variables.contains(name));
        let may_throw = dropped.contains('(') && ancestors(node).any(|outer| outer.kind().starts_with("try_"));
        may_be_first_assignment || may_throw
    }

    /// Whether `jump` belongs to a loop whose end is just as reachable without it.
    fn loop_ends_without(&self, jump: Node) -> bool {
        let target = ancestors(jump).find(|outer| is_loop(*outer) || outer.kind() == "switch_block");
        target.is_some_and(|target| match target.kind() {
            "for_statement" | "while_statement" => {
                jump.kind() == "continue_statement"
                    || !self.may_be_constant(field_text(target, "condition", self.source))
            }
            "enhanced_for_statement" => true,
            _ => false,
        })
    }

    fn may_be_constant(&self, condition: &str) -> bool {
        // A capitalised name may be another class's constant.
        let is_variable = |word: &str| {
            word.starts_with(char::is_lowercase)
                && !matches!(word, "true" | "false")
                && !self.final_variables.contains(word)
        };
        !words(condition).any(is_variable)
    }
}
