//! Finds the real compilers and interpreters behind the names on `PATH`.

use super::version_managers::{self, is_private};
use crate::error::Error;
use crate::exec::process::{Bounds, End, Launch, Runner, Worker};
use crate::model::{Limits, is_software};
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
    pub provenance: Provenance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// It is on the user's `PATH`, or a version manager there has installed it.
    Installed,
    /// A `judge.toml` or a `#!` line names it by its path.
    Named,
    /// It lies beside the file that selects it, and so may be a package's.
    Selected,
}

/// One of these changes when the system's packages do, and with them a compiler's libraries, its linker or its runtime.
const PACKAGE_LISTS: [&str; 5] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/pacman/local",
    "/lib/apk/db/installed",
    "/etc/ld.so.cache",
];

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
        let provenance = if name.contains('/') { Provenance::Named } else { Provenance::Installed };
        let found = which(name).map(|path| Tool::at(path, provenance));
        let tool = found.map(|found| inspect(runner, found, probes)).transpose()?.flatten().map(Arc::new);
        known.insert(key, tool.clone());
        Ok(tool)
    }
}

/// Finds the real tool behind a version manager's shim. `None` if it is not installed.
fn inspect(runner: &Runner, mut tool: Tool, probes: Probes<'_>) -> Result<Option<Tool>, Error> {
    let is_system_package =
        tool.path.starts_with("/usr/bin") && shebang(&tool.path).is_none() && !real(&tool.path).ends_with("rustup");
    if !is_system_package && !probes.locate.is_empty() {
        let Some(behind) = locate(runner, &tool, probes)? else { return Ok(None) };
        tool = behind;
    }
    if shebang(&tool.path).is_some() {
        // A wrapper script does not change when the tool that it wraps is upgraded, so add the version.
        let version = tool.query(runner, probes.version)?;
        tool.identity.extend(version);
    }
    Ok(Some(tool))
}

/// Asks a shim for the real tool. A package may have chosen what answers, so the answer opens no new folder.
fn locate(runner: &Runner, shim: &Tool, probes: Probes<'_>) -> Result<Option<Tool>, Error> {
    let mut installed = shim.homes.clone();
    let (name, mut selection) = (shim.path.file_name().and_then(OsStr::to_str), Vec::new());
    if probes.is_built_in {
        installed.extend(version_managers::installations());
        selection = version_managers::selection(name);
    }
    let readable: Vec<_> = installed.iter().chain(&selection).map(|path| real(path)).collect();
    let without_secrets = runner.secrets().allowed_paths(readable.clone());
    let question = Question { tool: &shim.path, folder: Path::new("."), readable: Some(&without_secrets) };
    let answer = match probes.is_built_in {
        true => successful(question.ask(runner, probes.locate)?),
        false => shim.query(runner, probes.locate)?,
    };
    let is_reachable = |tool: &Tool| is_inside(&tool.path, &readable) || is_software(&real(&tool.path));
    if let Some(mut tool) = answer.map(|answer| shim.behind(&answer)).filter(is_reachable) {
        tool.homes.retain(|home| is_inside(home, &readable) || is_software(&real(home)));
        if is_inside(&tool.path, &selection) && !is_inside(&tool.path, &installed) {
            tool.provenance = Provenance::Selected;
        }
        return Ok(Some(tool));
    }
    if !probes.is_built_in || version_managers::local_selector(name).is_some() {
        return Ok(None);
    }
    // It may be a manager whose files are not known. In the root folder, only the user's own settings choose the tool.
    let question = Question { folder: Path::new("/"), readable: None, ..question };
    Ok(successful(question.ask(runner, probes.locate)?).map(|answer| shim.behind(&answer)))
}

fn is_inside(path: &Path, folders: &[PathBuf]) -> bool {
    let path = real(path);
    folders.iter().any(|folder| path.starts_with(real(folder)))
}

