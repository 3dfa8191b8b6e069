//! `problem.yaml` and `domjudge-problem.ini`.

use crate::formats::export::{Entry, Writer, Yaml};
use crate::formats::yaml::{self, Node};
use crate::formats::{paths, title_in};
use crate::model::{Code, Limits, MIB};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const LICENSES: [&str; 7] = ["unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"];
/// The limits of a Kattis package that do not affect judging here, and so are not in a `Problem`.
const OTHER_LIMITS: [&str; 3] = ["code", "compilation_time", "compilation_memory"];
const OTHER_INI_KEYS: [&str; 4] = ["color", "points", "allow_submit", "allow_judge"];

impl Writer<'_> {
    pub(super) fn add_manifest(&mut self) {
        let problem = self.problem;
        if let Some(name) = problem.io.input.as_ref().or(problem.io.output.as_ref()) {
            self.refuse_problem(&format!("a named file, `{name}`"), "use standard input and output");
        }
        self.refuse_language_limits();
        if problem.kind.max_passes().is_some() && !self.target.has_passes {
            self.refuse_problem("several passes", "use --format domjudge-9 if your server runs that version");
        }
        if problem.memory_limit <= self.target.jvm_reserve_mib * MIB {
            let (title, reserve) = (&self.target.title, self.target.jvm_reserve_mib);
            let message = format!(
                "leaves Java no heap, since {reserve} MiB are kept for the JVM on {title}; its first submission would switch the \
                 language off for the whole contest"
            );
            let finding = problem.finding(Code::ChangedInExport, &problem.paths.root, message);
            self.report(finding.with_help("raise the memory limit, or allow neither Java nor Kotlin"));
        }
        let path = paths::join(&problem.paths.root, "problem.yaml");
        let source = yaml::read(&path, &BTreeMap::new()).ok().filter(|_| problem.format.is_kattis());
        let mut yaml = if self.is_legacy() { self.legacy_keys() } else { self.current_keys() };
        yaml = self.with_rights(yaml).with_map("limits", &self.limits(source.as_ref().and_then(|it| it.get("limits"))));
        yaml = yaml.with_some("languages", self.driver_languages.as_ref());
        let allows_writing = source.as_ref().and_then(|it| it.get("allow_file_writing")?.text().ok());
        self.layout.allows_writing = allows_writing == Some("true");
        for node in
            ["languages", "allow_file_writing", "embargo_until"].iter().filter_map(|key| source.as_ref()?.get(key))
        {
            match (self.is_legacy(), &*node.key) {
                (_, _) if ["all", "false"].contains(&node.text().unwrap_or_default()) => {}
                (false, key) => yaml.0 += &format!("{key}:\n{}", textwrap::indent(&node.to_text(), "  ")),
                (true, "embargo_until") => self.warn(&path, "loses `embargo_until`, which DOMjudge has no place for"),
                (true, key) => self.refuse(&path, &format!("`{key}`"), "remove it, and set it in DOMjudge"),
            }
        }
        self.add_yaml("problem.yaml", yaml);
        if self.is_legacy() {
            self.add_ini();
        }
    }

    /// The first is the title, and the uuid follows. One that is made up depends only on the problem's names.
    fn identity(&self) -> [String; 2] {
        let metadata = &self.problem.metadata;
        let title = metadata.title().unwrap_or(&self.problem.name);
        let hex = blake3::hash(format!("{}\n{title}", self.material.id).as_bytes()).to_hex();
        let uuid = format!("{}-{}-8{}-a{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30]);
        [title.clone(), metadata.uuid.clone().unwrap_or(uuid)]
    }

    fn credits(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut roles: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.problem
            .metadata
            .credits
            .iter()
            .for_each(|it| roles.entry(it.role.as_str()).or_default().push(it.name.as_str()));
        roles
    }

    fn current_keys(&self) -> Yaml {
        let (problem, metadata, [title, uuid]) = (self.problem, &self.problem.metadata, self.identity());
        let kinds = [
            (true, if self.subtasks.is_empty() { "pass-fail" } else { "scoring" }),
            (problem.kind.interactor().is_some(), "interactive"),
            (problem.kind.max_passes().is_some(), "multi-pass"),
        ];
        let named = |code| (code, title_in(problem, code).unwrap_or(&title));
        let name = match &self.languages[..] {
            [] => json!(title),
            languages => json!(BTreeMap::from_iter(languages.iter().map(String::as_str).map(named))),
        };
        let mut credits = json!({});
        for (role, names) in self.credits() {
            *role.split('.').fold(&mut credits, |map, key| &mut map[key]) = json!(names);
        }
        let source = |it: &crate::model::Contest| {
            it.url.as_ref().map_or(json!(it.name), |url| json!({ "name": it.name, "url": url }))
        };
        let sources: Vec<_> = metadata.sources.iter().map(source).collect();
        Yaml::default()
            .with("problem_format_version", "2025-09")
            .with("type", Vec::from_iter(kinds.iter().filter(|(applies, _)| *applies).map(|(_, kind)| kind)))
            .with("name", name)
            .with("uuid", uuid)
            .with_some("version", metadata.version.as_ref())
            .with_some("credits", Some(credits).filter(|_| !metadata.credits.is_empty()))
            .with_some("source", Some(sources).filter(|it| !it.is_empty()))
            .with_some("keywords", Some(&metadata.keywords).filter(|it| !it.is_empty()))
            .with_map("constants", &self.constants())
    }

    /// For LaTeX statements and included code, which are copied as they are.
    fn constants(&self) -> Yaml {
        let all = &self.problem.programs.constants;
        let value = |text: &String| {
            text.parse::<i64>().ok().filter(|it| it.to_string() == *text).map_or(json!(text), Value::from)
        };
        all.iter().filter(|(name, _)| !name.contains('.')).fold(Yaml::default(), |yaml, (name, own)| {
            let variants =
                all.iter().filter_map(|(key, text)| Some((key.strip_prefix(name)?.strip_prefix('.')?, value(text))));
            let variants = BTreeMap::from_iter(variants);
            yaml.with(name, if variants.len() > 1 { json!(variants) } else { value(own) })
        })
    }

    fn legacy_keys(&mut self) -> Yaml {
        let (problem, metadata, [title, uuid]) = (self.problem, &self.problem.metadata, self.identity());
        // DOMjudge compares the whole value.
        let validation = match (problem.kind.interactor(), problem.kind.max_passes()) {
            _ if self.is_compared_by_target() => "default",
            (None, None) if self.gives_points => "custom score",
            (None, None) => "custom",
            (None, Some(_)) => "custom multi-pass",
            (Some(_), passes) => {
                if passes.is_some() {
                    self.refuse_problem("several interactive passes in the legacy format", "use --format kattis");
                }
                "custom interactive"
            }
        };
        let flags = self.shared_checker_args().filter(|it| !it.is_empty()).map(|it| it.join(" "));
        let (mut credits, sources) =
            (self.credits(), Vec::from_iter(metadata.sources.iter().map(|it| it.name.as_str())));
        let keywords = Vec::from_iter(metadata.keywords.iter().map(|it| it.replace(' ', "-"))).join(" ");
        let yaml = Yaml::default()
            .with("name", &title)
            .with("uuid", uuid)
            .with_some("type", (!self.subtasks.is_empty()).then_some("scoring"))
            .with_map(
                "grading",
                &Yaml::default().with_some("show_test_data_groups", (!self.subtasks.is_empty()).then_some(true)),
            )
            .with("validation", validation)
            .with_some("validator_flags", flags)
            .with_some("author", credits.remove("authors").map(|names| names.join(", ")))
            .with_some("source", Some(sources.join(", ")).filter(|it| !it.is_empty()))
            .with_some("source_url", metadata.sources.iter().find_map(|it| it.url.as_ref()))
            .with_some("keywords", Some(keywords).filter(|it| !it.is_empty()));
        // The format has no keys for these, so they are kept as comments.
        let others = credits.iter().fold(Yaml::default(), |yaml, (role, names)| yaml.with(role, names));
        let others = others.with_some("names", Some(&metadata.titles).filter(|it| it.len() > 1));
        Yaml(yaml.0 + &textwrap::indent(&others.with_some("version", metadata.version.as_ref()).0, "# "))
    }

    fn with_rights(&mut self, yaml: Yaml) -> Yaml {
        let metadata = &self.problem.metadata;
        let license = metadata.license.as_ref().map(|it| it.to_lowercase());
        let has_owner =
            metadata.rights_owner.is_some() || self.credits().contains_key("authors") || !metadata.sources.is_empty();
        match license.as_deref() {
            Some(other) if !LICENSES.contains(&other) => {
                self.refuse_problem(
                    &format!("the licence `{other}`"),
                    &format!("the choices are {}", LICENSES.join(", ")),
                );
            }
            Some(own) if !has_owner && !LICENSES[..2].contains(&own) => {
                self.refuse_problem(
                    "a licence with no rights owner",
                    "name the authors, the source or the rights owner",
                );
            }
            _ => {}
        }
        yaml.with_some("license", license).with_some("rights_owner", metadata.rights_owner.as_ref())
    }

    fn limits(&mut self, stated: Option<&Node>) -> Yaml {
        let (problem, time, timing) = (self.problem, self.time_limit(), self.problem.timing);
        let mut yaml = Yaml::default();
        for (key, bytes) in [("memory", problem.memory_limit), ("output", problem.output_limit)] {
            yaml = yaml.with(key, self.in_mebibytes(key, bytes));
        }
        if self.is_legacy() {
            yaml =
                yaml.with("time_multiplier", timing.accepted_margin).with("time_safety_margin", timing.too_slow_margin);
        } else {
            let resolution = if time.as_nanos() % timing.resolution.as_nanos() == 0 { timing.resolution } else { time };
            let margins =
                json!({ "ac_to_time_limit": timing.accepted_margin, "time_limit_to_tle": timing.too_slow_margin });
            yaml = yaml.with("time_limit", time.as_secs_f64()).with("time_resolution", resolution.as_secs_f64());
            yaml = yaml.with("time_multipliers", margins);
        }
        let Limits { time, memory, .. } = problem.conventions.checker_limits;
        let number = |key| stated?.get(key)?.text().ok()?.parse::<u64>().ok();
        // The adapter saves the submission's output in the feedback folder.
        let for_adapter = self.has_adapter.then_some(problem.output_limit.div_ceil(MIB) + 8);
        yaml = yaml
            .with_some("validation_passes", problem.kind.max_passes())
            .with_some("validation_time", Some(time.as_secs()).filter(|seconds| *seconds > 60))
            .with_some("validation_memory", Some(memory / MIB).filter(|_| memory > Limits::TOOL.memory))
            .with_some("validation_output", for_adapter.max(number("validation_output")));
        OTHER_LIMITS.iter().fold(yaml, |yaml, key| yaml.with_some(key, number(key)))
    }

    /// The title is not here, because PHP reads no quoting of it safely.
    fn add_ini(&mut self) {
        let (id, entry) = (self.material.id, self.material.entry);
        let mut text = format!("timelimit = {}\nexternalid = \"{id}\"\n", self.material.time_limit.as_secs_f64());
        let is_plain = |value: &&String| value.chars().all(|c| c.is_alphanumeric() || "#-_ ".contains(c));
        let color = entry.keys.get("rgb").or(entry.keys.get("color"));
        for (key, value) in [("short-name", entry.label.as_ref()), ("color", color)] {
            text.extend(value.filter(is_plain).map(|value| format!("{key} = \"{value}\"\n")));
        }
        let old =
            paths::read_text(&paths::join(&self.problem.paths.root, "domjudge-problem.ini"), paths::MANIFEST_SIZE);
        let is_kept = |key: &str| OTHER_INI_KEYS.contains(&key) && (key != "color" || color.is_none());
        for line in old.unwrap_or_default().lines().map(str::trim) {
            if line.split_once('=').is_some_and(|(key, _)| is_kept(key.trim())) {
                // An INI file has no escapes, and PHP ends a value or the whole file at some control characters.
                text.extend(line.chars().filter(|c| !c.is_control()).chain(['\n']));
            }
        }
        self.add("domjudge-problem.ini", Entry::Bytes(text.into()));
    }
}
