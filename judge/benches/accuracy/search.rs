//! One run of `judge stress`, and what came of it.

use crate::judge::{Judge, Report};
use crate::legality::Legality;
use crate::problem::{Problem, Role, file_name};
use crate::{Options, Result};
use serde_json::Value;
use std::path::Path;
use std::time::Instant;
use std::{fmt, fs};
use tempfile::TempDir;

/// The headings of the columns that a `Search` prints.
pub const HEADINGS: &str = "result                              wall s  first s  inputs/s";

pub struct Search {
    pub role: Role,
    pub outcome: Outcome,
    /// The time of the whole command, which includes shrinking.
    pub wall_seconds: f64,
    /// The time until the search met the failure that it reports, if the report has that.
    pub first_failure_seconds: Option<f64>,
    inputs_tried: f64,
}

pub enum Outcome {
    Failed(Failure),
    Passed,
    /// The judge reported neither a failure nor a pass.
    Inconclusive,
}

pub struct Failure {
    pub certainty: Certainty,
    pub legality: Legality,
    verdict: String,
    message: String,
    input: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    Firm,
    Doubtful,
}

impl Search {
    /// Searches with `judge`. The `referee` checks the reported input, so that all judges are held to the same rules.
    pub fn run(
        judge: &Judge,
        referee: &Judge,
        problem: &Problem,
        program: &Path,
        role: Role,
        options: &Options,
    ) -> Result<Self> {
        let folder = TempDir::with_prefix("judge-accuracy-")?;
        problem.copy_given_files(&options.give, folder.path())?;
        let tested = copy_program(program, "tested", folder.path())?;
        let trusted = copy_program(&problem.trusted, "trusted", folder.path())?;

        // This also builds both programs, so that the compiler is not timed.
        if !Report::of(judge.command("run", folder.path()).args([&tested, &trusted]))?.has_passed {
            return Err("this program or the trusted one does not pass the samples".into());
        }

        let mut stress = judge.command("stress", folder.path());
        stress.args([&tested, "--against", &trusted]);
        stress.args(["--duration", &options.duration, "--seed", &options.seed.to_string()]);
        let started = Instant::now();
        let report = Report::of(&mut stress);
        let wall_seconds = started.elapsed().as_secs_f64();

        // A judge that refuses one problem, or crashes on it, has found nothing there. The others still count.
        let report = report.unwrap_or_else(|error| {
            eprintln!("{}: {error}", problem.name);
            Report { json: Value::Null, has_passed: false }
        });
        let summary = &report.json["stress"][0];
        let outcome = if summary["counterexample"].is_object() {
            Outcome::Failed(Failure::read(&summary["counterexample"], Certainty::Firm, problem, referee)?)
        } else if summary["doubtful"].is_object() {
            Outcome::Failed(Failure::read(&summary["doubtful"], Certainty::Doubtful, problem, referee)?)
        } else if report.has_passed {
            Outcome::Passed
        } else {
            Outcome::Inconclusive
        };
        Ok(Self {
            role,
            outcome,
            wall_seconds,
            first_failure_seconds: summary["first_failure_ms"].as_f64().map(|milliseconds| milliseconds / 1000.0),
            inputs_tried: summary["tried"].as_f64().unwrap_or(0.0),
        })
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &self.outcome {
            Outcome::Failed(failure) => Some(failure),
            Outcome::Passed | Outcome::Inconclusive => None,
        }
    }

    /// Only a search that passed has a rate, because any other spent some of its time on something else.
    pub fn inputs_per_second(&self) -> Option<f64> {
        matches!(self.outcome, Outcome::Passed).then(|| self.inputs_tried / self.wall_seconds)
    }
}

/// Returns the copy's path within `folder`. The file keeps its name, which matters in Java.
fn copy_program(program: &Path, subfolder: &str, folder: &Path) -> Result<String> {
    let copy = format!("{subfolder}/{}", file_name(program));
    fs::create_dir(folder.join(subfolder))?;
    fs::copy(program, folder.join(&copy))?;
    Ok(copy)
}

impl Failure {
    fn read(json: &Value, certainty: Certainty, problem: &Problem, referee: &Judge) -> Result<Self> {
        // The report holds the text of a small input only.
        let input = match json["case"]["text"].as_str() {
            Some(text) => text.as_bytes().to_vec(),
            None => fs::read(json["case"]["path"].as_str().ok_or("the report has no input")?)?,
        };
        Ok(Self {
            certainty,
            legality: Legality::of(&input, problem, referee)?,
            verdict: json["verdict"].as_str().unwrap_or_default().to_owned(),
            message: json["message"].as_str().unwrap_or_default().to_owned(),
            input,
        })
    }
}

impl Certainty {
    pub fn word(self) -> &'static str {
        match self {
            Self::Firm => "firm",
            Self::Doubtful => "doubtful",
        }
    }
}

/// A figure with this many decimal places, or a dash.
pub fn figure(value: Option<f64>, places: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.places$}"))
}

impl fmt::Display for Search {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let result = match (&self.outcome, self.role) {
            (Outcome::Failed(failure), role) => {
                let kind = if role == Role::Wrong { "find" } else { "false alarm" };
                format!("{kind}: {} {}, {}", failure.certainty.word(), failure.verdict, failure.legality.word())
            }
            (Outcome::Passed, Role::Wrong) => "missed".to_owned(),
            (Outcome::Passed, Role::Right) => "passed".to_owned(),
            (Outcome::Inconclusive, _) => "inconclusive".to_owned(),
        };
        let first_failure = figure(self.first_failure_seconds, 2);
        let rate = figure(self.inputs_per_second(), 0);
        write!(out, "{result:35} {:6.2} {first_failure:>8} {rate:>9}", self.wall_seconds)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}: {}", self.verdict, self.message)?;
        if let Legality::Illegal { reason } = &self.legality {
            writeln!(out, "illegal: {reason}")?;
        }
        write!(out, "{}", String::from_utf8_lossy(&self.input))
    }
}
