//! Builds many mutants as one program, and decides whether that program can stand in for their own builds.

use crate::exec::compile::{Build, BuildError, Program};
use crate::model::{CaseResult, Limits};
use crate::mutation::{Change, Schema, Syntax, VARIABLE, switchable_mutants};
use std::sync::Arc;

/// Fewer mutants than this are not worth a shared build and its extra run on all the data.
const MIN_MUTANTS: usize = 4;
const MAX_BUILDS: usize = 12;

/// One build that runs as any of several mutants.
pub struct Switched {
    program: Arc<Program>,
    /// The change of the mutant numbered 1 comes first.
    changes: Vec<Change>,
}

impl Switched {
    /// The program with no mutant switched on.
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

/// Builds as many of `changes` as possible into shared programs, and usually into one. A build that fails is tried again
/// without the mutants that its errors point to, or in two halves if they point to none. `compile` returns `None` when
/// time has run out.
pub fn build<E>(
    syntax: Syntax,
    source: &str,
    changes: &[Change],
    mut compile: impl FnMut(&str) -> Result<Option<Build>, E>,
) -> Result<Vec<Switched>, E> {
    let mutants = switchable_mutants(syntax, source, changes);
    let max_builds = (mutants.len() / MIN_MUTANTS).min(MAX_BUILDS);
    let mut batches = vec![mutants];
    let mut built = Vec::new();
    for _ in 0..max_builds {
        // The largest batch is next, so that the last builds are not spent on finding one bad mutant.
        batches.sort_by_key(Vec::len);
        let Some(batch) = batches.pop().filter(|batch| batch.len() >= MIN_MUTANTS) else { break };
        let schema = Schema::new(syntax, source, batch);
        match compile(&schema.text)? {
            Some(Ok(program)) => {
                let changes = schema.mutants.iter().map(|mutant| mutant.change.clone()).collect();
                built.push(Switched { program, changes });
            }
            Some(Err(BuildError::Rejected(message))) => {
                let mut unblamed = schema.unblamed(&message);
                if unblamed.len() == schema.mutants.len() {
                    let second_half = unblamed.split_off(unblamed.len() / 2);
                    batches.push(second_half);
                }
                batches.push(unblamed);
            }
            Some(Err(_)) | None => break,
        }
    }
    Ok(built)
}

/// Whether a run took more than half of the time limit.
pub fn is_near_limit(runs: &[CaseResult], limits: Limits) -> bool {
    peak_seconds(runs) > limits.time.as_secs_f64() / 2.0
}

/// Whether the switches could push a mutant over a limit. `original` has the runs of the solution's own build, and
/// `switched` has those of the shared build with no mutant switched on.
pub fn is_too_costly(original: &[CaseResult], switched: &[CaseResult], limits: Limits) -> bool {
    is_near_limit(switched, limits)
        || grows_towards_limit(peak_seconds(original), peak_seconds(switched), limits.time.as_secs_f64())
        || grows_towards_limit(peak_bytes(original), peak_bytes(switched), limits.memory as f64)
}

/// Whether the use of time or memory has grown by half, to more than a tenth of its limit.
fn grows_towards_limit(before: f64, after: f64, limit: f64) -> bool {
    after > 1.5 * before && after > limit / 10.0
}

fn peak_seconds(runs: &[CaseResult]) -> f64 {
    runs.iter().map(|run| run.cpu_ms / 1000.0).fold(0.0, f64::max)
}

fn peak_bytes(runs: &[CaseResult]) -> f64 {
    runs.iter().map(|run| run.memory_kib as f64 * 1024.0).fold(0.0, f64::max)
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
