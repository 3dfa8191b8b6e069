//! Writes a received problem to a folder of its own. Nothing of the user's is lost, and the sender chooses no path.

use super::samples::{self, Change};
use crate::commands::files::{self, Draft, is_free, lock_folders, remove_leftovers};
use crate::error::{Error, IoContext};
use crate::exec::compile::Languages;
use crate::exec::process::Cancel;
use crate::formats::Task;
use crate::model::{MIB, Settings};
use std::path::{Path, PathBuf};

const MANIFEST: &str = "problem.toml";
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
    /// How many samples were left out, because they repeat the input of an earlier one.
    pub repeated: usize,
    /// If the folder already held this problem.
    pub again: Option<Again>,
    /// The problems of one click on a contest's page have the same.
    pub batch: Option<String>,
}

pub struct Again {
    pub changes: Vec<Change>,
    /// The browser has sent other limits than those of `problem.toml`, which the user may have set and which stay.
    pub has_other_limits: bool,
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

    pub fn empty(language: &str, languages: &Languages) -> Result<Self, Error> {
        // A variant such as PyPy has the files of its family.
        let usual_extension =
            |known| [known, languages.family(known)].into_iter().find_map(|it| it.entry.extensions.as_ref()?.first());
        let extension = languages
            .named(language)
            .and_then(usual_extension)
            .ok_or_else(|| Error::Usage(format!("`{language}` is not a known language; `judge doctor` lists them")))?;
        Ok(Self { path: Path::new("empty").with_extension(extension), content: Vec::new() })
    }
}

/// The settings of a problem that can be saved.
pub fn check(task: &Task) -> Result<Settings, String> {
    if task.tests.len() > MAX_SAMPLES {
        return Err(format!("it has more than {MAX_SAMPLES} cases"));
    }
    task.settings()
}

pub fn save(task: &Task, settings: Settings, template: Option<&Template>, cancel: &Cancel) -> Result<Saved, Error> {
    // The browser sends each problem to every listener, and two may share this folder.
    let _lock = lock_folders([Path::new(".")], cancel)?;
    let cut = |text: &str, max| text.trim().chars().take(max).collect::<String>();
    let (title, url) = (cut(&task.name, MAX_TITLE_CHARS), cut(&task.url, 2000));
    let identity = toml::Table::from_iter([("title".into(), title.clone().into()), ("url".into(), url.into())]);
    let (name, old_manifest) = choose_folder(&folder_name(&task.name), &identity);
    let (folder, samples, limits) =
        (Path::new(&name), samples::distinct(task), toml::Table::from_iter(keys(&settings)));
    let action = || format!("write to {name}/");
    let again = match old_manifest {
        Some(old) => Some(Again {
            changes: samples::update(&samples, folder).context(action)?,
            has_other_limits: !has_all(&old, &limits),
        }),
        None => {
            let mut draft = Draft::default();
            draft.add_bytes(&folder.join(MANIFEST), format!("{identity}{limits}").as_bytes()).context(action)?;
            samples::add_all(&samples, folder, &mut draft).and_then(|()| draft.create()).context(action)?;
            None
        }
    };
    let source = template.map(|it| (folder.join(&name).with_extension(it.path.extension().unwrap_or_default()), it));
    if let Some((path, template)) = source.as_ref().filter(|(path, _)| is_free(path)) {
        files::create(path, &template.content).context(action)?;
    }
    let (cases, source) = (samples.len(), source.map(|(path, _)| path));
    let batch = task.batch["id"].as_str().map(|id| cut(id, MAX_TITLE_CHARS));
    Ok(Saved { title, cases, settings, source, repeated: task.tests.len() - cases, again, batch, folder: name })
}

/// The first of `name`, `name-2` and so on that is available or holds this problem, with its manifest if it does.
fn choose_folder(name: &str, identity: &toml::Table) -> (String, Option<toml::Table>) {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
    let choice = names.find_map(|name| {
        let folder = Path::new(&name);
        if folder.is_symlink() {
            return None;
        }
        remove_leftovers(folder);
        let manifest = read_manifest(&folder.join(MANIFEST)).filter(|manifest| has_all(manifest, identity));
        (manifest.is_some() || is_available(folder)).then_some((name, manifest))
    });
    choice.expect("some number is free")
}

fn read_manifest(path: &Path) -> Option<toml::Table> {
    crate::text::for_searching(&std::fs::read(path).ok()?).parse().ok()
}

fn has_all(table: &toml::Table, entries: &toml::Table) -> bool {
    entries.iter().all(|(key, value)| table.get(key) == Some(value))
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
