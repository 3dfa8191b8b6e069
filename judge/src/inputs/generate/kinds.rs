//! Chooses which kind of query a row is: the line of an `either`, or a value that conditions test, as in `if t == 1:`.

use super::builder::{Builder, Failure, Outcome, Run};
use super::plan::{Kinds, Literal};
use crate::inputs::choice::{Flow, Moment, Position};
use crate::inputs::range::Range;
use crate::inputs::spec::{ScopeId, VarId};

/// After so many failures, a row gives up the kind that the flow asks for. The set may be full, for example.
const FAILURES_FOR_ANY_KIND: usize = 2;

impl<'a, 'b> Builder<'a, 'b> {
    /// The flow is the same for all the names of an input.
    pub(super) fn flow(&self) -> Flow {
        self.shapes[0].flow
    }

    /// The kinds of query that a variable chooses between, unless it is to be drawn like any other value.
    pub(super) fn kinds_of(&self, var: VarId, run: &Run) -> Option<&'b Kinds> {
        let kinds = self.plans.vars[var].kinds.as_ref().filter(|_| !run.is_pooled(var))?;
        (kinds.uses_sets || self.flow().steers_any_block()).then_some(kinds)
    }

    /// Takes the first kind that the flow asks for and that is possible.
    pub(super) fn draw_kind(&mut self, var: VarId, kinds: &Kinds, run: &Run) -> Outcome<'a> {
        let Position { index, count, seed } = run.at;
        let members = kinds.uses_sets.then(|| self.sets.iter().map(|set| set.members.len()).sum());
        let flow = if run.failures < FAILURES_FOR_ANY_KIND { self.flow() } else { Flow::Mixed };
        let order = flow.order(&kinds.roles, Moment { index, count, seed, members }, &mut self.random);
        let (domains, mut failure) = (self.solver.domains.clone(), Failure::Unmet(None));
        for kind in order {
            match self.try_kind(var, &kinds.values[kind], run) {
                Ok(()) => return Ok(()),
                Err(unmet) => failure = unmet,
            }
            self.solver.domains.clone_from(&domains);
        }
        Err(failure)
    }

    fn try_kind(&mut self, var: VarId, value: &Literal, run: &Run) -> Outcome<'a> {
        self.fix(var, value, run)?;
        let scope = self.spec.vars[var].scope;
        for &later in self.plans.scopes[scope].drawn.iter().filter(|&&later| later > var) {
            if self.solver.is_taken(self.spec.vars[later].branch) {
                self.solver.narrowed(later, None)?;
            }
        }
        if self.needs_a_member_of_an_empty_set(scope) { Err(Failure::Unmet(None)) } else { Ok(()) }
    }

    fn needs_a_member_of_an_empty_set(&self, scope: ScopeId) -> bool {
        self.spec.set_uses(scope).any(|(set, usage)| {
            self.sets[set].members.len() == 0
                && self.solver.is_taken(self.spec.vars[usage.flag].branch)
                && self.solver.narrowed(usage.flag, None).is_ok_and(|flags| flags == Range::point(1))
        })
    }
}
