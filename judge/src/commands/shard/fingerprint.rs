//! Digests of all that decides a result, by content: no path and nothing of the machine is in them.

use super::outline::Label;
use super::rules::Rules;
use crate::engine::Engine;
use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Key};
use crate::exec::compile::BuildContext;
use crate::model::{Data, Fingerprint, Problem, Source, TestCase, Validation};
use std::fs::File;
use std::path::Path;

pub struct Fingerprints(Vec<Fingerprint>);

impl Fingerprints {
    /// Of the `chosen` problems, some are `readable`.
    pub fn new(flags: &[(&str, bool)], chosen: usize, readable: usize) -> Self {
        let mut prints = Self(Vec::new());
        // Every key holds the version.
        prints.add("the version of judge".into(), Key::new("version"));
        for (flag, given) in flags {
            prints.add((*flag).to_owned(), Key::new("flag").value(given));
        }
        prints.add("the choice of problems".into(), Key::new("problems").value(&(chosen, readable)));
        prints
    }

    /// Call this before `prepare`, which only some of the shards may do. `against` stands in for the reference.
    pub fn add_problem<'a>(
        &mut self,
        engine: &Engine,
        problem: &Problem,
        judged: impl Iterator<Item = &'a Source>,
        against: Option<&Source>,
    ) -> Result<(), Error> {
        let Problem { name, limits, timing, passes, input_file, output_file, .. } = problem;
        let cases: Vec<_> = problem.cases.iter().chain(problem.unchosen.iter().filter(|_| timing.derive)).collect();
        let digests = engine.each(cases.len(), |at| case(engine, cases[at]))?;
        self.add(format!("the cases of {name}"), Key::new("cases").value(&(problem.cases.len(), digests)));

        let timed = problem.submissions.iter().map(|it| &it.source).filter(|_| timing.derive);
        let timed = solutions(engine, problem, timed)?;
        self.add(format!("the limits of {name}"), Key::new("limits").value(&(limits, timing, timed)));

        let mut key = Key::new("checking").value(&(passes, input_file, output_file, problem.crlf_is_normal));
        for arbiter in problem.arbiters() {
            key = key.value(&(tool(engine, &arbiter.source)?, arbiter.protocol));
        }
        for case in &problem.cases {
            let settings = &case.settings;
            key = key.value(&(settings.comparison, &settings.checker_args));
        }
        for grader in Rules::graders(&problem.groups) {
            key = key.value(&tool(engine, grader)?);
        }
        let needs_answers = problem.cases.iter().any(|case| case.answer.is_none());
        let trusted = against.or(problem.reference.as_ref().filter(|_| needs_answers));
        let trusted = solutions(engine, problem, trusted.into_iter())?;
        let rest = (problem.interactor.is_some(), against.is_some(), trusted, Rules::of(problem));
        self.add(format!("how {name} is checked and scored"), key.value(&rest));

        let judged = solutions(engine, problem, judged)?;
        self.add(format!("the programs judged on {name}"), Key::new("programs").value(&judged));
        Ok(())
    }

    /// For `verify`: the problem with its own submissions, and with what checks it.
    pub fn add_package(&mut self, engine: &Engine, problem: &Problem) -> Result<(), Error> {
        let submissions = problem.submissions.iter().map(|submission| &submission.source);
        self.add_problem(engine, problem, submissions.chain(&problem.reference), None)?;
        let labels: Vec<_> = problem.submissions.iter().map(|it| Label::of(&it.expectation)).collect();
        self.add(format!("the labels of {}", problem.name), Key::new("labels").value(&labels));

        let mut key = Key::new("validation");
        for validator in &problem.validators {
            key = key.value(&(tool(engine, &validator.source)?, validator.only_42));
        }
        key = problem.cases.iter().fold(key, |key, case| key.value(&case.settings.validator_args));
        for declared in &problem.validation_cases {
            key = key.value(&case(engine, &declared.case)?);
            if let Validation::InvalidOutput(path) | Validation::ValidOutput(path) = &declared.kind {
                key = with_file(key, path);
            }
        }
        self.add(format!("how {} is validated", problem.name), key);
        Ok(())
    }

    fn add(&mut self, of: String, key: Key) {
        self.0.push(Fingerprint { of, digest: key.digest().to_hex()[..32].to_owned() });
    }

    pub(super) fn into_list(self) -> Vec<Fingerprint> {
        self.0
    }
}

fn tool(engine: &Engine, source: &Source) -> Result<Digest, Error> {
    engine.compiler.content(source, &BuildContext::default())
}

fn solutions<'a>(
    engine: &Engine,
    problem: &Problem,
    sources: impl Iterator<Item = &'a Source>,
) -> Result<Vec<Digest>, Error> {
    let context = BuildContext {
        drivers: problem.drivers.clone(),
        preferred_languages: problem.preferred_languages.clone(),
        ..BuildContext::default()
    };
    sources
        .map(|source| {
            Ok(Key::new("solution").value(&(engine.compiler.content(source, &context)?, &problem.constants)).digest())
        })
        .collect()
}

fn case(engine: &Engine, case: &TestCase) -> Result<Digest, Error> {
    let mut key = Key::new("case").value(&(&case.name, &case.settings.args));
    for data in [&case.input].into_iter().chain(&case.answer) {
        key = match data {
            Data::File(path) => with_file(key, path),
            Data::Bytes(bytes) => key.bytes(bytes),
            Data::Generated(recipe) => key.value(&(tool(engine, &recipe.generator)?, &recipe.args)),
        };
    }
    for folder in &case.settings.files {
        key = key.tree(folder).context(|| format!("read {}", folder.display()))?;
    }
    Ok(key.digest())
}

/// A file that cannot be read is for judging to report.
fn with_file(key: Key, path: &Path) -> Key {
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    file.and_then(|file| key.clone().content(file).ok()).unwrap_or_else(|| key.bytes("unreadable"))
}
