//! Chooses more new cases than the gaps need. The fewest cases that kill the mutants miss most other bugs.

use super::disputes::Disputes;
use super::gaps::GapSearch;
use super::original::AuditedCase;
use super::pool::NewCase;
use crate::commands::search::{AnswerKind, Format, SMALL, Search, SearchError, answer_of};
use crate::judging::case::{Content, Normalize};
use crate::model::ExtraReason;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

/// With the audited cases and those that close gaps, there are at most so many small and so many large ones.
/// A case that reaches a missing bound is kept in any event.
const MAX_SMALL: usize = 48;
const MAX_LARGE: usize = 8;
const MAX_SLOW: usize = 5;
/// The largest input that counts as small.
const MAX_SMALL_BYTES: usize = 4 * SMALL;
/// How many mutants are run on how many inputs, to tell those apart.
const PANEL: usize = 16;
const CANDIDATES: usize = 96;

struct Choice<'a> {
    candidates: Vec<&'a NewCase>,
    chosen: Vec<(ExtraReason, &'a NewCase)>,
    room: usize,
}

impl<'a> Choice<'a> {
    /// Takes up to `most` of the candidates that are wanted, in their order.
    fn take(&mut self, reason: ExtraReason, most: usize, mut is_wanted: impl FnMut(&NewCase) -> bool) {
        let taken = self.candidates.extract_if(.., |it| is_wanted(it)).take(most.min(self.room));
        let before = self.chosen.len();
        self.chosen.extend(taken.map(|it| (reason, it)));
        self.room -= self.chosen.len() - before;
    }
}

pub fn choose<'a>(
    (search, format): (&Search, &Format),
    data: &[AuditedCase],
    gap_search: &'a GapSearch,
    disputes: &Disputes,
    deadline: Instant,
) -> Result<Vec<(ExtraReason, &'a NewCase)>, SearchError> {
    let gap_cases = gap_search.gap_cases();
    let is_usable = |it: &&NewCase| {
        gap_cases.iter().all(|case| case.input != it.case.input) && !disputes.judged(&it.case).is_disputed
    };
    let usable = gap_search.pool.cases.iter().filter(is_usable);
    let (missing, others): (Vec<_>, Vec<_>) = usable.partition(|it| it.boundary == Some(true));
    let (small, large): (Vec<_>, Vec<_>) = others.into_iter().partition(|it| it.bytes() <= MAX_SMALL_BYTES);
    let small_cases = data.iter().filter(|it| it.bytes() <= MAX_SMALL_BYTES).count() + gap_cases.len() / 2;
    let mut choice = Choice {
        candidates: in_turn(small),
        chosen: missing.into_iter().map(|it| (ExtraReason::Boundary, it)).collect(),
        room: MAX_SMALL.saturating_sub(small_cases),
    };
    // Where small inputs differ much in time, the slowest of them take the place of large ones.
    let cpu_ms = |it: &NewCase| disputes.judged(&it.case).cpu_ms;
    let mut times: Vec<_> = choice.candidates.iter().map(|it| cpu_ms(it)).filter(|&it| it > 0.0).collect();
    times.sort_by(|a, b| b.total_cmp(a));
    if let (Some(&slow), Some(quickest)) = (times.get(MAX_SLOW), times.last()) {
        choice.take(ExtraReason::Slow, MAX_SLOW, |it| cpu_ms(it) > slow.max(3.0 * quickest + 50.0));
    }
    choice.take(ExtraReason::Boundary, MAX_SMALL / 5, |it| it.boundary.is_some());

    let kind = |answer: &[u8]| AnswerKind::of(answer, &format.hints);
    let mut kinds = BTreeSet::new();
    for answer in data.iter().filter_map(|it| it.case.answer.as_ref()) {
        kinds.insert(kind(&Content::open(answer, Normalize::Nothing)?.0.bytes(SMALL as u64)?));
    }
    let new_cases = gap_cases.iter().copied().chain(choice.chosen.iter().map(|(_, it)| &it.case));
    kinds.extend(new_cases.filter_map(answer_of).map(kind));
    choice.take(ExtraReason::Answer, MAX_SMALL / 5, |it| {
        answer_of(&it.case).is_some_and(|answer| kinds.insert(kind(answer)))
    });

    // If nearly all answers are of one kind, the others need their share of the rest.
    choice.candidates = by_turns(choice.candidates, |it| answer_of(&it.case).map(kind));
    choose_by_kills(&mut choice, search, gap_search, deadline)?;
    choice.take(ExtraReason::Variety, usize::MAX, |_| true);

    let largest = large.iter().map(|it| it.bytes()).max().unwrap_or(0);
    choice.room = MAX_LARGE.saturating_sub(data.iter().filter(|it| it.bytes() >= largest / 2).count());
    choice.candidates = large;
    choice
        .candidates
        .sort_by_key(|it| (it.bytes() < largest / 20, it.boundary.is_none(), std::cmp::Reverse(it.bytes().ilog2())));
    choice.take(ExtraReason::FullSize, usize::MAX, |_| true);
    Ok(choice.chosen)
}

