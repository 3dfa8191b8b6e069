//! Chooses the layout of a draft, and the names of its values.

use super::cases::Cases;
use super::layout::{described_layout, layouts};
use crate::inputs::statement::{Document, Outline};

/// The inputs in each layout that fits them, the likeliest first.
pub fn candidates<'a>(inputs: &[&'a [u8]], document: Option<&Document>) -> Vec<Cases<'a>> {
    let Some(outline) = document.map(Outline::of).filter(|outline| !outline.values.is_empty()) else {
        return Cases::in_each_layout(inputs).collect();
    };
    if let Some(cases) = described_layout(inputs, &outline).and_then(|layout| Cases::read(layout, inputs)) {
        return vec![cases];
    }
    let mut named: Vec<_> = layouts(inputs).into_iter().map(|layout| layout.named_after(&outline)).collect();
    named.sort_by_key(|(_, agreement)| std::cmp::Reverse(*agreement));
    named.into_iter().filter_map(|(layout, _)| Cases::read(layout, inputs)).collect()
}

/// Whether a statement can be that of these inputs. It cannot if it lists values, and none fits anything in them.
pub fn may_describe(document: &Document, inputs: &[&[u8]]) -> bool {
    let outline = Outline::of(document);
    if outline.values.is_empty() || described_layout(inputs, &outline).is_some() {
        return true;
    }
    let guessed = layouts(inputs);
    guessed.is_empty() || guessed.into_iter().any(|layout| layout.named_after(&outline).1 > 0)
}
