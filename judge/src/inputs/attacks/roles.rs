//! What the names of a spec are to an attack: keys, strings to hash, edges or a number of tests.

use crate::inputs::range::Range;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Comparison, Constraint, Expr, Kind, Property, ROOT, Relation, Rule, ScopeId, Spec, VarId};
use crate::inputs::structures::labels::{self, Labels};
use crate::inputs::values::{Cursor, Values};

/// An array with fewer items than this makes no solution slow, and a shorter string has no collision.
const MIN_KEYS: i128 = 100;
const MIN_LETTERS: i128 = 6;
/// How many values of an array of integers serve as its letters.
const INTEGER_LETTERS: i128 = 26;

pub struct Roles {
    /// By variable, the values that its bounds allow.
    pub ranges: Vec<Range>,
    /// The variables that the size of an input depends on.
    pub sizes: Vec<VarId>,
    /// The block that has one test in each row, or the root if there is a single test, and the name that counts the tests.
    pub tests: ScopeId,
    pub test_count: Option<VarId>,
    /// The same, even if the rows have only strings, and so may be the parts of a single test.
    pub outer_count: Option<VarId>,
    /// The repeated integers that can take any values of their range, in any order.
    pub keys: Vec<Key>,
    /// The strings that a solution may hash, or else the arrays.
    pub sequences: Vec<Sequence>,
    pub edges: Option<Edges>,
}

pub struct Key {
    pub var: VarId,
    pub scope: ScopeId,
    pub most_rows: i128,
    /// Its least value, unless that depends on the input.
    pub floor: Option<i128>,
    /// A rule depends on which of its values are equal, as `distinct` does.
    pub keeps_equality: bool,
    /// The named set that its values enter or leave, or are looked up in.
    pub set: Option<usize>,
    /// Its values are positions in its own array, as in a permutation.
    pub is_position: bool,
}

pub struct Sequence {
    pub var: VarId,
    /// Its letters or values, in rising order. There are at least two.
    pub letters: Vec<i128>,
    pub lengths: Range,
    /// The variables that decide its length.
    pub sizes: Vec<VarId>,
    pub is_text: bool,
    /// A test may have several of it.
    pub is_repeated: bool,
}

/// The first block with two vertices in each row.
pub struct Edges {
    pub scope: ScopeId,
    pub ends: [VarId; 2],
    /// The name that counts the vertices, and the label of the first.
    pub vertices: VarId,
    pub first: i128,
    pub most_edges: i128,
    pub weight: Option<VarId>,
    /// Single vertices that are given apart from the edges, such as a source and a target.
    pub terminals: Vec<VarId>,
    pub is_tree: bool,
    pub is_connected: bool,
}

impl Roles {
    pub fn of(spec: &Spec) -> Self {
        let mut solver = Solver::new(spec);
        solver.propagate();
        let ranges: Vec<_> = solver.domains.iter().map(|domain| domain.unwrap_or(Range::VALUES)).collect();
        let is_size = |&var: &VarId| spec.is_size(var) || labels::bounds_labels(spec, &solver, var);
        let sizes: Vec<_> = (0..spec.vars.len()).filter(is_size).collect();
        let own_sizes = |scope: ScopeId| sizes.iter().filter(move |&&var| spec.vars[var].scope == scope);
        // A spec with any other name at its top is one test, whose rows have lists of their own.
        let outer_block =
            spec.children(ROOT).find(|&scope| own_sizes(scope).next().is_some() && spec.vars_of(ROOT).count() == 1);
        let test_block = outer_block.filter(|&scope| own_sizes(scope).any(|&var| !spec.is_text(var)));
        let tests = test_block.unwrap_or(ROOT);
        let finder =
            Finder { spec, solver: &solver, labels: Labels::new(spec, &ranges), ranges: &ranges, sizes: &sizes, tests };
        let (keys, edges) = (finder.keys(), finder.edges());
        let sequences = Some(finder.strings()).filter(|strings| !strings.is_empty());
        let sequences = sequences.unwrap_or_else(|| finder.arrays(&keys));
        let [test_count, outer_count] = [test_block, outer_block].map(|block| spec.scopes[block?].count.as_var());
        Self { ranges, sizes, tests, test_count, outer_count, keys, sequences, edges }
    }

