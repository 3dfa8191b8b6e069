//! What the commands `stress` and `audit` share: their options, the loop over problems, and the files that they write.
//! The search itself is in `crate::search`.

mod destination;
mod found;
mod spec_advice;

pub use destination::Destination;

use super::named::NamedProgram;
use super::session::{OnRead, Session};
use crate::engine::{ProblemContext, time_limit};
use crate::error::{Error, IoContext};
use crate::formats::{Location, case_prefix};
use crate::model::{DraftedSpec, Limits, NotChecked, Report, Source, StatementReading, Workflow};
use crate::search::{InputSpace, Jury, SearchError};
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub struct Options {
    pub against: Option<PathBuf>,
    /// They replace the problem's own argument lists.
    pub generator_args: Vec<String>,
    /// The constraints of `--where`.
    pub where_texts: Vec<String>,
    pub seed: u64,
    pub duration: Option<Duration>,
    pub save: Option<PathBuf>,
}

/// What a command needs to search one problem.
pub struct Assignment<'a> {
    pub context: &'a ProblemContext<'a>,
    pub trusted: Option<Source>,
    pub limits: Limits,
    pub options: &'a Options,
    /// The problem's share of the command's time ends here.
    pub deadline: Instant,
    pub destination: Destination<'a>,
    /// Tells the user how to replace a guessed format with a spec.
    spec_advice: String,
}

impl Assignment<'_> {
    pub fn open_jury(&self) -> Result<Jury<'_>, SearchError> {
        Jury::open(self.context, self.trusted.as_ref(), self.limits, &self.destination.subtask_settings())
    }

    /// The draft of a search, if it has one, as the report shows it.
    pub fn drafted(&self, space: &InputSpace) -> Option<DraftedSpec> {
        let draft = space.draft()?;
        let statement = space.statement.as_ref().map(|path| StatementReading {
            file: path.strip_prefix(".").unwrap_or(path).display().to_string(),
            facts: draft.facts as u64,
            dropped: draft.dropped.clone(),
            gaps: draft.gaps.clone(),
        });
        Some(DraftedSpec {
            text: draft.text.clone(),
            statement,
            where_texts: space.where_texts.to_vec(),
            cases: space.cases.len() as u64,
            is_validated: space.is_validated(),
            is_from_generator: false,
            advice: self.spec_advice.clone(),
        })
    }
}

/// Calls `search` on each problem, with an equal share of the time that is left. By default that is `time_each`.
pub(super) fn search_each(
    mut session: Session<'_>,
    locations: &[Location],
    options: &Options,
    workflow: Workflow,
    time_each: Duration,
    on_read: OnRead<'_>,
    search: impl Fn(&Assignment<'_>, &mut Report) -> Result<(), SearchError>,
) -> Result<Report, Error> {
    let against = options.against.as_deref().map(|path| NamedProgram::path(path, None)).transpose()?;
    on_read(locations.iter().map(|location| location.path.clone()).chain(options.against.clone()).collect());
    let loaded = session.load(locations)?;
    on_read(loaded.paths());
    if let Some(folder) = &options.save {
        std::fs::create_dir_all(folder).context(|| format!("make the folder {} for --save", folder.display()))?;
    }
    let engine = session.engine(&loaded.problems)?;
    let problems = loaded.selected(session.setup);
    let count = problems.len() as u32;
    let end = session.started + options.duration.unwrap_or(time_each * count);

    // In a folder with the cases of several problems, only the source tells which problem is meant.
    let is_shared = loaded.choices.iter().any(|choice| !choice.left_out.is_empty() || !choice.saved.is_empty());
    let telling_source = locations.first().and_then(|location| location.focus.source.as_deref()).filter(|_| is_shared);
    let label = telling_source.map(case_prefix).unwrap_or_default();

    let mut report = Report::new(workflow);
    let mut failed: Vec<(&String, Error)> =
        loaded.unreadable.iter().map(|(name, why)| (name, why.clone().into())).collect();
    for (problem, problems_left) in problems.into_iter().zip((1..=count).rev()) {
        let context = ProblemContext::new(&engine, problem, false);
        let deadline = Instant::now() + (end - Instant::now()) / problems_left;
        let mut search_problem = || {
            let (limits, derivation) = time_limit::determine(&context)?;
            report.findings.extend(problem.findings.iter().cloned().chain(derivation));
            let trusted =
                against.as_ref().map(|named| named.source_for(problem)).or(problem.programs.reference.clone());
            let save =
                options.save.as_ref().map(|folder| if count > 1 { folder.join(&problem.name) } else { folder.clone() });
            let destination = Destination::new(&context, save, label.clone(), &mut report.notes)?;
            report.notes.extend(spec_advice::about_guesses(problem));
            let spec_advice = spec_advice::for_problem(problem, session.setup, telling_source);
            let assignment =
                Assignment { context: &context, trusted, limits, options, deadline, destination, spec_advice };
            search(&assignment, &mut report)
        };
        match search_problem() {
            Ok(()) => {}
            Err(SearchError::Stopped(finding)) => report.findings.push(*finding),
            Err(SearchError::Judge(error)) => failed.push((&problem.name, error)),
        }
    }
    on_read(Vec::from_iter(engine.compiler.files_read()));
    engine.check_cancelled()?;
    if let Some((_, error)) = failed.pop_if(|_| locations.len() == 1) {
        return Err(error);
    }
    report.not_checked.extend(failed.iter().map(|(problem, why)| NotChecked::whole_problem(problem, why)));
    Ok(session.finish(&engine, report))
}
