//! `gen/GEN`: a line for each case, and directives that divide the cases into subtasks.

use super::subtasks::{GenSubtasks, MAX_CASES, Subtask, USUAL_POINTS};
use crate::error::FileError;
use crate::formats::messages::with_lookalike;
use crate::formats::subtasks::{MAX_GROUPS, parse_points};
use regex::Regex;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

#[derive(Default)]
pub struct GenFile {
    cases: Vec<Case>,
    subtasks: Vec<Subtask>,
    has_headings: bool,
    /// Comments that look like directives.
    pub doubts: Vec<FileError>,
}

pub struct Case {
    pub input: Input,
    /// Its line, for an error.
    pub place: FileError,
}

#[derive(Debug, PartialEq)]
pub enum Input {
    /// The generator's arguments.
    Generated(Vec<String>),
    /// A path from the task's folder.
    Copied(String),
}

/// One name after `#STDEP:`.
struct Dependency {
    subtask: usize,
    on: String,
    place: FileError,
}

pub fn parse(text: &str, path: &Path) -> Result<GenFile, FileError> {
    let (mut file, mut dependencies) = (GenFile::default(), Vec::new());
    for (line, number) in text.lines().zip(1..) {
        let place = FileError::new(path, "").at_line(Some(number));
        file.read_line(line, &place, &mut dependencies).map_err(|error| with_lookalike(error, text, [number]))?;
    }
    file.add_required_cases(&dependencies)?;
    Ok(file)
}

/// The words before a comment.
fn words(text: &str) -> Vec<String> {
    text.split('#').next().unwrap_or_default().split_whitespace().map(str::to_owned).collect()
}

impl GenFile {
    pub fn into_parts(self) -> (Vec<Case>, GenSubtasks) {
        (self.cases, GenSubtasks { all: self.subtasks, has_headings: self.has_headings })
    }

