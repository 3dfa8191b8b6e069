//! What a draft can say about the values of an input, beyond their types and their constant bounds, and on what grounds.

use crate::inputs::spec::{Property, Relation as Operator, Spec, VarId};

/// Why a draft has a constraint, from the least certain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Guess,
    /// The cases show it as plainly as they show the layout. It is a number that gives the length of a string.
    Layout,
    /// It has the index of its citation in the draft's `Constraints`.
    Statement(usize),
    /// Other constraints bound this side. If it has a value, the validator accepts all values up to that.
    Implied,
    Validator,
    User,
}

/// How far a claim is believed, from the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The cases probably keep it by chance.
    Coincidence,
    /// Problems with this layout often have it, but the cases are too few to tell.
    Usual,
    /// It is a line of the draft.
    Adopted,
}

/// A claim that all cases keep.
#[derive(Clone)]
pub struct Relation {
    pub claim: Claim,
    pub source: Source,
    pub standing: Standing,
}

impl Relation {
    pub fn is_adopted(&self) -> bool {
        self.standing == Standing::Adopted
    }
}

#[derive(Clone, PartialEq)]
pub enum Term {
    /// A number, or the length of a string.
    Value(VarId),
    Constant(i128),
    Negated(VarId),
    /// The position of a value in its array.
    Index(VarId),
    Sum(VarId),
    Product(VarId, VarId),
    /// Any other expression of the statement or the user, in the language of a spec.
    Stated(String),
}

#[derive(Clone, PartialEq)]
pub enum Claim {
    Compare(Term, Operator, Term),
    Prime(VarId),
    Remainder {
        var: VarId,
        divisor: i128,
        remainder: i128,
    },
    /// All the strings of a block together have this letter exactly once.
    Once {
        text: VarId,
        letter: char,
    },
    DifferentTexts(VarId, VarId),
    Increasing(VarId),
    Sorted(VarId),
    Falling(VarId),
    Distinct(Vec<VarId>),
    Permutation {
        var: VarId,
        first: i128,
    },
    Graph {
        property: Property,
        vertices: VarId,
        ends: [VarId; 2],
        first: i128,
    },
    /// Any other constraint of the statement or the user, in the language of a spec.
    Stated(String),
}

impl Term {
    pub fn text(&self, spec: &Spec) -> String {
        let name = |var: VarId| &spec.vars[var].name;
        let value = |var: VarId| if spec.is_text(var) { format!("len({})", name(var)) } else { name(var).clone() };
        match *self {
            Self::Value(var) => value(var),
            Self::Constant(constant) => constant.to_string(),
            Self::Negated(var) => format!("-{}", value(var)),
            Self::Index(var) => format!("index({})", name(var)),
            Self::Sum(var) => format!("sum({})", value(var)),
            Self::Product(first, second) => format!("{} * {}", value(first), value(second)),
            Self::Stated(ref text) => text.clone(),
        }
    }

    fn vars(&self) -> Vec<VarId> {
        match *self {
            Self::Value(var) | Self::Negated(var) | Self::Index(var) | Self::Sum(var) => vec![var],
            Self::Product(first, second) => vec![first, second],
            Self::Constant(_) | Self::Stated(_) => Vec::new(),
        }
    }

    pub fn as_var(&self) -> Option<VarId> {
        if let Self::Value(var) = *self { Some(var) } else { None }
    }
}

impl Claim {
    pub fn compare(left: VarId, operator: Operator, right: VarId) -> Self {
        Self::Compare(Term::Value(left), operator, Term::Value(right))
    }

    /// The claim as a line of a draft.
    pub fn text(&self, spec: &Spec) -> String {
        let name = |var: &VarId| spec.vars[*var].name.as_str();
        let list = |vars: &[VarId]| Vec::from_iter(vars.iter().map(name)).join(", ");
        match self {
            Self::Compare(left, operator, right) => {
                format!("{} {} {}", left.text(spec), operator.symbol(), right.text(spec))
            }
            Self::Prime(var) => format!("prime({})", name(var)),
            Self::Remainder { var, divisor, remainder } => format!("{} % {divisor} == {remainder}", name(var)),
            Self::Once { text, letter } => format!("count({}, \"{letter}\") == 1", name(text)),
            Self::DifferentTexts(first, second) => format!("{} != {}", name(first), name(second)),
            Self::Increasing(var) => format!("increasing({})", name(var)),
            Self::Sorted(var) => format!("sorted({})", name(var)),
            Self::Falling(var) => format!("{0} <= prev({0})", name(var)),
            Self::Distinct(vars) => format!("distinct({})", list(vars)),
            Self::Permutation { var, .. } => format!("permutation({})", name(var)),
            Self::Graph { property, vertices, ends, .. } => {
                format!("{}({}, {})", keyword(*property), name(vertices), list(ends))
            }
            Self::Stated(text) => text.clone(),
        }
    }

