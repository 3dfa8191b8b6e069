//! Reads what a string is made of: classes of characters, single characters, or one of a few words.

use super::reader::{Place, Reader, Side};
use super::subjects;
use crate::inputs::spec::{ByteSet, VarId, literal};
use crate::inputs::statement::passage::Citation;
use crate::inputs::statement::syntax::{Found, Phrase, Piece, Relation, Term, pattern};

/// Phrasings for characters, and those characters.
const NAMED: [(&str, &str); 11] = [
    ("binary|bits|(zeros|zeroes) (and|or) ones|ones (and|or) (zeros|zeroes)", "01"),
    ("(round )?brackets|bracket sequence|parenthes[ei]s", "()"),
    ("dots?|periods?|full stops?", "."),
    ("question marks?", "?"),
    ("exclamation (marks?|points?)", "!"),
    ("underscores?", "_"),
    ("asterisks?", "*"),
    ("commas", ","),
    ("hyphens?|dashes|minus signs?", "-"),
    ("slashes", "/"),
    ("(,|and|or) (white)?spaces", " "),
];

/// What the passages so far say about one string.
#[derive(Default)]
struct Alphabet<'a> {
    letters: Vec<u8>,
    words: Vec<String>,
    citation: Option<Citation>,
    /// The pieces that say so.
    pieces: Vec<&'a Piece>,
}

pub fn read(reader: &mut Reader) {
    let spec = reader.spec;
    let leads: Vec<_> = reader.outline.lines.iter().filter_map(|line| line.lead.as_deref()).collect();
    let mut alphabets: Vec<(VarId, Alphabet)> =
        (0..spec.vars.len()).filter(|&var| spec.is_text(var)).map(|var| (var, Alphabet::default())).collect();
    for place in reader.places() {
        let whole = place.passage.whole();
        let found = in_passage(&leads, place, &whole);
        // Such a sentence has only some of the characters, or some that are not allowed.
        if whole.has(pattern!("may (also )?(contain|begin|start|end)|^no|not (be|start|begin|end)"))
            && !whole.has(pattern!("only|letters"))
        {
            continue;
        }
        if (found.letters.is_empty() && found.words.is_empty()) || (place.passage.is_legend() && !whole.has(pattern!(r"consist\w*|binary strings?|bracket sequence|made (up )?of|(each|every) (cell|character|square) \S+( \S+){0,4} (either|is)"))) {
            continue;
        }
        let is_open = |var: VarId| alphabets.iter().any(|(own, known)| *own == var && known.citation.is_none());
        for var in strings_meant(reader, place, &whole, &is_open) {
            let Some((_, known)) = alphabets.iter_mut().find(|(own, _)| *own == var) else { continue };
            // Once "consists of" has given the alphabet, other sentences only explain its characters.
            let is_time = known.words.iter().any(|word| word.eq_ignore_ascii_case("hh:mm"));
            let is_closed = is_time
                || known.citation.is_some() && known.letters.len() > 9 && whole.has(pattern!("^(if|for example)"));
            if !is_closed {
                known.letters.extend(&found.letters);
                known.words.extend(found.words.iter().cloned());
                known.pieces.extend(&found.pieces);
                known.citation.get_or_insert(place.passage.cite_all());
            }
        }
    }
    for (var, alphabet) in alphabets {
        add(reader, var, alphabet);
    }
}

fn strings_meant(reader: &Reader, place: Place, whole: &Phrase, is_open: &dyn Fn(VarId) -> bool) -> Vec<VarId> {
    let is_text = |var: VarId| reader.spec.is_text(var);
    let all = || (0..reader.spec.vars.len()).filter(|&var| is_text(var));
    let in_formulas = whole.pieces.iter().filter(|piece| piece.formula().is_some()).flat_map(|piece| piece.names());
    let mut named = subjects::named(reader, place, whole);
    named.extend(in_formulas.filter_map(|name| reader.resolve(name, place)));
    named.extend(subjects::introduced_here(reader, place, usize::MAX));
    named.extend(subjects::introduced_here(reader, place, 0));
    named.retain(|&var| is_text(var));
    named.sort_unstable();
    named.dedup();
    if place.passage.is_legend() {
        return if named.is_empty() {
            all().filter(|&var| is_open(var)).collect()
        } else {
            named.into_iter().filter(|&var| is_open(var)).collect()
        };
    }
    let is_plural = whole.has(pattern!(
        r"(both|all|the|these|each|every|given)( \w+){0,2} (strings|words|lines|names)|each (string|word|line)|they"
    ));
    if !named.is_empty() {
        named
    } else if is_plural && all().any(is_open) {
        let is_listed =
            |var: VarId| reader.value_of(var).is_none_or(|value| reader.outline.values[value].passage <= place.index);
        let open: Vec<_> = all().filter(|&var| is_open(var)).collect();
        if open.iter().any(|&var| is_listed(var)) {
            open.into_iter().filter(|&var| is_listed(var)).collect()
        } else {
            open
        }
    } else {
        let last = subjects::of(reader, place, &Phrase::default(), 0, &is_text);
        // A list of constraints comes before the input that it is about.
        if last.is_empty() && all().count() == 1 && whole.has(pattern!("characters?|letters?|strings?|cells?")) {
            all().collect()
        } else {
            last
        }
    }
}

