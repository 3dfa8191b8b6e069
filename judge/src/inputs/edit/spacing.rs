//! The spacing of a loose input, which a program or a validator may depend on although the spec does not.

use std::collections::HashMap;

#[derive(Default)]
pub struct Spacing<'a> {
    lines: Vec<&'a [u8]>,
    /// The lines that have more than single spaces, by their text with single spaces.
    irregular: HashMap<Vec<u8>, &'a [u8]>,
}

fn words(line: &[u8]) -> Vec<&[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line)).collect()
}

impl<'a> Spacing<'a> {
    pub fn of(input: &'a [u8]) -> Self {
        let mut lines = lines(input);
        // A loose spec does not read the empty lines at the end.
        lines.truncate(lines.iter().rposition(|line| !words(line).is_empty()).map_or(0, |last| last + 1));
        let all = lines.iter().map(|&line| (words(line).join(&b' '), line));
        Self { irregular: all.filter(|(regular, line)| regular != line).collect(), lines }
    }

    /// Respaces an edited input. A line that has moved keeps its own spacing, and one that has changed takes that of
    /// the line in its place.
    pub fn restore(&self, edited: Vec<u8>) -> Vec<u8> {
        if self.irregular.is_empty() {
            return edited;
        }
        let (edited, mut restored) = (lines(&edited), Vec::new());
        for (at, &line) in edited.iter().enumerate() {
            match self.irregular.get(line) {
                Some(original) => restored.extend(*original),
                None if edited.len() == self.lines.len() => restored.extend(spaced_like(self.lines[at], line)),
                None => restored.extend(line),
            }
            restored.push(b'\n');
        }
        restored
    }
}

/// `line` with the gaps of `model`, if it has as many words. Right-aligned words keep their fields.
fn spaced_like(model: &[u8], line: &[u8]) -> Vec<u8> {
    let (old_words, new_words) = (words(model), words(line));
    if old_words.len() != new_words.len() {
        return [line, &model[model.trim_ascii_end().len()..]].concat();
    }
    let is_aligned = model.starts_with(b" ") || model.trim_ascii_end().windows(2).any(|pair| pair == b"  ");
    let (mut spaced, mut rest) = (Vec::new(), model);
    for (old, new) in old_words.into_iter().zip(new_words) {
        let gap = &rest[..rest.len() - rest.trim_ascii_start().len()];
        if is_aligned {
            let padding = (gap.len() + old.len()).saturating_sub(new.len()).max(gap.len().min(1));
            spaced.resize(spaced.len() + padding, b' ');
        } else {
            spaced.extend(gap);
        }
        spaced.extend(new);
        rest = &rest[gap.len() + old.len()..];
    }
    [&spaced, rest].concat()
}
