//! The `.testcases` files of CompetiTest, and the options in its `.competitest.lua`.

use super::suite::{MAX_BYTES, SavedCase, Suite};
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::paths::{self, MANIFEST_SIZE};
use crate::model::{CompareMode, Data, Settings, parse_duration, show_size};
use regex::Regex;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const OPTIONS_FILE: &str = ".competitest.lua";
const NUMBER: &str = "$(TCNUM)";

/// A Lua table in MessagePack. It is a list if its numbers start at 1 and have no gaps.
pub fn read(path: &Path) -> Result<Suite, FileError> {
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
    let case =
        |(number, it): (u64, Case)| SavedCase::of_text(number, &it.input.unwrap_or_default(), it.output.as_deref());
    Ok(Suite { cases: cases.into_iter().map(case).collect(), ..Suite::default() })
}

/// The options for one folder. The file is a Lua program and is not run, so only plain values can be read.
#[derive(Default)]
pub struct Options {
    /// Empty if there is no file, and all options have their defaults.
    path: PathBuf,
    /// Without comments.
    text: String,
}

impl Options {
    /// From the nearest file at or above this folder.
    pub fn find(folder: &Path) -> Result<Self, FileError> {
        let folder = paths::real(folder).unwrap_or_default();
        let Some(path) = folder.ancestors().map(|above| above.join(OPTIONS_FILE)).find(|path| path.is_file()) else {
            return Ok(Self::default());
        };
        let path = paths::simplify(&path);
        let string_or_comment =
            Regex::new(r#"("[^"\n]*"|'[^'\n]*')|--\[\[(?s:.*?)\]\]|--.*"#).expect("a valid pattern");
        let without_comment = |found: &regex::Captures<'_>| match found.get(1) {
            Some(string) => string.as_str().to_owned(),
            None => found[0].matches('\n').collect(),
        };
        let text =
            string_or_comment.replace_all(&paths::read_text(&path, MANIFEST_SIZE)?, without_comment).into_owned();
        Ok(Self { path, text })
    }

    pub fn are_default(&self) -> bool {
        self.path == Path::new("")
    }

    /// The options may not lead anywhere that a package's own paths may not.
    fn check(&self, path: &Path, guard: &PathGuard) -> Result<(), FileError> {
        if self.are_default() { Ok(()) } else { guard.check(path) }
    }

