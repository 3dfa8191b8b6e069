//! Decides a program's language, lays out its files with the problem's drivers, and finds its entry point.

use super::access::Access;
use super::directives::HeaderName;
use super::flags::{folders_in_variables, include_folders};
use super::gather::{Files, SourceFiles, absolute, check_links, import_names, program_files, to_clean_text};
use super::language::{Language, pattern};
use super::toolchain::file_start;
use super::{BuildContext, BuildError, BuildFailure, Compiler};
use crate::model::{Drivers, Origin, Source, substitute};
use crate::text::for_searching;
use regex::bytes::{NoExpand, Regex};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Stands in for a file name that the toolchain dislikes.
const SAFE_NAME: &str = "judge-main";

/// A build folder. Paths are relative to it.
#[derive(Default)]
pub struct Plan {
    pub files: Files,
    /// For each of the program's own files and imports, the absolute path of the file that it is a copy of.
    pub originals: BTreeMap<PathBuf, PathBuf>,
    /// The files that are there because another imports them.
    pub imports: Vec<PathBuf>,
    /// They name the copies of the user's include folders.
    pub include_flags: Vec<String>,
    /// Where the program's own folder is.
    pub folder: PathBuf,
    /// The files to pass to the compiler.
    pub sources: Vec<PathBuf>,
    /// The entry file, if it can be determined.
    pub main: Option<PathBuf>,
    /// The real name of the only source, if it is built under `SAFE_NAME`.
    pub real_name: Option<String>,
    /// Whether the program may open its files by name, and so needs them in its working folder.
    pub opens_files: bool,
    /// The files that the problem has added to a solution.
    pub drivers: Vec<PathBuf>,
    /// The entry point is in one of `drivers`, even if the solution has one too.
    pub starts_in_driver: bool,
    /// Why a file that it may need is not there: an import that it may not use, or the problem's driver.
    pub hint: Option<String>,
}

/// A plan, and what it was made from.
pub struct BuildJob<'a> {
    pub source: &'a Source,
    pub language: &'a Arc<Language>,
    pub context: &'a BuildContext,
    pub plan: &'a Plan,
}

impl Compiler {
    /// `None` for an executable, or for a file whose name matches no language.
    pub(super) fn language_of(
        &self,
        source: &Source,
        path: &Path,
        context: &BuildContext,
    ) -> Result<Option<Arc<Language>>, BuildFailure> {
        let files: Vec<_> = program_files(path).collect();
        let language = if let Some(name) = &source.language {
            let known = || self.languages.all().iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
            let unknown =
                || BuildError::Unavailable(format!("`{name}` is not a known language; the choices are {}", known()));
            self.languages.named(name).ok_or_else(unknown)?
        } else {
            let found: Vec<_> = files.iter().filter_map(|file| self.languages.of_file(file)).collect();
            let count = |language: &&Arc<Language>| found.iter().filter(|other| other.name == language.name).count();
            let Some(language) = found.iter().copied().max_by_key(count) else { return Ok(None) };
            language
        };
        let first_lines: Vec<_> = files
            .iter()
            .take(20)
            .filter_map(|file| for_searching(&file_start(file)).lines().next().map(str::to_owned))
            .collect();
        let is_named_by_shebang = |variant: &&Arc<Language>| {
            pattern(&variant.entry.first_line).is_some_and(|pattern| {
                first_lines.iter().any(|line| line.starts_with("#!") && pattern.regex().is_match(line))
            })
        };
        let is_preferred = |variant: &&Arc<Language>| {
            !source.language_is_exact
                && context.preferred_languages.contains(&variant.name)
                && self.tools(variant).is_ok()
        };
        let variants = || self.languages.variants(language);
        let asked_for = variants().find(is_named_by_shebang).filter(|_| source.language.is_none());
        Ok(Some(asked_for.or_else(|| variants().find(is_preferred)).unwrap_or(language).clone()))
    }

