//! Puts a constraint that the statement or the user gives into a draft, in place of what the draft had.

use super::bounds::{Bound, Bounds, Side};
use super::cases::Cases;
use super::claim::{Claim, Relation, Source, Standing, Term};
use super::constraints::Constraints;
use super::forms::{Form, Length};
use crate::inputs::parse::{SpecError, extend};
use crate::inputs::spec::{Comparison, Constraint, Expr, Kind, Relation as Operator, Rule, Spec, VarId, Wording};

/// One constraint in the language of a spec, parsed for one layout.
pub struct Given {
    pub text: String,
    /// What it adds to a spec. A chain or a structure adds several constraints, and the type of a decimal adds none.
    parts: Vec<Constraint>,
    /// The values of the layout that it mentions.
    pub vars: Vec<VarId>,
    /// The variables and their form, if it is an `is` with no condition.
    declaration: Option<(Vec<VarId>, String)>,
}

/// The variables and the form of a constraint such as `s, r is [a-z]+`.
pub fn declaration<'t>(text: &'t str, layout: &Spec) -> Option<(Vec<VarId>, &'t str)> {
    let (names, form) = text.split_once(" is ")?;
    let vars = names.split(',').map(|name| layout.find(name.trim())).collect::<Option<_>>()?;
    Some((vars, form.trim()))
}

/// The constraints that use sets have a meaning only together, so a draft takes them as one.
pub fn uses_a_set(text: &str) -> bool {
    regex::regex!(r"(^|[^A-Za-z0-9_])(insert|insert_copy|remove|size|present|absent)\(").is_match(text)
}

impl Given {
    pub fn parse(text: &str, layout: &Spec) -> Result<Self, SpecError> {
        let mut extended = extend(layout, text)?;
        let mut parts = extended.constraints.split_off(layout.constraints.len());
        parts.retain(|part| !part.wording().is_some_and(|wording| wording.is_fallback));
        let declaration = declaration(text, layout).map(|(vars, form)| (vars, form.to_owned()));
        let is_mentioned = |var: VarId| {
            parts.iter().any(|part| {
                let mut exprs = part.exprs().chain(part.rule.exprs());
                part.rule.subjects().contains(&var) || exprs.any(|expr| expr.mentions(var))
            })
        };
        let mentioned = (0..extended.vars.len()).filter(|&var| is_mentioned(var));
        let mut vars: Vec<_> = mentioned.map(|var| extended.vars[var].kind.source().unwrap_or(var)).collect();
        vars.extend(declaration.iter().flat_map(|(declared, _)| declared));
        Ok(Self { text: text.trim().to_owned(), parts, vars, declaration })
    }

    pub fn is_type(&self) -> bool {
        self.declaration.is_some()
    }

    /// Whether it only compares expressions with constants, as `1 <= n <= 100` does.
    pub fn is_constant_bound(&self) -> bool {
        let has_constant = |comparison: &Comparison| comparison.sides().iter().any(|side| side.as_const().is_some());
        let is_bound = |(comparison, _): &(&Comparison, _)| comparison.relation.gap().is_some();
        self.links().is_some_and(|links| links.iter().all(|link| is_bound(link) && has_constant(link.0)))
    }

    /// A bound or a plain alphabet, such as those of a printed `--where`, cannot be what a whole sentence said.
    pub fn may_answer_a_sentence(&self) -> bool {
        let is_alphabet = |form: &str| form == "any()" || is_one_class(form);
        !self.only_bounds_values() && !self.declaration.as_ref().is_some_and(|(_, form)| is_alphabet(form))
    }

    /// Whether it only compares single values with constants, as opposed to their sums or their remainders.
    fn only_bounds_values(&self) -> bool {
        let is_value = |expr: &Expr| {
            let inner = if let Expr::Abs(inner) = expr { inner } else { expr };
            inner.as_var().is_some_and(|var| self.vars.contains(&var))
        };
        let is_bound = |comparison: &Comparison| matches!(comparison.sides(), [Expr::Const(_), other] | [other, Expr::Const(_)] if is_value(other));
        self.links().is_some_and(|links| links.iter().all(|(comparison, _)| is_bound(comparison)))
    }

