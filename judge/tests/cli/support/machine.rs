//! What this machine has. A test that needs more is skipped, which is a failure in CI.

use super::{JUDGE, Outcome};
use std::collections::BTreeMap;
use std::env;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::sync::{LazyLock, Mutex};
use tempfile::TempDir;

/// The `PATH` of every test: the user's, with the real Rust first and without the shims of version managers. A shim
/// takes up to half a second to name its tool, and each judge would ask again.
pub static PATH: LazyLock<String> = LazyLock::new(|| {
    let rust = Path::new(env!("CARGO")).parent().unwrap().to_owned();
    let users_path = env::var_os("PATH").unwrap();
    let without_shims = env::split_paths(&users_path).filter(|folder| !folder.ends_with("shims"));
    env::join_paths([rust].into_iter().chain(without_shims)).unwrap().into_string().unwrap()
});

/// `PATH` with this folder first.
pub fn path_with(folder: &Path) -> String {
    format!("{}:{}", folder.display(), *PATH)
}

/// Whether `tool` can do what the tests ask of it. Its name on `PATH` is not enough: that may be a stub, an old
/// version, another program of the same name, or a compiler without its library.
pub fn have(tool: &str) -> bool {
    // The tests expect the messages of GCC and of glibc.
    let gnu = r"#include <stdio.h>\n#if __clang__ || !__GLIBC__\n#error\n#endif\nint main() {}\n";
    let probe = match tool.rsplit('/').next().unwrap() {
        "gcc" => format!("printf '{gnu}' >a.c && {tool} a.c"),
        "g++" => format!("printf '{gnu}' >a.cpp && {tool} -std=gnu++20 a.cpp"),
        "cargo" => "cargo --version && rustc --version".into(),
        "javac" => "javac -version && java -version".into(),
        "kotlinc" | "scalac" => format!("command -v {tool} && java -version"),
        "mcs" => "mcs --version && mono --version".into(),
        "go" => "go version".into(),
        "fpc" => "fpc -iV".into(),
        "ocamlopt" => "ocamlopt -version".into(),
        "ruby" => "ruby -e 'def needs_ruby_3 = 1'".into(),
        "pyctd" => "pyctd --help && python3 --version".into(),
        "verifyproblem" => "verifyproblem --help".into(),
        "parallel" => "parallel --version | grep GNU".into(),
        "strace" => "strace -e inject=renameat2:signal=KILL true".into(),
        _ => format!("{tool} --version"),
    };
    works(&format!("`{tool}`"), &probe)
}

/// Whether GCC has the libraries of the sanitizers, and the kernel lets their programs start.
pub fn have_sanitizers() -> bool {
    works("GCC with sanitizers", "echo 'int main() {}' >a.c && gcc -fsanitize=address,undefined a.c && ./a.out")
}

/// Whether `/proc` lists the processes.
pub fn have_proc() -> bool {
    works("/proc", "test -r /proc/self/cmdline")
}

pub fn have_file_names_that_are_not_utf8() -> bool {
    works("a file name that is not UTF-8", r#"touch "$(printf '\377')""#)
}

/// Whether the shell script `probe` succeeds in an empty folder. It is run only once.
pub fn works(what: &str, probe: &str) -> bool {
    static RESULTS: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let succeeds = *RESULTS.lock().unwrap().entry(probe.to_owned()).or_insert_with(|| {
        let folder = TempDir::with_prefix("judge-test-").unwrap();
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", probe]).current_dir(folder.path()).env("PATH", &*PATH);
        // The leak checker needs `ptrace`, and the judge turns it off too.
        shell.env("ASAN_OPTIONS", "detect_leaks=0").output().unwrap().status.success()
    });
    if !succeeds {
        skip(&format!("{what} is missing or does not work here"));
    }
    succeeds
}

pub fn skip(why: &str) {
    assert!(env::var_os("CI").is_none(), "{why}, and tests must not be skipped in CI");
    // Written directly, because the test harness hides `eprintln!` output from a passing test.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {why}\n").as_bytes()).unwrap();
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sandbox {
    Full,
    Partial,
    /// It contains nothing, as with the portable runner or without Landlock.
    Basic,
}

/// The level that `judge doctor` reports.
pub static SANDBOX: LazyLock<Sandbox> = LazyLock::new(|| {
    let folder = TempDir::with_prefix("judge-test-").unwrap();
    let mut doctor = Command::new(JUDGE);
    // With no `PATH`, it spends no time on asking each tool for its version.
    doctor.arg("doctor").current_dir(folder.path()).env_clear().env("HOME", folder.path());
    let report = Outcome::of(&mut doctor).exits(0).text();
    let levels = [("Sandbox  full", Sandbox::Full), ("only partial", Sandbox::Partial), ("only basic", Sandbox::Basic)];
    levels.into_iter().find(|(words, _)| report.contains(words)).expect(&report).1
});
