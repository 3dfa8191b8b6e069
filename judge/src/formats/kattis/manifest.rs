//! `problem.yaml`.

use super::{domjudge, metadata};
use crate::error::FileError;
use crate::formats::paths::{self, MANIFEST_SIZE};
use crate::formats::yaml::{self, Keys, Node, words_of};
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

pub const KEYS: Keys = Keys {
    used: "problem_format_version type limits validation validator_flags grading scoring objective languages constants \
        ans_is_output time_multiplier time_safety_margin time_multipliers ac_to_time_limit time_limit_to_tle time_limit \
        time_resolution memory output code validation_time validation_memory validation_output validation_passes \
        generator_time",
    harmless: "name uuid version author credits source source_url license rights_owner embargo_until embargo-until \
        keywords libraries allow_file_writing compilation_time compilation_memory show_test_data_groups",
};

pub struct Manifest {
    pub file: Node,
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
    /// The most bytes that a submission may have.
    pub code_limit: Option<u64>,
    /// BAPCtools lets a package say that its answer files are not outputs.
    pub answers_are_outputs: bool,
}

pub fn read(package: &mut Package) -> Result<Manifest, FileError> {
    let path = paths::join(&package.paths.root, "problem.yaml");
    let file = yaml::read(&path, &BTreeMap::new())?;
    let version = file.get("problem_format_version").map_or(Ok(Version::Legacy), |node| node.choice(&VERSIONS))?;

    package.format = match version {
        Version::Legacy if paths::present(&path) => Format::KattisLegacy,
        Version::Legacy => Format::Domjudge,
        Version::Draft => Format::KattisDraft,
        Version::Current => Format::Kattis2025,
    };
    let is_false = |node: &Node| node.text().is_ok_and(|text| text.eq_ignore_ascii_case("false"));
    let mut manifest = Manifest {
        file: file.clone(),
        code_limit: None,
        answers_are_outputs: !file.get("ans_is_output").is_some_and(is_false),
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
    let mut words = Vec::new();
    for node in [file.get("type"), file.get("validation")].into_iter().flatten() {
        manifest.read_kind(node)?;
        words.extend(node.words()?.into_iter().map(|word| (word, node)));
    }
    check_kind(&words, package);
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
    let domjudge::Settings { mut time_limits, needs_validator, interactive } = domjudge::read(package)?;
    manifest.default_validator &= needs_validator.is_none();
    manifest.needs_validator = needs_validator.or(manifest.needs_validator);
    manifest.interactive |= interactive;
    if let Some(limits) = file.get("limits") {
        manifest.read_limits(limits, package)?;
        if let Some(node) = limits.get("time_limit") {
            time_limits.push((node.parsed(parse_duration)?, node.error("")));
        }
    }
    domjudge::choose_time_limit(time_limits, package);
    Ok(manifest)
}

/// `words` are those of `type` and `validation`.
fn check_kind(words: &[(String, &Node)], package: &mut Package) {
    const OPPOSITES: [(&str, &str); 4] =
        [("pass-fail", "scoring"), ("default", "custom"), ("default", "interactive"), ("default", "multi-pass")];
    let find = |wanted: &str| words.iter().find(|(word, _)| word == wanted).map(|(_, node)| node);
    for (lost, used) in OPPOSITES {
        if let Some(node) = find(used).and(find(lost)) {
            node.error(format!("`{lost}` contradicts `{used}`, which is used"))
                .warn(Code::ConflictingSettings, package);
        }
    }
    match (find("score"), find("scoring")) {
        (Some(node), None) => {
            let warning = node.error("`score` has no effect in a pass-fail problem").with_help("write `type: scoring`");
            warning.warn(Code::ConflictingSettings, package);
        }
        (score, _) => package.conventions.needs_score = score.is_some(),
    }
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
                    let words = words_of(&["pass-fail scoring interactive multi-pass default custom score"]);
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

    fn read_limits(&mut self, limits: &Node, package: &mut Package) -> Result<(), FileError> {
        let margin = |text: &str| {
            let margin = yaml::number(text).ok().filter(|margin| (1.0..=1e4).contains(margin));
            margin.ok_or_else(|| format!("`{text}` is not a factor from 1 to 10000"))
        };
        let multipliers = limits.get("time_multipliers");
        for node in limits.entries()?.chain(multipliers.map(Node::entries).transpose()?.into_iter().flatten()) {
            let tool = &mut package.conventions.checker_limits;
            match &*node.key {
                "validation_time" => tool.time = node.parsed(parse_duration)?,
                "generator_time" => package.conventions.generator_time = node.parsed(parse_duration)?,
                // The format specifies these as minimums.
                "validation_memory" => tool.memory = tool.memory.max(node.parsed(parse_size)?),
                "validation_output" => tool.output = tool.output.max(node.parsed(parse_size)?),
                "time_multiplier" | "ac_to_time_limit" => package.timing.accepted_margin = node.parsed(margin)?,
                "time_safety_margin" | "time_limit_to_tle" => package.timing.too_slow_margin = node.parsed(margin)?,
                "time_resolution" => package.timing.resolution = node.parsed(parse_duration)?,
                "code" => self.code_limit = Some(node.parsed(|text| parse_size(text).map(|bytes| bytes / 1024))?),
                "memory" => package.stated.memory_limit = Some(node.parsed(parse_size)?),
                "output" => package.stated.output_limit = Some(node.parsed(parse_size)?),
                "validation_passes" if self.max_passes.is_some() => {
                    let passes = |text: &str| text.parse().ok().filter(|passes| (1..=1000).contains(passes));
                    let passes = node.parsed(|text| passes(text).ok_or(format!("`{text}` is not from 1 to 1000")))?;
                    self.max_passes = Some(passes);
                }
                _ => {}
            }
        }
        Ok(())
    }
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
