//! `judge run`.

use super::flags::{Overrides, Running, Selection};
use super::interrupt::Interrupt;
use super::output::Outputs;
use super::session::{self, Loaded, Session};
use super::{Error, Status, watch};
use crate::commands::shard::{Fingerprints, RunShard, Share};
use crate::engine::prepare::Preparation;
use crate::engine::{Engine, Policy, ProblemContext, SubmissionRun};
use crate::exec::process::Cancel;
use crate::formats::{self, Location};
use crate::model::{NotChecked, Problem, Report, Source, Verdict, Workflow};
use clap::ArgMatches;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  judge run sol.cpp                      judge on the cases in this folder
  judge run sol.cpp --watch              ... again at every save
  judge run a.py b.cpp -t 'sample/*'     compare two programs on some of the cases
  judge run --cmd 'ruby sol.rb'          judge any command
  judge run sol.cpp --against brute.py   take the answers from another program
  judge run sol.cpp -p problem.zip       judge on a Kattis or Polygon package";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A source file, a folder of sources, a Cargo project or an executable [default: each problem's reference]
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// Judge a command line; it is split into words, never given to a shell
    #[arg(long = "cmd", value_name = "COMMAND")]
    commands: Vec<String>,
    /// The programs' language, where the file name does not tell; see `judge doctor`
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Take the expected output from this program
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    /// Skip the cases after a program's first failure
    #[arg(long)]
    fail_fast: bool,
    /// Run again whenever a source or a case is saved
    #[arg(long)]
    watch: bool,
    /// Build C and C++ with sanitizers, and give them more time and memory
    #[arg(long)]
    debug: bool,
    /// Use case files byte for byte, even with CRLF, a byte-order mark, UTF-16 or no final newline
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    /// Do part I of N of the work; `judge report` merges the parts' --json files
    #[arg(long, value_name = "I/N", conflicts_with = "watch", help_heading = "Running")]
    shard: Option<Share>,
    #[command(flatten)]
    outputs: Outputs,
}

/// A program, the words that name it on a command line, and its problems.
struct Entrant {
    source: Source,
    words: Vec<String>,
    locations: Vec<PathBuf>,
}

pub fn run(args: &Args, typed: &ArgMatches, interrupt: &Arc<Interrupt>) -> Result<Status, Error> {
    args.outputs.check()?;
    if !args.watch {
        return once(args, typed, interrupt.token(), &mut BTreeSet::new());
    }
    let named = args
        .programs
        .iter()
        .cloned()
        .chain(args.commands.iter().flat_map(|line| session::command(line)).flat_map(|it| it.1));
    let reports = args.outputs.files().map(|(path, _)| path.to_owned()).collect();
    watch::watch(named.collect(), reports, interrupt, |cancel, read| once(args, typed, cancel, read))
}

