//! Seeded Bingo games.

use std::process::ExitCode;

use problems::{Rng, parse_number};

const USAGE: &str = "usage: bingo-generator [FAMILY] SEED

families (CALLS counts BINGO; the seed chooses what is left out or given as `any`):
  tiny                  at most 9 calls, most of them on one line
  random [CALLS]        any numbers in any order
  lose [CALLS]          as many marks as fit, and no line
  line [LINE [CALLS]]   LINE is first: row-1 to row-5, column-1 to column-5, diagonal-1 or diagonal-2
  tie [ORDER [CALLS]]   one call completes two or three lines, which were begun in ORDER,
                        such as column,row or row,diagonal,column";

const LETTERS: [char; 5] = ['B', 'I', 'N', 'G', 'O'];
const MAX_CALLS: usize = 50;

/// A line of the card, without the free square.
#[derive(Clone)]
struct Line {
    kind: &'static str,
    index: usize,
    numbers: Vec<usize>,
}

struct Card {
    /// In row-major order; `None` is the free square.
    squares: Vec<Option<usize>>,
    lines: Vec<Line>,
}

fn main() -> ExitCode {
    problems::generate(USAGE, |args, rng| {
        let card = Card::deal(rng);
        let called = match args {
            [] => {
                let name = rng.pick(&["tiny", "random", "lose", "line", "tie"]);
                family(&card, &[name], rng)?
            }
            _ => family(&card, args, rng)?,
        };
        Ok(render(&card, &called))
    })
}

/// The numbers called before `BINGO`.
fn family(card: &Card, args: &[&str], rng: &mut Rng) -> Result<Vec<usize>, String> {
    match *args {
        ["tiny"] => {
            let mut pool = rng.pick(&card.lines).numbers;
            let others = rng.shuffled((1..=75).filter(|number| !pool.contains(number)));
            pool.extend(&others[..rng.below(4)]);
            let dropped = rng.pick(&[0, 0, 0, 1, 2, pool.len()]);
            Ok(rng.shuffled(pool).split_off(dropped))
        }
        ["random", ref calls @ ..] => {
            let length = length(calls, 0, rng)?;
            Ok(rng.shuffled(1..=75)[..length].to_vec())
        }
        ["lose", ref calls @ ..] => {
            let length = length(calls, 0, rng)?;
            let mut called = Vec::new();
            card.pad(&mut called, length, &card.marks_first(rng));
            Ok(rng.shuffled(called))
        }
        [name @ ("line" | "tie")] => family(card, &[name, "any"], rng),
        ["line", name, ref calls @ ..] => {
            let named = |line: &&Line| name == "any" || name == format!("{}-{}", line.kind, line.index);
            let line = rng.shuffled(&card.lines).into_iter().find(named);
            let line = line.ok_or_else(|| format!("there is no line {name:?}"))?;
            play(card, rng.shuffled(line.numbers.clone()), calls, rng)
        }
        ["tie", order, ref calls @ ..] => play(card, tie(card, order, rng)?, calls, rng),
        _ => Err(format!("there is no family {:?}", args.join(" "))),
    }
}

/// How many numbers to call, given the optional argument CALLS.
fn length(calls: &[&str], least: usize, rng: &mut Rng) -> Result<usize, String> {
    let range = least + 1..=MAX_CALLS;
    let calls = match calls {
        [] => rng.within(range),
        _ => parse_number("CALLS", &calls.join(" "), range)?,
    };
    Ok(calls - 1)
}

