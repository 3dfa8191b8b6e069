//! The validators and generators, through their binaries.

mod bingo;
mod crossword;

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

struct Problem {
    name: &'static str,
    validator: &'static str,
    generator: &'static str,
}

impl Problem {
    /// The validator's error message, if it rejects the input.
    fn validate(&self, input: &[u8]) -> Result<(), String> {
        let mut child = Command::new(self.validator).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        match output.status.code() {
            Some(0) => Ok(()),
            Some(1) if message.starts_with("line ") => Err(message),
            _ => panic!("{}: {message}", output.status),
        }
    }

    /// What the generator prints, or its error message about the arguments.
    fn try_generate(&self, args: &str) -> Result<String, String> {
        let output = Command::new(self.generator).args(args.split_whitespace()).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        match output.status.code() {
            Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
            Some(2) if output.stdout.is_empty() => Err(message),
            _ => panic!("{args}: {}: {message}", output.status),
        }
    }

    /// A family's inputs for `count` seeds, including the largest seed, each checked by the validator.
    fn generate(&self, args: &str, count: u64) -> Vec<String> {
        let inputs = (0..count - 1).chain([u64::MAX]).map(|seed| {
            let input = self.try_generate(&format!("{args} {seed}")).unwrap();
            assert_eq!(self.validate(input.as_bytes()), Ok(()), "{args} {seed}");
            input
        });
        inputs.collect()
    }

    fn data(&self, path: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata").join(self.name).join(path)
    }

    fn read(&self, case: &str) -> String {
        fs::read_to_string(self.data(case).with_extension("in")).unwrap()
    }

    /// The names and the inputs of the cases in a folder.
    fn cases(&self, folder: &str) -> Vec<(String, String)> {
        let paths = fs::read_dir(self.data(folder)).unwrap().map(|entry| entry.unwrap().path());
        let inputs = paths.filter(|path| path.extension().is_some_and(|extension| extension == "in"));
        let cases: Vec<_> = inputs
            .map(|path| (path.file_stem().unwrap().display().to_string(), fs::read_to_string(path).unwrap()))
            .collect();
        assert!(!cases.is_empty(), "no cases in {folder}");
        cases
    }

    /// Each of these files of `invalid/` must be rejected for its own reason, not by accident.
    fn assert_rejects(&self, reasons: &[(&str, &str)]) {
        for (name, reason) in reasons {
            let message = self.validate(self.read(&format!("invalid/{name}")).as_bytes()).unwrap_err();
            assert!(message.starts_with(reason), "{name}: {message}");
        }
    }
}

const PROBLEMS: [Problem; 2] = [bingo::BINGO, crossword::CROSSWORD];

#[test]
fn the_validators_sort_the_test_data() {
    for problem in PROBLEMS {
        for folder in ["sample", "secret", "invalid"] {
            for (name, input) in problem.cases(folder) {
                let verdict = problem.validate(input.as_bytes());
                assert_eq!(verdict.is_err(), folder == "invalid", "{name}: {verdict:?}");
            }
        }
    }
}

#[test]
fn no_byte_can_be_added_to_the_layout_or_cut_from_the_end() {
    for problem in PROBLEMS {
        let sample = problem.read("sample/1");
        for at in 0..sample.len() {
            let (before, after) = sample.as_bytes().split_at(at);
            let extra = b" \n\t\r\0\xff+"[at % 7];
            for damaged in [before, &[before, &[extra], after].concat()] {
                assert!(problem.validate(damaged).is_err(), "{}", damaged.escape_ascii());
            }
        }
    }
}

#[test]
fn a_seed_alone_gives_varied_and_repeatable_inputs() {
    for problem in PROBLEMS {
        let inputs = problem.generate("", 40);
        assert_eq!(inputs, problem.generate("", 40));
        assert!(inputs.iter().collect::<HashSet<_>>().len() > 30);
    }
}

#[test]
fn bad_arguments_get_a_reason_and_the_usage() {
    let [bingo, crossword] = &PROBLEMS;
    for (problem, args, reason) in [
        (bingo, "", "the last argument must be a seed"),
        (bingo, "tiny -1", "the last argument must be a seed"),
        (bingo, "huge 1", "there is no family"),
        (bingo, "random 51 1", "CALLS must be from 1 to 50"),
        (bingo, "line row-1 5 1", "CALLS must be from 6 to 50"),
        (bingo, "line row-6 1", "there is no line"),
        (bingo, "tie row 1", "there is no order"),
        (bingo, "tie row,row 1", "there is no order"),
        (bingo, "tie row,corner 1", "there is no order"),
        (crossword, "huge 1", "there is no family"),
        (crossword, "tiny typo 1", "there is no defect"),
        (crossword, "open none 5 1", "a size is a HEIGHT and a WIDTH"),
        (crossword, "open none 5 501 1", "WIDTH must be from 1 to 500"),
        (crossword, "open clash 1 5 1", "HEIGHT must be from 2 to 500"),
    ] {
        let message = problem.try_generate(args).unwrap_err();
        assert!(message.starts_with(reason) && message.contains("usage: "), "{args}: {message}");
    }
}
