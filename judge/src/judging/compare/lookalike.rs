//! The characters that a web page or a word processor puts in the place of plain ones.

use super::is_invisible;

/// Cyrillic and Greek letters, and below each the Latin letter that it cannot be told from.
const FOREIGN_LETTERS: &str = "АВЕКМНОРСТХУаеорсхуіјѕΑΒΕΖΗΙΚΜΝΟΡΤΥΧο";
const LATIN_LETTERS: &str = "ABEKMHOPCTXYaeopcxyijsABEZHIKMNOPTYXo";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Disguise {
    Invisible,
    LooksLike(char),
}

fn disguise_of(c: char) -> Option<Disguise> {
    let plain = match c {
        ' '..='~' | '\t'..='\r' => return None,
        '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        _ if c.is_whitespace() => ' ',
        _ if is_invisible(c) => return Some(Disguise::Invisible),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '‘' | '’' | '′' => '\'',
        '“' | '”' | '″' => '"',
        '×' => 'x',
        '∗' => '*',
        '⁄' | '∕' => '/',
        '∣' => '|',
        // The full-width forms are in the order of ASCII.
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xff01 + '!' as u32)?,
        _ => FOREIGN_LETTERS.chars().zip(LATIN_LETTERS.chars()).find(|(foreign, _)| *foreign == c)?.1,
    };
    Some(Disguise::LooksLike(plain))
}

/// The characters of a text. A byte that is not UTF-8 is read as Latin-1, in which a page may have been saved.
fn characters(text: &[u8]) -> impl Iterator<Item = char> {
    text.utf8_chunks().flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| byte.into())))
}

/// The text as it looks.
pub(super) fn undisguised(text: &[u8]) -> String {
    let plain = |c| match disguise_of(c) {
        Some(Disguise::Invisible) => None,
        Some(Disguise::LooksLike(plain)) => Some(plain),
        None => Some(c),
    };
    characters(text).filter_map(plain).collect()
}

/// Describes the first character that is not what it seems, in words that follow "has".
pub fn first_lookalike(text: &[u8]) -> Option<String> {
    let is_binary = text.contains(&0);
    if is_binary || text.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\t'..=b'\r')) {
        return None;
    }
    // A text in another script is likely to mean its letters, its punctuation and its joiners.
    let is_other_script = characters(text).any(|c| !c.is_ascii() && disguise_of(c).is_none());
    let mut line = 1;
    for c in characters(text) {
        line += usize::from(c == '\n');
        let Some(disguise) = disguise_of(c) else { continue };
        let what = match (c, disguise) {
            ('\u{a0}' | '\u{202f}', _) => "a no-break space".to_owned(),
            ('\u{200b}' | '\u{feff}', _) => "a zero-width space".to_owned(),
            _ if is_other_script => continue,
            (_, Disguise::Invisible) => "an invisible character".to_owned(),
            (_, Disguise::LooksLike(' ')) => "an unusual space".to_owned(),
            (_, Disguise::LooksLike('\n')) => "an unusual line end".to_owned(),
            (_, Disguise::LooksLike(plain)) => format!("a look-alike of `{plain}`"),
        };
        return Some(format!("{what} (U+{:04X}) on line {line}", c as u32));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_disguised_character_is_named_with_its_line() {
        for (text, expected) in [
            ("1\n2\u{a0}3\n", Some("a no-break space (U+00A0) on line 2")),
            ("\u{2212}5", Some("a look-alike of `-` (U+2212) on line 1")),
            ("Y\u{415}S", Some("a look-alike of `E` (U+0415) on line 1")),
            ("\u{ff17}", Some("a look-alike of `7` (U+FF17) on line 1")),
            ("so\u{ad}ft", Some("an invisible character (U+00AD) on line 1")),
            ("да — нет\n1\u{200b}", Some("a zero-width space (U+200B) on line 2")),
            ("да — нет", None),
            ("1\t2\r\n", None),
            ("\0\u{a0}", None),
        ] {
            assert_eq!(first_lookalike(text.as_bytes()).as_deref(), expected, "{text}");
        }
        assert_eq!(undisguised(b"1\xa02"), "1 2");
        assert_eq!(FOREIGN_LETTERS.chars().count(), LATIN_LETTERS.len());
    }
}
