//! When a header is precompiled. That takes three times as long as a plain build, so `run` does it last.

use super::gather::Files;
use super::plan::Plan;
use super::program::Environment;
use super::{BuildFailure, Compiler};
use crate::error::Error;
use crate::exec::cache::{Digest, Entry, Key};
use std::ffi::OsString;
use std::sync::Mutex;

pub const PRELUDE: &str = "prelude.h";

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

    /// `None` if this command cannot use a precompiled header.
    pub(super) fn header(
        &self,
        text: String,
        plan: &Plan,
        command: &[OsString],
        environment: &Environment,
    ) -> Result<Option<Header>, BuildFailure> {
        let is_own = |word: &OsString| {
            plan.sources.iter().any(|path| path == word) || plan.include_flags.iter().any(|flag| **flag == *word)
        };
        let mut command: Vec<_> = command.iter().filter(|word| !is_own(word)).cloned().collect();
        let Some(output) = command.iter().position(|word| word == "-o").filter(|at| at + 1 < command.len()) else {
            return Ok(None);
        };
        // A header included by the user's flags comes first, and may change this one's meaning.
        if command.iter().any(|word| word == "-include" || word == "-imacros") {
            return Ok(None);
        }
        command
            .splice(output..output + 2, ["-c", "-x", "c++-header", PRELUDE, "-o", "prelude.h.gch"].map(OsString::from));
        let tool = self.tool(&command[0].to_string_lossy(), None)?;
        let key = Key::new("prelude").value(&(&text, &command, &tool.identity)).digest();
        Ok(Some(Header { key, text, command, environment: environment.clone() }))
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

    fn precompile(&self, Header { key, text, command, environment }: Header) -> Result<Option<Entry>, Error> {
        let files = Files::from([(PRELUDE.into(), text.into_bytes())]);
        match self.cache.get(&key).map_or_else(|| self.compile(&key, &files, command, &environment), Ok) {
            Ok(entry) => Ok(Some(entry)),
            Err(BuildFailure::Judge(error)) => Err(error),
            Err(BuildFailure::LimitExceeded(_)) => Ok(None),
            Err(BuildFailure::Source(_)) => {
                self.cache.put_value(&key, FAILED);
                Ok(None)
            }
        }
    }
}
