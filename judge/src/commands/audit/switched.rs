//! Builds many mutants as one program, and decides whether that program can stand in for their own builds.

use crate::exec::compile::{Build, BuildError, Program};
use crate::model::{CaseResult, Limits};
use crate::mutation::sites;
use crate::mutation::{Change, Syntax};
use crate::mutation::{Schema, VARIABLE, within_budget};
use std::sync::Arc;

/// Fewer mutants are not worth a build and a run on all the data.
const MIN_MUTANTS: usize = 4;
const MAX_BUILDS: usize = 12;

pub struct Switched {
    program: Arc<Program>,
    changes: Vec<Change>,
}

impl Switched {
    /// The program with no mutant on.
    pub fn original(&self) -> Arc<Program> {
        self.numbered(0)
    }

    pub fn mutants(&self) -> impl Iterator<Item = (Change, Arc<Program>)> {
        self.changes.iter().zip(1..).map(|(change, number)| (change.clone(), self.numbered(number)))
    }

    fn numbered(&self, number: usize) -> Arc<Program> {
        Arc::new(self.program.with_variable(VARIABLE, &number.to_string()))
    }
}

/// Usually gives one program. A build that fails is tried again without the mutants that its errors point to, or in
/// two halves if they point to none. `compile` gives `None` when time has run out.
pub fn build<E>(
    syntax: Syntax,
    source: &str,
    changes: &[Change],
    mut compile: impl FnMut(&str) -> Result<Option<Build>, E>,
) -> Result<Vec<Switched>, E> {
    let mutants = within_budget(syntax, source, sites(syntax, source, changes));
    let builds = (mutants.len() / MIN_MUTANTS).min(MAX_BUILDS);
    let (mut waiting, mut built) = (vec![mutants], Vec::new());
    for _ in 0..builds {
        // The largest is next, so that the last builds are not spent on finding one bad mutant.
        waiting.sort_by_key(Vec::len);
        let Some(mutants) = waiting.pop().filter(|mutants| mutants.len() >= MIN_MUTANTS) else { break };
        let schema = Schema::new(syntax, source, mutants);
        match compile(&schema.text)? {
            Some(Ok(program)) => {
                built.push(Switched {
                    program,
                    changes: schema.mutants.iter().map(|&(change, _)| change.clone()).collect(),
                });
            }
            Some(Err(BuildError::Rejected(message))) => {
                let mut rest = schema.unblamed(&message);
                if rest.len() == schema.mutants.len() {
                    waiting.push(rest.split_off(rest.len() / 2));
                }
                waiting.push(rest);
            }
            Some(Err(_)) | None => break,
        }
    }
    Ok(built)
}

pub fn is_near_limit(runs: &[CaseResult], limits: Limits) -> bool {
    runs.iter().any(|run| run.cpu_ms > limits.time.as_secs_f64() * 1000.0 / 2.0)
}

/// Whether the switches could push a mutant over a limit, judging by the runs with no mutant on.
pub fn is_too_costly(original: &[CaseResult], switched: &[CaseResult], limits: Limits) -> bool {
    let peaks = |of: fn(&CaseResult) -> f64| [original, switched].map(|runs| runs.iter().map(of).fold(0.0, f64::max));
    let has_grown = |[before, after]: [f64; 2], limit: f64| after > 1.5 * before && after > limit / 10.0;
    is_near_limit(switched, limits)
        || has_grown(peaks(|run| run.cpu_ms), limits.time.as_secs_f64() * 1000.0)
        || has_grown(peaks(|run| run.memory_kib as f64 * 1024.0), limits.memory as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn overhead_matters_only_on_the_way_to_a_limit() {
        let limits = Limits { time: Duration::from_secs(1), memory: 100 << 20, ..Limits::BUILD };
        let runs = |(cpu_ms, mib): (f64, u64)| [CaseResult { cpu_ms, memory_kib: mib << 10, ..CaseResult::default() }];
        for (original, switched, expected) in [
            ((1.0, 1), (50.0, 5), false),
            ((300.0, 80), (400.0, 80), false),
            ((100.0, 1), (200.0, 1), true),
            ((550.0, 1), (560.0, 1), true),
            ((1.0, 20), (1.0, 40), true),
        ] {
            assert_eq!(is_too_costly(&runs(original), &runs(switched), limits), expected, "{switched:?}");
        }
    }

    #[test]
    fn a_compiler_that_rejects_everything_is_not_asked_for_long() {
        let source = format!("void f() {{ {} }}", "x = 1 + y;".repeat(100));
        let (changes, mut builds) = (crate::mutation::changes(Syntax::C, &source), 0);
        let reject = |_: &str| {
            builds += 1;
            Ok::<_, ()>(Some(Err(BuildError::Rejected("no".into()))))
        };
        assert!(build(Syntax::C, &source, &changes, reject).unwrap().is_empty());
        assert_eq!(builds, MAX_BUILDS);
    }
}
