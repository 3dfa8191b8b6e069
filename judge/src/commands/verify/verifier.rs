//! The checks of one problem, as steps for the one queue.
//!
//! A step only fills cells, and computes whatever it needs that no other step has, so any order is right.

use super::checker::{self, Probes};
use super::damage::Damage;
use super::diagnostics::Diagnostics;
use super::files;
use super::inputs::{Inspection, Validators};
use super::matrix::Matrix;
use super::part::{DataChecks, Notes, Part};
use super::table::{Once, Table, once};
use super::validators::{self, Surprise};
use crate::engine::ProblemContext;
use crate::error::Error;
use crate::model::{CaseResult, Data, Event, Finding, MIB, Problem, Severity, TestCase, Verdict};

/// How many valid cases the probes are made from.
const PROBED: usize = 3;

#[derive(Clone, Copy)]
pub enum Step {
    BuildChecker,
    BuildValidator(usize),
    Build(usize),
    Accepted(usize),
    Time {
        row: usize,
        case: usize,
    },
    Wrong(usize),
    Inspect(usize),
    ProbeChecker,
    ProbeValidators(usize),
    Declared(usize),
    /// Joins the thread that is at a row. One thread a row runs no case in vain; this leaves no core idle at the end.
    Help(usize),
    Retry(usize),
}

impl Step {
    pub fn unit(&self) -> usize {
        match *self {
            Self::Build(row) | Self::Accepted(row) | Self::Time { row, .. } | Self::Wrong(row) | Self::Help(row) => row,
            _ => 0,
        }
    }

    /// Long steps come first, and short ones fill the end.
    pub fn stage(&self) -> u8 {
        match self {
            Self::BuildChecker | Self::BuildValidator(_) | Self::Build(_) => 0,
            Self::Accepted(_) => 1,
            Self::Time { .. } => 2,
            Self::Wrong(_) => 3,
            Self::Inspect(_) => 4,
            Self::ProbeChecker | Self::ProbeValidators(_) | Self::Declared(_) => 5,
            Self::Help(_) => 6,
            Self::Retry(_) => 7,
        }
    }
}

pub struct Verifier<'a> {
    context: &'a ProblemContext<'a>,
    problem: &'a Problem,
    validators: Validators<'a>,
    table: Table<'a>,
    /// The inner error is a file that cannot be read.
    inspections: Vec<Once<Result<Inspection, String>>>,
    retrials: Vec<Once<Option<Vec<Option<CaseResult>>>>>,
    damages: [Once<Option<String>>; Damage::ALL.len()],
    checker_probes: Once<Probes>,
    declared: Vec<Once<(Option<Surprise>, Option<CaseResult>)>>,
}

impl<'a> Verifier<'a> {
    pub fn new(context: &'a ProblemContext<'a>) -> Self {
        let problem = context.problem;
        Self {
            context,
            problem,
            validators: Validators::new(context.engine, problem),
            table: Table::new(context),
            inspections: problem.cases.iter().map(|_| Once::new()).collect(),
            retrials: problem.cases.iter().map(|_| Once::new()).collect(),
            damages: Default::default(),
            checker_probes: Once::new(),
            declared: problem.validation_cases.iter().map(|_| Once::new()).collect(),
        }
    }

    /// How many times it reports progress.
    pub fn size(&self, has: &dyn Fn(usize) -> bool) -> u64 {
        let units = (0..self.problem.submissions.len()).chain([0]);
        (self.problem.cases.len() * units.filter(|&unit| has(unit)).count()) as u64
    }

    pub fn steps(&self) -> Vec<Step> {
        let (rows, cases) = (0..self.problem.submissions.len(), 0..self.problem.cases.len());
        let mut steps = vec![Step::BuildChecker, Step::ProbeChecker];
        steps.extend((0..self.problem.validators.len()).map(Step::BuildValidator));
        for row in rows {
            steps.push(Step::Build(row));
            if self.table.is_accepted(row) {
                steps.push(Step::Accepted(row));
            } else {
                steps.push(Step::Wrong(row));
                let timed = cases.clone().filter(|&case| self.table.is_timed(row, case));
                steps.extend(timed.map(|case| Step::Time { row, case }));
            }
            steps.extend((1..self.context.engine.jobs()).map(|_| Step::Help(row)));
        }
        steps.extend(cases.flat_map(|case| [Step::Inspect(case), Step::Retry(case)]));
        steps.extend((0..self.damages.len()).map(Step::ProbeValidators));
        steps.extend((0..self.declared.len()).map(Step::Declared));
        steps
    }

