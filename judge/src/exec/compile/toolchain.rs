//! Finds the real compilers and interpreters behind the names on `PATH`.

use super::language::{Language, words};
use crate::error::Error;
use crate::exec::process::{Bounds, End, Launch, Runner};
use crate::model::Limits;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

#[derive(Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// Where it is installed.
    pub homes: Vec<PathBuf>,
    /// Changes when the tool does.
    pub identity: String,
}

#[derive(Default)]
pub struct Toolchains(Mutex<HashMap<String, Option<Arc<Tool>>>>);

impl Toolchains {
    /// `language` says how to find the real tool behind a version manager's shim.
    pub fn find(&self, runner: &Runner, name: &str, language: Option<&Language>) -> Result<Option<Arc<Tool>>, Error> {
        let mut known = self.0.lock().unwrap();
        if let Some(tool) = known.get(name) {
            return Ok(tool.clone());
        }
        let tool = which(name).map(|found| inspect(runner, found, language)).transpose()?.flatten().map(Arc::new);
        known.insert(name.to_owned(), tool.clone());
        Ok(tool)
    }
}

/// `None` for a shim whose tool is not installed.
fn inspect(runner: &Runner, mut path: PathBuf, language: Option<&Language>) -> Result<Option<Tool>, Error> {
    let (locate, version) =
        language.map_or((&[][..], &[][..]), |it| (words(&it.entry.locate), words(&it.entry.version)));
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let is_system_package =
        path.starts_with("/usr/bin") && shebang(&path).is_none() && !real(&path).ends_with("rustup");
    if !is_system_package && !locate.is_empty() {
        let Some(answer) = query_tool(runner, &path, locate)? else { return Ok(None) };
        let in_home = Path::new(&answer).join("bin").join(path.file_name().unwrap_or_default());
        path = [in_home, answer.into()].into_iter().find(|it| it.is_absolute() && is_executable(it)).unwrap_or(path);
    }
    let mut homes = vec![install_folder(&path), install_folder(&real(&path))];
    let file = std::fs::metadata(&path).ok().map(|file| (file.size(), file.mtime(), file.mtime_nsec()));
    let mut identity = format!("{:?} {file:?}", real(&path));
    if let Some(interpreter) = shebang(&path) {
        // A wrapper script does not change when the tool that it wraps is upgraded, so add the version.
        identity.extend(query_tool(runner, &path, version)?);
        homes.extend(
            interpreter
                .first()
                .map(Path::new)
                .into_iter()
                .flat_map(|it| [install_folder(it), install_folder(&real(it))]),
        );
    }
    Ok(Some(Tool { path, homes, identity }))
}

/// What one of the user's own tools prints for these arguments, if it succeeds.
pub fn query_tool(runner: &Runner, tool: &Path, args: &[impl AsRef<std::ffi::OsStr>]) -> Result<Option<String>, Error> {
    if args.is_empty() {
        return Ok(None);
    }
    // Version managers select a version based on the current folder.
    let (end, output) = run_trusted(runner, Path::new("."), tool, args)?;
    Ok((end == End::Exited(0)).then_some(output))
}

/// Runs one of the user's own tools without the sandbox. Returns its standard output if it succeeds and prints any, and
/// otherwise its standard error.
pub fn run_trusted(
    runner: &Runner,
    folder: &Path,
    tool: &Path,
    args: &[impl AsRef<std::ffi::OsStr>],
) -> Result<(End, String), Error> {
    let worker = runner.unsandboxed_worker()?;
    let argv = [tool.into()].into_iter().chain(args.iter().map(OsString::from)).collect();
    let mut launch = Launch::new(argv, &[], Bounds::of(Limits::PROJECT_BUILD));
    launch.start_in = std::path::absolute(folder).ok().map(Into::into);
    let (stats, stdout) = worker.run_and_capture(launch, &worker.folder()?)?;
    let output = if stats.end == End::Exited(0) && !stdout.is_empty() { stdout } else { stats.stderr };
    Ok((stats.end, String::from_utf8_lossy(&output).trim().to_owned()))
}

fn which(name: &str) -> Option<PathBuf> {
    let search = if name.contains('/') { ".".into() } else { std::env::var_os("PATH")? };
    let found = std::env::split_paths(&search).map(|folder| folder.join(name)).find(|path| is_executable(path))?;
    std::path::absolute(found).ok()
}

pub fn is_executable(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

/// The folder above `bin`, unless that would expose the user's own files to the sandbox.
fn install_folder(tool: &Path) -> PathBuf {
    let user = dirs::home_dir().unwrap_or_else(|| "/".into());
    let is_private = |folder: &Path| {
        user.starts_with(folder)
            || std::env::temp_dir().starts_with(folder)
            || [".local", ".cargo"].iter().any(|it| user.join(it) == folder)
    };
    let bin = tool.parent().filter(|folder| !is_private(folder));
    let home = bin.filter(|bin| bin.ends_with("bin")).and_then(Path::parent).filter(|folder| !is_private(folder));
    home.or(bin).unwrap_or(tool).to_owned()
}

pub fn file_start(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    start
}

/// The words of a script's `#!` line.
pub fn shebang(path: &Path) -> Option<Vec<String>> {
    let start = file_start(path);
    let line = String::from_utf8_lossy(start.strip_prefix(b"#!")?).lines().next()?.to_owned();
    Some(line.split_whitespace().map(str::to_owned).collect())
}
