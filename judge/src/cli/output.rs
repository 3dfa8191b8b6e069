//! Where a report goes.

use super::status::Status;
use crate::error::{Error, IoContext};
use crate::model::Report;
use crate::report;
use std::io::{self, Write};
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
    /// Fail on warnings too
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
        for (index, (path, _)) in self.files().enumerate() {
            let folder = Path::new(".").join(path.parent().unwrap_or(path));
            let fault = match () {
                () if self.files().take(index).any(|(earlier, _)| earlier == path) => {
                    "two reports cannot be written to the same place"
                }
                () if is_stdout(path) => continue,
                () if path.is_dir() => "it is a folder",
                () if !folder.is_dir() => "its folder does not exist",
                // As in `judge run --json sol.cpp`, where the file name was forgotten.
                () if is_not_a_report(path) => "it contains something other than a report; give another name, or `-`",
                () => continue,
            };
            return Err(Error::Usage(format!("cannot write a report to {}: {fault}", path.display())));
        }
        Ok(())
    }

    /// Shows and saves the report, and returns its exit status.
    pub fn deliver(&self, report: Report) -> Result<Status, Error> {
        let report = &Report { strict: self.strict || report.strict, ..report };
        if !self.files().any(|(path, _)| is_stdout(path)) {
            print(|out| report::terminal(report, out))?;
        }
        for (path, render) in self.files() {
            if is_stdout(path) {
                unless_closed(render(report, &mut io::stdout().lock()))?;
            } else {
                std::fs::File::create(path)
                    .and_then(|mut file| render(report, &mut file))
                    .context(|| format!("write {}", path.display()))?;
            }
        }
        Ok(Status::of(report))
    }
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

fn is_not_a_report(path: &Path) -> bool {
    let is_named_so = path
        .extension()
        .is_some_and(|it| ["json", "xml", "html", "htm"].iter().any(|known| it.eq_ignore_ascii_case(known)));
    let first_byte = || io::Read::bytes(io::BufReader::new(std::fs::File::open(path).ok()?)).next()?.ok();
    !is_named_so && path.is_file() && first_byte().is_some_and(|byte| !b"{<".contains(&byte))
}

/// Writes to standard output, with styles only where they are wanted.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    unless_closed(write(&mut anstream::stdout().lock()))
}

pub fn print_error(error: Error) -> Status {
    let _ = report::error(&error.to_string(), &mut anstream::stderr());
    Status::CouldNotJudge
}

/// A reader such as `head` may exit early.
fn unless_closed(written: io::Result<()>) -> Result<(), Error> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context(|| "write to standard output".into()),
    }
}
