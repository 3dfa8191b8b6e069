//! Compares each file that contestants get with the driver of the same name.

use crate::formats::attachments_folder;
use crate::judging::compare::{clip_spans, visible};
use crate::model::{Code, Finding, MIB, Problem, SOLUTION_PLACEHOLDER, Span, is_hidden_or_backup, substitute};
use crate::text::for_searching;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A larger file is not compared.
const MAX_BYTES: u64 = 4 * MIB;
const QUOTED_COLUMNS: usize = 60;

/// Where an attachment and a driver first differ.
struct Difference {
    /// This is `None` if either file is binary.
    line: Option<u64>,
    message: String,
}

/// A note for each attachment that has the name of a driver, and the content of none with that name.
pub fn differing(problem: &Problem) -> Vec<Finding> {
    let drivers = driver_files(problem);
    if drivers.is_empty() {
        return Vec::new();
    }
    files_below(&attachments_folder(problem))
        .iter()
        .filter_map(|attachment| compare(problem, attachment, &drivers))
        .collect()
}

fn driver_files(problem: &Problem) -> Vec<PathBuf> {
    let Some(drivers) = &problem.programs.drivers else { return Vec::new() };
    files_below(&drivers.folder).into_iter().filter(|file| drivers.has(file)).collect()
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| !is_hidden_or_backup(&entry.file_name().to_string_lossy())).flatten();
    let paths = entries.map(|entry| entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
    paths.filter(|path| path.is_file()).collect()
}

fn compare(problem: &Problem, attachment: &Path, drivers: &[PathBuf]) -> Option<Finding> {
    let namesakes = namesakes(attachment, drivers);
    if namesakes.is_empty() {
        return None;
    }
    // The note quotes the file, so a link must not lead out of the package.
    problem.paths.territory.check(&attachment.canonicalize().ok()?).ok()?;
    let attached = read(attachment)?;
    let mut differences = Vec::new();
    for driver in namesakes {
        // Polygon's drivers are copies in a scratch folder, whose path would mean nothing to the user.
        let shown = driver.strip_prefix(&problem.paths.root).ok().or(driver.is_relative().then_some(driver));
        let name = shown.or(driver.file_name().map(Path::new))?.display().to_string();
        differences.push(first_difference(&attached, &read(driver)?, &name, &problem.programs.constants)?);
    }
    let nearest = differences.into_iter().max_by_key(|difference| difference.line)?;
    Some(problem.finding(Code::AttachmentDiffers, attachment, nearest.message).at_line(nearest.line))
}

/// Several languages may have a driver of one name, so `attachments/c/grader.h` is held only against `c/grader.h`.
fn namesakes<'a>(attachment: &Path, drivers: &'a [PathBuf]) -> Vec<&'a Path> {
    let mut namesakes: Vec<_> = drivers.iter().map(PathBuf::as_path).collect();
    namesakes.retain(|driver| driver.file_name() == attachment.file_name());
    let has_same_folder =
        |driver: &&Path| driver.parent().and_then(Path::file_name) == attachment.parent().and_then(Path::file_name);
    if namesakes.iter().any(has_same_folder) {
        namesakes.retain(has_same_folder);
    }
    namesakes
}

fn read(path: &Path) -> Option<Vec<u8>> {
    path.metadata().ok().filter(|file| file.len() <= MAX_BYTES)?;
    std::fs::read(path).ok()
}

/// Line ends, and whitespace at the end of a line or of the file, make no difference.
fn first_difference(
    attachment: &[u8],
    driver: &[u8],
    driver_name: &str,
    constants: &BTreeMap<String, String>,
) -> Option<Difference> {
    let (attachment_text, driver_text) = (for_searching(attachment), for_searching(driver));
    if attachment_text.contains('\0') || driver_text.contains('\0') {
        let message = format!("differs from the driver {driver_name}");
        return (attachment != driver).then_some(Difference { line: None, message });
    }
    let mut attachment_lines = attachment_text.trim_end().lines().map(str::trim_end);
    let mut driver_lines = driver_text.trim_end().lines().map(str::trim_end);
    let mut line = 0;
    let message = loop {
        line += 1;
        match (attachment_lines.next(), driver_lines.next()) {
            (None, None) => return None,
            (None, Some(_)) => {
                line = (line - 1).max(1);
                break format!("ends here, and the driver {driver_name} goes on");
            }
            (Some(_), None) => break format!("goes on here, after the end of the driver {driver_name}"),
            (Some(own), Some(written)) if own == written => {}
            (Some(own), Some(written)) => {
                let built = with_known_constants(written, constants);
                if !is_instance(own, &built) {
                    let (own, built) = (quoted(own, &built), quoted(&built, own));
                    break format!(
                        "first differs from the driver {driver_name} here: it has {own}, and the driver {built}"
                    );
                }
            }
        }
    };
    Some(Difference { line: Some(line), message })
}

fn with_known_constants(line: &str, constants: &BTreeMap<String, String>) -> String {
    let mut filled = line.as_bytes().to_vec();
    substitute(&mut filled, constants);
    String::from_utf8_lossy(&filled).into_owned()
}

/// Whether a line is what a driver's line becomes for some submission, whatever the name of its file.
fn is_instance(line: &str, driver_line: &str) -> bool {
    match driver_line.split_once(SOLUTION_PLACEHOLDER).zip(driver_line.rsplit_once(SOLUTION_PLACEHOLDER)) {
        Some(((before, _), (_, after))) => line.starts_with(before) && line.ends_with(after),
        None => line == driver_line,
    }
}

/// A long line is clipped around the place where it departs from the other.
fn quoted(line: &str, other: &str) -> String {
    if line.is_empty() {
        return "an empty line".to_owned();
    }
    let shared = line.chars().zip(other.chars()).take_while(|(own, other)| own == other);
    let (same, rest) = line.split_at(shared.map(|(own, _)| own.len_utf8()).sum());
    let span = |text: &str, differs| Span { text: visible(text.as_bytes()), differs };
    let spans = clip_spans(&[span(same.trim_start(), false), span(rest, true)], QUOTED_COLUMNS);
    format!("`{}`", String::from_iter(spans.into_iter().map(|span| span.text)))
}
