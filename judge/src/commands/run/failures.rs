//! The cases that each program failed when it last ran them, for `--failed`. They are kept in the cache.

use crate::exec::cache::{Cache, Digest, Key};
use crate::model::{Run, Source, Verdict};
use std::collections::BTreeSet;
use std::path::Path;

pub struct Failures(pub Option<Cache>);

impl Failures {
    /// `program` is `None` for the problem's reference.
    pub fn of(&self, problem: &Path, program: Option<&Source>) -> BTreeSet<String> {
        let stored = self.0.as_ref().and_then(|cache| cache.get_value(&key(problem, program)));
        stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// A case that did not run keeps its earlier result.
    pub fn record(&self, problem: &Path, program: Option<&Source>, run: &Run) {
        let before = self.of(problem, program);
        let mut failed = before.clone();
        for case in run.cases.iter().filter(|case| case.verdict != Verdict::Skipped) {
            _ = if case.verdict.is_failure() { failed.insert(case.name.clone()) } else { failed.remove(&case.name) };
        }
        if let (Some(cache), Ok(bytes), true) = (&self.0, serde_json::to_vec(&failed), failed != before) {
            cache.put_value(&key(problem, program), &bytes);
        }
    }
}

fn key(problem: &Path, program: Option<&Source>) -> Digest {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    Key::new("failures").value(&(real(problem), program.map(|it| (real(&it.path()), &it.entry)))).digest()
}
