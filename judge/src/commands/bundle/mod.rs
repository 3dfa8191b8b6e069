//! `judge bundle`: makes the one file to submit, and checks that it is judged as its source is.

mod clipboard;
mod destination;

pub use clipboard::copy;
pub use destination::write;

use super::named::NamedProgram;
use super::run::judge_on;
use super::session::{Session, Setup};
use crate::engine::ProblemContext;
use crate::error::{Error, IoContext};
use crate::exec::cache::Cache;
use crate::exec::compile::{BuildContext, BuildError, OneFile};
use crate::exec::process::{Level, Scratch};
use crate::model::{CaseResult, Event, Origin, Problem, Report, Run, Source, TestCase, Verdict, Workflow};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct Bundled {
    pub file: OneFile,
    /// It has two runs: that of the source, and then that of the bundle.
    pub report: Report,
    pub outcome: Outcome,
    /// All the files that went into the builds, and those of the cases.
    pub files_read: BTreeSet<PathBuf>,
}

pub enum Outcome {
    /// Both compile, and each case gets the same result. There may be no case.
    Same,
    SourceDoesNotCompile,
    /// The bundle does not compile or has other results. It is kept at this path, to look at.
    Differs(PathBuf),
}

impl Bundled {
    pub fn runs(&self) -> [&Run; 2] {
        [&self.report.runs[0], &self.report.runs[1]]
    }

    /// Each case with other results, as the source's and the bundle's.
    pub fn differences(&self) -> impl Iterator<Item = (&CaseResult, &CaseResult)> {
        let [source, bundle] = self.runs();
        let pairs = source.cases.iter().zip(&bundle.cases);
        pairs.filter(|(before, after)| (before.verdict, before.points) != (after.verdict, after.points))
    }
}

pub fn bundle(setup: &Setup, program: &NamedProgram) -> Result<Bundled, Error> {
    let mut session = Session::open(setup)?;
    let (problem, _) = session.load_one(Some(program))?;
    let engine = session.engine(std::slice::from_ref(&problem))?;
    // Nobody is going to edit the bundle, so nothing is precompiled for it.
    engine.compiler.defer_precompiling();
    let (context, source) = (ProblemContext::new(&engine, &problem, false), program.source_for(&problem));
    // The contest's judge defines its macro, even if the user turns it off here.
    let judge_macro = problem.conventions.judge_macro;
    let file = engine.compiler.one_file(&source, &BuildContext { judge_macro, ..context.build_context(false) })?;
    let file = file.map_err(|why| Error::Usage(why.to_string()))?;

    let temp = std::env::temp_dir();
    let folder = Scratch::new_in(&temp).context(|| format!("make a folder in {} (TMPDIR)", temp.display()))?;
    let sources = [source.clone(), write_alone(&file, &source, folder.path())?];
    let report = if problem.cases.is_empty() { only_build(&context, &sources)? } else { judge_on(context, &sources)? };
    let mut report = session.finish(&engine, report);
    let unconfined = "with no sandbox, the bundle can still read your other files, so it may need one of them";
    report.notes.extend((engine.runner.level() == Level::Basic).then(|| unconfined.to_owned()));
    let mut files_read = engine.compiler.files_read();
    files_read.extend(problem.cases.iter().chain(&problem.unselected).flat_map(TestCase::files).cloned());
    let bundled = Bundled { file, report, outcome: Outcome::Same, files_read };
    Ok(Bundled { outcome: outcome_of(&bundled, &engine.cache)?, ..bundled })
}

/// Fails if a toolchain or the checker has kept the two from being judged.
fn outcome_of(bundled: &Bundled, cache: &Cache) -> Result<Outcome, Error> {
    let [source, bundle] = bundled.runs();
    let compiles = |run: &Run| run.verdict != Verdict::CompileError;
    if let Some(why) = [source, bundle].into_iter().filter(|run| compiles(run)).find_map(|run| run.message.clone()) {
        return Err(Error::Usage(why));
    } else if !compiles(source) {
        return Ok(Outcome::SourceDoesNotCompile);
    } else if compiles(bundle) && bundled.differences().next().is_none() {
        return Ok(Outcome::Same);
    }
    let OneFile { name, code, .. } = &bundled.file;
    let keep = |folder: PathBuf| std::fs::write(folder.join(name), code).map(|()| folder.join(name));
    let kept = cache.folder_to_show(&blake3::hash(code), code.len() as u64).and_then(keep);
    Ok(Outcome::Differs(kept.context(|| "keep the bundle in the cache".into())?))
}

/// Writes the bundle to an empty folder, where it can reach none of the user's files.
fn write_alone(file: &OneFile, source: &Source, folder: &Path) -> Result<Source, Error> {
    for (name, content) in file.project.iter().chain([(&file.name, &file.code)]) {
        std::fs::write(folder.join(name), content).context(|| format!("write a file in {}", folder.display()))?;
    }
    let (language, language_is_exact) = (source.language.clone(), source.language_is_exact);
    let alone = Source::new("the bundle", Origin::Path(folder.join(&file.name))).of_user();
    Ok(Source { language, language_is_exact, version: source.version.clone(), is_alone: true, ..alone })
}

/// With no cases, each run says only whether its program compiles.
fn only_build(context: &ProblemContext<'_>, sources: &[Source]) -> Result<Report, Error> {
    let Problem { name, .. } = context.problem;
    context.engine.observe(Event::Status(format!("building {}", sources[0].name)));
    let run_of = |source: &Source| {
        let run = Run { problem: name.clone(), program: source.name.clone(), ..Run::default() };
        match context.build_solution(source)? {
            Ok(_) => Ok(run),
            Err(BuildError::Rejected(why)) => Ok(Run { verdict: Verdict::CompileError, message: Some(why), ..run }),
            Err(why) => Err(Error::Usage(why.to_string())),
        }
    };
    let runs = context.engine.each(sources.len(), |index| run_of(&sources[index]))?;
    Ok(Report { runs, ..Report::new(Workflow::Run) })
}
