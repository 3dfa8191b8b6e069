use super::language::{Language, words};
use super::toolchain::Tool;
use crate::exec::cache::{Digest, Entry};
use crate::exec::process::{Bounds, Launch};
use crate::model::{Limits, MIB, Origin, Source};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

/// A program that is ready to run, in any role.
#[derive(Debug)]
pub struct Program {
    pub name: String,
    pub(super) origin: Origin,
    pub language: Option<Arc<Language>>,
    /// Changes with anything that could change what the program does.
    pub digest: Digest,
    /// The names of its files as the compiler saw them.
    pub source_names: Vec<String>,
    pub(super) argv: Vec<OsString>,
    pub(super) environment: Environment,
    pub(super) entry: Option<Entry>,
}

impl Program {
    pub fn launch(&self, args: impl IntoIterator<Item = impl Into<OsString>>, limits: Limits) -> Launch {
        let mut argv = self.argv.clone();
        if self.language.is_some() {
            argv.iter_mut().for_each(|word| fill_in_memory(word, limits.memory / MIB));
        }
        argv.extend(args.into_iter().map(Into::into));
        self.environment.launch(argv, limits)
    }

    pub fn has_sanitizers(&self) -> bool {
        !self.source_names.is_empty()
            && self.language.as_ref().is_some_and(|it| !words(&it.entry.debug_flags).is_empty())
    }

    /// Whether this is `source`, even if named by another path or through a command line.
    pub fn is_built_from(&self, source: &Source) -> bool {
        let real = |path: &std::path::Path| path.canonicalize().ok();
        match (&self.origin, &source.origin) {
            (Origin::Path(own), Origin::Path(other)) => real(own) == real(other),
            (Origin::Path(own), Origin::Cargo { project, .. }) => real(own) == real(project),
            (Origin::Command(words), Origin::Path(other)) => {
                words.iter().any(|word| real(word.as_ref()) == real(other))
            }
            (own, other) => own == other,
        }
    }

    /// The cache folder that contains its sources. This path is not useful to the user.
    pub fn folder(&self) -> Option<&std::path::Path> {
        self.entry.as_ref().map(|entry| entry.files.as_path())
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
    *word = values.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, &value.to_string())).into();
}

/// The environment variables and readable paths that a command needs in the sandbox.
#[derive(Clone, Debug, Default)]
pub(super) struct Environment {
    pub variables: Vec<(OsString, OsString)>,
    pub readable: Vec<PathBuf>,
}

impl Environment {
    pub fn with_tools(tools: &[Arc<Tool>], language: Option<&Language>) -> Self {
        let own = language.and_then(|language| language.entry.env.as_ref()).into_iter().flatten();
        let mut variables: Vec<(OsString, OsString)> = own.map(|(name, value)| (name.into(), value.into())).collect();
        let bins = tools.iter().filter_map(|tool| tool.path.parent());
        let path = std::env::join_paths(bins.chain(["/usr/local/bin", "/usr/bin", "/bin"].map(std::path::Path::new)));
        variables.extend(path.map(|path| ("PATH".into(), path)));
        Self { variables, readable: tools.iter().flat_map(|tool| tool.homes.clone()).collect() }
    }

    pub fn launch(&self, argv: Vec<OsString>, limits: Limits) -> Launch {
        Launch { env: self.variables.clone(), ..Launch::new(argv, &self.readable, Bounds::of(limits)) }
    }
}
