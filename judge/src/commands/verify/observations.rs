//! What running a problem's programs has shown, as plain data. Cases go by their index.

use super::agreement::Agreement;
use super::damage::Damage;
use super::freshness::Freshness;
use super::inspection::Inspection;
use super::probes::{CheckerProbes, Declared};
use super::spec::SpecObservations;
use crate::exec::compile::BuildError;
use crate::model::{CaseResult, Cause, Finding, Run, Submission, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observations {
    pub time_limit: Duration,
    /// How the time limit was derived, if it was.
    pub derivation: Option<Finding>,
    pub submissions: Vec<Submission>,
    /// By submission, and not yet graded. `None` if another shard has it.
    pub runs: Vec<Option<Run>>,
    /// The submissions that have not run all the cases that their labels need.
    pub postponed: BTreeSet<usize>,
    /// Those cases will not run later.
    pub is_quick: bool,
    /// The cases with an invalid input or an unreadable file.
    pub unusable: BTreeSet<usize>,
    /// The cases with no answer, not even a computed one. A crash or a timeout on one still counts.
    pub unanswered: BTreeSet<usize>,
    /// For each case that no accepted submission passes: by submission, the result with the output of an accepted one
    /// as the answer. Only complete observations have any.
    pub retrials: BTreeMap<usize, Vec<Option<CaseResult>>>,
    /// `None` if another shard has the data.
    pub data: Option<DataObservations>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DataObservations {
    /// By case. The error says which file cannot be read.
    pub inspections: Vec<Result<Inspection, String>>,
    /// By input validator.
    pub validator_errors: Vec<Option<BuildError>>,
    pub answer_validator_errors: Vec<Option<BuildError>>,
    /// Why a checker or the interactor cannot be built.
    pub checker_error: Option<(Cause, BuildError)>,
    /// By entry of `Problem::generated`.
    pub freshness: Vec<Freshness>,
    pub hash_mismatches: Vec<Finding>,
    /// What is wrong with the Markdown statements.
    pub statement_faults: Vec<Finding>,
    /// Where the comparison or the answers do not keep what the statement promises about the output.
    pub broken_promises: Vec<Finding>,
    pub single_solution: Option<Finding>,
    pub differing_attachments: Vec<Finding>,
    /// An accepted submission that passes a case as clean text, and its verdict on the file as it was saved.
    pub failures_as_saved: BTreeMap<usize, (String, Verdict)>,
    /// Whether any case is valid and small enough to make probes from.
    pub has_probed_cases: bool,
    /// Each kind of damage that the validators accepted, and a case that it was applied to.
    pub accepted_damage: Vec<(Damage, String)>,
    pub checker_probes: CheckerProbes,
    /// By validation case.
    pub declared: Vec<Declared>,
    pub spec: SpecObservations,
    /// By statement.
    pub agreements: Vec<Agreement>,
}

impl Observations {
    pub fn is_complete(&self) -> bool {
        self.data.is_some() && self.runs.iter().all(Option::is_some)
    }

    /// Whether a result says nothing about its submission.
    pub fn is_ignored(&self, case: usize, result: &CaseResult) -> bool {
        self.unusable.contains(&case) || (self.unanswered.contains(&case) && result.verdict == Verdict::Unchecked)
    }
}

impl DataObservations {
    /// Whether there are validators, and all are built.
    pub fn has_working_validators(&self) -> bool {
        !self.validator_errors.is_empty() && self.validator_errors.iter().all(Option::is_none)
    }

    pub fn readable(&self) -> impl Iterator<Item = (usize, &Inspection)> {
        self.inspections.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref().ok()?)))
    }
}
