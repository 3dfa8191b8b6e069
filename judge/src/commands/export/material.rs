//! Runs and collects what the writer needs of one problem.

use super::Options;
use crate::commands::statement;
use crate::commands::verify::with_reference;
use crate::engine::{CaseSet, ProblemContext, time_limit};
use crate::error::Error;
use crate::exec::compile::{BuildContext, BuildError};
use crate::formats::export::{JudgedSubmission, Material, Target, TargetFormat};
use crate::formats::{is_pdf, is_rendered, language_code};
use crate::model::{Bundle, Code, DriverKind, Finding, Limits, LineupEntry, Run, Sheet, Source, Statement};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

/// `runs` are the results of `verify`. After an error in `findings`, the material is incomplete.
pub fn collect<'a>(
    cases: &'a CaseSet<'a>,
    (id, entry): (&'a str, &'a LineupEntry),
    runs: &'a [Run],
    options: &Options<'_>,
    findings: &mut Vec<Finding>,
) -> Result<Material<'a>, Error> {
    let context @ ProblemContext { problem, .. } = cases.context;
    let (limits, _) = time_limit::determine(context)?;
    let compiler = &context.engine.compiler;
    let mut or_refused = |path: &Path, bundle: Result<Bundle, BuildError>| {
        let refuse =
            |why| findings.push(problem.finding(Code::NotExportable, path, format!("cannot be exported: {why}")));
        bundle.map_err(refuse).unwrap_or_default()
    };
    let mut tools = HashMap::new();
    if options.target.format == TargetFormat::Cms {
        for checker in problem.kind.programs().map(|it| &it.source) {
            tools.insert(checker, or_refused(&checker.path(), built_for(options.target, checker, context)?));
        }
    } else {
        let validators = problem.programs.validators.iter().map(|it| &it.source);
        for tool in problem.kind.programs().map(|it| &it.source).chain(validators) {
            tools.insert(tool, or_refused(&tool.path(), compiler.bundle(tool, &context.tool_context())?));
        }
    }

    // Code that is added to every submission stays apart from them.
    let own = context.build_context(false);
    let (built_in, drivers) = match &own.drivers {
        Some(apart) if apart.kind != DriverKind::Optional => {
            (None, compiler.driver_bundles(apart).unwrap_or_else(|why| vec![or_refused(&apart.folder, Err(why))]))
        }
        optional => (optional.clone(), Vec::new()),
    };
    let as_solution = BuildContext { drivers: built_in, ..own };
    let mut submissions = Vec::new();
    for (submission, run) in
        with_reference(problem).into_iter().zip(runs.iter().filter(|it| it.problem == problem.name))
    {
        let bundle = or_refused(&submission.source.path(), compiler.bundle(&submission.source, &as_solution)?);
        submissions.push(JudgedSubmission { submission, bundle, run });
    }

    let (mut page, mut interactions) = (None, Vec::new());
    if options.target.format == TargetFormat::Legacy
        && problem.metadata.statements.iter().any(|it| is_rendered(problem, it))
    {
        let sheet = statement::sheet(context, cases.all(), limits, None, findings)?;
        page = Some((options.render)(&Sheet { label: entry.label.clone(), ..sheet }));
    }
    let mut printed = BTreeMap::new();
    if options.target.format == TargetFormat::Cms {
        printed = print_statements(cases, entry, limits, options, findings)?;
    }
    if !problem.kind.checks_output_files() {
        interactions = statement::interactions(context, cases.all(), limits, findings)?;
    }
    let declared = problem.validation_cases.iter().map(|it| context.with_generated_files(&it.case));
    Ok(Material {
        problem,
        id,
        entry,
        cases: cases.all(),
        validation_cases: declared.collect::<Result<_, _>>()?,
        time_limit: limits.time,
        spec: context.spec()?,
        tools,
        submissions,
        drivers,
        page,
        printed,
        interactions,
        all_or_nothing: None,
    })
}

/// A checker as a finished build. One in C or C++ is built as the target builds solutions, which links it statically.
fn built_for(
    target: &Target,
    checker: &Source,
    context: &ProblemContext<'_>,
) -> Result<Result<Bundle, BuildError>, Error> {
    let (compiler, how) = (&context.engine.compiler, context.tool_context());
    let language = compiler.language(checker, &how).filter(|language| language.has_preprocessor());
    let on_target = language.and_then(|language| target.language_for(&language.name));
    compiler.built_bundle(&Source { language: on_target.or(checker.language.clone()), ..checker.clone() }, &how)
}

/// Prints the Markdown statement of each language that has no PDF.
fn print_statements(
    cases: &CaseSet<'_>,
    entry: &LineupEntry,
    limits: Limits,
    options: &Options<'_>,
    findings: &mut Vec<Finding>,
) -> Result<BTreeMap<String, Vec<u8>>, Error> {
    let (problem, mut printed) = (cases.context.problem, BTreeMap::new());
    let languages_of = |is_wanted: &dyn Fn(&Statement) -> bool| {
        let wanted = problem.metadata.statements.iter().filter(|statement| is_wanted(statement));
        BTreeSet::from_iter(wanted.map(|statement| language_code(statement.language.as_deref())))
    };
    let (in_markdown, in_pdf) = (languages_of(&|it| is_rendered(problem, it)), languages_of(&|it| is_pdf(&it.path)));
    for language in in_markdown.difference(&in_pdf) {
        let sheet = statement::sheet(cases.context, cases.all(), limits, Some(language), findings)?;
        let page = (options.render)(&Sheet { label: entry.label.clone(), ..sheet });
        findings.extend(statement::missing_font(&page, options.output));
        printed
            .insert(language.clone(), statement::to_pdf(&page, options.output, cases.context.engine.runner.cancel())?);
    }
    Ok(printed)
}
