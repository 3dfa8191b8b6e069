//! Weighs each relation that the cases keep against the chance that random values would keep it too.

use super::sketch::{Basis, Sketch};
use crate::inputs::generate::Random;
use crate::inputs::parse::extend;
use crate::inputs::range::Range;
use crate::inputs::spec::{Kind, Rule, Spec, VarId};
use crate::inputs::validate::holds;
use crate::inputs::values::Values;

/// A search keeps a relation if it is more probable than this.
pub const LIKELY: f64 = 0.5;
const RARE_BELOW: f64 = 0.03;
const DRAWS: usize = 40;
/// Only so many cases are drawn again, and only those with so few values.
const MAX_CASES: usize = 12;
const MAX_VALUES: usize = 400;

/// Updates each probability by Bayes' rule, and adopts the spare relations that become likely.
pub fn weigh(sketch: &mut Sketch, plain: &Spec, cases: &[Values]) {
    let is_small = |values: &&Values| (0..plain.vars.len()).all(|var| values.column(var).nth(MAX_VALUES).is_none());
    let cases: Vec<_> = cases.iter().filter(is_small).take(MAX_CASES).collect();
    for relation in sketch.relations.iter_mut().chain(&mut sketch.spare).filter(|it| it.basis == Basis::Guess) {
        let prior = relation.probability;
        let posterior = |text: &str| prior / (prior + (1.0 - prior) * chance(plain, &cases, text));
        let own = posterior(&format!("{}{}", relation.premise, relation.text));
        // `a < b` is `a <= b` and more, and only cases in which the two might have been equal show that.
        let strict = match (relation.text.split_once(" < "), relation.text.strip_prefix("increasing")) {
            (Some((left, right)), _) => posterior(&format!("{left} != {right}")),
            (_, Some(subject)) => posterior(&format!("distinct{subject}")),
            _ => 1.0,
        };
        // There are so many rare relations that one of them often holds by chance.
        let most = if prior < RARE_BELOW { LIKELY - 0.1 } else { 1.0 };
        relation.probability = own.min(strict).min(most).max(if relation.is_likely { LIKELY + 0.1 } else { 0.0 });
    }
    while let Some(at) = sketch.spare.iter().position(|it| it.probability > LIKELY) {
        sketch.adopt(at, Basis::Guess);
    }
}

/// The chance that all cases keep a constraint when the values that it names are drawn again.
fn chance(plain: &Spec, cases: &[&Values], constraint: &str) -> f64 {
    let Ok(spec) = extend(plain, constraint) else { return 1.0 };
    let is_graph = spec.constraints.iter().any(|it| matches!(it.rule, Rule::Graph(_)));
    let named: Vec<_> =
        constraint.split(|it: char| !it.is_alphanumeric() && it != '_').filter_map(|it| plain.find(it)).collect();
    // A count is what the values below it are compared with.
    let depth = |var: VarId| plain.chain(plain.vars[var].scope).count();
    let drawn: Vec<_> = named.iter().copied().filter(|&var| named.iter().all(|&it| depth(it) <= depth(var))).collect();
    let mut random = Random::keyed(0, 0);
    let of_case = |case: &&Values| {
        let seen = drawn.iter().flat_map(|&var| case.column(var)).map(|(_, value)| Range::point(value));
        let Some(seen) = seen.reduce(Range::hull) else { return 1.0 };
        // Those who make up a sample choose among the digits at least.
        let range = if is_graph { seen } else { seen.hull(Range::new(1, 9)) };
        let kept = (0..DRAWS).filter(|_| holds(&spec, &mut redrawn(plain, case, &drawn, range, &mut random))).count();
        (kept as f64 + 0.2) / (DRAWS as f64 + 0.2)
    };
    cases.iter().map(of_case).product()
}

fn redrawn(plain: &Spec, case: &Values, vars: &[VarId], range: Range, random: &mut Random) -> Values {
    let mut values = case.clone();
    for &var in vars {
        let letters: Vec<u8> = case.column(var).flat_map(|(row, _)| case.text(var, row)).copied().collect();
        for (row, old) in case.column(var) {
            match plain.vars[var].kind {
                Kind::Text { .. } if !letters.is_empty() => {
                    let length = if vars.len() > 1 { random.within(range) } else { old };
                    values.set_text(var, row, (0..length).map(|_| random.choose(&letters)).collect());
                }
                Kind::Number { .. } => values.set(var, row, Some(random.within(range))),
                _ => {}
            }
        }
    }
    values
}
