//! Turns a chain such as `1 <= l <= r <= n`, `a_1 < a_2 < ... < a_n` or `x_i != x_j` into constraints.

use super::choices::one_of;
use super::reader::{Place, Reader};
use super::spelling::Speller;
use crate::inputs::statement::syntax::{Formula, Relation, Term};

/// One comparison of a chain, with the smaller side on the left.
struct Link<'a> {
    left: &'a Term,
    symbol: &'static str,
    right: &'a Term,
}

/// It is `None` unless a spec can state all of the formula.
pub fn constraints(reader: &Reader, place: Place, formula: &Formula) -> Option<Vec<String>> {
    if formula.relations == [Relation::In] {
        let members: Vec<i128> = formula.sides[1].iter().map(Term::integer).collect::<Option<_>>()?;
        let vars = formula.sides[0].iter().filter_map(Term::as_name).flat_map(|name| reader.all_called(name, place));
        let all: Vec<_> = vars.flat_map(|var| one_of(reader.name(var), &members)).collect();
        return Some(all).filter(|all| !all.is_empty());
    }
    if let Some(dots) = formula.sides.iter().position(|side| side == &[Term::Dots]) {
        return ordered_list(reader, place, formula, dots);
    }
    let all: Option<Vec<_>> = links(formula).iter().map(|link| link_constraints(reader, place, link)).collect();
    Some(all?.concat())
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
    let name = text(link.right)?;
    let is_of_character = !link.right.as_name()?.subscript.is_empty() && !reader.is_column(reader.spec.find(name)?);
    if is_of_character {
        return None;
    }
    match link.left.integer()? + i128::from(link.symbol == "<") {
        0 => Some(vec![format!("{name} is 0|[1-9][0-9]*")]),
        1 => Some(vec![format!("{name} is [1-9][0-9]*")]),
        2 => Some(vec![format!("{name} is [2-9]|[1-9][0-9]+")]),
        _ => None,
    }
}
