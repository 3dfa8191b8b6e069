//! Decides which formulas of a sentence are promises about the input, and under what condition.

use super::chains::constraints;
use super::reader::{Place, Reader};
use super::spelling::spell;
use crate::inputs::spec::VarId;
use crate::inputs::statement::passage::Clause;
use crate::inputs::statement::syntax::{Formula, Name, Phrase, Piece, Term, pattern};

/// A formula with one of these beside it is only the part of a formula that could be parsed.
const OPERATORS: &str = r"\*|\+|/|\^|_|%|\||&|mod|bmod|xor";

/// What a formula does in its sentence.
#[derive(PartialEq)]
enum Role {
    Promise,
    /// It says which elements are meant or what a value stands for, or it is not about the input.
    Remark,
    /// It restricts the input, but in a way that depends on the words around it.
    Unclear,
}

/// A formula in its clause.
struct Occurrence<'a> {
    formula: &'a Formula,
    clause: &'a Clause<'a>,
    before: Phrase<'a>,
    /// The formula and all that follows it.
    onwards: Phrase<'a>,
}

pub fn read(reader: &mut Reader) {
    for place in reader.places() {
        let guard = guard(reader, place);
        for clause in &place.passage.clauses() {
            let phrase = &clause.phrase;
            for (at, piece) in phrase.pieces.iter().enumerate().filter(|(_, piece)| !piece.is_read()) {
                let Some(formula) = piece.formula() else { continue };
                let (before, onwards) = (phrase.part(0..at), phrase.part(at..phrase.pieces.len()));
                let occurrence = Occurrence { formula, clause, before, onwards };
                // A bound in parentheses usually holds whatever the condition of its sentence is.
                match (role(reader, place, &occurrence), guard.as_deref().or(clause.is_aside.then_some(""))) {
                    (Role::Remark, _) => piece.mark_read(),
                    (Role::Promise, Some(guard)) => add(reader, place, &occurrence.onwards, guard),
                    _ => {}
                }
            }
        }
    }
}

/// The `if` for the formulas of a sentence that starts with a condition. It is `None` if the condition cannot be read.
fn guard(reader: &Reader, place: Place) -> Option<String> {
    let (main, _) = place.passage.whole().split_asides();
    let Some(found) = main.find(pattern!("^(guaranteed (, )?)?(if|when)( (?<condition>F))?")) else {
        return Some(String::new());
    };
    let condition = found.group("condition").inspect(|piece| piece.mark_read()).and_then(Piece::formula);
    // The types of a query get their `if` from the outline.
    let citation = place.passage.cite_all();
    let is_query = reader.outline.lines.iter().any(|line| line.lead.is_some() && line.citation == citation);
    if is_query || condition.is_some_and(|formula| is_quantifier(reader, place, formula)) {
        return Some(String::new());
    }
    Some(format!("if {}: ", constraints(reader, place, condition?)?.join(" and ")))
}

fn role(reader: &Reader, place: Place, occurrence: &Occurrence) -> Role {
    let Occurrence { formula, clause, before, onwards } = occurrence;
    let is_set_apart = clause.is_aside || clause.is_promise || place.passage.whole().has(pattern!("^(- )?F"));
    let is_condition =
        before.has(pattern!("(if|when|whether|unless|having|such that|iff|while|case|with)( F (and|or))?$"));
    let is_meaning =
        onwards.has(pattern!("^F (, )?(if|when|means|denotes|indicates|represents|corresponds|thatis|stands)"));
    let is_first_choice = onwards.has(pattern!("^F (, )?or F"));
    let is_among_choices = before.has(pattern!("(or|either)$")) || onwards.has(pattern!("^F (, )?or"));
    let is_cut = before.has(pattern!(format!("({OPERATORS})$")))
        || onwards.has(pattern!(format!(r"^F ({OPERATORS}|!|\[|atmost|atleast|<|>|=)")));
    let is_definition = !is_set_apart && (formula.is_equation() || is_meaning);
    let is_story = place.passage.is_legend() && !clause.is_promise && !fills_a_gap(reader, place, occurrence);
    if is_quantifier(reader, place, formula) || (is_condition && !clause.is_promise) || is_definition || is_story {
        Role::Remark
    } else if is_first_choice && !is_cut {
        Role::Promise
    } else if gives_one_value_to_all(formula) {
        if clause.is_promise || is_among_choices { Role::Unclear } else { Role::Remark }
    } else if is_cut || is_among_choices || is_condition || is_meaning {
        Role::Unclear
    } else {
        Role::Promise
    }
}

