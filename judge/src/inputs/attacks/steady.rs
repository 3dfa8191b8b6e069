//! The keys for a table that holds a named set. Such a table is rebuilt whenever the set outgrows it, which scatters
//! the keys. So the set is filled only as far as they collide, and the remaining rows are about one more key.

use crate::inputs::choice::Flow;
use std::collections::{HashMap, HashSet};

pub struct SteadySet {
    /// The members that are inserted first, and stay.
    residents: Vec<i128>,
    /// Its search passes all of those. It is asked for, inserted and removed again.
    visitor: i128,
}

impl SteadySet {
    /// Takes the keys that a list would get if it could repeat them, the last of which is one of the slowest to find.
    pub fn new(mut keys: Vec<i128>) -> Option<Self> {
        let visitor = keys.pop()?;
        let mut seen = HashSet::from([visitor]);
        keys.retain(|&key| seen.insert(key));
        Some(Self { residents: keys, visitor })
    }

    pub fn flow(&self) -> Flow {
        Flow::Steady { size: self.residents.len() }
    }

    /// The key for each value that the flow has drawn, in the order of the rows. A name that the spec does not use
    /// with the set has `None`.
    pub fn keys_for(&self, drawn: impl Iterator<Item = Option<i128>>) -> Vec<i128> {
        let mut keys = HashMap::new();
        let mut unused = self.residents.iter().copied();
        let mut key_for = |value: i128| *keys.entry(value).or_insert_with(|| unused.next().unwrap_or(self.visitor));
        drawn.map(|value| value.map_or(self.visitor, &mut key_for)).collect()
    }
}
