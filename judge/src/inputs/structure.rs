//! Edits of an input's parsed values that keep its counts and its labels consistent.

use super::draft::likely_specs;
use super::solver::Solver;
use super::spec::{Comparison, Expr, Kind, ROOT, Relation, Rule, ScopeId, Spec, VarId};
use super::validate::{DisjointSets, read, validate};
use super::values::{Cursor, Values};
use std::collections::HashMap;
use std::ops::Range;

const GUESSED_LAYOUTS: usize = 3;
/// How many lists of one name are edited. In a wrong layout they only waste trials.
const MAX_LISTS: [usize; 2] = [96, 4096];
/// Larger graphs are not renumbered.
const MAX_VERTICES: i128 = 10_000_000;

/// What is known of the format of a problem's inputs.
pub struct Guide {
    structures: Vec<Structure>,
    /// The one structure is the problem's spec. Otherwise they are drafts, and only a validator can tell a valid edit.
    is_exact: bool,
}

pub struct Structure {
    pub spec: Spec,
    /// By variable, the value nearest to zero that its bounds allow.
    pub simplest: Vec<i128>,
    /// By variable, the others that it bounds, such as the ends of edges and queries.
    labels: Vec<Vec<VarId>>,
}

/// An input as one structure reads it.
pub struct Parsed<'a> {
    pub structure: &'a Structure,
    pub values: Values,
    is_exact: bool,
    /// The lines whose spacing is irregular, by their regular form.
    spacing: HashMap<Vec<u8>, &'a [u8]>,
}

/// One value of a count, a length or a bound on labels.
#[derive(Clone)]
pub struct List {
    var: VarId,
    cursor: Cursor,
    pub length: usize,
    pub depth: usize,
}

/// What happens to the labels when items are removed.
#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    Kept,
    /// They are positions in the list.
    Shifted,
    /// The items are a permutation.
    Ranked,
    /// The items are edges. Removing one merges its ends, which keeps a tree a tree.
    Contracted,
}

/// Given a scope or a string, its old length and its new one, the indices of the items that it keeps.
type Selection<'a> = &'a dyn Fn(Option<ScopeId>, usize, usize) -> Option<Vec<usize>>;

impl Guide {
    pub fn exact(spec: Spec) -> Self {
        Self { structures: vec![Structure::new(spec)], is_exact: true }
    }

    pub fn guessed(cases: &[&[u8]]) -> Self {
        Self {
            structures: likely_specs(cases, GUESSED_LAYOUTS).into_iter().map(Structure::new).collect(),
            is_exact: false,
        }
    }

    /// How many structures it has.
    pub fn len(&self) -> usize {
        self.structures.len()
    }

    pub fn allows(&self, input: &[u8]) -> bool {
        !self.is_exact || validate(&self.structures[0].spec, input).is_ok()
    }

    pub fn parse<'a>(&'a self, input: &'a [u8]) -> impl Iterator<Item = Parsed<'a>> {
        self.structures.iter().filter_map(move |structure| {
            let regular = |line: &[u8]| {
                line.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(&b' ')
            };
            let lines = input.split(|&byte| byte == b'\n').filter(|_| structure.spec.is_loose);
            let spacing = lines.map(|line| (regular(line), line)).filter(|(regular, line)| regular != line).collect();
            Some(Parsed { structure, values: read(&structure.spec, input)?, is_exact: self.is_exact, spacing })
        })
    }
}

impl Structure {
    fn new(spec: Spec) -> Self {
        let mut solver = Solver::new(&spec);
        solver.propagate();
        let simplest = solver.domains.iter().map(|it| it.map_or(0, |range| range.clamp(0))).collect();
        let labels = (0..spec.vars.len()).map(|var| Self::labels_of(&spec, var)).collect();
        Self { simplest, labels, spec }
    }

    fn labels_of(spec: &Spec, size: VarId) -> Vec<VarId> {
        let mut found = vec![size];
        for at in 0.. {
            let Some(&limit) = found.get(at) else { break };
            let is_index = |it: &&Expr| matches!(it, Expr::Index(scope) if spec.scopes[*scope].count.mentions(limit));
            let upper_bounds =
                spec.constraints.iter().filter_map(|it| it.comparison()).filter(|it| it.relation.gap().is_some());
            for bound in upper_bounds
                .filter(|it| it.right.vars().any(|it| it == limit) || it.right.operands().iter().any(is_index))
            {
                let is_label =
                    |&var: &VarId| spec.vars[var].kind == Kind::INTEGER && !spec.is_size(var) && !found.contains(&var);
                let label = bound
                    .left
                    .as_var()
                    .filter(is_label)
                    .filter(|&it| spec.encloses(spec.vars[size].scope, spec.vars[it].scope));
                found.extend(label);
            }
        }
        found[1..].sort_unstable();
        found.split_off(1)
    }

