//! Arithmetic, functions and comparisons.

use super::number::{TOO_LARGE, literal};
use super::scanner::{Parsed, Scanner, SpecError, suggestion};
use crate::inputs::spec::{
    ByteSet, Comparison, Expr, Kind, Op, ROOT, Relation, ScopeId, Spec, Var, VarId, Wording, identity,
};

const MAX_DEPTH: usize = 24;
const FUNCTIONS: [&str; 10] = ["sum", "min", "max", "count", "abs", "len", "index", "prev", "prime", "occurrences"];
pub const PROPERTIES: [&str; 9] =
    ["distinct", "permutation", "sorted", "increasing", "tree", "simple", "connected", "acyclic", "bipartite"];
/// Each with whether its sides are exchanged.
const RELATIONS: [(&str, Relation, bool); 6] = [
    ("<=", Relation::AtMost, false),
    (">=", Relation::AtMost, true),
    ("==", Relation::Equal, false),
    ("!=", Relation::Unequal, false),
    ("<", Relation::Less, false),
    (">", Relation::Less, true),
];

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

fn all_of(condition: Condition) -> Expr {
    condition
        .into_iter()
        .map(|(comparison, _)| comparison.test())
        .reduce(|a, b| Op::Min.of(a, b))
        .unwrap_or(Expr::Const(1))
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

    /// A variable that is computed from another.
    pub fn derived(&mut self, function: &str, source: VarId, kind: Kind) -> VarId {
        self.spec.vars.iter().position(|var| var.kind == kind).unwrap_or_else(|| {
            let source = &self.spec.vars[source];
            self.spec.vars.push(Var { name: format!("{function}({})", source.name), kind, ..source.clone() });
            self.spec.vars.len() - 1
        })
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
                let mut names = self.spec.vars_of(scope).map(|var| self.spec.vars[var].name.as_str());
                names.next().unwrap_or_default()
            });
            let message = format!("`{a}` and `{b}` repeat with different counts, so their values do not pair up");
            self.scanner.error(start, message, &format!("use all of one at once, as in `max({a})` or `min({b})`"))
        })
    }

    /// Chains of comparisons, joined by `and` and `or`.
    pub fn condition(&mut self) -> Parsed<Condition> {
        let first = self.sum()?;
        self.condition_from(first, true)
    }

    fn condition_from(&mut self, mut first: Term, allows_lists: bool) -> Parsed<Condition> {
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
                let any = several.into_iter().map(all_of).reduce(|a, b| Op::Max.of(a, b));
                any.map(|any| (any.is_true(), Wording::default())).into_iter().collect()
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
            }
            earlier
                .extend(left.into_iter().filter(|_| relation.gap().is_some()).map(|it| (it, relation, is_exchanged)));
            left = right;
        }
        if !condition.is_empty() {
            return Ok(condition);
        }
        let test = match &left[..] {
            [Term { value: Value::Number(prime @ Expr::IsPrime(_), _), .. }] => prime.clone().is_true(),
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
            Value::Text(var) if !is_inequality => Some(Expr::Var(self.derived("text", *var, Kind::Identity(*var)))),
            Value::Quoted(text) if !is_inequality => Some(Expr::Const(identity(text.as_bytes()))),
            _ => None,
        };
        into.push(match (as_identity(left), as_identity(right)) {
            (Some(a), Some(b)) => (relation.of(a, b), Wording::default()),
            _ => {
                let ([a, b], places) = self.aligned(left, right)?;
                let sides = [left.text.clone(), right.text.clone()];
                (relation.of(a, b), Wording { sides, places, is_bound: is_inequality })
            }
        });
        Ok(())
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
            Op::Div | Op::Rem | Op::Pow => ([self.as_integer(left)?, self.as_integer(right)?], 0),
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
            let help = format!("`{name}` stands for each of its values; for one, write `if index({name}) == 1: ...`");
            return Err(self.scanner.unexpected("an operator", &help));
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

    fn call(&mut self, name: &str, start: usize) -> Parsed<Term> {
        if !FUNCTIONS.contains(&name) {
            let help = match PROPERTIES.contains(&name) {
                true => "it is a constraint, and needs a line of its own".into(),
                false => {
                    suggestion(name, &[&FUNCTIONS[..], &PROPERTIES].concat(), "a validator program can check the rest")
                }
            };
            return Err(self.scanner.error(start, format!("`{name}` is not a function"), &help));
        }
        self.scanner.expect("(")?;
        let mut arguments = vec![self.sum()?];
        if name == "count" {
            let is_test = matches!(arguments[0].value, Value::Quoted(_) | Value::Number(Expr::IsPrime(_), _));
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
            ("prev", [_], Some(var)) if text.is_none() => {
                self.repeated(var, start)?;
                let previous = self.derived("prev", var, Kind::Previous(var));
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
                let letters =
                    Expr::Var(self.derived("occurrences", var, Kind::Occurrences(var, ByteSet::of(letter.bytes()))));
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
        let folded = if scope == ROOT { term } else { self.spec.fold(op, scope, term) };
        Ok(self.term(start, Value::Number(folded, places)))
    }
}
