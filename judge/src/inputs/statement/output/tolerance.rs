//! The promise that a number may be off by a little.

use super::wording::Wording;
use crate::inputs::statement::document::Sentence;
use crate::inputs::statement::matching::joined_regex;
use regex::regex;
use std::fmt;

/// A number passes if it is within either error. At least one is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    pub strictness: Strictness,
}

/// How much of a tolerance the statement spells out, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strictness {
    /// It gives the size of the error, and says whether that is absolute or relative.
    SizeAndKind,
    /// "With an accuracy of 10^{-6}". The error is taken to be absolute.
    Size,
    /// "With at least 6 digits after the decimal point". The error is taken to be one unit of the last digit.
    Digits,
}

impl Tolerance {
    /// The larger of its errors.
    pub fn size(&self) -> f64 {
        self.absolute.unwrap_or(0.0).max(self.relative.unwrap_or(0.0))
    }

    /// How far from this answer an output may be.
    pub fn allowed_at(&self, answer: f64) -> f64 {
        self.absolute.unwrap_or(0.0).max(self.relative.unwrap_or(0.0) * answer.abs())
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.absolute, self.relative) {
            (Some(absolute), Some(relative)) if absolute == relative => {
                write!(f, "an absolute or relative error of {absolute:e}")
            }
            (Some(absolute), Some(relative)) => {
                write!(f, "an absolute error of {absolute:e} or a relative one of {relative:e}")
            }
            (None, Some(relative)) => write!(f, "a relative error of {relative:e}"),
            (_, None) => write!(f, "an absolute error of {:e}", self.size()),
        }
    }
}

/// The most exact promise. There is none if two sentences give different sizes, as for two parts of the output.
pub fn read<'a>(sentences: &[Wording<'a>]) -> Option<(Tolerance, &'a Sentence)> {
    let promise = |wording: &Wording<'a>| Some((in_error(wording).or_else(|| in_digits(wording))?, wording.sentence));
    let promises: Vec<_> = sentences.iter().filter_map(promise).collect();
    let (mut best, sentence) = *promises.iter().min_by_key(|(tolerance, _)| tolerance.strictness)?;
    for (other, _) in &promises {
        let is_only_advice = other.strictness == Strictness::Digits && best.strictness != Strictness::Digits;
        if !is_only_advice && other.size() != best.size() {
            return None;
        }
        // A formula with `max(1, b)` may follow a sentence that names only one kind of error.
        if other.strictness == Strictness::SizeAndKind {
            best.absolute = best.absolute.or(other.absolute);
            best.relative = best.relative.or(other.relative);
        }
    }
    Some((best, sentence))
}

