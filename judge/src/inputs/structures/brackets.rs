//! Regular bracket sequences. Letters that are no brackets may stand anywhere in one.

use super::checker::{Checker, Violation};
use super::{Call, Declaration, Form, Structure};
use crate::inputs::choice::{Backbone, Random};
use crate::inputs::solver::Solver;
use crate::inputs::spec::{
    Brackets, ByteSet, Comparison, Constraint, Expr, Op, Pattern, Relation, Rule, ScopeId, Spec,
};
use crate::inputs::spec::{VarId, cpp};

const PAIRS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];

pub const FORM: Form = Form { names: &["balanced"], takes_count: false, declare };

pub struct Balanced<'a>(pub &'a Brackets);

/// Why a string is not balanced, with the positions of the brackets at fault.
enum Fault {
    Unopened(usize),
    Mismatched { opening: usize, closing: usize },
    Unclosed(usize),
}

fn declare(spec: &mut Spec, call: Call) -> Result<Declaration, String> {
    match *call.vars {
        [var] if spec.is_text(var) => {
            Ok(Declaration { rules: vec![Rule::Balanced(Brackets { var, pairs: Vec::new() })], label_count: None })
        }
        _ => Err("it takes one string, such as `s` with `s is [()]+`".into()),
    }
}

/// Gives the constraint at this index, if it is `balanced`, its kinds of bracket. They depend on patterns that may come
/// later in the file. Returns the further rules that follow from it.
pub fn complete(spec: &mut Spec, index: usize) -> Vec<Rule> {
    let origin = &spec.constraints[index];
    let Rule::Balanced(Brackets { var, .. }) = origin.rule else { return Vec::new() };
    let alphabets =
        spec.patterns(var).filter(|(other, _)| is_in_force(other, origin)).map(|(_, pattern)| pattern.letters().0);
    let (allowed, mut rules) = (alphabets.reduce(|a, b| a & b).map(ByteSet), Vec::new());
    let letters = allowed.unwrap_or(ByteSet::of(PAIRS[0]));
    if allowed.is_none() {
        let any_number = Pattern::Repeat { inner: Box::new(Pattern::Class(letters)), min: Expr::Const(0), max: None };
        rules.push(Rule::Matches(var, any_number));
    }
    let pairs = Vec::from_iter(PAIRS.into_iter().filter(|pair| pair.iter().all(|&half| letters.contains(half))));
    // As comparisons, even lengths also reach the generator's sizes and the table of bounds.
    let is_ascii = |(_, pattern): (_, &Pattern)| pattern.is_ascii();
    if letters == ByteSet::of(pairs.concat()) && spec.patterns(var).all(is_ascii) {
        // A row without the string says nothing about its length. `implied` has that case, for the generator alone.
        let lengths = lengths(spec, origin, var).filter(|_| spec.is_in_every_row(var));
        for length in lengths.chain([Expr::Var(var)]) {
            rules.push(Rule::worded(is_even(length), Default::default(), false));
        }
    }
    spec.constraints[index].rule = Rule::Balanced(Brackets { var, pairs });
    rules
}

/// That the length of a string which only some rows have is even. It holds where that length is chosen, so that those
/// rows can be drawn.
pub fn implied(spec: &Spec, origin: &Constraint) -> Vec<Constraint> {
    let Rule::Balanced(Brackets { var, .. }) = origin.rule else { return Vec::new() };
    if spec.is_in_every_row(var) || !beside(spec, origin).any(|own| *own == is_even(Expr::Var(var))) {
        return Vec::new();
    }
    let at_its_choice = |length: Expr| {
        let scope = spec.scope_of(origin.guards.iter().flat_map(Comparison::sides).chain([&length])).ok()?;
        Some(Constraint { scope, ..origin.comparing(is_even(length)) })
    };
    lengths(spec, origin, var).filter_map(at_its_choice).collect()
}

fn is_in_force(other: &Constraint, origin: &Constraint) -> bool {
    (other.group.is_none() || other.group == origin.group) && (other.guards.is_empty() || other.guards == origin.guards)
}

