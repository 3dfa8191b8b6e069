//! Finds the relations that all cases keep, and gives each its standing.
//!
//! A relation is adopted only if the layout suggests it and so many values keep it that chance is no explanation.

use super::bounds::Bounds;
use super::cases::{Cases, MAX_RELATED};
use super::claim::Standing::{self, Adopted, Coincidence, Usual};
use super::claim::{Claim, Relation, Source, Term};
use crate::inputs::divisors::greatest_common_divisor;
use crate::inputs::spec::Relation::{AtMost, Equal, Less, Unequal};
use crate::inputs::spec::{ByteSet, Expr, Property, VarId};

/// So many values, or steps from one value to the next, seldom keep a relation by chance.
const MANY: usize = 8;

pub fn kept_by(cases: &mut Cases, bounds: &[Bounds]) -> Vec<Relation> {
    let vars: Vec<_> = cases.named().into_iter().take(MAX_RELATED).filter(|&var| !cases.seen(var).is_empty()).collect();
    let mut finder = Finder { cases, bounds, found: Vec::new() };
    for &var in &vars {
        if finder.cases.is_integer(var) {
            finder.upper_bounds(var);

            finder.arithmetic(var);
        } else if finder.cases.spec.is_text(var) && !finder.is_heading(var) {
            finder.strings(var, &vars);
        } else {
            continue;
        }
        if finder.cases.is_column(var) {
            finder.column(var);
        }
    }
    for pair in vars.windows(2) {
        finder.pairs([pair[0], pair[1]]);
    }
    finder.found
}

struct Finder<'a, 'b> {
    cases: &'a mut Cases<'b>,
    bounds: &'a [Bounds],
    found: Vec<Relation>,
}

fn adopted_if(is_proven: bool, otherwise: Standing) -> Standing {
    if is_proven { Adopted } else { otherwise }
}

fn usual_if(is_usual: bool) -> Standing {
    if is_usual { Usual } else { Coincidence }
}

impl Finder<'_, '_> {
    fn holds(&mut self, claim: &Claim) -> bool {
        self.cases.keep(&claim.standalone_text(&self.cases.spec))
    }

    /// Adds the claim if all cases keep it, and returns whether they do.
    fn add(&mut self, claim: Claim, standing: Standing) -> bool {
        let holds = self.holds(&claim);
        self.found.extend(holds.then_some(Relation { claim, source: Source::Guess, standing }));
        holds
    }

    /// Adds a claim and its strict variant. Only one of them is adopted, but a validator may refute just the strict one.
    fn add_variants(&mut self, strict: Claim, weak: Claim, standing: Standing, prefers_strict: bool) -> bool {
        let has_strict = self.add(strict, if prefers_strict { standing } else { Coincidence });
        self.add(weak, if has_strict && prefers_strict { standing.min(Usual) } else { standing })
    }

    fn count(&self, var: VarId) -> usize {
        self.cases.values(var).count()
    }

    fn is_size(&self, var: VarId) -> bool {
        self.bounds.iter().any(|bounds| bounds.term == Term::Value(var) && bounds.is_size)
    }

    /// The count of the array or the block that repeats a variable.
    fn row_count(&self, var: VarId) -> &Expr {
        &self.cases.spec.scopes[self.cases.spec.vars[var].scope].count
    }

    /// Whether a variable is in a row with no array or block below it, such as an edge or a query.
    fn is_in_record(&self, var: VarId) -> bool {
        self.cases.is_repeated(var) && self.cases.spec.children(self.cases.spec.vars[var].scope).next().is_none()
    }

    /// Whether two variables are the first and the second of their row, or the third and the fourth, and so on.
    fn are_paired(&self, first: VarId, second: VarId) -> bool {
        let (vars, own) = (&self.cases.spec.vars, &self.cases.spec.vars[second]);
        let position =
            vars[..second].iter().filter(|other| other.scope == own.scope && other.branch == own.branch).count();
        second == first + 1 && position % 2 == 1
    }

    /// Whether a string is the same word each time. All its relations hold, and none says anything.
    fn is_heading(&self, var: VarId) -> bool {
        self.cases.texts(var).nth(1).is_some_and(|second| self.cases.texts(var).all(|text| text == second))
    }

