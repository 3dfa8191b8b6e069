//! Equations that random values almost never meet: congruences such as `a % b == 0`, and `s == t` on strings. A spec
//! states them as comparisons, which are checked and exported as any other, so this is only where they are recognized.

use crate::inputs::divisors::Residues;
use crate::inputs::spec::{Constraint, Expr, Kind, Op, Relation, Rule, Spec, VarId};

/// `dividend % modulus == remainder`.
#[derive(Clone, Copy)]
pub struct Congruence<'a> {
    pub constraint: &'a Constraint,
    pub dividend: &'a Expr,
    pub modulus: &'a Expr,
    pub remainder: &'a Expr,
}

/// `s == t`.
#[derive(Clone, Copy)]
pub struct EqualTexts<'a> {
    pub constraint: &'a Constraint,
    /// The one that is generated first comes first.
    pub vars: [VarId; 2],
}

#[derive(Default)]
pub struct Equations<'a> {
    pub congruences: Vec<Congruence<'a>>,
    pub equal_texts: Vec<EqualTexts<'a>>,
}

impl<'a> Equations<'a> {
    pub fn of(spec: &'a Spec) -> Self {
        let text_of = |side: &Expr| match spec.vars[side.as_var()?].kind {
            Kind::Identity(text) => Some(text),
            _ => None,
        };
        let mut equations = Self::default();
        for constraint in &spec.constraints {
            let Some(equation) = constraint.comparison().filter(|own| own.relation == Relation::Equal) else {
                continue;
            };
            if let [Expr::Binary(Op::Rem, operands), remainder] | [remainder, Expr::Binary(Op::Rem, operands)] =
                equation.sides()
            {
                let [dividend, modulus] = &**operands;
                equations.congruences.push(Congruence { constraint, dividend, modulus, remainder });
            } else if let [Some(left), Some(right)] = equation.sides().map(text_of) {
                let mut vars = [left, right];
                vars.sort_by_key(|&var| spec.turn(var));
                equations.equal_texts.push(EqualTexts { constraint, vars });
            }
        }
        equations
    }

    pub fn is_empty(&self) -> bool {
        self.congruences.is_empty() && self.equal_texts.is_empty()
    }
}

impl Congruence<'_> {
    /// Those of `candidates` that meet it as values of one variable. `eval` gives an expression for such a value.
    /// The answer is right if the dividend is linear in that variable, and the modulus does not depend on it.
    pub fn solutions(
        &self,
        candidates: Residues,
        mut eval: impl FnMut(&Expr, i128) -> Option<i128>,
    ) -> Option<Residues> {
        let modulus = eval(self.modulus, candidates.first)?;
        candidates.where_divisible(modulus, |value| self.multiple(|expr| eval(expr, value)))
    }

    /// The number that the modulus must divide.
    pub fn multiple(&self, mut eval: impl FnMut(&Expr) -> Option<i128>) -> Option<i128> {
        eval(self.dividend)?.checked_sub(eval(self.remainder)?)
    }
}

/// The spec in which the first of two equal strings has the length and the alphabet of the second as well.
pub fn with_shared_limits(spec: &Spec) -> Spec {
    let mut shared = spec.clone();
    for EqualTexts { constraint, vars: [first, second] } in Equations::of(spec).equal_texts {
        shared.constraints.push(constraint.comparing(Relation::Equal.of(Expr::Var(first), Expr::Var(second))));
        for (origin, pattern) in spec.patterns(second) {
            if origin.guards.is_empty() && pattern.alphabet().is_some() && spec.vars[first].scope == constraint.scope {
                shared
                    .constraints
                    .push(Constraint { rule: Rule::Matches(first, pattern.clone()), ..constraint.clone() });
            }
        }
    }
    shared
}
