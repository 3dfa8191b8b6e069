//! Where the cases that a search finds are written. In the problem's own data, each goes to a subtask that allows it.

use super::found::{answer_of, describe, input_of, write};
use crate::engine::{ProblemContext, ValidationMode};
use crate::error::{Error, IoContext};
use crate::exec::process::real;
use crate::judging::case::Content;
use crate::model::{AnswerUse, CaseSettings, Format, FoundCase, TestCase};
use std::path::PathBuf;
use std::sync::Arc;

pub struct Destination<'a> {
    context: &'a ProblemContext<'a>,
    /// The value of `--save`.
    folder: Option<PathBuf>,
    /// Those in or below `folder`, in case order.
    subtasks: Vec<Subtask<'a>>,
    /// What the names start with, so that no other problem of the folder takes the cases for its own.
    label: String,
    /// The digits of a number in a name.
    width: usize,
    /// The data needs no answer files and has none, so one would make all the others missing.
    omits_answers: bool,
}

/// The cases of one folder that have the same settings.
struct Subtask<'a> {
    folder: PathBuf,
    settings: &'a CaseSettings,
    /// What all their file names start with.
    prefix: &'a str,
}

impl<'a> Destination<'a> {
    pub fn new(
        context: &'a ProblemContext<'a>,
        folder: Option<PathBuf>,
        label: String,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let problem = context.problem;
        let mut destination =
            Self { context, folder: folder.clone(), subtasks: Vec::new(), label, width: 1, omits_answers: false };
        let is_in_data = |it: &PathBuf| real(&problem.paths.data).is_some_and(|data| it.starts_with(data));
        let Some((folder, target)) = folder.and_then(|it| Some(it.clone()).zip(real(&it).filter(is_in_data))) else {
            return Ok(destination);
        };
        if problem.format.lists_cases() {
            notes.push(match problem.format {
                Format::Polygon => {
                    "problem.xml lists a Polygon problem's tests, so add the saved cases in Polygon".into()
                }
                _ => "info.toml lists this problem's tests, so add the saved cases to it and to gen/".into(),
            });
            return Ok(destination);
        }
        // Kattis formats order cases by their names as text.
        destination.width = if problem.format.is_native() { 1 } else { 3 };
        let mut cases: Vec<_> = problem.cases.iter().chain(&problem.unselected).collect();
        destination.omits_answers = problem.kind.answer_use() != AnswerUse::Required
            && !cases.is_empty()
            && cases.iter().all(|it| it.answer.is_none());
        cases.retain(|it| !it.is_sample);
        if !problem.has_all_cases() {
            cases.sort_by_key(|case| &case.name);
        }
        for case in cases {
            let own = case.input.path().and_then(|it| real(it.parent()?));
            let Some(below) = own.as_ref().and_then(|it| it.strip_prefix(&target).ok()) else { continue };
            destination.add(folder.iter().chain(below).collect(), case);
        }
        // Folders that only sort the cases are no subtasks.
        let restrictions: Vec<_> =
            destination.subtasks.iter().map(|it| destination.restrictions(it)).collect::<Result<_, _>>()?;
        let is_scored = problem.scoring.root.is_scored() || problem.scoring.root.subgroups().any(|it| it.is_scored());
        if !is_scored && restrictions.iter().all(Vec::is_empty) && problem.has_all_cases() {
            destination.subtasks.retain(|it| it.folder == folder);
        }
        Ok(destination)
    }

    fn add(&mut self, folder: PathBuf, case: &'a TestCase) {
        let name = case.name.rsplit('/').next().unwrap_or_default();
        match self.subtasks.iter_mut().find(|it| it.folder == folder && *it.settings == *case.settings) {
            Some(subtask) => {
                let ends = subtask.prefix.char_indices().map(|(at, _)| at).chain([subtask.prefix.len()]);
                let end = ends.rev().find(|&end| name.starts_with(&subtask.prefix[..end]));
                subtask.prefix = &subtask.prefix[..end.unwrap_or(0)];
            }
            None => self.subtasks.push(Subtask { folder, settings: &case.settings, prefix: name }),
        }
    }

