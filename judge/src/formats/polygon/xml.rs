//! Queries on an XML document, with errors that name the line.

use crate::error::FileError;
use roxmltree::{Document, Node};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    file: &'a Path,
}

/// Refuses a document type definition, and so any entities but the standard ones.
pub fn parse<'a>(text: &'a str, file: &Path) -> Result<Document<'a>, FileError> {
    Document::parse(text).map_err(|error| {
        FileError::new(file, format!("is not valid XML: {error}")).at_line(Some(error.pos().row.into()))
    })
}

impl<'a> Element<'a> {
    pub fn root(document: &'a Document<'a>, file: &'a Path) -> Self {
        Self { node: document.root_element(), file }
    }

    pub fn error(self, message: impl Into<String>) -> FileError {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        FileError::new(self.file, message).at_line(Some(line.into()))
    }

    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn attribute_names(self) -> impl Iterator<Item = &'a str> {
        self.node.attributes().map(|attribute| attribute.name())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.node.descendants().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// An attribute that is present and not empty.
    pub fn get(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn require(self, name: &str) -> Result<&'a str, FileError> {
        self.get(name).ok_or_else(|| self.error(format!("<{}> has no `{name}`", self.node.tag_name().name())))
    }

    /// The elements at a path such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let nodes = path.split('/').fold(vec![self.node], |found, name| {
            found.into_iter().flat_map(|node| node.children()).filter(|child| child.has_tag_name(name)).collect()
        });
        nodes.into_iter().map(|node| Self { node, ..self }).collect()
    }

    pub fn find(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn child(self, path: &str) -> Result<Self, FileError> {
        self.find(path).ok_or_else(|| self.error(format!("<{}> has no <{path}>", self.node.tag_name().name())))
    }
}
