//! `judge bundle`.

use super::events;
use super::flags::{Overrides, Running, Selection};
use super::output::{print_aside, print_bytes};
use super::status::Status;
use crate::commands::bundle::{self, Bundled, Outcome};
use crate::commands::{NamedProgram, Setup, StatementUse};
use crate::error::Error;
use crate::exec::process::Cancel;
use crate::report::{self, StreamEvent, Summary};
use base64::Engine;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  judge bundle sol.cpp --copy                      put the file to submit on the clipboard
  judge bundle sol.cpp -I ~/library -o submit.cpp  write it to a file

It never logs in or submits.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A source file or a Cargo project; libraries are inlined in C, C++, Rust and Python
    #[arg(value_name = "SOURCE")]
    source: PathBuf,
    /// Write the bundle to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put the bundle on the clipboard
    #[arg(long)]
    copy: bool,
    /// The source's language, if the file name does not determine it; see `judge doctor`
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// The binary to bundle, in a Cargo project with several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
}

pub fn bundle(args: &Args, cancel: Cancel) -> Result<Status, Error> {
    let program = NamedProgram::path(&args.source, args.lang.as_deref())?.with_bin(args.bin.as_deref())?;
    let (setup, progress) = args.running.setup_and_progress(&args.selection, args.overrides.settings(), cancel);
    let setup = Setup { statement_use: StatementUse::Comparison, ..setup };
    let bundled = bundle::bundle(&setup, &program)?;
    progress.clear();
    let mut deliveries = Vec::new();
    if matches!(bundled.outcome, Outcome::Same) {
        report::bundle_warnings(&bundled).iter().for_each(|message| events::send(StreamEvent::Warning { message }));
        let file = args.output.as_deref().filter(|path| *path != Path::new("-"));
        if let Some(path) = file {
            let backup = bundle::write(path, &setup, &bundled)?;
            let earlier = backup.map(|backup| format!("; the earlier one is now {}", backup.display()));
            deliveries.push(format!("wrote {}{}", path.display(), earlier.unwrap_or_default()));
        } else if args.output.is_some() || !args.copy {
            print_code(&bundled)?;
        }
        if args.copy {
            deliveries.push(copy(&bundled.file.code)?.into());
        }
    }
    // Standard output has only the bundle, so that it can be redirected.
    print_aside(|out| report::bundled(&bundled, &deliveries, out));
    events::send(StreamEvent::Summary(&Summary::of_bundle(&bundled)));
    Ok(if matches!(bundled.outcome, Outcome::Same) { Status::Passed } else { Status::Failed })
}

fn print_code(bundled: &Bundled) -> Result<(), Error> {
    if !events::are_wanted() {
        return print_bytes(&bundled.file.code);
    }
    // Replacing the other bytes would give another program than the one that was judged.
    let code = str::from_utf8(&bundled.file.code).map_err(|_| {
        Error::Usage(
            "the bundle is not UTF-8; save its sources as UTF-8, or write it to a file with `judge bundle -o FILE`"
                .into(),
        )
    })?;
    events::send(StreamEvent::Bundle { code });
    Ok(())
}

/// Returns what can be said of the result.
fn copy(code: &[u8]) -> Result<&'static str, Error> {
    if bundle::copy(code) {
        return Ok("copied to the clipboard");
    } else if !io::stderr().is_terminal() {
        return Err(Error::Usage("there is no clipboard here; install wl-clipboard or xclip, or use -o FILE".into()));
    }
    // Many terminals take the clipboard's text in this escape, also over SSH. None says whether it did.
    eprint!("\x1b]52;c;{}\x07", base64::engine::general_purpose::STANDARD.encode(code));
    Ok("offered to the terminal's clipboard; if it is not there, install wl-clipboard or xclip")
}
