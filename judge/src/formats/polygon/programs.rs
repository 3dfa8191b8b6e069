//! The checker, interactor, validators, generators and tagged solutions.

use super::manifest::Manifest;
use super::xml::Element;
use crate::error::FileError;
use crate::formats::labels::{self, LabelScope};
use crate::formats::{paths, submissions};
use crate::model::Verdict::{Accepted, JudgeError, MemoryLimit, RuntimeError, TimeLimit};
use crate::model::{
    CheckerSpec, Code, DriverKind, Drivers, Expectation, Imports, Kind, Package, Protocol, Requirement, ScoreRule,
    Source, Submission, Validator,
};
use std::fs;
use std::path::Path;

pub fn read(manifest: &Manifest, scratch: &Path, package: &mut Package) -> Result<(), FileError> {
    let checker = |path| {
        let source = manifest.xml.find(path).map(|element| tool(manifest, element)).transpose()?;
        Ok::<_, FileError>(source.map(|source| CheckerSpec { source, protocol: Protocol::Testlib }))
    };
    package.kind = Kind::new(Vec::from_iter(checker("assets/checker")?), checker("assets/interactor")?, None);
    for element in [manifest.xml.all("assets/validators/validator"), manifest.xml.all("assets/validator")].concat() {
        match tool(manifest, element) {
            Ok(source) => package.programs.validators.push(Validator { source, only_42: false }),
            Err(error) => error.warn(Code::ProgramLeftOut, package),
        }
    }
    package.programs.drivers = graders(manifest, scratch)?;
    if let Some(element) = manifest.xml.find("assets/solutions/solution/extra-tags/extra-tag") {
        element
            .error("tags for single groups are not supported, and not checked")
            .note(Code::UnsupportedFeature, package);
    }
    let mut submissions = Vec::new();
    for element in
        manifest.xml.all("assets/solutions/solution").into_iter().filter(|it| it.get("tag") != Some("do-not-run"))
    {
        match solution(manifest, element) {
            Ok(submission) => submissions.push(submission),
            Err(error) => error.warn(Code::ProgramLeftOut, package),
        }
    }
    let main = submissions.iter().find(|submission| submission.expectation.label == "main");
    package.programs.reference = main.map(|submission| submission.source.clone());
    submissions::add(package, submissions);
    Ok(())
}

fn source(manifest: &Manifest, element: Element) -> Result<Source, FileError> {
    let source = element.child("source")?;
    // The other languages are detected from the file name.
    let kind = source.get("type").unwrap_or_default();
    let language = match kind {
        "python.2" | "python.pypy2" => Some("python2"),
        kind if kind.starts_with("python.pypy3") => Some("pypy"),
        kind if kind.starts_with("cpp.") => Some("cpp"),
        _ => None,
    };
    let path = manifest.file(source.require("path")?, source)?;
    manifest.guard.check_program(&path)?;
    Ok(Source { language: language.map(str::to_owned), version: cpp_version(kind), ..Source::at(path) })
}

/// As in `cpp.g++17`, `cpp.gcc14-64-msys2-g++23` and `cpp.ms2017`.
fn cpp_version(kind: &str) -> Option<String> {
    let (_, rest) = kind.rsplit_once("++").or(kind.split_once(".ms20")).filter(|_| kind.starts_with("cpp."))?;
    ["11", "14", "17", "20", "23", "26"].into_iter().find(|version| rest.starts_with(version)).map(str::to_owned)
}

/// One of the problem's own programs, with the resource files that it may include or open.
pub fn tool(manifest: &Manifest, element: Element) -> Result<Source, FileError> {
    let mut tool = source(manifest, element)?;
    for resource in manifest.xml.all("files/resources/file") {
        let path = manifest.path(resource.require("path")?, resource)?;
        let is_for_statements = path.extension().is_some_and(|end| ["sty", "tex", "ftl"].iter().any(|it| end == *it));
        if path.is_file() && !is_for_statements && (submissions::is_header(&path) || !is_grader(resource)) {
            manifest.guard.check_program(&path)?;
            tool.resources.push(path);
        }
    }
    Ok(tool)
}

fn is_grader(resource: Element) -> bool {
    resource.all("assets/asset").iter().any(|asset| asset.get("name") == Some("solution"))
}

/// Lays out the files that are compiled with each solution in the way that `Drivers` describes.
fn graders(manifest: &Manifest, scratch: &Path) -> Result<Option<Drivers>, FileError> {
    let mut drivers = None;
    for resource in manifest.xml.all("files/resources/file").into_iter().filter(|resource| is_grader(*resource)) {
        let file = manifest.file(resource.require("path")?, resource)?;
        manifest.guard.check_program(&file)?;
        let folder = scratch.join("graders");
        for kind in resource.get("for-types").unwrap_or("cpp").split([';', ',']) {
            let language = match kind.trim().split(|c: char| !c.is_ascii_lowercase()).next().unwrap_or_default() {
                "python" => "python3",
                "" => "default",
                other => other,
            };
            let into = folder.join(language);
            let copied = fs::create_dir_all(&into).and_then(|()| fs::copy(&file, into.join(paths::name_of(&file))));
            copied.map_err(|error| FileError::io(&file, &error))?;
        }
        drivers = Some(Drivers { folder, kind: DriverKind::Included });
    }
    Ok(drivers)
}

fn solution(manifest: &Manifest, element: Element) -> Result<Submission, FileError> {
    let tag = element.require("tag")?;
    let like = |folder| labels::requirement(folder, LabelScope::EveryCase);
    let none = Requirement::default();
    let requirement = match tag {
        "main" | "accepted" => Requirement { score: Some(ScoreRule::Best), ..like("accepted") },
        "rejected" => like("rejected"),
        "wrong-answer" | "presentation-error" => Requirement { bound: None, ..like("wrong_answer") },
        "time-limit-exceeded" => like("time_limit_exceeded"),
        "memory-limit-exceeded" => like("memory_limit_exceeded"),
        "time-limit-exceeded-or-accepted" => Requirement { permitted: vec![Accepted, TimeLimit], ..none },
        "time-limit-exceeded-or-memory-limit-exceeded" => Requirement {
            permitted: vec![Accepted, TimeLimit, MemoryLimit],
            required: vec![TimeLimit, MemoryLimit],
            ..none
        },
        "failed" | "runtime-error" => Requirement { required: vec![RuntimeError, JudgeError], ..none },
        _ => return Err(element.error(format!("the tag `{tag}` is unknown, so this solution is left out"))),
    };
    let mut source = Source { imports: Imports::None, ..source(manifest, element)? };
    source.name.insert_str(0, "solutions/");
    Ok(Submission { source, expectation: Expectation { label: tag.to_owned(), requirements: vec![requirement] } })
}
