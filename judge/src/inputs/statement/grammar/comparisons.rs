//! Reads formulas, such as `1 <= l <= r <= n`, `a_1 < a_2 < ... < a_n` and `x_i != x_j`.

use super::reader::{Place, Reader, Side};
use super::spelling::Speller;
use crate::inputs::spec::VarId;
use crate::inputs::statement::passage::Clause;
use crate::inputs::statement::syntax::{Formula, Name, Phrase, Piece, Relation, Term, pattern};

/// One comparison of a chain, with the smaller side on the left.
struct Link<'a> {
    left: &'a Term,
    symbol: &'static str,
    right: &'a Term,
}

pub fn read(reader: &mut Reader) {
    for place in reader.places() {
        let clauses = place.passage.clauses();
        let (main, _) = place.passage.whole().split_asides();
        let guard = guard(reader, place, &main);
        for clause in &clauses {
            for (at, piece) in clause.phrase.pieces.iter().enumerate().filter(|(_, piece)| !piece.is_read()) {
                if let Some(formula) = piece.formula()
                    && read_formula(reader, place, clause, at, formula, guard.as_deref())
                {
                    piece.mark_read();
                }
            }
        }
    }
}

/// The `if` for the formulas of a sentence that starts with a condition. It is `None` if the condition cannot be read.
fn guard(reader: &Reader, place: Place, main: &Phrase) -> Option<String> {
    let Some(found) = main
        .find(pattern!("^(guaranteed (, )?)?(if|when) (?<condition>F)?"))
        .or(main.find(pattern!("^(guaranteed (, )?)?(if|when)")))
    else {
        return Some(String::new());
    };
    // The types of a query get their `if` from the outline.
    let is_query =
        reader.outline.lines.iter().any(|line| line.lead.is_some() && line.citation == place.passage.cite_all());
    let condition = found.group("condition");
    condition.inspect(|piece| piece.mark_read());
    let formula = condition.and_then(Piece::formula);
    if is_query || formula.is_some_and(|formula| is_quantifier(reader, place, formula)) {
        return Some(String::new());
    }
    let links = constraints(reader, place, formula?)?;
    Some(format!("if {}: ", links.join(" and ")))
}

/// Returns whether the formula is understood, which it also is if it promises nothing.
fn read_formula(
    reader: &mut Reader,
    place: Place,
    clause: &Clause,
    at: usize,
    formula: &Formula,
    guard: Option<&str>,
) -> bool {
    let phrase = &clause.phrase;
    let before = phrase.part(0..at);
    let is_set_apart = clause.is_aside || clause.is_promise || place.passage.whole().has(pattern!("^(- )?F"));
    let is_condition =
        before.has(pattern!("(if|when|whether|unless|having|such that|iff|while|case|with)( F (and|or))?$"));
    let is_meaning = phrase
        .part(at..phrase.pieces.len())
        .has(pattern!("^F (, )?(if|when|means|denotes|indicates|represents|corresponds|thatis|stands)"));
    if is_quantifier(reader, place, formula)
        || (is_condition && !clause.is_promise)
        || (!is_set_apart && (formula.is_equation() || is_meaning))
    {
        return true;
    }
    // No array has one value throughout, so `a_i = 1` says what that value means, or is one of several choices.
    let is_of_any_element = formula.sides[0][0].as_name().is_some_and(|name| name.subscript.contains(['i', 'j', 'k']));
    let is_first_choice = phrase.part(at..phrase.pieces.len()).has(pattern!("^F (, )?or F"));
    if formula.is_equation() && is_of_any_element && formula.sides[1][0].names().is_empty() && !is_first_choice {
        return !clause.is_promise && !before.has(pattern!("or$"));
    }
    let vars = subject_vars(reader, place, formula);
    if place.passage.is_legend() && !clause.is_promise {
        // A legend also bounds what is not in the input, under any name.
        let is_needed = |var: &VarId| !reader.is_bounded(*var, Side::Upper);
        if !clause.is_aside || vars.is_empty() || !vars.iter().all(is_needed) {
            return true;
        }
    }
    // A formula with an operator beside it is only the part of a formula that could be parsed.
    let is_cut = before.has(pattern!(r"(\*|\+|/|\^|_|%|\||&|mod|bmod|xor)$"))
        || phrase
            .part(at..phrase.pieces.len())
            .has(pattern!(r"^F (\*|\+|/|\^|_|%|\||&|!|\[|mod|bmod|xor|atmost|atleast|<|>|=)"));
    if is_cut {
        return false;
    }
    let Some(mut all) = constraints(reader, place, formula) else { return false };
    let mut span = phrase.pieces[at].span.clone();
    // In "x = -1 or 1 <= x <= n", the formulas are one constraint.
    let alternatives = phrase
        .part(at..phrase.pieces.len())
        .find(pattern!("^F( (, )?or F)+"))
        .map(|found| found.pieces)
        .unwrap_or_default();
    if let Some(last) = alternatives.last() {
        let options = alternatives
            .iter()
            .filter_map(|piece| piece.formula())
            .map(|option| Some(constraints(reader, place, option)?.join(" and ")));
        let Some(options) = options.collect::<Option<Vec<_>>>() else { return false };
        all = [vec![options.join(" or ")], hull(reader, place, &alternatives)].concat();
        span.end = last.span.end;
    } else if before.has(pattern!("(or|either)$"))
        || is_condition
        || is_meaning
        || phrase.part(at..phrase.pieces.len()).has(pattern!("^F (, )?or"))
    {
        return false;
    }
    // A bound in parentheses usually holds whatever the condition of its sentence is.
    let Some(guard) = guard.or(clause.is_aside.then_some("")) else { return false };
    let all: Vec<_> = all.iter().map(|constraint| format!("{guard}{constraint}")).collect();
    if !reader.add(place, &all, &place.passage.cite(span), true) {
        return false;
    }
    alternatives.iter().for_each(|piece| piece.mark_read());
    note_bounds(reader, place, formula);
    true
}

