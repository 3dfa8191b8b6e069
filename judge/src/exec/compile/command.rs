//! Programs that need no build: executables, scripts with a `#!` line, and command lines.

use super::access::Access;
use super::gather::{Files, to_clean_text};
use super::program::{Environment, Location};
use super::toolchain::{file_start, is_executable, shebang};
use super::{BuildError, BuildFailure, Compiler, Program, tool_names, unreadable};
use crate::exec::cache::Key;
use crate::model::Source;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

impl Compiler {
    pub(super) fn executable(
        &self,
        source: &Source,
        path: &Path,
        access: &Access<'_>,
    ) -> Result<Program, BuildFailure> {
        if !is_executable(path) && shebang(path).is_none() {
            let why = match path.is_dir() {
                true => "contains no source in a known language",
                false => "is not executable, and its language cannot be detected from its name",
            };
            return Err(BuildError::UnknownLanguage(format!("{} {why}", path.display())).into());
        }
        self.invocation(source, path, &[], access)
    }

    pub(super) fn command(
        &self,
        source: &Source,
        words: &[String],
        access: &Access<'_>,
    ) -> Result<Program, BuildFailure> {
        let (first, args) =
            words.split_first().ok_or_else(|| BuildError::Unavailable("the command is empty".into()))?;
        let own = Path::new(first);
        if first.contains('/') && !own.is_file() {
            return Err(BuildError::Unavailable(format!("{first} does not exist")).into());
        }
        let is_own =
            (first.contains('/') && own.is_relative()) || (is_executable(own) && self.tool(first, None).is_err());
        if is_own {
            self.invocation(source, own, args, access)
        } else {
            self.assemble(source, Some(first), Vec::new(), None, args, access)
        }
    }

    /// Resolves the `#!` line here, so that the interpreter is found in the same way as for the language table.
    fn invocation(
        &self,
        source: &Source,
        file: &Path,
        args: &[String],
        access: &Access<'_>,
    ) -> Result<Program, BuildFailure> {
        let mut line = shebang(file).unwrap_or_default().into_iter().peekable();
        if line.next_if(|first| first.ends_with("/env")).is_some() {
            line.next_if_eq("-S");
        }
        let tool = line.next();
        let start = file_start(file);
        let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if tool.is_none() || !first_line.ends_with(b"\r") {
            return self.assemble(source, tool.as_deref(), line.collect(), Some(file), args, access);
        }
        // A shell does not read CRLF, so the script runs from a converted copy.
        let mut text = std::fs::read(file).map_err(|error| unreadable(file, &error))?;
        to_clean_text(&mut text);
        let name = Path::new(file.file_name().unwrap_or_default());
        let key = Key::new("script").value(&name).bytes(&text).digest();
        let publish = || self.cache.publish(&key, |files| std::fs::write(files.join(name), &text));
        let entry = self.cache.get(&key).map_or_else(publish, Ok)?;
        self.depends_on([file.to_owned()]);
        Ok(self
            .assemble(source, tool.as_deref(), line.collect(), Some(&entry.files.join(name)), args, access)?
            .in_cache(entry))
    }

    fn assemble(
        &self,
        source: &Source,
        tool: Option<&str>,
        flags: Vec<String>,
        file: Option<&Path>,
        args: &[String],
        access: &Access<'_>,
    ) -> Result<Program, BuildFailure> {
        let language = self
            .languages
            .all()
            .iter()
            .rev()
            .find(|it| tool_names(it).last().map(String::as_str) == tool && tool.is_some());
        let tools = Vec::from_iter(tool.map(|tool| self.tool(tool, None)).transpose()?);
        tools.iter().try_for_each(|tool| access.check_tool(tool))?;
        let mut environment = Environment::with_tools(&tools, None, access);
        let mut argv: Vec<OsString> =
            tools.iter().map(|tool| tool.path.clone().into()).chain(flags.into_iter().map(Into::into)).collect();
        let mut files: Vec<PathBuf> = Vec::new();
        for word in file.into_iter().chain(args.iter().map(Path::new)) {
            // A bare `.` or `/` is more often a separator, as in `tr . ,`, than a folder.
            let is_class_path = argv.last().is_some_and(|flag| flag == "-cp" || flag == "-classpath");
            match std::path::absolute(word) {
                Ok(path) if path.is_file() || (path.is_dir() && (word.file_name().is_some() || is_class_path)) => {
                    argv.push(path.clone().into());
                    files.push(path);
                }
                _ => argv.push(word.into()),
            }
        }
        self.depends_on(files.clone());
        let own = self.runner.secrets().allowed_paths(files);
        let location = Location::in_place(&own);
        let mut key = Key::new("command").value(&argv).value(&tools.first().map(|tool| &tool.identity));
        for path in &own {
            key = key.tree(path).map_err(|error| unreadable(path, &error))?;
        }
        // The interpreter may be named by its path.
        let interpreter = tool.and_then(|tool| self.languages.named(Path::new(tool).file_stem()?.to_str()?));
        let is_script = |path: &&PathBuf| self.languages.of_file(path).is_some() || shebang(path).is_some();
        let scripts =
            own.iter().filter(is_script).filter_map(|path| Some((path.file_name()?.into(), std::fs::read(path).ok()?)));
        let scripts_language = language.or(interpreter).map(AsRef::as_ref);
        let digest = self.add_outside(key, &Files::from_iter(scripts), scripts_language, &mut environment);
        environment.readable = self.runner.secrets().allowed_paths(environment.readable);
        environment.readable.extend(own);
        Ok(Program::new(source, language.cloned(), digest, argv, environment, location))
    }
}
