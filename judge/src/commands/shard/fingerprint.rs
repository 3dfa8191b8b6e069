//! Digests of everything that decides a result. They go by content, and hold no path and nothing of the machine.
//!
//! Types with paths are destructured without `..`, so that a new field does not compile until it is handled here.

use crate::engine::ProblemContext;
use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Key};
use crate::model::{
    CaseSettings, CheckerSpec, Data, Fingerprint, Problem, Programs, Scoring, Source, TestCase, ValidationCase,
    Validator,
};
use std::fs::File;
use std::path::Path;

#[derive(Clone)]
pub struct Fingerprints(Vec<Fingerprint>);

impl Fingerprints {
    /// Of the `chosen` problems, some are `readable`.
    pub fn new(flags: &[(&str, bool)], chosen: usize, readable: usize) -> Self {
        let mut fingerprints = Self(Vec::new());
        // Every key includes the version.
        fingerprints.add("the version of judge".into(), Key::new("version"));
        for (flag, given) in flags {
            fingerprints.add((*flag).to_owned(), Key::new("flag").value(given));
        }
        fingerprints.add("the choice of problems".into(), Key::new("problems").value(&(chosen, readable)));
        fingerprints
    }

    /// For `run`. `against` replaces the reference.
    pub fn add_problem(
        &mut self,
        context: &ProblemContext<'_>,
        judged: &[&Source],
        against: Option<&Source>,
    ) -> Result<(), Error> {
        let Problem {
            name,
            conventions,
            time_limit,
            memory_limit,
            output_limit,
            language_limits,
            timing,
            kind,
            io,
            cases,
            unselected,
            scoring: Scoring { root, points_are_percent, grader },
            programs,
            // In `add_verification`.
            validation_cases: _,
            metadata: _,
            // These do not affect a verdict.
            format: _,
            paths: _,
            case_settings: _,
            generated: _,
            findings: _,
            ignored: _,
        } = context.problem;
        let all: Vec<_> = cases.iter().chain(unselected.iter().filter(|_| time_limit.is_derived())).collect();
        let digests = context.engine.each(all.len(), |at| case(context, all[at]))?;
        self.add(format!("the cases of {name}"), Key::new("cases").value(&(cases.len(), digests)));

        let timed = programs.submissions.iter().map(|it| &it.source).filter(|_| time_limit.is_derived());
        let by_language: Vec<_> = language_limits.iter().map(|it| (&it.language, it.time, it.memory)).collect();
        let limits = (time_limit, memory_limit, output_limit, by_language, timing, solutions(context, timed)?);
        self.add(format!("the limits of {name}"), Key::new("limits").value(&limits));

        let mut key = Key::new("checking").value(&(kind.max_passes(), kind.interactor().is_some(), io, conventions));
        for CheckerSpec { source, protocol } in kind.programs() {
            key = key.value(&(tool(context, source)?, protocol));
        }
        key = cases.iter().fold(key, |key, case| key.value(&(case.settings.comparison, &case.settings.checker_args)));
        key = key.value(&(root, points_are_percent, grader.as_ref().map(|it| tool(context, it)).transpose()?));
        let lacks_answers = cases.iter().any(|case| case.answer.is_none());
        let trusted = solutions(context, against.or(programs.reference.as_ref().filter(|_| lacks_answers)))?;
        self.add(format!("how {name} is checked and scored"), key.value(&(against.is_some(), trusted)));

        let judged = solutions(context, judged.iter().copied())?;
        self.add(format!("the programs judged on {name}"), Key::new("programs").value(&judged));
        Ok(())
    }

    /// For `verify`: the problem with its own submissions and validators.
    pub fn add_verification(&mut self, context: &ProblemContext<'_>) -> Result<(), Error> {
        let Problem { name, cases, programs, validation_cases, metadata, .. } = context.problem;
        let Programs {
            reference,
            validators,
            spec,
            answer_validators,
            submissions,
            // In `solutions`.
            drivers: _,
            preprocessing: _,
            constants: _,
            // In the settings of the cases.
            subtask_args: _,
            // `verify` does not run these.
            generator: _,
            stress: _,
            unlabelled: _,
            found: _,
        } = programs;
        let judged: Vec<_> = submissions.iter().map(|submission| &submission.source).chain(reference).collect();
        self.add_problem(context, &judged, None)?;
        let labels: Vec<_> = submissions.iter().map(|it| serde_json::to_string(&it.expectation).ok()).collect();
        self.add(format!("the labels of {name}"), Key::new("labels").value(&labels));

        let statements: Vec<_> = metadata.texts.iter().map(|statement| &statement.text).collect();
        self.add(format!("the statement of {name}"), Key::new("statements").value(&statements));

        let mut key = Key::new("validation").value(&spec.as_ref().map(|it| &it.text));
        for Validator { source, only_42 } in validators.iter().chain(answer_validators) {
            key = key.value(&(tool(context, source)?, only_42));
        }
        key = cases.iter().fold(key, |key, case| {
            key.value(&(&case.settings.validator_args, &case.settings.answer_validator_args, &case.settings.groups))
        });
        for ValidationCase { case: declared, kind } in validation_cases {
            key = key.value(&case(context, declared)?);
            if let Some((output, verdict)) = kind.output() {
                key = with_data(key.value(&verdict), output, context)?;
            }
        }
        self.add(format!("how {name} is validated"), key);
        Ok(())
    }

    fn add(&mut self, of: String, key: Key) {
        self.0.push(Fingerprint { of, digest: key.digest().to_hex()[..32].to_owned() });
    }

    pub fn into_list(self) -> Vec<Fingerprint> {
        self.0
    }
}

fn tool(context: &ProblemContext<'_>, source: &Source) -> Result<Digest, Error> {
    context.engine.compiler.content(source, &context.tool_context())
}

fn solutions<'a>(
    context: &ProblemContext<'_>,
    sources: impl IntoIterator<Item = &'a Source>,
) -> Result<Vec<Digest>, Error> {
    let build = context.build_context(false);
    sources.into_iter().map(|source| context.engine.compiler.content(source, &build)).collect()
}

fn case(context: &ProblemContext<'_>, case: &TestCase) -> Result<Digest, Error> {
    let TestCase { name, input, answer, settings, answered_by, is_sample: _, is_dialogue: _, copy_of: _ } = case;
    // The other settings are part of how the problem is checked and validated.
    let CaseSettings {
        args,
        files,
        comparison: _,
        checker_args: _,
        validator_args: _,
        validator_variables: _,
        answer_validator_args: _,
        groups: _,
    } = &**settings;
    let mut key = Key::new("case").value(&(name, args, answered_by.as_ref().map(|it| &it.name)));
    for data in [input].into_iter().chain(answer) {
        key = with_data(key, data, context)?;
    }
    for folder in files {
        key = key.tree(folder).context(|| format!("read {}", folder.display()))?;
    }
    Ok(key.digest())
}

fn with_data(key: Key, data: &Data, context: &ProblemContext<'_>) -> Result<Key, Error> {
    Ok(match data {
        Data::File(path) => with_file(key, path),
        Data::Bytes(bytes) => key.bytes(bytes),
        Data::Generated(it) => key.value(&(tool(context, &it.generator)?, it.arguments(), it.retries, &it.output)),
    })
}

/// Judging reports a file that cannot be read.
fn with_file(key: Key, path: &Path) -> Key {
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    file.and_then(|file| key.clone().content(file).ok()).unwrap_or_else(|| key.bytes("unreadable"))
}
