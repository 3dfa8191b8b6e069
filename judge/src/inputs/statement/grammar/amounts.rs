//! Reads bounds in words: "between 1 and 100", "the sum of n does not exceed 10^5", "of length n".

use super::mention::{self, Mention};
use super::reader::Reader;
use super::spelling::spell;
use super::{subjects, sums};
use crate::inputs::spec::VarId;
use crate::inputs::statement::outline::{Kind, Value};
use crate::inputs::statement::syntax::{Found, Phrase, Piece, Term, pattern};

const AMOUNTS: [&str; 6] = [
    r"(between|from|range( of)?|interval|\[) (?<low>[CNT]) (and|to|through|atmost|, \.\.\. ,|\.\.\.) (?<high>[CNT])",
    r"\[ (?<first>[CNT]) (,|;) (?<last>[CNT]) \]",
    "(?<relation>atmost|atleast|below|above) (than |of )?(?<limit>[CNT])",
    r"(?<length>lengths?( of)?( exactly)?|length( of \w+( \w+)?)? (is|equals)( exactly| equal to)?) (?<size>[CNT])",
    "(?<letters>[CNT]) ((lowercase|uppercase|latin|english|decimal|binary|space|separated|distinct|or|and) )*(characters|letters|digits)",
    "(equals?|is)( exactly| equal)?( to)? (?<total>[CNT])",
];
/// After an amount, these words do not name something that it counts.
const CONNECTIVES: &str = "^(and|inclusive(ly)?|in|by|for|over|across|respectively|long|each|at|among|on|which|that|atmost\
    |atleast|[a-z]+ing|meters|seconds|minutes|degrees)";

/// One side of a bound.
struct Limit<'a> {
    is_lower: bool,
    /// It goes between the smaller and the larger term.
    symbol: &'static str,
    term: &'a Term,
}

pub fn read(reader: &mut Reader) {
    skip_numberings(reader);
    mention::apply(reader, pattern!(AMOUNTS.join("|")), amount);
}

/// "Numbered from 1 to n" and "for each i from 1 to n" bound no value.
fn skip_numberings(reader: &Reader) {
    for passage in &reader.passages.all {
        let is_numbering = passage.whole().has(pattern!("numbered|indexed|numerated|enumerated"));
        let clauses = passage.clauses();
        for clause in
            clauses.iter().filter(|clause| is_numbering || clause.phrase.has(pattern!("for (all|each|every|any) N")))
        {
            let ranges = clause.phrase.find_all(pattern!("(from|between) [CNT] (to|and|through) [CNT]"));
            ranges.iter().for_each(Found::mark_read);
        }
    }
}

fn amount(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    if mention.after().has(pattern!("^(decimal )?((digits?|places?|signs?) (after|past)|decimals?|after)")) {
        return decimal_places(reader);
    }
    let mut limits = limits(&mention.found);
    let whole = mention.place.passage.whole();
    if whole.has(pattern!("[CNT] (, |\\( )?exclusive(ly)?|strictly between")) {
        limits.iter_mut().filter(|limit| limit.symbol == "<=").for_each(|limit| limit.symbol = "<");
    }
    let quantities = quantities(reader, mention, &limits)?;
    let mut bounds = Vec::new();
    for quantity in &quantities {
        for Limit { is_lower, symbol, term } in &limits {
            let limit = spell(reader, mention.place, term)?;
            bounds.push(if *is_lower {
                format!("{limit} {symbol} {quantity}")
            } else {
                format!("{quantity} {symbol} {limit}")
            });
        }
    }
    Some(bounds)
}

/// The outline has the number of places, since a layout needs it.
fn decimal_places(reader: &Reader) -> Option<Vec<String>> {
    let declaration = |(index, value): (usize, &Value)| match value.kind {
        Kind::Real(Some(places)) => Some(format!("{} is real({places})", reader.name(reader.var_of(index)?))),
        _ => None,
    };
    Some(Vec::from_iter(reader.outline.values.iter().enumerate().filter_map(declaration))).filter(|all| !all.is_empty())
}

fn limits<'a>(found: &Found<'a>) -> Vec<Limit<'a>> {
    let relation = found.group("relation").map_or("", Piece::label);
    let one_sided =
        ("limit", matches!(relation, "atleast" | "above"), if relation.starts_with("at") { "<=" } else { "<" });
    let lower = ["low", "first"].map(|group| (group, true, "<="));
    let upper = ["high", "last"].map(|group| (group, false, "<="));
    let exact = ["size", "letters", "total"].map(|group| (group, false, "=="));
    let groups = lower.into_iter().chain(upper).chain(exact).chain([one_sided]);
    groups
        .filter_map(|(group, is_lower, symbol)| Some(Limit { is_lower, symbol, term: found.group(group)?.term()? }))
        .collect()
}

