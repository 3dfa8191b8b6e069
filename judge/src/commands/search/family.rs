//! The families of inputs that a search draws from, and how often.

use super::format::{Basis, Format, Goal, Reach};
use crate::inputs::Mix;

/// Large inputs, and those far from the samples, wait for these seeds.
const FIRST_LIKELY_SEED: u64 = 6;
const FIRST_LARGE_SEED: u64 = 9;
const FIRST_FAR_SEED: u64 = 12;
pub const CASE_COMMAND_FAMILIES: u64 = 3;

#[derive(Clone, Copy)]
pub enum Origin {
    /// One of the commands that were written for a search.
    Program(usize),
    /// Each of the commands of the package's own cases in turn. The families of this kind are numbered.
    CaseCommands(u64),
    Spec(Mix, Reach),
    EditedCase,
    /// An edit of an input of this search. Only these depend on more than their seed.
    EditedInput,
}

#[derive(Clone, Copy)]
pub struct Family {
    pub origin: Origin,
    /// It gives an input for each multiple of this.
    period: u64,
    first_seed: u64,
}

impl Family {
    /// There are `commands` of the generator programs, which `are_for_search` or for the package's own cases.
    pub fn all(commands: usize, are_for_search: bool, format: &Format, goal: Goal) -> Vec<Self> {
        let every = |period, first_seed, origin| Self { origin, period, first_seed };
        let mut all: Vec<_> = match are_for_search || commands == 0 {
            true => (0..commands).map(|at| every(1, 0, Origin::Program(at))).collect(),
            false => (0..CASE_COMMAND_FAMILIES).map(|at| every(1, 0, Origin::CaseCommands(at))).collect(),
        };
        let of_spec = |reach, first_seed: u64, mixes: &[(Mix, u64)]| -> Vec<Self> {
            let first = |mix: Mix| if mix.is_large() && reach > Reach::Near { FIRST_LARGE_SEED } else { 0 };
            mixes
                .iter()
                .map(|&(mix, period)| every(period, first_seed.max(first(mix)), Origin::Spec(mix, reach)))
                .collect()
        };
        let periods = Mix::ALL.map(|mix| match mix {
            Mix::AtBounds | Mix::Medium => (mix, 2),
            Mix::Large => (mix, 3),
            Mix::OneBound | Mix::FullSize => (mix, 4),
            Mix::OneLarge => (mix, 8),
            _ => (mix, 1),
        });
        match (&format.basis, goal) {
            (Basis::Generator, _) => return all,
            (Basis::Validator(None), _) => {}
            (_, Goal::Slowness) => {
                let mixes =
                    [(Mix::FullSize, 1), (Mix::AtBounds, 1), (Mix::AnyValues, 1), (Mix::OneLarge, 3), (Mix::Large, 3)];
                all.extend(mixes.map(|(mix, period)| every(period, 0, Origin::Spec(mix, Reach::Likely))));
            }
            (Basis::Guess(_), _) => {
                all.extend(of_spec(Reach::Near, 0, &[(Mix::Small, 1), (Mix::AnyValues, 2), (Mix::FullSize, 4)]));
                all.extend(of_spec(Reach::Likely, FIRST_LIKELY_SEED, &periods));
                if goal == Goal::Failure {
                    all.extend(of_spec(Reach::FewerRules, FIRST_FAR_SEED, &[(Mix::Small, 2), (Mix::AnyValues, 4)]));
                    let larger = [(Mix::AnyValues, 1), (Mix::AtBounds, 2), (Mix::Medium, 1), (Mix::Large, 4)];
                    all.extend(of_spec(Reach::Larger, FIRST_FAR_SEED, &larger));
                }
            }
            (Basis::Spec(_), _) => all.extend(of_spec(Reach::Likely, 0, &periods)),
            (Basis::Validator(Some(draft)), _) => {
                all.extend(of_spec(Reach::Likely, 0, &periods));
                let wider =
                    [(Mix::Small, 2), (Mix::AnyValues, 2), (Mix::AtBounds, 2), (Mix::Medium, 3), (Mix::Large, 4)];
                all.extend(of_spec(Reach::Larger, 0, &wider).into_iter().filter(|_| draft.reaches().len() > 1));
            }
        }
        // Without a spec, edits are all that can reach what a generator does not.
        let copies =
            if format.spec(Reach::Likely).is_some() || goal != Goal::Data { 1 } else { all.len().div_ceil(2).max(1) };
        let edits = [Origin::EditedCase, Origin::EditedInput].map(|origin| every(1, 0, origin));
        all.extend(edits.repeat(copies));
        all.push(edits[1]);
        all
    }

    pub fn is_due(&self, seed: u64) -> bool {
        seed >= self.first_seed && seed.is_multiple_of(self.period)
    }

    pub fn is_large(&self) -> bool {
        matches!(self.origin, Origin::Spec(mix, _) if mix.is_large())
    }

    /// After this many repeated or invalid inputs in a row, it is assumed to have no others.
    pub fn max_misses(&self) -> usize {
        if self.is_large() { 12 } else { 300 }
    }
}
