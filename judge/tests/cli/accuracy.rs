//! The problems of the accuracy benchmark are what it takes them to be.

use crate::support::{Folder, have, repository};
use std::path::{Path, PathBuf};

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn problems() -> Vec<PathBuf> {
    let problems = entries(&repository().join("judge/benches/accuracy/problems"));
    assert!(!problems.is_empty());
    problems
}

#[test]
fn each_spec_accepts_its_samples() {
    for problem in problems() {
        let samples = problem.join("samples");
        let arguments = format!("verify -p {samples:?} --spec {:?}", problem.join("legal.spec"));
        let report = Folder::new().json(&arguments).exits(0).report();
        assert_eq!(report["validated"], entries(&samples).len() / 2, "{}", problem.display());
    }
}

/// A wrong program that failed a sample would need no search.
#[test]
#[ignore = "it builds three programs for each problem"]
fn right_and_wrong_programs_pass_the_samples() {
    if !have("gcc") {
        return;
    }
    for problem in problems() {
        let (right, wrong) = (entries(&problem.join("right")), entries(&problem.join("wrong")));
        assert!(right.len() >= 2 && !wrong.is_empty(), "{}", problem.display());
        let programs: Vec<_> = right.iter().chain(&wrong).map(|program| format!("{program:?}")).collect();
        Folder::new().judge(&format!("run {} -p {:?}", programs.join(" "), problem.join("samples"))).exits(0);
    }
}
