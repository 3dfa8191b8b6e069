//! Reads exported packages back, and verifies them as their target would judge them.

use crate::commands::session::Session;
use crate::commands::verify::verify_problems;
use crate::engine::{Engine, ProblemContext};
use crate::error::Error;
use crate::exec::compile::Compiler;
use crate::formats::Location;
use crate::formats::export::{Layout, Target};
use crate::judging::case::{Content, Normalize};
use crate::model::{Code, Data, Finding, Kind, MIB, Problem, Report, Severity, Source, Verdict};

pub struct Judged {
    /// What `verify` says of the packages.
    pub result: Report,
    /// About the packages as a whole.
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
    let (how, mut findings) = (ProblemContext::new(engine, problem, false).build_context(false), Vec::new());
    for source in problem.programs.submissions.iter_mut().map(|submission| &mut submission.source) {
        let Some(own) = engine.compiler.language(source, &how) else { continue };
        let family = engine.compiler.languages().family(&own);
        let is_reference = problem.programs.reference.as_ref() == Some(source);
        let (severity, why) = match in_language_of(target, source, &family.name, &engine.compiler)? {
            Some(Ok(changed)) => {
                problem.programs.reference =
                    if is_reference { Some(changed.clone()) } else { problem.programs.reference.take() };
                *source = changed;
                continue;
            }
            Some(Err(missing)) => (Severity::Warning, missing),
            None => (Severity::Note, format!("{} is not among its usual languages", family.title())),
        };
        let message = format!("has {}, which was not run as on {}: {why}", source.name, target.title);
        findings.push(Finding::new(Code::ChangedInExport, &problem.name, "".as_ref(), message).with_severity(severity));
    }
    Ok(findings)
}

/// The source as the target builds it, or which tool is missing for that. `None` if the target lacks the language.
fn in_language_of(
    target: &Target,
    source: &Source,
    language: &str,
    compiler: &Compiler,
) -> Result<Option<Result<Source, String>>, Error> {
    let Some(variant) = target.language_for(language).and_then(|name| compiler.languages().named(&name)) else {
        return Ok(None);
    };
    let changed =
        Source { language: Some(variant.name.clone()), language_is_exact: true, version: None, ..source.clone() };
    Ok(Some(compiler.describe(variant)?.map(|_| changed).map_err(|why| why.to_string())))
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
