//! From the text of a spec to a `Spec`, or to an error that points at its cause.

mod constraint;
mod expression;
mod layout;
mod number;
mod pattern;
mod scanner;

pub use scanner::SpecError;

use super::solver::Solver;
use super::spec::{Constraint, Expr, Kind, ROOT, Rule, Scope, Spec};
use constraint::ConstraintParser;
use expression::declare_sets;
use layout::LayoutParser;
use scanner::{Parsed, Scanner};
use std::collections::BTreeMap;

pub const MAX_LINE_BYTES: usize = 1000;
const MAX_GROUPS: usize = 100;

fn lines(text: &str, is_numbered: bool) -> Parsed<Vec<Scanner<'_>>> {
    let lines = text.lines().zip(1..).map(|(text, number)| Scanner::new(text, if is_numbered { number } else { 0 }));
    let check = |line| match line {
        Scanner { text, .. } if text.len() > MAX_LINE_BYTES => {
            let start = Scanner { text: &text[..text.floor_char_boundary(60)], ..line };
            Err(start.error(0, format!("a line has at most {MAX_LINE_BYTES} bytes"), "split it"))
        }
        line => Ok(line),
    };
    lines.filter(|line| !line.is_at_end()).map(check).collect()
}

pub fn parse(text: &str, constants: &BTreeMap<String, String>) -> Result<Spec, SpecError> {
    let lines = lines(text, true)?;
    let starts_section = |line: &Scanner| line.sees("where") || line.sees("group");
    let (layout, constraints) = lines.split_at(lines.iter().position(starts_section).unwrap_or(lines.len()));
    if layout.is_empty() {
        let first = lines.first().copied().unwrap_or(Scanner::new("", 1));
        return Err(first.error(
            0,
            "the spec has no layout",
            "start with the lines of the input, such as `n` and `a[n]`",
        ));
    }
    let (mut kinds, mut balanced) = (BTreeMap::new(), Vec::new());
    for mut line in constraints.iter().copied().take_while(|line| !line.sees("group")) {
        line.take("where");
        for (name, kind) in constraint::kinds(line) {
            kinds.entry(name).or_insert(kind);
        }
        balanced.extend(constraint::balanced_names(line));
    }
    for name in balanced {
        kinds.entry(name).or_insert(Kind::Text { has_spaces: false });
    }
    let root = Scope { parent: ROOT, count: Expr::Const(1), is_open: false, branch: None };
    let mut spec = Spec { scopes: vec![root], constants: constants.clone(), ..Spec::default() };
    spec.layout = LayoutParser { spec: &mut spec, kinds: &kinds, lines: layout }.parse()?;

    declare_sets(&mut spec, constraints.iter().flat_map(|line| split_constraints(line.text)));
    let mut parser = ConstraintParser::new(&mut spec);
    for mut line in constraints.iter().copied() {
        if line.take("group") {
            parser.group = Some(add_group(parser.spec, &mut line)?);
        } else if parser.group.is_none() && line.take("where") {
            line.take(":");
        }
        parser.line(line)?;
    }
    parser.finish();
    let group_names = spec.groups.iter().map(|(name, _)| vec![name.clone()]);
    for groups in [Vec::new()].into_iter().chain(group_names) {
        if let Some((constraint, reason)) = contradiction(&spec.select(&groups), groups.is_empty()) {
            let mut line = lines.iter().copied().find(|line| line.line == constraint.line).unwrap_or(lines[0]);
            let start = line.text.find(&constraint.text).unwrap_or(0);
            line.at = start + constraint.text.len();
            return Err(line.error(start, format!("this constraint {reason}"), "correct the bounds"));
        }
    }
    Ok(spec)
}

/// The spec with more constraints, which have line 0. They may contradict its own.
pub fn extend(spec: &Spec, constraints: &str) -> Result<Spec, SpecError> {
    let mut spec = spec.clone();
    declare_sets(&mut spec, split_constraints(constraints).into_iter());
    let mut parser = ConstraintParser::new(&mut spec);
    lines(constraints, false)?.into_iter().try_for_each(|line| parser.line(line))?;
    parser.finish();
    Ok(spec)
}