/// The constant bounds that all the alternatives keep, if they are about one name.
fn hull(reader: &Reader, place: Place, alternatives: &[&Piece]) -> Vec<String> {
    let formulas: Vec<_> = alternatives.iter().filter_map(|piece| piece.formula()).collect();
    let vars = subject_vars(reader, place, formulas[0]);
    let is_about_them = |formula: &&Formula| {
        subject_vars(reader, place, formula) == vars && (formula.is_equation() || formula.sides.len() == 3)
    };
    let end = |side: Option<&Vec<Term>>| side.map(|side| side[0].clone());
    let lows = formulas.iter().filter_map(|formula| end(formula.sides.get(usize::from(formula.is_equation()))));
    let highs: Vec<_> = formulas.iter().filter_map(|formula| end(formula.sides.last())).collect();
    let least = lows.map(|low| low.integer()).collect::<Option<Vec<_>>>().and_then(|lows| lows.into_iter().min());
    // A name as a limit is larger than a marker such as -1.
    let most = highs.iter().max_by_key(|high| high.integer().unwrap_or(2));
    let most = most.and_then(|most| Speller::new(reader, place, &[most], "").term(most));
    let Some((least, most)) = least.zip(most).filter(|_| formulas.iter().all(is_about_them)) else { return Vec::new() };
    let names = vars.iter().map(|&var| reader.name(var));
    names.flat_map(|name| [format!("{least} <= {name}"), format!("{name} <= {most}")]).collect()
}

fn range_of(name: &str, values: &[i128]) -> Vec<String> {
    let least = values.iter().min().map(|least| format!("{least} <= {name}"));
    least.into_iter().chain(values.iter().max().map(|most| format!("{name} <= {most}"))).collect()
}

/// The constraints for a number that is one of these.
pub fn one_of(name: &str, values: &[i128]) -> Vec<String> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values.dedup();
    let has_gaps = values.windows(2).any(|pair| pair[0] + 1 != pair[1]);
    let options = Vec::from_iter(values.iter().map(|value| format!("{name} == {value}"))).join(" or ");
    range_of(name, &values).into_iter().chain(has_gaps.then_some(options)).collect()
}

/// Whether a formula only says which indices are meant, as `1 <= i < j <= n` does.
fn is_quantifier(reader: &Reader, place: Place, formula: &Formula) -> bool {
    let is_index =
        |name: &&Name| ["i", "j", "k"].contains(&name.base.as_str()) && reader.resolve(name, place).is_none();
    let names = formula.names();
    names.iter().any(is_index)
        && names.iter().all(|name| {
            name.subscript.is_empty()
                || !name.subscript.contains(['i', 'j', 'k'])
                || formula.subjects().iter().all(|term| term.names().iter().all(is_index))
        })
}

