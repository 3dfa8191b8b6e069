//! Random edits of an input, aimed at what tests often lack: ties, extreme values, repeats and values near a boundary.
//! Most edits keep counts consistent. Unless the guide is exact, a validator decides whether the result is valid.

use super::guide::{Guide, Reading};
use super::lists::WAYS_TO_REMOVE;
use super::numbers::Number;
use crate::inputs::choice::{Known, Position, Random, Spread, Theme, edit_text};
use crate::inputs::hints::Hints;
use crate::inputs::range::Range;
use crate::inputs::spec::{ByteSet, Kind, MAX_VALUE, VarId};

/// How many edits are tried for one that changes the input and that the guide allows.
const TRIES: usize = 8;
/// A list is not made longer than this.
const MAX_LIST_BYTES: usize = 4 << 20;

/// `input` after one to three edits.
pub fn vary(input: &[u8], guide: &Guide, hints: &Hints, random: &mut Random) -> Vec<u8> {
    let mut text = input.to_vec();
    for _ in 0..random.choose(&[1, 1, 1, 1, 2, 3]) {
        // The first reading is the likeliest to be right.
        let readings = if random.one_in(4) { 1 + random.below(guide.most_readings()) } else { 1 };
        let edited = guide.readings(&text).take(readings).last().and_then(|input| {
            let mut editor = Editor { input: &input, bytes: text.len(), hints, random };
            (0..TRIES).find_map(|_| editor.edit().filter(|edited| *edited != text && guide.allows(edited)))
        });
        text = edited.unwrap_or(text);
    }
    text
}

struct Editor<'a> {
    input: &'a Reading<'a>,
    bytes: usize,
    hints: &'a Hints,
    random: &'a mut Random,
}

