//! What a spec can state besides comparisons. Each structure has one module, which declares it, checks it, builds it,
//! keeps it when items are removed, and writes its C++.

pub mod brackets;
mod checker;
mod distinct;
pub mod equations;
mod graph;
pub mod labels;
pub mod lookups;
pub mod named_set;
pub mod ordered;
pub mod pattern;
pub mod points;
mod pool;
mod sets;

pub use checker::{Checker, Violation};
pub use pool::{Pool, RunRequest, Unbuildable};

use super::solver::Solver;
use super::spec::{Comparison, Constraint, Expr, Rule, ScopeId, Spec, VarId};
use labels::{Removal, Renumbering};

/// The functions that a spec can call to declare a structure.
pub const FORMS: [Form; 6] =
    [brackets::FORM, distinct::DISTINCT, distinct::PERMUTATION, ordered::FORM, graph::FORM, points::FORM];

/// The ways to keep a structure when items of a list are removed. Each gives `None` for a list that is not of its kind.
pub const RENUMBERINGS: [fn(&Removal) -> Option<Renumbering>; 4] =
    [graph::contract, distinct::rank, labels::shift, lookups::bypass];

/// The structure that a rule states, unless the rule is a comparison.
pub fn of(rule: &Rule) -> Option<Box<dyn Structure + '_>> {
    match rule {
        Rule::Compare(..) => None,
        Rule::Matches(var, pattern) => Some(Box::new(pattern::Matches { var: *var, pattern })),
        Rule::Balanced(own) => Some(Box::new(brackets::Balanced(own))),
        Rule::Distinct(vars) => Some(Box::new(distinct::Distinct(vars))),
        Rule::Graph(graph) => Some(Box::new(graph::Edges(graph))),
        Rule::Points(points) => Some(Box::new(points)),
    }
}

pub trait Structure {
    fn check(&self, checker: &Checker) -> Result<(), Violation>;

    /// Comparisons that follow from it, so that the generator chooses sizes for which it can be built.
    fn implied(&self, spec: &Spec, origin: &Constraint, solver: &Solver) -> Vec<Comparison>;

    /// The values of a whole run, or `None` if the generator can draw them row by row.
    fn build(&self, _: &mut RunRequest) -> Result<Option<Pool>, Unbuildable> {
        Ok(None)
    }

    /// Whether drawing row by row cannot meet it. It is then built before the structures that share its variables.
    fn must_be_built(&self) -> bool {
        false
    }

    /// The variables whose values together must not repeat, if they are drawn row by row.
    fn unique_vars(&self) -> Option<Vec<VarId>> {
        None
    }

    /// The body of a C++ function that returns whether it holds. It calls into `templates/export/validator.cpp`.
    fn cpp(&self, scope: ScopeId) -> String;
}

pub struct Form {
    pub names: &'static [&'static str],
    /// Its first argument is a number, such as that of the vertices. Two names follow, and then perhaps more numbers.
    pub takes_count: bool,
    /// The error says which arguments it takes.
    pub declare: fn(&mut Spec, Call) -> Result<Declaration, String>,
}

/// A form with its arguments, such as `tree(n, u, v)`.
pub struct Call<'a> {
    pub name: &'a str,
    pub count: Option<Expr>,
    pub vars: &'a [VarId],
    /// The numbers after the names, such as the source in `reachable(n, u, v, 1)`.
    pub numbers: Vec<Expr>,
}

pub struct Declaration {
    pub rules: Vec<Rule>,
    /// The names are labels of so many things. The parser bounds them once it knows the number of the first.
    pub label_count: Option<Expr>,
}
