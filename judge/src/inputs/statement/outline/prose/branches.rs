//! Puts the types of query in the block that they describe.

use super::nouns::Noun;
use super::{Reader, markers};
use crate::inputs::statement::outline::Count;
use crate::inputs::statement::outline::queries::can_lead;
use crate::inputs::statement::syntax::{Found, Phrase, Piece, Relation, Term, pattern};

impl<'a> Reader<'a> {
    /// Reads a sentence that shows a form such as `"1 l r"`. The first such sentence adds all the forms.
    pub(super) fn read_forms_of_queries(&mut self, sentence: &Phrase<'a>) {
        let Some(first) = self.queries.0.first().filter(|first| first.passage == self.index) else { return };
        let start = first.position;
        let before = Phrase::of(sentence.pieces.iter().copied().take_while(|piece| piece.span.end <= start));
        for (at, marker) in markers::find(&before).iter().enumerate() {
            self.follow_marker(marker, &before, at == 0);
        }
        self.add_queries();
    }

    pub(super) fn add_queries(&mut self) {
        self.end_noun();
        if self.outline.lines.iter().all(|line| line.lead.is_none())
            && let Some(count) = self.take_query_count()
        {
            self.queries.add_to(&mut self.outline, self.passages, &count);
            self.noun_start = self.outline.values.len();
        }
    }

    /// Reads "If t = 1, then two integers l and r follow", and returns whether the sentence is of that kind.
    pub(super) fn read_conditional_query(&mut self, sentence: &Phrase<'a>) -> bool {
        let condition =
            pattern!(r"^(if|for|when|in case) ((?<formula>F)|(\S+ ){1,8}?(is|equals|equal to|type) (?<type>[CQ]))");
        let Some(found) = sentence.find(condition) else { return false };
        let rest = sentence.after(&found);
        let lists_values = rest.has(pattern!(r"follow\w*|contains?|given|line"))
            && rest.has(pattern!("(integers?|numbers?|string|character) (: )?[NL]"));
        let Some(lead) = type_in(&found).filter(|lead| lists_values && can_lead(lead)) else { return false };
        let Some(repeats) = self.take_query_count() else { return false };
        self.outline.add_line(Some(repeats), Some(lead.into()), self.passages.all[self.index].cite_all());
        self.noun_start = self.outline.values.len();
        let after_noun = Noun::find_all(&rest).first().map_or(&[][..], |noun| &rest.pieces[noun.place.end..]);
        for piece in after_noun.iter().take_while(|piece| ["N", ",", "and", ":"].contains(&piece.label())) {
            if let Some(name) = piece.term().and_then(Term::as_name) {
                self.outline.add_value(self.index, piece.span.start).written = Some(name.clone());
            }
        }
        true
    }

    /// The number of queries. A block that only says that each row starts with its type is taken back.
    fn take_query_count(&mut self) -> Option<Count> {
        if let Some(count) = self.announced.take().and_then(|announced| announced.repeats) {
            return Some(count);
        }
        let last = self.last_line()?;
        match (last.repeats.clone(), &last.lead) {
            (None, _) => last.values.clone().last().map(Count::of_value),
            (count, Some(_)) => count,
            (count, None) => {
                self.noun_start = last.values.start;
                self.outline.truncate(self.noun_start);
                self.outline.lines.pop();
                count
            }
        }
    }
}

/// The 1 of "if t = 1" or "if the type is 1".
fn type_in<'a>(condition: &Found<'a>) -> Option<&'a str> {
    let equation =
        condition.group("formula").and_then(Piece::formula).filter(|formula| formula.relations == [Relation::Equal]);
    match equation.map(|formula| &formula.sides[1][0]).or(condition.group("type").and_then(Piece::term)) {
        Some(Term::Number(text) | Term::Quoted(text)) => Some(text.as_str()),
        _ => condition.group("type")?.quoted(),
    }
}
