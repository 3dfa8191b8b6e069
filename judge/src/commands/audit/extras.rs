//! Chooses more new cases than the gaps need. The fewest cases that kill the mutants would miss most other bugs.
//!
//! Each reason to want a small case makes a list of candidates, and the lists are merged evenly until there is no more room.

use super::climb::Ascent;
use super::disputes::Disputes;
use super::hunt::Hunt;
use super::labelled::Labelled;
use super::original::AuditedCase;
use super::pool::PooledCase;
use crate::judging::case::{Content, Normalize};
use crate::model::ExtraReason;
use crate::search::parallel::{self, halfway_to};
use crate::search::{AnswerKind, SMALL, SearchError, Sources};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

/// With the audited cases and those that close gaps, there are about so many small and so many large cases.
const MAX_SMALL: usize = 48;
const MAX_LARGE: usize = 8;
/// Slow inputs and attacks are added while the data has fewer large cases than this.
const MAX_WITH_ATTACKS: usize = 28;
/// The largest input that counts as small.
const MAX_SMALL_BYTES: usize = 4 * SMALL;
/// An input below this size is likely to be like one that closes a gap.
const TINY_BYTES: usize = 24;
/// How many mutants are run on how many cases, to tell those cases apart.
const PANEL_MUTANTS: usize = 16;
const PANEL_CASES: usize = 96;

#[derive(Clone, Copy)]
pub struct Extra<'a> {
    pub reason: ExtraReason,
    pub pooled: &'a PooledCase,
}

/// The accepted submissions have been compared on the cases that this returns, and none contests one.
pub fn choose<'a>(
    sources: &Sources,
    data: &[AuditedCase],
    hunt: &'a Hunt,
    ascent: &'a Ascent,
    labelled: &Labelled,
    disputes: &Disputes,
    deadline: Instant,
) -> Result<Vec<Extra<'a>>, SearchError> {
    let is_usable = |pooled: &&PooledCase| {
        !hunt.witnesses.iter().chain(labelled.cases()).any(|witness| witness.is_same_as(&pooled.case))
            && !disputes.agreement_on(&pooled.case).is_some_and(|agreement| agreement.is_contested)
    };
    let (missing, others): (Vec<_>, Vec<_>) =
        hunt.pool.cases().iter().filter(is_usable).partition(|pooled| pooled.reaches_missing_bound);
    let (small, large): (Vec<_>, Vec<_>) = others.into_iter().partition(|pooled| size(pooled) <= MAX_SMALL_BYTES);
    let kind_of = |answer: &[u8]| AnswerKind::of(answer, &sources.space.hints);
    let varied = in_varied_order(small, kind_of);
    let lists = [
        (ExtraReason::Boundary, varied.iter().copied().filter(|pooled| pooled.is_boundary).collect()),
        (ExtraReason::Answer, with_new_answers(&varied, data, hunt, kind_of)?),
        (ExtraReason::Kills, with_new_kills(&varied, sources, hunt, halfway_to(deadline))?),
        (ExtraReason::Slow, slow_for_accepted(&varied, disputes)),
        (ExtraReason::Variety, varied.iter().copied().filter(|pooled| !pooled.is_boundary).collect()),
    ];
    // A case that closes a gap is shrunk, and so is worth about half of another.
    let small_cases =
        data.iter().filter(|audited| audited.bytes() <= MAX_SMALL_BYTES).count() + hunt.witnesses.len() / 2;

    let mut chosen: Vec<_> =
        missing.into_iter().map(|pooled| Extra { reason: ExtraReason::Boundary, pooled }).collect();
    chosen.extend(merge_lists(lists).into_iter().take(MAX_SMALL.saturating_sub(small_cases)));
    chosen.extend(largest(large, data).map(|pooled| Extra { reason: ExtraReason::FullSize, pooled }));
    let slow = ascent.slow_cases().map(|pooled| Extra { reason: ExtraReason::Slow, pooled });
    let attacks = ascent.attacks().map(|pooled| Extra { reason: ExtraReason::Attack, pooled });
    let large_cases = data.iter().filter(|audited| audited.bytes() > MAX_SMALL_BYTES).count().max(MAX_LARGE);
    for extra in slow.chain(attacks).take(MAX_WITH_ATTACKS.saturating_sub(large_cases)) {
        if is_usable(&extra.pooled) && !chosen.iter().any(|other| other.pooled.case.is_same_as(&extra.pooled.case)) {
            chosen.push(extra);
        }
    }

    // Those that have been compared already are kept, even if the time is up.
    parallel::each(sources.jury.engine, &chosen, deadline, |extra| disputes.compare(&extra.pooled.case))?;
    let is_agreed =
        |extra: &Extra| disputes.agreement_on(&extra.pooled.case).is_some_and(|agreement| !agreement.is_contested);
    chosen.retain(|extra| disputes.accepted.is_empty() || is_agreed(extra));
    Ok(chosen)
}

fn size(pooled: &PooledCase) -> usize {
    pooled.case.input.len()
}

/// The first case of each list, then the second of each, and so on. A case is taken only once.
fn merge_lists<'a>(lists: impl IntoIterator<Item = (ExtraReason, Vec<&'a PooledCase>)>) -> Vec<Extra<'a>> {
    let all = lists.into_iter().flat_map(|(reason, list)| list.into_iter().map(move |pooled| Extra { reason, pooled }));
    let mut extras = interleaved(all.collect(), |extra| extra.reason);
    let mut taken = BTreeSet::new();
    extras.retain(|extra| taken.insert(std::ptr::from_ref(extra.pooled)));
    extras
}

