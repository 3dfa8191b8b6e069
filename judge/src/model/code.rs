//! Every kind of finding. The names are stable, and the tables of `docs/findings.md` are made from this one:
//! after a change, run `INSTA_UPDATE=always cargo test -p judge --lib model::code`.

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
    ($(
        [$heading:literal]
        $($(#[doc = $meaning:literal])+ $variant:ident = $name:literal, $severity:ident $(, $help:literal)?;)*
    )*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Code {
            $($($(#[doc = $meaning])+ #[serde(rename = $name)] $variant,)*)*
            /// In a report that a later release saved.
            #[serde(untagged)]
            Unknown(String),
        }

        /// Each heading of the manual's page, with its codes and what they mean.
        #[cfg(test)]
        const SECTIONS: &[(&str, &[(Code, &str)])] = &[$(($heading, &[$((Code::$variant, concat!($($meaning),+))),*])),*];

        impl Code {
            pub fn name(&self) -> &str {
                match self {
                    $($(Self::$variant => $name,)*)*
                    Self::Unknown(name) => name,
                }
            }

            /// The default, which a finding may override.
            pub fn severity(&self) -> Severity {
                match self {
                    $($(Self::$variant => Severity::$severity,)*)*
                    Self::Unknown(_) => Severity::Note,
                }
            }

            /// The default, which a finding may override.
            pub fn help(&self) -> Option<&'static str> {
                match self {
                    $($($(Self::$variant => Some($help),)?)*)*
                    _ => None,
                }
            }
        }
    };
}

codes! {
    ["`verify`: the data"]
    /// A data folder has no cases, or their generator failed.
    NoCases = "no-cases", Error,
        "name cases like `1.in` and `1.ans`, or choose a problem with `-p`; `judge list` shows what was ignored";
    /// Cases listed in `problem.toml` have not been generated.
    NotGenerated = "not-generated", Error, "run `judge gen`";
    /// A validator rejects an input.
    InvalidInput = "invalid-input", Error, "fix the input, or the validator if the statement allows this input";
    /// An input has no answer. Polygon, Library Checker and cases that are only described are exempt, and so is a
    /// problem with a checker or interactor and no answers at all.
    MissingAnswer = "missing-answer", Error, "add its answer file, or remove the input";
    /// The accepted submissions agree that an answer is wrong.
    WrongAnswerFile = "wrong-answer-file", Error, "regenerate the answer with an accepted submission";
    /// An answer validator rejects an answer.
    InvalidAnswer = "invalid-answer", Error, "fix the answer, or the validator if the statement allows this answer";
    /// A case's `.out`, or a sample's answer, is not accepted as an output. A warning for an answer in a `legacy`
    /// package.
    WrongSampleOutput = "wrong-sample-output", Error, "fix the file, or the checker if this output is correct";
    /// A Library Checker case does not have its published hash. A warning under `run`, or for a missing or left-over
    /// entry; a note with no `hash.json`.
    HashMismatch = "hash-mismatch", Error,
        "if the change is meant, update hash.json with `generate.py --dev`; if not, restore the program or the file";
    /// A file has a byte-order mark, or is UTF-16.
    Encoding = "encoding", Error, "save it as UTF-8 with no byte-order mark, and with LF line ends";
    /// A file has CRLF or CR line ends. An error for CR alone, or if that fails a validator or an accepted submission.
    LineEnds = "line-ends", Warning, "save it with LF line ends";
    /// A file's last line has no newline. An error if that fails a validator or an accepted submission.
    NoFinalNewline = "no-final-newline", Warning, "end its last line with a newline";
    /// A line ends with a space or a tab.
    TrailingSpace = "trailing-space", Warning, "remove the whitespace";
    /// Two inputs are equal. Links between folders, copies that `generators.yaml` asks for, and copies between scored
    /// groups are exempt.
    DuplicateInput = "duplicate-input", Warning,
        "remove it or change it; to use one case in two groups, make it a link";
    /// Case or group 10 is judged before 9 or 2.
    UnpaddedNumbers = "unpadded-numbers", Warning, "pad the numbers with zeros, as in 09";
    /// No case reaches a bound of the spec, the validator or the statement. A note with no spec, for a subtask's inherited bound on a
    /// value, or if no input for the bound was found.
    BoundNotReached = "bound-not-reached", Warning, "add a case that reaches it";
    /// At least five answers, and nine in ten, are the same.
    SameAnswers = "same-answers", Note, "add cases with other answers, because a submission that always prints this one gets far";
    /// A secret case is in none of the subtasks. A warning if a submission fails it and gets the full score.
    UngroupedCase = "ungrouped-case", Note, "add it to the `cases` of a group";
    /// Every submission does equally well on two neighbouring subtasks.
    IndistinctSubtask = "indistinct-subtask", Note,
        "add a submission that solves only one of them, to show that their cases differ";
    /// The subtasks do not add up to the total of the package or of the statement's table, or with neither, to 100.
    PointsTotal = "points-total", Note, "correct the points of a subtask, or the total";
    /// An attachment differs from the driver of the same name.
    AttachmentDiffers = "attachment-differs", Note,
        "a sample grader may differ on purpose; if not, update it, so that contestants test with what judges them";

    ["`verify`: validators and checkers"]
    /// The input spec has a fault.
    InvalidSpec = "invalid-spec", Error;
    /// The statement and the spec give different bounds or alphabets for the same thing.
    StatementMismatch = "statement-mismatch", Warning, "correct the statement or the spec";
    /// The statement promises a tolerance or any letter case, and the comparison has another rule.
    ComparisonMismatch = "comparison-mismatch", Warning;
    /// The answers are rounded by more than the statement's tolerance allows.
    CoarseAnswer = "coarse-answer", Warning, "print the answers with more digits, or an exact output may be rejected";
    /// The statement says that several answers are right, and outputs are compared with one.
    NoChecker = "no-checker", Warning, "add a checker, or say in the statement which answer to print";
    /// The statement's list of subtasks has other rows or points than the problem. A note if a published package's
    /// groups are not named or numbered like the rows.
    SubtaskMismatch = "subtask-mismatch", Warning, "correct the statement or the subtasks";
    /// A valid case breaks what the statement promises. A note with no spec, or if the promise may be misread.
    BrokenPromise = "broken-promise", Warning, "correct the statement; or correct the cases, and make validation check it";
    /// The spec and the validators accept an input that the statement forbids. A note with no spec.
    UncheckedPromise = "unchecked-promise", Warning, "add the check to the spec or a validator, or correct the statement";
    /// A validator rejects an input that the spec allows. A note if it also rejects inputs away from the bounds.
    StrictValidator = "strict-validator", Warning, "correct the bound in the validator or in the spec";
    /// A validator does not compile, rejects every input, crashes or exceeds its limits.
    BrokenValidator = "broken-validator", Error, "fix the validator";
    /// An input, answer or output that the problem declares invalid is accepted.
    InvalidAccepted = "invalid-accepted", Error,
        "make the validator reject it; or, if the input is valid, move it to the test cases";
    /// An input or output that is declared valid is rejected, or the checker rejects every output.
    ValidRejected = "valid-rejected", Error, "fix the checker, or the protocol that it is called with";
    /// A validator accepts damaged inputs, or inputs that break the spec. A note if it only accepts a dropped line.
    LaxValidator = "lax-validator", Warning,
        "reject everything that the statement does not allow: check each bound, each separator and the end of the file";
    /// A checker accepts outputs that cannot be right. An error for plain junk, which `run` reports too, also of an
    /// interactor.
    LaxChecker = "lax-checker", Warning, "check every token of the output, and that nothing follows the last one";
    /// A checker fails on a malformed output.
    FragileChecker = "fragile-checker", Warning, "treat an output that cannot be parsed as a wrong answer";
    /// A checker, interactor or grader cannot be built, or something caused a `JE`.
    JudgeError = "judge-error", Error;

    ["`verify`: submissions and the time limit"]
    /// A submission, or a program that `gen` needs, does not compile.
    CompileError = "compile-error", Error;
    /// A submission fails in a way that its label does not allow. A warning if it is accepted, but misses the best
    /// score or fails a case that does not count.
    WrongVerdict = "wrong-verdict", Error, "fix the submission, or move it to another folder";
    /// A submission does better than its label. A warning if it fails a case that must be fixed before it counts.
    WeakData = "weak-data", Error, "add a case that it fails, or move it to another folder";
    /// A wrong submission fails only one case.
    SingleCase = "single-case", Note,
        "add more cases like it, because a submission with a similar bug may pass this one";
    /// There is only one right solution, counting the reference and no copies.
    SingleSolution = "single-solution", Note,
        "add one that was written independently as an accepted submission, at best in another language";
    /// A submission that must finish in time does so without the margin.
    TightTimeLimit = "tight-time-limit", Warning, "raise the limit, or make the submission faster";
    /// A too-slow submission exceeds the limit without the margin.
    NarrowTimeout = "narrow-timeout", Warning,
        "add a harder case, or lower the limit; on a faster machine it could pass";
    /// Gives the limit, the slowest accepted run and the fastest too-slow one.
    TimeLimit = "time-limit", Note;

    ["`verify` and `statement`: the statement"]
    /// A formula cannot be read, is not closed, or may have a comment. Under `verify`, unreadable TeX in a published
    /// package is a note.
    BrokenFormula = "broken-formula", Warning, "correct the formula";
    /// An image is missing, remote, outside the problem or too large.
    MissingImage = "missing-image", Warning, "put the image beside the statement, or correct its name";
    /// A `{{name}}` is no constant.
    UnknownConstant = "unknown-constant", Warning, "add it to the problem's constants, or correct its name";
    /// A pasted sample differs from its file, or there is a `{{nextsample}}` too many. A note for a possible
    /// illustration, or an output that a checker may accept.
    SampleMismatch = "sample-mismatch", Warning, "correct it, or write `{{nextsample}}` in its place";
    /// A statement is missing, empty or not Markdown, or a part or a sample is left out or too wide. An error if it is
    /// not UTF-8; a note for HTML or LaTeX in Markdown, and for LaTeX under `export`.
    NotRendered = "not-rendered", Warning, "write the statement in Markdown, as `statement.md`";

    ["Reading a problem"]
    /// A file prevents the problem from being read.
    UnreadableProblem = "unreadable-problem", Error;
    /// A case is a broken link or a special file, or a program is a Git LFS pointer. An error if `verify` cannot read a
    /// case.
    UnreadableFile = "unreadable-file", Warning, "restore or remove it";
    /// `generators.yaml` has a fault, so only the stored secret cases are used, and `gen` changes nothing.
    UnreadableGenerators = "unreadable-generators", Warning;
    /// An answer has no input.
    OrphanAnswer = "orphan-answer", Warning, "add the input, or remove the answer";
    /// A validation case lacks one of its files.
    IncompleteCase = "incomplete-case", Warning, "add the missing file";
    /// A group of the package or the spec has no cases.
    EmptyGroup = "empty-group", Warning, "add cases, or remove the group";
    /// A group's parts do not add up to its maximum score.
    ScoreMismatch = "score-mismatch", Warning, "correct the scores";
    /// A key or flag is unknown, or has no effect where it is. A note in an `.ini` or `.xml` file, unless it resembles
    /// a known key.
    UnknownKey = "unknown-key", Warning, "correct the spelling, or remove it";
    /// A settings file has a key twice.
    RepeatedKey = "repeated-key", Warning, "keep one of them, or merge them";
    /// One setting contradicts another, or a submission is over the `code` limit.
    ConflictingSettings = "conflicting-settings", Warning, "remove the one that is wrong";
    /// A submission's `@EXPECTED_RESULTS@` contradicts its folder, which decides, or has no effect.
    ConflictingLabel = "conflicting-label", Warning, "correct the comment, or move the submission to another folder";
    /// A file or folder is neither used nor harmless. A note unless it looks meant to be used.
    UnusedFile = "unused-file", Warning, "rename, move or remove it";
    /// A link was checked out as a text file. For a case or a checker, the problem is unreadable instead.
    LinkAsText = "link-as-text", Warning, "restore the link; Git needs `core.symlinks=true` to check links out";
    /// Other judges ignore a case of a `2025-09` package because of its name.
    InvalidName = "invalid-name", Warning, "use only ASCII letters, digits, `_`, `.` and `-`, and no `-` first";
    /// A folder's cases or submissions are left out. A note for a data folder whose name is not like `sample` or
    /// `secret`.
    UnknownFolder = "unknown-folder", Warning, "rename the folder";
    /// A verdict folder is read as the most similar standard one.
    MisspeltFolder = "misspelt-folder", Warning, "rename the folder";
    /// A pattern in `submissions.yaml` matches nothing.
    UnusedPattern = "unused-pattern", Warning, "correct or remove the pattern";
    /// The manifest does not ask for the package's checker, so outputs are compared.
    UnusedChecker = "unused-checker", Warning,
        "write `validation: custom` in `problem.yaml`, or remove the output validator";
    /// A contest's list of problems cannot be read, differs from the one that is used, or has a name such as
    /// `problems.yml`.
    IgnoredContestFile = "ignored-contest-file", Warning, "keep one list of the problems, in problems.yaml";
    /// Something beside a contest's packages may be a problem, and is not read.
    ProblemLeftOut = "problem-left-out", Warning, "if it is a problem, restore or unpack it; if not, move it out of the contest";
    /// A program cannot be read, and so is not checked.
    ProgramLeftOut = "program-left-out", Warning;
    /// A part of the package is not supported; check it with the format's own tools. Sometimes a note.
    UnsupportedFeature = "unsupported-feature", Warning;
    /// A tolerance, `--ignore-case` or `--protocol` has no effect with this checker.
    IdleSetting = "idle-setting", Warning, "`--compare tokens` compares without a checker";
    /// A tolerance is 1 or more.
    WideTolerance = "wide-tolerance", Warning, "check the sign of its exponent";
    /// The statement's tolerance or "in any case" applies, since no setting says otherwise.
    StatedComparison = "stated-comparison", Note;
    /// The statement says that several answers are right and there is no checker, so an output that differs is
    /// `UNCHECKED`.
    SeveralAnswers = "several-answers", Note;
    /// A file beside the source is used as a checker, an interactor, a trusted solution or a generator, or else why it is not.
    BesideSource = "beside-source", Note;
    /// A sample is the dialogue of an interactive problem, and no input for its interactor.
    SampleDialogue = "sample-dialogue", Note, "if it is an input for the interactor after all, remove its answer file";
    /// A package has no time limit, and no run to derive one from.
    NoTimeLimit = "no-time-limit", Note, "state a limit in the package, or give `--time-limit`";
    /// The time limit is derived from the submissions.
    DerivedTimeLimit = "derived-time-limit", Note;
    /// The reference or `--against` program fails on a case, which then has no answer. `verify` reports `wrong-verdict`
    /// instead.
    NoAnswer = "no-answer", Warning;
    /// An interactive problem has no interactor, so its cases are `UNCHECKED`.
    NoInteractor = "no-interactor", Warning;
    /// A program may have written a file such as `output.txt`. It is no answer if a source names it.
    OwnOutput = "own-output", Note, "if it is the expected output, name it like `expected.txt` or `paint.ans`";
    /// The current folder has too many files to search all of it. A note in the home folder.
    NotSearched = "not-searched", Warning, "start in the problem's folder, or name a folder with `-p`; `-p .` searches all of this one";

    ["`gen`"]
    /// Under `--check`, `gen` would write a file.
    MissingFile = "missing-file", Error, "run `judge gen`";
    /// Under `--check`, `gen` would replace a file. Under `verify` a warning, or a note in a published package.
    StaleFile = "stale-file", Error, "run `judge gen`";
    /// Under `--check`, `gen` would remove a file.
    ObsoleteFile = "obsolete-file", Error, "run `judge gen`, which removes it";
    /// A file was edited after `gen` wrote it.
    EditedFile = "edited-file", Error, "to keep it, rename the case's files; `judge gen --force` overwrites it";
    /// A file of yours is where `gen` would write.
    ForeignFile = "foreign-file", Error, "to keep it, rename the case's files; `judge gen --force` overwrites it";
    /// A generator crashed or exceeded a limit, or the spec gave no input.
    GeneratorFailed = "generator-failed", Error, "fix the generator; the case was not written";
    /// A validator gave no verdict.
    ValidatorFailed = "validator-failed", Error, "fix the validator; the case was not written";
    /// The reference crashed or exceeded a limit, or the checker rejects its output, which `run` reports too.
    ReferenceFailed = "reference-failed", Error, "fix the reference; the case was not written";
    /// A generator gave two different inputs for the same arguments.
    NondeterministicGenerator = "nondeterministic-generator", Error,
        "take all randomness from the seed, the last argument; the case was not written";
    /// No program can write the answers.
    NoReference = "no-reference", Error, "add `reference = \"solution.cpp\"`";
    /// Inputs are written or exported without validation.
    NoValidator = "no-validator", Warning, "draft an input spec with `judge spec --write`, or add `validator = \"validator.py\"`";
    /// The record of generated files is out of date.
    StaleRecord = "stale-record", Warning, "run `judge gen`, and commit this file";
    /// The record of generated files cannot be read.
    DamagedRecord = "damaged-record", Warning,
        "restore it, or let `judge gen` start a new one with the files that are up to date";

    ["`export`"]
    /// The target cannot express something that decides how a contestant is judged.
    NotExportable = "not-exportable", Error;
    /// The target would judge a submission differently, or the package has an error that its source lacks.
    ExportDiffers = "export-differs", Error,
        "look for what the target does differently: its compilers' flags, its stack, PyPy, or that no file can be written";
    /// Something else is changed or left out. A note for what only the jury's tools would use.
    ChangedInExport = "changed-in-export", Warning;
    /// DOMjudge would refuse `contest.yaml`.
    IncompleteContest = "incomplete-contest", Warning,
        "add lines such as `start_time: 2030-01-31T10:00:00+01:00` and `duration: \"5:00:00\"`";

    ["`stress` and `audit`"]
    /// The program fails on the input found.
    Counterexample = "counterexample", Error;
    /// A failure of the generator, spec, validator, checker or trusted solution ended the search.
    SearchStopped = "search-stopped", Error;
    /// A generator has run out of different inputs.
    GeneratorRepeats = "generator-repeats", Warning,
        "use its last argument as the random seed, and let it produce more different inputs";
    /// A generator gives two different inputs for one seed.
    SeedIgnored = "seed-ignored", Note, "use its last argument as the random seed, so that a search can be repeated";
    /// A program or a mutant fails an input that may be illegal, or whose answer may be wrong.
    DoubtfulFailure = "doubtful-failure", Warning,
        "if the statement allows that input, the program is wrong; the true bounds in input.spec settle it";
    /// A trusted solution fails one of the problem's cases, or crashes on a valid input.
    TrustedFails = "trusted-fails", Warning,
        "if it is wrong, so may its other answers be; if several outputs are right, name a --checker or a --tolerance, \
         or set `checker` or `tolerance`";
    /// A mutant, or a submission that is labelled as failing, passes the data and fails on a valid input.
    ProvenGap = "proven-gap", Error, "add that input to the data; `--save` writes it";
    /// An accepted submission fails on a new input.
    AcceptedFails = "accepted-fails", Warning,
        "if the statement allows that input, a solution or the checker is wrong; if not, the validator should reject it";
}

impl Code {
    /// Whether the command could not do its job, which is exit status 2.
    pub fn prevents_judging(&self) -> bool {
        matches!(
            self,
            Self::UnreadableProblem
                | Self::InvalidSpec
                | Self::NoCases
                | Self::JudgeError
                | Self::SearchStopped
                | Self::DoubtfulFailure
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

    fn tables() -> String {
        let mut text = String::new();
        for (heading, codes) in SECTIONS {
            text += &format!("\n## {heading}\n\n| code | severity | meaning |\n| --- | --- | --- |\n");
            for (code, meaning) in *codes {
                let severity = format!("{:?}", code.severity()).to_lowercase();
                let status = if code.prevents_judging() { ", exit 2" } else { "" };
                text += &format!("| `{code}` | {severity}{status} | {} |\n", meaning.trim());
            }
        }
        text
    }

    #[test]
    fn the_manual_lists_every_code_with_its_severity_and_meaning() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/findings.md");
        let page = std::fs::read_to_string(path).unwrap();
        let (introduction, _) = page.split_once("\n## ").unwrap();
        let expected = introduction.to_owned() + &tables();
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            std::fs::write(path, expected).unwrap();
        } else {
            assert!(page == expected, "docs/findings.md is out of date; run this test with INSTA_UPDATE=always");
        }
    }
}
