//! Reads bounds in words: "between 1 and 100", "the sum of n does not exceed 10^5", "of length n", "non-empty".

use super::comparisons::one_of;
use super::reader::{Place, Reader, Side};
use super::spelling::Speller;
use super::subjects;
use crate::inputs::spec::VarId;
use crate::inputs::statement::passage::Clause;
use crate::inputs::statement::syntax::{Found, Phrase, Piece, Term, pattern};

const AMOUNT: &str = r"(between|from|range( of)?|interval|\[) (\[ )?(?<low>[CNT]) (and|to|through|atmost|,|;|\.\.\.) (?<high>[CNT])|(?<relation>atmost|atleast|below|above) (than |of )?(?<limit>[CNT])|(?<length>lengths?( of)?( exactly)?|length( of \w+( \w+)?)? (is|equals)( exactly| equal to)?) (?<size>[CNT])|(?<letters>[CNT]) ((lowercase|uppercase|latin|english|decimal|binary|space|separated|distinct|or|and) )*(characters|letters|digits)|(equals?|is)( exactly| equal)?( to)? (?<total>[CNT])";

/// One side of a bound: the symbol that goes between the smaller and the larger term, and the limit.
struct Limit<'a> {
    side: Option<Side>,
    symbol: &'static str,
    term: &'a Term,
}

pub fn read(reader: &mut Reader) {
    for place in reader.places() {
        for clause in place.passage.clauses() {
            if clause.phrase.has(pattern!("numbered|indexed|numerated|enumerated|for (all|each|every|any) N")) {
                clause
                    .phrase
                    .find_all(pattern!("(from|between) [CNT] (to|and|through) [CNT]"))
                    .iter()
                    .for_each(Found::mark_read);
            }
            let is_conditional = clause.phrase.has(pattern!("^(if|when)|may"));
            if is_conditional || (place.passage.is_legend() && !clause.is_promise) {
                continue;
            }
            for found in clause.phrase.find_all(pattern!(AMOUNT)).iter().filter(|found| !found.pieces[0].is_read()) {
                if read_amount(reader, place, &clause, found) {
                    found.mark_read();
                }
            }
            read_choices(reader, place, &clause);
        }
    }
}

fn limits<'a>(found: &Found<'a>) -> Vec<Limit<'a>> {
    let limit = |group: &str, side, symbol| Some(Limit { side, symbol, term: found.group(group)?.term()? });
    let one_sided = match found.group("relation").map(Piece::label) {
        Some("atmost") => limit("limit", Some(Side::Upper), "<="),
        Some("below") => limit("limit", Some(Side::Upper), "<"),
        Some("atleast") => limit("limit", Some(Side::Lower), "<="),
        _ => limit("limit", Some(Side::Lower), "<"),
    };
    let exact = ["size", "letters", "total"].into_iter().find_map(|group| limit(group, None, "=="));
    [limit("low", Some(Side::Lower), "<="), limit("high", Some(Side::Upper), "<="), one_sided, exact]
        .into_iter()
        .flatten()
        .collect()
}

