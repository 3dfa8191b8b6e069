//! What a search knows of a problem's inputs, and above all, what says that an input is legal.

use super::case::SMALL;
use super::error::SearchError;
use super::jury::Jury;
use crate::error::Error;
use crate::formats::main_statement;
use crate::inputs::draft::{Draft, Evidence, WhereError, narrowed};
use crate::inputs::{Guide, Hints, Spec, validate};
use crate::judging::case::data_size;
use crate::model::{Event, Hint, MIB, ONLY_DIALOGUES, Origin, Role, Source, TestCase};
use crate::{mutation, text};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

/// How many of the problem's cases are drafted from and edited, and their largest size.
const MAX_CASES: usize = 200;
const MAX_CASE_BYTES: u64 = MIB;
/// How many of those cases help to guess the layout for edits.
const GUIDING_CASES: usize = 8;
/// Constants are read from sources of up to this size.
const MAX_SOURCE_BYTES: u64 = MIB / 4;

pub struct InputSpace<'a> {
    /// The problem's own cases, the smallest first.
    pub cases: Vec<StoredCase<'a>>,
    /// The constants in the solutions.
    pub hints: Hints,
    pub authority: Authority,
    /// The constraints of `--where`.
    pub where_texts: &'a [String],
    /// The statement that the draft was given, if the problem has one.
    pub statement: Option<PathBuf>,
}

pub struct StoredCase<'a> {
    pub case: &'a TestCase,
    pub input: Arc<[u8]>,
}

/// What says that an input is legal.
pub enum Authority {
    /// The problem's spec, and its validators if it has any. This copy has the constraints that all the subtasks of the
    /// search share.
    Spec(Spec),
    /// The validators. If the cases show a structure, there may be a draft to generate from, which they have corrected.
    Validator(Option<Box<Draft>>),
    /// There is no validator, so all new inputs come from the generator.
    Generator,
    /// Only the samples, the statement and the user. A failure is firm if its input stays within what they show, and
    /// doubtful if it goes beyond them or if some of the statement was not understood.
    Samples(Box<Draft>),
}

impl<'a> InputSpace<'a> {
    /// A validator is asked about a draft until `deadline`. That takes time, so where a generator gives inputs, it is
    /// done only if the caller `needs_bounds`. The constants of `solutions` join those of the problem's own solutions.
    pub fn learn(
        jury: &Jury<'a>,
        solutions: &[&Source],
        where_texts: &'a [String],
        needs_bounds: bool,
        deadline: Instant,
    ) -> Result<Self, SearchError> {
        let cases = smallest_cases(jury)?;
        let inputs: Vec<&[u8]> = cases.iter().map(|stored| &stored.input[..]).collect();
        let has_spec = jury.problem.programs.spec.is_some();
        let (statement, document) = if has_spec { None } else { main_statement(jury.problem) }.unzip();
        let evidence = Evidence { inputs: &inputs, document: document.as_ref(), where_texts };
        let authority = Authority::of(jury, &evidence, needs_bounds || !where_texts.is_empty(), deadline)?;
        let trusted = jury.trusted.as_ref().map(|trusted| trusted.source);
        let hints = hints_of(solutions.iter().copied().chain(trusted).chain(jury.problem.programs.accepted()));
        Ok(Self { cases, hints, authority, where_texts, statement })
    }

    /// The cases that are quick to judge, the smallest first.
    pub fn small_cases(&self) -> impl Iterator<Item = &StoredCase<'a>> {
        self.cases.iter().filter(|stored| stored.input.len() <= SMALL)
    }

    /// The problem's spec, or else the draft.
    pub fn spec(&self) -> Option<&Spec> {
        match &self.authority {
            Authority::Spec(spec) => Some(spec),
            _ => self.draft().map(Draft::spec),
        }
    }

    /// A spec that can read every input of the search, whether or not the input meets its constraints.
    pub fn layout(&self) -> Option<&Spec> {
        self.draft().map(Draft::layout).or(self.spec())
    }

    pub fn draft(&self) -> Option<&Draft> {
        match &self.authority {
            Authority::Validator(draft) => draft.as_deref(),
            Authority::Samples(draft) => Some(draft),
            Authority::Spec(_) | Authority::Generator => None,
        }
    }

    /// Whether an input meets the constraints of `--where`.
    pub fn is_asked_for(&self, input: &[u8]) -> bool {
        let narrowing = match &self.authority {
            Authority::Spec(spec) => Some(spec).filter(|_| !self.where_texts.is_empty()),
            _ => self.draft().and_then(Draft::narrowing),
        };
        narrowing.is_none_or(|spec| validate(spec, input).is_ok())
    }

    /// Whether a spec or a validator checks each input.
    pub fn is_validated(&self) -> bool {
        matches!(self.authority, Authority::Spec(_) | Authority::Validator(_))
    }

    /// Whether only the samples show what is legal.
    pub fn is_guessed(&self) -> bool {
        matches!(self.authority, Authority::Samples(_))
    }

    /// The guide for random edits. `None` if nothing could tell whether an edited input is legal.
    pub fn guide_for_edits(&self) -> Option<Guide> {
        match &self.authority {
            Authority::Spec(spec) => Some(Guide::exact(spec.clone())),
            Authority::Validator(_) => Some(self.guessed_guide(None)),
            Authority::Generator => None,
            Authority::Samples(draft) => Some(Guide::exact(draft.spec().clone())),
        }
    }

    /// The guide for shrinking one input.
    pub fn guide_for_shrinking(&self, input: &[u8]) -> Option<Guide> {
        match &self.authority {
            Authority::Validator(_) => Some(self.guessed_guide(Some(input))),
            Authority::Samples(draft) => Some(Guide::exact(draft.around(input))),
            Authority::Spec(_) | Authority::Generator => self.guide_for_edits(),
        }
    }

    /// A validator rejects the edits that go wrong, so this guide may follow several guesses at the layout.
    fn guessed_guide(&self, own_input: Option<&[u8]>) -> Guide {
        let cases = self.cases.iter().take(GUIDING_CASES).map(|stored| &stored.input[..]);
        Guide::guessed(&Vec::from_iter(cases.chain(own_input))).preferring(self.spec().cloned())
    }
}

