//! What either kind of `stress` search ends with.

use crate::inputs::Extent;
use crate::inputs::draft::Departure;
use crate::model::{CaseResult, Counterexample, DraftedSpec, FoundCase, Growth, Source, Verdict};
use crate::search::{Explorer, InputSource, NewCase, Patience, Proposal, SeedFault};
use std::time::Instant;

#[derive(Default)]
pub struct Conclusion<'a> {
    /// A failure, or else the slowest run.
    pub found: Option<Found>,
    pub tally: Tally,
    pub first_failure: Option<Instant>,
    /// Why the search shows too little to count as a pass.
    pub why_inconclusive: Option<String>,
    /// How the trusted solution first failed on an input that is known to be legal.
    pub trusted_fault: Option<String>,
    pub seed_fault: Option<(&'a Source, SeedFault)>,
    /// The format that was guessed from the generator's inputs.
    pub drafted_for_shrinking: Option<DraftedSpec>,
    pub growth: Option<Growth>,
}

/// A run of the program that may be reported.
pub struct Found {
    pub case: NewCase,
    pub result: CaseResult,
    pub departure: Departure,
    pub is_vouched_for: bool,
    /// The program differs from a trusted solution that is known to give wrong answers.
    pub is_answer_suspect: bool,
    /// The seed from which a search makes the input again. `None` if that takes the whole search, from its first seed.
    seed: Option<u64>,
    origin: String,
    /// The size of the input before it was shrunk.
    generated_bytes: usize,
    pub patience: Patience,
    /// Why the input may not be as small as it can be.
    pub not_shrunk: Option<String>,
}

/// The inputs on which the program was judged.
#[derive(Default)]
pub struct Tally {
    pub tried: u64,
    /// On so many of them, only a crash or a timeout could show.
    pub unchecked: u64,
    /// How many of the unchecked outputs differ from an answer that is one of several.
    pub other_answers: u64,
    /// The size and the values of the inputs whose output was checked.
    pub largest_bytes: usize,
    pub extent: Extent,
    /// The greatest seed that a source has used.
    pub last_seed: Option<u64>,
    last_step: u64,
}

impl Found {
    pub fn new(proposal: &Proposal, case: NewCase, result: CaseResult) -> Self {
        Self {
            case,
            result,
            departure: proposal.departure.clone(),
            is_vouched_for: proposal.is_vouched_for,
            is_answer_suspect: false,
            seed: (!matches!(proposal.source, InputSource::EditOfCorpus | InputSource::Climb(_)))
                .then_some(proposal.seed),
            origin: proposal.origin.clone(),
            generated_bytes: proposal.input.len(),
            patience: proposal.source.patience(),
            not_shrunk: None,
        }
    }

    /// Whether something vouches for the input or it stays within the samples, and nothing speaks against its answer.
    pub fn is_firm(&self) -> bool {
        self.departure.is_none() && !self.is_answer_suspect
    }

    pub fn describe(&self, written: FoundCase, first_seed: u64) -> Counterexample {
        let doubts = &self.departure.doubts;
        let about_the_input = doubts.iter().map(|doubt| format!("that the statement allows {}", doubt.question));
        let gaps = &self.departure.gaps;
        let about_the_statement = gaps.iter().map(|gap| format!("the input against the statement: {gap}"));
        let about_the_answer = self
            .is_answer_suspect
            .then(|| "that the trusted solution is right; it fails one of the problem's cases".into());
        Counterexample {
            verdict: self.result.verdict,
            message: self.result.message.clone(),
            cpu_ms: self.result.cpu_ms,
            seed: self.seed.unwrap_or(first_seed),
            again: None,
            rerun: None,
            judged_like: self.case.subtask.example.clone(),
            checks: about_the_answer.into_iter().chain(about_the_statement).chain(about_the_input).collect(),
            gaps: gaps.clone(),
            settling: None,
            settle: None,
            unlike_samples: doubts
                .iter()
                .map(|doubt| doubt.constraint.clone())
                .filter(|text| !text.is_empty())
                .collect(),
            generated_by: self.origin.clone(),
            generated_bytes: self.generated_bytes as u64,
            not_shrunk: self.not_shrunk.clone(),
            case: written,
        }
    }

    /// The result as a case of the report's run, with the verdict that can be claimed for it.
    pub fn result_on(&self, written: &FoundCase, verdict: Verdict) -> CaseResult {
        let mut result = CaseResult { name: written.name.clone(), verdict, ..self.result.clone() };
        if let Some(detail) = &mut result.detail {
            detail.input_path = written.saved.clone();
            detail.input = written.input.clone();
        }
        result
    }
}

impl Tally {
    /// Counts an input. It has an `extent` unless the run could show only a crash or a timeout.
    pub fn add(&mut self, proposal: &Proposal, extent: Option<Extent>) {
        // An input that is judged under several subtasks counts once.
        if std::mem::replace(&mut self.last_step, proposal.step) == proposal.step {
            return;
        }
        self.tried += 1;
        self.last_seed = self.last_seed.max(Some(proposal.seed));
        match extent {
            Some(extent) => {
                self.extent.include(extent);
                self.largest_bytes = self.largest_bytes.max(proposal.input.len());
            }
            None => self.unchecked += 1,
        }
    }
}

/// Why a search has judged no input at all.
pub fn why_nothing_was_tried(explorer: &Explorer) -> String {
    match explorer.history.last_rejection.as_ref().or(explorer.history.small_obstacle.as_ref()) {
        Some(rejection) => format!("no generated input was valid; {rejection}"),
        None if explorer.is_exhausted() => "there were too few different inputs".into(),
        None => "the time ran out before the first input; give a longer --duration".into(),
    }
}
