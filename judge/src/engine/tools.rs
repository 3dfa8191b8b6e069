//! Running a problem's own programs.

use super::Engine;
use crate::error::{Error, IoContext};
use crate::exec::cache::Digest;
use crate::exec::compile::Program;
use crate::exec::process::{End, Stop};
use crate::judging::case::{Content, Execution};
use crate::judging::compare::{clip, visible};
use crate::judging::scoring::grade;
use crate::model::{Limits, MIB, Problem, Run, Source, Validator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Why a validator did not accept an input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rejection {
    pub message: String,
    /// The line of the input, if the message names one.
    pub line: Option<u64>,
    /// It passed a limit or crashed, and so has said nothing about the input.
    pub undecided: bool,
    /// The limit that it passed.
    pub stop: Option<Stop>,
}

impl Engine {
    pub fn execute(&self, tool: &Program, args: &[String], input: &mut Content) -> Result<Execution, Error> {
        self.execute_within(Limits::TOOL, tool, args, input)
    }

    fn execute_within(
        &self,
        limits: Limits,
        tool: &Program,
        args: &[String],
        input: &mut Content,
    ) -> Result<Execution, Error> {
        self.sharing(|| {
            let worker = self.runner.worker()?;
            Execution::run(&worker, tool.launch(args, limits), &worker.folder()?, input)
        })
    }

    /// The output of a generator or a grader, or how it failed.
    pub fn output_of(
        &self,
        source: &Source,
        args: &[String],
        input: &mut Content,
    ) -> Result<Result<Content, String>, Error> {
        let tool = match self.build_tool(source)? {
            Ok(tool) => tool,
            Err(why) => return Ok(Err(format!("{} cannot be built: {why}", source.name))),
        };
        let run = self.execute(&tool, args, input)?;
        Ok(match run.fault(&tool, Limits::TOOL) {
            None => Ok(run.output),
            Some(fault) => {
                let command = [std::slice::from_ref(&source.name), args].concat().join(" ");
                let last_words = last_words(&run.stderr(&tool)).filter(|words| !fault.message.contains(words));
                Err(last_words
                    .iter()
                    .fold(format!("`{command}` failed: {}", fault.message), |all, words| format!("{all}: {words}")))
            }
        })
    }

    /// `program` is `validator`, built.
    pub fn validate(
        &self,
        validator: &Validator,
        program: &Program,
        args: &[String],
        input: &mut Content,
    ) -> Result<Option<Rejection>, Error> {
        // Checktestdata, for one, takes seconds for every few megabytes.
        let megabytes = input.size().context(|| "measure an input".into())? / MIB;
        let limits = Limits { time: Limits::TOOL.time * (1 + megabytes.min(5) as u32), ..Limits::TOOL };
        self.validate_within(limits, validator, program, args, input)
    }

    pub fn validate_within(
        &self,
        limits: Limits,
        validator: &Validator,
        program: &Program,
        args: &[String],
        input: &mut Content,
    ) -> Result<Option<Rejection>, Error> {
        let mut run = self.execute_within(limits, program, args, input)?;
        let end = run.stats.end;
        if end == End::Exited(42) || (end == End::Exited(0) && !validator.only_42) {
            return Ok(None);
        }
        let stdout = String::from_utf8_lossy(&run.output.bytes(4096)?).into_owned();
        let stop = if let End::Stopped(stop) = end { Some(stop) } else { None };
        // Not SIGABRT: that is how `assert` rejects.
        let crashed = matches!(end, End::Signaled(libc::SIGSEGV | libc::SIGBUS | libc::SIGFPE | libc::SIGILL));
        let undecided = crashed || stop.is_some();
        let message = match (end, complaint(&run.stderr(program)).or_else(|| complaint(&stdout))) {
            (End::Exited(0), _) => "it ended with exit code 0, and only 42 accepts".into(),
            (_, Some(words)) if !undecided => words,
            _ => format!("it ended with {end}"),
        };
        Ok(Some(Rejection { line: line_in(&message), message, undecided, stop }))
    }

    pub fn recall<T: DeserializeOwned>(&self, key: &Digest) -> Option<T> {
        serde_json::from_slice(&self.cache.recall(key)?).ok()
    }

    pub fn remember(&self, key: &Digest, value: &impl Serialize) {
        if let Ok(bytes) = serde_json::to_vec(value) {
            self.cache.remember(key, &bytes);
        }
    }

    /// Sets a run's verdict, score and groups from its cases.
    pub fn grade(&self, problem: &Problem, run: &mut Run) -> Result<(), Error> {
        let grade = grade(problem, &mut run.cases, &|grader, args, input| {
            let mut input = Content::Memory(std::io::Cursor::new(input.as_bytes().into()));
            let mut output = self.output_of(grader, args, &mut input).map_err(|error| error.to_string())??;
            Ok(String::from_utf8_lossy(&output.bytes(4096).map_err(|error| error.to_string())?).into_owned())
        });
        (run.verdict, run.score, run.max_score, run.groups, run.message) =
            (grade.verdict, grade.score, grade.max_score, grade.groups, grade.message);
        if self.runner.cancel().is_triggered() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// The telling part of what a validator printed.
fn complaint(text: &str) -> Option<String> {
    let (last, mut lines) = (last_words(text)?, text.lines().map(str::trim));
    // Checktestdata starts with `LINE:COLUMN`, and Python's `assert` may have no message of its own.
    let earlier = match lines.clone().next().filter(|first| position_in(first).is_some()) {
        None if last == "AssertionError" => lines.rfind(|line| line.starts_with("assert")),
        first => first,
    };
    Some(match earlier.and_then(last_words).filter(|earlier| *earlier != last) {
        Some(earlier) => format!("{earlier} ({last})"),
        None => last,
    })
}

fn position_in(message: &str) -> Option<u64> {
    let (line, rest) = message.split_once(':')?;
    line.parse().ok().filter(|_| rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn line_in(message: &str) -> Option<u64> {
    let words: Vec<_> = message.split(|c: char| !c.is_alphanumeric()).collect();
    let named =
        || words.windows(2).filter(|pair| pair[0].eq_ignore_ascii_case("line")).find_map(|pair| pair[1].parse().ok());
    position_in(message).or_else(named).filter(|&line| line > 0)
}

fn last_words(text: &str) -> Option<String> {
    text.lines().rfind(|line| !line.trim().is_empty()).map(|line| clip(&visible(line.trim().as_bytes()), 300))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_keeps_the_reason_and_finds_the_line() {
        for (printed, message, line) in [
            ("FAIL n is 0 (stdin, line 3)\n", "FAIL n is 0 (stdin, line 3)", Some(3)),
            (
                "2:4 ASSERT failed!\n1 x\n ^\nSource 4:4 ASSERT(a)\n",
                "2:4 ASSERT failed! (Source 4:4 ASSERT(a))",
                Some(2),
            ),
            (
                "Traceback:\n  File \"v.py\", line 7\n    assert n > 0\nAssertionError\n",
                "assert n > 0 (AssertionError)",
                None,
            ),
            ("read 5 lines\nnewline 7 is missing\n", "newline 7 is missing", None),
        ] {
            assert_eq!(complaint(printed).as_deref(), Some(message));
            assert_eq!(line_in(message), line);
        }
    }
}