    /// The claim for a spec that has no bounds. A permutation or a graph needs one, to say where its labels start.
    pub fn standalone_text(&self, spec: &Spec) -> String {
        let (labels, first) = self.labels();
        let bounds = labels.iter().map(|&var| format!("{first} <= {}; ", spec.vars[var].name));
        bounds.chain([self.text(spec)]).collect()
    }

    /// The variables that are the labels of a permutation or a graph, and the first label.
    pub fn labels(&self) -> (&[VarId], i128) {
        match self {
            Self::Permutation { var, first } => (std::slice::from_ref(var), *first),
            Self::Graph { ends, first, .. } => (ends, *first),
            _ => (&[], 0),
        }
    }

    /// An input that breaks the claim, in words that finish "check that the statement allows ...".
    pub fn question(&self, spec: &Spec) -> String {
        let name = |var: &VarId| spec.vars[*var].name.as_str();
        match self {
            Self::Compare(left, operator, right) => {
                let relation = match operator {
                    Operator::Less => "as large as",
                    Operator::AtMost => "greater than",
                    Operator::Equal => "other than",
                    Operator::Unequal => "=",
                };
                format!("{} {relation} {}", left.text(spec), right.text(spec))
            }
            Self::Prime(var) => format!("a value of {} that is not prime", name(var)),
            Self::Remainder { var, divisor: 2, remainder } => {
                format!("an {} value of {}", if *remainder == 0 { "odd" } else { "even" }, name(var))
            }
            Self::Remainder { var, divisor, .. } => format!("a value of {} that {divisor} does not divide", name(var)),
            Self::Once { text, letter } => format!("no \"{letter}\" in {}, or several", name(text)),
            Self::DifferentTexts(first, second) => format!("{} = {}", name(first), name(second)),
            Self::Increasing(var) => format!("equal values in {}", name(var)),
            Self::Sorted(var) => format!("values of {} that are not in rising order", name(var)),
            Self::Falling(var) => format!("values of {} that are not in falling order", name(var)),
            Self::Distinct(vars) => match &vars[..] {
                [first, second] => format!("the same pair {} {} twice", name(first), name(second)),
                _ => format!("equal values in {}", name(&vars[0])),
            },
            Self::Permutation { var, .. } => format!("values of {} that are not a permutation", name(var)),
            Self::Graph { property, ends: [from, to], .. } => {
                let flaw = match property {
                    Property::Tree => "do not form a tree",
                    Property::Simple => "include a loop or the same edge twice",
                    Property::Connected => "do not connect all vertices",
                    Property::Acyclic => "form a cycle",
                    Property::Bipartite => "form an odd cycle",
                    Property::Reachable => "do not lead from every vertex to every other",
                };
                format!("edges {} {} that {flaw}", name(from), name(to))
            }
            Self::Stated(text) => format!("values that break {text}"),
        }
    }

    /// The values that a guessed claim is about.
    pub fn vars(&self) -> Vec<VarId> {
        match *self {
            Self::Compare(ref left, _, ref right) => [left.vars(), right.vars()].concat(),
            Self::Prime(var)
            | Self::Remainder { var, .. }
            | Self::Once { text: var, .. }
            | Self::Increasing(var)
            | Self::Sorted(var)
            | Self::Falling(var)
            | Self::Permutation { var, .. } => vec![var],
            Self::DifferentTexts(first, second) => vec![first, second],
            Self::Distinct(ref vars) => vars.clone(),
            Self::Graph { vertices, ends: [from, to], .. } => vec![vertices, from, to],
            Self::Stated(_) => Vec::new(),
        }
    }

    /// Whether the claim bounds a variable from above, also as the label of a vertex.
    pub fn limits(&self, var: VarId) -> bool {
        self.bounded() == Some(Term::Value(var)) || self.labels().0.contains(&var)
    }

    /// For `a < b` and `a <= b`, the two sides.
    pub fn inequality(&self) -> Option<(&Term, &Term)> {
        match self {
            Self::Compare(left, Operator::Less | Operator::AtMost, right) => Some((left, right)),
            _ => None,
        }
    }

    /// The term that the claim bounds from above.
    pub fn bounded(&self) -> Option<Term> {
        match self {
            Self::Permutation { var, .. } => Some(Term::Value(*var)),
            _ => self.inequality().map(|(left, _)| left.clone()),
        }
    }

    /// Whether the two claims differ only in how strict they are, as `a < b` and `a <= b` do.
    pub fn is_variant_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Compare(a, _, b), Self::Compare(c, _, d)) => (a, b) == (c, d) || (a, b) == (d, c),
            (Self::Increasing(own), Self::Sorted(other)) => own == other,
            (Self::Remainder { var: own, .. }, Self::Remainder { var: other, .. }) => own == other,
            _ => false,
        }
    }
}

fn keyword(property: Property) -> &'static str {
    match property {
        Property::Tree => "tree",
        Property::Simple => "simple",
        Property::Connected => "connected",
        Property::Acyclic => "acyclic",
        Property::Bipartite => "bipartite",
        Property::Reachable => "strongly_connected",
    }
}
