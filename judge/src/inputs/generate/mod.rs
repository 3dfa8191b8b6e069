//! The spec as a generator.
//!
//! Users store cases that were generated from a seed and a shape, so what the `Fixed` chooser gives must never change:
//! not the order of the draws, nor the ranges that the solver leaves. A test pins it.

mod aim;
mod builder;
mod draw;
mod implied;
mod kinds;
mod largest;
mod plan;
mod sets;
mod solve;
mod targets;

pub use super::choice::{Random, Shape, Size, Style};
pub use implied::added_to as with_implied;

use super::attacks::Aimed;
use super::choice::{Chooser, Fixed, Spread, Traps, Varied};
use super::hints::Hints;
use super::solver::Solver;
use super::spec::Spec;
use super::structures::equations::{Equations, with_shared_limits};
use super::structures::ordered::with_enough_values;
use super::validate::validate;
use builder::{Budget, Builder, Failure};
use plan::Plans;

/// The most values in an input. A letter counts as a quarter.
const MAX_WORK: usize = 20_000_000;
const MAX_ATTEMPTS: u64 = 60;
/// The attempts after these no longer keep to the shape.
const FAITHFUL_ATTEMPTS: u64 = 3;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GenerateError {
    /// No input meets the constraints.
    #[error("{0}")]
    Impossible(String),
    #[error("found no input that meets {0}")]
    NotFound(String),
    #[error("found no input near the largest size that meets {0}; give smaller sizes with `where`")]
    NotLarge(String),
    #[error("the input would have more than {MAX_WORK} values; bound its sizes more tightly")]
    TooLarge,
}

/// An input that meets every constraint of `spec`. The same arguments always give the same input.
pub fn generate(spec: &Spec, shape: Shape, seed: u64) -> Result<Vec<u8>, GenerateError> {
    generate_with(spec, shape, seed, &mut Fixed)
}

/// An input in which each name has a random theme, order and backbone, as in a search.
pub fn generate_varied(spec: &Spec, shape: Shape, seed: u64) -> Result<Vec<u8>, GenerateError> {
    generate_with(spec, shape, seed, &mut Varied::new(Spread::Anywhere, &Hints::default()))
}

pub fn generate_with(
    spec: &Spec,
    shape: Shape,
    seed: u64,
    chooser: &mut dyn Chooser,
) -> Result<Vec<u8>, GenerateError> {
    if Equations::of(spec).is_empty() {
        return generate_by(Method::Drawing, spec, shape, seed, chooser);
    }
    match chooser.is_stored().then(|| generate_by(Method::Drawing, spec, shape, seed, chooser)) {
        None | Some(Err(GenerateError::NotFound(_) | GenerateError::NotLarge(_))) => {
            generate_by(Method::Solving, &with_shared_limits(spec), shape, seed, chooser)
        }
        Some(outcome) => outcome,
    }
}

/// How the equations of a spec are met.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// Like any other comparison, by a search near each random value.
    Drawing,
    Solving,
}

fn generate_by(
    method: Method,
    spec: &Spec,
    shape: Shape,
    seed: u64,
    chooser: &mut dyn Chooser,
) -> Result<Vec<u8>, GenerateError> {
    // Stored cases come from these attempts, whose later sizes are random, and so are seldom large.
    let first = attempts(method, spec, shape, Size::Any, seed, chooser);
    if shape.size != Size::Largest || !matches!(first, Err(GenerateError::NotFound(_))) {
        return first;
    }
    attempts(method, &with_enough_values(spec), shape, Size::NearLargest, seed, chooser).map_err(|error| match error {
        GenerateError::NotFound(obstacle) => GenerateError::NotLarge(obstacle),
        other => other,
    })
}

