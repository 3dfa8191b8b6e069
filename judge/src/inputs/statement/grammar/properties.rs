//! Reads the usual guarantees: distinct, sorted, a permutation, prime, even, and how often a character occurs.

use super::amounts::modified_by;
use super::reader::{Place, Reader, Side};
use super::subjects;
use crate::inputs::spec::VarId;
use crate::inputs::statement::passage::Clause;
use crate::inputs::statement::syntax::{Found, Pattern, Piece, pattern};

type Rule = fn(&Reader, Place, &Clause, &Found) -> Option<Vec<String>>;

pub fn read(reader: &mut Reader) {
    let rules: [(&'static Pattern, Rule); 6] = [
        (pattern!(r"permutation|each (number|integer|value) from C to N( [a-z]+){1,3} once"), permutation),
        (
            pattern!(
                r"distinct|no C( \S+){1,8} (same|equal|coincide|identical)|not (equal|coincide|the same)|no duplicates"
            ),
            distinct,
        ),
        (
            pattern!(
                r"(strictly )?(increasing|ascending|nondecreasing|nondescending|decreasing|descending|nonincreasing|nonascending)( order)?|(is|are) sorted$"
            ),
            order,
        ),
        (pattern!(r"(?<parity>even|odd)|(?<prime>prime)|(divisible by|multiples? of) (?<divisor>[CN])"), arithmetic),
        (
            pattern!(
                r"(?<amount>exactly|atleast|atmost|only) (?<times>C)( \w+){0,3} (\( )?(?<letter>Q)|(?<before>Q)( \S+){0,6} (?<how>exactly|atleast|atmost|only) once"
            ),
            occurrences,
        ),
        (pattern!(r"(same|equal) lengths?|lengths( \S+){0,6} (are|is) (equal|the same)"), equal_lengths),
    ];
    for place in reader.places() {
        for clause in place.passage.clauses() {
            let is_conditional = clause.phrase.has(pattern!("if|when|may|might|can|could|whether|otherwise|possible"));
            if is_conditional || (place.passage.is_legend() && !clause.is_promise) {
                continue;
            }
            for (pattern, rule) in rules {
                for found in clause.phrase.find_all(pattern).iter().filter(|found| !found.pieces[0].is_read()) {
                    let is_denied = clause.phrase.before(found).has(pattern!("not|no|neither|except"));
                    let constraints = rule(reader, place, &clause, found).filter(|_| !is_denied).unwrap_or_default();
                    if reader.add(place, &constraints, &place.passage.cite(clause.phrase.span()), false) {
                        found.mark_read();
                    }
                }
            }
        }
    }
}

/// In a description, a word is about the value itself only if it comes first: "-- the permutation", but not "-- the
/// length of the permutation".
fn is_about_something_else(clause: &Clause, found: &Found) -> bool {
    clause
        .phrase
        .before(found)
        .has(pattern!("(length|size|number|amount|count|index|indices|position|positions|sum) (of|in)( \\S+){0,3}$"))
}

fn columns(reader: &Reader, place: Place, clause: &Clause, found: &Found) -> Vec<VarId> {
    modified_by(reader, place, clause, found, &|var| reader.is_column(var) && reader.is_number(var))
}

fn permutation(reader: &Reader, place: Place, clause: &Clause, found: &Found) -> Option<Vec<String>> {
    if is_about_something_else(clause, found)
        || clause.phrase.before(found).has(pattern!("(some|any|to|from|by)( [a-z]+)?$"))
    {
        return None;
    }
    let vars = columns(reader, place, clause, found);
    let is_array =
        |var: &VarId| reader.spec.vars_of(reader.spec.vars[*var].scope).count() == 1 || !clause.is_description;
    let is_named = !subjects::named(reader, place, &clause.phrase).is_empty();
    let words = &place.passage.sentence.text[clause.phrase.span()];
    let starts_at_zero = words.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == "0");
    let mut constraints = Vec::new();
    for &var in vars.iter().filter(|var| is_array(var) || is_named || vars.len() == 1) {
        let name = reader.name(var);
        constraints
            .extend((!reader.is_bounded(var, Side::Lower)).then(|| format!("{} <= {name}", u8::from(!starts_at_zero))));
        constraints.push(format!("permutation({name})"));
    }
    // The range of a permutation, and that its values differ, say nothing more.
    if !constraints.is_empty() {
        clause.phrase.find_all(pattern!("(from|between) C (to|and) [NT]")).iter().for_each(Found::mark_read);
    }
    Some(constraints)
}

