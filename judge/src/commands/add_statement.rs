//! `judge add --statement`: saves a pasted statement where the other commands find it.

use super::command_line;
use super::files::{self, is_free};
use super::named::NamedProgram;
use super::session::{Session, Setup, only};
use crate::error::{Error, FileError, IoContext};
use crate::formats::{self, MAX_STATEMENT_BYTES, PASTED_STATEMENT, is_pdf};
use crate::model::{Format, StatementText, show_size};
use std::path::PathBuf;

pub struct NewStatement {
    path: PathBuf,
}

pub struct SavedStatement {
    pub path: PathBuf,
    /// Where the statement that had this name is now.
    pub earlier: Option<PathBuf>,
    /// Why it is less useful than it could be.
    pub flaw: Option<FileError>,
}

impl NewStatement {
    /// It fails before anything is pasted if the paste would not be used.
    pub fn place(setup: &Setup, program: Option<&NamedProgram>) -> Result<Self, Error> {
        // The other commands take `--statement FILE`. Here that file would count as the source that the paste is for.
        if let Some(document) = program.map(|program| &program.file).filter(|file| formats::is_document(file)) {
            let file = command_line::join([command_line::path_argument(document)]);
            return Err(Error::Usage(format!(
                "`add --statement` reads standard input; to save this file, run `judge add --statement < {file}`"
            )));
        }
        let session = Session::open(setup)?;
        let locations = session.locate(program.map(|program| program.file.clone()).as_slice())?;
        let package = session.read(only(&locations)?)?;
        if package.paths.archive.is_some() || !package.format.is_native() {
            let help = "keep it in a file of your own, and name that with --statement FILE when you run or stress";
            return Err(Error::Usage(format!("a statement cannot be added to a zip or a published package; {help}")));
        }
        let found = formats::statement_paths(&package);
        let is_pasted = |path: &&PathBuf| path.to_string_lossy().ends_with(PASTED_STATEMENT);
        let path = match found.first() {
            Some(path) if is_pasted(&path) => Some(path.clone()),
            Some(path) if is_pdf(path) && path.to_string_lossy().ends_with("statement.pdf") => {
                Some(path.with_extension("txt"))
            }
            Some(path) if !is_pdf(path) => {
                let error = FileError::new(path, "is this problem's statement already");
                return Err(error.with_help("edit it, or remove it and paste again").into());
            }
            _ if package.format == Format::Plain => package.choice.statement.new_path,
            _ => Some(package.paths.root.join(PASTED_STATEMENT)),
        };
        let unclear = "it is not clear which problem here the statement is for; name a source that has cases of its own, \
            as in `judge add a.cpp --statement`";
        let path = path.ok_or_else(|| Error::Usage(unclear.into()))?;
        Ok(Self { path: path.strip_prefix(".").unwrap_or(&path).to_owned() })
    }

    /// A statement with a flaw is saved all the same, unless `strict` is set.
    pub fn save(self, pasted: &[u8], strict: bool) -> Result<SavedStatement, Error> {
        let refuse = |why: &str| Error::Usage(format!("the statement {why}, so nothing was saved"));
        if pasted.len() as u64 > MAX_STATEMENT_BYTES {
            return Err(refuse(&format!("is larger than the limit of {}", show_size(MAX_STATEMENT_BYTES))));
        } else if pasted.starts_with(b"%PDF-") {
            return Err(Error::Usage(format!(
                "a PDF is not pasted; copy it to {}",
                self.path.with_extension("pdf").display()
            )));
        }
        let text = crate::text::decode(&self.path, pasted).map_err(|_| refuse("is not UTF-8 text"))?;
        let statement = StatementText { path: self.path, text };
        let flaw = formats::check_statement(&statement).map_err(|error| refuse(&error.message))?;
        let flaw = flaw.or_else(|| {
            let fault = FileError::new(&statement.path, "has no description of the input that can be read");
            (!formats::lists_an_input(&statement)).then(|| fault.with_help("paste the whole page, in English"))
        });
        if let Some(flaw) = flaw.as_ref().filter(|_| strict) {
            let help = flaw.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
            return Err(Error::Usage(format!("{}{help}", refuse(&flaw.message))));
        }
        let StatementText { path, text } = statement;
        let action = || format!("write {}", path.display());
        let mut earlier = None;
        if !is_free(&path) {
            let old = std::fs::read(&path).context(action)?;
            if old != text.as_bytes() {
                earlier = Some(files::back_up(&path, &old).context(action)?);
            }
        }
        files::replace(&path, text.as_bytes()).context(action)?;
        Ok(SavedStatement { path, earlier, flaw })
    }
}