/// Boundary inputs keep their order. The other families take turns, and within one, inputs of middle size come first.
fn in_turn(cases: Vec<&NewCase>) -> Vec<&NewCase> {
    let family = |it: &NewCase| it.origin.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let (boundaries, others): (Vec<_>, Vec<_>) = cases.into_iter().partition(|it| it.boundary.is_some());
    let (tiny, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|it| it.bytes() < 24);
    [boundaries, by_turns(others, family), by_turns(tiny, family)].concat()
}

/// The first case with each key, then the second with each, and so on.
fn by_turns<K: Ord>(cases: Vec<&NewCase>, key: impl Fn(&NewCase) -> K) -> Vec<&NewCase> {
    let mut counts = BTreeMap::new();
    let mut turn = |case: &NewCase| *counts.entry(key(case)).and_modify(|it| *it += 1).or_insert(0);
    let mut numbered: Vec<(usize, _)> = cases.into_iter().map(|case| (turn(case), case)).collect();
    numbered.sort_by_key(|(turn, _)| *turn);
    numbered.into_iter().map(|(_, case)| case).collect()
}

/// Takes cases that each kill another set of the mutants that the data misses, and favours those seldom killed.
fn choose_by_kills(
    choice: &mut Choice,
    search: &Search,
    gap_search: &GapSearch,
    deadline: Instant,
) -> Result<(), SearchError> {
    let (panel, candidates) = (gap_search.panel(PANEL), &choice.candidates[..choice.candidates.len().min(CANDIDATES)]);
    let kills = search.each(candidates, deadline, |new| {
        panel.iter().map(|mutant| gap_search.kills(mutant, &new.case)).collect::<Result<Vec<_>, _>>()
    })?;
    // The first case with each set.
    let mut by_kills: BTreeMap<_, _> =
        kills.into_iter().zip(candidates.to_vec()).rev().filter_map(|(kills, new)| Some((kills?, new))).collect();
    let mut times_killed = vec![1; panel.len()];
    for _ in 0..choice.room.div_ceil(2) {
        let worth = |kills: &&Vec<bool>| {
            kills.iter().zip(&times_killed).map(|(&kills, times)| usize::from(kills) * 1000 / times).sum::<usize>()
        };
        let best = by_kills.keys().max_by_key(worth).filter(|kills| kills.contains(&true)).cloned();
        let Some((kills, best)) = best.and_then(|kills| by_kills.remove_entry(&kills)) else { break };
        times_killed.iter_mut().zip(kills).filter(|(_, kills)| *kills).for_each(|(times, _)| *times *= 2);
        choice.take(ExtraReason::Kills, 1, |it| std::ptr::eq(it, best));
    }
    Ok(())
}
