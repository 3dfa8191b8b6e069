//! One short hint, based on how a program ended. A wrong hint is worse than none.

use super::Content;
use super::measurement::Usage;
use crate::exec::compile::Program;
use crate::exec::process::{End, RunStats};
use crate::judging::compare::first_lookalike;
use crate::model::{Hint, Limits, MIB, Verdict, show_size};
use std::io::{self, Read};

const STACK_OVERFLOW: &str = "stack overflow: the recursion is too deep, or never ends";

pub fn of_end(verdict: Verdict, stats: &RunStats, limits: Limits) -> Option<String> {
    let stderr = String::from_utf8_lossy(&stats.stderr);
    let mentions = |texts: &[&str]| texts.iter().any(|text| stderr.contains(text));
    let hint = match (verdict, stats.end) {
        (Verdict::MemoryLimit, _) if stats.stack > limits.memory / 2 => {
            return Some(format!(
                "{STACK_OVERFLOW}, or a local array is huge; the stack grew to {}",
                show_size(stats.stack)
            ));
        }
        (Verdict::RuntimeError, _) if mentions(&["Sanitizer", ": runtime error: "]) => return None,
        (Verdict::RuntimeError, _) if mentions(&["RecursionError"]) => {
            "stack overflow: the recursion never ends, or needs a higher sys.setrecursionlimit"
        }
        (Verdict::RuntimeError, _)
            if mentions(&["StackOverflow", "Maximum call stack size", "overflowed its stack", "stack overflow"]) =>
        {
            STACK_OVERFLOW
        }
        (Verdict::RuntimeError, _) if mentions(&["FileNotFound", "NoSuchFileException", "ENOENT: no such file"]) => {
            "it opens a file, but starts in an empty folder; if the problem has named files, \
             give --input-file and --output-file, or set `input_file` and `output_file`"
        }
        (Verdict::RuntimeError, _) if mentions(&["ModuleNotFoundError"]) => {
            "a module must be beside the source, where a link to your library will do, and a package's submission gets none; \
             what `pip --user` installs is hidden, so use a virtual environment for that"
        }
        (Verdict::RuntimeError, End::Signaled(signal)) => match signal {
            libc::SIGSEGV | libc::SIGBUS => {
                "an invalid memory access, such as an index out of bounds or a null pointer"
            }
            libc::SIGFPE => "an integer division or remainder by zero, or one that overflows",
            libc::SIGABRT => "it aborted: a failed assertion, an uncaught exception or heap corruption",
            libc::SIGILL | libc::SIGTRAP => {
                "an illegal instruction: undefined behaviour such as a missing return, or a target pragma that this processor lacks"
            }
            libc::SIGKILL => "it was killed, but not by the judge; the machine may be out of memory",
            _ => return None,
        },

        _ => return None,
    };
    Some(hint.to_owned())
}

/// For a program that uses files in place of its standard streams. `left` has the names in its working folder.
pub fn named_files(program: &Program, left: &[String], ignored_input: bool) -> Option<Hint> {
    let (inputs, outputs) = ([".in", ".inp", "input.txt", "in.txt"], [".out", ".ans", "output.txt", "out.txt"]);
    let is_like = |name: &str, ends: [&str; 4]| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
            && !name.starts_with('.')
            && ends.iter().any(|end| name.to_lowercase().ends_with(end))
    };
    let source = program.source_text();
    let literal = |ends| source.split(['"', '\'']).find(|name| is_like(name, ends) && program.uses_literal(name));
    let output = left.iter().map(String::as_str).find(|name| is_like(name, outputs));
    // As in `freopen((name + ".in").c_str(), ...)`.
    let like_output = || {
        let extension = [".in", ".inp", ".INP"].into_iter().find(|end| source.contains(&format!("\"{end}\"")))?;
        Some(format!("{}{extension}", output?.rsplit_once('.')?.0))
    };
    let input = ignored_input.then(|| like_output().or_else(|| literal(inputs).map(str::to_owned))).flatten();
    // It may have stopped at the missing input.
    let output = output.or_else(|| input.as_ref().and_then(|_| literal(outputs)));
    let keys = [("input_file", input.as_deref()), ("output_file", output)];
    let lines = Vec::from_iter(keys.into_iter().filter_map(|(key, name)| Some(format!("{key} = \"{}\"", name?))));
    let (what, flags) = match (input, output) {
        (Some(input), Some(output)) => {
            (format!("uses the files {input} and {output}"), format!("--input-file {input} --output-file {output}"))
        }
        (Some(input), None) => (format!("seems to read the file {input}"), format!("--input-file {input}")),
        (None, Some(output)) => (format!("writes the file {output}"), format!("--output-file {output}")),
        (None, None) => return None,
    };
    let text =
        format!("it {what}; if the problem asks for that, add {flags}, and otherwise use standard input and output");
    Some(Hint::with_lines(text, lines))
}

