//! The specs that a search generates from: a few, each further from the samples than the one before.

use super::capped::capped;
use super::cases::Cases;
use super::claim::{Claim, Source, Standing, Term};
use super::constraints::{Constraints, bound_sums_over_tests};
use super::doubts::Envelope;
use super::types::own_words;
use super::validator::Learnt;
use crate::inputs::spec::{Expr, Op, Spec, VarId};

/// A spec to generate inputs from.
pub struct Reach {
    pub name: &'static str,
    pub spec: Spec,
    /// Its upper bounds are merely those of the samples.
    pub is_only_samples: bool,
    /// It has so many guesses that a large input would take long to find.
    pub is_only_small: bool,
}

impl Reach {
    fn new(name: &'static str, spec: Spec) -> Self {
        Self { name, spec, is_only_samples: false, is_only_small: false }
    }
}

/// How far guessed bounds are widened.
struct Scale {
    value: i128,
    /// The sizes of a list, of a grid and of anything with more dimensions.
    sizes: [i128; 3],
    /// A size that is an exponent, as in `a[2^n]`.
    exponent: i128,
}

const MODERATE: Scale = Scale { value: 1000, sizes: [1000, 50, 12], exponent: 10 };
const FAR: Scale = Scale { value: 1_000_000_000, sizes: [100_000, 1000, 30], exponent: 17 };

pub fn from_samples(cases: &Cases, draft: &Constraints, envelope: &Envelope) -> Vec<Reach> {
    let cautious = with_usual_relations(draft);
    let mut round = cautious.clone();
    for own in &mut round.types {
        own.chosen = 0;
        // A list of the samples' own words can grow longer without a new word.
        if let Some(words) = own_words(cases, own).filter(|_| cases.is_repeated(own.var) && own.length_var().is_none())
        {
            own.forms[0] = words;
        }
    }
    // Only the moderate reach breaks the usual relations. Its small inputs do that for the round bounds too.
    let wider = [
        ("as shown", round),
        ("widened to a thousand", widened(draft, cases, &MODERATE)),
        ("widened far", widened(&cautious, cases, &FAR)),
    ];
    let is_only_samples = draft.bounds.iter().all(|bounds| bounds.upper.is_guess() || bounds.upper.value.is_none());
    let nearest = |spec| Reach { is_only_samples, ..Reach::new("like the samples", spec) };
    let mut reaches = Vec::from_iter(envelope.spec().map(nearest));
    reaches.extend(distinct_reaches(wider, cases));
    if draft.has_source(Source::User) { all_capped(reaches) } else { reaches }
}

/// The statement's constraints. If they leave anything to guess, a reach that keeps all the guesses comes before them,
/// and one that keeps the likely guesses and goes far on each open side comes after.
pub fn from_statement(cases: &Cases, draft: &Constraints, envelope: &Envelope) -> Vec<Reach> {
    let values = || draft.bounds.iter().filter(|bounds| !bounds.is_total());
    let has_guesses = values().any(|bounds| bounds.lower.is_guess())
        || draft.relations.iter().any(|relation| relation.source == Source::Guess)
        || envelope.has_gaps();
    let nearest = |spec| Reach { is_only_small: true, ..Reach::new("like the samples", spec) };
    let mut reaches = Vec::from_iter(envelope.spec().filter(|_| has_guesses).map(nearest));
    let furthest = if values().any(|bounds| bounds.upper.is_guess()) {
        ("widened far", widened(&with_usual_relations(draft), cases, &FAR))
    } else {
        ("with the samples' relations", draft.clone())
    };
    reaches.extend(distinct_reaches([("as read", likely(draft)), furthest], cases));
    all_capped(reaches)
}

/// The statement's constraints, with only those guessed relations that bound a value which it leaves open.
pub fn likely(draft: &Constraints) -> Constraints {
    let is_open = |var: &VarId| draft.bounds_of(*var).is_some_and(|bounds| bounds.upper.is_guess());
    let mut likely = draft.clone();
    likely.relations.retain(|relation| relation.source != Source::Guess || relation.claim.vars().iter().any(is_open));
    likely
}

fn with_usual_relations(draft: &Constraints) -> Constraints {
    let mut cautious = draft.clone();
    for relation in cautious.relations.iter_mut().filter(|relation| relation.standing == Standing::Usual) {
        relation.standing = Standing::Adopted;
    }
    cautious
}

fn all_capped(reaches: Vec<Reach>) -> Vec<Reach> {
    reaches.into_iter().map(|reach| Reach { spec: capped(reach.spec), ..reach }).collect()
}

