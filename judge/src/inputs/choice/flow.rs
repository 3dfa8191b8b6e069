//! The mix of the kinds of line in a block of queries.

use super::random::Random;

/// A set that churns has about this many members at most.
const CHURNED_SIZE: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Flow {
    #[default]
    Mixed,
    Grow,
    Drain,
    Churn,
    Phases,
    Single,
    /// The sets grow to this size, and later have at most one more member. Only an attack asks for this.
    Steady {
        size: usize,
    },
}

/// What a kind of line does to the sets.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Insert,
    Remove,
    Query,
}

/// The row whose kind is to be chosen.
#[derive(Clone, Copy)]
pub struct Moment {
    /// The row's place in its run, from 0.
    pub index: usize,
    pub count: usize,
    /// All the rows of a run have the same seed.
    pub seed: u64,
    /// How many members the sets have, if the block uses any.
    pub members: Option<usize>,
}

impl Flow {
    /// A flow for a search. It leaves `random` as it is, so the flows do not change what else a seed gives.
    pub fn any(random: &Random) -> Self {
        use Flow::{Churn, Drain, Grow, Mixed, Phases, Single};
        Random::keyed(random.clone().bits(), 1).choose(&[Mixed, Mixed, Mixed, Grow, Drain, Churn, Phases, Single])
    }

    /// Whether it changes anything in a block that uses no set.
    pub fn steers_any_block(self) -> bool {
        !matches!(self, Self::Mixed | Self::Churn | Self::Steady { .. })
    }

    /// Of how many insertions one brings back a removed value, if any does.
    pub fn return_odds(self) -> Option<usize> {
        match self {
            Self::Mixed => Some(8),
            Self::Churn => Some(2),
            _ => None,
        }
    }

    /// The kinds of line with these roles, in the order in which a row should try them.
    pub fn order(self, roles: &[Role], now: Moment, random: &mut Random) -> Vec<usize> {
        let mut kinds = Vec::from_iter(0..roles.len());
        let is_late = 2 * now.index >= now.count;
        let keeps_to_one_kind = match self {
            Self::Single => true,
            _ if now.members.is_some() => false,
            Self::Phases => true,
            Self::Grow | Self::Drain => !random.one_in(8),
            Self::Mixed | Self::Churn | Self::Steady { .. } => false,
        };
        if keeps_to_one_kind {
            Random::keyed(now.seed, 0).shuffle(&mut kinds);
        } else {
            random.shuffle(&mut kinds);
        }
        if let Some(members) = now.members {
            let wanted = self.wanted_roles(roles, members, now, random);
            kinds.sort_by_key(|&kind| wanted.iter().position(|&role| role == roles[kind]).unwrap_or(wanted.len()));
        } else if keeps_to_one_kind && matches!(self, Self::Phases | Self::Drain) && kinds.len() > 1 {
            // Problems usually list their updates before their questions, so that order is the likelier.
            if now.seed.is_multiple_of(2) {
                kinds[..2].sort_unstable();
            }
            kinds.swap(0, is_late.into());
        }
        kinds
    }

    /// The best comes first.
    fn wanted_roles(self, roles: &[Role], members: usize, now: Moment, random: &mut Random) -> &'static [Role] {
        use Role::{Insert, Query, Remove};
        let usual_size = 1 + now.seed as usize % CHURNED_SIZE;
        match self {
            // An even mix would keep the set near the square root of the number of rows.
            Self::Mixed if random.one_in(4) => &[Insert],
            Self::Mixed => &[],
            Self::Steady { size } if members > size => &[Remove],
            Self::Steady { size } if members < size || roles.contains(&Remove) && random.one_in(2) => &[Insert],
            Self::Steady { .. } => &[Query, Insert],
            // Only a query shows what the changes have done.
            _ if now.index + 1 == now.count => &[Query],
            Self::Phases | Self::Single if 2 * now.index < now.count => &[Insert, Query],
            Self::Phases => &[Query],
            Self::Single => &[],
            Self::Grow | Self::Drain if random.one_in(8) => &[Query, Insert],
            // It turns before the middle, so that the set is empty before the end.
            Self::Drain if 5 * now.index >= 2 * now.count => &[Remove],
            Self::Grow | Self::Drain => &[Insert, Query],
            Self::Churn if random.one_in(4) => &[Query],
            Self::Churn if random.below(2 * usual_size) < members => &[Remove],
            Self::Churn => &[Insert],
        }
    }
}
