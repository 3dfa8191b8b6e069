//! Writes commands that the user can copy from the terminal into a shell.

use crate::judging::compare::is_invisible;
use crate::model::Beside;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The words as one line, in which the terminal has nothing to escape.
pub fn join(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    Vec::from_iter(words.into_iter().map(|word| quote(word.as_ref()))).join(" ")
}

/// The option that selects the case with this name, already quoted.
pub fn case_option(name: &str) -> String {
    let glob = exact_glob(name);
    let flag = if glob.starts_with('-') { "--test=" } else { "-t " };
    format!("{flag}{}", quote(glob.as_ref()))
}

/// The same option as one argument, for a program that starts the judge without a shell.
pub fn case_argument(name: &str) -> String {
    format!("--test={}", exact_glob(name))
}

fn exact_glob(name: &str) -> String {
    globset::escape(&name.replace('\\', r"\\"))
}

/// A path that cannot be taken for an option. Other options follow it in a command, so `--` cannot mark it as a path.
pub fn path_argument(path: &Path) -> OsString {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") { Path::new(".").join(path).into() } else { path.into() }
}

/// The source that a command was given, or else a word to replace with one.
pub fn source_argument(beside: &Beside) -> OsString {
    beside.source.as_deref().map_or("SOURCE".into(), path_argument)
}

/// A word that cannot be shown as it is gets the `$'…'` quotes of bash, zsh and POSIX.1-2024.
fn quote(word: &OsStr) -> String {
    let printable = word.to_str().filter(|text| text.chars().all(|c| c == ' ' || !is_invisible(c)));
    if let Some(Ok(quoted)) = printable.map(shlex::try_quote) {
        return quoted.into_owned();
    }
    // Shells disagree on where a hexadecimal escape ends, but an octal one has three digits in all of them.
    let escape = |&byte: &u8| match byte {
        b'\t' => r"\t".to_owned(),
        b'\n' => r"\n".to_owned(),
        b' '..=b'~' if !br"\'!".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("$'{}'", String::from_iter(word.as_encoded_bytes().iter().map(escape)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judging::compare::visible;
    use std::os::unix::ffi::OsStrExt;
    use std::process::Command;

    #[test]
    fn a_shell_reads_back_every_word_as_the_terminal_shows_it() {
        let pieces: [&[u8]; 14] = [
            b"a",
            b"7",
            b" ",
            b"\t",
            b"\n",
            b"\r",
            b"'",
            b"\"",
            b"\\",
            b"$x!",
            b"\x7f",
            b"\xff",
            b"\xc2\xa0",
            b"\xc3\xa9",
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        let mut word = |length| Vec::from_iter((0..length).map(|_| rng.choice(pieces).unwrap())).concat();
        let words: Vec<_> = (0..500).map(|index| word(index % 6)).collect();
        let line = join(words.iter().map(|word| OsStr::from_bytes(word)));
        assert!(visible(line.as_bytes()) == line && !line.contains(['\t', '\n']));
        let printed = Command::new("bash").args(["-c", &format!(r"printf '%s\0' {line}")]).output().unwrap().stdout;
        assert_eq!(printed, [words.join(&0), vec![0]].concat());
    }
}