fn subject_vars(reader: &Reader, place: Place, formula: &Formula) -> Vec<VarId> {
    formula.subjects().into_iter().flat_map(|term| bounded_vars(reader, place, term)).collect()
}

/// The variables that have a bound if the term has one.
fn bounded_vars(reader: &Reader, place: Place, term: &Term) -> Vec<VarId> {
    let name = if let Term::Bars(inner) = term { inner.as_name() } else { term.as_name() };
    name.map(|name| {
        reader.resolve(name, place).or(reader.string_of_length(name)).map_or(reader.family(name), |var| vec![var])
    })
    .unwrap_or_default()
}

fn note_bounds(reader: &mut Reader, place: Place, formula: &Formula) {
    for Link { left, symbol, right } in links(formula).into_iter().filter(|link| link.symbol != "!=") {
        for (term, side, other_side) in [(left, Side::Upper, Side::Lower), (right, Side::Lower, Side::Upper)] {
            for var in bounded_vars(reader, place, term) {
                let is_absolute = matches!(term, Term::Bars(_)) && reader.is_number(var);
                // A limit such as the n in `a_i <= n` is not bounded by this.
                if formula.subjects().contains(&term) || symbol == "==" {
                    reader.note_bound(var, side);
                }
                if symbol == "==" || is_absolute {
                    reader.note_bound(var, other_side);
                }
            }
        }
    }
}

fn links(formula: &Formula) -> Vec<Link<'_>> {
    let mut links = Vec::new();
    for (sides, relation) in formula.sides.windows(2).zip(&formula.relations) {
        for (first, second) in sides[0].iter().flat_map(|first| sides[1].iter().map(move |second| (first, second))) {
            links.push(match relation {
                Relation::Less => Link { left: first, symbol: "<", right: second },
                Relation::AtMost => Link { left: first, symbol: "<=", right: second },
                Relation::Greater => Link { left: second, symbol: "<", right: first },
                Relation::AtLeast => Link { left: second, symbol: "<=", right: first },
                Relation::Equal | Relation::In => Link { left: first, symbol: "==", right: second },
                Relation::Unequal => Link { left: first, symbol: "!=", right: second },
            });
        }
    }
    links
}

fn constraints(reader: &Reader, place: Place, formula: &Formula) -> Option<Vec<String>> {
    if formula.relations == [Relation::In] {
        let members: Vec<i128> = formula.sides[1].iter().map(Term::integer).collect::<Option<_>>()?;
        let vars = formula.sides[0].iter().flat_map(|term| bounded_vars(reader, place, term));
        return Some(vars.flat_map(|var| one_of(reader.name(var), &members)).collect());
    }
    if let Some(dots) = formula.sides.iter().position(|side| side == &[Term::Dots]) {
        return ordered_list(reader, place, formula, dots);
    }
    let all: Option<Vec<_>> = links(formula).iter().map(|link| link_constraints(reader, place, link)).collect();
    Some(all?.concat())
}

/// In `1 <= a_1 < a_2 < ... < a_n <= 9`, the array is in order and all of it is within the ends.
fn ordered_list(reader: &Reader, place: Place, formula: &Formula, dots: usize) -> Option<Vec<String>> {
    let element = formula.sides.get(dots.checked_sub(1)?)?[0].as_name()?;
    let is_element =
        |side: &Vec<Term>| side[0] == Term::Dots || side[0].as_name().is_some_and(|name| name.base == element.base);
    let (first, last) = (formula.sides.iter().position(is_element)?, formula.sides.iter().rposition(is_element)?);
    if !formula.sides[first..=last].iter().all(is_element) {
        return None;
    }
    let name = reader.name(reader.resolve(&element.generic(), place)?);
    let order = match formula.relations[dots - 1] {
        Relation::Less => format!("increasing({name})"),
        Relation::AtMost => format!("sorted({name})"),
        Relation::Greater => format!("{name} < prev({name})"),
        Relation::AtLeast => format!("{name} <= prev({name})"),
        _ => return None,
    };
    // An end such as `0 = a_1` holds only for that element.
    let mut outer = formula.clone();
    outer.sides.splice(first..=last, [vec![Term::Name(element.generic())]]);
    outer.relations.drain(first..last);
    if outer.relations.contains(&Relation::Equal) {
        return None;
    }
    Some([constraints(reader, place, &outer)?, vec![order]].concat())
}