/// The comparisons that hold in each row in which a constraint does.
fn beside<'a>(spec: &'a Spec, origin: &'a Constraint) -> impl Iterator<Item = &'a Comparison> {
    let in_row = spec.constraints.iter().filter(|other| is_in_force(other, origin) && other.scope == origin.scope);
    in_row.filter_map(Constraint::comparison)
}

/// The expressions that the length of a string equals.
fn lengths<'a>(spec: &'a Spec, origin: &'a Constraint, var: VarId) -> impl Iterator<Item = Expr> + 'a {
    let equations = beside(spec, origin).filter(|own| own.relation == Relation::Equal);
    equations.filter(move |own| own.left == Expr::Var(var)).map(|own| own.right.clone())
}

fn is_even(length: Expr) -> Comparison {
    Relation::Equal.of(Op::Rem.of(length, Expr::Const(2)), Expr::Const(0))
}

/// The `balanced` constraints on a string.
pub fn rules_on(spec: &Spec, var: VarId) -> impl Iterator<Item = (&Constraint, Balanced<'_>)> {
    spec.constraints.iter().filter_map(move |constraint| match &constraint.rule {
        Rule::Balanced(brackets) if brackets.var == var => Some((constraint, Balanced(brackets))),
        _ => None,
    })
}

impl Structure for Balanced<'_> {
    fn check(&self, checker: &Checker) -> Result<(), Violation> {
        let (var, about) = (self.0.var, &checker.spec.vars[self.0.var]);
        checker.each_row(checker.constraint.scope, |cursor| {
            let row = cursor.rows[about.scope];
            let text = checker.values.text(var, row);
            let Err(fault) = self.match_pairs(text, |_| {}) else { return Ok(()) };
            let show = |at: usize| format!("{:?} at position {}", char::from(text[at]), at + 1);
            let (inside, message) = match fault {
                Fault::Unopened(at) => (at, format!("the {} closes nothing", show(at))),
                Fault::Unclosed(at) => (at, format!("the {} is never closed", show(at))),
                Fault::Mismatched { opening, closing } => {
                    (closing, format!("the {} closes the {}", show(closing), show(opening)))
                }
            };
            Err(Violation { places: vec![(var, row)], inside, message: format!("in {}, {message}", about.name) })
        })
    }

    fn implied(&self, _: &Spec, _: &Constraint, _: &Solver) -> Vec<Comparison> {
        Vec::new()
    }

    fn cpp(&self, _: ScopeId) -> String {
        format!("return is_balanced({}, {});", self.0.var, cpp::text(&String::from_utf8_lossy(&self.0.pairs.concat())))
    }
}

