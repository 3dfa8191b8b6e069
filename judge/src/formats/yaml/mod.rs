//! YAML as a tree of text with line numbers. Scalars keep their spelling: `1e-6` and `007` become arguments as written.
//!
//! A value remembers whether it has been read, so that every key that had no effect can be reported afterwards.

mod write;

pub use write::{as_key, flow_text};

use super::messages::with_lookalike;
use super::paths::{self, MANIFEST_SIZE};
use crate::error::FileError;
use crate::model::{Code, Package, nearest};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StructureStyle};
use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

const MAX_DEPTH: usize = 32;
/// Counted after aliases are expanded.
const MAX_NODES: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Node {
    /// The key of this value in its parent map.
    pub key: Rc<str>,
    file: Rc<Path>,
    line: u64,
    value: Value,
    style: Style,
    is_read: Rc<Cell<bool>>,
    /// The line of an earlier entry of its map with the same key, which was dropped.
    replaces: Option<u64>,
}

/// The keys of one kind of file, at any depth, with spaces between them.
pub struct Keys {
    /// Those that have an effect in the right place.
    pub used: &'static str,
    /// Those that need not be read.
    pub harmless: &'static str,
}

#[derive(Clone, Debug)]
enum Value {
    Null,
    Text(Rc<str>),
    List(Rc<[Node]>),
    Map(Rc<[Node]>),
}

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    Plain,
    SingleQuoted,
    Literal,
    /// A list or a map in brackets.
    Flow,
    Other,
}

/// Reads a file's top-level map, after substituting `constants`. A missing or empty file gives an empty map.
pub fn read(path: &Path, constants: &BTreeMap<String, String>) -> Result<Node, FileError> {
    let text = if paths::present(path) { paths::read_text(path, MANIFEST_SIZE)? } else { String::new() };
    read_map(text, path, constants)
}

fn read_map(mut text: String, path: &Path, constants: &BTreeMap<String, String>) -> Result<Node, FileError> {
    for (name, value) in constants {
        let token = format!("{{{{{name}}}}}");
        if (text.len() + text.matches(&token).count() * value.len()) as u64 > 2 * MANIFEST_SIZE {
            return Err(FileError::new(path, "is too large after its constants are substituted"));
        }
        text = text.replace(&token, value);
    }
    let root = parse(&text, path.into())?;
    drop(root.entries()?);
    Ok(root)
}

/// The items of a file whose top level is a list.
pub fn read_list(path: &Path) -> Result<Vec<Node>, FileError> {
    Ok(parse(&paths::read_text(path, MANIFEST_SIZE)?, path.into())?.items().to_vec())
}

/// A list or map whose end has not been read yet.
struct Open {
    line: u64,
    style: Style,
    anchor: usize,
    nodes_before: usize,
    items: Vec<Node>,
}

