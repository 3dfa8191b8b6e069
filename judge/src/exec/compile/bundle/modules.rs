//! Puts the files of a Rust crate's modules into its root file.

use super::syntax::{Edit, attributes, edited, is_before_item};
use crate::exec::compile::access::Access;
use crate::exec::compile::{BuildError, unreadable};
use crate::mutation::{Syntax, ancestors, field_text, text_of};
use crate::text::decode;
use std::path::{Path, PathBuf};
use tree_sitter::Node;

const MAX_DEPTH: usize = 32;
const MAX_FILES: usize = 10_000;

pub struct Modules<'a> {
    access: &'a Access<'a>,
    /// Those that have been read so far.
    pub files: Vec<PathBuf>,
}

/// One file of a crate.
struct File<'a> {
    path: &'a Path,
    code: &'a str,
    /// Where the files of its modules are.
    folder: &'a Path,
    depth: usize,
}

impl<'a> Modules<'a> {
    pub fn new(access: &'a Access<'a>) -> Self {
        Self { access, files: Vec::new() }
    }

    /// The whole crate, without its tests.
    pub fn inline(&mut self, root: &Path) -> Result<String, BuildError> {
        self.read(root, &root.with_file_name(""), 0)
    }

    fn read(&mut self, path: &Path, folder: &Path, depth: usize) -> Result<String, BuildError> {
        if depth > MAX_DEPTH || self.files.len() >= MAX_FILES {
            return Err(unreadable(path, &format!("there may be {MAX_FILES} modules, nested {MAX_DEPTH} deep")));
        }
        self.access.check(path)?;
        let bytes = std::fs::read(path).map_err(|error| unreadable(path, &error))?;
        let code = decode(path, &bytes).map_err(|error| BuildError::Unavailable(error.to_string()))?;
        self.files.push(path.to_owned());
        let file = File { path, code: &code, folder, depth };
        edited(&code, &Syntax::Rust.parse(&code), |node| match node.kind() {
            "attribute_item" => Ok(file.without_attribute(node)),
            "mod_item" if node.child_by_field_name("body").is_none() => self.module(&file, node),
            "macro_invocation" if file.field(node, "macro") == "include" => self.inclusion(&file, node),
            _ => Ok(None),
        })
    }

    /// A module with no file stays as it is, since a `cfg` may leave it out.
    fn module(&mut self, file: &File, item: Node<'_>) -> Result<Option<Edit>, BuildError> {
        let around =
            ancestors(item).skip(1).filter(|node| node.kind() == "mod_item").map(|node| file.field(node, "name"));
        let around: Vec<_> = around.collect();
        let folder = around.iter().rev().fold(file.folder.to_owned(), |folder, name| folder.join(name));
        let mut own_folder = folder.join(file.field(item, "name").trim_start_matches("r#"));
        let path = match attributes(item).find(|attribute| file.is_path_attribute(*attribute)) {
            Some(attribute) => {
                let base = if around.is_empty() { file.path.with_file_name("") } else { folder };
                let path = base.join(file.quoted_text(attribute));
                own_folder = path.with_file_name("");
                path
            }
            None => {
                Some(own_folder.with_extension("rs")).filter(|it| it.is_file()).unwrap_or(own_folder.join("mod.rs"))
            }
        };
        if !path.is_file() {
            return Ok(None);
        }
        let (head, body) = (file.text(item).trim_end_matches(';'), self.read(&path, &own_folder, file.depth + 1)?);
        Ok(Some(Edit::new(item.byte_range(), format!("{head} {{\n{}\n}}", body.trim_end()))))
    }

    fn inclusion(&mut self, file: &File, call: Node<'_>) -> Result<Option<Edit>, BuildError> {
        let path = file.path.with_file_name("").join(file.quoted_text(call));
        if !path.is_file() {
            return Ok(None);
        }
        let body = self.read(&path, &path.with_file_name(""), file.depth + 1)?;
        // Items need no semicolon after them, as the call did.
        let holder = ancestors(call).skip(1).find(|node| node.kind() != "expression_statement");
        let has_items = holder.is_some_and(|node| ["source_file", "declaration_list"].contains(&node.kind()));
        let end = call.end_byte() + usize::from(has_items && file.code[call.end_byte()..].starts_with(';'));
        Ok(Some(Edit::new(call.start_byte()..end, format!("{}\n", body.trim_end()))))
    }
}

impl File<'_> {
    fn text(&self, node: Node<'_>) -> &str {
        text_of(node, self.code)
    }

    fn field(&self, node: Node<'_>, name: &str) -> &str {
        field_text(node, name, self.code)
    }

    fn quoted_text(&self, node: Node<'_>) -> &str {
        self.text(node).split('"').nth(1).unwrap_or_default()
    }

    fn is_path_attribute(&self, node: Node<'_>) -> bool {
        self.text(node).replace(' ', "").starts_with("#[path=")
    }

    /// Removes a `#[path]`, or else an item that is only for tests, from the first of its attributes on.
    fn without_attribute(&self, attribute: Node<'_>) -> Option<Edit> {
        let following = || std::iter::successors(Some(attribute), Node::next_sibling);
        let item = following().find(|node| !is_before_item(node))?;
        let is_for_tests = following().take_while(is_before_item).any(|node| self.text(node) == "#[cfg(test)]");
        if is_for_tests && item.kind() == "mod_item" {
            return Some(Edit::new(attribute.start_byte()..item.end_byte(), ""));
        }
        let is_inlined = self.is_path_attribute(attribute) && item.child_by_field_name("body").is_none();
        is_inlined.then(|| Edit::new(attribute.byte_range(), ""))
    }
}
