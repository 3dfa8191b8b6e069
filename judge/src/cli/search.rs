//! `judge stress` and `judge audit`.

use super::flags::{Overrides, Running, Selection};
use super::output::Outputs;
use super::session::{self, Session};
use super::{Error, Status};
use crate::commands::search::{self, Plan};
use crate::engine::ProblemContext;
use crate::engine::prepare::Preparation;
use crate::error::IoContext;
use crate::exec::process::Cancel;
use crate::formats::{self, Location, Settings};
use crate::model::{NotChecked, Problem, Report, Source, Verdict, Workflow, parse_duration};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const STRESS_EXAMPLES: &str = "\
Examples:
  judge stress sol.cpp                                       in a problem that has a generator
  judge stress sol.cpp --generator gen.py --against slow.py  in any folder
  judge stress sol.cpp --generator gen.py --against slow.py --validator valid.py --save .
                                                             ... shrink the input, and keep it as a case";

const AUDIT_EXAMPLES: &str = "\
Examples:
  judge audit                                 which bugs would this problem's cases let through?
  judge audit --duration 10m --save new       look longer, and write cases that close the gaps
  judge audit -t 'sample/*'                   audit some of the cases
  judge audit --against sol.py --validator valid.py --generator gen.py
                                              in a plain folder of cases";

/// What a whole problem is called when it could not be searched.
const THE_PROBLEM: &str = "the problem";

