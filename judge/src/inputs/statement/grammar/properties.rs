//! Reads the guarantees that are one adjective, such as sorted, even or positive, and how often a character occurs.

use super::mention::{self, Mention};
use super::reader::Reader;
use super::spelling::spell;
use super::subjects;
use crate::inputs::spec::{Expr, VarId};
use crate::inputs::statement::syntax::{Piece, Term, pattern};

const ORDER: &str = "(strictly )?(non)?(increasing|ascending|decreasing|descending)( order)?|(is|are) sorted$";
const ARITHMETIC: &str = "(?<parity>even|odd)|prime|(divisible by|multiples? of) (?<divisor>[CN])";
const OCCURRENCES: [&str; 2] = [
    r"(?<amount>exactly|atleast|atmost|only) (?<times>C)( \w+){0,3} (\( )?Q",
    r"Q( \S+){0,6} (?<often>exactly|atleast|atmost|only) once",
];
const EQUAL_LENGTHS: &str = r"(same|equal) lengths?|lengths( \S+){0,6} (are|is) (equal|the same)";
const DIVIDES: &str =
    r"^(, |and )?(guaranteed )?(?<divisor>[CN]) (divides|is a (divisor|factor) of) (?<multiple>[NT])( \.)?$";
const DIVISIBLE_SUM: &str = "^(, |and )?(guaranteed )?the sum of (all )?(the )?(elements of |values )?(?<term>[NL]) is \
    ((?<parity>even|odd)|(divisible by|a multiple of) (?<divisor>[CN]))( \\.)?$";
const BALANCED: &str = "(regular|correct|balanced|valid) ((brackets?|parenthes[ei]s) (sequences?|strings?)|sequences? of (brackets|parentheses))";
/// What comes before "regular bracket sequence" in a clause that is about a whole string.
const PRESENTING: &str = "(^((, )?and )?(guaranteed |that |which )*((the|each|every|this) )?(given |input )?((string|sequence|line|it) )?(N )?\
    (is|are|forms?|guaranteed)|lines? (contains?|consists of)|are given|^(--|-))( an?| the| C)?( nonempty( ,)?)?$";
/// What comes before the adjective of "n is even".
const PREDICATE: &str = "(^|F )(, |and |; )?(guaranteed )?(the )?([a-z]+ )?(all )?([NT]|it)( (,|and) N)* \
    (is|are|guaranteed|will be|must be)( always| both| all)?( an?)?$";

pub fn read(reader: &mut Reader) {
    mention::apply(reader, pattern!(ORDER), order);
    mention::apply(reader, pattern!(BALANCED), balanced);
    mention::apply(reader, pattern!(DIVIDES), divides);
    mention::apply(reader, pattern!(DIVISIBLE_SUM), divisible_sum);
    mention::apply(reader, pattern!(ARITHMETIC), arithmetic);
    mention::apply(reader, pattern!(OCCURRENCES.join("|")), occurrences);
    mention::apply(reader, pattern!(EQUAL_LENGTHS), equal_lengths);
    mention::apply(reader, pattern!("not (equal to |the )?(word |string )?Q"), excluded_word);
    mention::apply(reader, pattern!("positive|natural|nonnegative|nonempty|nonzero"), sign);
}

fn order(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let after = mention.after();
    let vars = if after.has(pattern!(r"^(of|by) (\w+ ){0,2}N")) {
        subjects::named(reader, mention.place, &after)
    } else {
        subjects::modified_by(reader, mention, &|var| reader.is_column(var) && reader.is_number(var))
    };
    let (&[var], false) = (&vars[..], mention.is_denied()) else { return None };
    let name = reader.name(var);
    let has = |words: &[&str]| mention.found.pieces.iter().any(|piece| words.contains(&piece.label()));
    let is_falling = has(&["decreasing", "descending", "nonincreasing", "nonascending"]);
    // "Increasing" may allow equal values, but the strict reading never makes an illegal input.
    let is_strict = has(&["strictly", "increasing", "decreasing"]);
    Some(vec![match (is_falling, is_strict) {
        (true, true) => format!("{name} < prev({name})"),
        (true, false) => format!("{name} <= prev({name})"),
        (false, true) => format!("increasing({name})"),
        (false, false) => format!("sorted({name})"),
    }])
}

