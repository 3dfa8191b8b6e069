//! The settings that flags, `problem.toml` and `judge.toml` have in common.

use super::Error;
use super::subtasks::{self, Subtask};
use super::toml_file::Entry;
use crate::model::{
    CaseSettings, CheckerSpec, CompareMode, Comparison, Problem, Protocol, Source, Validator, parse_duration,
    parse_size,
};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub compare: Option<CompareMode>,
    pub ignore_case: Option<bool>,
    pub abs_tolerance: Option<f64>,
    pub rel_tolerance: Option<f64>,
    pub checker: Option<Source>,
    pub interactor: Option<Source>,
    pub protocol: Option<Protocol>,
    pub passes: Option<u32>,
    pub generator: Option<Source>,
    pub validator: Option<Source>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub groups: Option<Vec<Subtask>>,
    /// Folders outside a package that its links may lead to.
    pub link_targets: Vec<PathBuf>,
}

pub const KEYS: [&str; 18] = [
    "format",
    "time_limit",
    "memory_limit",
    "output_limit",
    "compare",
    "ignore_case",
    "tolerance",
    "abs_tolerance",
    "rel_tolerance",
    "checker",
    "interactor",
    "protocol",
    "passes",
    "generator",
    "validator",
    "input_file",
    "output_file",
    "groups",
];

/// Reads a tolerance, refusing one so large that nearly any number would pass.
pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(tolerance) if (0.0..1.0).contains(&tolerance) => Ok(tolerance),
        Ok(tolerance) if tolerance.is_finite() && tolerance >= 10.0 => {
            Err(format!("a tolerance of {text} would pass nearly any number; did you mean {:e}?", 1.0 / tolerance))
        }
        _ => Err(format!("`{text}` is not a tolerance of at least 0 and below 1; write it like 1e-6")),
    }
}

/// Checks the name of a file that a program opens in its working folder.
pub fn parse_file_name(name: &str) -> Result<String, String> {
    if ["", ".", ".."].contains(&name) || name.contains(['/', '\\', '\0']) {
        return Err(format!("{name:?} is not a plain file name; write it like input.txt"));
    }
    Ok(name.to_owned())
}

impl Settings {
    /// Takes in a top-level key. `others` are the keys that the caller reads itself.
    pub(super) fn read(&mut self, entry: &Entry, others: &[&str]) -> Result<(), Error> {
        match entry.key {
            "format" => {}
            "time_limit" => self.time_limit = Some(entry.parsed(parse_duration)?),
            "memory_limit" => self.memory_limit = Some(entry.parsed(parse_size)?),
            "output_limit" => self.output_limit = Some(entry.parsed(parse_size)?),
            "compare" => self.compare = Some(entry.choice(CompareMode::NAMES)?),
            "ignore_case" => self.ignore_case = Some(entry.get()?),
            "tolerance" => {
                let both = entry.parsed(parse_tolerance)?;
                self.abs_tolerance.get_or_insert(both);
                self.rel_tolerance.get_or_insert(both);
            }
            "abs_tolerance" => self.abs_tolerance = Some(entry.parsed(parse_tolerance)?),
            "rel_tolerance" => self.rel_tolerance = Some(entry.parsed(parse_tolerance)?),
            "checker" => self.checker = Some(entry.program()?),
            "interactor" => self.interactor = Some(entry.program()?),
            "protocol" => self.protocol = Some(entry.choice(Protocol::NAMES)?),
            "passes" => self.passes = Some(entry.within(2..=1000)?),
            "generator" => self.generator = Some(entry.program()?),
            "validator" => self.validator = Some(entry.program()?),
            "input_file" => self.input_file = Some(entry.parsed(parse_file_name)?),
            "output_file" => self.output_file = Some(entry.parsed(parse_file_name)?),
            "groups" => self.groups = Some(subtasks::read(entry)?),
            _ => return Err(entry.unknown(&[&KEYS, others].concat())),
        }
        Ok(())
    }

    /// These settings, with `weaker` filling the gaps. Choosing a comparison sets a weaker checker aside.
    pub(super) fn over(&self, weaker: &Self) -> Self {
        let (own, weaker) = (self.clone(), weaker.clone());
        let tolerant = if self.has_tolerance() { &own } else { &weaker };
        Self {
            time_limit: own.time_limit.or(weaker.time_limit),
            memory_limit: own.memory_limit.or(weaker.memory_limit),
            output_limit: own.output_limit.or(weaker.output_limit),
            compare: own.compare.or(weaker.compare),
            ignore_case: own.ignore_case.or(weaker.ignore_case),
            abs_tolerance: tolerant.abs_tolerance,
            rel_tolerance: tolerant.rel_tolerance,
            checker: own.checker.or(weaker.checker.filter(|_| own.compare.is_none())),
            interactor: own.interactor.or(weaker.interactor),
            protocol: own.protocol.or(weaker.protocol),
            passes: own.passes.or(weaker.passes),
            generator: own.generator.or(weaker.generator),
            validator: own.validator.or(weaker.validator),
            input_file: own.input_file.or(weaker.input_file),
            output_file: own.output_file.or(weaker.output_file),
            groups: own.groups.or(weaker.groups),
            link_targets: [own.link_targets, weaker.link_targets].concat(),
        }
    }

