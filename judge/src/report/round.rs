//! What `listen` and `add` print.

use super::screen::{BOLD, DIM, GREEN, PLAIN, Screen, YELLOW};
use super::wording::count;
use crate::commands::add::NewCase;
use crate::commands::listen::{Listener, Saved};
use crate::model::{show_duration, show_size};
use std::io::{self, Write};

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
    let Saved { folder, title, cases, settings, source, was_there } = match outcome {
        Ok(saved) => saved,
        Err(why) => {
            return screen.clipped(0, &[(YELLOW.bold(), "refused a request: ")], why).and_then(|()| screen.finish());
        }
    };
    let about = [
        Some(count(*cases, "case")),
        settings.time_limit.map(show_duration),
        settings.memory_limit.map(show_size),
        settings.input_file.as_ref().map(|name| format!("reads {name}")),
        settings.output_file.as_ref().map(|name| format!("writes {name}")),
        settings.interactive.map(|_| "interactive".to_owned()),
    ];
    let about = match was_there {
        true => " (already here; your files and limits are unchanged)".to_owned(),
        false => format!(" ({})", about.into_iter().flatten().collect::<Vec<_>>().join(", ")),
    };
    screen.line(0, &[(GREEN.bold(), &format!("{folder}/  ")), (BOLD, title), (DIM, &about)])?;
    let program = source.as_ref().map_or(format!("{folder}/SOURCE"), |path| path.display().to_string());
    screen.line(4, &[(PLAIN, &format!("judge run {program}"))])?;
    screen.finish()
}

pub fn added(case: &NewCase, has_answer: bool, out: &mut dyn Write) -> io::Result<()> {
    let (mut screen, input, answer) = (Screen::new(out), case.input.display(), case.answer.display());
    let text = match has_answer {
        true => format!("{input} and {answer}"),
        false => format!("{input}; it has no answer until you write {answer}, or run with --against"),
    };
    screen.prose(0, &[(GREEN.bold(), "saved ")], &text)?;
    screen.finish()
}
