//! The kinds of input that a search draws from a spec. Uniform inputs alone miss most bugs at a bound or a special value.

use super::generate::{GenerateError, Random, Shape, Size, Spread, Style, generate_with};
use super::hints::Hints;
use super::probe::bounds;
use super::spec::Spec;
use super::validate::validate;

/// The most values in one input.
const MAX_VALUES: usize = 3_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mix {
    /// So few inputs are of this kind that a search, which skips repeats, tries nearly all of the smallest.
    Tiny,
    Small,
    AnyValues,
    AtBounds,
    /// A small input that reaches one bound.
    OneBound,
    Medium,
    Large,
    /// One size is at its bound, and the others are small.
    OneLarge,
    FullSize,
}

impl Mix {
    pub const ALL: [Self; 9] = [
        Self::Tiny,
        Self::Small,
        Self::AnyValues,
        Self::AtBounds,
        Self::OneBound,
        Self::Medium,
        Self::Large,
        Self::OneLarge,
        Self::FullSize,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tiny => "tiny",
            Self::Small => "small",
            Self::AnyValues => "small, with any values",
            Self::AtBounds => "values at their bounds",
            Self::OneBound => "at one bound",
            Self::Medium => "medium",
            Self::Large => "large",
            Self::OneLarge => "one size at its bound",
            Self::FullSize => "full size",
        }
    }

    pub fn is_large(self) -> bool {
        matches!(self, Self::Large | Self::OneLarge | Self::FullSize)
    }

    pub fn input(self, spec: &Spec, hints: &Hints, seed: u64) -> Result<Vec<u8>, GenerateError> {
        let mut random = Random::keyed(seed, self as u64);
        let (mut near, mut extra) = (|all: &[i128]| Spread::Near(random.choose(all)), Random::keyed(!seed, 0));
        let mut within = |all: &[i128]| Size::Within(extra.choose(all));
        let (size, spread) = match self {
            Self::Tiny => (within(&[1, 2, 3, 4]), near(&[1, 2, 3, 4])),
            Self::Small => (within(&[3, 5, 7, 9]), near(&[3, 6, 10, 20, 100])),
            Self::AnyValues | Self::OneBound | Self::OneLarge => (within(&[1, 3, 7]), Spread::Anywhere),
            Self::AtBounds => (within(&[0, 2, 4, 12]), Spread::AtBounds),
            Self::Medium => (within(&[15, 30, 100]), near(&[2, 10, 100, 1000])),
            Self::Large => (within(&[300, 1000, 3000]), Spread::AtBounds),
            Self::FullSize => (Size::Largest, Spread::AtBounds),
        };
        let is_anywhere = matches!(self, Self::Medium | Self::Large | Self::FullSize) && random.one_in(2);
        let spread = if is_anywhere { Spread::Anywhere } else { spread };
        let shape = Shape { is_mixed: true, spread, max_values: Some(MAX_VALUES), ..Shape::of_size(size) };
        let own_seed = random.bits();
        if !matches!(self, Self::OneBound | Self::OneLarge) {
            return generate_with(spec, shape, own_seed, hints);
        }
        let fitting: Vec<_> = bounds(spec).filter(|it| it.limits_size(spec) == (self == Self::OneLarge)).collect();
        let bound = fitting.get(random.below(fitting.len())).ok_or(GenerateError::NotFound("a bound".into()))?;
        generate_with(&bound.reached(spec), shape, own_seed, hints)
    }
}

/// An input that every problem's data should have.
pub struct Boundary {
    pub name: String,
    pub is_large: bool,
    /// It reaches a bound that the data does not.
    pub is_missing: bool,
    spec: Spec,
    shape: Shape,
}

impl Boundary {
    /// All values at their bounds, then each bound alone, then inputs of full size.
    pub fn all(spec: &Spec, data: &[&[u8]]) -> Vec<Self> {
        let closest: Vec<_> = data.iter().filter_map(|input| validate(spec, input).ok()).collect();
        let of = |name: &str, spec, shape: Shape| Self {
            name: name.into(),
            is_large: shape.size == Size::Largest,
            is_missing: false,
            spec,
            shape: Shape { max_values: Some(MAX_VALUES), ..shape },
        };
        let styles = [(Style::Min, "the least"), (Style::Max, "the greatest"), (Style::Extreme, "extreme")];
        let sizes = [(0, "smallest size"), (3, "small"), (12, "medium")];
        let mut all = Vec::new();
        for (extra, size) in sizes {
            all.extend(styles.map(|(style, values)| {
                let shape = Shape { style, ..Shape::of_size(Size::Above(extra)) };
                of(&format!("{size}, {values} values"), spec.clone(), shape)
            }));
        }
        all.extend(bounds(spec).map(|bound| Self {
            is_large: bound.limits_size(spec),
            is_missing: !closest.iter().any(|it| bound.is_reached_in(it)),
            ..of(&format!("reaches `{}`", bound.text()), bound.reached(spec), Shape::small())
        }));
        let shapes =
            ["random", "max", "min", "sorted path unshuffled", "reversed star", "few", "extreme", "magnitudes"];
        let full_size = shapes.map(|words| {
            let shape = Shape { size: Size::Largest, ..Shape::parse(words).expect("these are shapes") };
            of(&format!("full size, {words}"), spec.clone(), shape)
        });
        let consecutive = Shape { style: Style::Consecutive, ..Shape::of_size(Size::Largest) };
        let consecutive = of("full size, consecutive", spec.clone(), consecutive);
        let (large, small): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.is_large);
        small.into_iter().chain(full_size).chain([consecutive]).chain(large).collect()
    }

    pub fn input(&self, seed: u64) -> Option<Vec<u8>> {
        generate_with(&self.spec, self.shape, seed, &Hints::default()).ok()
    }
}
