//! A program that the user named on the command line.

use super::command_line::path_argument;
use crate::error::{Error, IoContext};
use crate::exec::process::place_of;
use crate::model::{Origin, Problem, Source, split_words};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct NamedProgram {
    pub source: Source,
    /// The arguments that name it.
    pub words: Vec<OsString>,
    /// The file whose name or folder may tell which problem it is for.
    pub file: PathBuf,
}

impl NamedProgram {
    pub fn path(path: &Path, language: Option<&str>) -> Result<Self, Error> {
        check_exists(path)?;
        let name = path.display().to_string();
        let source = Source {
            language: language.map(str::to_owned),
            language_is_exact: language.is_some(),
            ..Source::new(&name, Origin::Path(path.to_owned())).of_user()
        };
        Ok(Self { source, words: vec![path_argument(path)], file: path.to_owned() })
    }

    /// Applies `--bin`.
    pub fn with_bin(mut self, bin: Option<&str>) -> Result<Self, Error> {
        let Some(bin) = bin else { return Ok(self) };
        let project = if self.file.ends_with("Cargo.toml") { self.file.with_file_name("") } else { self.file.clone() };
        if !project.join("Cargo.toml").is_file() {
            return Err(Error::Usage(format!("--bin needs a Cargo project, and {} is not one", self.name())));
        }
        // cargo-compete calls the binary of `a.rs` `contest-a`.
        let names = [bin, bin.rsplit('-').next().unwrap_or(bin)];
        let file = names.iter().map(|name| project.join(format!("src/bin/{name}.rs"))).find(|it| it.is_file());
        self.file = file.unwrap_or_else(|| project.join(bin));
        (self.source.name, self.source.entry) = (bin.to_owned(), Some(bin.to_owned()));
        self.words.extend(["--bin".into(), bin.into()]);
        Ok(self)
    }

    /// The value of `--cmd`.
    pub fn command(line: &str) -> Result<Self, Error> {
        let words = split_words(line).filter(|words| !words.is_empty());
        let words =
            words.ok_or_else(|| Error::Usage(format!("--cmd `{line}` is empty, or has a quote that is not closed")))?;
        let file =
            words.iter().map(PathBuf::from).rfind(|word| word.is_file()).unwrap_or_else(|| words[0].clone().into());
        Ok(Self {
            source: Source::new(line, Origin::Command(words)).of_user(),
            words: vec!["--cmd".into(), line.into()],
            file,
        })
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// One of the problem's own solutions is built as the package says.
    pub fn source_for(&self, problem: &Problem) -> Source {
        let (named, programs) = (self.source.clone(), &problem.programs);
        let Origin::Path(path) = &named.origin else { return named };
        let own =
            programs.submissions.iter().map(|it| &it.source).chain(&programs.unlabelled).chain(&programs.reference);
        // A link from elsewhere is someone else's entry, which must not pass as the jury's solution.
        let is_inside = place_of(path).starts_with(&problem.paths.territory.project) || !path.is_symlink();
        let same =
            own.filter(|own| is_inside && matches!(&own.origin, Origin::Path(other) if is_same_file(path, other)));
        // Two submissions may be links to one file.
        match same.min_by_key(|own| own.path().file_name() != path.file_name()).cloned() {
            Some(own) => Source {
                name: named.name,
                origin: named.origin,
                language: named.language.or(own.language.clone()),
                language_is_exact: named.language_is_exact || own.language_is_exact,
                ..own
            },
            None => named,
        }
    }
}

/// The reference, unless it is also a labelled submission. It then counts as an accepted one.
pub fn unlabelled_reference(problem: &Problem) -> Option<&Source> {
    let reference = problem.programs.reference.as_ref()?;
    let mut labelled = problem.programs.submissions.iter().map(|submission| submission.source.path());
    (!labelled.any(|path| is_same_file(&path, &reference.path()))).then_some(reference)
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

pub fn check_exists(path: &Path) -> Result<(), Error> {
    path.metadata().map(drop).context(|| format!("read the program {}", path.display()))
}
