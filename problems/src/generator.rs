//! The command line of a generator: `GENERATOR [FAMILY [ARGS...]] SEED`.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

use crate::Rng;

/// The `main` of a generator: prints what `make` builds from the arguments before the seed.
/// Exits with 2 and `usage` if `make` rejects them.
pub fn generate(usage: &str, make: fn(&[&str], &mut Rng) -> Result<String, String>) -> ExitCode {
    let args = std::env::args_os().skip(1);
    let args: Vec<String> = args.map(|arg| arg.to_string_lossy().into_owned()).collect();
    let mut args: Vec<&str> = args.iter().map(String::as_str).collect();
    let input = match args.pop().map(str::parse) {
        Some(Ok(seed)) => make(&args, &mut Rng::new(seed)),
        _ => Err("the last argument must be a seed, from 0 to 2^64 - 1".to_owned()),
    };
    match input.map(|input| io::stdout().write_all(input.as_bytes())) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            eprintln!("cannot write the input: {error}");
            ExitCode::FAILURE
        }
        Err(message) => {
            eprintln!("{message}\n\n{usage}");
            ExitCode::from(2)
        }
    }
}

/// The argument called `name`, which must be a number in `range`.
pub fn parse_number(name: &str, arg: &str, range: RangeInclusive<usize>) -> Result<usize, String> {
    let number = arg.parse().ok().filter(|number| range.contains(number));
    let (low, high) = range.into_inner();
    number.ok_or_else(|| format!("{name} must be from {low} to {high}, not {arg:?}"))
}
