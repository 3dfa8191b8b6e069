//! `judge spec`: drafts an input spec from a problem's cases, its validator and its statement.

use super::session::{Session, Setup};
use super::{command_line, files};
use crate::engine::{CaseSet, ProblemContext};
use crate::error::{Error, IoContext};
use crate::formats::{SPEC_FILE, main_statement};
use crate::inputs::draft::{Draft, Evidence, LINES_OF_WORDS, TRIALS};
use crate::judging::case::{Content, Normalize, data_size};
use crate::model::{Event, MIB, ONLY_DIALOGUES, show_size};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The total size of the cases that a draft is made from.
const MAX_BYTES: u64 = 64 * MIB;

pub struct Drafted {
    pub text: String,
    pub has_structure: bool,
    pub notes: Vec<String>,
    pub written: Option<PathBuf>,
    /// What uses the spec next: a contestant searches with it, and an author checks the data.
    pub next_command: String,
}

/// The validator is asked for at most `duration`. `where_texts` has the constraints of `--where`.
pub fn spec(setup: &Setup, where_texts: &[String], duration: Duration, write: bool) -> Result<Drafted, Error> {
    let mut session = Session::open(setup)?;
    let (problem, _) = &session.load_one(None)?;
    let engine = session.engine(std::slice::from_ref(problem))?;
    let path = problem.paths.root.join(SPEC_FILE);
    let path = path.strip_prefix(".").map_or(path.clone(), PathBuf::from);
    if write && problem.paths.archive.is_some() {
        return Err(Error::Usage("--write cannot write into a zip; unpack it, or redirect the output".into()));
    } else if write && path.symlink_metadata().is_ok() {
        return Err(Error::Usage(format!(
            "{} already exists, and nothing is overwritten; without --write, the draft is printed",
            path.display()
        )));
    }
    let (context, mut notes) = (ProblemContext::new(&engine, problem, false), session.statement_notes.clone());
    let inputs = read_inputs(&context, &mut notes)?;
    let inputs: Vec<&[u8]> = inputs.iter().map(Vec::as_slice).collect();
    let (statement, document) = main_statement(problem).unzip();
    let evidence = Evidence { inputs: &inputs, document: document.as_ref(), where_texts };
    let deadline = Instant::now() + duration;
    let draft = if has_working_validators(&context, &mut notes)? {
        context.ask_validators(&[problem.last_settings()], deadline, |oracle| evidence.draft_to_keep(oracle))?
    } else {
        evidence.draft()
    };
    let draft = draft.map_err(|error| Error::Usage(error.to_string()))?;
    let read_file = draft.as_ref().zip(statement).and_then(|(draft, path)| note_reading(draft, &path, &mut notes));
    match draft.as_ref().and_then(|draft| draft.accepted) {
        Some(_) if Instant::now() >= deadline => notes.push("the time for asking the validator ran out; a longer --duration leaves fewer guesses".into()),
        Some(accepted) if accepted < TRIALS => notes.push(format!(
            "the validator accepts only {accepted} of {TRIALS} inputs of this draft, so it has a rule that the draft lacks"
        )),
        _ => {}
    }
    if draft.as_ref().is_some_and(|draft| draft.omits_blank_lines) {
        notes.push("some cases have blank lines that fit no layout; the draft leaves them out, so remove them from those cases".into());
    }
    let has_structure = draft.is_some();
    let text = draft.map_or(LINES_OF_WORDS.into(), |draft| draft.text);
    if !has_structure {
        notes.push(
            "found no structure in the cases, so this draft allows any lines of words; write the layout by hand".into(),
        );
    }
    let cases = if inputs.len() == 1 { "1 case".into() } else { format!("{} cases", inputs.len()) };
    let and_statement = read_file.map(|file| format!(" and {file}")).unwrap_or_default();
    let text = format!("# A draft from {cases}{and_statement}. Check each line that is marked as a guess.\n{text}");
    let written = Some(path).filter(|_| write && has_structure);
    if let Some(path) = &written {
        files::create(path, text.as_bytes()).context(|| format!("write {}", path.display()))?;
    }
    let next_command = match &problem.paths.beside {
        Some(beside) => command_line::join(["judge".into(), "stress".into(), command_line::source_argument(beside)]),
        None => "judge verify".into(),
    };
    Ok(Drafted { text, has_structure, notes, written, next_command })
}

/// Notes what went wrong in reading a statement, and returns the name of its file if the draft has anything from it.
fn note_reading(draft: &Draft, statement: &Path, notes: &mut Vec<String>) -> Option<String> {
    let file = statement.file_name()?.to_string_lossy().replace(char::is_control, " ");
    notes.extend(draft.dropped.iter().map(|dropped| format!("dropped from the draft: {dropped}")));
    if draft.facts == 0 {
        notes.push(format!("no constraint was read in {file}; it should be this problem's statement, in English"));
    }
    (draft.facts > 0).then_some(file)
}

/// Reads the inputs as a program gets them. If they are too large together, it reads the smallest.
fn read_inputs(context: &ProblemContext<'_>, notes: &mut Vec<String>) -> Result<Vec<Vec<u8>>, Error> {
    let cases = CaseSet::selected(context)?;
    let mut cases: Vec<_> = cases
        .all()
        .iter()
        .filter(|case| !case.is_dialogue)
        .map(|case| (data_size(&case.input).unwrap_or(0), case))
        .collect();
    cases.sort_by_key(|(size, _)| *size);
    let totals = cases.iter().scan(0, |total, (size, _)| Some(*total + size).inspect(|sum| *total = *sum));
    let (taken, left_out) = cases.split_at(totals.take_while(|&total| total <= MAX_BYTES).count());
    if cases.is_empty() && context.problem.has_only_dialogues() {
        return Err(Error::Usage(format!("{} {ONLY_DIALOGUES}", context.problem.name)));
    } else if taken.is_empty() {
        let limit = if cases.is_empty() { String::new() } else { format!(" of up to {}", show_size(MAX_BYTES)) };
        return Err(Error::Usage(format!(
            "{} has no case{limit} to draft a spec from; add a sample such as 1.in",
            context.problem.name
        )));
    }
    if !left_out.is_empty() {
        notes.push(format!(
            "a draft reads at most {}, so it has not seen the {} largest cases",
            show_size(MAX_BYTES),
            left_out.len()
        ));
    }
    let (mut inputs, mut unclean) = (Vec::new(), None);
    for (_, case) in taken {
        let (mut input, issues) = Content::open(&case.input, Normalize::All)?;
        unclean = unclean.or((!issues.is_clean()).then_some((&case.name, issues)));
        inputs.push(input.bytes(u64::MAX)?);
    }
    notes.extend(unclean.map(|(name, issues)| {
        let issues = issues.names().join(", ");
        format!("the draft describes the cases as programs get them, although {name} was saved with {issues}")
    }));
    Ok(inputs)
}

fn has_working_validators(context: &ProblemContext<'_>, notes: &mut Vec<String>) -> Result<bool, Error> {
    let validators = &context.problem.programs.validators;
    for validator in validators {
        context.engine.observe(Event::Status(format!("building {}", validator.source.name)));
        if let Err(why) = context.build_tool(&validator.source)? {
            notes
                .push(format!("the validator was not asked, because {} cannot be built: {why}", validator.source.name));
            return Ok(false);
        }
    }
    Ok(!validators.is_empty())
}
