//! Polygon packages, standard or full, as described by `problem.xml`.

mod groups;
mod programs;
mod testsets;
mod xml;

use super::guard::PathGuard;
use super::settings::parse_file_name;
use super::{Error, Settings, paths};
use crate::model::Problem;
use std::path::{Component, Path, PathBuf};
use xml::Element;

/// What every part of the loader needs to turn a path of the manifest into a file.
struct Package<'a> {
    root: PathBuf,
    manifest: &'a Element,
    guard: &'a PathGuard,
}

impl Package<'_> {
    fn path(&self, written: &str, at: &Element) -> Result<PathBuf, Error> {
        let written = written.replace('\\', "/");
        if !Path::new(&written).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(at.error(format!("`{written}` leads outside the package")));
        }
        let path = paths::join(&self.root, written);
        self.guard.check(&path)?;
        Ok(path)
    }

    fn file(&self, written: &str, at: &Element) -> Result<PathBuf, Error> {
        let missing = || at.error(format!("`{written}` is not a file of the package"));
        Some(self.path(written, at)?).filter(|path| path.is_file()).ok_or_else(missing)
    }
}

pub fn load(problem: &mut Problem, defaults: &Settings, guard: &PathGuard, scratch: &Path) -> Result<(), Error> {
    let path = paths::join(&problem.root, "problem.xml");
    guard.check(&path)?;
    let manifest = xml::read(&path)?;
    let package = Package { root: problem.root.clone(), manifest: &manifest, guard };
    problem.format = "Polygon";
    problem.data = problem.root.clone();
    problem.crlf_is_normal = true;
    problem.answers_are_optional = true;
    problem.stress_args = vec![Vec::new()];
    defaults.apply_limits(problem);

    let judging = manifest.child("judging")?;
    if judging.get("run-count").is_some_and(|count| count != "1") {
        return Err(judging.error("problems that run a solution twice (`run-count`) are not supported"));
    }
    let named_file = |key, standard| {
        let name = judging.get(key).filter(|name| *name != standard);
        name.map(parse_file_name).transpose().map_err(|why| judging.error(format!("`{key}`: {why}")))
    };
    problem.input_file = named_file("input-file", "stdin")?;
    problem.output_file = named_file("output-file", "stdout")?;
    problem.points_are_percent = judging.get("treat-points-from-checker-as-percent") == Some("true");
    programs::read(&package, scratch, problem)?;
    testsets::read(&package, judging, problem)
}
