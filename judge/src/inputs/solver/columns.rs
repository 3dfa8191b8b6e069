//! What is known of an array that is looked up, as `a` is in `a[k]`, while an input is built.

use super::{Progress, Solver};
use crate::inputs::range::Range;
use crate::inputs::spec::{Constraint, Expr, Lookup, Relation, ScopeId};
use std::collections::BTreeMap;

pub struct Column {
    /// The range of a value that is not drawn yet.
    undrawn: Range,
    /// Level `j` has the hull of each `2^j` finished rows, so a search for a fitting position can skip most of them.
    hulls: Vec<Vec<Option<Range>>>,
    /// By position, what earlier rows have assumed of a later value.
    promises: BTreeMap<i128, Vec<Promise>>,
}

/// The value is in `range`, and is not `except`.
struct Promise {
    range: Range,
    except: Option<i128>,
}

fn hull(first: Option<Range>, second: Option<Range>) -> Option<Range> {
    first.into_iter().chain(second).reduce(Range::hull)
}

impl Column {
    pub fn new(undrawn: Range) -> Self {
        Self { undrawn, hulls: Vec::new(), promises: BTreeMap::new() }
    }

    fn push(&mut self, mut value: Option<Range>) {
        for level in &mut self.hulls {
            level.push(value);
            if level.len() % 2 == 1 {
                return;
            }
            value = hull(level[level.len() - 2], value);
        }
        self.hulls.push(vec![value]);
    }

    fn finished(&self) -> i128 {
        self.hulls.first().map_or(0, Vec::len) as i128
    }

    /// The hull of the finished rows at these positions, which count from 1.
    fn hull_of(&self, positions: Range) -> Option<Range> {
        let positions = Some(positions.meet(Range::new(1, self.finished()))).filter(|part| !part.is_empty())?;
        let (mut start, end, mut all) = (positions.lo as usize - 1, positions.hi as usize, None);
        while start < end {
            let level = start.trailing_zeros().min((end - start).ilog2());
            all = hull(all, self.hulls[level as usize][start >> level]);
            start += 1 << level;
        }
        all
    }

    fn promises_at(&self, position: i128) -> &[Promise] {
        self.promises.get(&position).map_or(&[], Vec::as_slice)
    }

    fn promised_range(&self, position: i128) -> Range {
        self.promises_at(position).last().map_or(self.undrawn, |promise| promise.range)
    }
}

impl Solver<'_> {
    /// Takes the current domains for those of any row of a column.
    pub fn bound_columns(&mut self) {
        for (&var, column) in &mut self.columns {
            *column = Column::new(self.domains[var].unwrap_or(Range::VALUES));
        }
    }

    pub fn start_columns(&mut self, scope: ScopeId) {
        for (_, column) in self.columns.iter_mut().filter(|(var, _)| self.spec.vars[**var].scope == scope) {
            *column = Column::new(column.undrawn);
        }
    }

    /// Narrows the values of a row that starts to what earlier rows have assumed of them.
    pub fn narrow_to_promises(&mut self, scope: ScopeId) {
        for (&var, column) in self.columns.iter().filter(|(var, _)| self.spec.vars[**var].scope == scope) {
            let promised = column.promised_range(column.finished() + 1);
            self.domains[var] = self.domains[var].map(|domain| domain.prefer(promised));
        }
    }

    pub fn keeps_promises(&self, scope: ScopeId) -> bool {
        self.columns.iter().filter(|(var, _)| self.spec.vars[**var].scope == scope).all(|(&var, column)| {
            let Some(value) = self.domains[var].and_then(Range::value) else { return true };
            let promises = column.promises_at(column.finished() + 1);
            promises.iter().all(|promise| promise.range.contains(value) && promise.except != Some(value))
        })
    }

    /// Adds the decided row of a scope to its columns.
    pub fn finish_row(&mut self, scope: ScopeId) {
        let spec = self.spec;
        if self.columns.keys().all(|&var| spec.vars[var].scope != scope) {
            return;
        }
        for constraint in spec.constraints.iter().filter(|constraint| constraint.scope == scope) {
            (0..2).for_each(|side| _ = self.promise(constraint, side));
        }
        for (&var, column) in self.columns.iter_mut().filter(|(var, _)| spec.vars[**var].scope == scope) {
            column.push(self.domains[var]);
        }
    }

    /// If this side of a comparison is a value of a later row, notes what that must be.
    fn promise(&mut self, constraint: &Constraint, side: usize) -> Option<()> {
        let comparison = constraint.comparison()?;
        let Expr::Lookup(lookup) = comparison.sides()[side] else { return None };
        let Progress::Open { index, .. } = self.progress[self.spec.vars[lookup.var].scope] else { return None };
        let position = self.range(&lookup.position)?.value()?;
        let other = self.range(comparison.sides()[1 - side])?.value()?;
        let (range, except) = match (comparison.relation, comparison.relation.gap()) {
            (Relation::Equal, _) => (Range::point(other), None),
            (_, None) => (Range::ALL, Some(other)),
            (_, Some(gap)) if side == 0 => (Range::new(i128::MIN, other.saturating_sub(gap)), None),
            (_, Some(gap)) => (Range::new(other.saturating_add(gap), i128::MAX), None),
        };
        (position > index && self.guards_hold(constraint)).then_some(())?;
        let column = self.columns.get_mut(&lookup.var)?;
        let range = column.promised_range(position).prefer(range);
        column.promises.entry(position).or_default().push(Promise { range, except });
        Some(())
    }

    /// `None` if no position that it may have has a value.
    pub(super) fn lookup_range(&self, Lookup { var, position }: &Lookup) -> Option<Range> {
        let (column, positions) = (self.columns.get(var)?, self.range(position)?);
        match self.progress[self.spec.vars[*var].scope] {
            Progress::Skipped => None,
            Progress::Pending => Some(column.undrawn),
            Progress::Done => column.hull_of(positions),
            Progress::Open { index, count } => {
                let current = self.domains[*var].filter(|_| positions.contains(index));
                let later = Some(positions.meet(Range::new(index + 1, count))).filter(|later| !later.is_empty());
                let later = later.map(|later| later.value().map_or(column.undrawn, |only| column.promised_range(only)));
                hull(hull(column.hull_of(positions), current), later)
            }
        }
    }
}
