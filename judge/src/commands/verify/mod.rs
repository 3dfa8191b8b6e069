//! `judge verify`: checks each problem's data, validators, checker and labelled submissions.
//!
//! `verifier` runs the programs and collects `Observations`. `checks` turns those into findings, and runs nothing.

mod agreement;
mod attachments;
mod boundary;
mod checks;
mod coverage;
mod damage;
mod followup;
mod freshness;
mod inspection;
mod observations;
mod probes;
mod promises;
mod schedule;
mod shard;
mod solutions;
mod spec;
mod stopping;
mod verifier;

pub use shard::merge;

use super::Share;
use super::named::unlabelled_reference;
use super::session::{Session, Setup};
use super::shard::{Fingerprints, assign};
use crate::engine::{Engine, ProblemContext};
use crate::error::Error;
use crate::formats::{self, LabelScope};
use crate::model::{Code, Expectation, ListedProblem, Problem, Report, Submission, Workflow};
use schedule::Task;
use shard::Work;

#[derive(Clone, Copy)]
pub struct Options {
    pub share: Option<Share>,
    pub strict: bool,
    /// Skip the cases that would otherwise run last.
    pub quick: bool,
}

/// Unless this is a shard, `on_problem` gets each problem's report as soon as it is known. If cases were postponed, it gets
/// another when they have run.
pub fn verify(setup: &Setup, options: Options, on_problem: &mut dyn FnMut(&Report)) -> Result<Report, Error> {
    let Options { share, strict, quick } = options;
    let mut session = Session::open(setup)?;
    let mut locations = session.locate(&[])?;
    let lineup = formats::lineup::listed_problems(&locations);
    locations.sort_by_key(|location| ListedProblem::place_of(&location.name, &lineup));
    let loaded = session.load(&locations)?;
    let problems = loaded.selected(setup);
    let engine = session.engine(&loaded.problems)?;
    // Files are judged as clean text, so that the way one was saved is one finding and hides no other.
    let contexts: Vec<_> = problems.iter().map(|problem| ProblemContext::new(&engine, problem, false)).collect();
    let unreadable: Vec<_> =
        loaded.unreadable.iter().map(|(name, error)| error.finding(Code::UnreadableProblem, name)).collect();
    let mut on_problem = |report: &Report| {
        if share.is_none() {
            on_problem(&Report { lineup: lineup.clone(), ..report.clone() });
        }
    };
    on_problem(&Report { findings: unreadable.clone(), ..Report::new(Workflow::Verify) });
    let parts = schedule::verify_all(&engine, &tasks(&contexts, share), quick, &mut on_problem)?;
    let mut work = Work { lineup, unreadable, toolchains: Default::default(), parts };
    let Some(share) = share else { return Ok(session.finish(&engine, work.into_report())) };

    let mut fingerprints =
        Fingerprints::new(&[("--strict", strict), ("--quick", quick)], locations.len(), problems.len());
    contexts.iter().try_for_each(|context| fingerprints.add_verification(context))?;
    work.toolchains = shard::toolchains(&engine, &contexts)?;
    Ok(session.finish(&engine, share.mark(work.shard_report(), fingerprints, &work)?))
}

/// For a command that has loaded the problems itself.
pub fn verify_problems(engine: &Engine, contexts: &[ProblemContext<'_>]) -> Result<Report, Error> {
    let parts = schedule::verify_all(engine, &tasks(contexts, None), false, &mut |_| {})?;
    Ok(Work { lineup: Vec::new(), unreadable: Vec::new(), toolchains: Default::default(), parts }.into_report())
}

fn tasks<'a>(contexts: &'a [ProblemContext<'a>], share: Option<Share>) -> Vec<Task<'a>> {
    let problems: Vec<_> = contexts.iter().map(|context| context.problem).collect();
    let task = |(context, assignment): (&'a ProblemContext<'a>, _)| Task {
        context,
        assignment,
        submissions: with_reference(context.problem),
    };
    contexts.iter().zip(assign(share, &problems)).map(task).collect()
}

/// The labelled submissions. The reference counts as an accepted one.
pub fn with_reference(problem: &Problem) -> Vec<Submission> {
    let mut submissions = problem.programs.submissions.clone();
    if let Some(source) = unlabelled_reference(problem).cloned() {
        let rule = formats::requirement("accepted", LabelScope::Overall);
        let expectation = Expectation { label: "reference".into(), requirements: vec![rule] };
        submissions.insert(0, Submission { source, expectation });
    }
    submissions
}
