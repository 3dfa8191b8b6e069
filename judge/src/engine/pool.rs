use crate::error::{Error, IoContext};
use crate::exec::cache::Cache;
use crate::exec::compile::{Build, BuildContext, Compiler, Languages};
use crate::exec::process::Runner;
use crate::model::{Event, Origin, Problem, Source};
use crate::text::TextIssues;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

pub type Observer = Arc<dyn Fn(Event) + Send + Sync>;

type Builds = HashMap<(Source, BuildContext), Arc<OnceLock<Result<Build, Error>>>>;
type OnNormalized = Box<dyn Fn(&Path, TextIssues) + Send + Sync>;
type Normalized = Arc<Mutex<BTreeMap<PathBuf, TextIssues>>>;

pub struct Engine {
    pub runner: Arc<Runner>,
    pub cache: Arc<Cache>,
    pub compiler: Compiler,
    pool: rayon::ThreadPool,
    observer: Observer,
    builds: Mutex<Builds>,
    /// Whatever runs a process holds this to read, and a run that must be alone holds it to write. Never held twice.
    pub(super) cores: RwLock<()>,
    normalized: Normalized,
    pub(super) on_normalized: OnNormalized,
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
        let (runner, cache, normalized) = (Arc::new(runner), Arc::new(cache), Normalized::default());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build().map_err(std::io::Error::other);
        Ok(Self {
            compiler: Compiler::new(runner.clone(), cache.clone(), languages),
            runner,
            cache,
            pool: pool.context(|| format!("start {jobs} threads"))?,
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
            BuildContext {
                drivers: problem.drivers.clone(),
                constants: problem.constants.clone(),
                preferred_languages: problem.preferred_languages.clone(),
                debug,
            },
        )
    }

    /// Builds one of the problem's own programs: a checker, interactor, validator, generator or grader.
    pub fn build_tool(&self, source: &Source) -> Result<Build, Error> {
        self.build(source, BuildContext::default())
    }

    /// Builds once, however many ask. An edited source is used once, and not kept.
    fn build(&self, source: &Source, context: BuildContext) -> Result<Build, Error> {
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
    pub fn normalizing_note(&self) -> Option<String> {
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
