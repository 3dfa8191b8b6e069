//! Runs and collects what the writer needs of one problem.

use super::Options;
use crate::commands::statement;
use crate::commands::verify::with_reference;
use crate::engine::{CaseSet, ProblemContext, time_limit};
use crate::error::Error;
use crate::exec::compile::BuildContext;
use crate::formats::export::{Material, Target};
use crate::formats::is_rendered;
use crate::model::{Bundle, Code, Finding, LineupEntry, Run, Source};
use std::collections::HashMap;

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
    let mut bundle = |source: &Source, how: &BuildContext| {
        let refuse = |why| {
            findings.push(problem.finding(Code::NotExportable, &source.path(), format!("cannot be exported: {why}")))
        };
        Ok::<Bundle, Error>(context.engine.compiler.bundle(source, how)?.map_err(refuse).unwrap_or_default())
    };
    let as_tool = context.tool_context();
    let validators = problem.programs.validators.iter().map(|it| &it.source);
    let tools = problem.kind.programs().map(|it| &it.source).chain(validators);
    let tools: HashMap<_, _> = tools.map(|it| Ok((it, bundle(it, &as_tool)?))).collect::<Result<_, Error>>()?;

    // Code that is added to every submission stays apart from them.
    let own = context.build_context(false);
    let as_solution = BuildContext { drivers: own.drivers.clone().filter(|it| it.kind == crate::model::DriverKind::Optional), ..own };
    let mut submissions = Vec::new();
    for (submission, run) in
        with_reference(problem).into_iter().zip(runs.iter().filter(|it| it.problem == problem.name))
    {
        let bundle = bundle(&submission.source, &as_solution)?;
        submissions.push((submission, bundle, run));
    }

    let (mut page, mut interactions) = (None, Vec::new());
    if options.target == Target::Domjudge && problem.metadata.statements.iter().any(|it| is_rendered(problem, it)) {
        let sheet = statement::sheet(context, cases.all(), limits, None, findings)?;
        page = Some((options.render)(&crate::model::Sheet { label: entry.label.clone(), ..sheet }));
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
        page,
        interactions,
        all_or_nothing: None,
    })
}
