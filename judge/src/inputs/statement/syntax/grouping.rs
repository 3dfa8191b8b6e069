//! Groups the tokens of a sentence into pieces.

use super::piece::{Content, Piece};
use super::synonyms;
use super::term::{Parser, Term};
use super::tokens::{Kind, Token, tokens};
use super::vocabulary::Vocabulary;

const NUMBERS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

pub fn pieces(sentence: &str, vocabulary: &Vocabulary) -> Vec<Piece> {
    let tokens = tokens(sentence);
    let is_name = |at| vocabulary.is_name(&tokens, at);
    let mut parser = Parser::new(&tokens, &is_name);
    let mut pieces = Vec::new();
    while let Some(token) = parser.peek() {
        // In "n (1 <= n <= 9) - n cities", the hyphen is a dash and no minus sign.
        let is_dash = token.is("-") && pieces.last().is_some_and(|last: &Piece| last.label() == ")");
        let content = parser.formula().map(Content::Formula);
        let content = content.or_else(|| if is_dash { None } else { parser.sum().map(Content::Term) });
        let content = content.unwrap_or_else(|| {
            parser.at += 1;
            single(token)
        });
        pieces.push(Piece::new(content, token.span.start..tokens[parser.at - 1].span.end));
    }
    synonyms::unify(&mut pieces);
    pieces
}

fn single(token: &Token) -> Content {
    let word = token.text.to_lowercase();
    match NUMBERS.iter().position(|number| *number == word) {
        _ if token.kind == Kind::Quoted => Content::Quoted(token.text.clone()),
        Some(number) => Content::Term(Term::Number(number.to_string())),
        None => Content::Word(word),
    }
}
