//! The inputs that are kept to be edited. Each behaviour gets as many edits as any other, however rare it is.

use super::behaviour::Behaviour;
use super::case::SMALL;
use std::collections::BTreeMap;
use std::sync::Arc;

const MAX_BEHAVIOURS: usize = 300;
const MAX_INPUTS_PER_BEHAVIOUR: usize = 48;
/// Larger inputs take too long to edit. Only the goal's best input may exceed the first limit.
const MAX_BYTES: usize = 16 * SMALL;
const MAX_BYTES_OF_BEST: usize = 4 << 20;

#[derive(Default)]
pub struct Corpus {
    shelves: BTreeMap<Behaviour, Shelf>,
    /// How many edits the shelf that was last chosen had had. A new shelf starts level with that.
    round: u64,
}

/// The inputs that showed one behaviour.
struct Shelf {
    parents: Vec<Parent>,
    edits: u64,
}

/// An input to edit.
#[derive(Clone)]
pub struct Parent {
    pub input: Arc<[u8]>,
    pub earlier_edits: u64,
}

/// What adding an input did to the corpus.
#[derive(PartialEq)]
pub enum Addition {
    Refused,
    /// It joined other inputs with the same behaviour.
    Kept,
    /// Its behaviour is new, or it is a new best.
    Discovery,
}

impl Corpus {
    pub fn add(&mut self, behaviour: Behaviour, input: Arc<[u8]>) -> Addition {
        let is_best = behaviour == Behaviour::Best;
        if input.len() > if is_best { MAX_BYTES_OF_BEST } else { MAX_BYTES } {
            return Addition::Refused;
        }
        let parent = Parent { input, earlier_edits: 0 };
        let has_room = self.shelves.len() < MAX_BEHAVIOURS;
        match self.shelves.get_mut(&behaviour) {
            Some(shelf) if is_best => {
                shelf.parents = vec![parent];
                Addition::Discovery
            }
            Some(shelf) if shelf.parents.len() < MAX_INPUTS_PER_BEHAVIOUR => {
                shelf.parents.push(parent);
                Addition::Kept
            }
            None if has_room || !matches!(behaviour, Behaviour::Answer(_)) => {
                self.shelves.insert(behaviour, Shelf { parents: vec![parent], edits: self.round });
                Addition::Discovery
            }
            Some(_) | None => Addition::Refused,
        }
    }

    /// The least edited input of the least edited behaviour. `None` if the corpus is empty.
    pub fn next_parent(&mut self) -> Option<Parent> {
        let shelf = self.shelves.values_mut().min_by_key(|shelf| shelf.edits)?;
        self.round = shelf.edits;
        shelf.edits += 1;
        let parent = shelf.parents.iter_mut().min_by_key(|parent| parent.earlier_edits)?;
        let chosen = parent.clone();
        parent.earlier_edits += 1;
        Some(chosen)
    }
}
