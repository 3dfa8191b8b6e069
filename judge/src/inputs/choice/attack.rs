//! The names of the attacks. `inputs::attacks` builds them.

use std::fmt;

/// An input that is built against one kind of solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attack {
    ManyTests,
    OneTest,
    ThueMorse,
    /// Strings that collide under one hash, or under two at once.
    Collision(PolynomialHash, Option<PolynomialHash>),
    UnorderedMap,
    PythonDict,
    JavaMap,
    PairHash,
    /// Keys that share a bucket in a table with this many.
    Multiples(u64),
    Quicksort,
    OrganPipe,
    Zigzag,
    Cycle,
    Circle,
    UnionFind,
    Spfa,
    Dijkstra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PolynomialHash {
    pub base: u64,
    /// `None` for a hash that overflows, and so is taken modulo 2^64.
    pub modulus: Option<u64>,
}

/// The attacks that take no number.
pub const PLAIN_ATTACKS: [(&str, Attack); 15] = [
    ("many-tests", Attack::ManyTests),
    ("one-test", Attack::OneTest),
    ("thue-morse", Attack::ThueMorse),
    ("dijkstra", Attack::Dijkstra),
    ("spfa", Attack::Spfa),
    ("union-find", Attack::UnionFind),
    ("unordered-map", Attack::UnorderedMap),
    ("python-dict", Attack::PythonDict),
    ("quicksort", Attack::Quicksort),
    ("pair-hash", Attack::PairHash),
    ("organ-pipe", Attack::OrganPipe),
    ("zigzag", Attack::Zigzag),
    ("cycle", Attack::Cycle),
    ("circle", Attack::Circle),
    ("java-map", Attack::JavaMap),
];

impl Attack {
    /// `None` if the word names no attack. The error says how to write the numbers of one that it does name.
    pub fn parse(word: &str) -> Option<Result<Self, String>> {
        let mut parts = word.split(':');
        let name = parts.next()?;
        let numbers: Option<Vec<u64>> = parts.map(|part| part.parse().ok().filter(|&number| number >= 2)).collect();
        let hash = |numbers: &[u64]| PolynomialHash { base: numbers[0], modulus: numbers.get(1).copied() };
        let misspelt =
            |usage: &str| Err(format!("`{word}` needs numbers from 2 to 2^64 - 1, in digits; write {usage}"));
        Some(match (name, numbers.as_deref()) {
            ("hash", Some(numbers)) if (1..=4).contains(&numbers.len()) => {
                Ok(Self::Collision(hash(numbers), numbers.chunks(2).nth(1).map(hash)))
            }
            ("hash", _) => misspelt("`hash:BASE:MODULUS`, such as `hash:131:1000000007`"),
            ("multiples", Some(&[step])) => Ok(Self::Multiples(step)),
            ("multiples", _) => misspelt("`multiples:STEP`, such as `multiples:65536`"),
            _ => Ok(PLAIN_ATTACKS.iter().find(|(plain, _)| *plain == word)?.1),
        })
    }

    /// Whether it aims at a wrong answer, and so needs no large input.
    pub fn is_collision(self) -> bool {
        matches!(self, Self::ThueMorse | Self::Collision(..))
    }
}

/// The word that `Attack::parse` reads.
impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Collision(first, second) => {
                let hashes = [Some(first), second].into_iter().flatten();
                let mut numbers = hashes.flat_map(|hash| [Some(hash.base), hash.modulus]).flatten();
                f.write_str("hash")?;
                numbers.try_for_each(|number| write!(f, ":{number}"))
            }
            Self::Multiples(step) => write!(f, "multiples:{step}"),
            plain => f.write_str(PLAIN_ATTACKS.iter().find(|(_, own)| *own == plain).map_or("", |(name, _)| name)),
        }
    }
}
