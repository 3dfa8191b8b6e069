//! Named sets. What a spec demands of them is a comparison, so this only works out their sizes and their members.

mod members;

pub use members::{Member, Members, Victim};

use super::distinct::enough_values;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{
    Action, Comparison, Constraint, Expr, Kind, NamedSet, ROOT, ScopeId, SetUse, Spec, VarId, cpp,
};
use crate::inputs::values::{Cursor, Values};
use std::collections::HashMap;

/// Decides whether the current row of a scope stays in the input. It may change the row's values.
type Keep<'a> = &'a mut dyn FnMut(&mut Values, &mut Cursor, ScopeId) -> bool;

#[derive(Clone, Default)]
struct Contents {
    copies: HashMap<Vec<i128>, i128>,
    size: i128,
}

/// What a row has done to one set.
struct Change {
    set: usize,
    member: Vec<i128>,
    growth: i128,
}

struct Follower<'a> {
    spec: &'a Spec,
    contents: Vec<Contents>,
    /// For each scope, its variables that are computed from a set, and the scopes below it that lead to more.
    computed: Vec<Vec<VarId>>,
    children: Vec<Vec<ScopeId>>,
}

/// Fills the columns that are computed from sets.
pub fn derive(spec: &Spec, values: &mut Values) {
    follow(spec, values, &mut |_, _, _| true);
}

/// The same as `derive`, except that a row which is not kept leaves the sets as they were.
pub fn follow(spec: &Spec, values: &mut Values, keep: Keep) {
    if spec.sets.is_empty() {
        return;
    }
    let scopes = 0..spec.scopes.len();
    let computed_in = |scope| Vec::from_iter(spec.vars_of(scope).filter(|&var| spec.vars[var].kind.is_of_a_set()));
    let computed = Vec::from_iter(scopes.clone().map(computed_in));
    let is_needed =
        |&outer: &ScopeId| scopes.clone().any(|inner| spec.encloses(outer, inner) && !computed[inner].is_empty());
    let children = scopes.clone().map(|scope| spec.children(scope).filter(is_needed).collect()).collect();
    let mut follower = Follower { spec, contents: vec![Contents::default(); spec.sets.len()], computed, children };
    follower.row(values, &mut Cursor::new(spec), ROOT, keep);
}

impl Follower<'_> {
    fn row(&mut self, values: &mut Values, cursor: &mut Cursor, scope: ScopeId, keep: Keep) {
        let row = cursor.rows[scope];
        for (set, contents) in self.spec.sets.iter().zip(&mut self.contents) {
            if set.test == scope {
                *contents = Contents::default();
            }
        }
        for &var in &self.computed[scope] {
            if let Kind::SetSize { set, .. } = self.spec.vars[var].kind {
                values.set(var, row, Some(self.contents[set].size));
            }
        }
        let changes = self.apply_uses(values, cursor, scope);
        if !keep(values, cursor, scope) {
            changes.into_iter().for_each(|change| self.contents[change.set].add(change.member, -change.growth));
            return;
        }
        for child in self.children[scope].clone() {
            let run = values.run(child, row).unwrap_or_default();
            for row in run.clone() {
                cursor.move_to(child, run.start, row);
                self.row(values, cursor, child, keep);
            }
        }
    }

    fn apply_uses(&mut self, values: &mut Values, cursor: &mut Cursor, scope: ScopeId) -> Vec<Change> {
        let (spec, row, mut changes) = (self.spec, cursor.rows[scope], Vec::new());
        for (set, usage) in spec.set_uses(scope) {
            let Some(member) = usage.vars.iter().map(|&var| values.get(var, row)).collect::<Option<Vec<_>>>() else {
                values.set(usage.flag, row, None);
                continue;
            };
            let is_member = self.contents[set].copies.get(&member).is_some_and(|&copies| copies > 0);
            values.set(usage.flag, row, Some(is_member.into()));
            let growth = usage.action.growth(is_member);
            if growth != 0 && usage.guards.iter().all(|guard| cursor.holds(spec, values, guard) == Ok(true)) {
                self.contents[set].add(member.clone(), growth);
                changes.push(Change { set, member, growth });
            }
        }
        changes
    }
}

impl Contents {
    fn add(&mut self, member: Vec<i128>, copies: i128) {
        *self.copies.entry(member).or_default() += copies;
        self.size += copies;
    }
}

/// If a constraint inserts a value in each row of a run that removes none, that the run has enough values to choose from.
pub fn implied(spec: &Spec, origin: &Constraint) -> Option<Comparison> {
    let flag = origin.comparison()?.left.as_var()?;
    let (_, usage) = spec.set_uses(origin.scope).find(|(_, usage)| usage.flag == flag)?;
    let mut all_uses = spec.sets.iter().flat_map(|set| &set.uses);
    let is_removed = all_uses
        .any(|other| other.action == Action::Remove && spec.encloses(origin.scope, spec.vars[other.flag].scope));
    let demands_absence = usage.action == Action::Insert && origin.comparison()?.right == Expr::Const(0);
    let applies = demands_absence && origin.guards.is_empty() && origin.scope != ROOT && !is_removed;
    applies.then(|| enough_values(spec, &usage.vars))?
}

/// If a constraint bounds a size or a rank from above, the most that the insertions of a test let that be.
pub fn limit_by_insertions(spec: &Spec, bound: &Constraint) -> Option<i128> {
    let var = bound.comparison()?.left.as_var().filter(|_| !spec.sets.is_empty())?;
    let is_its_line = |guard: &Comparison| {
        let (Some(branch), Some(line @ 0..64)) = (spec.vars[var].branch, guard.right.as_const()) else { return false };
        guard.left == Expr::Var(branch.choice) && branch.lines == 1 << line
    };
    let applies = |other: &&Constraint| other.guards.iter().all(|own| bound.guards.contains(own) || is_its_line(own));
    let as_rank = spec.constraints.iter().filter(applies).find(|other| spec.rank_in(other) == Some(var));
    let size = as_rank.map_or(Some(var), |rank| rank.comparison()?.right.as_var())?;
    let Kind::SetSize { set, .. } = spec.vars[size].kind else { return None };
    let mut solver = Solver::new(spec);
    solver.propagate();
    let NamedSet { test, uses, .. } = &spec.sets[set];
    let insertions = uses.iter().filter(|usage| usage.action.inserts()).map(|usage| {
        let scope = spec.vars[usage.flag].scope;
        let blocks = spec.chain(scope).take_while(|block| block != test);
        let counts = blocks.map(|block| solver.range(&spec.scopes[block].count).map_or(i128::MAX, |count| count.hi));
        // The size is the one before its own row.
        counts.fold(1, i128::saturating_mul) - i128::from(scope == spec.vars[size].scope)
    });
    Some(insertions.fold(0, i128::saturating_add))
}

/// The C++ statement that fills the columns which are computed from the set with this index.
pub fn cpp(spec: &Spec, index: usize) -> String {
    let NamedSet { test, uses, .. } = &spec.sets[index];
    let is_size = |&var: &VarId| matches!(spec.vars[var].kind, Kind::SetSize { set, .. } if set == index);
    let sizes = cpp::columns(&Vec::from_iter((0..spec.vars.len()).filter(is_size)));
    let usage = |SetUse { action, vars, flag, guards }: &SetUse| {
        format!("SetUse{{{action:?}, {flag}, {}, {}}}", cpp::columns(vars), cpp::guards(guards))
    };
    format!("NamedSet{{{test}, {sizes}, {}}}.follow(0);", cpp::list(uses.iter().map(usage)))
}
