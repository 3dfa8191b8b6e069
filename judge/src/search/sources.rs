//! Where new inputs come from. Each source turns a seed into an input, and the same seed always gives the same one.
//! The exceptions are an edit of the corpus and a climb, which follow from what they start from.

use super::case::NewCase;
use super::climber::{Designed, Level, Move};
use super::corpus::Parent;
use super::error::SearchError;
use super::generators::Generators;
use super::jury::Jury;
use super::schedule::Terms;
use super::space::{InputSpace, StoredCase};
use super::trusted::Patience;
use crate::inputs::draft::{Departure, narrowed};
use crate::inputs::{Boundary, Design, Designer, GenerateError, Guide, Mix, Random, Scale, Spec, vary};
use crate::model::Recipe;
use std::sync::Arc;

/// How many seeds a small and a large boundary input get, to find one that the validators accept.
const SMALL_BOUNDARY_SEEDS: u64 = 6;
const LARGE_BOUNDARY_SEEDS: u64 = 2;
/// Full size comes first. The last two have huge values, which can make a short input slow.
const SLOW_MIXES: [Mix; 5] = [Mix::FullSize, Mix::Large, Mix::OneLarge, Mix::AnyValues, Mix::AtBounds];
/// The shares of a list of designs and of a climb, where a mix has one.
const LIST_SHARE: f64 = 12.0;
const CLIMB_SHARE: f64 = 8.0;

#[derive(Clone, Copy)]
pub enum InputSource<'a> {
    /// A command that the user wrote for searches.
    Generator(&'a Recipe),
    /// The commands of the package's own cases, with other seeds.
    CaseCommands,
    /// One mix of sizes and values, drawn from a spec.
    Spec(&'a NamedSpec, Mix),
    /// A random edit of one of the problem's cases.
    EditOfCase,
    /// A random edit of an input from the corpus. Only this source and the next depend on earlier steps.
    EditOfCorpus,
    /// An edit of a design that made a program slow.
    Climb(Level),
    /// Each of a list of designs in turn.
    Designs(&'a Designer, &'a [Design], Scale),
    /// One of the problem's cases, unchanged. This source and the next give one input each, when a command offers them.
    Case(&'a StoredCase<'a>),
    Boundary(&'a Boundary),
}

/// What a source that depends on earlier steps works on.
#[derive(Clone)]
pub enum Start<'a> {
    Input(Parent),
    Design(Move<'a>),
}

/// Which sources a search uses.
#[derive(Clone, Copy, PartialEq)]
pub enum Repertoire {
    /// All kinds of input, small ones first. What it tries depends on measured times only where a run is slow.
    Failures,
    /// Large inputs, and small ones with huge values, which can be slow too.
    SlowInputs,
    /// All kinds of input from the start, and designs at a reduced scale too.
    Everything,
    /// Only designs, so the search ends when its climbs do.
    Designs,
    /// No designs, so most inputs are cheap to keep.
    Mixes,
}

/// A spec to generate from: that of a subtask, or one of those with which a draft reaches ever further from the samples.
pub struct NamedSpec {
    name: String,
    spec: Spec,
    /// Its upper bounds are those of the samples or of one subtask, and may be far below the problem's.
    is_narrow: bool,
    /// It is not used for the large mixes.
    is_only_small: bool,
    /// How many reaches of the draft are nearer to the samples.
    remoteness: usize,
}

/// An input that a source has proposed.
#[derive(Clone)]
pub struct Proposal<'a> {
    pub source: InputSource<'a>,
    pub input: Arc<[u8]>,
    /// The generator's command, or the kind of input.
    pub origin: String,
    /// A spec or a validator checks it, or it is from the user's own generator or cases.
    pub is_vouched_for: bool,
    /// How far it goes beyond the samples, if nothing vouches for it.
    pub departure: Departure,
    pub designed: Option<Box<Designed<'a>>>,
    /// The number of the step that made it, and the seed that the source had there.
    pub step: u64,
    pub seed: u64,
}

/// What a source gave for one seed.
pub(super) enum Draw<'a> {
    Input(Proposal<'a>),
    /// The spec's generator found no input, for this reason.
    Obstacle(String),
    Nothing,
}

/// Everything that the sources of one search draw on.
pub struct Sources<'a> {
    pub jury: &'a Jury<'a>,
    pub space: &'a InputSpace<'a>,
    pub generators: Generators<'a>,
    specs: Vec<NamedSpec>,
    /// One for each spec that has the true bounds of the problem or of a subtask.
    pub designers: Vec<Designer>,
    guide: Option<Guide>,
}

