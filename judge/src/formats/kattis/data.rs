//! Reads `data/` into a tree of folders and cases, without their grading. `generators.yaml` supplies what is not on disk.

use super::generators::Rule;
use super::inherited::Inherited;
use super::manifest::Manifest;
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::paths;
use crate::formats::walk::{self, File};
use crate::formats::yaml::{self, Keys, Node};
use crate::model::{
    ANSWER, CaseSettings, Code, Data, INPUT, Ignored, Package, TestCase, Validation, ValidationCase,
    is_hidden_or_backup,
};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const GROUP_FILES: [&str; 2] = ["test_group", "testdata"];
pub const KEYS: Keys = Keys {
    used: "on_reject grading grader_flags input_validator_flags output_validator_flags accept_score reject_score range \
        scoring score aggregation max_score score_aggregation require_pass static_validation_score static_validation \
        args input_validator_args output_validator_args answer_validator_args name flags",
    harmless: "static_validator_args input_visualizer_args output_visualizer_args full_feedback hint description",
};

pub struct Folder {
    /// The path relative to `data/`.
    pub name: String,
    pub path: PathBuf,
    /// Its own group file.
    pub file: Option<Node>,
    pub inherited: Inherited,
    /// Sorted by name, in byte order.
    pub items: Vec<Item>,
}

pub enum Item {
    Case(TestCase),
    Folder(Folder),
}

impl Folder {
    pub fn subfolders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| if let Item::Folder(folder) = item { Some(folder) } else { None })
    }

    pub fn has_cases(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Case(_))) || self.subfolders().any(Self::has_cases)
    }

    /// One of these keys, in this folder's group file or in one below it.
    pub fn find_key(&self, keys: &[&str]) -> Option<&Node> {
        let own = self.file.as_ref().and_then(|file| file.any(keys));
        own.or_else(|| self.subfolders().find_map(|inner| inner.find_key(keys)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Judging,
    InvalidInput,
    InvalidAnswer,
    InvalidOutput,
    ValidOutput,
}

fn purpose(folder: &str) -> Option<Purpose> {
    match folder {
        "sample" | "secret" => Some(Purpose::Judging),
        "invalid_input" | "invalid_inputs" => Some(Purpose::InvalidInput),
        "invalid_answer" | "invalid_answers" => Some(Purpose::InvalidAnswer),
        "invalid_output" | "invalid_outputs" => Some(Purpose::InvalidOutput),
        "valid_output" | "valid_outputs" => Some(Purpose::ValidOutput),
        _ => None,
    }
}

/// The contents of one folder, by file name.
#[derive(Default)]
struct Contents<'a> {
    files: BTreeMap<String, File>,
    folders: BTreeMap<String, PathBuf>,
    /// By the name without an extension.
    described: BTreeMap<String, &'a Rule>,
}

/// The files of one case that judging uses.
struct CaseFiles {
    input: Data,
    answer: Option<Data>,
    output: Option<Data>,
    /// The statement shows another answer.
    is_replaced: bool,
}

impl Contents<'_> {
    /// Those on disk if the input is, and otherwise the described ones.
    fn take_case(&mut self, base: &str, has_output: bool) -> Result<Option<CaseFiles>, FileError> {
        let described = self.described.get(base).map(|rule| &rule.case).filter(|case| case.input().is_some());
        let is_stored = self.files.get(&format!("{base}.in")).is_some_and(|input| input.fault.is_none());
        let described = described.filter(|_| !is_stored);
        let mut take = |end: &str| match (self.files.remove(&format!("{base}.{end}")), described) {
            (_, Some(case)) => Ok(case.files.get(end).cloned()),
            (stored, None) => stored.map(|file| file.usable().map(Data::File)).transpose(),
        };
        let Some(input) = take(INPUT)? else { return Ok(None) };
        let (answer, is_replaced) = (take(ANSWER)?, !matches!(take("ans.statement"), Ok(None)));
        Ok(Some(CaseFiles { input, answer, is_replaced, output: if has_output { take("out")? } else { None } }))
    }
}

struct Reader<'a> {
    contents: HashMap<PathBuf, Contents<'a>>,
    manifest: &'a Manifest,
    guard: &'a PathGuard,
    package: &'a mut Package,
    group_files: Vec<Node>,
}