fn arithmetic(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let predicate = mention.before().find(pattern!(PREDICATE));
    let is_attribute = mention.after().has(pattern!(r"^(\w+ )?(integers?|numbers?)( :)? [NL]|^N"));
    if mention.is_denied() || (predicate.is_none() && !is_attribute) {
        return None;
    }
    // "a_1 is even" is not about the other elements.
    let mut terms = predicate.iter().flat_map(|found| &found.pieces).filter_map(|piece| piece.term());
    if terms.any(|term| {
        term.as_name().is_some_and(|name| !name.subscript.is_empty()) && spell(reader, mention.place, term).is_none()
    }) {
        return None;
    }
    let compound = predicate.and_then(|found| found.pieces.into_iter().find(|piece| piece.label() == "T"));
    let subjects: Vec<String> = match compound.and_then(Piece::term) {
        Some(term) => vec![format!("({})", spell(reader, mention.place, term)?)],
        None => {
            let vars = subjects::modified_by(reader, mention, &|var| reader.is_number(var));
            vars.into_iter().map(|var| reader.name(var).into()).collect()
        }
    };
    let divisor = mention.found.group("divisor").and_then(|piece| spell(reader, mention.place, piece.term()?));
    let constraint = |subject: &String| match (mention.found.group("parity").map(Piece::label), &divisor) {
        (Some("even"), _) => Some(format!("{subject} % 2 == 0")),
        (Some(_), _) => Some(format!("{subject} % 2 != 0")),
        (None, Some(divisor)) => (!divisor.contains(' ')).then(|| format!("{subject} % {divisor} == 0")),
        (None, None) => (!mention.found.has("divisor")).then(|| format!("prime({subject})")),
    };
    subjects.iter().map(constraint).collect::<Option<Vec<_>>>().filter(|constraints| !constraints.is_empty())
}

fn divides(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let spelled = |name| spell(reader, mention.place, mention.found.group(name)?.term()?);
    let operand = |text: String| if text.contains(' ') { format!("({text})") } else { text };
    let constraint = format!("{} % {} == 0", operand(spelled("multiple")?), operand(spelled("divisor")?));
    mention.is_stated().then(|| vec![constraint])
}

fn divisible_sum(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let Mention { place, found, .. } = mention;
    let term = found.group("term")?.term()?;
    let var = reader.spec.find(&spell(reader, *place, term)?).filter(|&var| reader.is_column(var))?;
    if let Term::List(list) = term {
        let listed = reader.resolve(list.count.as_ref()?.as_name()?, *place)?;
        if reader.spec.scopes[reader.spec.vars[var].scope].count != Expr::Var(listed) {
            return None;
        }
    }
    let condition = match found.group("parity").map(Piece::label) {
        Some("even") => "2 == 0".into(),
        Some(_) => "2 != 0".into(),
        None => {
            spell(reader, *place, found.group("divisor")?.term()?).filter(|divisor| !divisor.contains(' '))? + " == 0"
        }
    };
    // The sum of a matrix could be that of each row.
    let is_one_array = reader.value_of(var).is_some_and(|value| !reader.outline.is_matrix(value));
    (is_one_array && mention.is_stated()).then(|| vec![format!("sum({}) % {condition}", reader.name(var))])
}

