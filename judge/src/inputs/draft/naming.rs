//! Names for the values of a layout: the statement's if they fit, and conventional ones otherwise.

use super::outline::{Count, Part, Row, Seen};
use super::sketch::{Basis, Limits, Relation, Sketch};
use crate::inputs::parse::extend;
use crate::inputs::spec::{Expr, Rule, Spec};
use crate::inputs::statement::Formula;
use crate::inputs::validate::holds;
use crate::inputs::values::Values;

/// By slot.
pub fn conventional(parts: &[Part], seen: &[Seen]) -> Vec<String> {
    let mut namer = Namer { parts, seen, names: Vec::new() };
    namer.parts(parts, false);
    namer.names
}

struct Namer<'a> {
    parts: &'a [Part],
    seen: &'a [Seen],
    names: Vec<String>,
}

impl Namer<'_> {
    fn parts(&mut self, parts: &[Part], is_record: bool) {
        for part in parts {
            match part {
                Part::Line(row) => self.row(row, is_record),
                Part::Either(rows) => rows.iter().for_each(|row| self.row(row, true)),
                Part::Repeat(_, body) => self.parts(body, body.len() == 1),
            }
        }
    }

    fn row(&mut self, row: &Row, is_record: bool) {
        for slot in row.values.start..row.end() {
            let is_count = self.parts.iter().flat_map(Part::counts).any(|count| count.uses(slot));
            let counts_tests = |part: &Part| matches!(part, Part::Repeat(Count::Of(0, 0), body) if body.len() > 1);
            let choices = match self.seen.get(slot) {
                Some(seen) if seen.text || seen.digits => "s r w",
                _ if slot == row.values.end => "a b c d e",
                _ if slot == 0 && row.end() == 1 && self.parts.iter().any(counts_tests) => "t",
                _ if is_record && !is_count => "x y z w u v p c d e f g h",
                _ => "n m k q p d",
            };
            let mut numbered = (1..).flat_map(|round| {
                choices.split(' ').map(move |name| if round == 1 { name.to_owned() } else { format!("{name}{round}") })
            });
            self.names.extend(numbered.find(|name| !self.names.contains(name)));
        }
    }
}

/// Gives the slots, in order, the names that the Input section mentions in order, where their bounds fit the cases.
/// `try_names` gives the spec with other names.
pub fn from_statement(
    names: &[String],
    formulas: &[Formula],
    cases: &mut [Values],
    try_names: impl Fn(&[String]) -> Option<Spec>,
) -> Vec<String> {
    let is_bounded = |name: &&str| formulas.iter().any(|it| it.text.contains(['<', '>']) && it.names().contains(name));
    let has_section = formulas.iter().any(|it| it.is_in_input_section);
    let mut mentioned: Vec<String> = Vec::new();
    let mut in_order: Vec<_> = formulas.iter().filter(|it| it.is_in_input_section || !has_section).collect();
    in_order.sort_by_key(|it| it.is_under_constraints);
    for formula in in_order {
        let is_alone = formula.names().len() == 1 && !formula.text.contains(['<', '>']);
        for name in formula.names().into_iter().filter(|name| is_bounded(name) || (is_alone && name.len() == 1)) {
            // An index, as in "the $i$th line".
            let is_index =
                ["i", "j"].contains(&name) && formulas.iter().any(|it| it.written.contains(&format!("_{name}")));
            if !is_index && !mentioned.iter().any(|it| it == name) {
                mentioned.push(name.to_owned());
            }
        }
    }
    let mut found: Vec<String> = (0..names.len()).map(|slot| format!("_{slot}")).collect();
    let mut rest = &mentioned[..mentioned.len().min(40)];
    for slot in 0..names.len() {
        let mut fits = |name: &String| {
            let mut trial = found.clone();
            trial[slot] = name.clone();
            let Some(spec) = try_names(&trial) else { return false };
            let is_repeated = spec.find(name).is_some_and(|var| spec.vars[var].scope != 0);
            let is_indexed = formulas.iter().any(|it| it.written.contains(&format!("{name}_")));
            let links = formulas
                .iter()
                .filter(|it| it.is_in_input_section && it.names().contains(&name.as_str()))
                .flat_map(|it| it.links(&spec));
            let mut bounds = links.filter_map(|link| extend(&spec, &link).ok());
            (is_repeated || !is_indexed) && bounds.all(|it| cases.iter_mut().all(|values| holds(&it, values)))
        };
        if let Some(at) = rest.iter().take(2).position(&mut fits) {
            (found[slot], rest) = (rest[at].clone(), &rest[at + 1..]);
        }
    }
    for slot in (0..names.len()).filter(|&slot| found[slot].starts_with('_')).collect::<Vec<_>>() {
        // The statement's bounds on a name must not apply to another value.
        let is_taken = |name: &String| {
            found.iter().chain(&mentioned).any(|it| it.eq_ignore_ascii_case(name))
                || is_bounded(&name.as_str())
                || is_bounded(&name.to_uppercase().as_str())
        };
        let mut choices =
            [names[slot].clone()].into_iter().chain((2..).map(|number| format!("{}{number}", names[slot])));
        found[slot] = choices.find(|name| !is_taken(name)).unwrap_or_default();
    }
    found
}