impl InputSource<'_> {
    pub fn patience(self) -> Patience {
        if matches!(self, Self::Generator(_)) { Patience::Full } else { Patience::Short }
    }

    /// Whether its inputs are slow to make, and larger than the samples.
    pub fn is_larger_than_samples(self) -> bool {
        match self {
            Self::Spec(named, mix) => mix.is_large() && !named.is_narrow,
            _ => matches!(self, Self::Designs(..) | Self::Climb(_)),
        }
    }
}

impl Proposal<'_> {
    /// How the same input is described at full scale.
    pub fn origin_at_full_scale(&self) -> String {
        match self.designed.as_deref() {
            Some(Designed { designer, design, .. }) => designer.describe(design, Scale::FULL),
            None => self.origin.clone(),
        }
    }

    /// Whether it is as large as the whole spec or the draft allows.
    pub fn has_full_size(&self) -> bool {
        let is_plain_design = |designed: &Designed| designed.scale == Scale::FULL && designed.design.attack.is_none();
        matches!(self.source, InputSource::Spec(named, Mix::FullSize) if !named.is_narrow)
            || self.designed.as_deref().is_some_and(is_plain_design)
    }
}

impl<'a> Sources<'a> {
    pub fn new(jury: &'a Jury<'a>, space: &'a InputSpace<'a>, generator_args: &[String]) -> Result<Self, SearchError> {
        let generators = Generators::new(jury, generator_args);
        let specs = named_specs(jury, space)?;
        let designers = designers(&specs, space);
        Ok(Self { jury, space, generators, specs, designers, guide: space.guide_for_edits() })
    }

    /// The sources that take turns in a search.
    pub(super) fn scheduled(&'a self, repertoire: Repertoire) -> Vec<(InputSource<'a>, Terms)> {
        // Of two sources that have spent the same, the earlier one goes first.
        let (designs, mixes) = (|| self.scheduled_designs(repertoire), |mixes| self.scheduled_mixes(mixes));
        match repertoire {
            Repertoire::Designs => designs(),
            Repertoire::Mixes => mixes(&Mix::ALL),
            Repertoire::SlowInputs => [designs(), mixes(&SLOW_MIXES)].concat(),
            Repertoire::Failures | Repertoire::Everything => [mixes(&Mix::ALL), designs()].concat(),
        }
    }

