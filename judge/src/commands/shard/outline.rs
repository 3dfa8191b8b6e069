//! As much of a problem as `verify` needs to hold finished runs against their labels, in a form that can be saved.

use super::rules::{Number, Rules};
use crate::model::{
    Bound, CheckerSpec, Data, Expectation, Origin, Problem, Requirement, ScoreRule, Source, Submission, TestCase,
    Timing, Verdict,
};
use globset::GlobBuilder;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

#[derive(Serialize, Deserialize)]
pub struct Outline {
    name: String,
    root: String,
    archive: Option<(String, String)>,
    rules: Rules,
    /// The cases that `-t` left out.
    unchosen: Vec<String>,
    accepted_margin: f64,
    too_slow_margin: f64,
    resolution: Duration,
    checkers: Vec<Program>,
    interactor: Option<Program>,
    submissions: Vec<(Program, Label)>,
}

#[derive(Serialize, Deserialize)]
struct Program {
    name: String,
    path: String,
    bin: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Label(String, Vec<Rule>);

#[derive(Debug, Serialize, Deserialize)]
struct Rule {
    scope: Option<String>,
    overall: Vec<Verdict>,
    permitted: Vec<Verdict>,
    required: Vec<Verdict>,
    score: Option<Score>,
    message: Option<String>,
    is_lower_bound: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize)]
enum Score {
    Between(Number, Number),
    Best,
    Partial,
}

impl Outline {
    pub fn of(problem: &Problem) -> Self {
        let Timing { derive: _, accepted_margin, too_slow_margin, resolution } = problem.timing;
        let submission = |it: &Submission| (Program::of(&it.source), Label::of(&it.expectation));
        Self {
            name: problem.name.clone(),
            root: text(&problem.root),
            archive: problem.archive.as_ref().map(|(zip, folder)| (text(zip), text(folder))),
            rules: Rules::of(problem),
            unchosen: problem.unchosen.iter().map(|case| case.name.clone()).collect(),
            accepted_margin,
            too_slow_margin,
            resolution,
            checkers: problem.checkers.iter().map(|it| Program::of(&it.source)).collect(),
            interactor: problem.interactor.as_ref().map(|it| Program::of(&it.source)),
            submissions: problem.submissions.iter().map(submission).collect(),
        }
    }

    pub fn restore(self) -> Result<Problem, String> {
        let Self { name, root, accepted_margin, too_slow_margin, resolution, .. } = self;
        let (graded, names) = self.rules.restore();
        let case = |name: &str| TestCase {
            name: name.to_owned(),
            input: Data::Bytes([].into()),
            answer: None,
            answered_by: None,
            settings: Default::default(),
        };
        let arbiter = |program: Program| CheckerSpec { source: program.restore(), protocol: Default::default() };
        let submission = |(program, label): (Program, Label)| {
            Ok(Submission { source: program.restore(), expectation: label.restore()? })
        };
        Ok(Problem {
            name,
            root: root.into(),
            archive: self.archive.map(|(zip, folder)| (zip.into(), folder.into())),
            cases: names.into_iter().map(case).collect(),
            unchosen: self.unchosen.iter().map(|name| case(name)).collect(),
            timing: Timing { derive: false, accepted_margin, too_slow_margin, resolution },
            checkers: self.checkers.into_iter().map(arbiter).collect(),
            interactor: self.interactor.map(arbiter),
            submissions: self.submissions.into_iter().map(submission).collect::<Result<_, String>>()?,
            ..graded
        })
    }
}

fn text(path: &Path) -> String {
    path.display().to_string()
}

impl Program {
    fn of(source: &Source) -> Self {
        let bin = match &source.origin {
            Origin::Cargo { bin, .. } => Some(bin.clone()),
            _ => None,
        };
        Self { name: source.name.clone(), path: text(&source.path()), bin }
    }

    fn restore(self) -> Source {
        let origin = match self.bin {
            Some(bin) => Origin::Cargo { project: self.path.into(), bin },
            None => Origin::Path(self.path.into()),
        };
        Source::new(self.name, origin)
    }
}

impl Label {
    pub fn of(expectation: &Expectation) -> Self {
        let rule = |Requirement { scope, overall, permitted, required, score, message, bound }| Rule {
            scope: scope.map(|scope| scope.glob().glob().to_owned()),
            overall,
            permitted,
            required,
            score: score.map(|score| match score {
                ScoreRule::Between(least, most) => Score::Between(Number(least), Number(most)),
                ScoreRule::Best => Score::Best,
                ScoreRule::Partial => Score::Partial,
            }),
            message,
            is_lower_bound: bound.map(|bound| bound == Bound::Lower),
        };
        Self(expectation.label.clone(), expectation.requirements.iter().cloned().map(rule).collect())
    }

    fn restore(self) -> Result<Expectation, String> {
        // In the dialect of `submissions.yaml`.
        let glob = |pattern: String| GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build();
        let requirement = |Rule { scope, overall, permitted, required, score, message, is_lower_bound }| {
            Ok(Requirement {
                scope: scope.map(glob).transpose().map_err(|error| error.to_string())?.map(|it| it.compile_matcher()),
                overall,
                permitted,
                required,
                score: score.map(|score| match score {
                    Score::Between(least, most) => ScoreRule::Between(least.0, most.0),
                    Score::Best => ScoreRule::Best,
                    Score::Partial => ScoreRule::Partial,
                }),
                message,
                bound: is_lower_bound.map(|is_lower| if is_lower { Bound::Lower } else { Bound::Upper }),
            })
        };
        let requirements = self.1.into_iter().map(requirement).collect::<Result<_, String>>()?;
        Ok(Expectation { label: self.0, requirements })
    }
}
