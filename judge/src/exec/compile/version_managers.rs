//! What a version manager, such as rustup or pyenv, needs to find the tool that the current folder selects.
//!
//! The file that selects it may be a package's, and may select any program. So the manager gets only this.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Each file, and the start of the name of the tool that it selects.
const SELECTORS: [(&str, &str); 13] = [
    ("rust-toolchain.toml", "rust"),
    ("rust-toolchain", "rust"),
    (".python-version", "py"),
    (".ruby-version", "ruby"),
    (".node-version", "node"),
    (".nvmrc", "node"),
    ("package.json", "node"),
    (".go-version", "go"),
    ("go.mod", "go"),
    (".tool-versions", ""),
    ("mise.toml", ""),
    (".mise.toml", ""),
    ("mise.local.toml", ""),
];

/// Each variable that names a manager's folder, and where that is by default, from the home folder.
const FOLDERS: [(&str, &str); 11] = [
    ("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python"),
    ("RUSTUP_HOME", ".rustup"),
    ("PYENV_ROOT", ".pyenv"),
    ("RBENV_ROOT", ".rbenv"),
    ("NODENV_ROOT", ".nodenv"),
    ("GOENV_ROOT", ".goenv"),
    ("VOLTA_HOME", ".volta"),
    ("ASDF_DIR", ".asdf"),
    ("ASDF_DATA_DIR", ".asdf"),
    ("MISE_DATA_DIR", ".local/share/mise"),
    ("MISE_CONFIG_DIR", ".config/mise"),
];

/// A variable whose name ends like this holds a place or a version, and no password.
const HARMLESS_ENDINGS: [&str; 7] = ["PATH", "HOME", "ROOT", "_DIR", "_PREFIX", "_VERSION", "TOOLCHAIN"];

/// A folder that holds the user's files of every kind, and so is never opened as a whole.
pub fn is_private(folder: &Path) -> bool {
    let user = dirs::home_dir().unwrap_or_else(|| "/".into());
    user.starts_with(folder)
        || std::env::temp_dir().starts_with(folder)
        || [".local", ".cargo"].iter().any(|name| user.join(name) == folder)
}

/// The files at or above the current folder that may select this tool, or any tool. The nearest is first.
pub fn selectors(tool: Option<&str>) -> Vec<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let names = SELECTORS.iter().filter(|(_, start)| tool.is_none_or(|tool| tool.starts_with(start)));
    let files = here.ancestors().flat_map(|folder| names.clone().map(|(name, _)| folder.join(name)));
    files.filter(|file| file.is_file()).collect()
}

/// The nearest of them, unless it is the user's general choice in the home folder.
pub fn local_selector(tool: Option<&str>) -> Option<PathBuf> {
    selectors(tool).into_iter().find(|file| file.parent().is_some_and(|folder| !is_private(folder)))
}

/// Where the managers and their tools are installed.
pub fn installations() -> Vec<PathBuf> {
    let user = dirs::home_dir().unwrap_or_default();
    let folders =
        FOLDERS.map(|(variable, usual)| std::env::var_os(variable).map_or_else(|| user.join(usual), Into::into));
    let on_path = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    let homebrew = ["/home/linuxbrew", "/opt/homebrew"].map(PathBuf::from);
    folders.into_iter().chain(on_path).chain(homebrew).filter(|it| it.is_absolute() && !is_private(it)).collect()
}

/// The selecting files, and the folders in which the program that they select may be.
pub fn selection(tool: Option<&str>) -> Vec<PathBuf> {
    let is_users = |file: &PathBuf| !file.is_symlink() || file.parent().is_some_and(is_private);
    let folders = [std::env::current_dir().ok(), local_selector(tool).map(|file| file.with_file_name(""))];
    let folders = folders.into_iter().flatten().filter(|folder| !is_private(folder));
    selectors(tool).into_iter().filter(is_users).chain(folders).collect()
}

pub fn variables() -> Vec<(OsString, OsString)> {
    let is_harmless = |name: &str| HARMLESS_ENDINGS.iter().any(|ending| name.ends_with(ending));
    std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_harmless)).collect()
}
