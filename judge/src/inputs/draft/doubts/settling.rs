//! Writes the `--where` that removes the doubts about one input, and allows as little else as it can.

use super::{Check, Envelope, Extent};
use crate::inputs::draft::claim::{Claim, Term};
use crate::inputs::draft::forms::{Form, Length};
use crate::inputs::draft::open::{is_finite, range_of};
use crate::inputs::range::Range;
use crate::inputs::spec::{ByteSet, VarId};
use crate::inputs::validate::holds;
use crate::inputs::values::Values;
use std::collections::BTreeSet;

/// What the cases show of a string whose type is a guess.
pub struct GuessedString {
    pub var: VarId,
    pub letters: ByteSet,
    pub lengths: Range,
    /// A number gives its length, and goes on doing so under another type.
    pub is_counted: bool,
}

impl Envelope {
    /// It is `None` if the input has another layout.
    pub fn settling(&self, input: &[u8]) -> Option<String> {
        let mut values = self.read(input)?;
        let (kept, broken): (Vec<&Check>, Vec<&Check>) =
            self.checks.iter().partition(|check| holds(&check.spec, &mut values));
        let mut named: BTreeSet<VarId> = broken.iter().flat_map(|check| check.vars.clone()).collect();
        named.extend(self.gaps.iter().flat_map(|gap| &gap.vars));
        named.extend(self.unbalanced(&values));
        let is_exceeded = |extent: &&Extent| !extent.doubts(extent.range_in(&values), &self.layout).is_empty();
        named.extend(self.extents.iter().filter(is_exceeded).map(|extent| extent.var));
        if named.is_empty() {
            named.extend(self.extents.first().map(|extent| extent.var));
        }
        // A guess goes once all its values are named, so the likely ones that the input keeps are repeated.
        let likely: Vec<&Check> = kept.into_iter().filter(|check| check.is_in_draft).collect();
        // No guess is repeated on the values of a sentence that was not understood, since it would be taken as the answer.
        let is_in_sentence = |var: &VarId| self.gaps.iter().any(|gap| gap.is_sentence && gap.vars.contains(var));
        let repeated =
            likely.iter().filter(|check| check.vars.iter().all(|var| named.contains(var) && !is_in_sentence(var)));
        let claims: Vec<&Claim> = likely.iter().filter_map(|check| check.claim.as_ref()).collect();
        let mut constraints = Vec::new();
        for &var in &named {
            constraints.extend(self.alphabet(var, &values));
            constraints.extend(self.bounds(var, &values, &claims));
        }
        constraints.extend(repeated.map(|check| check.doubt.constraint.clone()));
        Some(constraints.join("; ")).filter(|text| !text.is_empty())
    }

    fn alphabet(&self, var: VarId, values: &Values) -> Option<String> {
        let string = self.strings.iter().find(|string| string.var == var)?;
        let bytes = || values.column(var).flat_map(|(row, _)| values.text(var, row)).copied();
        let letters = ByteSet(string.letters.0 | ByteSet::of(bytes()).0);
        let is_plain = letters.0 != 0 && bytes().chain(letters.bytes()).all(|byte| byte.is_ascii_graphic());
        let has_empty = string.lengths.lo == 0 || values.column(var).any(|(_, length)| length == 0);
        let length = if has_empty { Length::Any } else { Length::NotZero };
        let form = if is_plain { Form::Letters(letters, length) } else { Form::Any };
        Some(form.text(&self.layout.vars[var].name, &self.layout))
    }

    /// The bounds of a value on its open sides. If it has none, a known bound serves to name it.
    fn bounds(&self, var: VarId, values: &Values, likely: &[&Claim]) -> Option<String> {
        let term = Term::Value(var).text(&self.layout);
        let string = self.strings.iter().find(|string| string.var == var);
        let stretched = |shown: Range| values.column(var).fold(shown, |all, (_, value)| all.hull(Range::point(value)));
        let Some(Extent { bounds, firm, drafted, .. }) = self.extents.iter().find(|extent| extent.var == var) else {
            let Range { lo, hi } = stretched(string.filter(|string| !string.is_counted)?.lengths);
            return Some(format!("{lo} <= {term} <= {hi}"));
        };
        let seen = if bounds.seen.is_empty() { *drafted } else { bounds.seen };
        let lo = if is_finite(firm.lo) { firm.lo } else { seen.lo };
        let hi = if is_finite(firm.hi) { firm.hi } else { seen.hi };
        let range = stretched(Range::new(lo, hi));
        let is_limited = !is_finite(firm.hi) && likely.iter().any(|claim| claim.limits(var));
        let [lo, hi] = [range.lo, range.hi].map(|value| bounds.show(value));
        Some(match (bounds.lower.is_guess(), bounds.upper.is_guess() && !is_limited) {
            (true, true) => format!("{lo} <= {term} <= {hi}"),
            (true, false) => format!("{lo} <= {term}"),
            (false, true) => format!("{term} <= {hi}"),
            (false, false) => {
                let least = Some(range_of(&self.known, var).lo).filter(|&least| is_finite(least));
                format!("{} <= {term}", least.map_or(lo, |least| bounds.show(least)))
            }
        })
    }
}
