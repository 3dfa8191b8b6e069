//! Seeded crosswords: a connected grid, answers that fit it, then at most one defect.

use std::process::ExitCode;

use problems::{Rng, parse_number};

const USAGE: &str = "usage: crossword-generator [FAMILY [DEFECT [HEIGHT WIDTH]]] SEED

families (the seed chooses what is left out or given as `any`):
  tiny      random blocks, sides up to 4
  small     random blocks, sides up to 12
  medium    random blocks, sides up to 60
  large     random blocks, sides from 400 to 500
  thin      random blocks, one side up to 3 and the other up to 500
  open      no blocks, so the longest answers; sides up to 60
  stairs    diagonal rows of blocks, so the most clues; sides up to 60

defects:
  none, across-short, across-long, down-short, down-long,
  clash (two letters in one square), last-clash (in the last square that two answers share)";

const MAX_SIDE: usize = 500;
const MAX_LETTERS: usize = 1000;
const DEFECTS: [&str; 6] = ["across-short", "across-long", "down-short", "down-long", "clash", "last-clash"];

struct Grid {
    height: usize,
    width: usize,
    /// In row-major order.
    empty: Vec<bool>,
}

struct Entry {
    direction: &'static str,
    number: usize,
    squares: Vec<usize>,
    word: Vec<char>,
}

fn main() -> ExitCode {
    problems::generate(USAGE, |args, rng| {
        let (family, defect, size) = match *args {
            [] => (rng.pick(&["tiny", "tiny", "small"]), "any", &[][..]),
            [family] => (family, "any", &[][..]),
            [family, defect, ref size @ ..] => (family, defect, size),
        };
        let grid = Grid::draw(family, size_for(family, defect, size, rng)?, rng);
        // With few distinct letters, a solution that reads the wrong square often passes by chance.
        let letters = rng.pick(&[1, 2, 26, 26]);
        let alphabet = &rng.shuffled('A'..='Z')[..letters];
        let mut entries = grid.fill(alphabet, rng);
        let defect = match defect {
            "any" if rng.below(3) == 0 => "none",
            "any" => {
                let fits = |defect: &&str| least_size(defect).0 <= grid.height && least_size(defect).1 <= grid.width;
                rng.shuffled(DEFECTS).into_iter().find(fits).unwrap_or("none")
            }
            named => named,
        };
        spoil(&grid, &mut entries, defect, alphabet, rng)?;
        Ok(render(&grid, &entries))
    })
}

/// A connected grid of this height and width has the clues that `defect` needs.
fn least_size(defect: &str) -> (usize, usize) {
    match defect {
        "across-short" | "across-long" => (1, 2),
        "down-short" | "down-long" => (2, 1),
        "clash" | "last-clash" => (2, 2),
        _ => (1, 1),
    }
}

fn size_for(family: &str, defect: &str, size: &[&str], rng: &mut Rng) -> Result<(usize, usize), String> {
    let (least, tallest, widest) = match family {
        "tiny" => (1, 4, 4),
        "small" => (1, 12, 12),
        "medium" | "open" | "stairs" => (1, 60, 60),
        "large" => (400, MAX_SIDE, MAX_SIDE),
        "thin" => rng.pick(&[(1, 3, MAX_SIDE), (1, MAX_SIDE, 3)]),
        _ => return Err(format!("there is no family {family:?}")),
    };
    let (least_height, least_width) = least_size(defect);
    match size {
        [] => Ok((rng.within(least.max(least_height)..=tallest), rng.within(least.max(least_width)..=widest))),
        [height, width] => Ok((
            parse_number("HEIGHT", height, least_height..=MAX_SIDE)?,
            parse_number("WIDTH", width, least_width..=MAX_SIDE)?,
        )),
        _ => Err("a size is a HEIGHT and a WIDTH".to_owned()),
    }
}

impl Grid {
    fn draw(family: &str, (height, width): (usize, usize), rng: &mut Rng) -> Self {
        let percent_blocks = rng.within(10..=60);
        let is_empty = |at: usize| match family {
            "open" => true,
            "stairs" => at / width % 3 != at % width % 3,
            _ => rng.below(100) >= percent_blocks,
        };
        let mut grid = Self { height, width, empty: (0..height * width).map(is_empty).collect() };
        for row in 0..height {
            grid.open_one_of((0..width).map(|column| row * width + column).collect(), rng);
        }
        for column in 0..width {
            grid.open_one_of((0..height).map(|row| row * width + column).collect(), rng);
        }
        grid.connect(rng);
        grid
    }

    fn open_one_of(&mut self, line: Vec<usize>, rng: &mut Rng) {
        if !line.iter().any(|&at| self.empty[at]) {
            self.empty[rng.pick(&line)] = true;
        }
    }