    /// `language` is `None` for a folder with its own `build` or `run` script.
    pub(super) fn plan(
        &self,
        source: &Source,
        path: &Path,
        language: Option<&Arc<Language>>,
        context: &BuildContext,
    ) -> Result<Plan, BuildError> {
        let family = language.map(|language| {
            let by_name = self.languages.of_file(path).filter(|own| language.entry.like.as_ref() == Some(&own.name));
            by_name.unwrap_or_else(|| self.languages.family(language)).as_ref()
        });
        if context.is_solution && path.is_dir() {
            let is_source = |file: &Path| self.languages.of_file(file).is_some();
            check_links(path, |file| family.map_or_else(|| is_source(file), |family| family.is_importable(file)))?;
        }
        let folders = language.map(|language| include_folders(language, source, context)).unwrap_or_default();
        // Only the built-in variables count, because a package's `judge.toml` could name `HOME` as one.
        let libraries = self.languages.built_in().iter().flat_map(|language| folders_in_variables(language));
        let access = Access::new(source, context).with_libraries(libraries);
        let mut plan = self.gather(source, &absolute(path), family, &folders, &access)?;
        for resource in &source.resources {
            let mut gathered = SourceFiles::new(self.runner.secrets());
            gathered.add_folder(resource)?;
            let root = absolute(resource.parent().unwrap_or(resource));
            for (path, content) in gathered.files {
                plan.files.entry(relative(&path, &root)).or_insert(content);
            }
        }
        if let (Some(language), Some(family)) = (language, family) {
            let code = plan.files.iter_mut().filter(|(path, _)| family.is_importable(path));
            code.for_each(|(_, content)| to_clean_text(content));
            plan.name_files(family);
            self.add_drivers(&mut plan, source, [language, family], context)?;
            // CMS compiles the solution beside its grader, even if the grader includes it.
            if !context.drivers.as_ref().is_some_and(Drivers::is_grader) {
                plan.drop_included(family);
            }
            plan.avoid_bad_name(family);
            plan.choose_main(family, source.entry.as_deref());
            let is_data = |file: &PathBuf| !family.is_importable(file) && !plan.imports.contains(file);
            plan.opens_files |= path.is_dir() || plan.files.keys().any(is_data);
        } else {
            let is_script = |path: &Path, content: &[u8]| {
                content.starts_with(b"#!") || path.ends_with("build") || path.ends_with("run")
            };
            let scripts = plan.files.iter_mut().filter(|(path, content)| is_script(path, content));
            scripts.for_each(|(_, content)| to_clean_text(content));
        }
        plan.files.values_mut().for_each(|content| substitute(content, &source.constants));
        Ok(plan)
    }

