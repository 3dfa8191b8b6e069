//! Reads the types of query, such as `"1 l r"` and `"+ x"`.

use super::{Count, Outline};
use crate::inputs::statement::passage::{Passage, Passages};
use crate::inputs::statement::syntax::{Name, Phrase, Piece, pattern, pieces};

pub struct Query {
    pub lead: String,
    pub names: Vec<Name>,
    pub passage: usize,
    pub position: usize,
}

/// The types of query of the section on the input, or else those of the legend. It is empty unless there are several.
pub struct Queries(pub Vec<Query>);

impl Queries {
    pub fn find(passages: &Passages) -> Self {
        let in_part = |is_legend: bool| {
            let mut all: Vec<Query> = Vec::new();
            for (index, passage) in
                passages.all.iter().enumerate().filter(|(_, passage)| passage.is_legend() == is_legend)
            {
                for query in shown_in(passages, passage, index) {
                    if all.iter().all(|known| known.lead != query.lead) {
                        all.push(query);
                    }
                }
            }
            // Lone words are commands only beside a form that has values.
            Some(all).filter(|all| all.len() > 1 && all.iter().any(|query| !query.names.is_empty()))
        };
        Self(in_part(false).or_else(|| in_part(true)).unwrap_or_default())
    }

    pub fn add_to(&self, outline: &mut Outline, passages: &Passages, repeats: &Count) {
        for query in &self.0 {
            outline.add_line(Some(repeats.clone()), Some(query.lead.clone()), passages.all[query.passage].cite_all());
            for name in &query.names {
                outline.add_value(query.passage, query.position).written = Some(name.clone());
            }
        }
    }
}

fn shown_in(passages: &Passages, passage: &Passage, index: usize) -> Vec<Query> {
    let whole = passage.whole();
    let query = |lead: &str, names: Vec<Name>, piece: &Piece| Query {
        lead: lead.into(),
        names,
        passage: index,
        position: piece.span.start,
    };
    let names_in = |pieces: &[&Piece]| Vec::from_iter(pieces.iter().flat_map(|piece| piece.names()).cloned());
    let mut queries = Vec::new();
    // A form with no quotes starts its sentence: `1 l r -- add one to each value`.
    if let Some(found) = whole.find(pattern!(r"^C( N)*( :| --| -| \(|$)|^Q( N)+"))
        && let Some(lead) =
            found.pieces[0].quoted().or(Some(passage.text_of(found.pieces[0]))).filter(|lead| can_lead(lead))
    {
        return vec![query(lead, names_in(&found.pieces), found.pieces[0])];
    }
    for found in whole.find_all(pattern!("(as|form|format)( :)? (?<lead>C) N( N)*")) {
        if let Some(lead) = found.group("lead").filter(|lead| can_lead(passage.text_of(lead))) {
            queries.push(query(passage.text_of(lead), names_in(&found.pieces), lead));
        }
    }
    for (at, piece) in whole.pieces.iter().enumerate() {
        let Some(quoted) = piece.quoted() else { continue };
        let (lead, rest) = quoted.trim().split_once(' ').unwrap_or((quoted.trim(), ""));
        let rest_pieces = pieces(&rest.replace(' ', " ; "), &passages.vocabulary);
        let rest = Phrase::of(&rest_pieces);
        let is_form = rest.has(pattern!("^N( ; N)*$")) || (rest.pieces.is_empty() && at == 0);
        // In `"x y"`, the first word is a value like the second.
        let is_value =
            lead.contains('_') || (lead.len() == 1 && lead.starts_with(|letter: char| letter.is_ascii_lowercase()));
        if is_form && can_lead(lead) && !is_value {
            queries.push(query(lead, names_in(&rest.pieces), piece));
        }
    }
    queries
}

pub fn can_lead(word: &str) -> bool {
    (1..=20).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte))
}
