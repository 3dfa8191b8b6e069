//! Designs: descriptions of large inputs that hold at any size, such as "one test, `a` sorted, `k` max".
//!
//! A search cannot edit a large input into a slow one value by value. It edits the design instead, which it can try
//! cheaply at a small scale, and then make again at full size.

mod openings;
mod scale;

pub use scale::Scale;

use super::attacks::Roles;
use super::choice::{Attack, Chooser, Random, Setter, Shape, Size};
use super::generate::{GenerateError, generate_with};
use super::hints::Hints;
use super::spec::{Spec, VarId};
use super::structures::ordered::with_enough_values;

/// The most values in one input.
const MAX_VALUES: usize = 6_000_000;
/// An input of this size shows whether a feature changes anything.
const SKETCH_SIZE: i128 = 24;
const MAX_SKETCH_VALUES: usize = 20_000;
/// How many random edits are tried for one that changes the input.
const MAX_TRIES: usize = 40;

#[derive(Clone)]
pub struct Design {
    pub attack: Option<Attack>,
    /// Later features override earlier ones. A size that has none is the largest.
    features: Vec<Feature>,
    seed: u64,
}

#[derive(Clone, Copy)]
enum Feature {
    /// A word of a shape, for one name or for all.
    Word {
        var: Option<VarId>,
        word: &'static str,
        apply: Setter,
    },
    Size(VarId, Magnitude),
}

#[derive(Clone, Copy, PartialEq)]
enum Magnitude {
    Least,
    Few,
    /// The square root of the largest, which is where two sizes with a bound on their product are equal.
    Root,
    Half,
    Largest,
}

/// Makes and edits the designs of one spec.
pub struct Designer {
    /// The name of the spec, for reports.
    pub name: String,
    spec: Spec,
    roles: Roles,
    /// The designs to try first: small inputs with colliding hashes, and large ones.
    pub collisions: Vec<Design>,
    pub openings: Vec<Design>,
}

/// Gives each name the shape that a design has for it.
struct ByName(Vec<Shape>);

impl Chooser for ByName {
    fn shapes(&mut self, _: Shape, _: usize, _: &mut Random) -> Vec<Shape> {
        self.0.clone()
    }

    fn keeps_to_shapes(&self) -> bool {
        true
    }
}

impl Design {
    fn with(mut self, feature: Feature) -> Self {
        self.features.push(feature);
        self
    }

    /// The same design with other random values. An attack keeps its variant.
    pub fn reseeded(&self, round: u64) -> Self {
        // This is a multiple of every number of variants.
        const ROUND: u64 = 120;
        Self { seed: self.seed.wrapping_add(round.wrapping_mul(ROUND)), ..self.clone() }
    }
}

impl Designer {
    pub fn new(name: String, spec: &Spec, hints: &Hints) -> Self {
        let (spec, roles) = (with_enough_values(spec), Roles::of(spec));
        let mut designer = Self { name, spec, roles, collisions: Vec::new(), openings: Vec::new() };
        (designer.collisions, designer.openings) = openings::all(&designer, hints);
        designer
    }

    pub fn input(&self, design: &Design, scale: Scale) -> Result<Vec<u8>, GenerateError> {
        let shape = Shape { attack: design.attack, max_values: Some(MAX_VALUES), ..Shape::default() };
        generate_with(&scale.applied_to(&self.spec), shape, design.seed, &mut ByName(self.shapes(design, scale)))
    }

    /// The scale at which inputs are cheap to make, but a slow solution already shows. `None` if all inputs are small.
    pub fn reduced_scale(&self) -> Option<Scale> {
        Scale::reduced_for(&self.spec)
    }

    fn shapes(&self, design: &Design, scale: Scale) -> Vec<Shape> {
        // An attack chooses the sizes that are left open.
        let size = if design.attack.is_some() { Size::Any } else { Size::Largest };
        let mut shapes = vec![Shape::of_size(size); self.spec.vars.len()];
        for feature in &design.features {
            match *feature {
                Feature::Word { var: None, apply, .. } => shapes.iter_mut().for_each(apply),
                Feature::Word { var: Some(var), apply, .. } => apply(&mut shapes[var]),
                Feature::Size(var, magnitude) => {
                    let width = self.roles.ranges[var].width().max(0);
                    shapes[var].size = match magnitude {
                        Magnitude::Least => Size::Above(0),
                        Magnitude::Few => Size::Above(9),
                        Magnitude::Root => Size::Above(scale.of(width.isqrt())),
                        Magnitude::Half => Size::Above(scale.of(width) / 2),
                        Magnitude::Largest => Size::Largest,
                    };
                }
            }
        }
        shapes
    }

