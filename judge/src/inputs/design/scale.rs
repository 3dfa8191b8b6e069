//! Smaller copies of a spec, whose bounds on sizes are divided by a power of two.

use crate::inputs::probe::{avoiding, bounds};
use crate::inputs::spec::Spec;
use std::borrow::Cow;
use std::fmt;

/// A bound below this, such as that on the number of bits or of dimensions, stays as it is beside larger ones.
const MIN_SCALED_BOUND: i128 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scale {
    halvings: u32,
}

impl Scale {
    pub const FULL: Self = Self { halvings: 0 };
    /// The scales that show how a running time grows, the smallest first.
    pub const SERIES: [Self; 5] =
        [Self { halvings: 4 }, Self { halvings: 3 }, Self { halvings: 2 }, Self { halvings: 1 }, Self::FULL];

    /// Smaller bounds go with higher powers in the running time, which a large reduction would hide.
    pub(super) fn reduced_for(spec: &Spec) -> Option<Self> {
        let halvings = match size_bounds(spec).iter().map(|&(_, limit)| limit).max()? {
            ..MIN_SCALED_BOUND => return None,
            MIN_SCALED_BOUND..1000 => 1,
            1000..20_000 => 2,
            _ => 3,
        };
        Some(Self { halvings })
    }

    pub fn divisor(self) -> u64 {
        1 << self.halvings
    }

    pub(super) fn of(self, size: i128) -> i128 {
        size >> self.halvings
    }

    pub fn applied_to(self, spec: &Spec) -> Cow<'_, Spec> {
        if self == Self::FULL {
            return Cow::Borrowed(spec);
        }
        let bounds = size_bounds(spec);
        let least_scaled = bounds.iter().map(|&(_, limit)| limit).max().unwrap_or(0).min(MIN_SCALED_BOUND);
        let scaled = bounds.into_iter().filter(|&(_, limit)| limit >= least_scaled);
        Cow::Owned(avoiding(spec, &Vec::from_iter(scaled.map(|(id, limit)| (id, limit - self.of(limit))))))
    }
}

/// The id and the limit of each constant upper bound on a size.
fn size_bounds(spec: &Spec) -> Vec<(usize, i128)> {
    let on_sizes = bounds(spec).filter(|bound| bound.limits_size(spec)).map(|bound| bound.constraint);
    on_sizes.filter_map(|constraint| Some((constraint.id, constraint.comparison()?.right.as_const()?))).collect()
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1/{} of full size", self.divisor())
    }
}
