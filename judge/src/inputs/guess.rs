//! Guesses the lists in an input of unknown format, from numbers that equal the length of what follows them.

use super::layout::{Layout, Line, Number, Span};
use super::list::{Graph, Labels, List};
use std::collections::BTreeSet;
use std::ops::Range;

/// Small numbers often match a length by chance. Early lines are the most likely headers, so they are tried first.
const MAX_LISTS: usize = 96;
/// The maximum number of lines between a count and what it counts.
const MAX_DISTANCE: usize = 4;
const MAX_HEADER_WORDS: usize = 6;

/// No list is empty.
pub fn lists(layout: &Layout) -> Vec<List> {
    let mut guesser = Guesser { layout, lines: &layout.lines, lists: Vec::new() };
    let mut headers: BTreeSet<usize> = (0..layout.lines.len()).filter(|&at| at < 2 || guesser.changes_at(at)).collect();
    guesser.tests();
    let max_lists = guesser.lists.len() + MAX_LISTS;
    while let Some(header) =
        headers.pop_first().filter(|&at| at < layout.lines.len() && guesser.lists.len() < max_lists)
    {
        guesser.same_line(header);
        if layout.lines[header].words.len() <= MAX_HEADER_WORDS {
            guesser.columns(header);
            headers.extend(guesser.rows(header));
        }
    }
    guesser.uncounted();
    guesser.lists
}

struct Guesser<'a> {
    layout: &'a Layout<'a>,
    lines: &'a [Line],
    lists: Vec<List>,
}

