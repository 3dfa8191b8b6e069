//! Decides the condition of an `#if` where what is known of the macros is enough.

use super::{HeaderName, split_name};

/// Parentheses, negations and macros that stand for other macros may be nested this deep.
const MAX_DEPTH: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub enum Macro {
    Undefined,
    /// With the text that follows its name.
    Defined(String),
    Unknown,
}

/// What is known at one place in a source.
pub trait Scope {
    fn look_up(&mut self, name: &str) -> Macro;

    /// The value of `__has_include`, if that is known.
    fn has_header(&mut self, name: HeaderName<'_>) -> Option<bool>;
}

/// Whether the branch that a directive such as `ifdef` or `elif` starts is taken. `None` if that is not known.
pub fn holds(directive: &str, text: &str, scope: &mut dyn Scope) -> Option<bool> {
    let mut parser = Parser { rest: text, scope, depth: 0 };
    let value = match directive.trim_start_matches("el") {
        "ifdef" => parser.is_defined().ok()?,
        "ifndef" => parser.is_defined().ok()?.map(|is_defined| 1 - is_defined),
        _ => parser.disjunction().ok().filter(|_| parser.rest.trim().is_empty())?,
    };
    value.map(|value| value != 0)
}

/// The condition has an operator that is not read here, such as `+`.
struct Unreadable;

/// `None` is a value that depends on something unknown.
type Value = Result<Option<i64>, Unreadable>;

struct Parser<'t, 's> {
    rest: &'t str,
    scope: &'s mut dyn Scope,
    depth: usize,
}

impl<'t> Parser<'t, '_> {
    fn take(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<(), Unreadable> {
        if self.take(symbol) { Ok(()) } else { Err(Unreadable) }
    }

    fn word(&mut self) -> Result<&'t str, Unreadable> {
        let (word, rest) = split_name(self.rest.trim_start());
        self.rest = rest;
        if word.is_empty() { Err(Unreadable) } else { Ok(word) }
    }

    fn disjunction(&mut self) -> Value {
        let mut value = self.conjunction()?;
        while self.take("||") {
            value = combine([value, self.conjunction()?], true);
        }
        Ok(value)
    }

    fn conjunction(&mut self) -> Value {
        let mut value = self.comparison()?;
        while self.take("&&") {
            value = combine([value, self.comparison()?], false);
        }
        Ok(value)
    }

    fn comparison(&mut self) -> Value {
        let left = self.operand()?;
        let Some(operator) = ["==", "!=", "<=", ">=", "<", ">"].into_iter().find(|symbol| self.take(symbol)) else {
            return Ok(left);
        };
        let compare = |(left, right): (i64, i64)| match operator {
            "==" => left == right,
            "!=" => left != right,
            "<=" => left <= right,
            ">=" => left >= right,
            "<" => left < right,
            _ => left > right,
        };
        Ok(left.zip(self.operand()?).map(compare).map(i64::from))
    }

    fn operand(&mut self) -> Value {
        if self.depth == MAX_DEPTH {
            return Err(Unreadable);
        }
        self.depth += 1;
        let value = if self.take("!") {
            self.operand()?.map(|value| i64::from(value == 0))
        } else if self.take("(") {
            let inner = self.disjunction()?;
            self.expect(")")?;
            inner
        } else {
            match self.word()? {
                "defined" => self.is_defined()?,
                "__has_include" => self.has_header()?,
                word => self.value_of(word)?,
            }
        };
        self.depth -= 1;
        Ok(value)
    }

    fn is_defined(&mut self) -> Value {
        let has_parentheses = self.take("(");
        let name = self.word()?;
        if has_parentheses {
            self.expect(")")?;
        }
        Ok(match self.scope.look_up(name) {
            Macro::Undefined => Some(0),
            Macro::Defined(_) => Some(1),
            Macro::Unknown => None,
        })
    }

    fn has_header(&mut self) -> Value {
        self.expect("(")?;
        let (name, rest) = self.rest.split_once(')').ok_or(Unreadable)?;
        self.rest = rest;
        Ok(HeaderName::parse(name.trim()).and_then(|name| self.scope.has_header(name)).map(i64::from))
    }

    fn value_of(&mut self, word: &str) -> Value {
        let mut word = word.to_owned();
        for _ in 0..MAX_DEPTH {
            if word.starts_with(|c: char| c.is_ascii_digit()) {
                let is_octal = word.len() > 1 && word.starts_with('0');
                return Ok(word.trim_end_matches(['l', 'L']).parse().ok().filter(|_| !is_octal));
            }
            // These are keywords in C++, and names that stand for 0 in C.
            if ["true", "not", "compl"].contains(&word.as_str()) {
                break;
            }
            match self.scope.look_up(&word) {
                Macro::Undefined => return Ok(Some(0)),
                Macro::Unknown => return Ok(None),
                // A longer text could change how the operators around it are read.
                Macro::Defined(text) => match split_name(text.trim()) {
                    (only, "") if !only.is_empty() => word = only.to_owned(),
                    _ => break,
                },
            }
        }
        Err(Unreadable)
    }
}

/// `||` if a true side is `decisive`, and otherwise `&&`. A decisive side makes the other one irrelevant.
fn combine(sides: [Option<i64>; 2], decisive: bool) -> Option<i64> {
    let truths = sides.map(|side| side.map(|value| value != 0));
    match truths.contains(&Some(decisive)) {
        true => Some(decisive.into()),
        false => (!truths.contains(&None)).then_some((!decisive).into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Fixed;

    impl Scope for Fixed {
        fn look_up(&mut self, name: &str) -> Macro {
            match name {
                "LOCAL" => Macro::Undefined,
                "YEAR" => Macro::Defined(" 202002L".into()),
                "ALIAS" => Macro::Defined(" YEAR".into()),
                "SELF" => Macro::Defined(" SELF".into()),
                "SUM" => Macro::Defined(" 0 || 1".into()),
                _ => Macro::Unknown,
            }
        }

        fn has_header(&mut self, name: HeaderName<'_>) -> Option<bool> {
            name.is_quoted.then_some(true)
        }
    }

    #[test]
    fn a_condition_is_decided_only_by_what_is_known() {
        for (directive, text, expected) in [
            ("ifdef", "LOCAL", Some(false)),
            ("elifndef", "LOCAL", Some(true)),
            ("ifdef", "OTHER", None),
            ("if", "LOCAL", Some(false)),
            ("if", "!defined LOCAL && ALIAS >= 201703L", Some(true)),
            ("elif", "defined(OTHER) && (defined(LOCAL) || 0)", Some(false)),
            ("if", "defined(OTHER) || defined(LOCAL)", None),
            ("if", "OTHER > 3 || YEAR", Some(true)),
            ("if", "__has_include(\"a.h\")", Some(true)),
            ("if", "__has_include(<a.h>)", None),
            ("if", "LOCAL + 1", None),
            ("if", "LOCAL && 1 ? 0 : 1", None),
            ("if", "LOCAL && SUM", None),
            ("if", "010 == 10", None),
            ("if", "SELF", None),
            ("if", &"(".repeat(100_000), None),
        ] {
            assert_eq!(holds(directive, text, &mut Fixed), expected, "#{directive} {text}");
        }
    }
}
