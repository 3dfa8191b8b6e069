//! `--slowest`: searches for the input on which a program takes longest.

use super::tester::{Found, Tester};
use crate::commands::search::{AnswerKind, Request, SearchError, TimeBudget, input_of};
use crate::model::{Event, show_duration};
use std::sync::Mutex;

/// Larger inputs take too long to edit.
const MAX_EDITED_BYTES: usize = 4 << 20;

/// It ends at the first crash or timeout.
pub fn search(tester: &Tester) -> Result<Option<Found>, SearchError> {
    let (Tester { search, generator, program, .. }, slowest) = (tester, Mutex::new(None::<Found>));
    let rank = |found: &Found| (found.result.verdict.is_failure(), found.result.cpu());
    search.engine.each(search.engine.jobs(), |_| {
        while !slowest.lock().unwrap().as_ref().is_some_and(|it| it.result.verdict.is_failure()) {
            let Some(generated) = generator.next(&Request::until(tester.deadline)).map_err(|(_, error)| error)? else {
                break;
            };
            let case = search.unanswered(&generated.input);
            let result = search.judge(program, &case)?;
            generator.finish(&generated, None);
            tester.note(&generated, false);
            let (found, mut slowest) = (Found::new(generated, case, result), slowest.lock().unwrap());
            if slowest.as_ref().is_none_or(|it| rank(it) < rank(&found)) {
                search.engine.observe(Event::Status(format!("slowest so far: {}", show_duration(found.result.cpu()))));
                if found.generated_bytes <= MAX_EDITED_BYTES {
                    generator.add_parent(AnswerKind::default(), input_of(&found.case));
                }
                *slowest = Some(found);
            }
        }
        Ok::<_, SearchError>(())
    })?;
    let Some(mut found) = slowest.into_inner().unwrap() else { return Ok(None) };
    found.case = search.solve(input_of(&found.case), TimeBudget::Short)?.0;
    // The greatest of many parallel measurements is too high, so the reported one is new.
    if !found.result.verdict.is_failure() {
        found.result = search.judge(program, &found.case)?;
    }
    Ok(Some(found))
}