    fn has_tolerance(&self) -> bool {
        self.abs_tolerance.or(self.rel_tolerance).is_some()
    }

    pub(super) fn apply_limits(&self, problem: &mut Problem) {
        problem.limits.time = self.time_limit.unwrap_or(problem.limits.time);
        problem.timing.derive &= self.time_limit.is_none();
        problem.limits.memory = self.memory_limit.unwrap_or(problem.limits.memory);
        problem.limits.output = self.output_limit.unwrap_or(problem.limits.output);
    }

    /// Overrides what a loaded problem says.
    pub(super) fn apply(&self, problem: &mut Problem) {
        self.apply_limits(problem);
        let arbiter =
            |source: &Source| CheckerSpec { source: source.clone(), protocol: self.protocol.unwrap_or_default() };
        if self.checker.is_some() || self.compare.is_some() {
            problem.checkers = self.checker.iter().map(arbiter).collect();
        }
        problem.interactor = self.interactor.as_ref().map(arbiter).or(problem.interactor.take());
        problem.passes = self.passes.or(problem.passes);
        problem.input_file = self.input_file.clone().or(problem.input_file.take());
        problem.output_file = self.output_file.clone().or(problem.output_file.take());
        if let Some(generator) = &self.generator {
            if problem.generator.as_ref().is_none_or(|own| own.origin != generator.origin) {
                problem.stress_args = vec![Vec::new()];
            }
            problem.generator = Some(generator.clone());
        }
        if let Some(source) = self.validator.clone() {
            problem.validators = vec![Validator { source, only_42: false }];
        }
        problem.settings = Arc::new(self.adjust(&problem.settings));
        let mut changed = HashMap::new();
        let validation_cases = problem.validation_cases.iter_mut().map(|validation| &mut validation.case);
        for case in problem.cases.iter_mut().chain(validation_cases) {
            // The old value is kept too, so that its address is not used again.
            let slot = changed.entry(Arc::as_ptr(&case.settings));
            let (_, new) = slot.or_insert_with(|| (case.settings.clone(), Arc::new(self.adjust(&case.settings))));
            case.settings = new.clone();
        }
    }

    fn adjust(&self, old: &CaseSettings) -> CaseSettings {
        let mut new = old.clone();
        let Comparison { mode, ignore_case, abs_tolerance, rel_tolerance } = &mut new.comparison;
        *mode = self.compare.unwrap_or(*mode);
        *ignore_case = self.ignore_case.unwrap_or(*ignore_case && self.compare.is_none());
        if self.has_tolerance() {
            (*abs_tolerance, *rel_tolerance) = (self.abs_tolerance, self.rel_tolerance);
        }
        if self.checker.is_some() {
            new.checker_args.clear();
        }
        if self.validator.is_some() {
            new.validator_args.clear();
        }
        new
    }

    /// Refuses settings that would leave output unchecked, and warns of flags that have no effect.
    pub(super) fn check_fit(&self, problem: &mut Problem) -> Result<(), Error> {
        if let Some(interactor) = problem.interactor.as_ref().filter(|_| self.compare.is_some()) {
            return Err(Error::new(
                &interactor.source.path(),
                "is an interactor, so --compare has no output to compare",
            ));
        }
        if problem.passes.is_some() && !problem.arbiters().any(|arbiter| arbiter.protocol == Protocol::Kattis) {
            let error = Error::new(&problem.root, "has several passes, but nothing to write the input of the next");
            return Err(error.help("give it a checker or an interactor with the kattis protocol"));
        }
        problem.findings.retain(|finding| finding.code != "no-time-limit" || self.time_limit.is_none());
        if let Some(arbiter) = problem.checkers.first().or(problem.interactor.as_ref())
            && (self.has_tolerance() || self.ignore_case == Some(true))
        {
            Error::new(&arbiter.source.path(), "this program decides, so a tolerance or --ignore-case has no effect")
                .help("--compare tokens compares without a checker")
                .warn("idle-setting", problem);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tolerance_that_passes_everything_is_refused() {
        assert_eq!(parse_tolerance("1e-6"), Ok(1e-6));
        assert_eq!(parse_tolerance("0"), Ok(0.0));
        assert!(parse_tolerance("1e6").unwrap_err().ends_with("did you mean 1e-6?"));
        for text in ["", "nan", "inf", "-1e-6", "1", "6", "0x1"] {
            assert!(parse_tolerance(text).is_err(), "{text}");
        }
    }
}
