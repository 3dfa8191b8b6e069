//! `match: Checker`, a shell command that finds the files of a case in three variables.

use crate::error::FileError;
use crate::formats::paths;
use crate::formats::unused::is_source;
use crate::formats::yaml::Node;
use crate::model::{Origin, Source, split_words};
use std::path::{Path, PathBuf};

/// In the order in which the `oj` protocol passes those files.
const VARIABLES: [&str; 3] = ["INPUT", "ACTUAL_OUTPUT", "EXPECTED_OUTPUT"];
const INTERPRETERS: [&str; 7] = ["python", "python3", "pypy3", "bash", "sh", "ruby", "node"];
/// A checker sees these folders of the system.
const VISIBLE_FOLDERS: [&str; 3] = ["/usr/", "/bin/", "/dev/"];

/// The command as a checker of the `oj` protocol.
pub fn read(node: &Node, suite: &Path) -> Result<Source, FileError> {
    let line = node.get("cmd").ok_or_else(|| node.error("this checker has no `cmd`"))?;
    node.get("shell").map(|shell| shell.choice(&[("Bash", ())])).transpose()?;
    let (command, project) = (line.text()?, suite.ancestors().nth(2).unwrap_or(Path::new("")));
    if let Some(program) = called_program(command, project) {
        return Ok(Source::at(program));
    }
    // In the sandbox such a command would fail, which cannot be told from a rejection.
    if let Some(word) = word_outside_sandbox(command, project) {
        let help = r#"make it `PROGRAM "$INPUT" "$ACTUAL_OUTPUT" "$EXPECTED_OUTPUT"`, or give --checker or --compare"#;
        return Err(line
            .error(format!("this checker cannot be run, because it would not find `{word}`"))
            .with_help(help));
    }
    let [input, output, answer] = VARIABLES;
    let script = format!("export {input}=\"$1\" {output}=\"$2\" {answer}=\"$3\"\nset --\n{command}\n");
    let origin = Origin::Edited { path: suite.to_owned(), content: script.into_bytes().into() };
    Ok(Source { language: Some("bash".into()), ..Source::new(format!("of {}", suite.display()), origin) })
}

fn path_of(word: &str, project: &Path) -> PathBuf {
    paths::expand_home(&word.replace("$HOME/", "~/")).unwrap_or_else(|| project.join(word))
}

/// The program, if the command does nothing but call it with the three files.
fn called_program(command: &str, project: &Path) -> Option<PathBuf> {
    let words = split_words(command)?;
    let (call, arguments) = words.split_last_chunk::<3>()?;
    let is_variable = |(word, name): (&String, &str)| *word == format!("${name}") || *word == format!("${{{name}}}");
    let program = match call {
        [program] => program,
        [interpreter, script] if INTERPRETERS.contains(&interpreter.as_str()) && is_source(script) => script,
        _ => return None,
    };
    Some(path_of(program, project)).filter(|path| path.is_file() && arguments.iter().zip(VARIABLES).all(is_variable))
}

/// A word of the command that names one of the user's files, or that needs them.
fn word_outside_sandbox<'a>(command: &'a str, project: &Path) -> Option<&'a str> {
    let is_separator = |c: char| c.is_whitespace() || "\"'`;|&<>()=,".contains(c);
    command.split(is_separator).filter(|word| word.contains(char::is_alphanumeric)).find(|word| {
        let is_path = ["./", "../", "~/", "$HOME", "${HOME}"].iter().any(|start| word.starts_with(start));
        let is_module = project.join(format!("{word}.py")).is_file();
        let is_users_file = is_path || is_module || is_source(word) || project.join(word).is_file();
        *word == "cargo" || (is_users_file && !VISIBLE_FOLDERS.iter().any(|folder| word.starts_with(folder)))
    })
}
