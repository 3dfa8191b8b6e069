//! Finds the simplest layouts that fit all cases, by a best-first search that adds one line or block at a time.
//!
//! Each name, line and count has a cost. A count that the input gives is cheap, and one that it does not is dear.

use super::matcher::{Count, Matcher, Part, Place, Row, Slot, Words, integer};
use std::collections::{BTreeMap, HashMap};

const MAX_LAYOUTS: usize = 5;
const MAX_STEPS: usize = 600;
const MAX_BODIES: usize = 300;
const MAX_PARTS: usize = 14;
const MAX_BODY_PARTS: usize = 6;
/// The words that a search may read: a fixed number, and so many passes over the cases.
const BASE_WORK: usize = 150_000;
const MAX_PASSES: usize = 40;
/// How many partial layouts that end at the same lines are continued.
const MAX_ALTERNATIVES: usize = 6;
/// A body is found on the first test alone, which is often so small that many bodies fit it.
const MAX_BODY_ALTERNATIVES: usize = 24;
const MAX_VALUES_IN_LINE: usize = 10;
const MAX_EITHER_LINES: usize = 8;

pub mod cost {
    pub const LINE: u32 = 100;
    pub const NAME: u32 = 100;
    /// A name in the short line of a block, as in an edge or a query.
    pub const COLUMN: u32 = 50;
    pub const EITHER_LINE: u32 = 10;
    pub const COUNT: u32 = 30;
    pub const REUSED_COUNT: u32 = 60;
    pub const ARITHMETIC: u32 = 90;
    pub const FIXED_COUNT: u32 = 450;
    pub const OPEN_RUN: u32 = 150;

    pub const MIXED_TYPES: u32 = 400;
    pub const LOOSE: u32 = 50;
    /// A layout is kept if it costs at most this much more than the best.
    pub const MARGIN: u32 = 250;
}

#[derive(Clone)]
struct State<'a> {
    parts: Vec<Part>,
    /// One for each case.
    places: Vec<Place<'a>>,
    /// The values that a count may use, each with whether a count already does.
    available: Vec<(Slot, bool)>,
    next_slot: Slot,
    /// The cost of the parts themselves, without what depends on the cases.
    own_cost: u32,
    cost: u32,
}

/// Which blocks may have several lines. They are costly to find, so each stage has a budget of its own.
#[derive(Clone, Copy, PartialEq)]
enum LongBlocks {
    None,
    Counted,
    Uncounted,
}

struct Search {
    long_blocks: LongBlocks,
    work_left: usize,
    /// The complete layouts, each with its cost.
    found: Vec<(u32, Vec<Part>)>,
    /// A partial layout that costs more cannot become one of the best.
    max_cost: u32,
}

/// The best first, each with its cost.
pub fn layouts(cases: &[&Words]) -> Vec<(u32, Vec<Part>)> {
    let places = cases.iter().map(|words| Place { words, line: 0, values: Vec::new() }).collect();
    let start = State { parts: Vec::new(), places, available: Vec::new(), next_slot: 0, own_cost: 0, cost: 0 };
    let words: usize = cases.iter().flat_map(|case| &case.lines).map(|line| line.len() + 1).sum();
    let mut search = Search { long_blocks: LongBlocks::None, work_left: 0, found: Vec::new(), max_cost: u32::MAX };
    for long_blocks in [LongBlocks::None, LongBlocks::Counted, LongBlocks::Uncounted] {
        (search.long_blocks, search.work_left) = (long_blocks, BASE_WORK + MAX_PASSES * words);
        search.explore(start.clone(), 0, MAX_STEPS, &mut |_| {});
    }
    search.found.sort_by_key(|(cost, _)| *cost);
    search.found.into_iter().filter(|(cost, _)| *cost <= search.max_cost).take(MAX_LAYOUTS).collect()
}

