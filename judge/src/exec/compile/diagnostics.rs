//! What a compiler printed: why a build failed, and the warnings that usually mean a bug.

use super::language::{Language, pattern};
use super::{BuildError, BuildFailure};
use crate::exec::process::{End, Folder, RunStats, Stop};
use crate::model::{Limits, show_duration, show_size};

/// Returns the compiler's message, as an error if it failed.
pub fn check(stats: &RunStats, stdout: &[u8], folder: &Folder, limits: Limits) -> Result<String, BuildFailure> {
    let output = [&stdout[..stdout.len().min(16 * 1024)], &stats.stderr].concat();
    let message = String::from_utf8_lossy(&output).trim_end().replace(&format!("{}/", folder.inside().display()), "");
    let limit = match stats.end {
        End::Exited(0) => return Ok(message),
        End::Stopped(Stop::Starved) => {
            return Err(BuildError::Unavailable("the machine is too busy to compile".into()).into());
        }
        _ if ["No space left on device", "Too many open files"].iter().any(|text| message.contains(text)) => {
            let message = format!("the compiler ran out of disk space or file descriptors:\n{message}");
            return Err(BuildError::Unavailable(message).into());
        }
        End::Stopped(Stop::Cpu | Stop::Wall) => format!("time limit of {}", show_duration(limits.time)),
        End::Stopped(Stop::Memory) => format!("memory limit of {}", show_size(limits.memory)),
        End::Stopped(Stop::Output | Stop::Disk) => format!("output limit of {}", show_size(limits.output)),
        End::Stopped(_) => "limit on processes".into(),
        end if message.is_empty() => return Err(BuildError::Rejected(format!("the compiler {end}")).into()),
        _ => return Err(BuildError::Rejected(message).into()),
    };
    Err(BuildFailure::LimitExceeded(format!("the compiler exceeded its {limit}\n{message}").trim_end().to_owned()))
}

/// Warnings could push the first error off the screen, so those in the format of GCC and Clang are left out.
pub fn errors(message: &str, language: &Language) -> String {
    if !language.has_preprocessor() || !message.contains("error") {
        return message.to_owned();
    }
    let (mut kept, mut context, mut is_warning) = (Vec::new(), Vec::new(), false);
    for line in message.lines() {
        if line.contains(": warning: ") {
            is_warning = true;
        } else if line.contains("error: ") || line.contains("undefined reference") {
            is_warning = false;
            kept.extend(context.drain(..).chain([line]));
        } else if !is_warning {
            kept.push(line);
        } else if !line.starts_with(' ') && !line.contains(": note: ") {
            // Such as `In function 'main':`, which an error may follow.
            context.push(line);
        }
    }
    let is_missing_header = message.contains("No such file or directory") || message.contains("file not found");
    let hint = format!(
        "hint: name a library's folder with -I, or for good with `flags = \"-I FOLDER\"` below `[languages.{}]` in judge.toml; \
         the compiler sees only sources and headers, such as .h and .inc",
        language.name
    );
    kept.extend(is_missing_header.then_some(hint.as_str()));
    kept.join("\n")
}

/// Each as `file:line: text`, once.
pub fn warnings(message: &str, language: &Language) -> Vec<String> {
    let Some(warning) = pattern(&language.entry.warning).filter(|_| !message.is_empty()) else { return Vec::new() };
    let mut found = Vec::new();
    for groups in warning.regex().captures_iter(message) {
        let line = groups.iter().skip(1).flatten().map(|it| it.as_str()).collect::<Vec<_>>().join(": ");
        if !found.contains(&line) {
            found.push(line);
        }
    }
    found
}