impl Editor<'_> {
    fn edit(&mut self) -> Option<Vec<u8>> {
        match self.random.below(14) {
            0..4 => self.change_number(),
            4 | 5 => self.change_group(),
            6..10 => self.change_text(),
            10 => self.swap_values(),
            _ => self.reshape_list(),
        }
    }

    /// A random variable of those that fit. Choosing a name before a row keeps a long array from taking every edit.
    fn var_where(&mut self, fits: impl Fn(VarId) -> bool) -> Option<VarId> {
        let has_value = |var: VarId| self.input.values.column(var).next().is_some();
        self.random.pick(&Vec::from_iter(self.input.vars().filter(|&var| has_value(var) && fits(var)))).copied()
    }

    /// The numbers of a random name. Only `reshape_list` can change a count and keep the layout.
    fn some_numbers(&mut self) -> Option<Vec<Number>> {
        let spec = self.input.spec;
        let is_count = |var: VarId| spec.scopes.iter().any(|scope| scope.count.mentions(var));
        let var = self.var_where(|var| spec.vars[var].kind.source().is_none() && !is_count(var))?;
        Some(self.input.numbers(var))
    }

    /// Changes one number, or every number that is equal to it.
    fn change_number(&mut self) -> Option<Vec<u8>> {
        let numbers = self.some_numbers()?;
        let number = self.random.pick(&numbers)?;
        let value = if self.random.one_in(5) {
            let step = self.random.within(Range::new(-10, 10));
            number.value + self.random.choose(&[-1, 1, step])
        } else {
            self.interesting_values(std::slice::from_ref(number))?[0]
        };
        let mut changed = vec![number.clone()];
        if self.random.one_in(4) {
            changed = self.input.all_numbers().into_iter().filter(|other| other.value == number.value).collect();
        }
        Some(self.input.with_numbers(&changed, |_| value))
    }

    fn change_group(&mut self) -> Option<Vec<u8>> {
        let groups = self.input.number_groups();
        let group = self.random.pick(&groups)?;
        let (Range { lo, hi }, mut new) = (hull(group), self.interesting_values(group)?.into_iter());
        let (way, first) = (self.random.below(8), new.as_slice()[0]);
        Some(self.input.with_numbers(group, |number| match way {
            0 => first,
            1 => number.value + first - hi,
            2 => lo + hi - number.value,
            _ => new.next().unwrap_or(first),
        }))
    }

    /// A new value for each of these numbers, all of one theme.
    fn interesting_values(&mut self, numbers: &[Number]) -> Option<Vec<i128>> {
        let theme = match self.random.below(4) {
            0 => Spread::AtBounds.theme(self.random),
            1 => self.random.choose(&[Theme::Copied, Theme::Derived]),
            _ => Spread::Anywhere.theme(self.random),
        };
        let range = self.range_for(numbers, theme);
        let other = self.var_where(|var| self.input.spec.vars[var].kind.source().is_none())?;
        let others = Vec::from_iter(self.input.numbers(other).iter().map(|number| number.value));
        let (known, seed) = (Known { hints: self.hints, numbers: &others }, self.random.bits());
        let at = |index| Position { index, count: numbers.len(), seed };
        Some((0..numbers.len()).map(|index| theme.pick(range, at(index), known, self.random)).collect())
    }

    /// The range for new values: that of the bounds, or the part of it around the old values.
    fn range_for(&mut self, numbers: &[Number], theme: Theme) -> Range {
        let (var, old) = (numbers[0].var, hull(numbers));
        let (kind, mut range) = (&self.input.spec.vars[var].kind, self.input.ranges[var]);
        let is_bounded = !self.input.spec.is_text(var) && range.width() < MAX_VALUE / 2;
        // A guessed bound may be too tight, so edits also reach to the usual limits of problems.
        if !is_bounded || !self.input.is_exact && !matches!(kind, Kind::Choice(_)) && self.random.one_in(2) {
            let limit = 10i128.pow(self.random.choose(&[1, 2, 3, 4, 5, 6, 9, 9, 9, 12, 18])) * kind.unit();
            let lo = if old.lo < 0 || self.random.one_in(8) { -limit } else { self.random.choose(&[0, 1, 1]) };
            range = Range::new(lo, limit);
        }
        if matches!(theme, Theme::Styled(_)) && self.random.one_in(3) {
            range = range.around(0, 2 * old.abs().hi + 1);
        }
        range
    }

    /// Edits a string, or replaces it with another or with a word of a solution's source.
    fn change_text(&mut self) -> Option<Vec<u8>> {
        let input = self.input;
        let (var, other) =
            (self.var_where(|var| input.spec.is_text(var))?, self.var_where(|var| input.spec.is_text(var))?);
        let [texts, others] = [var, other].map(|var| Vec::from_iter(input.texts(var)));
        let (row, old) = self.random.choose(&texts);
        let mut text = old.to_vec();
        match (self.random.below(6), self.random.pick(&self.hints.words)) {
            (0, Some(word)) => text.clone_from(word),
            (1, _) => text = self.random.choose(&others).1.to_vec(),
            _ => {
                let seen = || ByteSet::of(texts.iter().flat_map(|&(_, text)| text).copied()).bytes();
                edit_text(&mut text, &input.alphabet(var).unwrap_or_else(seen), self.random);
            }
        }
        Some(input.edited(|values| values.set_text(var, row, text)))
    }

    /// Exchanges two values of one name, or two that are in one row.
    fn swap_values(&mut self) -> Option<Vec<u8>> {
        let Reading { spec, values, .. } = self.input;
        let var = self.var_where(|var| matches!(spec.vars[var].kind, Kind::Number { .. } | Kind::Text { .. }))?;
        let (scope, kind) = (spec.vars[var].scope, &spec.vars[var].kind);
        let other = self.var_where(|other| spec.vars[other].scope == scope && spec.vars[other].kind == *kind)?;
        let rows = Vec::from_iter(values.column(var).map(|(row, _)| row));
        let row = self.random.choose(&rows);
        let other_row = if other == var { self.random.choose(&rows) } else { row };
        values.get(other, other_row)?;
        Some(self.input.edited(|values| values.swap(spec, (var, row), (other, other_row))))
    }

    /// Removes, repeats or reorders the items of a list.
    fn reshape_list(&mut self) -> Option<Vec<u8>> {
        let (input, random, lists) = (self.input, &mut *self.random, self.input.lists());
        // Early lists are more likely to be real.
        let last = random.below(lists.len());
        let list = random.pick(lists.get(..=last)?).filter(|list| list.length <= self.bytes)?;
        let (length, span) = (list.length, random.span(list.length));
        let items = if random.one_in(2) { span.start..span.start + 1 } else { span };
        if random.one_in(3) {
            let first = random.below(WAYS_TO_REMOVE);
            return (first..WAYS_TO_REMOVE).chain([0]).find_map(|way| input.without(list, items.clone(), way));
        }
        let mut order: Vec<usize> = (0..length).collect();
        let key = |&item: &usize| input.sort_key(list, item);
        match random.below(9) {
            0 => order.swap(items.start, random.below(length)),
            1 => random.shuffle(&mut order[items]),
            2 => order.reverse(),
            3 => order.sort_by_key(key),
            4 => order.sort_by_key(|item| std::cmp::Reverse(key(item))),
            5 => order[items].fill(random.below(length)),
            6 => order = items.collect(),
            7 => _ = order.splice(items.start..items.start, items),
            // Limits are usually 1, 2 or 5 times a power of ten.
            _ => {
                let longer = 10usize.pow(length.ilog10() + random.choose(&[1, 2])) / random.choose(&[1, 2, 5]);
                let most = MAX_LIST_BYTES / self.bytes.div_ceil(length);
                order = order.into_iter().cycle().take(longer.min(most).max(1)).collect();
            }
        }
        input.rearranged(list, &order)
    }
}

/// The range from the least of these numbers to the greatest.
fn hull(numbers: &[Number]) -> Range {
    numbers.iter().fold(Range::point(numbers[0].value), |range, number| range.hull(Range::point(number.value)))
}