impl State<'_> {
    fn is_at_end(&self) -> bool {
        self.places.iter().all(|place| place.rest().is_empty())
    }

    fn counts(&self, own: &[Slot]) -> Vec<Count> {
        let slots: Vec<_> = self.available.iter().map(|(slot, _)| *slot).chain(own.iter().copied()).collect();
        let slots = &slots[slots.len().saturating_sub(8)..];
        let single = |&slot: &Slot| {
            [Count::Of(slot, 0), Count::Of(slot, -1), Count::Of(slot, 1), Count::Twice(slot), Count::PowerOfTwo(slot)]
        };
        slots.iter().flat_map(single).chain(slots.windows(2).map(|two| Count::Product(two[0], two[1]))).collect()
    }

    /// How often a block with this count would repeat in each case, or `None` if some case is too short for that.
    fn block_lengths(&self, count: &Count) -> Option<Vec<usize>> {
        let length = |place: &Place| match count {
            Count::Open => Some(place.rest().len()),
            Count::Until(_) => Some(place.rest().len().saturating_sub(1)),
            _ => count.value(&place.values).filter(|&length| length <= place.rest().len() + 8),
        };
        self.places.iter().map(length).collect()
    }

    /// Whether the layout so far is one number, which may be the number of tests.
    fn is_at_first_block(&self) -> bool {
        matches!(&self.parts[..], [Part::Line(first)] if first.end() == 1)
    }

    /// Whether a count is a value of the last line.
    fn has_just_read(&self, count: &Count) -> bool {
        matches!((count, self.parts.last()), (Count::Of(slot, 0), Some(Part::Line(row))) if row.values.contains(slot))
    }

    fn count_cost(&self, count: &Count, is_last_block: bool) -> u32 {
        let reused = self.available.iter().filter(|&&(slot, is_used)| is_used && count.uses(slot)).count() as u32;
        // Counts are used in their order, except that `n m` is usually followed by m edges.
        let skipped =
            self.available.iter().take_while(|(slot, _)| !count.uses(*slot)).filter(|(_, is_used)| !is_used).count();
        let order = if is_last_block { 4 * u32::from(skipped == 0) } else { skipped.min(4) as u32 };
        match count {
            Count::Of(_, 0) => cost::COUNT + reused * cost::REUSED_COUNT + order,
            Count::Fixed(_) | Count::Open => cost::FIXED_COUNT,
            Count::Until(_) => cost::ARITHMETIC,
            Count::Of(_, -1) => cost::COUNT + reused * cost::REUSED_COUNT + cost::ARITHMETIC - 10,
            _ => cost::COUNT + reused * cost::REUSED_COUNT + cost::ARITHMETIC,
        }
    }

    /// The ways to read one line, each with its cost.
    fn rows(&self, line: &[&[u8]], lead: Option<&str>, first: Slot, name_cost: u32) -> Vec<(Row, u32)> {
        let words = &line[usize::from(lead.is_some())..];
        let row = |values: usize, array| Row { lead: lead.map(str::to_owned), values: first..first + values, array };
        let mut rows = match words.len() {
            length @ ..=MAX_VALUES_IN_LINE => {
                vec![(row(length, None), length as u32 * if length <= 5 { name_cost } else { cost::NAME })]
            }
            length => vec![(row(0, Some(Count::Fixed(length))), cost::NAME + cost::FIXED_COUNT)],
        };
        let has_line = |place: &&Place| place.rest().iter().take(64).any(|own| std::ptr::eq(&own[..], line));
        let mut values = self.places.iter().find(has_line).unwrap_or(&self.places[0]).values.clone();
        values.resize(first, None);
        for taken in 0..=words.len().min(3) {
            let fits = |count: &Count| count.value(&values) == Some(words.len() - taken);
            let counts = self.counts(&Vec::from_iter(first..first + taken)).into_iter().filter(fits);
            for count in counts.chain((taken == 0).then_some(Count::Open)) {
                let cost = (taken as u32 + 1) * cost::NAME + self.count_cost(&count, false);
                rows.push((row(taken, Some(count)), cost));
            }
            values.push(words.get(taken).and_then(|word| integer(word)));
        }
        rows.into_iter().map(|(row, cost)| (row, cost + cost::LINE)).collect()
    }
}

