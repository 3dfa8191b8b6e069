//! The relations that all cases keep, and which of them chance does not explain.

use super::guesses::{Guesser, MAX_RELATED};
use super::sketch::{Basis, Relation};
use crate::inputs::spec::{ByteSet, Expr, Kind, ROOT, VarId};

/// How often a problem has a rule, where its layout would allow it.
const USUAL: f64 = 0.5;
const COMMON: f64 = 0.3;
const UNCOMMON: f64 = 0.1;
const RARE: f64 = 0.005;

impl Guesser<'_> {
    /// Adds the first of `choices` that all cases keep, and returns it.
    fn first(
        &mut self,
        choices: &[String],
        bounded: Option<VarId>,
        (is_likely, probability): (bool, f64),
        found: &mut Vec<Relation>,
    ) -> Option<usize> {
        let at = choices.iter().position(|choice| self.holds(choice))?;
        let bounded = bounded.map(|var| self.name(var).to_owned());
        // If the validator refutes the strongest, the others may still hold.
        for (later, text) in choices[at..].iter().enumerate().filter(|(_, choice)| self.holds(choice)) {
            let bounded = bounded.clone().filter(|name| text.starts_with(&format!("{name} <")));
            found.push(Relation {
                text: text.clone(),
                premise: String::new(),
                bounded,
                is_likely: is_likely && later == 0,
                probability,
                basis: Basis::Guess,
            });
        }
        Some(at)
    }

    pub fn relations(&mut self) -> Vec<Relation> {
        let (spec, mut found) = (self.spec, Vec::new());
        let named: Vec<_> =
            self.named().into_iter().take(MAX_RELATED).filter(|&var| !self.seen(var).is_empty()).collect();
        for &var in &named {
            match spec.vars[var].kind {
                Kind::Number { places: 0, .. } => {
                    self.upper_bounds(var, &mut found);
                    self.as_query_type(var, &mut found);
                    self.first(&[format!("prime({})", self.name(var))], None, (false, RARE), &mut found);
                    if self.seen(var).lo < 0 && self.seen(var).hi > 0 {
                        self.first(&[format!("{} != 0", self.name(var))], None, (false, UNCOMMON), &mut found);
                    }
                }
                Kind::Text { .. } if self.is_keyword(var) => continue,
                Kind::Text { .. } => self.of_text(var, &named, &mut found),
                _ => continue,
            }
            if spec.vars[var].scope != ROOT && spec.vars[var].branch.is_none() {
                self.of_column(var, &mut found);
            }
        }
        for pair in named.windows(2).filter(|pair| pair.iter().all(|&it| spec.vars[it].kind == Kind::INTEGER)) {
            let [a, b] = [&spec.vars[pair[0]], &spec.vars[pair[1]]];
            if a.scope == b.scope
                && a.scope != ROOT
                && a.branch.or(b.branch).is_none()
                && !spec.is_size(pair[0])
                && !self.is_weight(pair[1])
            {
                self.of_pairs([pair[0], pair[1]], &mut found);
            }
        }
        found
    }

    fn upper_bounds(&mut self, var: VarId, found: &mut Vec<Relation>) {
        let (spec, count, name) = (self.spec, self.values(var).count(), self.name(var).to_owned());
        for other in self.in_reach(var) {
            let (limit, is_beside) = (self.name(other).to_owned(), spec.vars[other].scope == spec.vars[var].scope);
            let is_record =
                is_beside && spec.children(spec.vars[var].scope).next().is_none() && spec.vars[var].scope != ROOT;
            let comes_near = 2 * self.seen(var).hi + 1 >= self.seen(other).hi;
            // Labels are bounded by the first count that fits, and rarely by the number of their own rows.
            let is_first = !found.iter().any(|it| it.is_likely && it.bounded.as_ref() == Some(&name));
            let counts_own_rows = spec.scopes[spec.vars[var].scope].count == Expr::Var(other)
                && other > 0
                && spec.vars[other - 1].scope == spec.vars[other].scope;
            let counts_tests =
                spec.chain(spec.vars[var].scope).skip(1).any(|it| spec.scopes[it].count == Expr::Var(other));
            let is_likely = match (is_record, is_beside) {
                (true, _) => {
                    count >= 4
                        && other == var + 1
                        && 4 * self.seen(var).hi >= self.seen(other).hi
                        && !self.is_weight(other)
                }
                (_, true) => count >= 2 && other < var && spec.is_size(other) && !spec.is_size(var),
                _ => {
                    count >= 3
                        && comes_near
                        && is_first
                        && !counts_own_rows
                        && !counts_tests
                        && self.seen(var).lo >= -1
                        && !spec.is_size(var)
                }
            };
            if self.seen(var).lo < -1 && self.seen(other).lo > 0 && other < var {
                self.first(&[format!("-{limit} <= {name}")], None, (false, RARE), found);
            }
            let mut choices = vec![format!("{name} < {limit}"), format!("{name} <= {limit}")];
            choices.extend((is_beside && other > var).then(|| format!("{name} != {limit}")));
            // A strict bound on labels needs evidence that they count from 0.
            let is_strict_likely = if is_record { count >= 8 } else { !is_beside && self.has_zero_label(other) };
            let start = found.len();
            let prior = match (is_beside, spec.is_size(other)) {
                _ if counts_tests || (is_beside && other > var + 1) => 4.0 * RARE,
                _ if is_record && other > var && self.is_weight(other) => 4.0 * RARE,
                // A negative value is no label.
                (false, _) if self.seen(var).lo < -1 => RARE,
                (_, true) if other < var => COMMON,
                (true, false) if other > var && !spec.is_size(var) && !self.is_weight(other) => COMMON,
                _ => UNCOMMON,
            };
            let kept = self.first(&choices, Some(var), (is_likely, prior), found);
            found[start..].iter_mut().filter(|it| it.bounded.is_none()).for_each(|it| it.probability = UNCOMMON);
            match kept {
                Some(0) if !is_strict_likely => {
                    (found[start].is_likely, found[start + 1].is_likely) = (false, is_likely)
                }
                Some(2) => {
                    // Two vertices in either order are usually different ones.
                    let mut outer =
                        self.in_reach(var).into_iter().filter(|&it| spec.vars[it].scope != spec.vars[var].scope);
                    let are_labels = outer.any(|it| self.holds(&format!("0 <= {name}, {limit} <= {}", self.name(it))));
                    if is_record && other == var + 1 && are_labels {
                        found[start].probability = USUAL;
                    }
                    found[start].is_likely =
                        is_likely && count >= 8 && self.seen(var).hi.max(self.seen(other).hi) <= count as i128
                }
                _ => {}
            }
        }
    }

    /// The first column of a row is likely the type of a query if it repeats a few small values that no count bounds.
    fn as_query_type(&mut self, var: VarId, found: &mut Vec<Relation>) {
        let (name, seen, scope) = (self.name(var).to_owned(), self.seen(var), self.spec.vars[var].scope);
        let row: Vec<_> = self.spec.vars_of(scope).collect();
        let is_own = |it: &Relation| it.bounded.as_ref() == Some(&name);
        let is_first = scope != ROOT && row.len() > 1 && row[0] == var && !self.spec.is_size(var);
        let has_few_values = (0..=1).contains(&seen.lo) && (2..=4).contains(&seen.hi);
        let repeats_few_values = has_few_values && self.values(var).count() as i128 >= 3 * seen.hi;
        if is_first && repeats_few_values && !found.iter().any(|it| is_own(it) && it.is_likely) {
            found.iter_mut().filter(|it| is_own(it)).for_each(|it| it.probability = RARE);
            self.first(&[format!("{name} <= {}", seen.hi)], Some(var), (true, COMMON), found);
        }
    }

    /// Whether it follows two values that are likely a pair already.
    fn is_weight(&self, var: VarId) -> bool {
        let own = &self.spec.vars[var];
        self.spec.vars[..var].iter().filter(|it| it.scope == own.scope && it.branch == own.branch).count() % 2 == 0
    }

    /// Whether some value below `size` that stays under it is 0.
    fn has_zero_label(&self, size: VarId) -> bool {
        let is_below = |&var: &VarId| {
            self.spec.vars[var].scope != self.spec.vars[size].scope && self.in_reach(var).contains(&size)
        };
        self.named()
            .into_iter()
            .filter(is_below)
            .any(|var| self.seen(var).lo == 0 && self.seen(var).hi < self.seen(size).hi)
    }

    /// Whether it is the same word each time, as in a heading. All its relations hold, and none says anything.
    fn is_keyword(&self, var: VarId) -> bool {
        self.texts(var).nth(1).is_some_and(|second| self.texts(var).all(|it| it == second))
    }

    fn of_text(&mut self, var: VarId, named: &[VarId], found: &mut Vec<Relation>) {
        let (name, letters) = (self.name(var).to_owned(), ByteSet::of(self.texts(var).flatten().copied()).bytes());
        if letters.len() <= 6 && self.values(var).sum::<i128>() >= 12 {
            for letter in letters.into_iter().filter(|&it| it.is_ascii_graphic() && !b"\"\\".contains(&it)) {
                self.first(
                    &[format!("count({name}, \"{}\") == 1", letter as char)],
                    None,
                    (self.values(var).any(|it| it > 1) && (self.cases.len() > 1 || letter.is_ascii_uppercase()), RARE),
                    found,
                );
            }
        }
        let is_beside = |&&other: &&VarId| {
            let is_in_scope = self.spec.vars[other].scope == self.spec.vars[var].scope;
            other != var && self.spec.is_text(other) && is_in_scope && !self.is_keyword(other)
        };
        for other in named.iter().filter(is_beside).map(|&it| self.name(it).to_owned()).collect::<Vec<_>>() {
            let lengths = [("==", ""), ("==", " - 1"), ("<=", "")]
                .map(|(is, less)| format!("len({name}) {is} len({other}){less}"));
            self.first(&lengths, None, (false, COMMON), found);
        }
    }

    /// Order and distinctness within a run.
    fn of_column(&mut self, var: VarId, found: &mut Vec<Relation>) {
        let (spec, name) = (self.spec, self.name(var).to_owned());
        let (count, seen) = (self.values(var).count() as i128, self.seen(var));
        let runs = self
            .cases
            .iter()
            .map(|values| values.runs(spec.vars[var].scope).filter(|run| !run.is_empty()).count() as i128)
            .sum::<i128>();
        let (steps, is_array) = (count - runs, spec.vars_of(spec.vars[var].scope).count() == 1);
        if spec.vars[var].kind == Kind::INTEGER {
            if (0..=1).contains(&seen.lo) && self.holds(&format!("{} <= {name}; permutation({name})", seen.lo)) {
                let text = format!("permutation({name})");
                found.push(Relation {
                    text,
                    premise: format!("{} <= {name}; ", seen.lo),
                    bounded: Some(name.clone()),
                    is_likely: steps >= 3,
                    probability: if is_array { COMMON } else { RARE },
                    basis: Basis::Guess,
                });
            }
            let parents = [format!("{name} < index({name})"), format!("{name} <= index({name})")];
            let is_tree_sized = matches!(&spec.scopes[spec.vars[var].scope].count, Expr::Binary(..));
            self.first(&parents, Some(var), (count >= 3 && is_tree_sized && is_array && seen.lo >= 0, RARE), found);
            if !spec.is_size(var) {
                self.first(&[format!("{name} != index({name})")], None, (false, RARE), found);
                // As in the coefficients of a polynomial.
                let count = format!("count({name})");
                for (index, value) in [("1", "== 0"), ("1", "== 1"), ("1", "!= 0"), (&count, "!= 0")] {
                    self.first(&[format!("if index({name}) == {index}: {name} {value}")], None, (false, RARE), found);
                }
            }
        }
        if !spec.is_text(var) {
            let rising = [format!("increasing({name})"), format!("sorted({name})")];
            self.first(
                &rising,
                None,
                (
                    steps >= if is_array { 7 } else { 9 }
                        && seen.width() > count / runs
                        && self.seen(var).hi > count / runs + 2,
                    UNCOMMON / 2.0,
                ),
                found,
            );
        }
        self.first(
            &[format!("distinct({name})")],
            None,
            (steps >= 8 && seen.width() < 2 * count / runs && !spec.is_text(var), UNCOMMON),
            found,
        );
    }

    /// Two neighbours in a row, as the ends of an edge or as a point.
    fn of_pairs(&mut self, [from, to]: [VarId; 2], found: &mut Vec<Relation>) {
        let (u, v, count) = (self.name(from).to_owned(), self.name(to).to_owned(), self.values(from).count());
        let lowest = self.seen(from).lo.min(self.seen(to).lo);
        let is_outside = |&it: &VarId| self.spec.vars[it].scope != self.spec.vars[from].scope;
        let sizes: Vec<_> =
            self.in_reach(from).into_iter().filter(is_outside).map(|it| self.name(it).to_owned()).collect();
        let first = lowest.min(1);
        let is_range = |guesser: &mut Self, n: &str| guesser.holds(&format!("{u}, {v} < {n} + {first}"));
        // The nearest header names the vertices, and in it the first number does.
        let innermost = sizes.iter().filter_map(|it| self.spec.find(it)).map(|it| self.spec.vars[it].scope).max();
        let sizes: Vec<_> =
            sizes.into_iter().filter(|it| self.spec.find(it).map(|it| self.spec.vars[it].scope) == innermost).collect();
        if let Some(n) = sizes.into_iter().find(|n| lowest >= 0 && is_range(self, n)) {
            let is_own_count =
                self.spec.find(&n).is_some_and(|n| self.spec.scopes[self.spec.vars[from].scope].count == Expr::Var(n));
            for (property, is_likely) in
                [("tree", count >= 2), ("simple", count >= 6), ("connected", count >= 6), ("acyclic", false)]
            {
                let text = format!("{property}({n}, {u}, {v})");
                let is_tree = found.last().is_some_and(|it| it.text == format!("tree({n}, {u}, {v})"));
                let is_tree_sized = matches!(self.spec.scopes[self.spec.vars[from].scope].count, Expr::Binary(..));
                if self.holds(&format!("{first} <= {u}, {v}; {text}"))
                    && (property != "tree" || is_tree_sized)
                    && !is_tree
                {
                    found.push(Relation {
                        text,
                        premise: format!("{first} <= {u}, {v}; "),
                        bounded: None,
                        is_likely: is_likely && !is_own_count,
                        probability: if property == "acyclic" || is_own_count { 4.0 * RARE } else { COMMON },
                        basis: Basis::Guess,
                    });
                }
            }
        }
        // Samples list the edges of a graph in the order in which they were drawn, and their weights are small.
        if found.iter().any(|it| it.is_likely && it.text.ends_with(&format!(", {u}, {v})"))) {
            let row: Vec<_> = self.spec.vars_of(self.spec.vars[from].scope).map(|var| self.name(var)).collect();
            for relation in found.iter_mut() {
                let is_of_column = row.iter().any(|name| relation.text.contains(&format!("({name})")));
                let is_of_weight =
                    relation.bounded.as_deref().is_some_and(|it| row.contains(&it) && it != u && it != v);
                if is_of_column || is_of_weight {
                    (relation.is_likely, relation.probability) = (false, 0.0);
                }
            }
        }
        self.first(&[format!("distinct({u}, {v})")], None, (false, COMMON), found);
    }
}