fn distinct_reaches(named: impl IntoIterator<Item = (&'static str, Constraints)>, cases: &Cases) -> Vec<Reach> {
    let (mut reaches, mut texts) = (Vec::new(), Vec::new());
    for (name, mut constraints) in named {
        bound_sums_over_tests(&mut constraints, cases);
        if let Some((text, spec)) = constraints.fitted(cases).filter(|(text, _)| !texts.contains(text)) {
            texts.push(text);
            reaches.push(Reach::new(name, spec));
        }
    }
    reaches
}

/// The draft, and then the draft without the restrictions that the validator has not confirmed, if it has any.
pub fn from_validator(learnt: &Learnt, draft: &Spec) -> Vec<Reach> {
    let Learnt { cases, constraints, .. } = learnt;
    let mut wider = constraints.clone();
    if !learnt.has_unknown_rule {
        wider.relations.retain(|relation| relation.source != Source::Guess);
    }
    wider = widened(&wider, cases, &FAR);
    if learnt.was_cut_short {
        // The validator was not asked about negative values. They are plausible where the cases reach down to 0.
        for bounds in
            wider.bounds.iter_mut().filter(|bounds| bounds.is_guessed() && !bounds.is_size && bounds.seen.lo <= 0)
        {
            bounds.lower.value = bounds.upper.value.filter(|&hi| hi > 1).map(|hi| -hi).or(bounds.lower.value);
        }
    }
    let mut reaches = vec![Reach::new("as shown", draft.clone())];
    if wider.text(cases) != constraints.text(cases) {
        bound_sums_over_tests(&mut wider, cases);
        reaches.extend(wider.fitted(cases).map(|(_, spec)| Reach::new("widened", spec)));
    }
    reaches
}

/// Widens each bound that neither the statement nor the validator gives.
fn widened(constraints: &Constraints, cases: &Cases, scale: &Scale) -> Constraints {
    let mut wider = constraints.clone();
    for bounds in &mut wider.bounds {
        let Some(var) = bounds.term.as_var() else { continue };
        let round = bounds.rounded();
        let far = if cases.test_count() == Some(var) || round.hi == 1 {
            round.hi
        } else if bounds.is_size || counts_labels(var, constraints, cases) {
            largest_size(var, constraints, cases, scale).max(bounds.seen.hi)
        } else {
            round.hi.max(scale.value * bounds.one())
        };
        let is_open = |source| matches!(source, Source::Guess | Source::Implied);
        if is_open(bounds.lower.source) {
            let lowest = if round.lo < -1 { -far } else { round.lo };
            bounds.lower.value = bounds.lower.value.map(|lo| lo.min(lowest));
        }
        if is_open(bounds.upper.source) {
            bounds.upper.value = bounds.upper.value.map(|hi| hi.max(far));
        }
    }
    wider
}

/// Whether a variable is like the number of vertices. It counts nothing in the input, but solutions allocate by it.
fn counts_labels(var: VarId, constraints: &Constraints, cases: &Cases) -> bool {
    constraints.adopted().any(|relation| match relation.claim {
        Claim::Graph { vertices, .. } => vertices == var,
        Claim::Compare(Term::Value(label), _, Term::Value(limit)) => limit == var && !cases.are_beside(label, limit),
        _ => false,
    })
}

/// The bound of a size that keeps an input within a few million values.
fn largest_size(size: VarId, constraints: &Constraints, cases: &Cases, scale: &Scale) -> i128 {
    let spec = &cases.spec;
    let is_exponent = |count: &Expr| matches!(count, Expr::Binary(Op::Pow, _)) && count.mentions(size);
    if spec.scopes.iter().any(|scope| is_exponent(&scope.count)) {
        return scale.exponent;
    }
    // The sizes whose product is the number of a variable's values or letters in one test.
    let dimensions_of = |var: VarId| {
        let mut sizes: Vec<_> =
            spec.chain(spec.vars[var].scope).flat_map(|scope| spec.scopes[scope].count.vars()).collect();
        let string = constraints.types.iter().find(|own| own.var == var);
        sizes.extend(string.and_then(|own| if own.has_free_length() { Some(var) } else { own.length_var() }));
        sizes.retain(|&size| Some(size) != cases.test_count());
        sizes
    };
    let dimensions = cases.named().into_iter().map(dimensions_of).filter(|sizes| sizes.contains(&size));
    let most = dimensions.map(|sizes| sizes.len()).max().unwrap_or(1);
    scale.sizes[most.min(scale.sizes.len()) - 1]
}