fn in_passage<'a>(leads: &[&str], place: Place, whole: &Phrase<'a>) -> Alphabet<'a> {
    let mut alphabet = Alphabet::default();
    for found in whole.find_all(pattern!(r"(from|between) (?<first>[QNC]) (to|and|through) (?<last>[QNC])|(?<from>Q) (-|--|to|through|(, )?\.\.\.( ,)?) (?<to>Q)")) {
        let end = |groups: [&str; 2]| groups.iter().find_map(|group| single_character(place, found.group(group)?));
        let is_about_letters = found.pieces.iter().any(|piece| piece.quoted().is_some()) || whole.before(&found).has(pattern!("(digits|letters)( \\()?$"));
        if let Some((first, last)) = end(["first", "from"]).zip(end(["last", "to"])).filter(|_| is_about_letters) {
            alphabet.letters.extend(first..=last);
            alphabet.pieces.extend(found.pieces);
        }
    }
    let has_range = !alphabet.letters.is_empty();
    add_members(leads, place, whole, &mut alphabet);
    let listed = alphabet.letters.clone();
    // In "the capital letters L and R", the class only announces its members.
    let is_announcement = |found: &Found, is_member: fn(&u8) -> bool| {
        let is_followed = whole.after(found).has(pattern!(r"^((:|\(|--|,|from|between|either|each|is|are|of|which|them|being|and) )*([QF]|C (,|and|or|to)|N (,|and|or) N)"));
        listed.iter().any(is_member)
            && (is_followed || has_range || listed.iter().filter(|letter| is_member(letter)).count() > 1)
    };
    for found in whole.find_all(pattern!(r"(?<cases>(lowercase|uppercase|lower|upper)( (and|or|and / or|,) (lowercase|uppercase))?)|((latin|english|roman) (letters?|alphabet|characters)|letters)")) {
        let has = |word: &str| whole.pieces.iter().any(|piece| piece.label().starts_with(word) && piece.label().len() <= "lowercase".len());
        let is_about_letters = whole.has(pattern!("letters?|characters?|latin|english|alphabet"));
        let is_vague = !found.has("cases") && (has("lower") || has("upper") || !whole.has(pattern!("latin|english|roman|only")));
        if is_about_letters && !is_vague && !is_announcement(&found, u8::is_ascii_alphabetic) {
            alphabet.pieces.extend(&found.pieces);
            alphabet.letters.extend((b'a'..=b'z').filter(|_| has("lower") || !has("upper")));
            alphabet.letters.extend((b'A'..=b'Z').filter(|_| has("upper") || !has("lower")));
        }
    }
    let named = pattern!(
        Vec::from_iter(NAMED.iter().enumerate().map(|(at, (phrasing, _))| format!("(?<named{at}>{phrasing})")))
            .join("|")
    );
    for found in whole
        .find_all(named)
        .iter()
        .filter(|found| !whole.before(found).has(pattern!("(without|no|not|by|with)( \\w+){0,2}$|decimal$")))
    {
        let characters = NAMED
            .iter()
            .enumerate()
            .find(|(at, _)| found.has(&format!("named{at}")))
            .map_or("", |(_, (_, characters))| characters);
        alphabet.letters.extend(characters.bytes());
        alphabet.pieces.extend(&found.pieces);
    }
    let is_binary = alphabet.letters.contains(&b'0') && whole.has(pattern!("binary|bits|zeros|zeroes"));
    if let Some(found) = whole.find(pattern!("digits|(a|or|decimal) digit")).filter(|_| !is_binary)
        && !is_announcement(&found, u8::is_ascii_digit)
    {
        alphabet.letters.extend(b'0'..=b'9');
        alphabet.pieces.extend(found.pieces);
    }
    alphabet
}