    fn has_adopted_bound(&self, var: VarId) -> bool {
        self.found.iter().any(|relation| relation.is_adopted() && relation.claim.bounded() == Some(Term::Value(var)))
    }

    /// Compares an integer with each other integer that it can see, and with the length of each string above it.
    fn upper_bounds(&mut self, var: VarId) {
        for limit in self.cases.visible_from(var) {
            let is_beside = self.cases.are_beside(var, limit);
            let is_length =
                self.cases.spec.is_text(limit) && self.is_size(limit) && !(is_beside && self.is_in_record(var));
            if !self.cases.is_integer(limit) && !is_length {
                continue;
            }
            if self.cases.seen(var).lo < -1 && self.cases.seen(limit).lo > 0 && limit < var {
                self.add(Claim::Compare(Term::Negated(limit), AtMost, Term::Value(var)), Coincidence);
            }
            if is_beside {
                self.compare_in_row(var, limit);
            } else {
                let (standing, is_strict) = (self.standing_as_label(var, limit), self.has_zero_label(limit));
                self.add_variants(
                    Claim::compare(var, Less, limit),
                    Claim::compare(var, AtMost, limit),
                    standing,
                    is_strict,
                );
            }
        }
    }

    fn compare_in_row(&mut self, var: VarId, limit: VarId) {
        let [less, at_most, equal, unequal] =
            [Less, AtMost, Equal, Unequal].map(|operator| Claim::compare(var, operator, limit));
        if self.holds(&equal) {
            // No problem gives the same number twice. But if both are sizes, the layout may have confused them.
            if var < limit {
                self.add(equal, usual_if(self.is_size(var) || self.is_size(limit)));
            }
            self.add(at_most, Coincidence);
            return;
        }
        let (count, highest) = (self.count(var), self.cases.seen(var).hi);
        let is_record = self.is_in_record(var);
        let standing = if is_record && self.are_paired(var, limit) {
            adopted_if(count >= 4 && 4 * highest >= self.cases.seen(limit).hi, Usual)
        } else if !is_record && limit < var && self.is_size(limit) {
            adopted_if(count >= 2 && !self.is_size(var), Usual)
        } else {
            usual_if(!is_record && !self.is_size(var) && (self.are_paired(var, limit) || self.are_paired(limit, var)))
        };
        let is_ordered = self.add_variants(less, at_most, standing, is_record && count >= MANY);
        if var < limit {
            // Two vertices in either order are usually different ones.
            let are_labels = is_record && self.are_paired(var, limit) && self.vertex_count([var, limit]).is_some();
            let is_dense = count >= MANY && highest.max(self.cases.seen(limit).hi) <= count as i128;
            self.add(unequal, adopted_if(!is_ordered && standing == Adopted && is_dense, usual_if(are_labels)));
        }
    }

    /// The standing of `var <= limit`, where `limit` is read once for many values of `var`.
    fn standing_as_label(&self, var: VarId, limit: VarId) -> Standing {
        let (spec, seen) = (&self.cases.spec, self.cases.seen(var));
        let counts_outer_rows =
            spec.chain(spec.vars[var].scope).skip(1).any(|outer| spec.scopes[outer].count == Expr::Var(limit));
        // After `n m`, the m rows have labels up to n.
        let is_second_count =
            *self.row_count(var) == Expr::Var(limit) && limit > 0 && self.cases.are_beside(limit - 1, limit);
        let comes_near = 2 * seen.hi + 1 >= self.cases.seen(limit).hi;
        if seen.lo < -1 || !comes_near || counts_outer_rows || is_second_count || self.cases.test_count() == Some(limit)
        {
            return Coincidence;
        }
        match self.has_adopted_bound(var) {
            true => Coincidence,
            false => adopted_if(self.count(var) >= 3 && !self.is_size(var), Usual),
        }
    }

    /// Whether some label below `size` is 0, which shows that the labels end at `size - 1`.
    fn has_zero_label(&self, size: VarId) -> bool {
        self.cases.named().into_iter().any(|var| {
            let is_below = !self.cases.are_beside(var, size) && self.cases.visible_from(var).contains(&size);
            is_below && self.cases.seen(var).lo == 0 && self.cases.seen(var).hi < self.cases.seen(size).hi
        })
    }

