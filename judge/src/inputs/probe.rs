//! The bounds of a spec, and inputs that are just inside or just outside a constraint.

use super::choice::{Modest, Shape, Size, Style};
use super::generate::{GenerateError, generate, generate_with, with_implied};
use super::parse::extend;
use super::solver::Solver;
use super::spec::{ByteSet, Comparison, Constraint, Expr, Op, Pattern, ROOT, Relation, Spec, Wording, show_number};
use super::structures::named_set;
use super::structures::ordered::with_enough_values;
use super::validate::{Closest, Invalid, read, validate};

/// A probe with more values than this is left out.
const MAX_VALUES: usize = 6_000_000;
/// How many values a suggested case may have beyond a multiple of what it needs.
const SPARE_VALUES: usize = 100_000;
/// How many small inputs are drawn to find ones that break a rule about a whole run.
const DRAWS: u64 = 60;
/// Random witnesses are looked for only if a small input has at most this many values.
const MAX_DRAWN_VALUES: usize = 10_000;
const MAX_WITNESSES: usize = 4;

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

/// An input that a spec allows, and that breaks a constraint from elsewhere.
pub struct Witness {
    pub input: Vec<u8>,
    /// The value that breaks the constraint, and that constraint.
    pub fault: String,
}

pub fn bounds(spec: &Spec) -> impl Iterator<Item = Bound<'_>> {
    let mut solver = Solver::new(spec);
    solver.propagate();
    spec.constraints.iter().filter_map(move |constraint| {
        let (comparison, wording) = (constraint.comparison()?, constraint.wording().filter(|own| own.is_bound)?);
        // The subject is what the input gives last.
        let [left, right] = comparison.sides().map(|side| {
            let in_folds = side.folds().into_iter().flat_map(|fold| fold.term.vars());
            side.vars().chain(in_folds).filter(|&var| spec.vars[var].kind.source().is_none()).max()
        });
        // The other constraints may keep a name a little way from a constant limit.
        let slack = |gap: i128, limit: i128| Some(gap).filter(|&gap| gap <= (limit.saturating_abs() / 1000).max(2));
        let slack = match (&comparison.left, &comparison.right) {
            (&Expr::Var(var), &Expr::Const(limit)) => {
                solver.domains[var].and_then(|own| slack(limit.saturating_sub(own.hi), limit))
            }
            (&Expr::Const(limit), &Expr::Var(var)) => {
                solver.domains[var].and_then(|own| slack(own.lo.saturating_sub(limit), limit))
            }
            _ => None,
        };
        let gap = comparison.relation.gap()?.max(slack.unwrap_or(0));
        let subject = usize::from(right > left || comparison.left.as_const().is_some());
        Some(Bound { constraint, comparison, wording, subject, gap })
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

    pub fn is_reached_in(&self, closest: &Closest) -> bool {
        closest.get(&self.constraint.id).is_some_and(|&sides| self.distance(sides) == 0)
    }

    /// The equation that an input at the bound meets, as a user would write it.
    fn equation(&self) -> String {
        let show = |value| show_number(value, 0, self.wording.places);
        let (limit, (sign, step)) =
            (1 - self.subject, if self.is_upper() { ("-", -self.gap) } else { ("+", self.gap) });
        let value = match self.comparison.sides()[limit].as_const() {
            _ if self.gap == 0 => self.wording.sides[limit].clone(),
            Some(constant) => show(constant + step),
            None => format!("{} {sign} {}", self.wording.sides[limit], show(self.gap)),
        };
        format!("{} == {value}", self.subject())
    }

    /// Whether the ranges of the values show that the other constraints keep every input from the bound.
    pub fn is_out_of_reach(&self, spec: &Spec) -> bool {
        if let Some(limit) = self.comparison.right.as_const()
            && named_set::limit_by_insertions(spec, self.constraint).is_some_and(|most| most < limit - self.gap)
        {
            return true;
        }
        let mut pinned = with_implied(&with_enough_values(spec));
        pinned.constraints.push(self.constraint.comparing(self.exactly(0)));
        let is_in_row = |var: usize| spec.vars[var].scope == self.constraint.scope;
        Solver::new(&pinned).propagate().is_some_and(|conflict| conflict.var.is_none_or(is_in_row))
    }

    /// `GenerateError::Impossible` if the other constraints keep every input from the bound.
    pub fn suggest(&self, spec: &Spec, seed: u64) -> Result<Suggestion, GenerateError> {
        if self.is_out_of_reach(spec) {
            return Err(GenerateError::Impossible(String::new()));
        }
        let (equation, guards) = (self.equation(), self.guards());
        let mut in_every_row = format!("{guards}{equation}");
        if let Some(line) = guards.strip_prefix("if \"").and_then(|rest| rest.strip_suffix("\": ")) {
            in_every_row += &format!("; count(\"{line}\") >= 1");
        }
        let mut error = GenerateError::NotFound(equation.clone());
        for constraint in [in_every_row, format!("count({equation}) >= 1")] {
            let outcome = match self.try_case(spec, &constraint, !self.limits_size(spec), seed) {
                Err(GenerateError::TooLarge) if self.limits_size(spec) => self.try_case(spec, &constraint, true, seed),
                outcome => outcome,
            };
            match outcome {
                Ok(Some(suggestion)) => return Ok(suggestion),
                Err(impossible @ GenerateError::Impossible(_)) if self.constraint.scope == ROOT => error = impossible,
                _ => {}
            }
        }
        Err(error)
    }

    /// The case with this `where`, if it reaches the bound.
    fn try_case(
        &self,
        spec: &Spec,
        constraint: &str,
        is_small: bool,
        seed: u64,
    ) -> Result<Option<Suggestion>, GenerateError> {
        let Ok(extended) = extend(spec, constraint) else { return Ok(None) };
        let shape = probe_shape(if is_small { Shape::small().size } else { Size::Any });
        // A modest input shows how large the case must be. The one of `judge gen` is given up if it is far larger.
        let needed = generate_with(&extended, shape, seed, &mut Modest)?.len();
        let input =
            generate(&extended, Shape { max_values: Some(MAX_VALUES.min(4 * needed + SPARE_VALUES)), ..shape }, seed)?;
        let is_reached = validate(spec, &input).is_ok_and(|closest| self.is_reached_in(&closest));
        Ok(is_reached.then(|| Suggestion { constraint: constraint.into(), is_small, input }))
    }

    /// The spec for inputs that meet the bound exactly.
    pub fn reached(&self, spec: &Spec) -> Spec {
        somewhere(spec.clone(), self.constraint, self.exactly(0))
    }

    /// A small input that meets the bound exactly.
    pub fn input_at(&self, spec: &Spec, seed: u64) -> Option<Vec<u8>> {
        small_input(&self.reached(spec), Style::Uniform, 3, seed)
    }
}

pub fn probe_shape(size: Size) -> Shape {
    Shape { max_values: Some(MAX_VALUES), ..Shape::of_size(size) }
}

/// An input that is as small as the spec allows, or a little larger.
fn small_input(spec: &Spec, style: Style, extra: i128, seed: u64) -> Option<Vec<u8>> {
    let shape = Shape { style, ..probe_shape(Size::Within(extra)) };
    generate_with(&with_enough_values(spec), shape, seed, &mut Modest).ok()
}

/// Requires `comparison` to hold in at least one of the rows that `like` applies to.
pub fn somewhere(mut spec: Spec, like: &Constraint, comparison: Comparison) -> Spec {
    let test = like.guards.iter().fold(comparison.test(), |all, guard| Op::And.of(guard.clone().test(), all));
    let scopes: Vec<_> = spec.chain(like.scope).collect();
    let count = scopes.into_iter().fold(test, |term, scope| spec.fold(Op::Add, scope, term));
    let at_least_once = like.comparing(Relation::AtMost.of(Expr::Const(1), count));
    spec.constraints.push(Constraint { scope: ROOT, guards: Vec::new(), ..at_least_once });
    spec
}

/// The spec for inputs that come no nearer to these bounds than their distances, as far as that is possible.
pub fn avoiding(spec: &Spec, distances: &[(usize, i128)]) -> Spec {
    let mut avoiding = spec.clone();
    for bound in bounds(spec) {
        let Some(&(_, distance)) = distances.iter().find(|(id, _)| *id == bound.constraint.id) else { continue };
        let Comparison { left, right, .. } = bound.exactly(if bound.is_constant() { -distance } else { -1 });
        avoiding.constraints.push(bound.constraint.comparing(Relation::AtMost.of(left, right)));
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
        let fault = validate(&alone, &input).err().filter(|fault| fault.constraint.is_some())?;
        Some((input, fault))
    };
    let mut rest = spec.clone();
    let linear = constraint.comparison().and_then(Comparison::linear);
    rest.constraints.retain(|other| {
        other.id != constraint.id && (linear.is_none() || other.comparison().and_then(Comparison::linear) != linear)
    });
    if let Some(comparison) = constraint.comparison() {
        breaking(&rest, constraint, comparison).into_iter().filter_map(with_fault).collect()
    } else if let Some((var, pattern)) = constraint.pattern() {
        with_wrong_letter(spec, var, pattern).into_iter().filter_map(with_fault).collect()
    } else {
        let draw = |seed| small_input(&rest, if seed % 2 == 0 { Style::Uniform } else { Style::Few }, 4, seed);
        (0..DRAWS).map_while(draw).filter_map(with_fault).take(4).collect()
    }
}

/// A few inputs that `allowing` accepts and that break `constraint`, whose id is none of its own.
pub fn witnesses(allowing: &Spec, constraint: &Constraint) -> Vec<Witness> {
    let alone = Spec { constraints: vec![constraint.clone()], ..allowing.clone() };
    let mut both = allowing.clone();
    both.constraints.push(constraint.clone());
    let aimed = inputs_outside(&both, constraint).into_iter().map(|(input, _)| input);
    // The nearest inputs outside may be no witnesses, as when the spec has capitals and the constraint small letters.
    let draw = |seed| generate(allowing, Shape { max_values: Some(MAX_DRAWN_VALUES), ..Shape::small() }, seed).ok();
    let witness = |input: Vec<u8>| {
        let fault = validate(&alone, &input).err().filter(|fault| fault.constraint.is_some())?;
        validate(allowing, &input).is_ok().then_some(Witness { input, fault: fault.message })
    };
    let found: Vec<_> = aimed.filter_map(witness).collect();
    if found.is_empty() { (0..DRAWS).map_while(draw).filter_map(witness).take(MAX_WITNESSES).collect() } else { found }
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
        spec.constraints.extend(relaxed.map(|relaxed| constraint.comparing(relaxed)));
        spec = somewhere(spec, constraint, Relation::Equal.of(left.clone(), right.clone().plus(offset)));
        small_input(&spec, Style::Uniform, 3, 1).or_else(|| {
            // A graph's own rules keep its edges in range.
            let before = spec.constraints.len();
            spec.constraints.retain(|other| other.rule.label_count().is_none());
            (spec.constraints.len() < before).then(|| small_input(&spec, Style::Uniform, 3, 1))?
        })
    };
    offsets.iter().filter_map(input).collect()
}

/// Copies of a valid input in which one letter of a string is just outside its alphabet.
fn with_wrong_letter(spec: &Spec, var: usize, pattern: &Pattern) -> Vec<Vec<u8>> {
    let letters = pattern.letters().0;
    let neighbours = ByteSet((letters << 1 | letters >> 1) & !letters & ByteSet::of(b'!'..=b'~').0).bytes();
    let with_text =
        (0..8).map_while(|seed| read(spec, &small_input(spec, Style::Uniform, 3, seed)?)).find_map(|values| {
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
