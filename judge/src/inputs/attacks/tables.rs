//! Integers that collide in the hash tables of libstdc++, Python and Java, which all use an integer as its own hash.

use super::Random;
use crate::inputs::range::Range;

/// The numbers of buckets that a table of libstdc++ can have, from a thousand up, as measured with GCC 12.
const LIBSTDCXX_BUCKETS: [i128; 108] = [
    1031, 1109, 1193, 1289, 1381, 1493, 1613, 1741, 1879, 2029, 2179, 2357, 2549, 2753, 2971, 3209, 3469, 3739, 4027,
    4349, 4703, 5087, 5503, 5953, 6427, 6949, 7517, 8123, 8783, 9497, 10273, 11113, 12011, 12983, 14033, 15173, 16411,
    17749, 19183, 20753, 22447, 24281, 26267, 28411, 30727, 33223, 35933, 38873, 42043, 45481, 49201, 53201, 57557,
    62233, 67307, 72817, 78779, 85229, 92203, 99733, 107897, 116731, 126271, 136607, 147793, 159871, 172933, 187091,
    202409, 218971, 236897, 256279, 277261, 299951, 324503, 351061, 379787, 410857, 444487, 480881, 520241, 562841,
    608903, 658753, 712697, 771049, 834181, 902483, 976369, 1056323, 1142821, 1236397, 1337629, 1447153, 1565659,
    1693859, 1832561, 1982627, 2144977, 2320627, 2510653, 2716249, 2938679, 3179303, 3439651, 3721303, 4026031,
    4355707,
];
/// A table that starts empty passes through this number of buckets.
const UNRESERVED_BUCKETS: i128 = 1109;
/// Python's `dict` and `set` both have this many slots when they hold a third to a half as many keys. So they have for
/// a quarter of it, a sixteenth and so on.
const PYTHON_SLOTS: usize = 1 << 17;
/// How many random keys are tried for one whose search passes through most of the filled slots.
const MAX_TRIES: usize = 300;

#[derive(Clone, Copy)]
pub struct KeyRequest {
    pub count: usize,
    pub range: Range,
    pub are_distinct: bool,
}

/// How a solution uses `unordered_map` or `unordered_set`.
#[derive(Clone, Copy)]
pub enum LibstdcxxUse {
    Plain,
    /// It reserves this many times the number of keys.
    Reserved(i128),
    /// It follows the well-known advice of `reserve(1024)` and `max_load_factor(0.25)`.
    Sparse,
    /// Its keys are the sums of the array's prefixes.
    PrefixSums,
}

pub const LIBSTDCXX_USES: [LibstdcxxUse; 5] = {
    use LibstdcxxUse::*;
    [Plain, Reserved(1), Reserved(2), PrefixSums, Sparse]
};

#[derive(Clone, Copy, PartialEq)]
pub enum PythonUse {
    Dict,
    Set,
    /// PyPy's `dict` and `set` search in the same way.
    PyPy,
    /// The keys of a `dict` are the sums of the array's prefixes.
    PrefixSums,
}

pub const PYTHON_USES: [PythonUse; 4] = [PythonUse::Dict, PythonUse::Set, PythonUse::PrefixSums, PythonUse::PyPy];

/// A table has this many buckets while it holds more than `fewest` keys, and at most `most`.
#[derive(Clone, Copy)]
struct Stage {
    buckets: i128,
    fewest: i128,
    most: i128,
}

/// The number of buckets that libstdc++ gives for `reserve(wanted)`, unless that is several million.
pub fn libstdcxx_buckets(wanted: i128) -> Option<i128> {
    LIBSTDCXX_BUCKETS.into_iter().find(|&buckets| buckets >= wanted)
}

pub fn for_libstdcxx(usage: LibstdcxxUse, request: KeyRequest, random: &mut Random) -> Vec<i128> {
    let (reserved, buckets_per_key) = match usage {
        LibstdcxxUse::Plain => (UNRESERVED_BUCKETS, 1),
        LibstdcxxUse::Reserved(factor) => (factor * request.count as i128, 1),
        LibstdcxxUse::Sparse => (1024, 4),
        LibstdcxxUse::PrefixSums => {
            let range = Range::new(0, request.range.hi.saturating_mul(request.count as i128));
            let sums = KeyRequest { range, are_distinct: true, ..request };
            return differences(&for_libstdcxx(LibstdcxxUse::Plain, sums, random));
        }
    };
    let stage = |buckets: i128, fewest: i128| Stage { buckets, fewest, most: buckets / buckets_per_key };
    let first = stage(libstdcxx_buckets(reserved).unwrap_or(reserved), 0);
    let stages =
        std::iter::successors(Some(first), |last| Some(stage(libstdcxx_buckets(2 * last.buckets)?, last.most)));
    stages.max_by_key(|stage| stage.work(request)).unwrap_or(first).keys(request, random)
}

/// Java folds the upper half of a hash into the lower one, twice for a `long`. A full bucket becomes a tree, so these
/// keys cost only a logarithm.
pub fn for_java(request: KeyRequest, random: &mut Random) -> Vec<i128> {
    multiples(if request.range.hi >> 48 > 0 { (1 << 32) + 1 } else { (1 << 16) + 1 }, request, random)
}

/// A pair is often hashed as its first part times one of these, plus its second. Java's records and lists use the
/// first. The last makes the parts equal, which also defeats their exclusive or.
pub const PAIR_FACTORS: [i128; 3] = [31, 1, -1];

