//! The programs that a contestant keeps beside a source, and that are known by their names.

use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Checker,
    Interactor,
    /// The brute force of `stress`.
    Trusted,
    Generator,
}

impl Role {
    /// Those that decide a verdict, and so are wanted wherever a source is judged. An interactor leaves no room for a checker.
    pub const JUDGING: [Self; 2] = [Self::Interactor, Self::Checker];
    pub const ALL: [Self; 4] = [Self::Interactor, Self::Checker, Self::Trusted, Self::Generator];

    pub fn title(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Trusted => "trusted solution",
            Self::Generator => "generator",
        }
    }

    /// The flag that names such a program.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Checker => "--checker",
            Self::Interactor => "--interactor",
            Self::Trusted => "--against",
            Self::Generator => "--generator",
        }
    }

    /// The usual names, from the best.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Checker => &["checker", "check"],
            Self::Interactor => &["interactor", "interact"],
            Self::Trusted => &["brute", "bruteforce", "brute_force", "brute-force", "bf", "naive", "slow"],
            Self::Generator => &["gen", "generator", "generate"],
        }
    }
}

/// Where such programs are looked for, in a problem that has only what a contestant has saved.
#[derive(Clone, Debug)]
pub struct Beside {
    /// The source that the command names, if it names one.
    pub source: Option<PathBuf>,
    pub folder: PathBuf,
    /// It has the files of other problems too.
    pub is_shared: bool,
    /// What a new name starts with, such as `a_`. It is empty in a problem's own folder.
    pub prefix: String,
}

impl Beside {
    /// Where a new program of this role would be found.
    pub fn new_path(&self, role: Role, extension: &str) -> PathBuf {
        self.folder.join(format!("{}{}.{extension}", self.prefix, role.names()[0]))
    }
}

/// A file that is named for a role.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    pub role: Role,
    pub path: PathBuf,
    /// Its name includes the source's.
    pub is_labelled: bool,
    /// Why it is not used, if it is not clearly this problem's program of that role.
    pub doubt: Option<String>,
}
