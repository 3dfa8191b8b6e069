//! What `stress` and `audit` found.

use super::{Excerpt, Verdict};
use serde::{Deserialize, Serialize};

/// One search for an input that a program fails. The failure itself is the program's entry in `Report::runs`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stress {
    pub problem: String,
    pub program: String,
    /// The first seed.
    pub seed: u64,
    /// Generated inputs on which the program was judged.
    pub tried: u64,
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Counterexample {
    pub verdict: Verdict,
    /// The seed that gives the failing input first, before shrinking.
    pub seed: u64,
    /// The generator's arguments, with the seed.
    pub generator_args: Vec<String>,
    /// The size of the input that the generator gave.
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

/// How one problem's cases fared against mutants of its accepted submissions.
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
    pub not_compiled: u64,
    /// Mutants that the time did not reach.
    pub not_tried: u64,
    pub gaps: Vec<Gap>,
    /// Mutants that pass the data and every input tried. They may be correct.
    pub undecided: Vec<Undecided>,
    /// A small set of cases that rejects the mutant of every gap.
    pub new_cases: Vec<FoundCase>,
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
    /// The name of the one of `Audit::new_cases` that it fails.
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
    pub fn case_of(&self, gap: &Gap) -> Option<&FoundCase> {
        self.new_cases.iter().find(|case| case.name == gap.case)
    }
}
