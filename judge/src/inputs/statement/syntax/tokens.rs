//! Splits a sentence into words, numbers, quotations and symbols.

use crate::inputs::statement::matching::joined_regex;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number,
    Quoted,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    /// The subscript of a word, without braces or spaces.
    pub subscript: String,
    /// No space comes before it.
    pub is_attached: bool,
    pub span: Range<usize>,
}

impl Token {
    pub fn is(&self, symbol: &str) -> bool {
        self.kind == Kind::Symbol && self.text == symbol
    }

    pub fn is_any(&self, symbols: &[&str]) -> bool {
        symbols.iter().any(|symbol| self.is(symbol))
    }
}

const TOKENS: [&str; 6] = [
    r#""(?<quoted>[^"]*)""#,
    r"(?<ordinal>(?:[a-z](?: ?[+-] ?[0-9])?|\([a-z0-9 +*-]+\))(?:[-'’] ?| - )(?:th|st|nd)(?-u:\b))",
    r"(?<thousands>[1-9][0-9]{0,2}(?:\.000)+(?-u:\b))",
    r"(?<number>[0-9]+(?:\.[0-9]+)?(?:[eE][0-9]+)?)",
    r"(?<word>(?:[Nn]on[- ])?[A-Za-z][A-Za-z0-9]*(?:['’](?:t|s|re|ll|ve)(?-u:\b)|')?)(?:_(?<subscript>\{(?:[^{}]|\{[^{}]*\})*\}|[0-9]+|[A-Za-z]+))?(?:-(?<next>[A-Za-z]{2}))?",
    r"<=|>=|!=|==|--+|\.\.+|[^ \t]",
];

pub fn tokens(sentence: &str) -> Vec<Token> {
    let token = joined_regex!(TOKENS.join("|"));
    let mut tokens: Vec<Token> = Vec::new();
    let mut at = 0;
    while let Some(found) = token.captures_at(sentence, at) {
        let whole = found.get_match();
        // The hyphen of "space-separated" is no minus sign, so the next token starts after it.
        at = found.name("next").map_or(whole.end(), |next| next.start());
        let (kind, text) = if let Some(quoted) = found.name("quoted") {
            (Kind::Quoted, quoted.as_str().to_owned())
        } else if found.name("ordinal").is_some() {
            (Kind::Word, "ith".to_owned())
        } else if let Some(word) = found.name("word") {
            (Kind::Word, word.as_str().replace(['-', ' '], "").replace('’', "'"))
        } else if found.name("thousands").is_some() {
            // No bound has three zeros after its point, so `200.000` is written in the European way.
            (Kind::Number, whole.as_str().replace('.', ""))
        } else if found.name("number").is_some() {
            (Kind::Number, whole.as_str().to_owned())
        } else {
            (Kind::Symbol, symbol(whole.as_str()).to_owned())
        };
        let subscript = found.name("subscript").map_or("", |subscript| subscript.as_str()).replace(['{', '}', ' '], "");
        let is_attached = tokens.last().is_some_and(|last| last.span.end == whole.start());
        tokens.push(Token { kind, text, subscript, is_attached, span: whole.start()..at });
    }
    tokens
}

fn symbol(written: &str) -> &str {
    match written {
        "==" => "=",
        _ if written.starts_with("..") => "...",
        _ if written.starts_with("--") => "--",
        _ => written,
    }
}
