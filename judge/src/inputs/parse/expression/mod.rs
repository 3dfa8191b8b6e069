//! Arithmetic, and the types of its terms.

mod condition;
mod functions;
mod sets;

pub use sets::{declare_sets, next_change};

use super::number::{TOO_LARGE, literal};
use super::scanner::{Parsed, Scanner, SpecError, suggestion};
use crate::inputs::spec::{Comparison, Expr, Kind, Lookup, Op, ROOT, ScopeId, Spec, Var, VarId, Wording};

const MAX_DEPTH: usize = 24;
const FUNCTIONS: [&str; 13] =
    ["sum", "min", "max", "count", "abs", "len", "index", "prev", "prime", "occurrences", "size", "present", "absent"];
/// Comparisons that must all hold.
pub type Condition = Vec<(Comparison, Wording)>;

#[derive(Clone)]
pub struct Term {
    value: Value,
    start: usize,
    text: String,
    /// For `min(a, b)` and `max(a, b)`, so that each argument can be a bound of its own.
    parts: Option<(Op, Vec<Term>)>,
}

#[derive(Clone)]
enum Value {
    /// With its decimal places.
    Number(Expr, u32),
    Text(VarId),
    Quoted(String),
}

pub struct Parser<'a, 'b> {
    pub spec: &'a mut Spec,
    pub scanner: &'a mut Scanner<'b>,
    depth: usize,
}

fn scaled(expr: Expr, by_places: u32) -> Expr {
    if by_places == 0 { expr } else { Op::Mul.of(expr, Op::Pow.of(Expr::Const(10), Expr::Const(by_places.into()))) }
}

impl<'a, 'b> Parser<'a, 'b> {
    pub fn new(spec: &'a mut Spec, scanner: &'a mut Scanner<'b>) -> Self {
        Self { spec, scanner, depth: 0 }
    }

    pub fn integer(&mut self) -> Parsed<Expr> {
        let term = self.sum()?;
        self.as_integer(&term)
    }

    pub fn var(&mut self) -> Parsed<VarId> {
        let start = self.scanner.skip_spaces();
        let name = self.scanner.name().ok_or_else(|| self.scanner.unexpected("a name", ""))?;
        self.spec.find(name).ok_or_else(|| self.unknown(name, start))
    }

    /// The array or block that a name repeats in.
    pub fn repeated(&self, var: VarId, start: usize) -> Parsed<ScopeId> {
        let Var { name, scope, .. } = &self.spec.vars[var];
        let help = "this needs an array, or a name in a `repeat` block";
        Some(*scope)
            .filter(|&it| it != ROOT)
            .ok_or_else(|| self.scanner.error(start, format!("`{name}` has only one value"), help))
    }

