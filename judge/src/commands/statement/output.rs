//! Saves a problem set as HTML, or as the PDF that Chromium prints from that.

use super::fonts::letters_without_font;
use crate::commands::files;
use crate::error::{Error, IoContext};
use crate::exec::compile::which;
use crate::exec::process::{Cancel, Scratch};
use crate::model::{Code, Finding};
use regex::bytes::Regex;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const BROWSERS: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const PRINT_TIME: Duration = Duration::from_secs(300);
/// The last line of a file that may be replaced. Each is a comment in its format.
const HTML_MARK: &str = "<!-- Written by judge statement -->\n";
const PDF_MARK: &str = "% Written by judge statement\n";

pub struct Output<'a> {
    path: &'a Path,
    /// For a PDF.
    browser: Option<PathBuf>,
}

impl<'a> Output<'a> {
    /// Fails before any work is done if the set cannot go there.
    pub fn new(path: &'a Path) -> Result<Self, Error> {
        let refuse = |why: &str| Error::Usage(format!("cannot write {}: {why}", path.display()));
        let browser = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => None,
            Some("pdf") => Some(browser_for(path, "write HTML and print it from a browser")?),
            _ => return Err(refuse("its name must end in .html or .pdf")),
        };
        let is_own =
            |old: Vec<u8>| old.is_empty() || [HTML_MARK, PDF_MARK].iter().any(|it| old.ends_with(it.as_bytes()));
        if path.symlink_metadata().is_ok() && !(path.is_file() && fs::read(path).is_ok_and(is_own)) {
            return Err(refuse("it exists, and `judge statement` did not write it; remove it, or give another name"));
        }
        Ok(Self { path, browser })
    }

    /// A warning if this page would be printed with boxes. Only a PDF depends on this machine's fonts.
    pub fn missing_font(&self, html: &str) -> Option<Finding> {
        self.browser.as_ref().and_then(|_| missing_font(html, self.path))
    }

    pub fn write(&self, html: &str, cancel: &Cancel) -> Result<(), Error> {
        let page = format!("{html}\n{HTML_MARK}");
        let bytes = match &self.browser {
            Some(browser) => print(browser, &page, self.path, cancel)?,
            None => page.into(),
        };
        files::replace(self.path, &bytes).context(|| format!("write {}", self.path.display()))
    }
}

fn browser_for(output: &Path, alternative: &str) -> Result<PathBuf, Error> {
    let why = format!("a PDF needs Chromium or Chrome on PATH; install one, or {alternative}");
    BROWSERS
        .into_iter()
        .find_map(which)
        .ok_or_else(|| Error::Usage(format!("cannot write {}: {why}", output.display())))
}

/// A warning about `output` if this page would be printed with boxes.
pub fn missing_font(html: &str, output: &Path) -> Option<Finding> {
    let letters = Some(letters_without_font(html)).filter(|letters| !letters.is_empty())?;
    let examples: String = letters.iter().take(5).collect();
    let message = format!("shows boxes for letters such as {examples}, because no installed font has them");
    let finding = Finding::new(Code::NotRendered, "", output, message);
    Some(finding.with_help("install a font for that script, such as Noto, and print again"))
}

/// A page as a PDF that will be a part of `output`. It has no date of its own, so that an export is repeatable.
pub fn to_pdf(html: &str, output: &Path, cancel: &Cancel) -> Result<Vec<u8>, Error> {
    let pdf = print(&browser_for(output, "put a statement.pdf beside the statement")?, html, output, cancel)?;
    let date = Regex::new(r"(/(?:Creation|Mod)Date \(D:)[0-9]{14}").expect("a valid pattern");
    Ok(date.replace_all(&pdf, &b"${1}19800101000000"[..]).into_owned())
}

/// It works beside `output`, because a browser that is installed as a snap can read no temporary or hidden folder.
fn print(browser: &Path, html: &str, output: &Path, cancel: &Cancel) -> Result<Vec<u8>, Error> {
    let folder = &Path::new(".").join(output.with_file_name(""));
    let action = || format!("print with {}", browser.display());
    let scratch = fs::create_dir_all(folder).and_then(|()| Scratch::new_in(folder)).context(action)?;
    let page = scratch.path().join("set.html");
    fs::write(&page, html).context(action)?;
    let (pdf, log) = (page.with_extension("pdf"), page.with_extension("log"));
    let mut command = Command::new(browser);
    command
        .args(["--headless", "--disable-gpu", "--no-first-run", "--disable-sync", "--no-pdf-header-footer"])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ])
        // It does not start as root with its sandbox.
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .args(["--user-data-dir=profile", "--print-to-pdf=set.pdf", "set.html"])
        .current_dir(page.with_file_name(""))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(&log).context(action)?);
    let (mut child, started) = (command.spawn().context(action)?, Instant::now());
    while child.try_wait().context(action)?.is_none() {
        if cancel.is_triggered() || started.elapsed() > PRINT_TIME {
            child.kill().context(action)?;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    let printed = fs::read(&pdf).ok().filter(|bytes| bytes.trim_ascii_end().ends_with(b"%%EOF"));
    let Some(bytes) = printed else {
        let log = fs::read_to_string(log).unwrap_or_default();
        let why = log.lines().last().unwrap_or("it wrote no PDF");
        return Err(Error::Usage(format!("cannot {}: {why}; write HTML and print it from a browser", action())));
    };
    Ok([bytes.trim_ascii_end(), b"\n", PDF_MARK.as_bytes()].concat())
}
