//! The constraints of a draft, each with its source, and their text.

use super::bounds::Bounds;
use super::cases::Cases;
use super::claim::{Claim, Relation, Source, Term};
use super::forms::Form;
use super::lines::{Line, spec_text};
use super::relations;
use super::types::Type;
use crate::inputs::generate::{Size, generate, generate_varied};
use crate::inputs::parse::{extend, parse};
use crate::inputs::probe::{inputs_outside, probe_shape};
use crate::inputs::spec::{Spec, VarId};
use crate::inputs::validate::validate;

/// How many small inputs show whether a draft is right.
pub const TRIALS: usize = 12;
/// Problems bound the sum of a size over the tests if the size can be as large as this.
const SUMMED_SIZE: i128 = 1000;

#[derive(Clone)]
pub struct Constraints {
    pub types: Vec<Type>,
    pub bounds: Vec<Bounds>,
    pub relations: Vec<Relation>,
}

impl Constraints {
    /// The narrowest types and bounds that fit the cases, and every relation that they keep.
    pub fn as_seen(cases: &mut Cases) -> Self {
        let types = Type::as_seen(cases);
        let bounds = Bounds::as_seen(cases, &types);
        Self { relations: relations::kept_by(cases, &bounds), types, bounds }
    }

    /// Widens the types and the bounds to the likeliest ones, for when nothing but the cases is known.
    pub fn round(&mut self) {
        for bounds in self.bounds.iter_mut().filter(|bounds| !bounds.is_total()) {
            bounds.set(bounds.rounded());
        }
        for own in &mut self.types {
            own.chosen = own.likely;
        }
    }

    pub fn adopted(&self) -> impl Iterator<Item = &Relation> {
        self.relations.iter().filter(|relation| relation.is_adopted())
    }

    pub fn bounds_of(&self, var: VarId) -> Option<&Bounds> {
        self.bounds.iter().find(|bounds| bounds.term == Term::Value(var))
    }

    pub fn relation(&mut self, claim: &Claim) -> Option<&mut Relation> {
        self.relations.iter_mut().find(|relation| relation.claim == *claim)
    }

    pub fn has_upper_relation(&self, term: &Term) -> bool {
        self.adopted().any(|relation| relation.claim.bounded().as_ref() == Some(term))
    }

    /// The upper bound that the draft has. A relation such as `u <= n` replaces a guess, except for a size.
    pub fn upper(&self, bounds: &Bounds) -> Option<i128> {
        let is_replaced =
            bounds.upper.source == Source::Guess && !bounds.is_size && self.has_upper_relation(&bounds.term);
        bounds.upper.value.filter(|_| !is_replaced)
    }

    pub fn spec(&self, cases: &Cases) -> Option<Spec> {
        parse(&self.text(cases), &Default::default()).ok()
    }

    /// A spec that reads an input with any form of these types, and checks nothing more.
    pub fn reader(&self, cases: &Cases) -> Option<Spec> {
        let line = |own: &Type| {
            let form = if cases.spec.is_text(own.var) { &Form::Any } else { &own.forms[own.forms.len() - 1] };
            Line::new(form.text(&cases.spec.vars[own.var].name, &cases.spec), own.source)
        };
        parse(&spec_text(cases.layout.text(), cases.layout.is_loose, self.types.iter().map(line)), &Default::default())
            .ok()
    }

    /// The text and its spec, without the lines that a case breaks or that contradict others.
    pub fn fitted(&self, cases: &Cases) -> Option<(String, Spec)> {
        let mut text = self.text(cases);
        loop {
            let faulty_line = match parse(&text, &Default::default()) {
                Err(error) => error.line,
                Ok(spec) => match cases.inputs.iter().find_map(|input| validate(&spec, input).err()) {
                    None => return Some((text, spec)),
                    Some(invalid) => spec.constraints.iter().find(|own| Some(own.id) == invalid.constraint)?.line,
                },
            };
            let mut lines: Vec<_> = text.lines().collect();
            if !lines[..faulty_line - 1].contains(&"where") {
                return None;
            }
            lines.remove(faulty_line - 1);
            text = lines.join("\n") + "\n";
        }
    }

    pub fn text(&self, cases: &Cases) -> String {
        let spec = &cases.spec;
        let of_type = |own: &Type| Line::new(own.forms[own.chosen].text(&spec.vars[own.var].name, spec), own.source);
        let mut lines: Vec<_> = self.types.iter().map(of_type).collect();
        let mut relations: Vec<_> = self.adopted().collect();
        for bounds in &self.bounds {
            // Where there is no constant, a relation ends the chain, as in `1 <= u <= n`.
            let continues =
                |relation: &&Relation| relation.claim.inequality().is_some_and(|(left, _)| *left == bounds.term);
            let chained = relations.iter().position(continues).filter(|_| self.upper(bounds).is_none());
            lines.extend(self.chain(bounds, chained.map(|at| relations.remove(at)), spec));
        }
        lines.extend(relations.iter().map(|relation| Line::new(relation.claim.text(spec), relation.source)));
        spec_text(cases.layout.text(), cases.layout.is_loose, lines)
    }