    /// The lists of designs are short and fruitful, so each has about as large a share as all the mixes together.
    fn scheduled_designs(&'a self, repertoire: Repertoire) -> Vec<(InputSource<'a>, Terms)> {
        let delay = if repertoire == Repertoire::Failures { 3 } else { 0 };
        let mut all = Vec::new();
        for designer in &self.designers {
            let mut add = |designs: &'a [Design], scale: Scale, is_large: bool| {
                let share = LIST_SHARE / self.designers.len() as f64;
                let terms = Terms { share, delay, is_large, turns: Some(designs.len() as u64) };
                all.push((InputSource::Designs(designer, designs, scale), terms));
            };
            if repertoire != Repertoire::SlowInputs {
                add(&designer.collisions, Scale::FULL, false);
            }
            if let Some(scale) = designer.reduced_scale().filter(|_| repertoire != Repertoire::Failures) {
                add(&designer.openings, scale, false);
            }
            add(&designer.openings, Scale::FULL, true);
        }
        for level in [Level::Reduced, Level::Full] {
            let terms = Terms { is_large: level == Level::Full, ..Terms::with_share(CLIMB_SHARE) };
            all.push((InputSource::Climb(level), terms));
        }
        all
    }

    /// The generators, these `mixes` for each spec, and the edits. The first mix starts first.
    ///
    /// A mix has one share of the work, which the specs divide among them. The user knows the problem, so a generator
    /// has more. So do the edits, which are the only way to reach what neither a spec nor a generator gives.
    fn scheduled_mixes(&'a self, mixes: &[Mix]) -> Vec<(InputSource<'a>, Terms)> {
        let mut all = Vec::new();
        let generators = &self.generators;
        for recipe in &generators.own {
            all.push((InputSource::Generator(recipe), Terms::with_share(2.0)));
        }
        if !generators.case_commands.is_empty() {
            all.push((InputSource::CaseCommands, Terms::with_share(3.0)));
        }
        let generator_shares: f64 = all.iter().map(|(_, terms)| terms.share).sum();
        for named in &self.specs {
            for &mix in mixes.iter().filter(|mix| !(mix.is_large() && named.is_only_small)) {
                // Small inputs like the samples start first, as they are quick, likely to be legal, and show most bugs.
                let delay = if mix.is_large() && mix != mixes[0] { 2 * named.remoteness + 1 } else { named.remoteness };
                let terms =
                    Terms { share: 1.0 / self.specs.len() as f64, delay, is_large: mix.is_large(), turns: None };
                all.push((InputSource::Spec(named, mix), terms));
            }
        }
        if self.guide.is_some() {
            let share = (generator_shares / 4.0).max(1.0);
            all.push((InputSource::EditOfCase, Terms::with_share(share)));
            all.push((InputSource::EditOfCorpus, Terms::with_share(2.0 * share)));
        }
        all
    }

    pub(super) fn propose(
        &self,
        source: InputSource<'a>,
        step: u64,
        seed: u64,
        start: Option<Start<'a>>,
    ) -> Result<Draw<'a>, SearchError> {
        let designed = designed(source, seed, start.as_ref());
        let (origin, input) = match source {
            InputSource::Generator(recipe) => {
                let recipe = recipe.with_seed(seed);
                (recipe.command(), Some(self.generators.run_own(&recipe)?))
            }
            InputSource::CaseCommands => {
                // These commands were written for one seed each, and may fail with others.
                let recipe = self.generators.case_command_for(seed);
                (recipe.command(), self.generators.run(&recipe)?.ok())
            }
            InputSource::Spec(named, mix) => match self.mix_input(named, mix, seed, Scale::FULL) {
                Ok(input) => (format!("{}: {}", named.name, mix.name()), Some(input)),
                Err(why) => return Ok(Draw::Obstacle(why.to_string())),
            },
            InputSource::EditOfCase if self.space.cases.is_empty() => return Ok(Draw::Nothing),
            InputSource::EditOfCase => {
                // Two draws favour the first cases, which are the smallest.
                let mut random = Random::keyed(seed, 0);
                let candidates = 1 + random.below(self.space.cases.len());
                let stored = &self.space.cases[random.below(candidates)];
                (format!("an edit of case {}", stored.case.name), self.edit(&stored.input, random))
            }
            InputSource::EditOfCorpus => {
                // The edit depends on its parent and not on the step, so a slow run elsewhere cannot change it.
                let Some(Start::Input(Parent { input, earlier_edits })) = start else { return Ok(Draw::Nothing) };
                ("an edit of an earlier input".into(), self.edit(&input, random_for(&input, earlier_edits)))
            }
            InputSource::Designs(..) | InputSource::Climb(_) => {
                let Some(Designed { designer, design, scale }) = &designed else { return Ok(Draw::Nothing) };
                match designer.input(design, *scale) {
                    Ok(input) => (designer.describe(design, *scale), Some(input.into())),
                    // The spec has no place for this variant, so nothing is missed.
                    Err(GenerateError::Impossible(_)) => return Ok(Draw::Nothing),
                    Err(why) => return Ok(Draw::Obstacle(why.to_string())),
                }
            }
            InputSource::Case(stored) => (format!("case {}", stored.case.name), Some(stored.input.clone())),
            InputSource::Boundary(boundary) => (boundary.name.clone(), self.boundary_input(boundary, seed)?),
        };
        let Some(input) = input else { return Ok(Draw::Nothing) };
        let is_users = matches!(source, InputSource::Generator(_) | InputSource::CaseCommands | InputSource::Case(_));
        let is_vouched_for = is_users || !self.space.is_guessed();
        let departure = self.departure_of(&input, is_vouched_for);
        Ok(Draw::Input(Proposal {
            source,
            input,
            origin,
            is_vouched_for,
            departure,
            designed: designed.map(Box::new),
            step,
            seed,
        }))
    }

    /// Makes a design or a mix again, with the same choices at another scale, for a run outside the loop. `None` if that
    /// gives no legal case.
    pub fn rescaled(
        &self,
        original: &Proposal<'a>,
        scale: Scale,
        step: u64,
    ) -> Result<Option<(Proposal<'a>, NewCase)>, SearchError> {
        let proposal = if let InputSource::Spec(named, mix) = original.source {
            let Ok(input) = self.mix_input(named, mix, original.seed, scale) else { return Ok(None) };
            let mut origin = original.origin.clone();
            if scale != Scale::FULL {
                origin += &format!(", at {scale}");
            }
            let departure = self.departure_of(&input, original.is_vouched_for);
            Proposal { input, origin, departure, step, ..original.clone() }
        } else {
            let designed = original.designed.as_deref().map(|designed| Designed { scale, ..designed.clone() });
            let start = designed.map(|designed| Start::Design(Move::Make(designed)));
            let Draw::Input(proposal) = self.propose(InputSource::Climb(Level::Full), step, 0, start)? else {
                return Ok(None);
            };
            proposal
        };
        Ok(self.admit(&proposal)?.unwrap_or_default().pop().map(|case| (proposal, case)))
    }

    fn mix_input(&self, named: &NamedSpec, mix: Mix, seed: u64, scale: Scale) -> Result<Arc<[u8]>, GenerateError> {
        let own_seed = random_for(named.name.as_bytes(), seed).bits();
        mix.input(&scale.applied_to(&named.spec), &self.space.hints, own_seed).map(Arc::from)
    }

    fn departure_of(&self, input: &[u8], is_vouched_for: bool) -> Departure {
        match self.space.draft() {
            Some(draft) if !is_vouched_for => draft.departure(input),
            _ => Departure::default(),
        }
    }

    fn edit(&self, input: &[u8], mut random: Random) -> Option<Arc<[u8]>> {
        Some(vary(input, self.guide.as_ref()?, &self.space.hints, &mut random).into())
    }

    fn boundary_input(&self, boundary: &Boundary, first_seed: u64) -> Result<Option<Arc<[u8]>>, SearchError> {
        let seeds = if boundary.is_large { LARGE_BOUNDARY_SEEDS } else { SMALL_BOUNDARY_SEEDS };
        for offset in 0..seeds {
            let Some(input) = boundary.input(first_seed.wrapping_add(offset)).map(Arc::from) else { break };
            if self.jury.admit(&input)?.is_ok() {
                return Ok(Some(input));
            }
        }
        Ok(None)
    }

    /// Validates a proposal. The inner error says why it is illegal. That is common for an edit, but for an input of
    /// the user's generator it shows that a program is broken, and stops the search.
    pub(super) fn admit(&self, proposal: &Proposal) -> Result<Result<Vec<NewCase>, String>, SearchError> {
        if !matches!(proposal.source, InputSource::Case(_)) && !self.space.is_asked_for(&proposal.input) {
            return Ok(Err("the last did not meet --where".into()));
        }
        let rejection = match self.jury.admit(&proposal.input)? {
            Ok(cases) => return Ok(Ok(cases)),
            Err(rejection) => rejection,
        };
        let problem = self.jury.problem;
        let validator = problem.programs.input_validator(rejection.validator);
        let (name, origin, why) = (&validator.name, &proposal.origin, &rejection.message);
        match proposal.source {
            InputSource::Generator(recipe) if !self.generators.confirms(recipe, proposal.seed, &proposal.input)? => {
                Ok(Err(format!("`{origin}` gave two different inputs")))
            }
            InputSource::Generator(recipe) if rejection.is_invalid() => {
                let message = format!("`{origin}` wrote an input that {name} rejects: {why}");
                Err(SearchError::stopped(problem, &recipe.generator, message))
            }
            InputSource::Generator(_) => {
                let message = format!("the validator {name} fails on the input of `{origin}`: {why}");
                Err(SearchError::stopped(problem, validator, message))
            }
            InputSource::Spec(..) | InputSource::Designs(..) | InputSource::Climb(_) => {
                Ok(Err(format!("{name} rejects what it gives: {why}")))
            }
            _ => Ok(Err(format!("{name} did not accept the last: {why}"))),
        }
    }
}

