//! Two speed-ups for C and C++: a precompiled header and static linking. Each is used only where it cannot change the
//! program's behaviour.

use super::gather::{Files, text};
use super::language::{Language, pattern};
use super::plan::Plan;
use super::prelude::prelude;
use super::program::Environment;
use super::{BuildError, BuildFailure, Compiler};
use crate::exec::cache::{Digest, Entry, Key};
use std::ffi::OsString;
use std::path::Path;

const PRELUDE: &str = "prelude.h";

impl Compiler {
    pub(super) fn compile_with_speedups(
        &self,
        key: &Digest,
        language: &Language,
        plan: &Plan,
        command: &[OsString],
        environment: &Environment,
        debug: bool,
    ) -> Result<Entry, BuildFailure> {
        let (mut fast_command, mut fast_environment) = (command.to_vec(), environment.clone());
        let header = language.entry.precompile.as_deref().filter(|_| self.cache.is_persistent() && !debug);
        let lines = header.and_then(|header| prelude(header, &plan.sources, &plan.files));
        let compiled = lines.map(|lines| self.precompile(lines, plan, command, environment)).transpose()?.flatten();
        if let Some(compiled) = &compiled {
            fast_command.splice(1..1, ["-include".into(), compiled.files.join(PRELUDE).into()]);
            fast_environment.readable.push(compiled.files.clone());
        }
        let is_static = pattern(&language.entry.static_unless).is_some_and(|needs_dynamic| {
            !debug
                && plan.files.iter().all(|(path, content)| {
                    !(language.is_importable(path) || language.is_bare_header(path))
                        || !needs_dynamic.regex().is_match(&text(content))
                })
        });
        if is_static && !command.iter().any(|word| word.to_string_lossy().starts_with("-fsanitize")) {
            fast_command.extend(["-static", "-s"].map(OsString::from));
            // The gold linker links the static C++ library in half the time.
            if Path::new("/usr/bin/ld.gold").exists() && cfg!(target_arch = "x86_64") {
                fast_command.push("-fuse-ld=gold".into());
            }
        }
        match self.compile(key, &plan.files, fast_command.clone(), &fast_environment) {
            Err(BuildFailure::Source(BuildError::Rejected(message)))
                if fast_command != command && !is_source_error(&message) =>
            {
                self.compile(key, &plan.files, command.to_vec(), environment)
            }
            outcome => outcome,
        }
    }

    /// `None` if this compiler cannot precompile the header.
    fn precompile(
        &self,
        prelude: String,
        plan: &Plan,
        command: &[OsString],
        environment: &Environment,
    ) -> Result<Option<Entry>, BuildFailure> {
        let is_own = |word: &OsString| {
            plan.sources.iter().any(|path| path == word) || plan.include_flags.iter().any(|flag| **flag == *word)
        };
        let mut flags: Vec<_> = command.iter().filter(|word| !is_own(word)).cloned().collect();
        let Some(output) = flags.iter().position(|word| word == "-o").filter(|at| at + 1 < flags.len()) else {
            return Ok(None);
        };
        // A header included by the user's flags comes first, and may change this one's meaning.
        if flags.iter().any(|word| word == "-include" || word == "-imacros") {
            return Ok(None);
        }
        flags
            .splice(output..output + 2, ["-c", "-x", "c++-header", PRELUDE, "-o", "prelude.h.gch"].map(OsString::from));
        let tool = self.tool(&command[0].to_string_lossy(), None)?;
        let key = Key::new("prelude").value(&(&prelude, &flags, &tool.identity)).digest();
        if let Some(entry) = self.cache.get(&key) {
            return Ok(Some(entry));
        }
        let _guard = self.precompiling.lock().unwrap();
        let files = Files::from([(PRELUDE.into(), prelude.into_bytes())]);
        match self.cache.get(&key).map_or_else(|| self.compile(&key, &files, flags, environment), Ok) {
            Err(BuildFailure::Source(_) | BuildFailure::LimitExceeded(_)) => Ok(None),
            outcome => outcome.map(Some),
        }
    }
}

/// An error at a source line would also occur without the speed-ups, but a linker error might not.
fn is_source_error(message: &str) -> bool {
    let has_source_location = |line: &str| {
        line.split_once(" error: ").is_some_and(|(location, _)| {
            location.contains(|c: char| c.is_ascii_digit()) && location.matches(':').count() >= 2
        })
    };
    message.lines().any(has_source_location) && !message.contains(PRELUDE)
}
