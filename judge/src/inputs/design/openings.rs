//! The designs that a search tries before it knows anything about a program.

use super::{Design, Designer, Feature, Magnitude};
use crate::inputs::attacks::{variants, worth_trying};
use crate::inputs::choice::{Attack, Shape};
use crate::inputs::hints::Hints;
use std::collections::HashSet;

/// The plain shapes that most often make a solution slow or deep. All other words follow these, one at a time.
const FIRST_SHAPES: [&str; 15] = [
    "path unshuffled",
    "sorted",
    "max",
    "star",
    "reversed",
    "min",
    "path",
    "star unshuffled",
    "caterpillar",
    "precision",
    "boundary",
    "sliver boundary",
    "phases sorted",
    "phases min",
    "drain",
];
/// Where the seed chooses among the kinds of query, these shapes get so many seeds.
const KIND_SHAPES: [&str; 2] = ["single", "phases"];
const KIND_SEEDS: u64 = 4;
/// The other shapes are spread over so many rounds, in each of which every attack has one variant.
const SHAPES_PER_LIST: usize = 6;

/// The collisions, and the designs of large inputs. Each list starts with the first variant of every attack.
pub fn all(designer: &Designer, hints: &Hints) -> (Vec<Design>, Vec<Design>) {
    let roles = &designer.roles;
    let one_test = roles.test_count.map(|tests| Feature::Size(tests, Magnitude::Least));
    let plain = Design { attack: None, features: Vec::from_iter(one_test), seed: 1 };
    let variants_of = |attack: Attack| {
        let design = |seed| Design { attack: Some(attack), features: Vec::new(), seed };
        Vec::from_iter((1..=variants(attack, roles)).map(design))
    };
    let (collisions, others): (Vec<_>, Vec<_>) =
        worth_trying(roles, hints).into_iter().partition(|attack| attack.is_collision());
    let collisions = collisions.into_iter().flat_map(variants_of).collect();
    if roles.sizes.is_empty() {
        return (collisions, Vec::new());
    }

    let (first_shapes, other_shapes) = shaped(designer, &plain);
    let mut lists: Vec<Vec<Design>> = vec![vec![plain.clone()]];
    // Where inputs are huge there is time for only a few, so the likeliest attacks do not wait for all the shapes.
    let shapes = first_shapes.into_iter().map(|design| vec![design]).collect();
    lists.extend(in_turns(&[others.into_iter().map(variants_of).collect(), shapes]));
    lists.extend(other_shapes.chunks(SHAPES_PER_LIST).map(<[_]>::to_vec));
    lists.push(resized(designer, &plain));
    (collisions, in_turns(&lists))
}

/// The first item of each list, then the second of each, and so on.
fn in_turns<T: Clone>(lists: &[Vec<T>]) -> Vec<T> {
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    (0..longest).flat_map(|round| lists.iter().filter_map(move |list| list.get(round).cloned())).collect()
}

/// A design for each of `FIRST_SHAPES`, and one for each other word, unless it changes nothing in this spec.
fn shaped(designer: &Designer, plain: &Design) -> (Vec<Design>, Vec<Design>) {
    let mut sketches: HashSet<Vec<u8>> = HashSet::from_iter(designer.sketch(plain));
    let mut with_words = |words: &str| {
        let chosen = Shape::words_for_values().filter(|(word, _)| words.split(' ').any(|wanted| wanted == *word));
        let design =
            chosen.fold(plain.clone(), |design, (word, apply)| design.with(Feature::Word { var: None, word, apply }));
        designer.sketch(&design).is_none_or(|sketch| sketches.insert(sketch)).then_some(design)
    };
    let first = FIRST_SHAPES.into_iter().filter_map(&mut with_words).collect();
    let other_words = Shape::words_for_values().map(|(word, _)| word).filter(|word| !FIRST_SHAPES.contains(word));
    let mut others = Vec::new();
    for word in other_words {
        let rounds = if KIND_SHAPES.contains(&word) { KIND_SEEDS } else { 1 };
        others.extend(with_words(word).iter().flat_map(|design| (0..rounds).map(|round| design.reseeded(round))));
    }
    (first, others)
}

/// One size gives way, so that the others can be as large as a bound on all of them allows.
fn resized(designer: &Designer, plain: &Design) -> Vec<Design> {
    let roles = &designer.roles;
    let sizes = roles.sizes.iter().copied().filter(|&var| roles.ranges[var].width() > 0 && roles.sizes.len() > 1);
    let magnitudes = |var| {
        if roles.test_count == Some(var) {
            [Magnitude::Largest, Magnitude::Root]
        } else {
            [Magnitude::Root, Magnitude::Least]
        }
    };
    let resize = |var, magnitude| {
        let mut design = plain.clone();
        design.features.retain(|_| roles.test_count != Some(var));
        design.with(Feature::Size(var, magnitude))
    };
    sizes.flat_map(|var| magnitudes(var).map(|magnitude| resize(var, magnitude))).collect()
}
