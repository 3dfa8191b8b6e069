//! Which files a build may be made from.

use super::toolchain::{Provenance, Tool};
use super::version_managers::installations;
use super::{BuildContext, BuildError};
use crate::exec::process::{place_of, real};
use crate::model::{HOW_TO_OPEN, Source, Territory, Trespass, is_software};
use std::path::{Path, PathBuf};

/// A package's program is built from its territory alone. The user's own may use anything but the jury's programs.
pub struct Access<'a> {
    pub territory: &'a Territory,
    pub is_users: bool,
    /// For a package's program, the folders of headers that the user's environment names.
    libraries: Vec<PathBuf>,
    /// For a solution of the user's.
    jurys: Vec<&'a PathBuf>,
}

impl<'a> Access<'a> {
    pub fn new(source: &Source, context: &'a BuildContext) -> Self {
        let (territory, own) = (&*context.territory, place_of(&source.path()));
        // A source inside a Cargo project of the jury's is a part of that.
        let jurys =
            territory.jurys.iter().filter(|jurys| source.is_users && context.is_solution && !own.starts_with(jurys));
        Self { territory, is_users: source.is_users, libraries: Vec::new(), jurys: jurys.collect() }
    }

    pub fn with_libraries(self, folders: impl Iterator<Item = PathBuf>) -> Self {
        Self { libraries: folders.filter_map(|folder| real(&folder)).collect(), ..self }
    }

    /// A path that does not exist passes.
    pub fn check(&self, path: &Path) -> Result<(), BuildError> {
        let Some(real) = real(path) else { return Ok(()) };
        let refuse = |why: &str| Err(BuildError::Unavailable(format!("{} {why}", real.display())));
        if self.jurys.iter().any(|jurys| real.starts_with(jurys)) {
            return refuse("is the jury's, so a solution cannot use it");
        }
        // Every program may read `/usr`.
        if self.is_users || real.starts_with("/usr") || self.libraries.iter().any(|library| real.starts_with(library)) {
            return Ok(());
        }
        match self.territory.check(&real) {
            Ok(()) => Ok(()),
            Err(Trespass::Hidden) => refuse("is hidden, so the package's programs cannot use it; copy it in"),
            Err(Trespass::Outside) => {
                refuse(&format!("is outside the package, so its programs cannot use it; {HOW_TO_OPEN}"))
            }
        }
    }

    pub fn allows(&self, path: &Path) -> bool {
        self.check(path).is_ok()
    }

    /// Says why a tool that is named by its path would not start.
    pub fn check_tool(&self, tool: &Tool) -> Result<(), BuildError> {
        if tool.provenance != Provenance::Named || is_installed(&tool.path) { Ok(()) } else { self.check(&tool.path) }
    }

    /// Where a tool is installed. A package could name any file as a tool, only to get the folder around it.
    pub fn homes_of(&self, tool: &Tool) -> Vec<PathBuf> {
        let is_in_project = |path: &Path| place_of(path).starts_with(&self.territory.project);
        let is_named_by_user =
            !is_in_project(&tool.path) && real(&tool.path).is_some_and(|it| self.territory.is_opened(&it));
        let is_trusted = tool.provenance != Provenance::Named || is_named_by_user;
        // It is usually hidden, as `.venv`.
        let is_projects_environment =
            |home: &Path| home.join("pyvenv.cfg").is_file() && real(home).is_some_and(|it| is_in_project(&it));
        let is_open =
            |home: &&PathBuf| is_trusted || self.allows(home) || is_installed(home) || is_projects_environment(home);
        tool.homes.iter().filter(is_open).cloned().collect()
    }

    /// A folder as a whole or, if it has hidden entries that the program may not use, its other entries.
    pub fn readable_parts(&self, folder: &Path) -> Vec<PathBuf> {
        let entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        match self.is_users || entries.iter().all(|entry| entry.is_symlink() || self.allows(entry)) {
            true => vec![folder.to_owned()],
            false => entries.into_iter().filter(|entry| !entry.is_symlink() && self.allows(entry)).collect(),
        }
    }
}

/// Whether the system or a version manager has installed it.
fn is_installed(path: &Path) -> bool {
    let is_managed = |path: &Path| installations().iter().filter_map(|it| real(it)).any(|it| path.starts_with(it));
    real(path).is_some_and(|path| is_software(&path) || is_managed(&path))
}