/// The calls for lines that are started in `order` and are all completed by the last call.
fn tie(card: &Card, order: &str, rng: &mut Rng) -> Result<Vec<usize>, String> {
    let kinds: Vec<&str> = match order {
        "any" => rng.shuffled(["row", "column", "diagonal"])[..rng.within(2..=3)].to_vec(),
        _ => order.split(',').collect(),
    };
    let is_repeat = |at: usize| kinds[..at].contains(&kinds[at]);
    let is_order = kinds.len() > 1 && !(0..kinds.len()).any(is_repeat);
    let crossing = rng.shuffled(card.numbers()).into_iter().find_map(|shared| {
        let through = |kind| card.lines.iter().find(|line| line.kind == kind && line.numbers.contains(&shared));
        let lines: Option<Vec<&Line>> = kinds.iter().copied().map(through).collect();
        Some((shared, lines?))
    });
    let (shared, lines) = crossing.filter(|_| is_order).ok_or_else(|| format!("there is no order {order:?}"))?;
    loop {
        let numbers = lines.iter().flat_map(|line| line.numbers.iter().copied());
        let mut called = rng.shuffled(numbers.filter(|&number| number != shared));
        if lines.is_sorted_by_key(|line| called.iter().position(|number| line.numbers.contains(number))) {
            called.push(shared);
            return Ok(called);
        }
    }
}

/// Mixes other calls into `winning`. They complete no line before its last call.
fn play(card: &Card, winning: Vec<usize>, calls: &[&str], rng: &mut Rng) -> Result<Vec<usize>, String> {
    let length = length(calls, winning.len(), rng)?;
    let any_time = rng.within(winning.len()..=length);
    let decided_after = rng.pick(&[any_time, any_time, length]);
    let pool = if rng.below(2) == 0 { card.marks_first(rng) } else { rng.shuffled(1..=75) };

    let mut called = winning.clone();
    card.pad(&mut called, decided_after, &pool);
    for number in called.split_off(winning.len()) {
        called.insert(rng.below(called.len()), number);
    }
    let later = pool.into_iter().filter(|number| !called.contains(number));
    let later = rng.shuffled(later.take(length - decided_after));
    called.extend(later);
    Ok(called)
}

impl Card {
    fn deal(rng: &mut Rng) -> Self {
        let columns = [1, 16, 31, 46, 61].map(|low| rng.shuffled(low..low + 15));
        let squares: Vec<_> = (0..25).map(|at| (at != 12).then_some(columns[at % 5][at / 5])).collect();
        let rows = (0..5).map(|row| ("row", row + 1, 5 * row, 1));
        let columns = (0..5).map(|column| ("column", column + 1, column, 5));
        let lines = rows.chain(columns).chain([("diagonal", 1, 0, 6), ("diagonal", 2, 4, 4)]);
        let lines = lines.map(|(kind, index, start, step)| {
            let numbers = (0..5).filter_map(|i| squares[start + i * step]).collect();
            Line { kind, index, numbers }
        });
        Self { lines: lines.collect(), squares }
    }

    fn numbers(&self) -> impl Iterator<Item = usize> {
        self.squares.iter().flatten().copied()
    }

    /// All 75 numbers, with those on the card first.
    fn marks_first(&self, rng: &mut Rng) -> Vec<usize> {
        let mut pool = rng.shuffled(1..=75);
        pool.sort_by_key(|&number| !self.squares.contains(&Some(number)));
        pool
    }

    /// Fills `called` up to `length` from `pool`, with numbers that complete no line.
    /// The 51 numbers that are not on the card are always enough.
    fn pad(&self, called: &mut Vec<usize>, length: usize, pool: &[usize]) {
        for number in pool {
            let completes = |line: &Line| {
                line.numbers.contains(number) && line.numbers.iter().all(|n| n == number || called.contains(n))
            };
            if called.len() < length && !called.contains(number) && !self.lines.iter().any(completes) {
                called.push(*number);
            }
        }
    }
}

fn render(card: &Card, called: &[usize]) -> String {
    let mut text = "  B  I  N  G  O\n".to_owned();
    for row in card.squares.chunks(5) {
        text.extend(row.iter().map(|square| square.map_or("  F".to_owned(), |n| format!("{n:3}"))));
        text.push('\n');
    }
    text += &format!("{}\n", called.len() + 1);
    text.extend(called.iter().map(|n| format!("{}{n} ", LETTERS[(n - 1) / 15])));
    text + "BINGO\n"
}