impl Search {
    /// Visits the states that follow `start`, cheapest first. At depth 1 they are the bodies of a block.
    fn explore<'a>(&mut self, start: State<'a>, depth: usize, mut steps: usize, visit: &mut dyn FnMut(&State<'a>)) {
        let (mut queue, mut serial) = (BTreeMap::from([((0, 0), start)]), 0);
        let mut arrivals: HashMap<Vec<usize>, usize> = HashMap::new();
        while let Some((_, state)) = queue.pop_first().filter(|(_, state)| steps > 0 && state.cost <= self.max_cost) {
            let arrived = arrivals.entry(state.places.iter().map(|place| place.line).collect()).or_default();
            *arrived += 1;
            if *arrived > if depth == 0 { MAX_ALTERNATIVES } else { MAX_BODY_ALTERNATIVES } {
                continue;
            }
            visit(&state);
            steps -= 1;
            let max_parts = match (depth, self.long_blocks) {
                (0, LongBlocks::Uncounted) => 1,
                (0, _) => MAX_PARTS,
                _ => MAX_BODY_PARTS,
            };
            if state.parts.len() == max_parts || self.work_left == 0 {
                continue;
            }
            for next in self.lines(&state).into_iter().chain(self.blocks(&state, depth)) {
                if depth == 0 && next.is_at_end() {
                    self.add_layout(next);
                } else {
                    serial += 1;
                    queue.insert((next.cost, serial), next);
                }
            }
        }
    }

    fn add_layout(&mut self, state: State) {
        // A 1 alone on the first line is more likely the number of tests than a value.
        let is_unused = matches!(&state.parts[0], Part::Line(row) if row.end() == 1)
            && state.available.first() == Some(&(0, false));
        let cost = state.cost + if is_unused { 2 * cost::COUNT } else { 0 };
        self.max_cost = self.max_cost.min(cost + cost::MARGIN);
        if self.found.iter().all(|(_, parts)| *parts != state.parts) {
            self.found.push((cost, state.parts));
        }
    }

