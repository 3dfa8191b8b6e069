//! The problems that `new` writes. Their files are in `templates/problem`, and `gen` adds the generated cases.

use crate::commands::files::{Draft, remove_leftovers};
use crate::error::{Error, IoContext};
use crate::formats::is_workspace;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// After the semicolon come the programs, which exist in each language.
macro_rules! templates {
    ($folder:literal: $($name:literal)*; $($program:literal)*) => {
        &[
            $(templates!($folder, $name, ""),)*
            $(templates!($folder, $program, ".py"), templates!($folder, $program, ".cpp"),)*
        ]
    };
    ($folder:literal, $name:literal, $end:literal) => {
        (concat!($name, $end), include_str!(concat!("../../../templates/problem/", $folder, "/", $name, $end)))
    };
}

type Files = &'static [(&'static str, &'static str)];

const COMPARED: Files = templates!("stretch":
    "problem.toml" "statement.md" "input.spec"
    "data/sample/1.in" "data/sample/1.ans" "data/sample/2.in" "data/sample/2.ans"
    "data/secret/single.in" "data/secret/single.ans"
    "data/invalid/no-numbers.in" "data/invalid/number-too-large.in" "data/invalid/too-few-numbers.in";
    "solution" "submissions/accepted/every_stretch"
    "submissions/wrong_answer/allows_empty" "submissions/wrong_answer/only_prefixes"
);
const CHECKED: Files = templates!("split":
    "problem.toml" "statement.md" "input.spec" "data/sample/1.in" "data/sample/1.ans" "data/invalid/too-small.in";
    "solution" "checker" "submissions/wrong_answer/one_and_the_rest"
);
const INTERACTIVE: Files = templates!("guess":
    "problem.toml" "statement.md" "input.spec" "data/sample/1.in" "data/invalid/secret-too-large.in";
    "solution" "interactor" "submissions/wrong_answer/counts_up"
);
const WITH_GRADER: Files = templates!("pairs":
    "problem.toml" "statement.md" "input.spec" "data/sample/1.in" "data/sample/1.ans" "data/invalid/no-numbers.in"
    "drivers/cpp/grader.cpp" "drivers/python/grader.py";
    "solution" "starter/pairs" "submissions/accepted/every_pair" "submissions/wrong_answer/counts_repeats"
);

/// What follows this line of a file is written only for a problem with subtasks.
const SUBTASKS: &str = "# WITH_SUBTASKS\n";

#[derive(Clone, Copy)]
pub struct Template {
    /// Of its programs: `.py` or `.cpp`.
    pub extension: &'static str,
    pub has_checker: bool,
    pub has_interactor: bool,
    pub has_grader: bool,
    pub has_subtasks: bool,
}

/// Where a new problem goes, relative to the current folder.
pub struct Scaffold {
    name: String,
    pub root: PathBuf,
    pub data: PathBuf,
}

impl Scaffold {
    pub fn new(name: &str) -> Result<Self, Error> {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        if !is_plain || !name.starts_with(char::is_alphanumeric) || name.chars().count() > 64 {
            let help = "use up to 64 letters, digits, `-` and `_`; start with a letter or a digit";
            return Err(Error::Usage(format!("{name:?} is not a valid problem name: {help}")));
        }
        let here = std::env::current_dir().context(|| "read the current folder".into())?;
        let (root, data) = if let Some(up) = here.ancestors().position(is_workspace) {
            let workspace: PathBuf = std::iter::repeat_n("..", up).collect();
            (workspace.join("problems").join(name), workspace.join("testdata").join(name))
        } else if let Some(problem) = here.ancestors().find(|folder| folder.join("problem.toml").is_file()) {
            let help = "create the new problem from the folder above it";
            return Err(Error::Usage(format!("this is inside the problem {}; {help}", problem.display())));
        } else {
            (PathBuf::from(name), Path::new(name).join("data"))
        };
        remove_leftovers(&root.with_file_name(""));
        match existing_path(&root).or_else(|| existing_path(&data)) {
            Some(taken) => Err(Error::Usage(format!(
                "{} already exists, and nothing is overwritten; choose another name",
                taken.display()
            ))),
            None => Ok(Self { name: name.to_owned(), root, data }),
        }
    }

    /// Leaves nothing behind if it fails.
    pub fn write(&self, template: Template) -> Result<(), Error> {
        let write = || {
            let mut draft = Draft::default();
            let root = draft.add(&self.root)?;
            let data =
                self.data.strip_prefix(&self.root).map_or_else(|_| draft.add(&self.data), |it| Ok(root.join(it)))?;
            self.fill(template, &root, &data)?;
            draft.create()
        };
        write().context(|| format!("write {}", self.root.display()))
    }

    /// `root` and `data` are where the two folders are made.
    fn fill(&self, template: Template, root: &Path, data: &Path) -> io::Result<()> {
        let name = &self.name;
        let data_key =
            if self.data.starts_with(&self.root) { "data".to_owned() } else { format!("../../testdata/{name}") };
        let files = match template {
            Template { has_interactor: true, .. } => INTERACTIVE,
            Template { has_checker: true, .. } => CHECKED,
            Template { has_grader: true, .. } => WITH_GRADER,
            _ => COMPARED,
        };
        // Contestants may use either language, whichever the jury writes in.
        let is_for_contestants = |file: &str| file.starts_with("drivers/") || file.starts_with("starter/");
        let is_in_other_language = |file: &str| {
            !is_for_contestants(file)
                && [".py", ".cpp"].iter().any(|it| *it != template.extension && file.ends_with(it))
        };
        for (file, text) in files.iter().filter(|(file, _)| !is_in_other_language(file)) {
            let text: String = text.split(SUBTASKS).take(1 + usize::from(template.has_subtasks)).collect();
            let text = text
                .replace(".py\"\n", &format!("{}\"\n", template.extension))
                .replace(r#"data = "data""#, &format!(r#"data = "{data_key}""#))
                .replace("PROBLEM_NAME", name);
            write(&file.strip_prefix("data/").map_or(root.join(file), |case| data.join(case)), &text)?;
        }
        Ok(())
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
