//! What `stress` and `audit` found.

use super::{Excerpt, Verdict};
use serde::{Deserialize, Serialize};

/// One search for an input that a program fails. The failure itself is the program's entry in `Report::runs`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stress {
    pub problem: String,
    pub program: String,
    /// The trusted solution. Empty if there is none.
    pub against: String,
    /// The first seed.
    pub seed: u64,
    /// The seed from which another search would try new inputs.
    pub next_seed: u64,
    /// The number of distinct generated inputs that the program was judged on, up to its first failure.
    pub tried: u64,
    /// How many of `tried` had no answer, or only one of several, so that only a crash or a timeout could show.
    pub unchecked: u64,
    /// The size of the largest input on which the output was checked, or under `--slowest` the time.
    pub largest_bytes: u64,
    /// The values that those inputs had.
    pub ranges: Vec<TriedRange>,
    /// The time from the start of the search to its first failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_failure_ms: Option<f64>,
    /// The inputs came from this, or were shrunk by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drafted: Option<DraftedSpec>,
    pub counterexample: Option<Counterexample>,
    /// A failure that counts only if its `checks` hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubtful: Option<Counterexample>,
    /// Under `--slowest`, the input that took longest, if the program did not fail it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowest: Option<Counterexample>,
    /// Under `--slowest`, the times on one kind of input at several sizes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth: Option<Growth>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Growth {
    /// The kind of input.
    pub generated_by: String,
    /// The smallest first.
    pub points: Vec<GrowthPoint>,
    /// An estimate of the power of the size that the time grows with, unless the times are too short to tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exponent: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GrowthPoint {
    /// The bounds on the sizes were divided by this.
    pub divisor: u64,
    pub bytes: u64,
    pub cpu_ms: f64,
    /// The run exceeded the limit, and may have been stopped.
    pub is_timeout: bool,
}

/// The least and the greatest value of one name. They are text, since they may not fit a JSON number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TriedRange {
    pub name: String,
    pub least: String,
    pub greatest: String,
}

/// An input spec that a search drafted for itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DraftedSpec {
    pub text: String,
    /// The number of inputs that it was drafted from.
    pub cases: u64,
    /// A validator has accepted each input that was used.
    pub is_validated: bool,
    /// It was drafted from the generator's inputs too, and only used for shrinking.
    pub is_from_generator: bool,
    /// How to correct it, as the end of a sentence.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub advice: String,
    /// It is `None` if the problem has no statement that can be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statement: Option<StatementReading>,
    /// The constraints that `--where` added.
    #[serde(rename = "where", skip_serializing_if = "Vec::is_empty")]
    pub where_texts: Vec<String>,
}

/// What a draft took from a statement.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StatementReading {
    pub file: String,
    /// How many constraints were read that the cases keep. With none, the draft is a guess from the cases.
    pub facts: u64,
    /// The constraints that were read and are contradicted, each with its sentence.
    pub dropped: Vec<String>,
    /// The sentences that were not understood, and the values with no bound or no alphabet.
    pub gaps: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Counterexample {
    pub verdict: Verdict,
    pub message: String,
    pub cpu_ms: f64,
    /// A search that starts at this seed finds the failure again.
    pub seed: u64,
    /// The command for that search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub again: Option<String>,
    /// The command that judges the program on this case alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// A case of the subtask under whose settings it was judged, if those or its points matter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judged_like: Option<String>,
    /// What the user should check before believing it, the most serious first. Each follows the word "check".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<String>,
    /// The gaps in the reading of the statement that make it doubtful. Each is also among the `checks`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<String>,
    /// The constraints that remove the doubts about the input, once the user has checked them.
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub settling: Option<String>,
    /// The command that searches again with those constraints.
    #[serde(rename = "where_command", skip_serializing_if = "Option::is_none")]
    pub settle: Option<String>,
    /// Under a guessed format, the constraints that all samples meet and this input does not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unlike_samples: Vec<String>,
    /// The generator's command for the input before it was shrunk, or the kind of that input.
    pub generated_by: String,
    pub generated_bytes: u64,
    /// Why the input may not be as small as it can be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_shrunk: Option<String>,
    pub case: FoundCase,
}

/// A valid input that a search found, with the trusted solution's answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FoundCase {
    pub name: String,
    pub bytes: u64,
    pub input: Excerpt,
    pub answer: Excerpt,
    /// The whole input, unless it is large or not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The input's file, when `--save` wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<String>,
    /// The input's file, wherever it was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