    /// The state after `part`, if that matches in every case and reads something.
    fn after<'a>(&mut self, state: &State<'a>, part: Part, cost: u32) -> Option<State<'a>> {
        if self.work_left == 0 || state.cost + cost > self.max_cost {
            return None;
        }
        let (mut matcher, mut places) = (Matcher::default(), Vec::new());
        let matched = state.places.iter().try_for_each(|place| {
            places.push(place.clone());
            matcher.parts(std::slice::from_ref(&part), places.last_mut()?)
        });
        self.work_left = self.work_left.saturating_sub(matcher.work + 5);
        matched.filter(|()| places.iter().zip(&state.places).any(|(new, old)| new.line > old.line))?;
        let is_count = |slot: Slot| part.counts().iter().any(|count| count.uses(slot));
        let is_number =
            |slot: Slot| matcher.seen.get(slot).is_none_or(|seen| !seen.text && !seen.digits && seen.places.is_none());
        let mut available = state.available.clone();
        if let Part::Line(row) = &part {
            available.extend(row.values.clone().filter(|&slot| is_number(slot)).map(|slot| (slot, false)));
        }
        available.iter_mut().for_each(|(slot, is_used)| *is_used |= is_count(*slot));
        let mixed = matcher.seen.iter().filter(|seen| seen.is_mixed()).count() as u32;
        Some(State {
            next_slot: part.rows().iter().map(|row| row.end()).max().unwrap_or(0).max(state.next_slot),
            parts: [&state.parts[..], &[part]].concat(),
            places,
            available,
            own_cost: state.own_cost + cost,
            cost: state.cost + cost + mixed * cost::MIXED_TYPES + matcher.open_runs.min(1000) as u32 * cost::OPEN_RUN,
        })
    }

    fn lines<'a>(&mut self, state: &State<'a>) -> Vec<State<'a>> {
        let longest = state.places.iter().filter_map(|place| place.rest().first()).max_by_key(|line| line.len());
        let rows = longest.map(|line| state.rows(line, None, state.next_slot, cost::NAME)).unwrap_or_default();
        rows.into_iter().filter_map(|(row, cost)| self.after(state, Part::Line(row), cost)).collect()
    }

    fn blocks<'a>(&mut self, state: &State<'a>, depth: usize) -> Vec<State<'a>> {
        let (mut next, mut long_bodies) = (Vec::new(), HashMap::new());
        for count in state.counts(&[]).into_iter().chain(uncounted(state, depth)) {
            let Some(lengths) = state.block_lengths(&count) else { continue };
            let lines_in = |&case: &usize| lengths[case].min(state.places[case].rest().len());
            let longest = (0..lengths.len()).max_by_key(lines_in).unwrap_or(0);
            let (length, rest) = (lengths[longest], state.places[longest].rest());
            let Some(first_line) = rest.first() else { continue };

            let rows = state.rows(first_line, None, state.next_slot, cost::COLUMN);
            let mut bodies: Vec<_> = rows.into_iter().map(|(row, cost)| (vec![Part::Line(row)], cost)).collect();
            if matches!(count, Count::Of(_, 0) | Count::Open | Count::Until(_)) {
                bodies.extend(either(state, &count, &lengths));
            }
            let may_be_long = match self.long_blocks {
                LongBlocks::None => false,
                LongBlocks::Counted => state.has_just_read(&count) && 2 * length <= rest.len() + 1,
                LongBlocks::Uncounted => matches!(count, Count::Open | Count::Until(_)) && state.parts.is_empty(),
            };
            if depth == 0 && may_be_long {
                // The first test of one case may lack a part, such as its edges.
                for (case, place) in state.places.iter().enumerate().filter(|(case, _)| lengths[*case] > 0).take(4) {
                    for body in long_bodies.entry(case).or_insert_with(|| self.bodies(state, place)).iter() {
                        if bodies.iter().all(|(known, _)| *known != body.0) {
                            bodies.push(body.clone());
                        }
                    }
                }
            }
            let is_last = state.parts.len() == 1 && length == rest.len();
            for (body, body_cost) in bodies {
                let is_edges = matches!(&body[..], [Part::Line(row)] if row.array.is_none() && row.values.len() > 1);
                // Several tests that all fit one body are strong evidence, so that beats a chain of unrelated blocks.
                let body_cost =
                    if body.len() > 1 && length > 1 && state.is_at_first_block() { body_cost / 2 } else { body_cost };
                let cost = body_cost + state.count_cost(&count, is_last && is_edges) + matrix_cost(&count, &body);
                next.extend(self.after(state, Part::Repeat(count.clone(), body), cost));
            }
        }
        next
    }

    /// The sequences of several parts that match the first repetition of a block.
    fn bodies<'a>(&mut self, state: &State<'a>, place: &Place<'a>) -> Vec<(Vec<Part>, u32)> {
        let mut start = State { parts: Vec::new(), places: vec![place.clone()], own_cost: 0, cost: 0, ..state.clone() };
        // A number of tests that has a line to itself counts nothing else.
        if let Some(Part::Line(row)) = state.parts.last() {
            start.available.retain(|(slot, _)| row.values != (*slot..slot + 1));
        }
        // Most of the work is kept for trying the bodies on the other repetitions.
        let (mut bodies, kept) = (Vec::new(), self.work_left - self.work_left / 4);
        self.work_left -= kept;
        self.explore(start, 1, MAX_BODIES, &mut |body| {
            bodies.extend((body.parts.len() > 1).then(|| (body.parts.clone(), body.own_cost)));
        });
        self.work_left += kept;
        bodies
    }
}