/// A legend also bounds what is not in the input, under any name. So it counts only for values that have no bound.
fn fills_a_gap(reader: &Reader, place: Place, occurrence: &Occurrence) -> bool {
    let vars = subject_vars(reader, place, occurrence.formula);
    occurrence.clause.is_aside && !vars.is_empty() && vars.iter().all(|&var| !reader.has_upper_bound(var))
}

/// No array has one value throughout, so `a_i = 1` says what that value means, or is one of several choices.
fn gives_one_value_to_all(formula: &Formula) -> bool {
    let is_of_any_element = formula.sides[0][0].as_name().is_some_and(|name| name.subscript.contains(['i', 'j', 'k']));
    formula.is_equation() && is_of_any_element && formula.sides[1][0].names().is_empty()
}

/// Whether a formula only says which indices are meant, as `1 <= i < j <= n` does.
fn is_quantifier(reader: &Reader, place: Place, formula: &Formula) -> bool {
    let is_index =
        |name: &&Name| ["i", "j", "k"].contains(&name.base.as_str()) && reader.resolve(name, place).is_none();
    let names = formula.names();
    let has_element = names.iter().any(|name| name.subscript.contains(['i', 'j', 'k']));
    let is_about_indices = formula.subjects().into_iter().flat_map(Term::names).all(|name| is_index(&name));
    names.iter().any(is_index) && (!has_element || is_about_indices)
}

fn subject_vars(reader: &Reader, place: Place, formula: &Formula) -> Vec<VarId> {
    let names = formula.subjects().into_iter().filter_map(|term| match term {
        Term::Bars(inner) => inner.as_name(),
        _ => term.as_name(),
    });
    names
        .flat_map(|name| reader.string_of_length(name).map_or(reader.all_called(name, place), |var| vec![var]))
        .collect()
}

/// Adds the formula with which a phrase starts. In "x = -1 or 1 <= x <= n", the formulas are one constraint.
fn add(reader: &mut Reader, place: Place, phrase: &Phrase, guard: &str) {
    let Some(found) = phrase.find(pattern!("^F( (, )?or F)*")) else { return };
    let formulas: Vec<_> = found.pieces.iter().filter_map(|piece| piece.formula()).collect();
    let options = formulas.iter().map(|formula| constraints(reader, place, formula));
    let Some(mut options) = options.collect::<Option<Vec<_>>>() else { return };
    if options.len() > 1 {
        let either = Vec::from_iter(options.iter().map(|links| links.join(" and "))).join(" or ");
        options = vec![vec![either], hull(reader, place, &formulas).unwrap_or_default()];
    }
    let guarded: Vec<_> = options.concat().iter().map(|constraint| format!("{guard}{constraint}")).collect();
    if reader.add(place, &guarded, Phrase::of(found.pieces.clone()).span(), true) {
        found.mark_read();
    }
}

/// The bounds that all the alternatives keep, if each is a range or a value of the same names.
fn hull(reader: &Reader, place: Place, alternatives: &[&Formula]) -> Option<Vec<String>> {
    let vars = subject_vars(reader, place, alternatives[0]);
    let (mut lows, mut highs) = (Vec::new(), Vec::new());
    for formula in alternatives {
        let (low, high) = match &formula.sides[..] {
            _ if subject_vars(reader, place, formula) != vars => return None,
            [_, value] if formula.is_equation() => (value, value),
            [low, _, high] => (low, high),
            _ => return None,
        };
        lows.push(low[0].integer()?);
        highs.push(&high[0]);
    }
    let least = lows.into_iter().min()?;
    // A name as a limit is larger than a marker such as -1 or 0.
    let most = spell(reader, place, highs.into_iter().max_by_key(|high| high.integer().unwrap_or(2))?)?;
    let names = vars.iter().map(|&var| reader.name(var));
    Some(names.flat_map(|name| [format!("{least} <= {name}"), format!("{name} <= {most}")]).collect())
}
