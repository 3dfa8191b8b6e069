//! The order of the modules in `docs/architecture.md` is true.

use crate::support::repository;
use regex::Regex;
use std::fs;

#[test]
fn modules_import_only_from_rows_above_their_own() {
    let manual = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let rows: Vec<_> =
        manual.split("## Modules").nth(1).unwrap().lines().filter_map(|line| line.split('|').nth(1)).collect();
    let row_of = |module: &str| rows.iter().position(|row| row.contains(&format!("`{module}`")));
    let import = Regex::new(r"crate::(\w+|\{[^;]*)").unwrap();
    let source = repository().join("judge/src");
    for file in walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path()) {
        let module = file
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap_or_default()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        if file.extension().is_some_and(|extension| extension == "rs")
            && !file.ends_with("tests.rs")
            && !["lib", "main"].contains(&module)
        {
            let own = row_of(module).unwrap_or_else(|| panic!("`{module}` is not in the table"));
            for found in import.captures_iter(&fs::read_to_string(&file).unwrap()) {
                for other in found[1].split(|c: char| !c.is_alphabetic()).filter(|other| *other != module) {
                    assert!(row_of(other).is_none_or(|row| row < own), "{} imports `{other}`", file.display());
                }
            }
        }
    }
}
