//! The lists and the labels of an input, as its spec or some drafts describe them.

mod edits;

use super::draft::likely_specs;
use super::range::Range;
use super::solver::Solver;
use super::spec::{Comparison, Expr, Kind, ROOT, Relation, Rule, ScopeId, Spec, VarId};
use super::validate::{read, validate};
use super::values::{Cursor, Values};
use std::collections::HashMap;

const GUESSED_LAYOUTS: usize = 3;
/// How many lists of one name are edited. In a wrong layout they only waste trials.
const MAX_LISTS: [usize; 2] = [96, 4096];

/// What is known of the format of a problem's inputs.
pub struct Guide {
    structures: Vec<Structure>,
    /// The one structure is the problem's spec. Otherwise they are drafts, and only a validator can tell a valid edit.
    is_exact: bool,
}

pub struct Structure {
    pub spec: Spec,
    /// By variable, the values that its bounds allow.
    pub ranges: Vec<Range>,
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

    /// Puts a better draft before its own.
    pub fn preferring(mut self, draft: Option<Spec>) -> Self {
        self.structures.splice(..0, draft.map(Structure::new));
        self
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
        let ranges = solver.domains.iter().map(|it| it.unwrap_or(Range::point(0))).collect();
        let labels = (0..spec.vars.len()).map(|var| Self::labels_of(&spec, var)).collect();
        Self { ranges, labels, spec }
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
}
