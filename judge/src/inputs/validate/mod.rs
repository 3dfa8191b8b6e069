//! The spec as a validator.

mod compare;
mod read;

pub use super::spec::quoted;

use super::spec::{Constraint, Expr, Spec};
use super::structures::{self, Checker, Violation};
use super::values::Values;
use read::Reader;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// The first fault in an input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invalid {
    pub line: u64,
    pub column: u64,
    pub message: String,
    /// The id of the constraint that it breaks, unless it breaks the layout.
    pub constraint: Option<usize>,
}

/// By the id of an inequality, the values of its sides where they were closest.
pub type Closest = BTreeMap<usize, [i128; 2]>;

/// How one input stands to each constraint of a spec.
#[derive(Clone, Debug, Default)]
pub struct Measures {
    pub closest: Closest,
    /// The ids of the constraints that it breaks.
    pub broken: BTreeSet<usize>,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

/// The values of an input that has the spec's layout, whether or not they meet its constraints.
pub fn read(spec: &Spec, text: &[u8]) -> Option<Values> {
    let mut reader = Reader::new(spec, text);
    reader.read().ok().map(|()| reader.values)
}

/// Whether values meet the constraints of a spec that extends the one that read them.
pub fn holds(spec: &Spec, values: &mut Values) -> bool {
    values.derive(spec);
    structures::named_set::derive(spec, values);
    spec.constraints.iter().all(|constraint| check(spec, values, constraint).is_ok())
}

/// Checks every constraint that `spec` has, so select its groups first.
pub fn validate(spec: &Spec, text: &[u8]) -> Result<Closest, Invalid> {
    let closest = read(spec, text).and_then(|values| {
        let mut closest = Closest::new();
        for constraint in &spec.constraints {
            let sides = check(spec, &values, constraint).ok()?;
            closest.extend(sides.map(|sides| (constraint.id, sides)));
        }
        Some(closest)
    });
    closest.ok_or_else(|| first_fault(spec, text))
}

/// Goes on after a broken constraint, unlike `validate`. `None` if the input does not have the layout.
pub fn measure(spec: &Spec, text: &[u8]) -> Option<Measures> {
    let (values, mut measures) = (read(spec, text)?, Measures::default());
    for constraint in &spec.constraints {
        match check(spec, &values, constraint) {
            Ok(sides) => measures.closest.extend(sides.map(|sides| (constraint.id, sides))),
            Err(_) => _ = measures.broken.insert(constraint.id),
        }
    }
    Some(measures)
}

/// For a comparison, returns the values of its sides where they are closest.
fn check(spec: &Spec, values: &Values, constraint: &Constraint) -> Result<Option<[i128; 2]>, Violation> {
    let checker = Checker { spec, values, constraint };
    match constraint.comparison().zip(constraint.wording()) {
        Some((comparison, wording)) => checker.compare_rows(comparison, wording),
        None => structures::of(&constraint.rule).map_or(Ok(()), |structure| structure.check(&checker)).map(|()| None),
    }
}

/// Reads an invalid input again, this time with the positions of its values.
fn first_fault(spec: &Spec, text: &[u8]) -> Invalid {
    let mut reader = Reader::new(spec, text);
    reader.offsets = Some(vec![Vec::new(); spec.vars.len()]);
    let layout_error = reader.read().err();
    let offsets = reader.offsets.unwrap_or_default();
    // What was read before an error in the layout may explain it, but it has no complete runs.
    let is_about_one_row = |constraint: &Constraint| {
        let has_fold = constraint.exprs().flat_map(Expr::folds).next().is_some();
        !constraint.rule.is_about_a_run() && !has_fold && !constraint.has_lookup()
    };
    let checked = spec.constraints.iter().filter(|constraint| layout_error.is_none() || is_about_one_row(constraint));
    let violations = checked.filter_map(|constraint| {
        let Violation { places, inside, message } = check(spec, &reader.values, constraint).err()?;
        let offset = places.iter().filter_map(|&(var, row)| offsets[var].get(row)).max().map_or(0, |at| at + inside);
        Some((offset, format!("{message}, which breaks {}", constraint.describe()), Some(constraint.id)))
    });
    let faults = layout_error.iter().map(|error| (error.offset, error.message.clone(), None)).chain(violations);
    let (offset, message, constraint) = faults.min_by_key(|fault| fault.0).unwrap_or_default();
    let before = &text[..offset];
    let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    let line = memchr::memchr_iter(b'\n', before).count() as u64 + 1;
    let column = String::from_utf8_lossy(&before[line_start..]).chars().count() as u64 + 1;
    Invalid { line, column, message, constraint }
}
