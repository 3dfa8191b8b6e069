//! The lines after `where`.

use super::expression::{Parser, next_change};
use super::number::{MAX_PLACES, literal};
use super::pattern::pattern;
use super::scanner::{Parsed, Scanner};
use crate::inputs::spec::{Comparison, Constraint, Expr, Kind, Op, Relation, Rule, Spec, VarId};
use crate::inputs::structures::{self, Call, FORMS, Form, brackets};

const MAX_CONSTRAINTS: usize = 2000;

/// A permutation or a graph. Its first label depends on bounds that may come later in the file.
struct Labelled {
    constraint: usize,
    vars: Vec<VarId>,
    count: Expr,
}

pub struct ConstraintParser<'a> {
    pub spec: &'a mut Spec,
    pub group: Option<usize>,
    labelled: Vec<Labelled>,
    /// The id of the first constraint that this parser adds.
    first_new: usize,
}

/// The names before `is`, if that is what comes next.
fn names_before_is<'a>(scanner: &mut Scanner<'a>) -> Option<Vec<&'a str>> {
    let mut ahead = *scanner;
    let mut names = vec![ahead.name()?];
    while ahead.take(",") {
        names.push(ahead.name()?);
    }
    ahead.take("is").then(|| {
        *scanner = ahead;
        names
    })
}

/// `any()`, `real(6)`, or `real(2, 6)` with a least number of places.
fn named_kind(scanner: &mut Scanner) -> Parsed<Option<Kind>> {
    let start = scanner.skip_spaces();
    if scanner.take("any()") {
        return Ok(Some(Kind::Text { has_spaces: false }));
    }
    if scanner.sees("real") && !scanner.sees("real(") && !scanner.sees("real|") {
        scanner.take("real");
        return Err(scanner.error(start, "`real` needs the most decimal places", "write `real(6)`"));
    }
    if !scanner.take("real(") {
        return Ok(None);
    }
    let first = literal(scanner)?;
    let (least, most) = if scanner.take(",") { (first, literal(scanner)?) } else { ((0, 0), first) };
    scanner.expect(")")?;
    match (least, most) {
        ((least, 0), (most, 0)) if least <= most && most <= MAX_PLACES.into() => {
            Ok(Some(Kind::Number { min_places: least as u32, places: most as u32 }))
        }
        _ => Err(scanner.error(
            start,
            format!("a number has 0 to {MAX_PLACES} decimal places"),
            "write `real(6)` or `real(2, 6)`",
        )),
    }
}

/// The kinds that the `is` constraints of a line give. The layout needs them before any constraint can be parsed.
pub fn kinds<'a>(mut scanner: Scanner<'a>) -> Vec<(&'a str, Kind)> {
    let mut kinds = Vec::new();
    while !scanner.is_at_end() {
        if let Some(names) = names_before_is(&mut scanner) {
            let skip_count = &mut |scanner: &mut Scanner| {
                scanner.take_while(|c| c != '}');
                Ok(Expr::Const(0))
            };
            let kind = named_kind(&mut scanner).ok().flatten().unwrap_or_else(|| {
                let letters = pattern(&mut scanner, skip_count).map(|pattern| pattern.letters()).unwrap_or_default();
                Kind::Text { has_spaces: letters.contains(b' ') || letters.contains(b'\t') }
            });
            kinds.extend(names.into_iter().map(|name| (name, kind.clone())));
        }
        scanner.take_while(|c| !":;#".contains(c));
        _ = scanner.take(":") || scanner.take(";");
    }
    kinds
}

/// The names in the `balanced` constraints of a line. They are strings even if no `is` says so.
pub fn balanced_names<'a>(mut scanner: Scanner<'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    while !scanner.is_at_end() {
        if scanner.take("balanced(") {
            names.extend(scanner.name());
        }
        scanner.take_while(|c| !":;#".contains(c));
        _ = scanner.take(":") || scanner.take(";");
    }
    names
}

/// The form whose name and opening parenthesis come next.
fn form(scanner: &mut Scanner) -> Option<(&'static Form, &'static str)> {
    let mut all = FORMS.iter().flat_map(|form| form.names.iter().map(move |&name| (form, name)));
    all.find(|(_, name)| scanner.take(&format!("{name}(")))
}

fn next_id(spec: &Spec) -> usize {
    spec.constraints.last().map_or(0, |last| last.id + 1)
}

/// The number of the first vertex or element: the constant lower bound of the ends, or else 1.
fn first_label(spec: &Spec, vars: &[VarId], group: Option<usize>) -> i128 {
    let lower_bound = |var: &VarId| {
        let own = spec
            .constraints
            .iter()
            .filter(|other| other.guards.is_empty() && (other.group.is_none() || other.group == group));
        let bounds = own.filter_map(Constraint::comparison).filter(|bound| bound.right.as_var() == Some(*var));
        bounds.filter_map(|bound| bound.left.as_const()?.checked_add(bound.relation.gap()?)).max()
    };
    let first = lower_bound(&vars[0]).unwrap_or(1);
    vars.iter().filter_map(lower_bound).fold(first, i128::min)
}

