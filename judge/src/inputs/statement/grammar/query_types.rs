//! Reads what a statement says about the types of query themselves.

use super::mention::{self, Mention};
use super::reader::Reader;
use crate::inputs::spec::Kind;
use crate::inputs::statement::syntax::{Formula, Piece, Relation, pattern};

const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

pub fn read(reader: &mut Reader) {
    let at_least = pattern!(format!(
        "atleast (?<times>C) (query|queries|operations?|events?|requests?) (of|with) (the )?\
         ((?<ordinal>{}) type|type (?<lead>[CQ])( or (?<other>[CQ]))?)( in the input)?( \\.)?$",
        ORDINALS.join("|")
    ));
    mention::apply(reader, at_least, least_count);
    let Some(leads) = leads(reader) else { return };
    for place in reader.places().into_iter().filter(|place| place.passage.whole().has(pattern!("types?"))) {
        let is_about_no_value = |piece: &Piece| piece.names().iter().all(|name| reader.resolve(name, place).is_none());
        for piece in place.passage.whole().pieces {
            if piece.formula().is_some_and(|formula| spans(formula, leads)) && is_about_no_value(piece) {
                piece.mark_read();
            }
        }
    }
}

/// The leading texts of the queries, if the input has one list of them. In an input with several tests, a count could
/// be about each or about all.
fn leads<'a>(reader: &Reader<'a>) -> Option<&'a [String]> {
    let mut choices = reader.spec.vars.iter().enumerate().filter_map(|(var, about)| match &about.kind {
        Kind::Choice(leads) => Some((reader.depth(var), leads)),
        _ => None,
    });
    if let (Some((1, leads)), None) = (choices.next(), choices.next()) { Some(leads) } else { None }
}

fn are_numbered_from(first: i128, leads: &[String]) -> bool {
    (first..).take(leads.len()).all(|number| leads.contains(&number.to_string()))
}

/// Whether a formula such as `1 <= t <= 3` allows exactly these leads, and so says no more than the layout.
fn spans(formula: &Formula, leads: &[String]) -> bool {
    let [low, middle, high] = &formula.sides[..] else { return false };
    let ([low], [middle], [high]) = (&low[..], &middle[..], &high[..]) else { return false };
    let Some((low, high)) = low.integer().zip(high.integer()) else { return false };
    formula.relations == [Relation::AtMost; 2]
        && middle.as_name().is_some()
        && high.checked_sub(low) == Some(leads.len() as i128 - 1)
        && are_numbered_from(low, leads)
}

/// Reads "there is at least one query of the second type".
fn least_count(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let (leads, found) = (leads(reader)?, &mention.found);
    let is_about_input = mention.before().has(pattern!(
        "^(, |and )?(also (, )?)?(guaranteed )?(there (is|are|exists?|will be)|we have|(the )?input (will )?(has|contains?))$"
    ));
    let written =
        |piece: &Piece| piece.quoted().map(String::from).or_else(|| Some(piece.term()?.integer()?.to_string()));
    let types = match found.group("ordinal") {
        Some(ordinal) => {
            let position = ORDINALS.iter().position(|word| *word == ordinal.label())?;
            are_numbered_from(1, leads).then(|| vec![(position + 1).to_string()])?
        }
        None => {
            ["lead", "other"].into_iter().filter_map(|name| found.group(name)).map(written).collect::<Option<_>>()?
        }
    };
    let counts = Vec::from_iter(types.iter().map(|lead| format!("count(\"{lead}\")")));
    let times = found.group("times")?.term()?.integer()?;
    is_about_input.then(|| vec![format!("{} >= {times}", counts.join(" + "))])
}
