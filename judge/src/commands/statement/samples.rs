//! The samples as contestants see them.

use crate::engine::ProblemContext;
use crate::error::{Error, FileError};
use crate::formats::markdown::{Document, SampleFile};
use crate::formats::{shown_sample, stored_interactions};
use crate::judging::case::{Content, Normalize};
use crate::judging::compare::visible;
use crate::model::{Code, Data, Finding, Limits, Problem, Sample, TestCase, show_size};
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 64 * 1024;

/// A Markdown statement, with the findings of all its checks.
pub fn document<'a, 'c>(
    problem: &'a Problem,
    cases: impl Iterator<Item = &'c TestCase>,
    path: &'a Path,
) -> Result<Document<'a>, FileError> {
    let mut document = Document::read(problem, path)?;
    let samples: Vec<_> = cases.filter(|case| case.is_sample).collect();
    let mut files = Vec::new();
    for case in samples.iter().filter(|_| problem.kind.checks_output_files()) {
        for (data, is_input) in shown_sample(problem, case).into_iter().zip([true, false]) {
            let name = format!("the {} of {}", if is_input { "input" } else { "answer" }, case.name);
            let has_alternatives = !is_input && !problem.kind.is_compared();
            files.extend(data.and_then(|it| text(&it).ok()).map(|text| SampleFile {
                name,
                text,
                is_input,
                has_alternatives,
            }));
        }
    }
    document.check_samples(samples.len().max(stored_interactions(problem).len()), &files);
    Ok(document)
}

/// A sample that cannot be shown gives a finding.
pub fn shown(
    context: &ProblemContext<'_>,
    cases: &[TestCase],
    limits: Limits,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Sample>, Error> {
    let problem = context.problem;
    if !problem.kind.checks_output_files() {
        let all = interactions(context, cases, limits, findings)?;
        findings.extend(all.iter().filter_map(|(input, lines)| unmarked_line(problem, input, lines)));
        return Ok(all.into_iter().map(|(_, lines)| Sample::Interaction(lines)).collect());
    }
    let mut samples = Vec::new();
    for case in cases.iter().filter(|case| case.is_sample) {
        match shown_sample(problem, case).map(|data| text(&data.ok_or("it has no answer")?)) {
            [Ok(input), Ok(output)] => samples.push(Sample::Files { input, output }),
            [Err(why), _] | [_, Err(why)] => findings.push(not_shown(problem, &problem.input_of(case), &why)),
        }
    }
    Ok(samples)
}

/// The package's `.interaction` files, or else what the reference and the interactor say on each sample. Each comes
/// with the path of its input.
pub fn interactions(
    context: &ProblemContext<'_>,
    cases: &[TestCase],
    limits: Limits,
    findings: &mut Vec<Finding>,
) -> Result<Vec<(PathBuf, Vec<String>)>, Error> {
    let (problem, mut all) = (context.problem, Vec::new());
    for path in stored_interactions(problem) {
        let lines = text(&Data::File(path.clone())).map(|text| text.lines().map(str::to_owned).collect());
        all.push((path.with_extension("in"), lines));
    }
    let needs_runs = all.is_empty();
    for case in cases.iter().filter(|case| case.is_sample && needs_runs) {
        all.push((problem.input_of(case), context.transcript(case, limits, MAX_BYTES as usize)?));
    }
    let mut keep = |path: PathBuf, lines: Result<_, String>| {
        Some((path.clone(), lines.map_err(|why| findings.push(not_shown(problem, &path, &why))).ok()?))
    };
    Ok(all.into_iter().filter_map(|(path, lines)| keep(path, lines)).collect())
}

/// The first line of a transcript that does not say who wrote it. The page shows it whole, as the interactor's.
fn unmarked_line(problem: &Problem, input: &Path, lines: &[String]) -> Option<Finding> {
    let is_marked = |line: &String| line.is_empty() || line.starts_with(['<', '>']) || line.trim_end() == "---";
    let line = lines.iter().position(|line| !is_marked(line))? as u64 + 1;
    let message = "has a line that starts with neither `<` nor `>`";
    let finding = problem.finding(Code::NotRendered, &input.with_extension("interaction"), message);
    Some(finding.at_line(Some(line)).with_help("start the interactor's lines with `<`, and the program's with `>`"))
}

fn not_shown(problem: &Problem, path: &Path, why: &str) -> Finding {
    let finding = problem.finding(Code::NotRendered, path, format!("is a sample that cannot be shown: {why}"));
    Finding { help: None, ..finding }
}

fn text(data: &Data) -> Result<String, String> {
    let bytes = Content::open(data, Normalize::All).and_then(|(mut content, _)| content.bytes(MAX_BYTES + 1));
    match bytes.map_err(|error| error.to_string())? {
        bytes if bytes.len() as u64 > MAX_BYTES => Err(format!("it is larger than {}", show_size(MAX_BYTES))),
        bytes => {
            let name = data.path().and_then(|path| path.file_name()).unwrap_or_default();
            crate::text::decode(name.as_ref(), &bytes).map_err(|error| error.to_string())?;
            Ok(visible(&bytes))
        }
    }
}
