//! Finds the values that a clause speaks of.

use super::mention::Mention;
use super::reader::{Place, Reader};
use crate::inputs::spec::VarId;
use crate::inputs::statement::matching::is_among;
use crate::inputs::statement::syntax::{Phrase, pattern};

/// Words that say nothing about which value is meant.
const VAGUE: &str = "the all each every any are and that these those them they their its this given guaranteed input line \
    lines contains contain integer integers number numbers value values first second next following for also both not \
    atmost atleast distinct test with from between inclusive ith will has have positive single exactly space separated";
/// In these phrasings a name only counts or bounds the subject.
const COUNTING: [&str; 2] = [
    "[NT] ((space|separated|distinct|positive|nonnegative|lowercase|uppercase|latin|english|given|integer) )*\
     (lines|integers|numbers|characters|letters|digits|strings|vertices|nodes|elements|words|edges|points)",
    "(length|size|from C to|between C and) [NT]",
];

pub type Fits<'a> = &'a dyn Fn(VarId) -> bool;

/// The values that fit and that are meant by `subject`, the words before a verb. `position` is where the rule matched.
pub fn of(reader: &Reader, place: Place, subject: &Phrase, position: usize, fits: Fits) -> Vec<VarId> {
    let mut choices = vec![named(reader, place, subject)];
    if !place.passage.is_legend() {
        let general = pattern!(
            "(all|each|every|any)( of)?( the)?( given| input)? (numbers?|integers?|values?|strings?|words?)|in (the )?input"
        );
        if subject.has(general) && !subject.has(pattern!("of them|these")) {
            choices.push(reader.values_of_spec());
        }
        choices.extend([
            introduced_here(reader, place, position),
            by_noun(reader, place, subject),
            on_last_line(reader, place),
        ]);
    }
    let mut fitting = choices.into_iter().map(|vars| Vec::from_iter(vars.into_iter().filter(|&var| fits(var))));
    fitting.find(|vars| !vars.is_empty()).unwrap_or_default()
}

/// The values that an adjective is about: those after it in "two positive integers a and b", or else its subject.
pub fn modified_by(reader: &Reader, mention: &Mention, fits: Fits) -> Vec<VarId> {
    let listing = pattern!(
        r"^((\w+|,) ){0,3}?(integers?|numbers?|strings?|words?|values|array|sequence)( (:|,|--))? [NL]( (,|and|, and) [NL])*"
    );
    // A noun may be its own adjective, as in "a prime p".
    let is_noun = ["prime", "permutation"].contains(&mention.found.pieces[0].label());
    let listing = if is_noun && mention.after().has(pattern!("^[NL]")) { pattern!("^[NL]") } else { listing };
    let listed = mention.after().find(listing).map(|found| Phrase::of(found.pieces)).unwrap_or_default();
    let mut vars = named(reader, mention.place, &listed);
    vars.retain(|&var| fits(var));
    if vars.is_empty() { of(reader, mention.place, &mention.before(), mention.position(), fits) } else { vars }
}

/// The values that a phrase names, except as the count in "n integers".
pub fn named(reader: &Reader, place: Place, phrase: &Phrase) -> Vec<VarId> {
    let counts = phrase.find_all(pattern!(COUNTING.join("|")));
    let pieces =
        phrase.pieces.iter().enumerate().filter(|(at, _)| counts.iter().all(|count| !count.place.contains(at)));
    let mut vars = Vec::new();
    for name in pieces.filter_map(|(_, piece)| piece.term()).flat_map(|term| term.names()) {
        for var in reader.all_called(name, place) {
            if !vars.contains(&var) {
                vars.push(var);
            }
        }
    }
    vars
}

/// The values of the last line that this sentence has listed before a position, or else of the first that it lists.
pub fn introduced_here(reader: &Reader, place: Place, position: usize) -> Vec<VarId> {
    let values = &reader.outline.values;
    let here = || (0..values.len()).filter(|&value| values[value].passage == place.index);
    let nearest = here().rfind(|&value| values[value].position <= position).or(here().next());
    nearest.map(|value| reader.vars_beside(value)).unwrap_or_default()
}

pub fn on_last_line(reader: &Reader, place: Place) -> Vec<VarId> {
    let last = reader.outline.values.iter().rposition(|value| value.passage <= place.index);
    last.map(|value| reader.vars_beside(value)).unwrap_or_default()
}

/// The values whose sentence has the most nouns of the subject: "coordinates", for "all coordinates are distinct".
pub fn by_noun(reader: &Reader, place: Place, subject: &Phrase) -> Vec<VarId> {
    let wanted = stems(subject);
    let mut best = (0, Vec::new());
    for (index, value) in reader.outline.values.iter().enumerate().filter(|(_, value)| value.passage <= place.index) {
        let own = stems(&reader.passages.all[value.passage].whole());
        let shared = wanted.iter().filter(|stem| own.contains(stem)).count();
        if shared > best.0 {
            best = (shared, Vec::new());
        }
        if shared == best.0 && shared > 0 {
            best.1.extend(if value.is_undescribed {
                reader.vars_beside(index)
            } else {
                Vec::from_iter(reader.var_of(index))
            });
        }
    }
    best.1
}

/// The words that may tell one value from another, without a plural ending.
pub fn stems<'a>(phrase: &Phrase<'a>) -> Vec<&'a str> {
    let is_telling = |word: &&str| word.len() > 2 && !is_among(word, VAGUE);
    let words = phrase.pieces.iter().map(|piece| piece.label()).filter(is_telling);
    words.map(|word| word.trim_end_matches("'s").trim_end_matches('s')).collect()
}