/// The string must be presented as such a sequence. It is often only made from one, or is to become one.
fn balanced(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let is_presented = mention.is_stated() && mention.before().has(pattern!(PRESENTING));
    let after = mention.after();
    let is_whole = after.pieces.is_empty()
        || after.has(pattern!(r"^(N( |$))?((of|with) (length|size) [NCT]( |$))?(\.$|$|(, )?consisting (only )?of (only )?(the )?(characters |brackets )?Q)"));
    let is_text = |var: VarId| reader.spec.is_text(var);
    let mut strings = subjects::named(reader, mention.place, &after);
    strings.retain(|&var| is_text(var));
    if strings.is_empty() {
        strings = subjects::of(reader, mention.place, &mention.before(), mention.position(), &is_text);
    }
    // An alphabet gets other brackets than the round ones only from quotations.
    let lacks_kinds = reader.says(pattern!("square|curly|angle|braces|(types|kinds) of (brackets|parentheses)"))
        && !reader
            .facts
            .constraints()
            .any(|fact| fact.contains(" is ") && (fact.contains(r"\[") || fact.contains('{')));
    let (&[var], true) = (&strings[..], is_presented && is_whole && !lacks_kinds) else { return None };
    Some(vec![format!("balanced({})", reader.name(var))])
}

fn occurrences(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let Mention { place, clause, found } = mention;
    let times = found.group("times").map_or(Some(1), |times| times.term()?.integer())?;
    let symbol = match found.group("amount").or(found.group("often"))?.label() {
        "atleast" => ">=",
        "atmost" => "<=",
        _ => "==",
    };
    // In `exactly one "S" and exactly one "T"`, each has its own match. In `"S" and "T" occur once`, they share one.
    let start = if found.has("often") { 0 } else { found.place.start };
    let letters: Vec<_> =
        clause.phrase.pieces[start..found.place.end].iter().filter_map(|piece| piece.quoted()).collect();
    let are_plain = letters.iter().all(|letter| letter.len() == 1 && !["\"", "\\"].contains(letter));
    let is_intricate = mention.clause_has(pattern!("row|column|or|each (line|string)|starts?|begins?|ends?"))
        || mention.after().has(pattern!(r"^(,|and)( \w+)? Q"));
    let strings = subjects::of(reader, *place, &clause.phrase, mention.position(), &|var| reader.spec.is_text(var));
    let (&[var], true) = (&strings[..], are_plain && !is_intricate && !mention.is_denied()) else { return None };
    let function = if reader.is_column(var) { "count" } else { "occurrences" };
    Some(
        letters
            .iter()
            .map(|letter| format!("{function}({}, \"{letter}\") {symbol} {times}", reader.name(var)))
            .collect(),
    )
}

fn equal_lengths(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let strings: Vec<_> = reader.values_of_spec().into_iter().filter(|&var| reader.spec.is_text(var)).collect();
    match strings[..] {
        _ if mention.is_denied() => None,
        [first, second] => Some(vec![format!("len({}) == len({})", reader.name(first), reader.name(second))]),
        [rows] if reader.is_column(rows) => Some(vec![format!("min(len({0})) == max(len({0}))", reader.name(rows))]),
        _ => None,
    }
}

/// Reads `the word is not "END"`.
fn excluded_word(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let word = mention
        .found
        .pieces
        .last()?
        .quoted()
        .filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphanumeric()))?;
    let strings = subjects::modified_by(reader, mention, &|var| reader.spec.is_text(var));
    let is_subject = mention.before().has(pattern!("(word|string|N)$"));
    if let (&[var], true) = (&strings[..], is_subject) {
        Some(vec![format!("{} != \"{word}\"", reader.name(var))])
    } else {
        None
    }
}

/// "Positive" and "non-empty" add a bound only where there is no other lower one.
fn sign(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let word = mention.found.pieces[0].label();
    let fits = |var: VarId| if word == "nonempty" { reader.spec.is_text(var) } else { reader.is_number(var) };
    let constraint = |var: VarId| {
        let name = reader.name(var);
        match word {
            "nonzero" => Some(format!("{name} != 0")),
            _ if reader.has_lower_bound(var) && !reader.facts.has_one_starting(&format!("abs({name}) <")) => None,
            "nonempty" => Some(format!("1 <= len({name})")),
            "nonnegative" => Some(format!("0 <= {name}")),
            _ => Some(format!("0 < {name}")),
        }
    };
    // "At least one player has a positive score" is not about every value.
    let is_about_some = mention.is_denied() || mention.before().has(pattern!("atleast C|some|exists?"));
    (!is_about_some).then(|| subjects::modified_by(reader, mention, &fits).into_iter().filter_map(constraint).collect())
}
