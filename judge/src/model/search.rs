//! What `stress` and `audit` found.

use super::{Excerpt, Verdict};
use serde::{Deserialize, Serialize};

/// One search for an input that a program fails. The failure itself is the program's entry in `Report::runs`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stress {
    pub problem: String,
    pub program: String,
    /// The trusted solution.
    pub against: String,
    /// The first seed.
    pub seed: u64,
    /// The seed from which another search would try new inputs.
    pub next_seed: u64,
    /// The number of distinct generated inputs that the program was judged on, up to its first failure.
    pub tried: u64,
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Counterexample {
    pub verdict: Verdict,
    /// A search that starts at this seed finds the failure immediately.
    pub seed: u64,
    /// The command for that search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub again: Option<String>,
    /// The generator's name and arguments for the smallest failing input that it gave.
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
}

/// The result of judging mutants of a problem's accepted submissions on its cases.
/// Each of `mutants` is killed, not compiled, not tried, a gap or undecided.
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
    /// Mutants that were not tried because time ran out, or that the checker failed on.
    pub not_tried: u64,
    /// How many of `not_tried` pass the data, but were not tried on any new input.
    pub unsearched: u64,
    pub gaps: Vec<Gap>,
    /// Mutants that pass the data and every input tried. They may be correct.
    pub undecided: Vec<Undecided>,
    /// A small set of cases that rejects the mutant of every gap.
    pub new_cases: Vec<FoundCase>,
    pub disputes: Vec<Dispute>,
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

impl Audit {
    /// The mutants that were built and judged on the data.
    pub fn judged(&self) -> u64 {
        self.killed + (self.gaps.len() + self.undecided.len()) as u64
    }

    pub fn case_of(&self, gap: &Gap) -> Option<&FoundCase> {
        self.new_cases.iter().find(|case| case.name == gap.case)
    }
}
