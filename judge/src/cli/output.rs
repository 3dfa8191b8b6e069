//! Where a report goes.

use super::events;
use super::status::Status;
use crate::commands::files::Draft;
use crate::error::{Error, IoContext};
use crate::model::Report;
use crate::report::{self, StreamEvent};
use anstream::{AutoStream, ColorChoice};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

type Renderer = fn(&Report, &mut dyn Write) -> io::Result<()>;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    /// Write the results as JSON; `-` is standard output, and then nothing else is printed there
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the results as one self-contained HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Fail on warnings too, and on checks that could not be made
    #[arg(long)]
    pub strict: bool,
}

impl Outputs {
    pub fn files(&self) -> impl Iterator<Item = (&Path, Renderer)> {
        let all: [(_, Renderer); 3] =
            [(&self.json, report::json), (&self.junit, report::junit), (&self.html, report::html)];
        all.into_iter().filter_map(|(path, renderer)| Some((path.as_deref()?, renderer)))
    }

    /// Checks the report paths before judging starts, so that a typo does not waste a long run.
    pub fn check(&self) -> Result<(), Error> {
        let mut places = Vec::new();
        for (path, _) in self.files() {
            let refuse = |fault: String| Error::Usage(format!("cannot write a report to {}: {fault}", path.display()));
            if is_stdout(path) && events::are_wanted() {
                return Err(refuse("standard output has the events, and one of those has the JSON report".into()));
            }
            let place = if is_stdout(path) { path.to_owned() } else { try_to_write(path).map_err(refuse)? };
            if places.contains(&place) {
                return Err(refuse("two reports cannot be written to the same place".into()));
            }
            places.push(place);
        }
        Ok(())
    }

    /// Shows and saves the report, and returns its exit status.
    pub fn deliver(&self, report: Report) -> Result<Status, Error> {
        self.show(|out| report::terminal(&report, out))?;
        self.save(report)
    }

    /// Prints, unless a saved report goes to standard output.
    pub fn show(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        if self.files().any(|(path, _)| is_stdout(path)) { Ok(()) } else { print(write) }
    }

    pub fn save(&self, report: Report) -> Result<Status, Error> {
        let report = &Report { strict: self.strict || report.strict, ..report };
        // The command itself, or the user, may have written a file since the first check.
        self.check()?;
        for (path, render) in self.files() {
            if is_stdout(path) {
                unless_closed(render(report, &mut io::stdout().lock()))?;
            } else {
                write_file(path, |file| render(report, file)).context(|| format!("write {}", path.display()))?;
            }
        }
        events::send_final_report(report);
        Ok(Status::of(report))
    }
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

/// A device or a pipe holds nothing to lose, and cannot be replaced. Nor can a descriptor, such as `/dev/stderr`.
fn is_stream(path: &Path) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
    is_descriptor || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Where a report goes: a link is followed, even to a file that does not exist yet.
fn real_place(path: &Path) -> io::Result<PathBuf> {
    match (path.canonicalize(), path.read_link()) {
        (Err(error), _) if error.kind() != io::ErrorKind::NotFound => Err(error),
        (Err(_), Ok(target)) => real_place(&path.with_file_name("").join(target)),
        (Err(_), Err(_)) => {
            let folder = Path::new(".").join(path.with_file_name("")).canonicalize()?;
            Ok(folder.join(path.file_name().ok_or(io::ErrorKind::NotFound)?))
        }
        (real, _) => real,
    }
}

fn write_file(path: &Path, render: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    if is_stream(path) {
        return render(&mut File::create(path)?);
    }
    let (place, mut draft) = (real_place(path)?, Draft::default());
    let mut file = File::create_new(draft.add(&place)?)?;
    // A report shows secret cases, so one that was private stays private.
    if let Ok(old) = place.metadata() {
        file.set_permissions(old.permissions())?;
    }
    render(&mut file)?;
    draft.replace()
}

/// Leaves the file as it was. Returns its real path, or why a report cannot go there.
fn try_to_write(path: &Path) -> Result<PathBuf, String> {
    if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err("it is a folder".into());
    } else if is_stream(path) {
        return Ok(path.to_owned());
    }
    let mut start = Vec::new();
    let mut try_it = || {
        let place = real_place(path)?;
        if place.exists() {
            File::options().read(true).append(true).open(&place)?.take(64 * 1024).read_to_end(&mut start)?;
        }
        Draft::default().add(&place).map(|_| place)
    };
    let place = try_it().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        _ => error.to_string(),
    })?;
    // As in `judge run --json sol.cpp`, where the file name was forgotten.
    match start.trim_ascii().is_empty() || report::is_saved_report(&start) {
        true => Ok(place),
        false => Err("it contains something other than a report; give another name, or `-`".into()),
    }
}

/// Writes to standard output, with styles only where they are wanted.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    unless_closed(if events::are_wanted() { send_text(write) } else { write(&mut anstream::stdout().lock()) })
}

/// Writes to standard error, for a command whose standard output may be redirected to a file.
pub fn print_aside(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let _ = if events::are_wanted() { send_text(write) } else { write(&mut anstream::stderr()) };
}

fn send_text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let has_styles = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let mut text = AutoStream::new(Vec::new(), if has_styles { ColorChoice::AlwaysAnsi } else { ColorChoice::Never });
    write(&mut text)?;
    let text = text.into_inner();
    if !text.is_empty() {
        events::send(StreamEvent::Text { text: &String::from_utf8_lossy(&text) });
    }
    Ok(())
}

/// Writes to standard output exactly these bytes, whatever escapes they have.
pub fn print_bytes(bytes: &[u8]) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    unless_closed(out.write_all(bytes).and_then(|()| out.flush()))
}

pub fn print_error(error: Error) -> Status {
    print_aside(|out| report::error(&error.to_string(), out));
    events::send(StreamEvent::of_error(&error));
    Status::CouldNotJudge
}

/// A reader such as `head` may exit early.
fn unless_closed(written: io::Result<()>) -> Result<(), Error> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context(|| "write to standard output".into()),
    }
}