/// The design for a step, if its source has designs.
fn designed<'a>(source: InputSource<'a>, seed: u64, start: Option<&Start<'a>>) -> Option<Designed<'a>> {
    match (source, start) {
        (InputSource::Designs(designer, designs, scale), _) => {
            let (position, count) = (seed.wrapping_sub(1), designs.len() as u64);
            Some(Designed { designer, design: designs[(position % count) as usize].reseeded(position / count), scale })
        }
        (_, Some(Start::Design(Move::Make(designed)))) => Some(designed.clone()),
        (_, Some(Start::Design(Move::Edit(old)))) => {
            let design = old.designer.edit(&old.design, &mut Random::keyed(seed, old.scale.divisor()));
            Some(Designed { design, ..old.clone() })
        }
        _ => None,
    }
}

/// A large input is worth building only where the bounds are known. Of a draft's reaches, the nearest has those.
fn designers(specs: &[NamedSpec], space: &InputSpace) -> Vec<Designer> {
    let most = match space.draft() {
        Some(draft) => usize::from(draft.is_bounded || space.is_validated()),
        None => usize::MAX,
    };
    let whole = specs.iter().filter(|named| !named.is_narrow && !named.is_only_small).take(most);
    let designers = whole.map(|named| Designer::new(named.name.clone(), &named.spec, &space.hints));
    designers.filter(|designer| !designer.openings.is_empty()).collect()
}

