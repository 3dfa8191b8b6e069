//! What both binaries do: solve standard input, print the result.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use solutions::InputError;

pub fn run<T: Display>(solve: fn(&str) -> Result<T, InputError>) -> ExitCode {
    match try_run(solve) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn try_run<T: Display>(solve: fn(&str) -> Result<T, InputError>) -> Result<(), Box<dyn Error>> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    // Lossy, so that a stray byte is reported with its line like any other mistake.
    let result = solve(&String::from_utf8_lossy(&input))?;
    Ok(writeln!(io::stdout(), "{result}")?)
}
