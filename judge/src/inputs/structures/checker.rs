//! What the check of any constraint needs: its rows, and the words and the place for a violation.

use crate::inputs::spec::{Constraint, Expr, Kind, ROOT, Spec, VarId, quoted, show_number};
use crate::inputs::values::{Cursor, Undefined, Values};
use std::ops::Range;

pub struct Violation {
    /// The values involved, each as a variable and a row.
    pub places: Vec<(VarId, usize)>,
    /// How far into a string the fault is.
    pub inside: usize,
    pub message: String,
}

pub struct Checker<'a> {
    pub spec: &'a Spec,
    pub values: &'a Values,
    pub constraint: &'a Constraint,
}

impl Checker<'_> {
    /// Visits the rows in which the guards hold.
    pub fn each_row(
        &self,
        scope: usize,
        mut visit: impl FnMut(&mut Cursor) -> Result<(), Violation>,
    ) -> Result<(), Violation> {
        Cursor::new(self.spec).each_row((self.spec, self.values), [ROOT, scope], &mut |cursor| {
            for guard in &self.constraint.guards {
                match cursor.holds(self.spec, self.values, guard) {
                    Ok(true) => {}
                    Ok(false) | Err(Undefined::Absent) => return Ok(()),
                    Err(Undefined::Arithmetic) => return Err(self.arithmetic(cursor)),
                }
            }
            visit(cursor)
        })
    }

    pub fn each_run(
        &self,
        visit: impl Fn(&mut Cursor, Range<usize>) -> Result<(), Violation>,
    ) -> Result<(), Violation> {
        let scope = self.constraint.scope;
        self.each_row(self.spec.scopes[scope].parent, |cursor| {
            cursor.run(self.spec, self.values, scope).map_or(Ok(()), |run| visit(cursor, run))
        })
    }

    /// The rows in which all these variables have a value.
    pub fn rows_with(&self, vars: &[VarId], run: Range<usize>) -> Vec<usize> {
        run.filter(|&row| vars.iter().all(|&var| self.values.get(var, row).is_some())).collect()
    }

    #[cold]
    pub fn arithmetic(&self, cursor: &Cursor) -> Violation {
        let exprs = self.constraint.exprs().chain(self.constraint.rule.exprs());
        let cause = exprs.filter_map(|expr| self.missing_position(&mut cursor.clone(), expr)).next();
        let cause = cause.unwrap_or_else(|| "a result overflows or is undefined".into());
        self.violation(cursor, [self.own_values(cursor), vec![cause]].concat().join(" and "))
    }

    /// Describes the first lookup in an expression that is outside its array.
    fn missing_position(&self, cursor: &mut Cursor, expr: &Expr) -> Option<String> {
        let (spec, values) = (self.spec, self.values);
        expr.operands().into_iter().find_map(|operand| match operand {
            Expr::Lookup(lookup) => {
                let position = cursor.eval(spec, values, &lookup.position).ok()?;
                let (about, name) = (&spec.vars[lookup.var], &spec.vars[lookup.var].name);
                let count = cursor.run(spec, values, about.scope)?.len() as i128;
                let is_outside = !(1..=count).contains(&position);
                is_outside.then(|| format!("there is no {name}[{position}], as the positions are 1 to {count}"))
            }
            Expr::Fold(fold) => {
                let (run, mut inner) = (cursor.run(spec, values, fold.scope)?, cursor.clone());
                run.clone().find_map(|row| {
                    inner.move_to(fold.scope, run.start, row);
                    self.missing_position(&mut inner, &fold.term)
                })
            }
            _ => None,
        })
    }

    pub fn own_values(&self, cursor: &Cursor) -> Vec<String> {
        let mut vars: Vec<_> = self.constraint.exprs().flat_map(Expr::vars).collect();
        vars.sort_unstable();
        vars.dedup();
        let shown = vars.into_iter().filter(|&var| !matches!(self.spec.vars[var].kind, Kind::Choice(_)));
        let places = shown.map(|var| (var, cursor.rows[self.spec.vars[var].scope]));
        places.filter(|&(var, row)| self.values.get(var, row).is_some()).map(|(var, row)| self.show(var, row)).collect()
    }

    pub fn show(&self, var: VarId, row: usize) -> String {
        let about = &self.spec.vars[var];
        let value = match (&about.kind, self.values.get(var, row).unwrap_or(0)) {
            (&Kind::Identity(source), _) => return self.show(source, row),
            (Kind::IsMember(_), flag) => return self.show_membership(var, row, flag == 1),
            (Kind::Text { .. }, _) => quoted(self.values.text(var, row)),
            (&Kind::Number { places, .. }, value) => show_number(value, 0, places),
            (&Kind::Previous(source), value) if let Kind::Number { places, .. } = self.spec.vars[source].kind => {
                show_number(value, 0, places)
            }
            (_, value) => value.to_string(),
        };
        format!("{} is {value}", about.name)
    }

    fn show_membership(&self, flag: VarId, row: usize, is_member: bool) -> String {
        let uses = self.spec.set_uses(self.spec.vars[flag].scope).filter(|(_, usage)| usage.flag == flag);
        let shown = uses.map(|(set, usage)| {
            let parts = Vec::from_iter(usage.vars.iter().map(|&var| self.show(var, row))).join(" and ");
            format!("{parts}, and that is {}in `{}`", if is_member { "" } else { "not " }, self.spec.sets[set].name)
        });
        shown.collect()
    }

    pub fn violation(&self, cursor: &Cursor, message: String) -> Violation {
        let mut places = Vec::new();
        self.constraint.exprs().for_each(|expr| self.find_places(&mut cursor.clone(), expr, &mut places));
        Violation { places, inside: 0, message }
    }

    /// A fold is at its last row.
    pub fn find_places(&self, cursor: &mut Cursor, expr: &Expr, places: &mut Vec<(VarId, usize)>) {
        for operand in expr.operands() {
            match operand {
                Expr::Var(var) => {
                    let about = &self.spec.vars[*var];
                    places.push((about.kind.source().unwrap_or(*var), cursor.rows[about.scope]));
                }
                Expr::Lookup(lookup)
                    if let Ok(position @ 1..) = cursor.eval(self.spec, self.values, &lookup.position)
                        && let Some(mut run) = cursor.run(self.spec, self.values, self.spec.vars[lookup.var].scope) =>
                {
                    places.extend(run.nth(position.min(usize::MAX as i128) as usize - 1).map(|row| (lookup.var, row)));
                }
                Expr::Fold(fold)
                    if let Some(last) = cursor.run(self.spec, self.values, fold.scope).and_then(Range::last) =>
                {
                    cursor.move_to(fold.scope, last, last);
                    self.find_places(cursor, &fold.term, places);
                }
                _ => {}
            }
        }
    }
}
