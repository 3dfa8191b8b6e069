//! `judge list`: what `run` would use, and what it would not.

use super::findings;
use super::outline::group_by;
use super::screen::{BOLD, DIM, PLAIN, Screen, YELLOW, width};
use super::wording::count;
use crate::model::{CheckerSpec, CompareMode, Comparison, Data, Problem, TestCase, show_duration, show_size};
use std::io::{self, Write};
use std::path::Path;

pub fn list(problems: &[Problem], out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    for problem in problems {
        screen.gap();
        let about = format!(" ({}, {})", problem.format, count(problem.cases.len(), "case"));
        screen.line(0, &[(BOLD, &problem.name), (DIM, &about)])?;
        for (title, value) in settings(problem) {
            screen.prose(2, &[(DIM, &format!("{title:12}"))], &value)?;
        }
        screen.gap();
        cases(&mut screen, problem)?;
        screen.gap();
        for ignored in &problem.ignored {
            let path = below(&problem.data, &ignored.path);
            screen.prose(2, &[(YELLOW, "ignored ")], &format!("{path}: {}", ignored.reason))?;
        }
        findings::show(&mut screen, &problem.findings)?;
    }
    screen.finish()
}

fn settings(problem: &Problem) -> Vec<(&'static str, String)> {
    let limits = problem.limits;
    let time =
        if problem.timing.derive { "time derived from the submissions".to_owned() } else { show_duration(limits.time) };
    let limits = format!("{time}, {} of memory, {} of output", show_size(limits.memory), show_size(limits.output));
    let arbiter = |arbiter: &CheckerSpec| {
        format!("{} ({} protocol)", arbiter.source.name, format!("{:?}", arbiter.protocol).to_lowercase())
    };
    let mut settings = vec![("data", problem.data.display().to_string()), ("limits", limits)];
    settings.extend(problem.interactor.iter().map(|interactor| ("interactor", arbiter(interactor))));
    settings.extend(problem.checkers.iter().map(|checker| ("checker", arbiter(checker))));
    if problem.interactor.is_none() && problem.checkers.is_empty() {
        let rules = group_by(&problem.cases, |case| comparison(&case.settings.comparison));
        settings.extend(rules.iter().map(|cases| {
            let scope = format!(" ({}, from {})", count(cases.len(), "case"), cases[0].name);
            ("comparison", comparison(&cases[0].settings.comparison) + if rules.len() > 1 { &scope } else { "" })
        }));
    }
    settings.extend(problem.passes.map(|passes| ("passes", format!("at most {passes}"))));
    settings.extend(problem.input_file.clone().map(|name| ("input file", name)));
    settings.extend(problem.output_file.clone().map(|name| ("output file", name)));
    settings.extend(problem.reference.iter().map(|source| ("reference", source.name.clone())));
    settings.extend(problem.validators.iter().map(|validator| ("validator", validator.source.name.clone())));
    settings.extend(problem.generator.iter().map(|source| ("generator", source.name.clone())));
    settings.extend(Some(problem.submissions.len()).filter(|&all| all > 0).map(|all| ("submissions", all.to_string())));
    settings.retain(|(_, value)| !value.is_empty());
    settings
}

fn comparison(rule: &Comparison) -> String {
    let mode = match rule.mode {
        CompareMode::Tokens => "tokens",
        CompareMode::Lines => "lines",
        CompareMode::Exact => "exact",
    };
    let options = [
        rule.ignore_case.then(|| ", ignoring case".to_owned()),
        rule.abs_tolerance.map(|most| format!(", absolute tolerance {most:e}")),
        rule.rel_tolerance.map(|most| format!(", relative tolerance {most:e}")),
    ];
    mode.to_owned() + &options.into_iter().flatten().collect::<String>()
}

fn cases(screen: &mut Screen, problem: &Problem) -> io::Result<()> {
    let origin = |data: &Data| match data {
        Data::File(path) => below(&problem.data, path),
        Data::Bytes(bytes) => format!("({})", count(bytes.len(), "byte")),
        Data::Generated(recipe) => {
            format!("(from {})", format!("{} {}", recipe.generator.name, recipe.args.join(" ")).trim())
        }
    };
    let no_answer = match &problem.reference {
        _ if problem.interactor.is_some() => (DIM, "(no answer)"),
        Some(_) => (DIM, "(from the reference)"),
        None => (YELLOW, "(no answer)"),
    };
    // Names are never clipped here, because they are what `-t` takes. On a narrow terminal, paths do not repeat them.
    let longest = problem.cases.iter().map(|case| width(&case.name)).max().unwrap_or(0);
    let narrow = screen.wraps && 3 * longest + 16 > screen.width;
    let file =
        |case: &TestCase, data: &Data| if narrow { origin(data).replacen(&case.name, "*", 1) } else { origin(data) };
    let inputs: Vec<_> = problem.cases.iter().map(|case| file(case, &case.input)).collect();
    let most = screen.width * 3 / 5;
    let input_columns = inputs.iter().map(|input| width(input)).max().unwrap_or(0);
    let padded =
        |text: &str, columns: usize| text.to_owned() + &" ".repeat(columns.min(most).saturating_sub(width(text)) + 2);
    for (case, input) in problem.cases.iter().zip(&inputs) {
        let answer = case.answer.as_ref().map(|answer| file(case, answer));
        let answer = answer.as_deref().map_or(no_answer, |answer| (DIM, answer));
        screen.line(2, &[(PLAIN, &padded(&case.name, longest)), (DIM, &padded(input, input_columns)), answer])?;
    }
    Ok(())
}

fn below(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).display().to_string()
}
