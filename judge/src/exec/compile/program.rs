use super::access::Access;
use super::gather::files_below;
use super::language::{Language, words};
use super::plan::with_real_name;
use super::toolchain::Tool;
use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Entry, Key, Stamp};
use crate::exec::process::{Bounds, Folder, Launch};
use crate::model::{Limits, MIB, Origin, Source, WarmServer};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A program that is ready to run, in any role.
#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    origin: Origin,
    pub language: Option<Arc<Language>>,
    /// Changes with anything that could change what the program does.
    pub digest: Digest,
    /// The digest that it has without its `variable`.
    pub build_digest: Digest,
    /// The name and the value of the variable that `with_variable` has set.
    pub variable: Option<(String, String)>,
    /// The names of its source files, as in `shown`.
    pub source_names: Vec<String>,
    /// Those of the compiler's warnings that usually mean a bug.
    pub warnings: Vec<String>,
    /// Why it was built without a file that it may need, such as the problem's driver.
    pub hint: Option<String>,
    /// The files of its build that were passed to the compiler.
    pub(super) sources: Vec<PathBuf>,
    pub(super) real_name: Option<String>,
    /// The files of its build that it finds in its working folder.
    pub(super) own_files: Vec<PathBuf>,
    pub(super) server: WarmServer,
    argv: Vec<OsString>,
    environment: Environment,
    location: Arc<Location>,
}

/// The files that a program runs from.
#[derive(Debug)]
pub(super) struct Location {
    /// `None` for a program that runs in place.
    entry: Option<Entry>,
    files: Vec<PathBuf>,
    stamp: Stamp,
}

impl Location {
    /// Call this before the files are read for the digest.
    pub fn in_place(paths: &[PathBuf]) -> Self {
        let files: Vec<_> = paths.iter().flat_map(|path| files_below(path)).collect();
        Self { entry: None, stamp: Stamp::of(&files), files }
    }

    pub fn cached(entry: Entry) -> Self {
        let in_place = Self::in_place(std::slice::from_ref(&entry.files));
        Self { entry: Some(entry), ..in_place }
    }
}

impl Program {
    pub(super) fn new(
        source: &Source,
        language: Option<Arc<Language>>,
        digest: Digest,
        argv: Vec<OsString>,
        mut environment: Environment,
        location: Location,
    ) -> Self {
        environment.readable.extend(location.entry.as_ref().map(|entry| entry.files.clone()));
        Self {
            name: source.name.clone(),
            origin: source.origin.clone(),
            language,
            digest,
            build_digest: digest,
            variable: None,
            source_names: Vec::new(),
            warnings: Vec::new(),
            hint: None,
            sources: Vec::new(),
            real_name: None,
            own_files: Vec::new(),
            server: WarmServer::None,
            argv,
            environment,
            location: Arc::new(location),
        }
    }

    /// For a program that runs in place from this entry.
    pub(super) fn in_cache(self, entry: Entry) -> Self {
        Self { location: Arc::new(Location::cached(entry)), ..self }
    }

    /// The same build, run with one more environment variable.
    pub fn with_variable(&self, name: &str, value: &str) -> Self {
        let digest = Key::new("variable").value(&(self.build_digest, name, value)).digest();
        Self { digest, variable: Some((name.into(), value.into())), ..self.clone() }
    }

    /// Whether its language has a server for warm runs.
    pub fn has_server(&self) -> bool {
        self.server != WarmServer::None
    }

    /// Copies its own files to its working folder, apart from the names in `except`. Returns whether it has any.
    pub fn copy_files_into(&self, folder: &Folder, except: &[&str]) -> Result<bool, Error> {
        let Some(build) = self.folder() else { return Ok(false) };
        for name in self.own_files.iter().filter(|name| !except.iter().any(|other| name.starts_with(other))) {
            folder.copy(&build.join(name), name).context(|| format!("copy {} from the cache", name.display()))?;
        }
        Ok(!self.own_files.is_empty())
    }

    /// Whether its files are still those that `digest` stands for.
    pub fn is_unchanged(&self) -> bool {
        Stamp::of(&self.location.files) == self.location.stamp
    }

    /// Fails if its build in the cache has been changed or removed, so that a run says nothing about the program.
    pub fn check_intact(&self) -> Result<(), Error> {
        match self.location.entry.is_some() && !self.is_unchanged() {
            true => Err(Error::CacheChanged(self.name.clone())),
            false => Ok(()),
        }
    }

    /// Names the program's files in its standard error as the user knows them.
    pub fn shown(&self, text: &str) -> String {
        let text = self.folder().map_or(text.to_owned(), |folder| text.replace(&format!("{}/", folder.display()), ""));
        with_real_name(text, self.real_name.as_deref())
    }

