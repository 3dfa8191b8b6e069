//! Looks for words and for regular expressions in the text of a statement.

/// Like `regex::regex!`, which takes only one literal, but for an expression that is joined from several parts.
macro_rules! joined_regex {
    ($($part:expr),+ $(,)?) => {{
        static JOINED: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&[$(&*$part),+].concat()).expect("a valid regular expression")
        });
        &*JOINED
    }};
}
pub(super) use joined_regex;

/// Whether a word is in a list that has spaces between its words.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
