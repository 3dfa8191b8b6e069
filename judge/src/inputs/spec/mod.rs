//! A parsed input spec.
//!
//! Every array and `repeat` block is a *scope*. One pass through it is a *run*, which has a *row* for each repetition.
//! Arrays and blocks with the same count and the same parent share a scope, so their values pair up by position.

pub mod cpp;
mod expr;
mod named_set;
mod pattern;
mod rule;

pub use expr::*;
pub use named_set::{Action, NamedSet, SetUse};
pub use pattern::{ByteSet, Pattern, literal};
pub use rule::{Brackets, Constraint, Figure, Graph, Points, Property, Rule, Wording};

use std::collections::{BTreeMap, BTreeSet};

/// The scope of the whole input. It has one row.
pub const ROOT: ScopeId = 0;
/// The largest magnitude of a value in an input, with its decimal point removed.
pub const MAX_VALUE: i128 = 10i128.pow(37) - 1;

#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub layout: Vec<Node>,
    pub vars: Vec<Var>,
    pub scopes: Vec<Scope>,
    pub constraints: Vec<Constraint>,
    /// Each group's name and line.
    pub groups: Vec<(String, usize)>,
    /// Extra spaces, and any number of line ends at the end of the file, are allowed.
    pub is_loose: bool,
    pub constants: BTreeMap<String, String>,
    /// The texts that strings are compared with. An expression has only their `identity`.
    pub literals: BTreeSet<String>,
    pub fold_count: usize,
    pub sets: Vec<NamedSet>,
}

#[derive(Clone, Debug)]
pub enum Node {
    Line(Line),
    /// `until` is the line that ends an open block.
    Repeat {
        scope: ScopeId,
        until: Option<String>,
        body: Vec<Node>,
    },
    Either {
        choice: VarId,
        lines: Vec<Line>,
    },
}

#[derive(Clone, Debug)]
pub struct Line {
    pub items: Vec<Item>,
    /// Its number in the spec, and its text.
    pub source: (usize, String),
}

#[derive(Clone, Debug)]
pub enum Item {
    Text(String),
    Value(VarId),
    Array(ScopeId, Vec<VarId>),
}

#[derive(Clone, Debug)]
pub struct Var {
    pub name: String,
    pub scope: ScopeId,
    pub kind: Kind,
    pub branch: Option<Branch>,
}

/// Every variable has an integer value.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// The value is the number times 10 to the power `places`.
    Number {
        min_places: u32,
        places: u32,
    },
    /// The value is the length. A string that may have spaces runs to the end of its line.
    Text {
        has_spaces: bool,
    },
    /// The index of the `either` line that was taken. It has each line's leading text.
    Choice(Vec<String>),
    /// The length of a run whose count the input does not give.
    Count,
    Previous(VarId),
    /// How many letters of a string are in the set.
    Occurrences(VarId, ByteSet),
    /// A hash of a string, for equality.
    Identity(VarId),
    /// 1 if a set has the value of one of its uses, and otherwise 0. It has the first name in that use.
    IsMember(VarId),
    /// The size of a set before the row that starts with this variable.
    SetSize {
        set: usize,
        before: VarId,
    },
}

/// The lines of an `either` in which something exists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Branch {
    pub choice: VarId,
    /// A bit for each line.
    pub lines: u64,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub parent: ScopeId,
    pub count: Expr,
    /// Its runs end at a sentinel, or at the end of the line or the file. `count` is then a `Kind::Count`.
    pub is_open: bool,
    pub branch: Option<Branch>,
}

impl Kind {
    pub const INTEGER: Self = Self::Number { min_places: 0, places: 0 };

    /// The value that stands for 1.
    pub fn unit(&self) -> i128 {
        if let Self::Number { places, .. } = *self { 10i128.pow(places) } else { 1 }
    }

    /// The variable that this one is computed from.
    pub fn source(&self) -> Option<VarId> {
        match *self {
            Self::Previous(source) | Self::Occurrences(source, _) | Self::Identity(source) => Some(source),
            Self::IsMember(source) | Self::SetSize { before: source, .. } => Some(source),
            _ => None,
        }
    }

    /// Whether it depends on what earlier rows have put in a set.
    pub fn is_of_a_set(&self) -> bool {
        matches!(self, Self::IsMember(_) | Self::SetSize { .. })
    }
}

