//! `cargo bench -p judge --bench accuracy`: how often `judge stress` finds a bug, and how often it accuses a right
//! program. See `docs/performance.md`.

mod judge;
mod legality;
mod problem;
mod search;
mod totals;

use clap::{Parser, ValueEnum};
use judge::Judge;
use problem::Problem;
use search::Search;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measures how often `judge stress` finds a bug, and how often it accuses a right program.
///
/// Cargo starts a benchmark in the crate's folder, so give it absolute paths.
#[derive(Parser)]
#[command(name = "accuracy")]
struct Options {
    /// Only the problems whose name contains one of these
    names: Vec<String>,
    /// A folder with a subfolder for each problem
    #[arg(long, value_name = "DIR", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/accuracy/problems"))]
    problems: PathBuf,
    /// The binary to measure. Several take turns, and the first also runs the checks of legality
    #[arg(long = "judge", value_name = "PATH", default_value = env!("CARGO_BIN_EXE_judge"))]
    judges: Vec<PathBuf>,
    /// What a search is given besides the samples
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    give: Vec<Extra>,
    /// How long each search may take
    #[arg(long, value_name = "TIME", default_value = "4s")]
    duration: String,
    /// The first seed of each search
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write every reported input to this file, with its verdict and the rule that it breaks
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
    /// Cargo passes this flag to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Extra {
    /// The problem's `input.spec`
    Spec,
    /// The problem's `statement.*`
    Statement,
}

fn main() -> ExitCode {
    match measure(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn measure(options: &Options) -> Result<()> {
    let problems = problem::read_all(&options.problems, &options.names)?;
    if problems.is_empty() {
        // `cargo bench -- tiny` gives its words to every benchmark, so this is not an error.
        println!("accuracy: no problem in {} is selected", options.problems.display());
        return Ok(());
    }
    let judges = options.judges.iter().map(|path| Judge::new(path)).collect::<Result<Vec<_>>>()?;
    let mut inputs_file = options.inputs.as_ref().map(File::create).transpose()?;
    print_heading(options, problems.len());

    let mut searches_by_judge: Vec<Vec<Search>> = judges.iter().map(|_| Vec::new()).collect();
    for problem in &problems {
        for (program, role) in problem.programs_to_search() {
            for (index, judge) in judges.iter().enumerate() {
                let label = row_label(problem, program, index);
                let search = Search::run(judge, &judges[0], problem, program, role, options)
                    .map_err(|error| format!("{label}: {error}"))?;
                println!("{label} {search}");
                if let (Some(file), Some(failure)) = (&mut inputs_file, search.failure()) {
                    writeln!(file, "=== {label} {search}\n{failure}")?;
                }
                searches_by_judge[index].push(search);
            }
        }
    }
    totals::print(&searches_by_judge);
    Ok(())
}

fn print_heading(options: &Options, problem_count: usize) {
    let mut given = vec!["the samples"];
    given.extend(options.give.iter().map(|extra| match extra {
        Extra::Spec => "the spec",
        Extra::Statement => "the statement",
    }));
    println!(
        "accuracy: {problem_count} problems, {} a search from seed {}, given {}",
        options.duration,
        options.seed,
        given.join(" and ")
    );
    for (index, path) in options.judges.iter().enumerate() {
        println!("judge {} is {}", index + 1, path.display());
    }
    println!("\n{:16} {:28} {:5} {}", "problem", "program", "judge", search::HEADINGS);
}

fn row_label(problem: &Problem, program: &Path, judge_index: usize) -> String {
    let program = program.strip_prefix(&problem.folder).unwrap_or(program);
    format!("{:16} {:28} {:<5}", problem.name, program.display(), judge_index + 1)
}
