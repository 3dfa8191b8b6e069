//! Random edits of an input, aimed at cases that tests often lack: ties, extreme values, repeats and values near a
//! boundary. Most edits keep counts consistent. The validator decides whether the result is valid.

use super::generate::Random;
use super::hints::Hints;
use super::spec::{Kind, MAX_VALUE, Rule};
use super::structure::{Guide, Labels};
use super::tokens::{Number, Tokens};
use fastrand::Rng;

/// `input` after one to three edits.
pub fn vary(input: &[u8], guide: &Guide, hints: &Hints, random: &mut Random) -> Vec<u8> {
    let rng = &mut Rng::with_seed(random.bits());
    let mut text = input.to_vec();
    for _ in 0..[1, 1, 1, 1, 2, 3][rng.usize(..6)] {
        let tokens = Tokens::of(&text);
        let edits = [change_number, change_group, change_character, swap_words];
        let mut edit = || match rng.usize(..8) {
            at @ 0..4 => edits[at](&tokens, rng),
            4 | 5 => change_value(&text, guide, hints, rng),
            _ => reshape(&text, guide, rng),
        };
        if let Some(edited) = (0..8).find_map(|_| edit().filter(|it| *it != text && guide.allows(it))) {
            text = edited;
        }
    }
    text
}

/// Gives one value of a name, or all of them, a value that its bounds, the hints or another name suggest.
fn change_value(text: &[u8], guide: &Guide, hints: &Hints, rng: &mut Rng) -> Option<Vec<u8>> {
    let input = guide.parse(text).next()?;
    let (spec, mut values) = (&input.structure.spec, input.values.clone());
    let var = rng.choice(0..spec.vars.len())?;
    let (rows, range): (Vec<_>, _) = (input.values.column(var).collect(), input.structure.ranges[var]);
    let &(row, old) = rng.choice(&rows)?;
    if spec.is_text(var) {
        let patterns = spec.constraints.iter().filter_map(|it| match &it.rule {
            Rule::Matches(own, pattern) if *own == var => Some(pattern.letters().bytes()),
            _ => None,
        });
        let mut letters = patterns.min_by_key(Vec::len)?;
        if rng.bool() {
            // The ends of each range of letters, such as `0`, `9`, `A` and `Z`.
            let runs = letters.chunk_by(|a, b| a + 1 == *b);
            letters = runs.flat_map(|run| [run[0], run[run.len() - 1]]).collect();
        }
        let letter = rng.choice(letters)?;
        let mut text = values.text(var, row).to_vec();
        let last = text.len().checked_sub(1)?;
        let at = [0, last.min(1), last, rng.usize(..=last), rng.usize(..=last)][rng.usize(..5)];
        match (rng.u8(..6), rng.choice(&hints.words)) {
            (0, Some(word)) => text.clone_from(word),
            (1 | 2, _) => text.insert(at + usize::from(at == last && rng.bool()), letter),
            _ => text[at] = letter,
        }
        values.set_text(var, row, text);
    } else if matches!(spec.vars[var].kind, Kind::Number { .. }) && !spec.is_size(var) {
        let others: Vec<_> = input.values.column(rng.usize(..spec.vars.len())).map(|(_, value)| value).collect();
        let start = rng.choice(0..others.len())?;
        let part = &others[start..=rng.usize(start..others.len())];
        let value = match rng.u8(..7) {
            0 => range.lo,
            1 | 2 => range.hi,
            3 => *rng.choice(hints.numbers_in(range))?,
            4 => part.iter().try_fold(0i128, |sum, &it| sum.checked_add(it))?,
            5 => old.checked_mul(part[0])?,
            _ => part[0],
        };
        let value = range.clamp(Some(value).filter(|it| it.abs() < MAX_VALUE / 2)? + [0, 0, 0, -1, 1][rng.usize(..5)]);
        let is_for_all = rng.u8(..4) == 0;
        rows.iter().filter(|it| is_for_all || it.0 == row).for_each(|it| values.set(var, it.0, Some(value)));
    } else {
        return None;
    }
    Some(input.write(&values))
}

/// Removes, repeats or reorders the items of a list.
fn reshape(text: &[u8], guide: &Guide, rng: &mut Rng) -> Option<Vec<u8>> {
    // Early structures and early lists are more likely to be real.
    let input = guide.parse(text).take(if rng.u8(..3) == 0 { rng.usize(2..=4) } else { 1 }).last()?;
    let lists = input.lists();
    let bound = rng.choice(0..lists.len())?;
    let list = Some(&lists[rng.usize(..=bound)]).filter(|list| list.length <= text.len())?;
    let (length, start) = (list.length, rng.usize(..list.length));
    let items = start..if rng.bool() { start + 1 } else { rng.usize(start..length) + 1 };
    if rng.u8(..3) == 0 {
        return input.without(list, items, rng.choice(input.ways_to_relabel(list)).unwrap_or(Labels::Kept));
    }
    let mut order: Vec<usize> = (0..length).collect();
    let key = |&item: &usize| input.item(list, item);
    match rng.u8(..9) {
        0 => order.swap(start, rng.usize(..length)),
        1 => rng.shuffle(&mut order[items]),
        2 => order.reverse(),
        3 => order.sort_by_key(key),
        4 => order.sort_by_key(|item| std::cmp::Reverse(key(item))),
        5 => order[items].fill(rng.usize(..length)),
        6 => order = items.collect(),
        7 => drop(order.splice(start..start, items)),
        // Limits are usually 1, 2 or 5 times a power of ten.
        _ => {
            let longer = 10usize.pow(length.ilog10() + rng.u32(1..=2)) / [1, 2, 5][rng.usize(..3)];
            let max_items = (4 << 20) / text.len().div_ceil(length);
            order = order.into_iter().cycle().take(longer.min(max_items).max(1)).collect();
        }
    }
    input.rearranged(list, &order)
}

