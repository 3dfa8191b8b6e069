//! Strings that match a pattern.

mod build;

pub use build::{Allowance, StringMaker, TooLong, lengths};

use super::Structure;
use super::checker::{Checker, Violation};
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Comparison, Constraint, Expr, Pattern, Relation, Rule, ScopeId, Spec, VarId, cpp};
use crate::inputs::values::{Cursor, Undefined};

pub struct Matches<'a> {
    pub var: VarId,
    pub pattern: &'a Pattern,
}

/// The rules of `name is written`. The counts of a pattern such as `[a-z]{1,n}` become bounds on the length.
pub fn declare(var: VarId, name: &str, pattern: &Pattern, written: &str) -> Vec<Rule> {
    let (inner, min, max) = match pattern {
        Pattern::Repeat { inner, min, max } if matches!(**inner, Pattern::Class(_)) => (inner, min, max),
        _ => return vec![Rule::Matches(var, pattern.clone())],
    };
    let braces = written.strip_suffix('}').and_then(|rest| rest.rsplit_once('{')).map_or("", |(_, counts)| counts);
    let (min_text, max_text) = braces.split_once(',').unwrap_or((braces, braces));
    let shown = |count: &Expr, text: &str| match count.as_const() {
        Some(count) if text.is_empty() => count.to_string(),
        _ => text.trim().to_owned(),
    };
    let (length, length_text) = (|| Expr::Var(var), || format!("len({name})"));
    let mut rules = vec![Rule::Matches(var, Pattern::Repeat { inner: inner.clone(), min: Expr::Const(0), max: None })];
    if max.as_ref() == Some(min) {
        rules.push(Rule::worded(Relation::Equal.of(length(), min.clone()), [length_text(), shown(min, braces)], false));
        return rules;
    }
    let lower = Relation::AtMost.of(min.clone(), length());
    rules.push(Rule::worded(lower, [shown(min, min_text), length_text()], !braces.is_empty()));
    if let Some(max) = max {
        rules.push(Rule::worded(
            Relation::AtMost.of(length(), max.clone()),
            [length_text(), shown(max, max_text)],
            true,
        ));
    }
    rules
}

impl Matches<'_> {
    fn check_row(&self, checker: &Checker, cursor: &mut Cursor) -> Result<(), Violation> {
        let (Self { var, pattern }, &Checker { spec, values, .. }) = (self, checker);
        let row = cursor.rows[spec.vars[*var].scope];
        let (text, mut undefined) = (values.text(*var, row), None);
        let mut count = |expr: &Expr| {
            let count = cursor.eval(spec, values, expr).inspect_err(|why| undefined = Some(*why)).unwrap_or(0);
            usize::try_from(count.max(0)).unwrap_or(usize::MAX)
        };
        let outcome = pattern.matches(text, &mut count);
        if outcome == Some(true) || values.get(*var, row).is_none() || undefined == Some(Undefined::Absent) {
            return Ok(());
        }
        let (name, letters) = (&spec.vars[*var].name, pattern.letters());
        let stray =
            text.iter().position(|&byte| !letters.contains(byte) && (byte.is_ascii() || pattern.alphabet().is_some()));
        let message = match (outcome, stray) {
            (None, _) => format!("`{name}` can be matched in too many ways to check"),
            (_, Some(at)) if text.len() > 1 => {
                format!("{name} has {:?}", String::from_utf8_lossy(&text[at..]).chars().next().unwrap_or_default())
            }
            _ => checker.show(*var, row),
        };
        Err(Violation { places: vec![(*var, row)], inside: stray.unwrap_or(0), message })
    }
}

impl Structure for Matches<'_> {
    fn check(&self, checker: &Checker) -> Result<(), Violation> {
        checker.each_row(checker.constraint.scope, |cursor| self.check_row(checker, cursor))
    }

    fn implied(&self, _: &Spec, _: &Constraint, solver: &Solver) -> Vec<Comparison> {
        if self.pattern.alphabet().is_some() {
            return Vec::new();
        }
        let (lengths, length) = (lengths(solver, self.pattern), || Expr::Var(self.var));
        vec![
            Relation::AtMost.of(Expr::Const(lengths.lo), length()),
            Relation::AtMost.of(length(), Expr::Const(lengths.hi)),
        ]
    }

    fn cpp(&self, _: ScopeId) -> String {
        format!("static Pattern own = {}; return matches({}, own);", in_cpp(self.pattern), self.var)
    }
}

fn in_cpp(pattern: &Pattern) -> String {
    match pattern {
        Pattern::Class(set) => format!("one_of({})", cpp::bits(set.0)),
        Pattern::Literal(letter) => format!("literal({})", cpp::text(letter)),
        Pattern::Sequence(parts) => format!("sequence({})", cpp::list(parts.iter().map(in_cpp))),
        Pattern::Choice(parts) => format!("choice({})", cpp::list(parts.iter().map(in_cpp))),
        Pattern::Repeat { inner, min, max } => {
            let counts = format!("{}, {}", cpp::lazy(min), max.as_ref().map_or("nullptr".into(), cpp::lazy));
            match &**inner {
                Pattern::Class(set) => format!("repeat_one_of({}, {counts})", cpp::bits(set.0)),
                other => format!("repeat({}, {counts})", in_cpp(other)),
            }
        }
    }
}
