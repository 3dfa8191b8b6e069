//! What `stress` and `audit` found.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stress {}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Audit {}
