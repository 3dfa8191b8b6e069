//! What `stress` and `audit` share: their options, the loop over problems, and the search for inputs.

mod answers;
mod destination;
mod family;
mod format;
mod found;
mod generator;
mod points;
mod searcher;
mod trusted;

pub use answers::AnswerKind;
pub use destination::Destination;
pub use format::{Basis, Format, Goal, Reach};
pub use found::{SMALL, answer_of, input_of};
pub use generator::{Generated, Generator, Request, SeedFault};
pub use points::shortfall;
pub use searcher::{CLEARLY_LATE, Search, SearchError};
pub use trusted::{TimeBudget, Unsolved};

use super::named::NamedProgram;
use super::session::Session;
use crate::engine::{ProblemContext, time_limit};
use crate::error::{Error, IoContext};
use crate::formats::{Location, case_prefix};
use crate::model::{Limits, NotChecked, Report, Source, Workflow};
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub struct Options {
    pub against: Option<PathBuf>,
    /// They replace the problem's own argument lists.
    pub generator_args: Vec<String>,
    pub seed: u64,
    pub duration: Option<Duration>,
    pub save: Option<PathBuf>,
}

/// The search of one problem.
pub struct Plan<'a> {
    pub context: &'a ProblemContext<'a>,
    pub trusted: Option<Source>,
    pub limits: Limits,
    pub options: &'a Options,
    /// Its share of the command's time ends here.
    pub deadline: Instant,
    pub destination: Destination<'a>,
}

impl Plan<'_> {
    pub fn open(&self) -> Result<Search<'_>, SearchError> {
        Search::open(self.context, self.trusted.as_ref(), self.limits, self.destination.settings())
    }
}

/// Gives each problem an equal share of the time that is left. By default that is `time_each`.
pub(super) fn search_each(
    mut session: Session<'_>,
    locations: &[Location],
    options: &Options,
    (workflow, time_each): (Workflow, Duration),
    search: impl Fn(&Plan<'_>, &mut Report) -> Result<(), SearchError>,
) -> Result<Report, Error> {
    let against = options.against.as_deref().map(|path| NamedProgram::path(path, None)).transpose()?;
    let loaded = session.load(locations)?;
    if let Some(folder) = &options.save {
        std::fs::create_dir_all(folder).context(|| format!("make the folder {} for --save", folder.display()))?;
    }
    let (engine, problems) = (session.engine(&loaded.problems)?, loaded.selected(session.setup));
    let count = problems.len() as u32;
    let end = session.started + options.duration.unwrap_or(time_each * count);

    let is_shared = loaded.choices.iter().any(|choice| !choice.left_out.is_empty() || !choice.saved.is_empty());
    let source = locations.first().and_then(|it| it.focus.source.as_deref()).filter(|_| is_shared);
    let label = source.map(case_prefix).unwrap_or_default();
    let mut report = Report::new(workflow);
    let mut failed: Vec<(&String, Error)> =
        loaded.unreadable.iter().map(|(name, why)| (name, why.clone().into())).collect();
    for (problem, left) in problems.into_iter().zip((1..=count).rev()) {
        let context = ProblemContext::new(&engine, problem, false);
        let deadline = Instant::now() + (end - Instant::now()) / left;
        let outcome = time_limit::determine(&context).map_err(SearchError::from).and_then(|(limits, derivation)| {
            report.findings.extend(problem.findings.iter().cloned().chain(derivation));
            let trusted = against.as_ref().map(|it| it.source_for(problem)).or(problem.programs.reference.clone());
            let save = options.save.as_ref().map(|it| if count > 1 { it.join(&problem.name) } else { it.clone() });
            let destination = Destination::new(&context, save, label.clone(), &mut report.notes)?;
            search(&Plan { context: &context, trusted, limits, options, deadline, destination }, &mut report)
        });
        match outcome {
            Ok(()) => {}
            Err(SearchError::Stopped(finding)) => report.findings.push(*finding),
            Err(SearchError::Judge(error)) => failed.push((&problem.name, error)),
        }
    }
    engine.check_cancelled()?;
    if let Some((_, error)) = failed.pop_if(|_| locations.len() == 1) {
        return Err(error);
    }
    report.not_checked.extend(failed.iter().map(|(problem, why)| NotChecked::whole_problem(problem, why)));
    Ok(session.finish(&engine, report))
}