    fn gather(
        &self,
        source: &Source,
        path: &Path,
        language: Option<&Language>,
        include_folders: &[PathBuf],
        access: &Access<'_>,
    ) -> Result<Plan, BuildError> {
        program_files(path).chain(source.companions.clone()).try_for_each(|file| access.check(&file))?;
        let mut gathered = SourceFiles::new(self.runner.secrets());
        match &source.origin {
            Origin::Edited { content, .. } => drop(gathered.files.insert(path.to_owned(), content.to_vec())),
            _ if path.is_dir() => gathered.add_folder(path)?,
            _ => gathered.add(path)?,
        }
        source.companions.iter().try_for_each(|file| gathered.add(file))?;
        let is_source = |file: &&PathBuf| *file == path || language.is_some_and(|language| language.is_source(file));
        let sources: Vec<_> = gathered.files.keys().filter(is_source).cloned().collect();
        let own: BTreeSet<_> = gathered.files.keys().cloned().collect();
        let header = source.generated_header.as_ref().map(|it| (absolute(&it.path), it.text.clone().into_bytes()));
        gathered.files.extend(header);
        if let Some(language) = language {
            gathered.add_imports(language, source.imports, path, include_folders, access)?;
        }
        self.depends_on(gathered.files.keys().filter(|file| file.exists()).cloned());
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let root = gathered.root(folder);
        let named = include_folders.iter().map(|it| ("-I", it.as_path()));
        // `compile` names the root.
        let searched = named.chain((folder != root).then_some(("-idirafter", folder)));
        let flag = |(flag, folder)| format!("{flag}{}", Path::new(".").join(relative(folder, &root)).display());
        let mut plan = Plan {
            include_flags: searched.filter(|(_, it)| gathered.searched.contains(*it)).map(flag).collect(),
            imports: gathered.files.keys().filter(|it| !own.contains(*it)).map(|it| relative(it, &root)).collect(),
            folder: relative(folder, &root),
            hint: gathered.refusal.map(|refusal| refusal.to_string()),
            originals: gathered.files.keys().map(|file| (relative(file, &root), file.clone())).collect(),
            files: gathered.files.into_iter().map(|(file, content)| (relative(&file, &root), content)).collect(),
            sources: sources.iter().map(|file| relative(file, &root)).collect(),
            ..Plan::default()
        };
        if let Some(language) = language.filter(|language| language.has_preprocessor()) {
            plan.include_copies(language, &root);
        }
        // Compilers use the extension, which `--lang` may contradict.
        let extensions = language.and_then(|language| language.entry.extensions.as_ref());
        if let (Some(extensions @ [usual, ..]), [only]) = (extensions.map(Vec::as_slice), &plan.sources[..])
            && !extensions.iter().any(|known| only.extension().is_some_and(|own| own == known.as_str()))
        {
            plan.rename(0, only.with_extension(usual));
        }
        Ok(plan)
    }
}

impl Plan {
    /// Names the files in a compiler's message as the user knows them.
    pub fn shown(&self, message: &str) -> String {
        let sources = self.sources.iter().filter(|_| self.folder != Path::new(""));
        let shown = sources.fold(message.to_owned(), |text, path| {
            text.replace(&*path.to_string_lossy(), &relative(path, &self.folder).to_string_lossy())
        });
        with_real_name(shown, self.real_name.as_deref())
    }

