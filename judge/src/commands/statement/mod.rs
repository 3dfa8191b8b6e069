//! `judge statement`: the problems' statements, with limits and samples from the files that judging uses.

mod fonts;
mod output;
mod samples;

pub use output::{Output, missing_font, to_pdf};
pub use samples::interactions;

use super::session::{Session, Setup};
use crate::engine::{Answers, CaseSet, ProblemContext, time_limit};
use crate::error::{Error, FileError};
use crate::formats::lineup::read_letterhead;
use crate::formats::markdown::Part;
use crate::formats::{is_rendered, language_code, markup_name, title_in};
use crate::model::{
    Code, Finding, Limits, Lineup, Problem, Report, Sample, Severity, Sheet, SheetPart, Statement, TestCase, TimeLimit,
    Workflow,
};
use samples::document;
use std::sync::Arc;

pub struct ProblemSet {
    pub lineup: Lineup,
    pub sheets: Vec<Sheet>,
    pub report: Report,
}

pub fn statement(setup: &Setup, language: Option<&str>) -> Result<ProblemSet, Error> {
    let mut session = Session::open(setup)?;
    let (lineup, problems) = session.load_lineup(|case| case.is_sample)?;
    let (mut sheets, mut report) = (Vec::new(), Report::new(Workflow::Statement));
    let letterhead = Arc::new(read_letterhead(&lineup.folder, &mut report.findings)?);
    let engine = session.engine(&problems)?;
    for (problem, entry) in problems.iter().zip(&lineup.entries) {
        let is_about_contest = |it: &&Finding| matches!(it.code, Code::IgnoredContestFile | Code::ProblemLeftOut);
        report.findings.extend(problem.findings.iter().filter(is_about_contest).cloned());
        let context = ProblemContext::new(&engine, problem, false);
        let (limits, derivation) = time_limit::determine(&context)?;
        let mut cases = CaseSet::selected(&context)?;
        let answers = Answers::Missing(problem.programs.reference.as_ref());
        report
            .findings
            .extend(cases.add_answers(answers, TimeLimit::Fixed(limits.time))?.into_iter().chain(derivation));
        let own = sheet(&context, cases.all(), limits, language, &mut report.findings)?;
        sheets.push(Sheet { letterhead: letterhead.clone(), label: entry.label.clone(), ..own });
    }
    Ok(ProblemSet { lineup, sheets, report: session.finish(&engine, report) })
}

/// What is wrong with any of a problem's Markdown statements.
pub fn faults<'a>(problem: &Problem, cases: impl Iterator<Item = &'a TestCase> + Clone) -> Vec<Finding> {
    let statements = problem.metadata.statements.iter().filter(|it| is_rendered(problem, it));
    let faults = statements.flat_map(|it| match document(problem, cases.clone(), &it.path) {
        Ok(document) => document.findings,
        Err(error) => {
            // A fault at a line is in the text itself. A statement that is only too large may work on another judge.
            let severity = if error.line.is_some() { Severity::Error } else { Severity::Warning };
            let error = FileError { path: problem.paths.shown(&error.path), ..error };
            vec![error.finding(Code::NotRendered, &problem.name).with_severity(severity)]
        }
    });
    faults.collect()
}

/// With no `language`, the English statement or else the first. `findings` gets what is wrong with the sheet.
pub fn sheet(
    context: &ProblemContext<'_>,
    cases: &[TestCase],
    limits: Limits,
    language: Option<&str>,
    findings: &mut Vec<Finding>,
) -> Result<Sheet, Error> {
    let problem = context.problem;
    let chosen = choose(problem, language).map_err(|finding| findings.push(*finding)).ok();
    let language = language_code(chosen.map_or(language, |it| it.language.as_deref()));
    let (mut title, mut parts) = (title_in(problem, &language).cloned(), Vec::new());
    let mut title_html = None;
    if let Some(statement) = chosen {
        let document = document(problem, cases.iter(), &statement.path)?;
        if !document.has_text() {
            findings.push(problem.finding(Code::NotRendered, &statement.path, "has no text").with_help("write it"));
        }
        if let Some(heading) = &document.title {
            title = title.or(Some(heading.text.clone()));
            title_html.clone_from(&heading.html);
        }
        parts = place(&document.parts(), samples::shown(context, cases, limits, findings)?);
        // Whatever another format's own tools make of a formula, on this page it is broken.
        findings.extend(document.findings.into_iter().map(|finding| match finding.code {
            Code::BrokenFormula => finding.with_severity(Severity::Warning),
            _ => finding,
        }));
    }
    let languages = context.engine.compiler.languages();
    let mut others: Vec<_> = problem.language_limits.iter().filter_map(|it| languages.named(&it.language)).collect();
    others.dedup_by_key(|it| &it.name);
    Ok(Sheet {
        letterhead: Arc::default(),
        label: None,
        title: title.unwrap_or_else(|| problem.name.clone()),
        title_html,
        language,
        limits,
        language_limits: others.iter().map(|it| (it.title().to_owned(), context.limits_in(Some(it), limits))).collect(),
        io: problem.io.clone(),
        is_interactive: problem.kind.interactor().is_some(),
        parts,
    })
}

fn choose<'a>(problem: &'a Problem, language: Option<&str>) -> Result<&'a Statement, Box<Finding>> {
    let is_in = |it: &Statement, code: &str| language_code(it.language.as_deref()) == code;
    let all = problem.metadata.statements.iter().filter(|it| language.is_none_or(|code| is_in(it, code)));
    let best = all.min_by_key(|it| (!is_rendered(problem, it), !is_in(it, "en")));
    let finding = match (best, language) {
        (Some(statement), _) if is_rendered(problem, statement) => return Ok(statement),
        (Some(statement), _) => {
            let message = format!("is {}, so it is not rendered", markup_name(statement));
            problem.finding(Code::NotRendered, &statement.path, message)
        }
        (None, Some(code)) => problem
            .finding(Code::NotRendered, &problem.paths.root, format!("has no statement in `{code}`"))
            .with_help(format!("save the one in that language as `statement/problem.{code}.md`")),
        (None, None) => problem.finding(Code::NotRendered, &problem.paths.root, "has no statement"),
    };
    Err(Box::new(finding))
}

fn place(parts: &[Part<'_>], samples: Vec<Sample>) -> Vec<SheetPart> {
    let (mut samples, mut placed) = ((1..).zip(samples).map(|(number, it)| SheetPart::Sample(number, it)), Vec::new());
    for part in parts {
        match part {
            Part::Html(html) => placed.push(SheetPart::Html((*html).to_owned())),
            Part::NextSample => placed.extend(samples.next()),
            Part::RemainingSamples => placed.extend(samples.by_ref()),
        }
    }
    placed
}
