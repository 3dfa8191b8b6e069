//! `judge list`: what `run` would use, and what it would not.

use super::findings;
use super::outline::group_by;
use super::screen::{BOLD, DIM, PLAIN, Screen, YELLOW, width};
use super::wording::count;
use crate::model::{
    Adjustment, AnswerUse, CheckerSpec, CompareMode, Comparison, Data, Format, GeneratedCase, LanguageLimits, Problem,
    Role, TestCase, TimeLimit, listed, show_duration, show_size,
};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

pub fn list(problems: &[&Problem], out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    for problem in problems {
        screen.gap();
        let about = format!(" ({}, {})", problem.format.title(), count(problem.cases.len(), "case"));
        screen.line(0, &[(BOLD, &problem.name), (DIM, &about)])?;
        for (title, value) in
            metadata(problem).into_iter().chain(settings(problem)).filter(|(_, value)| !value.is_empty())
        {
            screen.prose(2, &[(DIM, &format!("{title:12}"))], &value)?;
        }
        screen.gap();
        cases(&mut screen, problem)?;
        screen.gap();
        for ignored in &problem.ignored {
            let path = below(&problem.paths.data, &ignored.path);
            screen.prose(2, &[(YELLOW, "ignored ")], &format!("{path}: {}", ignored.reason))?;
        }
        findings::show(&mut screen, &problem.findings)?;
    }
    screen.finish()
}

fn metadata(problem: &Problem) -> [(&'static str, String); 6] {
    let metadata = &problem.metadata;
    let authors = metadata.credits.iter().filter(|credit| credit.role == "authors").map(|credit| &credit.name);
    let mut statements = Vec::from_iter(metadata.statements.iter().map(|statement| &statement.path));
    // In a plain folder, a statement that is there may be another problem's.
    if problem.format == Format::Plain {
        statements = metadata.texts.iter().map(|statement| &statement.path).collect();
    }
    let statements = statements.into_iter().map(|path| below(&problem.paths.root, path));
    let samples = problem.cases.iter().filter(|case| case.is_sample).map(|case| &case.name);
    [
        ("title", metadata.title().cloned().unwrap_or_default()),
        ("authors", listed(authors)),
        ("source", listed(metadata.sources.iter().map(|contest| &contest.name))),
        ("license", metadata.license.clone().unwrap_or_default()),
        ("statement", listed(statements)),
        ("samples", listed(samples)),
    ]
}

fn settings(problem: &Problem) -> Vec<(&'static str, String)> {
    let time = match problem.time_limit {
        TimeLimit::Fixed(time) => show_duration(time),
        TimeLimit::Derived { .. } => "time derived from the submissions".to_owned(),
    };
    let limits =
        format!("{time}, {} of memory, {} of output", show_size(problem.memory_limit), show_size(problem.output_limit));
    let describe = |checker: &CheckerSpec| {
        format!("{} ({} protocol)", checker.source.name, format!("{:?}", checker.protocol).to_lowercase())
    };
    let mut settings = vec![("data", problem.paths.data.display().to_string()), ("limits", limits)];
    settings.extend(problem.language_limits.iter().map(|limits| ("", language_limits(limits))));
    settings.extend(problem.kind.interactor().map(|interactor| ("interactor", describe(interactor))));
    settings.extend(problem.kind.checkers().iter().map(|checker| ("checker", describe(checker))));
    if problem.kind.is_compared() {
        let rules = group_by(&problem.cases, |case| comparison(&case.settings.comparison));
        settings.extend(rules.iter().map(|cases| {
            let scope = format!(" ({}, from {})", count(cases.len(), "case"), cases[0].name);
            ("comparison", comparison(&cases[0].settings.comparison) + if rules.len() > 1 { &scope } else { "" })
        }));
    }
    settings.extend(problem.kind.max_passes().map(|passes| ("passes", format!("at most {passes}"))));
    settings.extend(problem.io.input.clone().map(|name| ("input file", name)));
    settings.extend(problem.io.output.clone().map(|name| ("output file", name)));
    let reference_title = if has_brute_force(problem) { "brute force" } else { "reference" };
    settings.extend(problem.programs.reference.iter().map(|source| (reference_title, source.name.clone())));
    settings.extend(problem.programs.validators.iter().map(|validator| ("validator", validator.source.name.clone())));
    settings.extend(problem.programs.spec.iter().map(|spec| ("spec", spec.source.name.clone())));
    let recipes = problem.generated.iter().filter_map(GeneratedCase::recipe).chain(&problem.programs.stress);
    let generators =
        recipes.filter(|it| it.from_spec.is_none()).map(|it| &it.generator).chain(&problem.programs.generator);
    settings.push(("generator", listed(generators.map(|source| &source.name).collect::<BTreeSet<_>>())));
    settings.extend(
        Some(problem.programs.submissions.len()).filter(|&all| all > 0).map(|all| ("submissions", all.to_string())),
    );

    settings
}

/// Only `stress` uses one that is beside the source.
fn has_brute_force(problem: &Problem) -> bool {
    problem.programs.found.contains(&Role::Trusted)
}

fn language_limits(limits: &LanguageLimits) -> String {
    let show = |limit: Adjustment, extra: String| match limit.factor {
        None => extra,
        Some(factor) if limit.extra == 0.0 => format!("{factor}x"),
        Some(factor) => format!("{factor}x + {extra}"),
    };
    let time = limits.time.map(|it| show(it, show_duration(Duration::from_secs_f64(it.extra))) + " of time");
    let memory = limits.memory.map(|it| show(it, show_size(it.extra as u64)) + " of memory");
    format!("{}: {}", limits.language, Vec::from_iter(time.into_iter().chain(memory)).join(", "))
}

fn comparison(rule: &Comparison) -> String {
    let mode = match rule.mode {
        CompareMode::Tokens => "tokens",
        CompareMode::Lines => "lines",
        CompareMode::Exact => "exact",
        CompareMode::WholeLines => "lines, with their spaces",
        CompareMode::TokensByLine | CompareMode::WhiteDiff => "tokens, line by line",
    };
    let options = [
        rule.ignore_case.then(|| ", ignoring case".to_owned()),
        rule.abs_tolerance.map(|most| format!(", absolute tolerance {most:e}")),
        rule.rel_tolerance.map(|most| format!(", relative tolerance {most:e}")),
        rule.exact_integers.then(|| ", integers exactly".to_owned()),
        rule.several_answers.then(|| ", and a difference is not checked".to_owned()),
    ];
    mode.to_owned() + &options.into_iter().flatten().collect::<String>()
}

fn cases(screen: &mut Screen, problem: &Problem) -> io::Result<()> {
    let origin = |data: &Data| match data {
        Data::File(path) => below(&problem.paths.data, path),
        Data::Bytes(bytes) => format!("({})", count(bytes.len(), "byte")),
        Data::Generated(recipe) => {
            format!("(from {})", recipe.command())
        }
    };
    let no_answer = match &problem.programs.reference {
        _ if problem.kind.answer_use() == AnswerUse::NotComputed => (DIM, "(no answer)"),
        Some(_) if !has_brute_force(problem) => (DIM, "(from the reference)"),
        _ => (YELLOW, "(no answer)"),
    };
    // Never clip names here, because users pass them to `-t`. On a narrow terminal, paths show `*` for the name.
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
