//! `judge export`: verifies the problems, writes them in another format, and verifies and compares what it wrote.

mod comparison;
mod destination;
mod judged;
mod mark;
mod material;

use super::session::{Session, Setup};
use super::verify::verify_problems;
use crate::engine::{CaseSet, ProblemContext};
use crate::error::Error;
use crate::formats::Location;
use crate::formats::export::{Layout, Material, Target, TargetFormat, contest_files, lay_out, package_id};
use crate::model::{Code, ExportedPackage, Finding, Lineup, Problem, Report, Severity, Sheet, Verdict, Workflow};
use comparison::Pair;
use destination::{Destination, is_zip};
use judged::Judged;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct Options<'a> {
    pub target: &'a Target,
    pub output: &'a Path,
    /// A contest's packages are folders, and not zips.
    pub folders: bool,
    /// The errors that `verify` finds in the source do not stop the export.
    pub allow_errors: bool,
    pub strict: bool,
    /// Gives the page of one statement.
    pub render: fn(&Sheet) -> String,
}

/// Nothing is written if any check fails.
pub fn export(setup: &Setup, options: &Options<'_>) -> Result<Report, Error> {
    let mut session = Session::open(setup)?;
    session.config.languages.push((PathBuf::from(&options.target.title), options.target.language_entries()));
    let (lineup, problems) = session.load_lineup(|_| true)?;
    if !lineup.is_single && is_zip(options.output) {
        let help = "give -o a folder, which gets a zip for each, or choose one problem with -p";
        return Err(Error::Usage(format!("there are several problems; {help}")));
    }
    if lineup.is_single {
        Destination::check_outside_contest(options.output)?;
    }
    Destination::check(options.output)?;
    let ids = ids_of(&problems, options.target)?;
    let engine = session.engine(&problems)?;
    let contexts: Vec<_> = problems.iter().map(|problem| ProblemContext::new(&engine, problem, false)).collect();
    let source = verify_problems(&engine, &contexts)?;
    let mut report =
        Report { strict: options.strict, findings: inherited(&source, options), ..Report::new(Workflow::Export) };
    if report.has_error() && !report.findings.iter().any(|finding| finding.code.prevents_judging()) {
        report
            .notes
            .push("these errors are from `judge verify`; fix them, or export anyway with --allow-errors".into());
    }
    if options.strict {
        report.not_checked.clone_from(&source.not_checked);
    }
    if !has_failed(&report) {
        let cases = contexts.iter().map(CaseSet::for_labelled).collect::<Result<Vec<_>, _>>()?;
        let mut materials = Vec::new();
        for ((cases, id), entry) in cases.iter().zip(&ids).zip(&lineup.entries) {
            materials.push(material::collect(cases, (id, entry), &source.runs, options, &mut report.findings)?);
        }
        give_points_where_needed(&mut materials, options.target);
        if !report.has_error() {
            Export { options, lineup: &lineup, materials, source: &source }.write(&mut session, &mut report)?;
        }
    }
    // Several parts may find one fault, as `verify` and rendering do in a statement.
    let all = std::mem::take(&mut report.findings);
    report.findings =
        all.iter().enumerate().filter(|(at, it)| !all[..*at].contains(it)).map(|(_, it)| it.clone()).collect();
    Ok(session.finish(&engine, report))
}

fn ids_of(problems: &[Problem], target: &Target) -> Result<Vec<String>, Error> {
    let ids: Vec<_> = problems.iter().map(|problem| package_id(problem, target)).collect();
    for (at, id) in ids.iter().enumerate() {
        if let Some(earlier) = ids[..at].iter().position(|other| other == id) {
            let names = format!("{} and {}", problems[earlier].name, problems[at].name);
            return Err(Error::Usage(format!("{names} would both be exported as `{id}`; rename one")));
        }
    }
    Ok(ids)
}

/// The errors and warnings of the source.
fn inherited(source: &Report, options: &Options<'_>) -> Vec<Finding> {
    let is_allowed = |finding: &Finding| options.allow_errors && !finding.code.prevents_judging();
    let all = source.findings.iter().filter(|finding| finding.severity != Severity::Note).cloned();
    all.map(|finding| if is_allowed(&finding) { finding.with_severity(Severity::Warning) } else { finding }).collect()
}

fn has_failed(report: &Report) -> bool {
    let has_warning = report.findings.iter().any(|finding| finding.severity == Severity::Warning);
    report.has_error() || (report.strict && (has_warning || report.has_unchecked_part()))
}

/// Every task of CMS has a score. In DOMjudge, either all the problems of a contest have one or none has.
fn give_points_where_needed(materials: &mut [Material<'_>], target: &Target) {
    let is_scored = |it: &Material<'_>| it.problem.scoring.root.is_scored();
    let needs_points = match target.format {
        TargetFormat::Cms => true,
        TargetFormat::Legacy => target.has_scores && materials.iter().any(is_scored),
        TargetFormat::Kattis => false,
    };
    if needs_points {
        materials.iter_mut().filter(|it| !is_scored(it)).for_each(|it| it.all_or_nothing = Some(100.0));
    }
}

struct Export<'a> {
    options: &'a Options<'a>,
    lineup: &'a Lineup,
    materials: Vec<Material<'a>>,
    source: &'a Report,
}