/// Adds the characters and the words that a sentence quotes or lists.
fn add_members<'a>(leads: &[&str], place: Place, whole: &Phrase<'a>, alphabet: &mut Alphabet<'a>) {
    let mut members: Vec<(String, &Piece)> = Vec::new();
    for &piece in &whole.pieces {
        members
            .extend(piece.quoted().filter(|quoted| !leads.contains(quoted)).map(|quoted| (quoted.to_owned(), piece)));
        let formula =
            piece.formula().filter(|formula| matches!(formula.relations[..], [Relation::In | Relation::Equal]));
        for term in formula
            .filter(|formula| {
                formula.sides[0][0]
                    .as_name()
                    .is_some_and(|name| !name.subscript.is_empty() || formula.relations == [Relation::In])
            })
            .iter()
            .flat_map(|formula| &formula.sides[1])
        {
            match term {
                Term::Quoted(text) | Term::Number(text) => members.push((text.clone(), piece)),
                Term::Name(name) if name.subscript.is_empty() => members.push((name.base.clone(), piece)),
                _ => {}
            }
        }
    }
    // A paste has lost the typewriter font that marks characters: "S consists of 0 and 1".
    let unquoted = pattern!(
        r"(consists? (only )?of|consisting (only )?of|is|are|either|characters?|letters|digits|:|only)( only| either)? (?<list>[^a-z ]( (,|and|or|, and|, or) ([^a-z ]|a))+)"
    );
    for found in whole.find_all(unquoted) {
        let listed = found
            .pieces
            .iter()
            .skip_while(|piece| !found.group("list").is_some_and(|first| std::ptr::eq(first, **piece)));
        let characters =
            listed.filter(|piece| ![",", "and", "or"].contains(&piece.label()) && piece.quoted().is_none());
        members.extend(
            characters.filter_map(|&piece| Some((char::from(single_character(place, piece)?).to_string(), piece))),
        );
    }
    for (text, piece) in members {
        match text.as_bytes() {
            [letter] => alphabet.letters.push(*letter),
            [first, b'-', last] => alphabet.letters.extend(*first..=*last),
            _ if text.eq_ignore_ascii_case("hh:mm") => alphabet.words.push(text),
            _ if whole.has(pattern!("or|either|C of|otherwise|if|set|values"))
                && !text.contains(' ')
                && !text.is_empty() =>
            {
                alphabet.words.push(text)
            }
            _ => continue,
        }
        alphabet.pieces.push(piece);
    }
}

fn single_character(place: Place, piece: &Piece) -> Option<u8> {
    let text = piece.quoted().unwrap_or(place.passage.text_of(piece));
    if let [character] = text.as_bytes() { Some(*character) } else { None }
}

fn add(reader: &mut Reader, var: VarId, mut alphabet: Alphabet) {
    let name = reader.name(var);
    if let Some(value) =
        reader.value_of(var).map(|value| &reader.outline.values[value]).filter(|value| value.is_long_integer)
    {
        return add_long_integer(reader, name, value.passage);
    }
    let Some(citation) = alphabet.citation else { return };
    if reader.has_fact_starting(&format!("{name} is "))
        || !alphabet.letters.iter().all(|letter| letter.is_ascii_graphic())
    {
        return;
    }
    alphabet.words.sort();
    alphabet.words.dedup();
    let letters = ByteSet::of(alphabet.letters.iter().copied());
    let is_time = alphabet.words.iter().any(|word| word.eq_ignore_ascii_case("hh:mm"));
    let is_list = alphabet.words.len() > 1 && letters.bytes().len() < 10 && !reader.is_bounded(var, Side::Upper);
    // A character that the layout has on its own is not a string of them.
    let is_one_character = reader.value_of(var).is_some_and(|value| reader.outline.values[value].is_character)
        && !reader.is_bounded(var, Side::Upper);
    let pattern = if is_time {
        "([01][0-9]|2[0-3]):[0-5][0-9]".into()
    } else if is_list {
        let singles = letters.bytes().into_iter().map(|letter| char::from(letter).to_string());
        Vec::from_iter(alphabet.words.into_iter().chain(singles).map(|word| literal(&word))).join("|")
    } else if letters.bytes().len() < 2 {
        return;
    } else {
        letters.class() + if is_one_character { "" } else { "+" }
    };
    let Some(place) = reader.places().into_iter().find(|place| place.passage.cite_all() == citation) else { return };
    if reader.add(place, &[format!("{name} is {pattern}")], &citation, false) {
        alphabet.pieces.iter().for_each(|piece| piece.mark_read());
    }
}

fn add_long_integer(reader: &mut Reader, name: &str, index: usize) {
    let passage = &reader.passages.all[index];
    let says = |pattern| reader.passages.all[index..].iter().any(|later| later.whole().has(pattern));
    let pattern = match (says(pattern!("binary")), says(pattern!("(may|can|possibly|with)( [a-z]+){0,2} leading"))) {
        (true, true) => "[01]+",
        (true, false) => "1[01]*",
        (false, true) => "[0-9]+",
        (false, false) => "[1-9][0-9]*",
    };
    reader.add(Place { index, passage }, &[format!("{name} is {pattern}")], &passage.cite_all(), false);
}
