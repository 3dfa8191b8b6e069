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
use crate::inputs::statement::Citation;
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
    /// The sentences that `Source::Statement` refers to.
    pub citations: Vec<Citation>,
    /// The values that the user has given a constraint on.
    pub named_by_user: Vec<VarId>,
    /// It is to accept every legal input, so its guesses are not the likeliest ones, and it allows stray whitespace.
    pub is_generous: bool,
}

impl Constraints {
    /// The narrowest types and bounds that fit the cases, and every relation that they keep.
    pub fn as_seen(cases: &mut Cases) -> Self {
        let types = Type::as_seen(cases);
        let bounds = Bounds::as_seen(cases, &types);
        Self {
            relations: relations::kept_by(cases, &bounds),
            types,
            bounds,
            citations: Vec::new(),
            named_by_user: Vec::new(),
            is_generous: false,
        }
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

    pub fn type_of(&self, var: VarId) -> Option<&Type> {
        self.types.iter().find(|own| own.var == var)
    }

    /// The source of the constraints that a sentence gives.
    pub fn source_for(&mut self, citation: &Citation) -> Source {
        Source::Statement(self.citations.iter().position(|known| known == citation).unwrap_or_else(|| {
            self.citations.push(citation.clone());
            self.citations.len() - 1
        }))
    }

    pub fn has_source(&self, source: Source) -> bool {
        self.types.iter().any(|own| own.source == source)
            || self.bounds.iter().any(|bounds| bounds.lower.source == source || bounds.upper.source == source)
            || self.relations.iter().any(|relation| relation.source == source)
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
            Line::plain(form.text(&cases.spec.vars[own.var].name, &cases.spec))
        };
        parse(&spec_text(cases.layout.text(), cases.layout.is_loose, self.types.iter().map(line)), &Default::default())
            .ok()
    }

    /// The layout with the constraints that are no guesses.
    pub fn known(&self, cases: &Cases) -> Option<Spec> {
        self.extended(&cases.spec, cases, |source| source != Source::Guess)
    }

    /// A spec for the inputs that the user has asked for, if the user has given any constraint.
    pub fn narrowing(&self, cases: &Cases) -> Option<Spec> {
        // The labels of the user's graph or permutation may start at a bound from elsewhere.
        let is_wanted = |source| !matches!(source, Source::Guess | Source::Layout | Source::Implied);
        self.extended(&self.reader(cases).filter(|_| self.has_source(Source::User))?, cases, is_wanted)
    }

    /// A spec with the layout of the cases, extended by the lines from some sources.
    fn extended(&self, layout: &Spec, cases: &Cases, is_wanted: impl Fn(Source) -> bool) -> Option<Spec> {
        let patterns =
            self.types.iter().filter(|own| cases.spec.is_text(own.var)).map(|own| self.type_line(own, cases));
        let lines = patterns.chain(self.bounds_and_relations(&cases.spec)).filter(|line| is_wanted(line.source));
        extend(layout, &Vec::from_iter(lines.map(|line| line.text)).join("\n")).ok()
    }

    /// The text and its spec, without the lines that a case breaks or that contradict others. The user's lines stay.
    pub fn fitted(&self, cases: &Cases) -> Option<(String, Spec)> {
        let mut lines = self.lines(cases);
        loop {
            let text = spec_text(cases.layout.text(), cases.layout.is_loose, lines.iter().cloned());
            let first_line = text.lines().count() + 1 - lines.len();
            let is_users = |line: usize| line >= first_line && lines[line - first_line].source == Source::User;
            let faulty_line = match parse(&text, &Default::default()) {
                Err(error) => error.line,
                Ok(spec) => {
                    let mut checked = spec.clone();
                    checked.constraints.retain(|constraint| !is_users(constraint.line));
                    match cases.inputs.iter().find_map(|input| validate(&checked, input).err()) {
                        None => return Some((text, spec)),
                        Some(invalid) => spec.constraints.iter().find(|own| Some(own.id) == invalid.constraint)?.line,
                    }
                }
            };
            let mut at = faulty_line.checked_sub(first_line)?;
            if matches!(lines[at].source, Source::User | Source::Statement(_)) && self.has_source(Source::User) {
                at = lines.iter().rposition(|line| line.source == Source::Guess)?;
            }
            lines.remove(at);
        }
    }