impl From<WhereError> for SearchError {
    fn from(error: WhereError) -> Self {
        Error::Usage(error.to_string()).into()
    }
}

impl Authority {
    fn of(jury: &Jury, evidence: &Evidence, needs_bounds: bool, deadline: Instant) -> Result<Self, SearchError> {
        let Evidence { inputs, where_texts, .. } = *evidence;
        if let Some(spec) = jury.context.spec()? {
            let is_shared =
                |group: &&String| jury.subtasks.iter().all(|subtask| subtask.settings.groups.contains(group));
            let shared_groups: Vec<_> = jury.subtasks[0].settings.groups.iter().filter(is_shared).cloned().collect();
            return Ok(Self::Spec(narrowed(&spec.select(&shared_groups), where_texts)?));
        }
        let programs = &jury.problem.programs;
        let has_validator = !programs.validators.is_empty();
        // The commands of a package's cases take the place of a generator only if there are no cases to draft from.
        let has_generator = programs.generator.is_some() || (inputs.is_empty() && !programs.stress.is_empty());
        if has_generator && !where_texts.is_empty() && (!has_validator || inputs.is_empty()) {
            let why =
                "gets its inputs from a generator, which --where cannot narrow; give the generator other arguments";
            return Err(SearchError::unsupported(jury.problem, why));
        }
        if has_generator && !has_validator {
            return Ok(Self::Generator);
        }
        if has_generator && (!needs_bounds || inputs.is_empty()) {
            return Ok(Self::Validator(None));
        }
        if jury.problem.has_only_dialogues() {
            return Err(SearchError::unsupported(jury.problem, ONLY_DIALOGUES));
        } else if inputs.is_empty() {
            return Err(no_inputs(jury, "has no sample to guess the format from"));
        }
        if has_validator {
            let settings: Vec<_> = jury.subtasks.iter().map(|subtask| &*subtask.settings).collect();
            let draft =
                jury.context.ask_validators(&settings, deadline, |oracle| evidence.draft_to_search(oracle))??;
            if draft.is_none() && !where_texts.is_empty() {
                return Err(no_inputs(
                    jury,
                    "has cases whose format cannot be guessed, so --where has no names to use",
                ));
            }
            return Ok(Self::Validator(draft.map(Box::new)));
        }
        jury.engine.observe(Event::Status("guessing the input format".into()));
        let draft = evidence.draft()?;
        Ok(Self::Samples(Box::new(draft.ok_or_else(|| no_inputs(jury, "has cases whose format cannot be guessed"))?)))
    }
}

fn no_inputs(jury: &Jury, why: &str) -> SearchError {
    let help = "add samples such as 1.in, describe the input in input.spec, or name a --generator, which gets a seed as its last argument";
    let help = Hint::with_program(help, Role::Generator).worded(&jury.problem.paths);
    SearchError::unsupported(jury.problem, &format!("{why}; {help}"))
}

fn smallest_cases<'a>(jury: &Jury<'a>) -> Result<Vec<StoredCase<'a>>, SearchError> {
    let mut by_size: Vec<_> = jury
        .problem
        .cases
        .iter()
        .filter(|case| !case.is_dialogue)
        .filter_map(|case| Some((data_size(&case.input)?, case)))
        .collect();
    by_size.sort_by_key(|(size, _)| *size);
    let mut cases = Vec::new();
    for (_, case) in by_size.into_iter().take(MAX_CASES) {
        cases.extend(jury.read(case, MAX_CASE_BYTES)?.map(|input| StoredCase { case, input }));
    }
    Ok(cases)
}

fn hints_of<'s>(solutions: impl Iterator<Item = &'s Source>) -> Hints {
    let read = |source: &'s Source| {
        let Origin::Path(path) = &source.origin else { return None };
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_SOURCE_BYTES)?;
        Some((path.as_path(), text::for_searching(&std::fs::read(path).ok()?)))
    };
    let texts: Vec<_> = solutions.filter_map(read).collect();
    mutation::hints(texts.iter().map(|(path, text)| (*path, text.as_str())))
}