/// Keeps a fallback only for a name that has no other bound on that side.
fn drop_fallbacks(spec: &mut Spec, first_new: usize) {
    let is_fallback = |constraint: &Constraint| constraint.wording().is_some_and(|wording| wording.is_fallback);
    let all = spec.constraints.clone();
    spec.constraints.retain(|own| {
        let Some(fallback) = own.comparison().filter(|_| is_fallback(own)) else { return true };
        let counts = |other: &&Constraint| {
            let is_in_force = other.guards.is_empty() && (other.group.is_none() || other.group == own.group);
            is_in_force && other.scope == own.scope && (!is_fallback(other) || other.id < own.id)
        };
        let side = usize::from(fallback.right.as_var() > fallback.left.as_var());
        let name = fallback.sides()[side];
        let bounds_name = |other: &Comparison| match other.relation {
            Relation::Less | Relation::AtMost => other.sides()[side] == name,
            Relation::Equal => other.sides().contains(&name),
            Relation::Unequal => false,
        };
        let has_bound = all.iter().filter(counts).filter_map(Constraint::comparison).any(bounds_name);
        // A fallback that has been kept once must stay when constraints are added.
        own.id < first_new || (name.as_var().is_some() && !has_bound)
    });
}

impl<'a> ConstraintParser<'a> {
    pub fn new(spec: &'a mut Spec) -> Self {
        Self { first_new: next_id(spec), spec, group: None, labelled: Vec::new() }
    }

    /// One or more constraints, with `;` between them.
    pub fn line(&mut self, mut scanner: Scanner) -> Parsed<()> {
        while !scanner.is_at_end() {
            self.constraint(&mut scanner)?;
            if !scanner.take(";") {
                break;
            }
        }
        scanner.expect_end("write one constraint a line")
    }

    fn constraint(&mut self, scanner: &mut Scanner) -> Parsed<()> {
        let (start, mut guards) = (scanner.skip_spaces(), Vec::new());
        while scanner.take("if") {
            let condition = Parser::new(self.spec, scanner).condition()?;
            guards.extend(condition.into_iter().filter(|(_, wording)| !wording.is_fallback).map(|(guard, _)| guard));
            scanner.expect(":")?;
        }
        let names_start = *scanner;
        let rules = if let Some(names) = names_before_is(scanner) {
            let rules = self.is(&names, names_start, scanner)?;
            if rules.is_empty() && !guards.is_empty() {
                return Err(scanner.error(start, "only a pattern can have a condition", "remove the `if`"));
            }
            rules
        } else if let Some(action) = next_change(scanner) {
            if self.group.is_some() {
                return Err(scanner.error(start, "a group cannot change a set", "move this directly under `where`"));
            }
            Parser::new(self.spec, scanner).change(action, &guards, start)?
        } else if let Some((form, name)) = form(scanner) {
            self.call(form, name, scanner, start)?
        } else {
            let condition = Parser::new(self.spec, scanner).condition()?;
            condition.into_iter().map(|(comparison, wording)| Rule::Compare(comparison, wording)).collect()
        };
        for rule in rules {
            let scope = self.scope_of(&rule, &guards, scanner, start)?;
            let (id, text) = (next_id(self.spec), scanner.since(start).to_owned());
            let (guards, group, line) = (guards.clone(), self.group, scanner.line);
            self.spec.constraints.push(Constraint { id, rule, guards, scope, group, line, text });
            if self.spec.constraints.len() > MAX_CONSTRAINTS {
                return Err(scanner.error(start, format!("a spec has at most {MAX_CONSTRAINTS} comparisons"), ""));
            }
        }
        Ok(())
    }

