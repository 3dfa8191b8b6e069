//! Polygon packages, standard or full, as described by `problem.xml`.

mod groups;
mod manifest;
mod programs;
mod schema;
mod testsets;
mod tool_tests;
pub(super) mod xml;

use super::guard::PathGuard;
use super::paths;
use super::settings::parse_file_name;
use crate::error::FileError;
use crate::model::{Conventions, Format, Package};
use manifest::Manifest;
use std::path::{Path, PathBuf};
use xml::Element;

/// `problem.xml` has a line for each test.
const MAX_BYTES: u64 = 16 * paths::MANIFEST_SIZE;

pub fn read(package: &mut Package, guard: &PathGuard, scratch: &Path) -> Result<Vec<PathBuf>, FileError> {
    let root = package.paths.root.clone();
    let path = paths::join(&root, "problem.xml");
    guard.check(&path)?;
    let text = paths::read_text(&path, MAX_BYTES)?;
    let document = xml::parse(&text, &path)?;
    let manifest = Manifest { root: root.clone(), xml: Element::root(&document, &path), guard };
    package.format = Format::Polygon;
    package.conventions = Conventions { crlf_is_normal: true, answers_are_optional: true, ..Conventions::default() };
    package.paths.data = root;
    package.metadata = manifest.metadata();

    let judging = manifest.xml.child("judging")?;
    schema::check(manifest.xml, package);
    if judging.get("run-count").is_some_and(|count| count != "1") {
        return Err(judging.error("problems that run a solution twice (`run-count`) are not supported"));
    }
    let named_file = |key, standard| {
        let name = judging.get(key).filter(|name| *name != standard);
        name.map(parse_file_name).transpose().map_err(|why| judging.error(format!("`{key}`: {why}")))
    };
    package.io.input = named_file("input-file", "stdin")?;
    package.io.output = named_file("output-file", "stdout")?;
    package.scoring.points_are_percent = judging.get("treat-points-from-checker-as-percent") == Some("true");
    programs::read(&manifest, scratch, package)?;
    testsets::read(&manifest, judging, package)?;
    tool_tests::read(&manifest, package)?;
    let declared = manifest.xml.descendants().filter_map(|element| manifest.path(element.get("path")?, element).ok());
    Ok(declared.chain([path.clone()]).collect())
}