    pub fn scope_of<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>, start: usize) -> Parsed<ScopeId> {
        self.spec.scope_of(exprs).map_err(|scopes| {
            let [a, b] = scopes.map(|scope| {
                let below = self.spec.vars.iter().position(|var| self.spec.encloses(scope, var.scope));
                self.spec.vars_of(scope).next().or(below).map_or("", |var| &self.spec.vars[var].name)
            });
            let message = format!("`{a}` and `{b}` repeat with different counts, so their values do not pair up");
            self.scanner.error(start, message, &format!("use all of one at once, as in `max({a})` or `min({b})`"))
        })
    }

    fn as_number(&self, term: &Term) -> Parsed<(Expr, u32)> {
        let help = match &term.value {
            Value::Number(expr, places) => return Ok((expr.clone(), *places)),
            Value::Text(_) => format!("its length is `len({})`", term.text),
            Value::Quoted(_) => "remove the quotes, or give the other side a pattern with `is`".into(),
        };
        let scanner = Scanner { at: term.start + term.text.len(), ..*self.scanner };
        Err(scanner.error(term.start, format!("`{}` is a string, not a number", term.text), &help))
    }

    fn as_integer(&self, term: &Term) -> Parsed<Expr> {
        match self.as_number(term)? {
            (expr, 0) => Ok(expr),
            _ => Err(self.scanner.error(
                term.start,
                format!("`{}` is not an integer", term.text),
                "only an integer works here",
            )),
        }
    }

    /// Both numbers with the same decimal places.
    fn aligned(&self, left: &Term, right: &Term) -> Parsed<([Expr; 2], u32)> {
        let ((a, a_places), (b, b_places)) = (self.as_number(left)?, self.as_number(right)?);
        let places = a_places.max(b_places);
        if let Some(quotient) = [left, right].into_iter().find(|it| places > 0 && it.text.contains('/')) {
            return Err(self.scanner.error(
                quotient.start,
                "`/` rounds down, even beside a decimal number",
                "write a decimal such as 0.5, or multiply the other side",
            ));
        }
        Ok(([scaled(a, places - a_places), scaled(b, places - b_places)], places))
    }

    fn term(&self, start: usize, value: Value) -> Term {
        Term { value, start, text: self.scanner.since(start).to_owned(), parts: None }
    }

    fn binary(&self, op: Op, left: &Term, right: &Term) -> Parsed<Term> {
        let ([a, b], places) = match op {
            Op::Add | Op::Sub | Op::Min | Op::Max => self.aligned(left, right)?,
            Op::Mul => {
                let ((a, a_places), (b, b_places)) = (self.as_number(left)?, self.as_number(right)?);
                ([a, b], a_places + b_places)
            }
            Op::Div | Op::Rem | Op::Pow | Op::And | Op::Or => ([self.as_integer(left)?, self.as_integer(right)?], 0),
        };
        if matches!(op, Op::Div | Op::Rem) && b == Expr::Const(0) {
            return Err(self.scanner.error(left.start, "this divides by zero", ""));
        }
        match op.of(a, b) {
            expr if places > 37 || (expr.as_const().is_none() && expr.operands().is_empty()) => {
                Err(self.scanner.error(left.start, "this result overflows, or is not an integer", TOO_LARGE))
            }
            expr => Ok(self.term(left.start, Value::Number(expr, places))),
        }
    }

    fn operators(&mut self, operators: &[(&str, Op)], operand: fn(&mut Self) -> Parsed<Term>) -> Parsed<Term> {
        let mut left = operand(self)?;
        while let Some(&(_, op)) = operators.iter().find(|it| self.scanner.take(it.0)) {
            let right = operand(self)?;
            left = self.binary(op, &left, &right)?;
        }
        Ok(left)
    }

    fn sum(&mut self) -> Parsed<Term> {
        let product =
            |parser: &mut Self| parser.operators(&[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)], Self::signed);
        self.operators(&[("+", Op::Add), ("-", Op::Sub)], product)
    }

    fn signed(&mut self) -> Parsed<Term> {
        let start = self.scanner.skip_spaces();
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.scanner.error(start, format!("expressions nest at most {MAX_DEPTH} deep"), ""));
        }
        let (op, left) = match self.scanner.take("-") {
            true => (Some(Op::Sub), self.term(start, Value::Number(Expr::Const(0), 0))),
            false => {
                let base = self.atom(start)?;
                ((self.scanner.take("^") || self.scanner.take("**")).then_some(Op::Pow), base)
            }
        };
        let term = op.map_or(Ok(left.clone()), |op| self.signed().and_then(|right| self.binary(op, &left, &right)));
        self.depth -= 1;
        term
    }

    fn atom(&mut self, start: usize) -> Parsed<Term> {
        let value = if self.scanner.take("(") {
            let inner = self.sum()?;
            self.scanner.expect(")").map(|()| inner.value)?
        } else if let Some(text) = self.scanner.quoted()? {
            Value::Quoted(text)
        } else if let Some(name) = self.scanner.name() {
            if self.scanner.rest().starts_with('(') || (self.scanner.sees("(") && FUNCTIONS.contains(&name)) {
                return self.call(name, start);
            }
            self.named(name, start)?
        } else if self.scanner.rest().starts_with(|c: char| c.is_ascii_digit()) {
            literal(self.scanner).map(|(value, places)| Value::Number(Expr::Const(value), places))?
        } else {
            let help = if self.scanner.sees("|") { "write `abs(x)` or `len(s)`" } else { "" };
            return Err(self.scanner.unexpected("a number or a name", help));
        };
        Ok(self.term(start, value))
    }

    fn named(&mut self, name: &str, start: usize) -> Parsed<Value> {
        if self.scanner.rest().starts_with('[') {
            let var = self.spec.find(name).ok_or_else(|| self.unknown(name, start))?;
            let lookup = self.lookup(var, start)?;
            let Kind::Number { places, .. } = self.spec.vars[var].kind else {
                let help = format!("of a string, only the length can be looked up, as in `len({name}[k])`");
                return Err(self.scanner.error(start, format!("`{name}` is a string, not an array of numbers"), &help));
            };
            return Ok(Value::Number(lookup, places));
        }
        if let Some(var) = self.spec.find(name) {
            return Ok(self.value_of(var, var));
        }
        let constant = self.spec.constants.get(name).cloned().ok_or_else(|| self.unknown(name, start))?;
        let mut scanner = Scanner::new(&constant, 0);
        match Parser::new(&mut Spec::default(), &mut scanner).sum() {
            Ok(Term { value: number @ Value::Number(..), .. }) if scanner.is_at_end() => Ok(number),
            _ => Ok(Value::Quoted(constant.clone())),
        }
    }

    /// Reads a position in brackets.
    fn lookup(&mut self, var: VarId, start: usize) -> Parsed<Expr> {
        self.scanner.expect("[")?;
        let position = self.integer()?;
        self.scanner.expect("]")?;
        if self.scanner.sees("[") {
            let help = "check a rule that needs two in a validator program beside the spec";
            return Err(self.scanner.error(start, "a lookup takes only one position", help));
        }
        if !self.spec.is_text(var) {
            self.repeated(var, start)?;
        }
        if position.as_const().is_some_and(|position| position < 1) {
            return Err(self.scanner.error(start, "there is no such position", "positions count from 1"));
        }
        Ok(Expr::Lookup(Box::new(Lookup { var, position })))
    }

    /// Reads the rest of `len(s[k])`, if that is what comes after `len(`.
    fn length_at(&mut self, start: usize) -> Parsed<Option<Term>> {
        let mut ahead = *self.scanner;
        let text = ahead.name().and_then(|name| self.spec.find(name));
        let Some(text) = text.filter(|&var| self.spec.is_text(var) && ahead.sees("[")) else { return Ok(None) };
        *self.scanner = ahead;
        let length = self.lookup(text, start)?;
        self.scanner.expect(")")?;
        self.repeated(text, start)?;
        Ok(Some(self.term(start, Value::Number(length, 0))))
    }

    /// `var`, with the type of `like`.
    fn value_of(&self, var: VarId, like: VarId) -> Value {
        match self.spec.vars[like].kind {
            Kind::Number { places, .. } => Value::Number(Expr::Var(var), places),
            _ => Value::Text(var),
        }
    }

    fn unknown(&self, name: &str, start: usize) -> SpecError {
        let vars = self.spec.vars.iter().map(|var| var.name.as_str()).filter(|it| !it.contains('('));
        let known: Vec<_> = vars.chain(self.spec.constants.keys().map(String::as_str)).collect();
        let help = match name.split_once('_').filter(|(base, _)| known.contains(base)) {
            Some((base, _)) => format!("write `{base}`, which stands for each of its values"),
            None if known.is_empty() => "a name must be read before it is used".into(),
            None => suggestion(name, &known, &format!("the names so far are {}", known.join(", "))),
        };
        self.scanner.error(start, format!("unknown name `{name}`"), &help)
    }
}
