//! Finds the kinds of values that the sentences which list them leave open.

use super::{Kind, Outline};
use crate::inputs::statement::passage::Passages;
use crate::inputs::statement::syntax::{Name, Term, pattern};

pub fn refine(outline: &mut Outline, passages: &Passages) {
    for passage in &passages.all {
        let whole = passage.whole();
        let mut strings: Vec<&Name> = Vec::new();
        let called_strings = pattern!(
            "strings? N( (,|and) N)*|N( (,|and) N)* (is|are|consists?) (a |of )?(\\w+ )?strings?|(each )?character (of|in) N"
        );
        if !passage.is_legend() {
            strings.extend(
                whole
                    .find_all(called_strings)
                    .iter()
                    .flat_map(|found| found.pieces.clone())
                    .flat_map(|piece| piece.names()),
            );
            let made_of = whole.find_all(pattern!("^N( (,|and) N)* consists? (only )?of"));
            strings.extend(made_of.iter().flat_map(|found| found.pieces.clone()).flat_map(|piece| piece.names()));
        }
        for name in strings {
            for value in outline.called(name) {
                let value = &mut outline.values[value];
                if value.kind == Kind::Unknown {
                    value.kind = Kind::Text;
                }
            }
        }
        for formula in whole.pieces.iter().filter_map(|piece| piece.formula()).filter(|_| !passage.is_legend()) {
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