/// What an amount bounds, in the language of a spec. It is empty if the words only repeat what is known.
fn quantities(reader: &Reader, mention: &Mention, limits: &[Limit]) -> Option<Vec<String>> {
    let Mention { place, clause, found } = mention;
    // The subject of "the length of s is n" is inside the match.
    let subject = if found.has("length") { clause.phrase.part(0..found.place.end - 1) } else { mention.before() };
    let is_sum = subject.has(pattern!("sums?|total|combined"));
    let counts_letters =
        found.has("letters") || mention.after().has(pattern!(r"^(\w+ ){0,3}?(characters|letters|digits)"));
    if (!counts_letters && counts_other_things(mention, limits))
        || (found.has("total") && !is_sum)
        || (is_sum && clause.is_description)
    {
        return None;
    }
    let is_surely_length = counts_letters || found.has("length");
    let is_length = is_surely_length
        || subject.has(pattern!("lengths?|long|size|number of( its)? (digits|characters|letters)"))
        || mention.after().has(pattern!("^(in length|long)"));
    let is_lacking = |var: VarId| {
        limits
            .iter()
            .any(|limit| if limit.is_lower { !reader.has_lower_bound(var) } else { !reader.has_upper_bound(var) })
    };
    let is_wanted_string = |var: VarId| is_length && reader.spec.is_text(var) && (is_sum || is_lacking(var));
    let strings = subjects::of(reader, *place, &subject, mention.position(), &is_wanted_string);
    let is_in_listing = !subjects::introduced_here(reader, *place, mention.position()).is_empty();
    let quantities = if is_sum {
        sums::bounded_by(reader, mention, &strings)
    } else if !strings.is_empty() {
        strings.iter().map(|&var| format!("len({})", reader.name(var))).collect()
    } else if is_surely_length {
        let is_known = |var: VarId| reader.spec.is_text(var) && !is_lacking(var);
        let is_repetition = found.has("length") && subjects::named(reader, *place, &subject).into_iter().any(is_known);
        return (is_in_listing || is_repetition).then(Vec::new);
    } else if !is_in_listing && is_derived(reader, mention, &subject) {
        vec![derived_term(reader, mention, &subject)?]
    } else {
        numbers(reader, mention, &subject, limits, &is_lacking)
    };
    Some(quantities).filter(|quantities| !quantities.is_empty())
}

/// After "at least one" comes a noun that is no value, as in "at least one solution".
fn counts_other_things(mention: &Mention, limits: &[Limit]) -> bool {
    let after = mention.after();
    let is_small = limits.iter().all(|limit| limit.term.integer().is_some_and(|limit| limit < 4));
    let has_noun = after.has(pattern!("^([a-z]+ )?[a-z]{3,}s|^[QN]")) || (is_small && after.has(pattern!("^[a-z]+")));
    has_noun && !after.has(pattern!(CONNECTIVES))
}

/// "The distance between two points" is none of the values that were called points.
fn is_derived(reader: &Reader, mention: &Mention, subject: &Phrase) -> bool {
    let is_count = subject.has(pattern!("^(guaranteed )?(the )?(number|amount|count) of")) && !mention.clause.is_aside;
    subject.has(pattern!("T|product|distances?|differences?|between|answer|area|number of N"))
        || (is_count && subjects::named(reader, mention.place, subject).is_empty())
}

/// Reads "n * m" and "the product of n and m".
fn derived_term(reader: &Reader, mention: &Mention, subject: &Phrase) -> Option<String> {
    let terms = subject.pieces.iter().filter_map(|piece| piece.term());
    let spelled: Vec<_> = terms.map(|term| spell(reader, mention.place, term)).collect::<Option<_>>()?;
    match &spelled[..] {
        [left, right] if subject.has(pattern!("product of N and N")) => Some(format!("{left} * {right}")),
        [only] if subject.has(pattern!("^(guaranteed |, |and )*((the )?value of )?T( is)?$")) => Some(only.clone()),
        _ => None,
    }
}

fn numbers(
    reader: &Reader,
    mention: &Mention,
    subject: &Phrase,
    limits: &[Limit],
    is_lacking: subjects::Fits,
) -> Vec<String> {
    // A sentence that lists values names all of them, and its words bound only those that have no bound.
    let listed = subjects::introduced_here(reader, mention.place, mention.position());
    let named = if listed.is_empty() { subjects::named(reader, mention.place, subject) } else { Vec::new() };
    let in_limits: Vec<_> = limits
        .iter()
        .flat_map(|limit| limit.term.names())
        .filter_map(|name| reader.resolve(name, mention.place))
        .collect();
    let fits =
        |var: VarId| reader.is_number(var) && !in_limits.contains(&var) && (is_lacking(var) || named.contains(&var));
    let is_absolute = mention.clause_has(pattern!("absolute|absolutely|modulo|modulus|magnitude"));
    let quantity =
        |var: VarId| if is_absolute { format!("abs({})", reader.name(var)) } else { reader.name(var).into() };
    subjects::of(reader, mention.place, subject, mention.position(), &fits).into_iter().map(quantity).collect()
}