#[derive(clap::Args)]
#[command(after_help = STRESS_EXAMPLES, mut_arg("tests", |tests| tests.hide(true)))]
pub struct StressArgs {
    /// A source file, a folder of sources, a Cargo project or an executable
    #[arg(value_name = "PROGRAM", required_unless_present = "command", conflicts_with = "command")]
    program: Option<PathBuf>,
    /// Judge a command line; it is split into words, never given to a shell
    #[arg(long = "cmd", value_name = "COMMAND")]
    command: Option<String>,
    /// The program's language, where the file name does not tell; see `judge doctor`
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(after_help = AUDIT_EXAMPLES)]
pub struct AuditArgs {
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Searching")]
struct Common {
    /// The trusted solution [default: the problem's reference]
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    /// Prints one input, and gets a seed as its last argument
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    /// Reads an input, and accepts it with exit status 0 or 42; without one, inputs are never edited
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long the whole command may take [default: 30s for stress, 1m a problem for audit]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Write the cases found, with answers, to this folder; nothing is overwritten
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn stress(args: &StressArgs, cancel: Cancel) -> Result<Status, Error> {
    let (source, files) = match (&args.program, &args.command) {
        (Some(path), _) => (session::program(path, args.lang.as_ref())?, vec![path.clone()]),
        (None, line) => session::command(line.as_deref().unwrap_or_default())?,
    };
    let locations = formats::locate(&args.common.selection.problems, &files)?;
    if locations.len() > 1 {
        let names: Vec<_> = locations.iter().map(|location| location.name.as_str()).collect();
        return Err(Error::Usage(format!("choose one problem with -p: {}", names.join(", "))));
    }
    let mut report = args.common.search(Workflow::Stress, &locations, cancel, |context, plan, report| {
        crate::commands::stress::stress(context, &source, plan, report)
    })?;
    for found in report.stress.iter_mut().filter_map(|stress| stress.counterexample.as_mut()) {
        found.again = again(found.seed);
    }
    args.common.outputs.deliver(&report)
}

pub fn audit(AuditArgs { common }: &AuditArgs, cancel: Cancel) -> Result<Status, Error> {
    let locations = formats::locate(&common.selection.problems, &[])?;
    common.outputs.deliver(&common.search(Workflow::Audit, &locations, cancel, crate::commands::audit::audit)?)
}

impl Common {
    /// Gives each problem an equal share of the time that is left.
    fn search(
        &self,
        workflow: Workflow,
        locations: &[Location],
        cancel: Cancel,
        work: impl Fn(&ProblemContext, &Plan, &mut Report) -> Result<(), search::Error>,
    ) -> Result<Report, Error> {
        let started = Instant::now();
        self.outputs.check()?;
        let against = self.against.as_deref().map(|path| session::program(path, None)).transpose()?;
        let settings = Settings {
            generator: self.generator.clone().map(Source::at),
            validator: self.validator.clone().map(Source::at),
            ..self.overrides.settings()
        };
        let mut session = Session::open()?;
        let loaded = session.load(locations, &settings, &self.selection)?;
        if let Some(folder) = &self.save {
            std::fs::create_dir_all(folder).context(|| format!("make the folder {} for --save", folder.display()))?;
        }
        let engine = session.engine(&self.running, cancel)?;
        let preparation = Preparation { engine: &engine, scratch: session.scratch(), against: None, raw: false };
        let count = loaded.problems.len() as u32;
        let each = Duration::from_secs(if workflow == Workflow::Stress { 30 } else { 60 });
        let deadline = started + self.duration.unwrap_or(each * count);

        let mut report = Report::new(workflow);
        let mut search = |mut problem: Problem, left: u32| {
            let plan = Plan {
                seed: self.seed,
                deadline: Instant::now() + (deadline - Instant::now()) / left,
                save: self
                    .save
                    .as_ref()
                    .map(|folder| if count > 1 { folder.join(&problem.name) } else { folder.clone() }),
            };
            problem.reference = against.clone().or(problem.reference);
            // Only a derived time limit makes the problem's own cases matter to `stress`.
            if workflow == Workflow::Audit || problem.timing.derive {
                preparation.complete(&mut problem)?;
            }
            report.findings.append(&mut problem.findings);
            match work(&ProblemContext::new(&engine, &problem, false), &plan, &mut report) {
                Ok(()) => {}
                Err(search::Error::Fault(finding)) => report.findings.push(*finding),
                Err(search::Error::Unfit(why)) => return Err(Error::Usage(why)),
                Err(search::Error::Process(error)) => return Err(error.into()),
            }
            Ok(())
        };
        let mut failed: Vec<(String, Error)> =
            loaded.broken.into_iter().map(|(name, why)| (name, why.into())).collect();
        for (problem, left) in loaded.problems.into_iter().zip((1..=count).rev()) {
            let name = problem.name.clone();
            failed.extend(search(problem, left).err().map(|error| (name, error)));
        }
        if let Some((_, error)) = failed.pop_if(|_| locations.len() == 1 || engine.runner.cancel().is_triggered()) {
            return Err(error);
        }
        let skipped =
            |(problem, why): (_, Error)| NotChecked { problem, what: THE_PROBLEM.into(), why: why.to_string() };
        report.not_checked.extend(failed.into_iter().map(skipped));
        session.conclude(&engine, &mut report);
        Ok(report)
    }
}

/// The command as it was typed, from another seed, and writing no files.
fn again(seed: u64) -> Option<String> {
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut words = Vec::new();
    while let Some(word) = typed.next() {
        match word.split('=').next() {
            Some("--seed" | "--save" | "--json" | "--junit" | "--html") if word.contains('=') => {}
            Some("--seed" | "--save" | "--json" | "--junit" | "--html") => _ = typed.next(),
            _ => words.push(word),
        }
    }
    let options_end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(options_end..options_end, ["--seed".into(), seed.to_string()]);
    shlex::try_join(["judge"].into_iter().chain(words.iter().map(String::as_str))).ok()
}

/// The exit status, before findings are counted.
pub fn status(report: &Report) -> Status {
    let runs = report.runs.iter().map(|run| match run.verdict {
        Verdict::Accepted => Status::Passed,
        Verdict::Skipped => Status::CouldNotJudge,
        _ => Status::Failed,
    });
    // Survivors that met no new input leave the question as open as it was.
    let audits = report.audits.iter().map(|audit| {
        let searched = !audit.gaps.is_empty() || !audit.undecided.is_empty();
        if audit.judged() > 0 && (searched || audit.unsearched == 0) { Status::Passed } else { Status::CouldNotJudge }
    });
    let stopped = report.findings.iter().any(|finding| finding.code == search::STOPPED)
        || report
            .not_checked
            .iter()
            .any(|skipped| [THE_PROBLEM, crate::commands::audit::UNRULED].contains(&&*skipped.what));
    runs.chain(audits).max().filter(|_| !stopped).unwrap_or(Status::CouldNotJudge)
}
