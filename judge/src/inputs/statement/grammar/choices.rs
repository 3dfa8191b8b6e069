//! Reads numbers that have one of a few values.

use super::mention::{self, Mention};
use super::reader::{Place, Reader};
use super::subjects;
use crate::inputs::spec::VarId;
use crate::inputs::statement::syntax::{Piece, pattern};
use std::collections::BTreeMap;

/// A piece that gives the meaning of one value of a number.
struct Explanation<'a> {
    place: Place<'a>,
    var: VarId,
    value: i128,
    piece: &'a Piece,
}

pub fn read(reader: &mut Reader) {
    mention::apply(reader, pattern!("[CQ]( , [CQ])*( ,)? or [CQ]"), listed);
    read_explained(reader);
}

/// The constraints for a number that is one of these.
pub fn one_of(name: &str, values: &[i128]) -> Vec<String> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values.dedup();
    let Some((least, most)) = values.first().zip(values.last()) else { return Vec::new() };
    let mut constraints = vec![format!("{least} <= {name}"), format!("{name} <= {most}")];
    if values.windows(2).any(|pair| pair[0] + 1 != pair[1]) {
        constraints.push(Vec::from_iter(values.iter().map(|value| format!("{name} == {value}"))).join(" or "));
    }
    constraints
}

fn is_unbounded_number(reader: &Reader, var: VarId) -> bool {
    reader.is_number(var) && !reader.has_upper_bound(var)
}

/// Reads "t is either 1 or 2".
fn listed(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let members = mention.found.pieces.iter().filter(|piece| ["C", "Q"].contains(&piece.label()));
    let number =
        |piece: &&Piece| piece.quoted().and_then(|quoted| quoted.parse().ok()).or_else(|| piece.term()?.integer());
    let values: Vec<i128> = members.map(number).collect::<Option<_>>()?;
    let vars = subjects::of(reader, mention.place, &mention.before(), mention.position(), &|var| {
        is_unbounded_number(reader, var)
    });
    (!vars.is_empty()).then(|| vars.iter().flat_map(|&var| one_of(reader.name(var), &values)).collect())
}

/// A number with no bounds has the values that the statement explains: "a_i = 0 if it is red, and a_i = 1 if it is not".
fn read_explained(reader: &mut Reader) {
    let mut by_var: BTreeMap<VarId, Vec<Explanation>> = BTreeMap::new();
    for place in reader.places().into_iter().filter(|place| !place.passage.is_legend()) {
        for explanation in explanations(reader, place) {
            by_var.entry(explanation.var).or_default().push(explanation);
        }
    }
    for (var, all) in by_var {
        let values: Vec<_> = all.iter().map(|explanation| explanation.value).collect();
        let are_several = values.iter().any(|value| *value != values[0]);
        if are_several && reader.add_from_sentence(all[0].place, &one_of(reader.name(var), &values)) {
            all.iter().for_each(|explanation| explanation.piece.mark_read());
        }
    }
}

fn explanations<'a>(reader: &Reader, place: Place<'a>) -> Vec<Explanation<'a>> {
    let whole = place.passage.whole();
    let is_open = |var: VarId| is_unbounded_number(reader, var);
    let in_equation = |&piece: &&'a Piece| {
        let formula = piece.formula().filter(|formula| formula.is_equation())?;
        let name = formula.sides[0][0].as_name().filter(|name| name.digits().is_empty())?;
        let var = reader.resolve(name, place).filter(|&var| is_open(var))?;
        Some(Explanation { place, var, value: formula.sides[1][0].integer()?, piece })
    };
    let mut all: Vec<_> = whole.pieces.iter().filter_map(in_equation).collect();
    for found in
        whole.find_all(pattern!("(is|equals|equal|be)( to)? (?<value>C)|(and|or) (?<other>C) (, )?(if|otherwise)"))
    {
        let Some(piece) = found.group("value").or(found.group("other")) else { continue };
        let vars = subjects::of(reader, place, &whole.before(&found), piece.span.start, &is_open);
        if let (&[var], Some(value)) = (&vars[..], piece.term().and_then(|term| term.integer())) {
            all.push(Explanation { place, var, value, piece });
        }
    }
    all
}