    /// Connects every isolated region by clearing a path from it towards the first empty square.
    fn connect(&mut self, rng: &mut Rng) {
        let mut reached = vec![false; self.empty.len()];
        let mut first = None;
        for start in 0..self.empty.len() {
            if !self.empty[start] || reached[start] {
                continue;
            }
            let goal = *first.get_or_insert(start);
            let distance = |at: usize| {
                (at / self.width).abs_diff(goal / self.width) + (at % self.width).abs_diff(goal % self.width)
            };
            let mut at = start;
            while at != goal && !reached[at] {
                self.empty[at] = true;
                let nearer: Vec<usize> = self.neighbours(at).filter(|&next| distance(next) < distance(at)).collect();
                at = rng.pick(&nearer);
            }
            let mut pending = vec![start];
            while let Some(at) = pending.pop() {
                if self.empty[at] && !std::mem::replace(&mut reached[at], true) {
                    pending.extend(self.neighbours(at));
                }
            }
        }
    }

    fn neighbours(&self, at: usize) -> impl Iterator<Item = usize> {
        let (row, column) = (at / self.width, at % self.width);
        let up = (row > 0).then(|| at - self.width);
        let down = (row + 1 < self.height).then(|| at + self.width);
        let left = (column > 0).then(|| at - 1);
        let right = (column + 1 < self.width).then(|| at + 1);
        [up, down, left, right].into_iter().flatten()
    }

    /// Writes a letter in every square and returns the answers, in the order of their numbers.
    fn fill(&self, alphabet: &[char], rng: &mut Rng) -> Vec<Entry> {
        let letters: Vec<char> = self.empty.iter().map(|_| rng.pick(alphabet)).collect();
        let all = 0..letters.len();
        let rows = all.clone().step_by(self.width).map(|at| ("across", (at..at + self.width).collect()));
        let columns = (0..self.width).map(|at| ("down", (at..all.end).step_by(self.width).collect::<Vec<_>>()));
        let mut runs = Vec::new();
        for (direction, line) in rows.chain(columns) {
            let pieces = line.split(|&at| !self.empty[at]);
            runs.extend(pieces.filter(|run| run.len() > 1).map(|run| (direction, run.to_vec())));
        }
        runs.sort_by_key(|(_, squares)| squares[0]);
        let same_start = runs.chunk_by(|a, b| a.1[0] == b.1[0]).zip(1..);
        let entries = same_start.flat_map(|(runs, number)| runs.iter().map(move |run| (number, run.clone())));
        entries
            .map(|(number, (direction, squares))| {
                let word = squares.iter().map(|&at| letters[at]).collect();
                Entry { direction, number, squares, word }
            })
            .collect()
    }
}

fn spoil(grid: &Grid, entries: &mut [Entry], defect: &str, alphabet: &[char], rng: &mut Rng) -> Result<(), String> {
    match defect {
        "none" => {}
        "clash" | "last-clash" => clash(grid, entries, defect == "last-clash", rng),
        "across-short" => shorten(any_word(entries, "across", rng), rng),
        "down-short" => shorten(any_word(entries, "down", rng), rng),
        "across-long" => lengthen(any_word(entries, "across", rng), alphabet, rng),
        "down-long" => lengthen(any_word(entries, "down", rng), alphabet, rng),
        _ => return Err(format!("there is no defect {defect:?}")),
    }
    Ok(())
}

fn any_word<'a>(entries: &'a mut [Entry], direction: &str, rng: &mut Rng) -> &'a mut Vec<char> {
    let choices: Vec<usize> = (0..entries.len()).filter(|&i| entries[i].direction == direction).collect();
    &mut entries[rng.pick(&choices)].word
}

fn shorten(word: &mut Vec<char>, rng: &mut Rng) {
    let longest = word.len() - 1;
    word.truncate(rng.pick(&[longest, longest, longest, 1]));
}

fn lengthen(word: &mut Vec<char>, alphabet: &[char], rng: &mut Rng) {
    let extra = rng.pick(&[1, 1, 1, 1, 1, 2, 256, MAX_LETTERS - word.len()]);
    word.extend((0..extra).map(|_| rng.pick(alphabet)));
}

/// Changes one answer's letter in a square that two answers share.
fn clash(grid: &Grid, entries: &mut [Entry], in_last: bool, rng: &mut Rng) {
    let mut writers = vec![Vec::new(); grid.empty.len()];
    for (index, entry) in entries.iter().enumerate() {
        for (offset, &at) in entry.squares.iter().enumerate() {
            writers[at].push((index, offset));
        }
    }
    writers.retain(|writers| writers.len() == 2);
    let crossing = if in_last { writers.len() - 1 } else { rng.below(writers.len()) };
    let (index, offset) = rng.pick(&writers[crossing]);
    let letter = &mut entries[index].word[offset];
    let others: Vec<char> = ('A'..='Z').filter(|other| other != letter).collect();
    *letter = rng.pick(&others);
}

fn render(grid: &Grid, entries: &[Entry]) -> String {
    let mut text = format!("{} {}\n", grid.height, grid.width);
    for row in grid.empty.chunks(grid.width) {
        text.extend(row.iter().map(|&empty| if empty { '.' } else { '#' }));
        text.push('\n');
    }
    for direction in ["across", "down"] {
        let listed = entries.iter().filter(|entry| entry.direction == direction);
        text += &format!("{}\n", listed.clone().count());
        text.extend(listed.map(|entry| format!("{} {}\n", entry.number, String::from_iter(&entry.word))));
    }
    text
}
