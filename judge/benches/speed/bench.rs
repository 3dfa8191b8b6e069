//! A temporary folder, and commands that are timed in it for comparison.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs};
use tempfile::TempDir;

pub struct Bench {
    home: TempDir,
}

impl Bench {
    pub fn new() -> Self {
        let bench = Self { home: TempDir::with_prefix("judge-bench-").expect("a scratch folder") };
        fs::create_dir(bench.folder()).expect("a problem folder");
        // A recent update-check timestamp stops oj from checking for updates.
        let checked = serde_json::json!({"time": SystemTime::UNIX_EPOCH.elapsed().expect("a clock").as_secs(), "version": "0.0.0"});
        let record = serde_json::json!({"online-judge-tools": checked, "online-judge-api-client": checked});
        bench.write("../cache/online-judge-tools/pypi.json", record.to_string());
        bench
    }

    fn folder(&self) -> PathBuf {
        self.home.path().join("echo")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.folder().join(name);
        fs::create_dir_all(path.parent().expect("a folder"))
            .and_then(|()| fs::write(path, content))
            .expect("a writable folder");
    }

    /// `judge` is the one that Cargo has just built.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).expect("closed quotes");
        let mut command = Command::new(if words[0] == "judge" { env!("CARGO_BIN_EXE_judge") } else { &words[0] });
        command.args(&words[1..]).current_dir(self.folder()).stdin(Stdio::null()).env_remove("JUDGE_CACHE_DIR");
        command
            .env("XDG_CACHE_HOME", self.home.path().join("cache"))
            .env("XDG_CONFIG_HOME", self.home.path().join("config"));
        command.env("TMPDIR", self.home.path());
        command
    }

    /// Wall time in seconds. A command that fails has not done the work, so it ends the benchmark.
    pub fn time(&self, line: &str) -> f64 {
        let started = Instant::now();
        let output = self.command(line).output().unwrap_or_else(|error| panic!("{line}: {error}"));
        let said = [output.stdout, output.stderr].concat();
        assert!(
            output.status.success(),
            "{line}:\n{}",
            String::from_utf8_lossy(&said[said.len().saturating_sub(2000)..])
        );
        started.elapsed().as_secs_f64()
    }

    /// Median times over several rounds, after one warm-up round. Each round runs every command once.
    pub fn race<const N: usize>(&self, rounds: usize, lines: [&str; N], before_round: impl Fn(usize)) -> [f64; N] {
        let round = |number| {
            before_round(number);
            lines.map(|line| self.time(line))
        };
        let times: Vec<_> = (0..=rounds).map(round).skip(1).collect();
        std::array::from_fn(|column| {
            let mut column: Vec<_> = times.iter().map(|round| round[column]).collect();
            column.sort_by(f64::total_cmp);
            column[column.len() / 2]
        })
    }

    /// Seconds, and the peak resident MiB of the command's own process.
    pub fn time_and_peak(&self, line: &str) -> (f64, f64) {
        let (started, mut peak) = (Instant::now(), 0.0);
        let mut child = self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("a command");
        while child.try_wait().expect("a child").is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kib =
                status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
            peak = kib.map_or(peak, |kib: f64| kib / 1024.0);
            std::thread::sleep(Duration::from_millis(2).max(started.elapsed() / 200));
        }
        assert!(child.wait().expect("a child").success(), "{line}");
        (started.elapsed().as_secs_f64(), peak)
    }
}

/// Prints a note if the tool is not installed.
pub fn is_installed(tool: &str) -> bool {
    let found = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| Path::new(&folder).join(tool).is_file());
    if !found {
        println!("  {tool:34} left out: not installed");
    }
    found
}
