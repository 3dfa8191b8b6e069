//! The rule that nothing in a package is dropped in silence: a file is used, is harmless, or gives a finding.
//!
//! What is used is taken from the `Package`, so a reader that skips a file needs no warning of its own.

mod names;

pub use names::is_source;

use super::detect::{intended_manifest, other_format};
use super::messages::near_miss;
use super::pairing::is_build_folder;
use super::placeholder::Placeholder;
use super::{Config, config, paths};
use crate::error::FileError;
use crate::model::{ANSWER, Code, DriverKind, Format, Package, Severity, TestCase, is_hidden_or_backup};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// How many entries of an unused folder are looked at.
const MAX_ENTRIES: usize = 10_000;

type Fault = (Code, Severity, FileError);

/// `declared` has the used files that the package does not list.
pub fn report(package: &mut Package, declared: Vec<PathBuf>, config: &Config) -> Result<(), FileError> {
    let ignored = package.ignored.iter().map(|ignored| ignored.path.clone());
    let mut faults = Vec::new();
    if package.format == Format::Plain {
        faults.extend(ignored.filter_map(|path| in_plain_folder(&path)));
    } else {
        let mut inventory = Inventory::new(package, declared, config)?;
        // A reader that searches the whole package for cases has listed all that it left out.
        let is_listed = package.paths.data == package.paths.root && !package.format.lists_cases();
        let top = if is_listed { Vec::new() } else { paths::entries(&package.paths.root)? };
        top.into_iter().chain(ignored).try_for_each(|path| inventory.visit(&path, &mut faults))?;
    }
    faults.into_iter().for_each(|(code, severity, error)| error.record(code, severity, package));
    Ok(())
}

/// A plain folder may hold anything, so only a sign that it is meant as something else is reported.
fn in_plain_folder(path: &Path) -> Option<Fault> {
    let name = paths::name_of(path);
    if let Some(format) = other_format(&name) {
        let message = format!(
            "is the manifest of a {format} task, a format that is not read: its limits and checker are not used"
        );
        let help = "give them as flags or in a judge.toml; a CMS checker needs --protocol cms";
        return Some((Code::UnsupportedFeature, Severity::Warning, FileError::new(path, message).with_help(help)));
    }
    let meant = intended_manifest(&name).or_else(|| near_miss(&name, &[config::FILE, super::spec::FILE]));
    match meant.filter(|meant| *meant != name && !is_hidden_or_backup(&name)) {
        Some(meant) => Some(misnamed(path, meant)),
        None => build_folder_with_cases(path, Severity::Note),
    }
}

fn misnamed(path: &Path, meant: &str) -> Fault {
    (
        Code::UnusedFile,
        Severity::Warning,
        FileError::new(path, "is not used").with_help(format!("did you mean `{meant}`?")),
    )
}

fn build_folder_with_cases(path: &Path, severity: Severity) -> Option<Fault> {
    let is_input = |file: &PathBuf| file.extension().is_some_and(|end| end == "in");
    let has_answer = |input: &PathBuf| ["ans", "out"].iter().any(|end| input.with_extension(end).is_file());
    let inside = is_build_folder(&paths::name_of(path)).then(|| paths::children(path).ok())??;
    let error = FileError::new(path, "is named like a build folder, so its cases are not judged");
    inside.iter().filter(|file| is_input(file)).any(has_answer).then_some((Code::UnusedFile, severity, error))
}

struct Inventory<'a> {
    package: &'a Package,
    config: &'a Config,
    /// What is used, has a finding or has been visited, by `identity`.
    settled: HashSet<PathBuf>,
    /// The folders above those.
    holders: HashSet<PathBuf>,
}

/// The same for every spelling of a path. A link is not the same as its target.
fn identity(path: &Path) -> PathBuf {
    let in_real_folder =
        path.parent().zip(path.file_name()).and_then(|(folder, name)| Some(paths::real(folder)?.join(name)));
    in_real_folder.or_else(|| paths::real(path)).unwrap_or_else(|| path.to_owned())
}

