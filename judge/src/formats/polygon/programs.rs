//! The checker, interactor, validators, generators and tagged solutions.

use super::Package;
use super::xml::Element;
use crate::formats::labels::{self, Reading};
use crate::formats::{Error, paths};
use crate::model::Verdict::{Accepted, JudgeError, MemoryLimit, RuntimeError, TimeLimit};
use crate::model::{CheckerSpec, Drivers, Expectation, Problem, Protocol, Requirement, Source, Submission, Validator};
use std::fs;
use std::path::Path;

pub fn read(package: &Package, scratch: &Path, problem: &mut Problem) -> Result<(), Error> {
    let arbiter = |path| {
        let source = package.manifest.find(path).map(|element| tool(package, element)).transpose()?;
        Ok::<_, Error>(source.map(|source| CheckerSpec { source, protocol: Protocol::Testlib }))
    };
    problem.checkers.extend(arbiter("assets/checker")?);
    problem.interactor = arbiter("assets/interactor")?;
    for element in
        [package.manifest.all("assets/validators/validator"), package.manifest.all("assets/validator")].concat()
    {
        match tool(package, element) {
            Ok(source) => problem.validators.push(Validator { source, only_42: false }),
            Err(error) => error.warn("program-left-out", problem),
        }
    }
    problem.drivers = graders(package, scratch)?;
    for (path, what) in [
        ("assets/checker/testset/tests/test", "the checker's own tests"),
        ("assets/solutions/solution/extra-tags/extra-tag", "tags for single groups"),
    ] {
        if let Some(element) = package.manifest.all(path).first() {
            element.error(format!("{what} are not supported, and not checked")).note("unsupported-feature", problem);
        }
    }
    let mut submissions = Vec::new();
    for element in
        package.manifest.all("assets/solutions/solution").into_iter().filter(|it| it.get("tag") != Some("do-not-run"))
    {
        match solution(package, element) {
            Ok(submission) => submissions.push(submission),
            Err(error) => error.warn("program-left-out", problem),
        }
    }
    let main = submissions.iter().find(|submission| submission.expectation.label == "main");
    problem.reference = main.map(|submission| submission.source.clone());
    labels::adopt(problem, submissions);
    Ok(())
}

fn source(package: &Package, element: &Element) -> Result<Source, Error> {
    let source = element.child("source")?;
    // The file name tells the other languages apart.
    let language = match source.get("type").unwrap_or_default() {
        "python.2" | "python.pypy2" => Some("python2"),
        kind if kind.starts_with("python.pypy3") => Some("pypy"),
        kind if kind.starts_with("cpp.") => Some("cpp"),
        _ => None,
    };
    Ok(Source { language: language.map(str::to_owned), ..Source::at(package.file(source.need("path")?, source)?) })
}

/// One of the problem's own programs, with the resource files that it may include.
pub fn tool(package: &Package, element: &Element) -> Result<Source, Error> {
    let mut tool = source(package, element)?;
    for resource in package.manifest.all("files/resources/file") {
        let path = package.path(resource.need("path")?, resource)?;
        let imported = path.extension() == tool.path().extension() && path.extension().is_some_and(|end| end == "py");
        if path.is_file() && (labels::is_header(&path) || imported && !is_grader(resource)) {
            tool.resources.push(path);
        }
    }
    Ok(tool)
}

fn is_grader(resource: &Element) -> bool {
    resource.all("assets/asset").iter().any(|asset| asset.get("name") == Some("solution"))
}

/// Lays out the files that are compiled with each solution in the way that `Drivers` describes.
fn graders(package: &Package, scratch: &Path) -> Result<Option<Drivers>, Error> {
    let mut drivers = None;
    for resource in package.manifest.all("files/resources/file").into_iter().filter(|resource| is_grader(resource)) {
        let file = package.file(resource.need("path")?, resource)?;
        let folder = scratch.join("graders");
        for kind in resource.get("for-types").unwrap_or("cpp").split([';', ',']) {
            let language = match kind.trim().split(|c: char| !c.is_ascii_lowercase()).next().unwrap_or_default() {
                "python" => "python3",
                "" => "default",
                other => other,
            };
            let into = folder.join(language);
            let copied = fs::create_dir_all(&into).and_then(|()| fs::copy(&file, into.join(paths::name_of(&file))));
            copied.map_err(|error| Error::io(&file, &error))?;
        }
        drivers = Some(Drivers { folder, always: true });
    }
    Ok(drivers)
}

fn solution(package: &Package, element: &Element) -> Result<Submission, Error> {
    let tag = element.need("tag")?;
    let like = |folder| labels::requirement(folder, Reading::EveryCase);
    let none = Requirement::default();
    let requirement = match tag {
        "main" | "accepted" => like("accepted"),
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
    let mut source = source(package, element)?;
    source.name.insert_str(0, "solutions/");
    Ok(Submission { source, expectation: Expectation { label: tag.to_owned(), requirements: vec![requirement] } })
}
