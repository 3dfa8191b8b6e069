//! Drafts for a search whose inputs a validator filters. Unlike a draft for the user, they may allow illegal inputs, and
//! it is worse for them to exclude legal ones.

use super::ask::{Asker, Oracle, TRIALS};
use super::assumptions::larger;
use super::sketch::{Basis, Sketch};
use super::{Candidate, accepting, best_candidate, final_text};
use crate::inputs::parse::parse;
use crate::inputs::spec::Spec;
use crate::inputs::statement::Formula;

pub struct Explored {
    pub text: String,
    pub spec: Spec,
    /// Without the restrictions that the validator has not confirmed, if there are any.
    pub wider: Option<Spec>,
}

/// `None` if the cases show no structure.
pub fn explore(cases: &[&[u8]], formulas: &[Formula], oracle: Oracle) -> Option<Explored> {
    let mut is_cut_short = false;
    let mut watched = |input: &[u8]| {
        let verdict = oracle(input);
        is_cut_short = verdict.is_none();
        verdict
    };
    let (Candidate { mut sketch, plain, .. }, accepted) = best_candidate(cases, formulas, Some(&mut watched))?;
    let has_unknown_rule = accepted < Some(TRIALS) && !is_cut_short;
    if has_unknown_rule {
        Asker::new(&mut sketch, &plain, oracle).find_limits_despite_rejections();
    }
    let parsed = |text: &str| parse(text, &Default::default()).ok();
    let wider = Some(widened(&sketch, has_unknown_rule, is_cut_short).text()).filter(|it| *it != sketch.text());
    let text = final_text(sketch, cases)?;
    Some(Explored { spec: parsed(&text)?, text, wider: wider.and_then(|it| parsed(&accepting(it, cases)?)) })
}

/// With `is_signed`, values whose lower bound is still a guess may be negative.
fn widened(sketch: &Sketch, keeps_relations: bool, is_signed: bool) -> Sketch {
    let mut sketch = sketch.clone();
    sketch.relations.retain(|it| keeps_relations || it.basis != Basis::Guess);
    for limits in sketch.limits.iter_mut().filter(|it| !it.is_compound) {
        let is_open = limits.bases.map(|it| matches!(it, Basis::Guess | Basis::Implied));
        let [lo, hi] = larger(limits);
        let may_be_negative = is_signed && !limits.is_size && limits.seen.lo <= 0 && hi > 1;
        let lo = if may_be_negative { -hi } else { lo };
        for (side, far) in [lo, hi].into_iter().enumerate().filter(|&(side, _)| is_open[side]) {
            limits.values[side] = Some(limits.values[side].map_or(far, |it| [it.min(far), it.max(far)][side]));
        }
    }
    sketch.restore_upper_limits();
    sketch
}
