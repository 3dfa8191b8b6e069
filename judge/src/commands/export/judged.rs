//! Reads exported packages back, and verifies them as their target would judge them.

use crate::commands::session::Session;
use crate::commands::verify::verify_problems;
use crate::engine::{Engine, ProblemContext};
use crate::error::Error;
use crate::formats::Location;
use crate::formats::export::{Layout, Target};
use crate::judging::case::{Content, Normalize};
use crate::model::{Code, Data, Finding, Kind, MIB, Problem, Report, Severity, Source, Verdict};

pub struct Judged {
    /// What `verify` says of the packages.
    pub result: Report,
    /// The findings that are about a package as a whole, and not about one of its files.
    pub findings: Vec<Finding>,
}

/// `layouts` are those of the packages at `locations`.
pub fn as_target_would(
    session: &mut Session<'_>,
    locations: &[Location],
    layouts: &[Layout],
    target: &Target,
) -> Result<Judged, Error> {
    let (mut loaded, mut findings) = (session.load(locations)?, Vec::new());
    let engine = session.engine(&loaded.problems)?;
    for problem in &mut loaded.problems {
        let is_own = |(location, _): &(&Location, &Layout)| location.name == problem.name;
        let allows_writing =
            locations.iter().zip(layouts).find(is_own).is_some_and(|(_, layout)| layout.allows_writing);
        target.adapt(&mut problem.conventions, allows_writing);
        findings.extend(use_languages_of(target, problem, &engine)?);
    }
    let contexts: Vec<_> = loaded.problems.iter().map(|problem| ProblemContext::new(&engine, problem, false)).collect();
    let mut result = verify_problems(&engine, &contexts)?;
    result.findings.extend(loaded.unreadable.iter().map(|(name, error)| error.finding(Code::UnreadableProblem, name)));
    for context in contexts.iter().filter(|_| target.checks_failed_runs) {
        findings.extend(failure_after_crash(context, target)?);
    }
    Ok(Judged { result, findings })
}

/// Gives each submission the target's form of its language. The findings name those that keep ours.
fn use_languages_of(target: &Target, problem: &mut Problem, engine: &Engine) -> Result<Vec<Finding>, Error> {
    let (compiler, mut findings) = (&engine.compiler, Vec::new());
    let how = ProblemContext::new(engine, problem, false).build_context(false);
    for source in problem.programs.submissions.iter_mut().map(|submission| &mut submission.source) {
        let Some(own) = compiler.language(source, &how) else { continue };
        let family = compiler.languages().family(&own);
        let keeps_ours = |why: &str, severity| {
            let message = format!("has {}, which was not run as on {}: {why}", source.name, target.title);
            Finding::new(Code::ChangedInExport, &problem.name, "".as_ref(), message).with_severity(severity)
        };
        let Some(on_target) = target.language_for(&family.name).and_then(|name| compiler.languages().named(&name))
        else {
            findings.push(keeps_ours(&format!("{} is not among its usual languages", family.title()), Severity::Note));
            continue;
        };
        if let Err(missing_tool) = compiler.describe(on_target)? {
            findings.push(keeps_ours(&missing_tool.to_string(), Severity::Warning));
            continue;
        }
        let changed =
            Source { language: Some(on_target.name.clone()), language_is_exact: true, version: None, ..source.clone() };
        if problem.programs.reference.as_ref() == Some(source) {
            problem.programs.reference = Some(changed.clone());
        }
        *source = changed;
    }
    Ok(findings)
}

/// The jury may have no submission that crashes, so the checker gets what such a one leaves: nothing, or half an answer.
fn failure_after_crash(context: &ProblemContext<'_>, target: &Target) -> Result<Option<Finding>, Error> {
    let problem = context.problem;
    let Some(case) = problem.cases.first().filter(|_| matches!(problem.kind, Kind::Checked(_))) else {
        return Ok(None);
    };
    if context.build_checkers()?.is_err() {
        return Ok(None);
    }
    let answer = case.answer.as_ref().map(|answer| Content::open(answer, Normalize::Nothing)?.0.bytes(MIB));
    let answer = answer.transpose()?.unwrap_or_default();
    for (what, output) in [("an empty output", &[][..]), ("half of the answer", &answer[..answer.len() / 2])] {
        let result = context.check_afresh(case, &Data::Bytes(output.into()))?;
        if result.verdict == Verdict::JudgeError {
            let message = format!("has a checker that fails on {what} for {}: {}", case.name, result.message);
            let help = format!(
                "make it reject that: on {} it also gets the output of a crashed program, and its failure stops the judging",
                target.title
            );
            return Ok(Some(problem.finding(Code::ExportDiffers, "".as_ref(), message).with_help(help)));
        }
    }
    Ok(None)
}
