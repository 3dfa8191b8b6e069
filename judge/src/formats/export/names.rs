//! Names that the targets allow.

use super::{Target, TargetFormat};
use crate::model::{DriverKind, Problem};
use regex::Regex;
use std::collections::HashSet;

/// On CMS, a grader may import the solution by the task's name, so that changes as little as it can.
pub fn package_id(problem: &Problem, target: &Target) -> String {
    match problem.programs.drivers.as_ref().map(|drivers| &drivers.kind) {
        _ if target.format != TargetFormat::Cms => problem_id(&problem.name),
        Some(DriverKind::Grader { task }) => valid_stem(task),
        _ => Some(valid_stem(&problem.name)).filter(|id| *id == problem.name).unwrap_or(problem_id(&problem.name)),
    }
}

/// Only lowercase letters and digits. Polygon adds a revision and a system to the name of its zip.
pub fn problem_id(name: &str) -> String {
    let name = Regex::new(r"-\d+\$\w+$").expect("a valid pattern").replace(name.rsplit('/').next().unwrap_or(name), "");
    let id: String = name.to_ascii_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
    if id.is_empty() { "problem".into() } else { id }
}

/// For the part of a file's name before its extension.
pub fn valid_stem(name: &str) -> String {
    let letter = |(at, c): (usize, char)| match c {
        '-' | '/' if at > 0 => '-',
        c if c.is_ascii_alphanumeric() => c,
        _ => '_',
    };
    name.chars().take(100).enumerate().map(letter).collect()
}

/// For the whole name of a file or a folder.
pub fn valid_name(name: &str) -> String {
    let is_allowed = |at: usize, c: char| c.is_ascii_alphanumeric() || (at > 0 && ".-".contains(c));
    name.chars().take(255).enumerate().map(|(at, c)| if is_allowed(at, c) { c } else { '_' }).collect()
}

pub fn split_extension(name: &str) -> (&str, &str) {
    let name = name.rsplit('/').next().unwrap_or(name);
    name.rfind('.').filter(|at| *at > 0).map_or((name, ""), |at| name.split_at(at))
}

/// The first of `STEM.EXT`, `STEM-2.EXT` and so on that is free.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (stem, extension) = split_extension(name);
    let numbered = (2..).map(|number| format!("{}-{number}{extension}", valid_stem(stem)));
    let mut names = [valid_stem(stem) + extension].into_iter().chain(numbered).map(|name| valid_name(&name));
    names.find(|name| !is_taken(name)).expect("an endless list")
}

/// Names that sort in this order, with or without an extension. They get numbers only if they need them.
pub fn in_order(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let names: Vec<_> = names.into_iter().map(|name| valid_stem(name.as_ref())).collect();
    let mut seen = HashSet::from(["", "test_group", "testdata"].map(str::to_owned));
    if names.is_sorted()
        && names.is_sorted_by_key(|it| format!("{it}."))
        && names.iter().all(|it| seen.insert(it.to_lowercase()))
    {
        return names;
    }
    let width = names.len().to_string().len();
    names.iter().zip(1..).map(|(name, number)| format!("{number:0width$}-{name}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn names_change_only_where_they_must() {
        assert_eq!(in_order(["01", "02", "big"]), ["01", "02", "big"]);
        assert_eq!(in_order(["2", "10"]), ["1-2", "2-10"]);
        assert_eq!(in_order(["a", "a-1"]), ["1-a", "2-a-1"]);
        assert_eq!(
            ["little-h-reboot-7$linux", "My_Sum", "задача"].map(problem_id),
            ["littlehreboot", "mysum", "problem"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_names_become_valid_and_keep_their_order(names in prop::collection::vec("[-./aAé 01]{0,3}", 0..12)) {
            let new = in_order(&names);
            let is_valid = |name: &String| name.starts_with(|c| c != '-') && *name == valid_stem(name);
            prop_assert!(new.len() == names.len() && new.iter().all(is_valid));
            for end in ["", ".in", "/"] {
                prop_assert!(new.windows(2).all(|pair| pair[0].clone() + end < pair[1].clone() + end));
            }
        }
    }
}
