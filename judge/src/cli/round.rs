//! `judge listen` and `judge add`.

use super::events;
use super::flags::{Running, Selection, choice};
use super::output::print;
use super::pasted::{self, is_stdin};
use super::status::Status;
use crate::commands::add::NewCase;
use crate::commands::add_statement::NewStatement;
use crate::commands::listen::{Listener, shares_problems_with_cph};
use crate::commands::{NamedProgram, Setup, add_program, command_line};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::model::{Role, Settings};
use crate::report::{self, StreamEvent};
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

const ADD_EXAMPLES: &str = "\
Examples:
  judge add                                        paste an input, and then its answer
  judge add b.cpp                                  ... for one of several problems
  judge add --input big.txt --answer big-ans.txt   copy two files
  judge add --statement                            paste the statement: select the whole page, and copy it
  judge add a.cpp --checker                        start a checker, if several outputs are right";

#[derive(clap::Args)]
pub struct ListenArgs {
    /// The port, on 127.0.0.1 [default: the first of the extension's own ports that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// A source to copy into each problem's folder [default: `template` in judge.toml]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// With no template, start each problem with an empty source in this language
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
}

#[derive(clap::Args)]
#[command(after_help = ADD_EXAMPLES)]
pub struct AddArgs {
    /// The source that it is for, if the folder has several problems
    #[arg(value_name = "PROGRAM")]
    program: Option<PathBuf>,
    /// A problem in the workspace, a package's folder, or a plain folder of cases
    #[arg(short, long, value_name = "NAME|PATH")]
    problem: Option<String>,
    /// The input; `-` is standard input
    #[arg(long, value_name = "FILE", default_value = "-")]
    input: PathBuf,
    /// The answer; `-` is standard input [default: asked for on a terminal, and otherwise none]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Make an empty input, to fill in with an editor
    #[arg(long, conflicts_with_all = ["input", "answer", "statement", "skeleton"])]
    empty: bool,
    /// Save the problem's statement from standard input, instead of a case
    #[arg(long, conflicts_with_all = ["input", "answer"])]
    statement: bool,
    /// Refuse a statement that would get a warning, such as a text with no input format
    #[arg(long, requires = "statement")]
    strict: bool,
    /// Write a checker to edit, for a problem with several right outputs
    #[arg(long, group = "skeleton", conflicts_with_all = ["input", "answer", "statement"])]
    checker: bool,
    /// Write an interactor to edit, and an input for it
    #[arg(long, group = "skeleton", conflicts_with_all = ["input", "answer", "statement"])]
    interactor: bool,
    /// The language of the checker or the interactor [default: python]
    #[arg(long, value_name = "LANGUAGE", requires = "skeleton", value_parser = choice(&[("python", "py"), ("cpp", "cpp")]))]
    lang: Option<&'static str>,
}

pub fn listen(args: &ListenArgs, cancel: &Cancel) -> Result<Status, Error> {
    let listener = Listener::open(args.port, args.template.as_deref(), args.lang.as_deref())?;
    print(|out| report::listening(&listener, out))?;
    events::send(StreamEvent::Listening { port: listener.port });
    // CPH may start later, so this is asked again with each problem until the user has been told.
    let (port, mut knows_of_cph) = (listener.port, false);
    let mut warn_of_cph = || {
        if knows_of_cph || !shares_problems_with_cph(port) {
            return Ok(());
        }
        knows_of_cph = true;
        events::send(StreamEvent::Warning { message: report::CPH_IS_LISTENING });
        print(|out| report::warning(report::CPH_IS_LISTENING, out))
    };
    warn_of_cph()?;
    listener.serve(cancel, |received| {
        match &received {
            Ok(saved) => events::send(StreamEvent::of_received(saved)),
            Err(why) => events::send(StreamEvent::Warning { message: &format!("refused a request: {why}") }),
        }
        print(|out| report::received(&received, out))?;
        warn_of_cph()
    })?;
    Ok(Status::Interrupted)
}

pub fn add(args: &AddArgs, cancel: &Cancel) -> Result<Status, Error> {
    let is_terminal = std::io::stdin().is_terminal();
    if !is_terminal && is_stdin(&args.input) && args.answer.as_deref().is_some_and(is_stdin) {
        return Err(Error::Usage(
            "a pipe can give only one of the input and the answer; name a file for the other".into(),
        ));
    }
    let selection = Selection { problems: Vec::from_iter(args.problem.clone()), ..Selection::default() };
    let program = args.program.as_deref().map(|path| NamedProgram::path(path, None)).transpose()?;
    let setup = Running::default().setup(&selection, Settings::default(), cancel.clone());
    if args.statement {
        return add_statement(args, &setup, program.as_ref());
    }
    if args.checker || args.interactor {
        let role = if args.checker { Role::Checker } else { Role::Interactor };
        let added = add_program::add(&setup, program.as_ref(), role, args.lang.unwrap_or("py"))?;
        print(|out| report::added_program(&added, out))?;
        events::send(StreamEvent::of_saved(&added.path, None));
        return Ok(Status::Passed);
    }
    let case = NewCase::next(&setup, program.as_ref())?;
    if args.empty {
        return save_case(case, b"", None);
    }
    let input = pasted::read(&args.input, "input", false)?;
    if input.trim_ascii().is_empty() {
        return Err(Error::Usage("the input is empty, so nothing was saved".into()));
    }
    let answer = match &args.answer {
        Some(path) => Some(pasted::read(path, "answer", false)?),
        None if is_terminal && !case.is_interactive => {
            Some(pasted::read(Path::new("-"), "answer, if you know it", false)?)
                .filter(|it| !it.trim_ascii().is_empty())
        }
        None => None,
    };
    if cancel.is_triggered() {
        return Err(Error::Cancelled);
    }
    save_case(case, &input, answer.as_deref())
}

fn save_case(case: NewCase, input: &[u8], answer: Option<&[u8]>) -> Result<Status, Error> {
    let case = case.save(input, answer)?;
    print(|out| report::added(&case, answer.is_some(), out))?;
    let takes_answer = answer.is_some() || !case.is_interactive;
    events::send(StreamEvent::of_saved(&case.input, takes_answer.then_some(&case.answer)));
    Ok(Status::Passed)
}

fn add_statement(args: &AddArgs, setup: &Setup, program: Option<&NamedProgram>) -> Result<Status, Error> {
    let statement = NewStatement::place(setup, program)?;
    let pasted = pasted::read_prose("statement")?;
    if setup.cancel.is_triggered() {
        return Err(Error::Cancelled);
    }
    let saved = statement.save(&pasted, args.strict)?;
    let source = args.program.as_deref().map(command_line::path_argument);
    let command = |name: &str, source: Option<OsString>| {
        let problem = args.problem.iter().flat_map(|problem| ["-p".into(), problem.into()]);
        command_line::join(["judge".into(), name.into()].into_iter().chain(source).chain(problem))
    };
    let (spec, stress) = (command("spec", source.clone()), command("stress", source.or(Some("SOLUTION".into()))));
    print(|out| report::added_statement(&saved, &spec, &stress, out))?;
    saved.flaw.iter().for_each(|flaw| events::send(StreamEvent::Warning { message: &flaw.to_string() }));
    events::send(StreamEvent::of_saved(&saved.path, None));
    Ok(Status::Passed)
}
