//! `--events`: standard output becomes a stream of JSON events, one on each line, for an editor.

use crate::model::{Event, Report};
use crate::report::{self, Knowledge, ProgressState, ShownCase, StreamEvent, Summary};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::collections::HashMap;
use std::io;
use std::sync::{Mutex, OnceLock};

/// Progress is sent no more often than this, since a search changes it thousands of times a second.
const PROGRESS_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

/// There is one standard output, so there is one stream.
static STREAM: OnceLock<Mutex<Stream>> = OnceLock::new();

#[derive(Default)]
struct Stream {
    progress: ProgressState,
    sent_progress: ProgressState,
    /// By the names of the problem, the program and the case.
    sent_cases: HashMap<[String; 3], Knowledge>,
    has_ended: bool,
}

pub fn start() {
    STREAM.get_or_init(Mutex::default);
    send(StreamEvent::start());
    let _ = std::thread::Builder::new().spawn(attend_to_reader);
}

pub fn are_wanted() -> bool {
    STREAM.get().is_some()
}

/// Like the functions below, this does nothing without `--events`.
pub fn send(event: StreamEvent<'_>) {
    with_stream(|stream| stream.send(&event));
}

pub fn observe(event: Event) {
    with_stream(|stream| match event {
        Event::Planned(steps) => stream.progress.total += steps,
        Event::Finished { failed } => {
            stream.progress.done += 1;
            stream.progress.failed += u64::from(failed);
        }
        Event::Status(status) => stream.progress.status = status,
        Event::Loaded(list) => stream.send(&StreamEvent::Cases(&list)),
        Event::Judged { problem, program, result } => {
            stream.send_case(&ShownCase::before_grading(&problem, &program, &result));
        }
        Event::Diagnosed { program, diagnostics } => {
            stream.send(&StreamEvent::Diagnostics { program: &program, diagnostics: &diagnostics });
        }
    });
}

/// Sends the findings of a report, and those of its cases that are news. The command may still be working.
pub fn send_results(report: &Report) {
    with_stream(|stream| {
        ShownCase::all_of(report).for_each(|case| stream.send_case(&case));
        StreamEvent::of_findings(report).for_each(|findings| stream.send(&findings));
    });
}

pub fn send_final_report(report: &Report) {
    send_results(report);
    with_stream(|stream| {
        stream.send_progress();
        Summary::all_of(report).iter().for_each(|summary| stream.send(&StreamEvent::Summary(summary)));
        stream.send(&StreamEvent::Report { report });
    });
}

/// Under `--watch`, the work starts anew.
pub fn start_again() {
    with_stream(|stream| {
        *stream = Stream::default();
        stream.send(&StreamEvent::Again);
    });
}

pub fn end(status: u8) {
    with_stream(|stream| {
        stream.send(&StreamEvent::End { status });
        stream.has_ended = true;
    });
}

fn with_stream(action: impl FnOnce(&mut Stream)) {
    if let Some(stream) = STREAM.get() {
        action(&mut stream.lock().unwrap());
    }
}

/// Sends the progress at intervals, and interrupts the command once nobody reads. An editor that is killed cannot do that.
fn attend_to_reader() {
    let stdout = io::stdout();
    loop {
        // With no events asked for, `poll` reports only that the other end is closed.
        if poll(&mut [PollFd::new(&stdout, PollFlags::empty())], Some(&PROGRESS_INTERVAL)) == Ok(1) {
            let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTERM);
            return;
        }
        with_stream(Stream::send_progress);
    }
}

impl Stream {
    fn send(&self, event: &StreamEvent<'_>) {
        if !self.has_ended {
            // A reader that has gone is noticed by `attend_to_reader`.
            let _ = report::json_line(event, &mut io::stdout().lock());
        }
    }

    fn send_progress(&mut self) {
        if self.progress != self.sent_progress {
            self.send(&StreamEvent::Progress(&self.progress));
            self.sent_progress = self.progress.clone();
        }
    }

    fn send_case(&mut self, case: &ShownCase) {
        let (key, knowledge) = ([&case.problem, &case.program, &case.name].map(String::clone), case.knowledge());
        if self.sent_cases.get(&key).is_none_or(|earlier| knowledge.adds_to(earlier)) {
            self.send(&StreamEvent::Case(case));
            self.sent_cases.insert(key, knowledge);
        }
    }
}
