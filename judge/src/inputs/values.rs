//! The values of one input, as a column for each variable, and the evaluation of expressions on them.

use super::spec::{Comparison, Expr, Fold, Item, Kind, Line, Node, Op, ROOT, ScopeId, Spec, VarId};
use super::spec::{identity, is_prime, show_number};
use std::io::Write;
use std::ops::Range;

/// In a column, a row with no value.
pub const ABSENT: i128 = i128::MIN;

#[derive(Clone, Debug)]
pub struct Values {
    /// By variable, then by row of its scope.
    numbers: Vec<Vec<i128>>,
    texts: Vec<Vec<Vec<u8>>>,
    /// By scope, then by row of its parent. A row that is in no run is not part of the input.
    runs: Vec<Vec<Option<Range<usize>>>>,
    row_counts: Vec<usize>,
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// A name in it has no value in this row, so it says nothing about the row.
    Absent,
    /// An overflow, a division by zero, or a position outside its array.
    Arithmetic,
}

/// A position in an input: the current row of each scope.
#[derive(Clone)]
pub struct Cursor {
    pub rows: Vec<usize>,
    /// The first row of each scope's current run.
    starts: Vec<usize>,
    /// Each fold's last result, and the row of its parent scope that it is for.
    folds: Vec<Option<(usize, Result<i128, Undefined>)>>,
}

#[inline]
fn put<T: Clone>(column: &mut Vec<T>, row: usize, value: T, filler: T) {
    if row < column.len() {
        column[row] = value;
    } else {
        if row > column.len() {
            column.resize(row, filler);
        }
        column.push(value);
    }
}

impl Values {
    pub fn new(spec: &Spec) -> Self {
        let (vars, scopes) = (spec.vars.len(), spec.scopes.len());
        Self {
            numbers: vec![Vec::new(); vars],
            texts: vec![Vec::new(); vars],
            runs: vec![Vec::new(); scopes],
            row_counts: vec![0; scopes],
        }
    }

    pub fn get(&self, var: VarId, row: usize) -> Option<i128> {
        self.numbers[var].get(row).copied().filter(|&value| value != ABSENT)
    }

    /// It is shorter than `rows` if the last of them have no value.
    pub fn slice(&self, var: VarId, rows: Range<usize>) -> &[i128] {
        let column = &self.numbers[var];
        &column[rows.start.min(column.len())..rows.end.min(column.len())]
    }

    #[inline]
    pub fn set(&mut self, var: VarId, row: usize, value: Option<i128>) {
        put(&mut self.numbers[var], row, value.unwrap_or(ABSENT), ABSENT);
    }

    pub fn text(&self, var: VarId, row: usize) -> &[u8] {
        self.texts[var].get(row).map_or(&[], Vec::as_slice)
    }

    pub fn set_text(&mut self, var: VarId, row: usize, text: Vec<u8>) {
        self.set(var, row, Some(text.len() as i128));
        put(&mut self.texts[var], row, text, Vec::new());
    }

    /// Exchanges two values of the same kind, each given by its variable and its row.
    pub fn swap(&mut self, spec: &Spec, first: (VarId, usize), second: (VarId, usize)) {
        let old = [first, second].map(|(var, row)| (self.get(var, row), self.text(var, row).to_vec()));
        for ((var, row), (value, text)) in [second, first].into_iter().zip(old) {
            if spec.is_text(var) { self.set_text(var, row, text) } else { self.set(var, row, value) }
        }
    }

    /// The rows that have a value, with it. Only for values as they were read.
    pub fn column(&self, var: VarId) -> impl Iterator<Item = (usize, i128)> + Clone {
        self.numbers[var].iter().copied().enumerate().filter(|&(_, value)| value != ABSENT)
    }

    /// `None` if the scope's `either` line was not taken.
    pub fn run(&self, scope: ScopeId, parent_row: usize) -> Option<Range<usize>> {
        self.runs[scope].get(parent_row)?.clone()
    }

    /// Only for values as they were read.
    pub fn runs(&self, scope: ScopeId) -> impl Iterator<Item = Range<usize>> {
        self.runs[scope].iter().flatten().cloned()
    }

    pub fn set_run(&mut self, scope: ScopeId, parent_row: usize, run: Option<Range<usize>>) {
        put(&mut self.runs[scope], parent_row, run, None);
    }

    /// Adds empty rows, which directly follow the last that were added.
    pub fn add_rows(&mut self, scope: ScopeId, count: usize) -> Range<usize> {
        self.row_counts[scope] += count;
        self.row_counts[scope] - count..self.row_counts[scope]
    }

