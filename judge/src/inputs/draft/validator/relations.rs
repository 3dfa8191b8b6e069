//! Learns from the validator's verdicts which relations are real.
//!
//! A relation that an accepted input breaks is refuted. One that the draft lacks is adopted when it explains a rejection.

use super::{Answer, Asker, TRIALS, breaks, small_inputs};
use crate::inputs::draft::bounds::Side;
use crate::inputs::draft::claim::{Claim, Relation, Source, Standing, Term};
use crate::inputs::draft::constraints::Constraints;
use crate::inputs::parse::extend;
use crate::inputs::probe::inputs_outside;
use crate::inputs::validate::validate;

const MAX_REPAIRS: usize = 8;

impl Asker<'_, '_> {
    /// Adopts relations until small inputs are accepted, and returns how many of `TRIALS` are.
    pub fn repair(&mut self) -> usize {
        let (mut tried, mut accepted_at_first) = (Vec::new(), None);
        loop {
            let inputs = small_inputs(self.constraints, self.cases, TRIALS, 6);
            let rejected: Vec<_> = inputs.iter().filter(|input| self.ask(input) != Answer::Accepted).collect();
            if rejected.is_empty() && inputs.len() == TRIALS {
                return TRIALS;
            }
            let unrepaired = *accepted_at_first.get_or_insert(inputs.len() - rejected.len());
            let may_go_on = tried.len() < MAX_REPAIRS && !self.is_over();
            let Some(claim) = self.best_explanation(&rejected).filter(|_| may_go_on) else {
                // Those that were tried did not explain the rejections after all.
                tried.iter().for_each(|claim| self.set_standing(claim, Standing::Coincidence));
                return unrepaired;
            };
            self.set_standing(&claim, Standing::Adopted);
            tried.push(claim);
        }
    }

    /// The relation outside the draft that the most of these inputs break. Among equals it is the last upper bound,
    /// since a weak variant follows its strict one.
    fn best_explanation(&self, rejected: &[&Vec<u8>]) -> Option<Claim> {
        let claims =
            self.constraints.relations.iter().filter(|relation| !relation.is_adopted()).map(|relation| &relation.claim);
        let counted =
            claims.map(|claim| (rejected.iter().filter(|input| breaks(&self.reader, input, claim)).count(), claim));
        let (count, claim) = counted.max_by_key(|(count, claim)| (*count, claim.bounded().is_some()))?;
        (count > 0).then(|| claim.clone())
    }

    fn set_standing(&mut self, claim: &Claim, standing: Standing) {
        if let Some(relation) = self.constraints.relation(claim) {
            relation.standing = standing;
        }
    }

    /// Adopts each relation that no accepted input breaks.
    pub fn adopt_unrefuted(&mut self) {
        for input in small_inputs(self.constraints, self.cases, 3 * TRIALS, 2) {
            self.ask(&input);
        }
        if !self.is_over() {
            self.constraints.relations.iter_mut().for_each(|relation| relation.standing = Standing::Adopted);
        }
    }

    /// Tests each guessed relation. The bounds of later variables come first, and the draft's before the others.
    pub fn test_relations(&mut self) {
        let mut guesses: Vec<_> =
            self.constraints.relations.iter().filter(|relation| relation.source == Source::Guess).cloned().collect();
        guesses.sort_by_key(|relation| {
            std::cmp::Reverse((self.bounds_limited_by(&relation.claim), relation.is_adopted()))
        });
        for Relation { claim, .. } in guesses {
            if self.constraints.relation(&claim).is_none() || self.is_over() {
                continue;
            }
            let adopted_before = self.constraints.adopted().count();
            let answer = self.test(&claim);
            // A refuted relation may have hidden a real one, whose absence would be the reason for later rejections.
            if self.constraints.adopted().count() < adopted_before && self.repair() < TRIALS {
                return;
            }
            if answer == Answer::Rejected {
                self.confirm(&claim);
            }
        }
    }

    /// The index of the bounds of the variable that a claim bounds from above.
    fn bounds_limited_by(&self, claim: &Claim) -> Option<usize> {
        self.constraints
            .bounds
            .iter()
            .position(|bounds| !bounds.is_total() && claim.bounded().as_ref() == Some(&bounds.term))
    }

    fn confirm(&mut self, claim: &Claim) {
        let before = self.constraints.clone();
        let Some(relation) = self.constraints.relation(claim) else { return };
        let was_adopted = relation.is_adopted();
        (relation.source, relation.standing) = (Source::Validator, Standing::Adopted);
        // A constant may be the real reason for the rejection. Then the variable cannot grow with its supposed limit.
        if let Some(at) = self.bounds_limited_by(claim).filter(|_| !was_adopted)
            && self.ask_about_value(at, Side::Upper, self.constraints.bounds[at].seen.hi + 2) != Answer::Accepted
        {
            *self.constraints = before;
        }
    }

    /// Asks about inputs that break one claim. If one is accepted, the claim is gone.
    pub fn test(&mut self, claim: &Claim) -> Answer {
        let mut answer = Answer::Implied;
        for input in self.inputs_free_of(claim) {
            if answer != Answer::Accepted && breaks(&self.reader, &input, claim) {
                answer = answer.max(self.ask(&input));
            }
        }
        // A rejection proves nothing if inputs that keep the claim are rejected too.
        if answer == Answer::Rejected && !self.accepts_all(&small_inputs(self.constraints, self.cases, 3, 3)) {
            return Answer::Unknown;
        }
        answer
    }

    /// Inputs of the draft without one claim: first those that aim to break it narrowly, and then random ones.
    fn inputs_free_of(&self, claim: &Claim) -> Vec<Vec<u8>> {
        let mut without = self.constraints.clone();
        without.relations.retain(|relation| relation.claim != *claim);
        let mut inputs = self.inputs_just_outside(claim, without.clone()).unwrap_or_default();
        // The variable stays within the other names that may bound it, or they would be the reason for a rejection.
        let mut within_others = without.clone();
        let own_limit = claim.inequality().map(|(_, limit)| limit);
        for other in &mut within_others.relations {
            if other
                .claim
                .inequality()
                .is_some_and(|(term, limit)| claim.bounded().as_ref() == Some(term) && Some(limit) != own_limit)
            {
                other.standing = Standing::Adopted;
            }
        }
        inputs.extend(small_inputs(&within_others, self.cases, 4, 6));
        inputs.extend(small_inputs(&without, self.cases, 4, 6));
        inputs
    }

    fn inputs_just_outside(&self, claim: &Claim, mut others: Constraints) -> Option<Vec<Vec<u8>>> {
        if let Some(at) = self.bounds_limited_by(claim).filter(|&at| others.bounds[at].upper.source == Source::Guess) {
            others.bounds[at].upper.value = None;
        }
        let spec = others.spec(self.cases)?;
        let with_claim = extend(&spec, &claim.text(&spec)).ok()?;
        let outside = inputs_outside(&with_claim, &with_claim.constraints[spec.constraints.len()]);
        // An input that breaks another line too says nothing about this one. But an edge whose end is out of range
        // cannot help breaking the rules of its graph.
        let bounds_a_label = |relation: &Relation| {
            relation.claim.labels().0.iter().any(|&var| claim.bounded() == Some(Term::Value(var)))
        };
        let is_fair = |input: &Vec<u8>| others.adopted().any(bounds_a_label) || validate(&spec, input).is_ok();
        Some(outside.into_iter().map(|(input, _)| input).filter(is_fair).collect())
    }
}
