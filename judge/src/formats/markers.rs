//! Detects from a file's path whether it is an input or an answer.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    Answer,
}

/// Which part of the path marks the file as an input or an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    /// `1.in`, `name.in.1`
    Extension,
    /// `input1.txt`, `1_in.txt`, `I.1`
    Word,
    /// `a_input1.txt`, `a.in1`. Other files may be named like this by chance.
    Middle,
    /// `in/1.txt`
    Folder,
    /// `01` and `01.a`
    Bare,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marked {
    /// The path without its markers.
    pub name: String,
    pub style: Style,
    pub role: Role,
}

const INPUT_WORDS: [&str; 4] = ["inputs", "input", "inp", "in"];
const ANSWER_WORDS: [&str; 9] =
    ["expected_output", "expected", "outputs", "output", "out", "answers", "answer", "ans", "exp"];
const ANSWER_EXTENSIONS: [&str; 2] = ["sol", "ok"];
const DATA_EXTENSIONS: [&str; 2] = ["txt", "dat"];
const SEPARATORS: [char; 4] = ['.', '-', '_', ' '];
/// Templates of build tools, which end in `.in` too.
const TEMPLATES: [&str; 5] = ["makefile", "manifest", "requirements", "configure", "config.h"];

fn is_any(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other))
}

fn role_of(word: &str) -> Option<Role> {
    is_any(word, &INPUT_WORDS).then_some(Role::Input).or(is_any(word, &ANSWER_WORDS).then_some(Role::Answer))
}