    pub fn text(&self, cases: &Cases) -> String {
        spec_text(cases.layout.text(), cases.layout.is_loose, self.lines(cases))
    }

    fn lines(&self, cases: &Cases) -> Vec<Line> {
        let loose = (self.is_generous && !cases.layout.is_loose).then(|| Line::plain("whitespace is loose".into()));
        let types = self.types.iter().map(|own| self.type_line(own, cases));
        loose.into_iter().chain(types).chain(self.bounds_and_relations(&cases.spec)).collect()
    }

    fn line(&self, text: String, source: Source) -> Line {
        Line::new(text, source, &self.citations)
    }

    fn type_line(&self, own: &Type, cases: &Cases) -> Line {
        let text = |form: &Form| form.text(&cases.spec.vars[own.var].name, &cases.spec);
        let mut line = self.line(text(&own.forms[own.chosen]), own.source);
        if self.is_generous && own.source == Source::Guess {
            line.comment += &format!("; in the cases, {}", text(&own.forms[own.likely]));
        }
        line
    }

    fn bounds_and_relations(&self, spec: &Spec) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut relations: Vec<_> = self.adopted().collect();
        for bounds in &self.bounds {
            // Where there is no constant, a relation ends the chain, as in `1 <= u <= n`.
            let continues =
                |relation: &&Relation| relation.claim.inequality().is_some_and(|(left, _)| *left == bounds.term);
            let chained = relations.iter().position(continues).filter(|_| self.upper(bounds).is_none());
            for (text, source) in self.chains(bounds, chained.map(|at| relations.remove(at)), spec) {
                let mut line = self.line(text, source);
                if source == Source::Guess && !bounds.seen.is_empty() {
                    line.comment += &format!("; the cases have {}", bounds.show_seen());
                }
                lines.push(line);
            }
        }
        lines.extend(relations.iter().map(|relation| self.line(relation.claim.text(spec), relation.source)));
        lines
    }

    /// The bounds of one term. They share a line, unless a side has a source of its own to cite.
    fn chains(&self, bounds: &Bounds, relation: Option<&Relation>, spec: &Spec) -> Vec<(String, Source)> {
        let term = bounds.term.text(spec);
        let lower = bounds.lower.value.map(|lo| (format!("{} <= {term}", bounds.show(lo)), bounds.lower.source));
        let upper = match relation {
            Some(relation) => Some((relation.claim.text(spec), relation.source)),
            None => self.upper(bounds).map(|hi| (format!("{term} <= {}", bounds.show(hi)), bounds.upper.source)),
        };
        let is_cited = |source| matches!(source, Source::Statement(_) | Source::User);
        match (bounds.lower.value, &upper) {
            (Some(lo), &Some((ref rest, source)))
                if source == bounds.lower.source || !(is_cited(source) || is_cited(bounds.lower.source)) =>
            {
                let (least, is_fixed) = (bounds.show(lo), Some(lo) == self.upper(bounds));
                let text = if is_fixed { format!("{term} == {least}") } else { format!("{least} <= {rest}") };
                vec![(text, source.min(bounds.lower.source))]
            }
            _ => lower.into_iter().chain(upper).collect(),
        }
    }

    /// Removes each line that follows from the others.
    pub fn drop_implied(&mut self, cases: &Cases) {
        self.relations.retain(Relation::is_adopted);
        for at in (0..self.relations.len()).rev() {
            let mut others = self.clone();
            let relation = others.relations.remove(at);
            let may_go = relation.source == Source::Guess
                || (relation.source == Source::Validator && matches!(relation.claim, Claim::Compare(..)));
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
