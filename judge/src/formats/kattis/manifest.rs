//! `problem.yaml`, and the two files in which DOMjudge keeps a time limit.

use super::metadata;
use super::yaml::{self, Node};
use crate::error::FileError;
use crate::formats::paths::{self, MANIFEST_SIZE};
use crate::model::{Code, Format, Objective, Package, Timing, parse_duration, parse_size};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Legacy,
    Draft,
    Current,
}

const VERSIONS: [(&str, Version); 7] = [
    ("legacy", Version::Legacy),
    ("legacy-icpc", Version::Legacy),
    ("2023-07-draft", Version::Draft),
    ("2023-07", Version::Draft),
    ("draft", Version::Draft),
    ("2025-09", Version::Current),
    ("2025-09-draft", Version::Current),
];

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license \
    rights_owner embargo_until embargo-until limits validation validator_flags grading scoring keywords languages \
    libraries allow_file_writing constants";
const LIMIT_KEYS: &str = "time_multiplier time_safety_margin time_multipliers time_limit time_resolution memory \
    output code compilation_time compilation_memory validation_time validation_memory validation_output \
    validation_passes";

pub struct Manifest {
    pub version: Version,
    /// `None` for a pass-fail problem.
    pub objective: Option<Objective>,
    pub interactive: bool,
    pub max_passes: Option<u32>,
    /// Set if the package declares an output validator: the error to report if it has none.
    pub needs_validator: Option<FileError>,
    /// The default validator is used even if the package has its own.
    pub default_validator: bool,
    pub validator_flags: Option<Node>,
    /// Old packages set `accept_score` and similar keys here.
    pub grading: Option<Node>,
    pub constants: BTreeMap<String, String>,
}

pub fn known(keys: &str) -> Vec<&str> {
    keys.split_whitespace().collect()
}

pub fn read(package: &mut Package) -> Result<Manifest, FileError> {
    let path = paths::join(&package.paths.root, "problem.yaml");
    let file = yaml::read(&path, &BTreeMap::new())?;
    let version = file.get("problem_format_version").map_or(Ok(Version::Legacy), |node| node.choice(&VERSIONS))?;
    file.warn_of_unknown_keys(&known(KEYS), package)?;
    package.format = match version {
        Version::Legacy if paths::present(&path) => Format::KattisLegacy,
        Version::Legacy => Format::Domjudge,
        Version::Draft => Format::KattisDraft,
        Version::Current => Format::Kattis2025,
    };
    let mut manifest = Manifest {
        version,
        objective: None,
        interactive: false,
        max_passes: None,
        needs_validator: None,
        default_validator: version == Version::Legacy && paths::present(&path),
        validator_flags: file.get("validator_flags").cloned(),
        grading: file.any(&["grading", "scoring"]).cloned(),
        constants: file.get("constants").map(constants).transpose()?.unwrap_or_default(),
    };
    for node in [file.get("type"), file.get("validation")].into_iter().flatten() {
        manifest.read_kind(node)?;
    }
    if let Some(node) = manifest.grading.as_ref().and_then(|grading| grading.get("objective")) {
        manifest.objective =
            manifest.objective.and(Some(node.choice(&[("max", Objective::Max), ("min", Objective::Min)])?));
    }
    if let Some(node) = file.get("languages").filter(|node| node.text().ok() != Some("all")) {
        node.error("`languages` is not enforced: a program in any language is judged")
            .note(Code::UnsupportedFeature, package);
    }

    package.metadata = metadata::read(&file);
    if version == Version::Legacy {
        package.timing = Timing { accepted_margin: 5.0, too_slow_margin: 2.0, ..Timing::default() };
    }
    manifest.read_domjudge(package)?;
    if let Some(limits) = file.get("limits") {
        read_limits(limits, &mut manifest.max_passes, package)?;
    }
    Ok(manifest)
}

impl Manifest {
    fn read_kind(&mut self, node: &Node) -> Result<(), FileError> {
        for word in node.words()? {
            match word.as_str() {
                "pass-fail" | "default" | "custom" | "score" => {}
                "scoring" => self.objective = Some(Objective::Max),
                "interactive" => self.interactive = true,
                "multi-pass" => self.max_passes = Some(2),
                "submit-answer" => return Err(node.error("submit-answer problems are not supported")),
                _ => {
                    let words = known("pass-fail scoring interactive multi-pass default custom score");
                    return Err(node.error(format!("`{}` cannot be `{word}`", node.key)).suggest(&word, &words));
                }
            }
            if ["custom", "interactive", "multi-pass"].contains(&word.as_str()) {
                self.needs_validator =
                    Some(node.error(format!("`{word}` needs an output validator, and there is none")));
                self.default_validator = false;
            }
        }
        Ok(())
    }

