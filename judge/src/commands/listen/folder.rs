//! Writes a received problem to a folder of its own. No file is replaced, and the sender chooses no path.

use crate::commands::files::{is_free, write_new};
use crate::commands::search::write_case;
use crate::error::{Error, IoContext};
use crate::formats::Task;
use crate::model::{Data, MIB, Settings, TestCase};
use std::path::{Path, PathBuf};

const MAX_SAMPLES: usize = 1000;
const MAX_TITLE_CHARS: usize = 200;
const MAX_NAME_CHARS: usize = 40;
const MAX_TEMPLATE_MIB: u64 = 1;

pub struct Template {
    pub path: PathBuf,
    content: Vec<u8>,
}

pub struct Saved {
    pub folder: String,
    pub title: String,
    pub cases: usize,
    pub settings: Settings,
    pub source: Option<PathBuf>,
    /// The folder already held this problem.
    pub was_there: bool,
}

impl Template {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let action = || format!("read the template {}", path.display());
        if !path.metadata().map(|it| it.is_file() && it.len() <= MAX_TEMPLATE_MIB * MIB).context(action)? {
            return Err(Error::Usage(format!(
                "cannot {}: it is not a file of at most {MAX_TEMPLATE_MIB} MiB",
                action()
            )));
        }
        Ok(Self { path: path.to_owned(), content: std::fs::read(path).context(action)? })
    }
}

/// The settings of a problem that can be saved.
pub fn check(task: &Task) -> Result<Settings, String> {
    if task.tests.len() > MAX_SAMPLES {
        return Err(format!("it has more than {MAX_SAMPLES} cases"));
    }
    task.settings()
}

pub fn save(task: &Task, settings: Settings, template: Option<&Template>) -> Result<Saved, Error> {
    let cut = |text: &str, max| text.trim().chars().take(max).collect::<String>();
    let (title, url, name) = (cut(&task.name, MAX_TITLE_CHARS), cut(&task.url, 2000), folder_name(&task.name));
    let manifest = toml::Table::from_iter([("title".into(), title.clone().into()), ("url".into(), url.into())]);
    let holds_it = |folder: &Path| {
        let old = std::fs::read(folder.join("problem.toml"))
            .ok()
            .and_then(|it| crate::text::for_searching(&it).parse::<toml::Table>().ok());
        !folder.is_symlink() && old.is_some_and(|old| manifest.iter().all(|(key, value)| old.get(key) == Some(value)))
    };
    let mut names = [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
    let name = names.find(|name| holds_it(name.as_ref()) || is_available(name.as_ref())).expect("some number is free");
    let (folder, was_there) = (Path::new(&name), holds_it(name.as_ref()));
    let write = |path: &Path, bytes: &[u8]| write_new(path, bytes).context(|| format!("write {}", path.display()));
    if !was_there {
        let limits = toml::Table::from_iter(keys(&settings));
        std::fs::create_dir_all(folder).context(|| format!("make the folder {name}"))?;
        write(&folder.join("problem.toml"), format!("{manifest}{limits}").as_bytes())?;
    }
    for (sample, first) in task.tests.iter().zip(1..) {
        let case = TestCase {
            answer: Some(Data::of_text(&sample.output)),
            ..TestCase::new("", Data::of_text(&sample.input), Default::default())
        };
        let mut numbers = first..;
        write_case(&case, folder, || numbers.next().unwrap_or(0_u64).to_string())?;
    }
    let source = template.map(|it| (folder.join(&name).with_extension(it.path.extension().unwrap_or_default()), it));
    if let Some((path, template)) = source.as_ref().filter(|(path, _)| is_free(path)) {
        write(path, &template.content)?;
    }
    Ok(Saved { title, cases: task.tests.len(), settings, source: source.map(|it| it.0), was_there, folder: name })
}

/// A folder in which the user has only started a source is available too.
fn is_available(folder: &Path) -> bool {
    let is_source = |entry: std::fs::DirEntry| crate::formats::is_source(&entry.file_name().to_string_lossy());
    let has_only_sources = || folder.read_dir().is_ok_and(|entries| entries.flatten().all(is_source));
    folder.symlink_metadata().map_or(true, |it| it.is_dir() && has_only_sources())
}

fn keys(settings: &Settings) -> impl Iterator<Item = (String, toml::Value)> {
    let all = [
        ("time_limit", settings.time_limit.map(|time| format!("{}s", time.as_secs_f64()).into())),
        ("memory_limit", settings.memory_limit.map(|bytes| format!("{}M", bytes.div_ceil(MIB)).into())),
        ("interactive", settings.interactive.map(Into::into)),
        ("input_file", settings.input_file.clone().map(Into::into)),
        ("output_file", settings.output_file.clone().map(Into::into)),
    ];
    all.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)))
}

/// `c1` for `C1. Title`, and otherwise the title's ASCII letters and digits, with `-` between its words.
fn folder_name(title: &str) -> String {
    let title = title.trim().trim_start_matches("Problem ").to_ascii_lowercase();
    let index =
        title.split(['.', ':', ')', '–']).next().and_then(|start| start.split(" -").next()).unwrap_or_default().trim();
    let is_index = matches!(index.as_bytes(), [b'a'..=b'z'] | [b'a'..=b'z', b'0'..=b'9']);
    let words = if is_index { index } else { &title }.split(|c: char| !c.is_ascii_alphanumeric());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match name[..name.len().min(MAX_NAME_CHARS)].trim_end_matches('-') {
        "" => "problem".to_owned(),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn a_folder_is_named_by_the_index_or_else_by_the_words() {
        for (title, expected) in [
            ("G. Castle Defense", "g"),
            ("C1 - Easy", "c1"),
            ("Problem B: 硕鼠", "b"),
            ("K-th Number", "k-th-number"),
            ("A plus B", "a-plus-b"),
            ("../../.ssh/config", "ssh-config"),
            ("硕鼠", "problem"),
        ] {
            assert_eq!(folder_name(title), expected);
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn no_title_gives_anything_but_a_short_plain_name(title in "[a-cA-C0-2./\\\\ \\-\0\né硕]{0,60}") {
            let name = folder_name(&title);
            prop_assert!(regex::Regex::new("^[a-z0-9][a-z0-9-]{0,39}$").unwrap().is_match(&name), "{name}");
        }
    }
}
