//! The problem that `new` writes. Its files are in `templates/problem`, itself a problem that `gen` keeps up to date.

use super::record::{self, Record};
use crate::error::IoContext;
use crate::formats::is_workspace;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

macro_rules! templates {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../templates/problem/", $folder, $name)))),*]
    };
}

type Files = &'static [(&'static str, &'static str)];

const SOURCES: Files = templates!("":
    "problem.toml" "statement.md" "input.spec" "solution.py"
    "submissions/accepted/every_stretch.py" "submissions/wrong_answer/allows_empty.py"
    "submissions/wrong_answer/only_prefixes.py"
);
const LITERAL: Files = templates!("data/":
    "sample/1.in" "sample/1.ans" "sample/2.in" "sample/2.ans" "secret/single.in" "secret/single.ans"
    "invalid/no-numbers.in" "invalid/number-too-large.in" "invalid/too-few-numbers.in"
);
const GENERATED: Files = templates!("data/":
    "secret/small-1.in" "secret/small-1.ans" "secret/small-2.in" "secret/small-2.ans"
    "secret/negative.in" "secret/negative.ans" "secret/positive.in" "secret/positive.ans"
    "secret/largest.in" "secret/largest.ans"
);

#[derive(Debug, thiserror::Error)]
pub enum ScaffoldError {
    #[error(
        "{0:?} is not a valid problem name: use up to 64 letters, digits, `-` and `_`; start with a letter or a digit"
    )]
    BadName(String),
    #[error("{} already exists, and nothing is overwritten; choose another name", .0.display())]
    Taken(PathBuf),
    #[error("this is inside the problem {}; create the new problem from the folder above it", .0.display())]
    Nested(PathBuf),
    #[error(transparent)]
    Io(#[from] crate::error::Error),
}

/// Where a new problem goes, relative to the current folder.
pub struct Scaffold {
    name: String,
    pub root: PathBuf,
    pub data: PathBuf,
}

impl Scaffold {
    pub fn new(name: &str) -> Result<Self, ScaffoldError> {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        if !is_plain || !name.starts_with(char::is_alphanumeric) || name.chars().count() > 64 {
            return Err(ScaffoldError::BadName(name.to_owned()));
        }
        let here = std::env::current_dir().context(|| "read the current folder".into())?;
        let (root, data) = if let Some(up) = here.ancestors().position(is_workspace) {
            let workspace: PathBuf = std::iter::repeat_n("..", up).collect();
            (workspace.join("problems").join(name), workspace.join("testdata").join(name))
        } else if let Some(problem) = here.ancestors().find(|folder| folder.join("problem.toml").is_file()) {
            return Err(ScaffoldError::Nested(problem.to_owned()));
        } else {
            (PathBuf::from(name), Path::new(name).join("data"))
        };
        match existing_path(&root).or_else(|| existing_path(&data)) {
            Some(taken) => Err(ScaffoldError::Taken(taken)),
            None => Ok(Self { name: name.to_owned(), root, data }),
        }
    }

    /// Leaves nothing behind if it fails.
    pub fn write(&self) -> Result<(), ScaffoldError> {
        let mut made = Vec::new();
        let mut make = |folder: &PathBuf| {
            fs::create_dir_all(folder.parent().unwrap_or(folder))?;
            fs::create_dir(folder).map(|()| made.push(folder.clone()))
        };
        let written = make(&self.root).and_then(|()| make(&self.data)).and_then(|()| self.fill());
        if written.is_err() {
            made.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
        }
        Ok(written.context(|| format!("write {}", self.root.display()))?)
    }

    fn fill(&self) -> io::Result<()> {
        let Self { name, root, data } = self;
        let data_key = if data.starts_with(root) { "data".to_owned() } else { format!("../../testdata/{name}") };
        for (file, text) in SOURCES {
            let text =
                text.replace("PROBLEM_NAME", name).replace(r#"data = "data""#, &format!(r#"data = "{data_key}""#));
            write(&root.join(file), &text)?;
        }
        LITERAL.iter().chain(GENERATED).try_for_each(|(file, text)| write(&data.join(file), text))?;
        let digests = GENERATED.iter().map(|(file, text)| Ok(((*file).to_owned(), record::digest(text.as_bytes())?)));
        write(&data.join(record::FILE), &Record(digests.collect::<io::Result<_>>()?).text()?)
    }
}

/// Ignores letter case, as some file systems and `-p` do.
fn existing_path(path: &Path) -> Option<PathBuf> {
    let wanted = path.file_name()?.to_string_lossy().to_lowercase();
    let mut names = Path::new(".").join(path.parent()?).read_dir().ok()?.flatten().map(|entry| entry.file_name());
    names.find(|name| name.to_string_lossy().to_lowercase() == wanted).map(|name| path.with_file_name(name))
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text))
}
