//! `judge doctor` and `judge clean`.

use super::flags::Running;
use super::session::{Session, sandbox_note};
use super::{Error, Status, output};
use crate::error::IoContext;
use crate::exec::cache::{self, Cache};
use crate::exec::process::Cancel;
use crate::judging::compare::visible;
use crate::model::show_size;

pub fn doctor(cancel: Cancel) -> Result<Status, Error> {
    let mut session = Session::open()?;
    let engine = session.engine(&Running::default(), cancel)?;
    let languages = engine.compiler.languages().all();
    let found = engine.each(languages.len(), |index| engine.compiler.describe(&languages[index]))?;
    let mut lines = vec!["Languages (the names are for --lang)".to_owned()];
    for (language, found) in languages.iter().zip(found) {
        lines.push(format!("  {:14} {}", language.name, found.unwrap_or_else(|why| format!("missing: {why}"))));
    }
    let full = || "full: namespaces, Landlock and seccomp".to_owned();
    lines.push(format!("\nSandbox  {}", sandbox_note(&engine.runner).unwrap_or_else(full)));
    lines.push(format!("Jobs     {}", engine.jobs()));
    let (location, most) =
        (Cache::location().unwrap_or_default(), session.config.cache_size.unwrap_or(cache::DEFAULT_SIZE));
    lines.push(match engine.cache.is_lasting() {
        true => format!(
            "Cache    {}, {} of at most {}",
            location.display(),
            show_size(engine.cache.size()),
            show_size(most)
        ),
        false => format!("Cache    none: {} cannot be written; set JUDGE_CACHE_DIR", location.display()),
    });
    let files: Vec<_> = session.config.files.iter().map(|file| file.display().to_string()).collect();
    lines.push(format!("Config   {}", if files.is_empty() { "no judge.toml".into() } else { files.join(", ") }));
    output::print(|out| writeln!(out, "{}", visible(lines.join("\n").as_bytes())))?;
    Ok(Status::Passed)
}

pub fn clean() -> Result<Status, Error> {
    let location =
        Cache::location().ok_or_else(|| Error::Usage("there is no cache folder; set JUDGE_CACHE_DIR".into()))?;
    let freed = Cache::open(&location, 0)
        .and_then(|cache| cache.clear())
        .context(|| format!("empty {}", location.display()))?;
    output::print(|out| writeln!(out, "freed {} in {}", show_size(freed), location.display()))?;
    Ok(Status::Passed)
}