fn parse(text: &str, file: Rc<Path>) -> Result<Node, FileError> {
    let name: Rc<str> = file.file_name().unwrap_or_default().to_string_lossy().into();
    let node = |line, value, style| Node {
        key: name.clone(),
        file: file.clone(),
        line,
        value,
        style,
        is_read: Rc::default(),
        replaces: None,
    };
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, (Value, Style, usize)> = HashMap::new();
    let (mut nodes, mut root) = (0, None);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let line = error.marker().line() as u64;
            let error = FileError::new(&file, format!("is not valid YAML: {}", error.info())).at_line(Some(line));
            // A line that is no `key: value` is noticed only on the next one.
            with_lookalike(error, text, [line, line.saturating_sub(1)])
        })?;
        let (mut line, mut nodes_before) = (span.start.line() as u64, nodes);
        let refuse = |why: String| FileError::new(&file, why).at_line(Some(span.start.line() as u64));
        let (value, style, anchor) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let style = match style {
                    ScalarStyle::Plain { .. } => Style::Plain,
                    ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
                    ScalarStyle::Literal { .. } => Style::Literal,
                    _ => Style::Other,
                };
                let null = style == Style::Plain && ["", "~", "null", "Null", "NULL"].contains(&&*value);
                (if null { Value::Null } else { Value::Text(value.as_ref().into()) }, style, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let (value, style, size) =
                    anchors.get(&anchor_id).ok_or_else(|| refuse("an alias contains itself".into()))?;
                nodes += size;
                (value.clone(), *style, 0)
            }
            Event::SequenceStart { anchor_id, style, .. } | Event::MappingStart { anchor_id, style, .. } => {
                if open.len() == MAX_DEPTH {
                    return Err(refuse(format!("is nested more than {MAX_DEPTH} levels deep")));
                }
                let style = if style == StructureStyle::Flow { Style::Flow } else { Style::Other };
                open.push(Open { line, style, anchor: anchor_id, nodes_before, items: Vec::new() });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(done) = open.pop() else { continue };
                (line, nodes_before) = (done.line, done.nodes_before);
                let is_map = matches!(event, Event::MappingEnd { .. });
                (if is_map { map(&done.items)? } else { Value::List(done.items.into()) }, done.style, done.anchor)
            }
            _ => continue,
        };
        nodes += 1;
        if nodes > MAX_NODES {
            return Err(refuse(format!("has more than {MAX_NODES} values once its aliases are expanded")));
        }
        if anchor != 0 {
            anchors.insert(anchor, (value.clone(), style, nodes - nodes_before));
        }
        match open.last_mut() {
            Some(parent) => parent.items.push(node(line, value, style)),
            None if matches!(value, Value::Null) => {}
            None if root.is_none() => root = Some(node(line, value, style)),
            None => {
                return Err(node(line, value, style)
                    .error("has a second YAML document")
                    .with_help("remove the `---` above it"));
            }
        }
    }
    Ok(root.unwrap_or_else(|| node(1, Value::Null, Style::Plain)))
}

/// Turns alternating keys and values into entries. Entries merged with `<<` come first, so the map's own override them.
fn map(items: &[Node]) -> Result<Value, FileError> {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    for [key, value] in items.as_chunks().0 {
        match &key.value {
            Value::Text(name) if &**name == "<<" => {
                for source in value.items().iter().rev() {
                    merged.extend(source.entries()?.cloned());
                }
            }
            Value::Text(name) => own.push(Node { key: name.clone(), line: key.line, ..value.clone() }),
            Value::Null => own.push(Node { key: "".into(), line: key.line, ..value.clone() }),
            _ => return Err(key.error("a key must be a word")),
        }
    }
    let mut lines = HashMap::new();
    own.iter_mut().for_each(|entry| entry.replaces = lines.insert(entry.key.clone(), entry.line));
    merged.append(&mut own);
    let last: HashMap<_, _> = merged.iter().enumerate().map(|(index, entry)| (entry.key.clone(), index)).collect();
    Ok(Value::Map(
        merged.into_iter().enumerate().filter(|(index, it)| last[&it.key] == *index).map(|it| it.1).collect(),
    ))
}

