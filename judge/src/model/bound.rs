//! How near the cases come to the bounds of the input.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BoundResult {
    pub problem: String,
    /// The subtask, or empty for all cases.
    pub group: String,
    /// Such as `n <= 1e5`.
    pub bound: String,
    pub reached: bool,
    /// The value that comes nearest, if it is known.
    pub nearest: Option<String>,
    /// The first case with that value.
    pub case: Option<String>,
    /// It was read in the statement, because there is no spec and no validator's log.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_from_statement: bool,
}
