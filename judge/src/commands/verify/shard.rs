//! The results of `verify`, in a form that shards can save.
//!
//! Unit `n` of a problem is submission `n` on all the cases. Unit 0 also has the data and the problem's own programs.

use super::checks;
use super::observations::Observations;
use crate::engine::{Engine, ProblemContext};
use crate::error::Error;
use crate::judging::scoring::NO_GRADER;
use crate::model::{Finding, ListedProblem, Problem, Report, Severity, Workflow};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Serialize, Deserialize)]
pub struct Work {
    /// An earlier release's shard has none, and must get as far as the message about its version.
    #[serde(default)]
    pub(super) lineup: Vec<ListedProblem>,
    pub(super) unreadable: Vec<Finding>,
    /// Whether this machine could build one program of each kind.
    pub(super) toolchains: BTreeMap<String, bool>,
    /// One for each problem that could be read, unless this shard has nothing of it.
    pub(super) parts: Vec<Option<Part>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Part {
    Complete(Box<Report>),
    /// The checks need what other shards have observed.
    Partial(Box<(Problem, Observations)>),
}

impl Work {
    pub(super) fn into_report(self) -> Report {
        let mut all = Report { lineup: self.lineup, ..Report::new(Workflow::Verify) };
        for part in self.parts.into_iter().flatten() {
            let report = match part {
                Part::Complete(report) => *report,
                Part::Partial(partial) => checks::run(&partial.0, &partial.1, NO_GRADER),
            };
            all.problems.extend(report.problems);
            all.runs.extend(report.runs);
            all.findings.extend(report.findings);
            all.not_checked.extend(report.not_checked);
            all.bounds.extend(report.bounds);
            all.validated += report.validated;
        }
        all.findings.extend(self.unreadable);
        all
    }

    /// Without the notes, because some, such as the one on the time limit, are about all the submissions.
    pub(super) fn shard_report(&self) -> Report {
        let mut report = self.clone().into_report();
        report.findings.retain(|finding| finding.severity != Severity::Note);
        report
    }
}

/// `shards` are in order, and have the same fingerprints.
pub fn merge(shards: Vec<Work>) -> Result<Report, String> {
    let mut shards = shards.into_iter();
    let mut whole = shards.next().ok_or("there are no shards")?;
    for shard in shards {
        if let Some((name, _)) =
            whole.toolchains.iter().find(|(name, built)| shard.toolchains.get(*name) != Some(built))
        {
            return Err(format!("only some of the shards could build {name}; give all machines the same toolchains"));
        }
        for (part, other) in whole.parts.iter_mut().zip(shard.parts) {
            *part = [part.take(), other].into_iter().flatten().reduce(combine);
        }
    }
    for part in &whole.parts {
        match part {
            None => return Err("no shard has one of the problems".to_owned()),
            Some(Part::Partial(partial)) if !partial.1.is_complete() => {
                return Err(format!("no shard has judged some of the submissions of {}", partial.0.name));
            }
            _ => {}
        }
    }
    Ok(whole.into_report())
}

fn combine(a: Part, b: Part) -> Part {
    match (a, b) {
        (Part::Partial(a), Part::Partial(b)) => {
            let (mut kept, other) = if b.1.data.is_some() { (b, a) } else { (a, b) };
            kept.1.postponed.extend(other.1.postponed);
            for (run, other) in kept.1.runs.iter_mut().zip(other.1.runs).filter(|(run, _)| run.is_none()) {
                *run = other;
            }
            Part::Partial(kept)
        }
        (complete @ Part::Complete(_), _) | (_, complete) => complete,
    }
}

/// For each kind of source file among the problems' programs, whether this machine has its toolchain.
pub(super) fn toolchains(engine: &Engine, contexts: &[ProblemContext<'_>]) -> Result<BTreeMap<String, bool>, Error> {
    let mut kinds = BTreeMap::new();
    for context in contexts {
        let Problem { programs, kind, .. } = context.problem;
        let solutions = programs.submissions.iter().map(|it| &it.source).chain(&programs.reference);
        let tools = programs.validators.iter().map(|it| &it.source).chain(kind.programs().map(|it| &it.source));
        for (source, is_solution) in solutions.map(|it| (it, true)).chain(tools.map(|it| (it, false))) {
            let extension = source.name.rsplit('.').next().unwrap_or_default();
            kinds.entry((extension, &source.language)).or_insert((context, source, is_solution));
        }
    }
    let kinds: Vec<_> = kinds.into_values().collect();
    let found = engine.each(kinds.len(), |at| {
        let (context, source, is_solution) = kinds[at];
        let build = if is_solution { context.build_solution(source) } else { context.build_tool(source) }?;
        let has_toolchain = build.err().is_none_or(|error| error.is_compile_error());
        Ok::<_, Error>((format!("{} of {}", source.name, context.problem.name), has_toolchain))
    });
    Ok(found?.into_iter().collect())
}
