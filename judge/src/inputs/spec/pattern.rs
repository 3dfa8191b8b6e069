//! Patterns for strings. They are regular expressions whose counts may depend on the input.

use super::expr::Expr;

/// A set of ASCII characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByteSet(pub u128);

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Class(ByteSet),
    /// A character outside ASCII.
    Literal(String),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    /// With no `max`, any number of times.
    Repeat {
        inner: Box<Pattern>,
        min: Expr,
        max: Option<Expr>,
    },
}

impl ByteSet {
    pub fn of(bytes: impl IntoIterator<Item = u8>) -> Self {
        Self(bytes.into_iter().filter(u8::is_ascii).fold(0, |set, byte| set | 1 << byte))
    }

    pub fn contains(self, byte: u8) -> bool {
        byte < 128 && self.0 >> byte & 1 == 1
    }

    pub fn bytes(self) -> Vec<u8> {
        (0..128).filter(|&byte| self.contains(byte)).collect()
    }

    pub fn count_in(self, text: &[u8]) -> i128 {
        text.iter().filter(|&&byte| self.contains(byte)).count() as i128
    }
}

impl Pattern {
    /// The letters of a pattern such as `[a-z]*`.
    pub fn alphabet(&self) -> Option<ByteSet> {
        match self {
            Self::Repeat { inner, min: Expr::Const(0), max: None } if let Self::Class(set) = **inner => Some(set),
            _ => None,
        }
    }

    /// Every character that a match may contain.
    pub fn letters(&self) -> ByteSet {
        match self {
            Self::Class(set) => *set,
            Self::Literal(_) => ByteSet::default(),
            Self::Sequence(parts) | Self::Choice(parts) => {
                ByteSet(parts.iter().fold(0, |set, it| set | it.letters().0))
            }
            Self::Repeat { inner, .. } => inner.letters(),
        }
    }

    pub fn is_ascii(&self) -> bool {
        match self {
            Self::Class(_) => true,
            Self::Literal(_) => false,
            Self::Sequence(parts) | Self::Choice(parts) => parts.iter().all(Self::is_ascii),
            Self::Repeat { inner, .. } => inner.is_ascii(),
        }
    }

    /// All the strings that match, if it has no counts and they are at most `limit`.
    pub fn words(&self, limit: usize) -> Option<Vec<Vec<u8>>> {
        let words = match self {
            Self::Class(set) => set.bytes().into_iter().map(|letter| vec![letter]).collect(),
            Self::Literal(text) => vec![text.clone().into_bytes()],
            Self::Choice(parts) => parts.iter().map(|part| part.words(limit)).collect::<Option<Vec<_>>>()?.concat(),
            Self::Sequence(parts) => parts.iter().try_fold(vec![Vec::new()], |starts, part| {
                let ends = part.words(limit / starts.len().max(1))?;
                Some(starts.iter().flat_map(|start| ends.iter().map(move |end| [&start[..], end].concat())).collect())
            })?,
            Self::Repeat { .. } => return None,
        };
        (words.len() <= limit).then_some(words)
    }

    pub fn counts(&self) -> Vec<&Expr> {
        match self {
            Self::Class(_) | Self::Literal(_) => Vec::new(),
            Self::Sequence(parts) | Self::Choice(parts) => parts.iter().flat_map(Self::counts).collect(),
            Self::Repeat { inner, min, max } => inner.counts().into_iter().chain([min]).chain(max).collect(),
        }
    }

    /// `count` gives the value of a count. `None` if the pattern is so ambiguous that matching would not be linear.
    pub fn matches(&self, text: &[u8], count: &mut dyn FnMut(&Expr) -> usize) -> Option<bool> {
        if let Some(set) = self.alphabet() {
            return Some(text.iter().all(|&byte| set.contains(byte)));
        }
        let mut matcher = Matcher { text, count, steps_left: 200 * text.len() + 100_000 };
        Some(matcher.ends(self, vec![0])?.last() == Some(&text.len()))
    }
}