/// The constraints in a text that has `;` or line ends between them. They are not parsed, since a type among them may
/// change how the others are read.
pub fn split_constraints(text: &str) -> Vec<&str> {
    let mut constraints = Vec::new();
    for line in text.lines() {
        let (mut start, mut end, mut depth, mut closing) = (0, line.len(), 0, None);
        let mut characters = line.char_indices();
        while let Some((at, character)) = characters.next() {
            match character {
                '\\' => _ = characters.next(),
                _ if closing.is_some() => closing = closing.filter(|&closing| closing != character),
                '"' => closing = Some('"'),
                '[' => closing = Some(']'),
                '(' => depth += 1,
                ')' => depth -= 1,
                ';' if depth <= 0 => constraints.push(&line[std::mem::replace(&mut start, at + 1)..at]),
                '#' if depth <= 0 && starts_comment(&line[start..at]) => {
                    end = at;
                    break;
                }
                _ => {}
            }
        }
        constraints.push(&line[start..end]);
    }
    constraints.into_iter().map(str::trim).filter(|constraint| !constraint.is_empty()).collect()
}

/// Whether a `#` after this start of a constraint is outside its pattern.
fn starts_comment(before: &str) -> bool {
    before.split_once(" is ").is_none_or(|(_, pattern)| pattern.trim_start().ends_with(char::is_whitespace))
}

/// Why no input can meet a spec, if that is easy to see.
pub fn contradiction_in(spec: &Spec) -> Option<String> {
    contradiction(spec, true).map(|(constraint, reason)| format!("{} {reason}", constraint.describe()))
}

fn add_group(spec: &mut Spec, line: &mut Scanner) -> Parsed<usize> {
    let start = line.skip_spaces();
    let name = line.quoted()?.unwrap_or_else(|| line.take_while(|c| !c.is_whitespace() && !":#".contains(c)).into());
    if name.is_empty() {
        return Err(line.unexpected("the name of a subtask", "write `group small`"));
    } else if let Some((_, earlier)) = spec.groups.iter().find(|(other, _)| *other == name) {
        return Err(line.error(start, format!("line {earlier} starts this group already"), "merge the two"));
    } else if spec.groups.len() == MAX_GROUPS {
        return Err(line.error(start, format!("a spec has at most {MAX_GROUPS} groups"), ""));
    }
    line.take(":");
    spec.groups.push((name, line.line));
    Ok(spec.groups.len() - 1)
}

/// A constraint that cannot be met, and why. A group may leave a name without values, by leaving its block empty.
fn contradiction(spec: &Spec, needs_all_names: bool) -> Option<(Constraint, String)> {
    if let Some(conflict) = Solver::new(spec).propagate().filter(|it| it.is_fatal || needs_all_names) {
        return Some((conflict.constraint.clone(), conflict.reason(spec)));
    }
    let has_no_brackets =
        |own: &&Constraint| matches!(&own.rule, Rule::Balanced(brackets) if brackets.pairs.is_empty());
    if let Some(constraint) = spec.constraints.iter().find(has_no_brackets) {
        return Some((constraint.clone(), "is about a string whose pattern allows no pair of brackets".into()));
    }
    // Ranges miss `a < b` with `b < a`.
    let mut seen = BTreeMap::new();
    for constraint in spec.constraints.iter().filter(|it| it.guards.is_empty() && (needs_all_names || it.scope == ROOT))
    {
        let Some((terms, limit)) = constraint.comparison().and_then(|it| it.linear()) else { continue };
        let opposite = terms.iter().map(|(term, factor)| (term.clone(), factor.saturating_neg())).collect();
        if let Some((_, other)) =
            seen.get(&opposite).filter(|(other, _): &&(i128, &Constraint)| other.saturating_add(limit) < 0)
        {
            return Some((constraint.clone(), format!("contradicts {}", other.describe())));
        }
        seen.insert(terms, (limit, constraint));
    }
    None
}
