//! Two speed-ups for C and C++: a precompiled header and static linking. Each is used only where it cannot change the
//! program's behaviour.

use super::clang::with_gcc_header;
use super::language::pattern;
use super::plan::BuildJob;
use super::precompile::PRELUDE;
use super::program::Environment;
use super::{BuildError, BuildFailure, Compiler};
use crate::exec::cache::{Digest, Entry};
use crate::text::for_searching;
use std::ffi::OsString;
use std::path::Path;

impl Compiler {
    pub(super) fn compile_with_speedups(
        &self,
        key: &Digest,
        job: &BuildJob<'_>,
        command: &[OsString],
        environment: &Environment,
    ) -> Result<Entry, BuildFailure> {
        let (BuildJob { language, plan, .. }, debug) = (job, job.context.debug);
        let is_clang = language.has_preprocessor() && !command.is_empty() && self.is_clang(language)?;
        let (files, command) =
            if is_clang { with_gcc_header(&plan.files, command) } else { (plan.files.clone(), command.to_vec()) };
        let (mut fast_command, mut fast_environment) = (command.clone(), environment.clone());
        // Clang rejects a precompiled header that has been moved, as into the cache.
        let header = language.entry.precompile.as_deref().filter(|_| self.cache.is_persistent() && !debug && !is_clang);
        let header = header.map(|name| self.header(name, job, &command, environment)).transpose()?.flatten();
        let compiled = header.map(|header| self.precompiled(header)).transpose()?.flatten();
        if let Some(compiled) = &compiled {
            fast_command.splice(1..1, ["-include".into(), compiled.files.join(PRELUDE).into()]);
            fast_environment.readable.push(compiled.files.clone());
        }
        let is_static = pattern(&language.entry.static_unless).is_some_and(|needs_dynamic| {
            // macOS has no static C library.
            cfg!(target_os = "linux")
                && !debug
                && plan.files.iter().all(|(path, content)| {
                    !(language.is_importable(path) || language.is_bare_header(path))
                        || !needs_dynamic.regex().is_match(&for_searching(content))
                })
        });
        if is_static && !command.iter().any(|word| word.to_string_lossy().starts_with("-fsanitize")) {
            fast_command.extend(["-static", "-s"].map(OsString::from));
            // The gold linker links the static C++ library in half the time.
            if Path::new("/usr/bin/ld.gold").exists() && cfg!(target_arch = "x86_64") {
                fast_command.push("-fuse-ld=gold".into());
            }
        }
        match self.compile(key, &files, fast_command.clone(), &fast_environment) {
            Err(BuildFailure::Source(BuildError::Rejected(message)))
                if fast_command != command && !is_source_error(&message) =>
            {
                self.compile(key, &files, command, environment)
            }
            outcome => outcome,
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
