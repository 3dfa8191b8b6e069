//! What all problems share: the thread pool, the builds, the cache and the progress events.

use crate::error::{Error, IoContext};
use crate::exec::cache::{Cache, Digest};
use crate::exec::compile::{Build, BuildContext, Compiler, Languages};
use crate::exec::process::Runner;
use crate::judging::case::Content;
use crate::model::{Event, Origin, Source};
use crate::text::TextIssues;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

#[derive(Clone)]
pub struct Observer {
    pub notify: Arc<dyn Fn(Event) + Send + Sync>,
    /// It is an editor, which shows each result as soon as that is known. A progress bar needs less.
    pub wants_results: bool,
}

type Builds = HashMap<(Source, BuildContext), Arc<OnceLock<Result<Build, Error>>>>;
type OnNormalized = Box<dyn Fn(&Path, TextIssues) + Send + Sync>;
type Normalized = Arc<Mutex<BTreeMap<PathBuf, TextIssues>>>;

pub struct Engine {
    pub runner: Arc<Runner>,
    pub cache: Arc<Cache>,
    pub compiler: Compiler,
    /// A folder that lasts as long as the command.
    pub scratch: PathBuf,
    pool: rayon::ThreadPool,
    /// How many more threads the calls of `each` could use.
    wanted_threads: AtomicUsize,
    observer: Observer,
    builds: Mutex<Builds>,
    /// Locked for reading while a process runs, and for writing while one runs alone.
    cores: RwLock<()>,
    normalized: Normalized,
    pub(super) on_normalized: OnNormalized,
}

impl Engine {
    pub fn new(
        runner: Runner,
        cache: Cache,
        languages: Languages,
        scratch: &Path,
        jobs: usize,
        observer: Observer,
    ) -> Result<Self, Error> {
        let cache = cache.with_conditions(&runner.conditions());
        let (runner, cache, normalized) = (Arc::new(runner), Arc::new(cache), Normalized::default());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build().map_err(std::io::Error::other);
        Ok(Self {
            compiler: Compiler::new(runner.clone(), cache.clone(), languages),
            runner,
            cache,
            scratch: scratch.to_owned(),
            pool: pool.context(|| format!("start {jobs} threads"))?,
            wanted_threads: AtomicUsize::new(0),
            observer,
            builds: Mutex::default(),
            cores: RwLock::default(),
            normalized: normalized.clone(),
            on_normalized: Box::new(move |path, issues| _ = normalized.lock().unwrap().insert(path.to_owned(), issues)),
        })
    }

    pub fn jobs(&self) -> usize {
        self.pool.current_num_threads()
    }

    pub fn observe(&self, event: Event) {
        (self.observer.notify)(event);
    }

    pub fn wants_results(&self) -> bool {
        self.observer.wants_results
    }

    /// Runs tasks `0..count` on the pool, starting them in that order, until one gives `Err`.
    pub fn each<T: Send, E: Send + From<Error>>(
        &self,
        count: usize,
        task: impl Fn(usize) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let done = Mutex::new(Vec::with_capacity(count));
        // One shared counter, because `par_iter` would start late tasks early.
        let drain = || {
            self.wanted_threads.fetch_sub(1, Relaxed);
            while let Some(index) = (!failed.load(Relaxed)).then(|| next.fetch_add(1, Relaxed)).filter(|&it| it < count)
            {
                let outcome = self.check_cancelled().map_err(E::from).and_then(|()| task(index));
                failed.fetch_or(outcome.is_err(), Relaxed);
                done.lock().unwrap().push((index, outcome));
            }
        };
        let threads = self.jobs().min(count);
        self.wanted_threads.fetch_add(threads, Relaxed);
        // In place, so that a thread of the pool never waits for this call while it could work for another.
        self.pool.in_place_scope(|scope| (0..threads).for_each(|_| scope.spawn(|_| drain())));
        let mut done = done.into_inner().unwrap();
        done.sort_unstable_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, outcome)| outcome).collect()
    }

    pub(super) fn has_waiting_work(&self) -> bool {
        self.wanted_threads.load(Relaxed) > 0
    }

    pub fn check_cancelled(&self) -> Result<(), Error> {
        if self.runner.cancel().is_triggered() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Builds once, however many threads ask. An edited source is used once, and not kept.
    pub(super) fn build(&self, source: &Source, context: BuildContext) -> Result<Build, Error> {
        let cell = match source.origin {
            Origin::Edited { .. } => Arc::default(),
            _ => self.builds.lock().unwrap().entry((source.clone(), context.clone())).or_default().clone(),
        };
        cell.get_or_init(|| self.run_shared(|| self.compiler.build(source, &context))).clone()
    }

    /// Runs processes in parallel with others. `work` must not call `run_shared` or `run_alone`, and so must not build.
    pub(super) fn run_shared<T>(&self, work: impl FnOnce() -> T) -> T {
        let _cores = self.cores.read().unwrap();
        work()
    }

    /// Like `run_shared`, but waits until no other process is running.
    pub(super) fn run_alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _cores = self.cores.write().unwrap();
        work()
    }

    pub fn read_cached<T: DeserializeOwned>(&self, key: &Digest) -> Option<T> {
        serde_json::from_slice(&self.cache.get_value(key)?).ok()
    }

    pub fn write_cached<T: Serialize>(&self, key: &Digest, value: &T) {
        if let Ok(bytes) = serde_json::to_vec(value) {
            self.cache.put_value(key, &bytes);
        }
    }

    /// Puts a program's output in a scratch file. A file of the cache is linked, which protects it from eviction.
    pub fn save(&self, mut content: Content) -> Result<PathBuf, Error> {
        let mut save = || {
            if let Content::File { path: Some(cached), .. } = &content
                && let Ok(link) =
                    tempfile::Builder::new().make_in(&self.scratch, |path| std::fs::hard_link(cached, path))
            {
                return Ok(link.keep()?.1);
            }
            let (mut file, path) = tempfile::NamedTempFile::new_in(&self.scratch)?.keep()?;
            content.copy_to(&mut file).map(|()| path)
        };
        save().context(|| format!("write a file in {}", self.scratch.display()))
    }

    /// One note about all the case files that had to be normalized.
    pub fn normalization_note(&self) -> Option<String> {
        let normalized = self.normalized.lock().unwrap();
        let first = normalized.keys().next()?.display();
        let issues: BTreeSet<_> = normalized.values().flat_map(|issues| issues.names()).collect();
        let files = match normalized.len() {
            1 => format!("{first} was"),
            2 => format!("{first} and 1 more file were"),
            count => format!("{first} and {} more files were", count - 1),
        };
        let issues = Vec::from_iter(issues).join(", ");
        Some(format!("{files} saved with {issues}, and read as clean text; --raw uses the bytes as they are"))
    }
}
