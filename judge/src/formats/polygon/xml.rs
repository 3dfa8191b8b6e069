//! XML as a small tree with line numbers. Entities that a document defines are never expanded.

use crate::formats::{Error, paths};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::path::Path;
use std::rc::Rc;

/// `problem.xml` has a line for each test.
const MAX_BYTES: u64 = 16 * paths::MANIFEST_SIZE;
const MAX_DEPTH: usize = 32;

pub struct Element {
    pub name: String,
    pub text: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
    file: Rc<Path>,
    line: u64,
}

pub fn read(path: &Path) -> Result<Element, Error> {
    let text = paths::read_text(path, MAX_BYTES)?;
    let file: Rc<Path> = path.into();
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    loop {
        let position = (reader.buffer_position() as usize).clamp(counted, text.len());
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..position]).count() as u64;
        counted = position;
        let invalid = |why: String| Error::new(path, format!("is not valid XML: {why}")).at_line(Some(line));
        match reader.read_event().map_err(|error| invalid(error.to_string()))? {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(Error::new(path, format!("is nested more than {MAX_DEPTH} deep")).at_line(Some(line)));
            }
            Event::Start(tag) => {
                let (name, attributes) = (tag.name().0.to_owned(), attributes(&tag).map_err(invalid)?);
                open.push(Element {
                    name,
                    text: String::new(),
                    attributes,
                    children: Vec::new(),
                    file: file.clone(),
                    line,
                });
            }
            Event::Text(text) => {
                open.last_mut().into_iter().for_each(|element| element.text += text.xml10_content().trim())
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(element), Some(parent)) => parent.children.push(element),
                (root, _) => return root.ok_or_else(|| invalid("an element ends that never began".to_owned())),
            },
            Event::Eof => return Err(invalid("it ends too early".to_owned())),
            _ => {}
        }
    }
}

fn attributes(tag: &BytesStart) -> Result<Vec<(String, String)>, String> {
    let pairs = tag.attributes().take(100).map(|attribute| {
        let attribute = attribute.map_err(|error| error.to_string())?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| error.to_string())?;
        Ok((attribute.key.0.to_owned(), value.into_owned()))
    });
    pairs.collect()
}

impl Element {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(&self.file, message).at_line(Some(self.line))
    }

    /// An attribute that is there and is not empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, value)| key == name && !value.is_empty()).map(|(_, value)| value.as_str())
    }

    pub fn need(&self, name: &str) -> Result<&str, Error> {
        self.get(name).ok_or_else(|| self.error(format!("<{}> has no `{name}`", self.name)))
    }

    /// The elements at a path such as `tests/test`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |found, name| {
            found.into_iter().flat_map(|element| &element.children).filter(|child| child.name == name).collect()
        })
    }

    pub fn find(&self, path: &str) -> Option<&Self> {
        self.all(path).first().copied()
    }

    pub fn child(&self, path: &str) -> Result<&Self, Error> {
        self.find(path).ok_or_else(|| self.error(format!("<{}> has no <{path}>", self.name)))
    }
}