impl Spec {
    /// The spec for a case in these groups, without the constraints of all others.
    pub fn select(&self, groups: &[String]) -> Self {
        let mut spec = self.clone();
        spec.constraints
            .retain(|constraint| constraint.group.is_none_or(|group| groups.contains(&self.groups[group].0)));
        spec
    }

    /// A scope and those around it, from the inside, without the root.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| Some(self.scopes[inner].parent)).take_while(|&inner| inner != ROOT)
    }

    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        outer == ROOT || self.chain(inner).any(|scope| scope == outer)
    }

    pub fn children(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        (1..self.scopes.len()).filter(move |&child| self.scopes[child].parent == scope)
    }

    pub fn vars_of(&self, scope: ScopeId) -> impl DoubleEndedIterator<Item = VarId> {
        (0..self.vars.len()).filter(move |&var| self.vars[var].scope == scope)
    }

    /// The numbers and the strings that an input has, without the variables that are computed from them.
    pub fn input_vars(&self) -> impl Iterator<Item = VarId> {
        (0..self.vars.len()).filter(|&var| matches!(self.vars[var].kind, Kind::Number { .. } | Kind::Text { .. }))
    }

    pub fn find(&self, name: &str) -> Option<VarId> {
        self.vars.iter().position(|var| var.name == name)
    }

    /// The innermost scope that an expression depends on. The error has two of which neither encloses the other.
    pub fn scope_of<'a>(&self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<ScopeId, [ScopeId; 2]> {
        let mut scopes = exprs.into_iter().flat_map(Expr::operands).map(|operand| match operand {
            Expr::Var(var) => self.vars[*var].scope,
            Expr::Index(scope) => *scope,
            Expr::Fold(fold) => self.scopes[fold.scope].parent,
            Expr::Lookup(lookup) => self.scopes[self.vars[lookup.var].scope].parent,
            _ => ROOT,
        });
        scopes.try_fold(ROOT, |a, b| match (self.encloses(a, b), self.encloses(b, a)) {
            (true, _) => Ok(b),
            (_, true) => Ok(a),
            _ => Err([a, b]),
        })
    }

    pub fn fold(&mut self, op: Op, scope: ScopeId, term: Expr) -> Expr {
        self.fold_count += 1;
        Expr::Fold(Box::new(Fold { id: self.fold_count - 1, op, scope, term }))
    }

    /// A variable that is computed from another.
    pub fn derived(&mut self, function: &str, source: VarId, kind: Kind) -> VarId {
        self.vars.iter().position(|var| var.kind == kind).unwrap_or_else(|| {
            let source = &self.vars[source];
            self.vars.push(Var { name: format!("{function}({})", source.name), kind, ..source.clone() });
            self.vars.len() - 1
        })
    }

    /// The variable of the input that this one is, or is computed from.
    pub fn origin(&self, var: VarId) -> VarId {
        self.vars[var].kind.source().unwrap_or(var)
    }

    /// A variable whose values are equal exactly if those of this one are.
    pub fn comparable(&mut self, var: VarId) -> VarId {
        if self.is_text(var) { self.derived("text", var, Kind::Identity(var)) } else { var }
    }

    /// The uses of sets in the rows of a scope, each with the index of its set.
    pub fn set_uses(&self, scope: ScopeId) -> impl Iterator<Item = (usize, &SetUse)> {
        let all =
            self.sets.iter().enumerate().flat_map(|(index, set)| set.uses.iter().map(move |usage| (index, usage)));
        all.filter(move |(_, usage)| self.vars[usage.flag].scope == scope)
    }

    pub fn lookups(&self) -> impl Iterator<Item = &Lookup> {
        let of_rules = self.constraints.iter().flat_map(|constraint| constraint.rule.exprs());
        let of_changes = self.sets.iter().flat_map(|set| &set.uses).flat_map(|usage| &usage.guards);
        let guards = self.constraints.iter().flat_map(|constraint| &constraint.guards).chain(of_changes);
        let counts = self.scopes.iter().map(|scope| &scope.count);
        of_rules.chain(guards.flat_map(Comparison::sides)).chain(counts).flat_map(Expr::all_lookups)
    }

    /// The `k` of a constraint such as `k <= size(live)`.
    pub fn rank_in(&self, constraint: &Constraint) -> Option<VarId> {
        let bound = constraint.comparison().filter(|bound| bound.relation.gap().is_some())?;
        bound.left.as_var().filter(|&var| self.vars[var].kind == Kind::INTEGER && self.has_size_of_a_set(&bound.right))
    }

    pub fn has_size_of_a_set(&self, expr: &Expr) -> bool {
        expr.vars().any(|var| matches!(self.vars[var].kind, Kind::SetSize { .. }))
    }

    /// Whether some row can have a value for all these variables, and meet all these conditions on `either` lines.
    pub fn can_meet(&self, vars: impl Iterator<Item = VarId>, guards: &[Comparison]) -> bool {
        let line = |guard: &Comparison| match (guard.sides(), guard.relation) {
            ([&Expr::Var(choice), &Expr::Const(line)], Relation::Equal)
                if matches!(self.vars[choice].kind, Kind::Choice(_)) =>
            {
                Some(Branch { choice, lines: 1 << line })
            }
            _ => None,
        };
        let branches: Vec<_> =
            vars.filter_map(|var| self.vars[var].branch).chain(guards.iter().filter_map(line)).collect();
        branches.iter().all(|own| {
            branches
                .iter()
                .filter(|other| other.choice == own.choice)
                .fold(u64::MAX, |lines, other| lines & other.lines)
                != 0
        })
    }

    pub fn is_text(&self, var: VarId) -> bool {
        matches!(self.vars[var].kind, Kind::Text { .. })
    }

    /// Whether a variable is in no `either` line that its own array or block is not in.
    pub fn is_in_every_row(&self, var: VarId) -> bool {
        self.vars[var].branch == self.scopes[self.vars[var].scope].branch
    }

    /// A key for the order in which values are generated: a row's own variables, and then its scopes.
    pub fn turn(&self, var: VarId) -> (Vec<ScopeId>, VarId) {
        let mut path: Vec<_> = self.chain(self.vars[var].scope).collect();
        path.reverse();
        (path, var)
    }

    /// The scope in each of whose rows a constraint holds or fails once.
    pub fn outer_scope(&self, constraint: &Constraint) -> ScopeId {
        if constraint.rule.is_about_a_run() { self.scopes[constraint.scope].parent } else { constraint.scope }
    }

    pub fn inequalities_in(&self, scope: ScopeId) -> impl Iterator<Item = &Comparison> {
        let in_scope = self.constraints.iter().filter(move |constraint| constraint.scope == scope);
        in_scope.filter_map(Constraint::comparison).filter(|comparison| comparison.relation.gap().is_some())
    }

    /// The patterns of a string, each with its constraint.
    pub fn patterns(&self, var: VarId) -> impl Iterator<Item = (&Constraint, &Pattern)> {
        self.constraints.iter().filter_map(move |constraint| {
            constraint.pattern().filter(|&(own, _)| own == var).map(|(_, pattern)| (constraint, pattern))
        })
    }

    /// Whether the size of an input depends on a variable, or it is the number of vertices of a graph.
    pub fn is_size(&self, var: VarId) -> bool {
        let gives_length = |comparison: &Comparison| {
            let is_length = |side: &Expr| side.as_var().is_some_and(|text| self.is_text(text));
            (is_length(&comparison.left) && comparison.right.mentions(var))
                || (comparison.relation == Relation::Equal
                    && is_length(&comparison.right)
                    && comparison.left.mentions(var))
        };
        self.is_text(var)
            || self.scopes.iter().any(|scope| scope.count.mentions(var))
            || self.constraints.iter().filter_map(Constraint::comparison).any(gives_length)
            || self.constraints.iter().filter_map(|own| own.rule.label_count()).any(|count| count.mentions(var))
    }
}

/// A value as an input has it.
pub fn show_number(value: i128, min_places: u32, places: u32) -> String {
    if places == 0 {
        return value.to_string();
    }
    let digits = format!("{:01$}", value.unsigned_abs(), places as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places as usize);
    let fraction = &fraction[..fraction.trim_end_matches('0').len().max(min_places as usize)];
    format!("{}{whole}{}{fraction}", if value < 0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." })
}

/// The start of a text, in quotes.
pub fn quoted(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(40)]);
    format!("{shown:?}{}", if text.len() > 40 { "..." } else { "" })
}

/// The value of a `Kind::Identity`.
pub fn identity(text: &[u8]) -> i128 {
    blake3::hash(text).as_bytes()[..15].iter().fold(0, |value, &byte| value << 8 | i128::from(byte))
}
