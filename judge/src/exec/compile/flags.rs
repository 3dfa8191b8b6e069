//! The flags of a build, from the language table, the problem and the command line.

use super::BuildContext;
use super::gather::absolute;
use super::language::{Language, list, words};
use crate::model::{JudgeMacro, Source, option_values};
use std::path::{Path, PathBuf};

/// The options that name a folder of headers, in the order in which those are searched.
const FOLDER_OPTIONS: [&str; 5] = ["-iquote", "-I", "--include-directory=", "-isystem", "-idirafter"];

/// The language's `compile` and `run` commands, with the flags for this build.
pub fn commands(language: &Language, source: &Source, context: &BuildContext) -> (Vec<String>, Vec<String>) {
    let entry = &language.entry;
    // In other languages the same letters mean other things.
    let drops_options = source.is_alone && (language.has_preprocessor() || language.name == "rust");
    let own = |line: &[String]| if drops_options { without_local_options(line) } else { line.to_vec() };
    let (mut compile, mut run) = (own(words(&entry.compile)), words(&entry.run).to_vec());
    if let Some(name) = context.judge_macro.map(JudgeMacro::name) {
        let defining = |flags| Vec::from_iter(words(flags).iter().map(|flag| flag.replace("ONLINE_JUDGE", name)));
        compile.extend(defining(&entry.online_judge_flags));
        run.splice(1..1, defining(&entry.online_judge_run_flags));
    }
    compile.extend(own(words(&entry.flags)));
    let standard = entry.standard_flag.as_ref().filter(|flag| !flag.is_empty()).zip(source.version.as_ref());
    compile.extend(standard.map(|(flag, version)| flag.replace("{version}", version)));
    if language.has_preprocessor() && !source.is_alone {
        compile.extend(context.preprocessing.define.iter().map(|name| format!("-D{name}")));
        compile.extend(context.preprocessing.undefine.iter().map(|name| format!("-U{name}")));
        let system = named_folders(language, context).filter(|folder| is_system(folder));
        compile.extend(system.map(|folder| format!("-I{}", folder.display())));
    }
    if context.debug {
        compile.extend_from_slice(words(&entry.debug_flags));
    }
    (if words(&entry.compile).is_empty() { Vec::new() } else { compile }, run)
}

/// The source, with the folders that its command names by an absolute path among those whose headers are gathered. A build
/// reads those in place, but whatever follows the `#include` lines has to see them.
pub fn with_libraries_in_place(language: &Language, source: &Source, context: &BuildContext) -> Source {
    let (compile, _) = commands(language, source, context);
    let named = FOLDER_OPTIONS.chunks(1).flat_map(|option| option_values(option, compile.iter())).map(Path::new);
    let own = named.filter(|folder| folder.is_absolute() && (!is_system(folder) || folder.starts_with("/usr/local")));
    Source { include: own.map(absolute).chain(source.include.clone()).collect(), ..source.clone() }
}

/// A command without the options that define the user's macros and find the user's libraries.
fn without_local_options(command: &[String]) -> Vec<String> {
    const MACRO_OPTIONS: [&str; 5] = ["-D", "-U", "-include", "-imacros", "--cfg"];
    let (mut kept, mut words) = (Vec::new(), command.iter());
    while let Some(word) = words.next() {
        match MACRO_OPTIONS.iter().chain(&FOLDER_OPTIONS).find_map(|option| word.strip_prefix(option)) {
            Some("") => _ = words.next(),
            Some(_) => {}
            None => kept.push(word.clone()),
        }
    }
    kept
}

/// The package's and the user's folders of headers, in the order of their priority. A build gets copies of the headers
/// that it uses.
pub fn include_folders(language: &Language, source: &Source, context: &BuildContext) -> Vec<PathBuf> {
    let users = named_folders(language, context).filter(|folder| !is_system(folder) && !source.is_alone);
    source.include.iter().map(|folder| absolute(folder)).chain(users).filter(|_| language.has_preprocessor()).collect()
}

fn named_folders<'a>(language: &'a Language, context: &'a BuildContext) -> impl Iterator<Item = PathBuf> {
    let named = context.preprocessing.include.iter().chain(language.entry.include_folders.iter().flatten());
    named.cloned().chain(folders_in_variables(language)).map(|folder| absolute(&folder))
}

/// Those of `CPATH` and the like.
pub fn folders_in_variables(language: &Language) -> impl Iterator<Item = PathBuf> {
    let variables = list(&language.entry.include_variables).iter().filter_map(std::env::var_os);
    variables.filter(|it| !it.is_empty()).flat_map(|it| Vec::from_iter(std::env::split_paths(&it)))
}

/// Every compiler may read these.
fn is_system(folder: &Path) -> bool {
    folder.starts_with("/usr")
}