/// Builds inputs until one is valid. Once the largest sizes have failed, it also tries `instead_of_largest`.
fn attempts(
    method: Method,
    spec: &Spec,
    shape: Shape,
    instead_of_largest: Size,
    seed: u64,
    chooser: &mut dyn Chooser,
) -> Result<Vec<u8>, GenerateError> {
    let full = implied::added_to(spec);
    let mut solver = Solver::new(&full);
    if let Some(conflict) = solver.propagate().filter(|conflict| conflict.is_fatal) {
        return Err(GenerateError::Impossible(format!("{} {}", conflict.constraint.describe(), conflict.reason(spec))));
    }
    let equations = if method == Method::Solving { Equations::of(&full) } else { Equations::default() };
    let plans = Plans::new(&full, &solver, equations);
    let attack = shape.attack.map(|attack| Aimed::new(attack, spec, seed)).transpose();
    let mut attack = attack.map_err(GenerateError::Impossible)?;
    let (mut domains, progress) = (solver.domains.clone(), solver.progress.clone());
    let (mut budget, mut obstacle) = (Budget::new(shape.max_values.unwrap_or(MAX_WORK)), None);
    // Something smaller or plainer must not pass for an attack.
    let keeps_to_shape = attack.is_some() || chooser.keeps_to_shapes();
    for attempt in 0..if keeps_to_shape { FAITHFUL_ATTEMPTS } else { MAX_ATTEMPTS } {
        let mut random = Random::keyed(seed, attempt);
        let mut shapes = chooser.shapes(shape, full.vars.len(), &mut random);
        attack.iter_mut().for_each(|attack| attack.prepare(&mut shapes));
        if attempt >= FAITHFUL_ATTEMPTS {
            shapes.iter_mut().for_each(|shape| loosen(shape, attempt, instead_of_largest, &mut random));
        }
        solver.domains.clone_from(&domains);
        solver.progress.clone_from(&progress);
        // Shaving is too slow to do for every tiny input of a search, so it waits for a failure.
        if attempt == 1 {
            solver.shave();
            domains.clone_from(&solver.domains);
        }
        let mut builder = Builder::new(&full, &plans, &mut solver, chooser, shapes, random, budget);
        let unmet = match builder.build() {
            Ok(()) => {
                if let Some(attack) = &mut attack
                    && !attack.rewrite(&mut builder.values, &mut builder.random).map_err(GenerateError::Impossible)?
                {
                    obstacle = Some("the shape".into());
                    continue;
                }
                let must_be_largest = shape.size == Size::Largest && attack.is_none();
                let text = builder.values.write(spec);
                match validate(spec, &text) {
                    Ok(closest) if !must_be_largest || builder.is_near_largest(spec, &closest) => {
                        return Ok(text);
                    }
                    Ok(_) => builder.obstacle,
                    Err(invalid) => spec.constraints.iter().find(|broken| Some(broken.id) == invalid.constraint),
                }
            }
            Err(Failure::TooLarge) if attempt < FAITHFUL_ATTEMPTS => return Err(GenerateError::TooLarge),
            Err(_) => builder.obstacle,
        };
        obstacle = obstacle.or(unmet.map(|constraint| constraint.describe()));
        // The first attempt is free, so that there is always a second, with tighter ranges.
        let wasted = if attempt == 0 { 0 } else { builder.budget.wasted + builder.budget.work };
        (budget.wasted, budget.strings) = (wasted, builder.budget.strings);
        if budget.wasted > budget.max_wasted {
            break;
        }
    }
    Err(GenerateError::NotFound(obstacle.unwrap_or_else(|| "the layout".into())))
}

/// Departs from the shape of one variable at random. Sizes are the usual reason for a failure, so they vary most.
fn loosen(shape: &mut Shape, attempt: u64, instead_of_largest: Size, random: &mut Random) {
    let wider = Size::Within(1 << random.below(1 + attempt as usize / 4));
    shape.size = match shape.size {
        Size::Largest => random.choose(&[Size::Largest, instead_of_largest]),
        own => random.choose(&[own, Size::Within(0), wider]),
    };
    shape.style = random.choose(&[shape.style, Style::Uniform]);
    if attempt.is_multiple_of(2) {
        shape.traps = Traps::default();
    }
}
