//! Runs the programs of one problem, in phases. Each phase is one queue, and needs only the phases before it.

use super::agreement;
use super::attachments;
use super::damage::Damage;
use super::followup::{Retrial, failure_as_saved};
use super::freshness::Freshness;
use super::inspection::{Inspection, unusable_cases, valid_cases};
use super::observations::{DataObservations, Observations};
use super::probes::{self, Declared};
use super::promises;
use super::solutions;
use super::stopping::{LabelRule, Unreliable, run_limits};
use crate::commands::shard::Assignment;
use crate::commands::statement;
use crate::engine::{CaseSet, Job, ProblemContext, Purpose, Queue, SubmissionRun, time_limit};
use crate::error::Error;
use crate::judging::case::data_size;
use crate::model::{
    CaseResult, Cause, Data, Event, Finding, Limits, MIB, Run, Submission, TestCase, TimeLimit, Validator, Verdict,
};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The probes are made from this many valid cases below 1 MiB. One damaged copy may be valid by chance, so a probe is
/// reported only if all of its copies are accepted.
const PROBED_CASES: usize = 3;

pub struct Verifier<'a> {
    context: &'a ProblemContext<'a>,
    cases: &'a CaseSet<'a>,
    submissions: &'a [Submission],
    runs: Vec<SubmissionRun<'a>>,
    has_data: bool,
    /// By submission: whether this shard reports it.
    is_own: Vec<bool>,
    /// By submission: the results of the first phase, which runs before the limit or the invalid inputs are known.
    first_results: Vec<Vec<CaseResult>>,
    /// By submission, and empty until it is judged.
    results: Vec<Vec<CaseResult>>,
    /// The submissions that have timed out twice, and whose label needs the remaining cases.
    postponed: BTreeSet<usize>,
    limits: Limits,
    derivation: Option<Finding>,
    inspections: Vec<Result<Inspection, String>>,
    unreliable: Unreliable,
    /// What the probes have found. `observations` adds the rest.
    probes: DataObservations,
    damage: [Option<String>; Damage::ALL.len()],
    failures_as_saved: BTreeMap<usize, Option<(String, Verdict)>>,
    retrials: BTreeMap<usize, Option<Vec<Option<CaseResult>>>>,
}

impl<'a> Verifier<'a> {
    pub fn new(cases: &'a CaseSet<'a>, submissions: &'a [Submission], assignment: Assignment) -> Self {
        let (context, count) = (cases.context, submissions.len());
        let (TimeLimit::Fixed(time) | TimeLimit::Derived { fallback: time }) = context.problem.time_limit;
        Self {
            context,
            cases,
            submissions,
            runs: submissions.iter().map(|it| SubmissionRun::new(cases, &it.source, Purpose::Labelled)).collect(),
            has_data: assignment.has(0),
            is_own: (0..count).map(|unit| assignment.has(unit)).collect(),
            first_results: vec![Vec::new(); count],
            results: vec![Vec::new(); count],
            postponed: BTreeSet::new(),
            limits: context.problem.limits(time),
            derivation: None,
            inspections: vec![Err(String::new()); context.problem.cases.len()],
            unreliable: Unreliable::default(),
            probes: DataObservations::default(),
            damage: Default::default(),
            failures_as_saved: BTreeMap::new(),
            retrials: BTreeMap::new(),
        }
    }

    /// Everything but the postponed cases.
    pub fn run(&mut self) -> Result<(), Error> {
        self.run_phase(Self::plan_inputs_and_timing)?;
        self.run_phase(Self::plan_accepted)?;
        self.run_phase(Self::plan_other_shards_accepted)?;
        self.run_phase(Self::plan_wrong_and_probes)?;
        self.run_phase(Self::plan_retrials)?;
        for (index, (run, submission)) in self.runs.iter().zip(self.submissions).enumerate() {
            let rule = label_rule(run, submission, self.limits, &self.unreliable);
            if self.is_own[index] && run.store()?.is_some() && rule.needs_more_than(&self.results[index]) {
                self.postponed.insert(index);
            }
        }
        Ok(())
    }

    pub fn has_postponed(&self) -> bool {
        !self.postponed.is_empty()
    }

