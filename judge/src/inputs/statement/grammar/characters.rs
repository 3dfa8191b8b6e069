//! Finds the characters and the words that one sentence lists, by class, by range, by name or one by one.

use crate::inputs::statement::passage::Passage;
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
const RANGES: [&str; 2] = [
    "(from|between) (?<first>[QNC]) (to|and|through) (?<last>[QNC])",
    r"(?<from>Q) (-|--|to|through|(, )?\.\.\.( ,)?) (?<to>Q)",
];
const LETTERS: [&str; 2] = [
    "(?<cases>(lowercase|uppercase|lower|upper)( (and|or|and / or|,) (lowercase|uppercase))?)",
    "(latin|english|roman) (letters?|alphabet|characters)|letters",
];
/// A paste has lost the typewriter font that marks characters, as in "S consists of 0 and 1".
const UNQUOTED: &str = "(consist(s|ing)? (only )?of|is|are|either|characters?|letters|digits|:|only)( only| either)? \
    (?<list>[^a-z ]( (,|and|or|, and|, or) ([^a-z ]|a))+)";
/// What follows a class that only announces its members, as in "the capital letters L and R".
const MEMBERS_FOLLOW: &str =
    r"^((:|\(|--|,|from|between|either|each|is|are|of|which|them|being|and) )*([QF]|C (,|and|or|to)|N (,|and|or) N)";

#[derive(Default)]
pub struct Characters<'a> {
    pub letters: Vec<u8>,
    pub words: Vec<String>,
    /// The pieces that list them.
    pub pieces: Vec<&'a Piece>,
}

struct Finder<'a> {
    passage: &'a Passage<'a>,
    sentence: Phrase<'a>,
    found: Characters<'a>,
}

impl<'a> Characters<'a> {
    /// The `leads` of queries are quoted too, and are no characters of a string.
    pub fn listed_in(passage: &'a Passage, leads: &[&str]) -> Self {
        let mut finder = Finder { passage, sentence: passage.whole(), found: Self::default() };
        finder.add_ranges();
        finder.add_members(leads);
        let members = finder.found.letters.clone();
        finder.add_letters(&members);
        finder.add_named();
        finder.add_digits(&members);
        finder.found
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty() && self.words.is_empty()
    }

    pub fn is_time(&self) -> bool {
        self.words.iter().any(|word| word.eq_ignore_ascii_case("hh:mm"))
    }

    pub fn include(&mut self, more: &Self) {
        self.letters.extend(&more.letters);
        self.words.extend_from_slice(&more.words);
        self.pieces.extend(&more.pieces);
    }
}

impl<'a> Finder<'a> {
    fn add(&mut self, letters: impl IntoIterator<Item = u8>, found: &Found<'a>) {
        self.found.letters.extend(letters);
        self.found.pieces.extend(&found.pieces);
    }

    fn single_character(&self, piece: &Piece) -> Option<u8> {
        if let [character] = piece.quoted().unwrap_or(self.passage.text_of(piece)).as_bytes() {
            Some(*character)
        } else {
            None
        }
    }

    fn add_ranges(&mut self) {
        for found in self.sentence.find_all(pattern!(RANGES.join("|"))) {
            let end = |groups: [&str; 2]| groups.iter().find_map(|group| self.single_character(found.group(group)?));
            let is_quoted = found.pieces.iter().any(|piece| piece.quoted().is_some());
            let is_of_characters = is_quoted || self.sentence.before(&found).has(pattern!(r"(digits|letters)( \()?$"));
            if let Some((first, last)) = end(["first", "from"]).zip(end(["last", "to"])).filter(|_| is_of_characters) {
                self.add(first..=last, &found);
            }
        }
    }

    fn add_members(&mut self, leads: &[&str]) {
        for piece in self.sentence.pieces.clone() {
            for member in members_of(piece).into_iter().filter(|member| !leads.contains(member)) {
                self.add_member(member, piece);
            }
        }
        for found in self.sentence.find_all(pattern!(UNQUOTED)) {
            let start = found.group("list").map_or(0, |first| first.span.start);
            let is_member = |piece: &&Piece| piece.span.start >= start && ![",", "Q"].contains(&piece.label());
            for piece in found.pieces.into_iter().filter(is_member) {
                if let Some(letter) = self.single_character(piece) {
                    self.found.letters.push(letter);
                    self.found.pieces.push(piece);
                }
            }
        }
    }