/// Adds the files and folders that the outcome depends on to `read`.
fn once(args: &Args, typed: &ArgMatches, cancel: Cancel, read: &mut BTreeSet<PathBuf>) -> Result<Status, Error> {
    let mut session = Session::open()?;
    read.extend(session.config.files.clone());
    let (entrants, locations) = entrants(args)?;
    let against = args.against.as_deref().map(|path| session::program(path, None)).transpose()?;
    let mut loaded = session.load(&locations, &args.overrides.settings(), &args.selection)?;
    read.extend(
        locations
            .iter()
            .map(|location| location.path.clone())
            .chain(loaded.problems.iter().map(|problem| problem.data.clone())),
    );
    check_all_have_cases(&entrants, &locations, &loaded)?;
    let mut unjudged: Vec<(String, Error)> =
        loaded.broken.drain(..).map(|(name, error)| (name, error.into())).collect();
    let engine = session.engine(&args.running, cancel)?;
    let mut shard = None;
    if let Some(share) = args.shard {
        let prints = fingerprints(args, &engine, &loaded.problems, &entrants, &locations, against.as_ref())?;
        shard = Some(RunShard::new(share, prints, args.fail_fast, &mut loaded.problems));
    }
    let preparation =
        Preparation { engine: &engine, scratch: session.scratch(), against: against.as_ref(), raw: args.raw };
    let mut problems = Vec::new();
    for mut problem in loaded.problems {
        match check_runnable(&problem, &entrants).and_then(|()| Ok(preparation.complete(&mut problem)?)) {
            Ok(()) => problems.push(problem),
            Err(error) => unjudged.push((problem.name, error)),
        }
        if let (Some(problem), Some(_)) = (problems.last_mut(), &args.lang) {
            problem.preferred_languages.clear();
        }
    }
    if let (1, Some((_, error))) = (locations.len(), unjudged.pop_if(|_| locations.len() == 1)) {
        return Err(error);
    }
    if let Some(shard) = &shard {
        shard.narrow(&engine, &mut problems, args.raw);
    }
    let report = judge(args, typed, &engine, &problems, &entrants, &locations);
    read.extend(engine.compiler.files_read());
    let mut report = report?;
    let skipped = unjudged.into_iter().map(|(problem, why)| NotChecked {
        problem,
        what: "the problem".into(),
        why: why.to_string(),
    });
    report.not_checked.extend(skipped);
    session.conclude(&engine, &mut report);
    args.outputs.deliver(&match shard {
        Some(shard) => shard.wrap(report)?,
        None => report,
    })
}

fn fingerprints(
    args: &Args,
    engine: &Engine,
    problems: &[Problem],
    entrants: &[Entrant],
    locations: &[Location],
    against: Option<&Source>,
) -> Result<Fingerprints, Error> {
    let flags = [
        ("--fail-fast", args.fail_fast),
        ("--debug", args.debug),
        ("--raw", args.raw),
        ("--strict", args.outputs.strict),
    ];
    let mut prints = Fingerprints::new(&flags, locations.len(), problems.len());
    for problem in problems {
        let judged = programs(problem, entrants, locations).map(|(source, _)| source);
        prints.add_problem(engine, problem, judged, against)?;
    }
    Ok(prints)
}

/// The programs to judge on a problem, and the words that name each.
fn programs<'a>(
    problem: &'a Problem,
    entrants: &'a [Entrant],
    locations: &'a [Location],
) -> impl Iterator<Item = (&'a Source, &'a [String])> {
    let place = place_of(problem, locations);
    let own = entrants.iter().filter(move |entrant| place.is_none_or(|place| entrant.locations.contains(place)));
    let reference = problem.reference.iter().filter(|_| entrants.is_empty()).map(|source| (source, &[][..]));
    own.map(|entrant| (&entrant.source, &entrant.words[..])).chain(reference)
}

fn place_of<'a>(problem: &Problem, locations: &'a [Location]) -> Option<&'a PathBuf> {
    locations.iter().find(|location| location.name == problem.name).map(|location| &location.path)
}

/// In a workspace, each program's file name may name a different problem.
fn entrants(args: &Args) -> Result<(Vec<Entrant>, Vec<Location>), Error> {
    let mut named = Vec::new();
    for path in &args.programs {
        named.push((session::program(path, args.lang.as_ref())?, vec![path.display().to_string()], vec![path.clone()]));
    }
    for line in &args.commands {
        let (source, files) = session::command(line)?;
        named.push((source, vec!["--cmd".into(), line.clone()], files));
    }
    let mut all = if named.is_empty() { formats::locate(&args.selection.problems, &[])? } else { Vec::new() };
    let mut entrants = Vec::new();
    for (source, words, files) in named {
        let own = formats::locate(&args.selection.problems, &files)?;
        entrants.push(Entrant { source, words, locations: own.iter().map(|location| location.path.clone()).collect() });
        for location in own {
            if all.iter().all(|known| known.path != location.path) {
                all.push(location);
            }
        }
    }
    Ok((entrants, all))
}

