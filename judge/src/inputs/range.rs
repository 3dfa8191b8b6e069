//! Interval arithmetic. It saturates, which is safe because an exact result that overflows makes an input invalid.

use super::spec::{MAX_VALUE, Op, Relation};

/// How far a generated value reaches on a side with no bound.
pub const UNBOUNDED_VALUE: i128 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub lo: i128,
    pub hi: i128,
}

impl Range {
    pub const ALL: Self = Self { lo: i128::MIN, hi: i128::MAX };
    pub const VALUES: Self = Self { lo: -MAX_VALUE, hi: MAX_VALUE };
    pub const COUNTS: Self = Self { lo: 0, hi: MAX_VALUE };
    pub const EMPTY: Self = Self { lo: 1, hi: 0 };

    pub fn new(lo: i128, hi: i128) -> Self {
        Self { lo, hi }
    }

    pub fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn value(self) -> Option<i128> {
        (self.lo == self.hi).then_some(self.lo)
    }

    /// One less than the number of its values.
    pub fn width(self) -> i128 {
        self.hi.saturating_sub(self.lo)
    }

    pub fn contains(self, value: i128) -> bool {
        self.lo <= value && value <= self.hi
    }

    pub fn clamp(self, value: i128) -> i128 {
        value.min(self.hi).max(self.lo)
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.lo.max(other.lo), self.hi.min(other.hi))
    }

    /// The part that is at most `reach` from the value that is nearest to `center`.
    pub fn around(self, center: i128, reach: i128) -> Self {
        let center = self.clamp(center);
        self.meet(Self::new(center.saturating_sub(reach), center.saturating_add(reach)))
    }

    /// The part that is in `preferred`, or all of it if there is none.
    pub fn prefer(self, preferred: Self) -> Self {
        Some(self.meet(preferred)).filter(|part| !part.is_empty()).unwrap_or(self)
    }

    /// The range itself, or its values of an ordinary size if it lacks a bound. `unit` is the value that stands for 1.
    pub fn bounded(self, unit: i128) -> Self {
        if self.width() > MAX_VALUE / 2 { self.around(0, UNBOUNDED_VALUE * unit) } else { self }
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.lo.min(other.lo), self.hi.max(other.hi))
    }

    pub fn negated(self) -> Self {
        Self::new(self.hi.saturating_neg(), self.lo.saturating_neg())
    }

    pub fn abs(self) -> Self {
        Self::new(self.clamp(0).saturating_abs(), self.lo.saturating_abs().max(self.hi.saturating_abs()))
    }

    fn corners(self, other: Self, combine: impl Fn(i128, i128) -> i128) -> Self {
        let pairs = [(self.lo, other.hi), (self.hi, other.lo), (self.hi, other.hi)];
        pairs.iter().fold(Self::point(combine(self.lo, other.lo)), |all, &(a, b)| all.hull(Self::point(combine(a, b))))
    }

    /// Contains every result of `op` on a value of each.
    pub fn apply(self, op: Op, other: Self) -> Self {
        match op {
            Op::Add => Self::new(self.lo.saturating_add(other.lo), self.hi.saturating_add(other.hi)),
            Op::Sub => self.apply(Op::Add, other.negated()),
            Op::Mul => self.corners(other, i128::saturating_mul),
            Op::Min | Op::And => Self::new(self.lo.min(other.lo), self.hi.min(other.hi)),
            Op::Max | Op::Or => Self::new(self.lo.max(other.lo), self.hi.max(other.hi)),
            _ if let Some(exact) = self.value().zip(other.value()).and_then(|(a, b)| op.apply(a, b)) => {
                Self::point(exact)
            }
            Op::Div if !other.contains(0) => self.corners(other, floor_div),
            Op::Rem
                if let Some(by @ 1..) = other.value()
                    && floor_div(self.lo, by) == floor_div(self.hi, by) =>
            {
                Self::new(self.lo.rem_euclid(by), self.hi.rem_euclid(by))
            }
            Op::Rem if other.lo > 0 => Self::new(0, other.hi - 1),
            Op::Pow if other.hi >= 0 => {
                let power = |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, 128) as u32);
                let magnitudes = self.abs().corners(other, power);
                let is_even = other.value().is_some_and(|exponent| exponent % 2 == 0);
                if self.lo >= 0 || is_even { magnitudes } else { magnitudes.hull(magnitudes.negated()) }
            }
            Op::Div | Op::Rem | Op::Pow => Self::ALL,
        }
    }

    /// The values of one operand for which `op` can give a result in this range. The other operand is in `other`.
    pub fn invert(self, op: Op, other: Self, is_left: bool) -> Self {
        match (op, is_left) {
            (Op::Add, _) => self.apply(Op::Sub, other),
            (Op::Sub, true) => self.apply(Op::Add, other),
            (Op::Sub, false) => other.apply(Op::Sub, self),
            (Op::Mul, _) if other.hi < 0 => self.negated().invert(op, other.negated(), is_left),
            (Op::Mul, _) if other.lo > 0 => {
                let ceiling = |a: i128, b: i128| floor_div(a.saturating_neg(), b).saturating_neg();
                Self::new(self.corners(other, ceiling).lo, self.corners(other, floor_div).hi)
            }
            (Op::Div, true) if other.lo > 0 => {
                let products = Self::new(self.lo, self.hi.saturating_add(1)).apply(Op::Mul, other);
                Self::new(products.lo, products.hi.saturating_sub(1))
            }
            (Op::Min | Op::And, _) => Self::new(self.lo, if other.lo > self.hi { self.hi } else { i128::MAX }),
            (Op::Max | Op::Or, _) => Self::new(if other.hi < self.lo { self.lo } else { i128::MIN }, self.hi),
            _ => Self::ALL,
        }
    }

    /// Whether the relation holds between all values of the two, or between none.
    pub fn decides(self, relation: Relation, other: Self) -> Option<bool> {
        match relation {
            Relation::Less | Relation::AtMost if relation.holds(self.hi, other.lo) => Some(true),
            Relation::Less | Relation::AtMost => (!relation.holds(self.lo, other.hi)).then_some(false),
            _ if self.meet(other).is_empty() => Some(relation == Relation::Unequal),
            _ => self.value().and(other.value()).map(|_| relation == Relation::Equal),
        }
    }
}

fn floor_div(a: i128, b: i128) -> i128 {
    Op::Div.apply(a, b).unwrap_or(i128::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::{prop_assert, proptest};
    use proptest::test_runner::{Config, RngSeed};

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn ranges_contain_every_result_and_every_operand(a in -9..9i128, b in -9..9i128, slack in [0..3i128, 0..3, 0..3, 0..3]) {
            let (left, right) = (Range::new(a - slack[0], a + slack[1]), Range::new(b - slack[2], b + slack[3]));
            for op in [Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem, Op::Pow, Op::Min, Op::Max] {
                let Some(result) = op.apply(a, b) else { continue };
                prop_assert!(left.apply(op, right).contains(result), "{op:?}");
                prop_assert!(Range::point(result).invert(op, right, true).contains(a), "{op:?}");
                prop_assert!(Range::point(result).invert(op, left, false).contains(b), "{op:?}");
            }
        }
    }
}
