//! The elements and attributes of `problem.xml` that can affect a verdict. Any others among them are reported.

use super::xml::Element;
use crate::model::{Code, Package};

/// An element's name, its attributes and its children. A child that ends in `*` may be repeated.
const SCHEMA: [(&str, Option<&str>, &str); 16] = [
    ("problem", None, "names statements tutorials judging files assets properties stresses documents materials tags"),
    (
        "judging",
        Some("cpu-name cpu-speed input-file output-file run-count treat-points-from-checker-as-percent"),
        "testset*",
    ),
    (
        "testset",
        Some("name"),
        "time-limit memory-limit test-count input-path-pattern output-path-pattern answer-path-pattern tests groups",
    ),
    ("tests", Some(""), "test*"),
    ("test", Some("method cmd from-file sample description points group verdict testset"), ""),
    ("groups", Some(""), "group*"),
    ("group", Some("name points points-policy feedback-policy"), "dependencies"),
    ("dependencies", Some(""), "dependency*"),
    ("assets", Some(""), "checker interactor validators validator* solutions"),
    ("checker", Some("name type"), "source binary copy testset"),
    ("interactor", None, "source binary copy"),
    ("validators", Some(""), "validator*"),
    ("validator", None, "source binary copy testset"),
    ("solutions", Some(""), "solution*"),
    ("solution", None, "source binary extra-tags"),
    ("source", Some("path type"), ""),
];

pub fn check(element: Element, package: &mut Package) {
    let Some((parent, attributes, children)) = SCHEMA.iter().find(|(name, ..)| *name == element.name()) else { return };
    if let Some(known) = attributes.map(|list| list.split_whitespace().collect::<Vec<_>>()) {
        for name in element.attribute_names().filter(|name| !known.contains(name)) {
            element
                .error(format!("unknown attribute `{name}` of <{parent}> has no effect"))
                .unknown_key(name, &known, package);
        }
    }
    let known: Vec<_> = children.split_whitespace().map(|name| name.trim_end_matches('*')).collect();
    let mut seen = Vec::new();
    for child in element.children() {
        let name = child.name();
        if !known.contains(&name) {
            child
                .error(format!("unknown element <{name}> in <{parent}> has no effect"))
                .unknown_key(name, &known, package);
        } else if seen.contains(&name) {
            child.error(format!("<{name}> is written twice")).warn(Code::RepeatedKey, package);
        } else {
            seen.extend(children.split_whitespace().find(|single| *single == name));
            check(child, package);
        }
    }
}
