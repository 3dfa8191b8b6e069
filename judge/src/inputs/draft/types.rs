//! Guesses the types of a draft: the patterns of its strings and the places of its decimal numbers.

use super::cases::Cases;
use super::claim::{Source, Term};
use super::forms::{Form, Length, MAX_KEYWORDS, family};
use super::layout::integer;
use crate::inputs::spec::{ByteSet, Kind, VarId};
use std::collections::BTreeSet;

/// A longer string has no fixed kind of character at each position.
const MAX_CODE_LENGTH: usize = 12;
/// More different characters than this are a sample of a larger alphabet.
const MAX_SMALL_ALPHABET: usize = 5;
/// More strings than this are never listed one by one.
const MAX_LISTED: usize = 1000;
/// A list of words must fit in a line of a spec, even if each character is escaped.
const MAX_LISTED_BYTES: usize = 480;

/// An `is` line.
#[derive(Clone)]
pub struct Type {
    pub var: VarId,
    /// From the narrowest, which the cases prove, to the widest that is plausible.
    pub forms: Vec<Form>,
    /// The index of the form that the draft has.
    pub chosen: usize,
    /// The index of the form to choose when nothing but the cases is known.
    pub likely: usize,
    pub source: Source,
}

impl Type {
    /// Each type has its narrowest form.
    pub fn as_seen(cases: &mut Cases) -> Vec<Self> {
        let mut types = Vec::new();
        for var in cases.named() {
            let (mut forms, likely) = match cases.spec.vars[var].kind {
                Kind::Text { .. } => string_forms(cases, var),
                Kind::Number { min_places, places } if places > 0 => {
                    (vec![Form::Decimal { min_places, places }, Form::Decimal { min_places: 0, places }], 0)
                }
                _ => continue,
            };
            forms.dedup();
            types.push(Self { var, likely: likely.min(forms.len() - 1), forms, chosen: 0, source: Source::Guess });
        }
        types
    }

    pub fn has_free_length(&self) -> bool {
        matches!(self.forms[0], Form::Any | Form::BigInteger { .. } | Form::Letters(_, Length::Any | Length::NotZero))
    }

    /// The variable that gives the length of the string.
    pub fn length_var(&self) -> Option<VarId> {
        match &self.forms[0] {
            Form::Letters(_, Length::Exactly(length)) => length.as_var(),
            _ => None,
        }
    }
}

/// The strings of the cases, if other strings of the same characters are probably illegal. That is so if a word comes
/// twice, like a command, or if there is punctuation among the letters, as in a path or an expression.
pub fn own_words(cases: &Cases, own: &Type) -> Option<Form> {
    let words = distinct_words(cases, own.var).filter(|words| !words.is_empty())?;
    let (letters, length) = match &own.forms[0] {
        Form::Letters(letters, length) => (letters, length),
        // No class of characters describes strings outside ASCII.
        Form::Any => return Some(Form::Words(words)),
        _ => return None,
    };
    let has_punctuation = letters.bytes().iter().any(u8::is_ascii_punctuation);
    let has_letters = letters.bytes().iter().any(u8::is_ascii_alphanumeric);
    let has_grammar = has_punctuation && has_letters && !matches!(length, Length::Exactly(_));
    let are_commands =
        own.length_var().is_none() && are_alphabetic(&words) && words.len() < cases.texts(own.var).count();
    (has_grammar || are_commands || has_balanced_brackets(cases, own.var)).then_some(Form::Words(words))
}

/// For short strings of one length, such as playing cards, the characters that the cases have in each position.
pub fn own_positions(cases: &Cases, own: &Type) -> Option<Form> {
    let Form::Letters(_, Length::Exactly(Term::Constant(length))) = own.forms[0] else { return None };
    (2..=MAX_CODE_LENGTH).contains(&(length as usize)).then(|| seen_code(cases, own.var, length as usize))
}

fn seen_code(cases: &Cases, var: VarId, length: usize) -> Form {
    Form::Code((0..length).map(|position| ByteSet::of(cases.texts(var).map(|text| text[position]))).collect())
}

/// Whether every string has balanced round brackets, and too many of them for chance.
pub fn has_balanced_brackets(cases: &Cases, var: VarId) -> bool {
    let pairs = cases.texts(var).flatten().filter(|&&byte| byte == b'(').count();
    pairs >= 2 && cases.texts(var).all(is_balanced)
}

