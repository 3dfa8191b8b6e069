//! A problem's cases as programs are run on them: with generated inputs and computed answers.

use super::keys::CaseKey;
use super::{ProblemContext, Reuse};
use crate::error::Error;
use crate::exec::cache::{Digest, Key};
use crate::judging::case::{Content, Normalize};
use crate::model::{ANSWER, AnswerUse, Code, Data, Event, Finding, INPUT, Source, TestCase, TimeLimit};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};
use std::thread;

/// The cases have the indices of `Problem::cases`. Any unselected ones come after those.
pub struct CaseSet<'a> {
    pub context: &'a ProblemContext<'a>,
    cases: Cow<'a, [TestCase]>,
    keys: Vec<OnceLock<Option<CaseKey>>>,
    originals: OnceLock<HashMap<usize, usize>>,
    /// The files that differ from the package's published hashes. `add_answers` finds them.
    pub hash_mismatches: Vec<Finding>,
}

/// Which answers to compute, and with which program.
#[derive(Clone, Copy)]
pub enum Answers<'a> {
    /// With this program, unless the package names one for the case.
    Missing(Option<&'a Source>),
    /// Replaces the answer files.
    All(&'a Source),
}

impl<'a> CaseSet<'a> {
    /// The selected cases. Generates the inputs that the package only describes.
    pub fn selected(context: &'a ProblemContext<'a>) -> Result<Self, Error> {
        Self::generate(context, Cow::Borrowed(&context.problem.cases))
    }

    /// The cases for the labelled submissions. If the time limit is derived, which must not depend on `-t`, they include
    /// the unselected ones. A reference that fails to give an answer is no error here: it is judged like the others.
    pub fn for_labelled(context: &'a ProblemContext<'a>) -> Result<Self, Error> {
        let problem = context.problem;
        let mut cases = match problem.has_all_cases() || !problem.time_limit.is_derived() {
            true => Self::selected(context)?,
            false => Self::generate(context, Cow::Owned([&problem.cases[..], &problem.unselected].concat()))?,
        };
        match cases.add_answers(Answers::Missing(problem.programs.reference.as_ref()), problem.time_limit) {
            Ok(_) | Err(Error::Program { .. }) => Ok(cases),
            Err(error) => Err(error),
        }
    }

    fn generate(context: &'a ProblemContext<'a>, mut cases: Cow<'a, [TestCase]>) -> Result<Self, Error> {
        let engine = context.engine;
        let described: Vec<_> = (0..cases.len()).filter(|&at| cases[at].input.recipe().is_some()).collect();
        let generators: HashSet<_> = cases.iter().filter_map(|case| Some(&case.input.recipe()?.generator)).collect();
        let generators = Vec::from_iter(generators);
        // Otherwise all threads would wait for the build of the first case's generator.
        engine.each(generators.len(), |at| {
            engine.observe(Event::Status(format!("building {}", generators[at].name)));
            context.build_generator(generators[at])
        })?;
        let generated = engine.each(described.len(), |at| {
            engine.observe(Event::Status("generating cases".into()));
            context.with_generated_files(&cases[described[at]])
        })?;
        for (index, case) in described.into_iter().zip(generated) {
            cases.to_mut()[index] = case;
        }
        let keys = vec![OnceLock::new(); cases.len()];
        Ok(Self { context, keys, cases, originals: OnceLock::new(), hash_mismatches: Vec::new() })
    }

    /// Computes answers for the selected cases, before any is judged. The findings name those that it could not.
    pub fn add_answers(&mut self, answers: Answers<'_>, time_limit: TimeLimit) -> Result<Vec<Finding>, Error> {
        let context @ ProblemContext { engine, problem, .. } = self.context;
        let wanted = self.answers_to_compute(answers)?;
        // A program that replaces the answer files is run every time, like the one that is judged.
        let reuse = if matches!(answers, Answers::All(_)) { Reuse::Fresh } else { Reuse::Cached };
        let files = engine.each(wanted.len(), |at| {
            let (index, source) = &wanted[at];
            engine.observe(Event::Status(format!("computing answers with {}", source.name)));
            let program = context.build_solution(source)?.map_err(|why| Error::Program {
                path: source.path(),
                message: format!("{}, which gives the answers, cannot be built: {why}", source.name),
            })?;
            match context.answer(&program, &self.cases[*index], time_limit, reuse)? {
                Ok(output) => engine.save(output).map(Ok),
                Err(failure) => Ok(Err(failure)),
            }
        })?;
        let mut findings = Vec::new();
        for ((index, source), file) in wanted.into_iter().zip(files) {
            let case = &mut self.cases.to_mut()[index];
            if let Err(failure) = &file {
                let message =
                    format!("{} fails on {}: {}, {}", source.name, case.name, failure.verdict, failure.message);
                findings.push(problem.finding(Code::NoAnswer, &source.path(), message + "; that case has no answer"));
            }
            (case.answer, case.answered_by) = file.ok().map(|file| (Data::File(file), source)).unzip();
        }
        self.check_hashes(reuse == Reuse::Cached)?;
        Ok(findings)
    }

    /// A computed answer with the published hash is the package's own, so it can judge the program that gave it.
    fn check_hashes(&mut self, with_answers: bool) -> Result<(), Error> {
        let context @ ProblemContext { engine, problem, .. } = self.context;
        let hashed = problem.generated.iter().filter(|it| !it.hashes.is_empty());
        let hashed: HashMap<_, _> = hashed.map(|it| (&it.name, it)).collect();
        let published: Vec<_> =
            problem.cases.iter().enumerate().filter_map(|(at, case)| Some((at, *hashed.get(&case.name)?))).collect();
        let mismatches = engine.each(published.len(), |at| {
            let (case, published) = (&self.cases[published[at].0], published[at].1);
            match (context.hash_mismatch(published, INPUT, &case.input)?, &case.answer) {
                (None, Some(answer)) if with_answers => context.hash_mismatch(published, ANSWER, answer),
                (mismatch, _) => Ok(mismatch),
            }
        })?;
        for ((index, published), mismatch) in published.into_iter().zip(mismatches) {
            if mismatch.is_none() && with_answers && published.hashes.contains_key(ANSWER) {
                self.cases.to_mut()[index].answered_by = None;
            }
            self.hash_mismatches.extend(mismatch);
        }
        Ok(())
    }

    /// A finding for the first computed answer that the checker rejects. The program that gave it may not be judged.
    pub fn check_answers(&self) -> Result<Option<Finding>, Error> {
        let computed: Vec<_> = self.cases.iter().filter_map(|case| Some((case, case.answered_by.as_ref()?))).collect();
        let faults = self.context.engine.each(computed.len(), |at| self.context.answer_fault(computed[at].0))?;
        Ok(computed.iter().zip(faults).find_map(|((_, source), fault)| {
            let finding = self.context.problem.finding(Code::ReferenceFailed, &source.path(), fault?);
            Some(finding.with_help("fix it or the checker, because its output is used as the answer"))
        }))
    }

    /// Each case with the program that gives its answer.
    fn answers_to_compute(&self, answers: Answers<'_>) -> Result<Vec<(usize, Arc<Source>)>, Error> {
        let problem = self.context.problem;
        let (source, replaces) = match answers {
            Answers::Missing(source) => (source.cloned().map(Arc::new), false),
            Answers::All(source) => (Some(Arc::new(source.clone())), true),
        };
        let program_for = |case: &TestCase| match replaces {
            true => source.clone(),
            false => case.answered_by.clone().or(source.clone()).filter(|_| case.answer.is_none()),
        };
        let wanted: Vec<_> =
            (0..problem.cases.len()).filter_map(|at| Some((at, program_for(&self.cases[at])?))).collect();
        let Some((first, source)) = wanted.first() else { return Ok(wanted) };
        match (problem.kind.answer_use(), problem.kind.max_passes()) {
            (AnswerUse::NotComputed, _) if replaces => Err(Error::Usage(format!(
                "the interactor judges this problem, so the answers of {} would not be used; remove --against",
                source.name
            ))),
            (AnswerUse::NotComputed, _) => Ok(Vec::new()),
            (_, Some(_)) => Err(Error::Program {
                path: problem.paths.data.clone(),
                message: format!(
                    "{} needs an answer file: none can be computed for a multi-pass problem",
                    self.cases[*first].name
                ),
            }),
            (_, None) => Ok(wanted),
        }
    }

    pub fn all(&self) -> &[TestCase] {
        &self.cases
    }

    /// `None` if the case cannot be read, which running it reports. Jobs that ask at the same time read it once.
    pub(super) fn key(&self, case: usize) -> Option<CaseKey> {
        *self.keys[case].get_or_init(|| CaseKey::of(&self.cases[case]).ok())
    }

    /// The first case with the same content and settings, which may be this one.
    pub fn original_of(&self, case: usize) -> usize {
        self.originals.get_or_init(|| self.find_originals()).get(&case).copied().unwrap_or(case)
    }

    /// Each step reads more of the cases that the one before could not tell apart.
    fn find_originals(&self) -> HashMap<usize, usize> {
        let input = |case: usize| &self.cases[case].input;
        let stored: Vec<_> = (0..self.cases.len()).filter(|&case| input(case).path().is_some()).collect();
        let same_start = self.equal_by(&stored, |case| Some(Key::new("start").bytes(start_of(input(case))?).digest()));
        let equal = self.equal_by(&same_start.concat(), |case| Some(self.key(case)?.digest));
        equal.iter().flat_map(|same| same[1..].iter().map(|&case| (case, same[0]))).collect()
    }

    /// The groups of two or more cases with one digest. It uses threads of its own, because the pool's are waiting.
    fn equal_by(&self, cases: &[usize], digest: impl Fn(usize) -> Option<Digest> + Sync) -> Vec<Vec<usize>> {
        let (mut digests, digest) = (vec![None; cases.len()], &digest);
        let share = cases.len().div_ceil(self.context.engine.jobs()).max(1);
        thread::scope(|scope| {
            for (cases, digests) in cases.chunks(share).zip(digests.chunks_mut(share)) {
                let digest_all = move || cases.iter().zip(digests).for_each(|(&case, output)| *output = digest(case));
                let _ = thread::Builder::new().spawn_scoped(scope, digest_all);
            }
        });
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        for (&case, digest) in cases.iter().zip(digests) {
            digest.into_iter().for_each(|digest| groups.entry(digest).or_default().push(case));
        }
        groups.into_values().filter(|same| same.len() > 1).collect()
    }
}

/// The size and the first bytes, so that a large file is not read whole.
fn start_of(input: &Data) -> Option<Vec<u8>> {
    let mut content = Content::open(input, Normalize::Nothing).ok()?.0;
    Some([&content.size().ok()?.to_le_bytes()[..], &content.bytes(4096).ok()?].concat())
}