    /// Its comparisons, if it is a chain of inequalities and equations that always applies.
    fn links(&self) -> Option<Vec<(&Comparison, &Wording)>> {
        let links = self.parts.iter().map(|part| {
            let (comparison, wording) = part.comparison().zip(part.wording())?;
            let is_equation = comparison.relation == Operator::Equal && !wording.sides.contains(&String::new());
            (part.guards.is_empty() && (wording.is_bound || is_equation)).then_some((comparison, wording))
        });
        links.collect::<Option<_>>().filter(|_| !self.is_type() && !uses_a_set(&self.text))
    }

    pub fn add_to(&self, constraints: &mut Constraints, cases: &Cases, source: Source) {
        let mut adder = Adder { constraints, cases, source };
        if let Some((vars, form)) = &self.declaration {
            vars.iter().for_each(|&var| adder.set_type(var, form));
        } else if let Some(links) = self.links() {
            links.into_iter().for_each(|(comparison, wording)| adder.compare(comparison, wording));
        } else {
            let text = if uses_a_set(&self.text) { &self.text } else { &self.parts[0].text };
            adder.relate(Claim::Stated(text.clone()));
            // Patterns with conditions take the place of the guessed one too.
            for (var, _) in self.parts.iter().filter_map(Constraint::pattern) {
                if adder.constraints.type_of(var).is_some_and(|own| own.source == Source::Guess) {
                    adder.replace_form(var, Form::Any);
                }
            }
        }
    }

    /// Whether it is about all the rows of a run, as a graph or a permutation is.
    pub fn is_structure(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.rule, Rule::Distinct(_) | Rule::Graph(_) | Rule::Points(_)))
    }
}

/// Takes the guessed length out of a string's type, and makes it a relation. The string gets bounds of its own.
pub fn free_length(constraints: &mut Constraints, cases: &Cases, var: VarId) {
    let Some(own) = constraints.types.iter_mut().find(|own| own.var == var && cases.spec.is_text(var)) else { return };
    if let Form::Letters(_, Length::Exactly(length)) = &own.forms[0] {
        let claim = Claim::Compare(Term::Value(var), Operator::Equal, length.clone());
        constraints.relations.push(Relation { claim, source: Source::Guess, standing: Standing::Adopted });
    }
    for form in &mut own.forms {
        if let Form::Letters(_, length @ Length::Exactly(_)) = form {
            *length = if cases.seen(var).lo == 0 { Length::Any } else { Length::NotZero };
        }
    }
    if constraints.bounds_of(var).is_none() {
        let mut bounds = Bounds::of_var(var, cases, true);
        bounds.set(bounds.rounded());
        let is_earlier = |other: &Bounds| other.term.as_var().is_some_and(|other| other < var);
        constraints.bounds.insert(constraints.bounds.partition_point(is_earlier), bounds);
    }
}

struct Adder<'a> {
    constraints: &'a mut Constraints,
    cases: &'a Cases<'a>,
    source: Source,
}

