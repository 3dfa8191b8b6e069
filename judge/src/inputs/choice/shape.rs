//! What a generated input should look like, where its constraints leave a choice.

use super::attack::{Attack, PLAIN_ATTACKS};
use super::flow::Flow;
use super::random::Random;
use super::traps::Traps;
use crate::inputs::range::Range;
use crate::model::nearest;

/// How far above its least value a size is in the shape `small`.
const SMALL: i128 = 7;

#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub size: Size,
    pub attack: Option<Attack>,
    pub style: Style,
    pub order: Option<Order>,
    pub backbone: Option<Backbone>,
    pub flow: Flow,
    /// Vertices keep the numbers, and edges the order, in which they were made.
    pub is_unshuffled: bool,
    pub traps: Traps,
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
    /// In the highest tenth of what is possible.
    NearLargest,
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
    /// Each value is one more than the last. A single value is the greatest, which leaves most room for the others.
    Consecutive,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Rising,
    Falling,
}

/// The spanning tree of a graph, or what the inside of a simple polygon looks like.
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

pub type Setter = fn(&mut Shape);

const WORDS: [(&str, Setter); 32] = [
    ("random", |_| {}),
    ("small", |shape| shape.size = Size::Within(SMALL)),
    ("large", |shape| shape.size = Size::Largest),
    ("min", |shape| shape.style = Style::Min),
    ("max", |shape| shape.style = Style::Max),
    ("extreme", |shape| shape.style = Style::Extreme),
    ("magnitudes", |shape| shape.style = Style::Magnitudes),
    ("equal", |shape| shape.style = Style::Equal),
    ("few", |shape| shape.style = Style::Few),
    ("alternating", |shape| shape.style = Style::Alternating),
    ("periodic", |shape| shape.style = Style::Periodic),
    ("palindrome", |shape| shape.style = Style::Palindrome),
    ("consecutive", |shape| shape.style = Style::Consecutive),
    ("sorted", |shape| shape.order = Some(Order::Rising)),
    ("reversed", |shape| shape.order = Some(Order::Falling)),
    ("path", |shape| shape.backbone = Some(Backbone::Path)),
    ("star", |shape| shape.backbone = Some(Backbone::Star)),
    ("caterpillar", |shape| shape.backbone = Some(Backbone::Caterpillar)),
    ("binary", |shape| shape.backbone = Some(Backbone::Binary)),
    ("grid", |shape| shape.backbone = Some(Backbone::Grid)),
    ("clique", |shape| shape.backbone = Some(Backbone::Clique)),
    ("grow", |shape| shape.flow = Flow::Grow),
    ("drain", |shape| shape.flow = Flow::Drain),
    ("churn", |shape| shape.flow = Flow::Churn),
    ("phases", |shape| shape.flow = Flow::Phases),
    ("single", |shape| shape.flow = Flow::Single),
    ("unshuffled", |shape| shape.is_unshuffled = true),
    ("comb", |shape| shape.backbone = Some(Backbone::Caterpillar)),
    ("spiral", |shape| shape.backbone = Some(Backbone::Path)),
    ("sliver", |shape| shape.traps.sliver = true),
    ("boundary", |shape| shape.traps.boundary = true),
    ("precision", |shape| shape.traps.precision = true),
];

impl Shape {
    /// Words such as `large sorted`. The error says what to write.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut shape = Self::default();
        for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
            if let Some(attack) = Attack::parse(word) {
                if let Some(earlier) = shape.attack.replace(attack?) {
                    return Err(format!("`{earlier}` and `{word}` are both attacks; give each a case of its own"));
                }
                continue;
            }
            let Some((_, set)) = WORDS.iter().find(|(name, _)| *name == word) else {
                let attacks = PLAIN_ATTACKS.map(|(name, _)| name);
                let names = [&WORDS.map(|(name, _)| name)[..], &attacks, &["hash", "multiples"]].concat();
                return Err(match nearest(word, &names) {
                    Some(near) => format!("`{word}` is not a shape; did you mean `{near}`?"),
                    None => format!("`{word}` is not a shape; the choices are {}", names.join(", ")),
                });
            };
            set(&mut shape);
        }
        Ok(shape)
    }

    /// The words that change one name's values or its structure, each with its effect. None of them changes a size,
    /// or is another name for a backbone.
    pub fn words_for_values() -> impl Iterator<Item = (&'static str, Setter)> {
        WORDS.into_iter().filter(|(word, _)| !matches!(*word, "random" | "small" | "large" | "comb" | "spiral"))
    }

    pub fn of_size(size: Size) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn small() -> Self {
        Self::of_size(Size::Within(SMALL))
    }
}

impl Backbone {
    /// The earlier vertex that `vertex` is joined to, in a tree of `count`.
    pub fn parent(self, vertex: usize, count: usize, random: &mut Random) -> usize {
        let (spine, width) = (count.div_ceil(2), count.isqrt());
        match self {
            Self::Random => random.below(vertex),
            Self::Caterpillar if vertex >= spine => random.below(spine),
            Self::Grid if vertex.is_multiple_of(width) => vertex - width,
            Self::Path | Self::Caterpillar | Self::Grid => vertex - 1,
            Self::Star | Self::Clique => 0,
            Self::Binary => (vertex - 1) / 2,
        }
    }
}

impl Size {
    pub fn pick(self, range: Range, random: &mut Random) -> i128 {
        match self {
            Self::Any => random.within(range),
            Self::Within(extra) => random.within(range.around(range.lo, extra)),
            Self::Above(extra) => range.clamp(range.lo + extra),
            Self::Largest => range.hi,
            Self::NearLargest => random.within(range.around(range.hi, (range.hi / 10).max(1))),
        }
    }
}

/// Where a value is in its array or string.
#[derive(Clone, Copy)]
pub struct Position {
    /// The first value has the index 0.
    pub index: usize,
    pub count: usize,
    /// All the values of an array have the same seed.
    pub seed: u64,
}

impl Position {
    /// A random value that is the same for this key throughout the array.
    pub fn repeatable(self, key: usize, range: Range) -> i128 {
        Random::keyed(self.seed, key as u64).within(range)
    }
}

impl Style {
    pub fn pick(self, range: Range, at: Position, random: &mut Random) -> i128 {
        let Range { lo, hi } = range;
        match self {
            Self::Uniform => random.within(range),
            Self::Min => lo,
            Self::Max => hi,
            Self::Extreme => range.clamp(random.choose(&[lo, lo, lo + 1, hi - 1, hi, hi])),
            Self::Equal => at.repeatable(0, range),
            Self::Few => at.repeatable(random.below(3), range),
            Self::Alternating => [lo, hi][at.index % 2],
            Self::Periodic => at.repeatable(at.index % (2 + at.seed as usize % 4), range),
            Self::Palindrome => at.repeatable(at.index.min(at.count - 1 - at.index), range),
            Self::Consecutive if at.count == 1 => hi,
            Self::Consecutive => range.clamp(range.clamp(0) + at.index as i128 % range.width().saturating_add(1)),
            Self::Magnitudes => {
                let bits = random.below(range.width().max(1).ilog2() as usize + 2);
                random.within(range.around(0, 1 << bits))
            }
        }
    }
}
