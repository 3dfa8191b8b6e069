//! Runs the generator, the validators and the reference. It writes only scratch files.

use super::record::digest;
use super::update::{Made, Update, digest_at};
use crate::engine::prepare::trusted_terms;
use crate::engine::{Engine, ProblemContext};
use crate::error::{Error, IoContext};
use crate::exec::compile::{Build, BuildError, Program};
use crate::judging::case::{CaseJudge, Content, Normalize};
use crate::model::{Data, Event, Finding, Problem, Recipe, Severity, Source, TestCase};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// A case to make, or only to answer, and where its files belong.
pub struct Order {
    pub case: TestCase,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

pub struct Maker<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    pub scratch: &'a Path,
}

struct Tools<'a> {
    validators: Vec<Arc<Program>>,
    reference: Option<(&'a Source, Arc<Program>, &'a CaseJudge<'a>)>,
}

/// One case's files, or why it has none.
type Outcome = Result<Vec<Made>, Box<Finding>>;

impl Maker<'_> {
    /// Returns whether the problem's programs were there to be run.
    pub fn fulfil(&self, orders: &[Order], update: &mut Update) -> Result<bool, Error> {
        if orders.is_empty() {
            return Ok(true);
        }
        let context = ProblemContext::new(self.engine, self.problem, false);
        let Some(tools) = self.tools(orders, &context, update)? else { return Ok(false) };
        self.engine.observe(Event::Status("generating cases".into()));
        self.engine.observe(Event::Planned(orders.len() as u64));
        let made = self.engine.each(orders.len(), |at| {
            let outcome = self.make(&orders[at], &tools)?;
            self.engine.observe(Event::Finished { failed: outcome.is_err() });
            Ok::<_, Error>((outcome, SystemTime::now()))
        })?;
        let doubts = self.engine.each(orders.len(), |at| self.repeat(&orders[at], &made[at].0, made[at].1))?;
        for ((outcome, _), doubt) in made.into_iter().zip(doubts) {
            match doubt.map_or(outcome, Err) {
                Ok(files) => update.place(&files)?,
                Err(finding) => update.find(*finding),
            }
        }
        Ok(true)
    }

    fn tools<'a>(
        &'a self,
        orders: &[Order],
        context: &'a ProblemContext,
        update: &mut Update,
    ) -> Result<Option<Tools<'a>>, Error> {
        let Self { engine, problem, .. } = *self;
        let manifest = problem.root.join("problem.toml");
        let needs_answers = orders.iter().any(|order| order.answer.is_some());
        let reference = problem.reference.as_ref().filter(|_| needs_answers);
        if needs_answers && reference.is_none() {
            let finding = self.finding("no-reference", &manifest, "there is no solution to take the answers from");
            update.find(finding.help(r#"add `reference = "solution.cpp"`"#));
            return Ok(None);
        }
        if problem.validators.is_empty() {
            let finding = self.finding("no-validator", &manifest, "there is no validator, so no input was validated");
            update.find(Finding { severity: Severity::Warning, ..finding.help(r#"add `validator = "validator.py"`"#) });
        }
        let validators = problem.validators.iter().map(|validator| &validator.source);
        let generator = orders.iter().find_map(recipe).map(|recipe| &recipe.generator);
        let sources: Vec<_> = validators.chain(generator).chain(reference).collect();
        engine.observe(Event::Status("building".into()));
        let builds: Vec<Build> = engine.each(sources.len(), |at| match reference {
            Some(reference) if at + 1 == sources.len() => engine.build_solution(reference, problem, false),
            _ => engine.build_tool(sources[at]),
        })?;
        let mut refuse = |path: &Path, why: BuildError| match why {
            BuildError::Rejected(why) => {
                update.find(self.finding("compile-error", path, format!("does not compile:\n{why}")))
            }
            BuildError::Unavailable(why) => update.give_up(why),
        };
        let built = sources
            .iter()
            .zip(builds)
            .filter_map(|(source, build)| build.map_err(|why| refuse(&source.path(), why)).ok());
        let mut built: Vec<_> = built.collect();
        if built.len() < sources.len() {
            return Ok(None);
        }
        let reference = match reference.and_then(|source| Some((source, built.pop()?))) {
            None => None,
            Some((source, program)) => match context.case_judge()? {
                Ok(case_judge) => Some((source, program, case_judge)),
                Err(why) => {
                    update.give_up(why.to_string());
                    return Ok(None);
                }
            },
        };
        built.truncate(problem.validators.len());
        Ok(Some(Tools { validators: built, reference }))
    }

    fn make(&self, order: &Order, tools: &Tools) -> Result<Outcome, Error> {
        let (mut files, mut case) = (Vec::new(), TestCase { answer: None, ..order.case.clone() });
        if let Some(recipe) = recipe(order) {
            let made = match self.generate(recipe)? {
                Ok(output) => self.keep(output, &order.input)?,
                Err(finding) => return Ok(Err(finding)),
            };
            case.input = Data::File(made.scratch.to_path_buf());
            files.push(made);
        }
        for (index, (validator, program)) in self.problem.validators.iter().zip(&tools.validators).enumerate() {
            let args = case.settings.validator_args.get(index).map_or(&[][..], Vec::as_slice);
            let mut input = Content::open(&case.input, Normalize::Nothing)?.0;
            let Some(rejection) = self.engine.validate(validator, program, args, &mut input)? else { continue };
            let (name, why) = (&validator.source.name, rejection.message);
            return Ok(Err(Box::new(match recipe(order) {
                _ if rejection.undecided => {
                    self.finding("validator-failed", &validator.source.path(), format!("on {}, {why}", case.name))
                }
                Some(recipe) => {
                    let message = format!("{name} rejects {}, the output of `{}`: {why}", case.name, command(recipe));
                    let finding = self.finding("invalid-input", &recipe.generator.path(), message);
                    finding.help("mend the generator or the case's arguments; the case was not written")
                }
                None => {
                    let finding = self.finding("invalid-input", &order.input, format!("{name} rejects it: {why}"));
                    finding.help("mend the input; it gets no answer until then")
                }
            })));
        }
        if let (Some(answer), Some((source, program, case_judge))) = (&order.answer, &tools.reference) {
            match self.engine.sharing(|| case_judge.solve(program, &case, trusted_terms(self.problem)))? {
                Ok(output) => files.push(self.keep(output, answer)?),
                Err(failure) => {
                    let message = format!("gives no answer to {}: {}, {}", case.name, failure.verdict, failure.message);
                    let finding = self.finding("reference-failed", &source.path(), message);
                    return Ok(Err(Box::new(finding.help("mend it; the case was not written"))));
                }
            }
        }
        Ok(Ok(files))
    }

    /// Runs the generator again, unless the file on disk already shows that it repeats itself.
    fn repeat(&self, order: &Order, outcome: &Outcome, made_at: SystemTime) -> Result<Option<Box<Finding>>, Error> {
        let (Some(recipe), Ok([first, ..])) = (recipe(order), outcome.as_deref()) else { return Ok(None) };
        if digest_at(&order.input)? == Some(first.digest) {
            return Ok(None);
        }
        wait_for_another_second(made_at);
        let second = match self.generate(recipe)? {
            Ok(mut output) => output.start().and_then(digest).context(|| "read a generator's output".into())?,
            Err(finding) => return Ok(Some(finding)),
        };
        Ok((second != first.digest).then(|| {
            let message = format!("`{}` gave two different inputs for {}", command(recipe), order.case.name);
            let finding = self.finding("nondeterministic-generator", &recipe.generator.path(), message);
            Box::new(finding.help("take all randomness from the seed, the last argument; the case was not written"))
        }))
    }

    fn generate(&self, Recipe { generator, args }: &Recipe) -> Result<Result<Content, Box<Finding>>, Error> {
        let output = self.engine.output_of(generator, args, &mut Content::empty())?;
        Ok(output.map_err(|why| Box::new(self.finding("generator-failed", &generator.path(), why))))
    }

    fn keep(&self, mut content: Content, path: &Path) -> Result<Made, Error> {
        let kept = tempfile::NamedTempFile::new_in(self.scratch).and_then(|mut file| {
            content.copy_to(file.as_file_mut())?;
            Ok(Made { path: path.to_owned(), scratch: file.into_temp_path(), digest: digest(content.start()?)? })
        });
        kept.context(|| format!("write a file in {}", self.scratch.display()))
    }

    fn finding(&self, code: &str, path: &Path, message: impl Into<String>) -> Finding {
        Finding::new(Severity::Error, code, &self.problem.name, path, message)
    }
}

fn recipe(order: &Order) -> Option<&Recipe> {
    match &order.case.input {
        Data::Generated(recipe) => Some(recipe),
        _ => None,
    }
}

fn command(recipe: &Recipe) -> String {
    [std::slice::from_ref(&recipe.generator.name), &recipe.args].concat().join(" ")
}

/// A generator that is seeded by `time(0)` repeats itself within one second of the clock.
fn wait_for_another_second(after: SystemTime) {
    // That clock lags by up to a tick of the kernel.
    const SECOND: Duration = Duration::from_millis(1020);
    let into_second = after.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.subsec_nanos());
    let passed = Duration::from_nanos(into_second.into()) + after.elapsed().unwrap_or_default();
    std::thread::sleep(SECOND.saturating_sub(passed));
}