/// A sentence that gives the size of the error.
fn in_error(wording: &Wording) -> Option<Tolerance> {
    let cues = ["error", "accura", "precision", "toleran", "differ", "within", "absolute", "relative", "max"];
    if !wording.mentions(&cues) || !wording.mentions(&["10^", "10-", "10 -", "e-", "0.", "%"]) {
        return None;
    }
    let text = &wording.text;
    let sizes = sizes(text);
    let is_formula = regex!(r"\|[^|]+-[^|]+\|[ )}]*/[ ({]*max[ ({]*(1(\.0)? ?,|[^,]+, ?1[)}])").is_match(text);
    let kinds: Vec<_> = regex!(r"\b(absolute|relative)\b").find_iter(text).map(|word| word.as_str()).collect();
    let names_an_error = regex!(r"\b(errors?|inaccuracy|accuracy|accurate|precision|tolerance)\b").is_match(text);
    let compares_answers = joined_regex!(
        r"\b(differs?|differences?|within)\b.*\b(correct|right|true|exact|actual|real|jury|juries|judge)",
        r"('s|s'|'|s)? (one|answer|number|value|output|variant|solution)",
        r"|\b(answers?|output)\b[^,]* (correct to )?within \S+",
        r"( absolute| relative|[.,]?$| (is|are|will be) (accepted|considered))"
    )
    .is_match(text);
    let is_about_answer = wording.mentions(&["answer", "output", "print"]);
    let is_promise = if wording.is_in_output() {
        is_formula || names_an_error || compares_answers
    } else {
        is_about_answer && (is_formula || (names_an_error && !kinds.is_empty()))
    };
    // "The answer changes by less than 10^{-6} if ..." is a promise about the input.
    if !is_promise || wording.mentions(&["guaranteed", "not accepted", "not be accepted"]) {
        return None;
    }
    // "Rounded to an accuracy of 0.01" is a format, which only one text meets.
    if kinds.is_empty() && !is_formula && wording.mentions(&["rounded"]) {
        return None;
    }
    // An "absolute value" and an error "relative to" the answer do not name a kind.
    let is_either = wording.mentions(&["absolute or relative", "relative or absolute"]);
    let is_absolute = is_either || (kinds.contains(&"absolute") && !text.contains("absolute value"));
    let is_relative = is_either || (kinds.contains(&"relative") && !text.contains("relative to "));
    let spelled_out = |absolute, relative| Some(Tolerance { absolute, relative, strictness: Strictness::SizeAndKind });
    match (&sizes[..], &kinds[..]) {
        (&[size], _) if is_formula => spelled_out(Some(size), Some(size)),
        (&[size], _) if is_absolute || is_relative => {
            spelled_out(is_absolute.then_some(size), is_relative.then_some(size))
        }
        // A percentage is a share of the answer, unless the answer is itself one.
        (&[_], _) if text.contains('%') => None,
        (&[size], _) => Some(Tolerance { absolute: Some(size), relative: None, strictness: Strictness::Size }),
        (&[absolute, relative], ["absolute", "relative"]) | (&[relative, absolute], ["relative", "absolute"]) => {
            spelled_out(Some(absolute), Some(relative))
        }
        _ => None,
    }
}

/// The different numbers between 0 and 1 in a text, in their order. A paste has `10-6` for `10^{-6}`.
fn sizes(text: &str) -> Vec<f64> {
    let number = joined_regex!(
        r"\b((?<factor>[0-9]+(\.[0-9]+)?)( ?\* ?10\^?|e)|10\^?)[ {(]*- ?(?<exponent>[0-9]{1,2})\b",
        r"|\b(?<percent>[0-9]+(\.[0-9]+)?) ?%",
        r"|\b0\.[0-9]+\b"
    );
    let mut sizes = Vec::new();
    for found in number.captures_iter(text) {
        let factor = found.name("factor").map_or("1", |factor| factor.as_str());
        let written = match (found.name("exponent"), found.name("percent")) {
            (Some(exponent), _) => format!("{factor}e-{}", exponent.as_str()),
            (_, Some(percent)) => format!("{}e-2", percent.as_str()),
            _ => found[0].to_owned(),
        };
        let size = written.parse().ok().filter(|size| 0.0 < *size && *size < 1.0 && !sizes.contains(size));
        sizes.extend(size);
    }
    sizes
}

/// A sentence that asks for some least number of decimals. "Exactly two digits" and "rounded to six decimal places"
/// are formats, which only one text meets.
fn in_digits(wording: &Wording) -> Option<Tolerance> {
    const NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let is_advice_or_format = wording.mentions(&["exactly", "recommend", "advis", "suggest"]);
    if !wording.is_in_output() || !wording.mentions(&["decimal", "after the"]) || is_advice_or_format {
        return None;
    }
    let found = joined_regex!(
        r"\b(at least|(no|not) (less|fewer) than|(accurate|correct) (up )?to( within)?) (?<count>[0-9]{1,2}|[a-z]+) ",
        r"(correct )?(decimal places|decimals|(digits|places|signs) after the (decimal|point|dot))"
    )
    .captures(&wording.text)?;
    let in_words = || NUMBERS.iter().position(|number| *number == &found["count"]).map(|index| index + 1);
    // With one or two decimals, as in a sum of money, a unit of the last digit is no rounding error.
    let count = found["count"].parse().ok().or_else(in_words).filter(|count| *count >= 3)?;
    Some(Tolerance { absolute: format!("1e-{count}").parse().ok(), relative: None, strictness: Strictness::Digits })
}
