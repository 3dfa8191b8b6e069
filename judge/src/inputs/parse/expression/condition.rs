//! Chains of comparisons, and `and` and `or` between them.

use super::{Condition, Parser, Term, Value};
use crate::inputs::parse::scanner::Parsed;
use crate::inputs::spec::{Comparison, Expr, Kind, Op, Relation, Wording, identity};

/// Each with whether its sides are exchanged.
pub const RELATIONS: [(&str, Relation, bool); 6] = [
    ("<=", Relation::AtMost, false),
    (">=", Relation::AtMost, true),
    ("==", Relation::Equal, false),
    ("!=", Relation::Unequal, false),
    ("<", Relation::Less, false),
    (">", Relation::Less, true),
];

pub fn all_of(condition: Condition) -> Expr {
    condition
        .into_iter()
        .filter(|(_, wording)| !wording.is_fallback)
        .map(|(comparison, _)| comparison.test())
        .reduce(|a, b| Op::And.of(a, b))
        .unwrap_or(Expr::Const(1))
}

impl Parser<'_, '_> {
    /// Chains of comparisons, joined by `and` and `or`.
    pub fn condition(&mut self) -> Parsed<Condition> {
        let first = self.sum()?;
        self.condition_from(first, true)
    }

    pub(super) fn condition_from(&mut self, mut first: Term, allows_lists: bool) -> Parsed<Condition> {
        let mut alternatives = vec![Condition::new()];
        loop {
            let chain = self.chain(first, allows_lists)?;
            alternatives.last_mut().into_iter().for_each(|last| last.extend_from_slice(&chain));
            if self.scanner.take("or") {
                alternatives.push(Condition::new());
            } else if !self.scanner.take("and") {
                break;
            }
            first = self.sum()?;
        }
        Ok(match <[Condition; 1]>::try_from(alternatives) {
            Ok([only]) => only,
            Err(several) => {
                let any = several.into_iter().map(all_of).reduce(|a, b| Op::Or.of(a, b));
                any.map(|any| (any.into_condition(), Wording::default())).into_iter().collect()
            }
        })
    }

