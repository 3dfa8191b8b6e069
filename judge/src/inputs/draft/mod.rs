//! Drafts a spec from cases, for `judge spec` and for a search on a problem that has no spec.
//!
//! A `Layout` is found first. `Cases` are the inputs as that layout reads them, and `Constraints` are what is then
//! guessed about their values, read in the statement, learnt from the validator or given by the user.

mod bounds;
mod capped;
mod cases;
mod claim;
mod constraints;
mod doubts;
mod forms;
mod given;
mod layout;
mod lines;
mod naming;
mod open;
mod reaches;
mod relations;
mod stated;
#[cfg(test)]
mod tests;
mod types;
mod user;
mod validator;

pub use constraints::TRIALS;
pub use doubts::{Departure, Doubt};
pub use lines::marked_guesses;
pub use naming::may_describe;
pub use reaches::Reach;
pub use user::{WhereError, narrowed};
pub use validator::Oracle;

use super::parse::parse;
use super::spec::Spec;
use super::statement::{Document, Reading, reading};
use cases::Cases;
use claim::Source;
use constraints::Constraints;
use doubts::Envelope;
use stated::{Gap, Stated};
use validator::Purpose;

/// The spec that fits every input.
pub const LINES_OF_WORDS: &str = "repeat:\n    word[]\nwhere\n    whitespace is loose\n    word is any()\n";

/// What a draft is made from. Each method gives no draft if the inputs show no structure.
pub struct Evidence<'a> {
    pub inputs: &'a [&'a [u8]],
    pub document: Option<&'a Document>,
    /// The texts of `--where`.
    pub where_texts: &'a [String],
}

/// A spec that accepts all the cases that it was made from, unless the user has narrowed it.
pub struct Draft {
    pub text: String,
    /// How many of `TRIALS` small inputs of the draft the validator accepted, if there is one.
    pub accepted: Option<usize>,
    /// Some cases have blank lines that fit no layout. The draft describes those cases without them.
    pub omits_blank_lines: bool,
    /// How many facts of the statement hold in the cases.
    pub facts: usize,
    /// A clause for each fact of the statement that was dropped.
    pub dropped: Vec<String>,
    /// A clause for each thing that the reading of the statement lacks. If there is any, no input is known to be legal.
    pub gaps: Vec<String>,
    /// The statement or the user has bounded every value from above.
    pub is_bounded: bool,
    spec: Spec,
    layout: Spec,
    /// What an input must meet because the user has asked for it.
    narrowing: Option<Spec>,
    reaches: Vec<Reach>,
    /// It is `None` if a validator vouches for each input.
    envelope: Option<Envelope>,
}

impl Evidence<'_> {
    /// A draft for a problem with no validator.
    pub fn draft(&self) -> Result<Option<Draft>, WhereError> {
        let Some(cases) = naming::candidates(self.inputs, self.document).into_iter().next() else { return Ok(None) };
        let read = |layout: &Spec| self.document.map(|document| reading(document, layout)).unwrap_or_default();
        Draft::without_validator(cases, read, self.where_texts)
    }

    /// A draft for a search whose inputs the validator filters. It is better for it to allow illegal inputs than to
    /// exclude legal ones.
    pub fn draft_to_search(&self, oracle: Oracle) -> Result<Option<Draft>, WhereError> {
        self.draft_with_validator(oracle, Purpose::Search)
    }

    /// A draft for the user to keep. It has no reaches, and takes a bound from the validator only where that is certain.
    pub fn draft_to_keep(&self, oracle: Oracle) -> Result<Option<Draft>, WhereError> {
        self.draft_with_validator(oracle, Purpose::Keeping)
    }

    fn draft_with_validator(&self, oracle: Oracle, purpose: Purpose) -> Result<Option<Draft>, WhereError> {
        let Some(mut learnt) = validator::learn(self.inputs, self.document, oracle, purpose) else { return Ok(None) };
        let added = user::add(&mut learnt.constraints, &learnt.cases, self.where_texts)?;
        if !added.is_empty() {
            open::keep_only_open_guesses(&mut learnt.constraints, &learnt.cases);
            user::drop_answered_guesses(&mut learnt.constraints);
        }
        Ok(Draft::new(&learnt.cases, learnt.constraints.clone(), &learnt.stated).map(|mut draft| {
            if purpose == Purpose::Search {
                draft.reaches = reaches::from_validator(&learnt, &draft.spec);
            }
            Draft { accepted: Some(learnt.accepted), ..draft }
        }))
    }
}

impl Draft {
    /// The draft for a problem with no validator, to which the user has added nothing.
    pub fn from_samples(inputs: &[&[u8]], document: Option<&Document>) -> Option<Self> {
        Evidence { inputs, document, where_texts: &[] }.draft().ok()?
    }

