//! Applies the user's settings and choice of cases to a package, once.

use super::guard::PathGuard;
use super::{
    Config, dialogue, neighbours, paths, placeholder_check, promises, settings, spec, subtask_args, subtasks, trust,
};
use crate::error::FileError;
use crate::model::{
    Bound, Code, Format, Package, Problem, Protocol, Settings, Territory, TestCase, TimeLimit, show_duration,
};
use std::collections::HashSet;

/// `flags` override the package's own settings, which override `config`.
pub fn resolve(
    mut package: Package,
    config: &Config,
    flags: &Settings,
    is_selected: impl Fn(&TestCase) -> bool,
) -> Result<Problem, FileError> {
    let faults = Vec::from_iter(package.case_faults.iter().filter(|fault| !fault.is_remedied_by(flags)));
    if !faults.is_empty() {
        let used: HashSet<_> = package.cases.iter().filter(|case| is_selected(case)).map(|case| &case.name).collect();
        if let Some(fault) = faults.iter().find(|fault| used.contains(&fault.case)) {
            return Err(fault.error.clone().shown(&package.paths));
        }
    }
    trust::complete_territory(&mut package, config, flags)?;
    let defaults = config.defaults_for(&package.paths.territory);
    let adopted = neighbours::adopt(&mut package, flags, &defaults);
    let stated = trust::of_flags(flags, &package.paths.territory).or(&adopted).or(&package.stated);
    let with_defaults = stated.or(&defaults);
    // A published package takes only limits from `judge.toml`.
    let effective = if package.format.is_native() { &with_defaults } else { &stated };
    settings::apply(effective, &mut package);
    if package.format == Format::Plain && !stated.has_groups {
        subtasks::arrange(&mut package, &config.subtasks)?;
    }
    // A spec is read by the judge itself, so no build would keep it within the territory.
    if let Some(spec) = effective.spec.as_ref().filter(|spec| !spec.is_users) {
        let guard = PathGuard { territory: Territory::clone(&package.paths.territory) };
        guard.check(&spec.path()).map_err(|error| error.shown(&package.paths))?;
    }
    package.programs.preprocessing = flags.preprocessing.clone();
    let spec = effective.spec.as_ref().map(|source| spec::read(source, &package, flags));
    package.programs.spec = spec.transpose().map_err(|error| error.shown(&package.paths))?;
    if package.programs.has_input_validator() {
        spec::assign_groups(&mut package);
    }
    subtask_args::assign(&mut package);
    check_combination(flags, &mut package).map_err(|error| error.shown(&package.paths))?;
    // The package may not use a program that the user's settings name.
    let mut named: Vec<_> = with_defaults.programs().map(|source| paths::simplify(&source.path())).collect();
    // A file beside the source has a note of its own, even if it is not used.
    let neighbours = package.findings.iter().filter(|finding| finding.code == Code::BesideSource);
    named.extend(neighbours.map(|finding| paths::simplify(finding.path.as_ref())));
    package.findings.retain(|finding| {
        !matches!(finding.code, Code::UnusedFile | Code::UnusedChecker)
            || !named.contains(&paths::simplify(finding.path.as_ref()))
    });

    let default_limits = package.conventions.default_limits;
    let time_limit = match (stated.time_limit, with_defaults.time_limit.unwrap_or(default_limits.time)) {
        (None, fallback) if package.conventions.derives_time_limit => derived_or(fallback, &mut package),
        (_, time) => TimeLimit::Fixed(time),
    };
    let unselected = package.scoring.root.remove_cases(&mut package.cases, |case| !is_selected(case));
    let timed = if time_limit.is_derived() { &unselected[..] } else { &[] };
    placeholder_check::check(timed, &mut package).map_err(|error| error.shown(&package.paths))?;
    let mut problem = Problem {
        name: package.name,
        format: package.format,
        conventions: package.conventions,
        paths: package.paths,
        metadata: package.metadata,
        time_limit,
        memory_limit: with_defaults.memory_limit.unwrap_or(default_limits.memory),
        output_limit: with_defaults.output_limit.unwrap_or(default_limits.output),
        language_limits: with_defaults.language_limits.clone(),
        timing: package.timing,
        kind: package.kind,
        io: package.io,
        cases: package.cases,
        unselected,
        case_settings: package.case_settings,
        generated: package.generated,
        validation_cases: package.validation_cases,
        scoring: package.scoring,
        programs: package.programs,
        findings: package.findings,
        ignored: package.ignored,
    };
    dialogue::set_apart(&mut problem, effective.interactive);
    promises::follow(&mut problem, effective, flags);
    Ok(problem)
}

fn derived_or(fallback: std::time::Duration, package: &mut Package) -> TimeLimit {
    if package.programs.submissions.iter().any(|submission| submission.expectation.has_bound(Bound::Lower)) {
        return TimeLimit::Derived { fallback };
    }
    let time = show_duration(fallback);
    let message = format!("states no time limit and has no accepted submission to derive one from; using {time}");
    FileError::new(&package.paths.root, message).note(Code::NoTimeLimit, package);
    TimeLimit::Fixed(fallback)
}

/// Refuses settings that would leave output unchecked, and warns of flags that have no effect.
fn check_combination(flags: &Settings, package: &mut Package) -> Result<(), FileError> {
    let kind = &package.kind;
    if let Some(interactor) = kind.interactor().filter(|_| flags.compare.is_some()) {
        let message = "is an interactor, so --compare has no output to compare";
        return Err(FileError::new(&interactor.source.path(), message));
    }
    if let Some(interactor) = kind.interactor().filter(|it| it.protocol == Protocol::Cms) {
        let error =
            FileError::new(&interactor.source.path(), "is an interactor, and the cms protocol is only for checkers");
        return Err(error.with_help("use the testlib or the kattis protocol"));
    }
    if kind.max_passes().is_some() && !kind.programs().any(|checker| checker.protocol == Protocol::Kattis) {
        let message = "has several passes, but no program that writes the input of the next pass";
        let help = "give it a checker or an interactor with the kattis protocol";
        return Err(FileError::new(&package.paths.root, message).with_help(help));
    }
    let other_protocol = kind.programs().find(|it| flags.protocol.is_some_and(|asked| asked != it.protocol)).cloned();
    if let Some(checker) = other_protocol {
        let warning =
            FileError::new(&checker.source.path(), "its package sets its protocol, so --protocol has no effect");
        warning.with_help("name it with --checker or --interactor too").warn(Code::IdleSetting, package);
    }
    if let Some(checker) = package.kind.final_checker()
        && (flags.has_tolerance() || flags.ignore_case == Some(true))
    {
        FileError::new(
            &checker.path(),
            "this program checks the output, so a tolerance or --ignore-case has no effect",
        )
        .warn(Code::IdleSetting, package);
    }
    Ok(())
}