/// The first item with each key, then the second with each, and so on.
fn interleaved<T, K: Ord>(items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut counts = BTreeMap::new();
    let mut numbered = Vec::new();
    for item in items {
        let count: &mut usize = counts.entry(key(&item)).or_default();
        *count += 1;
        numbered.push((*count, item));
    }
    numbered.sort_by_key(|(number, _)| *number);
    numbered.into_iter().map(|(_, item)| item).collect()
}

/// Neighbours in this order differ in their kind of answer and in their source, and tiny inputs come late.
fn in_varied_order(cases: Vec<&PooledCase>, kind_of: impl Fn(&[u8]) -> AnswerKind) -> Vec<&PooledCase> {
    // A generator's command ends with the seed.
    let source_of = |pooled: &&PooledCase| pooled.origin.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let mut cases = interleaved(cases, source_of);
    cases.sort_by_key(|pooled| !pooled.is_boundary && size(pooled) < TINY_BYTES);
    interleaved(cases, |pooled| pooled.case.answer.as_deref().map(&kind_of))
}

/// One case for each kind of answer that neither the data nor a witness has.
fn with_new_answers<'a>(
    cases: &[&'a PooledCase],
    data: &[AuditedCase],
    hunt: &Hunt,
    kind_of: impl Fn(&[u8]) -> AnswerKind,
) -> Result<Vec<&'a PooledCase>, SearchError> {
    let mut kinds: BTreeSet<_> =
        hunt.witnesses.iter().filter_map(|witness| witness.answer.as_deref()).map(&kind_of).collect();
    for answer in data.iter().filter_map(|audited| audited.case.answer.as_ref()) {
        let (mut content, _) = Content::open(answer, Normalize::Nothing)?;
        kinds.insert(kind_of(&content.bytes(SMALL as u64)?));
    }
    let is_new =
        |pooled: &&PooledCase| pooled.case.answer.as_deref().is_some_and(|answer| kinds.insert(kind_of(answer)));
    Ok(cases.iter().copied().filter(is_new).collect())
}

/// Cases that each kill another set of the mutants that the data misses. Those that kill the mutants which the earlier
/// ones seldom do come first.
fn with_new_kills<'a>(
    cases: &[&'a PooledCase],
    sources: &Sources,
    hunt: &Hunt,
    deadline: Instant,
) -> Result<Vec<&'a PooledCase>, SearchError> {
    let (jury, panel) = (sources.jury, hunt.panel(PANEL_MUTANTS));
    let cases = &cases[..cases.len().min(PANEL_CASES)];
    let kills = parallel::each(jury.engine, cases, deadline, |pooled| {
        panel.iter().map(|mutant| mutant.seems_to_fail(jury, &pooled.case)).collect::<Result<Vec<bool>, _>>()
    })?;
    let mut first_with_kills = BTreeMap::new();
    for (kills, &pooled) in kills.into_iter().zip(cases) {
        if let Some(kills) = kills.filter(|kills| kills.contains(&true)) {
            first_with_kills.entry(kills).or_insert(pooled);
        }
    }
    // Each time that a mutant is killed, killing it again is worth half as much.
    let mut worth = vec![1.0; panel.len()];
    let mut ordered = Vec::new();
    loop {
        let total = |kills: &[bool]| {
            kills.iter().zip(&worth).map(|(&kills, worth)| if kills { *worth } else { 0.0 }).sum::<f64>()
        };
        let best = first_with_kills.keys().max_by(|first, second| total(first).total_cmp(&total(second))).cloned();
        let Some(best) = best else { return Ok(ordered) };
        ordered.extend(first_with_kills.remove(&best));
        worth.iter_mut().zip(best).filter(|(_, is_killed)| *is_killed).for_each(|(worth, _)| *worth /= 2.0);
    }
}

/// Where small inputs differ much in time, the slowest of them take the place of large ones.
fn slow_for_accepted<'a>(cases: &[&'a PooledCase], disputes: &Disputes) -> Vec<&'a PooledCase> {
    let total = |pooled: &PooledCase| Some(disputes.agreement_on(&pooled.case)?.times.into_iter().flatten().sum());
    let mut timed: Vec<(Duration, _)> = cases.iter().filter_map(|&pooled| Some((total(pooled)?, pooled))).collect();
    timed.sort_by_key(|(time, _)| Reverse(*time));
    let clearly_slower = timed.last().map_or(Duration::ZERO, |(quickest, _)| 3 * *quickest + Duration::from_millis(50));
    timed.into_iter().take_while(|(time, _)| *time > clearly_slower).map(|(_, pooled)| pooled).collect()
}

/// The large cases that the data has room for. Of those near the greatest size, the boundary inputs come first.
fn largest<'a>(mut cases: Vec<&'a PooledCase>, data: &[AuditedCase]) -> impl Iterator<Item = &'a PooledCase> {
    let greatest = cases.iter().map(|pooled| size(pooled)).max().unwrap_or(0);
    cases.sort_by_key(|pooled| (size(pooled) < greatest / 20, !pooled.is_boundary, Reverse(size(pooled).ilog2())));
    let in_data = data.iter().filter(|audited| audited.bytes() >= greatest / 2).count();
    cases.into_iter().take(MAX_LARGE.saturating_sub(in_data))
}
