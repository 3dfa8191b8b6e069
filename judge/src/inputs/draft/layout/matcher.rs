//! The parts of a layout, and a quick test of them on the words of the cases.

use std::ops::Range;

/// A value of the layout. Slots are numbered in the order of the input.
pub type Slot = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Count {
    /// A value plus an offset.
    Of(Slot, i128),
    Twice(Slot),
    PowerOfTwo(Slot),
    Product(Slot, Slot),
    /// Values, each times a factor, plus a constant. Only a statement gives such a count.
    Linear(Vec<(Slot, i128)>, i128),
    Fixed(usize),
    Open,
    Until(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The leading text, in an `either`.
    pub lead: Option<String>,
    pub values: Range<Slot>,
    /// The count of an array at the end of the line. Its slot follows those of the values.
    pub array: Option<Count>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Line(Row),
    Repeat(Count, Vec<Part>),
    Either(Vec<Row>),
}

/// The lines of a case, as words.
pub struct Words<'a> {
    pub lines: Vec<Vec<&'a [u8]>>,
    /// Empty lines at the end may be missing.
    pub is_loose: bool,
}

/// What the words of one slot look like.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seen {
    pub integer: bool,
    /// The fewest and the most decimal places, if any word has a point.
    pub places: Option<[usize; 2]>,
    /// Digits that are no number: with a leading zero, or too many.
    pub digits: bool,
    pub text: bool,
}

/// A position in one case.
#[derive(Clone)]
pub struct Place<'a> {
    pub words: &'a Words<'a>,
    pub line: usize,
    /// The last value of each slot, if that is an integer.
    pub values: Vec<Option<i128>>,
}

/// Applies parts of a layout, and records what it sees.
#[derive(Default)]
pub struct Matcher {
    pub seen: Vec<Seen>,
    /// How many runs had a length that the input does not give.
    pub open_runs: usize,
    /// The words read, by any number of calls.
    pub work: usize,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a [u8], is_loose: bool) -> Self {
        let lines = (if is_loose { text.trim_ascii_end() } else { text }).split_inclusive(|&byte| byte == b'\n');
        let words = |line: &'a [u8]| line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
        Self { lines: lines.map(words).collect(), is_loose }
    }
}

pub fn integer(word: &[u8]) -> Option<i128> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let is_canonical = word == b"0" || (matches!(digits, [b'1'..=b'9', ..]) && digits.len() <= 20);
    str::from_utf8(word).ok().filter(|_| is_canonical)?.parse().ok()
}

impl Seen {
    fn add(&mut self, word: &[u8]) -> Option<i128> {
        let value = integer(word);
        let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
        let decimal = word.iter().position(|&byte| byte == b'.').map(|at| (&word[..at], &word[at + 1..]));
        let is_number = |&(whole, fraction): &(&[u8], &[u8])| {
            let is_signed = whole == b"-0" && fraction.iter().any(|&digit| digit != b'0');
            (integer(whole).is_some() || is_signed) && whole.len() < 19 && is_digits(fraction) && fraction.len() <= 18
        };
        match decimal.filter(is_number) {
            _ if value.is_some() => self.integer = true,
            Some((_, fraction)) => {
                let [least, most] = self.places.unwrap_or([fraction.len(); 2]);
                self.places = Some([least.min(fraction.len()), most.max(fraction.len())]);
            }
            None if is_digits(word.strip_prefix(b"-").unwrap_or(word)) => self.digits = true,
            None => self.text = true,
        }
        value
    }

    pub fn is_mixed(self) -> bool {
        self.text && (self.integer || self.places.is_some())
    }
}

impl Row {
    pub fn end(&self) -> Slot {
        self.values.end + usize::from(self.array.is_some())
    }
}

impl Part {
    pub fn rows(&self) -> Vec<&Row> {
        match self {
            Self::Line(row) => vec![row],
            Self::Either(rows) => rows.iter().collect(),
            Self::Repeat(_, body) => body.iter().flat_map(Self::rows).collect(),
        }
    }

    pub fn counts(&self) -> Vec<&Count> {
        match self {
            Self::Repeat(count, body) => [count].into_iter().chain(body.iter().flat_map(Self::counts)).collect(),
            _ => self.rows().into_iter().flat_map(|row| &row.array).collect(),
        }
    }
}