/// For a timeout of a program that spent its time on writing to standard error.
pub fn debug_output(stats: &RunStats) -> Option<String> {
    // A program that flushes small pieces spends its time in the kernel. Any other has to write this much for it to matter.
    const MIN_BYTES_PER_SECOND: f64 = 5e6;
    const MIN_SHARE_IN_KERNEL: f64 = 0.15;
    let is_costly = stats.stderr_size as f64 >= MIN_BYTES_PER_SECOND * stats.cpu.as_secs_f64()
        || stats.kernel_cpu >= stats.cpu.mul_f64(MIN_SHARE_IN_KERNEL);
    (is_costly && stats.writing_stderr > stats.cpu / 2).then(|| {
        let size = show_size(stats.stderr_size);
        format!("most of that time it was writing debug output, {size} to standard error, which is slow; remove that and try again")
    })
}

/// For a case's file with a character that only looks plain. `subject` names the file.
pub fn pasted_text(subject: &str, file: &mut Content) -> io::Result<Option<String>> {
    // Nobody copies more than this from a web page.
    const MAX_BYTES: u64 = 2 * MIB;
    if file.size()? >= MAX_BYTES {
        return Ok(None);
    }
    let mut text = Vec::new();
    file.start()?.read_to_end(&mut text)?;
    Ok(first_lookalike(&text).map(|found| format!("{subject} has {found}, which a web page may have left there")))
}

pub fn near_limit(usage: &Usage, limits: Limits) -> Option<String> {
    let shares = [
        ("time", usage.cpu.div_duration_f64(limits.time)),
        ("memory", usage.memory as f64 / limits.memory as f64),
        ("output", usage.output_size as f64 / limits.output as f64),
    ];
    let (limit, share) = shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (share > 0.8).then(|| format!("used {:.0}% of the {limit} limit", share * 100.0))
}

/// The cause in a sanitizer's report, and its first location that is in one of the `sources`.
pub fn sanitizer(stderr: &str, sources: &[String]) -> Option<String> {
    let (report, cause) = if let Some(at) = stderr.find(": runtime error: ") {
        let report = &stderr[stderr[..at].rfind('\n').map_or(0, |end| end + 1)..];
        // Go words its own panics as the sanitizer does.
        if report.starts_with("panic: ") {
            return None;
        }
        (report, report.lines().next()?.split_once(": runtime error: ")?.1.to_owned())
    } else {
        let (before, report) = stderr.split_once("ERROR: AddressSanitizer: ")?;
        let cause = match report.split([' ', '\n', ':']).next()? {
            "ABRT" if before.contains("< this->size()") => "index out of bounds of a container",
            "ABRT" if before.contains("!this->empty()") || before.contains("!empty()") => {
                "element taken from an empty container"
            }
            "ABRT" if before.contains("terminate called") => "uncaught exception thrown",
            "ABRT" if before.contains("Assertion") => "failed assertion",
            "ABRT" => "abort",
            "SEGV" => "invalid memory access",
            "FPE" => "arithmetic error",
            "ILL" => "illegal instruction",
            "attempting" => "invalid or repeated free",
            kind => kind,
        };
        (report, cause.replace('-', " "))
    };
    let place = report.lines().find_map(|line| {
        sources.iter().find_map(|name| {
            let (before, after) = line.split_once(&format!("{name}:"))?;
            let number: String = after.chars().take_while(char::is_ascii_digit).collect();
            let is_whole_name = before.is_empty() || before.ends_with(['/', ' ']);
            (is_whole_name && !number.is_empty()).then(|| format!(" at {name}:{number}"))
        })
    });
    let (cause, detail) = cause
        .split_once(" for type ")
        .map_or((&cause[..], String::new()), |(cause, of)| (cause, format!(" (type {of})")));
    Some(format!("with sanitizers: {cause}{}{detail}", place.unwrap_or_default()))
}
