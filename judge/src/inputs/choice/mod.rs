//! How a value is chosen where the constraints leave a choice.

mod attack;
mod flow;
mod interesting;
mod random;
mod shape;
mod traps;
mod varied;

pub use attack::{Attack, PLAIN_ATTACKS, PolynomialHash};
pub use flow::{Flow, Moment, Role};
pub use interesting::{Known, Spread, Theme, edit_text};
pub use random::Random;
pub use shape::{Backbone, Order, Position, Setter, Shape, Size, Style};
pub use traps::{Line, Traps, near_boundary, near_square};
pub use varied::Varied;

use super::range::Range;
use super::spec::{ByteSet, VarId};

/// How far above its least value a modest size is at most.
const MODEST_GROWTH: i128 = 100;

/// A value that the generator needs.
#[derive(Clone, Copy)]
pub struct Slot {
    pub var: VarId,
    /// The style of the shape that the chooser gave the variable.
    pub style: Style,
    pub range: Range,
    pub at: Position,
}

/// What the generator asks for its values. The generator corrects any answer that would break a constraint.
///
/// The default methods follow the shape and nothing else. Stored cases depend on each random number that they draw.
pub trait Chooser {
    /// The shape of each variable in one attempt at an input.
    fn shapes(&mut self, wanted: Shape, vars: usize, _: &mut Random) -> Vec<Shape> {
        vec![wanted; vars]
    }

    /// Whether users store its inputs, so that a better way to generate may be used only where the earlier ways fail.
    fn is_stored(&self) -> bool {
        false
    }

    /// Whether it would rather have no input than one that departs from its shapes.
    fn keeps_to_shapes(&self) -> bool {
        false
    }

    /// How far numbers should be at most from the possible value that is nearest to zero.
    fn reach(&self) -> Option<i128> {
        None
    }

    /// A count or a length for a row that has failed with the size that its shape asks for.
    fn other_size(&mut self, range: Range, random: &mut Random) -> i128 {
        Size::Within(1 << random.below(20)).pick(range, random)
    }

    fn number(&mut self, slot: Slot, random: &mut Random) -> i128 {
        slot.style.pick(slot.range, slot.at, random)
    }

    /// The index of a letter in its alphabet.
    fn letter(&mut self, slot: Slot, random: &mut Random) -> i128 {
        slot.style.pick(slot.range, slot.at, random)
    }

    /// A text of these letters that the next string should be, or contain.
    fn model(&mut self, _: VarId, _letters: ByteSet, _: &mut Random) -> Option<Vec<u8>> {
        None
    }

    /// Tells the chooser of a number that the input now has.
    fn note_number(&mut self, _: i128, _: &mut Random) {}

    /// Tells the chooser of a string that the input now has.
    fn note_text(&mut self, _: &[u8], _: &mut Random) {}
}

/// The chooser of `judge gen`.
pub struct Fixed;

impl Chooser for Fixed {
    fn is_stored(&self) -> bool {
        true
    }
}

/// Chooses as `Fixed` does, except that it never answers a failed row with a much larger one.
pub struct Modest;

impl Chooser for Modest {
    fn other_size(&mut self, range: Range, random: &mut Random) -> i128 {
        range.lo + (Fixed.other_size(range, random) - range.lo) % MODEST_GROWTH
    }
}
