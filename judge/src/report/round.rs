//! What `listen` and `add` print.

use super::screen::{BOLD, DIM, GREEN, PLAIN, Screen, YELLOW};
use super::wording::count;
use crate::commands::add::NewCase;
use crate::commands::add_program::AddedProgram;
use crate::commands::add_statement::SavedStatement;
use crate::commands::listen::{Again, Change, Listener, Saved};
use crate::model::{Role, show_duration, show_size};
use std::io::{self, Write};

pub const CPH_IS_LISTENING: &str = "port 27121 is in use, most likely by CPH, which will then save each problem too; \
    disable CPH to get each problem once";

pub fn warning(message: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    screen.prose(0, &[(YELLOW.bold(), "warning: ")], message)?;
    screen.finish()
}

pub fn listening(listener: &Listener, out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    screen.line(0, &[(BOLD, &format!("listening on 127.0.0.1:{}", listener.port)), (DIM, " · Ctrl-C stops")])?;
    screen.prose(
        0,
        &[],
        "Open a problem or a contest in your browser, and click the button of Competitive Companion.",
    )?;
    if listener.template.is_none() {
        screen.prose(0, &[], "With --template FILE, or `template` in judge.toml, each problem also gets a source.")?;
    }
    screen.finish()
}

pub fn received(outcome: &Result<Saved, String>, out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    screen.line(0, &[])?;
    let Saved { folder, title, cases, settings, source, repeated, again, .. } = match outcome {
        Ok(saved) => saved,
        Err(why) => {
            return screen.clipped(0, &[(YELLOW.bold(), "refused a request: ")], why).and_then(|()| screen.finish());
        }
    };
    let limits = [
        settings.time_limit.map(show_duration),
        settings.memory_limit.map(show_size),
        settings.input_file.as_ref().map(|name| format!("reads {name}")),
        settings.output_file.as_ref().map(|name| format!("writes {name}")),
        settings.interactive.map(|_| "interactive".to_owned()),
    ];
    let limits: Vec<_> = limits.into_iter().flatten().collect();
    let state = match again {
        None => format!(" ({})", [&[count(*cases, "case")][..], &limits].concat().join(", ")),
        Some(Again { changes, .. }) if changes.is_empty() => " (already here; your files are unchanged)".to_owned(),
        Some(_) => " (already here, but its samples differ)".to_owned(),
    };
    screen.line(0, &[(GREEN.bold(), &format!("{folder}/  ")), (BOLD, title), (DIM, &state)])?;
    if *repeated > 0 {
        let why = format!("{} with the input of an earlier one", count(*repeated, "sample"));
        screen.prose(4, &[(YELLOW, "left out ")], &why)?;
    }
    if let Some(Again { changes, has_other_limits }) = again {
        show_changes(&mut screen, changes)?;
        if *has_other_limits {
            screen.prose(
                4,
                &[(YELLOW, "kept ")],
                &format!("the limits of {folder}/problem.toml; the page has {}", limits.join(", ")),
            )?;
        }
    }
    let program = source.as_ref().map_or(format!("{folder}/SOURCE"), |path| path.display().to_string());
    screen.line(4, &[(PLAIN, &format!("judge run {program}"))])?;
    screen.finish()
}

fn show_changes(screen: &mut Screen, changes: &[Change]) -> io::Result<()> {
    const MAX_SHOWN: usize = 10;
    for change in changes.iter().take(MAX_SHOWN) {
        let (verb, what) = match change {
            Change::Added(file) => ("added ", file.display().to_string()),
            Change::Unlisted(inputs) => {
                let more = if inputs.len() > 1 { format!(" and {} more", inputs.len() - 1) } else { String::new() };
                ("kept ", format!("{}{more}, not among the samples; remove what is out of date", inputs[0].display()))
            }
            Change::Corrected { answer, backup } => {
                ("replaced ", format!("{}; the old answer is in {}", answer.display(), backup.display()))
            }
        };
        screen.prose(4, &[(YELLOW, verb)], &what)?;
    }
    match changes.len().saturating_sub(MAX_SHOWN) {
        0 => Ok(()),
        rest => screen.prose(4, &[], &format!("and {}", count(rest, "more change"))),
    }
}

pub fn added(case: &NewCase, has_answer: bool, out: &mut dyn Write) -> io::Result<()> {
    let (mut screen, input, answer) = (Screen::new(out), case.input.display(), case.answer.display());
    let text = match has_answer {
        true => format!("{input} and {answer}"),
        false if case.is_interactive => input.to_string(),
        false => format!("{input}; it has no answer until you write {answer}, or run with --against"),
    };
    screen.prose(0, &[(GREEN.bold(), "saved ")], &text)?;
    screen.finish()
}

pub fn added_program(added: &AddedProgram, out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    let input = added.input.as_ref().map(|input| format!(", and {} for it to read", input.display()));
    screen.prose(0, &[(GREEN.bold(), "saved ")], &format!("{}{}", added.path.display(), input.unwrap_or_default()))?;
    let state =
        if added.role == Role::Checker { "it only compares with the answer" } else { "it plays a guessing game" };
    let text = format!("write the problem's rules into it; until then {state}. `run` and `stress` use it unasked.");
    screen.prose(0, &[(BOLD, "next: ")], &text)?;
    screen.finish()
}

/// `spec` and `stress` are the commands to run next.
pub fn added_statement(saved: &SavedStatement, spec: &str, stress: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    let earlier = saved.earlier.as_ref().map(|path| format!("; the earlier one is now {}", path.display()));
    screen.prose(
        0,
        &[(GREEN.bold(), "saved ")],
        &format!("{}{}", saved.path.display(), earlier.unwrap_or_default()),
    )?;
    if let Some(flaw) = &saved.flaw {
        screen.prose(0, &[(YELLOW.bold(), "warning: ")], &flaw.to_string())?;
    }
    screen.line(0, &[(BOLD, "next: "), (PLAIN, &format!("`{stress}`, or `{spec}` to see what was read"))])?;
    screen.finish()
}