impl Count {
    pub fn uses(&self, slot: Slot) -> bool {
        match *self {
            Self::Of(own, _) | Self::Twice(own) | Self::PowerOfTwo(own) => own == slot,
            Self::Product(a, b) => a == slot || b == slot,
            Self::Linear(ref terms, _) => terms.iter().any(|(own, _)| *own == slot),
            _ => false,
        }
    }

    /// `None` if the input does not give it.
    pub fn value(&self, values: &[Option<i128>]) -> Option<usize> {
        let value = |slot: Slot| *values.get(slot)?;
        let count = match *self {
            Self::Of(slot, offset) => value(slot)? + offset,
            Self::Twice(slot) => 2 * value(slot)?,
            Self::PowerOfTwo(slot) => 2i128.checked_pow(value(slot)?.try_into().ok()?)?,
            Self::Product(a, b) => value(a)?.checked_mul(value(b)?)?,
            Self::Linear(ref terms, constant) => {
                terms.iter().try_fold(constant, |sum, (slot, factor)| Some(sum + value(*slot)? * factor))?
            }
            Self::Fixed(count) => return Some(count),
            Self::Open | Self::Until(_) => return None,
        };
        count.try_into().ok()
    }
}

impl<'a> Place<'a> {
    pub fn rest(&self) -> &'a [Vec<&'a [u8]>] {
        &self.words.lines[self.line..]
    }
}

impl Matcher {
    /// Whether the parts match a whole case.
    pub fn fits(&mut self, parts: &[Part], words: &Words) -> bool {
        let mut place = Place { words, line: 0, values: Vec::new() };
        self.parts(parts, &mut place).is_some() && place.rest().is_empty()
    }

    /// `None` unless the parts match at `place`, which then is after them.
    pub fn parts(&mut self, parts: &[Part], place: &mut Place) -> Option<()> {
        parts.iter().try_for_each(|part| match part {
            Part::Line(row) => self.row(row, place),
            Part::Either(rows) => {
                let first = *place.rest().first()?.first()?;
                self.row(rows.iter().find(|row| row.lead.as_ref().is_some_and(|lead| lead.as_bytes() == first))?, place)
            }
            Part::Repeat(count @ (Count::Open | Count::Until(_)), body) => {
                let is_over = |place: &Place| match (count, place.rest().first()) {
                    (Count::Until(end), Some(line)) => line.iter().copied().eq(end.split(' ').map(str::as_bytes)),
                    (_, line) => line.is_none(),
                };
                while !is_over(place) {
                    let before = place.line;
                    self.parts(body, place).filter(|()| place.line > before)?;
                }
                self.open_runs += usize::from(*count == Count::Open);
                if *count != Count::Open {
                    place.line += place.rest().first().map(|_| 1)?;
                }
                Some(())
            }
            Part::Repeat(count, body) => {
                let count = count.value(&place.values).filter(|&count| count <= place.rest().len() + 8)?;
                (0..count).try_for_each(|_| self.parts(body, place))
            }
        })
    }

    fn row(&mut self, row: &Row, place: &mut Place) -> Option<()> {
        let line = place.rest().first().map(Vec::as_slice).or(place.words.is_loose.then_some(&[]))?;
        let (values, array) = line.get(usize::from(row.lead.is_some())..)?.split_at_checked(row.values.len())?;
        self.work += 1;
        if row.array.is_none() && !array.is_empty() {
            return None;
        }
        self.seen.resize(self.seen.len().max(row.end()), Seen::default());
        place.values.resize(place.values.len().max(row.end()), None);
        for (slot, word) in row.values.clone().zip(values) {
            place.values[slot] = self.seen[slot].add(word);
        }
        match &row.array {
            Some(Count::Open) => self.open_runs += 1,
            Some(count) if count.value(&place.values) != Some(array.len()) => return None,
            _ => {}
        }
        array.iter().for_each(|word| _ = self.seen[row.values.end].add(word));
        self.work += line.len();
        place.line = place.words.lines.len().min(place.line + 1);
        Some(())
    }
}