impl Node {
    pub fn error(&self, message: impl Into<String>) -> FileError {
        FileError::new(&self.file, message).at_line(Some(self.line))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// Whether it is written with no quotes, so that digits are a number.
    pub fn is_plain(&self) -> bool {
        self.style == Style::Plain
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// Reads `text` as a file of its own that starts at this value.
    pub fn read_nested(&self, text: &str, constants: &BTreeMap<String, String>) -> Result<Self, FileError> {
        let above = if self.style == Style::Flow { self.line - 1 } else { self.line };
        read_map("\n".repeat(above as usize) + text, &self.file, constants)
    }

    /// Counts the value and all inside it as read.
    pub fn skip(&self) {
        self.is_read.set(true);
        if let Value::Map(items) | Value::List(items) = &self.value {
            items.iter().for_each(Self::skip);
        }
    }

    /// A map's entries that have a value.
    pub fn entries(&self) -> Result<impl DoubleEndedIterator<Item = &Self>, FileError> {
        Ok(self.all_entries()?.iter().filter(|entry| !entry.is_null()))
    }

    pub fn all_entries(&self) -> Result<&[Self], FileError> {
        let entries = match &self.value {
            Value::Null => &[],
            Value::Map(entries) => &entries[..],
            _ => {
                let error = self.error(format!("`{}` must be a map of keys to values", self.key));
                return Err(error.with_help("write `key: value`, with a plain space after the colon"));
            }
        };
        self.is_read.set(true);
        Ok(entries)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().ok()?.rfind(|entry| &*entry.key == key)
    }

    /// The value of the first of these keys that is present.
    pub fn any(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// The items of a list, or else this value alone.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Like `items`, and the keys inside them are reported unless they are read.
    pub fn list(&self) -> &[Self] {
        self.is_read.set(true);
        self.items()
    }

    pub fn text(&self) -> Result<&str, FileError> {
        self.is_read.set(true);
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.error(format!("`{}` must be a single value", self.key))),
        }
    }

    pub fn parsed<T>(&self, parse: impl Fn(&str) -> Result<T, String>) -> Result<T, FileError> {
        parse(self.text()?).map_err(|why| self.error(format!("`{}`: {why}", self.key)))
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, FileError> {
        self.choose(self.text()?, choices)
    }

    /// Looks up `word`, which is part of this value, in `choices`.
    pub fn choose<T: Copy>(&self, word: &str, choices: &[(&str, T)]) -> Result<T, FileError> {
        choices.iter().find(|(name, _)| *name == word).map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            self.error(format!("`{}` cannot be `{word}`", self.key)).suggest(word, &names)
        })
    }

    /// The items of a list, or the words of a string.
    pub fn words(&self) -> Result<Vec<String>, FileError> {
        self.is_read.set(true);
        if let Value::Text(text) = &self.value {
            return Ok(text.split_whitespace().map(str::to_owned).collect());
        }
        let words: Option<_> = self.items().iter().map(|item| item.text().ok().map(str::to_owned)).collect();
        words.ok_or_else(|| self.error(format!("`{}` must be a string or a list of strings", self.key)))
    }

    /// Call this when all that is needed has been read from a file.
    pub fn warn_of_unread_keys(&self, keys: &Keys, package: &mut Package) {
        const MAX_WARNINGS: usize = 20;
        let mut faults = Vec::new();
        self.find_faults(keys, &mut faults);
        for (code, entry) in faults.into_iter().take(MAX_WARNINGS) {
            let (key, known) = (&*entry.key, words_of(&[keys.used, keys.harmless]));
            let warning = match (entry.replaces, nearest(key, &known)) {
                (Some(line), _) if code == Code::RepeatedKey => {
                    entry.error(format!("`{key}` is written twice, so the one on line {line} has no effect"))
                }
                (_, Some(near)) if near == key => entry
                    .error(format!("`{key}` has no effect here"))
                    .with_help("check its place, and the problem's type and format version; or remove it"),
                (_, Some(near)) => entry
                    .error(format!("unknown key `{key}` has no effect"))
                    .with_help(format!("did you mean `{near}`?")),
                (_, None) => entry.error(format!("unknown key `{key}` has no effect")),
            };
            warning.warn(code, package);
        }
    }

    fn find_faults<'a>(&'a self, keys: &Keys, faults: &mut Vec<(Code, &'a Self)>) {
        if let Value::List(items) = &self.value {
            return items.iter().filter(|item| item.is_read.get()).for_each(|item| item.find_faults(keys, faults));
        }
        let Value::Map(entries) = &self.value else { return };
        for entry in entries.iter() {
            faults.extend(entry.replaces.map(|_| (Code::RepeatedKey, entry)));
            match entry.value {
                Value::Null => {}
                _ if words_of(&[keys.harmless]).contains(&&*entry.key) => {}
                _ if entry.is_read.get() => entry.find_faults(keys, faults),
                _ => faults.push((Code::UnknownKey, entry)),
            }
        }
    }
}

pub fn words_of<'a>(lists: &[&'a str]) -> Vec<&'a str> {
    lists.iter().flat_map(|list| list.split_whitespace()).collect()
}

pub fn number(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| format!("`{text}` is not a number"))
}