/// Returns the judged cases and the group files that apply to some case. Puts the validation cases in `package`.
pub fn read(
    manifest: &Manifest,
    rules: &[Rule],
    guard: &PathGuard,
    package: &mut Package,
) -> Result<(Folder, Vec<Node>), FileError> {
    let data = package.paths.data.clone();
    let mut contents: HashMap<PathBuf, Contents> = HashMap::new();
    let parent = |path: &Path| path.parent().unwrap_or(path).to_owned();
    for rule in rules.iter().filter(|it| it.case.name.split_once('/').is_none_or(|(top, _)| purpose(top).is_some())) {
        let path = data.join(&rule.case.name);
        contents.entry(parent(&path)).or_default().described.insert(paths::name_of(&path), rule);
        for folder in path.ancestors().skip(1).take_while(|folder| *folder != data) {
            contents.entry(parent(folder)).or_default().folders.insert(paths::name_of(folder), folder.to_owned());
        }
    }
    if paths::present(&data) {
        let skip = |below: &Path| {
            let stray = below.parent() == Some(Path::new("")) && purpose(&below.to_string_lossy()).is_none();
            stray.then_some("neither sample, secret nor validation data")
        };
        let listing = walk::list(&data, skip, Some(guard))?;
        for Ignored { path, .. } in
            listing.ignored.iter().filter(|ignored| !is_hidden_or_backup(&paths::name_of(&ignored.path)))
        {
            warn_of_stray_cases(path, package)?;
        }
        package.ignored.extend(listing.ignored);
        for file in listing.files {
            contents.entry(parent(&file.path)).or_default().files.insert(paths::name_of(&file.path), file);
        }
        for folder in listing.folders {
            contents.entry(parent(&folder)).or_default().folders.insert(paths::name_of(&folder), folder);
        }
    }
    let inherited = Inherited::new(manifest.validator_flags.clone());
    let mut reader = Reader { contents, manifest, guard, package, group_files: Vec::new() };
    Ok((reader.folder(String::new(), data, &inherited, Purpose::Judging)?, reader.group_files))
}

