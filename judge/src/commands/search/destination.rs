//! Where the cases that a search finds are written. In the problem's own data, each goes to a subtask that allows it.

use super::found::{describe, write};
use crate::engine::{ProblemContext, ValidationMode};
use crate::error::{Error, IoContext};
use crate::exec::process::real;
use crate::judging::case::Content;
use crate::model::{AnswerUse, CaseSettings, Format, FoundCase, TestCase};
use crate::search::{NewCase, are_judged_alike};
use std::path::PathBuf;

pub struct Destination<'a> {
    context: &'a ProblemContext<'a>,
    /// The value of `--save`.
    folder: Option<PathBuf>,
    /// Those in or below `folder`, in case order.
    places: Vec<Place<'a>>,
    /// What the names start with, so that no other problem of the folder takes the cases for its own.
    label: String,
    /// The digits of a number in a name.
    width: usize,
    /// The data needs no answer files and has none, so one would make all the others missing.
    omits_answers: bool,
}

/// Where a subtask has its cases: those of one folder that have the same settings.
struct Place<'a> {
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
            Self { context, folder: folder.clone(), places: Vec::new(), label, width: 1, omits_answers: false };
        let Some(folder) = folder else { return Ok(destination) };
        let is_in_data = |target: &PathBuf| real(&problem.paths.data).is_some_and(|data| target.starts_with(data));
        let Some(target) = real(&folder).filter(is_in_data) else { return Ok(destination) };
        if problem.format.lists_cases() {
            notes.push(match problem.format {
                Format::Polygon => {
                    "problem.xml lists a Polygon problem's tests, so add the saved cases in Polygon".into()
                }
                Format::Task => "add each saved case to gen/GEN with a `#COPY:` line, or number it in input/".into(),
                _ => "info.toml lists this problem's tests, so add the saved cases to it and to gen/".into(),
            });
            return Ok(destination);
        }
        // Kattis formats order cases by their names as text.
        destination.width = if problem.format.is_native() { 1 } else { 3 };
        let mut cases: Vec<_> = problem.cases.iter().chain(&problem.unselected).collect();
        destination.omits_answers = problem.kind.answer_use() != AnswerUse::Required
            && !cases.is_empty()
            && cases.iter().all(|case| case.answer.is_none());
        cases.retain(|case| !case.is_sample);
        if !problem.has_all_cases() {
            cases.sort_by_key(|case| &case.name);
        }
        for case in cases {
            let own = case.input.path().and_then(|path| real(path.parent()?));
            let Some(below) = own.as_ref().and_then(|own| own.strip_prefix(&target).ok()) else { continue };
            destination.add(folder.iter().chain(below).collect(), case);
        }
        // Folders that only sort the cases are no subtasks.
        let restrictions: Vec<_> =
            destination.places.iter().map(|subtask| destination.restrictions(subtask)).collect::<Result<_, _>>()?;
        if !problem.scoring.is_scored() && restrictions.iter().all(Vec::is_empty) && problem.has_all_cases() {
            destination.places.retain(|place| place.folder == folder);
        }
        Ok(destination)
    }

    fn add(&mut self, folder: PathBuf, case: &'a TestCase) {
        let name = case.name.rsplit('/').next().unwrap_or_default();
        match self.places.iter_mut().find(|place| place.folder == folder && *place.settings == *case.settings) {
            Some(subtask) => {
                let ends = subtask.prefix.char_indices().map(|(at, _)| at).chain([subtask.prefix.len()]);
                let end = ends.rev().find(|&end| name.starts_with(&subtask.prefix[..end]));
                subtask.prefix = &subtask.prefix[..end.unwrap_or(0)];
            }
            None => self.places.push(Place { folder, settings: &case.settings, prefix: name }),
        }
    }

    /// The validator arguments and the groups of the spec that apply to a subtask.
    fn restrictions(&self, subtask: &Place) -> Result<Vec<String>, Error> {
        let groups = self.context.spec()?.into_iter().flat_map(|spec| &spec.groups).map(|(name, _)| name);
        let own = groups.filter(|name| subtask.settings.groups.contains(name));
        Ok(own.chain(subtask.settings.validator_args.iter().flatten()).cloned().collect())
    }

    /// The settings of the subtasks that new cases can be saved in. Empty if they do not go into the problem's data.
    pub fn subtask_settings(&self) -> Vec<&'a CaseSettings> {
        self.places.iter().map(|place| place.settings).collect()
    }

    /// The first place that allows the case and restricts it more than the last does, or else the last that allows it. It must
    /// judge outputs as the search did.
    fn place_for(&self, case: &NewCase) -> Result<Option<&Place<'a>>, Error> {
        let last_restrictions = self.places.last().map(|last| self.restrictions(last)).transpose()?;
        let mut unrestricted = None;
        for subtask in self.places.iter().filter(|subtask| are_judged_alike(subtask.settings, &case.subtask.settings)) {
            let mut input = Content::of_bytes(case.input.clone());
            if self.context.validate(&mut input, subtask.settings, ValidationMode::New)?.is_none() {
                let own = self.restrictions(subtask)?;
                if !own.is_empty() && Some(own) != last_restrictions {
                    return Ok(Some(subtask));
                }
                unrestricted = Some(subtask);
            }
        }
        Ok(unrestricted)
    }

    /// Writes a case under `--save`. `None` without that option, or if no subtask there allows the case.
    fn save(&self, case: &NewCase, stem: &str) -> Result<Option<FoundCase>, Error> {
        let Some(folder) = &self.folder else { return Ok(None) };
        let (folder, prefix) = match self.place_for(case)? {
            None if self.places.is_empty() => (folder, ""),
            None => return Ok(None),
            // Places that share a folder choose their cases by name.
            Some(own) if self.places.iter().filter(|place| place.folder == own.folder).count() > 1 => {
                (&own.folder, own.prefix.trim_end_matches(|c: char| c.is_ascii_digit()))
            }
            Some(own) => (&own.folder, ""),
        };
        let case = &NewCase { answer: case.answer.clone().filter(|_| !self.omits_answers), ..case.clone() };
        let names = (1..).map(|number| format!("{prefix}{}{stem}-{number:01$}", self.label, self.width));
        let found = write(case, folder, names)?;
        Ok(Some(FoundCase { saved: found.path.clone(), ..found }))
    }

    /// A case that is written only under `--save`.
    pub fn save_if_asked(&self, case: &NewCase, stem: &str, number: usize) -> Result<FoundCase, Error> {
        Ok(self.save(case, stem)?.unwrap_or_else(|| describe(case, format!("{stem}-{number}"))))
    }

    /// A case that must be written: under `--save` if it `is_firm` and fits there, and otherwise in the cache.
    pub fn write(&self, case: &NewCase, stem: &str, is_firm: bool) -> Result<FoundCase, Error> {
        let saved = if is_firm { self.save(case, stem)? } else { None };
        saved.map_or_else(|| self.write_to_cache(case, stem, 1), Ok)
    }

    /// For a case that does not belong in the data.
    pub fn write_to_cache(&self, case: &NewCase, stem: &str, number: usize) -> Result<FoundCase, Error> {
        let bytes = case.input.len() + case.answer.as_ref().map_or(0, |answer| answer.len());
        let folder = self.context.engine.cache.folder_to_show(&blake3::hash(&case.input), bytes as u64);
        let folder = folder.context(|| "make a folder for the input found".into())?;
        write(case, &folder, (number..).map(|number| format!("{stem}-{number}")))
    }
}