    /// The scope that `var` counts, with the two labels that start its rows and the variable that bounds them.
    fn edges(&self, var: VarId) -> Option<(ScopeId, [VarId; 2], VarId)> {
        let (spec, own) = (&self.spec, self.spec.vars[var].scope);
        let counted = spec.children(own).filter(|&scope| spec.scopes[scope].count.mentions(var));
        counted.flat_map(|scope| spec.vars_of(own).map(move |vertices| (scope, vertices))).find_map(
            |(scope, vertices)| {
                let mut ends = self.labels[vertices]
                    .iter()
                    .filter(|&&it| spec.vars[it].scope == scope && spec.vars[it].branch.is_none());
                Some((scope, [*ends.next()?, *ends.next()?], vertices))
            },
        )
    }

    /// The scope that `var` counts, and its distinct label.
    fn permutation(&self, var: VarId) -> Option<(ScopeId, VarId)> {
        self.spec.constraints.iter().find_map(|it| match (&it.rule, &self.spec.scopes[it.scope]) {
            (Rule::Distinct(vars), scope)
                if scope.count == Expr::Var(var) && scope.parent == self.spec.vars[var].scope =>
            {
                Some((it.scope, vars[0])).filter(|_| self.labels[var].contains(&vars[0]))
            }
            _ => None,
        })
    }

    /// The comparisons that limit a string's length, each with the string and the limit.
    fn length_limits(&self) -> impl Iterator<Item = (VarId, &Comparison)> {
        let limits =
            self.spec.constraints.iter().filter_map(|it| it.comparison()).filter(|it| it.relation != Relation::Unequal);
        limits.filter_map(|it| Some((it.left.as_var().filter(|&var| self.spec.is_text(var))?, it)))
    }
}

