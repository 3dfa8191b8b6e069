//! Reads the text of a problem's statements, for `formats::statement_documents`.

use crate::error::FileError;
use crate::exec::process::Cancel;
use crate::formats::{self, MAX_STATEMENT_BYTES, is_pdf};
use crate::model::{MIB, Package, StatementText, show_size};
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MAX_PDF_BYTES: u64 = 64 * MIB;
const PDF_TIME: Duration = Duration::from_secs(10);
const SAVE_AS_TEXT: &str = "save the statement's text as statement.txt";

/// What a command wants from a statement. Only one that it wants is converted from PDF, or has its faults reported.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum StatementUse {
    #[default]
    None,
    /// How to compare outputs, which a published package says for itself.
    Comparison,
    Everything,
}

/// Gives the package the texts of its statements, or of the `named` one. Returns a note on each that cannot be used.
pub fn attach(
    package: &mut Package,
    named: Option<&Path>,
    wanted: StatementUse,
    cancel: &Cancel,
) -> Result<Vec<String>, FileError> {
    let is_wanted = named.is_some()
        || wanted == StatementUse::Everything
        || (wanted == StatementUse::Comparison && package.format.is_native());
    let paths = named.map_or_else(|| formats::statement_paths(package), |path| vec![path.to_owned()]);
    let mut faults = Vec::from_iter(package.choice.statement.passed_over.clone().filter(|_| named.is_none()));
    for path in paths {
        // A PDF comes last, and is read only if there is nothing better.
        if is_pdf(&path) && !(is_wanted && package.metadata.texts.is_empty()) {
            continue;
        }
        let text = if is_pdf(&path) { text_of_pdf(&path, cancel) } else { formats::read_statement(&path) };
        let is_checked = is_wanted && package.metadata.texts.is_empty();
        let statement = text.and_then(|text| {
            let statement = StatementText { path, text };
            if is_checked {
                faults.extend(formats::check_statement(&statement)?);
            }
            Ok(statement)
        });
        match statement {
            Ok(statement) => package.metadata.texts.push(statement),
            Err(error) if named.is_some() => return Err(error),
            Err(error) => faults.push(FileError { message: format!("{}, so it is not used", error.message), ..error }),
        }
    }
    package.ignored.retain(|file| package.metadata.texts.iter().all(|statement| statement.path != file.path));
    faults.retain(|_| is_wanted);
    Ok(faults.into_iter().map(|fault| fault.shown(&package.paths).to_string()).collect())
}

fn text_of_pdf(path: &Path, cancel: &Cancel) -> Result<String, FileError> {
    let fault = |message: &str| FileError::new(path, message).with_help(SAVE_AS_TEXT);
    let metadata = path.metadata().map_err(|error| FileError::io(path, &error))?;
    if !metadata.is_file() {
        return Err(FileError::new(path, "is not a regular file"));
    } else if metadata.len() > MAX_PDF_BYTES {
        return Err(fault(&format!("is larger than the limit of {}", show_size(MAX_PDF_BYTES))));
    }
    // An absolute path cannot be taken for an option.
    let absolute = std::path::absolute(path).map_err(|error| FileError::io(path, &error))?;
    let mut command = Command::new("pdftotext");
    command.args(["-layout", "-nopgbrk", "-enc", "UTF-8"]).arg(absolute).arg("-");
    let mut child = match command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn() {
        Ok(child) => child,
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let help = format!("install Poppler (poppler-utils), or {SAVE_AS_TEXT}");
            return Err(FileError::new(path, "needs pdftotext, which is not installed").with_help(help));
        }
        Err(error) => return Err(fault(&format!("needs pdftotext, which cannot be started ({error})"))),
    };
    let output = child.stdout.take().expect("the output is piped");
    let reader = std::thread::spawn(move || {
        let mut bytes = Vec::new();
        output.take(MAX_STATEMENT_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
    });
    let started = Instant::now();
    let status = loop {
        match child.try_wait().map_err(|error| FileError::io(path, &error))? {
            Some(status) if reader.is_finished() => break status,
            _ if cancel.is_triggered() || started.elapsed() > PDF_TIME => {
                _ = child.kill().and_then(|()| child.wait());
                return Err(fault(&format!("takes pdftotext more than {} s", PDF_TIME.as_secs())));
            }
            _ => std::thread::sleep(Duration::from_millis(2)),
        }
    };
    let bytes = reader.join().expect("reading does not panic").map_err(|error| FileError::io(path, &error))?;
    if bytes.len() as u64 > MAX_STATEMENT_BYTES {
        Err(fault(&format!("has more than {} of text", show_size(MAX_STATEMENT_BYTES))))
    } else if !status.success() {
        Err(fault("is not a PDF that pdftotext can read"))
    } else if bytes.trim_ascii().is_empty() {
        Err(fault("has only pictures, and no text"))
    } else {
        Ok(crate::text::for_searching(&bytes))
    }
}
