//! Writes a map as a file of its own, laid out as BAPCtools does: quotes and brackets are kept, and comments are not.

use super::{Node, Style, Value};

impl Node {
    pub fn to_text(&self) -> String {
        self.block(0).unwrap_or_else(|| self.inline(0) + "\n")
    }

    /// A map with each key on a line of its own, so that more can follow.
    pub fn to_lines(&self) -> String {
        Self { style: Style::Other, ..self.clone() }.block(0).unwrap_or_default()
    }

    /// Whether both have the same values, however they are laid out.
    pub fn has_values_of(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Text(own), Value::Text(other)) => own == other,
            (Value::List(own), Value::List(other)) => {
                own.len() == other.len() && own.iter().zip(other.iter()).all(|(a, b)| a.has_values_of(b))
            }
            (Value::Map(own), Value::Map(other)) => {
                let is_in_other = |a: &Self| other.iter().any(|b| a.key == b.key && a.has_values_of(b));
                own.len() == other.len() && own.iter().all(is_in_other)
            }
            _ => false,
        }
    }

    /// The lines of a list or a map that is not in brackets.
    fn block(&self, indent: usize) -> Option<String> {
        let (Value::List(items) | Value::Map(items)) = &self.value else { return None };
        let line = |item: &Self| {
            let start = " ".repeat(indent) + &if self.is_map() { key_text(&item.key) + ":" } else { "-".into() };
            match item.block(indent + 2) {
                Some(lines) if self.is_map() => format!("{start}\n{lines}"),
                Some(lines) => format!("{start} {}", lines.trim_start()),
                None if item.is_null() => start + "\n",
                None => format!("{start} {}\n", item.inline(indent + 2)),
            }
        };
        (self.style != Style::Flow && !items.is_empty()).then(|| items.iter().map(line).collect())
    }

    /// `indent` is for the lines of a literal text.
    fn inline(&self, indent: usize) -> String {
        let joined = |items: &[Self], text: fn(&Self) -> String| Vec::from_iter(items.iter().map(text)).join(", ");
        match (&self.value, self.style) {
            (Value::Null, _) => "null".into(),
            (Value::List(items), _) => format!("[{}]", joined(items, |it| it.inline(0))),
            (Value::Map(items), _) => {
                format!("{{{}}}", joined(items, |it| format!("{}: {}", key_text(&it.key), it.inline(0))))
            }
            (Value::Text(text), Style::Plain) if !text.contains('\n') => text.to_string(),
            (Value::Text(text), Style::SingleQuoted) if !text.contains('\n') => {
                format!("'{}'", text.replace('\'', "''"))
            }
            (Value::Text(text), Style::Literal) if indent > 0 && text.strip_suffix('\n') == Some(text.trim()) => {
                text.lines().fold("|".into(), |all, line| format!("{all}\n{}{line}", " ".repeat(indent)))
            }
            (Value::Text(text), _) => quoted(text),
        }
    }
}

fn key_text(key: &str) -> String {
    let is_word =
        key.starts_with(char::is_alphanumeric) && key.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    if is_word { key.to_owned() } else { quoted(key) }
}

/// A JSON string is a YAML string too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::super::parse;
    use std::path::Path;

    #[test]
    fn a_map_is_written_with_its_own_quotes_and_brackets_and_reads_back_the_same() {
        let kept = "a: [x, \"1e-2\", 'it''s']\nb:\n  - 1\n  - c: {d: []}\n    e:\n\"f g\": |\n  one\n  two\n";
        let changed = ("a: &x >\n    one\n    two\nb:\n- *x # c\n", "a: \"one two\\n\"\nb:\n  - \"one two\\n\"\n");
        for (source, written) in [(kept, kept), changed] {
            let read = |text| parse(text, Path::new("a.yaml").into()).unwrap();
            assert_eq!(read(source).to_text(), written);
            assert!(read(source).has_values_of(&read(written)) && !read(source).has_values_of(&read("a: 1")));
        }
    }
}