impl Export<'_> {
    fn write(&self, session: &mut Session<'_>, report: &mut Report) -> Result<(), Error> {
        let Options { target, output, .. } = *self.options;
        let layouts: Vec<_> = self.materials.iter().map(|material| lay_out(material, target)).collect();
        let contest =
            (!self.lineup.is_single).then(|| contest_files(self.lineup, &self.materials, target)).transpose()?;
        report.findings.extend(layouts.iter().chain(&contest).flat_map(|layout| layout.findings.clone()));
        if has_failed(report) {
            return Ok(());
        }
        let destination = Destination::new(output)?;
        let (staged, mut packages, mut locations) = (destination.staged.clone(), Vec::new(), Vec::new());
        for (material, layout) in self.materials.iter().zip(&layouts) {
            let (path, problem) = (self.path_in(&staged, material), material.problem.name.clone());
            let top = if target.format == TargetFormat::Legacy { "" } else { material.id };
            let bytes = destination.save(&layout.files, &path, top)?;
            locations.push(Location { name: problem.clone(), path, ..Location::default() });
            let (path, cases) = (
                self.path_in(output, material).display().to_string(),
                BTreeSet::from_iter(layout.case_names.concat()).len(),
            );
            packages.push(ExportedPackage { problem, path, bytes, cases, submissions: 0 });
        }
        contest.iter().try_for_each(|contest| destination.save(&contest.files, &staged, "").map(drop))?;

        let Judged { mut result, findings } = judged::as_target_would(session, &locations, &layouts, target)?;
        for ((material, layout), package) in self.materials.iter().zip(&layouts).zip(&mut packages) {
            package.submissions = self.compare(material, layout, &result, &mut report.findings);
        }
        self.add_new_errors(&result, &staged, &mut report.findings);
        let at_output = |finding| Finding { path: output.display().to_string(), ..finding };
        report.findings.extend(findings.into_iter().map(at_output));
        report.runs = std::mem::take(&mut result.runs);
        // A task has neither validators nor labels, so only its source can say what was checked.
        report.not_checked =
            if target.format == TargetFormat::Cms { self.source.not_checked.clone() } else { result.not_checked };
        if !has_failed(report) {
            destination.replace(&session.setup.cancel)?;
            report.packages = packages;
            report
                .notes
                .push(format!("written for {}, and judged with the commands and the rules used there", target.title));
        }
        Ok(())
    }

    fn path_in(&self, output: &Path, material: &Material<'_>) -> PathBuf {
        // CMS imports only folders.
        match (self.lineup.is_single, self.options.folders || self.options.target.format == TargetFormat::Cms) {
            (true, _) => output.to_owned(),
            (false, true) => output.join(material.id),
            (false, false) => output.join(format!("{}.zip", material.id)),
        }
    }

    /// Returns how many submissions are judged as before.
    fn compare(&self, material: &Material<'_>, layout: &Layout, result: &Report, findings: &mut Vec<Finding>) -> usize {
        let (problem, mut same) = (material.problem, 0);
        let has_legacy_scores = problem.scoring.objective().is_some()
            || (self.options.target.format == TargetFormat::Legacy
                && (problem.scoring.root.is_scored() || material.all_or_nothing.is_some()));
        for (judged, name) in material.submissions.iter().zip(&layout.submission_names) {
            let (submission, before) = (&judged.submission, judged.run);
            let Some(name) = name.as_ref().filter(|_| before.verdict != Verdict::Skipped) else { continue };
            let (case_names, all_or_nothing) = (&layout.case_names[..], material.all_or_nothing);
            let difference = match result.runs.iter().find(|run| run.problem == problem.name && run.program == *name) {
                Some(after) => Pair { before, after, case_names, all_or_nothing, has_legacy_scores }.difference(),
                None => Some("is not judged in the package".into()),
            };
            same += usize::from(difference.is_none());
            findings.extend(difference.map(|it| problem.finding(Code::ExportDiffers, &submission.source.path(), it)));
        }
        same
    }

    /// Reports the packages' errors of a kind that the source does not have, such as an input that an exported
    /// validator rejects.
    fn add_new_errors(&self, result: &Report, staged: &Path, findings: &mut Vec<Finding>) {
        let is_known = |new: &Finding, old: &Finding| old.problem == new.problem && old.severity == Severity::Error;
        let explained = findings.clone();
        for new in result.findings.iter().filter(|finding| finding.severity == Severity::Error) {
            let in_source = self.source.findings.iter().any(|old| is_known(new, old) && old.code == new.code);
            let is_label = matches!(new.code, Code::WrongVerdict | Code::WeakData | Code::CompileError);
            let is_explained = is_label && explained.iter().any(|old| is_known(new, old));
            if !in_source && !is_explained {
                let inside = Path::new(&new.path).strip_prefix(staged).unwrap_or(new.path.as_ref());
                let message = format!("in the package, {} {}", inside.display(), new.message);
                findings.push(Finding::new(Code::ExportDiffers, &new.problem, self.options.output, message));
            }
        }
    }
}
