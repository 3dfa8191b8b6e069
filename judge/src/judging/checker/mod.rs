//! How checkers and interactors are called, and how their results are read: the testlib, Kattis, oj and CMS protocols.

mod protocol;
mod testlib;

pub use protocol::{CheckResult, Remark};

use crate::error::{Error, IoContext};
use crate::exec::compile::Program;
use crate::exec::process::{End, Folder, Launch, RunStats};
use crate::model::{Cause, Limits, MIB, Protocol, Verdict};

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::sync::Arc;

// The files in a checker's working folder.
pub const INPUT: &str = "input";
pub const ANSWER: &str = "answer";
/// The program's output; or, for a testlib interactor, what it writes for the checker.
pub const OUTPUT: &str = "output";
/// Kept across all the passes of a case.
const FEEDBACK: &str = "feedback/";
const NEXT_PASS: &str = "feedback/nextpass.in";
/// An output that no checker should accept.
pub const JUNK: &str = "@junk# &x7 ~\n";
const MAX_FEEDBACK: u64 = 8 * MIB;

/// A built checker or interactor.
#[derive(Clone, Debug)]
pub struct Checker {
    pub program: Arc<Program>,
    pub protocol: Protocol,
    /// `Cause::Interactor` or `Cause::Checker`: the cause of a `JE` when it fails.
    pub role: Cause,
    /// A contestant has written it, and means a failed assertion as a wrong answer. An author's may be about the jury's answer.
    pub assertion_rejects: bool,
    /// The texts that labels require in a message.
    pub required_texts: Vec<String>,
}

impl Checker {
    fn is_interactor(&self) -> bool {
        self.role == Cause::Interactor
    }

    fn role_name(&self) -> &'static str {
        if self.is_interactor() { "interactor" } else { "checker" }
    }

    pub fn launch(&self, folder: &Folder, extra_args: &[String], limits: Limits) -> Result<Launch, Error> {
        let files: &[&str] = match (self.protocol, self.is_interactor()) {
            (Protocol::Kattis, _) => &[INPUT, ANSWER, FEEDBACK],
            (Protocol::Oj | Protocol::Cph, true) => &[INPUT],
            (Protocol::Cph, false) => &[INPUT, OUTPUT],
            (Protocol::Cms, _) => &[INPUT, ANSWER, OUTPUT],
            _ => &[INPUT, OUTPUT, ANSWER],
        };
        std::fs::create_dir_all(folder.outside().join(FEEDBACK)).context(|| "make the feedback folder".into())?;
        self.program.copy_files_into(folder, &[INPUT, OUTPUT, ANSWER, "feedback"])?;
        let paths = files.iter().map(|name| OsString::from(folder.inside().join(name)));
        Ok(self.program.launch(paths.chain(extra_args.iter().map(Into::into)), limits))
    }

    /// `stdout` is empty for an interactor, whose output went to the program.
    pub fn read_result(&self, stats: &RunStats, stdout: &str, folder: &Folder) -> Result<CheckResult, Error> {
        let feedback = |name: &str| {
            let mut bytes = Vec::new();
            let file = folder.open(format!("{FEEDBACK}{name}"));
            let read =
                file.and_then(|file| file.map(|file| file.take(MAX_FEEDBACK).read_to_end(&mut bytes)).transpose());
            let read = read.context(|| format!("read the {}'s {name}", self.role_name()));
            read.map(|read| read.map(|_| String::from_utf8_lossy(&bytes).into_owned()))
        };
        let stderr = String::from_utf8_lossy(&stats.stderr);
        let exception = self.program.language.as_ref().and_then(|language| language.exception(&stderr));
        let assertion = exception.clone().filter(|it| it.starts_with("Assertion") && stats.end != End::Exited(0));
        let result = match self.protocol {
            _ if self.assertion_rejects && assertion.is_some() => {
                Ok(protocol::failed_assertion(&stderr, assertion.as_deref().unwrap_or_default()))
            }
            Protocol::Kattis => {
                let for_judges = feedback("judgemessage.txt")?;
                let message = [for_judges.clone(), feedback("teammessage.txt")?, feedback("judgeerror.txt")?];
                let message = message.into_iter().flatten().find(|text| !text.trim().is_empty());
                let text = message.as_deref().unwrap_or(&stderr);
                let result =
                    protocol::kattis(stats.end, text, feedback("score.txt")?, feedback("score_multiplier.txt")?);
                result.map(|result| self.with_required_texts(result, &for_judges.unwrap_or_default()))
            }
            Protocol::Cms => protocol::cms(stats.end, stdout, &stderr).map(|it| self.with_required_texts(it, &stderr)),
            Protocol::Testlib | Protocol::Oj | Protocol::Cph => {
                let both = format!("{stdout}{stderr}");
                let result = match self.protocol {
                    Protocol::Oj | Protocol::Cph => protocol::oj(stats.end, &both, exception),
                    _ => {
                        protocol::testlib(stats.end, if stderr.trim().is_empty() { stdout } else { &stderr }, exception)
                    }
                };
                result.map(|result| self.with_required_texts(result, &both))
            }
        };
        let how_to_reject = match self.protocol {
            _ if assertion.is_none() => "",
            Protocol::Kattis => "; to reject an output, exit with status 43 instead",
            Protocol::Cms => "; to reject an output, print the score 0 instead",
            _ => {
                "; to reject an output, print why and exit with status 1 instead, as `sys.exit(\"why\")` does in Python"
            }
        };
        Ok(result.unwrap_or_else(|fault| self.judge_error(&format!("{fault}{how_to_reject}"))))
    }

    pub fn judge_error(&self, fault: &str) -> CheckResult {
        CheckResult::judge_error(self.role, format!("the {} {} {fault}", self.role_name(), self.program.name))
    }

    fn with_required_texts(&self, result: CheckResult, whole: &str) -> CheckResult {
        let found_texts = self.required_texts.iter().filter(|text| whole.contains(*text)).cloned().collect();
        CheckResult { found_texts, ..result }
    }

    /// What it printed says about a result that it gave only by exiting with 0.
    pub fn remark(&self, result: &CheckResult, stats: &RunStats, stdout: &str) -> Remark {
        let accepts_with_0 = stats.end == End::Exited(0) && result.verdict == Verdict::Accepted;
        match self.protocol {
            Protocol::Testlib | Protocol::Oj | Protocol::Cph if accepts_with_0 => {
                protocol::remark(stdout, &String::from_utf8_lossy(&stats.stderr))
            }
            _ => Remark::Accepting,
        }
    }

    /// The result when its exit code of 0 does not mean that it accepts.
    pub fn other_protocol(&self, stats: &RunStats, stdout: &str) -> CheckResult {
        let text = protocol::one_line(&format!("{stdout}{}", String::from_utf8_lossy(&stats.stderr)));
        let help = match self.is_interactor() {
            true => "it must reject with its exit code",
            false => {
                "it must reject with its exit code, unless it is a CMS checker and you give --protocol cms, or set `protocol = \"cms\"`"
            }
        };
        self.judge_error(&format!("seems to follow another protocol: it exits with 0 and prints `{text}`; {help}"))
    }

    /// Takes the input of the next pass, if the checker wrote one.
    pub fn next_pass(folder: &Folder) -> Result<Option<File>, Error> {
        let file = folder.open(NEXT_PASS).context(|| "read nextpass.in".into())?;
        if file.is_some() {
            std::fs::remove_file(folder.outside().join(NEXT_PASS)).context(|| "remove nextpass.in".into())?;
        }
        Ok(file)
    }
}