fn distinct(reader: &Reader, place: Place, clause: &Clause, found: &Found) -> Option<Vec<String>> {
    // Two things with no common "direction" differ in more than their values.
    let is_about_property = found.pieces.len() > 2
        && clause.phrase.after(found).has(pattern!("^[a-z]+"))
        && !clause
            .phrase
            .after(found)
            .has(pattern!("^(points?|positions?|locations?|places?|cells?|coordinates|values?|numbers?|names?)"));
    let is_about_letters = is_about_property
        || clause.phrase.has(pattern!("letters|characters|digits|adjacent|consecutive|neighbou?ring|from|than"));
    if is_about_something_else(clause, found)
        || is_about_letters
        || (clause.is_description && !clause.phrase.has(pattern!("are")))
    {
        return None;
    }
    let mut vars = modified_by(reader, place, clause, found, &|_| true);
    let is_named = !subjects::named(reader, place, &clause.phrase).is_empty();
    let names = |vars: &[VarId]| Vec::from_iter(vars.iter().map(|&var| reader.name(var)));
    let is_in_one_row =
        clause.phrase.has(pattern!(r"(C|pair of) ([a-z]+ ){0,2}distinct|distinct C|N and N are distinct"))
            && found.pieces.len() == 1;
    let is_listed = !subjects::introduced_here(reader, place, 0).is_empty();
    if is_in_one_row && !is_named && !is_listed {
        return None;
    }
    let is_array = vars.len() == 1;
    if (!is_in_one_row || is_array) && vars.iter().any(|&var| reader.is_column(var)) {
        vars.retain(|&var| reader.is_column(var));
        let things =
            pattern!("T|points?|pairs?|cells?|positions?|locations?|coordinates|segments?|squares?|places?|edges?");
        let described =
            reader.value_of(vars[0]).map(|value| &reader.passages.all[reader.outline.values[value].passage]);
        let is_one_thing = clause.phrase.has(things)
            || (!is_named && described.is_some_and(|passage| passage.whole().has(pattern!("coordinates"))));
        return match names(&vars)[..] {
            [name] => Some(vec![format!("distinct({name})")]),
            [x, y] if is_one_thing && reader.spec.vars[vars[0]].scope == reader.spec.vars[vars[1]].scope => {
                Some(vec![format!("distinct({x}, {y})")])
            }
            _ => None,
        };
    }
    let is_about_points = clause.phrase.has(pattern!("T|points?|cells?|positions?|locations?"));
    if vars.len() < 2
        || is_about_points
        || !(is_named || is_in_one_row || clause.phrase.has(pattern!("numbers|integers|strings|words|they|values")))
    {
        return None;
    }
    let names = names(&vars);
    Some(
        (0..names.len())
            .flat_map(|at| names[..at].iter().map(move |earlier| (earlier, at)))
            .map(|(earlier, at)| format!("{earlier} != {}", names[at]))
            .collect(),
    )
}

fn order(reader: &Reader, place: Place, clause: &Clause, found: &Found) -> Option<Vec<String>> {
    let ordered_by = subjects::named(reader, place, &clause.phrase.after(found));
    let vars = if clause.phrase.after(found).has(pattern!("^(of|by) (\\w+ ){0,2}N")) {
        ordered_by
    } else {
        columns(reader, place, clause, found)
    };
    let [var] = vars[..] else { return None };
    let name = reader.name(var);
    let has = |words: &[&str]| found.pieces.iter().any(|piece| words.contains(&piece.label()));
    // "Increasing" may allow equal values, but the strict reading never makes an illegal input.
    let is_strict = has(&["strictly", "increasing", "decreasing"]);
    Some(vec![match (has(&["decreasing", "descending", "nonincreasing", "nonascending"]), is_strict) {
        (true, true) => format!("{name} < prev({name})"),
        (true, false) => format!("{name} <= prev({name})"),
        (false, true) => format!("increasing({name})"),
        (false, false) => format!("sorted({name})"),
    }])
}

