//! When a header is precompiled. That takes three times as long as a plain build, so `run` does it last.

use super::flags::with_libraries_in_place;
use super::gather::Files;
use super::plan::{BuildJob, Plan};
use super::prelude::{Prelude, Vocabulary, prelude};
use super::program::Environment;
use super::{BuildFailure, Compiler};
use crate::error::Error;
use crate::exec::cache::{Digest, Entry, Key};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::sync::Mutex;

pub const PRELUDE: &str = "prelude.h";
const PREPROCESSED: &str = "prelude.ii";

/// What the cache remembers of a header that it does not hold.
const REQUESTED: &[u8] = b"requested";
const FAILED: &[u8] = b"failed";

/// A header that could be precompiled, and how.
pub struct Header {
    key: Digest,
    text: String,
    command: Vec<OsString>,
    environment: Environment,
}

#[derive(Default)]
pub struct Precompiler {
    /// Held while a header is precompiled. Other builds go ahead without it.
    busy: Mutex<()>,
    /// The headers that are left for `precompile_deferred`. `None` if each is precompiled at once.
    deferred: Mutex<Option<Vec<Header>>>,
    notes: Mutex<BTreeSet<String>>,
}

impl Compiler {
    /// From now on, no build waits for a header to be precompiled.
    pub fn defer_precompiling(&self) {
        self.precompiler.deferred.lock().unwrap().get_or_insert_default();
    }

    pub fn has_deferred_headers(&self) -> bool {
        self.precompiler.deferred.lock().unwrap().as_ref().is_some_and(|headers| !headers.is_empty())
    }

    /// A failure changes no verdict, and is ignored.
    pub fn precompile_deferred(&self) {
        let headers = self.precompiler.deferred.lock().unwrap().take().unwrap_or_default();
        headers.into_iter().for_each(|header| _ = self.precompile(header));
    }

    /// Says which lines have kept a header from being precompiled.
    pub fn slow_build_notes(&self) -> BTreeSet<String> {
        self.precompiler.notes.lock().unwrap().clone()
    }

    /// The prelude of a build that includes the header `name`. `None` if it has none, or its command cannot use one.
    pub(super) fn header(
        &self,
        name: &str,
        BuildJob { source, language, context, plan }: &BuildJob<'_>,
        command: &[OsString],
        environment: &Environment,
    ) -> Result<Option<Header>, BuildFailure> {
        let Some(command) = only_options(command, plan) else { return Ok(None) };
        let tool = self.tool(&command[0].to_string_lossy(), None)?;
        let header_of = |text: &str| Header {
            key: Key::new("prelude").value(&(text, &command, &tool.identity)).digest(),
            text: text.to_owned(),
            command: command.clone(),
            environment: environment.clone(),
        };
        let with_libraries = with_libraries_in_place(language, source, context);
        let whole_plan = (with_libraries.include != source.include)
            .then(|| self.plan(&with_libraries, &source.path(), Some(language), context));
        let Ok(whole_plan) = whole_plan.transpose() else { return Ok(None) };
        let Prelude { text, obstacle } =
            prelude(name, whole_plan.as_ref().unwrap_or(plan), &|text| self.vocabulary(&header_of(text)));
        self.precompiler.notes.lock().unwrap().extend(obstacle.map(|line| {
            format!(
                "{line} keeps {name} from being precompiled, which makes each build several times as slow; \
                 move that line below the #include, or the #include above it"
            )
        }));
        Ok(text.as_deref().map(header_of))
    }

    /// The names in a header, from the cache or else from the preprocessor.
    fn vocabulary(&self, header: &Header) -> Option<Vocabulary> {
        let key = Key::new("vocabulary").value(&header.key).digest();
        if let Some(known) = self.cache.get_value(&key).and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            return Some(known);
        }
        let [with_definitions, with_tests] = Vocabulary::OPTIONS.map(|option| {
            let key = Key::new(option).value(&header.key).digest();
            let entry = self.compile_header(&key, header, &["-E", "-P", option, "-o", PREPROCESSED]).ok()?;
            std::fs::read(entry.files.join(PREPROCESSED)).ok()
        });
        let vocabulary = Vocabulary::read([&with_definitions?, &with_tests?]);
        self.cache.put_value(&key, &postcard::to_stdvec(&vocabulary).ok()?);
        Some(vocabulary)
    }

    /// `None` if the build should go ahead without it. A header is precompiled only when a second build needs it.
    pub(super) fn precompiled(&self, header: Header) -> Result<Option<Entry>, Error> {
        if let Some(entry) = self.cache.get(&header.key) {
            return Ok(Some(entry));
        }
        let Ok(_busy) = self.precompiler.busy.try_lock() else { return Ok(None) };
        match self.cache.get_value(&header.key).as_deref() {
            None => self.cache.put_value(&header.key, REQUESTED),
            Some(REQUESTED) => {
                if let Some(deferred) = &mut *self.precompiler.deferred.lock().unwrap() {
                    deferred.push(header);
                    return Ok(None);
                }
                return self.precompile(header);
            }
            Some(_) => {}
        }
        Ok(None)
    }

    fn compile_header(&self, key: &Digest, header: &Header, options: &[&str]) -> Result<Entry, BuildFailure> {
        let files = Files::from([(PRELUDE.into(), header.text.clone().into_bytes())]);
        let added = options.iter().chain(&["-x", "c++-header", PRELUDE]).map(OsString::from);
        let command = header.command.iter().cloned().chain(added).collect();
        self.cache.get(key).map_or_else(|| self.compile(key, &files, command, &header.environment), Ok)
    }

    fn precompile(&self, header: Header) -> Result<Option<Entry>, Error> {
        match self.compile_header(&header.key, &header, &["-c", "-o", "prelude.h.gch"]) {
            Ok(entry) => Ok(Some(entry)),
            Err(BuildFailure::Judge(error)) => Err(error),
            Err(BuildFailure::LimitExceeded(_)) => Ok(None),
            Err(BuildFailure::Source(_)) => {
                self.cache.put_value(&header.key, FAILED);
                Ok(None)
            }
        }
    }
}

/// A build's command without its own files and its output. `None` if it cannot use a precompiled header.
fn only_options(command: &[OsString], plan: &Plan) -> Option<Vec<OsString>> {
    let is_own = |word: &OsString| {
        plan.sources.iter().any(|path| path == word) || plan.include_flags.iter().any(|flag| **flag == *word)
    };
    let mut command: Vec<_> = command.iter().filter(|word| !is_own(word)).cloned().collect();
    let output = command.iter().position(|word| word == "-o").filter(|at| at + 1 < command.len())?;
    command.drain(output..output + 2);
    // A header included by the user's flags comes first, and may change this one's meaning.
    (!command.iter().any(|word| word == "-include" || word == "-imacros")).then_some(command)
}
