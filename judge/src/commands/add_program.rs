//! `judge add --checker` and `--interactor`: writes a skeleton where the other commands find it.

use super::add::NewCase;
use super::files;
use super::named::NamedProgram;
use super::session::{Session, Setup};
use crate::error::{Error, IoContext};
use crate::model::Role;
use std::path::PathBuf;

/// What the interactor's skeleton reads: the range of the secret, and the secret.
const INTERACTOR_INPUT: &[u8] = b"100 37\n";

pub struct AddedProgram {
    pub role: Role,
    pub path: PathBuf,
    /// A first case for an interactor, if the problem had none.
    pub input: Option<PathBuf>,
}

/// `extension` is `py` or `cpp`.
pub fn add(setup: &Setup, program: Option<&NamedProgram>, role: Role, extension: &str) -> Result<AddedProgram, Error> {
    let (problem, choice) = Session::open(setup)?.load_one(program)?;
    let Some(beside) = &problem.paths.beside else {
        let help = format!("name one in its manifest, or give it with {}", role.flag());
        return Err(Error::Usage(format!(
            "{} is a whole package, so nothing is found beside a source; {help}",
            problem.name
        )));
    };
    if let Some(existing) = problem.kind.final_checker() {
        return Err(Error::Usage(format!("{} already judges this problem; edit it", existing.path().display())));
    } else if program.is_none() && beside.is_shared {
        return Err(Error::Usage(format!(
            "there are several problems here; name the source, as in `judge add a.cpp {}`",
            role.flag()
        )));
    }
    let path = beside.new_path(role, extension);
    if !files::is_free(&path) {
        return Err(Error::Usage(format!("{} already exists, and nothing is overwritten", path.display())));
    }
    // With no interactor, the cases of an interactive problem have lost their answers.
    let has_own_input = problem.cases.iter().any(|case| case.answer.is_none() && !case.is_dialogue);
    let case = (role == Role::Interactor && !has_own_input)
        .then(|| NewCase::next_in(&problem, &choice, program))
        .transpose()?;
    files::create(&path, skeleton(role, extension).as_bytes()).context(|| format!("write {}", path.display()))?;
    let input = case.map(|case| case.save(INTERACTOR_INPUT, None)).transpose()?.map(|case| case.input);
    Ok(AddedProgram { role, path, input })
}

fn skeleton(role: Role, extension: &str) -> &'static str {
    match (role, extension) {
        (Role::Interactor, "cpp") => include_str!("../../templates/skeleton/interactor.cpp"),
        (Role::Interactor, _) => include_str!("../../templates/skeleton/interactor.py"),
        (_, "cpp") => include_str!("../../templates/skeleton/checker.cpp"),
        _ => include_str!("../../templates/skeleton/checker.py"),
    }
}
