//! The progress bar.

use super::screen::safe;
use crate::model::Event;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const REDRAW: Duration = Duration::from_millis(100);

/// Draws on standard error, and only if that is a terminal. Dropping it clears the bar.
pub struct Progress(Option<Mutex<Option<Bar>>>);

struct Bar {
    bar: ProgressBar,
    failed: u64,
}

impl Progress {
    pub fn new() -> Self {
        Self(io::stderr().is_terminal().then(Mutex::default))
    }

    pub fn observe(&self, event: Event) {
        let Some(state) = &self.0 else { return };
        let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
        let Bar { bar, failed } = state.get_or_insert_with(Bar::start);
        match event {
            Event::Planned(steps) => {
                bar.set_length(bar.length().unwrap_or(0) + steps);
                bar.set_style(style("{bar:24} {pos}/{len}{prefix} {wide_msg}"));
            }
            Event::Finished { failed: false } => bar.inc(1),
            Event::Finished { failed: true } => {
                *failed += 1;
                bar.set_prefix(format!(", {failed} failed"));
                bar.inc(1);
            }
            Event::Status(status) => bar.set_message(safe(&status)),
            Event::Loaded(_) | Event::Judged { .. } | Event::Diagnosed { .. } => {}
        }
    }

    /// Removes the bar until the next event.
    pub fn clear(&self) {
        self.0.iter().for_each(|state| *state.lock().unwrap_or_else(PoisonError::into_inner) = None);
    }

    /// Hides the bar while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        let Some(state) = &self.0 else { return print() };
        match &*state.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(Bar { bar, .. }) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Bar {
    fn start() -> Self {
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr_with_hz(10));
        bar.set_style(style("{spinner} {wide_msg}"));
        bar.enable_steady_tick(REDRAW);
        Self { bar, failed: 0 }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are well formed").progress_chars("━╸─")
}
