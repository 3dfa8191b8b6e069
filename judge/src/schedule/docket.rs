//! What all the programs that are judged on one problem share.

use super::Engine;
use crate::cache::{Digest, Key};
use crate::checker::{Checker, Ruling};
use crate::compile::Unbuilt;
use crate::model::{Arbiter, CaseResult, Data, Problem, TestCase, Verdict};
use crate::process::{Doing, Error};
use crate::trial::{Content, Mend, Referee};
use std::collections::HashMap;
use std::sync::OnceLock;
use std::thread;

pub struct Docket<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    raw: bool,
    referee: OnceLock<Result<Result<Referee<'a>, Unbuilt>, Error>>,
    digests: Vec<OnceLock<Digest>>,
    originals: OnceLock<HashMap<usize, usize>>,
}

impl<'a> Docket<'a> {
    /// With `raw`, case files are used byte for byte.
    pub fn new(engine: &'a Engine, problem: &'a Problem, raw: bool) -> Self {
        let digests = vec![OnceLock::new(); problem.cases.len()];
        Self { engine, problem, raw, referee: OnceLock::new(), digests, originals: OnceLock::new() }
    }

    /// Builds the checkers and the interactor on first use.
    pub fn referee(&self) -> Result<Result<&Referee<'a>, Unbuilt>, Error> {
        let referee = self.referee.get_or_init(|| self.appoint()).as_ref().map_err(Clone::clone)?;
        Ok(referee.as_ref().map_err(Clone::clone))
    }

    fn appoint(&self) -> Result<Result<Referee<'a>, Unbuilt>, Error> {
        let Self { engine, problem, raw, .. } = *self;
        let mut referee = Referee {
            runner: &engine.runner,
            problem,
            checkers: Vec::new(),
            interactor: None,
            raw,
            on_mended: &engine.on_mended,
        };
        let arbiters =
            problem.checkers.iter().map(|it| (it, false)).chain(problem.interactor.iter().map(|it| (it, true)));
        for (Arbiter { source, protocol }, interactive) in arbiters {
            let whose = format!("the {} {}", if interactive { "interactor" } else { "checker" }, source.name);
            let checker = match engine.build_tool(source)? {
                Ok(program) => Checker { program, protocol: *protocol, interactive },
                Err(Unbuilt::Rejected(why)) => {
                    return Ok(Err(Unbuilt::Rejected(format!("{whose} does not compile:\n{why}"))));
                }
                Err(Unbuilt::Unavailable(why)) => {
                    return Ok(Err(Unbuilt::Unavailable(format!("{whose} cannot be built: {why}"))));
                }
            };
            if interactive { referee.interactor = Some(checker) } else { referee.checkers.push(checker) }
        }
        Ok(Ok(referee))
    }

    pub fn digest(&self, case: usize) -> Result<Digest, Error> {
        if let Some(known) = self.digests[case].get() {
            return Ok(*known);
        }
        let digest = digest_of(&self.problem.cases[case])?;
        Ok(*self.digests[case].get_or_init(|| digest))
    }

    /// Rules on an output that no program has just made, through the cache. `None` if a checker is not built.
    pub fn check_output(&self, case: &TestCase, output: &Data) -> Result<Option<CaseResult>, Error> {
        let Ok(referee) = self.referee()? else { return Ok(None) };
        let key = rules_key("ruling", referee).bytes(digest_of(case)?.as_bytes());
        let key = key.content(Content::open(output, Mend::Nothing)?.0).doing(|| "read an output".into())?.digest();
        if let Some(known) = self.engine.recall(&key) {
            return Ok(Some(known));
        }
        let Ruling { verdict, message, points } = self.engine.sharing(|| referee.check_output(case, output))?;
        let result = CaseResult { verdict, message, points, ..CaseResult::default() };
        if verdict != Verdict::JudgeError {
            self.engine.remember(&key, &result);
        }
        Ok(Some(result))
    }

    /// The first case with the same content and settings, if there are several.
    pub fn original_of(&self, case: usize) -> Option<usize> {
        let originals = self.originals.get_or_init(|| {
            // Only cases with inputs of one size are read, so that a lone large file is not.
            let mut by_size: HashMap<_, Vec<_>> = HashMap::new();
            for (index, case) in self.problem.cases.iter().enumerate() {
                if let Data::File(path) = &case.input {
                    by_size.entry(path.metadata().ok().map(|file| file.len())).or_default().push(index);
                }
            }
            let suspects: Vec<_> = by_size.into_values().filter(|alike| alike.len() > 1).flatten().collect();
            self.digest_ahead(&suspects);
            let (mut originals, mut first) = (HashMap::new(), HashMap::new());
            for index in suspects {
                let original = self.digest(index).map_or(index, |digest| *first.entry(digest).or_insert(index));
                if original != index {
                    originals.extend([(original, original), (index, original)]);
                }
            }
            originals
        });
        originals.get(&case).copied()
    }

    /// On threads of its own, because the pool's are waiting for it. What fails here is left to `digest`.
    fn digest_ahead(&self, cases: &[usize]) {
        thread::scope(|scope| {
            for share in cases.chunks(cases.len().div_ceil(self.engine.jobs()).max(1)) {
                let digest_all = move || share.iter().for_each(|&case| _ = self.digest(case));
                let _ = thread::Builder::new().spawn_scoped(scope, digest_all);
            }
        });
    }
}

/// Covers all of a case that could change a verdict, and not its name.
pub(super) fn digest_of(case: &TestCase) -> Result<Digest, Error> {
    let TestCase { name, input, answer, answered_by, settings } = case;
    let settled =
        (settings.comparison, &settings.args, &settings.checker_args, answered_by.as_ref().map(|source| &source.name));
    let mut key = Key::new("case").value(&settled);
    for data in [input].into_iter().chain(answer) {
        key = key.content(Content::open(data, Mend::Nothing)?.0).doing(|| format!("read case {name}"))?;
    }
    for folder in &settings.files {
        key = key.tree(folder).doing(|| format!("read {}", folder.display()))?;
    }
    Ok(key.digest())
}

/// Covers all of a problem that could change a verdict, but for its cases and limits.
pub(super) fn rules_key(kind: &str, referee: &Referee<'_>) -> Key {
    let Problem { passes, input_file, output_file, crlf_is_normal, .. } = referee.problem;
    let arbiters = referee.checkers.iter().chain(&referee.interactor);
    let arbiters: Vec<_> = arbiters.map(|it| (it.program.digest, it.protocol, it.interactive)).collect();
    Key::new(kind).value(&(arbiters, passes, input_file, output_file, crlf_is_normal, referee.raw))
}
