//! Puts a Python solution's own modules into it as text, with an importer that finds them there. Each keeps its own names.

use super::is_for_debugging;
use super::syntax::nodes;
use crate::exec::compile::BuildError;
use crate::exec::compile::directives::words;
use crate::exec::compile::plan::Plan;
use crate::mutation::{Syntax, ancestors, is_docstring};
use crate::text::decode;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use tree_sitter::Node;

const IMPORTER: &str = include_str!("../../../../templates/bundle/importer.py");

#[derive(Default)]
struct Module {
    code: String,
    is_package: bool,
}

/// The new source, and the files that are now in it.
pub fn inline(plan: &Plan, source: &Path) -> Result<(Vec<u8>, BTreeSet<PathBuf>), BuildError> {
    let text_of = |file: &Path| decode(file, &plan.files[file]).map_err(|it| BuildError::Unavailable(it.to_string()));
    let (mut modules, mut files) = (BTreeMap::new(), BTreeSet::new());
    let mut pending = imports(&String::from_utf8_lossy(&plan.files[source]), "");
    while let Some(name) = pending.pop() {
        let path = plan.folder.join(name.replace('.', "/"));
        let mut candidates = [path.join("__init__.py"), path.with_added_extension("py")].into_iter();
        let Some(file) = candidates.find(|file| plan.files.contains_key(file) && file != source) else { continue };
        if files.insert(file.clone()) {
            let module = Module { code: text_of(&file)?, is_package: file.ends_with("__init__.py") };
            let parent = name.rsplit_once('.').map_or("", |(parent, _)| parent);
            pending.extend(imports(&module.code, if module.is_package { &name } else { parent }));
            // `import *` imports the modules that this list names.
            let (_, exported) = module.code.split_once("__all__").filter(|_| module.is_package).unwrap_or_default();
            pending.extend(
                words(exported.split([']', ')']).next().unwrap_or_default()).map(|word| format!("{name}.{word}")),
            );
            modules.insert(name, module);
        }
    }
    if modules.is_empty() {
        return Ok((plan.files[source].clone(), files));
    }
    // A folder with no `__init__.py` is a package too.
    for name in Vec::from_iter(modules.keys().flat_map(|name| with_parents(name))) {
        modules.entry(name).or_insert(Module { is_package: true, ..Module::default() });
    }
    let main = text_of(source)?;
    let (head, rest) = main.split_at(start_of_code(&main));
    let entries = String::from_iter(modules.iter().map(|(name, module)| module.entry(name)));
    Ok((format!("{head}{IMPORTER}\n\n_add_modules({{\n{entries}}})\n\n{rest}").into(), files))
}

impl Module {
    fn entry(&self, name: &str) -> String {
        let escaped = self.code.replace('\\', r"\\").replace("'''", r"\'\'\'");
        format!("'{name}': ({}, '''\\\n{}\n'''),\n", if self.is_package { "True" } else { "False" }, escaped.trim_end())
    }
}

/// `a.b` gives `a` and `a.b`.
fn with_parents(name: &str) -> Vec<String> {
    name.match_indices('.').map(|(at, _)| &name[..at]).chain([name]).map(str::to_owned).collect()
}

/// The full names of all that the code of a module in `package` may import.
fn imports(code: &str, package: &str) -> Vec<String> {
    let tree = Syntax::Python.parse(code);
    let text = |node: Node<'_>| &code[node.child_by_field_name("name").unwrap_or(node).byte_range()];
    let mut names = Vec::new();
    for statement in nodes(&tree).filter(|node| ["import_statement", "import_from_statement"].contains(&node.kind())) {
        let listed = Vec::from_iter(statement.children_by_field_name("name", &mut statement.walk()).map(text));
        let mut own: Vec<String> = match statement.child_by_field_name("module_name") {
            None => listed.into_iter().map(str::to_owned).collect(),
            Some(module) => {
                let module = absolute_name(&code[module.byte_range()], package);
                listed.iter().map(|name| format!("{module}.{name}")).chain([module.clone()]).collect()
            }
        };
        // Trying to import `debug` is a way to tell the user's machine from the judge.
        if ancestors(statement).any(|node| node.kind() == "try_statement") {
            own.retain(|name| !is_for_debugging(name));
        }
        names.extend(own.iter().flat_map(|name| with_parents(name)));
    }
    names
}

/// In the package `a.b`, `..c` is `a.c`.
fn absolute_name(written: &str, package: &str) -> String {
    let below = written.trim_start_matches('.');
    let mut parts: Vec<_> = package.split('.').collect();
    match written.len() - below.len() {
        0 => parts.clear(),
        dots => parts.truncate((parts.len() + 1).saturating_sub(dots)),
    }
    parts.push(below);
    parts.retain(|part| !part.is_empty());
    parts.join(".")
}

/// The place after the `#!` line, the docstring and the imports from `__future__`, all of which must stay first.
fn start_of_code(code: &str) -> usize {
    let tree = Syntax::Python.parse(code);
    let must_stay_first =
        |node: &Node| is_docstring(*node) || ["comment", "future_import_statement"].contains(&node.kind());
    let root = tree.root_node();
    let first = root.named_children(&mut root.walk()).find(|node| !must_stay_first(node));
    first.map_or(code.len(), |node| node.start_byte())
}
