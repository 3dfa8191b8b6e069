//! Drafts a spec from cases, for `judge spec` and for a search on a problem that has no spec.
//!
//! A `Layout` is found first. `Cases` are the inputs as that layout reads them, and `Constraints` are what is then
//! guessed about their values, read in the statement or learnt from the validator.

mod bounds;
mod cases;
mod claim;
mod constraints;
mod doubts;
mod forms;
mod layout;
mod lines;
mod naming;
mod reaches;
mod relations;
mod stated;
mod types;
mod validator;

pub use constraints::TRIALS;
pub use doubts::{Departure, Doubt};
pub use reaches::Reach;
pub use validator::Oracle;

use super::parse::parse;
use super::spec::Spec;
use super::statement::Document;
use cases::Cases;
use constraints::Constraints;
use doubts::Envelope;
use validator::Purpose;

/// The spec that fits every input.
pub const LINES_OF_WORDS: &str = "repeat:\n    word[]\nwhere\n    whitespace is loose\n    word is any()\n";

/// A spec that accepts all the cases that it was made from. Each constructor returns `None` if they show no structure.
pub struct Draft {
    pub text: String,
    /// How many of `TRIALS` small inputs of the draft the validator accepted, if there is one.
    pub accepted: Option<usize>,
    /// Some cases have blank lines that fit no layout. The draft describes those cases without them.
    pub omits_blank_lines: bool,
    spec: Spec,
    layout: Spec,
    reaches: Vec<Reach>,
    /// It is `None` if a validator vouches for each input.
    envelope: Option<Envelope>,
}

impl Draft {
    pub fn from_samples(inputs: &[&[u8]], document: Option<&Document>) -> Option<Self> {
        let mut cases = naming::candidates(inputs, document).into_iter().next()?;
        let mut constraints = Constraints::as_seen(&mut cases);
        constraints.round();
        stated::add_bounds(&mut constraints, &mut cases, document);
        let envelope = Envelope::new(&mut cases, &constraints);
        let reaches = reaches::from_samples(&cases, &constraints, &envelope);
        Some(Self { reaches, envelope: Some(envelope), ..Self::new(&cases, constraints)? })
    }

    /// A draft for a search whose inputs the validator filters. It is better for it to allow illegal inputs than to
    /// exclude legal ones.
    pub fn from_validator(inputs: &[&[u8]], document: Option<&Document>, oracle: Oracle) -> Option<Self> {
        let learnt = validator::learn(inputs, document, oracle, Purpose::Search)?;
        let mut draft = Self::new(&learnt.cases, learnt.constraints.clone())?;
        draft.reaches = reaches::from_validator(&learnt, &draft.spec);
        Some(Self { accepted: Some(learnt.accepted), ..draft })
    }

    /// A draft for the user to keep. It has no reaches, and takes a bound from the validator only where that is certain.
    pub fn to_keep(inputs: &[&[u8]], document: Option<&Document>, oracle: Oracle) -> Option<Self> {
        let learnt = validator::learn(inputs, document, oracle, Purpose::Keeping)?;
        Some(Self { accepted: Some(learnt.accepted), ..Self::new(&learnt.cases, learnt.constraints)? })
    }

    fn new(cases: &Cases, mut constraints: Constraints) -> Option<Self> {
        constraints.drop_implied(cases);
        let (text, spec) = constraints.fitted(cases)?;
        Some(Self {
            text,
            accepted: None,
            omits_blank_lines: cases.layout.omits_blank_lines,
            spec,
            layout: constraints.reader(cases)?,
            reaches: Vec::new(),
            envelope: None,
        })
    }

    /// The draft as `text` shows it.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// A spec that reads an input of any reach.
    pub fn layout(&self) -> &Spec {
        &self.layout
    }

    /// The specs to generate from, the nearest to the samples first.
    pub fn reaches(&self) -> &[Reach] {
        &self.reaches
    }

    /// It is always empty for a draft from a validator.
    pub fn departure(&self, input: &[u8]) -> Departure {
        self.envelope.as_ref().map(|envelope| envelope.departure(input)).unwrap_or_default()
    }

    /// The spec for shrinking an input. It allows no doubt that the input lacks, except about balanced brackets, which
    /// a spec cannot state.
    pub fn around(&self, input: &[u8]) -> Spec {
        self.envelope.as_ref().and_then(|envelope| envelope.around(input)).unwrap_or_else(|| self.spec.clone())
    }
}

/// Up to `count` specs that may describe these inputs, the likeliest first, and then one that fits any input.
pub fn likely_specs(inputs: &[&[u8]], count: usize) -> Vec<Spec> {
    let specs = Cases::in_each_layout(inputs).take(count).filter_map(|mut cases| {
        let mut constraints = Constraints::as_seen(&mut cases);
        constraints.round();
        constraints.spec(&cases)
    });
    specs.chain(parse(LINES_OF_WORDS, &Default::default())).collect()
}
