//! Tells names from words. A paste has no delimiters around its formulas, so only the neighbours of a word show that.

use super::tokens::{Kind, Token, tokens};
use crate::inputs::statement::matching::is_among;
use std::collections::BTreeSet;

const RELATIONS: [&str; 5] = ["<", "<=", ">", ">=", "!="];
/// Words that may stand beside a comparison without being part of it.
const NEVER_NAMES: &str = "an the is are be and or that if where then for with when of to in by not character characters \
    integer integers number numbers string sum min max all each";
/// Before one of these words, `a` is a name and not an article.
const AFTER_A_NAME: &str = "and or is are has have of in on to with does doesn't will can must consists consist \
    consisting contains contain containing denotes denoting equals lines integers numbers characters separated over \
    across for which";

/// The words of several letters that a statement uses as names, such as `mod` in `1 <= mod <= 10^9`.
#[derive(Default)]
pub struct Vocabulary(BTreeSet<String>);

impl Vocabulary {
    pub fn of<'a>(sentences: impl Iterator<Item = &'a str>) -> Self {
        let mut names = BTreeSet::new();
        for sentence in sentences {
            let tokens = tokens(sentence);
            let found =
                [beside_relations(&tokens), after_relations(&tokens), last_operands(&tokens), format_line(&tokens)];
            let words = found.into_iter().flatten().filter(|token| token.kind == Kind::Word);
            names.extend(words.map(|word| word.text.clone()));
        }
        names.retain(|name| !is_among(&name.to_lowercase(), NEVER_NAMES));
        Self(names)
    }

    pub(super) fn is_name(&self, tokens: &[Token], at: usize) -> bool {
        match tokens[at].text.trim_end_matches('\'') {
            _ if !tokens[at].subscript.is_empty() => true,
            "a" | "A" | "I" => !is_article(&tokens[at + 1..]),
            text if text.len() == 1 => !is_in_abbreviation(tokens, at),
            text => text.contains(char::is_numeric) || self.0.contains(text),
        }
    }
}

fn beside_relations(tokens: &[Token]) -> Vec<&Token> {
    let pairs = tokens.windows(2).flat_map(|pair| [(&pair[0], &pair[1]), (&pair[1], &pair[0])]);
    pairs.filter(|(_, neighbour)| neighbour.is_any(&RELATIONS)).map(|(token, _)| token).collect()
}

/// The lone tokens of a list or a sum that follows a relation, as in `1 <= low, mid, high`.
fn after_relations(tokens: &[Token]) -> Vec<&Token> {
    let sides = tokens.split(|token| token.is_any(&RELATIONS) || token.is("|")).skip(1);
    let operands = sides.map(|side| side.split(|token| token.is_any(&["+", "-", "*", ","])));
    operands
        .flat_map(|operands| operands.map_while(|operand| if let [lone] = operand { Some(lone) } else { None }))
        .collect()
}

/// The token with which a formula ends, as in `p <= n - len)`.
fn last_operands(tokens: &[Token]) -> Vec<&Token> {
    let ends_formula = |(at, three): &(usize, &[Token])| {
        let follows_relation = tokens[at.saturating_sub(6)..*at].iter().any(|token| token.is_any(&RELATIONS));
        follows_relation && three[0].is_any(&["+", "-", "*", "/"]) && three[2].is_any(&[")", ";", ",", "--", "-"])
    };
    tokens.windows(3).enumerate().filter(ends_formula).map(|(_, three)| &three[1]).collect()
}

/// A line of a format block has nothing but names, as in `A op B`.
fn format_line(tokens: &[Token]) -> Vec<&Token> {
    let is_line = tokens.len() > 1 && tokens.iter().all(|token| token.kind == Kind::Word && token.text.len() <= 3);
    tokens.iter().filter(|_| is_line).collect()
}

fn is_article(following: &[Token]) -> bool {
    following.first().is_some_and(|next| match next.kind {
        Kind::Word => next.text.len() > 1 && next.subscript.is_empty() && !is_among(&next.text, AFTER_A_NAME),
        Kind::Quoted => true,
        // This is for "a 64-bit integer" and "a 3 * 3 grid".
        Kind::Number => following.get(1).is_some_and(|after| after.is_any(&["-", "*"])),
        Kind::Symbol => false,
    })
}

/// Whether a letter is one of those of "i.e." or "e.g.".
fn is_in_abbreviation(tokens: &[Token], at: usize) -> bool {
    let starts_at = |start: usize| {
        let texts = tokens.iter().skip(start).take(3).map(|token| token.text.as_str());
        ["i.e", "e.g"].contains(&String::from_iter(texts).as_str())
    };
    starts_at(at) || at.checked_sub(2).is_some_and(starts_at)
}
