//! The bounds of a spec, and inputs that are just inside or just outside a constraint.

use super::generate::{GenerateError, Shape, Size, Style, generate};
use super::parse::extend;
use super::solver::Solver;
use super::spec::{
    ByteSet, Comparison, Constraint, Expr, Op, Pattern, ROOT, Relation, Rule, Spec, Wording, show_number,
};
use super::validate::{Closest, Invalid, read, validate};

/// A probe with more values than this is left out.
const MAX_VALUES: usize = 6_000_000;
/// How many small inputs are drawn to find ones that break a rule about a whole run.
const DRAWS: u64 = 60;

/// An inequality that test data should meet exactly.
pub struct Bound<'a> {
    pub constraint: &'a Constraint,
    comparison: &'a Comparison,
    wording: &'a Wording,
    /// The side that is bounded: 0 for an upper bound.
    subject: usize,
    /// The least difference between its sides. Other constraints may add a little, as `prime(p)` does to `p <= 1e9`.
    gap: i128,
}

/// A `[generated]` case that reaches a bound.
pub struct Suggestion {
    pub constraint: String,
    pub is_small: bool,
    pub input: Vec<u8>,
}

pub fn bounds(spec: &Spec) -> impl Iterator<Item = Bound<'_>> {
    let mut solver = Solver::new(spec);
    solver.propagate();
    spec.constraints.iter().filter_map(move |constraint| {
        let Rule::Compare(comparison, wording @ Wording { is_bound: true, .. }) = &constraint.rule else { return None };
        // The subject is what the input gives last.
        let [left, right] = comparison.sides().map(|side| {
            let in_folds = side.folds().into_iter().flat_map(|fold| fold.term.vars());
            side.vars().chain(in_folds).filter(|&var| spec.vars[var].kind.source().is_none()).max()
        });
        let least = match comparison.sides() {
            [Expr::Var(var), Expr::Const(limit)] => solver.domains[*var].map(|it| (limit.saturating_sub(it.hi), limit)),
            [Expr::Const(limit), Expr::Var(var)] => {
                solver.domains[*var].map(|it| (it.lo.saturating_sub(*limit), limit))
            }
            _ => None,
        };
        let small =
            least.filter(|(gap, limit)| *gap <= (limit.saturating_abs() / 1000).max(2)).map_or(0, |(gap, _)| gap);
        let gap = comparison.relation.gap()?.max(small);
        Some(Bound { constraint, comparison, wording, subject: usize::from(right > left), gap })
    })
}