    /// Zero, parity, divisors and primes. A value that is the same in all cases shows none of them.
    fn arithmetic(&mut self, var: VarId) {
        let seen = self.cases.seen(var);
        if seen.value().is_some() {
            return;
        }
        if seen.lo < 0 && seen.hi > 0 {
            self.add(Claim::Compare(Term::Value(var), Unequal, Term::Constant(0)), Coincidence);
        }
        // Labels are not chosen for their divisors.
        if self.cases.is_repeated(var) && self.has_adopted_bound(var) {
            return;
        }
        let standing = usual_if(self.count(var) >= MANY);
        if !self.is_size(var) {
            self.add(Claim::Prime(var), standing);
        }
        let divisor = self.cases.values(var).fold(0, greatest_common_divisor);
        // Those who make up a sample like round numbers, so a few multiples of 5 or 10 show nothing.
        if divisor > 2 && self.count(var) >= MANY / 2 {
            self.add(Claim::Remainder { var, divisor, remainder: 0 }, Coincidence);
        }
        self.add(Claim::Remainder { var, divisor: 2, remainder: seen.lo.rem_euclid(2) }, standing);
    }

    fn strings(&mut self, var: VarId, vars: &[VarId]) {
        let letters = ByteSet::of(self.cases.texts(var).flatten().copied()).bytes();
        // Among the few kinds of cell in a grid, one may be the start or the goal.
        if letters.len() <= 6 && self.cases.values(var).sum::<i128>() >= 12 {
            for letter in letters.into_iter().filter(|letter| letter.is_ascii_graphic() && !b"\"\\".contains(letter)) {
                let is_marker =
                    self.cases.seen(var).hi > 1 && (self.cases.inputs.len() > 1 || letter.is_ascii_uppercase());
                self.add(Claim::Once { text: var, letter: letter.into() }, adopted_if(is_marker, Coincidence));
            }
        }
        for &other in vars {
            if other == var
                || !self.cases.spec.is_text(other)
                || !self.cases.are_beside(var, other)
                || self.is_heading(other)
            {
                continue;
            }
            let are_equally_long = self.add(Claim::compare(var, Equal, other), Usual);
            self.add(Claim::compare(var, AtMost, other), usual_if(!are_equally_long));
            if var < other {
                self.add(Claim::DifferentTexts(var, other), Coincidence);
            }
        }
    }

    /// Order and distinctness within an array or a block.
    fn column(&mut self, var: VarId) {
        let (count, runs, seen) = (self.count(var), self.cases.runs(var), self.cases.seen(var));
        let (steps, mean_length) = (count - runs, (count / runs) as i128);
        if !self.cases.is_integer(var) {
            self.add(Claim::Distinct(vec![var]), Coincidence);
            return;
        }
        let is_array = self.cases.is_array(var);
        if (0..=1).contains(&seen.lo) {
            self.add(Claim::Permutation { var, first: seen.lo }, adopted_if(steps >= 3, usual_if(is_array)));
        }
        let are_parents = count >= 3 && is_array && seen.lo >= 0 && matches!(self.row_count(var), Expr::Binary(..));
        let [before, up_to, elsewhere] =
            [Less, AtMost, Unequal].map(|operator| Claim::Compare(Term::Value(var), operator, Term::Index(var)));
        self.add_variants(before, up_to, adopted_if(are_parents, Coincidence), true);
        if is_array && self.has_adopted_bound(var) {
            self.add(elsewhere, Coincidence);
        }
        self.sums(var);
        // Those who make up a sample often just count from 1.
        let has_gaps = seen.width() > mean_length && seen.hi > mean_length + 2;
        let is_proven = has_gaps && steps >= if is_array { MANY - 1 } else { MANY + 1 };
        let order = adopted_if(is_proven, usual_if(is_array && steps >= 3));
        self.add_variants(Claim::Increasing(var), Claim::Sorted(var), order, is_proven || has_gaps);
        if seen.value().is_none() {
            self.add(Claim::Falling(var), order.min(Usual));
        }
        let is_crowded = seen.width() < (2 * count / runs) as i128;
        self.add(Claim::Distinct(vec![var]), adopted_if(steps >= MANY && is_crowded, Coincidence));
    }