    /// A cursor at each test of an input.
    pub fn each_test(&self, spec: &Spec, values: &Values) -> Vec<Cursor> {
        cursors(spec, values, &Cursor::new(spec), [ROOT, self.tests])
    }

    /// The rows of one test in which a variable has a value.
    pub fn rows_in_test(&self, spec: &Spec, values: &Values, test: &Cursor, var: VarId) -> Vec<usize> {
        let (scope, mut rows) = (spec.vars[var].scope, Vec::new());
        test.clone().visit_rows((spec, values), [self.tests, scope], |cursor| rows.push(cursor.rows[scope]));
        rows.retain(|&row| values.get(var, row).is_some());
        rows
    }
}

/// A cursor at each row of `scope` that is below the row of `top` where `start` is.
pub fn cursors(spec: &Spec, values: &Values, start: &Cursor, [top, scope]: [ScopeId; 2]) -> Vec<Cursor> {
    let mut all = Vec::new();
    start.clone().visit_rows((spec, values), [top, scope], |cursor| all.push(cursor.clone()));
    all
}

struct Finder<'a> {
    spec: &'a Spec,
    solver: &'a Solver<'a>,
    labels: Labels,
    ranges: &'a [Range],
    sizes: &'a [VarId],
    tests: ScopeId,
}

