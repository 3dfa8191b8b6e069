//! Runs a problem's input validators and answer validators.

use super::ProblemContext;
use super::keys::{entries, with_files};
use super::tools::last_line;
use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Key, Stamp};
use crate::exec::compile::Program;
use crate::exec::process::{End, Folder, Stop};
use crate::inputs::Closest;
use crate::judging::case::{Content, Normalize};
use crate::model::{CaseSettings, Data, Limits, MIB, TestCase, Validator};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// A validator that had to be stopped on this many stored inputs gets no more of them.
const MAX_STOPS: usize = 2;
const PROBE_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidationMode {
    /// A file of the package. The result is cached, and a validator that is not built is left out.
    Stored,
    /// The same for an input that tests the programs, so without the spec, and with a short time limit: a huge count
    /// may send a validator into a long loop.
    Probe,
    /// An input that was just made. Nothing is cached, and every validator must be built.
    New,
}

/// Why a validator did not accept an input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rejection {
    /// An index in `Programs::input_validators` or, for an answer, in `Programs::answer_validators`.
    pub validator: usize,
    pub kind: RejectionKind,
    pub message: String,
    /// The line of the input, if the message names one.
    pub line: Option<u64>,
}

/// Only `Invalid` says anything about the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RejectionKind {
    Invalid,
    Crashed,
    Stopped(Stop),
    /// It was stopped on too many earlier inputs.
    NotRun,
}

impl Rejection {
    pub fn is_invalid(&self) -> bool {
        self.kind == RejectionKind::Invalid
    }

    /// A crash on an input out of bounds keeps it out as well as a message does.
    pub fn is_about_the_input(&self) -> bool {
        matches!(self.kind, RejectionKind::Invalid | RejectionKind::Crashed)
    }
}

/// One validator on one file.
#[derive(Clone, Copy)]
struct Request<'a> {
    index: usize,
    validator: &'a Validator,
    stops: &'a AtomicUsize,
    args: &'a [String],
    variables: &'a [(String, String)],
    /// Folders whose contents go to its working folder.
    files: &'a [PathBuf],
    /// For an answer validator, the input that the answer is for.
    case_input: Option<&'a Data>,
    mode: ValidationMode,
}

impl Request<'_> {
    fn stamp(&self) -> Stamp {
        Stamp::of(entries(self.files).iter().chain(self.case_input.and_then(Data::path)))
    }

    fn key(&self, program: &Program, text: Digest) -> Result<Digest, Error> {
        let Self { index, validator, args, variables, files, case_input, mode, stops: _ } = *self;
        let case_input = case_input.map(|input| Content::open(input, Normalize::Nothing)?.0.digest()).transpose()?;
        let key = Key::new("validation").value(&(
            program.digest,
            index,
            validator.only_42,
            args,
            variables,
            text,
            case_input,
            mode,
        ));
        Ok(with_files(key, files)?.digest())
    }

    /// Fills the working folder, and returns the arguments.
    fn prepare(&self, folder: &Folder) -> Result<Vec<OsString>, Error> {
        const INPUT: &str = "testcase.in";
        self.files.iter().try_for_each(|files| folder.copy_from(files))?;
        let mut args = Vec::new();
        // Checktestdata would take an argument for the file to check.
        if let Some(input) = self.case_input.filter(|_| self.validator.only_42) {
            Content::open(input, Normalize::All)?.0.copy_into(folder, INPUT)?;
            args.push(folder.inside().join(INPUT).into());
        }
        Ok(args.into_iter().chain(self.args.iter().map(Into::into)).collect())
    }
}

