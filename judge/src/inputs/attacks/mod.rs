//! Inputs that are built against one kind of solution, such as a quicksort or a polynomial hash.
//!
//! An attack first chooses the sizes that it needs. The generator then draws an ordinary input, and the attack replaces
//! the values that it is about. The result is validated like any other input, so an attack need not know every constraint.
//!
//! Each attack has a few *variants*, such as one for each usual pivot, and the seed chooses among them. Users store what
//! these give, so neither the variants nor their order may change.

mod candidates;
mod collision;
mod graphs;
mod keys;
mod orders;
mod roles;
mod sequences;
mod steady;
mod tables;

pub use candidates::worth_trying;
pub use roles::Roles;

use super::choice::{Attack, Flow, Random, Shape, Size};
use super::spec::Spec;
use super::values::Values;
use keys::Keys;
use sequences::Blocks;

/// An attack that has found its names in a spec.
pub struct Aimed<'a> {
    attack: Attack,
    spec: &'a Spec,
    roles: Roles,
    method: Method,
}

enum Method {
    ManyTests,
    OneTest,
    Blocks(Blocks),
    Keys(Keys),
    Graph(graphs::Construction),
}

/// How many different inputs an attack has to offer for a spec. It has none if the spec lacks what it needs.
pub fn variants(attack: Attack, roles: &Roles) -> u64 {
    match attack {
        Attack::ManyTests | Attack::OneTest => roles.outer_count.is_some().into(),
        Attack::ThueMorse | Attack::Collision(..) => sequences::variants(attack, roles),
        Attack::UnionFind | Attack::Spfa | Attack::Dijkstra => graphs::variants(attack, roles),
        _ => keys::variants(attack, roles),
    }
}

/// The error for a spec that has no place for an attack.
fn misfit(attack: Attack) -> String {
    format!("the shape `{attack}` needs {}", requirement(attack))
}

fn requirement(attack: Attack) -> &'static str {
    match attack {
        Attack::ManyTests | Attack::OneTest => "a block of tests, each with a size of its own",
        Attack::ThueMorse => "a string or an array that can have 128 letters, of any two kinds",
        Attack::Collision(..) => {
            "a string or an array with room for a collision, and moduli of at most 118 bits together"
        }
        Attack::UnionFind => "a block with two vertices in each row, and four vertices or more",
        Attack::Spfa | Attack::Dijkstra => "a block of edges with weights, which are not those of a tree",
        Attack::Quicksort | Attack::OrganPipe | Attack::Zigzag => "an array of integers that can be in any order",
        Attack::PairHash | Attack::Circle => {
            "a block with two integers in each row, with values of up to 100,000 or more"
        }
        Attack::Cycle => "an array whose values are positions in it",
        _ => "an array of integers that can be in any order, with a range that has room for many such keys",
    }
}

impl<'a> Aimed<'a> {
    /// The error says what the spec lacks.
    pub fn new(attack: Attack, spec: &'a Spec, seed: u64) -> Result<Self, String> {
        let roles = Roles::of(spec);
        let unfit = || misfit(attack);
        // Seeds start at 1, which gives the first variant.
        let variant = seed.wrapping_sub(1).checked_rem(variants(attack, &roles)).ok_or_else(unfit)? as usize;
        let method = match attack {
            Attack::ManyTests => Method::ManyTests,
            Attack::OneTest => Method::OneTest,
            Attack::ThueMorse | Attack::Collision(..) => {
                Method::Blocks(Blocks::new(attack, &roles, variant, seed, sequences::room(&roles)).ok_or_else(unfit)?)
            }
            Attack::UnionFind | Attack::Spfa | Attack::Dijkstra => {
                Method::Graph(graphs::Construction::new(attack, variant))
            }
            _ => Method::Keys(Keys::new(attack, &roles, variant)),
        };
        Ok(Self { attack, spec, roles, method })
    }

    /// Changes the shape of each variable to suit the attack. Sizes that have no shape of their own become the largest,
    /// and all go into one test, since the time of a slow solution grows faster than its input.
    pub fn prepare(&mut self, shapes: &mut [Shape]) {
        let roles = &self.roles;
        if let Method::Blocks(blocks) = &self.method {
            blocks.prepare(self.spec, roles, shapes);
        }
        let is_many = matches!(self.method, Method::ManyTests);
        for shape in shapes.iter_mut().filter(|shape| shape.size == Size::Any) {
            shape.size = if is_many { Shape::small().size } else { Size::Largest };
        }
        let is_about_tests = is_many || matches!(self.method, Method::OneTest);
        if let Some(tests) = if is_about_tests { roles.outer_count } else { roles.test_count } {
            shapes[tests].size = if is_many { Size::Largest } else { Size::Above(0) };
        }
        match &mut self.method {
            Method::Keys(keys) => keys.prepare(shapes),
            Method::Graph(construction) => construction.prepare(roles, shapes),
            _ => {}
        }
        if !self.spec.sets.is_empty() {
            // The queries come when the set is full.
            shapes.iter_mut().filter(|shape| shape.flow == Flow::Mixed).for_each(|shape| shape.flow = Flow::Phases);
        }
    }

    /// Returns whether the input now has the attack. If not, another attempt may succeed, since the sizes were too small
    /// and it has become smaller itself. The error says what the spec lacks.
    pub fn rewrite(&mut self, values: &mut Values, random: &mut Random) -> Result<bool, String> {
        let Self { attack, spec, roles, method } = self;
        let is_placed = match method {
            Method::ManyTests | Method::OneTest => true,
            Method::Blocks(blocks) => {
                if !blocks.rewrite(spec, roles, values, random) {
                    *blocks = blocks.shorter(roles).ok_or_else(|| misfit(*attack))?;
                    return Ok(false);
                }
                true
            }
            Method::Keys(keys) => keys.rewrite(spec, roles, values, random),
            Method::Graph(construction) => construction.rewrite(spec, roles, values, random),
        };
        if is_placed { Ok(true) } else { Err(misfit(*attack)) }
    }
}