    /// A tiny input with the words of a design. Two designs with the same sketch differ in nothing but their sizes.
    fn sketch(&self, design: &Design) -> Option<Vec<u8>> {
        let mut shapes = self.shapes(design, Scale::FULL);
        shapes.iter_mut().for_each(|shape| shape.size = Size::Above(SKETCH_SIZE));
        self.roles.test_count.iter().for_each(|&tests| shapes[tests].size = Size::Above(0));
        let shape = Shape { max_values: Some(MAX_SKETCH_VALUES), ..Shape::default() };
        generate_with(&self.spec, shape, 1, &mut ByName(shapes)).ok()
    }

    /// The design with one or two features more, with one fewer, or with other random values.
    pub fn edit(&self, design: &Design, random: &mut Random) -> Design {
        let mut edited = design.clone();
        if random.one_in(12) {
            return design.reseeded(1 + random.below(1000) as u64);
        }
        if !edited.features.is_empty() && random.one_in(8) {
            edited.features.remove(random.below(edited.features.len()));
            return edited;
        }
        for _ in 0..random.choose(&[1, 1, 2]) {
            edited = match random.pick(&self.roles.sizes) {
                Some(&var) if random.one_in(5) => self.with_other_size(edited, var, random),
                _ => self.with_other_word(edited, random),
            };
        }
        edited
    }

    fn with_other_size(&self, mut design: Design, var: VarId, random: &mut Random) -> Design {
        use Magnitude::*;
        design.features.retain(|feature| !matches!(*feature, Feature::Size(own, _) if own == var));
        design.with(Feature::Size(var, random.choose(&[Least, Few, Root, Half, Largest])))
    }

    fn with_other_word(&self, design: Design, random: &mut Random) -> Design {
        let (before, words) = (self.sketch(&design), Vec::from_iter(Shape::words_for_values()));
        for _ in 0..MAX_TRIES {
            // A bound decides more running times than any pattern does.
            let choices = if random.one_in(3) { &words[..2] } else { &words };
            let (word, apply) = random.choose(choices);
            let var = Some(random.below(self.spec.vars.len())).filter(|_| !random.one_in(6));
            let edited = design.clone().with(Feature::Word { var, word, apply });
            if before.is_none() || self.sketch(&edited) != before {
                return self.without_idle_words(edited);
            }
        }
        design
    }

    /// Drops the words that later ones have overridden, so that the description stays short and true.
    fn without_idle_words(&self, mut design: Design) -> Design {
        let Some(sketch) = self.sketch(&design) else { return design };
        for index in (0..design.features.len() - 1).rev() {
            let mut shorter = design.clone();
            let is_word = matches!(shorter.features.remove(index), Feature::Word { .. });
            if is_word && self.sketch(&shorter).as_ref() == Some(&sketch) {
                design = shorter;
            }
        }
        design
    }

    /// The design in the words of `[generated]`, as far as that has words for it.
    pub fn describe(&self, design: &Design, scale: Scale) -> String {
        let attack = design.attack.map(|attack| format!("`{attack}` with seed {}", design.seed));
        let size = if scale == Scale::FULL {
            design.attack.is_none().then(|| "full size".into())
        } else {
            Some(scale.to_string())
        };
        let features = design.features.iter().map(|feature| match *feature {
            Feature::Word { var: None, word, .. } => word.to_owned(),
            Feature::Word { var: Some(var), word, .. } => format!("{} {word}", self.spec.vars[var].name),
            Feature::Size(var, magnitude) => {
                let words = ["smallest", "small", "at the root of its bound", "at half its bound", "largest"];
                format!("{} {}", self.spec.vars[var].name, words[magnitude as usize])
            }
        });
        let parts: Vec<String> = attack.into_iter().chain(size).chain(features).collect();
        format!("{}: {}", self.name, parts.join(", "))
    }
}