impl Bound<'_> {
    pub fn text(&self) -> String {
        let [left, right] = &self.wording.sides;
        format!("{left} {} {right}", self.comparison.relation.symbol())
    }

    /// The conditions before it, such as `if "1": `.
    pub fn guards(&self) -> String {
        let written = self.constraint.text.rsplit_once(':').filter(|_| !self.constraint.guards.is_empty());
        written.map(|(guards, _)| format!("{guards}: ")).unwrap_or_default()
    }

    /// How far the values of its sides are from meeting it exactly.
    pub fn distance(&self, [left, right]: [i128; 2]) -> u128 {
        right.abs_diff(left).saturating_sub(self.gap as u128)
    }

    /// The subject's value, with that of the limit unless it is a constant.
    pub fn show(&self, sides: [i128; 2]) -> String {
        let (show, limit) = (|side: usize| show_number(sides[side], 0, self.wording.places), 1 - self.subject);
        match self.comparison.sides()[limit] {
            Expr::Const(_) => show(self.subject),
            _ => format!("{} (limit {})", show(self.subject), show(limit)),
        }
    }

    pub fn subject(&self) -> &str {
        &self.wording.sides[self.subject]
    }

    pub fn is_upper(&self) -> bool {
        self.subject == 0
    }

    pub fn is_constant(&self) -> bool {
        self.comparison.sides()[1 - self.subject].as_const().is_some()
    }

    /// Whether it limits how large an input can be.
    pub fn limits_size(&self, spec: &Spec) -> bool {
        self.is_upper() && (0..spec.vars.len()).any(|var| self.comparison.left.mentions(var) && spec.is_size(var))
    }

    fn exactly(&self, beyond: i128) -> Comparison {
        Relation::Equal.of(self.comparison.left.clone(), self.comparison.right.clone().plus(beyond - self.gap))
    }

    fn is_reached_by(&self, spec: &Spec, input: &[u8]) -> bool {
        validate(spec, input).is_ok_and(|closest| self.is_reached_in(&closest))
    }

    pub fn is_reached_in(&self, closest: &Closest) -> bool {
        closest.get(&self.constraint.id).is_some_and(|&it| self.distance(it) == 0)
    }

    /// `GenerateError::Impossible` if the other constraints keep every input from the bound.
    pub fn suggest(&self, spec: &Spec, seed: u64) -> Result<Suggestion, GenerateError> {
        let mut pinned = spec.clone();
        pinned.constraints.push(comparing(self.constraint, self.exactly(0)));
        let conflict = Solver::new(&pinned).propagate();
        if conflict.is_some_and(|it| it.var.is_none_or(|var| spec.vars[var].scope == self.constraint.scope)) {
            return Err(GenerateError::Impossible(String::new()));
        }
        let step = match (self.gap, self.subject) {
            (0, _) => String::new(),
            (gap, subject) => format!(" {} {}", ["-", "+"][subject], show_number(gap, 0, self.wording.places)),
        };
        let limit = match self.comparison.sides()[1 - self.subject].as_const().filter(|_| self.gap > 0) {
            Some(limit) => show_number(limit + [-self.gap, self.gap][self.subject], 0, self.wording.places),
            None => format!("{}{step}", self.wording.sides[1 - self.subject]),
        };
        let equation = format!("{} == {limit}", self.subject());
        let line = self
            .guards()
            .strip_prefix("if \"")
            .and_then(|it| it.strip_suffix("\": "))
            .map(|it| format!("; count(\"{it}\") >= 1"));
        let mut error = GenerateError::NotFound(equation.clone());
        for constraint in
            [format!("{}{equation}{}", self.guards(), line.unwrap_or_default()), format!("count({equation}) >= 1")]
        {
            let Ok(extended) = extend(spec, &constraint) else { continue };
            for is_small in [!self.limits_size(spec), true] {
                let shape = if is_small { Shape::small() } else { Shape::default() };
                match generate(&extended, Shape { max_values: Some(MAX_VALUES), ..shape }, seed) {
                    Ok(input) if self.is_reached_by(spec, &input) => {
                        return Ok(Suggestion { constraint, is_small, input });
                    }
                    Err(GenerateError::TooLarge) if !is_small => continue,
                    Err(impossible @ GenerateError::Impossible(_)) if self.constraint.scope == ROOT => {
                        error = impossible
                    }
                    _ => {}
                }
                break;
            }
        }
        Err(error)
    }

    /// The spec for inputs that meet the bound exactly.
    pub fn reached(&self, spec: &Spec) -> Spec {
        somewhere(spec.clone(), self.constraint, self.exactly(0))
    }

    /// A small input that meets the bound exactly.
    pub fn input_at(&self, spec: &Spec, seed: u64) -> Option<Vec<u8>> {
        generate(&self.reached(spec), probe_shape(Size::Within(3)), seed).ok()
    }
}

pub fn probe_shape(size: Size) -> Shape {
    Shape { max_values: Some(MAX_VALUES), ..Shape::of_size(size) }
}

fn comparing(like: &Constraint, comparison: Comparison) -> Constraint {
    Constraint { id: usize::MAX, rule: Rule::Compare(comparison, Wording::default()), ..like.clone() }
}

/// Requires `comparison` to hold in at least one of the rows that `like` applies to.
pub fn somewhere(mut spec: Spec, like: &Constraint, comparison: Comparison) -> Spec {
    let test = like.guards.iter().fold(comparison.test(), |all, guard| Op::Min.of(guard.clone().test(), all));
    let scopes: Vec<_> = spec.chain(like.scope).collect();
    let count = scopes.into_iter().fold(test, |term, scope| spec.fold(Op::Add, scope, term));
    let at_least_once = comparing(like, Relation::AtMost.of(Expr::Const(1), count));
    spec.constraints.push(Constraint { scope: ROOT, guards: Vec::new(), ..at_least_once });
    spec
}

