//! The files in which other tools save all the cases of one source: those of CPH, CompetiTest and cargo-compete.

use super::label::{Label, Name, Solution, is_lettered, text_of};
use crate::error::FileError;
use crate::formats::companion::Task;
use crate::formats::settings::parse_tolerance;
use crate::formats::yaml::{self, Node};
use crate::formats::{pairing, paths};
use crate::model::{Code, CompareMode, Data, MIB, Package, Settings, TestCase, listed, parse_duration, show_size};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 64 * MIB;

pub struct SavedFile {
    path: PathBuf,
    /// Where its source is, or is below. Relative to the plain folder.
    folder: PathBuf,
    /// The file name of its source, which may lack the extension.
    source: String,
    read: fn(&Path) -> Result<Suite, FileError>,
}

#[derive(Default)]
struct Suite {
    /// The name, the input and the answer.
    cases: Vec<(String, String, Option<String>)>,
    settings: Settings,
    /// What it asks for that is not done.
    unsupported: Option<&'static str>,
    /// It was saved for a source at another path.
    is_moved: bool,
    fault: Option<FileError>,
}

impl Suite {
    /// One case, which stops a command that uses it.
    fn unreadable(fault: FileError) -> Self {
        Self { cases: vec![("saved".into(), String::new(), None)], fault: Some(fault), ..Self::default() }
    }
}

pub fn has_saved_cases(folder: &Path) -> bool {
    [".cph", "testcases"].iter().any(|name| folder.join(name).is_dir())
}

/// Adds the cases that were saved for the program, and returns their settings.
pub fn read(package: &mut Package, files: &[SavedFile], program: Option<&Solution>, wants_all: bool) -> Settings {
    let is_exact =
        |file: &SavedFile| program.is_some_and(|it| file.is_for(it) && file.stem().eq_ignore_ascii_case(&it.stem));
    let has_exact = files.iter().any(is_exact);
    let is_own = |file: &SavedFile| if has_exact { is_exact(file) } else { program.is_some_and(|it| file.is_for(it)) };
    let stems: BTreeSet<_> = files.iter().map(|file| (&file.folder, file.stem())).collect();
    let takes_any = match program {
        // A source such as `brute.py` is for the only problem.
        Some(it) => {
            stems.len() == 1 && (it.by_name.is_none() || it.path.is_dir()) && it.folder.starts_with(&files[0].folder)
        }
        None => package.cases.is_empty(),
    };
    let (mut chosen, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| wants_all || takes_any || is_own(file));
    // The settings are those of the first.
    chosen.sort_by_key(|file| (!is_own(file), program.is_none_or(|it| paths::name_of(&it.path) != file.source)));
    let read = |file: &SavedFile| (file.read)(&file.path).unwrap_or_else(Suite::unreadable);
    let mut suites: Vec<_> = chosen.iter().map(|file| (*file, read(file))).collect();
    // CPH starts a new file when a folder is moved or copied, and never reads the old one again.
    let current: Vec<_> = suites.iter().filter(|(_, it)| !it.is_moved).map(|(file, _)| *file).collect();
    suites.retain(|(file, it)| {
        !it.is_moved || current.iter().all(|it| (&it.folder, &it.source) != (&file.folder, &file.source))
    });

    let has_own_settings = suites.len() == 1 || suites.first().is_some_and(|(file, _)| is_own(file));
    let settings = suites.first().filter(|_| has_own_settings).map(|(_, it)| it.settings.clone());
    let used = listed(suites.iter().map(|(file, _)| file.shown()));
    suites.into_iter().for_each(|(file, suite)| add(package, file, suite));
    let left_out = listed(others.iter().map(|file| file.folder.join(&file.source).display().to_string()));
    package.choice.notes.extend(match (used.is_empty(), left_out.is_empty()) {
        (true, true) => None,
        (false, true) => Some(format!("read the cases in {used}")),
        (true, false) => Some(format!("left out the cases saved for {left_out}; --all runs them")),
        (false, false) => {
            Some(format!("read the cases in {used}, and left out those saved for {left_out}; --all runs them too"))
        }
    });
    settings.unwrap_or_default()
}

