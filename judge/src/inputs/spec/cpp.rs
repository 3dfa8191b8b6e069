//! The values and expressions of a spec in C++, for `templates/export/validator.cpp`.

use super::expr::{Comparison, Expr, VarId};

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("{{{}}}", Vec::from_iter(items).join(", "))
}

/// `?` could start a trigraph, and `{` one of a package's constants.
pub fn text(text: &str) -> String {
    let is_plain = |byte: u8| (byte.is_ascii_graphic() || byte == b' ') && !br#"\"?{"#.contains(&byte);
    let escaped =
        text.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("\\{byte:03o}") });
    format!("Text(\"{}\", {})", escaped.collect::<String>(), text.len())
}

pub fn bits(value: u128) -> String {
    format!("wide({:#x}, {:#x})", value >> 64, value as u64)
}

pub fn integer(value: i128) -> String {
    if value.unsigned_abs() < 1 << 63 { value.to_string() } else { bits(value as u128) }
}

pub fn columns(vars: &[VarId]) -> String {
    list(vars.iter().map(VarId::to_string))
}

/// The template's operators, relations and properties have the names of ours.
pub fn operands(Comparison { left, relation, right }: &Comparison) -> String {
    format!("{relation:?}, {}, {}", expr(left), expr(right))
}

pub fn guards(guards: &[Comparison]) -> String {
    list(guards.iter().map(|guard| format!("[] {{ return apply({}); }}", operands(guard))))
}

pub fn expr(own: &Expr) -> String {
    match own {
        Expr::Const(value) => format!("number({})", integer(*value)),
        Expr::Var(var) => format!("var({var})"),
        Expr::Index(scope) => format!("position({scope})"),
        Expr::Binary(op, sides) => format!("apply({op:?}, {}, {})", expr(&sides[0]), expr(&sides[1])),
        Expr::Abs(inner) => format!("absolute({})", expr(inner)),
        Expr::IsPrime(inner) => format!("is_prime({})", expr(inner)),
        Expr::Test(comparison) => format!("apply({})", operands(comparison)),
        Expr::Lookup(lookup) => format!("lookup({}, {})", lookup.var, expr(&lookup.position)),
        Expr::Fold(fold) => format!("fold({:?}, {}, {})", fold.op, fold.scope, lazy(&fold.term)),
    }
}

pub fn lazy(own: &Expr) -> String {
    format!("[] {{ return {}; }}", expr(own))
}
