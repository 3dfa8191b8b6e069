//! Calls of functions.

use super::condition::{RELATIONS, all_of};
use super::{FUNCTIONS, Parser, Term, Value};
use crate::inputs::parse::scanner::{Parsed, suggestion};
use crate::inputs::spec::{Action, ByteSet, Expr, Kind, Op, ROOT, Relation};
use crate::inputs::structures::FORMS;

impl Parser<'_, '_> {
    pub(super) fn call(&mut self, name: &str, start: usize) -> Parsed<Term> {
        if !FUNCTIONS.contains(&name) {
            let changes = Action::CHANGES.map(|(name, _)| name);
            let forms: Vec<&str> = FORMS.iter().flat_map(|form| form.names).copied().chain(changes).collect();
            let help = match forms.contains(&name) {
                true => "it is a constraint, and needs a line of its own".into(),
                false => suggestion(name, &[&FUNCTIONS[..], &forms].concat(), "a validator program can check the rest"),
            };
            return Err(self.scanner.error(start, format!("`{name}` is not a function"), &help));
        }
        self.scanner.expect("(")?;
        match name {
            "size" => return self.set_size(start),
            "present" | "absent" => return self.membership(name == "present", start),
            "len" if let Some(length) = self.length_at(start)? => return Ok(length),
            _ => {}
        }
        let mut arguments = vec![self.sum()?];
        if name == "count" {
            let is_test =
                matches!(arguments[0].value, Value::Quoted(_) | Value::Number(Expr::IsPrime(_) | Expr::Test(_), _));
            if is_test || RELATIONS.iter().any(|it| self.scanner.sees(it.0)) {
                let test = self.condition_from(arguments.remove(0), false).map(all_of)?;
                self.scanner.expect(")")?;
                return self.fold(Op::Add, (test, 0), start);
            }
        }
        while self.scanner.take(",") {
            arguments.push(self.sum()?);
        }
        self.scanner.expect(")")?;
        self.apply(name, &arguments, start)
    }

    fn apply(&mut self, name: &str, arguments: &[Term], start: usize) -> Parsed<Term> {
        let var = match &arguments[0].value {
            Value::Number(expr, _) => expr.as_var(),
            Value::Text(var) => Some(*var),
            Value::Quoted(_) => None,
        };
        let (integer, op) = (|expr| Value::Number(expr, 0), if name == "min" { Op::Min } else { Op::Max });
        let text = var.filter(|_| matches!(arguments[0].value, Value::Text(_)));
        let value = match (name, arguments, var) {
            ("sum", [term], _) => return self.fold(Op::Add, self.as_number(term)?, start),
            ("min" | "max", [term], _) => return self.fold(op, self.as_number(term)?, start),
            ("min" | "max", [first, others @ ..], _) => {
                let all = others.iter().try_fold(first.clone(), |all, next| self.binary(op, &all, next))?;
                return Ok(Term { parts: Some((op, arguments.to_vec())), ..self.term(start, all.value) });
            }
            ("abs", [term], _) => self.as_number(term).map(|(expr, places)| Value::Number(expr.abs(), places))?,
            ("prime", [term], _) => integer(Expr::IsPrime(Box::new(self.as_integer(term)?))),
            ("len", [_], Some(var)) if text.is_some() => integer(Expr::Var(var)),
            ("prev", [_], Some(var)) if text.is_none() && !self.spec.vars[var].kind.is_of_a_set() => {
                self.repeated(var, start)?;
                let previous = self.spec.derived("prev", var, Kind::Previous(var));
                self.value_of(previous, self.spec.vars[var].kind.source().unwrap_or(var))
            }
            ("index", [_] | [_, _], Some(var)) => {
                let level = arguments.get(1).map_or(Ok(Expr::Const(1)), |level| self.as_integer(level))?.as_const();
                let level = level.and_then(|level| usize::try_from(level - 1).ok());
                let scope = level.and_then(|level| self.spec.chain(self.spec.vars[var].scope).nth(level));
                let help =
                    "`index(a)` is the position in its own array or block, and `index(a, 2)` in the one around that";
                integer(Expr::Index(
                    scope.ok_or_else(|| self.scanner.error(start, "there is no such array or block", help))?,
                ))
            }
            ("count", [_], Some(var))
                if self.spec.vars[var].branch == self.spec.scopes[self.spec.vars[var].scope].branch =>
            {
                integer(self.spec.scopes[self.repeated(var, start)?].count.clone())
            }
            ("count", [_], Some(var)) => {
                return self.fold(Op::Add, (Relation::Equal.of(Expr::Var(var), Expr::Var(var)).test(), 0), start);
            }
            ("count" | "occurrences", [_, Term { value: Value::Quoted(letter), .. }], Some(var)) if text.is_some() => {
                if letter.len() != 1 {
                    let help = format!("to count equal strings, write `count({} == {letter:?})`", arguments[0].text);
                    return Err(self.scanner.error(start, "this counts one ASCII character", &help));
                }
                let letters = Expr::Var(self.spec.derived(
                    "occurrences",
                    var,
                    Kind::Occurrences(var, ByteSet::of(letter.bytes())),
                ));
                return if name == "count" {
                    self.fold(Op::Add, (letters, 0), start)
                } else {
                    Ok(self.term(start, integer(letters)))
                };
            }
            ("count", [term, wanted], _) => {
                let ([a, b], _) = self.aligned(term, wanted)?;
                return self.fold(Op::Add, (Relation::Equal.of(a, b).test(), 0), start);
            }
            _ => {
                let usage = match name {
                    "len" => "`len(s)` takes a string, which has a pattern; for an array, write `count(a)`",
                    "prev" | "index" => "it takes the name of a number in an array or a block",
                    "count" | "occurrences" => {
                        "write `count(a)`, `count(a > 0)`, `count(s, \"x\")` or `occurrences(s, \"x\")`"
                    }
                    _ => "it takes one value",
                };
                return Err(self.scanner.error(start, format!("`{name}` cannot take these arguments"), usage));
            }
        };
        Ok(self.term(start, value))
    }

    /// A term that does not repeat is its own sum.
    fn fold(&mut self, op: Op, (term, places): (Expr, u32), start: usize) -> Parsed<Term> {
        let scope = self.scope_of([&term], start)?;
        if !matches!(&term, Expr::Test(it) if it.is_alternative()) && !self.spec.can_meet(term.vars(), &[]) {
            return Err(self.scanner.error(
                start,
                "no `either` line has all these names",
                "take each line on its own, and add the results",
            ));
        }
        let folded = if scope == ROOT { term } else { self.spec.fold(op, scope, term) };
        Ok(self.term(start, Value::Number(folded, places)))
    }
}