/// Counts that no value gives: a fixed number of similar lines, the end of the file, and a last line such as `0 0`.
fn uncounted(state: &State, depth: usize) -> Vec<Count> {
    let rest = state.places[0].rest();
    let similar = rest.iter().take_while(|line| line.len() == rest[0].len()).count();
    let mut counts = Vec::from_iter((4..=32).contains(&similar).then_some(Count::Fixed(similar)));
    if depth == 0 && state.parts.len() <= 2 {
        let is_marker = |word: &&[u8]| [&b"0"[..], b"-1", b"#", b"END", b"end", b"*"].contains(word);
        let sentinel = rest.last().filter(|line| !line.is_empty() && line.iter().all(is_marker));
        counts.extend(sentinel.map(|line| Count::Until(String::from_utf8_lossy(&line.join(&b' ')).into_owned())));
        counts.push(Count::Open);
    }
    counts
}

/// Square samples fit several layouts. A matrix usually has a height and a width of its own, in that order.
fn matrix_cost(count: &Count, body: &[Part]) -> u32 {
    let (Count::Of(height, _), [Part::Line(Row { array: Some(Count::Of(width, _)), .. })]) = (count, body) else {
        return 0;
    };
    if width <= height { cost::COUNT } else { 0 }
}

/// The lines of a block as an `either`, if their first words are a few small numbers or names.
fn either(state: &State, count: &Count, lengths: &[usize]) -> Option<(Vec<Part>, u32)> {
    let blocks = state.places.iter().zip(lengths);
    let lines: Vec<_> = blocks.flat_map(|(place, &length)| place.rest().iter().take(length.min(2000))).collect();
    let mut by_lead: BTreeMap<&str, Vec<&[&[u8]]>> = BTreeMap::new();
    for line in &lines {
        let lead = str::from_utf8(line.first()?).ok().filter(|word| can_lead(word))?;
        by_lead.entry(lead).or_default().push(line);
        if by_lead.len() > MAX_EITHER_LINES {
            return None;
        }
    }
    let kinds = by_lead.len();
    let is_uniform = lines.iter().all(|line| line.len() == lines[0].len());
    let are_types =
        by_lead.keys().all(|lead| integer(lead.as_bytes()).is_none_or(|number| number <= kinds as i128 + 1));
    // Lines of one length are more likely plain rows, unless the first word looks like a type of query.
    let is_plausible = match is_uniform {
        true => are_types && lines.len() > kinds && lines[0].len() > 1,
        false => are_types || lines.len() >= 2 * kinds,
    };
    // Any short text is a list of lines that all start differently.
    let is_any_text = *count == Count::Open && lines.len() == kinds;
    if kinds < 2 || !is_plausible || is_any_text {
        return None;
    }
    let (mut rows, mut cost) = (Vec::<Row>::new(), cost::LINE + cost::COLUMN);
    for (lead, lines) in &by_lead {
        let first_slot = rows.last().map_or(state.next_slot, Row::end);
        let is_fixed = lines.iter().all(|line| line.len() == lines[0].len());
        let fits = |(row, _): &(Row, u32)| row.array.is_none() == is_fixed && row.array != Some(Count::Open);
        let longest = lines.iter().max_by_key(|line| line.len())?;
        let (row, row_cost) = state.rows(longest, Some(lead), first_slot, cost::COLUMN).into_iter().find(fits)?;
        cost += cost::EITHER_LINE + (row_cost - cost::LINE) / if is_uniform { kinds as u32 } else { 1 };
        rows.push(row);
    }
    Some((vec![Part::Either(rows)], cost))
}

/// Whether a word can be the leading text of an `either` line: a digit, or a short name that needs no escapes.
fn can_lead(word: &str) -> bool {
    let needs_escape = word.contains(['"', '\\']) || word.contains(char::is_control);
    let has_digit = word.bytes().any(|byte| byte.is_ascii_digit());
    !needs_escape && word.len() <= if has_digit { 1 } else { 12 }
}
