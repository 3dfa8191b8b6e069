//! `judge run --input -` where nothing can judge the output: the program runs while the user types.

use super::named::NamedProgram;
use super::session::{Session, Setup};
use crate::engine::{CaseSet, ProblemContext, Purpose, SubmissionRun, time_limit};
use crate::error::Error;
use crate::judging::case::{Player, RunLimits};
use crate::model::{MIB, Problem, Report, Workflow};

/// How much of standard error is shown.
const IN_FULL_BYTES: usize = MIB as usize;

/// `player_for` gets whether the problem is interactive, and may decline. `None` if the input has to be read first.
pub fn play<P: Player>(
    setup: &Setup,
    program: &NamedProgram,
    debug: bool,
    player_for: impl FnOnce(bool) -> Option<P>,
) -> Result<Option<Report>, Error> {
    let mut session = Session::open(setup)?;
    // The ordinary way reports what is wrong with the problem, and needs less of it.
    let Ok((problem, _)) = session.load_one(Some(program)) else { return Ok(None) };
    let Some(mut player) = can_be_played(&problem).then(|| player_for(problem.lacks_interactor())).flatten() else {
        return Ok(None);
    };
    let engine = session.engine(std::slice::from_ref(&problem))?;
    engine.compiler.defer_precompiling();
    let (context, source) = (ProblemContext::new(&engine, &problem, false), program.source_for(&problem));
    let cases = CaseSet::selected(&context)?;
    let submission = SubmissionRun::new(&cases, &source, if debug { Purpose::Debug } else { Purpose::Named });
    let limits = submission.limits(time_limit::determine(&context)?.0);
    let played =
        submission.converse(RunLimits { in_full: Some(IN_FULL_BYTES), ..RunLimits::new(limits) }, &mut player)?;
    let mut run = submission.run(Vec::new(), limits)?;
    if let Some((result, case)) = played {
        (run.verdict, run.cases) = (result.verdict, vec![result]);
        run.warnings = submission.store()?.map(|store| store.program.warnings.clone()).unwrap_or_default();
        if submission.crash_to_diagnose(&run)?.is_some() {
            submission.diagnose_crash(&case, limits)?.into_iter().for_each(|report| report.explain(&mut run.cases[0]));
        }
    }
    Ok(Some(session.finish(&engine, Report { runs: vec![run], output_only: true, ..Report::new(Workflow::Run) })))
}

fn can_be_played(problem: &Problem) -> bool {
    let has_named_files = problem.io.input.is_some() || problem.io.output.is_some();
    let has_judge =
        !problem.kind.is_compared() || (problem.programs.reference.is_some() && !problem.lacks_interactor());
    !has_named_files && !has_judge && problem.paths.beside.is_some()
}