    pub fn run_postponed(&mut self) -> Result<(), Error> {
        let postponed = Vec::from_iter(std::mem::take(&mut self.postponed));
        for &index in &postponed {
            self.runs[index].count_again(&std::mem::take(&mut self.results[index]));
        }
        self.run_phase(|verifier, queue| verifier.plan_submissions(&postponed, queue))
    }

    fn run_phase(&mut self, plan: impl for<'q> FnOnce(&'q mut Self, &mut Queue<'q>)) -> Result<(), Error> {
        let (engine, mut queue) = (self.context.engine, Queue::default());
        plan(self, &mut queue);
        queue.run(engine)
    }

    /// Builds everything, validates the inputs, and runs what the time limit is derived from. With a fixed limit it runs
    /// the accepted submissions instead, only to keep the cores busy: the next phase finds their runs in the store.
    fn plan_inputs_and_timing<'q>(&'q mut self, queue: &mut Queue<'q>) {
        let (context, problem) = (self.context, self.context.problem);
        queue.add_build(|| context.build_checkers());
        let validators = problem.programs.validators.iter().chain(&problem.programs.answer_validators);
        validators.for_each(|it| queue.add_build(|| context.build_tool(&it.source)));
        for (index, results) in self.first_results.iter_mut().enumerate().filter(|(index, _)| self.is_own[*index]) {
            let (run, expectation) = (&self.runs[index], &self.submissions[index].expectation);
            run.plan_progress();
            if let Some(job) = time_limit::timing_job(run, expectation) {
                queue.add_job(job, results);
            } else if expectation.is_accepted() && !problem.time_limit.is_derived() {
                let rule = label_rule(run, &self.submissions[index], self.limits, &self.unreliable);
                queue.add_job(job(run, self.limits, rule), results);
            } else {
                queue.add_build(|| run.store());
            }
        }
        context.engine.observe(Event::Planned(self.inspections.len() as u64));
        for (case, output) in self.cases.all().iter().zip(&mut self.inspections) {
            queue.add_task(output, move || {
                context.engine.observe(Event::Status(format!("{}: validating", problem.name)));
                Inspection::of(context, case).inspect(|_| context.engine.observe(Event::Finished { failed: false }))
            });
        }
    }

    /// A shard with no accepted submission of its own runs the first one, to know whether an answer is in doubt.
    fn plan_accepted<'q>(&'q mut self, queue: &mut Queue<'q>) {
        let first_results = std::mem::take(&mut self.first_results);
        (self.limits, self.derivation) =
            time_limit::from_results(self.context.problem, self.submissions, &first_results);
        self.unreliable.unusable = unusable_cases(self.context.problem, &self.inspections);
        let own: Vec<_> = self.accepted().filter(|&index| self.is_own[index]).collect();
        let wanted = if own.is_empty() { self.accepted().take(1).collect() } else { own };
        self.plan_submissions(&wanted, queue);
    }

    /// Runs all the accepted submissions if none has passed some case, or if a case is not clean text.
    fn plan_other_shards_accepted<'q>(&'q mut self, queue: &mut Queue<'q>) {
        let is_in_doubt = |case: usize| !self.is_passed(case) || (self.has_data && self.is_unclean(case));
        if (0..self.inspections.len()).any(is_in_doubt) {
            self.plan_submissions(&self.accepted().collect::<Vec<_>>(), queue);
        }
    }

    fn plan_wrong_and_probes<'q>(&'q mut self, queue: &mut Queue<'q>) {
        let is_disputed = |case: &usize| !self.is_passed(*case) && !self.rejected_on(*case).is_empty();
        self.unreliable.disputed = (0..self.inspections.len()).filter(is_disputed).collect();
        if self.has_data {
            self.retrials =
                self.unreliable.disputed.iter().filter(|&&it| self.can_retry(it)).map(|&it| (it, None)).collect();
        }
        // All the submissions are needed to decide whether an answer is wrong.
        if !self.retrials.is_empty() {
            self.is_own.fill(true);
        }
        let unclean = (0..self.inspections.len()).filter(|&case| self.has_data && self.is_unclean(case));
        let unclean: Vec<_> = unclean.map(|case| (case, self.accepted_with(case, &[Verdict::Accepted]))).collect();
        let (context, cases, probed) = (self.context, self.cases, self.probed_cases());
        let Self { submissions, runs, results, is_own, has_data, limits, inspections, unreliable, probes, .. } = self;
        let (runs, limits) = (&*runs, *limits);
        for (index, results) in results.iter_mut().enumerate().filter(|(index, it)| is_own[*index] && it.is_empty()) {
            let (run, rule) = (&runs[index], label_rule(&runs[index], &submissions[index], limits, unreliable));
            queue.add_job(job(run, limits, rule.postponing()), results);
        }
        if !*has_data {
            return;
        }
        probes.has_probed_cases = !probed.is_empty();
        if let Some(Ok(spec)) = context.parse_spec() {
            probes.spec.plan((context, spec), inspections, queue);
        }
        let inspections = &*inspections;
        queue.add_task(&mut probes.agreements, move || agreement::observe(cases, inspections));
        let has_programs = context.problem.programs.validators_stand_alone();
        for (damage, output) in Damage::ALL.into_iter().zip(&mut self.damage).filter(|_| has_programs) {
            let probed = probed.clone();
            queue.add_task(output, move || probes::try_damage(context, damage, &probed));
        }
        queue.add_task(&mut probes.checker_probes, move || probes::try_bad_outputs(context, &probed));
        probes.declared = vec![Declared::default(); context.problem.validation_cases.len()];
        for (declared, output) in context.problem.validation_cases.iter().zip(&mut probes.declared) {
            queue.add_task(output, move || probes::try_declared(context, declared));
        }
        let stored = context.problem.cases.iter().chain(context.problem.validation_cases.iter().map(|it| &it.case));
        let stored: HashMap<_, _> = stored.map(|case| (&case.name, case)).collect();
        probes.freshness = vec![Freshness::Fresh; context.problem.generated.len()];
        for (generated, output) in context.problem.generated.iter().zip(&mut probes.freshness) {
            let inputs = stored.get(&generated.name).map(|case| &case.input).zip(generated.input());
            if let Some((stored, described)) = inputs.filter(|(stored, described)| stored != described) {
                queue.add_task(output, move || Freshness::of(context, stored, described));
            }
        }
        self.failures_as_saved = unclean.iter().map(|(case, _)| (*case, None)).collect();
        for ((case, passing), output) in unclean.into_iter().zip(self.failures_as_saved.values_mut()) {
            let passing = passing.into_iter().map(|index| &runs[index]);
            queue.add_task(output, move || failure_as_saved(context, &cases.all()[case], passing, limits));
        }
    }

    fn plan_retrials<'q>(&'q mut self, queue: &mut Queue<'q>) {
        let candidates: Vec<_> = self.retrials.keys().map(|&case| self.rejected_on(case)).collect();
        let Self { cases, submissions, runs, results, limits, retrials, .. } = self;
        let retrial = Retrial { cases, submissions, runs, results, limits: *limits };
        for ((&case, output), candidates) in retrials.iter_mut().zip(candidates) {
            queue.add_task(output, move || retrial.run(case, &candidates));
        }
    }

    /// Those of `wanted` that are not judged yet.
    fn plan_submissions<'q>(&'q mut self, wanted: &[usize], queue: &mut Queue<'q>) {
        for (index, results) in self.results.iter_mut().enumerate() {
            if wanted.contains(&index) && results.is_empty() {
                let rule = label_rule(&self.runs[index], &self.submissions[index], self.limits, &self.unreliable);
                queue.add_job(job(&self.runs[index], self.limits, rule), results);
            }
        }
    }

    fn accepted(&self) -> impl Iterator<Item = usize> + use<'a> {
        let submissions = self.submissions;
        (0..submissions.len()).filter(move |&index| submissions[index].expectation.is_accepted())
    }

    /// The accepted submissions that got one of these verdicts on a case.
    fn accepted_with(&self, case: usize, verdicts: &[Verdict]) -> Vec<usize> {
        let has_verdict =
            |index: &usize| self.results[*index].get(case).is_some_and(|it| verdicts.contains(&it.verdict));
        self.accepted().filter(has_verdict).collect()
    }

    fn is_passed(&self, case: usize) -> bool {
        !self.accepted_with(case, &[Verdict::Accepted, Verdict::Unchecked]).is_empty()
    }

    /// The accepted submissions that finished on a case, but whose output was not accepted.
    fn rejected_on(&self, case: usize) -> Vec<usize> {
        let mut rejected = self.accepted_with(case, &[Verdict::WrongAnswer, Verdict::JudgeError]);
        rejected.retain(|&index| self.results[index][case].cause != Some(Cause::Judge));
        rejected
    }

    /// Whether the input is not clean text, and no validator rejects it.
    fn is_unclean(&self, case: usize) -> bool {
        self.inspections[case].as_ref().is_ok_and(|it| !it.input.issues.is_clean() && it.strict_validator.is_none())
    }

    fn can_retry(&self, case: usize) -> bool {
        let problem = self.context.problem;
        problem.kind.checks_output_files()
            && problem.cases[case].answer.is_some()
            && !self.unreliable.unusable.contains(&case)
    }

    /// The first few valid cases that are small.
    fn probed_cases(&self) -> Vec<&'a TestCase> {
        let is_small = |data: &Data| data_size(data).is_some_and(|size| size < MIB);
        let valid = valid_cases(&self.inspections).map(|(index, _)| &self.cases.all()[index]);
        valid.filter(|case| is_small(&case.input) && case.answer.iter().all(is_small)).take(PROBED_CASES).collect()
    }

    pub fn observations(&self, is_quick: bool) -> Result<Observations, Error> {
        let (context, problem) = (self.context, self.context.problem);
        let mut runs = Vec::new();
        for (index, results) in self.results.iter().enumerate() {
            let (label, run) = (Some(self.submissions[index].expectation.label.clone()), &self.runs[index]);
            let run = self.is_own[index].then(|| run.run(results.clone(), run.limits(self.limits))).transpose()?;
            runs.push(run.map(|run| Run { label, ..run }));
        }
        let errors = |validators: &[Validator]| -> Result<Vec<_>, Error> {
            validators.iter().map(|it| Ok(context.build_tool(&it.source)?.err())).collect()
        };
        let mut validator_errors: Vec<_> = errors(&problem.programs.validators)?;
        validator_errors.extend(problem.programs.spec.iter().map(|_| None));
        let data = DataObservations {
            inspections: self.inspections.clone(),
            validator_errors,
            answer_validator_errors: errors(&problem.programs.answer_validators)?,
            checker_error: context.build_checkers()?.err().map(|it| (it.role, it.error.clone())),
            hash_mismatches: self.cases.hash_mismatches.clone(),
            statement_faults: statement::faults(problem, self.cases.all().iter().chain(&problem.unselected)),
            broken_promises: promises::broken(problem, self.cases.all()),
            single_solution: solutions::single_right(problem, self.submissions),
            differing_attachments: attachments::differing(problem),
            failures_as_saved: without_none(self.failures_as_saved.clone()),
            accepted_damage: without_none(Damage::ALL.into_iter().zip(self.damage.clone())),
            ..self.probes.clone()
        };
        Ok(Observations {
            time_limit: self.limits.time,
            derivation: self.derivation.clone(),
            submissions: self.submissions.to_vec(),
            runs,
            postponed: self.postponed.clone(),
            is_quick,
            unusable: self.unreliable.unusable.clone(),
            unanswered: (0..problem.cases.len()).filter(|&case| self.cases.all()[case].answer.is_none()).collect(),
            retrials: without_none(self.retrials.clone()),
            data: self.has_data.then_some(data),
        })
    }
}

fn without_none<K, V, C: FromIterator<(K, V)>>(pairs: impl IntoIterator<Item = (K, Option<V>)>) -> C {
    pairs.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn job<'q>(run: &'q SubmissionRun<'q>, limits: Limits, rule: LabelRule<'q>) -> Job<'q> {
    Job::new(run, run_limits(run.cases.context.problem, run.limits(limits)), rule)
}

fn label_rule<'q>(
    run: &'q SubmissionRun<'q>,
    submission: &'q Submission,
    limits: Limits,
    unreliable: &'q Unreliable,
) -> LabelRule<'q> {
    LabelRule::new(run.cases.context.problem, &submission.expectation, run.limits(limits).time, unreliable)
}
