//! The tests of the validator and of the checker.

use super::manifest::Manifest;
use super::testsets::{numbered, validator_settings};
use super::xml::Element;
use crate::error::FileError;
use crate::model::{Code, Data, Package, TestCase, Validation, ValidationCase, Verdict};

pub fn read(manifest: &Manifest, package: &mut Package) -> Result<(), FileError> {
    for path in ["assets/validators/validator/testset", "assets/validator/testset", "assets/checker/testset"] {
        for set in manifest.xml.all(path) {
            for (test, number) in set.all("tests/test").into_iter().zip(1..) {
                match read_test(manifest, set, test, number, package) {
                    Ok(case) => package.validation_cases.push(case),
                    Err(error) => error.warn(Code::IncompleteCase, package),
                }
            }
        }
    }
    Ok(())
}

fn read_test(
    manifest: &Manifest,
    set: Element,
    test: Element,
    number: usize,
    package: &Package,
) -> Result<ValidationCase, FileError> {
    let name_of = |pattern| numbered(set.child(pattern)?, number);
    let file = |pattern| manifest.file(&name_of(pattern)?, test);
    let settings = validator_settings(test.get("testset"), test.get("group"), package);
    let mut case = TestCase::new(name_of("input-path-pattern")?, Data::File(file("input-path-pattern")?), settings);
    let verdict = match test.require("verdict")? {
        "valid" => return Ok(ValidationCase { case, kind: Validation::ValidInput }),
        "invalid" => return Ok(ValidationCase { case, kind: Validation::InvalidInput }),
        "ok" => Verdict::Accepted,
        "wrong-answer" | "presentation-error" => Verdict::WrongAnswer,
        "crashed" => Verdict::JudgeError,
        other => {
            let error = test.error(format!("the verdict `{other}` is unknown, so this test is left out"));
            return Err(
                error.suggest(other, &["valid", "invalid", "ok", "wrong-answer", "presentation-error", "crashed"])
            );
        }
    };
    case.answer = Some(Data::File(file("answer-path-pattern")?));
    Ok(ValidationCase { case, kind: Validation::CheckerTest(Data::File(file("output-path-pattern")?), verdict) })
}
