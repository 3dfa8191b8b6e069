//! The keys that `problem.toml` and `judge.toml` have in common, and their effect on a package.

use super::subtasks::{self, Subtask};
use super::toml_file::Entry;
use crate::error::FileError;
use crate::model::{
    Adjustment, CaseSettings, CheckerSpec, CompareMode, Comparison, Kind, LanguageLimits, Package, Protocol, Settings,
    Source, Validator, parse_duration, parse_size,
};
use std::collections::HashMap;
use std::sync::Arc;

const KEYS: [&str; 21] = [
    "format",
    "time_limit",
    "memory_limit",
    "output_limit",
    "limits",
    "compare",
    "ignore_case",
    "tolerance",
    "abs_tolerance",
    "rel_tolerance",
    "checker",
    "interactor",
    "interactive",
    "protocol",
    "passes",
    "generator",
    "validator",
    "spec",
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

/// The shared keys of one TOML file.
#[derive(Default)]
pub struct SharedKeys {
    pub settings: Settings,
    pub subtasks: Vec<Subtask>,
    /// Where each key is written.
    pub places: Vec<(String, FileError)>,
}

impl SharedKeys {
    /// The keys that another key of the same file leaves without effect.
    pub fn conflicts(&self) -> Vec<FileError> {
        const COMPARISON: [&str; 5] = ["compare", "ignore_case", "tolerance", "abs_tolerance", "rel_tolerance"];
        let settings = &self.settings;
        let overriding = |key: &str| match key {
            "input_file" | "output_file" => settings.interactor.as_ref().map(|_| "interactor"),
            "ignore_case" if settings.ignore_case == Some(false) => None,
            _ if !COMPARISON.contains(&key) => None,
            _ => settings.checker.as_ref().map(|_| "checker").or(settings.interactor.as_ref().map(|_| "interactor")),
        };
        let conflict = |(key, place): &(String, FileError)| {
            Some(place.with_message(format!("`{key}` has no effect, because `{}` is set", overriding(key)?)))
        };
        self.places.iter().filter_map(conflict).collect()
    }

    /// Reads a top-level key. `others` are the keys that the caller reads itself.
    pub fn read(&mut self, entry: &Entry, others: &[&str]) -> Result<(), FileError> {
        self.places.push((entry.key.to_owned(), entry.error("")));
        let settings = &mut self.settings;
        match entry.key {
            "format" => {}
            "time_limit" => settings.time_limit = Some(entry.parsed(parse_duration)?),
            "memory_limit" => settings.memory_limit = Some(entry.parsed(parse_size)?),
            "output_limit" => settings.output_limit = Some(entry.parsed(parse_size)?),
            "limits" => {
                settings.language_limits = entry.table()?.iter().map(language_limits).collect::<Result<_, _>>()?
            }
            "compare" => settings.compare = Some(entry.choice(CompareMode::NAMES)?),
            "ignore_case" => settings.ignore_case = Some(entry.get()?),
            "tolerance" => {
                let both = entry.parsed(parse_tolerance)?;
                settings.abs_tolerance.get_or_insert(both);
                settings.rel_tolerance.get_or_insert(both);
            }
            "abs_tolerance" => settings.abs_tolerance = Some(entry.parsed(parse_tolerance)?),
            "rel_tolerance" => settings.rel_tolerance = Some(entry.parsed(parse_tolerance)?),
            "checker" => settings.checker = Some(entry.program()?),
            "interactor" => settings.interactor = Some(entry.program()?),
            "interactive" => settings.interactive = Some(entry.get()?),
            "protocol" => settings.protocol = Some(entry.choice(Protocol::NAMES)?),
            "passes" => settings.passes = Some(entry.within(2..=1000)?),
            "generator" => settings.generator = Some(entry.program()?),
            "validator" => settings.validator = Some(entry.program()?),
            "spec" => settings.spec = Some(Source::at(entry.existing(&entry.get::<String>()?)?)),
            "input_file" => settings.input_file = Some(entry.parsed(parse_file_name)?),
            "output_file" => settings.output_file = Some(entry.parsed(parse_file_name)?),
            "groups" => (self.subtasks, settings.has_groups) = (subtasks::read(entry)?, true),
            _ => return Err(entry.unknown(&[&KEYS, others].concat())),
        }
        Ok(())
    }
}

fn language_limits(table: &Entry) -> Result<LanguageLimits, FileError> {
    let FileError { path, line, .. } = table.error("");
    let (language, place) = (table.key.to_owned(), (path.display().to_string(), line));
    let mut limits = LanguageLimits { language, time: None, memory: None, place };
    let help = r#"write it like [limits.python] with time_limit = "3x" below it"#;
    for entry in table.table().map_err(|error| error.with_help(help))? {
        let read = |amount: fn(&str) -> Result<f64, String>| entry.parsed(|text| Adjustment::parse(text, amount));
        match entry.key {
            "time_limit" => limits.time = Some(read(|text| parse_duration(text).map(|time| time.as_secs_f64()))?),
            "memory_limit" => limits.memory = Some(read(|text| parse_size(text).map(|bytes| bytes as f64))?),
            _ => return Err(entry.unknown(&["time_limit", "memory_limit"])),
        }
    }
    Ok(limits)
}

/// Overrides how a package is checked, validated and generated. Limits are left to `resolve`.
pub fn apply(settings: &Settings, package: &mut Package) {
    package.kind = override_kind(settings, &package.kind);
    package.io.input = settings.input_file.clone().or(package.io.input.take());
    package.io.output = settings.output_file.clone().or(package.io.output.take());
    let programs = &mut package.programs;
    if let Some(generator) = &settings.generator {
        if programs.generator.as_ref().is_none_or(|own| own.origin != generator.origin) {
            programs.stress.clear();
        }
        programs.generator = Some(generator.clone());
    }
    if let Some(source) = settings.validator.clone() {
        programs.validators = vec![Validator { source, only_42: false }];
    }
    package.case_settings = Arc::new(override_case(settings, &package.case_settings));
    let mut changed = HashMap::new();
    let validation_cases = package.validation_cases.iter_mut().map(|validation| &mut validation.case);
    for case in package.cases.iter_mut().chain(validation_cases) {
        // The old value is kept too, so that its address is not reused.
        let (_, new) = changed
            .entry(Arc::as_ptr(&case.settings))
            .or_insert_with(|| (case.settings.clone(), Arc::new(override_case(settings, &case.settings))));
        case.settings = new.clone();
    }
}

fn override_kind(settings: &Settings, old: &Kind) -> Kind {
    let spec =
        |source: &Source| CheckerSpec { source: source.clone(), protocol: settings.protocol.unwrap_or_default() };
    let checkers = match settings.checker.is_some() || settings.compare.is_some() {
        true => Vec::from_iter(settings.checker.as_ref().map(|source| match settings.checker_protocol {
            Some(protocol) => CheckerSpec { source: source.clone(), protocol },
            None => spec(source),
        })),
        false => old.checkers().to_vec(),
    };
    let interactor = settings.interactor.as_ref().map(spec).or(old.interactor().cloned());
    Kind::new(checkers, interactor, settings.passes.or(old.max_passes()))
}

fn override_case(settings: &Settings, old: &CaseSettings) -> CaseSettings {
    let mut new = old.clone();
    let Comparison { mode, ignore_case, abs_tolerance, rel_tolerance, .. } = &mut new.comparison;
    *mode = settings.compare.unwrap_or(*mode);
    *ignore_case = settings.ignore_case.unwrap_or(*ignore_case && settings.compare.is_none());
    if settings.has_tolerance() {
        (*abs_tolerance, *rel_tolerance) = (settings.abs_tolerance, settings.rel_tolerance);
    }
    if settings.checker.is_some() {
        new.checker_args.clear();
    }
    if settings.validator.is_some() {
        new.validator_args.clear();
    }
    new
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
