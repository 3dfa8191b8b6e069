//! Changes the paths in Rust crates, so that each library can be a module at the root of the binary.
//!
//! An exported macro always lands at the root of a crate. So it gets a name that cannot clash there, and its library's module
//! offers it under the old one.

use super::syntax::{Edit, attributes, edited, nodes};
use crate::exec::compile::BuildError;
use crate::mutation::{Syntax, text_of};
use tree_sitter::Node;

pub struct Library {
    /// What paths call it.
    pub name: String,
    pub code: String,
}

/// The binary, followed by the libraries.
pub fn merge(binary: &str, libraries: &[Library]) -> Result<String, BuildError> {
    let macros: Vec<_> = libraries.iter().map(|library| exported_macros(&library.code)).collect();
    let mut merged = Mover { code: binary, libraries, macros: &macros, own: None }.moved()?;
    for (index, Library { name, code }) in libraries.iter().enumerate() {
        let mut body = Mover { code, libraries, macros: &macros, own: Some(index) }.moved()?;
        body.extend(macros[index].iter().map(|own| format!("\npub use crate::{} as {own};", macro_name(name, own))));
        merged += &format!("\n#[allow(unused)]\nmod {name} {{\n{}\n}}\n", body.trim());
    }
    Ok(merged)
}

fn macro_name(library: &str, name: &str) -> String {
    format!("__{library}_{name}")
}

fn exported_macros(code: &str) -> Vec<String> {
    let tree = Syntax::Rust.parse(code);
    let exported =
        nodes(&tree).filter(|node| node.kind() == "macro_definition" && has_attribute(*node, "#[macro_export", code));
    let mut names = Vec::from_iter(
        exported.filter_map(|node| node.child_by_field_name("name")).map(|name| code[name.byte_range()].to_owned()),
    );
    names.sort();
    names.dedup();
    names
}

fn has_attribute(item: Node<'_>, start: &str, code: &str) -> bool {
    attributes(item).any(|attribute| text_of(attribute, code).starts_with(start))
}

/// For one crate.
struct Mover<'a> {
    code: &'a str,
    libraries: &'a [Library],
    /// The exported macros of each library.
    macros: &'a [Vec<String>],
    /// Which library this crate is.
    own: Option<usize>,
}

impl Mover<'_> {
    fn moved(&self) -> Result<String, BuildError> {
        let tree = Syntax::Rust.parse(self.code);
        let has_macro_use = |node: &Node| has_attribute(*node, "#[macro_use", self.code);
        let used = nodes(&tree).filter(|node| node.kind() == "extern_crate_declaration").filter(has_macro_use);
        let macro_sources = Vec::from_iter(used.filter_map(|node| self.declared_library(node)).chain(self.own));
        edited(self.code, &tree, |node| {
            let text = match node.kind() {
                // The examples in a library's documentation would only take up room.
                "line_comment" if self.own.is_some() && node.child_by_field_name("doc").is_some() => {
                    Some(String::new())
                }
                "extern_crate_declaration" => self.declared_library(node).map(|library| {
                    let alias = node.child_by_field_name("alias").map_or("_", |alias| &self.code[alias.byte_range()]);
                    format!("#[allow(unused)] use crate::{} as {alias};", self.libraries[library].name)
                }),
                _ if node.child_count() == 0 => self.moved_word(node, &macro_sources),
                _ => None,
            };
            Ok(text.map(|text| Edit::new(node.byte_range(), text)))
        })
    }

    fn other_library(&self, name: &str) -> Option<usize> {
        self.libraries.iter().position(|library| library.name == name).filter(|index| Some(*index) != self.own)
    }

    fn declared_library(&self, extern_crate: Node<'_>) -> Option<usize> {
        self.other_library(&self.code[extern_crate.child_by_field_name("name")?.byte_range()])
    }

    /// The new text of a word. The macros of the libraries in `macro_sources` need no path.
    fn moved_word(&self, node: Node<'_>, macro_sources: &[usize]) -> Option<String> {
        let word = &self.code[node.byte_range()];
        let (before, after) = (self.code[..node.start_byte()].trim_end(), &self.code[node.end_byte()..]);
        if before.ends_with("::") {
            return None;
        }
        let exporter = macro_sources.iter().find(|&&library| self.macros[library].iter().any(|own| own == word));
        if let Some(name) = exporter.map(|&library| macro_name(&self.libraries[library].name, word)) {
            if before.ends_with("macro_rules!") {
                return Some(name);
            } else if after.starts_with('!') && !after.starts_with("!=") {
                return Some(format!("crate::{name}"));
            }
        }
        let starts_path = after.starts_with("::") || (before.ends_with("use") && after.starts_with(" as "));
        match word {
            _ if !starts_path => None,
            "crate" | "$crate" => self.own.map(|own| format!("{word}::{}", self.libraries[own].name)),
            _ => self.other_library(word).map(|_| format!("crate::{word}")),
        }
    }
}
