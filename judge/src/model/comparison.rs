//! How an output is compared with an answer, and the excerpts that show the outcome.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub mode: CompareMode,
    pub ignore_case: bool,
    pub abs_tolerance: Option<f64>,
    pub rel_tolerance: Option<f64>,
    /// The tolerances do not apply where both numbers are written as integers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub exact_integers: bool,
    /// An output that differs may be right too, so it is `UNCHECKED` and not `WA`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub several_answers: bool,
}

impl Comparison {
    pub fn has_tolerance(&self) -> bool {
        self.abs_tolerance.or(self.rel_tolerance).is_some()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CompareMode {
    /// Ignores the kind and amount of whitespace.
    #[default]
    Tokens,
    /// Ignores line-end style, trailing spaces and trailing blank lines.
    Lines,
    /// Whitespace must be the same, byte for byte.
    Exact,
    /// The `Lines` of cargo-compete: ignores only the style of line ends, and whether the last line has one.
    WholeLines,
    /// For the `Float` of cargo-compete: like `WholeLines`, but also ignores the whitespace within a line.
    TokensByLine,
    /// The comparison of CMS: like `TokensByLine`, but also ignores blank lines at the end.
    WhiteDiff,
}

impl CompareMode {
    pub const NAMES: &[(&str, Self)] = &[("tokens", Self::Tokens), ("lines", Self::Lines), ("exact", Self::Exact)];
}

/// The start or the end of a text, clipped in lines and columns and safe to print.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub lines: Vec<String>,
    /// Whether lines were left out.
    pub clipped: bool,
    /// For each line of a coloured text, the bytes at which its style changes. Only a terminal shows these.
    #[serde(skip)]
    pub styles: Vec<Vec<(usize, anstyle::Style)>>,
}

/// A window around the first real difference, safe to print.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub lines: Vec<DiffLine>,
    /// Whether the texts continue after these lines.
    #[serde(default)]
    pub clipped: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    pub number: u64,
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Expected,
    Got,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    pub differs: bool,
}
