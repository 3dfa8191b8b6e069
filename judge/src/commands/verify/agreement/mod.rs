//! Holds each statement against the spec, the subtasks, the cases and the validator programs.
//!
//! The reader of statements can be wrong, so each difference needs evidence of its own. `comparison` weighs that.

mod comparison;
mod layout;
mod subtasks;
mod survey;

use super::coverage::Coverage;
use super::inspection::Inspection;
use crate::engine::CaseSet;
use crate::error::Error;
use crate::formats::{is_pdf, statement_documents};
use crate::inputs::Spec;
use crate::inputs::statement::{Citation, Document};
use comparison::{Comparison, Trust};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use survey::ValidCases;

/// A finding quotes at most this much of the statement.
pub const QUOTED_COLUMNS: usize = 200;

/// One statement, and where the problem departs from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agreement {
    #[serde(serialize_with = "crate::model::lossy_path")]
    pub path: PathBuf,
    pub differences: Vec<Difference>,
    /// How near the cases come to the statement's bounds, if there is no spec.
    pub coverage: Vec<Coverage>,
    pub total: Option<Total>,
}

/// The last row of a scoring table, if that gives the points of the whole problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Total {
    pub line: u64,
    pub points: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub line: u64,
    /// The sentence or the row.
    pub words: String,
    pub kind: DifferenceKind,
    /// It rests on no guess at what the statement means, so it may keep the problem from being ready.
    pub is_certain: bool,
}

/// A `fault` says which constraint an input breaks, and with what value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum DifferenceKind {
    /// This constraint of the spec is about the same thing, and lets an input break the promise.
    SpecAllowsMore {
        constraint: String,
        fault: String,
    },
    SpecAllowsLess {
        fault: String,
    },
    /// These valid cases break the promise. The fault is that of the first.
    Broken {
        cases: Vec<usize>,
        fault: String,
    },
    /// The spec and the validator programs accept this input.
    Unchecked {
        input: String,
        fault: String,
    },
    Points {
        subtask: String,
        worth: f64,
    },
    /// The row stands for none of these subtasks.
    ExtraRow {
        subtasks: Vec<String>,
    },
    MissingRow {
        subtask: String,
    },
    /// The rows cannot be paired with these subtasks, because there is another number of them.
    RowCount {
        rows: usize,
        subtasks: Vec<String>,
    },
}

impl Difference {
    fn new(citation: &Citation, kind: DifferenceKind, is_certain: bool) -> Self {
        Self { line: citation.line, words: citation.words.clone(), kind, is_certain }
    }

    /// A citation may be a part of a sentence. The whole is easier to find, unless it is too long to show.
    fn quote_sentence(&mut self, document: &Document) {
        let mut sentences = document.sentences.iter().filter(|sentence| sentence.text.len() <= QUOTED_COLUMNS);
        if let Some(whole) =
            sentences.find(|sentence| sentence.line == self.line && sentence.text.contains(&self.words))
        {
            self.words = whole.text.clone();
        }
    }
}

pub fn observe(cases: &CaseSet<'_>, inspections: &[Result<Inspection, String>]) -> Result<Vec<Agreement>, Error> {
    let (context, problem) = (cases.context, cases.context.problem);
    let Ok(spec) = context.parse_spec().transpose() else { return Ok(Vec::new()) };
    let valid = ValidCases::new(cases, inspections);
    // The file that an interactor reads need not be what the statement describes.
    let data_is_evidence = problem.has_all_cases() && problem.kind.checks_output_files();
    let mut may_draft = spec.is_none() && !problem.format.is_native() && data_is_evidence;
    let mut observations = Vec::new();
    for (path, document) in statement_documents(problem) {
        // The text of a PDF loses its exponents and subscripts.
        if is_pdf(&path) {
            continue;
        }
        let trust = match is_english(&document) {
            false => Trust::Chains,
            true if data_is_evidence => Trust::Everything,
            true => Trust::Formulas,
        };
        let (rows, mut differences) = subtasks::pair(problem, &document);
        let mut coverage = Vec::new();
        let drafts = may_draft && trust == Trust::Everything;
        may_draft &= !drafts;
        if spec.is_some() || drafts {
            let question = format!("promises of {document:?} under {trust:?} for {rows:?} and {}", valid.identity());
            let compared = context.remembered(&question, &valid.settings(None), || {
                let compare = |spec: &Spec| Comparison::new(spec, &document, &rows, &valid, trust).run();
                match spec {
                    Some(spec) => Ok(compare(spec)?.unwrap_or_default()),
                    None => Ok(layout::with_drafted(&valid, &document, compare)?.unwrap_or_default()),
                }
            })?;
            differences.extend(compared.differences);
            coverage = compared.coverage;
        }
        differences.iter_mut().for_each(|difference| difference.quote_sentence(&document));
        differences.sort_by_key(|difference| difference.line);
        observations.push(Agreement { path, differences, coverage, total: subtasks::total(&document) });
    }
    Ok(observations)
}

/// A file's name need not tell its language. A text that is too short to tell counts as English.
fn is_english(document: &Document) -> bool {
    const COMMON: &str = "the and are to with that each line lines integer integers contains print constraints";
    const FEW_WORDS: usize = 12;
    let pieces = document.sentences.iter().flat_map(|sentence| sentence.text.split(|c: char| !c.is_alphabetic()));
    let words: Vec<_> = pieces.filter(|piece| piece.chars().count() > 1).collect();
    let is_common = |word: &&&str| COMMON.split(' ').any(|common| common.eq_ignore_ascii_case(word));
    words.len() < FEW_WORDS || 20 * words.iter().filter(is_common).count() >= words.len()
}