    fn chain(&mut self, first: Term, allows_lists: bool) -> Parsed<Condition> {
        let (mut left, mut condition) = (self.list(first, allows_lists)?, Condition::new());
        // The earlier terms of a run of inequalities in one direction, each with its relation to `left`.
        let mut earlier: Vec<(Term, Relation, bool)> = Vec::new();
        while let Some(&(_, relation, is_exchanged)) = RELATIONS.iter().find(|it| self.scanner.take(it.0)) {
            let first = self.sum()?;
            let right = self.list(first, allows_lists)?;
            for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                self.compare(if is_exchanged { [b, a] } else { [a, b] }, relation, &mut condition)?;
            }
            earlier.retain(|(_, _, was_exchanged)| *was_exchanged == is_exchanged && relation.gap().is_some());
            for (a, own, _) in &mut earlier {
                *own = relation.min(*own);
                let skipped = right.iter().filter(|b| left.iter().all(|middle| self.may_lack(middle, [a, b])));
                for b in skipped.collect::<Vec<_>>() {
                    self.compare(if is_exchanged { [b, a] } else { [a, b] }, *own, &mut condition)?;
                }
                let outer = right.iter().filter(|b| left.iter().all(|middle| self.may_be_empty(middle, [a, b])));
                for b in outer.collect::<Vec<_>>() {
                    let start = condition.len();
                    self.compare(if is_exchanged { [b, a] } else { [a, b] }, *own, &mut condition)?;
                    condition[start..].iter_mut().for_each(|(_, wording)| wording.is_fallback = true);
                }
            }
            earlier
                .extend(left.into_iter().filter(|_| relation.gap().is_some()).map(|it| (it, relation, is_exchanged)));
            left = right;
        }
        if !condition.is_empty() {
            return Ok(condition);
        }
        let test = match &left[..] {
            [Term { value: Value::Number(prime @ Expr::IsPrime(_), _), .. }] => prime.clone().into_condition(),
            [Term { value: Value::Number(Expr::Test(test), _), .. }] => (**test).clone(),
            [Term { value: Value::Quoted(text), start, .. }] => self.is_line(text, *start)?,
            _ => return Err(self.scanner.unexpected("a comparison", "write a bound like `1 <= n <= 100`")),
        };
        Ok(vec![(test, Wording::default())])
    }

    /// Whether an `either` line has both ends of a chain but not its middle, as `"2" l` has in `l <= r <= n`.
    fn may_lack(&self, middle: &Term, ends: [&Term; 2]) -> bool {
        let branches = |term: &Term| match &term.value {
            Value::Number(expr, _) => expr.vars().filter_map(|var| self.spec.vars[var].branch).collect(),
            _ => Vec::new(),
        };
        branches(middle).iter().any(|own| {
            let of_ends = ends.into_iter().flat_map(branches).filter(|it| it.choice == own.choice);
            of_ends.map(|it| it.lines).reduce(|a, b| a & b).is_some_and(|lines| lines & !own.lines != 0)
        })
    }

    /// Whether the middle of a chain may have no value where its ends have one, as `u` has none in a graph with no edge.
    fn may_be_empty(&self, middle: &Term, ends: [&Term; 2]) -> bool {
        let [Value::Number(middle, _), Value::Number(a, _), Value::Number(b, _)] =
            [&middle.value, &ends[0].value, &ends[1].value]
        else {
            return false;
        };
        let is_optional = |expr: &Expr| expr.vars().any(|var| self.spec.vars[var].branch.is_some());
        // A set may be empty in the rows that have no `k` for `1 <= k <= size(live)`.
        if self.spec.has_size_of_a_set(a) || self.spec.has_size_of_a_set(b) {
            return false;
        }
        let is_deeper = self.spec.scope_of([a, b]).is_ok_and(|outer| self.spec.scope_of([a, b, middle]) != Ok(outer));
        (is_deeper || is_optional(middle)) && !is_optional(a) && !is_optional(b) && a.as_var().or(b.as_var()).is_some()
    }

    fn list(&mut self, first: Term, allows_lists: bool) -> Parsed<Vec<Term>> {
        let mut terms = vec![first];
        while allows_lists && self.scanner.take(",") {
            terms.push(self.sum()?);
        }
        if terms.len() > 1 && terms.iter().any(|term| matches!(term.value, Value::Number(Expr::Const(_), _))) {
            let help = "write one constraint a line, and numbers without commas";
            return Err(self.scanner.error(terms[0].start, "a comma separates names, not numbers", help));
        }
        Ok(terms)
    }

    /// That the `either` line with this leading text was taken.
    fn is_line(&self, text: &str, start: usize) -> Parsed<Comparison> {
        let mut found = self.spec.vars.iter().enumerate().filter_map(|(var, about)| match &about.kind {
            Kind::Choice(texts) => Some((var, texts.iter().position(|it| it == text)?)),
            _ => None,
        });
        match (found.next(), found.next()) {
            (Some((var, line)), None) => Ok(Relation::Equal.of(Expr::Var(var), Expr::Const(line as i128))),
            (None, _) => Err(self.scanner.error(start, format!("no `either` line starts with {text:?}"), "")),
            _ => Err(self.scanner.error(
                start,
                format!("several `either` blocks have {text:?}"),
                "give their values different names",
            )),
        }
    }

    fn compare(&mut self, [left, right]: [&Term; 2], relation: Relation, into: &mut Condition) -> Parsed<()> {
        let is_inequality = relation.gap().is_some();
        match (&left.parts, &right.parts) {
            (Some((Op::Max, parts)), _) if is_inequality => {
                return parts.iter().try_for_each(|part| self.compare([part, right], relation, into));
            }
            (_, Some((Op::Min, parts))) if is_inequality => {
                return parts.iter().try_for_each(|part| self.compare([left, part], relation, into));
            }
            _ => {}
        }
        let mut as_identity = |term: &Term| match &term.value {
            Value::Text(var) if !is_inequality => {
                Some(Expr::Var(self.spec.derived("text", *var, Kind::Identity(*var))))
            }
            Value::Quoted(text) if !is_inequality => {
                self.spec.literals.insert(text.to_string());
                Some(Expr::Const(identity(text.as_bytes())))
            }
            _ => None,
        };
        into.push(match (as_identity(left), as_identity(right)) {
            (Some(a), Some(b)) => (relation.of(a, b), Wording::default()),
            _ => {
                let ([a, b], places) = self.aligned(left, right)?;
                let sides = [left.text.clone(), right.text.clone()];
                (relation.of(a, b), Wording { sides, places, is_bound: is_inequality, is_fallback: false })
            }
        });
        Ok(())
    }
}