pub fn is_balanced(text: &[u8]) -> bool {
    let final_depth = text.iter().try_fold(0usize, |depth, byte| match byte {
        b'(' => Some(depth + 1),
        b')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    final_depth == Some(0)
}

/// The forms of a string, and the index of the likeliest.
fn string_forms(cases: &mut Cases, var: VarId) -> (Vec<Form>, usize) {
    let count = cases.texts(var).count();
    let letters = ByteSet::of(cases.texts(var).flatten().copied());
    let alphabet_size = letters.bytes().len();
    if count == 0 || !cases.texts(var).flatten().all(u8::is_ascii_graphic) {
        return (vec![Form::Any], 0);
    }
    let length = length_of(cases, var);
    let is_counted = matches!(length, Length::Exactly(Term::Value(_)));
    if alphabet_size > 3 && !is_counted && cases.texts(var).all(is_big_integer) {
        let is_signed = letters.contains(b'-');
        let has_zero = is_signed || cases.texts(var).any(|text| text == b"0");
        return ([has_zero, true].map(|allows_zero| Form::BigInteger { is_signed, allows_zero }).into(), 0);
    }
    if let Some(words) = distinct_words(cases, var)
        && (2..=MAX_KEYWORDS).contains(&words.len())
        && count >= 3 * words.len()
        && are_alphabetic(&words)
    {
        return (vec![Form::Words(words)], 0);
    }
    if let Some(forms) = code_forms(cases, var) {
        return (forms, 1);
    }
    // A few letters that each come often are the whole alphabet. Otherwise they are a sample of a larger one.
    let repeats = if cases.seen(var).hi == 1 { 2 } else { 4 };
    let are_rare = cases.values(var).sum::<i128>() < repeats * alphabet_size as i128;
    let is_sample =
        alphabet_size > MAX_SMALL_ALPHABET || (are_rare && letters.bytes().iter().any(u8::is_ascii_alphabetic));
    let wide = ByteSet(letters.bytes().into_iter().fold(0, |wide, letter| wide | family(letter).0));
    (vec![Form::Letters(letters, length.clone()), Form::Letters(wide, length)], usize::from(is_sample))
}

fn is_big_integer(text: &[u8]) -> bool {
    integer(&text[..text.len().min(19)]).is_some() && text[1..].iter().all(u8::is_ascii_digit)
}

fn distinct_words(cases: &Cases, var: VarId) -> Option<Vec<String>> {
    let words: BTreeSet<_> = cases.texts(var).take(MAX_LISTED).collect();
    let bytes: usize = words.iter().map(|word| word.len() + 1).sum();
    let words = words.into_iter().map(|word| String::from_utf8_lossy(word).into_owned());
    let fits_a_line = bytes <= MAX_LISTED_BYTES;
    (fits_a_line && cases.texts(var).nth(MAX_LISTED).is_none()).then(|| words.collect())
}

fn are_alphabetic(words: &[String]) -> bool {
    words.iter().all(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// The forms of strings that all have the same mix of families in the same places.
fn code_forms(cases: &Cases, var: VarId) -> Option<Vec<Form>> {
    let first = cases.texts(var).next().filter(|text| text.len() <= MAX_CODE_LENGTH)?;
    let families_of = |text: &[u8]| Vec::from_iter(text.iter().copied().map(family));
    let families = families_of(first);
    let is_mixed = first.iter().any(u8::is_ascii_alphanumeric) && families.iter().any(|own| *own != families[0]);
    let is_code = is_mixed
        && cases.texts(var).any(|text| text != first)
        && cases.texts(var).all(|text| families_of(text) == families);

    is_code.then(|| vec![seen_code(cases, var, first.len()), Form::Code(families)])
}

/// The nearest variable that equals the length in all cases, or else a constant.
fn length_of(cases: &mut Cases, var: VarId) -> Length {
    let seen = cases.seen(var);
    let constant = seen.value().filter(|&length| length == 1 || cases.texts(var).count() > 2);
    let vars = cases.integers_visible_from(var).into_iter().rev().map(Term::Value);
    for length in vars.chain(constant.map(Term::Constant)) {
        if cases.keep(&format!("{} == {}", Term::Value(var).text(&cases.spec), length.text(&cases.spec))) {
            return Length::Exactly(length);
        }
    }
    if seen.lo == 0 { Length::Any } else { Length::NotZero }
}