impl Parsed<'_> {
    pub fn write(&self, values: &Values) -> Vec<u8> {
        let text = values.write(&self.structure.spec);
        if self.spacing.is_empty() {
            return text;
        }
        let lines = text.split_inclusive(|&byte| byte == b'\n').map(|line| &line[..line.len() - 1]);
        lines.flat_map(|line| [self.spacing.get(line).copied().unwrap_or(line), b"\n"]).flatten().copied().collect()
    }

    pub fn lists(&self) -> Vec<List> {
        let (structure, spec, mut lists) = (self.structure, &self.structure.spec, Vec::new());
        let has_fixed_length =
            |var| structure.length_limits().any(|(own, it)| own == var && it.relation == Relation::Equal);
        let is_list = |&var: &VarId| {
            (spec.is_size(var)
                || !structure.labels[var].is_empty() && spec.children(spec.vars[var].scope).next().is_some())
                && !has_fixed_length(var)
        };
        for var in (0..spec.vars.len()).filter(is_list) {
            let (scope, end) = (spec.vars[var].scope, lists.len() + MAX_LISTS[usize::from(self.is_exact)]);
            _ = Cursor::new(spec).each_row((spec, &self.values), [ROOT, scope], &mut |cursor| {
                let length =
                    self.values.get(var, cursor.rows[scope]).and_then(|it| u32::try_from(it).ok()).filter(|&it| it > 0);
                lists.extend(length.map(|it| List {
                    var,
                    cursor: cursor.clone(),
                    length: it as usize,
                    depth: spec.chain(scope).count(),
                }));
                if lists.len() < end { Ok(()) } else { Err(()) }
            });
        }
        lists
    }

    pub fn ways_to_relabel(&self, list: &List) -> Vec<Labels> {
        let structure = self.structure;
        let ways = [
            (Labels::Kept, true),
            (Labels::Contracted, structure.edges(list.var).is_some()),
            (Labels::Ranked, structure.permutation(list.var).is_some()),
            (Labels::Shifted, !structure.labels[list.var].is_empty()),
        ];
        ways.into_iter().filter_map(|(way, applies)| applies.then_some(way)).collect()
    }

    /// What to sort an item of a list by: its letter, or its first value.
    pub fn item(&self, list: &List, at: usize) -> Option<(i128, &[u8])> {
        let (spec, scope) = (&self.structure.spec, self.structure.spec.vars[list.var].scope);
        if spec.is_text(list.var) {
            return Some((0, self.values.text(list.var, list.cursor.rows[scope]).get(at..=at)?));
        }
        let counted = spec.children(scope).find(|&it| spec.scopes[it].count == Expr::Var(list.var))?;
        let (var, row) = (spec.vars_of(counted).next()?, self.values.run(counted, list.cursor.rows[scope])?.start + at);
        Some((self.values.get(var, row)?, self.values.text(var, row)))
    }

    /// The input with the list replaced by its items at the indices in `order`.
    pub fn rearranged(&self, list: &List, order: &[usize]) -> Option<Vec<u8>> {
        let mut values = self.values.clone();
        let select = |_, old, new| (old == list.length && new == order.len()).then(|| order.to_vec());
        self.resize(&mut values, list, &[(list.var, order.len() as i128)], &select)?;
        Some(self.write(&values))
    }

    pub fn without(&self, list: &List, items: Range<usize>, labels: Labels) -> Option<Vec<u8>> {
        let (structure, mut values) = (self.structure, self.values.clone());
        let row = list.cursor.rows[structure.spec.vars[list.var].scope];
        let mut sizes = vec![(list.var, (list.length - items.len()) as i128)];
        let (mut edge_scope, mut removed) = (None, Vec::new());
        match labels {
            Labels::Kept => {}
            Labels::Shifted if items.len() as i128 <= MAX_VERTICES => {
                let first = self.first_label(list.var);
                self.relabel(
                    &mut values,
                    list,
                    list.var,
                    &Vec::from_iter(items.clone().map(|it| it as i128 + first)),
                    |it| it,
                );
            }
            Labels::Shifted => return None,
            Labels::Ranked => {
                let (scope, var) = structure.permutation(list.var)?;
                let rows = self.values.run(scope, row)?.skip(items.start).take(items.len());
                let mut gone: Vec<_> = rows.filter_map(|row| self.values.get(var, row)).collect();
                gone.sort_unstable();
                self.relabel(&mut values, list, list.var, &gone, |it| it);
            }
            Labels::Contracted => {
                let (scope, _, vertices) = structure.edges(list.var)?;
                (edge_scope, removed) = (Some(scope), self.contract(&mut values, list, &items)?);
                sizes.retain(|(var, _)| *var != vertices);
                sizes.push((vertices, self.values.get(vertices, row)? - removed.len() as i128));
            }
        }
        let select = |scope, old: usize, new: usize| {
            let excess = old.checked_sub(new)?;
            // A value for each vertex goes with its vertex.
            if excess == removed.len() && excess > 0 && scope != edge_scope {
                return Some((0..old).filter(|at| removed.binary_search(at).is_err()).take(new).collect());
            }
            let start = (items.start * (excess / items.len().max(1)).max(1)).min(new);
            Some((0..start).chain(start + excess..old).collect())
        };
        self.resize(&mut values, list, &sizes, &select)?;
        if labels != Labels::Kept {
            self.clamp(&mut values, list, &sizes);
        }
        Some(self.write(&values))
    }

    fn first_label(&self, size: VarId) -> i128 {
        self.structure.labels[size].iter().map(|&var| self.structure.simplest[var]).min().unwrap_or(1).min(1)
    }

    /// Merges the ends of these edges. Returns the vertices that are merged away or unused, counted from 0.
    fn contract(&self, values: &mut Values, list: &List, edges: &Range<usize>) -> Option<Vec<usize>> {
        let (scope, ends, vertices) = self.structure.edges(list.var)?;
        let (row, first) = (list.cursor.rows[self.structure.spec.vars[vertices].scope], self.first_label(vertices));
        let count = self.values.get(vertices, row).filter(|it| (1..=MAX_VERTICES).contains(it))? as usize;
        let vertex = |value: i128| usize::try_from(value - first).ok().filter(|&it| it < count);
        let edge = |row| Some([vertex(self.values.get(ends[0], row)?)?, vertex(self.values.get(ends[1], row)?)?]);
        let all: Vec<_> = self.values.run(scope, row)?.map(edge).collect::<Option<_>>()?;
        let (mut sets, mut is_used) = (DisjointSets::new(count), vec![false; count]);
        all.get(edges.clone())?.iter().for_each(|&[a, b]| _ = sets.join(a, b));
        all[..edges.start].iter().chain(&all[edges.end..]).flatten().for_each(|&end| is_used[sets.find(end)] = true);
        is_used[0] |= !is_used.contains(&true);
        let removed: Vec<_> = (0..count).filter(|&it| !is_used[it]).collect();
        let labels = Vec::from_iter(removed.iter().map(|&it| it as i128 + first));
        self.relabel(values, list, vertices, &labels, |value| {
            vertex(value).map_or(value, |it| sets.find(it) as i128 + first)
        });
        Some(removed)
    }

    /// Applies `merge` to the labels of `size`, and closes the gaps that the sorted `removed` ones leave.
    fn relabel(
        &self,
        values: &mut Values,
        list: &List,
        size: VarId,
        removed: &[i128],
        mut merge: impl FnMut(i128) -> i128,
    ) {
        let spec = &self.structure.spec;
        for &var in &self.structure.labels[size] {
            let (scope, lowest) = (spec.vars[var].scope, self.structure.simplest[var]);
            _ = list.cursor.clone().each_row::<()>(
                (spec, &self.values),
                [spec.vars[size].scope, scope],
                &mut |cursor| {
                    let old = self.values.get(var, cursor.rows[scope]).map(&mut merge);
                    let new =
                        old.map(|it| (it - removed.partition_point(|&gap| gap <= it) as i128).max(lowest.min(it)));
                    values.set(var, cursor.rows[scope], new);
                    Ok(())
                },
            );
        }
    }

    /// Lowers each label that is above its bound, the last one first.
    fn clamp(&self, values: &mut Values, list: &List, sizes: &[(VarId, i128)]) {
        let spec = &self.structure.spec;
        for &var in sizes.iter().flat_map(|(size, _)| self.structure.labels[*size].iter().rev()) {
            for constraint in spec.constraints.iter().filter(|it| it.guards.is_empty()) {
                let Some(bound) = constraint.comparison().filter(|it| it.left.as_var() == Some(var)) else { continue };
                let (Some(gap), mut changes) = (bound.relation.gap(), Vec::new()) else { continue };
                _ = list.cursor.clone().each_row::<()>(
                    (spec, values),
                    [spec.vars[list.var].scope, constraint.scope],
                    &mut |cursor| {
                        if cursor.holds(spec, values, bound) == Ok(false) {
                            changes.extend(cursor.eval(spec, values, &bound.right).map(|it| {
                                (cursor.rows[spec.vars[var].scope], (it - gap).max(self.structure.simplest[var].min(1)))
                            }));
                        }
                        Ok(())
                    },
                );
                changes.into_iter().for_each(|(row, value)| values.set(var, row, Some(value)));
            }
        }
    }

    /// Sets the sizes in the list's row, and fits the runs and strings below it to them.
    fn resize(&self, values: &mut Values, list: &List, sizes: &[(VarId, i128)], select: Selection) -> Option<()> {
        let (spec, scope) = (&self.structure.spec, self.structure.spec.vars[list.var].scope);
        for &(var, size) in sizes {
            match spec.is_text(var) {
                true => select_letters(values, var, list.cursor.rows[scope], size, select)?,
                false => values.set(var, list.cursor.rows[scope], Some(size)),
            }
        }
        self.fit(values, &mut list.cursor.clone(), scope, sizes, select)
    }

    fn fit(
        &self,
        values: &mut Values,
        cursor: &mut Cursor,
        scope: ScopeId,
        sizes: &[(VarId, i128)],
        select: Selection,
    ) -> Option<()> {
        let (spec, row) = (&self.structure.spec, cursor.rows[scope]);
        let is_resized = |expr: &Expr| sizes.iter().any(|(var, _)| expr.mentions(*var));
        for (var, limit) in
            self.structure.length_limits().filter(|(var, it)| spec.vars[*var].scope == scope && is_resized(&it.right))
        {
            if values.get(var, row).is_some()
                && (limit.relation == Relation::Equal || cursor.holds(spec, values, limit) == Ok(false))
            {
                let length = cursor.eval(spec, values, &limit.right).ok()? - limit.relation.gap().unwrap_or(0);
                select_letters(values, var, row, length, select)?;
            }
        }
        for child in spec.children(scope) {
            let Some(old) = values.run(child, row) else { continue };
            let count = usize::try_from(cursor.eval(spec, values, &spec.scopes[child].count).ok()?).ok()?;
            if count != old.len() || is_resized(&spec.scopes[child].count) {
                let rows: Vec<_> =
                    select(Some(child), old.len(), count)?.into_iter().map(|at| old.start + at).collect();
                values.rearrange(spec, child, row, &rows);
            }
            let run = values.run(child, row)?;
            for row in run
                .clone()
                .filter(|_| spec.children(child).next().is_some() || spec.vars_of(child).any(|it| spec.is_text(it)))
            {
                cursor.move_to(child, run.start, row);
                self.fit(values, cursor, child, sizes, select)?;
            }
        }
        Some(())
    }
}

fn select_letters(values: &mut Values, var: VarId, row: usize, length: i128, select: Selection) -> Option<()> {
    let old = values.text(var, row);
    let new = select(None, old.len(), length.try_into().ok()?)?.into_iter().map(|at| old[at]).collect();
    values.set_text(var, row, new);
    Some(())
}
