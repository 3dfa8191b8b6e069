//! Finds the real compilers and interpreters behind the names on `PATH`.

use crate::error::Error;
use crate::exec::process::{Bounds, End, Launch, Runner, Worker};
use crate::model::Limits;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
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

/// The arguments that make a tool print its real path, and its version.
#[derive(Clone, Copy)]
pub struct Probes<'a> {
    pub locate: &'a [String],
    pub version: &'a [String],
    /// The tool's name and `locate` are those of the built-in table. Only then may `locate` read the user's files.
    pub is_built_in: bool,
}

/// By name and `locate`.
type Known = HashMap<(String, Vec<String>), Option<Arc<Tool>>>;

#[derive(Default)]
pub struct Toolchains(Mutex<Known>);

impl Toolchains {
    pub fn find(&self, runner: &Runner, name: &str, probes: Probes<'_>) -> Result<Option<Arc<Tool>>, Error> {
        let (mut known, key) = (self.0.lock().unwrap(), (name.to_owned(), probes.locate.to_vec()));
        if let Some(tool) = known.get(&key) {
            return Ok(tool.clone());
        }
        let tool = which(name).map(|found| inspect(runner, found, probes)).transpose()?.flatten().map(Arc::new);
        known.insert(key, tool.clone());
        Ok(tool)
    }
}

/// Finds the real tool behind a version manager's shim. `None` if it is not installed.
fn inspect(runner: &Runner, mut path: PathBuf, probes: Probes<'_>) -> Result<Option<Tool>, Error> {
    let is_system_package =
        path.starts_with("/usr/bin") && shebang(&path).is_none() && !real(&path).ends_with("rustup");
    if !is_system_package && !probes.locate.is_empty() {
        let answer = match probes.is_built_in {
            // Version managers select a version based on the current folder.
            true => successful(run_read_only(runner, Path::new("."), &path, probes.locate)?),
            false => Tool::at(path.clone()).query(runner, probes.locate)?,
        };
        let Some(answer) = answer else { return Ok(None) };
        let in_home = Path::new(&answer).join("bin").join(path.file_name().unwrap_or_default());
        path = [in_home, answer.into()].into_iter().find(|it| it.is_absolute() && is_executable(it)).unwrap_or(path);
    }
    let mut tool = Tool::at(path);
    if shebang(&tool.path).is_some() {
        // A wrapper script does not change when the tool that it wraps is upgraded, so add the version.
        let version = tool.query(runner, probes.version)?;
        tool.identity.extend(version);
    }
    Ok(Some(tool))
}

impl Tool {
    fn at(path: PathBuf) -> Self {
        let interpreter = shebang(&path).and_then(|line| line.first().map(PathBuf::from));
        let homes =
            [&path].into_iter().chain(&interpreter).flat_map(|it| [install_folder(it), install_folder(&real(it))]);
        let file = std::fs::metadata(&path).ok().map(|file| (file.size(), file.mtime(), file.mtime_nsec()));
        Self { homes: homes.collect(), identity: format!("{:?} {file:?}", real(&path)), path }
    }

    /// What it prints for these arguments in the sandbox, if it succeeds.
    pub fn query(&self, runner: &Runner, args: &[String]) -> Result<Option<String>, Error> {
        if args.is_empty() {
            return Ok(None);
        }
        let readable = runner.secrets().allowed_paths(self.homes.iter().cloned());
        let launch = Launch::new(argv(&self.path, args), &readable, Bounds::of(Limits::TOOL));
        Ok(successful(capture(&runner.worker()?, launch)?))
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn argv(tool: &Path, args: &[impl AsRef<OsStr>]) -> Vec<OsString> {
    [tool.into()].into_iter().chain(args.iter().map(OsString::from)).collect()
}

fn successful((end, output): (End, String)) -> Option<String> {
    (end == End::Exited(0)).then_some(output)
}

/// Runs a tool that needs the user's environment and files. It is still in the sandbox, because a package's own file,
/// such as `rust-toolchain.toml`, can select any program as the tool.
pub fn run_read_only(
    runner: &Runner,
    folder: &Path,
    tool: &Path,
    args: &[impl AsRef<OsStr>],
) -> Result<(End, String), Error> {
    let mut launch = Launch::new(argv(tool, args), &["/".into()], Bounds::of(Limits::PROJECT_BUILD));
    launch.env = std::env::vars_os().filter(|(name, _)| name != "TMPDIR").collect();
    launch.start_in = std::path::absolute(folder).ok().map(Into::into);
    capture(&runner.worker()?, launch)
}

/// Runs a tool of the user's `PATH` without the sandbox, in a folder that has no package's settings.
pub fn run_trusted(runner: &Runner, name: &str, args: &[impl AsRef<OsStr>]) -> Result<(End, String), Error> {
    let tool = which(name).ok_or_else(|| Error::Usage(format!("`{name}` is not on PATH")))?;
    let mut launch = Launch::new(argv(&tool, args), &[], Bounds::of(Limits::PROJECT_BUILD));
    launch.start_in = Some("/".into());
    capture(&runner.unsandboxed_worker()?, launch)
}

/// Returns the standard output of a program that succeeds and prints any, and otherwise its standard error.
fn capture(worker: &Worker<'_>, launch: Launch) -> Result<(End, String), Error> {
    let (stats, stdout) = worker.run_and_capture(launch, &worker.folder()?)?;
    let output = if stats.end == End::Exited(0) && !stdout.is_empty() { stdout } else { stats.stderr };
    Ok((stats.end, String::from_utf8_lossy(&output).trim().to_owned()))
}

pub fn which(name: &str) -> Option<PathBuf> {
    let search = if name.contains('/') { ".".into() } else { std::env::var_os("PATH")? };
    let found = std::env::split_paths(&search).map(|folder| folder.join(name)).find(|path| is_executable(path))?;
    std::path::absolute(found).ok()
}

pub fn is_executable(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

/// The folder above `bin` or `shims`, unless that would expose the user's own files to the sandbox.
fn install_folder(tool: &Path) -> PathBuf {
    let user = dirs::home_dir().unwrap_or_else(|| "/".into());
    let is_private = |folder: &Path| {
        user.starts_with(folder)
            || std::env::temp_dir().starts_with(folder)
            || [".local", ".cargo"].iter().any(|it| user.join(it) == folder)
    };
    let bin = tool.parent().filter(|folder| !is_private(folder));
    let home = bin.filter(|bin| bin.ends_with("bin") || bin.ends_with("shims")).and_then(Path::parent);
    let home = home.filter(|folder| !is_private(folder));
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