impl ProblemContext<'_> {
    /// The first rejection, by the spec or a program. Later validators are not run.
    pub fn validate(
        &self,
        input: &mut Content,
        settings: &CaseSettings,
        mode: ValidationMode,
    ) -> Result<Option<Rejection>, Error> {
        let digest = (mode != ValidationMode::New).then(|| input.digest()).transpose()?;
        if mode != ValidationMode::Probe
            && let Err(rejection) = self.validate_with_spec(input, digest, settings)?
        {
            return Ok(Some(rejection));
        }
        self.program_rejections(input, digest, settings, mode).next().transpose()
    }

    /// Every rejection of a stored input, whose `Content::digest` is known, and how near it comes to the spec's bounds.
    pub fn validate_with_all(
        &self,
        input: &mut Content,
        digest: Digest,
        settings: &CaseSettings,
    ) -> Result<(Vec<Rejection>, Closest), Error> {
        let mut rejections: Vec<_> =
            self.program_rejections(input, Some(digest), settings, ValidationMode::Stored).collect::<Result<_, _>>()?;
        let closest = self.validate_with_spec(input, Some(digest), settings)?.map_err(|it| rejections.push(it));
        Ok((rejections, closest.unwrap_or_default()))
    }

    /// Every rejection of a case's stored answer.
    pub fn validate_answer(&self, case: &TestCase, answer: &mut Content) -> Result<Vec<Rejection>, Error> {
        let (programs, mut rejections) = (&self.problem.programs, Vec::new());
        let stops = &self.validator_stops[programs.validators.len()..];
        for (index, (validator, stops)) in programs.answer_validators.iter().zip(stops).enumerate() {
            let args = case.settings.answer_validator_args.get(index).map_or(&[][..], Vec::as_slice);
            let (case_input, mode, digest) = (Some(&case.input), ValidationMode::Stored, answer.digest()?);
            let request = Request { index, validator, stops, args, variables: &[], files: &[], case_input, mode };
            rejections.extend(self.validate_with(request, answer, Some(digest))?);
        }
        Ok(rejections)
    }

    /// The cache is used if there is a `digest`.
    pub fn program_rejections(
        &self,
        input: &mut Content,
        digest: Option<Digest>,
        settings: &CaseSettings,
        mode: ValidationMode,
    ) -> impl Iterator<Item = Result<Rejection, Error>> {
        let validators = self.problem.programs.validators.iter().zip(&self.validator_stops).enumerate();
        validators.filter_map(move |(index, (validator, stops))| {
            let args = settings.validator_args.get(index).map_or(&[][..], Vec::as_slice);
            let (variables, files) = (&settings.validator_variables, &settings.files);
            let request = Request { index, validator, stops, args, variables, files, case_input: None, mode };
            self.validate_with(request, input, digest).transpose()
        })
    }

    fn validate_with(
        &self,
        request @ Request { index, validator, stops, mode, .. }: Request<'_>,
        input: &mut Content,
        digest: Option<Digest>,
    ) -> Result<Option<Rejection>, Error> {
        let program = match self.build_tool(&validator.source)? {
            Ok(program) => program,
            Err(_) if mode != ValidationMode::New => return Ok(None),
            Err(why) => {
                let message = format!("{} cannot be built: {why}", validator.source.name);
                return Err(Error::Program { path: validator.source.path(), message });
            }
        };
        let stamp = request.stamp();
        let key = digest.map(|digest| request.key(&program, digest)).transpose()?;
        if let Some(cached) = key.and_then(|key| self.engine.read_cached(&key)) {
            return Ok(cached);
        }
        if mode == ValidationMode::Stored && stops.load(Relaxed) >= MAX_STOPS {
            return Ok(Some(Rejection {
                validator: index,
                kind: RejectionKind::NotRun,
                message: String::new(),
                line: None,
            }));
        }
        let rejection = self.run_validator(request, &program, input)?;
        let is_repeatable = match (rejection.as_ref().map(|it| it.kind), mode) {
            (None | Some(RejectionKind::Invalid), _) => true,
            (Some(RejectionKind::Stopped(_)), ValidationMode::Stored) => {
                stops.fetch_add(1, Relaxed);
                false
            }
            // These depend more on the machine than on the validator.
            (Some(RejectionKind::Stopped(Stop::Wall | Stop::Starved)), _) => false,
            (Some(_), mode) => mode == ValidationMode::Probe,
        };
        let is_current = || input.is_unchanged() && program.is_unchanged() && request.stamp() == stamp;
        if let Some(key) = key.filter(|_| is_repeatable && is_current()) {
            self.engine.write_cached(&key, &rejection);
        }
        Ok(rejection)
    }

    fn run_validator(
        &self,
        request @ Request { index, validator, mode, .. }: Request<'_>,
        program: &Program,
        input: &mut Content,
    ) -> Result<Option<Rejection>, Error> {
        // Checktestdata, for example, takes seconds for every few megabytes.
        let megabytes = input.size().context(|| "measure an input".into())? / MIB;
        let time =
            if mode == ValidationMode::Probe { PROBE_TIME } else { Limits::TOOL.time * (1 + megabytes.min(5) as u32) };
        let launch = |folder: &Folder| {
            let mut launch = program.launch(request.prepare(folder)?, Limits { time, ..Limits::TOOL });
            launch.env.extend(request.variables.iter().map(|(name, value)| (name.into(), value.into())));
            Ok(launch)
        };
        let mut run = self.execute(program, input, launch, |_| {})?;
        let end = run.stats.end;
        let kind = match end {
            End::Exited(42) => return Ok(None),
            End::Exited(0) if !validator.only_42 => return Ok(None),
            End::Stopped(stop) => RejectionKind::Stopped(stop),
            // Not SIGABRT: that is how `assert` rejects.
            End::Signaled(libc::SIGSEGV | libc::SIGBUS | libc::SIGFPE | libc::SIGILL) => RejectionKind::Crashed,
            _ => RejectionKind::Invalid,
        };
        let stdout = String::from_utf8_lossy(&run.output.bytes(4096)?).into_owned();
        let message = match reason(&run.stderr(program)).or_else(|| reason(&stdout)) {
            _ if end == End::Exited(0) => "it ended with exit code 0, and only 42 accepts".into(),
            Some(reason) if kind == RejectionKind::Invalid => reason,
            _ => format!("it {end}"),
        };
        Ok(Some(Rejection { validator: index, kind, line: line_in(&message), message }))
    }
}