impl<'a> Inventory<'a> {
    fn new(package: &'a Package, mut used: Vec<PathBuf>, config: &'a Config) -> Result<Self, FileError> {
        used.extend(package.sources().flat_map(|source| {
            source.resources.iter().chain(&source.companions).chain(&source.include).cloned().chain([source.path()])
        }));
        used.extend(package.metadata.statements.iter().map(|statement| statement.path.clone()));
        if package.format.lists_cases() {
            let declared = package.validation_cases.iter();
            used.extend(
                package.cases.iter().chain(declared.clone().map(|it| &it.case)).flat_map(TestCase::files).cloned(),
            );
            used.extend(declared.filter_map(|it| it.kind.output()).filter_map(|(output, _)| output.path().cloned()));
            // What is left of a case that is generated again.
            used.extend(package.generated.iter().map(|case| package.paths.in_data(&case.path(ANSWER))));
        } else {
            used.push(package.paths.data.clone());
        }
        if let Some(drivers) = &package.programs.drivers {
            let is_added = |name: &str| config.languages.iter().any(|(_, table)| table.contains_key(name));
            let is_language = |name: String| names::is_language(&name) || is_added(&name);
            let is_used = |path: &PathBuf| match drivers.kind {
                DriverKind::Grader { .. } => drivers.has(path),
                _ => is_language(paths::name_of(path)),
            };
            used.extend(paths::children(&drivers.folder)?.into_iter().filter(is_used));
        }
        // A finding names a file in a zip as the user knows it.
        let unpacked = |path: &str| match &package.paths.archive {
            Some(archive) => archive.unpacked.join(Path::new(path).strip_prefix(&archive.zip).unwrap_or(path.as_ref())),
            None => path.into(),
        };
        let is_about_the_file = |code: &Code| !matches!(code, Code::MisspeltFolder | Code::EmptyGroup);
        used.extend(package.findings.iter().filter(|it| is_about_the_file(&it.code)).map(|it| unpacked(&it.path)));
        let folders: HashSet<_> = used.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        let drivers = package.programs.drivers.iter().map(|drivers| drivers.folder.as_path());
        let holders = folders.into_iter().chain(drivers).map(identity).collect();
        Ok(Self { package, config, settled: used.iter().map(|path| identity(path)).collect(), holders })
    }

    fn visit(&mut self, path: &Path, faults: &mut Vec<Fault>) -> Result<(), FileError> {
        let id = identity(path);
        if !self.settled.insert(id.clone()) || (path.is_dir() && names::is_harmless_folder(&paths::name_of(path))) {
            Ok(())
        } else if self.holders.contains(&id) {
            paths::entries(path)?.iter().try_for_each(|inner| self.visit(inner, faults))
        } else {
            faults.extend(self.fault(path));
            Ok(())
        }
    }

    /// A warning if the file was probably meant to be used, and otherwise a note.
    fn fault(&self, path: &Path) -> Option<Fault> {
        let (name, package) = (paths::name_of(path), self.package);
        let unused = |severity, message: &str| Some((Code::UnusedFile, severity, FileError::new(path, message)));
        if is_build_folder(&name) && path.is_dir() {
            return build_folder_with_cases(path, Severity::Warning);
        }
        if names::is_litter(&name) {
            return None;
        }
        if name == config::FILE {
            return self.unused_config(path);
        }
        if let Some(placeholder @ Placeholder::Link(_)) = Placeholder::at(path).filter(|_| !names::is_document(&name)) {
            return Some((placeholder.code(), Severity::Warning, placeholder.error(path)));
        }
        if name.starts_with('.') && near_miss(&name, &[".timelimit"]).is_none() {
            return unused(Severity::Note, "is hidden, so it is not judged").filter(|_| name.ends_with(".in"));
        }
        let contents = contents(path);
        if path.is_dir() && contents.iter().all(|name| names::is_document(name)) {
            return None;
        }
        match names::intended(&name, package.format) {
            Some(meant) if meant == name => {
                let message = format!("is not used in this {} package", package.format.title());
                let help = "check its place, and which other file or setting takes precedence; or remove it";
                return Some((Code::UnusedFile, Severity::Warning, FileError::new(path, message).with_help(help)));
            }
            Some(meant) => return Some(misnamed(path, meant)),
            None => {}
        }
        if let Some(fault) = self.misplaced_program(path, &name).filter(|_| !names::is_document(&name)) {
            return Some(fault);
        }
        let is_harmless = |name: &String| names::is_document(name) || names::is_source(name);
        if contents.iter().all(is_harmless) || paths::is_binary_program(path) {
            None
        } else if self.is_among_cases(path) && contents.iter().any(|name| names::is_like_case_file(name)) {
            unused(Severity::Warning, "looks like part of a case, but is not used")
        } else {
            unused(Severity::Note, "is not used")
        }
    }

