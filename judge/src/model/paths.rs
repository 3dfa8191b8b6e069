/// Hidden files, editor backups and the files that operating systems and Python leave behind.
pub fn is_hidden_or_backup(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || ["~", ".bak", ".swp", ".orig", ".rej", ".tmp", ".pyc"].iter().any(|end| name.ends_with(end))
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
}
