//! For mixed shapes: strings that resemble an earlier one, or a literal in a solution's source.

use super::builder::{Builder, Run};
use super::shape::Style;
use crate::inputs::spec::{ByteSet, VarId};

impl Builder<'_, '_> {
    /// The string to imitate, after at most one edit. It is not empty.
    pub(super) fn model_for(&mut self, var: VarId, allowed: ByteSet, run: &Run) -> Option<Vec<u8>> {
        let (shape, random) = (self.shapes[var], &mut self.random);
        let is_allowed = |text: &&[u8]| !text.is_empty() && text.iter().all(|&letter| allowed.contains(letter));
        let models: Vec<&[u8]> = match shape.style {
            _ if !shape.is_mixed || run.failures > 0 => return None,
            Style::Hinted => self.hints.words.iter().map(Vec::as_slice).filter(is_allowed).collect(),
            style if style == Style::Copied || random.one_in(6) => {
                [&self.last_text[..]].into_iter().filter(is_allowed).collect()
            }
            _ => return None,
        };
        let mut model = models.get(random.below(models.len()))?.to_vec();
        let at = random.below(model.len());
        let letter = if random.one_in(2) { random.choose(&model) } else { random.choose(&allowed.bytes()) };
        match random.below(10) {
            0 => model[at] = letter,
            1 | 2 => model.insert(at + random.below(2), letter),
            3 => _ = model.remove(at),
            4 => model.truncate(at + 1),
            5 => drop(model.drain(..at)),
            6 if random.one_in(2) => model.reverse(),
            6 => model.rotate_left(at),
            _ => {}
        }
        Some(model).filter(|it| !it.is_empty())
    }

    /// Writes the model over the start of `text`, over its end, or somewhere between.
    pub(super) fn copy_letters(&mut self, model: &[u8], text: &mut [u8]) {
        let length = model.len().min(text.len());
        let (last, between) = (text.len() - length, self.random.below(text.len() - length + 1));
        let start = self.random.choose(&[0, last, between]);
        text[start..start + length].copy_from_slice(&model[..length]);
    }
}
