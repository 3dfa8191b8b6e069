//! Decides whether a reported input is one that the problem allows.

use crate::Result;
use crate::judge::{Judge, Report};
use crate::problem::Problem;
use std::fs;
use tempfile::TempDir;

pub enum Legality {
    Legal,
    Illegal {
        reason: String,
    },
    /// The problem has nothing that could decide.
    Unknown,
}

impl Legality {
    pub fn of(input: &[u8], problem: &Problem, referee: &Judge) -> Result<Self> {
        if problem.legal_spec.is_none() && problem.legal_validator.is_none() {
            return Ok(Self::Unknown);
        }
        let folder = TempDir::with_prefix("judge-accuracy-")?;
        fs::write(folder.path().join("1.in"), input)?;
        // A case needs an answer, although only its input is checked.
        fs::write(folder.path().join("1.ans"), "0\n")?;
        let mut verify = referee.command("verify", folder.path());
        if let Some(spec) = &problem.legal_spec {
            verify.arg("--spec").arg(spec);
        }
        if let Some(validator) = &problem.legal_validator {
            verify.arg("--validator").arg(validator);
        }
        let report = Report::of(&mut verify)?;

        if let Some(rejection) = report.findings().find(|finding| finding["code"] == "invalid-input") {
            return Ok(Self::Illegal { reason: rejection["message"].as_str().unwrap_or_default().to_owned() });
        }
        let has_error = report.findings().any(|finding| finding["severity"] == "error");
        if has_error || report.json["validated"] != 1 {
            return Err(format!("the input could not be validated: {}", report.json["findings"]).into());
        }
        Ok(Self::Legal)
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::Legal => "legal",
            Self::Illegal { .. } => "illegal",
            Self::Unknown => "unknown",
        }
    }
}