impl Balanced<'_> {
    fn pair_of(&self, letter: u8) -> Option<[u8; 2]> {
        self.0.pairs.iter().copied().find(|pair| pair.contains(&letter))
    }

    /// Visits the positions of each pair of brackets that match.
    fn match_pairs(&self, text: &[u8], mut visit: impl FnMut([usize; 2])) -> Result<(), Fault> {
        let mut open = Vec::new();
        for (at, &letter) in text.iter().enumerate() {
            let Some([opener, _]) = self.pair_of(letter) else { continue };
            if letter == opener {
                open.push(at);
                continue;
            }
            let opening = open.pop().ok_or(Fault::Unopened(at))?;
            if text[opening] != opener {
                return Err(Fault::Mismatched { opening, closing: at });
            }
            visit([opening, at]);
        }
        open.pop().map_or(Ok(()), |at| Err(Fault::Unclosed(at)))
    }

    /// Nests the brackets of a text like the tree of a backbone, or else in any way with the same probability. Each
    /// opening bracket keeps the kind that was in its place. `allowed` has the letters that the text may have.
    pub fn arrange(&self, text: &mut [u8], allowed: ByteSet, backbone: Option<Backbone>, random: &mut Random) {
        let mut places = Vec::from_iter((0..text.len()).filter(|&at| self.pair_of(text[at]).is_some()));
        let others = ByteSet(allowed.0 & !ByteSet::of(self.0.pairs.concat()).0).bytes();
        if places.len() % 2 == 1 && !others.is_empty() {
            text[places.remove(random.below(places.len()))] = random.choose(&others);
        }
        let pairs = places.len() / 2;
        let openings = match backbone {
            Some(backbone) => tree_walk(pairs, backbone, random),
            None => random_walk(pairs, random),
        };
        for (at, opens) in places.into_iter().zip(openings) {
            text[at] = self.pair_of(text[at]).map_or(text[at], |pair| pair[usize::from(!opens)]);
        }
        self.mend(text);
    }

    /// Balances a text with an even number of brackets. It turns only those that cannot stay, and gives each closing
    /// bracket the kind of its partner.
    pub fn mend(&self, text: &mut [u8]) {
        let mut left = text.iter().filter(|&&letter| self.pair_of(letter).is_some()).count();
        let mut closers = Vec::new();
        for letter in text {
            let Some([opener, closer]) = self.pair_of(*letter) else { continue };
            let closes = *letter == closer || closers.len() >= left;
            *letter = closers.pop_if(|_| closes).unwrap_or_else(|| {
                closers.push(closer);
                opener
            });
            left -= 1;
        }
    }

    /// A balanced text without `count` of its letters, of which each bracket goes with its partner. Pairs and other
    /// letters are in the order in which they begin, and those that make up the first `start` letters stay.
    pub fn without(&self, text: &[u8], start: usize, count: usize) -> Option<Vec<u8>> {
        // An item has its first and its last position, which are the same for a letter that is no bracket.
        let plain = (0..text.len()).filter(|&at| self.pair_of(text[at]).is_none());
        let mut items = Vec::from_iter(plain.map(|at| [at, at]));
        self.match_pairs(text, |pair| items.push(pair)).ok()?;
        items.sort_unstable();
        let (mut is_kept, mut passed, mut missing) = (vec![true; text.len()], 0, count);
        for [first, last] in items {
            let letters = if first == last { 1 } else { 2 };
            if passed >= start && letters <= missing {
                (is_kept[first], is_kept[last]) = (false, false);
                missing -= letters;
            }
            passed += letters;
        }
        (missing == 0).then(|| (0..text.len()).filter(|&at| is_kept[at]).map(|at| text[at]).collect())
    }
}

/// Whether each bracket opens, in a uniformly random sequence. By the cycle lemma, a shuffled row with one more closing
/// bracket has exactly one rotation that is balanced up to its last bracket.
fn random_walk(pairs: usize, random: &mut Random) -> Vec<bool> {
    let mut openings = Vec::from_iter((0..=2 * pairs).map(|at| at < pairs));
    random.shuffle(&mut openings);
    let (mut depth, mut lowest, mut cut) = (0_isize, 0, 0);
    for (at, &opens) in openings.iter().enumerate() {
        depth += if opens { 1 } else { -1 };
        if depth < lowest {
            (lowest, cut) = (depth, at + 1);
        }
    }
    openings.rotate_left(cut);
    openings.pop();
    openings
}

/// Whether each bracket opens, in a walk round a tree that has a pair for each vertex but its root.
fn tree_walk(pairs: usize, backbone: Backbone, random: &mut Random) -> Vec<bool> {
    let parents = Vec::from_iter((1..=pairs).map(|vertex| backbone.parent(vertex, pairs + 1, random)));
    let mut widths = vec![2; pairs + 1];
    for vertex in (1..=pairs).rev() {
        widths[parents[vertex - 1]] += widths[vertex];
    }
    // Each vertex has the position at which its next child opens.
    let (mut next_inside, mut openings) = (vec![0; pairs + 1], vec![false; 2 * pairs]);
    for (vertex, parent) in (1..).zip(parents) {
        openings[next_inside[parent]] = true;
        next_inside[vertex] = next_inside[parent] + 1;
        next_inside[parent] += widths[vertex];
    }
    openings
}
