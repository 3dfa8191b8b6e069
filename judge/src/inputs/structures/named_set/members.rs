//! The contents of a set while an input is generated. Each question about them takes logarithmic time.

use crate::inputs::choice::Random;
use crate::inputs::spec::VarId;
use std::collections::BTreeSet;

/// One insertion.
pub struct Member {
    pub parts: Vec<i128>,
    /// The variables and the row that it came from, where a string has its text.
    pub vars: Vec<VarId>,
    pub row: usize,
}

/// Which member a row takes.
#[derive(Clone, Copy)]
pub enum Victim {
    Any,
    Least,
    Greatest,
    Newest,
    Oldest,
}

/// A member is known by its index in `history`.
#[derive(Default)]
pub struct Members {
    /// Every insertion so far, in order.
    pub history: Vec<Member>,
    by_value: BTreeSet<(Vec<i128>, usize)>,
    by_age: BTreeSet<usize>,
    /// The members in no order, and where each is in that list.
    unordered: Vec<usize>,
    places: Vec<usize>,
    /// Absent values. Among them is each that is next to a member in its last part, so a run of members ends at one.
    gaps: BTreeSet<Vec<i128>>,
    /// The member of each change so far, so that the changes of a failed row can be undone.
    changes: Vec<usize>,
    removed: Vec<usize>,
}

impl Members {
    pub fn len(&self) -> usize {
        self.unordered.len()
    }

    pub fn find(&self, parts: &[i128]) -> Option<usize> {
        let (next, member) = self.by_value.range((parts.to_vec(), 0)..).next()?;
        (next == parts).then_some(*member)
    }

    pub fn insert(&mut self, member: Member) {
        self.history.push(member);
        self.places.push(0);
        self.changes.push(self.history.len() - 1);
        self.enter(self.history.len() - 1);
    }

    pub fn remove(&mut self, member: usize) {
        self.changes.push(member);
        self.removed.push(member);
        self.leave(member);
    }

    pub fn change_count(&self) -> usize {
        self.changes.len()
    }

    /// Undoes all but the first `kept` changes.
    pub fn undo(&mut self, kept: usize) {
        for member in self.changes.split_off(kept).into_iter().rev() {
            if self.by_age.contains(&member) {
                self.leave(member);
                self.history.pop();
                self.places.pop();
            } else {
                self.removed.pop();
                self.enter(member);
            }
        }
    }

    fn enter(&mut self, member: usize) {
        let parts = self.history[member].parts.clone();
        for step in [-1, 1] {
            let mut neighbour = parts.clone();
            neighbour[parts.len() - 1] += step;
            if self.find(&neighbour).is_none() {
                self.gaps.insert(neighbour);
            }
        }
        self.gaps.remove(&parts);
        self.by_value.insert((parts, member));
        self.by_age.insert(member);
        self.places[member] = self.unordered.len();
        self.unordered.push(member);
    }

    fn leave(&mut self, member: usize) {
        let (parts, place) = (self.history[member].parts.clone(), self.places[member]);
        self.by_value.remove(&(parts.clone(), member));
        self.by_age.remove(&member);
        self.unordered.swap_remove(place);
        if let Some(&moved) = self.unordered.get(place) {
            self.places[moved] = place;
        }
        if self.find(&parts).is_none() {
            self.gaps.insert(parts);
        }
    }

    pub fn choose(&self, victim: Victim, random: &mut Random) -> Option<usize> {
        match victim {
            Victim::Any => random.pick(&self.unordered).copied(),
            Victim::Least => self.by_value.first().map(|&(_, member)| member),
            Victim::Greatest => self.by_value.last().map(|&(_, member)| member),
            Victim::Newest => self.by_age.last().copied(),
            Victim::Oldest => self.by_age.first().copied(),
        }
    }

    /// A member that was removed and has not come back. It is often the last to have gone.
    pub fn choose_removed(&self, random: &mut Random) -> Option<usize> {
        let member = *if random.one_in(2) { self.removed.last() } else { random.pick(&self.removed) }?;
        self.find(&self.history[member].parts).is_none().then_some(member)
    }

    /// The nearest last part, upwards or downwards, with which these parts are not a member.
    pub fn nearest_absent(&self, parts: Vec<i128>, is_upwards: bool) -> i128 {
        let gap = match self.find(&parts) {
            None => None,
            Some(_) if is_upwards => self.gaps.range(parts.clone()..).next(),
            Some(_) => self.gaps.range(..parts.clone()).next_back(),
        };
        gap.unwrap_or(&parts)[parts.len() - 1]
    }
}