fn read_amount(reader: &mut Reader, place: Place, clause: &Clause, found: &Found) -> bool {
    let (before, after) = (clause.phrase.before(found), clause.phrase.after(found));
    if after.has(pattern!("^(decimal )?((digits?|places?|signs?) (after|past)|decimals?|after)")) {
        // The outline has taken the number of decimal places.
        return reader.spec.vars.iter().any(|var| var.kind.unit() > 1);
    }
    let limits = limits(found);
    let is_sum = before.has(pattern!("sums?|total"));
    let counts_letters = found.has("letters") || after.has(pattern!(r"^(\w+ ){0,3}?(characters|letters|digits)"));
    let counts_others = !counts_letters && after.has(pattern!(r"^(\w+[^asu]s|times|of|distinct|[QN])|^(?:\w+ )?(character|letter|digit|cell|edge|road|way|element|number|pair|query)")) && !after.has(pattern!("^(across|meters|metres|seconds|minutes|degrees)"));
    if counts_others || (found.has("total") && !is_sum) || (clause.is_description && is_sum) {
        return false;
    }
    let position = found.pieces[0].span.start;
    let is_length = counts_letters
        || found.has("length")
        || before.has(pattern!("lengths?|long|size"))
        || after.has(pattern!("^(in length|long)"));
    let is_lacking = |var: VarId| limits.iter().any(|limit| !reader.is_bounded(var, limit.side.unwrap_or(Side::Upper)));
    let is_limit = |var: VarId| {
        limits.iter().flat_map(|limit| limit.term.names()).any(|name| reader.resolve(name, place) == Some(var))
    };
    let is_wanted_string = |var: VarId| reader.spec.is_text(var) && (is_sum || is_lacking(var));
    let strings =
        if is_length { subjects::of(reader, place, &before, position, &is_wanted_string) } else { Vec::new() };
    let quantities: Vec<(String, Option<VarId>)> = if is_sum {
        sums(reader, place, &clause.phrase, &before, &strings).into_iter().map(|sum| (sum, None)).collect()
    } else if !strings.is_empty() {
        strings.iter().map(|&var| (format!("len({})", reader.name(var)), Some(var))).collect()
    } else if counts_letters || found.has("length") || before.has(pattern!("(number|amount|count|product|difference|distance|answer)( of|s)?( \\S+)* (of|between)|^(the )?(number|amount|product) of")) && subjects::named(reader, place, &before).is_empty() && !clause.is_aside && subjects::introduced_here(reader, place, position).is_empty() {
        // Where a formula has bounded the length already, these words add nothing.
        return is_length && !subjects::introduced_here(reader, place, position).is_empty();
    } else {
        let named = subjects::named(reader, place, &before);
        let fits = |var: VarId| reader.is_number(var) && !is_limit(var) && (is_lacking(var) || named.contains(&var));
        if before.has(pattern!("T|(number|product|difference) of N")) && !clause.is_description && subjects::introduced_here(reader, place, position).is_empty() {
            return read_term(reader, place, clause, &before, &limits);
        }
        let is_absolute = clause.phrase.has(pattern!("absolute|absolutely|modulo|modulus|magnitude"));
        let quantity = |var: VarId| if is_absolute { format!("abs({})", reader.name(var)) } else { reader.name(var).into() };
        subjects::of(reader, place, &before, position, &fits).into_iter().map(|var| (quantity(var), Some(var))).collect()
    };
    let mut constraints = Vec::new();
    for (quantity, var) in &quantities {
        // Characters with spaces between them are an array of strings of one character.
        if let Some(var) = var.filter(|&var| found.has("letters") && is_array_of_letters(reader, var)) {
            constraints.push(format!("len({}) == 1", reader.name(var)));
            continue;
        }
        for limit in &limits {
            let Some(bound) = bound(reader, place, quantity, limit) else { return false };
            constraints.push(bound);
        }
    }
    if !reader.add(place, &constraints, &place.passage.cite(clause.phrase.span()), false) {
        return false;
    }
    for (quantity, var) in quantities.iter().filter_map(|(quantity, var)| Some((quantity, (*var)?))) {
        for side in [Side::Lower, Side::Upper] {
            if quantity.starts_with("abs(") || limits.iter().any(|limit| limit.side.is_none_or(|own| own == side)) {
                reader.note_bound(var, side);
            }
        }
    }
    true
}

fn is_array_of_letters(reader: &Reader, var: VarId) -> bool {
    let Some(value) = reader.value_of(var) else { return false };
    let line = reader.outline.line_of(value).filter(|_| reader.outline.values[value].count.is_none());
    let is_in_tests = reader.depth(var) > 0
        && reader.outline.has_tests
        && reader.spec.vars_of(crate::inputs::spec::ROOT).count() == 1;
    line.is_some_and(|line| reader.depth(var) > usize::from(line.repeats.is_some()) + usize::from(is_in_tests))
}

fn bound(reader: &Reader, place: Place, quantity: &str, limit: &Limit) -> Option<String> {
    let value = Speller::new(reader, place, &[limit.term], "").term(limit.term)?;
    Some(match limit.side {
        Some(Side::Lower) => format!("{value} {} {quantity}", limit.symbol),
        _ => format!("{quantity} {} {value}", limit.symbol),
    })
}

/// Reads "n * m does not exceed 10^6" and "the product of n and m does not exceed 10^6".
fn read_term(reader: &mut Reader, place: Place, clause: &Clause, before: &Phrase, limits: &[Limit]) -> bool {
    let terms: Vec<_> = before.pieces.iter().filter_map(|piece| piece.term()).collect();
    let spelled: Option<Vec<_>> =
        terms.iter().map(|term| Speller::new(reader, place, &[term], "").term(term)).collect();
    let quantity = match spelled.as_deref() {
        Some([left, right]) if before.has(pattern!("product of N and N")) => format!("{left} * {right}"),
        Some([only]) if !before.has(pattern!("of")) || before.has(pattern!("value of")) => only.clone(),
        _ => return false,
    };
    let bounds: Option<Vec<_>> = limits.iter().map(|limit| bound(reader, place, &quantity, limit)).collect();
    reader.add(place, &bounds.unwrap_or_default(), &place.passage.cite(clause.phrase.span()), false)
}

