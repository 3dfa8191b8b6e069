//! Climbs towards the input that costs a program most time.
//!
//! It keeps the few designs that were slowest for each program, and asks for edits of those. Most edits are tried at a
//! reduced scale, where they are cheap. One that is clearly slower than all before it is then tried at full size.

use crate::inputs::{Design, Designer, Random, Scale};
use std::time::Duration;

/// How many designs are kept for a program at each level. With only one, a lucky measurement would end the climb.
const KEPT: usize = 4;
/// A time is a gain if it exceeds the best by this factor and this margin. Less may be noise.
const GAIN_FACTOR: f64 = 1.15;
const GAIN_MARGIN: Duration = Duration::from_millis(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Reduced,
    Full,
}

/// A design, and the scale at which an input was or will be made from it.
#[derive(Clone)]
pub struct Designed<'a> {
    pub designer: &'a Designer,
    pub design: Design,
    pub scale: Scale,
}

/// What to try next.
#[derive(Clone)]
pub enum Move<'a> {
    Edit(Designed<'a>),
    Make(Designed<'a>),
}

#[derive(Default)]
pub struct Climber<'a> {
    /// By program, and then by level.
    rankings: Vec<[Ranking<'a>; 2]>,
    to_scale_up: Vec<Designed<'a>>,
}

#[derive(Default)]
struct Ranking<'a> {
    /// The slowest first.
    kept: Vec<(Duration, Designed<'a>)>,
    edits_since_gain: u32,
}

impl Level {
    /// After so many edits with no gain, the climb has reached its top.
    fn patience(self) -> u32 {
        match self {
            Self::Reduced => 150,
            Self::Full => 30,
        }
    }

    fn of(scale: Scale) -> Self {
        if scale == Scale::FULL { Self::Full } else { Self::Reduced }
    }
}

impl<'a> Climber<'a> {
    /// Takes the time of each program on an input, and returns whether one is a gain. A time of zero is not ranked, and a
    /// program with no time is no longer of interest.
    pub fn record(&mut self, designed: &Designed<'a>, times: &[Option<Duration>]) -> bool {
        self.rankings.resize_with(self.rankings.len().max(times.len()), Default::default);
        let (level, mut has_gained) = (Level::of(designed.scale), false);
        for (rankings, time) in self.rankings.iter_mut().zip(times) {
            match *time {
                None => *rankings = Default::default(),
                Some(Duration::ZERO) => {}
                Some(time) => has_gained |= rankings[level as usize].add(time, designed),
            }
        }
        if has_gained && level == Level::Reduced {
            self.to_scale_up.push(Designed { scale: Scale::FULL, ..designed.clone() });
        }
        has_gained
    }

    /// `None` if every program's climb at this level has reached its top, or has not begun.
    pub fn next_move(&mut self, level: Level, seed: u64) -> Option<Move<'a>> {
        // The latest gain is the greatest.
        if let Some(designed) = self.to_scale_up.pop_if(|_| level == Level::Full) {
            return Some(Move::Make(designed));
        }
        let rankings = self.rankings.iter_mut().map(|rankings| &mut rankings[level as usize]);
        let open = rankings.filter(|ranking| !ranking.kept.is_empty() && ranking.edits_since_gain < level.patience());
        let ranking = open.min_by_key(|ranking| ranking.edits_since_gain)?;
        ranking.edits_since_gain += 1;
        // Two draws favour the slowest.
        let mut random = Random::keyed(seed, level as u64);
        let candidates = 1 + random.below(ranking.kept.len());
        Some(Move::Edit(ranking.kept[random.below(candidates)].1.clone()))
    }
}

impl<'a> Ranking<'a> {
    fn add(&mut self, time: Duration, designed: &Designed<'a>) -> bool {
        let is_gain = self.kept.first().is_none_or(|(best, _)| time > best.mul_f64(GAIN_FACTOR) + GAIN_MARGIN);
        if is_gain {
            self.edits_since_gain = 0;
        }
        let place = self.kept.partition_point(|(other, _)| *other >= time);
        self.kept.insert(place, (time, designed.clone()));
        // A design that is far behind the best is no longer worth an edit.
        let least_worthwhile = self.kept[0].0 / 2;
        self.kept.retain(|(other, _)| *other >= least_worthwhile);
        self.kept.truncate(KEPT);
        is_gain
    }
}
