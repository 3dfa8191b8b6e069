//! Tells the mathematics of a sentence from its words, and gives words that mean the same one spelling.

use super::formula::Formula;
use super::phrase::{Pattern, Phrase};
use super::term::{Name, Parser, Term};
use super::tokens::{Kind, Token, tokens};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

const NUMBERS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// Words that may stand beside a comparison without being part of it.
const NEVER_NAMES: &str = "is are be and or that if where then for with when of to in by not character characters \
    integer integers number numbers string sum min max all each";
/// After one of these, `a` is a name and not an article.
const AFTER_A_NAME: &str = "and or is are has have of in on to with does doesn't will can must consists consist consisting \
    contains contain containing denotes denoting equals lines integers numbers characters separated over across for which";

/// Each phrasing, and the one word that the grammar knows it by.
const SYNONYMS: [(&str, &str); 15] = [
    ("(it is |it's |is |are )?not (guaranteed|necessarily|necessary|required)( that)?", "may"),
    (
        "(it is|it's) (also |further )?(guaranteed|known|given|assured)( ,)?( that)?|(is |are )?(also )?guaranteed( to( be)?| that)?\
         |(you|we) (may|can|should) (safely |also )?assume( that)?|we guarantee( that)?|additional constraints?( on the input)?",
        "guaranteed",
    ),
    (
        "(does|do|will|is|are|can|must|should|shall|may) (not|never)|(doesn|don|won|isn|aren|can|shouldn)'t|cannot|never",
        "not",
    ),
    (
        "not (exceeds?|exceeding)|(no|not) (be |contain |have )?(more|greater|larger|longer|bigger|higher) than|at most|up to\
         |(less|smaller) (than )?or equals?( to| than)?|equal (to )?or less than|<=",
        "atmost",
    ),
    (
        "(no|not) (be )?(less|smaller|shorter|fewer) than|at least|(greater|more|larger) (than )?or equals?( to| than)?|>=",
        "atleast",
    ),
    ("(strictly )?(less|smaller|fewer) than", "below"),
    ("(strictly )?(greater|more|larger) than", "above"),
    ("lower case|lowercased|small", "lowercase"),
    ("upper case|uppercased|capital", "uppercase"),
    ("not empty", "nonempty"),
    ("test ?cases?|tests?|cases|(sets? of )(input |test )?data|data ?sets?|(input|test) sets?|scenarios?", "test"),
    (
        "i \\. e( \\.)?|that is( ,)?|in other words|(more )?formally|(that|it|this|which) (particularly )?means( that)?|namely",
        "thatis",
    ),
    ("self loops?|selfloops?|loops", "loops"),
    ("pairwise (distinct|different)|different|unique|distinct", "distinct"),
    ("symbols|chars", "characters"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// A word in lower case, or a mark.
    Word(String),
    Quoted(String),
    Term(Term),
    Formula(Formula),
}

#[derive(Debug)]
pub struct Piece {
    pub content: Content,
    /// Its place in the sentence.
    pub span: Range<usize>,
    /// A rule has understood it.
    is_read: Cell<bool>,
}

/// The words of several letters that a statement uses as names, such as `mod` in `1 <= mod <= 10^9`.
#[derive(Default)]
pub struct Vocabulary(BTreeSet<String>);

impl Vocabulary {
    pub fn of<'a>(sentences: impl Iterator<Item = &'a str>) -> Self {
        let mut names = BTreeSet::new();
        for sentence in sentences {
            let tokens = tokens(sentence);
            let is_relation = |token: &Token| ["<", "<=", ">", ">=", "!=", "|"].iter().any(|symbol| token.is(symbol));
            // A name is beside a relation, or in a list between two of them.
            for between in tokens.split(is_relation).skip(1) {
                let words = between.split(|token| ["+", "-", "*", ","].iter().any(|symbol| token.is(symbol)));
                let lone_words = words.map_while(|part| if let [word] = part { Some(word) } else { None });
                names.extend(lone_words.filter(|word| word.kind == Kind::Word).map(|word| word.text.clone()));
            }
            for (at, three) in tokens.windows(3).enumerate() {
                let is_operand =
                    ["+", "-", "*", "/"].iter().any(|symbol| three[0].is(symbol)) && three[1].kind == Kind::Word;
                let ends_formula = [")", ";", ",", "--", "-"].iter().any(|symbol| three[2].is(symbol));
                if is_operand && ends_formula && tokens[at.saturating_sub(6)..at].iter().any(is_relation) {
                    names.insert(three[1].text.clone());
                }
            }
            // A line of a format block has nothing but names, as in `A op B`.
            let is_short = |token: &Token| token.kind == Kind::Word && token.text.len() <= 3;
            if tokens.len() > 1 && tokens.iter().all(is_short) {
                names.extend(tokens.iter().map(|word| word.text.clone()));
            }
            for pair in tokens.windows(2) {
                let beside = [(&pair[0], &pair[1]), (&pair[1], &pair[0])];
                let named = beside.into_iter().filter(|(word, other)| word.kind == Kind::Word && is_relation(other));
                names.extend(named.filter(|(_, other)| !other.is("|")).map(|(word, _)| word.text.clone()));
            }
        }
        names.retain(|name| !is_among(&name.to_lowercase(), NEVER_NAMES));
        Self(names)
    }

    fn is_name(&self, tokens: &[Token], at: usize) -> bool {
        let token = &tokens[at];
        let next = tokens.get(at + 1);
        let is_before_word = next.is_some_and(|next| match next.kind {
            Kind::Word => next.text.len() > 1 && next.subscript.is_empty() && !is_among(&next.text, AFTER_A_NAME),
            Kind::Quoted => true,
            Kind::Number => tokens.get(at + 2).is_some_and(|after| after.is("-") || after.is("*")),
            Kind::Symbol => false,
        });
        let is_in_abbreviation = next.is_some_and(|next| next.is("."))
            && matches!(token.text.as_str(), "i" | "e" | "g")
            && [at + 2, at.wrapping_sub(2)]
                .iter()
                .any(|&other| tokens.get(other).is_some_and(|other| other.is_attached || other.text.len() == 1))
            && (tokens.get(at + 2).is_some_and(|after| after.is_attached) || token.is_attached);
        match token.text.trim_end_matches('\'') {
            _ if !token.subscript.is_empty() => true,
            "a" | "A" | "I" => !is_before_word,
            text if text.len() == 1 => !is_in_abbreviation,
            text => text.contains(char::is_numeric) || self.0.contains(text),
        }
    }
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

impl Piece {
    fn new(content: Content, span: Range<usize>) -> Self {
        Self { content, span, is_read: Cell::new(false) }
    }

    /// What a pattern sees of it.
    pub fn label(&self) -> &str {
        match &self.content {
            Content::Word(word) if word.is_ascii() => word,
            Content::Word(_) => "?",
            Content::Quoted(_) => "Q",
            Content::Formula(_) => "F",
            Content::Term(Term::Dots) => "...",
            Content::Term(Term::Name(_)) => "N",
            Content::Term(Term::List(_)) => "L",
            Content::Term(term) if term.is_constant() => "C",
            Content::Term(_) => "T",
        }
    }

    pub fn term(&self) -> Option<&Term> {
        if let Content::Term(term) = &self.content { Some(term) } else { None }
    }

    pub fn formula(&self) -> Option<&Formula> {
        if let Content::Formula(formula) = &self.content { Some(formula) } else { None }
    }

    pub fn quoted(&self) -> Option<&str> {
        if let Content::Quoted(text) = &self.content { Some(text) } else { None }
    }

    pub fn names(&self) -> Vec<&Name> {
        self.term().map(Term::names).or(self.formula().map(Formula::names)).unwrap_or_default()
    }

    pub fn is_read(&self) -> bool {
        self.is_read.get()
    }

    pub fn mark_read(&self) {
        self.is_read.set(true);
    }
}

pub fn pieces(sentence: &str, vocabulary: &Vocabulary) -> Vec<Piece> {
    let tokens = tokens(sentence);
    let is_name = |at| vocabulary.is_name(&tokens, at);
    let mut parser = Parser::new(&tokens, &is_name);
    let mut pieces = Vec::new();
    while let Some(token) = parser.peek() {
        let is_dash = token.is("-") && pieces.last().is_some_and(|last: &Piece| last.label() == ")");
        let content = parser.formula().map(Content::Formula);
        let content = content.or_else(|| if is_dash { None } else { parser.sum().map(Content::Term) });
        let content = content.unwrap_or_else(|| {
            parser.at += 1;
            single(token)
        });
        pieces.push(Piece::new(content, token.span.start..tokens[parser.at - 1].span.end));
    }
    unify_synonyms(&mut pieces);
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

fn unify_synonyms(pieces: &mut Vec<Piece>) {
    static PATTERNS: LazyLock<Vec<Pattern>> =
        LazyLock::new(|| SYNONYMS.iter().map(|(phrasings, _)| Pattern::new(phrasings)).collect());
    for (pattern, (_, word)) in PATTERNS.iter().zip(SYNONYMS) {
        let places: Vec<_> = Phrase::of(pieces.iter()).find_all(pattern).into_iter().map(|found| found.place).collect();
        for place in places.into_iter().rev() {
            let span = pieces[place.start].span.start..pieces[place.end - 1].span.end;
            pieces.splice(place, [Piece::new(Content::Word(word.into()), span)]);
        }
    }
}