/// Random numbers that depend only on `key` and `seed`.
fn random_for(key: &[u8], seed: u64) -> Random {
    let hash = blake3::hash(key);
    Random::keyed(seed, u64::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes")))
}

fn named_specs(jury: &Jury, space: &InputSpace) -> Result<Vec<NamedSpec>, SearchError> {
    let mut all: Vec<NamedSpec> = Vec::new();
    for (remoteness, reach) in space.draft().into_iter().flat_map(|draft| draft.reaches()).enumerate() {
        let name = format!("the draft, {}", reach.name);
        all.push(NamedSpec {
            name,
            spec: reach.spec.clone(),
            is_narrow: reach.is_only_samples,
            is_only_small: reach.is_only_small,
            remoteness,
        });
    }
    if let Some((whole, file)) = jury.context.spec()?.zip(jury.problem.programs.spec.as_ref()) {
        let mut group_lists: Vec<_> = jury.subtasks.iter().map(|subtask| &subtask.settings.groups).collect();
        group_lists.sort_by_key(|&groups| (groups.len(), groups));
        group_lists.dedup();
        for &groups in &group_lists {
            let name = [std::slice::from_ref(&file.source.name), groups].concat().join(", group ");
            let is_narrow = groups.len() > group_lists[0].len();
            // The constraints of `--where` may rule out a subtask.
            let spec = narrowed(&whole.select(groups), space.where_texts).ok();
            all.extend(spec.map(|spec| NamedSpec { name, spec, is_narrow, is_only_small: false, remoteness: 0 }));
        }
    }
    Ok(all)
}
