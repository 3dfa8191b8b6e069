//! Reads bounds in words: "between 1 and 100", "the sum of n does not exceed 10^5", "of length n", "non-empty".

use super::comparisons::one_of;
use super::reader::{Place, Reader, Side};
use super::spelling::Speller;
use super::subjects;
use crate::inputs::spec::{Item, Line, Node, VarId};
use crate::inputs::statement::passage::Clause;
use crate::inputs::statement::syntax::{Found, Phrase, Piece, Term, pattern};
use std::collections::BTreeMap;

const AMOUNT: &str = r"(between|from|range( of)?|interval|\[) (?<low>[CNT]) (and|to|through|atmost|, \.\.\. ,|\.\.\.) (?<high>[CNT])|\[ (?<first>[CNT]) (,|;) (?<last>[CNT]) \]|(?<relation>atmost|atleast|below|above) (than |of )?(?<limit>[CNT])|(?<length>lengths?( of)?( exactly)?|length( of \w+( \w+)?)? (is|equals)( exactly| equal to)?) (?<size>[CNT])|(?<letters>[CNT]) ((lowercase|uppercase|latin|english|decimal|binary|space|separated|distinct|or|and) )*(characters|letters|digits)|(equals?|is)( exactly| equal)?( to)? (?<total>[CNT])";

/// One side of a bound: the symbol that goes between the smaller and the larger term, and the limit.
struct Limit<'a> {
    side: Option<Side>,
    symbol: &'static str,
    term: &'a Term,
}