    fn read_domjudge(&mut self, package: &mut Package) -> Result<(), FileError> {
        for name in ["domjudge-problem.ini", ".timelimit"] {
            let path = paths::join(&package.paths.root, name);
            if !paths::present(&path) {
                continue;
            }
            for (line, number) in paths::read_text(&path, MANIFEST_SIZE)?.lines().zip(1..) {
                let error = |why: String| FileError::new(&path, why).at_line(Some(number));
                let entry = if name == ".timelimit" { Some(("timelimit", line)) } else { line.split_once('=') };
                match entry.map(|(key, value)| (key.trim(), ini_value(value))) {
                    Some((_, "")) | Some(("special_compare", "compare")) | Some(("special_run", "run")) => {}
                    Some(("timelimit", value)) => {
                        package.stated.time_limit = Some(parse_duration(value).map_err(error)?)
                    }
                    Some(("name", title)) if package.metadata.titles.is_empty() => {
                        package.metadata.titles.insert(String::new(), title.to_owned());
                    }
                    Some((key @ ("special_compare" | "special_run"), value)) => {
                        self.needs_validator =
                            Some(error(format!("`{key}` names `{value}`, which is not in the package")));
                        self.interactive |= key == "special_run";
                        self.default_validator = false;
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

/// A quoted value ends at its closing quote, which a comment may follow.
fn ini_value(text: &str) -> &str {
    let (text, quotes) = (text.trim(), ['\'', '"']);
    let quoted = quotes.iter().find_map(|&quote| text.strip_prefix(quote)?.rsplit_once(quote));
    quoted.map_or(text.trim_matches(quotes), |(value, _)| value)
}

fn read_limits(limits: &Node, max_passes: &mut Option<u32>, package: &mut Package) -> Result<(), FileError> {
    let margin = |text: &str| {
        let margin = yaml::number(text).ok().filter(|margin| (1.0..=1e4).contains(margin));
        margin.ok_or_else(|| format!("`{text}` is not a factor from 1 to 10000"))
    };
    limits.warn_of_unknown_keys(&known(LIMIT_KEYS), package)?;
    let multipliers = limits.get("time_multipliers");
    if let Some(multipliers) = multipliers {
        multipliers.warn_of_unknown_keys(&["ac_to_time_limit", "time_limit_to_tle"], package)?;
    }
    for node in limits.entries()?.chain(multipliers.map(Node::entries).transpose()?.into_iter().flatten()) {
        let tool = &mut package.conventions.checker_limits;
        match &*node.key {
            "validation_time" => tool.time = node.parsed(parse_duration)?,
            // The format specifies these as minimums.
            "validation_memory" => tool.memory = tool.memory.max(node.parsed(parse_size)?),
            "validation_output" => tool.output = tool.output.max(node.parsed(parse_size)?),
            "time_multiplier" | "ac_to_time_limit" => package.timing.accepted_margin = node.parsed(margin)?,
            "time_safety_margin" | "time_limit_to_tle" => package.timing.too_slow_margin = node.parsed(margin)?,
            "time_resolution" => package.timing.resolution = node.parsed(parse_duration)?,
            "time_limit" => package.stated.time_limit = Some(node.parsed(parse_duration)?),
            "memory" => package.stated.memory_limit = Some(node.parsed(parse_size)?),
            "output" => package.stated.output_limit = Some(node.parsed(parse_size)?),
            "validation_passes" => {
                let passes = |text: &str| text.parse().ok().filter(|passes| (1..=1000).contains(passes));
                let passes = node.parsed(|text| passes(text).ok_or(format!("`{text}` is not from 1 to 1000")))?;
                *max_passes = max_passes.and(Some(passes));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Each constant under its name, and each variant under `name.variant`.
fn constants(node: &Node) -> Result<BTreeMap<String, String>, FileError> {
    const MAX_CONSTANTS: usize = 1000;
    let mut constants = BTreeMap::new();
    for constant in node.entries()? {
        let name = &constant.key;
        let mut value = constant;
        if constant.is_map() {
            value = constant.get("value").ok_or_else(|| constant.error(format!("`{name}` needs a `value`")))?;
            for variant in constant.entries()?.take(MAX_CONSTANTS) {
                constants.insert(format!("{name}.{}", variant.key), variant.text()?.to_owned());
            }
        }
        constants.insert(format!("{name}.value"), value.text()?.to_owned());
        constants.insert(name.to_string(), value.text()?.to_owned());
        if constants.len() > MAX_CONSTANTS || constants.values().map(String::len).sum::<usize>() as u64 > MANIFEST_SIZE
        {
            return Err(node.error("there are too many constants"));
        }
    }
    Ok(constants)
}
