//! Gives each string the characters, or the few words, that the sentences about it list.

use super::characters::Characters;
use super::reader::{Place, Reader};
use super::subjects;
use crate::inputs::spec::{ByteSet, VarId, literal};
use crate::inputs::statement::syntax::{Phrase, pattern};
use std::collections::BTreeMap;

/// So many characters are a class, which no list of words or of special cases adds to.
const CLASS_SIZE: usize = 10;
/// A legend quotes much else, so it gives an alphabet only in these words.
const IN_LEGEND: &str = r"consist\w*|binary strings?|bracket sequence|made (up )?of|(each|every) (cell|character|square) \S+( \S+){0,4} (either|is)";
const PLURAL: &str =
    r"(both|all|the|these|each|every|given)( \w+){0,2} (strings|words|lines|names)|each (string|word|line)|they";

/// What the sentences so far say about one string, and the first of those.
struct Alphabet<'a> {
    characters: Characters<'a>,
    place: Place<'a>,
}

pub fn read(reader: &mut Reader) {
    let leads: Vec<_> = reader.outline.lines.iter().filter_map(|line| line.lead.as_deref()).collect();
    let mut alphabets: BTreeMap<VarId, Alphabet> = BTreeMap::new();
    for place in reader.places().into_iter().filter(|&place| may_list_alphabet(place)) {
        let listed = Characters::listed_in(place.passage, &leads);
        if listed.is_empty() {
            continue;
        }
        let is_explanation = place.passage.whole().has(pattern!("^(if|for example)"));
        for var in strings_meant(reader, place, &|var| !alphabets.contains_key(&var)) {
            let known =
                &mut alphabets.entry(var).or_insert(Alphabet { characters: Characters::default(), place }).characters;
            if !(known.is_time() || (is_explanation && known.letters.len() >= CLASS_SIZE)) {
                known.include(&listed);
            }
        }
    }
    add_long_integers(reader);
    for (var, Alphabet { characters, place }) in alphabets {
        let declaration = format!("{} is ", reader.name(var));
        if !reader.facts.has_one_starting(&declaration)
            && let Some(pattern) = pattern_of(reader, var, &characters)
            && reader.add_from_sentence(place, &[declaration + &pattern])
        {
            characters.pieces.iter().for_each(|piece| piece.mark_read());
        }
    }
}

fn may_list_alphabet(place: Place) -> bool {
    let sentence = place.passage.whole();
    // Such a sentence has only some of the characters, or some that are not allowed.
    let is_remark = sentence.has(pattern!("may (also )?(contain|begin|start|end)|^no|not (be|start|begin|end)"));
    (!is_remark || sentence.has(pattern!("only|letters")))
        && (!place.passage.is_legend() || sentence.has(pattern!(IN_LEGEND)))
}

/// The strings that a sentence is about. `is_open` holds for those that have no alphabet yet.
fn strings_meant(reader: &Reader, place: Place, is_open: subjects::Fits) -> Vec<VarId> {
    let sentence = place.passage.whole();
    let strings: Vec<_> = reader.values_of_spec().into_iter().filter(|&var| reader.spec.is_text(var)).collect();
    let only = |fits: subjects::Fits| Vec::from_iter(strings.iter().copied().filter(|&var| fits(var)));
    let names = sentence.pieces.iter().flat_map(|piece| piece.names());
    let mut mentioned: Vec<_> = names.filter_map(|name| reader.resolve(name, place)).collect();
    mentioned
        .extend([0, usize::MAX].into_iter().flat_map(|position| subjects::introduced_here(reader, place, position)));
    let named = only(&|var| mentioned.contains(&var));
    if place.passage.is_legend() {
        return only(&|var| is_open(var) && (named.is_empty() || named.contains(&var)));
    }
    let is_listed =
        |var: VarId| reader.value_of(var).is_none_or(|value| reader.outline.values[value].passage <= place.index);
    let is_plural = sentence.has(pattern!(PLURAL));
    // A list of constraints comes before the input that it is about, so its strings have not been listed.
    let is_about_only_string = strings.len() == 1 && sentence.has(pattern!("characters?|letters?|strings?|cells?"));
    let choices = [
        named,
        only(&|var| is_plural && is_open(var) && is_listed(var)),
        only(&|var| is_plural && is_open(var)),
        subjects::of(reader, place, &Phrase::default(), 0, &|var| reader.spec.is_text(var)),
        only(&|_| is_about_only_string),
    ];
    choices.into_iter().find(|vars| !vars.is_empty()).unwrap_or_default()
}

fn pattern_of(reader: &Reader, var: VarId, characters: &Characters) -> Option<String> {
    if characters.is_time() {
        return Some("([01][0-9]|2[0-3]):[0-5][0-9]".into());
    }
    // A draft has no strings with spaces.
    if !characters.letters.iter().all(u8::is_ascii_graphic) {
        return None;
    }
    let letters = ByteSet::of(characters.letters.iter().copied());
    let mut words = characters.words.clone();
    words.sort();
    words.dedup();
    let has_length = reader.has_upper_bound(var);
    if words.len() > 1 && letters.bytes().len() < CLASS_SIZE && !has_length {
        words.extend(letters.bytes().into_iter().map(|letter| char::from(letter).to_string()));
        return Some(Vec::from_iter(words.iter().map(|word| literal(word))).join("|"));
    }
    let is_one_character =
        !has_length && reader.value_of(var).is_some_and(|value| reader.outline.values[value].is_character);
    (letters.bytes().len() > 1).then(|| letters.class() + if is_one_character { "" } else { "+" })
}

fn add_long_integers(reader: &mut Reader) {
    for (index, value) in reader.outline.values.iter().enumerate().filter(|(_, value)| value.is_long_integer) {
        let Some(var) = reader.var_of(index) else { continue };
        let says = |pattern| reader.passages.all[value.passage..].iter().any(|later| later.whole().has(pattern));
        let allows_leading_zeros =
            says(pattern!("(may|can|possibly|with)( [a-z]+){0,2} leading|leading \\w+ are allowed"));
        let pattern = match (says(pattern!("binary")), allows_leading_zeros) {
            (true, true) => "[01]+",
            (true, false) => "1[01]*",
            (false, true) => "[0-9]+",
            (false, false) if says(pattern!("nonnegative")) => "0|[1-9][0-9]*",
            (false, false) => "[1-9][0-9]*",
        };
        reader.add_from_sentence(reader.place(value.passage), &[format!("{} is {pattern}", reader.name(var))]);
    }
}