    fn read_line(
        &mut self,
        line: &str,
        place: &FileError,
        dependencies: &mut Vec<Dependency>,
    ) -> Result<(), FileError> {
        static NEARLY_DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)^\s*#(?:\s*(ST|STNAME|STDEP|COPY)\s*:|(ST|STNAME|STDEP|COPY)\s)").unwrap()
        });
        let (directive, rest) = line.split_once(':').unwrap_or_default();
        let one_word = |example: &str| match <[String; 1]>::try_from(words(rest)) {
            Ok([word]) => Ok(word),
            Err(_) => {
                let error = place.with_message(format!("`{directive}:` takes one word"));
                Err(error.with_help(format!("write it like `{directive}: {example}`")))
            }
        };
        match directive {
            "#ST" => {
                self.has_headings = true;
                self.start_subtask(parse_points(&one_word("20")?).map_err(|why| place.with_message(why))?, place)?;
            }
            "#COPY" => self.add_case(Input::Copied(one_word("statement/input0.txt")?), place)?,
            "#STNAME" => {
                let (name, subtask) = (one_word("small")?, self.new_subtask(directive, place)?);
                if self.subtasks[subtask].name.is_some()
                    || self.subtasks.iter().any(|it| it.name.as_ref() == Some(&name))
                {
                    let error = place.with_message(format!("`{name}` is a subtask's second name, or that of another"));
                    return Err(error.with_help("give each subtask one name of its own"));
                }
                self.subtasks[subtask].name = Some(name);
            }
            "#STDEP" => {
                let subtask = self.new_subtask(directive, place)?;
                dependencies.extend(words(rest).into_iter().map(|on| Dependency { subtask, on, place: place.clone() }));
            }
            _ if !words(line).is_empty() => self.add_case(Input::Generated(words(line)), place)?,
            _ => {
                if let Some(name) = NEARLY_DIRECTIVE.captures(line).and_then(|found| found.get(1).or(found.get(2))) {
                    let doubt = place.with_message("is read as a comment, as task-maker reads it; CMS may not agree");
                    let meant = name.as_str().to_uppercase();
                    self.doubts.push(doubt.with_help(format!("start the line with `#{meant}:`, or reword it")));
                }
            }
        }
        Ok(())
    }

    fn start_subtask(&mut self, points: f64, place: &FileError) -> Result<(), FileError> {
        if self.subtasks.len() == MAX_GROUPS {
            return Err(place.with_message(format!("there are more than {MAX_GROUPS} subtasks")));
        }
        self.subtasks.push(Subtask::new(points, 0..0, place.clone()));
        Ok(())
    }

    fn add_case(&mut self, input: Input, place: &FileError) -> Result<(), FileError> {
        if self.cases.len() == MAX_CASES {
            return Err(place.with_message(format!("there are more than {MAX_CASES} cases")));
        }
        if self.subtasks.is_empty() {
            self.start_subtask(USUAL_POINTS, place)?;
        }
        self.subtasks.last_mut().expect("one was started").own.insert(self.cases.len());
        self.cases.push(Case { input, place: place.clone() });
        Ok(())
    }

    /// The index of the subtask that has been started and has no case yet.
    fn new_subtask(&self, directive: &str, place: &FileError) -> Result<usize, FileError> {
        match self.subtasks.last() {
            Some(last) if last.own.is_empty() => Ok(self.subtasks.len() - 1),
            _ => Err(place
                .with_message(format!("`{directive}:` does not follow a `#ST:`"))
                .with_help("put it between `#ST:` and the subtask's first case")),
        }
    }

    /// A subtask has the cases of those that it depends on, directly or not. `*` stands for every subtask.
    fn add_required_cases(&mut self, dependencies: &[Dependency]) -> Result<(), FileError> {
        let mut direct = vec![BTreeSet::new(); self.subtasks.len()];
        let names: Vec<_> = self.subtasks.iter().filter_map(|subtask| subtask.name.as_deref()).collect();
        for Dependency { subtask, on, place } in dependencies {
            match self.subtasks.iter().position(|other| other.name.as_ref() == Some(on)) {
                Some(other) => _ = direct[*subtask].insert(other),
                None if on == "*" => direct[*subtask].extend(0..self.subtasks.len()),
                None => return Err(place.with_message(format!("no subtask is called `{on}`")).suggest(on, &names)),
            }
        }
        for subtask in 0..self.subtasks.len() {
            let (mut reached, mut pending) = (BTreeSet::from([subtask]), vec![subtask]);
            while let Some(next) = pending.pop() {
                pending.extend(direct[next].iter().filter(|other| reached.insert(**other)));
            }
            reached.remove(&subtask);
            self.subtasks[subtask].required =
                reached.iter().flat_map(|other| &self.subtasks[*other].own).copied().collect();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> GenFile {
        parse(text, Path::new("GEN")).unwrap()
    }

    #[test]
    fn a_line_is_a_case_unless_it_is_a_comment_or_a_directive() {
        let file = parsed("# N: M\n\n#ST:0 # none\n#COPY: a.txt # note\n#ST: 100\n 1\t\"x y\" a:b#c\n#5 6\n");
        let words = ["1", "\"x", "y\"", "a:b"].map(str::to_owned).to_vec();
        let inputs: Vec<_> = file.cases.into_iter().map(|case| case.input).collect();
        assert_eq!(inputs, [Input::Copied("a.txt".into()), Input::Generated(words)]);
        assert!(file.doubts.is_empty());
        assert_eq!(parsed("# ST: 5\n#COPY a\n#st: 5\n# Stars: 5\n# copy of 3\n").doubts.len(), 3);
    }

    #[test]
    fn dependencies_are_followed_to_their_end() {
        let text = "#ST: 1\n#STNAME: a\n0\n#ST: 2\n#STNAME: b\n#STDEP: a\n1\n#ST: 3\n#STDEP: b\n2\n#ST: 4\n#STDEP: *\n";
        let required: Vec<_> = parsed(text).subtasks.into_iter().map(|it| Vec::from_iter(it.required)).collect();
        assert_eq!(required, [&[][..], &[0], &[0, 1], &[0, 1, 2]]);
    }
}
