//! What a constraint of a spec states. `structures` has what each rule but a comparison means.

use super::expr::{Comparison, Expr, ScopeId, VarId};
use super::pattern::Pattern;

#[derive(Clone, Debug)]
pub struct Constraint {
    /// Its index in the whole spec, which `Spec::select` keeps.
    pub id: usize,
    pub rule: Rule,
    /// It applies where all of these hold.
    pub guards: Vec<Comparison>,
    /// The scope whose rows it is about.
    pub scope: ScopeId,
    pub group: Option<usize>,
    /// 0 if it was added to the spec's own.
    pub line: usize,
    /// The whole constraint as written, which may stand for several of these.
    pub text: String,
}

#[derive(Clone, Debug)]
pub enum Rule {
    Compare(Comparison, Wording),
    Matches(VarId, Pattern),
    Balanced(Brackets),
    Distinct(Vec<VarId>),
    Graph(Graph),
    Points(Points),
}

/// How to show a comparison and its values.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    /// The sides as written. A side is empty if its value would tell the reader nothing.
    pub sides: [String; 2],
    pub places: u32,
    /// The spec states it, and test data should reach it.
    pub is_bound: bool,
    /// It follows from a chain, as `1 <= n` does from `1 <= u <= n`, and holds only if `n` has no bound of its own.
    pub is_fallback: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Brackets {
    pub var: VarId,
    /// The opening and the closing letter of each kind.
    pub pairs: Vec<[u8; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    pub property: Property,
    pub vertices: Expr,
    pub ends: [VarId; 2],
    /// The number of the first vertex.
    pub first: i128,
    /// The source and the target of `Property::Reachable`. Every vertex takes the place of one that is missing.
    pub terminals: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Tree,
    Simple,
    Connected,
    Acyclic,
    Bipartite,
    Reachable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Points {
    pub figure: Figure,
    pub coordinates: [VarId; 2],
}

/// What points form. Each kind of polygon is a case of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    Convex,
    WeaklyConvex,
    Counterclockwise,
    Polygon,
    Noncollinear,
}

impl Rule {
    /// A comparison that the spec does not spell out, with the words for its sides.
    pub fn worded(comparison: Comparison, sides: [String; 2], is_bound: bool) -> Self {
        Self::Compare(comparison, Wording { sides, is_bound, ..Wording::default() })
    }

    /// The variables that have its structure.
    pub fn subjects(&self) -> &[VarId] {
        match self {
            Self::Compare(..) => &[],
            Self::Matches(var, _) | Self::Balanced(Brackets { var, .. }) => std::slice::from_ref(var),
            Self::Distinct(vars) => vars,
            Self::Graph(graph) => &graph.ends,
            Self::Points(points) => &points.coordinates,
        }
    }

    /// The expressions that it evaluates.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Compare(comparison, _) => comparison.sides().into(),
            Self::Matches(_, pattern) => pattern.counts(),
            Self::Balanced(_) | Self::Distinct(_) | Self::Points(_) => Vec::new(),
            Self::Graph(graph) => [&graph.vertices].into_iter().chain(&graph.terminals).collect(),
        }
    }

    /// Whether it is about all the rows of a run together, and not about each on its own.
    pub fn is_about_a_run(&self) -> bool {
        !matches!(self, Self::Compare(..) | Self::Matches(..) | Self::Balanced(_))
    }

    /// How many things its variables are labels of, if it gives that number itself.
    pub fn label_count(&self) -> Option<&Expr> {
        if let Self::Graph(graph) = self { Some(&graph.vertices) } else { None }
    }

    pub fn set_first_label(&mut self, first: i128) {
        if let Self::Graph(graph) = self {
            graph.first = first;
        }
    }
}

impl Constraint {
    pub fn comparison(&self) -> Option<&Comparison> {
        if let Rule::Compare(comparison, _) = &self.rule { Some(comparison) } else { None }
    }

    pub fn wording(&self) -> Option<&Wording> {
        if let Rule::Compare(_, wording) = &self.rule { Some(wording) } else { None }
    }

    /// The string that it is about and the pattern for that, if it is an `is`.
    pub fn pattern(&self) -> Option<(VarId, &Pattern)> {
        if let Rule::Matches(var, pattern) = &self.rule { Some((*var, pattern)) } else { None }
    }

    /// A comparison with the place, the conditions and the text of this constraint. It has no id of its own.
    pub fn comparing(&self, comparison: Comparison) -> Self {
        Self { id: usize::MAX, rule: Rule::Compare(comparison, Wording::default()), ..self.clone() }
    }

    /// The expressions that it evaluates in each row, guards included.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.guards.iter().chain(self.comparison()).flat_map(Comparison::sides)
    }

    pub fn has_lookup(&self) -> bool {
        self.exprs().chain(self.rule.exprs()).flat_map(Expr::all_lookups).next().is_some()
    }

    pub fn describe(&self) -> String {
        match self.line {
            0 => format!("`{}`", self.text),
            line => format!("`{}` (line {line} of the spec)", self.text),
        }
    }
}