    /// The string or the number that an option is set to.
    fn get(&self, key: &str) -> Result<Option<&str>, FileError> {
        if !self.text.contains(key) {
            return Ok(None);
        }
        let assignment = format!(r#"{key}["'\]]*\s*=\s*(?:"([^"\\]*)"|'([^'\\]*)'|([0-9.]+))\s*[,;}}]"#);
        let found = Regex::new(&assignment).expect("a valid pattern").captures(&self.text);
        match found.and_then(|groups| groups.iter().skip(1).flatten().next()) {
            Some(value) => Ok(Some(value.as_str())),
            None => Err(self.error(key, "is Lua code, which is not run").with_help("write a plain string or number")),
        }
    }

    fn error(&self, key: &str, message: &str) -> FileError {
        let line = self.text.lines().zip(1..).find(|(text, _)| text.contains(key)).map(|(_, line)| line);
        FileError::new(&self.path, format!("`{key}` {message}")).at_line(line)
    }

    pub fn time_limit(&self) -> Result<Settings, FileError> {
        const KEY: &str = "maximum_time";
        let parse = |ms| parse_duration(&format!("{ms}ms")).map_err(|why| self.error(KEY, &format!("is wrong: {why}")));
        let read = self.get(KEY).and_then(|value| value.map(parse).transpose());
        let time_limit =
            read.map_err(|error| error.with_help("write a number of milliseconds, or give --time-limit"))?;
        Ok(Settings { time_limit, ..Settings::default() })
    }

    pub fn comparison(&self) -> Result<Settings, FileError> {
        const KEY: &str = "output_compare_method";
        let help = "give the same rule with --checker, or choose one with --compare";
        let compare = match self.get(KEY).map_err(|error| error.with_help(help))? {
            None => None,
            Some("exact") => Some(CompareMode::Exact),
            Some("squish") => Some(CompareMode::Tokens),
            Some(other) => {
                return Err(self.error(KEY, &format!("cannot be `{other}`")).suggest(other, &["exact", "squish"]));
            }
        };
        Ok(Settings { compare, ..Settings::default() })
    }

    /// An option that names a file, with all its placeholders but the case's number filled in.
    fn file_name(&self, key: &str, default: &str, source: &Path) -> Result<String, FileError> {
        let mut name = self.get(key)?.unwrap_or(default).to_owned();
        let parts =
            [("$(FNAME)", source.file_name()), ("$(FNOEXT)", source.file_stem()), ("$(FEXT)", source.extension())];
        for (placeholder, part) in parts {
            name = name.replace(placeholder, &part.unwrap_or_default().to_string_lossy());
        }
        if self.get(key)?.is_some() && name.replace(NUMBER, "").contains("$(") {
            let help = "use only $(FNAME), $(FNOEXT), $(FEXT) and $(TCNUM)";
            return Err(self.error(key, "has a placeholder that is not supported").with_help(help));
        }
        Ok(name)
    }

    /// The folder with the cases of a source that is in `source_folder`.
    fn folder(&self, source: &Path, source_folder: &Path, guard: &PathGuard) -> Result<PathBuf, FileError> {
        let below = self.file_name("testcases_directory", ".", source)?;
        let folder: PathBuf = Path::new(".").join(source_folder).join(below).components().collect();
        self.check(&folder, guard)?;
        Ok(folder.strip_prefix(".").unwrap_or(&folder).to_owned())
    }

    /// The file with all the cases of a source, if there is one.
    pub fn single_file(
        &self,
        source: &Path,
        source_folder: &Path,
        guard: &PathGuard,
    ) -> Result<Option<PathBuf>, FileError> {
        let name = self.file_name("testcases_single_file_format", "$(FNOEXT).testcases", source)?;
        let path = self.folder(source, source_folder, guard)?.join(name);
        self.check(&path, guard)?;
        Ok(Some(path).filter(|path| path.is_file()))
    }

    /// The cases of a source that have files of their own. CompetiTest saves no file for an empty input.
    pub fn paired_cases(
        &self,
        source: &Path,
        source_folder: &Path,
        guard: &PathGuard,
    ) -> Result<Vec<SavedCase>, FileError> {
        let folder = self.folder(source, source_folder, guard)?;
        let input = self.file_name("testcases_input_file_format", "$(FNOEXT)_input$(TCNUM).txt", source)?;
        let answer = self.file_name("testcases_output_file_format", "$(FNOEXT)_output$(TCNUM).txt", source)?;
        let names = Vec::from_iter(paths::entries(paths::or_dot(&folder))?.iter().map(|path| paths::name_of(path)));
        let numbers = names.iter().flat_map(|name| [&input, &answer].map(|format| number_in(name, format))).flatten();
        let mut cases = Vec::new();
        for number in BTreeSet::from_iter(numbers) {
            let file =
                |format: &str| Some(folder.join(format.replace(NUMBER, number))).filter(|path| paths::present(path));
            let (input, answer) = (file(&input), file(&answer));
            input.iter().chain(&answer).try_for_each(|path| self.check(path, guard))?;
            cases.push(SavedCase::new(number, input.map_or(Data::of_text(""), Data::File), answer.map(Data::File)));
        }
        cases.sort_by(|a, b| paths::natural_order(&a.name, &b.name));
        Ok(cases)
    }
}

/// The case's number, if a file's name has this format. A format with no number names the case 0.
fn number_in<'a>(name: &'a str, format: &str) -> Option<&'a str> {
    let Some((before, after)) = format.split_once(NUMBER) else { return (name == format).then_some("0") };
    let number = name.strip_prefix(before)?.strip_suffix(after)?;
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then_some(number)
}