    /// The validator arguments and the groups of the spec that apply to a subtask.
    fn restrictions(&self, subtask: &Subtask) -> Result<Vec<String>, Error> {
        let groups = self.context.spec()?.into_iter().flat_map(|spec| &spec.groups).map(|(name, _)| name);
        let own = groups.filter(|name| subtask.settings.groups.contains(name));
        Ok(own.chain(subtask.settings.validator_args.iter().flatten()).cloned().collect())
    }

    /// For new inputs. If they all go to one subtask, they must meet its constraints.
    pub fn settings(&self) -> Arc<CaseSettings> {
        Arc::new(match &self.subtasks[..] {
            [only] => only.settings.clone(),
            all => {
                let last = all.last().map_or(self.context.problem.last_settings(), |it| it.settings);
                CaseSettings { groups: Vec::new(), ..last.clone() }
            }
        })
    }

    /// The first subtask whose own constraints a validator has checked, or else the last that allows the case.
    fn subtask_for(&self, case: &TestCase) -> Result<Option<&Subtask<'a>>, Error> {
        let (of_last, mut unrestricted) = (self.subtasks.last().map(|it| self.restrictions(it)).transpose()?, None);
        for subtask in &self.subtasks {
            let mut input = Content::of_bytes(input_of(case).clone());
            if self.context.validate(&mut input, subtask.settings, ValidationMode::New)?.is_none() {
                let own = self.restrictions(subtask)?;
                if !own.is_empty() && Some(own) != of_last {
                    return Ok(Some(subtask));
                }
                unrestricted = Some(subtask);
            }
        }
        Ok(unrestricted)
    }

    /// Writes a case under `--save`. `None` without that option, or if no subtask there allows the case.
    fn save(&self, case: &TestCase, stem: &str) -> Result<Option<FoundCase>, Error> {
        let Some(folder) = &self.folder else { return Ok(None) };
        let (folder, prefix) = match self.subtask_for(case)? {
            None if self.subtasks.is_empty() => (folder, ""),
            None => return Ok(None),
            // Subtasks that share a folder choose their cases by name.
            Some(own) if self.subtasks.iter().filter(|it| it.folder == own.folder).count() > 1 => {
                (&own.folder, own.prefix.trim_end_matches(|it: char| it.is_ascii_digit()))
            }
            Some(own) => (&own.folder, ""),
        };
        let case = &TestCase { answer: case.answer.clone().filter(|_| !self.omits_answers), ..case.clone() };
        let (mut numbers, stem) = (1.., format!("{}{stem}", self.label));
        let found = write(case, folder, || format!("{prefix}{stem}-{:01$}", numbers.next().unwrap_or(0), self.width))?;
        Ok(Some(FoundCase { saved: found.path.clone(), ..found }))
    }

    /// A case that is written only under `--save`.
    pub fn offer(&self, case: &TestCase, stem: &str, number: usize) -> Result<FoundCase, Error> {
        Ok(self.save(case, stem)?.unwrap_or_else(|| describe(case, format!("{stem}-{number}"))))
    }

    /// A case that must be written: under `--save` if possible, and otherwise in the cache.
    pub fn keep(&self, case: &TestCase, stem: &str) -> Result<FoundCase, Error> {
        self.save(case, stem)?.map_or_else(|| self.keep_aside(case, stem, 1), Ok)
    }

    /// For a case that does not belong in the data.
    pub fn keep_aside(&self, case: &TestCase, stem: &str, number: usize) -> Result<FoundCase, Error> {
        let (input, mut numbers) = (input_of(case), number..);
        let bytes = input.len() + answer_of(case).map_or(0, <[u8]>::len);
        let folder = self.context.engine.cache.folder_to_show(&blake3::hash(input), bytes as u64);
        let folder = folder.context(|| "make a folder for the input found".into())?;
        write(case, &folder, || format!("{stem}-{}", numbers.next().unwrap_or(0)))
    }
}