fn warn_of_stray_cases(folder: &Path, package: &mut Package) -> Result<(), FileError> {
    if paths::children(folder)?.iter().any(|path| path.extension().is_some_and(|end| end == "in")) {
        let stray = FileError::new(folder, "is neither sample nor secret, so its cases are not judged");
        match crate::model::nearest(&paths::name_of(folder), &["sample", "secret"]) {
            Some(near) => stray.with_help(format!("did you mean `{near}`?")).warn(Code::UnknownFolder, package),
            None => stray.note(Code::UnknownFolder, package),
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn folder(
        &mut self,
        name: String,
        path: PathBuf,
        outer: &Inherited,
        purpose_here: Purpose,
    ) -> Result<Folder, FileError> {
        let mut contents = self.contents.remove(&path).unwrap_or_default();
        let file =
            GROUP_FILES.iter().find_map(|base| self.settings_file(&mut contents, base).transpose()).transpose()?;
        let inherited = file.as_ref().map_or(outer.clone(), |file| outer.with(file));
        let shared = Arc::new(inherited.settings(Vec::new(), self.package)?);
        let below = |base: &str| if name.is_empty() { base.to_owned() } else { format!("{name}/{base}") };

        let mut items = Vec::new();
        let stored = contents.files.keys().filter_map(|file| file.strip_suffix(".in")).map(str::to_owned);
        let bases: BTreeSet<_> = stored.chain(contents.described.keys().cloned()).collect();
        let has_output = !matches!(purpose_here, Purpose::InvalidInput | Purpose::InvalidAnswer);
        for base in bases {
            let Some(CaseFiles { input, answer, output, is_replaced }) = contents.take_case(&base, has_output)? else {
                continue;
            };
            let own = self.settings_file(&mut contents, &base)?;
            let files = contents.folders.remove(&format!("{base}.files"));
            let settings = self.case_settings(own, files, &inherited)?.unwrap_or_else(|| shared.clone());
            let is_sample = below(&base).starts_with("sample/");
            let mut case = TestCase { is_sample, answer, ..TestCase::new(below(&base), input, settings) };
            let kind = match (purpose_here, output) {
                (Purpose::Judging, output) => {
                    self.add_sample_output(&case, output, is_replaced);
                    items.push((base, Item::Case(case)));
                    continue;
                }
                (Purpose::InvalidInput, _) => Validation::InvalidInput,
                (Purpose::InvalidAnswer, _) if case.answer.is_some() => {
                    // BAPCtools checks an answer more strictly than an output.
                    let strict = ["case_sensitive", "space_change_sensitive"].map(str::to_owned);
                    Arc::make_mut(&mut case.settings).checker_args.splice(..0, strict);
                    Validation::InvalidAnswer
                }
                (Purpose::InvalidOutput, Some(output)) if case.answer.is_some() => Validation::InvalidOutput(output),
                (Purpose::ValidOutput, Some(output)) if case.answer.is_some() => Validation::ValidOutput(output),
                _ => {
                    let needed = if has_output { "an .ans and an .out file" } else { "an .ans file" };
                    let error = FileError::new(&path.join(format!("{base}.in")), format!("needs {needed} beside it"));
                    let help = case.input.recipe().map(|_| "if its generator writes that, run `judge gen`".to_owned());
                    FileError { help, ..error }.warn(Code::IncompleteCase, self.package);
                    continue;
                }
            };
            self.package.validation_cases.push(ValidationCase { case, kind });
        }
        for (base, inner) in contents.folders {
            let purpose = if name.is_empty() { purpose(&base).unwrap_or(purpose_here) } else { purpose_here };
            let folder = self.folder(below(&base), inner, &inherited, purpose)?;
            if purpose == Purpose::Judging {
                items.push((base, Item::Folder(folder)));
            }
        }
        for (name, file) in contents.files {
            if name.ends_with(".ans") {
                walk::orphan(file, self.package);
            } else {
                walk::ignore(file, "not used in judging", self.package);
            }
        }
        items.sort_by(|a, b| a.0.cmp(&b.0));
        let folder = Folder { name, path, file, inherited, items: items.into_iter().map(|(_, item)| item).collect() };
        // In a group with no cases, no key can have an effect.
        self.group_files.extend(folder.file.clone().filter(|_| folder.has_cases() || purpose_here != Purpose::Judging));
        Ok(folder)
    }

    /// The output that contestants are shown must be accepted: a case's `.out`, or else a sample's answer.
    fn add_sample_output(&mut self, case: &TestCase, output: Option<Data>, is_replaced: bool) {
        let (kind, Some(answer)) = (&self.package.kind, &case.answer) else { return };
        let shows_answer = case.is_sample && !is_replaced && self.manifest.answers_are_outputs && !kind.is_compared();
        if let Some(shown) = output.or(shows_answer.then(|| answer.clone())).filter(|_| kind.checks_output_files()) {
            self.package
                .validation_cases
                .push(ValidationCase { case: case.clone(), kind: Validation::SampleOutput(shown) });
        }
    }

    /// The settings of a case that has any of its own.
    fn case_settings(
        &mut self,
        own: Option<Node>,
        files: Option<PathBuf>,
        inherited: &Inherited,
    ) -> Result<Option<Arc<CaseSettings>>, FileError> {
        if own.is_none() && files.is_none() {
            return Ok(None);
        }
        files.iter().try_for_each(|files| self.guard.check_all(files))?;
        let inherited = own.as_ref().map_or(inherited.clone(), |own| inherited.with(own));
        let settings = inherited.settings(files.into_iter().collect(), self.package)?;
        own.iter().for_each(|own| own.warn_of_unread_keys(&KEYS, self.package));
        Ok(Some(Arc::new(settings)))
    }

    /// `BASE.yaml`. The described one comes first, because `gen` validates the new cases with it.
    fn settings_file(&mut self, contents: &mut Contents, base: &str) -> Result<Option<Node>, FileError> {
        let described = contents.described.get(base).and_then(|rule| rule.settings.clone());
        let node = match (contents.files.remove(&format!("{base}.yaml")), described) {
            (_, Some(node)) => node,
            (Some(file), None) => yaml::read(&file.usable()?, &self.manifest.constants)?,
            (None, None) => return Ok(None),
        };
        if let Some(key) = node.any(&["static_validation_score", "static_validation"]) {
            return Err(key.error("static validators are not supported, and the result depends on this one"));
        }
        Ok(Some(node))
    }
}
