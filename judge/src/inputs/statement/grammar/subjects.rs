//! Finds the values that a clause speaks of.

use super::reader::{Place, Reader};
use crate::inputs::spec::VarId;
use crate::inputs::statement::syntax::{Phrase, Piece, pattern};

/// Words that say nothing about which value is meant.
const VAGUE: &str = "the all each every any are and that these those them they their its this given guaranteed input line lines \
    contains contain integer integers number numbers value values first second next following for also both not atmost atleast \
    distinct test with from between inclusive ith will has have positive single exactly space separated";

/// The values that fit and that are meant by `subject`, the words before a verb. `position` is where the rule matched.
pub fn of(
    reader: &Reader,
    place: Place,
    subject: &Phrase,
    position: usize,
    fits: &dyn Fn(VarId) -> bool,
) -> Vec<VarId> {
    let mut named = named(reader, place, subject);
    if named.iter().any(|&var| fits(var)) {
        named.retain(|&var| fits(var));
        return named;
    }
    if place.passage.is_legend() {
        return Vec::new();
    }
    let is_general = subject.has(pattern!(r"(all|each|every|any)( of)?( the)?( given| input)? (numbers?|integers?|values?|strings?|words?)|in (the )?input"));
    let everything = || {
        Vec::from_iter(
            (0..reader.spec.vars.len())
                .filter(|&var| reader.spec.find(reader.name(var)).is_some() && !reader.name(var).contains('(')),
        )
    };
    let choices = [
        if is_general && !subject.has(pattern!("of them|these")) { everything() } else { Vec::new() },
        introduced_here(reader, place, position),
        by_noun(reader, place, subject),
        on_last_line(reader, place),
    ];
    let fitting = choices.into_iter().map(|vars| Vec::from_iter(vars.into_iter().filter(|&var| fits(var))));
    fitting.into_iter().find(|vars| !vars.is_empty()).unwrap_or_default()
}

/// The values that a phrase names, except as the count in "n integers".
pub fn named(reader: &Reader, place: Place, phrase: &Phrase) -> Vec<VarId> {
    let counts = phrase.find_all(pattern!(r"[NT] (\w+ ){0,3}?(lines|integers|numbers|characters|letters|digits|strings|vertices|nodes|elements|words|edges|points)|(length|size|from C to|between C and) [NT]"));
    let is_subject = |piece: &&&Piece| {
        let is_in = |found: &crate::inputs::statement::syntax::Found| {
            found.pieces.iter().any(|own| std::ptr::eq(*own, **piece))
                && !Phrase::of(found.pieces.clone()).has(pattern!("is|are|contains?|consists?|has|of|guaranteed"))
        };
        !counts.iter().any(is_in)
    };
    let names = phrase.pieces.iter().filter(is_subject).filter_map(|piece| piece.term()).flat_map(|term| term.names());
    let mut vars = Vec::new();
    for var in names.flat_map(|name| reader.resolve(name, place).map_or(reader.family(name), |var| vec![var])) {
        if !vars.contains(&var) {
            vars.push(var);
        }
    }
    vars
}

/// The values of the last line that this sentence has listed before a position, or else of the first that it lists.
pub fn introduced_here(reader: &Reader, place: Place, position: usize) -> Vec<VarId> {
    let values = &reader.outline.values;
    let here = || (0..values.len()).filter(|&value| values[value].passage == place.index);
    let nearest = here().rfind(|&value| values[value].position <= position).or(here().next());
    let line = nearest.and_then(|value| reader.outline.line_of(value));
    line.map(|line| reader.vars_on(line)).unwrap_or_default()
}

/// The values of the last line whose sentence uses a noun of the subject: "coordinates", for "all coordinates are distinct".
pub fn by_noun(reader: &Reader, place: Place, subject: &Phrase) -> Vec<VarId> {
    let stems = |phrase: &Phrase| {
        let words = phrase
            .pieces
            .iter()
            .map(|piece| piece.label())
            .filter(|word| word.len() > 2 && !VAGUE.split(' ').any(|vague| vague == *word));
        Vec::from_iter(words.map(|word| word.trim_end_matches("'s").trim_end_matches('s').to_owned()))
    };
    let wanted = stems(subject);
    let shared = |value: usize| {
        let own = stems(&reader.passages.all[reader.outline.values[value].passage].whole());
        wanted.iter().filter(|stem| own.contains(stem)).count()
    };
    let earlier = (0..reader.outline.values.len()).filter(|&value| reader.outline.values[value].passage <= place.index);
    let scored: Vec<_> = earlier.map(|value| (shared(value), value)).collect();
    let vars = |(_, value): (usize, usize)| match reader
        .outline
        .line_of(value)
        .filter(|_| reader.outline.values[value].is_undescribed)
    {
        Some(line) => reader.vars_on(line),
        None => Vec::from_iter(reader.var_of(value)),
    };
    let best = scored.iter().map(|(shared, _)| *shared).max().filter(|&best| best > 0);
    scored.into_iter().filter(|(shared, _)| Some(*shared) == best).flat_map(vars).collect()
}

pub fn on_last_line(reader: &Reader, place: Place) -> Vec<VarId> {
    let values = &reader.outline.values;
    let last = (0..values.len()).rfind(|&value| values[value].passage <= place.index);
    let line = last.and_then(|value| reader.outline.line_of(value));
    line.map(|line| reader.vars_on(line)).unwrap_or_default()
}
