//! The sentence that tells a user how to turn a guessed format into a spec. Its command works from the current folder.

use crate::commands::command_line::{join, path_argument};
use crate::commands::session::Setup;
use crate::formats::SPEC_FILE;
use crate::inputs::draft::marked_guesses;
use crate::model::Problem;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// `telling_source` is the source that chose the cases, in a folder that has those of several problems.
pub fn for_problem(problem: &Problem, setup: &Setup, telling_source: Option<&Path>) -> String {
    let root = &problem.paths.root;
    let mut words: Vec<OsString> = vec!["judge".into(), "spec".into()];
    // A zip cannot be written to, and in a shared folder `input.spec` would apply to the other problems too.
    let can_write = problem.paths.archive.is_none() && telling_source.is_none();
    if can_write {
        words.push("--write".into());
    }
    if let Some(source) = telling_source {
        words.push(path_argument(source));
        words.extend(setup.problems.iter().flat_map(|name| ["-p".into(), name.into()]));
    } else if let Some(archive) = &problem.paths.archive {
        words.extend(["-p".into(), path_argument(&archive.zip)]);
    } else if root != Path::new(".") {
        words.extend(["-p".into(), path_argument(root)]);
    }
    words.extend(setup.tests.iter().map(|pattern| format!("--test={pattern}").into()));
    if let Some(validator) = &setup.flags.validator {
        words.extend(["--validator".into(), path_argument(&validator.path())]);
    }
    if can_write {
        let file = root.strip_prefix(".").unwrap_or(root).join(SPEC_FILE);
        return format!("run `{}` and edit {}", join(words), file.display());
    }
    let stem =
        telling_source.and_then(Path::file_stem).map_or(problem.name.as_str().into(), |stem| stem.to_string_lossy());
    let file = join([path_argument(&unused_file(&stem))]);
    format!("run `{} > {file}`, edit that file, and add `--spec {file}`", join(words))
}

/// A search trusts a spec, so it says if that is still a draft.
pub fn about_guesses(problem: &Problem) -> Option<String> {
    let file = problem.programs.spec.as_ref()?;
    let lines = match marked_guesses(&file.text) {
        0 => return None,
        1 => "a line that is".to_owned(),
        several => format!("{several} lines that are"),
    };
    Some(format!(
        "{} has {lines} still marked `# guess` or `# check`, so an input that it allows may be illegal; check them against the \
         statement, and delete the marks",
        file.source.name
    ))
}

/// The shell would overwrite an existing file, which may hold the user's corrections.
fn unused_file(stem: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}-{number}.spec"));
    let mut names = std::iter::once(format!("{stem}.spec")).chain(numbered).map(PathBuf::from);
    names.find(|path| path.symlink_metadata().is_err()).expect("there are endless names")
}
