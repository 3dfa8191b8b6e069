//! `judge list`: the problems that a command would use, and what an editor has to know of them.

use super::command_line;
use super::named::{NamedProgram, is_same_file};
use super::session::{Loaded, Session, Setup};
use crate::error::Error;
use crate::exec::compile::Languages;
use crate::formats;
use crate::model::{CaseList, Data, ListedCase, Problem, SolutionFacts, Source, TestCase};
use std::path::{Path, PathBuf};

/// A folder may hold the solutions of years, and nobody chooses from a longer list.
const MAX_OTHER_SOLUTIONS: usize = 200;

pub struct Listed {
    /// The files of a zip are gone by now.
    pub loaded: Loaded,
    /// Why a statement is not used.
    pub statement_notes: Vec<String>,
    /// It is set if the observer wants results, and the program is a solution of one problem.
    pub solution: Option<SolutionFacts>,
}

pub fn list(setup: &Setup, program: Option<&NamedProgram>) -> Result<Listed, Error> {
    let mut session = Session::open(setup)?;
    let locations = session.locate(program.map(|it| it.file.clone()).as_slice())?;
    let loaded = session.load(&locations)?;
    let mut solution = None;
    if let (Some(program), [problem], true) = (program, &loaded.problems[..], setup.observer.wants_results) {
        solution = solution_facts(problem, &program.file, &Languages::new(&session.config.languages)?);
    }
    Ok(Listed { loaded, statement_notes: session.statement_notes, solution })
}

pub fn case_lists(loaded: &Loaded) -> impl Iterator<Item = CaseList> {
    loaded.problems.iter().zip(&loaded.choices).map(|(problem, choice)| CaseList {
        problem: problem.name.clone(),
        title: problem.metadata.title().cloned(),
        cases: problem.cases.iter().map(|case| listed_case(problem, case)).collect(),
        saved_in: choice.saved.iter().map(|path| path.display().to_string()).collect(),
    })
}

fn listed_case(problem: &Problem, case: &TestCase) -> ListedCase {
    let file = |data: &Data| data.path().filter(|_| problem.paths.archive.is_none()).cloned();
    let input = file(&case.input);
    let needs_answer = case.answer.is_none() && !problem.takes_only_inputs();
    let new_answer = input.as_deref().filter(|_| needs_answer).and_then(formats::answer_for);
    let text = |path: PathBuf| path.display().to_string();
    ListedCase {
        name: case.name.clone(),
        select: vec![command_line::case_argument(&case.name)],
        input: input.map(text),
        answer: case.answer.as_ref().and_then(file).map(text),
        new_answer: new_answer.map(text),
    }
}

/// `None` if the file is no source, or is one of the programs that make or judge cases.
fn solution_facts(problem: &Problem, source: &Path, languages: &Languages) -> Option<SolutionFacts> {
    let (programs, kind) = (&problem.programs, &problem.kind);
    let checkers = kind.checkers().iter().chain(kind.interactor()).map(|checker| &checker.source);
    let tools =
        Vec::from_iter(checkers.chain(programs.input_validators()).chain(&programs.generator).map(Source::path));
    let language_of = |file: &Path| {
        let is_tool = || formats::is_named_as_tool(file) || tools.iter().any(|tool| is_same_file(tool, file));
        languages.of_file(file).filter(|_| file.is_file() && !is_tool())
    };
    let language = language_of(source)?.title().to_owned();
    let trusted = programs.reference.as_ref().map(Source::path).filter(|trusted| !is_same_file(trusted, source));
    let is_other = |file: &PathBuf| {
        language_of(file).is_some()
            && trusted.iter().map(PathBuf::as_path).chain([source]).all(|it| !is_same_file(it, file))
    };
    let others = formats::files_beside(source).into_iter().filter(is_other).take(MAX_OTHER_SOLUTIONS);
    Some(SolutionFacts {
        language,
        others: others.map(|file| file.display().to_string()).collect(),
        trusted: trusted.map(|file| file.display().to_string()),
        wants_statement: wants_statement(problem),
    })
}

fn wants_statement(problem: &Problem) -> bool {
    let programs = &problem.programs;
    let has_authority = programs.input_validators().next().is_some() || programs.generator.is_some();
    let takes_a_paste = problem.format.is_native() && problem.paths.archive.is_none();
    takes_a_paste && !has_authority && !problem.metadata.texts.iter().any(formats::lists_an_input)
}
