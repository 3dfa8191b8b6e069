//! Values that rise or fall from row to row. `sorted(a)` is the comparison `prev(a) <= a`, so it is checked and
//! exported as one, and it survives the removal of any item.

use super::distinct::enough_values;
use super::{Call, Declaration, Form};
use crate::inputs::choice::{Order, Position, Random, Style};
use crate::inputs::range::Range;
use crate::inputs::spec::{Constraint, Expr, Kind, Op, Relation, Rule, Spec, VarId, Wording};

pub const FORM: Form = Form { names: &["sorted", "increasing"], takes_count: false, declare };

fn declare(spec: &mut Spec, call: Call) -> Result<Declaration, String> {
    let (&[var], &Kind::Number { places, .. }) = (call.vars, &spec.vars[call.vars[0]].kind) else {
        return Err("it takes one array of numbers".into());
    };
    let previous = spec.derived("prev", var, Kind::Previous(var));
    let relation = if call.name == "sorted" { Relation::AtMost } else { Relation::Less };
    let wording =
        Wording { sides: [previous, var].map(|var| spec.vars[var].name.clone()), places, ..Wording::default() };
    let rule = Rule::Compare(relation.of(Expr::Var(previous), Expr::Var(var)), wording);
    Ok(Declaration { rules: vec![rule], label_count: None })
}

/// The spec with the comparisons that a strictly ordered name has as many values as rows. They would change the bytes of
/// stored cases, so `judge gen` uses them only after it has failed without them.
pub fn with_enough_values(spec: &Spec) -> Spec {
    let implied = spec.constraints.iter().filter(|origin| origin.guards.is_empty()).filter_map(|origin| {
        let comparison = origin.comparison().filter(|comparison| comparison.relation == Relation::Less)?;
        let (left, right) = (comparison.left.as_var()?, comparison.right.as_var()?);
        let is_previous = |&(previous, var): &(VarId, VarId)| spec.vars[previous].kind == Kind::Previous(var);
        let (_, var) = [(left, right), (right, left)].into_iter().find(is_previous)?;
        let mut enough = enough_values(spec, &[var])?;
        // A run with no rows needs no range at all.
        enough.right = Op::Max.of(enough.right, Expr::Const(0));
        Some(Constraint { scope: spec.scopes[origin.scope].parent, ..origin.comparing(enough) })
    });
    Spec { constraints: spec.constraints.iter().cloned().chain(implied).collect(), ..spec.clone() }
}

/// How a variable moves from row to row.
#[derive(Clone, Copy)]
pub struct Progression {
    /// The order that comparisons with `prev` require.
    pub order: Option<Order>,
    /// How far each row must move on, if the values are in an order.
    step: i128,
}

impl Progression {
    pub fn of(spec: &Spec, var: VarId) -> Self {
        let scope = spec.vars[var].scope;
        let inequalities = || spec.inequalities_in(scope);
        let follows = |before: &Expr, after: &Expr| {
            let source = before.vars().find_map(|other| match spec.vars[other].kind {
                Kind::Previous(source) => Some(source),
                _ => None,
            });
            source.zip(after.as_var()).is_some_and(|(source, after)| source == var || after == var)
        };
        let rises = inequalities().any(|inequality| follows(&inequality.left, &inequality.right));
        let falls = inequalities().any(|inequality| follows(&inequality.right, &inequality.left));
        let order = (rises != falls).then_some(if rises { Order::Rising } else { Order::Falling });

        // With `prev(r) < l < r`, each row uses up two values.
        let is_in_row = |side: &Expr| side.vars().any(|other| spec.vars[other].scope == scope);
        let strict = inequalities().filter(|inequality| inequality.relation == Relation::Less);
        let strict_steps = strict.filter(|inequality| inequality.sides().into_iter().all(is_in_row)).count() as i128;
        let is_distinct =
            spec.constraints.iter().any(|own| matches!(&own.rule, Rule::Distinct(vars) if *vars == [var]));
        Self { order, step: order.map_or(0, |_| strict_steps).max(is_distinct.into()) }
    }

    /// The value after `previous`. It takes a random part of the distance that is left, so the last rows still have room.
    pub fn next(self, range: Range, previous: Option<i128>, at: Position, style: Style, random: &mut Random) -> i128 {
        if self.order == Some(Order::Falling) {
            let rising = Self { order: Some(Order::Rising), ..self };
            return -rising.next(range.negated(), previous.map(|previous| -previous), at, style, random);
        }
        let range = range.prefer(Range::new(previous.map_or(range.lo, |value| value + self.step.min(1)), range.hi));
        let rows = (at.count - at.index) as i128;
        let spare = (range.width() - (rows - 1) * self.step).max(0);
        let advance = match style {
            Style::Min | Style::Equal => 0,
            Style::Max => spare,
            _ => (random.within(Range::new(0, 2 * spare)) + random.within(Range::new(0, rows))) / (rows + 1),
        };
        range.lo + advance.min(spare)
    }
}
