//! The kinds of input that a search draws from a spec. Uniform inputs alone miss most bugs at a bound or a special value.

use super::choice::{Random, Shape, Size, Spread, Style, Varied};
use super::generate::{GenerateError, generate, generate_with};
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
    /// A small input whose values are all far from both zero and a large bound, so that slow programs answer it.
    Moderate,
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
    pub const ALL: [Self; 10] = [
        Self::Tiny,
        Self::Small,
        Self::Moderate,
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
            Self::Moderate => "small, with moderate values",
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

    /// The choices for how far sizes are above their least, and for the spread of all other values.
    fn choices(self) -> (&'static [i128], &'static [Spread]) {
        use Spread::{Anywhere, AtBounds, Near};
        match self {
            Self::Tiny => (&[1, 2, 3, 4], &[Near(1), Near(2), Near(3), Near(4)]),
            Self::Small => (&[3, 5, 7, 9], &[Near(3), Near(6), Near(10), Near(20), Near(100)]),
            Self::Moderate => (&[1, 3, 7], &[Near(50), Near(300), Near(1000), Near(5000), Near(100_000)]),
            Self::AnyValues | Self::OneBound => (&[1, 3, 7], &[Anywhere]),
            // With the most tests, one such input has as many small cases as a whole search.
            Self::OneLarge => (&[1, 3, 7], &[Anywhere, Anywhere, Near(5), Near(50)]),
            Self::AtBounds => (&[0, 2, 4, 12], &[AtBounds]),
            Self::Medium => (&[15, 30, 100], &[Near(2), Near(10), Near(100), Near(1000), Anywhere, Anywhere, Anywhere]),
            Self::Large => (&[300, 1000, 3000], &[AtBounds, Anywhere]),
            Self::FullSize => (&[], &[AtBounds, Anywhere]),
        }
    }

    /// A `FullSize` input is near the largest size, or there is an error.
    pub fn input(self, spec: &Spec, hints: &Hints, seed: u64) -> Result<Vec<u8>, GenerateError> {
        let (mut random, (extras, spreads)) = (Random::keyed(seed, self as u64), self.choices());
        let size = random.pick(extras).map_or(Size::Largest, |&extra| Size::Within(extra));
        let mut chooser = Varied::new(random.choose(spreads), hints);
        if !matches!(self, Self::OneBound | Self::OneLarge) {
            return generate_with(spec, limited(Shape::of_size(size)), random.bits(), &mut chooser);
        }
        let fitting = Vec::from_iter(bounds(spec).filter(|bound| bound.limits_size(spec) == (self == Self::OneLarge)));
        let bound = random.pick(&fitting).ok_or(GenerateError::NotFound("a bound".into()))?;
        generate_with(&bound.reached(spec), limited(Shape::of_size(size)), random.bits(), &mut chooser)
    }
}

fn limited(shape: Shape) -> Shape {
    Shape { max_values: Some(MAX_VALUES), ..shape }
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
            shape: limited(shape),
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
            is_missing: !closest.iter().any(|closest| bound.is_reached_in(closest)),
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
        let (large, small): (Vec<_>, Vec<_>) = all.into_iter().partition(|boundary| boundary.is_large);
        small.into_iter().chain(full_size).chain([consecutive]).chain(large).collect()
    }

    pub fn input(&self, seed: u64) -> Option<Vec<u8>> {
        generate(&self.spec, self.shape, seed).ok()
    }
}
