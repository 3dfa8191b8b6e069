//! The chooser of a search. It gives each name a theme of its own, and relates new values to earlier ones.

use super::interesting::{Known, Spread, Theme, edit_text};
use super::random::Random;
use super::shape::{Backbone, Order, Shape, Size, Style};
use super::{Chooser, Fixed, Flow, Modest, Slot};
use crate::inputs::hints::Hints;
use crate::inputs::range::Range;
use crate::inputs::spec::{ByteSet, VarId};

/// How many earlier numbers a later one can be related to.
const MAX_EARLIER: usize = 16;

pub struct Varied<'a> {
    spread: Spread,
    hints: &'a Hints,
    is_full_size: bool,
    /// The theme of each variable.
    themes: Vec<Theme>,
    earlier_numbers: Vec<i128>,
    earlier_text: Vec<u8>,
}

impl<'a> Varied<'a> {
    pub fn new(spread: Spread, hints: &'a Hints) -> Self {
        let (themes, earlier_numbers, earlier_text) = Default::default();
        Self { spread, hints, is_full_size: false, themes, earlier_numbers, earlier_text }
    }
}

fn shape_with(theme: Theme, wanted: Shape, random: &mut Random) -> Shape {
    use Backbone::{Binary, Caterpillar, Clique, Grid, Path, Star};
    Shape {
        // Sizes differ too, as with many tiny tests, or many queries on a short array.
        size: match wanted.size {
            Size::Within(8..) if random.one_in(4) => Size::Within(3),
            Size::Within(extra) if random.one_in(3) => Size::Above(extra),
            size => size,
        },
        style: if let Theme::Styled(style) = theme { style } else { Style::Uniform },
        order: random.one_in(8).then(|| random.choose(&[Order::Rising, Order::Falling])),
        backbone: random.one_in(2).then(|| random.choose(&[Path, Star, Caterpillar, Binary, Grid, Clique])),
        is_unshuffled: random.one_in(3),
        flow: if wanted.flow == Flow::Mixed { Flow::any(random) } else { wanted.flow },
        ..wanted
    }
}

impl Chooser for Varied<'_> {
    fn shapes(&mut self, wanted: Shape, vars: usize, random: &mut Random) -> Vec<Shape> {
        // The traps have random numbers of their own, so a spec in which none applies gets the same inputs without them.
        let mut traps = wanted.traps.with_others(&mut Random::keyed(random.clone().bits(), 0));
        traps.precision &= self.reach().is_none();
        let wanted = Shape { traps, ..wanted };
        // Some bugs need all values at a bound together, or all of them huge.
        let shared = random.one_in(3).then(|| self.spread.theme(random));
        let themes = (0..vars).map(|_| shared.unwrap_or_else(|| self.spread.theme(random))).collect();
        *self = Self { themes, is_full_size: wanted.size == Size::Largest, ..Self::new(self.spread, self.hints) };
        self.themes.iter().map(|&theme| shape_with(theme, wanted, random)).collect()
    }

    fn reach(&self) -> Option<i128> {
        if let Spread::Near(reach) = self.spread { Some(reach) } else { None }
    }

    fn other_size(&mut self, range: Range, random: &mut Random) -> i128 {
        if self.is_full_size { Fixed.other_size(range, random) } else { Modest.other_size(range, random) }
    }

    fn number(&mut self, slot: Slot, random: &mut Random) -> i128 {
        let known = Known { hints: self.hints, numbers: &self.earlier_numbers };
        self.themes[slot.var].pick(slot.range, slot.at, known, random)
    }

    fn letter(&mut self, slot: Slot, random: &mut Random) -> i128 {
        let theme = match self.themes[slot.var] {
            // Whole strings have these themes, through `model`.
            Theme::Copied | Theme::Derived | Theme::Hinted => Theme::Styled(Style::Uniform),
            _ if slot.at.count == 1 => Theme::Styled(Style::Uniform),
            theme => theme,
        };
        let known = Known { hints: self.hints, numbers: &[] };
        let Some(reach) = self.reach() else { return theme.pick(slot.range, slot.at, known, random) };
        // An alphabet of two or three letters need not be the first of them.
        let first = if slot.at.seed.is_multiple_of(2) { 0 } else { i128::from(slot.at.seed / 2) };
        (first + theme.pick(slot.range.around(0, reach), slot.at, known, random)) % (slot.range.hi + 1)
    }

    fn model(&mut self, var: VarId, letters: ByteSet, random: &mut Random) -> Option<Vec<u8>> {
        let originals = match self.themes[var] {
            Theme::Hinted => &self.hints.words[..],
            Theme::Copied | Theme::Derived => std::slice::from_ref(&self.earlier_text),
            _ if random.one_in(6) => std::slice::from_ref(&self.earlier_text),
            _ => return None,
        };
        let is_usable = |text: &&Vec<u8>| !text.is_empty() && text.iter().all(|&letter| letters.contains(letter));
        let mut model = random.pick(&Vec::from_iter(originals.iter().filter(is_usable)))?.to_vec();
        if !random.one_in(3) {
            edit_text(&mut model, &letters.bytes(), random);
        }
        Some(model).filter(|model| !model.is_empty())
    }

    fn note_number(&mut self, value: i128, random: &mut Random) {
        if self.earlier_numbers.len() < MAX_EARLIER {
            self.earlier_numbers.push(value);
        } else {
            self.earlier_numbers[random.below(MAX_EARLIER)] = value;
        }
    }

    fn note_text(&mut self, text: &[u8], random: &mut Random) {
        if self.earlier_text.is_empty() || random.one_in(2) {
            self.earlier_text = text.to_vec();
        }
    }
}
