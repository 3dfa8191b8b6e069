//! Makes a failing input as small as it can be.

use super::tester::{Found, Tester};
use crate::commands::search::{CLEARLY_LATE, SearchError, input_of};
use crate::inputs::draft::Draft;
use crate::inputs::{Budget, Guide};
use crate::model::{CaseResult, DraftedSpec, Verdict};
use std::sync::Arc;
use std::time::Duration;

/// Says why, if the input may not be as small as it can be. Sets `drafted` if it had to guess the format for this.
pub fn shrink(
    tester: &Tester,
    found: &mut Found,
    drafted: &mut Option<DraftedSpec>,
) -> Result<Option<String>, SearchError> {
    let (search, input) = (tester.search, input_of(&found.case).clone());
    let guide = tester.format.guide(Some(&input)).or_else(|| guide_from_examples(tester, &input, drafted));
    let Some(guide) = guide else {
        let why = "it is the smallest failing input that the generator gave; its format could not be guessed, so name \
                   a --validator or write an input spec";
        return Ok(Some(why.into()));
    };
    let (verdict, time_budget, limit) =
        (found.result.verdict, found.time_budget, search.limits_of(tester.program).time);
    let (is_slow, late) = (verdict == Verdict::TimeLimit, limit.mul_f64(CLEARLY_LATE));
    // Shrinking a slow run would otherwise end just at the limit, where the next run might pass.
    let is_borderline = |result: &CaseResult| is_slow && (limit..late).contains(&result.cpu());
    let last_start =
        if is_slow { tester.deadline.checked_sub(late).unwrap_or(tester.deadline) } else { tester.deadline };
    let budget = Budget { deadline: last_start, lowering_time: Duration::MAX };
    // Without a checker or an interactor, a trusted output is the answer itself and needs no second run.
    let (has_checker, needs_answer) = (!search.problem.kind.is_compared(), found.case.answer.is_some());
    let (smaller, finished) = search.shrink(&input, &guide, budget, |input| {
        // The guide keeps only the rules that a spec can state, and balanced brackets are not among them.
        if tester.format.departure(input).distance > found.departure.distance {
            return Ok(None);
        }
        let (case, unsolved) = search.solve(input, time_budget)?;
        if (needs_answer && unsolved.is_some()) || !tester.is_evidence(&case, unsolved.as_ref()) {
            return Ok(None);
        }
        let result = search.judge(tester.program, &case)?;
        let recurs = result.verdict == verdict
            && !is_borderline(&result)
            && (!has_checker || search.judge_trusted(&case)?.is_none_or(|it| it.verdict == Verdict::Accepted));
        Ok(recurs.then_some((case, result)))
    })?;
    if let Some(smaller) = smaller {
        (found.case, found.result) = smaller;
        found.departure = tester.format.departure(input_of(&found.case));
    }
    Ok((!finished).then(|| "the time ran out while shrinking; search again with a longer --duration".into()))
}

/// With only a generator, its inputs and the problem's cases are the samples.
fn guide_from_examples(tester: &Tester, input: &Arc<[u8]>, drafted: &mut Option<DraftedSpec>) -> Option<Guide> {
    let mut examples = tester.generator.examples();
    examples.extend(tester.format.cases.iter().map(|(_, input)| input).chain([input]).cloned());
    examples.sort();
    examples.dedup();
    let guess = Draft::from_samples(&Vec::from_iter(examples.iter().map(|it| &it[..])), &[])?;
    *drafted = Some(DraftedSpec {
        text: guess.text.clone(),
        cases: examples.len() as u64,
        is_validated: false,
        is_from_generator: true,
    });
    Some(Guide::exact(guess.around(input)))
}