impl Guesser<'_> {
    fn add(&mut self, sequences: Vec<Vec<Span>>, count: Option<&Number>, labels: Labels) {
        self.lists.push(List { labels, ..List::new(sequences, count) });
    }

    /// Whether line `at` is past the end, or differs from the previous line in its number of words or integers.
    fn changes_at(&self, at: usize) -> bool {
        let shape = |line: &Line| (line.words.len(), line.integers().count());
        self.lines.get(at).is_none_or(|line| shape(line) != shape(&self.lines[at - 1]))
    }

    fn row_sequence(&self, rows: Range<usize>) -> Vec<Span> {
        self.lines[rows].iter().map(|line| line.span.clone()).collect()
    }

    /// Several tests in one file, after a line with the number of tests.
    fn tests(&mut self) {
        let [first, second, ..] = self.lines else { return };
        let Some((count, tests)) = counts(first).next().filter(|&(_, tests)| first.words.len() == 1 && tests > 1)
        else {
            return;
        };
        let rules = (0..=4).flat_map(|fixed| (0..8).map(move |summed| (fixed, summed)));
        let mut splits: Vec<_> = rules.filter_map(|(fixed, summed)| self.split_tests(tests, fixed, summed)).collect();
        splits.dedup();
        if splits.is_empty() {
            // Any range between two lines that look like the first line of the first test may be one test.
            let like_first = |&at: &usize| self.lines.get(at).is_none_or(|line| line.words.len() == second.words.len());
            let starts: Vec<usize> = (1..=self.lines.len()).filter(like_first).take(24).collect();
            for (index, &start) in starts.iter().enumerate() {
                splits.extend(starts[index + 1..].iter().take(6).map(|&end| vec![self.layout.span_of(start..end)]));
            }
        }
        for sequence in splits {
            self.add(vec![sequence], Some(count), Labels::None);
        }
    }

    /// Splits the file into tests that each have `fixed` lines plus the sum of some numbers on their first line.
    /// `summed` is a bit set that selects those numbers. Returns `None` unless the tests fill the file exactly.
    fn split_tests(&self, tests: usize, fixed: usize, summed: u8) -> Option<Vec<Span>> {
        let (mut spans, mut start) = (Vec::new(), 1);
        for _ in 0..tests {
            let mut end = start + fixed;
            for index in (0..3).filter(|index| summed >> index & 1 == 1) {
                end = end.checked_add(self.lines.get(start)?.integers().nth(index)?.value.try_into().ok()?)?;
            }
            if end == start || end > self.lines.len() {
                return None;
            }
            spans.push(self.layout.span_of(start..end));
            start = end;
        }
        (start == self.lines.len()).then_some(spans)
    }

    /// A count followed on its own line by its words, its pairs of words or its characters.
    fn same_line(&mut self, at: usize) {
        let line = &self.lines[at];
        for (count, length) in counts(line).take(2) {
            let rest = &line.words[line.words.partition_point(|word| word.start <= count.span.start)..];
            if rest.len() == length {
                self.add(vec![rest.to_vec()], Some(count), Labels::None);
            } else if Some(rest.len()) == length.checked_mul(2) {
                self.add(vec![rest.chunks(2).map(|two| two[0].start..two[1].end).collect()], Some(count), Labels::None);
            }
            if let Some(word) = rest.last().filter(|word| word.len() == length && length > 1) {
                self.add(vec![characters(word)], Some(count), Labels::None);
            }
        }
    }

    /// Lines with as many words or characters as a number of the header: arrays, strings and a grid's columns.
    fn columns(&mut self, header: usize) {
        let lines = self.lines;
        for (count, length) in counts(&lines[header]) {
            for start in (header + 1..lines.len()).take(MAX_DISTANCE) {
                let run: Vec<Vec<Span>> = lines[start..].iter().map_while(|line| cells(line, length)).collect();
                let Some(first) = run.first().cloned() else {
                    // An array of parents or of differences has one item fewer than the count.
                    if length > 2 && lines[start].words.len() == length - 1 {
                        self.array(start, lines[start].words.clone(), count);
                    }
                    continue;
                };
                if run.len() > 1 && length > 1 && (start == header + 1 || cells(&lines[start - 1], length).is_none()) {
                    if run.len() >= length {
                        let square = run[..length].iter().cloned().chain([self.row_sequence(start..start + length)]);
                        self.add(square.collect(), Some(count), Labels::None);
                    }
                    self.add(run.clone(), Some(count), Labels::None);
                }
                if run.len() <= MAX_DISTANCE || length == 1 {
                    self.array(start, first, count);
                }
            }
        }
    }

    fn array(&mut self, at: usize, sequence: Vec<Span>, count: &Number) {
        let line = &self.lines[at];
        self.add(vec![sequence.clone()], Some(count), Labels::None);
        let labels: Vec<i128> =
            line.integers().map(|number| number.value).filter(|value| (0..=count.value).contains(value)).collect();
        let all_labels = labels.len() == sequence.len();
        if sequence.len() > 1 && all_labels && labels.iter().collect::<BTreeSet<_>>().len() == labels.len() {
            self.add(vec![sequence.clone()], Some(count), Labels::Values);
        }
        if sequence.len() > 1 && (all_labels || self.lines.get(at + 1).is_some()) {
            self.add(vec![sequence], Some(count), Labels::Positions);
        }
    }

    /// Blocks with as many lines as a number of the header, or one fewer. Returns the lines that follow them.
    fn rows(&mut self, header: usize) -> Vec<usize> {
        let lines = self.lines;
        let near = (header + 1..lines.len()).take(MAX_DISTANCE).filter(|&at| at == header + 1 || self.changes_at(at));
        let mut starts: BTreeSet<usize> = near.collect();
        let mut ends = Vec::new();
        for (count, length) in counts(&lines[header]).filter(|&(_, length)| length <= lines.len()) {
            for start in starts.clone() {
                for end in [start + length, start + length - 1] {
                    if end == start || end > lines.len() {
                        continue;
                    }
                    let next_is_header = || lines[end].words.len() == lines[header].words.len();
                    let next_is_counted = || counts(&lines[header]).any(|(_, other)| other == lines.len() - end);
                    if start == 1 || self.changes_at(end) || next_is_header() || next_is_counted() {
                        self.add(vec![self.row_sequence(start..end)], Some(count), Labels::None);
                        if let Some(graph) = self.graph(header, start..end) {
                            self.add(vec![self.row_sequence(start..end)], Some(count), Labels::Graph(graph));
                        }
                        starts.insert(end);
                        ends.push(end);
                    }
                }
            }
        }
        ends
    }

    /// The rows as edges, if each starts with two vertex numbers no greater than the header's first number.
    fn graph(&self, header: usize, rows: Range<usize>) -> Option<Graph> {
        let (vertices, length) = counts(&self.lines[header]).next()?;
        let edge = |line: &Line| {
            let mut ends = line.integers().take_while(|end| (0..=vertices.value).contains(&end.value)).cloned();
            Some([ends.next()?, ends.next()?])
        };
        let edges = self.lines[rows.clone()].iter().map(edge).collect::<Option<_>>()?;
        let weights = self.lines[header + 1..rows.start].iter().find(|line| line.words.len() == length);
        Some(Graph {
            vertices: vertices.clone(),
            edges,
            weights: weights.map_or(Vec::new(), |line| line.words.clone()),
        })
    }

    /// Lines that run to the end of the file, words that run to the end of a line, and characters of a word.
    fn uncounted(&mut self) {
        let lines = self.lines;
        if lines.len() > 1 {
            self.add(vec![self.row_sequence(0..lines.len())], None, Labels::None);
        }
        for line in lines.iter().filter(|line| line.words.len() > 1).take(MAX_LISTS / 4) {
            self.add(vec![line.words.clone()], None, Labels::None);
        }
        let strings = lines.iter().flat_map(|line| {
            let is_number = |word: &Span| {
                let found = line.numbers.binary_search_by_key(&word.start, |number| number.span.start);
                found.is_ok_and(|at| line.numbers[at].is_word)
            };
            line.words.iter().filter(move |word| word.len() > 1 && !is_number(word))
        });
        for word in strings.take(MAX_LISTS) {
            self.add(vec![characters(word)], None, Labels::None);
        }
    }
}

/// The line's numbers that could count something, each with its value.
fn counts(line: &Line) -> impl Iterator<Item = (&Number, usize)> {
    line.integers().filter_map(|number| Some((number, usize::try_from(number.value).ok().filter(|&value| value > 0)?)))
}

/// The line's words, or the characters of its only word, if there are `length` of them.
fn cells(line: &Line, length: usize) -> Option<Vec<Span>> {
    match &line.words[..] {
        words if words.len() == length => Some(words.to_vec()),
        [word] if word.len() == length => Some(characters(word)),
        _ => None,
    }
}

fn characters(word: &Span) -> Vec<Span> {
    word.clone().map(|at| at..at + 1).collect()
}