pub fn read(reader: &mut Reader) {
    read_listed_lengths(reader);
    for place in reader.places() {
        for clause in place.passage.clauses() {
            if clause.phrase.has(pattern!("for (all|each|every|any) N"))
                || place.passage.whole().has(pattern!("numbered|indexed|numerated|enumerated"))
            {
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
    read_explained_values(reader);
    read_described_lengths(reader);
}

/// Reads "an integer n -- the length of the string".
fn read_described_lengths(reader: &mut Reader) {
    let phrasing = pattern!(
        "(--|-|,|is|denoting|representing)( the)? (lengths?|sizes?|number of (characters|letters)) (of|in)( [a-z]+){0,2} (strings?|words?|N)( N)?"
    );
    for place in reader.places().into_iter().filter(|place| !place.passage.is_legend()) {
        let Some(found) = place.passage.whole().find(phrasing) else { continue };
        let Some(&length) = subjects::introduced_here(reader, place, 0).first().filter(|&&var| reader.is_number(var))
        else {
            continue;
        };
        let named = found.pieces.iter().flat_map(|piece| piece.names()).filter_map(|name| reader.resolve(name, place));
        let mut strings: Vec<_> = named.collect();
        if strings.is_empty() {
            strings.extend((length..reader.spec.vars.len()).find(|&var| reader.spec.is_text(var)));
        }
        for string in strings {
            let constraint = format!("len({}) == {}", reader.name(string), reader.name(length));
            let is_open = reader.spec.is_text(string) && !reader.is_bounded(string, Side::Upper);
            if is_open && reader.add(place, &[constraint], &place.passage.cite_all(), false) {
                reader.note_both_bounds(string);
            }
        }
    }
}

/// A number with no bounds has the values that the statement explains: "a_i = 0 if it is red, and a_i = 1 if it is not".
fn read_explained_values(reader: &mut Reader) {
    let mut explained: BTreeMap<VarId, (Place, Vec<i128>)> = BTreeMap::new();
    for place in reader.places().into_iter().filter(|place| !place.passage.is_legend()) {
        let whole = place.passage.whole();
        let is_open = |var: VarId| reader.is_number(var) && !reader.is_bounded(var, Side::Upper);
        let mut note = |var: VarId, value: i128| explained.entry(var).or_insert((place, Vec::new())).1.push(value);
        for formula in whole.pieces.iter().filter_map(|piece| piece.formula()).filter(|formula| formula.is_equation()) {
            let var = formula.sides[0][0]
                .as_name()
                .filter(|name| name.digits().is_empty())
                .and_then(|name| reader.resolve(name, place));
            var.filter(|&var| is_open(var))
                .zip(formula.sides[1][0].integer())
                .into_iter()
                .for_each(|(var, value)| note(var, value));
        }
        for found in
            whole.find_all(pattern!("(is|equals|equal|be)( to)? (?<value>C)|(and|or) (?<other>C) (, )?(if|otherwise)"))
        {
            let value = found.group("value").or(found.group("other")).and_then(|piece| piece.term()?.integer());
            if let ([var], Some(value)) =
                (&subjects::of(reader, place, &whole.before(&found), found.pieces[0].span.start, &is_open)[..], value)
            {
                note(*var, value);
            }
        }
    }
    for (var, (place, values)) in
        explained.into_iter().filter(|(_, (_, values))| values.iter().any(|value| *value != values[0]))
    {
        if reader.add(place, &one_of(reader.name(var), &values), &place.passage.cite_all(), false) {
            reader.note_both_bounds(var);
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
    [
        limit("low", Some(Side::Lower), "<="),
        limit("high", Some(Side::Upper), "<="),
        limit("first", Some(Side::Lower), "<="),
        limit("last", Some(Side::Upper), "<="),
        one_sided,
        exact,
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn read_amount(reader: &mut Reader, place: Place, clause: &Clause, found: &Found) -> bool {
    // The subject of "the length of s is n" is inside the match.
    let subject_end = if found.has("length") { found.place.end - 1 } else { found.place.start };
    let (before, after) = (clause.phrase.part(0..subject_end), clause.phrase.after(found));
    if after.has(pattern!("^(decimal )?((digits?|places?|signs?) (after|past)|decimals?|after)")) {
        // The outline has taken the number of decimal places.
        return reader.spec.vars.iter().any(|var| var.kind.unit() > 1);
    }
    let limits = limits(found);
    let is_sum = before.has(pattern!("sums?|total|combined"));
    let counts_letters = found.has("letters") || after.has(pattern!(r"^(\w+ ){0,3}?(characters|letters|digits)"));
    // After "at least one" comes a noun that is no value, as in "at least one solution".
    let is_small = limits.iter().all(|limit| limit.term.integer().is_some_and(|limit| limit < 4));
    let has_noun = after.has(pattern!("^([a-z]+ )?[a-z]{3,}s|^[QN]")) || (is_small && after.has(pattern!("^[a-z]+")));
    let has_connective = after.has(pattern!("^(and|inclusive(ly)?|in|by|for|over|across|respectively|long|each|at|among|on|which|that|atmost|atleast|[a-z]+ing|meters|seconds|minutes|degrees)"));
    let counts_others = !counts_letters && has_noun && !has_connective;
    if counts_others || (found.has("total") && !is_sum) || (clause.is_description && is_sum) {
        return false;
    }
    let position = found.pieces[0].span.start;
    let is_length = counts_letters
        || found.has("length")
        || before.has(pattern!("lengths?|long|size|number of( its)? (digits|characters|letters)"))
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
        // "The distance between two points" is none of the values that were called points.
        let is_derived = before.has(pattern!("distances?|differences?|between|answer|area"));
        if is_derived && subjects::introduced_here(reader, place, position).is_empty() {
            return false;
        }
        let is_absolute = clause.phrase.has(pattern!("absolute|absolutely|modulo|modulus|magnitude"));
        let quantity = |var: VarId| if is_absolute { format!("abs({})", reader.name(var)) } else { reader.name(var).into() };
        subjects::of(reader, place, &before, position, &fits).into_iter().map(|var| (quantity(var), Some(var))).collect()
    };
    let mut constraints = Vec::new();
    for (quantity, _) in &quantities {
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

/// A line of "m characters" is one string of that length, or an array of strings of one character.
fn read_listed_lengths(reader: &mut Reader) {
    for (index, value) in reader.outline.values.iter().enumerate() {
        let Some(var) = reader.var_of(index).filter(|&var| reader.spec.is_text(var)) else { continue };
        let is_array = is_in_array(&reader.spec.layout, var);
        let is_spread = reader.depth(var) > 0 && value.length.is_none() && !reader.outline.is_matrix(index);
        let length = match value.length.as_ref().or(value.count.as_ref()) {
            Some(_) if is_array => value.length.as_ref().map(|_| "1".into()),
            Some(count) if !is_spread => count.text(|value| Some(reader.name(reader.var_of(value)?))),
            _ => None,
        };
        let place = Place { index: value.passage, passage: &reader.passages.all[value.passage] };
        let constraint = Vec::from_iter(length.map(|length| format!("len({}) == {length}", reader.name(var))));
        if reader.add(place, &constraint, &place.passage.cite_all(), false) {
            reader.note_both_bounds(var);
        }
    }
}

fn is_in_array(nodes: &[Node], var: VarId) -> bool {
    let has_it =
        |line: &Line| line.items.iter().any(|item| matches!(item, Item::Array(_, vars) if vars.contains(&var)));
    nodes.iter().any(|node| match node {
        Node::Line(line) => has_it(line),
        Node::Either { lines, .. } => lines.iter().any(has_it),
        Node::Repeat { body, .. } => is_in_array(body, var),
    })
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
    if terms.is_empty() && before.has(pattern!("(total|sum of( the)?) (numbers?|amounts?) of")) {
        // "The total number of monsters" is the sum of the value that was called "the number of monsters".
        let mut counts = subjects::by_noun(reader, place, before);
        counts.retain(|&var| reader.is_repeated(var) && reader.spec.is_size(var));
        return if let [count] = counts[..] {
            vec![summed(reader.name(count).into(), reader.depth(count))]
        } else {
            Vec::new()
        };
    }
    if terms.is_empty() && before.has(pattern!("sum of (all )?(these|the|all) (integers|numbers|values|elements)$")) {
        let last = subjects::on_last_line(reader, place);
        return if let [array] = last[..] {
            vec![summed(reader.name(array).into(), reader.depth(array))]
        } else {
            Vec::new()
        };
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
    let members = found.pieces.iter().filter(|piece| ["C", "Q"].contains(&piece.label()));
    let number =
        |piece: &&Piece| piece.quoted().and_then(|quoted| quoted.parse().ok()).or_else(|| piece.term()?.integer());
    let Some(values) = members.map(number).collect::<Option<Vec<i128>>>() else { return };
    let fits = |var: VarId| reader.is_number(var) && !reader.is_bounded(var, Side::Upper);
    let vars = subjects::of(reader, place, &clause.phrase.before(&found), found.pieces[0].span.start, &fits);
    let constraints: Vec<_> = vars.iter().flat_map(|&var| one_of(reader.name(var), &values)).collect();
    if reader.add(place, &constraints, &place.passage.cite(clause.phrase.span()), false) {
        found.mark_read();
        vars.iter().for_each(|&var| reader.note_both_bounds(var));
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
