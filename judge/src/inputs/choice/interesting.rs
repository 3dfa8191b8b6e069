//! The values at which programs tend to go wrong. New inputs and edits of old ones both take them from here.

use super::random::Random;
use super::shape::{Position, Style};
use crate::inputs::hints::Hints;
use crate::inputs::range::Range;
use crate::inputs::spec::MAX_VALUE;

/// The kind of values that one name gets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Styled(Style),
    NearZero,
    /// Powers, squares, the edges of machine integers, and their neighbours.
    Special,
    /// At or next to another value of the input.
    Copied,
    /// At or next to a sum, a product, a half or the negative of other values of the input.
    Derived,
    /// At or next to a constant in a solution's source.
    Hinted,
    /// Close together, at a bound or anywhere.
    Clustered,
    /// One value, with a few others.
    Skewed,
    Runs,
    /// Products of small primes.
    Smooth,
}

/// Where in their ranges the values of an input are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    Anywhere,
    /// At most this far from the value that is nearest to zero.
    Near(i128),
    AtBounds,
}

/// What a theme can take its values from.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub hints: &'a Hints,
    /// Other values of the input.
    pub numbers: &'a [i128],
}

impl Spread {
    /// A random theme. One that is listed twice is twice as likely.
    pub fn theme(self, random: &mut Random) -> Theme {
        use {Style::*, Theme::*};
        let [uniform, min, max, extreme] = [Uniform, Min, Max, Extreme].map(Styled);
        let regular = [Min, Max, Equal, Alternating, Periodic, Palindrome, Consecutive].map(Styled);
        let themes: &[Theme] = match self {
            Self::AtBounds => &[min, min, max, max, max, extreme, extreme, Clustered, uniform],
            Self::Near(_) if !random.one_in(3) => &[uniform],
            _ if random.one_in(4) => &[&regular[..], &[Runs, Smooth]].concat(),
            _ if random.one_in(2) => {
                &[Special, Copied, Copied, Derived, Hinted, Hinted, Clustered, Skewed, Styled(Few), extreme]
            }
            _ => &[uniform, uniform, uniform, NearZero, Styled(Magnitudes), Styled(Magnitudes)],
        };
        random.choose(themes)
    }
}

impl Theme {
    /// A value in `range`. It is uniform if the theme has none there.
    pub fn pick(self, range: Range, at: Position, known: Known, random: &mut Random) -> i128 {
        let beside = |value: Option<i128>, random: &mut Random| match value.filter(|&value| range.contains(value)) {
            Some(value) => range.clamp(value + random.choose(&[-1, 0, 0, 1])),
            None => random.within(range),
        };
        match self {
            Self::Styled(style) => style.pick(range, at, random),
            Self::NearZero => random.within(range.around(0, 1 + i128::from(at.seed % 9))),
            Self::Special => beside(Some(range.clamp(special(range, random))), random),
            Self::Copied => beside(random.pick(known.numbers).copied(), random),
            Self::Derived => beside(derived(known.numbers, random), random),
            Self::Hinted => beside(random.pick(known.hints.numbers_in(range)).copied(), random),
            Self::Clustered => {
                let center = [range.hi, range.hi, range.lo, at.repeatable(0, range)][at.seed as usize % 4];
                random.within(range.around(center, [4, 32, 256][at.seed as usize / 4 % 3]))
            }
            Self::Skewed if random.one_in(3 << (at.seed % 3)) => random.within(range),
            Self::Skewed => at.repeatable(0, range),
            Self::Runs => {
                let run_length = 2 + at.seed as usize % (at.count / 2).max(1);
                at.repeatable(at.index / run_length, range)
            }
            Self::Smooth => range.clamp(smooth(range.abs().hi >> random.below(4), random)),
        }
    }
}

fn special(range: Range, random: &mut Random) -> i128 {
    let largest = range.abs().hi.max(1);
    let magnitude = match random.below(4) {
        0 => 1 << random.below(largest.ilog2() as usize + 1),
        1 => 10i128.pow(random.below(largest.ilog10() as usize + 1) as u32),
        2 => (random.within(Range::new(0, largest.isqrt())) >> random.choose(&[0, 0, 8])).pow(2),
        _ => 1 << random.choose(&[31, 32, 53, 63]),
    };
    if range.lo < 0 && random.one_in(2) { -magnitude } else { magnitude }
}

fn derived(numbers: &[i128], random: &mut Random) -> Option<i128> {
    let sum = |part: &[i128]| part.iter().try_fold(0, |sum: i128, &number| sum.checked_add(number));
    let first = *random.pick(numbers)?;
    let value = match random.below(5) {
        0 => sum(numbers),
        1 | 2 => sum(&numbers[random.span(numbers.len())]),
        3 => first.checked_mul(random.choose(numbers)),
        _ => Some(random.choose(&[-first, 2 * first, first / 2])),
    };
    value.filter(|&value| (-MAX_VALUE..=MAX_VALUE).contains(&value))
}

/// A product of small primes that is close to `limit`.
fn smooth(limit: i128, random: &mut Random) -> i128 {
    let primes = &[2, 3, 5, 7, 11][..=random.below(5)];
    let multiple = |product: &i128| product.checked_mul(random.choose(primes)).filter(|&next| next <= limit);
    std::iter::successors(Some(1), multiple).last().unwrap_or(1)
}

/// Makes one small change to a string, most often at one of its ends. `letters` is its sorted alphabet.
pub fn edit_text(text: &mut Vec<u8>, letters: &[u8], random: &mut Random) {
    // These are the ends of each range of letters, such as `0`, `9`, `A` and `Z`.
    let ranges = letters.chunk_by(|letter, next| letter + 1 == *next);
    let outermost: Vec<u8> = ranges.flat_map(|range| [range[0], range[range.len() - 1]]).collect();
    let source = random.choose(&[&text[..], letters, &outermost]);
    let Some(&letter) = random.pick(source) else { return };
    let Some(last) = text.len().checked_sub(1) else { return text.push(letter) };
    let anywhere = random.below(text.len());
    let at = random.choose(&[0, last, anywhere, anywhere, anywhere]);
    match random.below(16) {
        0 => text.insert(at, text[at]),
        1 => _ = text.remove(at),
        2 => text.truncate(anywhere + 1),
        3 => _ = text.drain(..anywhere),
        4 => text.reverse(),
        5 => text.rotate_left(anywhere),
        6..10 => text.insert(at + random.below(2), letter),
        _ => text[at] = letter,
    }
}
