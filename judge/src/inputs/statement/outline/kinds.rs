//! Finds the kinds of values that the sentences which list them leave open.

use super::{Kind, Outline};
use crate::inputs::statement::passage::Passages;
use crate::inputs::statement::syntax::{Found, Phrase, Term, pattern};

const LENGTH_OF_INTEGER: &str = "(its|whose) (length|digits)|length of (the |this )?(number|integer|notation|representation)|number of digits|[CN] digits";

pub fn refine(outline: &mut Outline, passages: &Passages) {
    for passage in &passages.all {
        let sentence = passage.whole();
        name_lengths(outline, &sentence);
        if !passage.is_legend() {
            find_characters(outline, &sentence);
            find_strings_by_words(outline, &sentence);
            find_strings_by_bounds(outline, &sentence);
        }
    }
    find_long_integers(outline, passages);
    find_decimal_places(outline, passages);
}

/// Reads `c is either "L" or "R"` and "c is a lowercase letter".
fn find_characters(outline: &mut Outline, sentence: &Phrase) {
    let phrasing = pattern!("N( (,|and) N)* (is|are) (either|an? ([a-z]+ ){0,3}(letter|character)|C of|Q)");
    for name in sentence.find_all(phrasing).iter().flat_map(Found::names) {
        for value in outline.called(name) {
            let value = &mut outline.values[value];
            // `s_i is "a" or "b"` is about a character of s, unless the input has the s_i themselves.
            value.is_character |=
                value.written.as_ref().is_some_and(|own| own.subscript.is_empty() == name.subscript.is_empty());
        }
    }
}

/// Reads "the string s" and "s consists of".
fn find_strings_by_words(outline: &mut Outline, sentence: &Phrase) {
    let called_strings = pattern!(
        "strings? N( (,|and) N)*|N( (,|and) N)* (is|are|consists?) (a |of )?(\\w+ )?strings?|(each )?character (of|in) N"
    );
    let mut mentions = sentence.find_all(called_strings);
    mentions.extend(sentence.find_all(pattern!("^N( (,|and) N)* consists? (only )?of")));
    for name in mentions.iter().flat_map(Found::names) {
        for value in outline.called(name) {
            if outline.values[value].kind == Kind::Unknown {
                outline.values[value].kind = Kind::Text;
            }
        }
    }
}

/// In `1 <= |s| <= 9` the bars are a length, and `n <= 10^100` is too long for a number.
fn find_strings_by_bounds(outline: &mut Outline, sentence: &Phrase) {
    for formula in sentence.pieces.iter().filter_map(|piece| piece.formula()) {
        let is_huge = formula.sides.iter().flatten().any(|term| term.huge_exponent().is_some());
        let is_positive = formula.sides.len() > 2 && formula.sides[0][0].integer().is_some_and(|least| least > 0);
        for subject in formula.subjects() {
            let (name, is_length) = match subject {
                Term::Bars(inner) => (inner.as_name(), is_positive),
                _ => (subject.as_name(), false),
            };
            for value in name.map(|name| outline.called(name)).unwrap_or_default() {
                if is_huge || (is_length && outline.values[value].kind == Kind::Unknown) {
                    outline.values[value].kind = Kind::Text;
                }
            }
        }
    }
}

fn find_decimal_places(outline: &mut Outline, passages: &Passages) {
    // "x is a real number" and "x is given with at most 3 digits after the point" may come in a sentence of their own.
    let called_real = pattern!(
        "N( (,|and) N)* (is|are) (a real|real|given with (exactly |atmost )?C (decimal )?(digits?|places?) after)"
    );
    let mentions = passages
        .all
        .iter()
        .filter(|passage| !passage.is_legend())
        .flat_map(|passage| passage.whole().find_all(called_real));
    for name in mentions.flat_map(|found| found.names()) {
        for value in outline.called(name) {
            outline.values[value].kind = Kind::Real(None);
        }
    }
    let places = pattern!(
        "(?<places>C) (decimal )?(digits?|places?|signs?) (after|past|following)|(?<decimals>C) decimals?( places?| digits?)?"
    );
    let on_input = passages.all.iter().filter(|passage| !passage.is_legend());
    let stated = on_input.flat_map(|passage| passage.whole().find_all(places));
    let most = stated.filter_map(|found| found.group("places").or(found.group("decimals"))?.term()?.integer()).max();
    for value in outline.values.iter_mut().filter(|value| value.kind == Kind::Real(None)) {
        value.kind =
            Kind::Real(most.and_then(|places| places.try_into().ok()).filter(|places| (1..=18).contains(places)));
    }
}

/// An integer whose length is bounded, and not its value, is a string of digits.
fn find_long_integers(outline: &mut Outline, passages: &Passages) {
    for index in 0..outline.values.len() {
        let value = &outline.values[index];
        let is_alone = outline.line_of(index).is_some_and(|line| line.values.len() == 1) && value.count.is_none();
        let end = outline.values.get(index + 1).map_or(passages.all.len(), |next| next.passage).max(value.passage + 1);
        let about_it = || passages.all[value.passage..end].iter().map(|passage| passage.whole());
        let has_length = about_it().any(|whole| whole.has(pattern!(LENGTH_OF_INTEGER)));
        let has_formula = about_it().any(|whole| {
            whole
                .pieces
                .iter()
                .filter_map(|piece| piece.formula())
                .any(|formula| formula.subjects().iter().any(|term| term.as_name().is_some()))
        });
        if is_alone && has_length && !has_formula && matches!(value.kind, Kind::Integer | Kind::Unknown) {
            outline.values[index].kind = Kind::Text;
            outline.values[index].is_long_integer = true;
        }
    }
}

/// In "s is a string of length n", an n that is not in the input is a name for the length.
fn name_lengths(outline: &mut Outline, sentence: &Phrase) {
    let phrasing = pattern!(
        "(?<string>N) ((is|be) an? ([a-z]+ )?string )?of length (?<length>N)|length of (the )?(string )?(?<subject>N) is (?<size>N)"
    );
    for found in sentence.find_all(phrasing) {
        let name = |groups: [&str; 2]| groups.iter().find_map(|group| found.group(group)?.term()?.as_name());
        let Some((string, length)) = name(["string", "subject"]).zip(name(["length", "size"])) else { continue };
        for value in
            outline.called(string).into_iter().filter(|_| outline.called(length).is_empty()).collect::<Vec<_>>()
        {
            outline.values[value].length_name = Some(length.clone());
        }
    }
}