fn link_constraints(reader: &Reader, place: Place, link: &Link) -> Option<Vec<String>> {
    let Link { left, symbol, right } = *link;
    if left.is_constant() && right.is_constant() {
        return Some(Vec::new());
    }
    if let Some(constraints) = differing_elements(reader, place, link).or_else(|| long_integer(reader, place, link)) {
        return Some(constraints);
    }
    let unknown = [left, right].into_iter().flat_map(Term::names).find(|name| reader.resolve(name, place).is_none());
    let members = unknown.map(|name| (name, reader.family(name))).filter(|(_, members)| !members.is_empty());
    let endings = members
        .map_or(vec![""], |(name, members)| members.iter().map(|&var| &reader.name(var)[name.base.len()..]).collect());
    let spell = |ending| {
        let speller = Speller::new(reader, place, &[left, right], ending);
        let (left, right) = (speller.term(left)?, speller.term(right)?);
        Some(match symbol {
            "<" if left == format!("prev({right})") => format!("increasing({right})"),
            "<=" if left == format!("prev({right})") => format!("sorted({right})"),
            _ => format!("{}{left} {symbol} {right}", speller.guard()?),
        })
    };
    endings.into_iter().map(spell).collect()
}

/// Reads `a_i != a_j`, `(x_i, y_i) != (x_j, y_j)` and `(a, b) != (c, d)`.
fn differing_elements(reader: &Reader, place: Place, link: &Link) -> Option<Vec<String>> {
    let parts = |term: &Term| if let Term::Tuple(parts) = term { parts.clone() } else { vec![term.clone()] };
    let (left, right) = (parts(link.left), parts(link.right));
    if link.symbol != "!=" || left.len() != right.len() {
        return None;
    }
    let var = |term: &Term| reader.resolve(term.as_name()?, place);
    let is_any_other = |(own, other): (&Term, &Term)| {
        let subscripts = [own, other].map(|term| term.as_name().map_or("", |name| &name.subscript));
        var(own).is_some() && var(own) == var(other) && subscripts.iter().all(|index| ["i", "j", "k"].contains(index))
    };
    if left.iter().zip(&right).all(is_any_other) {
        let names: Vec<_> = left.iter().filter_map(var).map(|var| reader.name(var)).collect();
        return Some(vec![format!("distinct({})", names.join(", "))]);
    }
    let differs = |(own, other): (&Term, &Term)| {
        let speller = Speller::new(reader, place, &[own, other], "");
        speller.guard().filter(String::is_empty)?;
        Some(format!("{} != {}", speller.term(own)?, speller.term(other)?))
    };
    let options: Vec<_> = left.iter().zip(&right).map(differs).collect::<Option<_>>().filter(|_| left.len() > 1)?;
    Some(vec![options.join(" or ")])
}

/// An integer of up to 10^100 is a string of digits in a spec.
fn long_integer(reader: &Reader, place: Place, link: &Link) -> Option<Vec<String>> {
    let text = |term: &Term| {
        Some(reader.name(reader.resolve(term.as_name()?, place).filter(|&var| reader.spec.is_text(var))?))
    };
    if !matches!(link.symbol, "<" | "<=") {
        return None;
    }
    if let Some((name, digits)) = text(link.left).zip(link.right.huge_exponent()) {
        return Some(vec![format!("len({name}) <= {digits}")]);
    }
    let name = text(link.right).filter(|_| {
        link.right.as_name().is_some_and(|name| {
            name.subscript.is_empty() || reader.spec.find(&name.base).is_some_and(|var| reader.is_column(var))
        })
    })?;
    match link.left.integer()? + i128::from(link.symbol == "<") {
        0 => Some(vec![format!("{name} is 0|[1-9][0-9]*")]),
        1 => Some(vec![format!("{name} is [1-9][0-9]*")]),
        2 => Some(vec![format!("{name} is [2-9]|[1-9][0-9]+")]),
        _ => None,
    }
}
