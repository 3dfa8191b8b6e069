use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// One entry of the language table, or a user's changes to one. `docs/languages.md` describes the keys.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageEntry {
    pub title: Option<String>,
    pub like: Option<String>,
    pub aliases: Option<Vec<String>>,
    pub extensions: Option<Vec<String>>,
    pub first_line: Option<Pattern>,
    pub install: Option<String>,
    pub compile: Option<Words>,
    pub flags: Option<Words>,
    /// The folders that `-I` names by a relative path, as found from the file with this entry.
    #[serde(skip)]
    pub include_folders: Option<Vec<PathBuf>>,
    pub run: Option<Words>,
    pub env: Option<BTreeMap<String, String>>,
    pub warm: Option<WarmServer>,
    pub warm_unless: Option<Pattern>,
    pub locate: Option<Words>,
    pub version: Option<Words>,
    pub debug_flags: Option<Words>,
    pub standard_flag: Option<String>,
    pub online_judge_flags: Option<Words>,
    pub online_judge_run_flags: Option<Words>,
    pub static_unless: Option<Pattern>,
    pub precompile: Option<String>,
    pub preprocessor: Option<bool>,
    pub include_variables: Option<Vec<String>>,
    pub imports: Option<Pattern>,
    pub headers: Option<Vec<String>>,
    pub modules: Option<Pattern>,
    pub standard_modules: Option<Words>,
    pub reserved_names: Option<Pattern>,
    pub trivia: Option<Pattern>,
    pub entry: Option<Pattern>,
    pub names_file: Option<Pattern>,
    pub package_line: Option<Pattern>,
    pub warning: Option<Pattern>,
    pub error_places: Option<Vec<Pattern>>,
    pub crash_places: Option<Vec<Pattern>>,
    pub innermost_call_last: Option<bool>,
    pub exception: Option<Pattern>,
    pub out_of_memory: Option<Pattern>,
}

/// What keeps a language's runtime alive from one input of a search to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WarmServer {
    #[default]
    #[serde(rename = "")]
    None,
    Python,
    Jvm,
}

impl LanguageEntry {
    /// This entry, with `base` filling in what it leaves out.
    pub fn over(self, base: Self) -> Self {
        macro_rules! merged {
            ($($key:ident)*) => { Self { $($key: self.$key.or(base.$key)),* } };
        }
        merged!(title like aliases extensions first_line install compile flags include_folders run env locate version
            debug_flags standard_flag online_judge_flags online_judge_run_flags static_unless precompile preprocessor
            include_variables imports headers modules standard_modules reserved_names trivia entry names_file
            package_line warning error_places crash_places innermost_call_last exception out_of_memory warm warm_unless)
    }

    /// The tools, the libraries and the folders of headers that its commands name.
    pub fn named_paths(&self) -> impl Iterator<Item = PathBuf> {
        let commands = [&self.compile, &self.flags, &self.run, &self.debug_flags, &self.online_judge_flags];
        let words = commands.into_iter().flatten().flat_map(|words| &words.0);
        words.filter_map(|word| absolute_path_in(word)).chain(self.include_folders.iter().flatten().cloned())
    }

    /// The relative folders after `-I`, `-isystem` and `-iquote` in `compile` and `flags`.
    pub fn relative_includes(&self) -> impl Iterator<Item = &str> {
        let words = [&self.compile, &self.flags].into_iter().flatten().flat_map(|words| &words.0);
        let folders = option_values(&["-I", "-isystem", "-iquote"], words);
        folders.filter(|folder| !folder.is_empty() && !folder.starts_with('/'))
    }
}

/// What follows each use of one of these options in a command, such as the `N=3` of `-DN=3` or `-D N=3`.
pub fn option_values<'c>(
    options: &[&str],
    words: impl Iterator<Item = &'c String> + Clone,
) -> impl Iterator<Item = &'c str> {
    let next = words.clone().skip(1).map(String::as_str).chain([""]);
    words.zip(next).filter_map(move |(word, next)| {
        let joined = options.iter().find_map(|option| word.strip_prefix(option))?;
        Some(if joined.is_empty() { next } else { joined })
    })
}

/// The path in a word of a command, such as `/opt/x.a` or `-I/opt/library`, but not `-Ilib/graphs`.
pub fn absolute_path_in(word: &str) -> Option<PathBuf> {
    let (before, path) = word.split_at(word.find('/')?);
    let is_flag = |name: &str| {
        name.len() == 1
            || name.ends_with(['=', ',', ':'])
            || ["isystem", "iquote", "idirafter", "include"].contains(&name)
    };
    (before.is_empty() || before.strip_prefix('-').is_some_and(is_flag)).then(|| path.into())
}

/// A command line, split as a shell would.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Words(pub Vec<String>);

impl TryFrom<String> for Words {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        split_words(&line).map(Self).ok_or_else(|| format!("`{line}` has a quote that is not closed"))
    }
}

/// Splits a line as a shell would, except that `#` starts no comment. `None` if a quote is not closed.
pub fn split_words(line: &str) -> Option<Vec<String>> {
    // A noncharacter, which no text contains.
    const HASH: &str = "\u{fdd0}";
    Some(shlex::split(&line.replace('#', HASH))?.iter().map(|word| word.replace(HASH, "#")).collect())
}

/// A regular expression, compiled on first use: compiling the whole table would take longer than judging a sample.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    text: String,
    compiled: std::sync::OnceLock<regex::Regex>,
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        regex_syntax::ast::parse::Parser::new().parse(&text).map_err(|error| error.to_string())?;
        Ok(Self { text, compiled: std::sync::OnceLock::new() })
    }
}

impl Pattern {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn regex(&self) -> &regex::Regex {
        // The few patterns that parse but do not compile match nothing.
        let build = |text: &str| regex::RegexBuilder::new(text).multi_line(true).build();
        self.compiled.get_or_init(|| build(&self.text).or_else(|_| build(r"[^\s\S]")).expect("a valid pattern"))
    }

    /// For each match, the first capture group that matched, or else the whole match.
    pub fn captures<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let found = self.regex().captures_iter(text);
        found.map(|groups| groups.iter().skip(1).flatten().next().unwrap_or_else(|| groups.get_match()).as_str())
    }
}
