//! The `header` and the `logo` of `contest.yaml`, which every printed page has.

use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::markdown::{data_url, image_type};
use crate::formats::paths;
use crate::formats::placeholder::Placeholder;
use crate::formats::problem_list::CONTEST;
use crate::formats::yaml::{self, Node};
use crate::model::{Code, Finding, Letterhead, MIB, Severity, nearest, show_size};
use std::collections::BTreeMap;
use std::path::Path;

/// This many wide letters still fit in the page's margin, in three rows.
const MAX_HEADER_CHARACTERS: usize = 100;
/// The style sheet holds the logo in a variable, and Chromium drops one of 2 MiB.
const MAX_LOGO_BYTES: u64 = MIB;

/// `folder` holds the contest's files. `findings` gets a note for each key that looks like a slip for one of these.
pub fn read_letterhead(folder: &Path, findings: &mut Vec<Finding>) -> Result<Letterhead, FileError> {
    let contest = yaml::read(&paths::join(folder, CONTEST), &BTreeMap::new())?;
    findings.extend(contest.entries()?.filter_map(misspelled_key));
    // In the Contest API, `logo` is a list of references to files on a server. That is meant for other tools.
    let is_for_api = |node: &Node| node.is_list() && node.items().iter().all(Node::is_map);
    let is_blank = |node: &Node| node.text().is_ok_and(str::is_empty);
    let logo = contest.get("logo").filter(|node| !is_for_api(node) && !is_blank(node));
    Ok(Letterhead {
        header: contest.get("header").map(read_header).transpose()?.filter(|header| !header.is_empty()),
        logo: logo.map(|node| read_logo(node, folder)).transpose()?,
    })
}

/// This is only a note, because other tools keep keys of their own in the file.
fn misspelled_key(entry: &Node) -> Option<Finding> {
    let meant = nearest(&entry.key, &["header", "logo"]).filter(|meant| **meant != *entry.key)?;
    let error = entry.error(format!("the key `{}` has no effect on the page", entry.key));
    let finding = error.with_help(format!("did you mean `{meant}`?")).finding(Code::UnknownKey, "");
    Some(finding.with_severity(Severity::Note))
}

fn read_header(node: &Node) -> Result<String, FileError> {
    let how_to_write = "write one line in quotes, as in `header: \"Winter Cup: day 1\"`";
    let header = node.text().map_err(|error| error.with_help(how_to_write))?.trim();
    if header.contains(char::is_control) {
        return Err(node.error("`header` has a line break or a control character").with_help(how_to_write));
    }
    let length = header.chars().count();
    if length > MAX_HEADER_CHARACTERS {
        let error = node.error(format!("`header` has {length} characters"));
        return Err(error.with_help(format!("shorten it to {MAX_HEADER_CHARACTERS}")));
    }
    Ok(header.to_owned())
}

/// Returns the image as a `data:` address.
fn read_logo(node: &Node, folder: &Path) -> Result<String, FileError> {
    let how_to_name = "put the image beside this file, and name it as in `logo: logo.png`";
    let written = node.text().map_err(|error| error.with_help(how_to_name))?;
    let fault = |why: &str, help: &str| node.error(format!("the logo `{written}` {why}")).with_help(help);
    if written.contains("://") {
        return Err(fault("is not a file, and a problem set must work without a network", how_to_name));
    }
    let path = paths::join(folder, written);
    if PathGuard::around(folder, &[]).check(&path).is_err() {
        return Err(fault("is hidden or outside the contest", how_to_name));
    }
    let file =
        path.metadata().ok().filter(|file| file.is_file()).ok_or_else(|| fault("does not exist", how_to_name))?;
    let kind = image_type(&path).map_err(|why| fault(why, "convert it to one of these"))?;
    if file.len() > MAX_LOGO_BYTES {
        let why = format!("is larger than the limit of {}", show_size(MAX_LOGO_BYTES));
        return Err(fault(&why, "scale it down; 1000 pixels across are enough for print"));
    }
    if let Some(placeholder) = Placeholder::at(&path) {
        return Err(placeholder.error(&path));
    }
    let bytes = std::fs::read(&path).map_err(|error| fault(&format!("cannot be read: {error}"), how_to_name))?;
    if !is_image(kind, &bytes) {
        return Err(fault("is not the kind of image that its name says", "save it again from an image editor"));
    }
    Ok(data_url(kind, &bytes))
}

/// A browser leaves a blank where it cannot decode a background, and says nothing.
fn is_image(kind: &str, bytes: &[u8]) -> bool {
    if kind == "svg+xml" {
        return crate::text::for_searching(bytes).contains("http://www.w3.org/2000/svg");
    }
    // It tells the other kinds apart by their content, whatever their names are.
    let signatures: [&[u8]; 4] = [b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF"];
    signatures.iter().any(|signature| bytes.starts_with(signature))
}