/// The sums that a clause bounds, in the language of a spec. `strings` are those whose lengths it speaks of.
fn sums(reader: &Reader, place: Place, clause: &Phrase, before: &Phrase, strings: &[VarId]) -> Vec<String> {
    let is_over_tests = clause.has(pattern!(r"(over|across|in|for|among|of|on|from|through|throughout) (all|the|a single|C)( \w+){0,3} (test|input|file|queries|sets)"));
    let summed = |text: String, depth: usize| {
        let times = if is_over_tests { depth } else { 1 };
        (0..times.max(1)).fold(text, |inner, _| format!("sum({inner})"))
    };
    let length = |&var: &VarId| summed(format!("len({})", reader.name(var)), reader.depth(var));
    let listed = before.find(pattern!(r"(sums?|total)( \S+)*")).map(|found| found.pieces).unwrap_or_default();
    let terms: Vec<_> = listed.iter().filter_map(|piece| piece.term()).filter(|term| !term.is_constant()).collect();
    let is_about_lengths = terms.iter().all(|term| {
        term.as_name().is_some_and(|name| reader.resolve(name, place).is_none_or(|var| reader.spec.is_text(var)))
    });
    if !strings.is_empty() && is_about_lengths {
        return vec![Vec::from_iter(strings.iter().map(length)).join(" + ")];
    }
    let depth = |term: &Term| {
        term.names()
            .iter()
            .filter_map(|name| reader.resolve(name, place))
            .map(|var| reader.depth(var))
            .max()
            .unwrap_or(1)
    };
    let spell = |term: &&Term| Some((Speller::new(reader, place, &[term], "").term(term)?, depth(term)));
    let spelled = terms.iter().map(spell).collect::<Option<Vec<_>>>().unwrap_or_default();
    if spelled.iter().all(|(_, depth)| *depth == 0) {
        // With single values, "the sum of a and b" is one sum.
        return Vec::from_iter(
            (spelled.len() > 1).then(|| Vec::from_iter(spelled.into_iter().map(|(text, _)| text)).join(" + ")),
        );
    }
    spelled.into_iter().filter(|(_, depth)| *depth > 0).map(|(text, depth)| summed(text, depth)).collect()
}

/// Reads "t is either 1 or 2".
fn read_choices(reader: &mut Reader, place: Place, clause: &Clause) {
    let Some(found) = clause.phrase.find(pattern!("[CQ]( , [CQ])*( ,)? or [CQ]")) else { return };
    let number = |piece: &&Piece| piece.quoted().map_or(piece.term()?.integer(), |quoted| quoted.parse().ok());
    let members = found.pieces.iter().filter(|piece| ["C", "Q"].contains(&piece.label()));
    let number = |piece: &&Piece| piece.quoted().and_then(|quoted| quoted.parse().ok()).or_else(|| number(piece));
    let Some(values) = members.map(number).collect::<Option<Vec<i128>>>() else { return };
    let fits = |var: VarId| reader.is_number(var) && !reader.is_bounded(var, Side::Upper);
    let vars = subjects::of(reader, place, &clause.phrase.before(&found), found.pieces[0].span.start, &fits);
    let constraints: Vec<_> = vars.iter().flat_map(|&var| one_of(reader.name(var), &values)).collect();
    if reader.add(place, &constraints, &place.passage.cite(clause.phrase.span()), false) {
        found.mark_read();
        vars.iter()
            .for_each(|&var| [Side::Lower, Side::Upper].into_iter().for_each(|side| reader.note_bound(var, side)));
    }
}

/// Reads "positive", "non-negative" and "non-empty", for the values that have no other lower bound.
pub fn read_signs(reader: &mut Reader) {
    for place in reader.places().into_iter().filter(|place| !place.passage.is_legend()) {
        for clause in place.passage.clauses() {
            for found in clause.phrase.find_all(pattern!("positive|natural|nonnegative|nonempty|nonzero")) {
                let word = found.pieces[0].label();
                let fits = |var: VarId| match word {
                    "nonempty" => reader.spec.is_text(var),
                    _ => reader.is_number(var),
                };
                let vars = modified_by(reader, place, &clause, &found, &fits);
                let constraint = |&var: &VarId| match word {
                    "nonzero" => Some(format!("{} != 0", reader.name(var))),
                    _ if reader.is_bounded(var, Side::Lower) && !reader.has_bound_on_magnitude(var) => None,
                    "nonempty" => Some(format!("1 <= len({})", reader.name(var))),
                    "nonnegative" => Some(format!("0 <= {}", reader.name(var))),
                    _ => Some(format!("0 < {}", reader.name(var))),
                };
                let constraints: Vec<_> = vars.iter().filter_map(constraint).collect();
                let is_added = reader.add(place, &constraints, &place.passage.cite(clause.phrase.span()), false);
                if is_added || constraints.is_empty() {
                    found.mark_read();
                }
            }
        }
    }
}

/// The values that an adjective is about: those after it in "two positive integers a and b", or else its subject.
pub fn modified_by(
    reader: &Reader,
    place: Place,
    clause: &Clause,
    found: &Found,
    fits: &dyn Fn(VarId) -> bool,
) -> Vec<VarId> {
    let after = clause.phrase.after(found);
    let listed = after.find(pattern!(r"^((\w+|,) ){0,3}?(integers?|numbers?|strings?|words?|values|array|sequence)( (:|,|--))? (?<names>[NL]( (,|and|, and) [NL])*)"));
    let mut vars = listed.map(|listed| subjects::named(reader, place, &Phrase::of(listed.pieces))).unwrap_or_default();
    vars.retain(|&var| fits(var));
    if !vars.is_empty() {
        return vars;
    }
    subjects::of(reader, place, &clause.phrase.before(found), found.pieces[0].span.start, fits)
}