/// Adds the inequalities of the statement that all cases keep, unless the validator has given the bound.
pub fn add_bounds(sketch: &mut Sketch, plain: &Spec, formulas: &[Formula], cases: &mut [Values]) {
    let (mut stated, was_asked) = (Vec::new(), sketch.limits.iter().any(|it| it.bases.contains(&Basis::Validator)));
    let is_bound = |it: &&Formula| it.is_promise;
    for link in formulas.iter().filter(is_bound).flat_map(|it| it.links(plain)) {
        let Some(spec) = extend(plain, &link).ok().filter(|it| cases.iter_mut().all(|values| holds(it, values))) else {
            continue;
        };
        for constraint in &spec.constraints[plain.constraints.len()..] {
            let Rule::Compare(comparison, wording) = &constraint.rule else { continue };
            let (gap, [left, right]) = (comparison.relation.gap().unwrap_or(0), &wording.sides);
            if let [Expr::Abs(_), Expr::Const(hi)] = comparison.sides() {
                let is_subject =
                    |it: &&mut Limits| format!("abs({})", it.subject) == *left && it.places == wording.places;
                for limits in sketch.limits.iter_mut().filter(is_subject).filter(|it| it.bases == [Basis::Guess; 2]) {
                    (limits.values, limits.bases) = ([Some(gap - hi), Some(hi - gap)], [Basis::Statement; 2]);
                    stated.push(limits.subject.clone());
                }
                continue;
            }
            let constant = match comparison.sides() {
                [Expr::Const(_), Expr::Const(_)] => continue,
                [Expr::Const(lo), _] => Some((right, 0, lo + gap)),
                [_, Expr::Const(hi)] => Some((left, 1, hi - gap)),
                _ => None,
            };
            let limits = constant.and_then(|(subject, ..)| {
                sketch.limits.iter_mut().find(|it| it.subject == *subject && it.places == wording.places)
            });
            stated.extend((!was_asked).then(|| left.clone()));
            match (limits, constant) {
                (Some(limits), Some((_, side, value))) if limits.bases[side] == Basis::Guess => {
                    (limits.values[side], limits.bases[side]) = (Some(value), Basis::Statement);
                }
                (Some(_), _) => {}
                (None, _) if was_asked => {}
                (None, _) => {
                    let text = format!("{left} {} {right}", comparison.relation.symbol());
                    let basis = sketch
                        .relations
                        .iter()
                        .find(|it| it.text == text)
                        .map_or(Basis::Statement, |it| it.basis.max(Basis::Statement));
                    sketch.relations.retain(|it| it.text != text);
                    sketch.relations.push(Relation {
                        text,
                        premise: String::new(),
                        bounded: Some(left.clone()),
                        is_likely: true,
                        probability: 1.0,
                        basis,
                    });
                }
            }
        }
    }
    sketch
        .relations
        .retain(|it| it.basis != Basis::Guess || it.bounded.as_ref().is_none_or(|name| !stated.contains(name)));
}
