//! What a generated input should look like, where its constraints leave a choice.

use super::random::Random;
use crate::inputs::range::Range;
use crate::model::nearest;

/// How far above its least value a size is in the shape `small`.
const SMALL: i128 = 7;

#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub size: Size,
    pub style: Style,
    pub order: Option<Order>,
    pub backbone: Option<Backbone>,
    /// Vertices keep the numbers, and edges the order, in which they were made.
    pub is_unshuffled: bool,
    /// For searches: each name gets a style and an order of its own, and a graph a backbone.
    pub is_mixed: bool,
    pub spread: Spread,
    /// A lower limit on the size of the input than the generator's own.
    pub max_values: Option<usize>,
}

/// For counts and lengths.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Size {
    #[default]
    Any,
    /// At most this much above the least.
    Within(i128),
    /// This much above the least, if it can be.
    Above(i128),
    Largest,
}

/// Where the values of a mixed shape are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Spread {
    #[default]
    Anywhere,
    /// At most this far from the value that is nearest to zero.
    Near(i128),
    AtBounds,
}

/// For all other values, and for the letters of a string.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Style {
    #[default]
    Uniform,
    Min,
    Max,
    Extreme,
    Magnitudes,
    Equal,
    Few,
    Alternating,
    Periodic,
    Palindrome,
    NearZero,
    /// Powers, squares, the edges of machine integers, and their neighbours.
    Special,
    /// At or next to another value of the input, or an edit of another string.
    Copied,
    /// The same for a constant in a solution's source.
    Hinted,
    /// Close together, at a bound or anywhere.
    Clustered,
    /// One value, with a few others.
    Skewed,
    Runs,
    /// A single value is the greatest, which leaves most room for the others.
    Consecutive,
    /// Products of small primes.
    Smooth,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Rising,
    Falling,
}

/// The spanning tree of a graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backbone {
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    Grid,
    Clique,
}

type Setter = fn(&mut Shape);

const WORDS: [(&str, Setter); 21] = [
    ("random", |_| {}),
    ("small", |it| it.size = Size::Within(SMALL)),
    ("large", |it| it.size = Size::Largest),
    ("min", |it| it.style = Style::Min),
    ("max", |it| it.style = Style::Max),
    ("extreme", |it| it.style = Style::Extreme),
    ("magnitudes", |it| it.style = Style::Magnitudes),
    ("equal", |it| it.style = Style::Equal),
    ("few", |it| it.style = Style::Few),
    ("alternating", |it| it.style = Style::Alternating),
    ("periodic", |it| it.style = Style::Periodic),
    ("palindrome", |it| it.style = Style::Palindrome),
    ("sorted", |it| it.order = Some(Order::Rising)),
    ("reversed", |it| it.order = Some(Order::Falling)),
    ("path", |it| it.backbone = Some(Backbone::Path)),
    ("star", |it| it.backbone = Some(Backbone::Star)),
    ("caterpillar", |it| it.backbone = Some(Backbone::Caterpillar)),
    ("binary", |it| it.backbone = Some(Backbone::Binary)),
    ("grid", |it| it.backbone = Some(Backbone::Grid)),
    ("clique", |it| it.backbone = Some(Backbone::Clique)),
    ("unshuffled", |it| it.is_unshuffled = true),
];

impl Shape {
    /// Words such as `large sorted`. The error says what to write.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut shape = Self::default();
        for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
            let Some((_, set)) = WORDS.iter().find(|(name, _)| *name == word) else {
                let names = WORDS.map(|(name, _)| name);
                return Err(match nearest(word, &names) {
                    Some(near) => format!("`{word}` is not a shape; did you mean `{near}`?"),
                    None => format!("`{word}` is not a shape; the choices are {}", names.join(", ")),
                });
            };
            set(&mut shape);
        }
        Ok(shape)
    }

    pub fn of_size(size: Size) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn small() -> Self {
        Self::of_size(Size::Within(SMALL))
    }

    /// One draw from a mixed shape.
    pub fn drawn(self, random: &mut Random) -> Self {
        use Backbone::{Binary, Caterpillar, Clique, Grid, Path, Star};
        use Style::*;
        if !self.is_mixed {
            return self;
        }
        let styles: &[Style] = match self.spread {
            Spread::AtBounds => &[Min, Min, Max, Max, Max, Extreme, Extreme, Clustered, Uniform],
            Spread::Near(_) if !random.one_in(3) => &[Uniform],
            _ if random.one_in(4) => &[Min, Max, Equal, Alternating, Periodic, Palindrome, Runs, Consecutive, Smooth],
            _ if random.one_in(2) => &[Special, Copied, Copied, Hinted, Hinted, Clustered, Skewed, Few, Extreme],
            _ => &[Uniform, Uniform, Uniform, NearZero, Magnitudes, Magnitudes],
        };
        let order = random.choose(&[Order::Rising, Order::Falling]);
        let backbone = random.choose(&[Path, Star, Caterpillar, Binary, Grid, Clique]);
        Self {
            // Sizes differ too, as with many tiny tests, or many queries on a short array.
            size: match self.size {
                Size::Within(8..) if random.one_in(4) => Size::Within(3),
                Size::Within(extra) if random.one_in(3) => Size::Above(extra),
                size => size,
            },
            style: random.choose(styles),
            order: random.one_in(8).then_some(order),
            backbone: random.one_in(2).then_some(backbone),
            is_unshuffled: random.one_in(3),
            ..self
        }
    }
}

