//! What all the programs that are judged on one problem share.

use super::Engine;
use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Key};
use crate::exec::compile::BuildError;
use crate::judging::case::{CaseJudge, Content, Normalize};
use crate::judging::checker::{CheckResult, Checker};
use crate::model::{CaseResult, CheckerSpec, Data, Problem, TestCase, Verdict};
use std::collections::HashMap;
use std::sync::OnceLock;
use std::thread;

pub struct ProblemContext<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    raw: bool,
    case_judge: OnceLock<Result<Result<CaseJudge<'a>, BuildError>, Error>>,
    digests: Vec<OnceLock<Digest>>,
    originals: OnceLock<HashMap<usize, usize>>,
}

impl<'a> ProblemContext<'a> {
    /// With `raw`, case files are used byte for byte.
    pub fn new(engine: &'a Engine, problem: &'a Problem, raw: bool) -> Self {
        let digests = vec![OnceLock::new(); problem.cases.len()];
        Self { engine, problem, raw, case_judge: OnceLock::new(), digests, originals: OnceLock::new() }
    }

    /// Builds the checkers and the interactor on first use.
    pub fn case_judge(&self) -> Result<Result<&CaseJudge<'a>, BuildError>, Error> {
        let case_judge = self.case_judge.get_or_init(|| self.appoint()).as_ref().map_err(Clone::clone)?;
        Ok(case_judge.as_ref().map_err(Clone::clone))
    }

    fn appoint(&self) -> Result<Result<CaseJudge<'a>, BuildError>, Error> {
        let Self { engine, problem, raw, .. } = *self;
        let mut case_judge = CaseJudge {
            runner: &engine.runner,
            problem,
            checkers: Vec::new(),
            interactor: None,
            raw,
            on_normalized: &engine.on_normalized,
        };
        let arbiters =
            problem.checkers.iter().map(|it| (it, false)).chain(problem.interactor.iter().map(|it| (it, true)));
        for (CheckerSpec { source, protocol }, interactive) in arbiters {
            let whose = format!("the {} {}", if interactive { "interactor" } else { "checker" }, source.name);
            let checker = match engine.build_tool(source)? {
                Ok(program) => Checker { program, protocol: *protocol, interactive },
                Err(BuildError::Rejected(why)) => {
                    return Ok(Err(BuildError::Rejected(format!("{whose} does not compile:\n{why}"))));
                }
                Err(BuildError::Unavailable(why)) => {
                    return Ok(Err(BuildError::Unavailable(format!("{whose} cannot be built: {why}"))));
                }
            };
            if interactive { case_judge.interactor = Some(checker) } else { case_judge.checkers.push(checker) }
        }
        Ok(Ok(case_judge))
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
        let Ok(case_judge) = self.case_judge()? else { return Ok(None) };
        let key = rules_key("ruling", case_judge).bytes(digest_of(case)?.as_bytes());
        let key =
            key.content(Content::open(output, Normalize::Nothing)?.0).context(|| "read an output".into())?.digest();
        if let Some(known) = self.engine.recall(&key) {
            return Ok(Some(known));
        }
        let CheckResult { verdict, message, points } = self.engine.sharing(|| case_judge.check_output(case, output))?;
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
        key = key.content(Content::open(data, Normalize::Nothing)?.0).context(|| format!("read case {name}"))?;
    }
    for folder in &settings.files {
        key = key.tree(folder).context(|| format!("read {}", folder.display()))?;
    }
    Ok(key.digest())
}

/// Covers all of a problem that could change a verdict, but for its cases and limits.
pub(super) fn rules_key(kind: &str, case_judge: &CaseJudge<'_>) -> Key {
    let Problem { passes, input_file, output_file, crlf_is_normal, .. } = case_judge.problem;
    let arbiters = case_judge.checkers.iter().chain(&case_judge.interactor);
    let arbiters: Vec<_> = arbiters.map(|it| (it.program.digest, it.protocol, it.interactive)).collect();
    Key::new(kind).value(&(arbiters, passes, input_file, output_file, crlf_is_normal, case_judge.raw))
}
