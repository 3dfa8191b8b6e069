//! Finds the layout and the names of an input that has no spec.

use super::survey::{Obstacle, ValidCases};
use crate::error::Error;
use crate::inputs::Spec;
use crate::inputs::draft::Draft;
use crate::inputs::statement::Document;

/// No larger case is drafted from, since a draft also looks for relations that are of no use here.
const MAX_DRAFTED_BYTES: u64 = 256 * 1024;
const MAX_SAMPLES: usize = 8;
const MAX_DRAFTS: usize = 4;

/// Calls `attempt` with a spec that has no constraints, drafted from the samples. A case that does not fit joins them
/// for another attempt. `None` if no layout was found that fits every case.
pub fn with_drafted<T>(
    valid: &ValidCases<'_>,
    document: &Document,
    attempt: impl Fn(&Spec) -> Result<Result<T, Obstacle>, Error>,
) -> Result<Option<T>, Error> {
    let small: Vec<_> = valid.up_to(MAX_DRAFTED_BYTES).collect();
    let mut chosen: Vec<_> = small.iter().copied().filter(|&case| valid.is_sample(case)).take(MAX_SAMPLES).collect();
    if chosen.is_empty() {
        chosen.extend(small.iter().take(MAX_SAMPLES));
    }
    for _ in 0..MAX_DRAFTS {
        let inputs: Vec<_> = chosen.iter().map(|&case| valid.input(case)).collect::<Result<_, _>>()?;
        let inputs: Vec<_> = inputs.iter().map(Vec::as_slice).collect();
        let Some(draft) = Draft::from_samples(&inputs, Some(document)) else { break };
        match attempt(&Spec { constraints: Vec::new(), ..draft.layout().clone() })? {
            Ok(result) => return Ok(Some(result)),
            Err(Obstacle::Misfit(case)) if small.contains(&case) && !chosen.contains(&case) => chosen.push(case),
            Err(_) => break,
        }
    }
    Ok(None)
}