    fn without_validator(
        mut cases: Cases,
        read: impl Fn(&Spec) -> Reading,
        where_texts: &[String],
    ) -> Result<Option<Self>, WhereError> {
        let mut reading = read(&cases.spec);
        let kinds_before = cases.kinds();
        stated::retype(&mut cases, &reading);
        user::retype(&mut cases, where_texts)?;
        if cases.kinds() != kinds_before {
            reading = read(&cases.spec);
        }
        let mut constraints = Constraints::as_seen(&mut cases);
        constraints.round();
        let mut stated = stated::add_facts(&mut constraints, &mut cases, reading);
        let has_statement = stated.facts > 0;
        if has_statement {
            stated::free_all_lengths(&mut constraints, &cases);
        }
        let added = user::add(&mut constraints, &cases, where_texts)?;
        if has_statement || !added.is_empty() {
            open::keep_only_open_guesses(&mut constraints, &cases);
            user::drop_answered_guesses(&mut constraints);
        }
        stated.answer_with(&added);
        if !has_statement {
            return Ok(Self::guessed(&mut cases, constraints, &stated));
        }
        let gaps = stated.gaps(&constraints, &cases);
        stated::keep_only_suspected_relations(&mut constraints, &gaps, &cases.spec);
        Ok(Self::stated(&mut cases, &constraints, &stated, gaps))
    }

    /// A draft that rests on the samples.
    fn guessed(cases: &mut Cases, constraints: Constraints, stated: &Stated) -> Option<Self> {
        let gaps = stated.unread_gaps(cases);
        let draft = Self::new(cases, constraints.clone(), stated)?.with_gaps(&gaps);
        let envelope = Envelope::new(cases, &constraints, gaps)?;
        let reaches = reaches::from_samples(cases, &constraints, &envelope);
        Some(Self { reaches, envelope: Some(envelope), ..draft })
    }

    fn with_gaps(mut self, gaps: &[Gap]) -> Self {
        self.gaps = gaps.iter().map(|gap| gap.text.clone()).collect();
        self.text += &lines::remarks(lines::CHECK, &self.gaps);
        self
    }

    /// A draft that rests on the statement. Its text is generous where the search has to guess.
    fn stated(cases: &mut Cases, constraints: &Constraints, stated: &Stated, gaps: Vec<Gap>) -> Option<Self> {
        let mut draft = Self::new(cases, stated::generous(constraints, cases), stated)?.with_gaps(&gaps);
        let envelope = Envelope::new(cases, constraints, gaps)?;
        let likely = reaches::likely(constraints);
        draft.spec = capped::capped(likely.fitted(cases)?.1);
        draft.layout = constraints.reader(cases)?;
        draft.narrowing = constraints.narrowing(cases);
        draft.reaches = reaches::from_statement(cases, constraints, &envelope);
        Some(Self { envelope: Some(envelope), ..draft })
    }

    fn new(cases: &Cases, mut constraints: Constraints, stated: &Stated) -> Option<Self> {
        constraints.drop_implied(cases);
        let (text, spec) = constraints.fitted(cases)?;
        let mut values = constraints.bounds.iter().filter(|bounds| !bounds.is_total());
        let is_given = stated.facts > 0 || constraints.has_source(Source::User);
        Some(Self {
            text: text + &lines::remarks("dropped", &stated.dropped()),
            accepted: None,
            omits_blank_lines: cases.layout.omits_blank_lines,
            facts: stated.facts,
            dropped: stated.dropped(),
            gaps: Vec::new(),
            is_bounded: is_given && values.all(|bounds| bounds.upper.source != Source::Guess),
            spec,
            layout: constraints.reader(cases)?,
            narrowing: constraints.narrowing(cases),
            reaches: Vec::new(),
            envelope: None,
        })
    }

    /// The likeliest spec. It is that of `text`, except that it has the likeliest guesses where `text` has generous ones.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// A spec that reads an input of any reach.
    pub fn layout(&self) -> &Spec {
        &self.layout
    }

    /// The spec that the user has narrowed the inputs to, if any.
    pub fn narrowing(&self) -> Option<&Spec> {
        self.narrowing.as_ref()
    }

    /// The specs to generate from, the nearest to the samples first.
    pub fn reaches(&self) -> &[Reach] {
        &self.reaches
    }

    /// It is always empty for a draft from a validator.
    pub fn departure(&self, input: &[u8]) -> Departure {
        self.envelope.as_ref().map(|envelope| envelope.departure(input)).unwrap_or_default()
    }

    /// The text for a further `--where` under which this input has no doubts. It cannot answer an unread sentence.
    pub fn settling(&self, input: &[u8]) -> Option<String> {
        self.envelope.as_ref()?.settling(input)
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