impl Finder<'_> {
    fn counts(&self, scope: ScopeId) -> Range {
        self.solver.range(&self.spec.scopes[scope].count).unwrap_or(Range::COUNTS)
    }

    fn is_plain_integer(&self, var: VarId) -> bool {
        self.spec.vars[var].kind == Kind::INTEGER && !self.sizes.contains(&var) && self.ranges[var].width() > 0
    }

    fn keys(&self) -> Vec<Key> {
        let spec = self.spec;
        let is_in_long_list = |var: VarId| {
            let scope = spec.vars[var].scope;
            scope != self.tests && spec.encloses(self.tests, scope) && self.counts(scope).hi >= MIN_KEYS
        };
        let candidates = spec.input_vars().filter(|&var| self.is_plain_integer(var) && is_in_long_list(var));
        let key = |var: VarId| {
            let rules = spec.constraints.iter().map(|constraint| &constraint.rule);
            let structures: Vec<_> = rules.filter(|rule| rule.subjects().contains(&var)).collect();
            let count = spec.scopes[spec.vars[var].scope].count.as_var();
            let is_position = count.is_some_and(|count| self.labels.of(count).contains(&var));
            let mut uses = spec.set_uses(spec.vars[var].scope).filter(|(_, usage)| usage.vars.contains(&var));
            let set = uses.next().map(|(set, _)| set);
            let is_free = structures.iter().all(|rule| matches!(rule, Rule::Distinct(_))) && !self.is_tied(var);
            is_free.then_some(Key {
                var,
                scope: spec.vars[var].scope,
                most_rows: self.counts(spec.vars[var].scope).hi,
                floor: self.floor(var),
                keeps_equality: !structures.is_empty() || set.is_some(),
                set,
                is_position,
            })
        };
        candidates.filter_map(key).collect()
    }

    fn floor(&self, var: VarId) -> Option<i128> {
        let comparisons = self.solver.constraints_on(var).filter_map(Constraint::comparison);
        let mut lower_bounds = comparisons.filter(|bound| bound.relation.gap().is_some() && bound.right.mentions(var));
        let is_constant = lower_bounds.all(|bound| bound.left.as_const().is_some());
        Some(self.ranges[var].lo).filter(|&least| is_constant && least > Range::VALUES.lo / 2)
    }

    /// Whether a variable is compared with something that changes from row to row, or is part of a total. That it
    /// differs from its position is no tie, since most orders meet that.
    fn is_tied(&self, var: VarId) -> bool {
        let scope = self.spec.vars[var].scope;
        let changes = |operand: &Expr| match *operand {
            Expr::Var(other) => other != var && self.spec.vars[other].scope == scope,
            _ => true,
        };
        let comparisons = self.solver.constraints_on(var).filter_map(Constraint::comparison);
        let has_index = |comparison: &Comparison| comparison.sides().contains(&&Expr::Index(scope));
        let ties = comparisons.filter(|comparison| comparison.relation != Relation::Unequal || !has_index(comparison));
        ties.flat_map(Comparison::sides).any(|side| side.operands().into_iter().any(changes))
    }

    fn strings(&self) -> Vec<Sequence> {
        let spec = self.spec;
        let string = |var: VarId| {
            let alphabets = spec.patterns(var).map(|(_, pattern)| pattern.alphabet());
            let alphabets: Vec<_> = alphabets.collect::<Option<_>>()?;
            let is_allowed = |&letter: &u8| alphabets.iter().all(|alphabet| alphabet.contains(letter));
            // Small letters are preferred, since every way to turn them into numbers keeps their distances.
            let letters =
                [b'a'..=b'z', b'!'..=b'~'].map(|bytes| Vec::from_iter(bytes.filter(is_allowed).map(i128::from)));
            let compared = self.solver.constraints_on(var).flat_map(Constraint::exprs).flat_map(Expr::vars);
            let sizes = compared.filter(|other| self.sizes.contains(other) && !spec.is_text(*other));
            Some(Sequence {
                var,
                letters: letters.into_iter().find(|letters| letters.len() >= 2)?,
                lengths: self.ranges[var],
                sizes: sizes.chain([var]).collect(),
                is_text: true,
                is_repeated: spec.vars[var].scope != self.tests,
            })
        };
        let texts = spec.input_vars().filter(|&var| spec.is_text(var) && self.ranges[var].hi >= MIN_LETTERS);
        texts.filter_map(string).collect()
    }

    /// The first array of keys, and the others with its range, which a solution may compare with it.
    fn arrays(&self, keys: &[Key]) -> Vec<Sequence> {
        let spec = self.spec;
        // Several names in a row are more likely a point or a query.
        let is_alone = |key: &Key| spec.input_vars().all(|var| var == key.var || spec.vars[var].scope != key.scope);
        let mut arrays: Vec<Sequence> = Vec::new();
        for &Key { var, scope, .. } in keys.iter().filter(|key| !key.keeps_equality && is_alone(key)) {
            let range = self.ranges[var];
            if arrays.first().is_some_and(|first| self.ranges[first.var] != range) {
                continue;
            }
            let letters = range.prefer(Range::new(1, i128::MAX));
            let letters = if letters.width() > 0 { letters } else { range };
            arrays.push(Sequence {
                var,
                letters: (letters.lo..=letters.clamp(letters.lo + INTEGER_LETTERS - 1)).collect(),
                lengths: self.counts(scope),
                sizes: spec.scopes[scope].count.vars().collect(),
                is_text: false,
                is_repeated: spec.scopes[scope].parent != self.tests,
            });
        }
        arrays
    }

    fn edges(&self) -> Option<Edges> {
        let mut blocks = (1..self.spec.scopes.len()).filter(|&scope| self.counts(scope).hi >= MIN_KEYS);
        blocks.find_map(|scope| self.sizes.iter().find_map(|&vertices| self.edges_in(scope, vertices)))
    }

    fn edges_in(&self, scope: ScopeId, vertices: VarId) -> Option<Edges> {
        let (spec, labels) = (self.spec, self.labels.of(vertices));
        let mut in_row = labels.iter().copied().filter(|&var| spec.vars[var].scope == scope);
        let ends = [in_row.next()?, in_row.next()?];
        let interval = Relation::AtMost.of(Expr::Var(ends[0]), Expr::Var(ends[1]));
        if spec.inequalities_in(scope).any(|comparison| *comparison == interval) {
            return None;
        }
        let has = |property: Property| {
            let mut rules = spec.constraints.iter().map(|constraint| &constraint.rule);
            rules.any(|rule| matches!(rule, Rule::Graph(graph) if graph.property == property && graph.ends == ends))
        };
        let weights = spec.vars_of(scope).filter(|&var| self.is_plain_integer(var) && !labels.contains(&var));
        Some(Edges {
            scope,
            ends,
            vertices,
            first: self.labels.first(vertices),
            most_edges: self.counts(scope).hi,
            weight: weights.rev().max_by_key(|&var| self.ranges[var].hi).filter(|&var| self.ranges[var].hi >= MIN_KEYS),
            terminals: labels
                .iter()
                .copied()
                .filter(|&var| spec.vars[var].scope == spec.vars[vertices].scope)
                .collect(),
            is_tree: has(Property::Tree),
            is_connected: has(Property::Connected),
        })
    }
}
