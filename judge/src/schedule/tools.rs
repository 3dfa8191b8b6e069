//! Running a problem's own programs.

use super::Engine;
use crate::compare::{clip, visible};
use crate::compile::Program;
use crate::model::{Limits, Problem, Run, Source, Validator};
use crate::process::{End, Error};
use crate::scoring::grade;
use crate::trial::{Content, Execution};

/// Why a validator did not accept an input.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Rejection {
    pub message: String,
    /// It passed a limit, and so has said nothing about the input.
    pub undecided: bool,
}

impl Engine {
    pub fn execute(&self, tool: &Program, args: &[String], input: &mut Content) -> Result<Execution, Error> {
        self.sharing(|| {
            let worker = self.runner.worker()?;
            Execution::run(&worker, tool.launch(args, Limits::TOOL), &worker.folder()?, input)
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
        let mut run = self.execute(program, args, input)?;
        let end = run.facts.end;
        if end == End::Exited(42) || (end == End::Exited(0) && !validator.only_42) {
            return Ok(None);
        }
        let stdout = String::from_utf8_lossy(&run.output.bytes(4096)?).into_owned();
        let message = match (end, last_words(&run.stderr(program)).or_else(|| last_words(&stdout))) {
            (End::Exited(0), _) => "it ended with exit code 0, and only 42 accepts".into(),
            (End::Stopped(_), _) | (_, None) => format!("it ended with {end}"),
            (_, Some(words)) => words,
        };
        Ok(Some(Rejection { message, undecided: matches!(end, End::Stopped(_)) }))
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

fn last_words(text: &str) -> Option<String> {
    text.lines().rfind(|line| !line.trim().is_empty()).map(|line| clip(&visible(line.trim().as_bytes()), 300))
}
