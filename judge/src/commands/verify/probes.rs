//! Tests the validators and the checker with what the problem declares valid or invalid, and with damaged files.

use super::damage::Damage;
use super::inspection::validate_as_saved;
use crate::engine::{ProblemContext, Rejection, ValidationMode};
use crate::error::Error;
use crate::inputs::validate;
use crate::judging::case::{Content, Normalize};
use crate::judging::checker::{CheckResult, JUNK};
use crate::model::{Data, Kind, TestCase, Validation, ValidationCase, Validator, Verdict};
use serde::{Deserialize, Serialize};

/// The results for one validation case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Declared {
    pub rejection: Option<Rejection>,
    /// `None` if the case has no output, or that cannot be checked.
    pub output: Option<CheckResult>,
    /// For an answer that is declared invalid.
    pub answer_rejections: Vec<Rejection>,
    /// Why its generator gave no input.
    pub not_generated: Option<String>,
}

pub fn try_declared(
    context: &ProblemContext<'_>,
    ValidationCase { case, kind }: &ValidationCase,
) -> Result<Declared, Error> {
    let mut declared = Declared::default();
    let case = &match context.with_generated_files(case) {
        Err(Error::Program { message, .. }) => return Ok(Declared { not_generated: Some(message), ..declared }),
        generated => generated?,
    };
    if matches!(kind, Validation::InvalidInput) && must_programs_reject(context) {
        let mut input = Content::open(&case.input, Normalize::as_saved(context.problem))?.0;
        let digest = Some(input.digest()?);
        let mut rejections = context.program_rejections(&mut input, digest, &case.settings, ValidationMode::Stored);
        declared.rejection = rejections.next().transpose()?;
    } else if kind.validates_input() {
        declared.rejection = validate_as_saved(context, case)?;
    }
    if let Validation::SampleOutput(output) = kind {
        declared.output = context.check(&context.with_answer(case)?, output)?;
    } else if let Some((output, _)) = kind.output() {
        declared.output = context.check(case, output)?;
    } else if let (Validation::InvalidAnswer, Some(answer)) = (kind, &case.answer) {
        declared.answer_rejections =
            context.validate_answer(case, &mut Content::open(answer, Normalize::Nothing)?.0)?;
        declared.output = context.check(case, answer)?;
    }
    Ok(declared)
}

/// Whether a spec's rejection would hide that the programs, which the real judge runs alone, accept an invalid input.
fn must_programs_reject(context: &ProblemContext<'_>) -> bool {
    let programs = &context.problem.programs;
    let is_built = |validator: &Validator| context.build_tool(&validator.source).is_ok_and(|build| build.is_ok());
    programs.validators_stand_alone() && programs.validators.iter().all(is_built)
}

/// The first of `cases` whose damaged copy was accepted, if all were. One copy may be valid by chance.
pub fn try_damage(context: &ProblemContext<'_>, damage: Damage, cases: &[&TestCase]) -> Result<Option<String>, Error> {
    let mut accepted = None;
    for case in cases {
        let Some(text) = damage.apply(&clean_bytes(&case.input)?) else { continue };
        // A spec shows that a damaged copy is still legal, as a huge number is in some problems.
        if context.spec()?.is_some_and(|spec| validate(&spec.select(&[]), &text).is_ok()) {
            continue;
        }
        if context.validate(&mut Content::of_bytes(text), &case.settings, ValidationMode::Probe)?.is_some() {
            return Ok(None);
        }
        accepted.get_or_insert_with(|| case.name.clone());
    }
    Ok(accepted)
}

/// An output that cannot be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BadOutput {
    Junk,
    Empty,
    Truncated,
    Extended,
}

impl BadOutput {
    pub fn name(self) -> &'static str {
        match self {
            Self::Junk => "junk",
            Self::Empty => "an empty output",
            Self::Truncated => "the answer without its last token",
            Self::Extended => "the answer with junk appended",
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CheckerProbes {
    /// On every case that they were tried on.
    pub accepted: Vec<BadOutput>,
    /// The first on which the checker itself failed, with the case and the message.
    pub failure: Option<(BadOutput, String)>,
}

impl CheckerProbes {
    /// Then it cannot be expected to catch any wrong submission.
    pub fn accepts_junk(&self) -> bool {
        self.accepted.contains(&BadOutput::Junk)
    }
}

pub fn try_bad_outputs(context: &ProblemContext<'_>, cases: &[&TestCase]) -> Result<CheckerProbes, Error> {
    let (mut probes, mut rejected) = (CheckerProbes::default(), Vec::new());
    if !matches!(context.problem.kind, Kind::Checked(_)) {
        return Ok(probes);
    }
    for case in cases {
        for (kind, output) in bad_outputs(context, case)? {
            let result = context.check(case, &Data::Bytes(output.into()))?;
            if !result.as_ref().is_some_and(passes) {
                rejected.push(kind);
            } else if !probes.accepted.contains(&kind) {
                probes.accepted.push(kind);
            }
            if let Some(failure) = result.filter(|result| result.verdict == Verdict::JudgeError) {
                probes.failure.get_or_insert((kind, format!("{}: {}", case.name, failure.message)));
            }
        }
    }
    probes.accepted.retain(|kind| !rejected.contains(kind));
    Ok(probes)
}

fn bad_outputs(context: &ProblemContext<'_>, case: &TestCase) -> Result<Vec<(BadOutput, Vec<u8>)>, Error> {
    let mut outputs = vec![(BadOutput::Junk, JUNK.as_bytes().to_vec())];
    let answer = case.answer.as_ref().map(clean_bytes).transpose()?.unwrap_or_default();
    let trimmed = answer.trim_ascii_end();
    if trimmed.is_empty() {
        return Ok(outputs);
    }
    outputs.push((BadOutput::Empty, Vec::new()));
    // An answer file need not be an output: it may hold only what the checker needs.
    if context.check(case, &Data::Bytes(answer[..].into()))?.as_ref().is_some_and(passes) {
        let last_space = trimmed.iter().rposition(u8::is_ascii_whitespace);
        outputs.extend(last_space.map(|end| (BadOutput::Truncated, [&trimmed[..end], b"\n"].concat())));
        outputs.push((BadOutput::Extended, [&answer, JUNK.as_bytes()].concat()));
    }
    Ok(outputs)
}

/// Where the checker gives points, a useless output may be valid and earn none.
fn passes(result: &CheckResult) -> bool {
    result.verdict == Verdict::Accepted && result.points.is_none()
}

fn clean_bytes(data: &Data) -> Result<Vec<u8>, Error> {
    Content::open(data, Normalize::All)?.0.bytes(u64::MAX)
}
