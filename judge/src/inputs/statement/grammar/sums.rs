//! Reads what a sum is taken of: "the sum of n over all test cases", "the total length of the strings".

use super::mention::Mention;
use super::reader::Reader;
use super::spelling::spell;
use super::subjects;
use crate::inputs::spec::VarId;
use crate::inputs::statement::syntax::{Term, pattern};

const OVER_TESTS: &str = r"(over|across|in|for|among|of|on|from|through|throughout) (all|the|a single|C)( \w+){0,3} (test|input|file|queries|sets)";

/// The sums that an amount bounds, in the language of a spec. `strings` are those whose lengths it may speak of.
pub fn bounded_by(reader: &Reader, mention: &Mention, strings: &[VarId]) -> Vec<String> {
    let is_over_tests = mention.clause_has(pattern!(OVER_TESTS));
    // Each `sum` of a spec covers one array or block.
    let summed = |term: String, depth: usize| {
        let times = if is_over_tests { depth.max(1) } else { 1 };
        (0..times).fold(term, |inner, _| format!("sum({inner})"))
    };
    let listed = mention.before().find(pattern!(r"(sums?|total)( \S+)*")).map(|found| found.pieces).unwrap_or_default();
    let terms: Vec<_> = listed.iter().filter_map(|piece| piece.term()).filter(|term| !term.is_constant()).collect();
    let is_string = |term: &&Term| {
        term.as_name()
            .is_some_and(|name| reader.resolve(name, mention.place).is_none_or(|var| reader.spec.is_text(var)))
    };
    if !strings.is_empty() && terms.iter().all(is_string) {
        let lengths = strings.iter().map(|&var| summed(format!("len({})", reader.name(var)), reader.depth(var)));
        return vec![Vec::from_iter(lengths).join(" + ")];
    }
    if terms.is_empty() {
        return Vec::from_iter(
            unnamed_summand(reader, mention).map(|var| summed(reader.name(var).into(), reader.depth(var))),
        );
    }
    let spelled = terms.iter().map(|term| spell(reader, mention.place, term));
    let Some(spelled) = spelled.collect::<Option<Vec<_>>>() else { return Vec::new() };
    let depths: Vec<_> = terms.iter().map(|term| depth(reader, mention, term)).collect();
    if depths.iter().all(|&depth| depth == 0) {
        // With single values, "the sum of a and b" is one sum.
        return Vec::from_iter((spelled.len() > 1).then(|| spelled.join(" + ")));
    }
    let repeated = spelled.into_iter().zip(terms).zip(depths).filter(|(_, depth)| *depth > 0);
    repeated
        .map(
            |((text, term), depth)| {
                if matches!(term, Term::Sum(_)) && !is_over_tests { text } else { summed(text, depth) }
            },
        )
        .collect()
}

fn depth(reader: &Reader, mention: &Mention, term: &Term) -> usize {
    let vars = term.names().into_iter().flat_map(|name| reader.all_called(name, mention.place));
    vars.map(|var| reader.depth(var)).max().unwrap_or(1)
}

/// "The total number of monsters" sums the value that was called "the number of monsters", and "the sum of these
/// integers" sums the last array.
fn unnamed_summand(reader: &Reader, mention: &Mention) -> Option<VarId> {
    let subject = mention.before();
    let mut vars = Vec::new();
    if subject.has(pattern!("(total|sum of( the)?) (numbers?|amounts?) of")) {
        vars = subjects::by_noun(reader, mention.place, &subject);
        vars.retain(|&var| reader.is_repeated(var) && reader.spec.is_size(var));
    } else if subject.has(pattern!("sum of (all )?(these|the|all) (integers|numbers|values|elements)$")) {
        vars = subjects::on_last_line(reader, mention.place);
    }
    if let [only] = vars[..] { Some(only) } else { None }
}
