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
            let start = " ".repeat(indent)
                + &if self.is_map() { as_key(key_text(&item.key), indent) + ":" } else { "-".into() };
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
            (Value::Text(text), _) if text.contains(needs_escape) => flow_text(&**text),
            (Value::Text(text), Style::Plain) if !text.contains('\n') => text.to_string(),
            (Value::Text(text), Style::SingleQuoted) if !text.contains('\n') => {
                format!("'{}'", text.replace('\'', "''"))
            }
            (Value::Text(text), Style::Literal) if indent > 0 && text.strip_suffix('\n') == Some(text.trim()) => {
                text.lines().fold("|".into(), |all, line| format!("{all}\n{}{line}", " ".repeat(indent)))
            }
            (Value::Text(text), _) => flow_text(&**text),
        }
    }
}

fn key_text(key: &str) -> String {
    let is_word =
        key.starts_with(char::is_alphanumeric) && key.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    if is_word { key.to_owned() } else { flow_text(key) }
}

/// A key that is too long for YAML to find its colon is marked with `?`, and has the colon on the next line.
pub fn as_key(written: String, indent: usize) -> String {
    const MAX_IMPLICIT_KEY: usize = 1000;
    if written.len() > MAX_IMPLICIT_KEY { format!("? {written}\n{}", " ".repeat(indent)) } else { written }
}

/// A value on one line. It is JSON, with an escape for each character that JSON allows and YAML does not.
pub fn flow_text(value: impl serde::Serialize) -> String {
    let json = serde_json::to_string(&value).expect("a plain value");
    let escaped = |c: char| if needs_escape(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    json.chars().map(escaped).collect()
}

/// Whether YAML forbids the character, or some version of it reads the character as a line end.
fn needs_escape(c: char) -> bool {
    let is_control = c.is_control() && c != '\n' && c != '\t';
    is_control || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::super::parse;
    use super::{as_key, flow_text, needs_escape};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use std::path::Path;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_reads_back_the_same_as_a_key_and_as_a_value(
            piece in r"[\x00-\u{a1}\u{2027}-\u{202a}\u{feff}\u{fffd}-\u{10001}]{1,8}",
            copies in prop_oneof![Just(1), Just(1100)],
        ) {
            let text = piece.repeat(copies);
            let written = format!("{}: {}\n", as_key(flow_text(&text), 0), flow_text(&text));
            let read = |file: &str| parse(file, Path::new("a.yaml").into()).unwrap();
            for file in [read(&written).to_text(), written] {
                prop_assert!(!file.contains(needs_escape));
                let map = read(&file);
                prop_assert_eq!(map.get(&text).unwrap().text().unwrap(), &text);
            }
        }
    }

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
