//! What all the programs that are judged on one problem share.

use super::Engine;
use crate::cache::{Digest, Key};
use crate::checker::Checker;
use crate::compile::Unbuilt;
use crate::model::{Arbiter, Data, Problem, TestCase};
use crate::process::{Doing, Error};
use crate::trial::{Content, Mend, Referee};
use std::collections::HashMap;
use std::sync::OnceLock;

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

    /// Covers all of a case that could change a verdict, and not its name.
    pub fn digest(&self, case: usize) -> Result<Digest, Error> {
        if let Some(known) = self.digests[case].get() {
            return Ok(*known);
        }
        let TestCase { name, input, answer, answered_by, settings } = &self.problem.cases[case];
        let settled = (
            settings.comparison,
            &settings.args,
            &settings.checker_args,
            answered_by.as_ref().map(|source| &source.name),
        );
        let mut key = Key::new("case").value(&settled);
        for data in [input].into_iter().chain(answer) {
            key = key.content(Content::open(data, Mend::Nothing)?.0).doing(|| format!("read case {name}"))?;
        }
        for folder in &settings.files {
            key = key.tree(folder).doing(|| format!("read {}", folder.display()))?;
        }
        Ok(*self.digests[case].get_or_init(|| key.digest()))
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
            let (mut originals, mut first) = (HashMap::new(), HashMap::new());
            for index in by_size.into_values().filter(|alike| alike.len() > 1).flatten() {
                let original = self.digest(index).map_or(index, |digest| *first.entry(digest).or_insert(index));
                if original != index {
                    originals.extend([(original, original), (index, original)]);
                }
            }
            originals
        });
        originals.get(&case).copied()
    }
}
