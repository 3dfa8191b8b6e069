//! Puts a C or C++ solution's own headers into its sources, because a judge takes no folders and no `-I`.

use crate::exec::compile::plan::Plan;
use regex::bytes::{Captures, Regex};
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

const DEFINITION: &[u8] = b"#ifndef ONLINE_JUDGE\n#define ONLINE_JUDGE 1\n#endif\n";
const MAX_DEPTH: usize = 200;

/// With `defines_online_judge`, a source that tests that macro defines it itself.
pub fn inline(plan: &mut Plan, defines_online_judge: bool) {
    let (mut used, mut merged) = (BTreeSet::new(), Vec::new());
    for source in &plan.sources {
        let mut seen = BTreeSet::from([source.clone()]);
        let mut code = expanded(plan, source, &mut seen, 0);
        if defines_online_judge && memchr::memmem::find(&code, b"ONLINE_JUDGE").is_some() {
            code.splice(..0, DEFINITION.iter().copied());
        }
        merged.push((source.strip_prefix(&plan.folder).unwrap_or(source).to_owned(), code));
        used.extend(seen);
    }
    let has_generated_header = |path: &PathBuf| path.extension().is_some_and(|end| end == "h");
    plan.files.retain(|path, _| !used.contains(path) && !plan.imports.contains(path) && !has_generated_header(path));
    plan.sources = merged.iter().map(|(path, _)| path.clone()).collect();
    plan.main = plan.sources.first().cloned();
    plan.files.extend(merged);
}

/// Each header is put in once, where it is first included.
fn expanded(plan: &Plan, file: &Path, seen: &mut BTreeSet<PathBuf>, depth: usize) -> Vec<u8> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^[ \t]*#[ \t]*(?:include[ \t]*["<]([^">\n]+)[">]|pragma[ \t]+once\b)"#).unwrap()
    });
    let searched = plan.include_flags.iter().map(|flag| flag.trim_start_matches("-I").trim_start_matches("-idirafter"));
    let folders: Vec<_> = file.parent().into_iter().chain(searched.chain([""]).map(Path::new)).collect();
    let replace = |found: &Captures| {
        let Some(name) = found.get(1).map(|name| String::from_utf8_lossy(name.as_bytes())) else { return Vec::new() };
        match folders.iter().map(|it| normalized(&it.join(&*name))).find(|path| plan.files.contains_key(path)) {
            Some(header) if depth < MAX_DEPTH && seen.insert(header.clone()) => {
                [expanded(plan, &header, seen, depth + 1), b"\n".to_vec()].concat()
            }
            Some(_) => Vec::new(),
            None => found[0].to_vec(),
        }
    };
    DIRECTIVE.replace_all(&plan.files[file], replace).into_owned()
}

fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            other => plain.push(other),
        }
    }
    plain
}
