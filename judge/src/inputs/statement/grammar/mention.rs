//! The places where a phrasing occurs, and the loop that applies a rule to each.

use super::reader::{Place, Reader};
use crate::inputs::statement::passage::Clause;
use crate::inputs::statement::syntax::{Found, Pattern, Phrase, Piece, pattern};

const DENIAL: &str = "not|no|neither|except";
/// Words that put a condition on a claim, on whichever side of it they stand.
const CONDITION: &str = r"if|when|whenever|unless|whether|provided that|except|ignoring|regardless|after \w+ing";
/// Words after which the rest of a sentence is only possible, or only one case.
const HEDGE: &str = "may|might|can|could|either|otherwise|suppose|for example|^(guaranteed )?(, )?after";

/// One match of a rule's phrasing.
pub struct Mention<'a> {
    pub place: Place<'a>,
    pub clause: &'a Clause<'a>,
    pub found: Found<'a>,
}

/// The constraints that a mention stands for. It is `None` if the mention is not understood.
pub type Rule = fn(&Reader, &Mention) -> Option<Vec<String>>;

impl<'a> Mention<'a> {
    pub fn before(&self) -> Phrase<'a> {
        self.clause.phrase.before(&self.found)
    }

    pub fn after(&self) -> Phrase<'a> {
        self.clause.phrase.after(&self.found)
    }

    pub fn clause_has(&self, pattern: &Pattern) -> bool {
        self.clause.phrase.has(pattern)
    }

    /// The byte of the sentence at which it starts.
    pub fn position(&self) -> usize {
        self.found.pieces[0].span.start
    }

    pub fn is_denied(&self) -> bool {
        self.before().has(pattern!(DENIAL))
    }

    pub fn is_stated(&self) -> bool {
        is_stated(self.place, &self.found.pieces)
    }

    /// In "-- the length of the permutation", the permutation is not the value that is being described.
    pub fn is_about_something_else(&self) -> bool {
        self.before()
            .has(pattern!(r"(length|size|number|amount|count|index|indices|positions?|sum) (of|in)( \S+){0,3}$"))
    }
}

/// Whether a sentence states some of its words as a fact: it does not deny them, doubt them or put a condition on them.
pub fn is_stated(place: Place, words: &[&Piece]) -> bool {
    let Some(start) = words.first().map(|first| first.span.start) else { return false };
    let earlier = |phrase: &Phrase<'_>, phrasing| {
        Phrase::of(phrase.pieces.iter().copied().filter(|piece| piece.span.start < start)).has(phrasing)
    };
    let denies = |clause: &Clause| {
        clause.phrase.pieces.iter().any(|piece| piece.span.start == start) && earlier(&clause.phrase, pattern!(DENIAL))
    };
    let sentence = place.passage.whole();
    !sentence.has(pattern!(CONDITION))
        && !earlier(&sentence, pattern!(HEDGE))
        && !place.passage.clauses().iter().any(denies)
}

/// Applies a rule wherever its phrasing is said of every input, and no earlier rule has read it.
pub fn apply(reader: &mut Reader, phrasing: &'static Pattern, rule: Rule) {
    for place in reader.places().into_iter().filter(|place| !place.passage.defines_permutations()) {
        let clauses = place.passage.clauses();
        for clause in clauses.iter().filter(|clause| is_asserted(place, clause)) {
            for found in clause.phrase.find_all(phrasing).into_iter().filter(|found| !found.pieces[0].is_read()) {
                let mention = Mention { place, clause, found };
                let Some(constraints) = rule(reader, &mention) else { continue };
                if constraints.is_empty() || reader.add(place, &constraints, clause.phrase.span(), false) {
                    mention.found.mark_read();
                }
            }
        }
    }
}

fn is_asserted(place: Place, clause: &Clause) -> bool {
    let is_conditional = clause.phrase.has(pattern!("if|when|may|might|can|could|whether|otherwise|possible"));
    // A legend presents the input with "you are given a permutation p".
    let presents_input =
        clause.phrase.has(pattern!("(given|has|have) an? ([a-z]+ ){0,2}(permutation|array|sequence) [NL]"));
    let is_about_input =
        clause.is_promise || !place.passage.is_legend() || (presents_input && !place.passage.sets_a_task());
    is_about_input && !is_conditional && (clause.is_aside || !place.passage.is_conditional())
}
