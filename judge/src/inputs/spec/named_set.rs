//! A set that the rows of an input fill and empty.
//!
//! Each use of a set has a computed variable that says whether the set has the row's value. So `insert(live, x)` is the
//! comparison that this variable is 0, and the set's contents do not depend on which constraints are in force.

use super::expr::{Comparison, ScopeId, VarId};

#[derive(Clone, Debug)]
pub struct NamedSet {
    pub name: String,
    /// The first name in each of its changes. The parser finds these before it reads any constraint.
    pub changed_with: Vec<VarId>,
    /// The scope in each of whose rows it starts empty.
    pub test: ScopeId,
    /// In the order in which they apply to a row: those that only look, and then the changes as they are written.
    pub uses: Vec<SetUse>,
}

#[derive(Clone, Debug)]
pub struct SetUse {
    pub action: Action,
    /// The parts of a member. A string is there by its `Kind::Identity`.
    pub vars: Vec<VarId>,
    /// Its `Kind::IsMember`.
    pub flag: VarId,
    /// A change is made where all of these hold.
    pub guards: Vec<Comparison>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Look,
    Insert,
    /// Inserts a value even if the set has it, which makes it a multiset.
    InsertCopy,
    Remove,
}

impl Action {
    pub const CHANGES: [(&str, Self); 3] =
        [("insert", Self::Insert), ("insert_copy", Self::InsertCopy), ("remove", Self::Remove)];

    pub fn inserts(self) -> bool {
        matches!(self, Self::Insert | Self::InsertCopy)
    }

    /// By how much it changes the size of a set. A change that is not allowed does nothing.
    pub fn growth(self, is_member: bool) -> i128 {
        match (self, is_member) {
            (Self::Insert, false) | (Self::InsertCopy, _) => 1,
            (Self::Remove, true) => -1,
            _ => 0,
        }
    }
}