/// The spec for inputs that come no nearer to these bounds than their distances, as far as that is possible.
pub fn avoiding(spec: &Spec, distances: &[(usize, i128)]) -> Spec {
    let mut avoiding = spec.clone();
    for bound in bounds(spec) {
        let Some(&(_, distance)) = distances.iter().find(|(id, _)| *id == bound.constraint.id) else { continue };
        let Comparison { left, right, .. } = bound.exactly(if bound.is_constant() { -distance } else { -1 });
        avoiding.constraints.push(comparing(bound.constraint, Relation::AtMost.of(left, right)));
        if Solver::new(&avoiding).propagate().is_some() {
            avoiding.constraints.pop();
        }
    }
    avoiding
}

/// Inputs that break one constraint by as little as possible, and if possible no other. Each comes with its fault.
pub fn inputs_outside(spec: &Spec, constraint: &Constraint) -> Vec<(Vec<u8>, Invalid)> {
    let alone = Spec { constraints: vec![constraint.clone()], ..spec.clone() };
    let with_fault = |input: Vec<u8>| {
        let fault = validate(&alone, &input).err().filter(|it| it.constraint.is_some())?;
        Some((input, fault))
    };
    let mut rest = spec.clone();
    let linear = constraint.comparison().and_then(Comparison::linear);
    rest.constraints.retain(|it| {
        it.id != constraint.id && (linear.is_none() || it.comparison().and_then(Comparison::linear) != linear)
    });
    match &constraint.rule {
        Rule::Compare(comparison, _) => {
            breaking(&rest, constraint, comparison).into_iter().filter_map(with_fault).collect()
        }
        Rule::Matches(var, pattern) => {
            with_wrong_letter(spec, *var, pattern).into_iter().filter_map(with_fault).collect()
        }
        Rule::Distinct(_) | Rule::Graph(_) => {
            let draw = |seed| {
                let style = if seed % 2 == 0 { Style::Uniform } else { Style::Few };
                generate(&rest, Shape { style, ..probe_shape(Size::Within(4)) }, seed).ok()
            };
            (0..DRAWS).map_while(draw).filter_map(with_fault).take(4).collect()
        }
    }
}

fn breaking(rest: &Spec, constraint: &Constraint, comparison: &Comparison) -> Vec<Vec<u8>> {
    let Comparison { left, relation, right } = comparison;
    let offsets = match relation {
        Relation::Less | Relation::Unequal => &[0][..],
        Relation::AtMost => &[1],
        Relation::Equal => &[1, -1],
    };
    let input = |&offset: &i128| {
        let mut spec = rest.clone();
        let relaxed = match relation {
            Relation::Less | Relation::AtMost => Some(Relation::AtMost.of(left.clone(), right.clone().plus(offset))),
            Relation::Equal => Some(Relation::AtMost.of(Op::Sub.of(left.clone(), right.clone()).abs(), Expr::Const(1))),
            Relation::Unequal => None,
        };
        spec.constraints.extend(relaxed.map(|it| comparing(constraint, it)));
        spec = somewhere(spec, constraint, Relation::Equal.of(left.clone(), right.clone().plus(offset)));
        generate(&spec, probe_shape(Size::Within(3)), 1).ok().or_else(|| {
            // A graph's own rules keep its edges in range.
            let before = spec.constraints.len();
            spec.constraints.retain(|it| !matches!(it.rule, Rule::Graph(_)));
            (spec.constraints.len() < before).then(|| generate(&spec, probe_shape(Size::Within(3)), 1).ok())?
        })
    };
    offsets.iter().filter_map(input).collect()
}

/// Copies of a valid input in which one letter of a string is just outside its alphabet.
fn with_wrong_letter(spec: &Spec, var: usize, pattern: &Pattern) -> Vec<Vec<u8>> {
    let letters = pattern.letters().0;
    let neighbours = ByteSet((letters << 1 | letters >> 1) & !letters & ByteSet::of(b'!'..=b'~').0).bytes();
    let with_text = (0..8)
        .map_while(|seed| read(spec, &generate(spec, probe_shape(Size::Within(3)), seed).ok()?))
        .find_map(|values| {
            let (row, _) = values.column(var).filter(|&(_, length)| length > 0).last()?;
            Some((values, row))
        });
    let Some((mut values, row)) = with_text else { return Vec::new() };
    let replace = |&letter: &u8| {
        let text = values.text(var, row);
        values.set_text(var, row, [&text[..text.len() - 1], &[letter]].concat());
        values.write(spec)
    };
    neighbours.first().into_iter().chain(neighbours.last()).map(replace).collect()
}
