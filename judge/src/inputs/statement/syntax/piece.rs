//! One word, quotation, term or formula of a sentence.

use super::formula::Formula;
use super::term::{Name, Term};
use std::cell::Cell;
use std::ops::Range;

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

impl Piece {
    pub(super) fn new(content: Content, span: Range<usize>) -> Self {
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