    /// Replaces a run with copies of these rows. The copies share the runs below them with the originals.
    pub fn rearrange(&mut self, spec: &Spec, scope: ScopeId, parent_row: usize, rows: &[usize]) {
        let run = self.add_rows(scope, rows.len());
        for var in spec.vars_of(scope) {
            for (&from, to) in rows.iter().zip(run.clone()) {
                match self.get(var, from) {
                    Some(_) if spec.is_text(var) => self.set_text(var, to, self.text(var, from).to_vec()),
                    value => self.set(var, to, value),
                }
            }
        }
        for child in spec.children(scope) {
            rows.iter().zip(run.clone()).for_each(|(&from, to)| self.set_run(child, to, self.run(child, from)));
        }
        self.set_run(scope, parent_row, Some(run));
    }

    /// Fills the columns that are computed from others.
    pub fn derive(&mut self, spec: &Spec) {
        self.numbers.resize(spec.vars.len(), Vec::new());
        for (var, about) in spec.vars.iter().enumerate() {
            let from_text = |values: &Self, source: VarId, compute: &dyn Fn(&[u8]) -> i128| {
                let rows = 0..values.numbers[source].len();
                rows.map(|row| values.get(source, row).map_or(ABSENT, |_| compute(values.text(source, row)))).collect()
            };
            match about.kind {
                Kind::Occurrences(source, set) => {
                    self.numbers[var] = from_text(self, source, &|text| set.count_in(text))
                }
                Kind::Identity(source) => self.numbers[var] = from_text(self, source, &identity),
                Kind::Previous(source) => {
                    for run in self.runs(about.scope).collect::<Vec<_>>() {
                        let mut previous = None;
                        for row in run {
                            self.set(var, row, previous);
                            previous = self.get(source, row).or(previous);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// The input, with single spaces.
    pub fn write(&self, spec: &Spec) -> Vec<u8> {
        let mut writer = Writer { spec, values: self, rows: vec![0; spec.scopes.len()], out: Vec::new() };
        writer.nodes(&spec.layout);
        writer.out
    }
}

impl Cursor {
    pub fn new(spec: &Spec) -> Self {
        let zeros = vec![0; spec.scopes.len()];
        Self { rows: zeros.clone(), starts: zeros, folds: vec![None; spec.fold_count] }
    }

    #[inline]
    pub fn move_to(&mut self, scope: ScopeId, run_start: usize, row: usize) {
        (self.starts[scope], self.rows[scope]) = (run_start, row);
    }

    /// The same position, for values that may have changed since its folds were computed.
    pub fn without_results(&self) -> Self {
        Self { folds: vec![None; self.folds.len()], ..self.clone() }
    }

    /// A scope's run in the current row of its parent.
    pub fn run(&self, spec: &Spec, values: &Values, scope: ScopeId) -> Option<Range<usize>> {
        values.run(scope, self.rows[spec.scopes[scope].parent])
    }

    /// Visits each row of `scope` that is below the current row of `top`, until one gives an error.
    pub fn each_row<E>(
        &mut self,
        (spec, values): (&Spec, &Values),
        [top, scope]: [ScopeId; 2],
        visit: &mut dyn FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        if scope == top || scope == ROOT {
            return visit(self);
        }
        self.each_row((spec, values), [top, spec.scopes[scope].parent], &mut |cursor| {
            let run = cursor.run(spec, values, scope).unwrap_or_default();
            run.clone().try_for_each(|row| {
                cursor.move_to(scope, run.start, row);
                visit(cursor)
            })
        })
    }

    /// Visits each row of `scope` that is below the current row of `top`.
    pub fn visit_rows(
        &mut self,
        input: (&Spec, &Values),
        [top, scope]: [ScopeId; 2],
        mut visit: impl FnMut(&mut Self),
    ) {
        let Ok(()) = self.each_row::<std::convert::Infallible>(input, [top, scope], &mut |cursor| {
            visit(cursor);
            Ok(())
        });
    }

    /// The common cases are handled here, so that checking a large array makes no recursive call.
    #[inline]
    pub fn eval(&mut self, spec: &Spec, values: &Values, expr: &Expr) -> Result<i128, Undefined> {
        match *expr {
            Expr::Const(value) => Ok(value),
            Expr::Var(var) => values.get(var, self.rows[spec.vars[var].scope]).ok_or(Undefined::Absent),
            _ => self.eval_compound(spec, values, expr),
        }
    }

    fn eval_compound(&mut self, spec: &Spec, values: &Values, expr: &Expr) -> Result<i128, Undefined> {
        let mut eval = |expr| self.eval(spec, values, expr);
        let result = match expr {
            Expr::Const(_) | Expr::Var(_) => return eval(expr),
            Expr::Index(scope) => Some((self.rows[*scope] - self.starts[*scope]) as i128 + 1),
            Expr::Binary(op, sides) if let Some(deciding) = op.deciding() => {
                return match (eval(&sides[0]), eval(&sides[1])) {
                    (a, b) if a == Ok(deciding) || b == Ok(deciding) => Ok(deciding),
                    (Err(Undefined::Absent), b) => b.and(Err(Undefined::Absent)),
                    (a, b) => a.and(b),
                };
            }
            Expr::Binary(op, sides) => op.apply(eval(&sides[0])?, eval(&sides[1])?),
            Expr::Abs(inner) => eval(inner)?.checked_abs(),
            Expr::IsPrime(inner) => is_prime(eval(inner)?).map(i128::from),
            Expr::Test(comparison) => Some(self.holds(spec, values, comparison)?.into()),
            Expr::Fold(fold) => return self.fold(spec, values, fold),
            Expr::Lookup(lookup) => {
                let position = eval(&lookup.position)?;
                let mut run = self.run(spec, values, spec.vars[lookup.var].scope).ok_or(Undefined::Absent)?;
                let row = usize::try_from(position).ok().and_then(|position| run.nth(position.checked_sub(1)?));
                return values.get(lookup.var, row.ok_or(Undefined::Arithmetic)?).ok_or(Undefined::Absent);
            }
        };
        result.ok_or(Undefined::Arithmetic)
    }

    pub fn holds(&mut self, spec: &Spec, values: &Values, comparison: &Comparison) -> Result<bool, Undefined> {
        let left = self.eval(spec, values, &comparison.left)?;
        Ok(comparison.relation.holds(left, self.eval(spec, values, &comparison.right)?))
    }

    fn fold(&mut self, spec: &Spec, values: &Values, fold: &Fold) -> Result<i128, Undefined> {
        let parent_row = self.rows[spec.scopes[fold.scope].parent];
        if let Some((_, result)) = self.folds[fold.id].filter(|(row, _)| *row == parent_row) {
            return result;
        }
        let run = values.run(fold.scope, parent_row).ok_or(Undefined::Absent)?;
        let (start, row) = (self.starts[fold.scope], self.rows[fold.scope]);
        let total = run.clone().try_fold((fold.op == Op::Add).then_some(0), |total, row| {
            self.move_to(fold.scope, run.start, row);
            match (total, self.eval(spec, values, &fold.term)) {
                (_, Err(Undefined::Absent)) => Ok(total),
                (Some(total), term) => fold.op.apply(total, term?).map(Some).ok_or(Undefined::Arithmetic),
                (None, term) => term.map(Some),
            }
        });
        self.move_to(fold.scope, start, row);
        let result = total.and_then(|total| total.ok_or(Undefined::Absent));
        self.folds[fold.id] = Some((parent_row, result));
        result
    }
}

struct Writer<'a> {
    spec: &'a Spec,
    values: &'a Values,
    rows: Vec<usize>,
    out: Vec<u8>,
}

impl Writer<'_> {
    fn run(&self, scope: ScopeId) -> Range<usize> {
        self.values.run(scope, self.rows[self.spec.scopes[scope].parent]).unwrap_or_default()
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Line(line) => self.line(line),
                Node::Either { choice, lines } => {
                    let taken = self.values.get(*choice, self.rows[self.spec.vars[*choice].scope]);
                    self.line(&lines[taken.unwrap_or(0) as usize]);
                }
                Node::Repeat { scope, until, body } => {
                    for row in self.run(*scope) {
                        self.rows[*scope] = row;
                        self.nodes(body);
                    }
                    self.out.extend(until.iter().flat_map(|line| line.bytes().chain([b'\n'])));
                }
            }
        }
    }

    fn line(&mut self, line: &Line) {
        let start = self.out.len();
        for item in &line.items {
            match item {
                Item::Text(text) => self.out.extend(text.bytes().chain([b' '])),
                Item::Value(var) => self.value(*var),
                Item::Array(scope, vars) => {
                    for row in self.run(*scope) {
                        self.rows[*scope] = row;
                        vars.iter().for_each(|&var| self.value(var));
                    }
                }
            }
        }
        // Every item was followed by a space.
        self.out.truncate(start.max(self.out.len().saturating_sub(1)));
        self.out.push(b'\n');
    }

    fn value(&mut self, var: VarId) {
        let row = self.rows[self.spec.vars[var].scope];
        match (&self.spec.vars[var].kind, self.values.get(var, row).unwrap_or(0)) {
            (Kind::Number { places: 0, .. }, value) => _ = write!(self.out, "{value}"),
            (&Kind::Number { min_places, places }, value) => {
                self.out.extend(show_number(value, min_places, places).bytes());
            }
            _ => self.out.extend(self.values.text(var, row)),
        }
        self.out.push(b' ');
    }
}
