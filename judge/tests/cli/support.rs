//! A scratch folder to run `judge` in, and assertions on what it did.

mod machine;

pub use machine::*;
use serde_json::Value;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// Reads two numbers and prints their sum.
pub const SUM_SH: &str = "read a b; echo $((a + b))";

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

/// The names of the packages in `tests/fixtures/packages` that need no compiler.
pub const TEST_PACKAGES: [&str; 8] =
    ["plain", "native", "domjudge", "kattis-legacy", "kattis-2025", "polygon", "bapctools", "task"];

pub fn fixture(name: &str) -> String {
    fs::read_to_string(repository().join("judge/tests/fixtures").join(name)).unwrap()
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        // A report names the folder, and random capitals could spell a verdict that a test says is not there.
        let has_no_capitals =
            |folder: &TempDir| !folder.path().file_name().unwrap().to_str().unwrap().contains(char::is_uppercase);
        let folder = Self(
            std::iter::repeat_with(|| TempDir::with_prefix("judge-test-").unwrap()).find(has_no_capitals).unwrap(),
        );
        if *SANDBOX == Sandbox::Basic {
            folder.configure("");
        }
        folder
    }

    /// Writes the user's own `judge.toml`. Where the sandbox contains nothing, that also lets packages run.
    pub fn configure(&self, settings: &str) -> &Self {
        let consent = if *SANDBOX == Sandbox::Basic { "trust_packages = true\n" } else { "" };
        self.write(".config/judge/judge.toml", format!("{consent}{settings}"))
    }

    /// Cases `1` and `2` of the sum problem.
    pub fn with_sum_cases() -> Self {
        let folder = Self::new();
        folder.case("1", "1 2\n", "3\n").case("2", "20 22\n", "42\n");
        folder
    }

    /// Only case `1`, whose answer is 3.
    pub fn with_one_sum() -> Self {
        let folder = Self::new();
        folder.case("1", "1 2\n", "3\n");
        folder
    }

    /// One of the `TEST_PACKAGES`, in the subfolder `p`.
    pub fn with_package(name: &str) -> Self {
        let folder = Self::new();
        for (path, text) in toml::from_str::<toml::Table>(&fixture(&format!("packages/{name}.toml"))).unwrap() {
            folder.write(&format!("p/{path}"), text.as_str().unwrap());
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a subfolder, in order and with spaces between them. The user's `.config` is left out.
    pub fn entries(&self, below: &str) -> String {
        let entries = self.path(below).read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| name != ".config");
        names.sort();
        names.join(" ")
    }

    /// Writes `name.in` and `name.ans`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{name}.in"), input).write(&format!("{name}.ans"), answer)
    }

    /// Writes an executable shell script.
    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// `judge` with these shell-quoted arguments, in this folder, with no user config and a cache that tests share.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(JUDGE);
        command
            .args(shlex::split(args).unwrap())
            .current_dir(self.0.path())
            .env("PATH", &*PATH)
            .env("JUDGE_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env("XDG_CONFIG_HOME", self.path(".config"))
            .stdin(Stdio::null());
        command
    }

    pub fn judge(&self, args: &str) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    /// Like `judge`, with `--json -`.
    pub fn json(&self, args: &str) -> Outcome {
        self.judge(&format!("{args} --json -"))
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("judge prints only UTF-8");
        let outcome = Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) };
        assert!(!outcome.stderr.contains("panicked at judge/"), "{}", outcome.text());
        outcome
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(&self, part: &str) -> &Self {
        assert!(self.text().contains(part), "`{part}` is not in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn omits(&self, part: &str) -> &Self {
        assert!(!self.text().contains(part), "`{part}` is in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn report(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}", self.text()))
    }

    /// Asserts the first run's case verdicts, given with spaces between them.
    #[track_caller]
    pub fn verdicts(&self, expected: &str) -> &Self {
        let report = self.report();
        let cases = report["runs"][0]["cases"].as_array().unwrap();
        let verdicts: Vec<_> = cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect();
        assert_eq!(verdicts.join(" "), expected, "\n{}", self.text());
        self
    }
}

/// Waits for something that another process does. The timeout only keeps a failing test from hanging.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !holds() {
        assert!(started.elapsed().as_secs() < 120, "never happened: {what}");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}

/// The live processes that have this argument.
pub fn processes_with(argument: &str) -> Vec<i32> {
    let pids = fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let has_it = |line: Vec<u8>| line.split(|&byte| byte == 0).any(|word| word == argument.as_bytes());
    pids.filter(|pid| fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(has_it)).collect()
}

pub fn parent_of(pid: i32) -> i32 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    status.lines().find_map(|line| line.strip_prefix("PPid:")).unwrap().trim().parse().unwrap()
}

/// Runs `judge` through a shell script that ends in `exec "$@"`.
pub fn judge_after(folder: &Folder, wrapper: &[&str], args: &str) -> Outcome {
    let plain = folder.command(args);
    let mut command = Command::new(wrapper[0]);
    command.args(&wrapper[1..]).arg("sh").arg(JUDGE).args(plain.get_args()).current_dir(folder.path("."));
    Outcome::of(command.envs(plain.get_envs().map(|(name, value)| (name, value.unwrap()))))
}

/// An argument for `sleep` that no other test, or other run of this one, uses.
pub fn unique_sleep_arg() -> String {
    static NEXT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    format!("300.{}{:04}", std::process::id(), NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
}

pub fn signal(pid: i32, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_raw(pid).unwrap(), signal).unwrap();
}

impl Outcome {
    /// The first run's first case.
    pub fn case(&self) -> Value {
        self.report()["runs"][0]["cases"][0].clone()
    }
}