    /// Compares the sum of an array with each number in its header that is no size, such as a budget.
    fn sums(&mut self, var: VarId) {
        let header = self.cases.spec.scopes[self.cases.spec.vars[var].scope].parent;
        for total in self.cases.integers_visible_from(var) {
            if self.cases.spec.vars[total].scope == header && !self.is_size(total) && self.cases.seen(var).lo >= 0 {
                let (sum, total) = (Term::Sum(var), Term::Value(total));
                self.add(Claim::Compare(sum.clone(), Equal, total.clone()), Usual);
                self.add(Claim::Compare(sum, AtMost, total), Coincidence);
            }
        }
    }

    /// The number of vertices, if two columns can be the ends of edges. It is the first that fits in the nearest header.
    fn vertex_count(&mut self, ends: [VarId; 2]) -> Option<VarId> {
        let lowest = self.cases.seen(ends[0]).lo.min(self.cases.seen(ends[1]).lo);
        let mut outer = self.cases.integers_visible_from(ends[0]);
        outer.retain(|&var| !self.cases.are_beside(var, ends[0]) && lowest >= 0);
        let header = outer.iter().map(|&var| self.cases.spec.vars[var].scope).max()?;
        outer.retain(|&var| self.cases.spec.vars[var].scope == header);
        let operator = if lowest == 0 { Less } else { AtMost };
        outer.into_iter().find(|&count| ends.iter().all(|&end| self.holds(&Claim::compare(end, operator, count))))
    }

    /// Two neighbours in a row, as a point or as the ends of an edge.
    fn pairs(&mut self, ends: [VarId; 2]) {
        let [from, to] = ends;
        let is_column = |var: VarId| self.cases.is_integer(var) && self.cases.is_column(var);
        if !ends.into_iter().all(is_column)
            || !self.cases.are_beside(from, to)
            || !self.are_paired(from, to)
            || self.is_size(from)
        {
            return;
        }
        if let Some(vertices) = self.vertex_count(ends) {
            self.graph(vertices, ends);
        }
        self.add(Claim::Distinct(ends.into()), usual_if(self.is_in_record(from)));
    }

    fn graph(&mut self, vertices: VarId, ends: [VarId; 2]) {
        let first = self.cases.seen(ends[0]).lo.min(self.cases.seen(ends[1]).lo).min(1);
        let claim = |property| Claim::Graph { property, vertices, ends, first };
        let (edges, before) = (self.count(ends[0]), self.found.len());
        let is_tree_sized = matches!(self.row_count(ends[0]), Expr::Binary(..));
        if !(is_tree_sized && self.add(claim(Property::Tree), adopted_if(edges >= 2, Usual))) {
            // A row for each of n things is more likely a point than an edge.
            let are_points = *self.row_count(ends[0]) == Expr::Var(vertices);
            let standing = if are_points { Coincidence } else { adopted_if(edges >= 6, Usual) };
            self.add(claim(Property::Simple), standing);
            self.add(claim(Property::Connected), standing);
            self.add(claim(Property::Acyclic), Coincidence);
        }
        if self.found[before..].iter().any(Relation::is_adopted) {
            self.forget_accidents_of_graph(ends);
        }
    }

    /// Samples list the edges of a graph in the order in which they were drawn, and give them small weights.
    fn forget_accidents_of_graph(&mut self, ends: [VarId; 2]) {
        let cases = &*self.cases;
        let is_in_row = |var: VarId| cases.are_beside(var, ends[0]);
        self.found.retain(|relation| match &relation.claim {
            Claim::Increasing(var) | Claim::Sorted(var) | Claim::Falling(var) | Claim::Permutation { var, .. } => {
                !is_in_row(*var)
            }
            Claim::Compare(_, _, Term::Index(var)) => !is_in_row(*var),
            Claim::Distinct(vars) => !ends.contains(&vars[0]),
            Claim::Compare(Term::Sum(var), ..) => !ends.contains(var),
            _ => true,
        });
        for relation in &mut self.found {
            let subject = if let Claim::Distinct(vars) = &relation.claim {
                Some(Term::Value(vars[0]))
            } else {
                relation.claim.bounded()
            };
            if subject.and_then(|term| term.as_var()).is_some_and(|var| is_in_row(var) && !ends.contains(&var)) {
                relation.standing = Coincidence;
            }
        }
    }
}
