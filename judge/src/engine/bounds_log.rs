//! Asks a validator that uses testlib or BAPCtools' `validation.h` which of its bounds an input reaches.

use super::ProblemContext;
use crate::error::Error;
use crate::exec::cache::Digest;
use crate::exec::process::{Folder, visible_entries};
use crate::judging::case::Content;
use crate::model::{CaseSettings, Limits, Source};
use serde::{Deserialize, Serialize};
use std::io::Read;

const FILE: &str = "bounds.log";
const MAX_BYTES: u64 = 1 << 20;
/// A call that shows that a validator passes its arguments to its library, and the option that asks that for a log.
const OPTIONS: [(&str, &str); 2] = [
    (r"registerValidation\s*\(\s*argc", "--testOverviewLogFileName"),
    (r"InputValidator\s+\w+\s*[({]\s*argc", "--constraints_file"),
];

/// One bound of one name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedBound {
    pub name: String,
    pub is_upper: bool,
    pub is_reached: bool,
    /// Not every library gives these.
    pub limit: Option<String>,
    pub nearest: Option<String>,
}

/// The option that makes this validator write a log.
fn log_option(source: &Source) -> Option<&'static str> {
    let path = source.path();
    let files = visible_entries(&path)
        .chain([path.clone()])
        .filter(|it| it.extension().is_some_and(|end| end == "cpp" || end == "cc"));
    let small = files.filter(|it| it.metadata().is_ok_and(|it| it.is_file() && it.len() < MAX_BYTES));
    let texts: Vec<_> = small.filter_map(|it| std::fs::read(it).ok()).collect();
    let is_called =
        |call: &str| regex::bytes::Regex::new(call).is_ok_and(|call| texts.iter().any(|text| call.is_match(text)));
    OPTIONS.into_iter().find(|(call, _)| !texts.is_empty() && is_called(call)).map(|(_, option)| option)
}

impl ProblemContext<'_> {
    /// For a valid input. This is a run of its own, because an extra argument must not change a validator's verdict.
    pub fn logged_bounds(
        &self,
        input: &mut Content,
        digest: Digest,
        settings: &CaseSettings,
    ) -> Result<Vec<LoggedBound>, Error> {
        let validators = &self.problem.programs.validators;
        let options = self.log_options.get_or_init(|| validators.iter().map(|it| log_option(&it.source)).collect());
        if options.iter().all(Option::is_none) {
            return Ok(Vec::new());
        }
        self.remembered(&format!("log of {digest}"), &[settings], || {
            let mut bounds = Vec::new();
            for (index, (validator, option)) in validators.iter().zip(options).enumerate() {
                let (Some(option), Ok(program)) = (option, self.build_tool(&validator.source)?) else { continue };
                let own = settings.validator_args.get(index).into_iter().flatten().map(String::as_str);
                let args = own.chain([*option, FILE]);
                let prepare = |folder: &Folder| {
                    settings.files.iter().try_for_each(|files| folder.copy_from(files))?;
                    Ok(program.launch(args, Limits::TOOL))
                };
                let mut log = String::new();
                self.execute(&program, input, prepare, |folder| {
                    _ = folder.open(FILE).map(|file| file.map(|file| file.take(MAX_BYTES).read_to_string(&mut log)));
                })?;
                bounds.extend(parse(&log));
            }
            Ok(bounds)
        })
    }
}

fn parse(log: &str) -> Vec<LoggedBound> {
    let both = |name: &str, reached: [bool; 2], limits: [Option<&str>; 2], nearest: [Option<&str>; 2]| {
        [0, 1].map(|side| LoggedBound {
            name: name.to_owned(),
            is_upper: side == 1,
            is_reached: reached[side],
            limit: limits[side].filter(|it| *it != "?").map(str::to_owned),
            nearest: nearest[side].map(str::to_owned),
        })
    };
    let of_testlib = |line: &str| {
        let (name, hits) = line.strip_prefix('"')?.rsplit_once("\":")?;
        let limits =
            log.lines().find_map(|it| it.strip_prefix(&format!("constant-bounds \"{name}\": "))?.split_once(' '));
        let reached = ["min-value-hit", "max-value-hit"].map(|hit| hits.contains(hit));
        Some(both(name, reached, [limits.map(|it| it.0), limits.map(|it| it.1)], [None; 2]))
    };
    let of_bapctools = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        [_, .., name, has_min @ ("0" | "1"), has_max @ ("0" | "1"), min, max, low, high] => {
            Some(both(name, [has_min == "1", has_max == "1"], [Some(low), Some(high)], [Some(min), Some(max)]))
        }
        _ => None,
    };
    log.lines().take(1000).filter_map(|line| of_testlib(line).or_else(|| of_bapctools(line))).flatten().collect()
}
