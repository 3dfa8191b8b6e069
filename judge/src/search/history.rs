//! What the sources of a search have given so far. It explains a search that could try only a few inputs.

use super::case::SMALL;
use super::error::SearchError;
use super::sources::{InputSource, Proposal};
use crate::inputs::{Mix, Scale};
use crate::model::Problem;
use std::sync::Arc;

/// How many of the generator's inputs are kept as examples, and their largest size.
const MAX_EXAMPLES: usize = 40;
const MAX_EXAMPLE_BYTES: usize = 16 * SMALL;

#[derive(Default)]
pub struct History {
    /// The first inputs of the generators, from which their format can be guessed.
    pub generated_examples: Vec<Arc<[u8]>>,
    /// How many inputs of the user's generator were new, and how many were not.
    pub(super) generated: u64,
    pub(super) generated_again: u64,
    /// The latest reasons why a spec or a draft gave no legal input of a small size, and none of full size.
    pub small_obstacle: Option<String>,
    pub full_size_obstacle: Option<String>,
    /// The latest reason why a validator rejected an input from another source.
    pub last_rejection: Option<String>,
    /// How many of the standard attacks and shapes gave no legal input at full size.
    pub failed_designs: u64,
    pub(super) has_tried_input: bool,
}

impl History {
    pub(super) fn add_input(&mut self, proposal: &Proposal, is_repeat: bool) {
        let is_users_generator = matches!(proposal.source, InputSource::Generator(_));
        if is_users_generator && is_repeat {
            self.generated_again += 1;
        } else if is_users_generator {
            self.generated += 1;
        }
        let is_generated = is_users_generator || matches!(proposal.source, InputSource::CaseCommands);
        let has_room = self.generated_examples.len() < MAX_EXAMPLES && proposal.input.len() <= MAX_EXAMPLE_BYTES;
        if is_generated && !is_repeat && has_room {
            self.generated_examples.push(proposal.input.clone());
        }
    }

    pub(super) fn add_obstacle(&mut self, source: InputSource, why: String) {
        match source {
            InputSource::Spec(_, Mix::Small) => self.small_obstacle = Some(why),
            InputSource::Spec(_, Mix::FullSize) => self.full_size_obstacle = Some(why),
            InputSource::Designs(_, _, Scale::FULL) => self.failed_designs += 1,
            InputSource::Spec(..) | InputSource::Designs(..) | InputSource::Climb(_) => {}
            _ => self.last_rejection = Some(why),
        }
    }

    /// Stops the search if the problem's spec is its only source, and has given no legal input.
    pub fn check_spec(&self, problem: &Problem) -> Result<(), SearchError> {
        let programs = &problem.programs;
        let is_only_source = problem.cases.is_empty() && programs.generator.is_none() && programs.stress.is_empty();
        match (&programs.spec, &self.small_obstacle) {
            (Some(spec), Some(why)) if is_only_source && !self.has_tried_input => {
                Err(SearchError::stopped(problem, &spec.source, format!("the spec gives no input: {why}")))
            }
            _ => Ok(()),
        }
    }
}
