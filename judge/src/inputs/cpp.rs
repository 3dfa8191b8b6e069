//! The spec as a validator in C++17, for a package that must work without `judge`.
//!
//! The template is the counterpart of `validate` and `values`. This adds the calls to it that one spec stands for.

use super::spec::cpp::{bits, expr, guards, integer, list, operands, text};
use super::spec::{Constraint, Item, Kind, Line, Node, ScopeId, Spec, VarId, identity};
use super::structures;

const TEMPLATE: &str = include_str!("../../templates/export/validator.cpp");

/// The argument that makes the validator check a group's constraints too.
pub fn group_flag(group: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    let escaped =
        group.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") });
    format!("--spec-group={}", escaped.collect::<String>())
}

pub fn validator(spec: &Spec) -> String {
    let scopes = spec.scopes.iter().map(|scope| format!("scopes.emplace_back({});", scope.parent));
    let vars = spec.vars.iter().map(|var| format!("vars.emplace_back({}, {});", text(&var.name), var.scope));
    let literals = spec
        .literals
        .iter()
        .map(|literal| format!("identities[{}] = {};", text(literal), integer(identity(literal.as_bytes()))));
    let declarations = scopes.chain(vars).chain(literals).chain([format!("is_loose = {};", spec.is_loose)]);
    let derived = spec.vars.iter().enumerate().filter_map(|(var, about)| match about.kind {
        Kind::Previous(source) => Some(format!("derive_previous({var}, {source});")),
        Kind::Identity(source) => Some(format!("derive_identity({var}, {source});")),
        Kind::Occurrences(source, set) => Some(format!("derive_occurrences({var}, {source}, {});", bits(set.0))),
        _ => None,
    });
    let derived = derived.chain((0..spec.sets.len()).map(|set| structures::named_set::cpp(spec, set)));
    format!(
        "{TEMPLATE}\nvoid spec::declare() {}\n\nvoid spec::read_layout() {}\n\nvoid spec::check() {}\n",
        block(declarations),
        block(spec.layout.iter().map(|part| node(spec, part))),
        block(derived.chain(spec.constraints.iter().map(|own| constraint(spec, own)))),
    )
}

fn block(statements: impl IntoIterator<Item = String>) -> String {
    let lines = statements.into_iter().map(|statement| format!("    {}\n", statement.replace('\n', "\n    ")));
    format!("{{\n{}}}", lines.collect::<String>())
}

fn node(spec: &Spec, own: &Node) -> String {
    match own {
        Node::Line(own) => line(spec, own),
        Node::Repeat { scope, until, body } => {
            let body = block(body.iter().map(|part| node(spec, part)));
            match until {
                Some(last) => rows(spec, *scope, "read_until", &format!("{}, [] {body}", text(last))),
                None => rows(spec, *scope, "read_to_file_end", &format!("[] {body}")),
            }
        }
        Node::Either { choice, lines } => {
            let Kind::Choice(texts) = &spec.vars[*choice].kind else { unreachable!("an `either` has a choice") };
            let cases = lines.iter().enumerate().map(|(at, own)| format!("case {at}: {} break;", line(spec, own)));
            format!("switch (read_choice({choice}, {})) {}", list(texts.iter().map(|lead| text(lead))), block(cases))
        }
    }
}

/// `if_open` is the function for a run whose count the input does not give.
fn rows(spec: &Spec, scope: ScopeId, if_open: &str, arguments: &str) -> String {
    let about = &spec.scopes[scope];
    match about.count.as_var().filter(|_| about.is_open) {
        Some(count) => format!("{if_open}({scope}, {count}, {arguments});"),
        None => format!("read_counted({scope}, {}, {arguments});", expr(&about.count)),
    }
}

fn line(spec: &Spec, line: &Line) -> String {
    let value = |var: &VarId| match &spec.vars[*var].kind {
        Kind::Number { min_places, places } => format!("read_number({var}, {min_places}, {places}); "),
        other => format!("read_string({var}, {}); ", *other == Kind::Text { has_spaces: true }),
    };
    let item = |item: &Item| match item {
        Item::Text(own) => format!("read_text({}); ", text(own)),
        Item::Value(var) => value(var),
        Item::Array(scope, vars) => {
            let row: String = vars.iter().map(value).collect();
            rows(spec, *scope, "read_to_line_end", &format!("[] {{ {row}}}")) + " "
        }
    };
    line.items.iter().map(item).collect::<String>() + "read_line_end();"
}

fn constraint(spec: &Spec, own: &Constraint) -> String {
    let rows = spec.outer_scope(own);
    let comparison = own.comparison().map(|comparison| format!("return compare({});", operands(comparison)));
    let rule = comparison.or_else(|| Some(structures::of(&own.rule)?.cpp(own.scope))).unwrap_or_default();
    let guards = guards(&own.guards);
    let condition =
        own.group.map(|group| format!("if (arguments.count({})) ", text(&group_flag(&spec.groups[group].0))));
    format!("{}require({}, {rows}, {guards}, [] {{ {rule} }});", condition.unwrap_or_default(), text(&own.text))
}