fn is_numbered(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether the name alone suggests an input or an answer. With no marker, only a number does.
pub fn is_named_like_a_case(name: &str) -> bool {
    read(name).is_some_and(|it| {
        !matches!(it.style, Style::Bare | Style::Middle) || it.name.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Reads a path below the data folder. A file with no extension counts as a possible `Bare` input.
pub fn read(path: &str) -> Option<Marked> {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let folder_role = folders.rsplit('/').find_map(role_of);
    let stem = file.rsplit_once('.').filter(|(_, end)| is_any(end, &DATA_EXTENSIONS)).map_or(file, |(stem, _)| stem);
    let is_data = stem.len() < file.len() || stem.rsplit_once('.').is_none_or(|(_, end)| is_numbered(end));
    let (rest, style, role) = if let Some((rest, role)) = by_extension(stem) {
        (rest, Style::Extension, role)
    } else if let Some((rest, role)) = by_word(stem).filter(|_| is_data) {
        (rest, Style::Word, role)
    } else if let Some((rest, role)) = by_middle(stem, is_data, folder_role) {
        (rest, Style::Middle, role)
    } else if let Some(role) = folder_role.filter(|_| is_data) {
        (stem.to_owned(), Style::Folder, role)
    } else if let Some(rest) = file.strip_suffix(".a").or(file.strip_suffix(".A")) {
        (rest.to_owned(), Style::Bare, Role::Answer)
    } else if !file.contains('.') {
        (file.to_owned(), Style::Bare, Role::Input)
    } else {
        return None;
    };
    let parts = folders.split('/').filter(|folder| role_of(folder).is_none()).chain([rest.as_str()]);
    Some(Marked { name: parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/"), style, role })
}

fn by_extension(stem: &str) -> Option<(String, Role)> {
    let role = |word| role_of(word).or(is_any(word, &ANSWER_EXTENSIONS).then_some(Role::Answer));
    let (front, last) = stem.rsplit_once('.')?;
    if let Some(role) = role(last) {
        return (!is_any(front, &TEMPLATES)).then(|| (front.to_owned(), role));
    }
    let (name, middle) = front.rsplit_once('.').filter(|_| is_numbered(last))?;
    Some((format!("{name}.{last}"), role(middle)?))
}

fn by_word(stem: &str) -> Option<(String, Role)> {
    if let Some((letter, number)) = stem.split_once('.')
        && is_any(letter, &["i", "o"])
    {
        return Some((number.to_owned(), if is_any(letter, &["i"]) { Role::Input } else { Role::Answer }));
    }
    let is_boundary = |c: char| c.is_ascii_digit() || SEPARATORS.contains(&c);
    let words = || INPUT_WORDS.iter().chain(&ANSWER_WORDS);
    let in_front = words().find_map(|word| {
        let (start, rest) = stem.split_at_checked(word.len())?;
        (start.eq_ignore_ascii_case(word) && rest.chars().next().is_none_or(is_boundary)).then_some((start, rest))
    });
    let (word, rest) = in_front.or_else(|| {
        words().find_map(|word| {
            let (rest, end) = stem.split_at_checked(stem.len().checked_sub(word.len())?)?;
            (end.eq_ignore_ascii_case(word) && rest.ends_with(is_boundary)).then_some((end, rest))
        })
    })?;
    Some((rest.trim_matches(SEPARATORS).to_owned(), role_of(word)?))
}

/// A marker between a name and the final number. In a folder such as `in`, only one that agrees with it counts.
fn by_middle(stem: &str, is_data: bool, folder_role: Option<Role>) -> Option<(String, Role)> {
    let front = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let (number, front) = (&stem[front.len()..], front.trim_end_matches(SEPARATORS));
    let mut words =
        INPUT_WORDS.iter().chain(&ANSWER_WORDS).filter(|word| folder_role.is_none() || word.contains("put"));
    let (name, word) = words.find_map(|word| {
        let (name, end) = front.split_at_checked(front.len().checked_sub(word.len())?)?;
        let is_boundary = |c: char| c == '.' || is_data && (c.is_ascii_digit() || SEPARATORS.contains(&c));
        (end.eq_ignore_ascii_case(word) && name.ends_with(is_boundary)).then_some((name, word))
    })?;
    let separator = if name.ends_with(SEPARATORS) { "" } else { "_" };
    let role = role_of(word).filter(|role| !number.is_empty() && folder_role.is_none_or(|other| other == *role))?;
    Some((format!("{name}{separator}{number}"), role))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_files_of_a_case_give_its_name() {
        for (input, answer, name) in [
            ("1.in", "1.ans", "1"),
            ("test/sample-1.in", "test/sample-1.out", "test/sample-1"),
            ("Σ 2.IN", "Σ 2.Sol", "Σ 2"),
            ("tests/01", "tests/01.a", "tests/01"),
            ("in/1.txt", "out/1.txt", "1"),
            ("in/big/1.in", "out/big/1.out", "big/1"),
            ("input/input00.txt", "output/output00.txt", "00"),
            ("Input1.TXT", "Output1.TXT", "1"),
            ("name.in.1a", "name.out.1a", "name.1a"),
            ("I.1", "O.1", "1"),
            ("A.INP", "A.OUT", "A"),
            ("a.in1", "a.ans1", "a.1"),
            ("a_in1.txt", "a_out1.txt", "a_1"),
            ("c2_input0.txt", "c2_output0.txt", "c2_0"),
            ("sample_input_1.txt", "sample_expected_output_1.txt", "sample_1"),
            ("input/sample_input_1.txt", "output/sample_output_1.txt", "sample_1"),
            ("in/all_in_1.txt", "out/all_in_1.txt", "all_in_1"),
            ("7_input.txt", "7_expected_output.txt", "7"),
            ("a.in.txt", "a.out.txt", "a"),
            ("3/input.txt", "3/output.txt", "3"),
        ] {
            let read = |path| read(path).map(|marked| (marked.name, marked.role));
            assert_eq!(read(input), Some((name.to_owned(), Role::Input)), "{input}");
            assert_eq!(read(answer), Some((name.to_owned(), Role::Answer)), "{answer}");
        }
    }

    #[test]
    fn sources_and_notes_are_not_cases() {
        for path in [
            "input.cpp",
            "in/gen.py",
            "a.sol.cpp",
            "info.txt",
            "main.txt",
            "main1.txt",
            "a_in1.py",
            "out.json",
            "Makefile.in",
            "o.c",
        ] {
            assert_eq!(read(path), None, "{path}");
        }
    }
}
