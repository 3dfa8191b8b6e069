//! Integer expressions. A decimal number is an integer in units of its last place.

use std::collections::BTreeMap;

pub type VarId = usize;
pub type ScopeId = usize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expr {
    Const(i128),
    Var(VarId),
    /// The position of a scope's row in its run, from 1.
    Index(ScopeId),
    Binary(Op, Box<[Expr; 2]>),
    Abs(Box<Expr>),
    /// 1 or 0.
    IsPrime(Box<Expr>),
    /// 1 or 0.
    Test(Box<Comparison>),
    Fold(Box<Fold>),
    Lookup(Box<Lookup>),
}

/// The value of a variable at a position in the current run of its scope, from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lookup {
    pub var: VarId,
    pub position: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
    /// Of 0 and 1. One operand can decide these even if the other has no value.
    And,
    Or,
}

/// The sum, minimum or maximum of a term over one run of a scope.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fold {
    pub op: Op,
    pub scope: ScopeId,
    pub term: Expr,
    pub id: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
}

/// The coefficient of each term that is not constant.
pub type LinearTerms = BTreeMap<Expr, i128>;

impl Op {
    /// `None` on overflow, division by zero or a negative exponent.
    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div => Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0))),
            Self::Rem => a.checked_sub(Self::Div.apply(a, b)?.checked_mul(b)?),
            Self::Pow => a.checked_pow(b.try_into().ok()?),
            Self::Min | Self::And => Some(a.min(b)),
            Self::Max | Self::Or => Some(a.max(b)),
        }
    }

    /// The value of one operand that decides the result alone.
    pub fn deciding(self) -> Option<i128> {
        matches!(self, Self::And | Self::Or).then(|| (self == Self::Or).into())
    }

    pub fn of(self, a: Expr, b: Expr) -> Expr {
        let constant = a.as_const().zip(b.as_const()).and_then(|(a, b)| self.apply(a, b));
        constant.map_or_else(|| Expr::Binary(self, Box::new([a, b])), Expr::Const)
    }
}

impl Relation {
    #[inline]
    pub fn holds(self, left: i128, right: i128) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }

    /// For an inequality, the least difference that it allows between its sides.
    pub fn gap(self) -> Option<i128> {
        match self {
            Self::Less => Some(1),
            Self::AtMost => Some(0),
            Self::Equal | Self::Unequal => None,
        }
    }

    /// The opposite relation, with the sides exchanged.
    pub fn negated(self) -> Self {
        match self {
            Self::Less => Self::AtMost,
            Self::AtMost => Self::Less,
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
        }
    }

    pub fn symbol(self) -> &'static str {
        ["<", "<=", "==", "!="][self as usize]
    }

    pub fn of(self, left: Expr, right: Expr) -> Comparison {
        Comparison { left, relation: self, right }
    }
}

impl Comparison {
    pub fn sides(&self) -> [&Expr; 2] {
        [&self.left, &self.right]
    }

    /// Whether it is an `or`, which can hold with a value for only one side.
    pub fn is_alternative(&self) -> bool {
        matches!(self.left, Expr::Binary(Op::Or, _))
    }

    pub fn test(self) -> Expr {
        Expr::Test(Box::new(self))
    }

    /// An inequality as `terms <= limit`.
    pub fn linear(&self) -> Option<(LinearTerms, i128)> {
        let (mut terms, mut constant) = (LinearTerms::new(), self.relation.gap()?);
        self.left.add_linear(1, &mut terms, &mut constant)?;
        self.right.add_linear(-1, &mut terms, &mut constant)?;
        terms.retain(|_, factor| *factor != 0);
        Some((terms, constant.checked_neg()?))
    }
}

impl Expr {
    pub fn as_const(&self) -> Option<i128> {
        if let Self::Const(value) = *self { Some(value) } else { None }
    }

    pub fn as_var(&self) -> Option<VarId> {
        if let Self::Var(var) = *self { Some(var) } else { None }
    }

    pub fn plus(self, offset: i128) -> Self {
        if offset == 0 { self } else { Op::Add.of(self, Self::Const(offset)) }
    }

    pub fn abs(self) -> Self {
        self.as_const().and_then(i128::checked_abs).map_or_else(|| Self::Abs(Box::new(self)), Self::Const)
    }

    /// The comparison that this test is true.
    pub fn into_condition(self) -> Comparison {
        Relation::Equal.of(self, Self::Const(1))
    }