/// `-t` drops a problem that it leaves no case of, which must not drop a program that was named.
fn check_all_have_cases(entrants: &[Entrant], locations: &[Location], loaded: &Loaded) -> Result<(), Error> {
    let names = || loaded.problems.iter().map(|it| &it.name).chain(loaded.broken.iter().map(|(name, _)| name));
    let left: Vec<_> = locations.iter().filter(|location| names().any(|name| *name == location.name)).collect();
    match entrants.iter().find(|entrant| left.iter().all(|location| !entrant.locations.contains(&location.path))) {
        Some(Entrant { source, .. }) => Err(Error::Usage(format!(
            "-t matches no case of the problem that {} is for; add a -t for it, or leave the program out",
            source.name
        ))),
        None => Ok(()),
    }
}

fn check_runnable(problem: &Problem, entrants: &[Entrant]) -> Result<(), Error> {
    let place = std::path::absolute(std::path::Path::new(".").join(problem.shown(&problem.data))).unwrap_or_default();
    let fault = if problem.cases.is_empty() {
        format!(
            "no cases in {}; name them like 1.in and 1.ans, or choose a problem with -p (`judge list` shows what was ignored)",
            place.display()
        )
    } else if entrants.is_empty() && problem.reference.is_none() {
        format!("{} has no reference solution; name a program, as in `judge run sol.cpp`", problem.name)
    } else {
        return Ok(());
    };
    Err(Error::Usage(fault))
}

fn judge(
    args: &Args,
    typed: &ArgMatches,
    engine: &Engine,
    problems: &[Problem],
    entrants: &[Entrant],
    locations: &[Location],
) -> Result<Report, Error> {
    let contexts: Vec<_> = problems.iter().map(|problem| ProblemContext::new(engine, problem, args.raw)).collect();
    let (mut attempts, mut commands) = (Vec::new(), Vec::new());
    for context in &contexts {
        let problem = context.problem;
        let policy =
            Policy { fail_fast: args.fail_fast, debug: args.debug, diagnose: true, ..Policy::of(problem.limits) };
        for (source, words) in programs(problem, entrants, locations) {
            let choice = match &args.selection.problems[..] {
                [only] if locations.len() == 1 => Some(only.clone()),
                [] if locations.len() == 1 || !words.is_empty() => None,
                _ => place_of(problem, locations).map(|place| place.display().to_string()),
            };
            attempts.push(SubmissionRun::new(context, source, policy));
            commands.push(again(words, choice, typed));
        }
    }
    let mut report = Report::new(Workflow::Run);
    report.runs = engine.judge(&attempts)?;
    report.runs.iter_mut().zip(commands).for_each(|(run, command)| run.again = command);
    report.findings = problems.iter().flat_map(|problem| problem.findings.clone()).collect();
    if args.debug && report.runs.iter().any(|run| run.verdict != Verdict::CompileError) {
        report
            .notes
            .push("--debug: C and C++ ran with sanitizers, and with far more time and memory than the limits".into());
    }
    Ok(report)
}

/// The command for one program and one problem, with those of the typed options that can change a verdict.
fn again(program: &[String], problem: Option<String>, typed: &ArgMatches) -> Option<String> {
    let overrides = <Overrides as clap::Args>::augment_args(clap::Command::new(""));
    let ids = overrides
        .get_arguments()
        .map(|argument| argument.get_id().as_str())
        .chain(["lang", "against", "debug", "raw", "sandbox"]);
    let mut words = [&["judge".into(), "run".into()], program].concat();
    words.extend(problem.into_iter().flat_map(|problem| ["-p".into(), problem]));
    for id in ids.filter(|id| typed.value_source(id) == Some(clap::parser::ValueSource::CommandLine)) {
        words.push(format!("--{}", id.replace('_', "-")));
        if typed.try_get_one::<bool>(id).is_err() {
            words.extend(typed.get_raw(id)?.map(|value| value.to_string_lossy().into_owned()));
        }
    }
    shlex::try_join(words.iter().map(String::as_str)).ok()
}