fn add(package: &mut Package, file: &SavedFile, suite: Suite) {
    if let Some(what) = suite.unsupported {
        let error = FileError::new(&file.path, format!("has {what}, which is not used"));
        error.with_help("give the comparison or the checker as flags").warn(Code::UnsupportedFeature, package);
    }
    let mut taken: BTreeSet<_> = package.cases.iter().map(|case| case.name.clone()).collect();
    for (name, input, answer) in suite.cases {
        let plain = file.folder.join(file.stem()).join(name.replace('/', "-")).display().to_string();
        let mut names = [plain.clone()].into_iter().chain((2..).map(|count| format!("{plain}-{count}")));
        let name = names.find(|name| taken.insert(name.clone())).expect("some number is free");
        package.case_faults.extend(suite.fault.clone().map(|fault| (name.clone(), fault)));
        let case = TestCase::new(&name, Data::of_text(&input), package.case_settings.clone());
        package.cases.push(TestCase {
            answer: answer.as_deref().map(Data::of_text),
            is_sample: pairing::is_sample(&name),
            ..case
        });
    }
    package.ignored.retain(|it| it.path != file.path && Some(it.path.as_path()) != file.path.parent());
    package.choice.saved.push(file.path.clone());
}

/// The search for cases has listed these files, or their folder, as ignored.
pub fn find(package: &Package) -> Vec<SavedFile> {
    let mut files = Vec::new();
    for path in package.ignored.iter().map(|it| &it.path) {
        let below = path.strip_prefix(&package.paths.root).unwrap_or(path);
        let (folder, name) = (below.parent().unwrap_or(below), paths::name_of(path));
        let file = |path: &Path, folder: &Path, source: &str, read| SavedFile {
            path: path.to_owned(),
            folder: folder.to_owned(),
            source: source.to_owned(),
            read,
        };
        if name == ".cph" {
            for path in paths::entries(path).unwrap_or_default() {
                // `.a.cpp_HASH.prob`
                let name = paths::name_of(&path);
                let source = name.strip_suffix(".prob").and_then(|it| it.trim_start_matches('.').rsplit_once('_'));
                files.extend(source.map(|(source, _)| file(&path, folder, source, cph)));
            }
        } else if let Some(source) = name.strip_suffix(".testcases") {
            files.push(file(path, folder, source, competitest));
        } else if let Some(source) =
            name.strip_suffix(".yml").filter(|_| folder.ends_with("testcases") && is_suite(path))
        {
            files.push(file(path, folder.parent().unwrap_or(folder), source, cargo_compete));
        }
    }
    files
}

/// Other judges keep their settings in such a folder too.
fn is_suite(path: &Path) -> bool {
    let text = text_of(path);
    ["Batch", "Interactive"].iter().any(|kind| text.contains(kind))
}

impl SavedFile {
    fn stem(&self) -> &str {
        let has_extension = self.path.extension().is_some_and(|end| end == "prob");
        self.source.rsplit_once('.').filter(|_| has_extension).map_or(&self.source, |(stem, _)| stem)
    }

    /// The file of `a.cpp` may also be for `a2.cpp` and `a_fixed.py`, but that of `c1.cpp` is not for `c2.cpp`.
    pub fn is_for(&self, program: &Solution) -> bool {
        let is_same_problem = match (Name::new(self.stem(), false).label(), &program.by_name) {
            (Some(Label::Letter(letter, version)), Some(Label::Letter(other, other_version))) => {
                is_lettered(self.stem()) && letter == *other && (version.is_none() || version == *other_version)
            }
            (Some(Label::Words(words)), Some(Label::Words(other))) => other.starts_with(&words),
            _ => false,
        };
        program.folder.starts_with(&self.folder) && (is_same_problem || self.stem().eq_ignore_ascii_case(&program.stem))
    }

    /// Without the hash of CPH.
    fn shown(&self) -> String {
        match self.path.extension().is_some_and(|end| end == "prob") {
            true => self.path.with_file_name(format!(".{}_*.prob", self.source)).display().to_string(),
            false => self.path.display().to_string(),
        }
    }
}