/// The first or the second parts of different pairs, which lie on as few lines `factor * first + second` as can be.
pub fn coordinates(factor: i128, is_second: bool, KeyRequest { count, range, .. }: KeyRequest) -> Vec<i128> {
    let (least, count) = (range.lo.max(0), count as i128);
    // The two parts have the same power of two here, although the greatest values that were drawn for them differ.
    let per_line = ((1 << (range.hi - least).max(1).ilog2()) / factor.abs()).clamp(1, count.max(1));
    let part = |number: i128| match (is_second, factor > 0) {
        (false, _) => number % per_line,
        (true, true) => (per_line - 1 - number % per_line) * factor + number / per_line,
        (true, false) => number % per_line + number / per_line,
    };
    (0..count).map(|number| least + part(number)).collect()
}

/// Keys for a table that always has `step` buckets.
pub fn multiples(step: i128, request: KeyRequest, random: &mut Random) -> Vec<i128> {
    Stage { buckets: step, fewest: 0, most: i128::MAX }.keys(request, random)
}

impl Stage {
    /// The least key of the first bucket, and how many keys of the range a bucket has. A negative key would wrap round, and get another bucket.
    fn colliding(self, range: Range) -> (i128, i128) {
        let first = (range.lo.max(1) + self.buckets - 1) / self.buckets * self.buckets;
        (first, ((range.hi - first) / self.buckets).max(1))
    }

    /// How many different keys are used. The other operations repeat them, if they may.
    fn different_keys(self, request: KeyRequest) -> i128 {
        let (count, (_, per_bucket)) = (request.count as i128, self.colliding(request.range));
        if request.are_distinct { count } else { per_bucket.min(count / 2).max(self.fewest + 1).min(self.most) }
    }

    /// About how many keys are passed in all searches together.
    fn work(self, request: KeyRequest) -> i128 {
        let (count, (_, per_bucket)) = (request.count as i128, self.colliding(request.range));
        let operations = if request.are_distinct { count.min(self.most) } else { count } - self.fewest;
        operations * per_bucket.min(self.different_keys(request)).min(self.most)
    }

    /// Fills one bucket, and then the next.
    fn keys(self, request: KeyRequest, random: &mut Random) -> Vec<i128> {
        let ((first, per_bucket), different) = (self.colliding(request.range), self.different_keys(request));
        let key = |number: i128| first + number % per_bucket * self.buckets + number / per_bucket;
        let repeated = Range::new(0, per_bucket.min(different) - 1);
        (0..request.count as i128)
            .map(|number| key(if number < different { number } else { random.within(repeated) }))
            .collect()
    }
}

/// The slots that Python looks at for a key, in order.
fn probes(usage: PythonUse, key: i128, slots: usize) -> impl Iterator<Item = usize> {
    let mask = slots - 1;
    let jumps = std::iter::successors(Some((key as usize & mask, key as u64)), move |&(slot, perturbation)| {
        let added = if usage == PythonUse::PyPy { perturbation } else { perturbation >> 5 };
        Some(((slot * 5 + 1 + (added as usize & mask)) & mask, perturbation >> 5))
    });
    // A set also looks at the nine slots after each jump.
    jumps.flat_map(move |(slot, _)| slot..=if usage == PythonUse::Set && slot + 9 <= mask { slot + 9 } else { slot })
}

/// Fills the slots that the search for one key passes, each with a key that belongs there, and then repeats that key.
/// `None` if there are too few keys to fill a table.
pub fn for_python(usage: PythonUse, request: KeyRequest, random: &mut Random) -> Option<Vec<i128>> {
    let KeyRequest { count, range, are_distinct } = request;
    let least = range.lo.max(1);
    let mut sizes = std::iter::successors(Some(PYTHON_SLOTS), |slots| Some(slots / 4)).take_while(|&slots| slots >= 32);
    let fits = |&slots: &usize| slots / 2 <= count * 2 / 3 && (slots as i128) < range.hi - least;
    let slots = sizes.find(fits)?;
    let key_for = |slot: usize| least + (slot as i128 - least).rem_euclid(slots as i128);
    let target = least + slots as i128;

    let mut is_filled = vec![false; slots];
    let empty = probes(usage, target, slots).filter(|&slot| !std::mem::replace(&mut is_filled[slot], true));
    let mut keys: Vec<i128> = empty.take(slots / 2).map(key_for).collect();
    keys.sort_unstable();
    if are_distinct {
        let mut used = std::collections::HashSet::<i128>::from_iter(keys.iter().copied());
        // After its first few jumps, every search follows the same cycle of slots.
        let joins_the_chain = |&key: &i128| probes(usage, key, slots).take(8).all(|slot| is_filled[slot]);
        let mut unused = range.lo..;
        while keys.len() < count {
            let mut candidates = (0..MAX_TRIES).map(|_| random.within(Range::new(target, range.hi)));
            let joining = candidates.find(|key| joins_the_chain(key) && used.insert(*key));
            keys.extend(joining.or_else(|| unused.find(|key| used.insert(*key))));
        }
    }
    keys.resize(count, target);
    Some(if usage == PythonUse::PrefixSums { differences(&keys) } else { keys })
}

/// The values whose prefixes have these sums.
fn differences(sums: &[i128]) -> Vec<i128> {
    sums.iter().zip([&0].into_iter().chain(sums)).map(|(sum, previous)| sum - previous).collect()
}
