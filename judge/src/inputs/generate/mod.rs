//! The spec as a generator.
//!
//! Users store cases that were generated from a seed and a shape, so the output for those must never change: not the
//! order of the draws, nor the ranges that the solver gives. A test pins it. Only mixed shapes, for searches, may.

mod builder;
mod draw;
mod edges;
mod implied;
mod plan;
mod pool;
mod random;
mod resemble;
mod shape;
mod strings;

pub use random::Random;
pub use shape::{Shape, Size, Spread, Style};

use super::hints::Hints;
use super::solver::Solver;
use super::spec::Spec;
use super::validate::validate;
use super::values::Values;
use builder::{Builder, Failure, Plans};
use plan::{ScopePlan, VarPlan};

/// The most values in an input. A letter counts as a quarter.
const MAX_WORK: usize = 20_000_000;
const MAX_ATTEMPTS: u64 = 60;
/// The attempts after these no longer keep to the shape.
const FAITHFUL_ATTEMPTS: u64 = 3;
/// How many values may be drawn and thrown away: this many, and a part of the most that the input may have.
const MIN_WASTE: usize = 20_000;
const WASTE_DIVISOR: usize = 16;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GenerateError {
    /// No input meets the constraints.
    #[error("{0}")]
    Impossible(String),
    #[error("found no input that meets {0}")]
    NotFound(String),
    #[error("the input would have more than {MAX_WORK} values; bound its sizes more tightly")]
    TooLarge,
}

/// An input that meets every constraint of `spec`. The same arguments always give the same input.
pub fn generate(spec: &Spec, shape: Shape, seed: u64) -> Result<Vec<u8>, GenerateError> {
    generate_with(spec, shape, seed, &Hints::default())
}

/// Only a mixed shape uses the hints.
pub fn generate_with(spec: &Spec, shape: Shape, seed: u64, hints: &Hints) -> Result<Vec<u8>, GenerateError> {
    let mut full = spec.clone();
    implied::add_to(&mut full);
    let mut solver = Solver::new(&full);
    if let Some(conflict) = solver.propagate().filter(|it| it.is_fatal) {
        return Err(GenerateError::Impossible(format!("{} {}", conflict.constraint.describe(), conflict.reason(spec))));
    }
    let plans = Plans {
        vars: (0..full.vars.len()).map(|var| VarPlan::new(&full, &solver, var)).collect(),
        scopes: (0..full.scopes.len()).map(|scope| ScopePlan::new(&full, scope)).collect(),
    };
    let (mut domains, progress) = (solver.domains.clone(), solver.progress.clone());
    let (max_work, mut waste, mut obstacle) = (shape.max_values.unwrap_or(MAX_WORK), 0, None);
    for attempt in 0..MAX_ATTEMPTS {
        let mut random = Random::keyed(seed, attempt);
        let mut shapes: Vec<_> = full.vars.iter().map(|_| shape_for(shape, attempt, &mut random)).collect();
        // Some bugs need all values at a bound together, or all of them huge.
        if shape.is_mixed && random.one_in(3) {
            (1..shapes.len()).for_each(|var| shapes[var].style = shapes[0].style);
        }
        solver.domains.clone_from(&domains);
        solver.progress.clone_from(&progress);
        // This is too slow to do for every tiny input of a search.
        if attempt == 1 {
            solver.shave();
            domains.clone_from(&solver.domains);
        }
        let mut builder = Builder {
            spec: &full,
            plans: &plans,
            solver: &mut solver,
            random,
            shapes,
            values: Values::new(&full),
            work: 0,
            max_work,
            waste: [waste, max_work / WASTE_DIVISOR + MIN_WASTE],
            obstacle: None,
            hints,
            earlier: Vec::new(),
            last_text: Vec::new(),
        };
        let unmet = match builder.build() {
            Ok(()) => {
                let text = builder.values.write(spec);
                let Err(invalid) = validate(spec, &text) else { return Ok(text) };
                spec.constraints.iter().find(|it| Some(it.id) == invalid.constraint)
            }
            Err(Failure::TooLarge) if attempt < FAITHFUL_ATTEMPTS => return Err(GenerateError::TooLarge),
            Err(_) => builder.obstacle,
        };
        obstacle = obstacle.or(unmet.map(|it| it.describe()));
        // The first attempt is free, so that there is always a second, with tighter ranges.
        waste = if attempt == 0 { 0 } else { builder.waste[0] + builder.work };
        if waste > builder.waste[1] {
            break;
        }
    }
    Err(GenerateError::NotFound(obstacle.unwrap_or_else(|| "the layout".into())))
}

/// The shape of one variable. Sizes are the usual reason that an attempt fails, so later attempts vary them most.
fn shape_for(shape: Shape, attempt: u64, random: &mut Random) -> Shape {
    let mut shape = shape.drawn(random);
    if attempt >= FAITHFUL_ATTEMPTS {
        let spread = Size::Within(1 << random.below(1 + attempt as usize / 4));
        shape.size = match shape.size {
            // A tiny input would pass for a large one unnoticed.
            Size::Largest => random.choose(&[Size::Largest, Size::Any]),
            own => random.choose(&[own, Size::Within(0), spread]),
        };
        shape.style = random.choose(&[shape.style, Style::Uniform]);
    }
    shape
}
