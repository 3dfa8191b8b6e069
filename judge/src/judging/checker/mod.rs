//! How checkers and interactors are called, and how their results are read: the testlib, Kattis and oj protocols.

mod protocol;

pub use protocol::CheckResult;

use crate::error::{Error, IoContext};
use crate::exec::compile::Program;
use crate::exec::process::{Folder, Launch, RunStats};
use crate::model::{Cause, Limits, Protocol};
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

/// A built checker or interactor.
#[derive(Clone, Debug)]
pub struct Checker {
    pub program: Arc<Program>,
    pub protocol: Protocol,
    /// `Cause::Interactor` or `Cause::Checker`: the cause of a `JE` when it fails.
    pub role: Cause,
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
            (Protocol::Oj, true) => &[INPUT],
            _ => &[INPUT, OUTPUT, ANSWER],
        };
        std::fs::create_dir_all(folder.outside().join(FEEDBACK)).context(|| "make the feedback folder".into())?;
        let paths = files.iter().map(|name| OsString::from(folder.inside().join(name)));
        Ok(self.program.launch(paths.chain(extra_args.iter().map(Into::into)), limits))
    }

    /// `stdout` is empty for an interactor, whose output went to the program.
    pub fn read_result(&self, stats: &RunStats, stdout: &str, folder: &Folder) -> Result<CheckResult, Error> {
        let feedback = |name: &str| {
            let mut bytes = Vec::new();
            let file = folder.open(format!("{FEEDBACK}{name}"));
            let read = file.and_then(|file| file.map(|file| file.take(16 * 1024).read_to_end(&mut bytes)).transpose());
            let read = read.context(|| format!("read the {}'s {name}", self.role_name()));
            read.map(|read| read.map(|_| String::from_utf8_lossy(&bytes).into_owned()))
        };
        let stderr = String::from_utf8_lossy(&stats.stderr);
        let exception = self.program.language.as_ref().and_then(|language| language.exception(&stderr));
        let result = match self.protocol {
            Protocol::Kattis => {
                let message =
                    [feedback("judgemessage.txt")?, feedback("teammessage.txt")?, feedback("judgeerror.txt")?];
                let message = message.into_iter().flatten().find(|text| !text.trim().is_empty());
                protocol::kattis(
                    stats.end,
                    message.as_deref().unwrap_or(&stderr),
                    feedback("score.txt")?,
                    feedback("score_multiplier.txt")?,
                )
            }
            Protocol::Testlib => {
                protocol::testlib(stats.end, if stderr.trim().is_empty() { stdout } else { &stderr }, exception)
            }
            Protocol::Oj => protocol::oj(stats.end, &format!("{stdout}{stderr}"), exception),
        };
        Ok(result.unwrap_or_else(|fault| {
            CheckResult::judge_error(self.role, format!("the {} {} {fault}", self.role_name(), self.program.name))
        }))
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