impl Adder<'_> {
    fn set_type(&mut self, var: VarId, written: &str) {
        let form = match self.cases.spec.vars[var].kind {
            Kind::Number { min_places, places } => Form::Decimal { min_places, places },
            _ if written == "any()" => Form::Any,
            _ => Form::Stated(written.into()),
        };
        let Some(own) = self.constraints.type_of(var) else { return };
        if self.replaces(own.source) || own.forms == [Form::Any] {
            self.replace_form(var, form);
        } else if matches!(form, Form::Stated(_)) && !own.forms.contains(&form) {
            self.relate(Claim::Stated(form.text(&self.cases.spec.vars[var].name, &self.cases.spec)));
        }
    }

    fn replace_form(&mut self, var: VarId, form: Form) {
        free_length(self.constraints, self.cases, var);
        if let Some(own) = self.constraints.types.iter_mut().find(|own| own.var == var) {
            (own.forms, own.chosen, own.likely, own.source) = (vec![form], 0, 0, self.source);
        }
    }

    /// The statement replaces a guess, and the user replaces either. What the validator has shown can only be narrowed.
    fn replaces(&self, earlier: Source) -> bool {
        earlier == Source::Guess || (self.source == Source::User && matches!(earlier, Source::Statement(_)))
    }

    fn compare(&mut self, comparison: &Comparison, wording: &Wording) {
        let (operator, places) = (comparison.relation, wording.places);
        let [left, right] = [0, 1].map(|side| self.term(comparison.sides()[side], &wording.sides[side]));
        let gap = operator.gap().unwrap_or(0);
        // A decimal may have more places than the cases show, so `0 < x` is not `0.01 <= x`.
        let is_exact = gap == 0 || places == 0;
        match comparison.sides() {
            [Expr::Const(_), Expr::Const(_)] => self.relate(Claim::Compare(left, operator, right)),
            [Expr::Const(value), _] | [_, Expr::Const(value)] if operator == Operator::Equal => {
                let term = if comparison.left.as_const().is_some() { right } else { left };
                self.set_bound(&term, Side::Lower, *value, places);
                self.set_bound(&term, Side::Upper, *value, places);
            }
            [Expr::Abs(inner), Expr::Const(hi)] if is_exact && let Some(var) = self.own_var(inner) => {
                self.set_bound(&Term::Value(var), Side::Lower, gap.saturating_sub(*hi), places);
                self.set_bound(&Term::Value(var), Side::Upper, hi.saturating_sub(gap), places);
            }
            [Expr::Const(lo), _] if is_exact => self.set_bound(&right, Side::Lower, lo.saturating_add(gap), places),
            [_, Expr::Const(hi)] if is_exact => self.set_bound(&left, Side::Upper, hi.saturating_sub(gap), places),
            _ => self.relate(Claim::Compare(left, operator, right)),
        }
    }

    /// The variable of the layout that an expression is, as opposed to one that is computed, such as `prev(a)`.
    fn own_var(&self, expr: &Expr) -> Option<VarId> {
        expr.as_var().filter(|&var| var < self.cases.spec.vars.len())
    }

    fn term(&self, expr: &Expr, written: &str) -> Term {
        if let Some(var) = self.own_var(expr) {
            return Term::Value(var);
        }
        let mut known = self.constraints.bounds.iter().map(|bounds| &bounds.term);
        let same = known.find(|term| is_same_text(&term.text(&self.cases.spec), written));
        same.cloned().unwrap_or_else(|| Term::Stated(written.into()))
    }

    fn set_bound(&mut self, term: &Term, side: Side, value: i128, places: u32) {
        let all = &mut self.constraints.bounds;
        let at = all.iter().position(|bounds| bounds.term == *term && bounds.places == places).unwrap_or_else(|| {
            all.push(Bounds { places, ..Bounds::of_total(Term::Stated(term.text(&self.cases.spec))) });
            all.len() - 1
        });
        let earlier = *all[at].side(side);
        let is_tighter = earlier.value.is_none_or(|old| if side == Side::Lower { value > old } else { value < old });
        let may_narrow = self.source == Source::User || matches!(earlier.source, Source::Statement(_));
        if self.replaces(earlier.source) || (is_tighter && may_narrow) {
            *self.constraints.bounds[at].side(side) = Bound { value: Some(value), source: self.source };
        }
    }

    fn relate(&mut self, claim: Claim) {
        let (spec, relations) = (&self.cases.spec, &mut self.constraints.relations);
        let text = claim.text(spec);
        let is_same = |relation: &Relation| is_same_text(&relation.claim.text(spec), &text);
        relations
            .retain(|relation| !is_same(relation) || (relation.source != Source::Guess && self.source != Source::User));
        if !relations.iter().any(is_same) {
            relations.push(Relation { claim, source: self.source, standing: Standing::Adopted });
        }
    }
}

fn is_same_text(first: &str, second: &str) -> bool {
    first.replace(' ', "") == second.replace(' ', "")
}

/// Whether a pattern is like `[a-z]+`. A class escapes its own brackets.
fn is_one_class(pattern: &str) -> bool {
    let unescaped = pattern.replace("\\\\", "").replace("\\]", "");
    unescaped.starts_with('[')
        && unescaped.matches(']').count() == 1
        && unescaped.trim_end_matches(['+', '*']).ends_with(']')
}