    pub fn take(&self, step: Step) -> Result<(), Error> {
        let (engine, problem, is_usable) = (self.context.engine, self.problem, &|case| self.is_usable(case));
        let doing = |what: &str| engine.observe(Event::Status(format!("{}: {what}", problem.name)));
        match step {
            Step::BuildChecker => self.context.case_judge().map(drop),
            Step::BuildValidator(which) => engine.build_tool(&problem.validators[which].source).map(drop),
            Step::Build(row) => {
                doing("building");
                engine.build_solution(&problem.submissions[row].source, problem, false).map(drop)
            }
            Step::Accepted(row) | Step::Wrong(row) | Step::Help(row) => self.table.work(row, is_usable),
            Step::Time { row, case } => self.table.timed(row, is_usable)?.result_of(case).map(drop),
            Step::Inspect(case) => {
                doing("validating");
                self.inspection(case).map(|_| engine.observe(Event::Finished { failed: false }))
            }
            Step::ProbeChecker => self.checker_probes().map(drop),
            Step::ProbeValidators(which) => self.damage(which).map(drop),
            Step::Declared(which) => self.declared(which).map(drop),
            Step::Retry(case) => self.retrials(case).map(drop),
        }
    }

    fn inspection(&self, case: usize) -> Result<&Result<Inspection, String>, Error> {
        once(&self.inspections[case], || match self.validators.inspect(&self.problem.cases[case]) {
            Err(error @ Error::Io { .. }) => Ok(Err(error.to_string())),
            other => other.map(Ok),
        })
    }

    fn is_usable(&self, case: usize) -> Result<bool, Error> {
        Ok(self.inspection(case)?.as_ref().is_ok_and(|seen| !seen.is_rejected()))
    }