    /// Makes absolute includes name the copies. With a header and its copy in one build, `#pragma once` would fail.
    fn include_copies(&mut self, language: &Language, root: &Path) {
        let paths: BTreeSet<_> = self.files.keys().cloned().collect();
        for (path, content) in &mut self.files {
            for name in import_names(language, content).into_iter().filter(|name| name.starts_with('/')) {
                let copy = relative(&absolute(name.as_ref()), root);
                if paths.contains(&copy) {
                    let new = format!("include \"{}{}\"", "../".repeat(path.iter().count() - 1), copy.display());
                    let old = Regex::new(&format!(r#"include\s*["<]{}[">]"#, regex::escape(&name)));
                    *content = old
                        .map_or(content.clone(), |old| old.replace_all(content, NoExpand(new.as_bytes())).into_owned());
                }
            }
        }
    }

    /// The file that an `#include` in `importer` names, unless that is one of the system's headers.
    pub fn find_header(&self, importer: &Path, name: HeaderName<'_>) -> Option<PathBuf> {
        let named_by = |flag| self.include_flags.iter().filter_map(move |it| it.strip_prefix(flag)).map(Path::new);
        let beside = importer.parent().filter(|_| name.is_quoted);
        // The folders of `-idirafter` are searched after the system's. Its C++ headers have no extension.
        let may_be_the_systems = !name.path.contains(['.', '/']) || Path::new("/usr/include").join(name.path).exists();
        let after_system = [Path::new("")].into_iter().chain(named_by("-idirafter")).filter(|_| !may_be_the_systems);
        let folders = beside.into_iter().chain(named_by("-I")).chain(after_system);
        folders.map(|folder| without_dots(&folder.join(name.path))).find(|path| self.files.contains_key(path))
    }

    /// A line to add to a compile error.
    pub fn hint_line(&self) -> String {
        self.hint.iter().map(|why| format!("\nhint: {why}")).collect()
    }

    pub fn rename(&mut self, source: usize, to: PathBuf) {
        let content = self.files.remove(&self.sources[source]).unwrap_or_default();
        self.files.insert(to.clone(), content);
        if let Some(original) = self.originals.remove(&self.sources[source]) {
            self.originals.insert(to.clone(), original);
        }
        self.sources[source] = to;
    }

    fn avoid_bad_name(&mut self, language: &Language) {
        let [only] = &self.sources[..] else { return };
        // Java has named the file after its class.
        if language.dislikes_name(only) && (pattern(&language.entry.names_file).is_none() || only.to_str().is_none()) {
            let safe = only.with_file_name(SAFE_NAME).with_extension(only.extension().unwrap_or_default());
            self.real_name = only.file_stem().map(|stem| stem.to_string_lossy().into_owned());
            self.rename(0, safe);
        }
    }

    /// Java requires that a file is named after its public class.
    fn name_files(&mut self, language: &Language) {
        let Some(names_file) = pattern(&language.entry.names_file) else { return };
        for index in 0..self.sources.len() {
            let path = &self.sources[index];
            let mut depth = 0;
            let outermost: String = (language.code(&for_searching(&self.files[path])).chars())
                .filter(|&c| {
                    depth += i32::from(c == '{') - i32::from(c == '}');
                    depth == 0
                })
                .map(|c| if c == '}' { ' ' } else { c })
                .collect();
            let Some(name) = names_file.captures(&outermost).next().filter(|name| !name.contains('/')) else {
                continue;
            };
            let named = path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
            if !self.sources.contains(&named) {
                self.rename(index, named);
            }
        }
    }

    /// A source that another one includes by its full name is compiled as part of that one.
    fn drop_included(&mut self, language: &Language) {
        if self.sources.len() > 1 && language.entry.headers.is_some() {
            let included = self.imported(language);
            self.sources.retain(|source| !included.contains(source));
        }
    }

    fn imported(&self, language: &Language) -> Vec<PathBuf> {
        let names = |(path, content): (&PathBuf, &Vec<u8>)| {
            let importer = path.clone();
            let names = if language.is_importable(path) { import_names(language, content) } else { Vec::new() };
            names.into_iter().map(move |name| importer.with_file_name(name.trim_start_matches("./")))
        };
        self.files.iter().flat_map(names).collect()
    }

    fn choose_main(&mut self, language: &Language, entry: Option<&str>) {
        let is_named = |path: &Path, name: &str| {
            path == Path::new(name) || path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
        };
        let imported = || {
            self.imported(language).iter().map(|name| name.to_string_lossy().into_owned()).collect::<Vec<_>>().join(" ")
        };
        let may_start = |path: &&PathBuf| !self.starts_in_driver || self.drivers.contains(path);
        let candidates: Vec<_> = self.sources.iter().filter(may_start).collect();
        let tests: [&dyn Fn(&Path) -> bool; 5] = [
            &|_| true,
            &|path| entry.is_some_and(|entry| is_named(path, entry)),
            &|path| ["main", "__main__", "index"].iter().any(|name| is_named(path, name)),
            &|path| language.has_entry_point(&for_searching(&self.files[path])),
            &|path| !imported().split([' ', ',', '.']).any(|name| is_named(path, name)),
        ];
        self.main =
            tests.iter().find_map(|test| match candidates.iter().filter(|path| test(path)).collect::<Vec<_>>()[..] {
                [&only] => Some(only.clone()),
                _ => None,
            });
    }
}

/// Puts a source's real name back into what a compiler or a runtime printed.
pub fn with_real_name(text: String, real_name: Option<&str>) -> String {
    real_name.map(|name| text.replace(SAFE_NAME, name)).unwrap_or(text)
}

pub fn relative(path: &Path, root: &Path) -> PathBuf {
    path.strip_prefix(root).unwrap_or(path).to_owned()
}

pub fn without_dots(path: &Path) -> PathBuf {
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