    fn unused_config(&self, path: &Path) -> Option<Fault> {
        let mut own = Config::default();
        let message = if !self.config.files.iter().any(|file| identity(file) == identity(path)) {
            "is read only when judge is started in or below its folder"
        } else if own.read(path).is_ok() && !self.package.format.is_native() && own.defaults.has_more_than_limits() {
            "has settings other than limits, which a published package does not take from it"
        } else {
            return None;
        };
        Some((Code::UnusedFile, Severity::Note, FileError::new(path, message).with_help("give its settings as flags")))
    }

    fn misplaced_program(&self, path: &Path, name: &str) -> Option<Fault> {
        let (package, folder) = (self.package, path.parent().unwrap_or(path));
        let is_top = paths::or_dot(folder) == package.paths.root;
        let (code, severity, message, help) = match paths::name_of(folder).as_str() {
            _ if is_top && package.kind.is_compared() && names::is_checker(name) => {
                let help = "name it in the manifest, put it where the format expects it, or remove it";
                (Code::UnusedChecker, Severity::Warning, "is not used, so outputs are only compared", help)
            }
            _ if is_top && path.is_dir() && names::is_program_folder(name) => {
                let help = "put its programs where the format expects them, or remove it";
                (Code::UnusedFile, Severity::Note, "has programs that are not run", help)
            }
            parent
                if (is_top || parent == "files")
                    && names::is_source(name)
                    && names::has_unfilled_role(name, package) =>
            {
                (
                    Code::UnusedFile,
                    Severity::Note,
                    "is not one of the problem's programs",
                    "name it in the manifest, or remove it",
                )
            }
            "include" | "drivers" if package.programs.drivers.as_ref().is_some_and(|it| it.folder == folder) => {
                let help = "use a folder that is named after a language, or `default`";
                (Code::UnusedFile, Severity::Warning, "is not added to any submission", help)
            }
            "solutions" if package.format == Format::Polygon && names::is_source(name) => {
                (Code::UnusedFile, Severity::Warning, "is not judged", "list it in problem.xml, or remove it")
            }
            "sol" | "gen" if package.format == Format::LibraryChecker && name.ends_with(".cpp") => {
                (Code::UnusedFile, Severity::Note, "is not run", "list it in info.toml, or remove it")
            }
            _ => return None,
        };
        Some((code, severity, FileError::new(path, message).with_help(help)))
    }

    fn is_among_cases(&self, path: &Path) -> bool {
        let package = self.package;
        match package.format {
            format if format.lists_cases() => {
                package.cases.iter().flat_map(TestCase::files).any(|it| it.parent() == path.parent())
            }
            _ => identity(path).starts_with(package.paths.data.canonicalize().unwrap_or(package.paths.data.clone())),
        }
    }
}

/// The name of a file, or those of the files below a folder.
fn contents(path: &Path) -> Vec<String> {
    if !path.is_dir() {
        return vec![paths::name_of(path)];
    }
    let is_visible = |name: &str| !is_hidden_or_backup(name);
    let walk = WalkDir::new(path).into_iter().filter_entry(|entry| is_visible(&entry.file_name().to_string_lossy()));
    let files = walk.flatten().take(MAX_ENTRIES).filter(|entry| entry.depth() > 0 && !entry.file_type().is_dir());
    files.map(|entry| paths::name_of(entry.path())).collect()
}