    fn add_member(&mut self, member: &str, piece: &'a Piece) {
        let is_choice = self.sentence.has(pattern!("or|either|C of|otherwise|if|set|values"));
        match member.as_bytes() {
            [] => return,
            [letter] => self.found.letters.push(*letter),
            [first, b'-', last] => self.found.letters.extend(*first..=*last),
            _ if (is_choice && !member.contains(' ')) || member.eq_ignore_ascii_case("hh:mm") => {
                self.found.words.push(member.into())
            }
            _ => return,
        }
        self.found.pieces.push(piece);
    }

    fn is_announcement(&self, class: &Found, members: &[u8], is_in_class: fn(&u8) -> bool) -> bool {
        match members.iter().filter(|member| is_in_class(member)).count() {
            0 => false,
            1 => self.sentence.after(class).has(pattern!(MEMBERS_FOLLOW)),
            _ => true,
        }
    }

    fn add_letters(&mut self, members: &[u8]) {
        let has_lower = self.sentence.has(pattern!("lower(case)?"));
        let has_upper = self.sentence.has(pattern!("upper(case)?"));
        let is_about_letters = self.sentence.has(pattern!("letters?|characters?|latin|english|alphabet"));
        // The bare word "letters" is an alphabet only if no word on their case is.
        let allows_both_cases = !has_lower && !has_upper && self.sentence.has(pattern!("latin|english|roman|only"));
        for found in self.sentence.find_all(pattern!(LETTERS.join("|"))) {
            let is_class = is_about_letters && (found.has("cases") || allows_both_cases);
            if is_class && !self.is_announcement(&found, members, u8::is_ascii_alphabetic) {
                self.add((b'a'..=b'z').filter(|_| has_lower || allows_both_cases), &found);
                self.add((b'A'..=b'Z').filter(|_| has_upper || allows_both_cases), &found);
            }
        }
    }

    fn add_named(&mut self) {
        let named = pattern!(
            Vec::from_iter(
                NAMED.iter().enumerate().map(|(index, (phrasing, _))| format!("(?<named{index}>{phrasing})"))
            )
            .join("|")
        );
        for found in self.sentence.find_all(named) {
            let is_excluded =
                self.sentence.before(&found).has(pattern!(r"(without|no|not|by|with)( \w+){0,2}$|decimal$"));
            let index = (0..NAMED.len()).find(|index| found.has(&format!("named{index}")));
            if let Some(index) = index.filter(|_| !is_excluded) {
                self.add(NAMED[index].1.bytes(), &found);
            }
        }
    }

    fn add_digits(&mut self, members: &[u8]) {
        let is_binary = self.found.letters.contains(&b'0') && self.sentence.has(pattern!("binary|bits|zeros|zeroes"));
        if let Some(found) = self.sentence.find(pattern!("digits|(a|or|decimal) digit"))
            && !is_binary
            && !self.is_announcement(&found, members, u8::is_ascii_digit)
        {
            self.add(b'0'..=b'9', &found);
        }
    }
}

/// The text of a quotation, or the values in `s_i in {L, R}` or `s_i = "L"`.
fn members_of(piece: &Piece) -> Vec<&str> {
    let Some(formula) = piece.formula() else { return Vec::from_iter(piece.quoted()) };
    let is_of_character = formula.sides[0][0].as_name().is_some_and(|name| !name.subscript.is_empty());
    if formula.relations != [Relation::In] && !(formula.relations == [Relation::Equal] && is_of_character) {
        return Vec::new();
    }
    let texts = formula.sides[1].iter().filter_map(|term| match term {
        Term::Quoted(text) | Term::Number(text) => Some(text.as_str()),
        Term::Name(name) if name.subscript.is_empty() => Some(name.base.as_str()),
        _ => None,
    });
    texts.collect()
}
