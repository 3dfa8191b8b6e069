//! `judge doctor` on the terminal.

use crate::commands::doctor::Diagnosis;
use crate::judging::compare::visible;
use crate::model::show_size;
use std::io::{self, Write};

pub fn doctor(diagnosis: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    let mut lines = vec!["Languages (the names are for --lang)".to_owned()];
    for (name, tool) in &diagnosis.languages {
        lines.push(format!("  {name:14} {}", tool.clone().unwrap_or_else(|why| format!("missing: {why}"))));
    }
    let sandbox = diagnosis.sandbox_note.as_deref().unwrap_or("full: namespaces, Landlock and seccomp");
    lines.push(format!("\nSandbox  {sandbox}"));
    lines.push(format!("Jobs     {}", diagnosis.jobs));
    let (location, max) = (diagnosis.cache_location.display(), show_size(diagnosis.max_cache_size));
    lines.push(match diagnosis.cache_size {
        Some(size) => format!("Cache    {location}, {} of at most {max}", show_size(size)),
        None => format!("Cache    none: {location} cannot be written; set JUDGE_CACHE_DIR"),
    });
    let files: Vec<_> = diagnosis.config_files.iter().map(|file| file.display().to_string()).collect();
    lines.push(format!("Config   {}", if files.is_empty() { "no judge.toml".into() } else { files.join(", ") }));
    writeln!(out, "{}", visible(lines.join("\n").as_bytes()))
}
