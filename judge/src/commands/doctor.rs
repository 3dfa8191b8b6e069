//! `judge doctor` and `judge clean`.

use super::session::{Session, Setup, sandbox_note};
use crate::error::{Error, IoContext};
use crate::exec::cache::{self, Cache};
use crate::exec::compile::local_selector;
use std::path::PathBuf;

/// What this machine has.
pub struct Diagnosis {
    /// Each language's name, and its tool or why that is missing.
    pub languages: Vec<(String, Result<String, String>)>,
    /// `None` at the full level.
    pub sandbox_note: Option<String>,
    pub jobs: usize,
    pub cache_location: PathBuf,
    /// `None` if it cannot be written.
    pub cache_size: Option<u64>,
    pub max_cache_size: u64,
    pub config_files: Vec<PathBuf>,
}

pub fn doctor(setup: &Setup) -> Result<Diagnosis, Error> {
    let mut session = Session::open(setup)?;
    // It runs every compiler, and those may be the choice of a package here.
    let has_choice = session.config.nearest.is_some() || local_selector(None).is_some();
    let locations = if has_choice { session.locate(&[]).unwrap_or_default() } else { Vec::new() };
    let packages: Vec<_> = locations.into_iter().filter(|location| !location.is_plain()).collect();
    let problems = session.load(&packages)?.problems;
    let engine = session.engine(&problems)?;
    let all = engine.compiler.languages().all();
    let languages = engine.each(all.len(), |at| {
        let tool = engine.compiler.describe(&all[at])?;
        Ok::<_, Error>((all[at].name.clone(), tool.map_err(|why| why.to_string())))
    })?;
    Ok(Diagnosis {
        languages,
        sandbox_note: sandbox_note(&engine.runner),
        jobs: engine.jobs(),
        cache_location: Cache::location().unwrap_or_default(),
        cache_size: engine.cache.is_persistent().then(|| engine.cache.size()),
        max_cache_size: session.config.cache_size.unwrap_or(cache::DEFAULT_SIZE),
        config_files: session.config.files,
    })
}

/// Empties the cache. Returns its location and the number of bytes freed.
pub fn clean() -> Result<(PathBuf, u64), Error> {
    let location =
        Cache::location().ok_or_else(|| Error::Usage("there is no cache folder; set JUDGE_CACHE_DIR".into()))?;
    let freed = Cache::open(&location, 0)
        .and_then(|cache| cache.clear())
        .context(|| format!("empty {}", location.display()))?;
    Ok((location, freed))
}
