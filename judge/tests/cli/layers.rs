//! Imports follow the folder order in `docs/architecture.md`, and no modules import each other in a cycle.

use crate::support::repository;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

type Module = Vec<String>;

/// The code of each module, without its tests.
fn modules() -> BTreeMap<Module, String> {
    let source = repository().join("judge/src");
    let files = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "rs") && !file.ends_with("tests.rs"));
    let read = |file: std::path::PathBuf| {
        let path = file.strip_prefix(&source).unwrap().with_extension("");
        let names = path.iter().map(|name| name.to_str().unwrap().to_owned());
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
        (names.filter(|name| !["mod", "lib", "main"].contains(&name.as_str())).collect(), code)
    };
    files.map(read).collect()
}

/// The absolute paths of everything that a module refers to through `crate` or `super`.
fn imports(module: &Module, code: &str) -> Vec<Module> {
    let path = Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^}]*)\})?").unwrap();
    let mut all = Vec::new();
    for found in path.captures_iter(code) {
        let last_names: Vec<_> = found.get(2).map_or(vec![""], |names| names.as_str().split(',').collect());
        for last in last_names {
            let mut target = module.clone();
            for name in found[1].split("::").chain(last.trim().split("::")) {
                match name {
                    "crate" => target.clear(),
                    "super" => _ = target.pop(),
                    "self" | "" => {}
                    _ => target.push(name.to_owned()),
                }
            }
            all.push(target);
        }
    }
    all
}

/// Pairs of sibling modules, of which the first imports from the second.
fn edges() -> BTreeSet<(Module, Module)> {
    let (modules, mut edges) = (modules(), BTreeSet::new());
    let definition = Regex::new(r"(?m)^pub(?:\(\w+\))? (?:struct|enum|trait|type|const|fn) (\w+)").unwrap();
    let mut items = BTreeMap::new();
    for (module, code) in modules.iter().filter(|(module, _)| !module.is_empty()) {
        // An item may be imported through its folder, which re-exports it.
        let folder = &module[..module.len() - 1];
        items.extend(definition.captures_iter(code).map(|item| ([folder, &[item[1].to_owned()]].concat(), module)));
    }
    for (module, code) in &modules {
        for target in imports(module, code) {
            let shared = module.iter().zip(&target).take_while(|(a, b)| a == b).count();
            let (Some(from), Some(to)) = (module.get(..=shared), target.get(..=shared)) else { continue };
            let to = modules.get_key_value(to).map(|(module, _)| module).or(items.get(to).copied());
            edges.extend(to.filter(|to| *to != from).map(|to| (from.to_vec(), to.clone())));
        }
    }
    edges
}

#[test]
fn a_folder_imports_only_from_the_rows_above_its_own() {
    let manual = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let table = manual.split("\n## Folders\n").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows: Vec<_> = table.lines().filter_map(|line| line.split('|').nth(1)).collect();
    let row_of = |name: &str| rows.iter().position(|row| row.contains(&format!("`{name}`")));
    let top_level: Vec<_> = edges().into_iter().filter(|(from, _)| from.len() == 1).collect();
    assert!(top_level.contains(&(vec!["cli".into()], vec!["commands".into()])));
    for (from, to) in top_level {
        let [own, other] = [&from[0], &to[0]].map(|name| row_of(name).expect(name));
        assert!(other <= own, "`{}` imports `{}`", from[0], to[0]);
    }
}

#[test]
fn no_modules_import_each_other_in_a_cycle() {
    let mut edges = edges();
    let module = |path: &str| path.split("::").map(str::to_owned).collect::<Module>();
    assert!(edges.contains(&(module("engine::queue"), module("engine::submission"))), "a re-export is not followed");
    // An edge can be on a cycle only if its source has an incoming edge and its target has an outgoing one.
    loop {
        let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| targets.contains(from) && sources.contains(to));
        if edges.len() == before {
            break;
        }
    }
    let cycle: Vec<_> = edges.iter().map(|(from, to)| format!("{} -> {}", from.join("::"), to.join("::"))).collect();
    assert!(cycle.is_empty(), "{cycle:#?}");
}
