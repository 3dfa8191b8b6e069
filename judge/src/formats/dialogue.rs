//! The samples of an interactive problem. Its statement prints the interactor's lines as the input and the program's as the
//! answer, so they are neither an output to compare nor the data that an interactor starts from.

use super::promises::is_only_samples;
use super::statements::main_statement;
use super::{paths, source_text};
use crate::model::{Code, Data, Hint, Problem, Role, listed};
use std::path::{Path, PathBuf};

/// How much of an answer is searched for a question.
const MAX_BYTES: u64 = 4096;

/// Marks the dialogues. `setting` is the value of `interactive`, which overrides the statement.
pub fn set_apart(problem: &mut Problem, setting: Option<bool>) {
    let statement = setting.is_none().then(|| statement_that_says_so(problem)).flatten();
    let (is_declared, has_interactor) =
        (setting == Some(true) || statement.is_some(), problem.kind.interactor().is_some());
    if (is_declared || has_interactor) && is_only_samples(problem) {
        for case in problem.cases.iter_mut().chain(&mut problem.unselected) {
            let answer = case.answer.as_ref().map(start_of).unwrap_or_default();
            let asks = answer.lines().any(|line| line.starts_with("? ") || line.starts_with("! "));
            case.is_dialogue = asks || (is_declared && !answer.trim().is_empty());
        }
        // What the statement calls the input is the start of the dialogue too.
        problem.metadata.texts.retain(|_| !is_declared);
    }
    if has_interactor {
        leave_out_dialogues(problem);
    } else if is_declared {
        problem.cases.iter_mut().for_each(|case| case.answer = None);
        let message = "the problem is interactive and has no interactor, so no output is checked";
        let help = "play the other side yourself with `--input -`, or name an `--interactor`";
        let help = Hint::with_program(help, Role::Interactor).worded(&problem.paths);
        let place = statement.as_deref().unwrap_or(paths::or_dot(&problem.paths.root));
        problem.findings.push(problem.finding(Code::NoInteractor, place, message).with_help(help));
    }
}

fn statement_that_says_so(problem: &Problem) -> Option<PathBuf> {
    let may_say_so =
        problem.metadata.texts.first()?.text.to_lowercase().contains("interacti") && is_only_samples(problem);
    let (path, document) = may_say_so.then(|| main_statement(problem))??;
    document.is_interactive().then_some(path)
}

fn start_of(data: &Data) -> String {
    match data {
        Data::File(path) => crate::text::for_searching(&source_text::first_bytes(path, MAX_BYTES)),
        Data::Bytes(bytes) => crate::text::for_searching(&bytes[..bytes.len().min(MAX_BYTES as usize)]),
        Data::Generated(_) => String::new(),
    }
}

/// With no other case, they stay: the user may have written the interactor to read them, or edited them for it.
fn leave_out_dialogues(problem: &mut Problem) {
    let names = listed(problem.cases.iter().filter(|case| case.is_dialogue).map(|case| &case.name));
    if names.is_empty() {
        return;
    }
    let message = if problem.cases.iter().all(|case| case.is_dialogue) {
        format!(
            "the interactor gets {names} as its data, which looks like the statement's dialogue; `judge add` saves an input of your own"
        )
    } else {
        problem.scoring.root.remove_cases(&mut problem.cases, |case| case.is_dialogue);
        format!("left out {names}, since the statement's dialogue is no input for the interactor")
    };
    problem.findings.push(problem.finding(Code::SampleDialogue, Path::new(""), message));
}