/// The result of judging mutants of a problem's accepted submissions on its cases.
/// Each of `mutants` is killed, not compiled, unchecked, not tried, a gap or undecided.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Audit {
    pub problem: String,
    pub seed: u64,
    /// The number of cases audited.
    pub cases: u64,
    /// The submissions that were mutated.
    pub programs: Vec<String>,
    pub mutants: u64,
    /// Mutants that an audited case rejects.
    pub killed: u64,
    /// How many of `killed` were stopped early, because they were far slower than their original on a small case.
    pub cut_short: u64,
    pub not_compiled: u64,
    /// Mutants whose output differs from an answer that is one of several, and that no case rejects otherwise.
    pub unchecked: u64,
    /// Mutants that were not tried because time ran out, or that the checker failed on.
    pub not_tried: u64,
    /// How many of `not_tried` pass the data, but were not tried on any new input.
    pub unsearched: u64,
    pub gaps: Vec<Gap>,
    /// Mutants that pass the data and every input tried. They may be correct.
    pub undecided: Vec<Undecided>,
    /// Cases that together reject the mutant of every gap.
    pub new_cases: Vec<FoundCase>,
    /// Under a guessed format, these take the place of `gaps` and `new_cases`, since the inputs may be illegal.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubtful_gaps: Vec<Gap>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubtful_cases: Vec<FoundCase>,
    /// More cases, for the bugs that no mutant stands for.
    pub extra_cases: Vec<ExtraCase>,
    pub disputes: Vec<Dispute>,
    /// The accepted submissions that were compared with the trusted solution.
    pub compared: Vec<String>,
    /// On how many boundary and other new inputs all of those were judged, and how many more there was no time for.
    pub compared_on: u64,
    pub not_compared_on: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drafted: Option<DraftedSpec>,
    /// The submissions that are labelled as failing, and that the data was not seen to reject.
    pub unrejected: Vec<Unrejected>,
    /// The search for slow inputs on the accepted submissions. It is `None` if no spec or draft has the problem's bounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub climb: Option<Climb>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Unrejected {
    pub program: String,
    pub path: String,
    pub label: String,
    /// It was judged on all the audited cases. Otherwise time ran out, and it was tried on no new input.
    pub passes_data: bool,
    /// New inputs on which it was judged.
    pub tried: u64,
    /// How many of the standard attacks and shapes there was no time for, unless it was rejected.
    pub not_tried: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejection: Option<RejectingCase>,
}

/// A new case that a labelled submission fails.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RejectingCase {
    pub verdict: Verdict,
    pub message: String,
    pub generated_by: String,
    pub case: FoundCase,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Climb {
    /// How many inputs were tried, and how many of the standard attacks and shapes there was no time for.
    pub tried: u64,
    pub not_tried: u64,
    /// How many of those gave no legal input.
    pub not_legal: u64,
    /// It ended because no edit made a submission slower, and not for lack of time.
    pub is_complete: bool,
    pub slowest: Vec<SlowestRun>,
}

/// The longest run of one accepted submission.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SlowestRun {
    pub program: String,
    pub cpu_ms: f64,
    pub time_limit_ms: f64,
    pub generated_by: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ExtraCase {
    pub reason: ExtraReason,
    /// The generator's command, or the kind of input.
    pub generated_by: String,
    pub case: FoundCase,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExtraReason {
    Boundary,
    /// No other case has this kind of answer.
    Answer,
    /// No other case kills just these mutants.
    Kills,
    /// It takes the accepted submissions long.
    Slow,
    /// It is built against a usual kind of solution, such as a quicksort.
    Attack,
    #[default]
    Variety,
    FullSize,
}

/// A valid input that an accepted submission, or the trusted solution, fails without any mutation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Dispute {
    pub program: String,
    pub verdict: Verdict,
    pub message: String,
    pub case: FoundCase,
}

/// A change to one line of a program. The texts are trimmed and safe to print.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mutation {
    pub program: String,
    pub path: String,
    pub line: u64,
    /// Kebab-case, such as `comparison` or `dropped-statement`.
    pub kind: String,
    pub before: String,
    pub after: String,
}

/// A mutant that passes all the audited cases, and a valid input that it fails and its original passes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gap {
    pub mutation: Mutation,
    pub verdict: Verdict,
    /// How the mutant fails.
    pub message: String,
    /// The name of the case in `Audit::new_cases` that it fails.
    pub case: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Undecided {
    pub mutation: Mutation,
    /// New inputs on which the mutant was judged.
    pub tried: u64,
}

impl Stress {
    /// Every input that it reports.
    pub fn found_mut(&mut self) -> impl Iterator<Item = &mut Counterexample> {
        [&mut self.counterexample, &mut self.doubtful, &mut self.slowest].into_iter().flatten()
    }

    pub fn found(&self) -> Option<&Counterexample> {
        self.counterexample.as_ref().or(self.doubtful.as_ref()).or(self.slowest.as_ref())
    }
}

impl Audit {
    /// The mutants that were built and judged on the data.
    pub fn judged(&self) -> u64 {
        self.killed + (self.gaps.len() + self.doubtful_gaps.len() + self.undecided.len()) as u64
    }

    /// Whether nothing vouches for the new inputs.
    pub fn is_guessed(&self) -> bool {
        self.drafted.as_ref().is_some_and(|draft| !draft.is_validated)
    }

    /// Whether the data lets a real program pass that fails a legal input.
    pub fn has_proven_dispute(&self) -> bool {
        !self.disputes.is_empty() && !self.is_guessed()
    }

    /// The new cases that reject labelled submissions. Several may share one.
    pub fn rejections(&self) -> impl Iterator<Item = (&Unrejected, &RejectingCase)> + Clone {
        self.unrejected.iter().filter_map(|submission| Some((submission, submission.rejection.as_ref()?)))
    }

    pub fn case_of(&self, gap: &Gap) -> Option<&FoundCase> {
        self.new_cases.iter().chain(&self.doubtful_cases).find(|case| case.name == gap.case)
    }
}