fn cph(path: &Path) -> Result<Suite, FileError> {
    let task: Task = serde_json::from_str(&paths::read_text(path, MAX_BYTES)?).map_err(|error| {
        let error =
            FileError::new(path, format!("is not a problem of CPH: {error}")).at_line(Some(error.line() as u64));
        error.with_help("save the problem again, or remove the file")
    })?;
    let folder = |path: &Path| paths::or_dot(path.parent()?).canonicalize().ok();
    Ok(Suite {
        settings: task.settings().map_err(|why| FileError::new(path, why))?,
        fault: None,
        unsupported: task.custom_checker_path.is_some_and(|it| !it.is_empty()).then_some("a custom checker"),
        is_moved: task.src_path.and_then(|it| folder(it.as_ref())) != path.parent().and_then(folder),
        cases: (task.tests.into_iter().zip(1..))
            // CPH has no other way to say that there is no answer.
            .map(|(it, number)| (format!("{number}"), it.input, Some(it.output).filter(|it| !it.trim().is_empty())))
            .collect(),
    })
}

/// A Lua table in MessagePack. It is a list if its numbers start at 1 and have no gaps.
fn competitest(path: &Path) -> Result<Suite, FileError> {
    #[derive(Deserialize)]
    struct Case {
        input: Option<String>,
        output: Option<String>,
    }
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Table {
        Map(BTreeMap<u64, Case>),
        List(Vec<Case>),
    }
    if path.metadata().is_ok_and(|it| !it.is_file() || it.len() > MAX_BYTES) {
        return Err(FileError::new(path, format!("is not a file of at most {}", show_size(MAX_BYTES))));
    }
    let cases = match rmp_serde::from_slice(&std::fs::read(path).map_err(|error| FileError::io(path, &error))?) {
        Ok(Table::Map(cases)) => cases,
        Ok(Table::List(cases)) => (1..).zip(cases).collect(),
        Err(_) => {
            return Err(FileError::new(path, "is not a file of CompetiTest").with_help("save it again, or remove it"));
        }
    };
    let cases = cases.into_iter().map(|(number, it)| (number.to_string(), it.input.unwrap_or_default(), it.output));
    Ok(Suite { cases: cases.collect(), ..Suite::default() })
}

fn cargo_compete(path: &Path) -> Result<Suite, FileError> {
    let (file, mut suite) = (yaml::read(path, &BTreeMap::new())?, Suite::default());
    let text = |node: &Node, key| node.get(key).map(|it| it.text().map(str::to_owned)).transpose();
    let settings = &mut suite.settings;
    settings.interactive = (text(&file, "type")?.as_deref() == Some("Interactive")).then_some(true);
    // As in `2s 500ms`.
    let duration = |text: &str| text.split_whitespace().map(parse_duration).sum();
    settings.time_limit = file
        .get("timelimit")
        .map(|it| it.parsed(duration))
        .transpose()?
        .filter(|it: &std::time::Duration| !it.is_zero());
    match file.get("match").map(|rule| (rule, rule.get("Float"))) {
        Some((_, Some(float))) => {
            let tolerance = |key| float.get(key).map(|it| it.parsed(parse_tolerance)).transpose();
            (settings.abs_tolerance, settings.rel_tolerance) =
                (tolerance("absolute_error")?, tolerance("relative_error")?);
        }
        Some((rule, None)) if rule.is_map() => suite.unsupported = Some("a checker command"),
        Some((rule, None)) => {
            let modes = [
                ("Exact", CompareMode::Exact),
                ("Lines", CompareMode::Lines),
                ("SplitWhitespace", CompareMode::Tokens),
            ];
            settings.compare = Some(rule.choice(&modes)?);
        }
        None => {}
    }
    for (case, number) in file.get("cases").map_or(&[][..], Node::items).iter().zip(1..) {
        if case.any(&["match", "timelimit"]).is_some() {
            suite.unsupported = Some("a `match` or a `timelimit` for a single case");
        }
        let name = text(case, "name")?.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("{number}"));
        let input = text(case, "in")?.ok_or_else(|| case.error("this case has no `in`"))?;
        suite.cases.push((name, input, text(case, "out")?));
    }
    Ok(suite)
}
