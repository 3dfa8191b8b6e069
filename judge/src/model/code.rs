//! Every kind of finding. The names are stable, and a test compares `docs/findings.md` with this table.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    /// Sets the exit status only with `--strict`.
    Warning,
    /// Never sets the exit status.
    Note,
}

macro_rules! codes {
    ($($variant:ident = $name:literal, $severity:ident $(, $help:literal)?;)*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Code {
            $(#[serde(rename = $name)] $variant,)*
            /// In a report that a later release saved.
            #[serde(untagged)]
            Unknown(String),
        }

        impl Code {
            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Unknown(name) => name,
                }
            }

            /// The default, which a finding may override.
            pub fn severity(&self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                    Self::Unknown(_) => Severity::Note,
                }
            }

            /// The default, which a finding may override.
            pub fn help(&self) -> Option<&'static str> {
                match self {
                    $($(Self::$variant => Some($help),)?)*
                    _ => None,
                }
            }
        }
    };
}

codes! {
    // `verify`: the data
    NoCases = "no-cases", Error,
        "name cases like `1.in` and `1.ans`, or choose a problem with `-p`; `judge list` shows what was ignored";
    NotGenerated = "not-generated", Error, "run `judge gen`";
    InvalidInput = "invalid-input", Error, "fix the input, or the validator if the statement allows this input";
    MissingAnswer = "missing-answer", Error, "add its answer file, or remove the input";
    WrongAnswerFile = "wrong-answer-file", Error, "regenerate the answer with an accepted submission";
    InvalidAnswer = "invalid-answer", Error, "fix the answer, or the validator if the statement allows this answer";
    WrongSampleOutput = "wrong-sample-output", Error, "fix the file, or the checker if this output is correct";
    HashMismatch = "hash-mismatch", Error,
        "if the change is meant, update hash.json with `generate.py --dev`; if not, restore the program or the file";
    Encoding = "encoding", Error, "save it as UTF-8 with no byte-order mark, and with LF line ends";
    LineEnds = "line-ends", Warning, "save it with LF line ends";
    NoFinalNewline = "no-final-newline", Warning, "end its last line with a newline";
    TrailingSpace = "trailing-space", Warning, "remove the whitespace";
    DuplicateInput = "duplicate-input", Warning,
        "remove it or change it; to use one case in two groups, make it a link";
    UnpaddedNumbers = "unpadded-numbers", Warning, "pad the numbers with zeros, as in 09";
    BoundNotReached = "bound-not-reached", Warning, "add a case that reaches it";
    SameAnswers = "same-answers", Note, "add cases with other answers, because a submission that always prints this one gets far";
    UngroupedCase = "ungrouped-case", Note, "add it to the `cases` of a group";
    IndistinctSubtask = "indistinct-subtask", Note,
        "add a submission that solves only one of them, to show that their cases differ";

    // `verify`: validators and checkers
    InvalidSpec = "invalid-spec", Error;
    StatementMismatch = "statement-mismatch", Warning, "correct the statement or the spec";
    StrictValidator = "strict-validator", Warning, "correct the bound in the validator or in the spec";
    BrokenValidator = "broken-validator", Error, "fix the validator";
    InvalidAccepted = "invalid-accepted", Error,
        "make the validator reject it; or, if the input is valid, move it to the test cases";
    ValidRejected = "valid-rejected", Error, "fix the checker, or the protocol that it is called with";
    LaxValidator = "lax-validator", Warning,
        "reject everything that the statement does not allow: check each bound, each separator and the end of the file";
    LaxChecker = "lax-checker", Warning, "check every token of the output, and that nothing follows the last one";
    FragileChecker = "fragile-checker", Warning, "treat an output that cannot be parsed as a wrong answer";
    JudgeError = "judge-error", Error;

    // `verify`: submissions and the time limit
    CompileError = "compile-error", Error;
    WrongVerdict = "wrong-verdict", Error, "fix the submission, or move it to another folder";
    WeakData = "weak-data", Error, "add a case that it fails, or move it to another folder";
    SingleCase = "single-case", Note,
        "add more cases like it, because a submission with a similar bug may pass this one";
    TightTimeLimit = "tight-time-limit", Warning, "raise the limit, or make the submission faster";
    NarrowTimeout = "narrow-timeout", Warning,
        "add a harder case, or lower the limit; on a faster machine it could pass";
    TimeLimit = "time-limit", Note;

    // `verify` and `statement`: the statement
    BrokenFormula = "broken-formula", Warning, "correct the formula";
    MissingImage = "missing-image", Warning, "put the image beside the statement, or correct its name";
    UnknownConstant = "unknown-constant", Warning, "add it to the problem's constants, or correct its name";
    SampleMismatch = "sample-mismatch", Warning, "correct it, or write `{{nextsample}}` in its place";
    NotRendered = "not-rendered", Warning, "write the statement in Markdown, as `statement.md`";

    // Reading a problem
    UnreadableProblem = "unreadable-problem", Error;
    UnreadableFile = "unreadable-file", Warning, "restore or remove it";
    UnreadableGenerators = "unreadable-generators", Warning;
    OrphanAnswer = "orphan-answer", Warning, "add the input, or remove the answer";
    IncompleteCase = "incomplete-case", Warning, "add the missing file";
    EmptyGroup = "empty-group", Warning, "add cases, or remove the group";
    ScoreMismatch = "score-mismatch", Warning, "correct the scores";
    UnknownKey = "unknown-key", Warning, "correct the spelling, or remove it";
    RepeatedKey = "repeated-key", Warning, "keep one of them, or merge them";
    ConflictingSettings = "conflicting-settings", Warning, "remove the one that is wrong";
    ConflictingLabel = "conflicting-label", Warning, "correct the comment, or move the submission to another folder";
    UnusedFile = "unused-file", Warning, "rename, move or remove it";
    LinkAsText = "link-as-text", Warning, "restore the link; Git needs `core.symlinks=true` to check links out";
    InvalidName = "invalid-name", Warning, "use only ASCII letters, digits, `_`, `.` and `-`, and no `-` first";
    UnknownFolder = "unknown-folder", Warning, "rename the folder";
    MisspeltFolder = "misspelt-folder", Warning, "rename the folder";
    UnusedPattern = "unused-pattern", Warning, "correct or remove the pattern";
    UnusedChecker = "unused-checker", Warning,
        "write `validation: custom` in `problem.yaml`, or remove the output validator";
    IgnoredContestFile = "ignored-contest-file", Warning, "keep one list of the problems, in problems.yaml";
    ProblemLeftOut = "problem-left-out", Warning, "if it is a problem, restore or unpack it; if not, move it out of the contest";
    ProgramLeftOut = "program-left-out", Warning;
    UnsupportedFeature = "unsupported-feature", Warning;
    IdleSetting = "idle-setting", Warning, "`--compare tokens` compares without a checker";
    WideTolerance = "wide-tolerance", Warning, "check the sign of its exponent";
    NoTimeLimit = "no-time-limit", Note, "state a limit in the package, or give `--time-limit`";
    DerivedTimeLimit = "derived-time-limit", Note;
    NoAnswer = "no-answer", Warning;
    NoInteractor = "no-interactor", Warning, "write one, and name it with `--interactor`";
    OwnOutput = "own-output", Note, "if it is the expected output, name it like `expected.txt` or `paint.ans`";
    NotSearched = "not-searched", Warning, "start in the problem's folder, or name a folder with `-p`; `-p .` searches all of this one";

    // `gen`
    MissingFile = "missing-file", Error, "run `judge gen`";
    StaleFile = "stale-file", Error, "run `judge gen`";
    ObsoleteFile = "obsolete-file", Error, "run `judge gen`, which removes it";
    EditedFile = "edited-file", Error, "to keep it, rename the case's files; `judge gen --force` overwrites it";
    ForeignFile = "foreign-file", Error, "to keep it, rename the case's files; `judge gen --force` overwrites it";
    GeneratorFailed = "generator-failed", Error, "fix the generator; the case was not written";
    ValidatorFailed = "validator-failed", Error, "fix the validator; the case was not written";
    ReferenceFailed = "reference-failed", Error, "fix the reference; the case was not written";
    NondeterministicGenerator = "nondeterministic-generator", Error,
        "take all randomness from the seed, the last argument; the case was not written";
    NoReference = "no-reference", Error, "add `reference = \"solution.cpp\"`";
    NoValidator = "no-validator", Warning, "draft an input spec with `judge spec --write`, or add `validator = \"validator.py\"`";
    StaleRecord = "stale-record", Warning, "run `judge gen`, and commit this file";
    DamagedRecord = "damaged-record", Warning,
        "restore it, or let `judge gen` start a new one with the files that are up to date";

    // `export`
    NotExportable = "not-exportable", Error;
    ExportDiffers = "export-differs", Error,
        "look for what depends on the format, such as the order of the cases or PyPy in place of CPython";
    ChangedInExport = "changed-in-export", Warning;
    IncompleteContest = "incomplete-contest", Warning,
        "add lines such as `start_time: 2030-01-31T10:00:00+01:00` and `duration: \"5:00:00\"`";

    // `stress` and `audit`
    Counterexample = "counterexample", Error;
    SearchStopped = "search-stopped", Error;
    GeneratorRepeats = "generator-repeats", Warning,
        "use its last argument as the random seed, and let it produce more different inputs";
    SeedIgnored = "seed-ignored", Note, "use its last argument as the random seed, so that a search can be repeated";
    DoubtfulFailure = "doubtful-failure", Warning,
        "if the statement allows that input, the program is wrong; the true bounds in input.spec settle it";
    TrustedFails = "trusted-fails", Warning,
        "if it is wrong, so may its other answers be; if several outputs are right, name a --checker or a --tolerance";
    ProvenGap = "proven-gap", Error, "add that input to the data; `--save` writes it";
    AcceptedFails = "accepted-fails", Warning,
        "if the statement allows that input, a solution or the checker is wrong; if not, the validator should reject it";
}

impl Code {
    /// Whether the command could not do its job, which is exit status 2.
    pub fn prevents_judging(&self) -> bool {
        matches!(
            self,
            Self::UnreadableProblem | Self::InvalidSpec | Self::NoCases | Self::JudgeError | Self::SearchStopped
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_code_with_its_severity_and_help() {
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/findings.md")).unwrap();
        let rows = manual.lines().filter(|line| line.starts_with("| `"));
        let rows: Vec<Vec<_>> = rows.map(|row| row.split('|').map(str::trim).collect()).collect();
        let names: Vec<_> = rows.iter().map(|cells| cells[1].trim_matches('`')).collect();
        assert_eq!(names, Code::ALL.iter().map(Code::name).collect::<Vec<_>>());
        for (code, cells) in Code::ALL.iter().zip(rows) {
            assert!(cells[2].starts_with(&format!("{:?}", code.severity()).to_lowercase()), "{code}");
            assert_eq!(cells[2].contains("exit 2"), code.prevents_judging(), "{code}");
            assert_eq!(cells[4], code.help().unwrap_or_default(), "{code}");
        }
    }
}
