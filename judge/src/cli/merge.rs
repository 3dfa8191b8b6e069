//! `judge report`.

use super::output::Outputs;
use super::status::Status;
use crate::commands::merge::merge;
use crate::error::Error;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  judge report result.json --html jury.html   render a saved result in another form
  judge report shard-*.json                   merge the results of --shard 1/N to N/N";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file written by --json, or the files of all the shards
    #[arg(value_name = "FILE.json", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn report(args: &Args) -> Result<Status, Error> {
    args.outputs.check()?;
    let is_input = |path: &std::path::Path| {
        path.canonicalize()
            .is_ok_and(|real| args.files.iter().any(|file| file.canonicalize().is_ok_and(|it| it == real)))
    };
    if let Some((path, _)) = args.outputs.files().find(|(path, _)| is_input(path)) {
        return Err(Error::Usage(format!("cannot write a report to {}: it is also an input file", path.display())));
    }
    args.outputs.deliver(merge(&args.files)?)
}