    /// Its variables, indices, folds and lookups, and those of the positions, but nothing inside a fold.
    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Const(_) => Vec::new(),
            Self::Var(_) | Self::Index(_) | Self::Fold(_) => vec![self],
            Self::Lookup(lookup) => [lookup.position.operands(), vec![self]].concat(),
            Self::Binary(_, sides) => sides.iter().flat_map(Self::operands).collect(),
            Self::Abs(inner) | Self::IsPrime(inner) => inner.operands(),
            Self::Test(comparison) => comparison.sides().into_iter().flat_map(Self::operands).collect(),
        }
    }

    /// Its variables outside folds.
    pub fn vars(&self) -> impl Iterator<Item = VarId> {
        self.operands().into_iter().filter_map(Self::as_var)
    }

    /// Its lookups outside folds. One comes after those in its position.
    pub fn lookups(&self) -> impl Iterator<Item = &Lookup> {
        self.operands().into_iter().filter_map(|operand| match operand {
            Self::Lookup(lookup) => Some(&**lookup),
            _ => None,
        })
    }

    /// Its lookups, at any depth.
    pub fn all_lookups(&self) -> impl Iterator<Item = &Lookup> {
        self.folds().into_iter().flat_map(|fold| fold.term.lookups()).chain(self.lookups())
    }

    /// Its folds, at any depth.
    pub fn folds(&self) -> Vec<&Fold> {
        let outer =
            self.operands().into_iter().filter_map(|it| if let Self::Fold(it) = it { Some(&**it) } else { None });
        outer.flat_map(|fold| fold.term.folds().into_iter().chain([fold])).collect()
    }

    pub fn mentions(&self, var: VarId) -> bool {
        match self {
            Self::Const(_) | Self::Index(_) => false,
            Self::Var(own) => *own == var,
            Self::Binary(_, sides) => sides.iter().any(|side| side.mentions(var)),
            Self::Abs(inner) | Self::IsPrime(inner) => inner.mentions(var),
            Self::Test(comparison) => comparison.sides().iter().any(|side| side.mentions(var)),
            Self::Fold(fold) => fold.term.mentions(var),
            Self::Lookup(lookup) => lookup.var == var || lookup.position.mentions(var),
        }
    }

    fn add_linear(&self, factor: i128, terms: &mut LinearTerms, constant: &mut i128) -> Option<()> {
        match self {
            Self::Const(value) => *constant = constant.checked_add(value.checked_mul(factor)?)?,
            Self::Binary(op @ (Op::Add | Op::Sub), sides) => {
                sides[0].add_linear(factor, terms, constant)?;
                sides[1].add_linear(if *op == Op::Add { factor } else { factor.checked_neg()? }, terms, constant)?;
            }
            Self::Binary(Op::Mul, sides) if let [Self::Const(by), other] | [other, Self::Const(by)] = &**sides => {
                other.add_linear(factor.checked_mul(*by)?, terms, constant)?;
            }
            other => {
                let mut term = other.clone();
                // Equal folds differ in their ids.
                if let Self::Fold(fold) = &mut term {
                    fold.id = 0;
                }
                let total = terms.entry(term).or_default();
                *total = total.checked_add(factor)?;
            }
        }
        Some(())
    }
}

/// The Miller-Rabin test, with bases that make it exact below 2^64. `None` for a larger number.
pub fn is_prime(number: i128) -> Option<bool> {
    const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let n = u128::from(u64::try_from(number.max(0)).ok()?);
    if n < 2 || BASES.iter().any(|base| n % base == 0) {
        return Some(BASES.contains(&n));
    }
    let twos = (n - 1).trailing_zeros();
    let passes = |base: &u128| {
        let odd = (n - 1) >> twos;
        let step = |power: u128, bit: u32| power * power % n * if odd >> bit & 1 == 1 { *base } else { 1 } % n;
        let power = (0..=odd.ilog2()).rev().fold(1, step);
        power == 1 || std::iter::successors(Some(power), |x| Some(x * x % n)).take(twos as usize).any(|x| x == n - 1)
    };
    Some(BASES.iter().all(passes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_agree_with_trial_division_and_with_known_large_numbers() {
        for n in -3..3000 {
            assert_eq!(is_prime(n), Some(n > 1 && (2..n).all(|divisor| n % divisor != 0)), "{n}");
        }
        let large = [998_244_353, (1 << 61) - 1, 3_215_031_751, 3_825_123_056_546_413_051, 1 << 64];
        assert_eq!(large.map(is_prime), [Some(true), Some(true), Some(false), Some(false), None]);
    }

    #[test]
    fn division_rounds_down() {
        let both = |(a, b)| (Op::Div.apply(a, b), Op::Rem.apply(a, b));
        let expected = [(3, 1), (-4, 1), (-4, -1), (3, -1)].map(|(div, rem)| (Some(div), Some(rem)));
        assert_eq!([(7, 2), (-7, 2), (7, -2), (-7, -2)].map(both), expected);
        assert_eq!([(1, 0), (i128::MIN, -1)].map(both), [(None, None); 2]);
    }
}
