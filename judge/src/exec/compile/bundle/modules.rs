//! Merges a Cargo binary, its modules and its local libraries into one file for `rustc`.

use crate::exec::compile::access::Access;
use crate::exec::compile::cargo::binary;
use crate::exec::compile::{BuildError, BuildFailure, Compiler, unreadable};
use crate::model::Bundle;
use crate::text::decode;
use cargo_metadata::{DependencyKind, Package, Target};
use std::path::Path;
use tree_sitter::{Node, Parser};

const MAX_DEPTH: usize = 32;

impl Compiler {
    pub(super) fn merged_crates(
        &self,
        project: &Path,
        bin: Option<&str>,
        access: &Access<'_>,
    ) -> Result<Bundle, BuildFailure> {
        let project = self.project(project, access)?;
        let (package, bin) = binary(&project.workspace, &project.manifest, bin)?;
        let libraries = libraries(package, &project.workspace.packages)?;
        let names: Vec<_> = libraries.iter().map(|library| library.name.replace('-', "_")).collect();
        let merge = |target: &Target, own| {
            let root = target.src_path.as_std_path();
            Merger { libraries: &names, own, access }.file(root, &root.with_file_name(""), 0)
        };
        let target = package.targets.iter().find(|it| it.is_bin() && it.name == bin).expect("the binary of this name");
        let mut code = merge(target, None)?;
        for (library, name) in libraries.iter().zip(&names) {
            code +=
                &format!("\n#[allow(dead_code, unused_imports)]\nmod {name} {{\n{}}}\n", merge(library, Some(name))?);
        }
        let (main, edition) = (format!("{bin}.rs"), target.edition.as_str());
        Ok(Bundle {
            language: Some("rust".into()),
            files: [(main.clone(), code.into())].into(),
            build: ["rustc", "--edition", edition, "-O", "--crate-name", "main", &main].map(str::to_owned).into(),
            run: vec!["{dir}/main".into()],
            sources: vec![main.clone()],
            main: Some(main),
        })
    }
}

/// The package's own library, and those of the workspace that it depends on.
fn libraries<'a>(package: &'a Package, workspace: &'a [Package]) -> Result<Vec<&'a Target>, BuildError> {
    let (mut packages, mut done) = (vec![package], 0);
    while let Some(&next) = packages.get(done) {
        for dependency in next.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal) {
            let local = workspace.iter().find(|it| *it.name == dependency.name && dependency.path.is_some());
            let outside = || format!("it needs the crate `{}`, which is not in its workspace", dependency.name);
            let local = local.ok_or_else(|| BuildError::Unavailable(outside()))?;
            packages.extend((!packages.contains(&local)).then_some(local));
        }
        done += 1;
    }
    Ok(packages.iter().flat_map(|it| &it.targets).filter(|target| target.is_lib()).collect())
}

/// For one crate. Each library becomes a module at the root.
struct Merger<'a> {
    libraries: &'a [String],
    /// Which of them this crate is.
    own: Option<&'a String>,
    access: &'a Access<'a>,
}

impl Merger<'_> {
    /// `folder` has the files of its modules.
    fn file(&self, path: &Path, folder: &Path, depth: usize) -> Result<String, BuildError> {
        if depth > MAX_DEPTH {
            return Err(unreadable(path, &format!("modules may be nested {MAX_DEPTH} deep")));
        }
        self.access.check(path)?;
        let bytes = std::fs::read(path).map_err(|error| unreadable(path, &error))?;
        let code = decode(path, &bytes).map_err(|error| BuildError::Unavailable(error.to_string()))?;
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_rust::LANGUAGE.into()).expect("a grammar of this version");
        let tree = parser.parse(&code, None).expect("parsing has no time limit");
        let (mut merged, mut copied, mut pending) = (String::new(), 0, vec![(tree.root_node(), folder.to_owned())]);
        while let Some((node, mut folder)) = pending.pop() {
            let name = node.child_by_field_name("name").filter(|_| node.kind() == "mod_item");
            folder.extend(name.map(|name| &code[name.byte_range()]));
            let new = if node.kind() == ";" && node.parent().is_some_and(|it| it.kind() == "mod_item") {
                let file = Some(folder.with_extension("rs")).filter(|it| it.is_file()).unwrap_or(folder.join("mod.rs"));
                Some(format!(" {{\n{}}}", self.file(&file, &folder, depth + 1)?))
            } else {
                self.path_start(node, &code)
            };
            if let Some(new) = new {
                merged.extend([&code[copied..node.start_byte()], &new]);
                copied = node.end_byte();
            }
            let children: Vec<_> = node.children(&mut node.walk()).map(|child| (child, folder.clone())).collect();
            pending.extend(children.into_iter().rev());
        }
        Ok(merged + &code[copied..])
    }

    /// The new text of a word that starts a path in a crate.
    fn path_start(&self, node: Node<'_>, code: &str) -> Option<String> {
        let word = &code[node.byte_range()];
        let is_start = code[node.end_byte()..].starts_with("::") && !code[..node.start_byte()].ends_with("::");
        match word {
            _ if node.child_count() > 0 || !is_start => None,
            "crate" | "$crate" => self.own.map(|own| format!("{word}::{own}")),
            _ => self
                .libraries
                .iter()
                .any(|name| name == word && Some(name) != self.own)
                .then(|| format!("crate::{word}")),
        }
    }
}