/// Changes one number, or every number equal to it.
fn change_number(tokens: &Tokens, rng: &mut Rng) -> Option<Vec<u8>> {
    // Choose a line first, so that a long array does not make header numbers unlikely to be chosen.
    let line = rng.choice(&tokens.lines)?;
    let number = rng.choice(&line.numbers)?;
    let all: Vec<&Number> = tokens.numbers().collect();
    let value = boundary_value(number.value, &all, rng);
    let together = rng.u8(..4) == 0;
    let changed: Vec<&Number> =
        all.into_iter().filter(|other| *other == number || (together && other.value == number.value)).collect();
    Some(tokens.with_values(&changed, |_| value))
}

/// Changes a whole line or column of numbers.
fn change_group(tokens: &Tokens, rng: &mut Rng) -> Option<Vec<u8>> {
    let group = rng.choice(tokens.number_groups())?;
    let (low, high) = (group.iter().map(|number| number.value).min()?, group.iter().map(|number| number.value).max()?);
    let (other, strategy) = (boundary_value(high, &group, rng), rng.u8(..6));
    Some(tokens.with_values(&group, |value| match strategy {
        0 => other,
        1 => [low, other][rng.usize(..2)],
        2 => rng.i128(low.min(other)..=low.max(other)),
        3 => low + rng.i128(0..3),
        4 => value + other - high,
        _ => low + high - value,
    }))
}

/// A value that is likely to be on some boundary.
fn boundary_value(value: i128, others: &[&Number], rng: &mut Rng) -> i128 {
    let other = others[rng.usize(..others.len())].value;
    match rng.u8(..10) {
        0 | 1 => value + [-1, 1][rng.usize(..2)],
        2 => rng.i128(0..=3),
        3 => other,
        4 => other + [-1, 1][rng.usize(..2)],
        5 => [-value, value * 2, value / 2][rng.usize(..3)],
        6 => rng.i128(0..=2 * value.abs()),
        7 => value + rng.i128(-10..=10),
        _ => 10i128.pow([1, 2, 3, 4, 5, 6, 9, 9, 12, 18][rng.usize(..10)]) - i128::from(rng.u8(..4) == 0),
    }
}

/// Replaces, doubles or drops one character of a word.
fn change_character(tokens: &Tokens, rng: &mut Rng) -> Option<Vec<u8>> {
    let visible: Vec<usize> = tokens.words().flat_map(Clone::clone).collect();
    let at = *rng.choice(&visible)?;
    let old = tokens.text[at];
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_lowercase(), byte.is_ascii_uppercase());
    let samples = (0..32).map(|_| tokens.text[visible[rng.usize(..visible.len())]]);
    let other = samples.filter(|&byte| byte != old).find(|&byte| class(byte) == class(old));
    let new = match rng.u8(..6) {
        0 => vec![],
        1 => vec![old, old],
        2 if old.is_ascii_lowercase() => vec![rng.u8(b'a'..=b'z')],
        2 if old.is_ascii_uppercase() => vec![rng.u8(b'A'..=b'Z')],
        _ => vec![other?],
    };
    Some(tokens.spliced(vec![(at..at + 1, new)]))
}

fn swap_words(tokens: &Tokens, rng: &mut Rng) -> Option<Vec<u8>> {
    let line = rng.choice(&tokens.lines)?;
    let other_line = if rng.bool() { line } else { rng.choice(&tokens.lines)? };
    let (a, b) = (rng.choice(&line.words)?.clone(), rng.choice(&other_line.words)?.clone());
    (a != b).then(|| tokens.spliced(vec![(a.clone(), tokens.text[b.clone()].to_vec()), (b, tokens.text[a].to_vec())]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::{prop_assert_eq, proptest};
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn edits_of_an_array_stay_valid_and_reach_the_extremes() {
        let read = |text: Vec<u8>| {
            let text = String::from_utf8(text).ok()?;
            let (count, array) = text.strip_suffix('\n')?.split_once('\n')?;
            let array: Vec<u32> = array.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
            (count.parse() == Ok(array.len())).then_some(array)
        };
        let (mut rng, guide) = (Random::keyed(1, 0), Guide::guessed(&[b"5\n3 14 15 9 26\n"]));
        let arrays: Vec<_> =
            (0..5000).filter_map(|_| read(vary(b"5\n3 14 15 9 26\n", &guide, &Hints::default(), &mut rng))).collect();
        assert!(arrays.len() > 2000, "{} are valid", arrays.len());
        assert!(arrays.iter().any(|array| array.len() == 1));
        assert!(arrays.iter().any(|array| array.len() == 100));
        assert!(arrays.iter().any(|array| array.len() > 2 && array.iter().all(|&value| value == 1_000_000_000)));
        assert!(arrays.contains(&vec![26, 15, 14, 9, 3]));
    }

    proptest! {
        #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_seed_decides_the_edit(input in "([0-4] |[0-4]\n|[-a#Σ \r\n]|9999999999999999999){0,30}", seed: u64) {
            let guide = Guide::guessed(&[input.as_bytes()]);
            let edited = || vary(input.as_bytes(), &guide, &Hints::default(), &mut Random::keyed(seed, 0));
            prop_assert_eq!(edited(), edited());
        }
    }
}