impl Size {
    pub fn pick(self, range: Range, random: &mut Random) -> i128 {
        match self {
            Self::Any => random.within(range),
            Self::Within(extra) => random.within(range.meet(Range::new(range.lo, range.lo + extra))),
            Self::Above(extra) => range.clamp(range.lo + extra),
            Self::Largest => range.hi,
        }
    }
}

/// Where a value is in its array or string.
#[derive(Clone, Copy)]
pub struct Position {
    /// From 0.
    pub index: usize,
    pub count: usize,
    /// The same for the whole array.
    pub seed: u64,
}

impl Style {
    /// `other` is the value for `Copied` and `Hinted`.
    pub fn pick(self, range: Range, at: Position, other: i128, random: &mut Random) -> i128 {
        let repeatable = |key: usize| Random::keyed(at.seed, key as u64).within(range);
        let near = |value: i128, random: &mut Random| value + random.choose(&[-1, 0, 0, 1]);
        let value = match self {
            Self::Uniform => return random.within(range),
            Self::Min => range.lo,
            Self::Max => range.hi,
            Self::Extreme => random.choose(&[range.lo, range.lo, range.lo + 1, range.hi - 1, range.hi, range.hi]),
            Self::Equal => repeatable(0),
            Self::Few => repeatable(random.below(3)),
            Self::Alternating => [range.lo, range.hi][at.index % 2],
            Self::Periodic => repeatable(at.index % (2 + at.seed as usize % 4)),
            Self::Palindrome => repeatable(at.index.min(at.count - 1 - at.index)),
            Self::Copied | Self::Hinted if range.contains(other) => near(other, random),
            Self::Copied | Self::Hinted => return random.within(range),
            Self::Clustered => {
                let center = [range.hi, range.hi, range.lo, repeatable(0)][at.seed as usize % 4];
                let reach = 4 << (at.seed / 4 % 3 * 3);
                return random.within(range.meet(Range::new(center - reach, center + reach)));
            }
            Self::Skewed if random.one_in(3 << (at.seed % 3)) => return random.within(range),
            Self::Skewed => repeatable(0),
            Self::Runs => repeatable(at.index / (2 + at.seed as usize % (at.count / 2).max(1))),
            Self::Consecutive if at.count == 1 => range.hi,
            Self::Consecutive => range.clamp(0) + at.index as i128 % range.width().saturating_add(1),
            Self::Smooth => {
                let (top, primes) = (range.abs().hi.max(1) >> random.below(4), 1 + random.below(5));
                let times = |it: &i128| it.checked_mul([2, 3, 5, 7, 11][random.below(primes)]).filter(|&it| it <= top);
                std::iter::successors(Some(1), times).last().unwrap_or(1)
            }
            Self::NearZero | Self::Magnitudes => {
                let bits = random.below(range.width().max(1).ilog2() as usize + 2);
                let reach = if self == Self::NearZero { 1 + i128::from(at.seed % 9) } else { 1 << bits };
                let center = range.clamp(0);
                return random.within(range.meet(Range::new(center - reach, center + reach)));
            }
            Self::Special => {
                let top = range.abs().hi.max(1);
                let magnitude = match random.below(4) {
                    0 => 1 << random.below(top.ilog2() as usize + 1),
                    1 => 10i128.pow(random.below(top.ilog10() as usize + 1) as u32),
                    2 => (random.within(Range::new(0, top.isqrt())) >> random.choose(&[0, 0, 8])).pow(2),
                    _ => 1 << random.choose(&[31, 32, 53, 63]),
                };
                near(if range.lo < 0 && random.one_in(2) { -magnitude } else { magnitude }, random)
            }
        };
        range.clamp(value)
    }
}