/// The part of a validator's output that says why it rejected the input.
fn reason(text: &str) -> Option<String> {
    let (last, mut lines) = (last_line(text)?, text.lines().map(str::trim));
    // Checktestdata starts with `LINE:COLUMN`, and Python's `assert` may have no message of its own.
    let earlier = match lines.clone().next().filter(|first| position_in(first).is_some()) {
        None if last == "AssertionError" => lines.rfind(|line| line.starts_with("assert")),
        first => first,
    };
    Some(match earlier.and_then(last_line).filter(|earlier| *earlier != last) {
        Some(earlier) => format!("{earlier} ({last})"),
        None => last,
    })
}

fn position_in(message: &str) -> Option<u64> {
    let (line, rest) = message.split_once(':')?;
    line.parse().ok().filter(|_| rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn line_in(message: &str) -> Option<u64> {
    let words: Vec<_> = message.split(|c: char| !c.is_alphanumeric()).collect();
    let named =
        || words.windows(2).filter(|pair| pair[0].eq_ignore_ascii_case("line")).find_map(|pair| pair[1].parse().ok());
    position_in(message).or_else(named).filter(|&line| line > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reason_and_the_line_are_found() {
        for (printed, message, line) in [
            ("FAIL n is 0 (stdin, line 3)\n", "FAIL n is 0 (stdin, line 3)", Some(3)),
            (
                "2:4 ASSERT failed!\n1 x\n ^\nSource 4:4 ASSERT(a)\n",
                "2:4 ASSERT failed! (Source 4:4 ASSERT(a))",
                Some(2),
            ),
            (
                "Traceback:\n  File \"v.py\", line 7\n    assert n > 0\nAssertionError\n",
                "assert n > 0 (AssertionError)",
                None,
            ),
            ("read 5 lines\nnewline 7 is missing\n", "newline 7 is missing", None),
        ] {
            assert_eq!(reason(printed).as_deref(), Some(message));
            assert_eq!(line_in(message), line);
        }
    }
}