struct Matcher<'a> {
    text: &'a [u8],
    count: &'a mut dyn FnMut(&Expr) -> usize,
    steps_left: usize,
}

impl Matcher<'_> {
    /// Where a match that begins at one of `starts` can end. Both lists are sorted.
    fn ends(&mut self, pattern: &Pattern, mut starts: Vec<usize>) -> Option<Vec<usize>> {
        self.steps_left = self.steps_left.checked_sub(starts.len() + 1)?;
        let text = self.text;
        match pattern {
            Pattern::Class(set) => starts.retain_mut(|at| {
                *at += 1;
                text.get(*at - 1).is_some_and(|&byte| set.contains(byte))
            }),
            Pattern::Literal(literal) => starts.retain_mut(|at| {
                *at += literal.len();
                text[*at - literal.len()..].starts_with(literal.as_bytes())
            }),
            Pattern::Sequence(parts) => return parts.iter().try_fold(starts, |starts, part| self.ends(part, starts)),
            Pattern::Choice(parts) => {
                let ends: Option<Vec<_>> = parts.iter().map(|part| self.ends(part, starts.clone())).collect();
                starts = ends?.concat();
                starts.sort_unstable();
                starts.dedup();
            }
            Pattern::Repeat { inner, min, max } => {
                let (min, max) = ((self.count)(min), max.as_ref().map_or(usize::MAX, |max| (self.count)(max)));
                return match **inner {
                    _ if min > max => Some(Vec::new()),
                    Pattern::Class(set) => self.repeat_class(set, min, max, &starts),
                    _ => self.repeat(inner, min, max, starts),
                };
            }
        }
        Some(starts)
    }

    fn repeat_class(&mut self, set: ByteSet, min: usize, max: usize, starts: &[usize]) -> Option<Vec<usize>> {
        let (mut ends, mut end, mut scanned): (Vec<usize>, usize, usize) = (Vec::new(), 0, 0);
        for &start in starts {
            end = end.max(start);
            let more =
                self.text[end..].iter().take(max - (end - start).min(max)).take_while(|&&it| set.contains(it)).count();
            (end, scanned) = (end + more, scanned + more);
            ends.extend(start.saturating_add(min).max(ends.last().map_or(0, |last| last + 1))..=end);
        }
        self.steps_left = self.steps_left.checked_sub(scanned)?;
        Some(ends)
    }

    fn repeat(&mut self, inner: &Pattern, min: usize, max: usize, mut front: Vec<usize>) -> Option<Vec<usize>> {
        // After one round for each byte, more rounds can only match nothing.
        for _ in 0..min.min(self.text.len() + 1) {
            if front.is_empty() {
                break;
            }
            front = self.ends(inner, front)?;
        }
        let mut reached: std::collections::BTreeSet<usize> = front.iter().copied().collect();
        for _ in min..max {
            front = self.ends(inner, front)?;
            front.retain(|&end| reached.insert(end));
            if front.is_empty() {
                break;
            }
        }
        Some(reached.into_iter().collect())
    }
}

impl ByteSet {
    /// The set as a pattern has it, such as `[a-z.#]`.
    pub fn class(self) -> String {
        let (mut text, mut rest) = (String::new(), self);
        for (range, written) in [(b'a'..=b'z', "a-z"), (b'A'..=b'Z', "A-Z"), (b'0'..=b'9', "0-9")] {
            let whole = Self::of(range).0;
            if rest.0 & whole == whole {
                text += written;
                rest.0 &= !whole;
            }
        }
        for byte in rest.bytes() {
            text.extend(b"\\]^-[".contains(&byte).then_some('\\'));
            text.push(byte.into());
        }
        format!("[{text}]")
    }
}

/// The pattern that matches only `word`.
pub fn literal(word: &str) -> String {
    let escaped = |character: char| character.is_ascii_punctuation().then_some('\\').into_iter().chain([character]);
    word.chars().flat_map(escaped).collect()
}