    /// The line with the bounds of one term, if it has any.
    fn chain(&self, bounds: &Bounds, relation: Option<&Relation>, spec: &Spec) -> Option<Line> {
        let term = bounds.term.text(spec);
        let upper = match (relation, self.upper(bounds)) {
            (Some(relation), _) => Some((relation.claim.text(spec), relation.source)),
            (None, Some(hi)) => Some((format!("{term} <= {}", bounds.show(hi)), bounds.upper.source)),
            (None, None) => None,
        };
        let (text, source) = match (bounds.lower.value, upper) {
            (None, upper) => upper?,
            (Some(lo), None) => (format!("{} <= {term}", bounds.show(lo)), bounds.lower.source),
            (Some(lo), Some((_, source))) if Some(lo) == self.upper(bounds) => {
                (format!("{term} == {}", bounds.show(lo)), source.min(bounds.lower.source))
            }
            (Some(lo), Some((rest, source))) => {
                (format!("{} <= {rest}", bounds.show(lo)), source.min(bounds.lower.source))
            }
        };
        let mut line = Line::new(text, source);
        if source == Source::Guess && !bounds.seen.is_empty() {
            line.comment += &format!("; the cases have {}", bounds.show_seen());
        }
        Some(line)
    }

    /// Removes each line that follows from the others.
    pub fn drop_implied(&mut self, cases: &Cases) {
        self.relations.retain(Relation::is_adopted);
        for at in (0..self.relations.len()).rev() {
            let mut others = self.clone();
            let relation = others.relations.remove(at);
            let may_go = relation.source == Source::Guess
                || (relation.source > Source::Statement && matches!(relation.claim, Claim::Compare(..)));
            if may_go && !others.read_better_with(&relation.claim) && others.imply(&relation.claim, cases) == Some(true)
            {
                *self = others;
            }
        }
    }

    /// A term's only upper bound helps the reader, and so does `u <= n` even where a graph implies it.
    fn read_better_with(&self, claim: &Claim) -> bool {
        let Some(term @ Term::Value(_)) = claim.bounded() else { return false };
        let limit = claim.inequality().and_then(|(_, limit)| limit.as_var());
        let mut claims = self.adopted().map(|relation| &relation.claim);
        let is_graph_size =
            claims.any(|other| matches!(other, Claim::Graph { vertices, .. } if Some(*vertices) == limit));
        let mut inequalities = self.adopted().filter_map(|relation| relation.claim.inequality());
        is_graph_size || !inequalities.any(|(left, _)| *left == term)
    }

    /// Whether no input is found that meets these constraints and breaks the claim.
    fn imply(&self, claim: &Claim, cases: &Cases) -> Option<bool> {
        let spec = self.spec(cases)?;
        let with_claim = extend(&spec, &claim.text(&cases.spec)).ok()?;
        let outside = inputs_outside(&with_claim, &with_claim.constraints[spec.constraints.len()]);
        // The generator cannot aim at every violation, but random inputs may have one.
        let is_kept_at_random =
            || small_inputs(self, cases, TRIALS, 6).iter().all(|input| validate(&with_claim, input).is_ok());
        Some(outside.iter().all(|(input, _)| validate(&spec, input).is_err()) && is_kept_at_random())
    }
}

/// Up to `count` inputs whose sizes are at most `extra` above their lower bounds.
pub fn small_inputs(constraints: &Constraints, cases: &Cases, count: usize, extra: i128) -> Vec<Vec<u8>> {
    let Some(spec) = constraints.spec(cases) else { return Vec::new() };
    let shape = probe_shape(Size::Within(extra));
    let draw = |seed| if seed % 2 == 0 { generate(&spec, shape, seed) } else { generate_varied(&spec, shape, seed) };
    (0..count as u64).map_while(|seed| draw(seed).ok()).collect()
}

/// Guesses that all tests together are no larger than the largest one may be.
pub fn bound_sums_over_tests(constraints: &mut Constraints, cases: &Cases) {
    if cases.test_count().is_none() {
        return;
    }
    let sizes: Vec<Bounds> =
        constraints.bounds.iter().filter(|bounds| bounds.is_size && bounds.is_repeated).cloned().collect();
    for size in sizes {
        let (Some(var), Some(hi @ SUMMED_SIZE..)) = (size.term.as_var(), size.upper.value) else { continue };
        let sum = constraints.bounds.iter_mut().find(|bounds| bounds.term == Term::Sum(var));
        if let Some(sum) = sum.filter(|sum| sum.upper.source == Source::Guess) {
            sum.upper.value.get_or_insert(hi);
        }
    }
}
