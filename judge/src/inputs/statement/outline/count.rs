//! How many lines or values there are, in terms of earlier values.

use crate::inputs::statement::syntax::{Name, Term};

/// Each `usize` is the index of a value of the outline.
#[derive(Clone, Debug, PartialEq)]
pub enum Count {
    /// The sum of some values, each times a factor, and of a constant.
    Linear(Vec<(usize, i128)>, i128),
    Product(usize, usize),
    PowerOfTwo(usize),
    Unknown,
}

type Lookup<'a> = &'a dyn Fn(&Name) -> Option<usize>;

impl Count {
    pub(super) fn of(term: &Term, lookup: Lookup) -> Self {
        let value = |term: &Term| lookup(term.as_name()?);
        match term {
            _ if let Some((terms, constant)) = linear(term, lookup) => Self::Linear(terms, constant),
            Term::Binary('*', left, right) if let Some((left, right)) = value(left).zip(value(right)) => {
                Self::Product(left, right)
            }
            Term::Binary('^', base, exponent) => match (value(base), value(exponent)) {
                (Some(base), _) if exponent.integer() == Some(2) => Self::Product(base, base),
                (_, Some(exponent)) if base.integer() == Some(2) => Self::PowerOfTwo(exponent),
                _ => Self::Unknown,
            },
            _ => Self::Unknown,
        }
    }

    /// The count as an expression of a spec, given the name of each value.
    pub fn text<'a>(&self, name: impl Fn(usize) -> Option<&'a str>) -> Option<String> {
        match self {
            Self::Linear(terms, constant) => {
                let term = |&(value, factor): &(usize, i128)| {
                    Some(if factor == 1 { name(value)?.to_owned() } else { format!("{factor} * {}", name(value)?) })
                };
                let constant = (*constant != 0 || terms.is_empty()).then(|| Some(constant.to_string()));
                Some(
                    terms
                        .iter()
                        .map(term)
                        .chain(constant)
                        .collect::<Option<Vec<_>>>()?
                        .join(" + ")
                        .replace("+ -", "- "),
                )
            }
            Self::Product(first, second) => Some(format!("{} * {}", name(*first)?, name(*second)?)),
            Self::PowerOfTwo(exponent) => Some(format!("2^{}", name(*exponent)?)),
            Self::Unknown => None,
        }
    }

    pub(super) fn of_value(value: usize) -> Self {
        Self::Linear(vec![(value, 1)], 0)
    }

    pub fn constant(&self) -> Option<usize> {
        match self {
            Self::Linear(terms, constant) if terms.is_empty() => usize::try_from(*constant).ok(),
            _ => None,
        }
    }
}

fn linear(term: &Term, lookup: Lookup) -> Option<(Vec<(usize, i128)>, i128)> {
    // Counts have small factors, which also keeps this arithmetic from overflowing.
    let small = |term: &Term| term.integer().filter(|number| number.abs() <= 10_000);
    let scaled = |term: &Term, factor: i128| {
        let (terms, constant) = linear(term, lookup)?;
        let terms = terms
            .into_iter()
            .map(|(value, own)| Some((value, own.checked_mul(factor).filter(|own| own.abs() <= 100)?)));
        Some((terms.collect::<Option<Vec<_>>>()?, constant.checked_mul(factor).filter(|own| own.abs() <= 10_000)?))
    };
    match term {
        _ if let Some(constant) = small(term) => Some((Vec::new(), constant)),
        Term::Name(name) => Some((vec![(lookup(name)?, 1)], 0)),
        Term::Binary(operator @ ('+' | '-'), left, right) => {
            let (left, right) = (linear(left, lookup)?, scaled(right, if *operator == '+' { 1 } else { -1 })?);
            Some(([left.0, right.0].concat(), left.1 + right.1))
        }
        Term::Binary('*', factor, other) | Term::Binary('*', other, factor) if let Some(factor) = small(factor) => {
            scaled(other, factor)
        }
        _ => None,
    }
}
