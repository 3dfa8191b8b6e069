//! Chooses among the layouts that fit the cases, and names their values.

use super::cases::Cases;
use crate::inputs::statement::Document;

/// The inputs in each layout that fits them, the best first.
pub fn candidates<'a>(inputs: &[&'a [u8]], _document: Option<&Document>) -> Vec<Cases<'a>> {
    Cases::in_each_layout(inputs).collect()
}