    /// The first few valid cases that are small.
    fn probed(&self) -> Result<Vec<&'a TestCase>, Error> {
        let is_small = |data: &Data| matches!(data, Data::File(path) if path.metadata().is_ok_and(|it| it.len() < MIB));
        let mut probed = Vec::new();
        for (index, case) in self.problem.cases.iter().enumerate() {
            if probed.len() < PROBED
                && [&case.input].into_iter().chain(&case.answer).all(is_small)
                && self.inspection(index)?.as_ref().is_ok_and(Inspection::is_valid)
            {
                probed.push(case);
            }
        }
        Ok(probed)
    }

    fn checker_probes(&self) -> Result<&Probes, Error> {
        once(&self.checker_probes, || checker::probe(self.context, &self.probed()?))
    }

    fn damage(&self, which: usize) -> Result<&Option<String>, Error> {
        once(&self.damages[which], || match self.validators.are_ready()? {
            true => validators::probe(&self.validators, Damage::ALL[which], &self.probed()?),
            false => Ok(None),
        })
    }

    fn declared(&self, which: usize) -> Result<&(Option<Surprise>, Option<CaseResult>), Error> {
        let case = &self.problem.validation_cases[which];
        once(&self.declared[which], || {
            Ok((validators::try_input(&self.validators, self.problem, case)?, checker::try_output(self.context, case)?))
        })
    }

    fn retrials(&self, index: usize) -> Result<&Option<Vec<Option<CaseResult>>>, Error> {
        let (table, case, is_usable) = (&self.table, &self.problem.cases[index], &|case| self.is_usable(case));
        once(&self.retrials[index], || {
            let is_plain = self.problem.interactor.is_none() && self.problem.passes.is_none();
            let has_file = is_plain && case.answer.is_some() && case.answered_by.is_none();
            let mut first = None;
            for leader in table.refused(index, is_usable)?.into_iter().filter(|_| has_file) {
                let Some(output) = table.attempt(leader, is_usable)?.output_on(index)? else { continue };
                let results = self.retry(index, &TestCase { answer: Some(output), ..case.clone() })?;
                let agrees = |row: &usize| results[*row].as_ref().is_some_and(|it| it.verdict == Verdict::Accepted);
                if table.accepted().filter(agrees).count() > 1 {
                    return Ok(Some(results));
                }
                first.get_or_insert(results);
            }
            Ok(first)
        })
    }

    /// Judges again, on `changed`, the rows that gave an output on a case.
    fn retry(&self, case: usize, changed: &TestCase) -> Result<Vec<Option<CaseResult>>, Error> {
        let (table, is_usable) = (&self.table, &|case| self.is_usable(case));
        let retry = |row| match table.finish(row, is_usable)?[case].verdict {
            Verdict::Accepted | Verdict::WrongAnswer | Verdict::JudgeError => {
                let result = table.attempt(row, is_usable)?.result_on(changed)?;
                Ok(result.map(|result| CaseResult { name: changed.name.clone(), ..result }))
            }
            _ => Ok(None),
        };
        (0..self.problem.submissions.len()).map(retry).collect()
    }

    pub fn part(&self, has: &dyn Fn(usize) -> bool) -> Result<Part, Error> {
        let (problem, is_usable) = (self.problem, &|case| self.is_usable(case));
        let (all, run) = (0..problem.submissions.len(), |row| self.table.run(row, is_usable));
        let own_rows = || all.clone().map(|row| has(row).then(|| run(row)).transpose()).collect::<Result<_, _>>();
        if !has(0) {
            return Ok(Part::Open { rows: own_rows()?, data: None });
        }
        let mut diagnostics = Diagnostics { findings: problem.findings.clone(), ..Diagnostics::new(problem) };
        let mut matrix = Matrix { blind_checker: self.checker_probes()?.is_blind(), ..Matrix::default() };
        let mut readable = Vec::new();
        for (index, case) in problem.cases.iter().enumerate() {
            match self.inspection(index)? {
                Ok(seen) => readable.push((index, seen)),
                Err(why) => {
                    diagnostics.add(Severity::Error, "unreadable-file", &diagnostics.input_of(case), why, "");
                    matrix.unusable.insert(index);
                }
            }
            matrix.unanswered.extend(case.answer.is_none().then_some(index));
            matrix.retrials.extend(self.retrials(index)?.clone().map(|results| (index, results)));
        }
        matrix.unusable.extend(self.validators.report(&mut diagnostics, &readable)?);
        // Every submission has a say in whether an answer is wrong, so a disputed one takes them all.
        if matrix.retrials.is_empty() && !all.clone().all(has) {
            let before = Notes::from(diagnostics);
            let mut diagnostics = Diagnostics { findings: before.findings.clone(), ..Diagnostics::new(problem) };
            self.report_files(&mut diagnostics, &readable)?;
            self.report_tools(&mut diagnostics)?;
            diagnostics.findings.drain(..before.findings.len());
            let data = Some(DataChecks { matrix, before, after: diagnostics.into() });
            return Ok(Part::Open { rows: own_rows()?, data });
        }
        matrix.rows = all.clone().map(run).collect::<Result<_, _>>()?;
        let runs = matrix.assess(&mut diagnostics, &|run| self.context.engine.grade(problem, run))?;
        self.report_files(&mut diagnostics, &readable)?;
        self.report_tools(&mut diagnostics)?;
        Ok(Part::Concluded(runs, diagnostics.into()))
    }

    fn report_files(&self, diagnostics: &mut Diagnostics<'_>, readable: &[(usize, &Inspection)]) -> Result<(), Error> {
        let problem = self.problem;
        let at_fault = diagnostics.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let at_fault: std::collections::HashSet<_> =
            at_fault.map(|finding| std::path::PathBuf::from(&finding.path)).collect();
        for &(index, seen) in readable {
            let case = &problem.cases[index];
            let answer = case.answer.as_ref().zip(seen.answer.as_ref()).map(|(data, survey)| (data, survey, None));
            for (data, survey, harm) in [(&case.input, &seen.input, self.harm(index, seen)?)].into_iter().chain(answer)
            {
                let path = diagnostics.file_of(case, data);
                // A file that must be written again has its finding.
                if harm.is_some() || !at_fault.contains(&problem.shown(&path)) {
                    survey.report_quirks(diagnostics, &path, harm.as_deref());
                    survey.report_spaces(diagnostics, &path);
                }
            }
        }
        let digests = readable.iter().map(|(index, seen)| {
            (&problem.cases[*index], seen.input.digest, seen.answer.as_ref().map(|answer| answer.digest))
        });
        files::duplicates(diagnostics, digests);
        Ok(())
    }

    /// Who copes with an input as clean text, but not as it was saved.
    fn harm(&self, case: usize, seen: &Inspection) -> Result<Option<String>, Error> {
        if let Some(which) = seen.strict_validator {
            return Ok(Some(format!("{} rejects it", self.problem.validators[which].source.name)));
        }
        if seen.input.issues.is_clean() {
            return Ok(None);
        }
        let (table, is_usable) = (&self.table, &|case| self.is_usable(case));
        let raw = ProblemContext::new(self.context.engine, self.problem, true);
        for row in table.accepted() {
            if table.finish(row, is_usable)?[case].verdict == Verdict::Accepted
                && let Some(result) =
                    table.attempt_under(&raw, row, table.terms(is_usable)?).result_on(&self.problem.cases[case])?
                && result.verdict.is_failure()
            {
                return Ok(Some(format!("{} gets {}", self.problem.submissions[row].source.name, result.verdict)));
            }
        }
        Ok(None)
    }

    fn report_tools(&self, diagnostics: &mut Diagnostics<'_>) -> Result<(), Error> {
        let mut surprises = Vec::new();
        for (which, declared) in self.problem.validation_cases.iter().enumerate() {
            let (input, output) = self.declared(which)?;
            surprises.extend(input.as_ref().map(|surprise| (&declared.case, surprise)));
            checker::report_output(diagnostics, declared, output.as_ref());
        }
        validators::report_inputs(diagnostics, self.validators.are_ready()?, &surprises);
        if self.probed()?.is_empty() && (self.validators.are_ready()? || !self.problem.checkers.is_empty()) {
            diagnostics.skip("what the validators and the checker let through", "no valid case is below 1 MiB");
        }
        let mut accepted = Vec::new();
        for (which, damage) in Damage::ALL.into_iter().enumerate() {
            accepted.extend(self.damage(which)?.clone().map(|case| (damage, case)));
        }
        // A validator that accepts what is declared invalid has its finding.
        if surprises.iter().all(|(_, surprise)| !matches!(surprise, Surprise::Accepted)) {
            validators::report_probes(diagnostics, &accepted);
        }
        let is_broken = diagnostics.findings.iter().any(|finding| finding.code == Finding::JUDGE_ERROR);
        self.checker_probes()?.report(diagnostics, is_broken);
        Ok(())
    }
}