fn arithmetic(reader: &Reader, place: Place, clause: &Clause, found: &Found) -> Option<Vec<String>> {
    let (before, after) = (clause.phrase.before(found), clause.phrase.after(found));
    let is_predicate = before.has(pattern!("(^|F )(, |and |; )?(guaranteed )?(the )?([a-z]+ )?(all )?([NT]|it)( (,|and) N)* (is|are|guaranteed|will be|must be)( always| both| all)?( an?)?$"));
    let is_attribute = after.has(pattern!(r"^(\w+ )?(integers?|numbers?)( :)? [NL]"));
    if !is_predicate && !is_attribute {
        return None;
    }
    let mut subjects: Vec<String> = modified_by(reader, place, clause, found, &|var| reader.is_number(var))
        .into_iter()
        .map(|var| reader.name(var).into())
        .collect();
    if let Some(term) = before.find(pattern!("T")).and_then(|found| found.pieces[0].term()).filter(|_| is_predicate) {
        subjects = vec![format!("({})", super::spelling::Speller::new(reader, place, &[term], "").term(term)?)];
    }
    let divisor = found.group("divisor").map(|piece| place.passage.text_of(piece));
    let constraint = |subject: &String| match (found.group("parity").map(Piece::label), divisor) {
        (Some(parity), _) => format!("{subject} % 2 {} 0", if parity == "even" { "==" } else { "!=" }),
        (_, Some(divisor)) => format!("{subject} % {divisor} == 0"),
        _ => format!("prime({subject})"),
    };
    Some(subjects.iter().map(constraint).collect())
}

fn occurrences(reader: &Reader, place: Place, clause: &Clause, found: &Found) -> Option<Vec<String>> {
    let times = found.group("times").map_or(Some(1), |times| times.term()?.integer())?;
    let symbol = match found.group("amount").or(found.group("how"))?.label() {
        "atleast" => ">=",
        "atmost" => "<=",
        _ => "==",
    };
    // In `exactly one "S" and exactly one "T"`, each has its own match. In `"S" and "T" occur once`, they share one.
    let sharing =
        if found.has("before") { clause.phrase.part(0..found.place.end).pieces } else { found.pieces.clone() };
    let letters: Vec<_> = sharing.iter().filter_map(|piece| piece.quoted()).collect();
    let is_plain = |letter: &&str| letter.len() == 1 && !["\"", "\\"].contains(letter);
    if !letters.iter().all(is_plain)
        || clause.phrase.has(pattern!("row|column|or|each (line|string)"))
        || clause.phrase.after(found).has(pattern!("^(,|and)( \\w+)? Q"))
    {
        return None;
    }
    let [var] =
        subjects::of(reader, place, &clause.phrase, found.pieces[0].span.start, &|var| reader.spec.is_text(var))[..]
    else {
        return None;
    };
    let function = if reader.is_column(var) { "count" } else { "occurrences" };
    Some(
        letters
            .iter()
            .map(|letter| format!("{function}({}, \"{letter}\") {symbol} {times}", reader.name(var)))
            .collect(),
    )
}

fn equal_lengths(reader: &Reader, _: Place, _: &Clause, _: &Found) -> Option<Vec<String>> {
    let strings: Vec<_> = (0..reader.spec.vars.len()).filter(|&var| reader.spec.is_text(var)).collect();
    match strings[..] {
        [first, second] => Some(vec![format!("len({}) == len({})", reader.name(first), reader.name(second))]),
        [rows] if reader.is_column(rows) => Some(vec![format!("min(len({0})) == max(len({0}))", reader.name(rows))]),
        _ => None,
    }
}
