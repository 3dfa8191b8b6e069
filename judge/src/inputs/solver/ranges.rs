//! The range of an expression, and the range that a comparison leaves for one variable in it.

use super::{Partial, Progress, Share, Solver};
use crate::inputs::range::Range;
use crate::inputs::spec::{Comparison, Expr, Fold, Op, Relation, ScopeId, VarId, is_prime};

impl Solver<'_> {
    pub(super) fn count(&self, scope: ScopeId) -> Option<Range> {
        Some(self.range(&self.spec.scopes[scope].count)?.apply(Op::Max, Range::point(0)))
    }

    /// `None` if something in the comparison does not exist, and `Some(None)` if it may be true or false.
    pub(super) fn decide(&self, comparison: &Comparison) -> Option<Option<bool>> {
        Some(self.range(&comparison.left)?.decides(comparison.relation, self.range(&comparison.right)?))
    }

    /// `None` if something in the expression does not exist.
    pub fn range(&self, expr: &Expr) -> Option<Range> {
        let truth = |known: Option<bool>| known.map_or(Range::new(0, 1), |it| Range::point(it.into()));
        Some(match expr {
            Expr::Const(value) => Range::point(*value),
            Expr::Var(var) => self.domains[*var]?,
            Expr::Index(scope) => match self.progress[*scope] {
                Progress::Open { index, .. } => Range::point(index),
                _ => Range::new(1, self.count(*scope)?.hi.max(1)),
            },
            Expr::Binary(op, sides) => match (self.range(&sides[0]), self.range(&sides[1])) {
                (Some(a), Some(b)) => a.apply(*op, b),
                (a, b) => a.or(b).filter(|it| op.deciding().is_some_and(|deciding| it.value() == Some(deciding)))?,
            },
            Expr::Abs(inner) => self.range(inner)?.abs(),
            Expr::IsPrime(inner) => match self.range(inner)? {
                Range { hi: ..2, .. } => Range::point(0),
                range => truth(range.value().and_then(is_prime)),
            },
            Expr::Test(comparison) => truth(self.decide(comparison)?),
            Expr::Fold(fold) => return self.fold_range(fold),
            Expr::Lookup(lookup) => return self.lookup_range(lookup),
        })
    }

    /// What the current row adds to a fold.
    pub fn term_range(&self, fold: &Fold) -> Option<Range> {
        let (range, zero) = (self.range(&fold.term), Range::point(0));
        if fold.op != Op::Add {
            return range;
        }
        let is_sure = || match &fold.term {
            Expr::Var(var) => self.is_taken(self.spec.vars[*var].branch),
            term => term.vars().all(|var| self.is_taken(self.spec.vars[var].branch)),
        };
        Some(range.map_or(zero, |range| if range.contains(0) || is_sure() { range } else { range.hull(zero) }))
    }

    fn fold_range(&self, fold: &Fold) -> Option<Range> {
        match self.progress[fold.scope] {
            Progress::Skipped => None,
            Progress::Done => self.partials[fold.id].value.map(Range::point),
            Progress::Pending if fold.op == Op::Add => {
                let sum = self.count(fold.scope)?.apply(Op::Mul, self.term_range(fold)?);
                self.is_taken(self.spec.scopes[fold.scope].branch).then_some(sum)
            }
            Progress::Pending => self.term_range(fold).filter(|_| self.has_rows(fold.scope)),
            Progress::Open { .. } => {
                self.other_rows(fold).into_iter().chain(self.term_range(fold)).reduce(|a, b| a.apply(fold.op, b))
            }
        }
    }

    fn rows_left(&self, scope: ScopeId) -> i128 {
        if let Progress::Open { index, count } = self.progress[scope] { count - index } else { 0 }
    }

    /// The fold over all rows of an open run but the current one.
    fn other_rows(&self, fold: &Fold) -> Option<Range> {
        let (Partial { value, later }, left) = (self.partials[fold.id], self.rows_left(fold.scope));
        let times = Range::point(if fold.op == Op::Add { left } else { 1 });
        let later = later.filter(|_| left > 0).map(|later| later.apply(Op::Mul, times));
        value.map(Range::point).into_iter().chain(later).reduce(|a, b| a.apply(fold.op, b))
    }

    /// The values of `var` for which the relation can hold between the two sides.
    pub(super) fn solve(
        &self,
        [left, right]: [&Expr; 2],
        relation: Relation,
        var: VarId,
        share: Option<Share>,
    ) -> Range {
        let (Some(a), Some(b)) = (self.range(left), self.range(right)) else { return Range::ALL };
        let without = |range: Range, other: Range| match other.value() {
            Some(value) if value == range.lo => Range::new(value.saturating_add(1), i128::MAX),
            Some(value) if value == range.hi => Range::new(i128::MIN, value.saturating_sub(1)),
            _ => Range::ALL,
        };
        let (for_left, for_right) = match relation.gap() {
            Some(gap) => {
                (Range::new(i128::MIN, b.hi.saturating_sub(gap)), Range::new(a.lo.saturating_add(gap), i128::MAX))
            }
            None if relation == Relation::Equal => (b, a),
            None => (without(a, b), without(b, a)),
        };
        self.invert(left, for_left, var, share).meet(self.invert(right, for_right, var, share))
    }

    /// The values of `var` for which `expr` can be in `target`.
    fn invert(&self, expr: &Expr, target: Range, var: VarId, share: Option<Share>) -> Range {
        if !expr.mentions(var) {
            return Range::ALL;
        }
        match expr {
            Expr::Var(_) => target,
            Expr::Binary(op, sides) => (0..2).fold(Range::ALL, |all, side| match self.range(&sides[1 - side]) {
                Some(other) => all.meet(self.invert(&sides[side], target.invert(*op, other, side == 0), var, share)),
                None => all,
            }),
            Expr::Abs(inner) => self.invert(inner, Range::new(target.hi.saturating_neg(), target.hi), var, share),
            Expr::Test(test) if !target.contains(0) => self.solve(test.sides(), test.relation, var, share),
            Expr::Test(test) if !target.contains(1) => {
                self.solve([&test.right, &test.left], test.relation.negated(), var, share)
            }
            Expr::Fold(fold) if matches!(self.progress[fold.scope], Progress::Open { .. }) => {
                let mut own = self.other_rows(fold).map_or(target, |others| target.invert(fold.op, others, true));
                if let (Op::Add, Some(Share { factor, rounding }), Some(later)) =
                    (fold.op, share, self.partials[fold.id].later)
                {
                    let rows = self.rows_left(fold.scope) + 1;
                    let spare = own.hi.saturating_sub(later.lo).saturating_mul(factor);
                    let fair = later.lo.saturating_add(spare.saturating_add((rows * rounding) >> 16) / rows);
                    own.hi = own.hi.min(fair.max(own.lo));
                    // Rows that must be counted are spread evenly too, and not left for the end.
                    let missing = target.lo.saturating_sub(self.partials[fold.id].value.unwrap_or(0));
                    if later == Range::new(0, 1) && (rows * rounding) >> 16 < missing {
                        own = Range::new(1, own.hi.max(1));
                    }
                }
                self.invert(&fold.term, own, var, share)
            }
            _ => Range::ALL,
        }
    }
}