    fn scope_of(&mut self, rule: &Rule, guards: &[Comparison], scanner: &mut Scanner, start: usize) -> Parsed<usize> {
        let own: Vec<Expr> = rule.subjects().iter().copied().map(Expr::Var).collect();
        let mut outside = rule.exprs();
        outside.extend(guards.iter().flat_map(Comparison::sides));
        let parser = Parser::new(self.spec, scanner);
        let scope = parser.scope_of(own.iter().chain(outside.iter().copied()), start)?;
        let is_optional = |expr: &&Expr| guards.iter().any(|guard| guard.is_alternative() && guard.left == **expr);
        let vars = own.iter().chain(outside.iter().copied().filter(|expr| !is_optional(expr))).flat_map(Expr::vars);
        if !parser.spec.can_meet(vars, guards) {
            return Err(scanner.error(
                start,
                "no `either` line has all of this, so it would never apply",
                "write a constraint for each line",
            ));
        }
        let is_letters = |var: VarId| matches!(parser.spec.vars[var].kind, Kind::Occurrences(..));
        let mut folds = outside.iter().flat_map(|expr| expr.folds());
        if folds.any(|fold| fold.scope == scope && fold.term.as_var().is_some_and(is_letters)) {
            let help = "for one string, write `occurrences(s, \"x\")`";
            return Err(scanner.error(start, "this counts the letters of all the block's strings together", help));
        }
        let is_mixed = own.iter().filter_map(Expr::as_var).any(|var| parser.spec.vars[var].scope != scope);
        if rule.is_about_a_run() && (is_mixed || parser.scope_of(outside, start)? == scope) {
            let help = "its names must repeat together, and a count or a condition must be read outside their block";
            return Err(scanner.error(start, "this needs one whole array or block", help));
        }
        Ok(scope)
    }

    fn is(&mut self, names: &[&str], mut at_names: Scanner, scanner: &mut Scanner) -> Parsed<Vec<Rule>> {
        if names == ["whitespace"] && self.spec.find("whitespace").is_none() && self.group.is_none() {
            self.spec.is_loose = true;
            return scanner.expect("loose").map(|()| Vec::new());
        }
        let (mut rules, start, kind) = (Vec::new(), at_names.skip_spaces(), named_kind(scanner)?);
        let read_count = &mut |scanner: &mut Scanner| Parser::new(self.spec, scanner).integer();
        let pattern = if kind.is_none() { Some(pattern(scanner, read_count)?) } else { None };
        for name in names {
            let var = Parser::new(self.spec, &mut at_names).var()?;
            at_names.take(",");
            let known = &self.spec.vars[var].kind;
            match &pattern {
                Some(pattern) if self.spec.is_text(var) => {
                    rules.extend(structures::pattern::declare(var, name, pattern, scanner.since(start)))
                }
                None if kind.as_ref() == Some(known) => {}
                _ => {
                    let help = "give it one type, directly under `where`; a group can only narrow that";
                    return Err(scanner.error(start, format!("`{name}` has another type"), help));
                }
            }
        }
        Ok(rules)
    }

    /// Reads the arguments of a form, after its opening parenthesis.
    fn call(&mut self, form: &Form, name: &str, scanner: &mut Scanner, start: usize) -> Parsed<Vec<Rule>> {
        let mut parser = Parser::new(self.spec, scanner);
        let count = form.takes_count.then(|| parser.integer()).transpose()?;
        let (mut vars, mut numbers) = (Vec::new(), Vec::new());
        while (vars.is_empty() && count.is_none()) || parser.scanner.take(",") {
            if count.is_some() && vars.len() == 2 { numbers.push(parser.integer()?) } else { vars.push(parser.var()?) }
        }
        parser.scanner.expect(")")?;
        vars.first()
            .filter(|_| !brackets::FORM.names.contains(&name))
            .map(|&var| parser.repeated(var, start))
            .transpose()?;
        let declaration = (form.declare)(self.spec, Call { name, count, vars: &vars, numbers })
            .map_err(|help| scanner.error(start, format!("`{name}` cannot take these arguments"), &help))?;
        let constraint = self.spec.constraints.len();
        self.labelled.extend(declaration.label_count.map(|count| Labelled { constraint, vars, count }));
        Ok(declaration.rules)
    }

    /// Gives each permutation and graph its first label, each bracket sequence its kinds, and the rules that follow.
    pub fn finish(self) {
        let Self { spec, labelled, first_new, .. } = self;
        for Labelled { constraint, vars, count } in labelled {
            let first = first_label(spec, &vars, spec.constraints[constraint].group);
            spec.constraints[constraint].rule.set_first_label(first);
            for var in vars {
                let name = spec.vars[var].name.clone();
                let last = Op::Add.of(count.clone(), Expr::Const(first - 1));
                let lower = Relation::AtMost.of(Expr::Const(first), Expr::Var(var));
                let upper = Relation::AtMost.of(Expr::Var(var), last);
                for (bound, sides) in [(lower, [String::new(), name.clone()]), (upper, [name, String::new()])] {
                    let rule = Rule::worded(bound, sides, false);
                    spec.constraints.push(Constraint {
                        id: next_id(spec),
                        rule,
                        ..spec.constraints[constraint].clone()
                    });
                }
            }
        }
        for index in spec.constraints.partition_point(|own| own.id < first_new)..spec.constraints.len() {
            for rule in brackets::complete(spec, index) {
                spec.constraints.push(Constraint { id: next_id(spec), rule, ..spec.constraints[index].clone() });
            }
        }
        drop_fallbacks(spec, first_new);
    }
}