    pub fn launch(&self, args: impl IntoIterator<Item = impl Into<OsString>>, limits: Limits) -> Launch {
        let mut argv = self.argv.clone();
        if self.language.is_some() {
            argv.iter_mut().for_each(|word| fill_in_memory(word, limits.memory / MIB));
        }
        argv.extend(args.into_iter().map(Into::into));
        let mut launch = self.environment.launch(argv, limits);
        launch.env.extend(self.variable.iter().map(|(name, value)| (name.into(), value.into())));
        launch
    }

    /// What a build for `--debug` adds.
    pub fn debug_flags(&self) -> &[String] {
        self.language.as_ref().filter(|_| !self.source_names.is_empty()).map_or(&[], |it| words(&it.entry.debug_flags))
    }

    /// Whether a string of its sources is outside comments and, in C and C++, outside disabled `#if` blocks.
    pub fn uses_literal(&self, text: &str) -> bool {
        if self.language.as_ref().is_some_and(|language| language.has_preprocessor()) {
            return std::fs::read(&self.argv[0]).is_ok_and(|it| memchr::memmem::find(&it, text.as_bytes()).is_some());
        }
        let source = self.source_text();
        let mut before = source.lines().filter_map(|line| Some(line.split_once(text)?.0));
        before.any(|before| !before.contains('#') && !before.contains("//"))
    }

    /// Its sources, to look for words in.
    pub fn source_text(&self) -> String {
        let contents = self.sources.iter().filter_map(|path| std::fs::read(self.folder()?.join(path)).ok());
        contents.map(|content| crate::text::for_searching(&content)).collect()
    }

    /// Whether this is `source`, even if named by another path or through a command line.
    pub fn is_built_from(&self, source: &Source) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        match (&self.origin, &source.origin) {
            (Origin::Path(own), Origin::Path(other)) => real(own) == real(other),
            (Origin::Path(own), Origin::Cargo { project, .. }) => real(own) == real(project),
            (Origin::Command(words), Origin::Path(other)) => {
                words.iter().any(|word| real(word.as_ref()) == real(other))
            }
            (own, other) => own == other,
        }
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        self.location.entry.as_ref().map(|entry| entry.files.as_path())
    }
}

/// For runtimes that size their own heap and stack.
fn fill_in_memory(word: &mut OsString, memory: u64) {
    // MiB that a virtual machine needs besides its heap. With a larger heap, garbage alone could exceed the limit.
    const RUNTIME_OVERHEAD_MIB: u64 = 48;
    let Some(text) = word.to_str().filter(|text| text.contains('{')) else { return };
    // Half, so that infinite recursion overflows the stack before it exceeds the memory limit.
    let stack = (memory / 2).clamp(2, 512);
    let heap = memory.saturating_sub(RUNTIME_OVERHEAD_MIB).max(16);
    let values =
        [("{memory_mib}", memory), ("{heap_mib}", heap), ("{stack_mib}", stack), ("{stack_kib}", stack * 1024)];
    let mut text = values.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, &value.to_string()));
    if let Some((before, rest)) = text.split_once("{memory_mib-")
        && let Some((reserve, after)) = rest.split_once('}')
        && let Ok(reserve) = reserve.parse()
    {
        text = format!("{before}{}{after}", memory.saturating_sub(reserve));
    }
    *word = text.into();
}

/// The environment variables and readable paths that a command needs in the sandbox.
#[derive(Clone, Debug, Default)]
pub(super) struct Environment {
    pub variables: Vec<(OsString, OsString)>,
    pub readable: Vec<PathBuf>,
}

impl Environment {
    pub fn with_tools(tools: &[Arc<Tool>], language: Option<&Language>, access: &Access<'_>) -> Self {
        let own = language.and_then(|language| language.entry.env.as_ref()).into_iter().flatten();
        let mut variables: Vec<(OsString, OsString)> = own.map(|(name, value)| (name.into(), value.into())).collect();
        let bins = tools.iter().filter_map(|tool| tool.path.parent());
        let path = std::env::join_paths(bins.chain(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new)));
        variables.extend(path.map(|path| ("PATH".into(), path)));
        Self { variables, readable: tools.iter().flat_map(|tool| access.homes_of(tool)).collect() }
    }

    pub fn launch(&self, argv: Vec<OsString>, limits: Limits) -> Launch {
        Launch { env: self.variables.clone(), ..Launch::new(argv, &self.readable, Bounds::of(limits)) }
    }
}
