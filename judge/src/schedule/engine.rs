use crate::cache::Cache;
use crate::compile::{Build, Compiler, Context, Languages};
use crate::model::{Event, Origin, Problem, Source};
use crate::process::{Doing, Error, Runner};
use crate::text::Quirks;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

pub type Observer = Arc<dyn Fn(Event) + Send + Sync>;

type Builds = HashMap<(Source, Context), Arc<OnceLock<Result<Build, Error>>>>;
type OnMended = Box<dyn Fn(&Path, Quirks) + Send + Sync>;
type Mended = Arc<Mutex<BTreeMap<PathBuf, Quirks>>>;

pub struct Engine {
    pub runner: Arc<Runner>,
    pub cache: Arc<Cache>,
    pub compiler: Compiler,
    pool: rayon::ThreadPool,
    observer: Observer,
    builds: Mutex<Builds>,
    /// Whatever runs a process holds this to read, and a run that must be alone holds it to write. Never held twice.
    pub(super) cores: RwLock<()>,
    mended: Mended,
    pub(super) on_mended: OnMended,
}

impl Engine {
    pub fn new(
        runner: Runner,
        cache: Cache,
        languages: Languages,
        jobs: usize,
        observer: Observer,
    ) -> Result<Self, Error> {
        let cache = cache.under(&runner.conditions());
        let (runner, cache, mended) = (Arc::new(runner), Arc::new(cache), Mended::default());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build().map_err(std::io::Error::other);
        Ok(Self {
            compiler: Compiler::new(runner.clone(), cache.clone(), languages),
            runner,
            cache,
            pool: pool.doing(|| format!("start {jobs} threads"))?,
            observer,
            builds: Mutex::default(),
            cores: RwLock::default(),
            mended: mended.clone(),
            on_mended: Box::new(move |path, quirks| _ = mended.lock().unwrap().insert(path.to_owned(), quirks)),
        })
    }

    pub fn jobs(&self) -> usize {
        self.pool.current_num_threads()
    }

    pub fn observe(&self, event: Event) {
        (self.observer)(event);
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
            while let Some(index) = (!failed.load(Relaxed)).then(|| next.fetch_add(1, Relaxed)).filter(|&it| it < count)
            {
                let outcome =
                    if self.runner.cancel().is_triggered() { Err(Error::Cancelled.into()) } else { task(index) };
                failed.fetch_or(outcome.is_err(), Relaxed);
                done.lock().unwrap().push((index, outcome));
            }
        };
        self.pool.scope(|scope| (0..self.jobs().min(count)).for_each(|_| scope.spawn(|_| drain())));
        let mut done = done.into_inner().unwrap();
        done.sort_unstable_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, outcome)| outcome).collect()
    }

    /// Builds a solution to `problem`, with its drivers.
    pub fn build_solution(&self, source: &Source, problem: &Problem, debug: bool) -> Result<Build, Error> {
        self.build(
            source,
            Context {
                drivers: problem.drivers.clone(),
                constants: problem.constants.clone(),
                preferred_languages: problem.preferred_languages.clone(),
                debug,
            },
        )
    }

    /// Builds one of the problem's own programs: a checker, interactor, validator, generator or grader.
    pub fn build_tool(&self, source: &Source) -> Result<Build, Error> {
        self.build(source, Context::default())
    }

    /// Builds once, however many ask. An edited source is used once, and not kept.
    fn build(&self, source: &Source, context: Context) -> Result<Build, Error> {
        let cell = match source.origin {
            Origin::Edited { .. } => Arc::default(),
            _ => self.builds.lock().unwrap().entry((source.clone(), context.clone())).or_default().clone(),
        };
        cell.get_or_init(|| self.sharing(|| self.compiler.build(source, &context))).clone()
    }

    /// Runs processes beside others. `work` must not build, or call anything else of the engine that runs one.
    pub fn sharing<T>(&self, work: impl FnOnce() -> T) -> T {
        let _cores = self.cores.read().unwrap();
        work()
    }

    /// One remark on all the case files that were read as if they were clean.
    pub fn mending_note(&self) -> Option<String> {
        let mended = self.mended.lock().unwrap();
        let first = mended.keys().next()?.display();
        let quirks: BTreeSet<_> = mended.values().flat_map(|quirks| quirks.names()).collect();
        let files = match mended.len() {
            1 => format!("{first} was"),
            2 => format!("{first} and 1 more file were"),
            count => format!("{first} and {} more files were", count - 1),
        };
        let quirks = Vec::from_iter(quirks).join(", ");
        Some(format!("{files} saved with {quirks}, and read as clean text; --raw uses the bytes as they are"))
    }
}