impl Tool {
    fn at(path: PathBuf, provenance: Provenance) -> Self {
        let interpreter = shebang(&path).and_then(|line| line.first().map(PathBuf::from));
        let files = [&path].into_iter().chain(&interpreter).flat_map(|it| [it.clone(), real(it)]);
        let homes = files.flat_map(|file| install_folders(&file)).collect();
        let version = |file: &Path| file.metadata().ok().map(|file| (file.size(), file.mtime(), file.mtime_nsec()));
        let system = PACKAGE_LISTS.map(|list| version(list.as_ref()));
        Self { homes, identity: format!("{:?} {:?} {system:?}", real(&path), version(&path)), path, provenance }
    }

    /// The tool that this one has named, by its path or by its home folder.
    fn behind(&self, answer: &str) -> Self {
        let in_home = Path::new(answer).join("bin").join(self.path.file_name().unwrap_or_default());
        let path = [in_home, answer.into()].into_iter().find(|it| it.is_absolute() && is_executable(it));
        Self::at(path.unwrap_or_else(|| self.path.clone()), self.provenance)
    }

    /// Why it fails even to print its version, as the stubs of macOS do until the real tool is installed.
    pub fn failure(&self, runner: &Runner, version: &[String]) -> Result<Option<String>, Error> {
        let (end, output) = self.run(runner, version)?;
        Ok(matches!(end, End::Exited(1..)).then_some(output))
    }

    /// What it prints for these arguments in the sandbox, if it succeeds.
    pub fn query(&self, runner: &Runner, args: &[String]) -> Result<Option<String>, Error> {
        if args.is_empty() { Ok(None) } else { self.run(runner, args).map(successful) }
    }

    fn run(&self, runner: &Runner, args: &[String]) -> Result<(End, String), Error> {
        let readable = runner.secrets().allowed_paths(self.homes.iter().cloned());
        let launch = Launch::new(argv(&self.path, args), &readable, Bounds::of(Limits::TOOL));
        capture(&runner.worker()?, launch)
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

/// A run of a tool that needs some of the user's files and variables. It is in the sandbox, and can change nothing.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub tool: &'a Path,
    pub folder: &'a Path,
    /// `None` stands for all files and all variables. It is only for a tool that no package can have chosen.
    pub readable: Option<&'a [PathBuf]>,
}

impl Question<'_> {
    pub fn ask(self, runner: &Runner, args: &[impl AsRef<OsStr>]) -> Result<(End, String), Error> {
        let (readable, env) = match self.readable {
            Some(paths) => (paths.to_vec(), version_managers::variables()),
            None => (vec!["/".into()], std::env::vars_os().filter(|(name, _)| name != "TMPDIR").collect()),
        };
        let launch = Launch::new(argv(self.tool, args), &readable, Bounds::of(Limits::PROJECT_BUILD));
        let start_in = std::path::absolute(self.folder).ok().map(Into::into);
        capture(&runner.worker()?, Launch { env, start_in, ..launch })
    }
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
fn install_folders(tool: &Path) -> Vec<PathBuf> {
    const PARTS: [&str; 9] = ["bin", "shims", "lib", "lib64", "libexec", "include", "share", "versions", "pyvenv.cfg"];
    let Some(bin) = tool.parent().filter(|folder| !is_private(folder)) else { return vec![tool.to_owned()] };
    // A `bin` with no libraries beside it is only where the user keeps some scripts.
    let has_libraries = |home: &Path| ["lib", "lib64", "libexec", "pyvenv.cfg"].iter().any(|it| home.join(it).exists());
    let is_installation = |home: &&Path| bin.ends_with("shims") || (bin.ends_with("bin") && has_libraries(home));
    let home = bin.parent().filter(is_installation).filter(|home| !is_private(home));
    match home {
        // The user works in it, so it holds more than the tool.
        Some(home) if std::env::current_dir().is_ok_and(|here| here.starts_with(home)) => {
            PARTS.map(|part| home.join(part)).into()
        }
        home => vec![home.unwrap_or(bin).to_owned()],
    }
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
